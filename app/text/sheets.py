"""Character sheets, and the party at a glance."""

from collections.abc import Iterator, Sequence

from wyrdlog.app.text import actions, fights
from wyrdlog.app.text.line import Line, advice, bar
from wyrdlog.app.text.shared_events import RECOVERY, stack
from wyrdlog.app.text.sources import with_sources
from wyrdlog.ledger.duration import DAY, spoken
from wyrdlog.projections.character import Character, Consequence, Count, Gauge, Item
from wyrdlog.projections.state import State
from wyrdlog.rules.common.consequences import HARDER_ALONE, TREATMENT
from wyrdlog.rules.common.effects.text import briefly, described, lasts
from wyrdlog.rules.game import game_of, text_of
from wyrdlog.rules.game_text import Row, Tone
from wyrdlog.wording import listed, sentence

LONGEST_NAME_IN_A_COLUMN = 18
REFILLS = {"short": "short rest", "long": "long rest", "short-one": "one a short rest"}


def rows(who: Character, state: State, with_effects: bool = True) -> Iterator[Row]:
    """Every row of a sheet: the game's own, and then those that all games share."""
    who = with_sources(who, state)
    yield from text_of(who).rows(who, state.rules)
    if not text_of(who).tells_conditions:
        for case in who.cases:
            until, source = lasts(who, case.end_timer) or "until cured", f"; from {case.source}" if case.source else ""
            yield Row("Condition", f"{case.name.title()}, {until}{source}.", "warn")
    in_force = who.effects_in_force()
    for effect in in_force if with_effects else ():
        yield Row("Effect", sentence(f"{effect.title}{' (secret)' * effect.secret}: {described(effect)}"), "good")
    for effect in who.effects.values():
        if effect.kind == "effect" and effect not in in_force:
            yield Row("Effect", sentence(f"{effect.title}, waiting under the newer: {described(effect)}"), "faint")
    if counts := [_count(who, thing, count) for thing, count in who.counts.items() if thing not in who.numbers()]:
        yield Row("Counts", ", ".join(counts))
    yield from actions.rows(who)
    if who.items:
        yield Row("Gear", ", ".join(map(_item, who.items.values())))
    if who.aspects:
        aspects = (f"{text} (high concept)" if text == who.high_concept else text for text in who.aspects)
        yield Row("Aspects", "; ".join(aspects))
    for held in who.consequences.values():
        yield Row("Consequence", f"{_starred(held)} ({held.severity}): {outlook(held)}", "warn")
    if who.dead:
        yield from (Row("Next", f"{coming}.", "warn") for coming in text_of(who).due(who))


def rows_under_a_bar(who: Character, state: State) -> list[Row]:
    """The rows for a web page, which lists effects apart. A bar comes first: boxes are too small to count from afar."""
    found = list(rows(who, state, with_effects=False))
    bars = [] if any(row.gauge for row in found) else who.gauges(state.rules)[:1]
    return [*(Row(gauge.label, "", gauge=gauge) for gauge in bars), *found]


def _count(who: Character, thing: str, count: Count) -> str:
    held = f"{text_of(who).count_name(thing)} {count.left:,}"
    return f"{held}/{count.most:,} ({REFILLS.get(count.refills, count.refills)})" if count.most else held


def _item(item: Item) -> str:
    traits = [
        "worn" if item.worn else "",
        f"armour {item.armour}" if item.armour else "",
        f"{item.shield}, Durability {item.durability}" if item.shield else "",
        f"{item.slots} slots" if item.slots != 1 else "",
    ]
    details = ", ".join(filter(None, traits))
    return f"{stack(item.name, item.number)}{details and f' ({details})'}"


def _starred(held: Consequence) -> str:
    return f"{held.text}*" if held.recovering else held.text


def _spelled_out(held: Consequence) -> str:
    return f"{held.text} ({held.severity}{', recovering' * held.recovering})"


def outlook(held: Consequence) -> str:
    """What a consequence is waiting for."""
    if held.severity == "extreme":
        return "holds its slot until a major milestone."
    if held.recovering:
        return f"recovering; goes when {'this' if held.timed else 'the next'} {RECOVERY[held.severity]} ends."
    target, milestone = TREATMENT[held.severity], "significant" if held.severity == "severe" else "minor"
    return f"waits for treatment (+{target}, or +{target + HARDER_ALONE} alone) or a {milestone} milestone."


