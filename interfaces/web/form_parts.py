"""What a form at the desk is made of. Each control adds a word or two to an ordinary line: see `static/forms.js`."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Literal, NamedTuple

from wyrdlog.projections.character import Character
from wyrdlog.projections.state import State
from wyrdlog.rules.fields import Setting

Widget = Literal["text", "number", "switch", "choice", "names", "lines", "settings", "changes"]


class Control(NamedTuple):
    label: str
    prefix: str = ""
    """What goes before its value in the line, such as `--bonus=` or `armour=`. For a switch it is the whole word."""
    widget: Widget = "text"
    choices: Mapping[str, str] = {}
    """Each value with its label. For `text` and `changes` they are only suggestions."""
    values: Sequence[str] = ()
    """What it holds as the form opens."""
    help: str = ""
    example: str = ""
    is_required: bool = False
    decides: str = ""
    """The key of the query that it gives, if the rest of the form depends on it."""
    is_a_guess: bool = False
    """The GM did not choose what it holds, so their first tick replaces that."""
    rows: Sequence[Setting] = ()
    """What `changes` holds as the form opens."""
    follows: str = ""
    """The verb of a line of its own, such as `pool`. That is sent after the form's, for the same character."""
    presets: Mapping[str, Mapping[str, str | None]] = {}
    """For each of its choices, what that puts in other controls, by their flags. `None` empties one."""


class Link(NamedTuple):
    """A button that opens the form of another verb."""

    verb: str
    label: str
    help: str = ""


class PageForm(NamedTuple):
    title: str
    start: str
    """The first words of its line."""
    controls: Sequence[Control]
    folded: Mapping[str, Sequence[Control]] = {}
    """The controls that few need, under their headings."""
    help: str = ""
    button: str = "Record"
    is_an_edit: bool = False
    """Only what was changed is sent, so that it overwrites nothing that happened while it was open."""
    then: Sequence[Link] = ()
    """Forms to go on to, for the same character."""
    steps: Sequence[Link] = ()
    """Forms that each write one of its `lines`."""
    subject: str = ""
    """The name of whoever its first words are about."""
    passes_time: bool = False
    """The GM is first told of anyone whom that could harm."""


def plainly(words: Iterable[str]) -> dict[str, str]:
    return {word: word for word in words}


def in_words(name: str) -> str:
    """The label for a name such as `ends-before`, `spell_dc` or `wil`."""
    first, *rest = (word if set(word) & set("aeiouy") else word.upper() for word in name.replace("-", "_").split("_"))
    return " ".join([first[:1].upper() + first[1:], *rest])


def counts_of(who: Character) -> list[str]:
    """Someone's counts, with those that have no maximum, such as money, first."""
    return sorted(who.counts, key=lambda thing: bool(who.counts[thing].most))


def roster(state: State) -> list[Character]:
    """Everyone in play: the fighters in their order, then the party, then NPCs, and the dead last."""
    order = {id: at for at, id in enumerate(state.fight.order if state.fight else ())}
    return sorted(state.characters.values(), key=lambda who: (who.dead, order.get(who.id, len(order)), who.npc))
