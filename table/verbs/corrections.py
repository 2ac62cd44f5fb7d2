"""`undo`, `redo`, `amend` and `insert`."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import nullcontext
from typing import TYPE_CHECKING, Annotated

from ledger.entry import Entry
from ledger.events import Event
from ledger.events.codec import decode
from ledger.events.history import Redid, Undid
from ledger.refusal import BadUsage, Refusal, listed
from projections import versions
from projections.moments import IsACorrection
from projections.state import State
from projections.story import Story
from projections.versions import Version
from rules import corrections, repertoire, rulings, undo
from rules.command import Command, quoted
from rules.corrections import Correction
from rules.dice import Cup, keyed
from rules.fields import EntryNumber, Kind, Option, Word
from rules.rulings import Ruling
from table.catalogue import VERBS
from table.prompts import asking
from table.reply import Reply
from table.text import Line
from table.verbs.play import signature, written
from table.views import entries, sheets
from table.views.narration import numbered
from table.views.report import Report
from table.words import lines
from table.words.forms import Request, Rolling, add_options, parse_command, unknown_verb
from table.words.spelling import spell

if TYPE_CHECKING:
    from table.table import Table

Words = Annotated[tuple[str, ...], Word("COMMAND", Kind.COMMAND)]


class Correcting(Rolling, Request):
    dice: Annotated[tuple[str, ...], Option("Faces for any dice that it is owed, in story order.", "14,3")] = ()
    roll_owed: Annotated[bool, Option("Roll any other owed dice for me.")] = False
    dry_run: Annotated[bool, Option("Show what would change; roll and write nothing.")] = False
    full: Annotated[bool, Option("Tell every changed entry, however many.")] = False
    accept_rule_changes: Annotated[bool, Option("Go on though the rules have changed since.")] = False

    def correct(self, table: "Table", verb: str, ask_for: Callable[[Story, list[str]], list[Ruling]]) -> Reply:
        campaign, owed = table.campaign, Cup(self.faces, late=True)
        signed = signature(table, self)
        owed.asks_for = "auto" if self.roll_owed and not self.dry_run else "table"

        def worked_out(answers: list[str]) -> tuple[Story, State, Correction]:
            story, state = campaign.story, campaign.state
            try:
                return story, state, corrections.work_out(story, ask_for(story, answers), owed)
            except IsACorrection as refusal:
                raise Refusal(refusal.cause, _reversal(story, refusal.entry) or refusal.hint) from None

        def attempt(answers: list[str]) -> Reply:
            if self.dry_run:
                return self.rehearsal(*worked_out(answers))
            with campaign.writing():
                before, state, correction = worked_out(answers)
                corrections.refuse_unless_complete(correction, self.accept_rule_changes)
                entry = corrections.commit(
                    campaign, verb, correction, signed._replace(why=signed.why or correction.why)
                )
                report = Report(entry.number, correction.versions, before, campaign.story, (state, campaign.state))
            headline = numbered(entry.number, [Line(entries.correction_text(entry), "title")])
            return Reply(
                lambda: written(entry) | report.data(),
                lambda: [*headline, Line(), *report.lines(self.full), *_under_new_rules(correction)],
            )

        return asking(table, attempt)

    def rehearsal(self, story: Story, state: State, correction: Correction) -> Reply:
        after, owed = story.supposing(correction.versions), correction.owed
        report = Report(correction.number, correction.versions, story, after, None if owed else (state, after.state()))

        def told() -> Iterator[Line]:
            yield Line("A dry run: nothing is rolled or written.", "faint")
            yield from report.lines(self.full)
            yield from _under_new_rules(correction)
            if owed:
                yield Line(f"{owed.cause} The rest depends on it. {owed.hint}", "warn")

        return Reply(
            lambda: {
                "dry_run": True,
                **report.data(),
                "owed": [{"entry": owed.call.place, "die": str(owed.call)}] if owed else [],
                "rule_changes": [version.place for version in correction.rule_changes],
            },
            told,
        )

    def step(self, table: "Table", verb: str, plan: Callable[[Story], list[Event]]) -> Reply:
        """A bare undo or redo."""
        Cup(self.faces).refuse_leftovers()
        campaign, entry = table.campaign, None
        with nullcontext() if self.dry_run else campaign.writing():
            story, before = campaign.story, campaign.state
            step, *_ = events = plan(story)
            if self.dry_run:
                after = story.supposing(versions.given_by(story.store, story.head + 1, events)).state()
            else:
                entry, after = (
                    campaign.correct(verb, undo.BARE, events, signature(table, self)),
                    campaign.state,
                )
        assert isinstance(step, Undid | Redid)
        write = story.store.entry(step.entry)

        def told() -> list[Line]:
            what = entries.correction_text(write) if write.corrects else spell(Version.original(write), before, after)
            deed = f"Entry {write.number}, by {write.author}, {'is' if entry else 'would be'} {verb}ne: {what}"
            changes = [
                Line(f"{name}: {sheets.change_text(facts)}.") for name, facts in sheets.changes(before, after).items()
            ]
            return numbered(story.head + 1, [Line(deed, "title"), *changes])

        return Reply(
            lambda: {
                **(written(entry) if entry else {"dry_run": True}),
                f"{verb}ne": write.number,
                "by": write.author,
                "revised": [],
                "lapsed": [],
                "sheets": sheets.changes(before, after),
            },
            told,
        )


class Undo(Correcting):
    """Alone, it takes back the latest write that stands, exactly; again goes further back. Given entries,
    it strikes them and plays the rest again with the dice that were really rolled.

    wyrdlog undo
    wyrdlog undo 14 --why "the wolf was out of reach" --dry-run
    """

    numbers: Annotated[tuple[int, ...], Word("N", Kind.ENTRY)] = ()

    def run(self, table: "Table") -> Reply:
        if not self.numbers:
            return self.step(table, "undo", undo.undo)
        return self.correct(table, "undo", lambda story, _: rulings.strike(story, self.numbers))


class Redo(Correcting):
    """Alone, it reverses the latest bare undo. Given a struck or undone entry, it puts that back in its place.

    wyrdlog redo
    wyrdlog redo 14
    """

    number: Annotated[int | None, Word("N", Kind.ENTRY)] = None

    def run(self, table: "Table") -> Reply:
        if (number := self.number) is None:
            return self.step(table, "redo", undo.redo)
        return self.correct(table, "redo", lambda story, _: rulings.reinstate(story, number))


class Amend(Correcting):
    """Give the whole command as it should have been, or options to add to it, or one misread die.
    Its dice are kept wherever the same roll is called for, unless COMMAND has its own --dice.

    wyrdlog amend 14 "hit Mira 3" --why "3, not 30"
    wyrdlog amend 14 --bonus 1
    wyrdlog amend 14 --die 1=12
    """

    number: EntryNumber
    command: Words = ()
    die: Annotated[tuple[str, ...], Option("Die K, as `log` numbers them, really showed FACE.", "K=FACE")] = ()

    def run(self, table: "Table") -> Reply:
        words, misread = _split(self.command), dict(map(_misread, self.die))
        if not words and not misread:
            hint = f'Write: wyrdlog amend {self.number} "COMMAND", or options to add, or --die K=FACE.'
            raise BadUsage("That amends nothing.", hint)

        def ask_for(story: Story, answers: list[str]) -> list[Ruling]:
            version = rulings.correctable(story, self.number)
            state = story.state_before(version.position)
            if words and not words[0].startswith("-"):
                command, extras = _command([*words, *answers], state)
            else:
                command, extras = add_options(repertoire.load(version.verb, version.command), [*words, *answers], state)
            return [rulings.amend(version, command, Cup(extras.faces), misread)._replace(why=extras.why)]

        return self.correct(table, "amend", ask_for)


class Insert(Correcting):
    """It goes just before entry N, and is known from then on by the number of the entry that inserted it.

    wyrdlog insert 14 "heal Mira 4" --why "forgot the potion"
    """

    number: EntryNumber
    command: Words

    def run(self, table: "Table") -> Reply:
        def ask_for(story: Story, answers: list[str]) -> list[Ruling]:
            anchor = rulings.correctable(story, self.number)
            position = (*anchor.path, story.head + 1)
            command, extras = _command([*_split(self.command), *answers], story.state_before(position))
            return [rulings.insert(story, anchor, command, Cup(extras.faces))._replace(why=extras.why)]

        return self.correct(table, "insert", ask_for)


def _split(command: Sequence[str]) -> list[str]:
    """Quoted as one word, or not."""
    return [*lines.split(command[0]), *command[1:]] if command else []


def _command(words: list[str], state: State) -> tuple[Command, Rolling]:
    verb = words[0].lower() if words else ""
    if verb not in VERBS:
        raise unknown_verb(verb)
    if VERBS[verb].home:
        raise Refusal(
            f"`{verb}` is not play, so it has no place in the story.",
            "Give a command such as `hit` or `rest`.",
        )
    return parse_command(verb, words[1:], state)


def _misread(text: str) -> tuple[int, str]:
    found = re.fullmatch(r"([0-9]{1,6})=(.+)", text)
    if not found:
        raise BadUsage(f"'{text}' does not say which die showed what.", "Write --die K=FACE, as in --die 1=12.")
    return int(found[1]), found[2]


def _under_new_rules(correction: Correction) -> list[Line]:
    places = listed(version.place for version in correction.rule_changes)
    text = f"The rules have changed since these were played, and that alone would change them: {places}."
    return [Line(text, "warn")] * bool(places)


def _reversal(story: Story, correction: Entry) -> str:
    """The command that reverses a correction."""
    given = versions.given_by_entry(story.store, correction)
    earlier = versions.of_places(story.store, (version.place for version in given), correction.number - 1)
    changed = [(earlier[now.place][-1], now) for now in given if earlier[now.place]]
    named = [(was, now) for was, now in changed if was.ruled != now.ruled]
    if not named:
        return ""
    was, now = named[-1] if named[-1][1].verb == "import" else named[0]
    places = [now.place] if now.verb == "import" else [now.place for _, now in named]
    if was.is_out:
        commands = [f"undo {' '.join(map(str, places))}"]
    elif now.is_out:
        commands = [f"redo {place}" for place in places]
    else:
        old, new = keyed(decode(was.events)), keyed(decode(now.events))
        is_misread = any(new.get(key, die).face != die.face for key, die in old.items())
        faces = f" --dice {','.join(str(die.face) for die in old.values())}" * is_misread
        commands = [f"amend {now.place} {quoted(spell(was, story.state_before(was.position)) + faces)}"]
    return f"To reverse it: {listed(f'`wyrdlog {command}`' for command in commands)}."
