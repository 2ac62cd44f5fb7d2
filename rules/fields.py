"""How a verb's fields are declared, once. Parsing, help, completion and the reference all read this."""

from abc import ABC
from collections.abc import Callable, Iterable, Mapping
from enum import Enum, auto
from functools import cache
from inspect import get_annotations
from typing import Annotated, Any, ClassVar, NamedTuple, Self, dataclass_transform, get_args, get_origin

from pydantic_core import SchemaValidator, core_schema

from wyrdlog.rules.validation import Limits, schema_of

LARGEST_NUMBER = 1_000_000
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
    DURATION = auto()
    SETTING = auto()
    RENAMING = auto()
    ENTRY = auto()
    # The rest belong to verbs that are never stored.
    ANYONE = auto()
    MOMENT = auto()
    PATH = auto()
    COMMAND = auto()


class Word(NamedTuple):
    """A positional field."""

    metavar: str
    kind: Kind = Kind.PLAIN
    words: Mapping[str, object] = {}
    """Words that stand for values, such as `difficult` for 16."""
    offers: Callable[[Any], Iterable[str]] | None = None
    """What completion offers, given the sheet of whoever is named."""


class Option(NamedTuple):
    help: str
    metavar: str = ""
    kind: Kind = Kind.PLAIN
    name: str = ""
    """The flag, where it is not the field's own name."""
    words: Mapping[str, object] = {}


class IsAnId(Limits):
    """Marks text as an id, where no `Kind` does. A merge renumbers those."""


Id = Annotated[str, IsAnId()]


class Ref(NamedTuple):
    """A character or item by id, with its name as it then was. Free text has no id."""

    id: Id
    name: str


class Setting(NamedTuple):
    field: str
    operator: str
    value: str


@dataclass_transform(kw_only_default=True, frozen_default=True)
class Form(ABC):
    """Fields that a line of words fills in. Its docstring is its help, with examples at the end.

    It is validated by pydantic, but is no model: a line may import dozens of forms, and fills in two.
    """

    __slots__ = ("__dict__", "fields_given")  # so `vars` has the fields and nothing else
    fields_given: set[str]
    """Those that were not left to their defaults."""

    def __init__(self, /, **fields: Any) -> None:
        self.__dict__ = _validator(type(self)).validate_python(self.completed(fields))
        self.fields_given = set(fields)

    @classmethod
    def from_json(cls, text: str) -> Self:
        form = cls.__new__(cls)
        form.__dict__ = _validator(cls).validate_json(text)
        form.fields_given = set(vars(form))
        return form

    def but(self, **changes: Any) -> Self:
        """A copy. The changes are not validated."""
        form = type(self).__new__(type(self))
        form.__dict__, form.fields_given = vars(self) | changes, self.fields_given | changes.keys()
        return form

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and vars(other) == vars(self)

    def __repr__(self) -> str:
        return f"{type(self).__name__}({vars(self)})"

    @classmethod
    def completed(cls, fields: dict[str, Any]) -> dict[str, Any]:
        """The fields of a new one, with any that follow from them. One that was stored is read as it is."""
        return fields

    @classmethod
    def offers(cls, field: str) -> bool:
        """Whether a field that it inherits can be typed."""
        return True


class Declared(NamedTuple):
    name: str
    annotation: Any
    """Its type, with any limits."""
    default: Any
    spelling: Word | Option

    @property
    def is_required(self) -> bool:
        return self.default is ...

    @property
    def type(self) -> Any:
        return get_args(self.annotation)[0] if get_origin(self.annotation) is Annotated else self.annotation


_NOT_TYPED = Option("")


@cache
def stored_fields(form: type[Form]) -> list[Declared]:
    """All of them, with those that no one types."""
    fields = {
        name: _declared(name, annotation, vars(part).get(name, ...))
        for part in reversed(form.__mro__)
        if part is not Form
        for name, annotation in get_annotations(part, eval_str=True).items()
        if ClassVar not in (annotation, get_origin(annotation))
    }
    return list(fields.values())


def _declared(name: str, annotation: Any, default: Any) -> Declared:
    kind, *notes = get_args(annotation) if get_origin(annotation) is Annotated else [annotation]
    spelling = next((note for note in notes if isinstance(note, Word | Option)), _NOT_TYPED)
    limits = [note for note in notes if note is not spelling]
    return Declared(name, Annotated[kind, *limits] if limits else kind, default, spelling)


@cache
def fields_of(form: type[Form]) -> list[Declared]:
    """Those that can be typed."""
    return [field for field in stored_fields(form) if field.spelling is not _NOT_TYPED and form.offers(field.name)]


@cache
def _validator(form: type[Form]) -> SchemaValidator:
    fields = {
        field.name: core_schema.typed_dict_field(schema_of(field.annotation, field.default))
        for field in stored_fields(form)
    }
    return SchemaValidator(core_schema.typed_dict_schema(fields, extra_behavior="forbid"))


Who = Annotated[tuple[str, ...], Word("NAME", Kind.NAMES)]
Amount = Annotated[str, Word("AMOUNT", Kind.AMOUNT)]
Prose = Annotated[str, Word("TEXT", Kind.PROSE)]
Source = Annotated[Ref | None, Option("A character, or any text.", "SOURCE", Kind.SOURCE, "--from")]
EntryNumber = Annotated[int, Word("N", Kind.ENTRY)]
Bonus = Annotated[int, Option("Added to the roll.", "N")]
Through = Annotated[bool, Option("Do not stop when someone falls into danger.")]
Positive = Annotated[int, Limits(ge=1)]
Natural = Annotated[int, Limits(ge=0)]
