"""What every correction goes through: its options, its scope, its dry run, its write and its reply."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cache
from typing import Annotated, Self

from wyrdlog.app.client import Client
from wyrdlog.app.parsing import moments, values
from wyrdlog.app.parsing.forms import Request, Rolling
from wyrdlog.app.questions import asking
from wyrdlog.app.reply import Reply
from wyrdlog.app.text import entries
from wyrdlog.app.text.line import Line, advice, with_an_option
from wyrdlog.app.text.narration import numbered
from wyrdlog.app.text.report import Report
from wyrdlog.app.verbs.play import signature, written
from wyrdlog.ledger.entry import Entry
from wyrdlog.ledger.events.codec import decode
from wyrdlog.ledger.events.core import Joined
from wyrdlog.ledger.kept import MERGE
from wyrdlog.projections import versions
from wyrdlog.projections.history import END, History
from wyrdlog.projections.names import NoSuchName, namesakes
from wyrdlog.projections.queries.characters import joined_event
from wyrdlog.projections.queries.moments import last_place_by, of_session, refuse_unless_written
from wyrdlog.refusal import Refusal
from wyrdlog.rules.campaign import Campaign
from wyrdlog.rules.command import Choice, members
from wyrdlog.rules.corrections.correction import Correction, Scope, commit, refuse_unless_complete
from wyrdlog.rules.corrections.edits import Edit, Plan
from wyrdlog.rules.corrections.holding import ReachesAHold
from wyrdlog.rules.corrections.recompute import recompute
from wyrdlog.rules.corrections.undo import entries_of
from wyrdlog.rules.fields import Kind, Option
from wyrdlog.rules.live_dice import LiveDice
from wyrdlog.wording import listed, quoted, sentence

Planner = Callable[[History, list[str]], Plan]
"""Makes the plan from the latest history, and from the options that the answers to questions have added."""


class Correcting(Rolling, Request):
    dice: Annotated[tuple[str, ...], Option("Faces for any dice that it is owed, in story order.", "14,3")] = ()
    roll_owed: Annotated[bool, Option("Roll any other owed dice for me.")] = False
    dry_run: Annotated[bool, Option("Show what would change; roll and write nothing.")] = False
    full: Annotated[bool, Option("Tell every changed entry, with its command and its dice.")] = False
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

    def with_answers(self, answers: Sequence[str]) -> tuple[Self, list[str]]:
        """These options with any `--only`, `--until` or `--lift` among the answers, and the answers that are left."""
        options, rest, words = self, [], iter(answers)
        for word in words:
            if word == "--lift":
                options = options.but(lift=(*options.lift, int(next(words))))
            elif word in ("--only", "--until"):
                options = options.but(**{word.removeprefix("--"): next(words)})
            else:
                rest.append(word)
        return options, rest

    def scope(self, campaign: Campaign, plan: Plan, chosen: Scope) -> Scope:
        """The scope that comes of these options, the holds that the verb lifts, and the GM's answer on how far."""
        history, only, until = campaign.history, chosen.only, chosen.until
        if (self.only or self.until) and _takes_back_a_merge(plan, history):
            raise Refusal(
                "A merge is taken back whole, or merging again would double what was kept.",
                "Let it reach everything. To be rid of only some of what it brought, strike those entries instead.",
            )
        if self.only:  # anyone whom an inserted script adds is never held, since its later lines need them
            inserted = (edit.version for edit in plan.edits if edit.version.place > history.head)
            newcomers = (event.who for new in inserted for event in decode(new.events) if type(event) is Joined)
            only = tuple(sorted({*_ids(campaign, plan.edits, self.only), *newcomers}))
        if self.until and (last := moments.stretch(self.until, history).last) != END:
            until = last_place_by(history, last)
        lifts = (*plan.scope.lifts, *(holder for number in self.lift for holder in holders(history, number)))
        return Scope(only, until, lifts, () if until else plan.scope.restores)

    def correct(self, client: Client, verb: str, planner: Planner) -> Reply:
        """Work a correction out and write it. After any question, it is worked out again from the start."""
        campaign, owed, signed = client.campaign, self.owed_dice(), signature(client, self)
        chosen: Scope | None = None

        def work_out(history: History, plan: Plan, options: Correcting) -> Correction:
            campaign.pending_dice.fill(owed, f"{verb} {[edit.version.root for edit in plan.edits[:1]]}")
            scope = options.scope(campaign, plan, chosen or Scope())
            owed.new_entry = history.head + 1 + plan.lines
            try:
                correction = recompute(history, plan.edits, owed, scope, owed.new_entry)
            except ReachesAHold as refusal:
                raise _ways_past(refusal, history, scope, not _takes_back_a_merge(plan, history)) from None
            if not correction.owed:
                owed.refuse_extra_faces()
                if not correction.supposed:
                    hint = "`$next` shows what stands, and what is held."
                    raise Refusal("That would change nothing.", hint, next="log")
            return correction

        def attempt(answers: list[str]) -> Reply:
            nonlocal chosen
            options, for_the_command = self.with_answers(answers)
            with client.writing(self.dry_run):
                history, state = campaign.history, campaign.state
                plan = planner(history, for_the_command)
                correction = work_out(history, plan, options)
                if self.dry_run:
                    return self.dry_run_reply(Report.of_unwritten(correction, history, state))
                is_settled = chosen or self.until or _takes_back_a_merge(plan, history)
                if is_settled or not (client.ask and _is_worth_asking(correction)):
                    refuse_unless_complete(correction, self.accept_rule_changes)
                    campaign.pending_dice.spend(owed)
                    with_why = signed._replace(why=signed.why or plan.why)
                    entry = commit(campaign, verb, correction, with_why, plan.reverses)
                    report = Report(correction, history, campaign.history, (state, campaign.state))
                    return self.reply(entry, report, campaign.history)
            client.keep_dice(owed)
            report = Report.of_unwritten(correction, history, state)
            chosen = _ask_how_far(client, correction, history, report.lines(self.full))
            return attempt(answers)

        return asking(client, owed, attempt)

    def reply(self, entry: Entry, report: Report, history: History) -> Reply:
        headline = numbered(entry.number, [Line(entries.correction_text(entry, in_brief=True), "title")])
        disputes = cache(report.disputes)

        def lines() -> Iterator[Line]:
            yield from (*headline, Line(), *report.lines(self.full), *_rule_change_warning(report.correction))
            for place, dispute in disputes().items():
                yield Line(sentence(f"Entry {place} is still in dispute: {history.store.entry(dispute).why}"), "warn")
                if history.place(place).versions[-1].stands:
                    offer, verb = "`$next` closes the dispute, and keeps the entry as it now stands", "uphold"
                else:
                    offer, verb = "`$next` closes the dispute, and takes the entry back", "undo"
                yield advice(f"If this settles it, {offer}.", f"{verb} {place}", "warn")

        return Reply(lambda: written(entry) | report.data() | {"disputes": list(disputes())}, lines)

    def dry_run_reply(self, report: Report) -> Reply:
        correction, owed = report.correction, report.correction.owed

        def lines() -> Iterator[Line]:
            yield Line("A dry run: nothing is rolled or written.", "faint")
            yield from report.lines(self.full)
            yield from _rule_change_warning(correction)
            if owed:
                yield with_an_option(f"{owed.cause} The rest depends on it.", owed.hint, "warn")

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


