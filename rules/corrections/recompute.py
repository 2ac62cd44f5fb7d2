"""The idea of a correction: change one place, and decide what follows again with the dice that were really rolled.

    entry   4 hit Mira 10   5 hit Bo 3   6 hit Mira 9   7 aid Mira   8 rest 2 days   9 ...
    was     Mira is hurt    Bo is hurt   Mira falls     she wakes    all recover
    now     STRUCK          the same     REVISED:       LAPSED:      REVISED:        the states agree,
                                         she stays up   no need      she heals less  so it stops

The state as it was and the state as it now would be move through the history side by side. While they differ at
all, every command is decided again, so nothing rests on a list of what each command reads. A place that comes out
differently gets a new version. Once the states agree, all later places must come out as they did.

Without `--only` or `--until`, and with no earlier correction that used them, `holds` does nothing but move the two
states past each place that is decided again.
"""

from collections.abc import Sequence

from wyrdlog.projections.history import History
from wyrdlog.rules.corrections.correction import Correction, Scope
from wyrdlog.rules.corrections.edits import Edit
from wyrdlog.rules.corrections.holding import HoldKeeper
from wyrdlog.rules.corrections.redecide import Redecider
from wyrdlog.rules.corrections.route import Route, StatePair
from wyrdlog.rules.dice import Dice
from wyrdlog.rules.live_dice import DieWanted


def recompute(history: History, edits: Sequence[Edit], owed: Dice, scope: Scope, number: int) -> Correction:
    """Work out the correction that would be entry `number`. Nothing is written.

    `owed` supplies any die that is now needed and was never rolled. If the table must roll one, the correction
    ends there, and says which die it is owed.
    """
    correction = Correction(number, scope)
    route = Route(history, edits, correction)
    if not (edits or route.holds_ahead):
        return correction

    states = StatePair(history.state_before(route.start))
    redecider = Redecider(route, states, owed)
    holds = HoldKeeper(route, states)
    try:
        for place, stored_events in route.places(states):
            edit = route.edits.pop(place.number, None)
            # Most places come out just as they were stored, and both states simply move past them.
            if edit or holds.must_check(place) or not redecider.pass_if_unchanged(place, stored_events):
                holds.enter(place)
                outcome = (
                    redecider.apply(edit, place, holds.is_held)
                    if edit
                    else redecider.redecide(place, holds.is_held, holds.have_changed)
                )
                now = holds.leave(outcome, is_edited=bool(edit))
                correction.add_version(place.versions[-1], now, is_edited=bool(edit))
            if not (route.edits or states.differ or holds.must_check_after(place)):
                break  # the two states agree, and nothing ahead can make them differ
    except DieWanted as wanted:
        correction.owed = wanted
    return correction
