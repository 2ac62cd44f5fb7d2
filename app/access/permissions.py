"""What a seat may record by itself: what the GM has put on its sheet, and what the rules fix.

A line is parsed and judged on no more than players know, so the verdict gives nothing away.
"""

from collections.abc import Collection
from dataclasses import replace
from typing import NamedTuple

from wyrdlog.app import offers
from wyrdlog.app.access.seats import Seat, as_it_is_now, characters_of, seat_named
from wyrdlog.app.parsing import grammar, last, lines, values
from wyrdlog.app.parsing.actions import using
from wyrdlog.app.parsing.commands import parse_command
from wyrdlog.app.parsing.forms import Rolling
from wyrdlog.app.parsing.limits import checked
from wyrdlog.app.verbs.react import HARMFUL
from wyrdlog.ledger import notation
from wyrdlog.projections.character import Character, is_player_character
from wyrdlog.projections.queries.history_view import HistoryView
from wyrdlog.projections.roster import Roster
from wyrdlog.projections.state import State
from wyrdlog.refusal import BadUsage, Refusal
from wyrdlog.rules.campaign import Campaign
from wyrdlog.rules.command import Command, members
from wyrdlog.rules.command_codec import parts_of
from wyrdlog.rules.common.acting import Tending
from wyrdlog.rules.common.actions.use import Use
from wyrdlog.rules.common.counts import Spend, thing_called
from wyrdlog.rules.common.record import Dispute, Roll
from wyrdlog.rules.each import Each
from wyrdlog.rules.fields import Form, Kind, fields_of
from wyrdlog.rules.game import mechanics_of
from wyrdlog.rules.live_dice import WHO_ROLLS
from wyrdlog.wording import listed

LONGEST_LINE = 300
LARGEST_BONUS = 10
VERBS = ("roll", "check", "save", "attack", "use", "cast", "react", "spend", "dispute")
"""The verbs that a seat has, beside its game's own. Their options are the GM's, unless they are marked `for_seats`."""
OPEN_TO_ANY_FOE = ("attack", "hit", "save", "effect")
"""What an action on a foe may begin with. Whether any other line does anything depends on the foe's sheet."""
ASK = "Ask the GM to record it."


class Forbidden(Refusal):
    """Whoever sent this may not do it."""


class LeftToTheGM(Refusal):
    """A seat may do this, but it cannot be played out without the GM."""


class Table(NamedTuple):
    """A campaign as one seat knows it."""

    seat: Seat
    view: HistoryView
    state: State
    """See `known_to_seats`."""
    theirs: dict[str, Character]

    @classmethod
    def of(cls, seat: Seat, campaign: Campaign) -> "Table":
        view = campaign.view(for_players=True)
        return cls.knowing(seat, view, known_to_seats(view))

    @classmethod
    def knowing(cls, seat: Seat, view: HistoryView, state: State) -> "Table":
        return cls(as_it_is_now(seat, state), view, state, {who.id: who for who in characters_of(seat, state)})

    def named_by(self, command: Command) -> list[Character]:
        return self.state.characters.among(command.named(Kind.NAMES, Kind.NAME))


def known_to_seats(players: HistoryView) -> State:
    """The players' state, with each foe in sight as a blank sheet with a name. A seat knows of no other NPC."""
    state = players.state()
    return replace(state, characters=Roster([*state.characters.values(), *players.foes_in_sight()]))


def seat_for(player: str, state: State) -> Seat:
    if seat := seat_named(player, state):
        return seat
    raise Forbidden(f"No one called '{player}' has a seat.", "Ask the GM to name you as a character's player.")


def within_limits(line: str) -> str:
    if len(line) > LONGEST_LINE:
        raise BadUsage(f"A seat's line may have {LONGEST_LINE} characters at most.", "Shorten it.")
    return checked([line])[0]


def verb_and_words(line: str) -> tuple[str, list[str]]:
    verb, *words = lines.spelled_out(lines.split(within_limits(line))) or [""]
    return verb.lower(), words


