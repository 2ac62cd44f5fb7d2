"""Reads the spells that a monster casts, in a list or as one action, and the numbers that it casts them with."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from wyrdlog.gamekit import Action, Allowance, Cost
from wyrdlog.games.fifth.casting import cantrip_dice
from wyrdlog.games.fifth.sheet import modifier
from wyrdlog.games.fifth.stat_blocks.block import StatBlock
from wyrdlog.games.fifth.stat_blocks.reading import THE_REST, Reading
from wyrdlog.games.fifth.stat_blocks.titles import LONGEST_NAME, count_called
from wyrdlog.games.fifth.stat_blocks.wording import ABILITY, sentences

_HEADING = re.compile(
    r"(?:(?P<cantrips>cantrips?)(?: \([\w ]{1,12}\))?|at[- ]will|constant|(?P<daily>[1-9]) ?/ ?day(?: each| ea\.?)?"
    r"|(?P<pact>1st-)?(?P<level>[1-9])(?:st|nd|rd|th)(?:[- ]level)? ?\((?P<slots>[1-9])[\w -]{0,20}\)) ?:"
)
_OTHER_TERMS = re.compile(r"\b(?:concentration|duration|lasts|included in)\b")
"""With these, the book's lines would do the wrong thing."""
_AT_WILL = re.compile(r"can cast ([\w' ,]{1,80}) at will(?= and has)")
_CASTS = re.compile(
    r"(?P<lead>[^.]{0,80}?)\b(?:casts|to cast|can (?:innately )?cast) (?:the )?"
    r"(?P<list>[^.]{1,200}?)(?: spell)?(?P<self> on itself)?(?P<twice> twice)?"
    r"(?: on that creature| in response to [\w' ]{1,30})?(?P<tail>,? (?:requiring|using|and it)\b.*|\..*|$)"
)


class Spell(NamedTuple):
    name: str
    is_known: bool
    """Whether the book has it, as this monster casts it."""
    level: int = 0
    has_terms: bool = False
    """Whether the stat block changes it, as with `self only`."""

    def action(self, costs: tuple[Cost, ...], *labels: str) -> Action:
        own = "its own terms for the spell" if self.has_terms else ""
        unknown = "all of it, on its own terms" if self.has_terms else "a spell that the book lacks"
        leaves = "; ".join(filter(None, [own, *labels])) if self.is_known else unknown
        level = self.level if self.is_known else 0
        return Action(self.name, (), costs, "spell", leaves, is_in_the_book=self.is_known, level=level)


class Listed(NamedTuple):
    action: Action
    allowance: Allowance | None
    is_free: bool
    """Whether it is a spell of some level that they cast without a slot."""


class Casting(NamedTuple):
    """An action that casts one of some spells."""

    spells: list[Spell]
    reading: Reading


class SpellReader:
    def __init__(self, names: Iterable[str]) -> None:
        self.names = {_letters(name): name for name in names}

    def listed(self, text: str, level: int) -> Iterator[Listed]:
        """Each spell under headings such as `at will:` and `2nd level (3 slots):`."""
        text = _AT_WILL.sub(lambda found: f"at will: {found[1].replace(' and ', ', ')}. ", text)
        headings = list(_HEADING.finditer(text))
        for heading, following in zip(headings, [*headings[1:], None], strict=False):
            listing = text[heading.end() : following.start() if following else None]
            slot = Allowance(f"slot{heading['level']}", int(heading["slots"])) if heading["slots"] else None
            for spell in self._spells(re.split(r"\. | the \w+ casts these", listing)[0]):
                if heading["daily"]:
                    uses = Allowance(count_called(spell.name), int(heading["daily"]))
                    yield Listed(spell.action((Cost(uses.thing),)), uses, is_free=True)
                elif slot:
                    spell = spell._replace(level=int(heading["level"]) if heading["pact"] else 0)
                    yield Listed(spell.action(() if spell.is_known else (Cost(slot.thing),)), slot, is_free=False)
                elif heading["cantrips"]:
                    yield Listed(spell.action((), _cantrip_label(text, level)), None, is_free=False)
                else:
                    yield Listed(spell.action(()), None, is_free=True)

    def cast(self, text: str) -> Casting | None:
        """An action such as `casts fear` or `casts bless or sanctuary`. Its lines cast the first."""
        found = _CASTS.match(text)
        spells = self._spells(found["list"].replace(" or ", ", ")) if found else []
        if not (found and spells and all(spell.is_known for spell in spells)) or _OTHER_TERMS.search(text):
            return None
        first, reading = spells[0], Reading()
        line = ("use", first.name, *(("--level", str(first.level)) if first.level else ()), "--free")
        reading.lines = [("self", *line) if found["self"] else line] * (2 if found["twice"] else 1)
        more = re.search(r"\band (?:it|the)\b", found["tail"]) or "," in found["lead"] or first.has_terms
        others = [sentence for sentence in sentences(text)[1:] if "spellcasting ability" not in sentence]
        reading.leave(THE_REST if more or others else "")
        reading.leave(f"or use {', '.join(spell.name for spell in spells[1:])}" if spells[1:] else "")
        return Casting(spells, reading)

    def _spells(self, listing: str) -> list[Spell]:
        spells = []
        for words, terms in re.findall(r"([^,()]+)(?:\(([^()]*)\))?", listing):
            if name := words.strip(" .-;").removeprefix("and "):
                known = self.names.get(_letters(name)) or self.names.get(_letters(name.partition("'s ")[2]))
                level = re.search(r"level ([1-9])\b|\b([1-9])\w\w[- ]level", terms)
                has_terms = bool(terms) and not (level and len(terms) < 20)
                called = known or " ".join(map(str.capitalize, name.split()))[:LONGEST_NAME].strip()
                is_known = bool(known) and not _OTHER_TERMS.search(terms)
                spells.append(Spell(called, is_known, int(level[1] or level[2]) if level else 0, has_terms))
        return spells


def _letters(name: str) -> str:
    return re.sub(r"\W", "", name.lower())


def _cantrip_label(text: str, level: int) -> str:
    """A sheet's level is its hit dice, which may give a cantrip more dice than the caster's own level does."""
    caster = re.search(r"\b(\d\d?)\w\w[- ]level spellcaster", text)
    if caster and cantrip_dice(int(caster[1])) != cantrip_dice(level):
        return f"any dice are those of a level {caster[1]} caster"
    return ""


def casting_numbers(text: str, block: StatBlock) -> dict[str, int]:
    """What the text gives of the three numbers, and the others as they follow from it."""
    ability = re.search(rf"ability is ({ABILITY})\b|\b({ABILITY}) as (?:\w+ )?spellcasting", text)
    target = re.search(r"spell save dc (\d\d?)\b|\((?:save )?dc (\d\d?)\b", text)
    attack = re.search(r"([+-]\d\d?) to hit with spell", text)
    numbers = {"spell_mod": modifier(block.scores[(ability[1] or ability[2])[:3]])} if ability else {}
    if target:
        numbers["spell_dc"] = int(target[1] or target[2])
    elif ability:
        numbers["spell_dc"] = 8 + _proficiency(block.challenge) + numbers["spell_mod"]
    else:
        return {}
    numbers.setdefault("spell_mod", numbers["spell_dc"] - 8 - _proficiency(block.challenge))
    return numbers | {"spell_attack": int(attack[1]) if attack else numbers["spell_dc"] - 8}


def _proficiency(challenge: str) -> int:
    rating = re.match(r"\d\d?", challenge)
    return 2 + max(0, int(rating[0]) - 1) // 4 if rating else 2
