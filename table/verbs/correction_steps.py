"""What every correction goes through: its options, its dry run, its write and its reply."""

from collections.abc import Callable, Iterator, Sequence
from typing import Annotated, NamedTuple

from wyrdlog.ledger.entry import Entry
from wyrdlog.ledger.refusal import Refusal
from wyrdlog.ledger.wording import listed
from wyrdlog.projections.state import State
from wyrdlog.projections.story import Story
from wyrdlog.rules.corrections import walk
from wyrdlog.rules.corrections.correction import Correction, Scope, commit, refuse_unless_complete
from wyrdlog.rules.corrections.holding import ReachesAHold
from wyrdlog.rules.corrections.rulings import Ruling
from wyrdlog.rules.dice import LiveDice
from wyrdlog.rules.fields import Kind, Option
from wyrdlog.table.prompts import asking
from wyrdlog.table.reply import Reply
from wyrdlog.table.table import Table
from wyrdlog.table.text import Line
from wyrdlog.table.verbs import scopes
from wyrdlog.table.verbs.play import signature, written
from wyrdlog.table.views import entries
from wyrdlog.table.views.narration import numbered
from wyrdlog.table.views.report import Report
from wyrdlog.table.words.forms import Request, Rolling


class Asked(NamedTuple):
    """What a correction asks for."""

    rulings: list[Ruling]
    holds: Scope = Scope()
    """Those that it lifts or puts back."""
    reverses: Sequence[int] = ()
    lines: int = 0
    """How many entries it needs before its own, to number the places of an inserted script."""


class Correcting(Rolling, Request):
    dice: Annotated[tuple[str, ...], Option("Faces for any dice that it is owed, in story order.", "14,3")] = ()
    roll_owed: Annotated[bool, Option("Roll any other owed dice for me.")] = False
    dry_run: Annotated[bool, Option("Show what would change; roll and write nothing.")] = False
    full: Annotated[bool, Option("Tell every changed entry, however many.")] = False
    accept_rule_changes: Annotated[bool, Option("Go on though the rules have changed since.")] = False
    only: Annotated[
        str, Option("Only these may come out differently. All others are as played.", "NAME,...", Kind.ANYONE)
    ] = ""
    until: Annotated[
        str, Option("Play it again through this moment. After it, all is as played.", "MOMENT", Kind.MOMENT)
    ] = ""
    lift: Annotated[tuple[int, ...], Option("Also remove the holds of correction N.", "N", Kind.ENTRY)] = ()

    def owed_dice(self) -> LiveDice:
        owed = LiveDice(self.faces, late=True)
        owed.asks_for = "auto" if self.roll_owed and not self.dry_run else "table"
        return owed

    def correct(self, table: Table, verb: str, ask_for: Callable[[Story, list[str]], Asked]) -> Reply:
        campaign, owed, signed = table.campaign, self.owed_dice(), signature(table, self)
        chosen: Scope | None = None

        def worked_out(answers: list[str]) -> Correction:
            story, (reach, answers) = campaign.story, scopes.Reach(self.only, self.until, self.lift).answered(answers)
            asked = ask_for(story, answers)
            campaign.dice_in_hand.fill(owed, f"{verb} {[ruling.version.root for ruling in asked.rulings[:1]]}")
            scope = scopes.typed(campaign, asked.rulings, reach, asked.holds, chosen)
            owed.writing = story.head + 1 + asked.lines
            try:
                correction = walk.work_out(story, asked.rulings, owed, scope, owed.writing)
            except ReachesAHold as refusal:
                raise scopes.ways_past(refusal, story, scope) from None
            correction.reverses = asked.reverses
            if not correction.owed:
                owed.refuse_leftovers()
                if not correction.supposed:
                    raise Refusal("That would change nothing.", "`wyrdlog log` shows what stands, and what is held.")
            return correction

        def attempt(answers: list[str]) -> Reply:
            nonlocal chosen
            if self.dry_run:
                return self.rehearsal(_rehearsed(campaign.story, campaign.state, worked_out(answers)))
            with campaign.writing():
                before, state, correction = campaign.story, campaign.state, worked_out(answers)
                scope = correction.scope
                is_open = table.ask and not (chosen or scope.only or scope.until or correction.lifted)
                if not (is_open and correction.reaches_far and correction.concerned and not self.until):
                    refuse_unless_complete(correction, self.accept_rule_changes)
                    campaign.dice_in_hand.spend(owed)
                    entry = commit(campaign, verb, correction, signed)
                    return self.receipt(entry, Report(correction, before, campaign.story, (state, campaign.state)))
            table.keep_dice(owed)
            chosen = scopes.chosen(table, correction, before, _rehearsed(before, state, correction).lines(self.full))
            return attempt(answers)

        return asking(table, owed, attempt)

    def receipt(self, entry: Entry, report: Report) -> Reply:
        headline = numbered(entry.number, [Line(entries.correction_text(entry, in_brief=True), "title")])
        return Reply(
            lambda: written(entry) | report.data(),
            lambda: [*headline, Line(), *report.lines(self.full), *_under_new_rules(report.correction)],
        )

    def rehearsal(self, report: Report) -> Reply:
        correction, owed = report.correction, report.correction.owed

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


def _rehearsed(story: Story, state: State, correction: Correction) -> Report:
    after = story.supposing(correction.supposed)
    return Report(correction, story, after, None if correction.owed else (state, after.state()), is_written=False)


def _under_new_rules(correction: Correction) -> list[Line]:
    places = listed(version.place for version in correction.rule_changes)
    text = f"The rules have changed since these were played, and that alone would change them: {places}."
    return [Line(text, "warn")] if places else []
