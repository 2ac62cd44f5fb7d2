"""The Jinja environment, with the text functions that templates may call. All that templates print is escaped."""

from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from wyrdlog.app.text import audit_chart, audits, entries, fights, odds, sheets, stats, traces
from wyrdlog.app.text.line import paragraphs
from wyrdlog.formats.html import effects, people
from wyrdlog.ledger import notation

STYLE = Path(__file__).with_name("page.css")


def environment(*folders: Path) -> Environment:
    """The shared templates, and those in any other folders."""
    templates = Environment(
        loader=FileSystemLoader([*folders, Path(__file__).with_name("templates")]),
        autoescape=True,
        undefined=StrictUndefined,
        auto_reload=False,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda value: " ".join(paragraphs(value)) if type(value) is str and value.strip(" ") else value,
    )
    templates.globals.update(
        sheets=sheets,
        entries=entries,
        audit_view=audits,
        audit_chart=audit_chart,
        odds_text=odds,
        stats=stats,
        notation=notation,
    )
    templates.globals.update(paragraphs=paragraphs, fights=fights, traces=traces, effects=effects, people=people)
    templates.globals.update(link=None, is_gm=False, is_seated=False)  # the chronicle has no links or buttons
    templates.filters["arrows"] = lambda text: text.replace(" -> ", "\N{NO-BREAK SPACE}→\N{NO-BREAK SPACE}")
    templates.filters["boxes"] = lambda text: text.replace("[ ]", "\N{BALLOT BOX}").replace(
        "[x]", "\N{BALLOT BOX WITH X}"
    )
    return templates
