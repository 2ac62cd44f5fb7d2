"""Forms: the pydantic models that a line of words fills in. Parsing, help and completion all read their fields."""

from collections.abc import Callable, Iterable, Mapping
from enum import Enum, auto
from functools import cache
from typing import Annotated, Any, NamedTuple, Self

from pydantic import BaseModel, ConfigDict, Field

LARGEST_NUMBER = 1_000_000
NO_SAVED_ATTACK = "none"
"""What `attack --with` takes for an attack that keeps nothing of any saved one."""
PARTY = "party"
"""Stored in place of a list of ids, so that a correction finds whoever was then alive."""


class Kind(Enum):
    """What a field's words mean, where its type alone does not say."""

    PLAIN = auto()
    PROSE = auto()
    NAMES = auto()
    NAME = auto()
    SOURCE = auto()
    ITEM = auto()
    AMOUNT = auto()
    NOTATION = auto()
    BONUS = auto()
    DURATION = auto()
    SETTING = auto()
    RENAMING = auto()
    TOTAL = auto()
    ENTRY = auto()
    # The rest belong to verbs that are never stored.
    ANYONE = auto()
    MOMENT = auto()
    PATH = auto()
    COMMAND = auto()


class Word(NamedTuple):
    """Marks a field that is typed as a positional word."""

    metavar: str
    kind: Kind = Kind.PLAIN
    words: Mapping[str, object] = {}
    """Words that stand for values, such as `difficult` for 16."""
    offers: Callable[[Any], Iterable[str]] | None = None
    """What completion offers, given the sheet of whoever is named."""
    label: str = ""
    """What a form on the page calls it, where the field's name will not do."""


class Option(NamedTuple):
    """Marks a field that is typed as an option, such as `--bonus 2`."""

    help: str
    metavar: str = ""
    kind: Kind = Kind.PLAIN
    name: str = ""
    """The flag, where it is not the field's own name."""
    words: Mapping[str, object] = {}
    for_seats: bool = False
    """A player may give it from their seat. Every other option is the GM's."""
    offers: Callable[[Any], Iterable[str]] | None = None
    """All that a form on the page lets it be, given the sheet of whoever is named."""
    label: str = ""
    """What a form calls it, where its flag will not do."""
    is_usual: bool = False
    """A form shows it at once, and not under More options."""


class IsAnId:
    """Marks text as an id, where no `Kind` does. A merge renumbers every id."""


Id = Annotated[str, IsAnId()]


class Ref(NamedTuple):
    """A character or item by id, with its name as it then was. Free text has no id."""

    id: Id
    name: str


class Total(NamedTuple):
    """One word such as `Orc*=14`."""

    ids: tuple[Id, ...]
    total: int


class Setting(NamedTuple):
    """One word such as `vitality+=2`."""

    field: str
    operator: str
    value: str


class Form(BaseModel):
    """The fields that a line of words fills in. A form's docstring is its help, with examples at the end."""

    # A line imports dozens of forms and fills in two, so each validator is built on first use.
    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)

    @classmethod
    def as_typed(cls, fields: dict[str, Any]) -> Self:
        """A new form. A subclass may add fields that follow from the typed ones, which a stored form already has."""
        return cls(**fields)

    @classmethod
    def offers(cls, field: str) -> bool:
        """Whether a field that this form inherits can be typed."""
        return True

    def but(self, **changes: Any) -> Self:
        """A copy with some fields changed. The changes are not validated."""
        return self.model_copy(update=changes)


class FormField(NamedTuple):
    """One field of a form, with the `Word` or `Option` that says how it is typed."""

    name: str
    type: Any
    annotation: Any
    """Its type, with any limits."""
    default: Any
    is_required: bool
    spelling: Word | Option

    def can_be(self, value: object) -> bool:
        """Whether a value could have been typed: a field of text that lists its words takes no others."""
        words = self.spelling.words
        return not (words and isinstance(value, str)) or value == self.default or value in words.values()


_NOT_TYPED = Option("")


@cache
def stored_fields(form: type[Form]) -> list[FormField]:
    """Every field of a form, even those that the program fills in."""
    fields = []
    for name, info in form.model_fields.items():
        spelling = next((note for note in info.metadata if isinstance(note, Word | Option)), _NOT_TYPED)
        annotation = info.rebuild_annotation()
        fields.append(FormField(name, info.annotation, annotation, info.default, info.is_required(), spelling))
    return fields


@cache
def fields_of(form: type[Form]) -> list[FormField]:
    """The fields of a form that can be typed."""
    return [field for field in stored_fields(form) if field.spelling is not _NOT_TYPED and form.offers(field.name)]


Who = Annotated[tuple[str, ...], Word("NAME", Kind.NAMES)]
Amount = Annotated[str, Word("AMOUNT", Kind.AMOUNT)]
Prose = Annotated[str, Word("TEXT", Kind.PROSE)]
Source = Annotated[Ref | None, Option("A character, or any text.", "SOURCE", Kind.SOURCE, "--from")]
EntryNumber = Annotated[int, Word("N", Kind.ENTRY)]
Bonus = Annotated[int | str, Option("Added to the roll: a number, or dice.", "N", Kind.BONUS)]
Through = Annotated[bool, Option("Do not stop when someone falls into danger.")]
Positive = Annotated[int, Field(ge=1)]
Natural = Annotated[int, Field(ge=0)]
Speed = Annotated[int, Field(ge=1, le=1_000)]
