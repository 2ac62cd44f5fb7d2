"""`undo`, `redo`, `lift`, `amend` and `insert`. Each makes a plan, and `Correcting.correct` does the rest."""

import re
from collections.abc import Callable, Sequence
from functools import cache, partial
from typing import Annotated

from wyrdlog.app.catalogue import verb_named
from wyrdlog.app.client import Client
from wyrdlog.app.parsing import flags, lines, targets
from wyrdlog.app.parsing.commands import add_options, as_a_secret, parse_command
from wyrdlog.app.parsing.forms import Rolling, refuse_if_unknown
from wyrdlog.app.parsing.spelling import spell
from wyrdlog.app.reply import Data, Reply
from wyrdlog.app.text import entries
from wyrdlog.app.text.differences import differing, fate_of
from wyrdlog.app.text.entry_diffs import EntryDiff
from wyrdlog.app.text.line import Line
from wyrdlog.app.text.narration import numbered
from wyrdlog.app.text.report import Report
from wyrdlog.app.verbs.correction_steps import Correcting, holders
from wyrdlog.app.verbs.play import signature, written
from wyrdlog.ledger.entry import INSERTING
from wyrdlog.ledger.events import Event
from wyrdlog.ledger.events.corrections import Redid, Undid
from wyrdlog.ledger.kept import MERGE
from wyrdlog.projections import versions
from wyrdlog.projections.history import History
from wyrdlog.projections.queries.moments import IsACorrection, refuse_unless_written
from wyrdlog.projections.state import State
from wyrdlog.projections.versions import Version
from wyrdlog.refusal import BadUsage, Refusal
from wyrdlog.rules.command import Command, TypedAt, spelled_out_at
from wyrdlog.rules.corrections import edits, undo
from wyrdlog.rules.corrections.correction import Correction, Scope
from wyrdlog.rules.corrections.diff import diff
from wyrdlog.rules.corrections.edits import Edit, Plan
from wyrdlog.rules.corrections.recorded_dice import command_of
from wyrdlog.rules.corrections.reversal import reverse
from wyrdlog.rules.fields import EntryNumber, Kind, Option, Word
from wyrdlog.rules.live_dice import LiveDice
from wyrdlog.wording import quoted_command

Words = Annotated[tuple[str, ...], Word("COMMAND", Kind.COMMAND)]
BARE_KEYS = ("story", "notes", "fates", "held", "short", "sheets")
"""The keys of a report that a bare `undo` or `redo` gives."""


class Undo(Correcting):
    """Alone, it takes back the latest write that stands, exactly; again goes further back. Given entries,
    it strikes them and plays the rest again with the dice that were really rolled. Given a correction or a
    merge, it reverses that, with its holds.

    wyrdlog undo
    wyrdlog undo 14 --why "the wolf was out of reach" --dry-run
    """

    numbers: Annotated[tuple[int, ...], Word("N", Kind.ENTRY)] = ()

    def run(self, client: Client) -> Reply:
        if not self.numbers:
            return _bare(client, self, "undo", undo.undo)
        return self.correct(client, "undo", self.plan)

    def plan(self, history: History, answers: list[str]) -> Plan:
        found: dict[int, Edit] = {}
        lifts, restores, reverses = list[int](), list[int](), list[int]()
        for number in dict.fromkeys(self.numbers):
            refuse_unless_written(history, number)
            entry = history.store.entry(number)
            if entry.verb in INSERTING or history.place(number).versions:
                holds = Scope(lifts=(number,), restores=(number,)) if entry.corrects else Scope()
                plan = Plan(edits.strike(history, number), holds)
            else:
                plan = reverse(history, entry)
            if entry.verb == MERGE and len(self.numbers) > 1:
                raise Refusal(
                    f"Entry {number} is a merge, which is undone by itself.", "`$next`.", next=f"undo {number}"
                )
            found = {edit.version.place: edit for edit in plan.edits} | found
            lifts += plan.scope.lifts
            restores += plan.scope.restores
            reverses += plan.reverses
        return Plan([*found.values()], Scope(lifts=tuple(lifts), restores=tuple(restores)), reverses)