# How far a correction reaches: as it was typed, or as the GM chooses on seeing that it reaches far


def holders(history: History, number: int) -> tuple[int, ...]:
    """The corrections whose holds `lift N` removes: N itself or, if N is a merge, those that it brought."""
    refuse_unless_written(history, number)
    write = entries_of(history.store.entry(number))
    held = versions.with_holds(history.store, history.head, write.start)
    if found := sorted({holder for version in held for holder in version.holders if holder in write}):
        return tuple(found)
    raise Refusal(
        f"Entry {number} holds no one.",
        "Give the number of a correction made with --only or --until, as `$next` shows it at a hold.",
        next="log",
    )


def _takes_back_a_merge(plan: Plan, history: History) -> bool:
    return any(history.store.entry(number).verb == MERGE for number in plan.reverses)


def _ways_past(refusal: ReachesAHold, history: History, scope: Scope, may_stop_short: bool) -> Choice:
    """The question for a correction that would change a held part: lift that hold, or stop short of it?"""
    ways = [["--lift", str(refusal.correction)]]
    if may_stop_short and 0 < refusal.until <= history.head and not scope.until:
        ways.append(["--until", str(refusal.until)])
    sheets = history.state().characters.among(refusal.only)
    if may_stop_short and sheets and len(sheets) == len(refusal.only) and scope.only is None:
        ways.append(["--only", ",".join(who.name for who in sheets)])
    own = listed((f"{option} {quoted(value)}" for option, value in ways[1:]), "or")
    hint = f"Remove that hold with `$next`, or in the same line with {' '.join(ways[0])}."
    cause = f"{refusal.cause} Either that hold is lifted, or this stops short of it." if own else refusal.cause
    return Choice(cause, f"{hint} To leave it, and stop short of it, add {own}." if own else hint, ways, refusal.next)