def permitted(table: Table, verb: str, words: list[str]) -> tuple[Command, Rolling]:
    """Parse a seat's line, or refuse it."""
    state, theirs = table.state, table.theirs
    verbs = [*VERBS, *dict.fromkeys(own for who in theirs.values() for own in mechanics_of(who).offers.seat_verbs)]
    if verb not in verbs:
        raise Forbidden(f"A seat can only {', '.join(verbs[:-1])} and {verbs[-1]}.", ASK)
    if not theirs:
        raise Forbidden("This seat has no character.", "Ask the GM for a new link.")
    command, extras = parse_command(verb, words, state)
    if extras.faces and WHO_ROLLS.under(state.rules) == "auto":
        raise Forbidden("At this table the program rolls the dice.", "Send it without any.")
    if isinstance(command, Roll) and not command.owner:
        command = command.but(owner=next(iter(theirs)))
    if command.verb() == "hit":
        _check_is_a_saved_attack(command, table)
    elif isinstance(command, Use):
        _check_is_their_own_action(command, words, table)
    else:
        command = _checked_ordinary(command, words, table)
    if extras.by:
        raise Forbidden("Only the GM can use --by.", ASK)
    command.check_reason(extras.why)
    return command, extras


def left_to_the_gm(foe: Character) -> LeftToTheGM:
    return LeftToTheGM(f"That cannot be done to {foe.name} from a seat.", ASK)


def _doer(command: Command, table: Table) -> Character:
    """The one character of the seat's who does this."""
    ids = command.who if isinstance(command, Each) else ()
    ids = (command.healer,) if isinstance(command, Tending) else (command.owner,) if isinstance(command, Roll) else ids
    if len(parts_of(command)) > 1 or len(ids) != 1 or ids[0] not in table.theirs:
        raise Forbidden(f"This seat acts only as {listed(who.name for who in table.theirs.values())}.", ASK)
    return table.theirs[ids[0]]


def _checked_ordinary(command: Command, words: list[str], table: Table) -> Command:
    verb, who = command.verb(), None if isinstance(command, Dispute) else _doer(command, table)
    if who and verb not in VERBS and not _is_offered(verb, who, table.state):
        raise Forbidden(f"Only the GM can use `{verb}` for {who.name} now.", ASK)
    given = grammar.sort(verb, words, (type(command), Rolling)).options
    _check_options(given, _for_seats(type(command)) | {"--healer"})
    if (
        "--bonus" in given
        and max(map(abs, notation.extremes(notation.parse(str(vars(command)["bonus"]))))) > LARGEST_BONUS
    ):
        raise Forbidden(f"A seat's bonus may be {LARGEST_BONUS} at most, either way.", ASK)
    if verb == "attack":
        _check_are_foes(table.state.characters.among(command.named(Kind.NAME)))
    elif npc := next((one for one in table.named_by(command) if one.npc), None):
        raise Forbidden(f"Only the GM can change {npc.name}'s sheet.", ASK)
    if isinstance(command, Tending) and len(members(table.state, [*command.subjects()])) > 1:
        raise Forbidden("A seat tends one patient at a time.", ASK)
    if isinstance(command, Dispute):
        command = last.resolved(command, lambda: table.view.history, for_players=True)
        _check_is_open(table.view, command.place)
    if isinstance(command, Spend) and who:
        spendable = who.spendable(in_a_fight=bool(table.state.fight))
        if (thing := thing_called(who, command.thing)) not in spendable:
            if thing in who.numbers():
                raise Forbidden(f"Only the GM can take from {who.name}'s {command.thing}.", ASK)
            raise Forbidden(f"{who.name} has no {command.thing} to spend.", ASK)
    return command


def party_in(state: State) -> list[Character]:
    return [one for one in state.characters.having(is_player_character) if not (one.dead or one.away)]


def _is_offered(verb: str, who: Character, state: State) -> bool:
    own = mechanics_of(who).offers
    return verb in own.seat_verbs and any(move.words[0] == verb for move in own.moves(who, party_in(state), state))


def _for_seats(form: type[Form]) -> set[str]:
    return {values.flag(field) for field in fields_of(form) if getattr(field.spelling, "for_seats", False)}


def _check_options(given: Collection[str], allowed: set[str]) -> None:
    """Check the options that were typed. Those that come from a saved action are the GM's own."""
    if refused := {*given} - allowed - {"--why", "--dice", "--with"}:
        raise Forbidden(f"Only the GM can use {listed(sorted(refused))}.", ASK)


