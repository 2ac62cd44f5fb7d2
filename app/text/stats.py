"""Statistics as lines and as JSON, for the terminal and the web page."""

from collections.abc import Iterator, Sequence

from wyrdlog.app.reply import Data
from wyrdlog.app.text.line import Line
from wyrdlog.app.text.narration import labelled
from wyrdlog.ledger.notation import die_name, face_name
from wyrdlog.projections.queries.statistics import Luck, Record, Tally
from wyrdlog.wording import capitalised, counted, listed, sentence

UNREMARKABLE = 0.05
SOURCES_SHOWN = 5
DICE_SHOWN = 3
GRAVES_SHOWN = 5
TIMES = {1: "once", 2: "twice"}
HEIGHTS = "_▁▂▃▄▅▆▇█"
CAUTION = "Among many dice and players, about one in twenty will look odd by chance alone."


def in_order(tally: Tally) -> list[Record]:
    """The records: characters first, as they were added; then everyone else, busiest first."""
    characters = sorted((tuple(map(int, id.split("."))), id) for id in tally.records if id[0].isdigit())
    others = [record for id, record in tally.records.items() if not id[0].isdigit()]
    return [tally.records[id] for _, id in characters] + sorted(others, key=lambda record: -record.rolls)


def luck_by_die(record: Record) -> list[Luck]:
    """A record's luck with each kind of die, the most rolled first."""
    return sorted((Luck(*kind) for kind in record.faces.items()), key=lambda luck: (-luck.dice, luck.sides))


def verdict(luck: Luck) -> str:
    """A sentence on whether some dice look fair."""
    figures = f"{counted(luck.dice, 'die', 'dice')} averaging {luck.mean:.1f}, where fair is {luck.fair_mean:g}"
    if luck.chance is None:
        return f"{figures}: too few to judge."
    if luck.chance >= UNREMARKABLE:
        return f"{figures}: no sign of luck either way."
    rarity = f"1 time in {round(1 / luck.chance):,}" if luck.chance > 1e-4 else "less than 1 time in 10,000"
    return f"{figures}: running {'high' if luck.mean > luck.fair_mean else 'low'}. Fair dice stray so far {rarity}."


def sources(record: Record) -> list[tuple[str, int]]:
    """The worst sources of a record's harm, and the rest as one."""
    worst = sorted(record.harm.items(), key=lambda harm: (-harm[1], harm[0]))
    rest = sum(amount for _, amount in worst[SOURCES_SHOWN:])
    named = [(source or "no source given", amount) for source, amount in worst[:SOURCES_SHOWN]]
    return [(source, amount) for source, amount in [*named, ("all others", rest)] if amount]


def summary(record: Record) -> str:
    parts = [counted(record.rolls, "roll")]
    if record.harm:
        parts.append(f"{sum(record.harm.values()):,} harm taken")
    if record.dealt:
        parts.append(f"{record.dealt:,} dealt")
    if record.deaths:
        parts.append(counted(record.deaths, "death"))
    return ", ".join(parts)


def deeds(record: Record) -> str:
    """What someone has done in a fight, and how often they fell. A figure that is 0 is left out."""
    parts = [
        record.foes_felled and f"felled {counted(record.foes_felled, 'foe')}",
        record.critical_hits and f"landed {counted(record.critical_hits, 'critical hit')}",
        record.healing_given and f"gave {record.healing_given:,} healing",
        record.times_down and f"went down {TIMES.get(record.times_down, f'{record.times_down:,} times')}",
    ]
    text = listed(part for part in parts if part)
    return text and sentence(capitalised(text))


def _sparkline(luck: Luck) -> str:
    bars = luck.histogram()
    tallest = max(count for _, count in bars)
    heights = "".join(HEIGHTS[-(-count * (len(HEIGHTS) - 1) // tallest)] for _, count in bars)
    return f"{face_name(luck.sides, bars[0][0][0])} {heights} {face_name(luck.sides, bars[-1][0][-1])}"


def lines(tally: Tally, records: Sequence[Record]) -> Iterator[Line]:
    for record in records:
        yield Line(f"{record.name}: {summary(record)}", "title")
        if done := deeds(record):
            yield Line(done, lead="  ")
        for rank, luck in enumerate(luck_by_die(record)[:DICE_SHOWN]):
            yield Line(verdict(luck), lead=f"  {die_name(luck.sides):9}")
            if rank == 0:
                yield Line(_sparkline(luck), "faint", " " * 11)
        if harm := sources(record):
            yield Line(", ".join(f"{source} {amount:,}" for source, amount in harm), lead="  Harm     ")
        yield from labelled("  Closest  ", (Line(f"{call.left} (entry {call.entry})", "warn") for call in record.calls))
    for grave in tally.graves[-GRAVES_SHOWN:]:
        yield Line(f"{grave.name}, life {grave.life}, in entry {grave.entry}: {grave.cause}", "harm", "Died  ")
    yield Line(CAUTION if records else "Nothing has been rolled yet.", "faint")


def data(tally: Tally, records: Sequence[Record]) -> Data:
    return {
        "rolls": sum(record.rolls for record in records),
        "deaths": [grave._asdict() for grave in tally.graves],
        "characters": [
            {
                "name": record.name,
                "rolls": record.rolls,
                "dice": {
                    die_name(luck.sides): {
                        "count": luck.dice,
                        "mean": luck.mean,
                        "fair_mean": luck.fair_mean,
                        "chance": luck.chance,
                        "faces": dict(sorted(luck.counts.items())),
                    }
                    for luck in luck_by_die(record)
                },
                "harm": record.harm,
                "dealt": record.dealt,
                "healing_given": record.healing_given,
                "foes_felled": record.foes_felled,
                "critical_hits": record.critical_hits,
                "times_down": record.times_down,
                "closest_calls": [{"entry": call.entry, "left": call.left} for call in record.calls],
                "deaths": record.deaths,
            }
            for record in records
        ],
    }
