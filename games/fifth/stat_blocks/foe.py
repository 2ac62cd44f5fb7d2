"""Makes a foe of a stat block."""

import re
from collections.abc import Iterable

from wyrdlog.gamekit import Action, Allowance, Cost, Foe, NoteUnused, plain
from wyrdlog.games.fifth.stat_blocks import aids, rolls, routines
from wyrdlog.games.fifth.stat_blocks.block import StatBlock
from wyrdlog.games.fifth.stat_blocks.defences import defences_of, regeneration
from wyrdlog.games.fifth.stat_blocks.items import Item, items_of, names_for
from wyrdlog.games.fifth.stat_blocks.reading import ALL_OF_IT, THE_REST, Reading
from wyrdlog.games.fifth.stat_blocks.sheet_numbers import numbers_of
from wyrdlog.games.fifth.stat_blocks.spells import SpellReader, casting_numbers
from wyrdlog.games.fifth.stat_blocks.wording import simplified

MOST_ACTIONS = 200
LEGENDARY = "legendary"
USUAL_LEGENDARY_USES = 3

_LEGENDARY_USES = re.compile(
    r"legendary action uses: ([1-9])|can take ([1-9]|one|two|three|four|five) legendary action"
)


def foe_of(block: StatBlock, game: str, spell_names: Iterable[str], unused: NoteUnused) -> Foe:
    maker = _Maker(block, SpellReader(spell_names), unused)
    maker.read_all()
    actions, allowances = tuple(maker.actions.values()), tuple(maker.allowances.values())
    return Foe(block.name, game, maker.numbers, actions=actions, allowances=allowances)


