"""JSON in which any value may be missing or of the wrong type."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

_WHOLE_NUMBER = re.compile(r"\s*[+-]?[0-9]{1,12}(\.0*)?\s*")


@dataclass(frozen=True, eq=False)
class Loose:
    """A value, which gives a default when it is not what is asked for. A wrong type is noted in `faults`."""

    raw: Any
    path: str = ""
    faults: list[str] = field(default_factory=list)

    def __getitem__(self, keys: str) -> "Loose":
        """The value under some keys, such as `attributes.hp.max`."""
        found = self
        for key in keys.split("."):
            value = found.raw.get(key) if isinstance(found.raw, dict) else found._or(None)
            found = Loose(value, f"{found.path}.{key}".lstrip("."), self.faults)
        return found

    def __iter__(self) -> Iterator["Loose"]:
        """The members of a list, or the values of an object."""
        values = self.raw.values() if isinstance(self.raw, dict) else self.raw
        for value in values if isinstance(self.raw, dict | list) else self._or(()):
            yield Loose(value, self.path, self.faults)

    def __bool__(self) -> bool:
        return bool(self.raw) and self.raw != "false"

    @property
    def is_given(self) -> bool:
        return self.raw is not None and self.raw != ""

    def has(self, *keys: str) -> bool:
        return isinstance(self.raw, dict) and all(key in self.raw for key in keys)

    @property
    def text(self) -> str:
        return self.raw.strip() if isinstance(self.raw, str) else str(self._or(""))

    @property
    def maybe_number(self) -> int | None:
        is_whole = isinstance(self.raw, int | float | str) and _WHOLE_NUMBER.fullmatch(str(self.raw))
        return int(float(self.raw)) if is_whole else self._or(None)

    @property
    def number(self) -> int:
        return self.maybe_number or 0

    def _or(self, default: Any) -> Any:
        if self.is_given:
            self.faults.append(self.path)
        return default


def slug(name: str) -> str:
    """`Crossbow, Light` as `crossbow-light`."""
    return "-".join(re.findall(r"\w+", re.sub("['\u2019]", "", name.lower())))
