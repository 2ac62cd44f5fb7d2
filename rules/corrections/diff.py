"""What a written correction changed, worked out from the versions that it gave. No rule is run."""

from collections.abc import Sequence

from wyrdlog.ledger.events.codec import decode
from wyrdlog.projections import versions
from wyrdlog.projections.history import History, page_of
from wyrdlog.projections.holds import holds_in
from wyrdlog.projections.versions import Version
from wyrdlog.rules.corrections.correction import Correction
from wyrdlog.rules.corrections.route import StatePair, name_in, places_in


def diff(number: int, given: Sequence[Version], before: History, after: History) -> Correction:
    """The `Correction` that describes entry `number`, given its new versions and the history without and with them."""
    correction = Correction(number)
    if not given:
        return correction
    earlier = versions.of_places(before.store, (version.place for version in given), before.head)
    replaced = {place: of_place[-1] if of_place else None for place, of_place in earlier.items()}
    start = min(version.position for version in given)
    for now in sorted(given, key=lambda version: version.position):
        was = replaced[now.place]
        plays_alike = was and (was.standing, was.events, was.ruled) == (now.standing, now.events, now.ruled)
        (correction.annotated if plays_alike else correction.versions).append(now)

    states = StatePair(before.state_before(start))
    correction.fates = states.fates
    for place, events in places_in(after, range(page_of(int(start[0])), after.last_page + 1), start):
        if place.number in replaced:
            _advance(states, replaced.pop(place.number), place.versions[-1], correction)
        else:
            states.advance_alike(events)
        if not (replaced or states.differ):
            break
    return correction


def _advance(states: StatePair, was: Version | None, now: Version, correction: Correction) -> None:
    """Move the states past a changed place, and note the holds that go, the new ones and whom they keep."""
    had, has = ({hold.key: hold for hold in holds_in(one.holds if one else "")} for one in (was, now))
    holds = [hold for key, hold in has.items() if key not in had and hold.mark.who]
    correction.lifted += [hold for key, hold in had.items() if key not in has]
    names = {hold.mark.who: name_in(hold.mark.who, states.old, states.new) for hold in holds}
    old, new = (decode(version.played) if version else [] for version in (was, now))
    old_end, new_end = (len(decode(version.played_within)) if version else 0 for version in (was, now))
    for ours, theirs in ((old[:old_end], new[:new_end]), (old[old_end:], new[new_end:])):
        states.advance(ours, theirs)
        names = {id: name or name_in(id, states.old, states.new) for id, name in names.items()}
    correction.holds += holds
    correction.held |= {id: name or "someone" for id, name in names.items()}