class Redo(Correcting):
    """Alone, it reverses the latest bare undo. Given a struck or undone entry, it puts that back in its place.

    wyrdlog redo
    wyrdlog redo 14
    """

    number: Annotated[int | None, Word("N", Kind.ENTRY)] = None

    def run(self, client: Client) -> Reply:
        if (number := self.number) is None:
            return _bare(client, self, "redo", undo.redo)

        def plan(history: History, answers: list[str]) -> Plan:
            try:
                back = edits.reinstate(history, number)
            except IsACorrection:
                if undo.next_to_redo(history) != number:
                    hint = "If it was taken back, undo the entry that took it back. `$next` lists those."
                    raise Refusal(f"Entry {number} is itself a correction.", hint, next="log") from None
                cause = f"Entry {number} is itself a correction, and the latest to be undone."
                raise Refusal(cause, "`$next`, with no number, brings it back.", next="redo") from None
            return Plan(back, Scope(lifts=tuple({edit.version.ruled for edit in back})))

        return self.correct(client, "redo", plan)


class Lift(Correcting):
    """The correction's holds go, and all that they held back is played again.

    wyrdlog lift 31 --dry-run
    """

    number: EntryNumber

    def run(self, client: Client) -> Reply:
        def plan(history: History, answers: list[str]) -> Plan:
            return Plan([], Scope(lifts=holders(history, self.number)))

        return self.correct(client, "lift", plan)


class Amend(Correcting):
    """Give the whole command as it should have been, or options to add to it, or one misread die.
    Its dice are kept wherever the same roll is called for, unless COMMAND has its own --dice.
    A secret entry stays secret.

    wyrdlog amend 14 "hit Mira 3" --why "3, not 30"
    wyrdlog amend 14 --bonus 1
    wyrdlog amend 14 --die 1=12
    wyrdlog amend last --target Bo
    """

    number: EntryNumber
    command: Words = ()
    die: Annotated[tuple[str, ...], Option("Die K, as `log` numbers them, really showed FACE.", "K=FACE")] = ()
    target: Annotated[str, Option("The same command, on someone else.", "NAME", Kind.ANYONE)] = ""

    def run(self, client: Client) -> Reply:
        words, misread = _split(self.command), dict(map(_misread, self.die))
        has_a_change = words or misread or self.target
        if self.dice and not has_a_change:  # then these are the entry's own dice
            own, *owed = self.dice  # a second --dice answers a question
            return self.but(command=("--dice", own), dice=tuple(owed)).run(client)

        def plan(history: History, answers: list[str]) -> Plan:
            version = edits.correctable(history, self.number)
            state = history.state_at(version)
            is_whole = bool(words) and not flags.is_no_value(words[0])
            if not has_a_change or (is_whole and not words[0].isalpha()):
                raise BadUsage(
                    "An amendment is a whole command, or options to add, or --target NAME, or --die K=FACE.",
                    "Start from: $next",
                    next=f"amend {self.number} {quoted_command(lines.split(spell(version, state)))}",
                )
            command = played = command_of(version)
            if self.target and (is_whole or targets.is_its_own_option(played, self.target)):
                answers = [f"--target={self.target}", *answers]
            elif self.target:
                command = targets.retargeted(played, self.target, state, history)
            if is_whole:
                command, extras = command_of_play([*words, *answers], state, history)
            else:
                command, extras = add_options(command, [*words, *answers], state, history)
                is_whole = command.named(Kind.NAMES) != played.named(Kind.NAMES)  # other targets: spell it out afresh
                is_whole |= command.stored_tag() in ("fight", "next") and command != played  # as for another --speed
            if is_whole:
                command = spelled_out_at(command, TypedAt(state, history, version.position))
            if any(command_of(was).secret for was in history.place(self.number).versions):
                command = as_a_secret(command)
            edit = edits.amend(history, version, command, LiveDice(extras.faces), misread)
            return Plan([edit], why=extras.why)

        return self.correct(client, "amend", plan)


class Insert(Correcting):
    """It goes just before entry N, and is known from then on by the number of the entry that inserted it.

    wyrdlog insert 14 "heal Mira 4" --why "forgot the potion"
    """

    number: EntryNumber
    command: Words

    def run(self, client: Client) -> Reply:
        def plan(history: History, answers: list[str]) -> Plan:
            insertion = edits.Insertion(history, self.number)
            command, extras = command_of_play([*_split(self.command), *answers], insertion.state, history)
            return Plan([insertion.edit_for(command, LiveDice(extras.faces))], why=extras.why)

        return self.correct(client, "insert", plan)


