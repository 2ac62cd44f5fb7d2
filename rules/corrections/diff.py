"""What a write did to the story, worked out from the versions that it gave. No rule is run."""

from collections.abc import Sequence

from wyrdlog.ledger.events.codec import decode, decode_page
from wyrdlog.projections import versions
from wyrdlog.projections.history import History, page_of
from wyrdlog.projections.holds import holds_in
from wyrdlog.projections.versions import Version
from wyrdlog.rules.corrections.correction import Correction
from wyrdlog.rules.corrections.state_pair import StatePair


def recount(number: int, given: Sequence[Version], before: History, after: History) -> Correction:
    correction = Correction(number)
    earlier = versions.of_places(before.store, (version.place for version in given), before.head)
    awaited = {place: known[-1] if known else None for place, known in earlier.items()}
    for now in sorted(given, key=lambda version: version.position):
        was = awaited[now.place]
        is_footnote = was and (was.standing, was.events, was.ruled) == (now.standing, now.events, now.ruled)
        (correction.footnoted if is_footnote else correction.versions).append(now)
    if not given:
        return correction
    start = min(version.position for version in given)
    states = StatePair(before.state_before(start))
    correction.fates = states.fates
    for page in range(page_of(int(start[0])), after.last_page + 1):
        places = [place for place in after.page(page) if place.versions and place.position >= start]
        for place, events in zip(places, decode_page([place.played for place in places]), strict=True):
            if place.number in awaited:
                _step(states, awaited.pop(place.number), place.versions[-1], correction)
            else:
                states.advance_alike(events)
        if not awaited and not states.differ:
            break
    return correction


def _step(states: StatePair, was: Version | None, now: Version, correction: Correction) -> None:
    had = {hold.key for hold in holds_in(was.holds)} if was else set()
    holds = [hold for hold in holds_in(now.holds) if hold.key not in had and hold.mark.who]
    names = {hold.mark.who: states.name_of(hold.mark.who) for hold in holds}
    old, new = (decode(version.played) if version else [] for version in (was, now))
    old_end, new_end = (len(decode(version.played_within)) if version else 0 for version in (was, now))
    for ours, theirs in ((old[:old_end], new[:new_end]), (old[old_end:], new[new_end:])):
        states.advance(ours, theirs)
        names = {id: name or states.name_of(id) for id, name in names.items()}
    correction.holds += holds
    correction.held |= {id: name or "someone" for id, name in names.items()}
