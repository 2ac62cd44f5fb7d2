"""HTML that other tools wrote."""

import re
from collections.abc import Iterator

from selectolax.lexbor import LexborHTMLParser, LexborNode

from wyrdlog.refusal import Refusal

DEEPEST = 500
LONGEST_FRAGMENT = 4_000

_TAG = re.compile(r"<(/?)([a-zA-Z][a-zA-Z0-9-]*)")
_NEED_NO_END = re.compile("area|base|[bh]r|col|d[dt]|embed|img|input|li|link|meta|option|p|path|source|t[dhr]|use|wbr")
# Pathfinder marks what only the GM or an actor's owner may read; Foundry itself has secret sections.
_HIDDEN = '[data-visibility]:not([data-visibility="all" i]), section.secret'
_MAY_HIDE = re.compile("data-visibility|secret", re.IGNORECASE)


def parse(text: str) -> LexborHTMLParser:
    """Parses HTML. The parser's time grows with the square of the nesting, so that is measured first."""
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


def fragment(text: str) -> LexborHTMLParser:
    """Parses HTML that came out of JSON, and so may hold half of a surrogate pair."""
    return parse(text.encode(errors="replace").decode())


def visible_text(html: object) -> str:
    """The text that anyone may read at the start of a piece of HTML."""
    if not isinstance(html, str) or not html:
        return ""
    tree = _without_secrets(LexborHTMLParser(html[:LONGEST_FRAGMENT].encode(errors="replace")))
    tree.strip_tags(["script", "style"])
    return tree.text(separator=" ")


def may_hide(html: str) -> bool:
    """A quick test of whether HTML could have an element that players cannot see."""
    return "<" in html and bool(_MAY_HIDE.search(html))


def visible_attributes(html: str, attribute: str) -> list[str]:
    """One attribute of each element that anyone may see. HTML too deep to parse is taken to be all hidden."""
    try:
        tree = _without_secrets(fragment(html))
    except Refusal:
        return []
    return [node.attributes[attribute] or "" for node in tree.css(f"[{attribute}]")]


def classes(node: LexborNode) -> set[str]:
    return set((node.attributes.get("class") or "").split())


def ancestors(node: LexborNode | None) -> Iterator[LexborNode]:
    """An element, and then each element that it lies in."""
    while node is not None and node.is_element_node:
        yield node
        node = node.parent


def is_hidden(node: LexborNode) -> bool:
    return any(
        (around.attributes.get("data-visibility", "all") or "").lower() != "all"
        or (around.tag == "section" and "secret" in classes(around))
        for around in ancestors(node)
    )


def _without_secrets(tree: LexborHTMLParser) -> LexborHTMLParser:
    for node in reversed(tree.css(_HIDDEN)):  # the innermost first
        node.decompose()
    return tree
