"""Using an action in fifth edition: what the book says of it, its slot, and the level that it is cast at."""

import re
import shlex
from collections.abc import Iterator

from wyrdlog import gamekit as kit
from wyrdlog.games.fifth import book
from wyrdlog.games.fifth.sheet import HIGHEST_SLOT, SLOTS, Sheet, is_2014

HARMFUL = re.compile(r"(\S+x )?(attack|save|hit|kill|wither) ")
UNTIMED = ("", "until dispelled", "special")
FOR_A_CHOICE = re.compile(r"(?:([\w-]+): )?(.+)")
TYPE_CHOSEN = " --type {choice}"


def cantrip_dice(level: int) -> int:
    return 1 + sum(level >= step for step in (5, 11, 17))


def prepare(who: Sheet, rules: kit.HouseRules, action: kit.Action, casting: kit.Casting) -> kit.Prepared:
    """An action with its lines and costs. Any that costs a slot is a spell, so is magical and can be cast higher."""
    entry = book.entry(action.name) if action.is_in_the_book else book.Entry()
    is_a_feature = action.is_in_the_book and entry.level is None
    of_its_class = {"level": action.level} if is_a_feature and action.level else {}
    own_level = entry.level or next((SLOTS[cost.thing] for cost in action.costs if cost.thing in SLOTS), 0)
    level = casting.level or (own_level if is_a_feature else max(action.level, own_level))
    if casting.level and not 0 < own_level <= level <= HIGHEST_SLOT:
        if not own_level:
            raise kit.Refusal(f"{action.name} takes no slot, so it has no level to cast at.", "Leave out --level.")
        raise kit.Refusal(f"{action.name} is cast at levels {own_level} to {HIGHEST_SLOT}.", "Give one of those.")
    costs = [cost._replace(thing=f"slot{level}") if cost.thing in SLOTS else cost for cost in action.costs]
    if action.is_in_the_book:
        costs += _costs_in_the_book(who, action, entry, level, casting)
        in_the_book = _as_in_the_book(action.name, entry, casting, level)
        lack = f"where it comes from, since {who.name} carries none" * (entry.is_an_item and not costs)
        action = in_the_book._replace(leaves="; ".join(filter(None, [in_the_book.leaves, action.leaves, lack])))
    elif casting.choice:
        raise _no_choice(action.name)
    is_a_spell = bool(own_level) or action.kind == "spell"
    is_a_riposte = action.kind == "reaction" and any(HARMFUL.match(" ".join(line)) for line in action.lines)
    return kit.Prepared(
        action._replace(costs=tuple(costs)),
        {"slot": level, "cantrip": cantrip_dice(who.level), "edition_2014": is_2014(rules), **of_its_class},
        ("--magical",) if is_a_spell else (),
        level if level > own_level else 0,
        is_a_spell,
        follows_the_blow=entry.follows_the_blow or is_a_riposte,
    )


def _costs_in_the_book(
    who: Sheet, action: kit.Action, entry: book.Entry, level: int, casting: kit.Casting
) -> Iterator[kit.Cost]:
    """A feature costs any count of its name. A spell costs a slot, unless it has daily uses or they have no slots."""
    if entry.level is None:
        things = (*who.counts, *(item.name for item in who.items.values()))
        is_counted = entry.is_an_item and (who.items or action.name in who.actions)  # and so can run out
        things += (kit.plain(action.name),) if is_counted else ()
        for thing in [thing for thing in things if is_called(thing, action.name)][:1]:
            yield kit.Cost(thing, (entry.costs_the_amount and casting.amount) or 1)
        return
    is_paid_for = any(cost.thing in SLOTS or cost.thing == kit.plain(action.name) for cost in action.costs)
    if level and SLOTS.keys() & who.counts.keys() and not is_paid_for:
        yield kit.Cost(f"slot{level}")


def is_called(thing: str, name: str) -> bool:
    """Whether two names have the same letters or words, as `Potion of Healing (Greater)` has those of the book's."""
    ours, theirs = (re.findall(r"[^\W_]+", kit.plain(text)) for text in (thing, name))
    return "".join(ours) == "".join(theirs) or sorted(ours) == sorted(theirs)


def _as_in_the_book(name: str, entry: book.Entry, casting: kit.Casting, level: int) -> kit.Action:
    choice, lines = _chosen(name, entry, casting), []
    for line in entry.lines:
        only_for, rest = FOR_A_CHOICE.findall(line)[0]
        if only_for in ("", choice) and not ("{choice}" in rest and choice and choice not in entry.choices):
            lines.append(rest.replace("{choice}", choice) if choice else rest.replace(TYPE_CHOSEN, ""))
    leaves, is_aimed = entry.leaves or "all that it does" * (not lines), entry.aimed or any(map(HARMFUL.match, lines))
    lines += _reminder(name, entry, lines)
    if level >= entry.no_concentration_from:
        lines = [line.replace(" --concentration", "") for line in lines]
    kind = entry.kind if entry.level is None else "spell"
    return kit.Action(name, tuple(tuple(shlex.split(line)) for line in lines), (), kind, leaves, is_aimed)


def _chosen(name: str, entry: book.Entry, casting: kit.Casting) -> str:
    """The choice that a spell is cast with. One that is only of a damage type may be left open."""
    if casting.choice and not entry.choices:
        raise _no_choice(name)
    if casting.choice:
        return kit.pick_text(casting.choice, entry.choices, f"choice for {name} called")
    usual = (casting.is_on_foes and entry.usual_on_foes) or entry.usual
    parts = [FOR_A_CHOICE.findall(line.replace(TYPE_CHOSEN, ""))[0] for line in entry.lines]
    if usual or not any(only_for or "{choice}" in rest for only_for, rest in parts):
        return usual
    choices = kit.listed(entry.choices, "or", 30)
    raise kit.Choice(f"{name} is a choice.", f"Add --choose, with {choices}.", [["--choose", c] for c in entry.choices])


def _no_choice(name: str) -> kit.Refusal:
    return kit.Refusal(f"{name} has nothing to choose.", "Leave out --choose.")


def _reminder(name: str, entry: book.Entry, lines: list[str]) -> list[str]:
    """An effect that keeps a spell's duration and concentration, where none of its lines does."""
    terms = [] if entry.lasts in UNTIMED else [f"--for {entry.lasts}"]
    terms += ["--concentration"] * entry.concentration
    clocks = [line for line in lines if "--for" in line or ("--ends-" in line and not entry.concentration)]
    is_kept = any("--concentration" in line or not entry.concentration for line in clocks)
    if is_kept or not terms:
        return []
    return [f"{'self ' if lines or entry.on_self else ''}effect {shlex.quote(name)} {' '.join(terms)}"]


BOOK = kit.Book[Sheet](lambda: [*book.feature_names(), *book.spell_names()], prepare, book.monster_names, book.foe)
