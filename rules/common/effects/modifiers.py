"""Reads the CHANGEs of an effect for one character. Any that could do nothing in their game is refused."""

import re
from collections.abc import Collection, Iterable, Sequence

from wyrdlog.ledger import notation
from wyrdlog.ledger.events.effects import Modifier
from wyrdlog.projections.character import Character
from wyrdlog.projections.house_rules import HouseRules
from wyrdlog.projections.names import plain, suggestion
from wyrdlog.refusal import Refusal
from wyrdlog.rules.command import NotApplicable
from wyrdlog.rules.common.bare import require_a_sheet
from wyrdlog.rules.common.effects.rolls import ATTACKED, DAMAGE, ROLLS
from wyrdlog.rules.common.effects.shifts import NUMBER, VALUE, follows
from wyrdlog.rules.common.numbers import number_called
from wyrdlog.rules.fields import Setting
from wyrdlog.rules.game import game_of, mechanics_of
from wyrdlog.wording import hyphenated, listed

MOST_CHANGES = 30
PLURALS = {f"{roll}s": roll for roll in ROLLS}


def read_all(
    who: Character, changes: Sequence[Setting], rules: HouseRules, group: Sequence[Character]
) -> tuple[Modifier, ...]:
    """The changes for one character. In a group of several games, one that suits only another game is skipped."""
    if len(changes) > MOST_CHANGES:
        raise Refusal(f"An effect may have {MOST_CHANGES} changes at most.", "Make it two effects.")
    others = list({other.game: other for other in group if other.game != who.game}.values())
    theirs = [one for one in changes if _fits(who, one, rules) or not any(_fits(other, one, rules) for other in others)]
    if changes and not theirs:
        raise NotApplicable(f"None of that changes anything in {who.name}'s game.", "Leave them out.")
    modifiers = tuple(_read(who, change, rules) for change in theirs)
    _refuse_a_circle([*modifiers, *(modifier for effect in who.effects.values() for modifier in effect.modifiers)])
    return modifiers


def _fits(who: Character, change: Setting, rules: HouseRules) -> bool:
    try:
        return bool(_read(who, change, rules))
    except Refusal:
        return False


def refuse_a_change_in_the_title(who: Character, title: str, rules: HouseRules) -> None:
    """Refuse `Shield AC+5`, which would be a mere reminder of that name."""
    for what, sign, amount in re.findall(r"([\w.]+)([-+])(d?[0-9]\S*)", plain(title)):
        if number_called(who, what.partition(".")[0]) in changeable(who, rules):
            raise Refusal(f"'{what}{sign}{amount}' would be only part of its title.", f"Write {what}{sign}={amount}.")


def rolls_of(who: Character, rules: HouseRules) -> dict[str, Collection[str]]:
    """The rolls that an effect can change for a character, each with the words that can narrow it."""
    rolls = dict(mechanics_of(who).effects.rolls(who, rules))
    return rolls | ({ATTACKED: ()} if "attack" in rolls else {})


def changeable(who: Character, rules: HouseRules) -> list[str]:
    """Every word that a CHANGE for this character can begin with."""
    return [*rolls_of(who, rules), DAMAGE, *mechanics_of(who).effects.words, *_movable(who)]


def rolled_with(who: Character, typed: str, known: Collection[str], roll: str) -> str:
    """The ability, attribute or skill that a word names."""
    word = plain(typed).replace(" ", "-")
    for name in (word, word.replace("_", "-"), number_called(who, word)):
        if name in known:
            return name
    hint = f"Choose from {listed(known, 'or', 30)}." if known else f"Write {roll} alone."
    raise Refusal(f"{who.name} makes no {roll} with '{typed}'.", suggestion(typed, known) or hint)


