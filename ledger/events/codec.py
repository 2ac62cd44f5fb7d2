"""Converts events to and from their stored JSON text."""

import re
from collections.abc import Iterable, Sequence
from functools import cache, lru_cache
from typing import Any, Union

import msgspec

from wyrdlog.games import registry
from wyrdlog.ledger.events import Event, actions, builds, core, corrections, declared_in, effects
from wyrdlog.refusal import Unreadable, damaged, too_new

SHARED = (core, actions, builds, corrections, effects)
"""The modules of the events that every game has."""

_GAME_OF_A_TAG = re.compile(r'\{"t":"([^".]+)\.')
_UNKNOWN_TO_MSGSPEC = re.compile("Invalid value|Invalid enum value|Object contains unknown field")
"""How msgspec reports a tag, value or field that it does not know. Its errors carry no code."""


def encode(events: Iterable[Event]) -> str:
    """The stored text of an entry's events."""
    text = msgspec.json.encode(list(map(_stored, events))).decode()
    try:
        decode(text)  # a Struct is not validated when it is made, and an entry is for ever
    except Unreadable as refusal:
        raise TypeError(f"These events could not be read back: {text}") from refusal
    return text


def _stored(event: Event) -> dict[str, Any]:
    # msgspec's own omit_defaults goes by identity, so what it wrote would depend on where a string came from.
    fields, defaults = event.fields(), _defaults(type(event))
    return {"t": event.tag} | {name: value for name, value in fields.items() if value != defaults[name]}


@cache
def _defaults(kind: type[Event]) -> dict[str, Any]:
    return {field.name: field.default for field in msgspec.structs.fields(kind)}


def spelled_out(event: Event) -> dict[str, Any]:
    """An event with every field, for a reply's JSON. A stored sheet is left out, since `show` gives sheets."""
    fields = {"type": event.tag, **event.fields()}
    if isinstance(event, corrections.SheetRestored):
        fields["in_play"] = bool(fields.pop("sheet"))
        fields["played_deaths"] = [death._asdict() for death in event.played_deaths]
    return fields


@lru_cache(maxsize=1)
def _decoder(*loaded: str) -> "msgspec.json.Decoder[list[list[Event]]]":
    """A decoder for the shared events and those of these games."""
    modules = [*SHARED, *(registry.load(name).events for name in loaded)]
    kinds: Any = tuple({kind: None for module in modules for kind in declared_in(module)})
    return msgspec.json.Decoder(list[list[Union[kinds]]])  # noqa: UP007


def decode_each(texts: Sequence[str]) -> list[list[Event]]:
    """Decode and validate many entries' events in one call, which is much quicker than one call for each."""
    try:
        joined = ",".join(texts)
    except TypeError:
        raise damaged("an entry's events are not text") from None
    return decode_joined(joined, len(texts))


def decode_joined(joined: str, entries: int) -> list[list[Event]]:
    """Decode some entries' texts that are joined by commas. A game is loaded when its first event is met."""
    try:
        page = _decoder(*registry.loaded).decode(f"[{joined}]")
    except (msgspec.DecodeError, UnicodeError) as error:
        if unloaded := set(_GAME_OF_A_TAG.findall(joined)) - {"history", *registry.loaded}:
            registry.load(min(unloaded))
            return decode_joined(joined, entries)
        cause = str(error).partition(" - at ")[0]
        if _UNKNOWN_TO_MSGSPEC.match(cause):
            raise too_new(f"an event of a later kind ({cause})") from None
        raise damaged(f"an entry's events cannot be read ({cause})") from None
    if len(page) != entries:
        raise damaged("an entry's events are not one list")
    return page


def decode(text: str) -> list[Event]:
    return decode_each([text])[0]
