"""Fifth edition: hit points, death saves, conditions and rests, from the System Reference Document 5.2.1."""

from wyrdlog import gamekit as kit
from wyrdlog.games.fifth import checks, conditions, damage, dying, events, healing, numbers, offers, rests, timers
from wyrdlog.games.fifth import fold as fold  # registers what each event does
from wyrdlog.games.fifth.casting import BOOK
from wyrdlog.games.fifth.d20 import initiative, unable
from wyrdlog.games.fifth.effects import EFFECTS
from wyrdlog.games.fifth.sheet import EDITION, Sheet
from wyrdlog.games.fifth.text import TEXT


def _bestiary() -> kit.Bestiary:
    from wyrdlog.games.fifth.stat_blocks import BESTIARY  # only `import` needs the readers

    return BESTIARY


def _read_character(record: object) -> kit.ReadCharacter | None:
    from wyrdlog.games.fifth import characters

    return characters.read(record)


MECHANICS = kit.Mechanics(
    rules_version=3,
    house_rules=(EDITION,),
    commands=(
        *(damage.Hit, damage.Wither, damage.Resist),
        *(checks.Check, checks.Save, checks.Attack),
        *(conditions.Afflict, conditions.Cure, conditions.Concentrate),
        *(healing.Heal, healing.Temp, dying.Aid, dying.Stabilise, dying.Revive),
    ),
    starting_numbers=numbers.starting_numbers,
    bounds=numbers.bounds,
    after_adjust=numbers.after_adjust,
    gain_or_spend=numbers.gain_or_spend,
    on_timers=timers.on_timers,
    resting=kit.Resting(
        rests.rest,
        rests.next_rest,
        short=lambda *_: rests.SHORT_REST,
        interrupted=rests.interrupt,
        refills_counts=True,
        starts_timers=True,
    ),
    effects=EFFECTS,
    triggers={"turn-begins": timers.turn_begins},
    offers=offers.OFFERS,
    unable=unable,
    initiative=initiative,
    read_character=_read_character,
    bestiary=_bestiary,
    book=BOOK,
)

GAME = kit.Game("Fifth edition", events, Sheet, MECHANICS, TEXT)
