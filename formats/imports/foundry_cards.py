"""What a Foundry message's HTML says of its rolls, where the stored ones are missing or misleading."""

import re
from collections.abc import Iterable

from selectolax.lexbor import LexborNode

from wyrdlog.formats.imports import faces, loose, markup
from wyrdlog.formats.imports.loose import Object, a_text, pluck
from wyrdlog.formats.imports.parsed_rolls import number
from wyrdlog.ledger.events.core import RollImported
from wyrdlog.ledger.notation import FATE
from wyrdlog.refusal import Refusal

_SHOWS_A_ROLL = re.compile(r"""class=["'][^"'<>]{0,200}(?<![\w-])(?:dice-(?:total|result|formula)|roll-result)\b""")
_RESULT = re.compile(r"""data-result=["']([0-9]{1,3})["']""")


def shows_a_roll(content: str) -> bool:
    return bool(_SHOWS_A_ROLL.search(content))


def rolls(content: str) -> list[RollImported]:
    """The rolls drawn on a message's card. Modules such as Midi QOL store theirs nowhere else."""
    if "dice-total" not in content:
        return []
    try:
        card = markup.fragment(content)
    except Refusal:
        return []
    drawn = [(box, total) for total in card.css(".dice-total") if (box := _box(total))]
    name = card.css_first(".item-name")
    purpose = markup.visible_text(name.html) if name and not markup.is_hidden(name) else ""
    return [_roll_in(box, total, purpose) for box, total in drawn]


def _box(total: LexborNode) -> LexborNode | None:
    """The element round one roll's total. None for a second total in it, such as the damage halved."""
    box = next((node for node in markup.ancestors(total) if markup.classes(node) & {"dice-result", "dice-roll"}), None)
    first = box.css_first(".dice-total") if box else None
    return box if first and first.mem_id == total.mem_id else None


def _roll_in(box: LexborNode, total: LexborNode, purpose: str) -> RollImported:
    formula, shown = box.css_first(".dice-formula"), box.css(".dice-rolls .roll")
    dice = tuple(die for face in shown for die in faces.dice(_sides(face), [face.text()]))
    figure = next(iter(total.text(separator=" ").split()), "")
    return RollImported(
        purpose=purpose,
        formula=markup.visible_text(formula.html) if formula else "",
        dice=dice,
        total=number(figure) if formula or dice else None,
        secret=any(map(markup.is_hidden, filter(None, (total, formula, *shown)))),
    )


def _sides(face: LexborNode) -> int | None:
    classes = markup.classes(face)
    if classes & {"fatedie", "coin"}:
        return FATE if "fatedie" in classes else None
    return next((faces.sides_of(name[1:]) for name in sorted(classes) if re.fullmatch("d[0-9]+", name)), None)


def total_of(stored: Object, content: str) -> int | float | None:
    """A stored roll's total, put right for Call of Cthulhu.

    That system stores the sum of every tens die and the units die, with each 0 as 10. Whether a second tens die was
    a bonus or a penalty is told only by the result on the card.
    """
    terms = [term for term in loose.within(stored, ["terms"]) if "faces" in term]
    tens = _digits(filter(_is_tens, terms))
    units = _digits(term for term in terms if not _is_tens(term))
    if not tens or len(units) != 1:
        return number(stored.get("total"))
    possible = {10 * ten + units[0] or 100 for ten in tens}
    if len(possible) > 1:
        possible &= set(map(int, _RESULT.findall(content)))
    return possible.pop() if len(possible) == 1 else None


def _is_tens(term: Object) -> bool:
    return a_text(term.get("class")).startswith("CoC7DecaderDie")


def _digits(terms: Iterable[Object]) -> list[int]:
    return [face % 10 for term in terms for face in pluck(term.get("results"), "result") if isinstance(face, int)]
