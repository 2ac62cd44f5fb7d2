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
from wyrdlog.refusal import Refusal
from wyrdlog.rules.corrections.correction import Correction, Scope, commit, refuse_unless_complete
from wyrdlog.rules.corrections.edits import Edit
from wyrdlog.rules.corrections.holding import ReachesAHold
from wyrdlog.rules.corrections.recompute import recompute
from wyrdlog.rules.dice import LiveDice
from wyrdlog.rules.fields import Kind, Option
from wyrdlog.wording import listed


class Plan(NamedTuple):
    """What a correcting verb asks for."""

    edits: list[Edit]
    holds: Scope = Scope()
    """The holds to lift or to put back."""
    reverses: Sequence[int] = ()
    why: str = ""
    """A `--why` that was typed inside the command, and not beside it."""
    lines: int = 0
    """How many entries come before the correction's own, to number the places of an inserted script."""


Planner = Callable[[History, list[str]], Plan]
"""Makes the plan from the latest history, and from the options that the answers to questions have added."""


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
        """The source of dice that a correction needs and that were never rolled. A dry run rolls none."""
        owed = LiveDice(self.faces, late=True)
        owed.who_rolls = "auto" if self.roll_owed and not self.dry_run else "table"
        return owed

    def correct(self, client: Client, verb: str, planner: Planner) -> Reply:
        """Work a correction out and write it. After any question, it is worked out again from the start."""
        campaign, owed, signed = client.campaign, self.owed_dice(), signature(client, self)
        chosen: Scope | None = None

        def work_out(history: History, plan: Plan, options: scopes.ScopeOptions) -> Correction:
            campaign.pending_dice.fill(owed, f"{verb} {[edit.version.root for edit in plan.edits[:1]]}")
            scope = scopes.resolve(campaign, plan.edits, options, plan.holds, chosen)
            owed.new_entry = history.head + 1 + plan.lines
            try:
                correction = recompute(history, plan.edits, owed, scope, owed.new_entry)
            except ReachesAHold as refusal:
                raise scopes.ways_past(refusal, history, scope) from None
            if not correction.owed:
                owed.refuse_extra_faces()
                if not correction.supposed:
                    hint = "`$next` shows what stands, and what is held."
                    raise Refusal("That would change nothing.", hint, next="log")
            return correction

        def attempt(answers: list[str]) -> Reply:
            nonlocal chosen
            options, for_the_command = scopes.ScopeOptions(self.only, self.until, self.lift).with_answers(answers)
            with client.writing(self.dry_run):
                history, state = campaign.history, campaign.state
                plan = planner(history, for_the_command)
                correction = work_out(history, plan, options)
                if self.dry_run:
                    return self.dry_run_reply(Report.of_unwritten(correction, history, state))
                if chosen or self.until or not (client.ask and scopes.is_worth_asking(correction)):
                    refuse_unless_complete(correction, self.accept_rule_changes)
                    campaign.pending_dice.spend(owed)
                    entry = commit(
                        campaign, verb, correction, signed._replace(why=signed.why or plan.why), plan.reverses
                    )
                    return self.reply(entry, Report(correction, history, campaign.history, (state, campaign.state)))
            client.keep_dice(owed)
            report = Report.of_unwritten(correction, history, state)
            chosen = scopes.ask_how_far(client, correction, history, report.lines(self.full))
            return attempt(answers)

        return asking(client, owed, attempt)

    def reply(self, entry: Entry, report: Report) -> Reply:
        headline = numbered(entry.number, [Line(entries.correction_text(entry, in_brief=True), "title")])
        return Reply(
            lambda: written(entry) | report.data(),
            lambda: [*headline, Line(), *report.lines(self.full), *_rule_change_warning(report.correction)],
        )

    def dry_run_reply(self, report: Report) -> Reply:
        correction, owed = report.correction, report.correction.owed

        def lines() -> Iterator[Line]:
            yield Line("A dry run: nothing is rolled or written.", "faint")
            yield from report.lines(self.full)
            yield from _rule_change_warning(correction)
            if owed:
                yield Line(f"{owed.cause} The rest depends on it. {owed.hint}", "warn")

        return Reply(
            lambda: {
                "dry_run": True,
                **report.data(),
                "owed": [{"entry": owed.call.place, "die": str(owed.call)}] if owed else [],
                "rule_changes": [version.place for version in correction.rule_changes],
            },
            lines,
        )


def _rule_change_warning(correction: Correction) -> list[Line]:
    places = listed(version.place for version in correction.rule_changes)
    text = f"The rules have changed since these were played, and that alone would change them: {places}."
    return [Line(text, "warn")] if places else []
