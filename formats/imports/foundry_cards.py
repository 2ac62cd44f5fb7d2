"""What a Foundry message's HTML says of its rolls, where the stored ones are missing or misleading."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from selectolax.lexbor import LexborNode

from wyrdlog.formats.imports import faces, loose, markup
from wyrdlog.formats.imports.loose import Object, a_list, a_text, an_object
from wyrdlog.formats.imports.parsed_rolls import number
from wyrdlog.ledger.notation import FATE
from wyrdlog.refusal import Refusal

_SHOWS_A_ROLL = re.compile(r"""class=["'][^"'<>]{0,200}(?<![\w-])(?:dice-(?:total|result|formula)|roll-result)\b""")
_RESULT = re.compile(r"""data-result=["']([0-9]{1,3})["']""")


class Rolled(NamedTuple):
    formula: str
    dice: tuple[faces.Die, ...]
    total: int | float | None
    purpose: str = ""
    is_hidden: bool = False


def shows_a_roll(content: str) -> bool:
    return bool(_SHOWS_A_ROLL.search(content))


def rolls(content: str) -> list[Rolled]:
    """Modules such as Midi QOL draw their rolls on a card, and store them nowhere else."""
    if "dice-total" not in content:
        return []
    try:
        card = markup.fragment(content)
    except Refusal:
        return []
    drawn = [(box, total) for total in card.css(".dice-total") if (box := _box(total))]
    name = card.css_first(".item-name")
    purpose = markup.words(name.html) if name and not markup.is_hidden(name) else ""
    return [_drawn(box, total, purpose) for box, total in drawn]


def _box(total: LexborNode) -> LexborNode | None:
    """The element round one roll. A second total in it, such as the damage halved, is no second roll."""
    box = next((node for node in markup.outwards(total) if markup.classes(node) & {"dice-result", "dice-roll"}), None)
    first = box.css_first(".dice-total") if box else None
    return box if first and first.mem_id == total.mem_id else None


def _drawn(box: LexborNode, total: LexborNode, purpose: str) -> Rolled:
    formula, shown = box.css_first(".dice-formula"), box.css(".dice-rolls .roll")
    dice = tuple(die for face in shown for die in faces.dice(_sides(face), [face.text()]))
    figure = next(iter(total.text(separator=" ").split()), "")
    return Rolled(
        markup.words(formula.html) if formula else "",
        dice,
        number(figure) if formula or dice else None,
        purpose,
        any(map(markup.is_hidden, filter(None, (total, formula, *shown)))),
    )


def _sides(face: LexborNode) -> int | None:
    classes = markup.classes(face)
    if classes & {"fatedie", "coin"}:
        return FATE if "fatedie" in classes else None
    return next((faces.sides_of(name[1:]) for name in sorted(classes) if re.fullmatch("d[0-9]+", name)), None)


def total_of(stored: Object, content: str) -> int | float | None:
    """Call of Cthulhu stores the sum of every tens die and the units die, with each 0 as 10.

    Whether a second tens die was a bonus or a penalty is told only by the result on the card.
    """
    terms = [term for term in loose.within(stored, ["terms"]) if "faces" in term]
    tens = list(_digits([term for term in terms if _is_tens(term)]))
    units = list(_digits([term for term in terms if not _is_tens(term)]))
    if not tens or len(units) != 1:
        return number(stored.get("total"))
    possible = {10 * ten + units[0] or 100 for ten in tens}
    if len(possible) > 1:
        possible &= set(map(int, _RESULT.findall(content)))
    return possible.pop() if len(possible) == 1 else None


def _is_tens(term: Object) -> bool:
    return a_text(term.get("class")).startswith("CoC7DecaderDie")


def _digits(terms: Sequence[Object]) -> Iterator[int]:
    for term in terms:
        for result in a_list(term.get("results")):
            if isinstance(face := an_object(result).get("result"), int):
                yield face % 10
