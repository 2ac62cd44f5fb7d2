"""Dice notation. `parse` turns text such as `2d6+3` into an expression, and `total` rolls one."""

import re
from collections.abc import Callable, Sequence
from functools import lru_cache
from math import prod
from typing import NamedTuple

from wyrdlog.refusal import Refusal
from wyrdlog.wording import hyphenated

FATE = 0
"""The `sides` of a Fate die, whose faces are -1, 0 and 1."""

MOST_DICE = 1_000
MOST_SIDES = 10_000
MOST_CHARACTERS = 1_000
MOST_NESTING = 20
MOST_DIVISIONS = 20
MOST_FACES = 10_000  # of one term, its rerolls and explosions included
LARGEST_TOTAL = 10**12

ADVANTAGE = r"(?<![a-z])(adv|dis)(?:antage|advantage)?(?![a-z])"

Draw = Callable[[int], int]
"""A source of dice: given a die's sides, it returns the face."""


def faces_of(sides: int) -> range:
    return range(-1, 2) if sides == FATE else range(1, sides + 1)


def die_name(sides: int) -> str:
    return "dF" if sides == FATE else f"d{sides}"


def face_name(sides: int, face: int) -> str:
    return "-0+"[face + 1] if sides == FATE else str(face)


def read_face(text: str, sides: int) -> int | None:
    """The face that someone typed, or None if this die has no such face."""
    text = hyphenated(text.strip())
    if sides == FATE:
        return {"+": 1, "+1": 1, "1": 1, "-": -1, "-1": -1, "0": 0}.get(text)
    if sides == 100 and text == "00":
        return 100
    return int(text) if re.fullmatch(r"[0-9]{1,6}", text) and int(text) in faces_of(sides) else None


class Term(NamedTuple):
    """Some dice of one kind, such as `4d6dl1`."""

    dice: int
    sides: int
    explodes: bool = False
    reroll_once: frozenset[int] = frozenset()
    reroll_always: frozenset[int] = frozenset()
    selections: tuple[tuple[str, int], ...] = ()
    """Each keep or drop in order, such as `("dl", 1)` for "drop the lowest one"."""
    tens_and_units: bool = False
    """Each throw is two dice, read as the digits of one number: a d66."""
    target: int | None = None
    """If given, the result is how many dice reach this, and not their sum."""

    @property
    def is_plain(self) -> bool:
        """Whether the term is just a sum of fair dice, with no reroll, explosion, selection or target."""
        return self[2:] == _PLAIN

    @property
    def faces(self) -> Sequence[int]:
        faces = faces_of(self.sides)
        return [10 * tens + units for tens in faces for units in faces] if self.tens_and_units else faces

    def throw(self, draw: Draw) -> int:
        return 10 * draw(self.sides) + draw(self.sides) if self.tens_and_units else draw(self.sides)

    def roll(self, draw: Draw) -> int:
        faces = [self.throw(draw) for _ in range(self.dice)]
        if self.is_plain:
            return sum(faces)
        top = self.faces[-1]
        for position, face in enumerate(faces):  # an explosion joins the end of the list
            if face in self.reroll_once:
                face = self.throw(draw)
            while face in self.reroll_always:
                face = self.throw(draw)
            faces[position] = face
            if self.explodes and face == top:
                faces.append(self.throw(draw))
            if len(faces) > MOST_FACES:
                raise Refusal(f"Those dice exploded past {MOST_FACES:,} faces.", "Roll fewer of them.")
        for how, count in self.selections:
            faces.sort(reverse=how[1] == "h")
            faces = faces[:count] if how[0] == "k" else faces[count:]
        return sum(faces) if self.target is None else sum(face >= self.target for face in faces)


_PLAIN = Term(0, 0)[2:]


class Operation(NamedTuple):
    """A sum, a product or a quotient. Subtraction adds a product with -1."""

    combine: Callable[[list[int]], int]
    parts: tuple["Expression", ...]


Expression = int | Term | Operation


def total(notation: str, draw: Draw) -> int:
    """Roll some notation with the faces that `draw` gives."""
    result = _value(parse(notation), draw)
    if abs(result) > LARGEST_TOTAL:
        raise Refusal(f"That roll comes to more than {LARGEST_TOTAL:,}.", "Use smaller numbers.")
    return result