def _check_are_foes(targets: list[Character]) -> None:
    if not all(who.npc for who in targets):
        raise Forbidden("A seat can only attack a foe in the fight.", ASK)


def _check_leaves_no_choice(targets: list[Character]) -> None:
    for who in targets:
        if mechanics_of(who).offers.chooses_how_to_absorb:
            raise left_to_the_gm(who)


def _check_is_a_saved_attack(hit: Command, table: Table) -> None:
    """In a game with no attack roll, `attack` parses to a `hit`. It must be just what the GM saved, on one foe."""
    targets = [who for who in table.named_by(hit) if who.npc]
    saved = (
        parse_command("attack", [who.name, target.name, f"--with={attack}"], table.state)[0]
        for who in table.state.characters.among(hit.named(Kind.SOURCE) & table.theirs.keys())
        for attack, action in who.actions.items()
        for target in targets
        if who.status == "alive" and action.is_only_an_attack
    )
    if hit.but(plus=()) not in saved:
        raise Forbidden("A seat can only make its own saved attack, on a foe in the fight.", ASK)
    _check_leaves_no_choice(targets)


def _check_is_their_own_action(use: Use, words: list[str], table: Table) -> None:
    named = [id for one in use.targets for id in members(table.state, [one])]  # with any repeats
    who, targets = _doer(use, table), table.state.characters.among(named)
    if not (action := offers.actions_of(who).get(use.action)):
        raise Forbidden(f"{use.action} is not on {who.name}'s sheet.", ASK)
    given, allowed = using.sort(words, table.state, use.as_an_attack).options, {"--plus", "--choose"}
    firsts = [parts_of(step.command)[0] for step in use.steps]
    if firsts and firsts[0].verb() == "attack":  # on any other action, --disadvantage would go to the targets' saves
        allowed |= _for_seats(type(firsts[0]))
    if use.level in mechanics_of(who).offers.levels(who, action):
        allowed.add("--level")
    if use.amount and _is_paid_for(use, who, table.state):
        allowed.add("--amount")
    _check_options(given, allowed)
    aimed = [(step, first.verb()) for step, first in zip(use.steps, firsts, strict=True) if step.is_for_others]
    if any(verb in HARMFUL for _, verb in aimed):
        _check_are_foes(targets)
    is_one_attack = any(verb == "attack" and not step.share for step, verb in aimed)
    most = 1 if is_one_attack else mechanics_of(who).offers.most_targets(action, use.level or 0)
    if most and len(named) > most:
        raise Forbidden(f"A seat can aim {use.action} at only {'one' if most == 1 else most}.", ASK)
    if len(named) > len({*named}) and any(not (step.share or step.link) for step, _ in aimed):
        raise Forbidden(f"A seat can aim {use.action} at each target only once.", ASK)
    if foes := [one for one in targets if one.npc]:
        if aimed and aimed[0][1] not in OPEN_TO_ANY_FOE:
            raise left_to_the_gm(foes[0])
        _check_leaves_no_choice(foes if any(verb == "hit" for _, verb in aimed) else [])
    if WHO_ROLLS.under(table.state.rules) == "table" and {*named} - table.theirs.keys():
        _check_no_target_rolls({verb for _, verb in aimed}, has_faces="--dice" in given)


def _check_no_target_rolls(verbs: set[str], has_faces: bool) -> None:
    """The action alone decides this, since whether a foe really rolls may hang on their sheet."""
    if verbs & {"save", "check"}:
        cause = "At this table its targets roll their own dice, so the GM records it."
        if has_faces:  # which the GM's line might give to a target
            raise Refusal(cause, "Send it without dice, and you will be asked for yours.")
        raise LeftToTheGM(cause, ASK)


def _is_paid_for(use: Use, who: Character, state: State) -> bool:
    """Whether an action's `--amount` comes out of a count of theirs, point for point."""
    needs_one = any(one.name == use.action and one.needs_an_amount for one in offers.usable(who, state))
    return needs_one and any(cost.amount == use.amount for cost in use.costs)


def _check_is_open(view: HistoryView, number: int) -> None:
    try:
        view.replayed(number)
    except Refusal:  # the same words for a secret entry as for none
        raise Refusal(f"There is no entry {number} to dispute.", "Choose one from the story.") from None
