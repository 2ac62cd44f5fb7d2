"""`undo` and `redo` with no number, which put back exactly what was there and play nothing again."""

from collections.abc import Callable
from contextlib import nullcontext
from functools import cache, partial

from wyrdlog.ledger.events import Event
from wyrdlog.ledger.events.history import Redid, Undid
from wyrdlog.ledger.refusal import BadUsage
from wyrdlog.projections import versions
from wyrdlog.projections.state import State
from wyrdlog.projections.story import Story
from wyrdlog.projections.versions import Version
from wyrdlog.rules.corrections import undo
from wyrdlog.rules.corrections.correction import Correction
from wyrdlog.rules.corrections.recounting import recount
from wyrdlog.rules.dice import LiveDice
from wyrdlog.table.reply import Data, Reply
from wyrdlog.table.table import Table
from wyrdlog.table.text import Line
from wyrdlog.table.verbs.correction_steps import Correcting
from wyrdlog.table.verbs.play import signature, written
from wyrdlog.table.views import entries
from wyrdlog.table.views.differences import differing, fate_of
from wyrdlog.table.views.narration import numbered
from wyrdlog.table.views.report import Report
from wyrdlog.table.words.spelling import spell


def step(table: Table, options: Correcting, verb: str, plan: Callable[[Story], list[Event]]) -> Reply:
    LiveDice(options.faces).refuse_leftovers()
    if options.only or options.until or options.lift:
        raise BadUsage(
            f"A bare `{verb}` is exact, so it takes no --only, --until or --lift.",
            f"Name the entry: `wyrdlog {verb} N`.",
        )
    campaign, entry = table.campaign, None
    with nullcontext() if options.dry_run else campaign.writing():
        story, before = campaign.story, campaign.state
        events = plan(story)
        given = partial(versions.given_by, story.store, story.head + 1, events)
        if options.dry_run:
            after = story.supposing(given()).state()
        else:
            entry = campaign.correct(verb, undo.BARE, events, signature(table, options))
            after = campaign.state
    assert isinstance(events[0], Undid | Redid)
    write = story.store.entry(events[0].entry)

    @cache
    def report() -> Report:
        if not write.corrects:  # it was the last of the story, so today's sheets say it all
            return Report(Correction(story.head + 1, "", fates=_fates(before, after)), story, story, (before, after))
        then = story.supposing(new := given())
        return Report(recount(story.head + 1, new, story, then), story, then, (before, after))

    def told() -> list[Line]:
        what = (
            entries.correction_text(write, in_brief=True)
            if write.corrects
            else spell(Version.original(write), before, after)
        )
        deed = f"Entry {write.number}, by {write.author}, {'is' if entry else 'would be'} {verb}ne: {what}"
        return numbered(story.head + 1, [Line(deed, "title"), *report().outcome(options.full)])

    def data() -> Data:
        in_passing = {was.place for was in versions.changed_by(story.store, write) if was.ruled != write.number}
        others = [version for version in given() if version.place in in_passing] if in_passing else []
        return (written(entry) if entry else {"dry_run": True}) | {
            f"{verb}ne": write.number,
            "by": write.author,
            "revised": [version.place for version in others if version.stands],
            "lapsed": [version.place for version in others if not version.stands],
            **{key: value for key, value in report().data().items() if key in ("fates", "held", "short", "sheets")},
        }

    return Reply(data, told)


def _fates(before: State, after: State) -> dict[str, str]:
    sheets = [(before.characters.get(id), after.characters.get(id)) for id in differing(before, after)]
    return {who.id: who.name for was, now in sheets if fate_of(was) != fate_of(now) and (who := now or was)}