class _Maker:
    def __init__(self, block: StatBlock, spells: SpellReader, unused: NoteUnused) -> None:
        self.block, self.spells, self.unused = block, spells, unused
        self.numbers = dict([*numbers_of(block, self.note), *defences_of(block, self.note)])
        self.items = items_of(block.passages[:MOST_ACTIONS])
        self.has_magic_weapons = any("weapon attacks are magical" in item.text for item in self.items)
        self.actions: dict[str, Action] = {}
        self.allowances: dict[str, Allowance] = {}
        self.parts: list[routines.Part] = []
        self.unread: dict[str, Item] = {}
        self.free_spells: list[str] = []
        """Those that are cast without a slot."""

    def note(self, what: str, which: str) -> None:
        self.unused(what, f"{self.block.name}, {which}")

    def read_all(self) -> None:
        self.numbers |= self._casting_numbers()
        for item in self.items:
            if not item.title.name:
                self.note("actions with no name", item.text[:40])
            elif not (item.kind == LEGENDARY and _LEGENDARY_USES.search(item.text)):
                self._read(item)
        self._read_routines()
        self._label_free_spells()
        self._report()

    def _casting_numbers(self) -> dict[str, int]:
        """The spell numbers of one passage. It prefers a passage that states a DC, and then one called Spellcasting."""
        items = [item for item in self.items if "spellcasting" in f"{plain(item.title.name)} {item.text}"]
        items.sort(key=lambda item: ("save dc" not in item.text, "spellcasting" not in plain(item.title.name)))
        return next(filter(None, (casting_numbers(item.text, self.block) for item in items)), {})

    def _read(self, item: Item) -> None:
        name = item.title.name
        if self._read_spells(item):
            return
        if plain(name) == aids.LEGENDARY_RESISTANCE:
            item = item._replace(kind="trait")  # so that the stunned can use it
        elif item.kind == "trait":
            self._read_trait(item)
            return
        text = re.sub(r"^trigger: .{1,300}? response[:,] ", "", item.text)
        reading = aids.read(name, item.text) or rolls.read(name, text, self.has_magic_weapons)
        if not reading and (reading := rolls.read(name, item.figures, self.has_magic_weapons)):
            reading.leave(THE_REST if len(text.split()) > 4 else "")
        action = self._add_read(item, reading or Reading(leaves=[ALL_OF_IT]))
        if action and not reading:
            self.unread[plain(action.name)] = item._replace(text=text)

    def _add_read(self, item: Item, reading: Reading) -> Action | None:
        action = self._add(self._action(item, reading))
        if action and item.kind in ("action", "bonus") and "multiattack" not in plain(action.name):
            self.parts.append(routines.Part(action, reading.needs_a_hold))
        return action

    def _read_trait(self, item: Item) -> None:
        numbers = regeneration(item.text)
        self.numbers |= numbers
        if not numbers:
            self.note("traits, which are listed by name only", item.title.name)
        has_more = numbers and re.search(r" and isn't|holy water| unless ", item.text)
        self._add(Action(item.title.name, kind="trait", leaves="what else stops it" if has_more else ""))

    def _read_spells(self, item: Item) -> bool:
        """Add the spells that an item lists or casts, and say whether it has any."""
        if "spellcasting" in f"{plain(item.title.name)} {item.text}" and (
            listed := list(self.spells.listed(item.text, self.numbers.get("level", 1)))
        ):
            for spell, allowance, is_free in listed:
                self._add_spell(spell, item, is_free)
                self._allow(allowance)
            return True
        casting = self.spells.cast(item.text)
        if not casting or (item.kind == "trait" and "spellcasting" not in plain(item.title.name)):
            return False
        first, is_one = casting.spells[0], len(casting.spells) == 1
        action = self._action(item, casting.reading)
        if is_one and plain(first.name) == plain(action.name):
            self._add_spell(first.action(action.costs, action.leaves)._replace(kind=action.kind), item)
            return True
        if item.kind != "trait":
            self._add_read(item, casting.reading)
        if item.kind == "trait" or not is_one:
            for choice in casting.spells:
                self._add_spell(choice.action(action.costs), item)
        return True

    def _add_spell(self, spell: Action, item: Item, is_free: bool = True) -> None:
        own = casting_numbers(item.text, self.block).get("spell_dc") if "spell save dc" in item.text else None
        if own and own != self.numbers.get("spell_dc"):
            spell = _leaving(spell, f"its DC is {own}")
        if plain(spell.name) in self.actions:
            self.note("second ways to cast a spell", spell.name)
        elif self._add(spell) and is_free and spell.is_in_the_book:
            self.free_spells.append(plain(spell.name))

    def _read_routines(self) -> None:
        """Read what uses other actions, now that all of those are known."""
        for key, item in self.unread.items():
            others = [part for part in self.parts if plain(part.action.name) != key]
            if reading := routines.read(item.text, others, "multiattack" in key):
                self.actions[key] = self._action(item, reading)._replace(name=self.actions[key].name)

    def _action(self, item: Item, reading: Reading) -> Action:
        title, costs = item.title, []
        if item.kind == LEGENDARY:
            costs.append(Cost(LEGENDARY, title.legendary_cost))
            self._allow_legendary_uses()
        if title.allowance:
            costs.append(Cost(title.allowance.thing))
            self._allow(title.allowance)
        reading.leave(*title.notes)
        is_aimed = any(line[0] != "self" for line in reading.lines)
        return Action(title.name, tuple(reading.lines), tuple(costs), item.kind, reading.summary(), is_aimed)

    def _allow(self, allowance: Allowance | None) -> None:
        if allowance:
            self.allowances.setdefault(allowance.thing, allowance)

    def _allow_legendary_uses(self) -> None:
        if LEGENDARY not in self.allowances:
            rules = [simplified(self.block.legendary_rules), *(item.text for item in self.items)]
            found = _LEGENDARY_USES.search(" ".join(rules))
            if not found:
                self.note(f"numbers of legendary actions, taken to be {USUAL_LEGENDARY_USES}", "none is given")
            uses = routines.COUNTS[found[1] or found[2]] if found else USUAL_LEGENDARY_USES
            self._allow(Allowance(LEGENDARY, uses, "turn"))

    def _add(self, action: Action) -> Action | None:
        if len(self.actions) == MOST_ACTIONS:
            return None
        name = next(name for name in names_for(action.name, action.kind) if plain(name) not in self.actions)
        self.actions[plain(name)] = action._replace(name=name)
        return self.actions[plain(name)]

    def _label_free_spells(self) -> None:
        """Label the spells that need --free, since the book would charge a slot to a foe who has slots."""
        if any(re.fullmatch(r"slot\d", thing) for thing in self.allowances):
            for key in self.free_spells:
                self.actions[key] = _leaving(self.actions[key], "it needs no slot, so add --free")

    def _report(self) -> None:
        for action in self.actions.values():
            if action.leaves and (action.lines or action.is_in_the_book or action.kind == "trait"):
                self.note("parts of actions", f"{action.name}: {action.leaves}")
            elif action.leaves:
                self.note("spells not as in the book" if action.kind == "spell" else "whole actions", action.name)
        for what, which in self.block.unused:
            self.note(what, which)
        if len(self.actions) == MOST_ACTIONS or len(self.block.passages) > MOST_ACTIONS:
            self.note(f"actions past the first {MOST_ACTIONS}", "its last")


def _leaving(action: Action, label: str) -> Action:
    return action._replace(leaves="; ".join(filter(None, [action.leaves, label])))