def dice_in(notation: str) -> int:
    """How many dice some notation rolls, before any is rerolled or explodes."""
    parser = _Parser(notation)
    parser.expression()
    return parser.dice


def has_dice(notation: str) -> bool:
    return "d" in re.sub(r"\[[^\]]*\]", "", notation.lower())


def constant(notation: str) -> int:
    """The total of some notation that has no dice."""
    return total(notation, int)


def extremes(expression: Expression) -> tuple[int, int]:
    """The least and the greatest total of an expression."""
    if isinstance(expression, int):
        return expression, expression
    if isinstance(expression, Term):
        faces = [face for face in expression.faces if face not in expression.reroll_always]
        plain = expression._replace(explodes=False, tens_and_units=False)
        least, most = plain.roll(lambda sides: faces[0]), plain.roll(lambda sides: faces[-1])
        return least, LARGEST_TOTAL if expression.explodes else most
    so_far, *parts = map(extremes, expression.parts)
    for part in parts:
        totals = [expression.combine([a, b]) for a in so_far for b in part]
        so_far = min(totals), max(totals)
    return so_far


def _quotient(parts: list[int]) -> int:
    return parts[0] // parts[1]


def _value(expression: Expression, draw: Draw) -> int:
    if isinstance(expression, int):
        return expression
    if isinstance(expression, Term):
        return expression.roll(draw)
    return expression.combine([_value(part, draw) for part in expression.parts])


@lru_cache(maxsize=512)
def parse(notation: str) -> Expression:
    if len(notation) > MOST_CHARACTERS:
        raise Refusal(f"Dice notation may be {MOST_CHARACTERS:,} characters long at most.", "Shorten it.")
    return _Parser(notation).expression()


def _product_of(parts: list[Expression]) -> Expression:
    return parts[0] if len(parts) == 1 else Operation(prod, tuple(parts))


