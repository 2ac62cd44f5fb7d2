"""The shell's status bar: the party, whatever is due, and a few rows of effects. No row is wider than the screen."""

from collections.abc import Iterator

from prompt_toolkit.formatted_text import StyleAndTextTuples
from prompt_toolkit.utils import get_cwidth

from wyrdlog.app.text import fights, sheets
from wyrdlog.app.text.line import inert
from wyrdlog.projections.character import Character, Effect, is_player_character
from wyrdlog.projections.state import State
from wyrdlog.rules.common.effects.text import NO_END, clock, doing, until
from wyrdlog.rules.game import text_of
from wyrdlog.wording import listed

MOST_ROWS_OF_EFFECTS = 4
SCREEN_ROWS_FOR_EACH = 6
BEARERS_NAMED = 3

Row = list[tuple[str, str]]
"""Pieces of text, each after its style."""


def of(state: State, height: int, width: int) -> StyleAndTextTuples:
    present = state.characters.having(lambda who: not who.is_idle)
    room = max(1, min(MOST_ROWS_OF_EFFECTS, height // SCREEN_ROWS_FOR_EACH))
    bar: StyleAndTextTuples = []
    for row in (_party(present, state), _due(present, state), *_effects(present, state, room)):
        bar += [*_cut(row, width), ("", "\n")]
    return bar[:-1]


def _party(present: list[Character], state: State) -> Row:
    row: Row = []
    for who in present:
        if is_player_character(who):
            gauge = sheets.main_gauge(who, state)
            level = f" {gauge.left}/{gauge.full}" if gauge else ""
            status = ", ".join(sheets.standing(who, state))
            row.append((sheets.standing_tone(who, gauge), f"{who.name}{level} {status}".rstrip() + "  "))
    return [*row, ("faint", f"Then: {waiting}")] if (waiting := fights.to_come(state)) else row


def _due(present: list[Character], state: State) -> Row:
    due = [
        f"{who.name}: {what}"
        for who in present
        for what in (*text_of(who).due(who), *(fights.ending_soon(who) if state.fight else ()))
    ]
    return [("warn", "; ".join(due)) if due else ("faint", sheets.when(state))]


def _effects(present: list[Character], state: State, room: int) -> Iterator[Row]:
    """A row for each effect, with all who share it. Those of whoever is acting come first, the soonest to end first."""
    bearers: dict[Effect, list[str]] = {}
    for who in sorted(present, key=lambda who: who is not state.acting):
        for effect in () if who.dead else who.effects_in_force():
            bearers.setdefault(effect.but(who="", effect=""), []).append(who.name)
    acting = state.acting.name if state.acting else ""
    effects = sorted(bearers, key=lambda effect: (bearers[effect][0] != acting, effect.seconds_left))
    told = room if len(effects) <= room else room - 1
    for effect in effects[:told]:
        names, ends = bearers[effect], clock(effect) or until(effect) or NO_END
        whose = listed(names) if len(names) <= BEARERS_NAMED else listed(names, most=2)
        does = f"{' (secret)' * effect.secret} {doing(effect)}".rstrip()
        yield [("", f"{whose}: "), ("title", effect.title), ("", does), ("faint", f", {ends}")]
    if rest := effects[told:]:
        titles = ", ".join(dict.fromkeys(effect.title for effect in rest))
        yield [("faint", f"{len(rest):,} {'more' if told else 'effects'}, in `show`: "), ("", titles)]


def _cut(row: Row, width: int) -> Row:
    """A row with its styles spelled out and its text inert. If it is too wide, it ends in an ellipsis."""
    pieces = [(f"class:{style}", inert(text)) for style, text in row]
    if get_cwidth("".join(text for _, text in pieces).rstrip()) <= width:
        return pieces
    kept: Row = []
    for style, text in pieces:
        for end, letter in enumerate(text):
            if (width := width - get_cwidth(letter)) < 1:
                return [*kept, (style, text[:end] + "…")]
        kept.append((style, text))
    return kept
