"""What every correction goes through: its options, its dry run, its write and its reply."""

from collections.abc import Callable, Iterator, Sequence
from typing import Annotated, NamedTuple

from wyrdlog.app.client import Client
from wyrdlog.app.parsing.forms import Request, Rolling
from wyrdlog.app.questions import asking
from wyrdlog.app.reply import Reply
from wyrdlog.app.text import entries
from wyrdlog.app.text.line import Line
from wyrdlog.app.text.narration import numbered
from wyrdlog.app.text.report import Report
from wyrdlog.app.verbs import scopes
from wyrdlog.app.verbs.play import signature, written
from wyrdlog.ledger.entry import Entry
from wyrdlog.projections.history import History
from wyrdlog.projections.state import State
from wyrdlog.refusal import Refusal
from wyrdlog.rules.corrections import recompute
from wyrdlog.rules.corrections.correction import Correction, Scope, commit, refuse_unless_complete
from wyrdlog.rules.corrections.edits import Edit
from wyrdlog.rules.corrections.holding import ReachesAHold
from wyrdlog.rules.dice import LiveDice
from wyrdlog.rules.fields import Kind, Option
from wyrdlog.wording import listed


class Asked(NamedTuple):
    """What a correction asks for."""

    rulings: list[Edit]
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

    def correct(self, client: Client, verb: str, ask_for: Callable[[History, list[str]], Asked]) -> Reply:
        campaign, owed, signed = client.campaign, self.owed_dice(), signature(client, self)
        chosen: Scope | None = None

        def worked_out(answers: list[str]) -> Correction:
            history, (reach, answers) = (
                campaign.history,
                scopes.Reach(self.only, self.until, self.lift).answered(answers),
            )
            asked = ask_for(history, answers)
            campaign.pending_dice.fill(owed, f"{verb} {[ruling.version.root for ruling in asked.rulings[:1]]}")
            scope = scopes.typed(campaign, asked.rulings, reach, asked.holds, chosen)
            owed.writing = history.head + 1 + asked.lines
            try:
                correction = recompute.recompute(history, asked.rulings, owed, scope, owed.writing)
            except ReachesAHold as refusal:
                raise scopes.ways_past(refusal, history, scope) from None
            correction.reverses = asked.reverses
            if not correction.owed:
                owed.refuse_leftovers()
                if not correction.supposed:
                    raise Refusal(
                        "That would change nothing.", "`$next` shows what stands, and what is held.", next="log"
                    )
            return correction

        def attempt(answers: list[str]) -> Reply:
            nonlocal chosen
            if self.dry_run:
                return self.rehearsal(_rehearsed(campaign.history, campaign.state, worked_out(answers)))
            with campaign.writing():
                before, state, correction = campaign.history, campaign.state, worked_out(answers)
                scope = correction.scope
                is_open = client.ask and not (chosen or scope.only or scope.until or correction.lifted)
                if not (is_open and correction.reaches_far and correction.concerned and not self.until):
                    refuse_unless_complete(correction, self.accept_rule_changes)
                    campaign.pending_dice.spend(owed)
                    entry = commit(campaign, verb, correction, signed)
                    return self.receipt(entry, Report(correction, before, campaign.history, (state, campaign.state)))
            client.keep_dice(owed)
            chosen = scopes.chosen(client, correction, before, _rehearsed(before, state, correction).lines(self.full))
            return attempt(answers)

        return asking(client, owed, attempt)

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


def _rehearsed(history: History, state: State, correction: Correction) -> Report:
    after = history.supposing(correction.supposed)
    return Report(correction, history, after, None if correction.owed else (state, after.state()), is_written=False)


def _under_new_rules(correction: Correction) -> list[Line]:
    places = listed(version.place for version in correction.rule_changes)
    text = f"The rules have changed since these were played, and that alone would change them: {places}."
    return [Line(text, "warn")] if places else []