class _Parser:
    """A recursive descent parser. `rest` is the text that it has yet to read."""

    def __init__(self, notation: str) -> None:
        self.notation = notation
        self.rest = self.with_advantage(hyphenated(notation.lower()).strip())
        self.dice = self.divisions = 0

    def with_advantage(self, text: str) -> str:
        """Rewrite `d20+5 adv` as `2d20kh1+5`. People say the word last, so it goes to the nearest d20 before it."""
        text = re.sub(r"\[[^\[\]]*\]", "[]", text)  # a label may hold the word too
        while word := re.search(ADVANTAGE, text):
            dice = list(re.finditer(r"(?<![0-9])1?\s*d\s*20(?![0-9]|\s*[kd][hl]|\s*k)", text[: word.start()]))
            if not dice or re.search(r"[0-9]\s*$", text[: dice[-1].start()]):
                raise self.refuse(f"{word[0]} follows no single d20", "Write it like d20+5 adv, or 2d6kh1.")
            die = dice[-1]
            rerolls = re.match(r"(\s*r[or]\s*[0-9]+)*", text[die.end() :])
            end = die.end() + (rerolls.end() if rerolls else 0)
            pair = f" 2d20{text[die.end() : end]}k{'h' if word[1] == 'adv' else 'l'}1 "
            text = text[: die.start()] + pair + text[end : word.start()] + text[word.end() :]
        return text.strip()

    def take(self, pattern: str) -> re.Match[str] | None:
        """Consume a pattern from the start of the text, if it is there."""
        found = re.match(pattern, self.rest)
        if found:
            self.rest = self.rest[found.end() :].lstrip()
        return found

    def refuse(self, cause: str, hint: str = "Write it like 2d6+3, 4d6dl1, 2d20kh1 or 4dF.") -> Refusal:
        return Refusal(f"Cannot roll '{self.notation}': {cause}.", hint)

    def expression(self) -> Expression:
        expression = self.sum(0)
        if self.rest.startswith((">", "<", "=")):
            raise self.refuse("tools disagree on that comparison", "Write 6d10>=8 to count the dice that reach 8.")
        if self.rest:
            raise self.refuse(f"'{self.rest}' is not dice notation")
        return expression

    def sum(self, depth: int) -> Expression:
        parts = [self.product(depth)]
        while self.rest.startswith(("+", "-")):
            parts.append(self.product(depth))
        return parts[0] if len(parts) == 1 else Operation(sum, tuple(parts))

    def product(self, depth: int) -> Expression:
        """Factors joined by `*` and `/`. The sign is applied last, so that `10-7/2` takes 3 away and not 4."""
        signs, parts = self.signs(), [self.factor(depth)]
        while operator := self.take("[*/]"):
            if operator[0] == "*":
                parts += [*self.signs(), self.factor(depth)]
            else:
                parts = [Operation(_quotient, (_product_of(parts), self.divisor(depth)))]
        return _product_of([*signs, *parts])

    def signs(self) -> list[Expression]:
        signs = self.take(r"[-+\s]*")
        return [-1] * signs[0].count("-") if signs else []

    def divisor(self, depth: int) -> int:
        self.divisions += 1
        if self.divisions > MOST_DIVISIONS:
            raise self.refuse(f"it divides more than {MOST_DIVISIONS} times", "Divide once, by their product.")
        divisor = self.factor(depth)
        if not isinstance(divisor, int) or not divisor:
            raise self.refuse("it can be divided only by a number above 0", "Write it like (1d8+2)/2.")
        return divisor

    def factor(self, depth: int) -> Expression:
        """An atom, and any labels after it, such as `[fire]`."""
        atom = self.atom(depth)
        while self.take(r"\[\]"):
            pass
        return atom

    def atom(self, depth: int) -> Expression:
        if self.take(r"\("):
            if depth == MOST_NESTING:
                raise self.refuse(f"it has more than {MOST_NESTING} levels of parentheses", "Flatten it.")
            inner = self.sum(depth + 1)
            if not self.take(r"\)"):
                raise self.refuse("a parenthesis is not closed")
            return inner
        if dice := self.take(r"([0-9]*)\s*d\s*([0-9]+|%|f)"):
            return self.modified(self.term(int(dice[1] or 1), dice[2]))
        if number := self.take("[0-9]+"):
            return int(number[0])
        raise self.refuse(f"'{self.rest}' is not a number or a die" if self.rest else "it ends too soon")

    def term(self, dice: int, sides: str) -> Term:
        self.dice += dice
        if self.dice > MOST_DICE:
            raise self.refuse(f"that is more than {MOST_DICE:,} dice", "Roll fewer at a time.")
        if sides.isdigit() and not 1 <= int(sides) <= MOST_SIDES:
            raise self.refuse(f"a die has 1 to {MOST_SIDES:,} sides")
        if sides == "66":
            return Term(dice, 6, tens_and_units=True)
        return Term(dice, FATE if sides == "f" else 100 if sides == "%" else int(sides))

    def modified(self, term: Term) -> Term:
        """A term with the modifiers that follow it, such as `!`, `ro1` or `kh3`."""
        while True:
            if self.take("!"):
                if term.explodes or re.match("[0-9<>=p]", self.rest):
                    raise self.refuse("tools disagree on that explosion", "A lone ! explodes on the top face.")
                term = term._replace(explodes=True)
            elif reroll := self.take(r"r([or])\s*([0-9]+)"):
                if reroll[1] == "o":
                    term = term._replace(reroll_once=term.reroll_once | {int(reroll[2])})
                else:
                    term = term._replace(reroll_always=term.reroll_always | {int(reroll[2])})
            elif target := self.take(r">=\s*([0-9]+)"):
                return self.checked(term._replace(target=int(target[1])))
            elif chosen := self.take(r"(k[hl]?|d[hl])\s*([0-9]*)"):
                selection = (chosen[1].ljust(2, "h"), int(chosen[2] or 1))
                term = term._replace(selections=(*term.selections, selection))
            else:
                return self.checked(term)

    def checked(self, term: Term) -> Term:
        """The term, unless what follows it is ambiguous or its dice would never stop."""
        if re.match(r"r\s*[0-9<>=]", self.rest):
            raise self.refuse(
                "tools disagree on what r means", "Write ro1 to reroll a 1 once, or rr1 until it is not a 1."
            )
        if re.match(r"d\s*[0-9]", self.rest):
            raise self.refuse("a second d is unclear", "Write dl1 to drop the lowest die, or dh1 the highest.")
        faces = term.faces
        endless = term.reroll_always | ({faces[-1]} if term.explodes else set())
        if all(face in endless for face in faces):
            raise self.refuse("those dice would never stop", "Leave a face that neither explodes nor rerolls.")
        return term
