"""The export format: JSON Lines, one entry to a line, holding exactly the text that was hashed."""

from contextlib import suppress
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field, ValidationError
from pydantic_core import from_json

from wyrdlog.ledger import formats
from wyrdlog.ledger.entry import Entry

Text = Annotated[str, Field(pattern="^[^\\x00]*$")]


class ExportLine(BaseModel):
    """One entry of a wyrdlog export."""

    model_config = ConfigDict(strict=True, extra="forbid", frozen=True, use_attribute_docstrings=True)

    wyrdlog: int
    """The entry's format version."""
    campaign: Text
    """The campaign's id."""
    number: Annotated[int, Field(ge=1, lt=2**31)]
    at: Annotated[str, Field(pattern=r"^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ$")]
    author: Text
    why: Text
    key: Text
    corrects: bool
    verb: Text
    """The command's tag."""
    rules: Annotated[int, Field(ge=0, lt=2**31)]
    """The version of the rules that decided it."""
    command: Text
    """JSON text: the command's fields."""
    events: Text
    """JSON text: a list of events."""
    hash: Annotated[str, Field(pattern="^[0-9a-f]{64}$")]

    @property
    def entry(self) -> Entry:
        fields: dict[str, Any] = vars(self) | {"format": self.wyrdlog, "hash": bytes.fromhex(self.hash)}
        return Entry(*(fields[name] for name in Entry._fields))


class Gap(BaseModel):
    """Stands where a damaged ledger had an entry that was not sound."""

    model_config = ConfigDict(strict=True, extra="forbid", frozen=True)

    wyrdlog: int
    unsound: int
    fault: str


def dump_gap(number: int, fault: str) -> str:
    return Gap(wyrdlog=formats.current(), unsound=number, fault=fault).model_dump_json() + "\n"


def dump(entry: Entry, campaign: str) -> str:
    fields = entry._asdict()
    fields.update(wyrdlog=fields.pop("format"), campaign=campaign, hash=entry.hash.hex())
    return ExportLine(**fields).model_dump_json() + "\n"


def load(text: str) -> ExportLine | Gap:
    """Read one line of an export. Raises ValueError, with the cause, for any other text."""
    try:
        return ExportLine.model_validate_json(text)
    except ValidationError as error:
        formats.refuse_if_unknown(_format_of(text) or 1)
        with suppress(ValidationError):
            return Gap.model_validate_json(text)
        fault = error.errors()[0]
        cause = "it is not as wyrdlog wrote it" if fault["type"] == "string_pattern_mismatch" else fault["msg"]
        raise ValueError(": ".join([*map(str, fault["loc"]), cause])) from None


def _format_of(text: str) -> int | None:
    """A line's format version, or None if it does not look like a line of an export."""
    try:
        fields = from_json(text, allow_partial=True)
    except ValueError:
        return None
    return version if isinstance(fields, dict) and type(version := fields.get("wyrdlog")) is int else None
