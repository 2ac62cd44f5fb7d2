"""Actions in words: the sentence for each of their events, their rows on a sheet, and what a foe can do."""

from collections.abc import Iterator
from typing import Any

from wyrdlog.ledger.events import actions
from wyrdlog.ledger.events.actions import Action, ActionKind
from wyrdlog.projections.character import Character
from wyrdlog.rules.common.actions.costs import can_pay
from wyrdlog.rules.common.actions.text import attack_in_words, line_in_words, note_in_words
from wyrdlog.rules.game import text_of
from wyrdlog.rules.game_text import Change, Row, Sentences, Text, says, tells
from wyrdlog.wording import sentence

PLAIN_TEXT = Text[Any]()
LABELS: dict[ActionKind, str] = {
    "action": "Actions",
    "bonus": "Bonus",
    "reaction": "Reactions",
    "legendary": "Legendary",
    "spell": "Can cast",
    "trait": "Traits",
}


def in_full(action: Action, text: Text[Any] = PLAIN_TEXT) -> str:
    """An action with its costs and lines, such as `Bind (ki): Wis save against 15; then restrained`."""
    if action.attack and action.is_only_an_attack:
        return attack_in_words(action.attack)
    notes = [
        text.amount_of(*cost) if cost.amount > 1 else text.counts.get(cost.thing, cost.thing) for cost in action.costs
    ]
    notes += [f"level {action.level}"] if action.level else []
    lines = "; ".join(map(line_in_words, action.lines))
    leaves = action.lines and action.leaves and f" [left to the table: {note_in_words(action.leaves)}]"
    return action.name + (f" ({', '.join(notes)})" if notes else "") + (lines and f": {lines}") + (leaves or "")


def rows(who: Character) -> Iterator[Row]:
    """Saved attacks share a row, as do the actions of one kind that have no lines. Any other has its own."""
    if attacks := [action for action in who.actions.values() if action.is_only_an_attack]:
        yield Row("Attacks", "; ".join(map(in_full, attacks)))
    for kind, label in LABELS.items():
        theirs = [action for action in who.actions.values() if action.kind == kind and not action.is_only_an_attack]
        texts = [in_full(action, text_of(who)) for action in theirs if action.lines]
        texts += filter(None, [", ".join(in_full(action, text_of(who)) for action in theirs if not action.lines)])
        yield from (Row("" if at else label, text) for at, text in enumerate(texts))


def on_their_turn(who: Character) -> list[str]:
    """The name of each action that someone could use in their own turn, marked if its cost cannot be met."""
    theirs = (action for action in who.actions.values() if action.kind in ("action", "bonus", "spell"))
    return [action.name if can_pay(who, action.costs) else f"{action.name} (spent)" for action in theirs]


@tells(actions.Learned)
def learned(event: actions.Learned, at: Change[Character]) -> str:
    as_an_attack = "the attack " * event.action.is_only_an_attack
    return sentence(f"{at.name} learns {as_an_attack}{in_full(event.action, text_of(at.now))}")


@tells(actions.ActionUsed)
def action_used(event: actions.ActionUsed, at: Change[Character]) -> str:
    level = f", at level {event.level}" if event.level else ""
    deed = f"{at.name} {'reacts with' if event.is_a_reaction else 'uses'} {event.name}{level}"
    deed += ", but the spell is lost" * event.is_lost
    return Sentences(f"{deed}.", event.leaves and sentence(f"Left to the table: {note_in_words(event.leaves)}"))


says(actions.Armed, lambda event, at: f"Armed with {attack_in_words(at.now.attacks[event.name])}.", runs_on=True)
says(actions.Forgot, lambda event, at: f"{at.name} no longer has {event.name}.")
