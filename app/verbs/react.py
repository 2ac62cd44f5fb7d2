"""`react`: a `use` that goes just before the blow it answers. It is written as an insert, and told as play."""

from collections.abc import Iterator
from itertools import islice
from typing import Annotated

from wyrdlog.app.client import Client
from wyrdlog.app.parsing import values
from wyrdlog.app.parsing.actions import using
from wyrdlog.app.parsing.actions.names import Naming, action_called, named_in
from wyrdlog.app.parsing.actions.reading import ActionLine, Reading
from wyrdlog.app.parsing.shorthand import Options, as_words
from wyrdlog.app.reply import Reply
from wyrdlog.app.text.line import Line, advice
from wyrdlog.app.text.narration import dice_line, dice_of, numbered, tell
from wyrdlog.app.text.report import Report
from wyrdlog.app.verbs.correction_steps import Correcting
from wyrdlog.app.verbs.play import play
from wyrdlog.ledger.entry import REACT, Entry, verb_of
from wyrdlog.ledger.events import Tested
from wyrdlog.ledger.events.actions import ActionUsed
from wyrdlog.ledger.events.core import FightBegan, FightEnded, PeriodEnded, TimePassed, TurnBegan
from wyrdlog.projections.character import Character
from wyrdlog.projections.history import History
from wyrdlog.projections.queries.history_view import HistoryView
from wyrdlog.projections.queries.replayed_entries import PageReader, ReplayedEntry
from wyrdlog.projections.state import State
from wyrdlog.refusal import Refusal
from wyrdlog.rules.command import Command, members
from wyrdlog.rules.common.actions.use import Use
from wyrdlog.rules.corrections.edits import Insertion, Plan
from wyrdlog.rules.corrections.recorded_dice import command_of
from wyrdlog.rules.fields import Kind, Word
from wyrdlog.rules.live_dice import WHO_ROLLS, LiveDice
from wyrdlog.wording import quoted

ENTRIES_SEARCHED = 50
HARMFUL = ("attack", "hit", "save", "afflict", "wither", "drain", "fatigue", "kill")


class React(Correcting):
    """It is used just before the latest entry that was aimed at them, which is played again with its dice.
    It takes the options of `use`. With no TARGETS, one that harms is aimed at whoever struck the blow.

    wyrdlog react Wren shield
    """

    name: Annotated[str, Word("NAME", Kind.ANYONE)]
    words: Annotated[tuple[str, ...], Word("ACTION", Kind.COMMAND)]
    who_rolls: str = "auto"

    def run(self, client: Client) -> Reply:
        campaign = client.campaign
        state, (_, naming, options) = campaign.state, self.answering(campaign.history, campaign.state, [])
        who = state.characters[naming.who[0]]
        if not follows_the_blow(_tried(naming, state)):
            return self.but(who_rolls=WHO_ROLLS.under(state.rules)).correct(client, REACT, self.plan)
        if self.dry_run:
            raise Refusal(f"{naming.action} follows the blow, so it is ordinary play.", "Leave out --dry-run.")
        targets = ",".join(one.name for one in state.characters.among(naming.targets))
        own = {"--why": self.why, "--by": self.by, "--dice": ",".join(self.faces)}
        options |= {flag: [text] for flag, text in own.items() if text}
        return play(client, "use", [who.name, naming.action, *filter(None, [targets]), *as_words(options)])

    def plan(self, history: History, answers: list[str]) -> Plan:
        """The action is read from today's sheet, since it may have been learned only after the blow."""
        blow, naming, options = self.answering(history, state := history.state(), answers)
        who = state.characters[naming.who[0]]
        use = using.used(naming, options, state).but(is_a_reaction=True, is_in_sight=_shows(history, blow, who))
        if earlier := _same_reaction(history, blow, who, naming.action):
            cause = f"{who.name} has already reacted to entry {blow.number} with {naming.action}, in entry {earlier}."
            raise Refusal(cause, "To take that back: `$next`.", next=f"undo {earlier}")
        return Plan([Insertion(history, blow.number).edit_for(use, LiveDice())])

    def answering(self, history: History, state: State, answers: list[str]) -> tuple[ReplayedEntry, Naming, Options]:
        """The blow, and the reaction's words."""
        who = state.characters[values.name(self.name, state)]
        given = using.sort([*self.words, *answers], state)
        naming = named_in([who.name, *given.positional], state, values.no_one, has_a_name=True)
        targets = state.characters.among(members(state, naming.targets))
        allies = {who.id, *(one.id for one in targets if one.npc == who.npc)}
        if not (blow := _latest_blow(history, allies, {one.id for one in targets} - allies)):
            cause = f"Nothing has lately been aimed at {who.name}, so there is nothing to react to."
            words = [who.name, naming.action, ",".join(one.name for one in targets)]
            line = " ".join(["use", *map(quoted, filter(None, words))])
            raise Refusal(cause, "To use it now, write `$next`.", next=line)
        if not naming.targets and _is_for_the_striker(_tried(naming, state)):
            strikers = _doers(command_of(blow.version))
            naming = naming._replace(targets=tuple(members(blow.opening, [*strikers])[:1]))
            if not naming.targets:
                hint, line = "Name one: $next", f"react {quoted(who.name)} {quoted(naming.action)} TARGETS"
                raise Refusal(f"No one in play struck the blow, so {naming.action} has no target.", hint, next=line)
        return blow, naming, given.options

    def owed_dice(self) -> LiveDice:
        """Its dice, and any that the blow now needs, are rolled as in play."""
        dice = LiveDice(self.faces)
        dice.who_rolls = "table" if self.dry_run else "auto" if self.roll_owed else self.who_rolls
        return dice

    def reply(self, entry: Entry, report: Report, history: History) -> Reply:
        def lines() -> Iterator[Line]:
            if len(report.correction.versions) > 1:
                yield Line(report.outcome.story, "title")
            for replayed in PageReader(history).places(report.correction.versions):
                version = replayed.version
                told = (
                    tell(replayed.steps) if version.stands else [Line(f"That can no longer happen. {version.reason}")]
                )
                if replayed.number == entry.number:
                    yield from numbered(replayed.number, [*told, *dice_line(*dice_of(replayed))])
                else:
                    yield from numbered(replayed.number, [Line("Played again:", "faint"), *told])

            if len(report.correction.versions) == 1:
                yield advice("That changes nothing in the entry that it answers. `$next` takes it back.", "undo")

        return Reply(super().reply(entry, report, history).data, lines)


