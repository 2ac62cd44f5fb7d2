"""The chronicle: the live page's own parts, in one file that needs nothing else."""

from collections.abc import Iterator

from wyrdlog.app.text.audit_view import inquests
from wyrdlog.app.text.search import Search
from wyrdlog.interfaces.web import charts
from wyrdlog.interfaces.web.rendering import STATIC, templates
from wyrdlog.projections.history import START
from wyrdlog.projections.queries import statistics

DEATHS_AUDITED = 20
"""The latest. An audit can take seconds, and the rest are still listed."""


def text(search: Search) -> Iterator[str]:
    view, first, last = search.view, search.first, search.last
    state = view.state(last)
    counted = statistics.of_campaign(view) if first == START else statistics.of_pages(view, search.pages(), first, last)
    lives = charts.lives(search.forwards())
    present = [who for who in view.sheets(state) if not who.minion]
    return templates.get_template("chronicle.html").generate(
        style=(STATIC / "page.css").read_text("utf-8"),
        state=state,
        view=view,
        party=[who for who in present if not who.npc],
        retired=[life.who for life in lives if life.who.id not in state.characters],
        npcs=[who for who in present if who.npc],
        charts=(life.chart(view) for life in lives),
        tally=counted,
        audits=inquests(view, counted.graves[-DEATHS_AUDITED:]),
        replayed_entries=search.forwards(),
    )
