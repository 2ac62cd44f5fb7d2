"""Characters from another tool, who come in as one entry."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from wyrdlog.app.client import Client
from wyrdlog.app.parsing.actions.stand_ins import standing_steps
from wyrdlog.app.reply import Data, Reply
from wyrdlog.app.text.line import Line, advice
from wyrdlog.app.text.narration import numbered, tell
from wyrdlog.formats.imports.character_files import Found
from wyrdlog.formats.imports.character_limits import within_limits
from wyrdlog.formats.imports.parsed_rolls import fit
from wyrdlog.formats.imports.sources import naming_the_file
from wyrdlog.projections.character import sheet_type
from wyrdlog.projections.names import namesakes, pick, plain
from wyrdlog.projections.queries.replayed_entries import fold_steps
from wyrdlog.projections.state import State
from wyrdlog.refusal import BadUsage, Refusal
from wyrdlog.rules.campaign import Signature
from wyrdlog.rules.command import decide
from wyrdlog.rules.common.arrivals import Arrival, ImportCharacter
from wyrdlog.rules.common.rebuilding import Standing, amounts
from wyrdlog.rules.live_dice import LiveDice
from wyrdlog.rules.mechanics import CHECK, NoCharacter, ReadCharacter
from wyrdlog.wording import counted, listed, quoted, sentence

MOST_CHARACTERS = 50
THINGS_SHOWN = 20


class Wishes(NamedTuple):
    only: str
    player: str
    npc: bool
    dry_run: bool


class _Outcome(NamedTuple):
    arrival: Arrival
    notes: dict[str, list[str]]
    is_changed: bool


def bring_in(client: Client, path: Path, found: Found, wishes: Wishes, signature: Signature) -> Reply:
    """Write one entry for those in the file who are new, or whom it changes."""
    campaign, chosen, entry = client.campaign, _chosen(path, found, wishes), None
    with client.writing(wishes.dry_run):
        state = campaign.state
        arrivals = tuple(_arrival(game, character, state) for game, character in chosen)
        command = ImportCharacter(arrivals=arrivals, npc=wishes.npc, player=wishes.player)
        with naming_the_file(path):
            steps = fold_steps(
                state, decide(command, state, LiveDice(), campaign.history.head + 1, is_typed=True).events
            )
        changed = {"", *(step.event.who for step in steps)}
        outcomes = [
            _Outcome(arrival, _notes(character, arrival, state), arrival.who in changed)
            for (_, character), arrival in zip(chosen, arrivals, strict=True)
        ]
        if steps and not wishes.dry_run:
            command = command.but(arrivals=tuple(one.arrival for one in outcomes if one.is_changed))
            entry = campaign.play(command, LiveDice(), signature).replayed.number
    skipped = [] if wishes.only else found.skipped
    data: Data = {
        "source": arrivals[0].build.tool,
        "characters": [
            {"name": arrival.name, "is_new": not arrival.who, "changed": is_changed, "notes": notes}
            for arrival, notes, is_changed in outcomes
        ],
        "notes": [text for one in outcomes for text in _sentences(one.notes, most=None)],
        "skipped": len(skipped),
        "reasons": [fit(refusal.cause) for refusal in skipped],
        "entry": entry,
        "dry_run": wishes.dry_run,
    }
    return Reply.of(data, *_lines(tell(steps), outcomes, skipped, entry))


def _lines(told: list[Line], outcomes: list[_Outcome], skipped: list[Refusal], entry: int | None) -> Iterator[Line]:
    if told and not entry:
        yield Line("A dry run, which writes nothing:", "title")
    yield from numbered(entry, told) if entry else told
    for arrival, notes, is_changed in outcomes:
        if not is_changed:
            yield Line(f"{arrival.name} is up to date with this file, so nothing is written for them.", "warn")
        lead = f"{arrival.name}: " if outcomes[1:] else ""
        yield from (Line(lead + text, "warn") for text in _sentences(notes, THINGS_SHOWN))
    yield from (Line(fit(one.cause), "warn", "Skipped: ") for one in skipped if not isinstance(one, NoCharacter))
    if others := sum(isinstance(one, NoCharacter) for one in skipped):
        yield Line(f"Passed over {counted(others, 'actor')} that no one plays, such as NPCs.", "faint")
    if entry:
        name = next(one.arrival.name for one in outcomes if one.is_changed)
        yield advice("`$next` has the sheet, and `wyrdlog undo` takes it back.", f"show {quoted(name)}")


def _chosen(path: Path, found: Found, wishes: Wishes) -> list[tuple[str, ReadCharacter]]:
    chosen = [(game, within_limits(character, game)) for game, character in found.characters]
    if wishes.only:
        at = pick(wishes.only, ((one.name, at) for at, (_, one) in enumerate(chosen)), f"character in {path} called")
        return [chosen[at]]
    names = [one.name for _, one in chosen]
    if wishes.player and names[1:]:
        raise BadUsage(f"{path} has {listed(names)}, and --player is for one.", "Choose with --only NAME.")
    if len(names) > MOST_CHARACTERS:
        raise Refusal(f"{path} has more than {MOST_CHARACTERS} characters.", "Choose one with --only NAME.")
    if twice := [name for at, name in enumerate(names) if plain(name) in map(plain, names[:at])]:
        raise Refusal(
            f"{path} has two characters called {twice[0]}.", "Export the right one alone, or use --only NAME."
        )
    return chosen


def _arrival(game: str, character: ReadCharacter, state: State) -> Arrival:
    same = namesakes(character.name, state.characters)
    return Arrival(
        character.name, same[0][1] if same else "", game, character.build, (*_standing(game, character, state),)
    )


def _standing(game: str, character: ReadCharacter, state: State) -> Iterator[Standing]:
    for action in character.build.actions:
        if level := character.levels.get(action.name):
            sheet = sheet_type(game)(id="", name=character.name, game=game)
            sheet.write("level", level)
            if steps := standing_steps(action, sheet, state):
                yield Standing(action.name, level, steps)


def _notes(character: ReadCharacter, arrival: Arrival, state: State) -> dict[str, list[str]]:
    """The reader's notes, and whatever has changed both in the file and in play."""
    who = state.characters.get(arrival.who)
    both = [one for one in amounts(who, arrival.build) if one.is_left_to_play and one.held != one.wanted] if who else []
    kept = [f"{one.name} {one.held:,} (the file has {one.wanted:,})" for one in both]
    return character.notes | ({"Kept as play has left them": kept} if kept else {})


def _sentences(notes: dict[str, list[str]], most: int | None) -> Sequence[str]:
    lists = [(heading, things) for heading, things in notes.items() if heading != CHECK]
    lists += [(CHECK, [one]) for one in notes.get(CHECK, ())]
    return [sentence(f"{heading}: {listed(things, most=most or len(things))}") for heading, things in lists]
