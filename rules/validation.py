"""From a field's type to the schema by which pydantic validates it.

Pydantic can work that out for itself, but to import the part that does is a seventh of a cold start. So the few
kinds of type that forms use are spelled out here for its core, and it is asked only about any other.
"""

from collections.abc import Callable, Iterator
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, NamedTuple, Union, get_args, get_origin, get_type_hints

from pydantic_core import CoreSchema, SchemaValidator, ValidationError, core_schema

_PLAIN: dict[object, Callable[[], CoreSchema]] = {
    str: core_schema.str_schema,
    int: core_schema.int_schema,
    bool: core_schema.bool_schema,
    Any: core_schema.any_schema,
}
_BROKEN_LIMITS = {
    "greater_than_equal": ("ge", "should be greater than or equal to {}"),
    "less_than_equal": ("le", "should be less than or equal to {}"),
    "string_too_long": ("max_length", "should have at most {} characters"),
}


class Limits(NamedTuple):
    """In `Annotated`, as `pydantic.Field` would be."""

    ge: int | None = None
    le: int | None = None
    max_length: int | None = None

    def __get_pydantic_core_schema__(self, annotation: Any, schema_of: Callable[[Any], Any]) -> Any:
        return schema_of(annotation) | {key: limit for key, limit in self._asdict().items() if limit is not None}


def schema_of(annotation: Any, default: Any = ...) -> Any:
    """A default of `...` is none."""
    if default is not ...:
        return core_schema.with_default_schema(schema_of(annotation), default=default)
    origin, parts = get_origin(annotation), get_args(annotation)
    if origin is Annotated and isinstance(parts[-1], Limits):
        inner = Annotated[parts[:-1]] if parts[2:] else parts[0]
        return parts[-1].__get_pydantic_core_schema__(inner, schema_of)
    if origin is Literal:
        return core_schema.literal_schema(list(parts))
    if origin in (Union, UnionType):
        choices = core_schema.union_schema([schema_of(part) for part in parts if part is not NoneType])
        return core_schema.nullable_schema(choices) if NoneType in parts else choices
    if origin is tuple and parts[-1] is ...:
        return core_schema.tuple_schema([schema_of(parts[0])], variadic_item_index=0)
    if origin is dict:
        return core_schema.dict_schema(*map(schema_of, parts))
    if origin is None and annotation in _PLAIN:
        return _PLAIN[annotation]()
    if origin is None and hasattr(annotation, "_field_defaults"):
        return _of_a_named_tuple(annotation)
    from pydantic import TypeAdapter

    return TypeAdapter(annotation).core_schema


def fault_in(value: object, annotation: Any) -> str:
    """What is wrong with a field's value, in words to follow its name, or nothing.

    Of a pydantic error only the `type` is stable. A minor release may change its `msg`, `ctx` and `loc`.
    """
    try:
        SchemaValidator(schema_of(annotation)).validate_python(value)
    except ValidationError as error:
        fault = error.errors()[0]
        name, words = _BROKEN_LIMITS.get(fault["type"], ("", ""))
        limit = dict(_limits_in(annotation)).get(name)
        return f"cannot be that: {fault['msg']}" if limit is None else words.format(limit)
    return ""


def _limits_in(annotation: Any) -> Iterator[tuple[str, int]]:
    if isinstance(annotation, Limits):
        yield from ((name, limit) for name, limit in annotation._asdict().items() if limit is not None)
    for part in get_args(annotation):
        yield from _limits_in(part)


def _of_a_named_tuple(kind: Any) -> CoreSchema:
    arguments = [
        core_schema.arguments_parameter(name, schema_of(annotation, kind._field_defaults.get(name, ...)))
        for name, annotation in get_type_hints(kind, include_extras=True).items()
    ]
    return core_schema.call_schema(core_schema.arguments_schema(arguments), kind)
