"""What a seat may write. The line is parsed on no more than players know, and what it parses to is checked."""

from dataclasses import replace

from wyrdlog.app.access.seats import Seat, characters_of, seat_named
from wyrdlog.app.parsing import grammar, last, lines, values
from wyrdlog.app.parsing.commands import parse_command
from wyrdlog.app.parsing.forms import Rolling
from wyrdlog.app.parsing.shorthand import AnyAttack
from wyrdlog.ledger import notation
from wyrdlog.projections.character import Character
from wyrdlog.projections.queries.history_view import HistoryView
from wyrdlog.projections.roster import Roster
from wyrdlog.projections.state import State
from wyrdlog.refusal import BadUsage, Refusal
from wyrdlog.rules.campaign import Campaign
from wyrdlog.rules.command import Command
from wyrdlog.rules.command_codec import parts_of
from wyrdlog.rules.common.actions.use import Use
from wyrdlog.rules.common.counts import Spend, thing_called
from wyrdlog.rules.common.record import Dispute, Roll
from wyrdlog.rules.each import Each
from wyrdlog.rules.fields import Form, Kind, fields_of
from wyrdlog.rules.live_dice import WHO_ROLLS
from wyrdlog.wording import listed

LONGEST_LINE = 300
LARGEST_BONUS = 10
VERBS = ("roll", "check", "save", "attack", "spend", "dispute")
"""The verbs that a seat has. Their options are the GM's, unless they are declared `for_seats`."""
ASK = "Ask the GM to record it."


class Forbidden(Refusal):
    """Whoever sent this may not do it."""


def seat_for(player: str, state: State) -> Seat:
    if seat := seat_named(player, state):
        return seat
    raise Forbidden(f"No one called '{player}' has a seat.", "Ask the GM to name you as a character's player.")


def permitted(campaign: Campaign, seat: Seat, line: str) -> tuple[Command, Rolling]:
    """Parse a seat's line, or refuse it."""
    if len(line) > LONGEST_LINE:
        raise BadUsage(f"A seat's line may have {LONGEST_LINE} characters at most.", "Shorten it.")
    verb, *words = lines.spelled_out(lines.split(line)) or [""]
    if (verb := verb.lower()) not in VERBS:
        raise Forbidden(f"A seat can only {', '.join(VERBS[:-1])} and dispute.", ASK)
    state = _with_foes_in_sight(campaign.view(for_players=True))
    theirs = {who.id: who for who in characters_of(seat, state)}
    if not theirs:
        raise Forbidden("This seat has no character.", "Ask the GM for a new link.")
    command, extras = parse_command(verb, words, state)
    if extras.faces and WHO_ROLLS.under(state.rules) == "auto":
        raise Forbidden("At this table the program rolls the dice.", "Send it without any.")
    if command.verb() == "hit":
        _check_is_a_saved_attack(command, theirs, state)
        return command, extras
    if isinstance(command, Use):
        _check_is_their_own_attack(command, theirs, words, state)
        return command, extras
    if isinstance(command, Roll) and not command.owner:
        command = command.but(owner=next(iter(theirs)))
    if len(parts_of(command)) > 1 or not _is_by(command, theirs):
        raise Forbidden(f"This seat acts only as {listed(who.name for who in theirs.values())}.", ASK)
    _check_options(command, words)
    _check_others(command, state)
    if isinstance(command, Dispute):
        command = last.resolved(command, lambda: campaign.history, for_players=True)
        _check_is_open(campaign.view(for_players=True), command.place)
    if isinstance(command, Spend):
        who = theirs[command.who[0]]
        if thing_called(who, command.thing) not in who.spendable(in_a_fight=bool(state.fight)):
            raise Forbidden(f"{who.name} has no {command.thing} to spend.", ASK)
    command.check_reason(extras.why)
    return command, extras


def _with_foes_in_sight(players: HistoryView) -> State:
    """The players' state, with each foe in sight as a blank sheet with a name. A seat knows of no other NPC."""
    state = players.state()
    return replace(state, characters=Roster([*state.characters.values(), *players.foes_in_sight()]))


def _is_by(command: Command, theirs: dict[str, Character]) -> bool:
    if isinstance(command, Each):
        return len(command.who) == 1 and command.who[0] in theirs
    return command.owner in theirs if isinstance(command, Roll) else isinstance(command, Dispute)


def _check_options(command: Command, words: list[str], *more: type[Form]) -> None:
    """Check the options that were typed. Those that come from a saved attack are the GM's own."""
    given = grammar.sort(command.verb(), words, (type(command), Rolling, *more)).options.keys()
    allowed = {values.flag(field) for field in fields_of(type(command)) if getattr(field.spelling, "for_seats", False)}
    if refused := given - allowed - {"--why", "--dice", "--with"}:
        raise Forbidden(f"Only the GM can use {listed(sorted(refused))}.", ASK)
    bonus = notation.parse(str(getattr(command, "bonus", 0)))
    if "--bonus" in given and max(map(abs, notation.extremes(bonus))) > LARGEST_BONUS:
        raise Forbidden(f"A seat's bonus may be {LARGEST_BONUS} at most, either way.", ASK)


def _check_is_a_saved_attack(hit: Command, theirs: dict[str, Character], state: State) -> None:
    """In a game with no attack roll, `attack` parses to a `hit`. It must be just what the GM saved, on one foe."""
    targets = [who.name for who in state.characters.among(hit.named(Kind.NAMES)) if who.npc]
    saved = (
        parse_command("attack", [who.name, target, f"--with={attack}"], state)[0]
        for who in state.characters.among(hit.named(Kind.SOURCE) & theirs.keys())
        for attack, action in who.actions.items()
        for target in targets
        if who.status == "alive" and action.is_only_an_attack
    )
    if hit.but(plus=()) not in saved:
        raise Forbidden("A seat can only make its own saved attack, on a foe in the fight.", ASK)


def _check_is_their_own_attack(use: Use, theirs: dict[str, Character], words: list[str], state: State) -> None:
    """A saved attack with a cost or more lines parses to a `use`. It is held to the same rules as any other."""
    if not _is_by(use, theirs):
        raise Forbidden(f"This seat acts only as {listed(who.name for who in theirs.values())}.", ASK)
    if use.action not in theirs[use.who[0]].attacks or not all(who.npc for who in state.characters.among(use.targets)):
        raise Forbidden("A seat can only make its own saved attack, on a foe in the fight.", ASK)
    _check_options(parts_of(use.steps[0].command)[0], words, AnyAttack, Use)


def _check_others(command: Command, state: State) -> None:
    for who in state.characters.among(command.named(Kind.NAME)):
        if command.verb() == "attack" and not who.npc:
            raise Forbidden("A seat can only attack a foe in the fight.", ASK)
        if command.verb() != "attack" and who.npc:
            raise Forbidden(f"Only the GM can change {who.name}'s sheet.", ASK)


def _check_is_open(view: HistoryView, number: int) -> None:
    try:
        view.replayed(number)
    except Refusal:  # the same words for a secret entry as for none
        raise Refusal(f"There is no entry {number} to dispute.", "Choose one from the story.") from None
