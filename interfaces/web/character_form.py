"""The form that adds or edits a character. It is made from what their game declares, so every game has one."""

from collections.abc import Callable, Sequence
from contextlib import suppress

from wyrdlog.app.parsing.commands import parse_command
from wyrdlog.app.parsing.game_files import game_words
from wyrdlog.games import registry
from wyrdlog.interfaces.web.form_parts import Control, Link, PageForm, in_words, plainly
from wyrdlog.ledger.notation import faces_of
from wyrdlog.projections.character import Character, sheet_type
from wyrdlog.projections.state import State
from wyrdlog.refusal import Refusal
from wyrdlog.rules.common.newcomers import Add
from wyrdlog.rules.common.numbers import bounds_of
from wyrdlog.rules.dice import Face, FunctionDice
from wyrdlog.rules.game import game_named, game_of, working_games
from wyrdlog.rules.turn import Turn
from wyrdlog.wording import quoted

LABELS = {"life": "Which life they are on"}
ROLES = {
    "": "A player's character",
    "npc": "An NPC, whose sheet players never see",
    "minion": "A minion, who dies when brought down",
    "bare": "No sheet: a patron, a ship or a purse",
}
OTHER_NUMBERS = Control("Other numbers", widget="settings")
BELONGINGS = (Link("give", "Give an item"), Link("pool", "Add a pool"), Link("aspect", "Add an aspect"))
ABILITIES = (Link("arm", "Save an attack"), Link("learn", "Learn a spell or action"))


def adding(state: State, game: str) -> PageForm:
    own_game = registry.word_for(state.game)
    add = parse_command("add", ["Someone", *([f"--game={game}"] if game else [])], state)[0]
    assert isinstance(add, Add)
    blank, state, usual = _newcomer(add, state, min)
    is_rolled = {name for name, _ in _newcomer(add, state, max)[2].items() - usual.items()}
    main, rest = list[Control](), list[Control]()
    for name in (held := blank.numbers()):
        own = name.removeprefix("max_")
        starts_full = name != own and usual.get(name) in (None, usual.get(own))
        label = label_of(blank, state, own if starts_full else name) + " now" * (f"max_{name}" in held)
        example = "by dice" if {name, own} & is_rolled else str(usual.get(name, "" if starts_full else held[name]))
        is_rare = f"max_{name}" in held or name in (*blank.harm_numbers, "life")
        (rest if is_rare else main).append(Control(label, f"{name}=", "number", example=example))
    gone = plainly(who.name for who in state.characters.having(lambda who: who.is_gone_for_good and not who.npc))
    controls = [
        Control("Name", is_required=True),
        Control("Player", "--player=", choices=_players(state)),
        Control("Role", "--", "choice", ROLES),
        Control("How many", "--count=", "number", example="1"),
        *(main or [OTHER_NUMBERS._replace(label="Numbers")]),
        *_optional(blank, state, usual=True),
    ]
    games = {word: _title(word) for word in game_words(state) if word != own_game}
    others = [
        Control("Game", "--game=", "choice", {"": game_named(state.game).title} | games, [game], decides="game"),
        *([Control("Takes the place of", "--succeeds=", "choice", {"": "No one"} | gone)] if gone else []),
    ]
    numbers = [*_optional(blank, state), *rest, *[OTHER_NUMBERS] * bool(main)]
    folded = _pools(blank, state) | {"More numbers": numbers, "More options": others}
    help = "Leave a box empty for the game's usual value."
    if blank.comes_from:
        help += f" Or cancel, and drop their file from {blank.comes_from} on the page."
    return PageForm("Add a character", "add", controls, folded, help, "Add", then=_next_steps(blank))


def editing(state: State, who: Character) -> PageForm:
    controls, held = [Control("Name", "name=", values=[who.name], is_required=True)], who.numbers()
    start = f"adjust {quoted(f' {who.name} ')}"
    form = PageForm(f"Edit {who.name}", start, controls, button="Save", is_an_edit=True, subject=who.name)
    if who.is_bare:
        return form._replace(then=BELONGINGS)
    statuses = plainly([who.status, "alive", *who.declarable_statuses(state.rules), "dead", "lost"])
    controls += [
        Control("Player", "player=", choices=_players(state), values=[who.player], is_required=bool(who.player)),
        Control("Status", "status=", "choice", statuses, [who.status]),
    ]
    for name in held:
        value = held[name] if f"max_{name}" in held else who.own_number(name)
        help = f"{held[name]} with effects" if value != held[name] else ""
        number = Control(
            label_of(who, state, name), f"{name}=", "number", values=[str(value)], help=help, is_required=True
        )
        controls.append(number)
    controls += _optional(who, state, usual=True)
    return form._replace(
        folded=_pools(who, state) | {"More numbers": [*_optional(who, state), OTHER_NUMBERS]},
        help=f"{game_of(who).title}. Only what you change is recorded.",
        then=(*_next_steps(who), Link("back" if who.away else "away", "Bring back" if who.away else "Send away")),
    )


def _next_steps(who: Character) -> list[Link]:
    return [link for link in (*ABILITIES, *BELONGINGS) if link.verb not in who.rare_verbs]


def _pools(who: Character, state: State) -> dict[str, list[Control]]:
    """A box for the maximum of each pool that their game knows by name, such as a level of spell slots."""

    def box(thing: str) -> Control:
        most = [str(count.most)] if (count := who.counts.get(thing)) and count.most else []
        return Control(
            label_of(who, state, thing), f"{thing} ", "number", values=most, is_required=bool(most), follows="pool"
        )

    return {heading: [*map(box, things)] for heading, things in who.usual_pools.items()}


def _newcomer(add: Add, state: State, pick: Callable[[Sequence[int]], int]) -> tuple[Character, State, dict[str, int]]:
    """A blank sheet, a state that has its rules, and its numbers if each die showed the face that is picked."""
    game, turn = add.own_game or state.game, Turn(state, FunctionDice(lambda call: Face(pick(faces_of(call.sides)))), 0)
    blank, usual = sheet_type(game)(id="", name=add.name, game=game), {}
    with suppress(Refusal):  # the game has a number that must be given
        usual = add.starting_numbers(turn, blank, {})
    return blank, turn.state, usual


def _optional(who: Character, state: State, usual: bool = False) -> list[Control]:
    """The numbers that a game gives bounds for and a sheet lacks, such as skills, without mere switches.

    They are either the `usual` ones, which are not folded away, or the rest.
    """
    lacking = [name for name, bounds in bounds_of(who, state).items() if name not in who.numbers() and bounds != (0, 1)]
    wanted = [name for name in who.usual_extras if name in lacking] if usual else lacking
    return [
        Control(label_of(who, state, name), f"{name}=", "number", example="if any" * usual)
        for name in wanted
        if usual or name not in who.usual_extras
    ]


def label_of(who: Character, state: State, name: str) -> str:
    """A number's longest name: `hit points` for `hp`."""
    if label := who.label(name, state.rules) or LABELS.get(name):
        return label
    if name.startswith("max_"):
        return f"{label_of(who, state, name.removeprefix('max_'))}, at most"
    longest = "_".join(
        max([part, *(other for other, usual in who.spellings.items() if usual == part)], key=len)
        for part in name.split("_")
    )
    initials = (gauge.label for gauge in who.gauges(state.rules) if gauge.label == longest.upper())
    return next(initials, in_words(longest))


def _players(state: State) -> dict[str, str]:
    return plainly(who.player for who in state.characters.having(lambda who: bool(who.player)))


def _title(word: str) -> str:
    return game_named(word).title if word in registry.installed() and working_games([word]) else in_words(word)