def subtitle(who: Character, state: State) -> str:
    predecessor = state.characters.get(who.succeeds)
    is_retired = who.id not in state.characters
    parts = [
        "" if (is_retired or who.is_bare) and who.status == "alive" else who.status.replace("-", " "),
        "retired" if is_retired else "",
        "away" if who.away else "",
        f"life {who.life}" if who.life > 1 else "",
        "minion" if who.minion else "NPC" if who.npc else "",
        game_of(who).title,
        who.player and f"played by {who.player}",
        f"succeeds {predecessor.name}" if predecessor else "",
    ]
    return ", ".join(filter(None, parts))


def tone_of(gauge: Gauge) -> Tone:
    return "good" if gauge.left * 2 > gauge.full else "warn" if gauge.left * 4 > gauge.full else "harm"


def main_gauge(who: Character, state: State) -> Gauge | None:
    """The gauge to show at a glance. The dead have none."""
    return None if who.dead else next(iter(who.gauges(state.rules)), None)


def standing_tone(who: Character, gauge: Gauge | None) -> Tone:
    if who.status != "alive":
        return "faint" if who.dead else "harm"
    return tone_of(gauge) if gauge else ""


def _meter(gauge: Gauge, cells: int) -> str:
    return f"{bar(gauge.left / gauge.full, cells)} {gauge.left:>3}/{gauge.full:<3} "


def sheet(who: Character, state: State) -> Iterator[Line]:
    yield Line(f"{who.name} ({subtitle(who, state)})", "harm" if who.dead else "title")
    for label, text, tone, gauge in rows(who, state):
        if gauge:
            text, tone = _meter(gauge, 16) + text, tone_of(gauge)
        yield Line(text, tone, f"  {label:12} ")


def standing(who: Character, state: State) -> list[str]:
    """Whatever sets a character apart from those who are up and here, such as `dying` or `conceded`."""
    status = [] if who.status == "alive" else [who.status.replace("-", " ")]
    status += ["away"] if who.away else []
    status += ["conceded"] if state.fight and who.id in state.fight.withdrawn and not who.is_beaten else []
    return status


def notes(who: Character, state: State, with_effects: bool = True, as_prose: bool = False) -> list[str]:
    """The few words that follow a character's gauge in the party list. Prose has no capitals or stars to explain."""
    text, status = text_of(who), [word if as_prose else word.upper() for word in standing(who, state)]
    if as_prose and who.lost:
        return ["lost for good"]
    if who.dead:
        return [*status, *text.due(who)]
    carried = map(_spelled_out if as_prose else _starred, who.consequences.values())
    conditions = [] if text.tells_conditions else [name.title() for name in who.conditions]
    return [
        *status,
        *text.notes(who, state.rules),
        *["NPC"] * (who.is_bare and who.npc),
        *(_count(who, thing, count) for thing, count in who.counts.items() if who.is_bare),
        *conditions,
        *map(briefly, who.effects_in_force() if with_effects else ()),
        *carried,
        *text.due(who),
    ]


def when(state: State) -> str:
    """The session and the time, such as `session 3, day 2, 4 hours in`."""
    days, rest = divmod(state.clock, DAY)
    session = f"{'session' if state.in_session else 'after session'} {state.session}, " if state.session else ""
    day = f"{session}day {days + 1}"
    if state.fight:
        return f"{day}, {fights.moment(state)}"
    return f"{day}, {spoken(rest)} in" if rest else day


def grouped(characters: Sequence[Character]) -> dict[str, list[Character]]:
    """Characters under their headings, without any that would be empty. The party comes first, and has none."""
    groups: dict[str, list[Character]] = {"": [], "NPCs": [], "With no sheet": []}
    for who in characters:
        groups["With no sheet" if who.is_bare else "NPCs" if who.npc else ""].append(who)
    return {heading: group for heading, group in groups.items() if group}


def party(characters: Sequence[Character], state: State) -> Iterator[Line]:
    yield Line(f"{state.title} ({when(state)})", "title")
    if waiting := fights.to_come(state):
        yield Line(f"Then: {waiting}.", "faint")
    if not characters:
        yield advice("No one is in play. Add someone with `$next`.", "add NAME")
    width = min(LONGEST_NAME_IN_A_COLUMN, max((len(who.name) for who in characters), default=0))
    for heading, sorted_there in grouped(characters).items():
        group = [who for who in sorted_there if not (who.npc and who.dead)]
        if heading and group:
            yield Line(heading, "faint")
        for who in group:
            name = who.name if len(who.name) <= width else who.name[: width - 1] + "…"
            gauge = main_gauge(who, state)
            meter = _meter(gauge, 10) if gauge else ""
            tone = standing_tone(who, gauge)
            yield Line(", ".join(notes(who, state)), tone, f"  {name:{width}}  {meter}")
    if fallen := [who.name for who in characters if who.npc and who.dead]:
        yield Line(f"Dead, until `retire` clears them away: {listed(fallen)}.", "faint")