def _split(command: Sequence[str]) -> list[str]:
    """The words of COMMAND, whether or not it was quoted as one."""
    if not command:
        return []
    first, rest = lines.split(command[0]), command[1:]
    if len(first) > 1 and rest and not flags.option_in(rest[0]) and any(map(flags.option_in, rest[0].split())):
        raise BadUsage(  # as text, that option would be lost
            "A quote inside COMMAND closes the quotes around it.",
            "Leave out the outer quotes, or use 'single' ones inside.",
        )
    return [*first, *rest]


def command_of_play(words: list[str], state: State, history: History) -> tuple[Command, Rolling]:
    """Parse a line that is to go into the past. Refuses a verb that is never stored, such as `show`."""
    verb = words[0].lower() if words else ""
    refuse_if_unknown(verb)
    if verb == "react":
        raise Refusal("`react` answers only the latest blow.", "For an earlier one, insert the same words with `use`.")
    if verb_named(verb).request:
        raise Refusal(
            f"`{verb}` is not play, so it has no place in the story.", "Give a command such as `hit` or `rest`."
        )
    return parse_command(verb, words[1:], state, history)


def _misread(text: str) -> tuple[int, str]:
    found = re.fullmatch(r"([0-9]{1,6})=(.+)", text)
    if not found:
        raise BadUsage(f"'{text}' does not say which die showed what.", "Write --die K=FACE, as in --die 1=12.")
    return int(found[1]), found[2]


# `undo` and `redo` with no number put back exactly what was there, and play nothing again.


def _bare(client: Client, options: Correcting, verb: str, events_for: Callable[[History], list[Event]]) -> Reply:
    LiveDice(options.faces).refuse_extra_faces()
    if options.only or options.until or options.lift:
        raise BadUsage(
            f"A bare `{verb}` is exact, so it takes no --only, --until or --lift.",
            "Name the entry: `$next`.",
            next=f"{verb} N",
        )
    campaign, entry = client.campaign, None
    with client.writing(options.dry_run):
        history, before = campaign.history, campaign.state
        events = events_for(history)
        given = partial(versions.given_by, history.store, history.head + 1, events)
        if options.dry_run:
            after = history.supposing(given()).state()
        else:
            entry = campaign.correct(verb, undo.BARE, events, signature(client, options))
            after = campaign.state
    assert isinstance(events[0], Undid | Redid)
    write = history.store.entry(events[0].entry)

    @cache
    def report() -> Report:
        if write.corrects:
            then = history.supposing(new := given())
            return Report(diff(history.head + 1, new, history, then), history, then, (before, after))
        # Nothing comes after play that a bare `undo` reaches, so today's two states show all that changes.
        report = Report(Correction(history.head + 1, fates=_fates(before, after)), history, history, (before, after))
        report.changes = [EntryDiff.of_the_latest(write, before, after, is_undone=verb == "undo")]
        return report

    def lines() -> list[Line]:
        headline = f"Entry {write.number}, by {write.author}, {'is' if entry else 'would be'} {verb}ne"
        if options.full and write.corrects:
            headline += f": {entries.correction_text(write, in_brief=True)}"
        elif options.full:
            headline += f": {spell(Version.original(write), before, after)}"
        else:
            headline += "."
        return numbered(history.head + 1, [Line(headline, "title"), *report().outcome.lines(options.full)])

    def data() -> Data:
        redecided = {was.place for was in versions.changed_by(history.store, write) if was.ruled != write.number}
        others = [version for version in given() if version.place in redecided] if redecided else []
        return (written(entry) if entry else {"dry_run": True}) | {
            f"{verb}ne": write.number,
            "by": write.author,
            "revised": [version.place for version in others if version.stands],
            "lapsed": [version.place for version in others if not version.stands],
            **{key: value for key, value in report().data().items() if key in BARE_KEYS},
        }

    return Reply(data, lines)


def _fates(before: State, after: State) -> dict[str, str]:
    """The name, by id, of each character whose fate differs between the two states."""
    sheets = [(before.characters.get(id), after.characters.get(id)) for id in differing(before, after)]
    return {who.id: who.name for was, now in sheets if fate_of(was) != fate_of(now) and (who := now or was)}
