"""The templates, and the views that they may call. Everything that they print is escaped."""

from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from wyrdlog.app.text import audits, entries, fights, sheets, stats
from wyrdlog.app.text.line import paragraphs
from wyrdlog.ledger import notation
from wyrdlog.projections.queries.sight import IN_SIGHT

STATIC = Path(__file__).resolve().with_name("static")  # an editable install is links, and no link is served

templates = Environment(
    loader=FileSystemLoader(Path(__file__).with_name("templates")),
    autoescape=True,
    undefined=StrictUndefined,
    auto_reload=False,
    trim_blocks=True,
    lstrip_blocks=True,
    finalize=lambda value: " ".join(paragraphs(value)) if type(value) is str and value.strip(" ") else value,
)
templates.globals.update(sheets=sheets, entries=entries, audit_view=audits, stats=stats, notation=notation)
templates.globals.update(paragraphs=paragraphs, fights=fights, in_sight=IN_SIGHT)
templates.filters["arrows"] = lambda text: text.replace(" -> ", "\N{NO-BREAK SPACE}→\N{NO-BREAK SPACE}")
# The chronicle has no links or buttons. A live page passes its own.
templates.globals.update(link=None, is_gm=False)
