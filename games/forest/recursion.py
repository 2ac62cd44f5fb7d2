"""Death and return: the Marks that come through it, the Doom save, Recursion, and the Echo bank."""

from collections.abc import Iterable
from typing import Annotated, Literal

from wyrdlog import gamekit as kit
from wyrdlog.games.forest import conditions, events
from wyrdlog.games.forest.d20 import AVERAGE, EdgeOptions, test
from wyrdlog.games.forest.events import Attribute, MarkKind
from wyrdlog.games.forest.recovery import regain
from wyrdlog.games.forest.sheet import FIRST_WATCH, MOST_ECHOES, Sheet

ECHO_EXPIRY = kit.HouseRule(
    "echo-expiry",
    ("first-watch", "at-recursion"),
    "when an old Echo fades",
    labels=("As the first Watch after the Recursion ends", "At the Recursion itself"),
)
FADES_AT = 2
"""The number of Recursions at which an Echo fades."""
LOW_DOOM = range(1, 4)
IDENTITY_MARKS = ("vow", "scar", "knot")

Now = Annotated[bool, kit.Option("Do not wait for the next session.", is_usual=True)]
Chosen = Annotated[
    str,
    kit.Word(
        "TEXT",
        kit.Kind.PROSE,
        offers=lambda who: [item.name for item in who.lost_items.values()],
        label="Which item or Mark, or what they saw",
    ),
]
Kept = Annotated[
    kit.Ref | None,
    kit.Option(
        "The one possession that they keep, beside what they wear.",
        "ITEM",
        kit.Kind.ITEM,
        offers=lambda who: [item.name for item in who.items.values() if not item.worn],
        is_usual=True,
    ),
]


def refuse_unless_due(turn: kit.Turn, who: Sheet, now: bool) -> None:
    name = kit.quoted(who.name)
    if who.lost:
        cause = f"{who.name} is lost for good."
        raise kit.NotApplicable(cause, "Add a successor: `$next`.", next=f"add NAME --succeeds {name}")
    if not who.dead:
        raise kit.NotApplicable(f"{who.name} is not dead.", "A Recursion follows a death.")
    if who.minion:
        cause = f"{who.name} is a minion, and simply dies."
        raise kit.NotApplicable(cause, "Clear them away with `$next`.", next=f"retire {name}")
    if turn.state.in_session and who.died_this_session and not now:
        cause = f"{who.name} died in this session, so the Recursion waits for the next."
        raise kit.Refusal(cause, "If all agree to settle it at once: `$next`.", next=f"recurse {name} --now")


def begin_new_life(
    turn: kit.Turn, who: Sheet, attributes: dict[Attribute, int], vitality: int, lost_items: Iterable[str], cured: int
) -> None:
    """Begin a new life, as every kind of Recursion does. Conditions end, up to the `cured` level."""
    turn.emit(events.Recursed(who=who.id, attributes=attributes, vitality=vitality, lost_items=tuple(lost_items)))
    conditions.end(turn, who, *[name for name in who.conditions if conditions.level_of(name) <= cured])
    for id, held in list(who.consequences.items()):
        if held.severity != "extreme":
            turn.emit(kit.ConsequenceCleared(who=who.id, consequence=id))
    if ECHO_EXPIRY.under(turn.state.rules) == "at-recursion":
        fade(turn, who)
    if not who.npc:
        is_full = len(who.echo_ages) >= MOST_ECHOES
        turn.emit(events.EchoForgone(who=who.id) if is_full else events.EchoBanked(who=who.id))
    turn.emit(kit.TimerStarted(who=who.id, timer=FIRST_WATCH, seconds=kit.WATCH))


def fade(turn: kit.Turn, who: Sheet) -> None:
    if old := sum(age >= FADES_AT for age in who.echo_ages):
        turn.emit(events.EchoesFaded(who=who.id, echoes=old))


def end_first_watch(turn: kit.Turn, who: Sheet) -> None:
    turn.emit(events.FirstWatchEnded(who=who.id))
    fade(turn, who)


def spend(turn: kit.Turn, who: Sheet, echoes: int, on: str, at_any_time: bool = False) -> None:
    """Spend Echoes. Unless `at_any_time`, that must be in the first Watch after a Recursion."""
    if len(who.echo_ages) < echoes:
        raise kit.Refusal(
            f"That costs {kit.counted(echoes, 'Echo', 'Echoes')}, and {who.name} has {len(who.echo_ages)}.",
            "One gained elsewhere is recorded by `$next`.",
            next=f"adjust {kit.quoted(who.name)} echoes+=1",
        )
    if not at_any_time and FIRST_WATCH not in who.timers:
        cause = f"That spend is for the first Watch after a Recursion, and {who.name} is not in it."
        raise kit.Refusal(cause, "If it was made in time, put it in its place with `$next`.", next="insert")
    turn.emit(events.EchoesSpent(who=who.id, echoes=echoes, on=on))