def _ids(campaign: Campaign, edits: Sequence[Edit], text: str) -> Iterable[str]:
    """The ids for `--only`. A name means whoever had it at the first edit, or else whoever has it now or last did."""
    history, first = campaign.history, min((edit.version.position for edit in edits), default=END)
    before, then = (history.state_before(first), history.state_after(first)) if edits else (campaign.state,) * 2
    for name in text.strip(",").split(",") if values.is_group(text, then) else [text]:
        if values.is_group(name, then):
            found = set()
            for state in (then, campaign.state):
                with suppress(NoSuchName):
                    found.update(members(state, values.names(name, state)))
            yield from found or values.names(name, then)  # which refuses
        elif named := namesakes(name.strip(), before.characters) or namesakes(name.strip(), then.characters):
            yield named[0][1]
        else:
            yield values.anyone(name.strip(), campaign.view()).id


def _is_worth_asking(correction: Correction) -> bool:
    """Whether a correction has no scope, and changes a later session or the fate of someone not in its edits."""
    reaches_far = correction.reaches_a_later_session or not correction.concerned.issuperset(correction.fates)
    has_a_scope = correction.scope.only or correction.scope.until or correction.lifted
    return reaches_far and bool(correction.concerned) and not has_a_scope


def _ask_how_far(client: Client, correction: Correction, history: History, report: Iterable[Line]) -> Scope:
    """Show a correction's report, and let the GM choose a scope for it."""
    assert client.ask
    ways = [("Everything: play all of it again", Scope())]
    ids = tuple(sorted(correction.concerned))
    if names := [joined.name for id in ids if (joined := joined_event(history, id))]:
        ways.append((f"Only {listed(names)}: everyone else stays as played", Scope(only=ids)))
    end = of_session(history, correction.session)[1] if correction.session else END
    if end != END and all(version.position <= end for version in correction.edited):
        text = f"Until session {correction.session} ends: after that, all is as played"
        ways.append((text, Scope(until=last_place_by(history, end))))

    numbered = {str(number): way for number, way in enumerate(ways, 1)}
    lines = [*report, *([Line(f"{correction.owed.cause} The rest depends on it.", "warn")] if correction.owed else [])]
    lines += [Line(), *(Line(text, lead=f"  {number}) ") for number, (text, _) in numbered.items())]
    question = f"How far should this reach (1-{len(ways)}, or Enter to cancel)?"
    while (number := client.ask(question, lines)) not in numbered:
        if not number:
            raise Refusal("Cancelled, so nothing is changed.", "--only NAME and --until MOMENT set how far it reaches.")
        lines = []
    return numbered[number][1]