def _read(who: Character, change: Setting, rules: HouseRules) -> Modifier:
    require_a_sheet(who, "an effect that changes anything")
    on, _, only = change.field.partition(".")
    on, value = PLURALS.get(on, on), hyphenated(change.value.lower())
    game, rolls = mechanics_of(who).effects, rolls_of(who, rules)
    modifier = Modifier(on, "", change.operator, value)  # type: ignore[arg-type]
    if on in rolls:
        modifier = modifier._replace(only=only and rolled_with(who, only, rolls[on], on))
        return _an_edge(who, modifier) if change.operator == "=" else _an_amount(modifier)
    if on == DAMAGE and not only:
        if change.operator == "=":
            raise Refusal("Damage can only be added to or taken from.", f"Write damage+={value}.")
        game.check_damage(value)
        return _an_amount(modifier)
    if on in game.words and not only:
        return _some_words(modifier, game.words[on])
    if (name := number_called(who, change.field)) in _movable(who):
        return _a_number(who, modifier._replace(on=NUMBER, only=name), rules)
    known = changeable(who, rules)
    title, narrowed = game_of(who).title, [f"{roll}.{word}" for roll, words in rolls.items() for word in words]
    if on in (*ROLLS, ATTACKED):
        roll = "attack roll" if on in ("attack", ATTACKED) else on
        cause = f"{who.name}'s game, {title}, has no {roll} that an effect can change."
    else:
        cause = f"An effect cannot change '{change.field}' on {who.name}'s {title} sheet."
    hint = f"{suggestion(on, [*known, *narrowed])} It can change {listed(known, 'or', 40)}.".strip()
    raise Refusal(cause, game.fixed.get(name, hint))


def _movable(who: Character) -> list[str]:
    """The numbers that an effect may move. Those that only count harm, such as failed saves, are not among them."""
    numbers, fixed = who.numbers(), {"life", *mechanics_of(who).effects.fixed}
    return [
        name for name in numbers if name not in fixed and (name not in who.harm_numbers or f"max_{name}" in numbers)
    ]


def _an_amount(modifier: Modifier) -> Modifier:
    notation.parse(modifier.value)
    if modifier.value.startswith("-"):
        raise Refusal(f"{modifier.value} is negative.", f"To take something off, write {modifier.on}-=.")
    return modifier


def _an_edge(who: Character, modifier: Modifier) -> Modifier:
    edges = mechanics_of(who).effects.edges
    word = re.sub(r"\b(adv|dis)\b", lambda short: "advantage" if short[1] == "adv" else "disadvantage", modifier.value)
    if (word := re.sub("[ _]", "-", word)) in edges:
        return modifier._replace(value=word)
    others = f", or give one of {listed(edges, 'or')}" if edges else ""
    cause = f"A roll in {game_of(who).title} cannot be set to '{modifier.value}'."
    raise Refusal(cause, f"Write {modifier.on}+=N or {modifier.on}-=N{others}.")


def _some_words(modifier: Modifier, known: Collection[str]) -> Modifier:
    words = [word.strip() for word in modifier.value.split(",") if word.strip()]
    if modifier.operator == "-=" or not words:
        raise Refusal(f"`{modifier.on}` takes a list.", f"Write {modifier.on}={next(iter(known))}.")
    for word in words:
        if word not in known:
            hint = suggestion(word, known) or f"Choose from {listed(known, 'or', 40)}."
            raise Refusal(f"`{modifier.on}` does not take '{word}'.", hint)
    return modifier._replace(operator="=", value=",".join(dict.fromkeys(words)))


def _a_number(who: Character, modifier: Modifier, rules: HouseRules) -> Modifier:
    name, found = modifier.only, VALUE.fullmatch(modifier.value.replace(" ", ""))
    if not found or ((found[2] or found[3]) and modifier.operator != "="):
        hint = f"Write {name}+=2, {name}-=1, {name}=15, or a number and a modifier, as in ac=13+dex."
        raise Refusal(f"'{modifier.value}' is not a value for {name}.", hint)
    can_be_negative = mechanics_of(who).bounds(who, rules).get(name, (0, 0))[0] < 0
    if (sign := found[1][0]) in "+-" and not (modifier.operator == "=" and sign == "-" and can_be_negative):
        hint = f"To change it by that much, write {name}{sign}={found[1][1:]}."
        raise Refusal(f"'{name}{modifier.operator}{modifier.value}' has its sign in the wrong place.", hint)
    added = found[2] and number_called(who, found[2])
    if added and who.modifier_called(added) is None:
        known = [word for word in who.numbers() if who.modifier_called(word) is not None]
        raise Refusal(f"{who.name} has no modifier called '{added}'.", f"Choose from {listed(known, 'or', 40)}.")
    return modifier._replace(value=f"{found[1]}+{added}" if added else found[0])


def _refuse_a_circle(modifiers: Iterable[Modifier]) -> None:
    followers = {modifier.only: followed for modifier in modifiers if (followed := follows(modifier))}
    for name, followed in followers.items():
        if followed in followers:
            cause = f"{name} cannot follow {followed}, which itself follows a modifier."
            raise Refusal(cause, "Give one of them as a plain number.")