def _tried(naming: Naming, state: State) -> Reading:
    who = state.characters[naming.who[0]]
    return Reading(action_called(naming.action, who), who, state, is_a_trial=True)


def follows_the_blow(reading: Reading) -> bool:
    """Whether a reaction comes after what it answers: its game says so, or it only strikes back."""
    leading = [line for line in reading.lines if not line.link]
    return reading.prepared.follows_the_blow or (bool(leading) and all(map(_strikes, leading)))


def _strikes(line: ActionLine) -> bool:
    is_a_save_for_damage = line.verb == "save" and any(word.startswith("--damage") for word in line.words)
    return not line.is_on_self and (line.verb in ("attack", "hit") or is_a_save_for_damage)


def _doers(command: Command) -> set[str]:
    return set(command.who) if isinstance(command, Use) else command.named(Kind.NAMES, Kind.SOURCE) - command.subjects()


def _is_for_the_striker(reading: Reading) -> bool:
    return reading.is_aimed or any(line.verb in HARMFUL and not line.is_on_self for line in reading.lines)


def _same_reaction(history: History, blow: ReplayedEntry, who: Character, action: str) -> int | None:
    """The entry in which someone has already answered a blow with this action, if they have."""
    before = PageReader(history).backwards(wanted=lambda place, _: bool(place.versions), last=blow.version.position)
    for replayed in islice(before, 1, ENTRIES_SEARCHED):
        if blow.number not in replayed.version.path[:-1]:
            break
        for event in replayed.events:
            if type(event) is ActionUsed and event.is_a_reaction and (event.who, event.name) == (who.id, action):
                return replayed.number
    return None


def _shows(history: History, blow: ReplayedEntry, who: Character) -> bool:
    """Whether players saw an NPC's name in a blow."""
    seen = HistoryView(history, for_players=True).seen(blow) if who.npc else None
    events = seen.events if seen else []
    return any(event.who == who.id or getattr(event, "against", "") == who.name for event in events)


def _latest_blow(history: History, allies: set[str], foes: set[str]) -> ReplayedEntry | None:
    """The latest entry that there is to answer, in this fight or moment."""
    latest = PageReader(history).backwards(wanted=lambda place, _: bool(place.versions))
    for replayed in (one for one in islice(latest, ENTRIES_SEARCHED) if one.version.stands):
        if _is_a_blow(replayed, allies, foes):
            return replayed
        kinds = set(map(type, replayed.events))
        if kinds & {FightBegan, FightEnded, PeriodEnded} or (TimePassed in kinds and TurnBegan not in kinds):
            break
    return None


def _is_a_blow(replayed: ReplayedEntry, allies: set[str], foes: set[str]) -> bool:
    """Whether it rolled against an ally, had one roll or harmed one, or is the action of one of these foes."""
    command, events = command_of(replayed.version), replayed.events
    tests = [event for event in events if isinstance(event, Tested)]
    if (verb_of(replayed.version.verb) in ("use", "attack") or command.is_an_attack) and foes & _doers(command):
        return True
    if isinstance(command, Use) and (command.is_a_reaction or not command.targets):
        return False
    if TurnBegan in map(type, events):  # which brings repeated saves
        return any(test.who in allies and not test.success for test in tests)
    is_aimed = not allies.isdisjoint(members(replayed.opening, [*command.subjects()]))
    return is_aimed and bool(tests or any(event.harms and event.who in allies for event in events))
