"""The chronicle: the live page's own parts, in one file that needs nothing else."""

from collections.abc import Iterator
from itertools import groupby

from wyrdlog.app.text.audit_view import audits_of
from wyrdlog.app.text.search import Search
from wyrdlog.formats.html import charts
from wyrdlog.formats.html.rendering import STYLE, environment
from wyrdlog.ledger.events.core import PeriodBegan
from wyrdlog.projections.queries import statistics
from wyrdlog.projections.queries.replayed_entries import ReplayedEntry
from wyrdlog.projections.queries.spans import WHOLE

DEATHS_AUDITED = 20
"""How many of the latest deaths are audited. An audit can take seconds, and the rest are still listed."""


def text(search: Search) -> Iterator[str]:
    view, span = search.view, search.span
    state = view.state(span.last)
    counted = statistics.of_campaign(view) if span == WHOLE else statistics.of_span(view, span)
    lives = charts.Lives()  # which the story fills, since the template tells that first
    present = [who for who in view.sheets(state) if not who.minion]
    audits = {(audit.id, audit.fatal): audit for audit in audits_of(view, counted.graves[-DEATHS_AUDITED:])}
    template = environment().get_template("chronicle.html")
    return template.generate(
        style=STYLE.read_text("utf-8"),
        state=state,
        view=view,
        party=[who for who in present if not who.npc],
        retired=(life.who for life in lives if life.who.id not in state.characters),
        npcs=[who for who in present if who.npc],
        charts=(life.chart(view) for life in lives),
        tally=counted,
        audits=audits,
        has_entry=lambda number: span == WHOLE or view.history.position_of(number) in span,
        title_of=_title_of_session,
        sessions=groupby(lives.gathered_from(search.forwards()), lambda replayed: replayed.after.session),
    )


def _title_of_session(first: ReplayedEntry) -> str:
    return next((event.title for event in first.events if type(event) is PeriodBegan and event.period == "session"), "")
