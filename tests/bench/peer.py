"""The yardstick: the `eventsourcing` library replaying a log of hits and heals from SQLite.

It is timed two ways. With pydantic events, it validates what it reads, as wyrdlog does. Tuned, its
events are msgspec arrays in MessagePack, which is as fast as its public extension points go.
Either way it has text ids, reads the whole log in pages, and folds into mutable state.
"""

from dataclasses import dataclass
from datetime import UTC, datetime
from random import Random

import msgspec
from eventsourcing.application import Application
from eventsourcing.persistence import Mapper, StoredEvent
from pydantic import ConfigDict, create_model

NAMES = [f"hero{n}" for n in range(6)]
ENVELOPE = {"originator_id": str, "originator_version": int, "timestamp": datetime}
FIELDS = {"hit": {"amount": int, "source": str, "dice": tuple[int, ...]}, "heal": {"amount": int, "source": str}}


def with_pydantic(topic, fields):
    model = create_model(topic, __config__=ConfigDict(frozen=True), **fields)
    return model, model.__pydantic_serializer__.to_json, model.model_validate_json


def tuned(topic, fields):
    struct = msgspec.defstruct(topic, list(fields.items()), frozen=True, gc=False, array_like=True)
    return struct, msgspec.msgpack.encode, msgspec.msgpack.Decoder(struct).decode


@dataclass(slots=True)
class Hero:
    hp: int = 50
    version: int = 0


def take_hit(hero, event):
    hero.hp = max(0, hero.hp - event.amount)


def take_heal(hero, event):
    hero.hp = min(50, hero.hp + event.amount)


class Peer:
    def __init__(self, path, style):
        codecs = {topic: style(topic, ENVELOPE | fields) for topic, fields in FIELDS.items()}
        decoders = {topic: decode for topic, (_, _, decode) in codecs.items()}
        self.hit, self.heal = codecs["hit"][0], codecs["heal"][0]

        class ByTopic(Mapper):
            def to_stored_event(self, event):
                topic = type(event).__name__
                return StoredEvent(event.originator_id, event.originator_version, topic, codecs[topic][1](event))

            def to_domain_event(self, stored):
                return decoders[stored.topic](stored.state)

        class Log(Application):
            def construct_mapper(self):
                return ByTopic(transcoder=None)

        self.app = Log(
            {"PERSISTENCE_MODULE": "eventsourcing.sqlite", "SQLITE_DBNAME": str(path), "ORIGINATOR_ID_TYPE": "text"}
        )

    def fill(self, events):
        random, now = Random(0), datetime.now(UTC)

        def event(n):
            fields = {"originator_id": NAMES[n % 6], "originator_version": n // 6 + 1, "timestamp": now}
            fields |= {"amount": random.randint(1, 12), "source": "the wolf"}
            return self.hit(**fields, dice=(3, 4)) if random.random() < 0.7 else self.heal(**fields)

        for start in range(0, events, 20_000):
            self.app.events.put([event(n) for n in range(start, min(events, start + 20_000))])

    def replay(self):
        """Gives the number of events folded."""
        party, rules, position = {name: Hero() for name in NAMES}, {self.hit: take_hit, self.heal: take_heal}, 1
        while rows := self.app.recorder.select_notifications(position, 1000):
            for event in map(self.app.mapper.to_domain_event, rows):
                hero = party[event.originator_id]
                rules[type(event)](hero, event)
                hero.version = event.originator_version
            position = rows[-1].id + 1
        return sum(hero.version for hero in party.values())
