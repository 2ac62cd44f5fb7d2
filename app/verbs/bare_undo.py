"""`undo` and `redo` with no number, which put back exactly what was there and play nothing again."""

from collections.abc import Callable
from functools import cache, partial

from wyrdlog.app.client import Client
from wyrdlog.app.parsing.spelling import spell
from wyrdlog.app.reply import Data, Reply
from wyrdlog.app.text import entries
from wyrdlog.app.text.differences import differing, fate_of
from wyrdlog.app.text.line import Line
from wyrdlog.app.text.narration import numbered
from wyrdlog.app.text.report import Report
from wyrdlog.app.verbs.correction_steps import Correcting
from wyrdlog.app.verbs.play import signature, written
from wyrdlog.ledger.events import Event
from wyrdlog.ledger.events.corrections import Redid, Undid
from wyrdlog.projections import versions
from wyrdlog.projections.history import History
from wyrdlog.projections.state import State
from wyrdlog.projections.versions import Version
from wyrdlog.refusal import BadUsage
from wyrdlog.rules.corrections import undo
from wyrdlog.rules.corrections.correction import Correction
from wyrdlog.rules.corrections.diff import diff
from wyrdlog.rules.dice import LiveDice


def run(client: Client, options: Correcting, verb: str, events_for: Callable[[History], list[Event]]) -> Reply:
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
        if not write.corrects:  # nothing comes after it, so today's sheets show all that changes
            return Report(Correction(history.head + 1, fates=_fates(before, after)), history, history, (before, after))
        then = history.supposing(new := given())
        return Report(diff(history.head + 1, new, history, then), history, then, (before, after))

    def lines() -> list[Line]:
        what = (
            entries.correction_text(write, in_brief=True)
            if write.corrects
            else spell(Version.original(write), before, after)
        )
        headline = f"Entry {write.number}, by {write.author}, {'is' if entry else 'would be'} {verb}ne: {what}"
        return numbered(history.head + 1, [Line(headline, "title"), *report().outcome(options.full)])

    def data() -> Data:
        redecided = {was.place for was in versions.changed_by(history.store, write) if was.ruled != write.number}
        others = [version for version in given() if version.place in redecided] if redecided else []
        return (written(entry) if entry else {"dry_run": True}) | {
            f"{verb}ne": write.number,
            "by": write.author,
            "revised": [version.place for version in others if version.stands],
            "lapsed": [version.place for version in others if not version.stands],
            **{key: value for key, value in report().data().items() if key in ("fates", "held", "short", "sheets")},
        }

    return Reply(data, lines)


def _fates(before: State, after: State) -> dict[str, str]:
    """The name, by id, of each character whose fate differs between the two states."""
    sheets = [(before.characters.get(id), after.characters.get(id)) for id in differing(before, after)]
    return {who.id: who.name for was, now in sheets if fate_of(was) != fate_of(now) and (who := now or was)}
