"""HTML that other tools wrote."""

import re

from selectolax.lexbor import LexborHTMLParser

from ledger.refusal import Refusal

DEEPEST = 500
LONGEST_FRAGMENT = 4_000

_TAG = re.compile(r"<(/?)([a-zA-Z][a-zA-Z0-9-]*)")
_NEED_NO_END = re.compile("area|base|[bh]r|col|d[dt]|embed|img|input|li|link|meta|option|p|path|source|t[dhr]|use|wbr")


def page(text: str) -> LexborHTMLParser:
    """The parser's time grows with the square of the nesting, so that is measured first."""
    open_tags: list[str] = []
    for tag in _TAG.finditer(text):
        name = tag[2].lower()
        if _NEED_NO_END.fullmatch(name):
            continue
        if not tag[1]:
            open_tags.append(name)
            if len(open_tags) > DEEPEST:
                raise Refusal(f"Its HTML is nested more than {DEEPEST} deep.", "Save the page again from the browser.")
        elif name in open_tags:
            while open_tags.pop() != name:
                pass
    return LexborHTMLParser(text)


def words(fragment: object) -> str:
    """The text at the start of a piece of HTML."""
    if not isinstance(fragment, str) or not fragment:
        return ""
    tree = LexborHTMLParser(fragment[:LONGEST_FRAGMENT].encode(errors="replace"))
    tree.strip_tags(["script", "style"])
    return tree.text(separator=" ")
