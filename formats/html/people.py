"""Who is who on a page: which sender is the GM, and whose figures lead to a character."""

from wyrdlog.app.text import stats
from wyrdlog.projections.queries.history_view import HistoryView
from wyrdlog.projections.queries.players_filter import UNNAMED_AUTHOR
from wyrdlog.projections.queries.statistics import Record, Tally


def names_of_the_gm(view: HistoryView) -> tuple[str, ...]:
    """The senders who go without saying: whoever began the campaign, and the name that stands for one withheld."""
    first = view.signature(1)
    return (UNNAMED_AUTHOR, first.author) if first else (UNNAMED_AUTHOR,)


def records(tally: Tally) -> list[tuple[str, Record]]:
    """The records in order, each with its character's id, or with nothing if it is not one character's."""
    ids = {id(record): key for key, record in tally.records.items() if key[0].isdigit()}
    return [(ids.get(id(record), ""), record) for record in stats.in_order(tally)]