def required(text: str, who: Sheet, spend: str) -> str:
    if not text:
        cause = "That spend needs to say what it is for."
        raise kit.Refusal(cause, "Add it: `$next`.", next=f"echo {kit.quoted(who.name)} {spend} TEXT")
    return text


def refuse_text(turn: kit.Turn, text: str, spend: str) -> None:
    if text and turn.at_table:
        raise kit.Refusal(f"An Echo spent on {spend} takes no text.", "Leave it out, or keep it with --why.")


def recall_item(turn: kit.Turn, who: Sheet, text: str) -> None:
    spend(turn, who, 1, "item")
    lost = [(item.name, id) for id, item in who.lost_items.items()]
    id = kit.pick_by_any_word(required(text, who, "item"), lost, "lost item called", "Nothing was lost at this death.")
    item = who.lost_items[id]
    turn.emit(events.ItemRecalled(who=who.id, item=id))
    kit.gain_item(turn, who, id, item)


def recall_mark(turn: kit.Turn, who: Sheet, text: str, kinds: Iterable[str], what: str) -> None:
    lost = [(mark.text, mark) for mark in who.marks if mark.lost and mark.kind in kinds]
    typed = required(text, who, what)
    mark = kit.pick_by_any_word(typed, lost, f"lost {what} called", "Record a loss with `$next`.", "mark --lost")
    turn.emit(marked(who, mark.kind, mark.text))


class Recurse(EdgeOptions, kit.Each):
    """The Doom save, d20 + Spiritus against 13. They return with 1 Vitality, one Doom fewer, what they
    wore, one thing more, and an Echo; or they are lost for good.

    wyrdlog recurse Mira --keep sword
    """

    tag = "forest.recurse"
    summary = "Return from death"
    rolls = True
    rolls_with = ("save",)
    takes_the_dead = True
    keep: Kept = None
    now: Now = False

    def each(self, turn: kit.Turn, who: Sheet) -> None:
        refuse_unless_due(turn, who, self.now)
        # If a correction takes the item away, they still come back.
        kept = self.keep and (kit.require_item(who, self.keep) if turn.at_table else kit.find_item(who, self.keep))
        edge = self.edge.plus(disadvantages=["minor"]) if who.doom in LOW_DOOM else self.edge
        saved = test(turn, who, "doom", "spiritus", AVERAGE, edge).success
        if saved and who.doom:
            turn.emit(events.DoomSpent(who=who.id))
        if not saved or not who.doom:
            turn.emit(events.Lost(who=who.id))
            return
        kit.end_all_effects(turn, who)
        lost = [id for id, item in who.items.items() if not item.worn and id != kept]
        begin_new_life(turn, who, who.maxima, 1, lost, conditions.SEVERE)


class Echo(kit.Each):
    """In the first Watch of a new life, oldest first. One Echo buys a lost item, d6 Vitality, or what they
    saw as they died; two buy back a lost Vow, Scar or Knot.

    wyrdlog echo Mira item lantern
    """

    tag = "forest.echo"
    summary = "Spend Echoes"
    rolls = True
    on: Annotated[
        Literal["item", "vitality", "knowledge", "mark"], kit.Word("item|vitality|knowledge|mark", label="What it buys")
    ]
    text: Chosen = ""

    def each(self, turn: kit.Turn, who: Sheet) -> None:
        if self.on == "item":
            recall_item(turn, who, self.text)
        elif self.on == "vitality":
            refuse_text(turn, self.text, "Vitality")
            spend(turn, who, 1, self.on)
            regain(turn, who, turn.roll(who, "echo", 6))
        elif self.on == "knowledge":
            fragment = marked(who, "fragment", required(self.text, who, self.on))
            spend(turn, who, 1, self.on)
            turn.emit(fragment)
        else:
            spend(turn, who, 2, self.on)
            recall_mark(turn, who, self.text, IDENTITY_MARKS, "mark")


# Identity Marks, Fragments and Skills


def marked(who: Sheet, kind: MarkKind, text: str, lost: bool = False) -> events.Marked:
    """The event for gaining or losing a Mark, or a refusal if it would change nothing."""
    same = next((mark for mark in who.marks if mark.kind == kind and kit.plain(mark.text) == kit.plain(text)), None)
    if same and same.lost == lost:
        cause = f"{who.name} {'has already lost' if lost else 'already has'} that {kind.title()}."
        raise kit.NotApplicable(cause, "If this is another one, word it differently.")
    return events.Marked(who=who.id, kind=kind, text=same.text if same else text, lost=lost)


class Mark(kit.Each):
    """These come through a Recursion. One recorded as lost can be bought back with Echoes.

    wyrdlog mark Mira vow "Bring my brother home"
    """

    tag = "forest.mark"
    summary = "Record a Vow, Scar, Knot, Fragment or Skill"
    kind: Annotated[MarkKind, kit.Word("vow|scar|knot|fragment|skill")]
    text: kit.Prose
    lost: Annotated[bool, kit.Option("They lose it.")] = False

    def each(self, turn: kit.Turn, who: Sheet) -> None:
        turn.emit(marked(who, self.kind, self.text, self.lost))
