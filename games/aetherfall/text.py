"""Aetherfall's sheets and events, in words."""

from collections.abc import Callable, Iterator

from wyrdlog.gamekit import Change, HouseRules, Row, Sentences, Text, counted, moved_by, says, tells
from wyrdlog.games.aetherfall import events
from wyrdlog.games.aetherfall.events import AidKind
from wyrdlog.games.aetherfall.sheet import FATAL_FAILURES, WOUND_TIERS, Sheet, Track

WIDEST_TIER = 10
AID: dict[AidKind, str] = {"medicine": "Medicine", "mend": "Mend", "potion": "A potion"}
BANDS = {"stabilises": "The bleeding stops.", "holds": "Holding on.", "fails": "Failed.", "dies": "Fatal."}


def _boxes(track: Track) -> str:
    drawn = "■" * track.filled + "□" * track.boxes
    size = track.tier_size
    return " ".join(drawn[i : i + size] for i in range(0, track.boxes, size)) if size <= WIDEST_TIER else ""


def _tier(track: Track) -> str:
    return f"{track.tier_name.title()} ({track.penalty})" if track.penalty else "OK"


def rows(who: Sheet, rules: HouseRules) -> Iterator[Row]:
    for label, track in (("Wounds", who.wound_track(rules)), ("Exhaustion", who.exhaustion_track(rules))):
        tier = track.tier_name.title() if track.tier else "OK"
        yield Row(label, f"{_boxes(track)} {track.filled}/{track.boxes} {tier}".strip(), "warn" if track.tier else "")
    yield Row("Penalty", f"{who.penalty(rules)} on every check" if who.penalty(rules) else "none")
    yield Row("Build", f"BR {who.br:+}, PW {who.pw:+}")
    soak = f"martial {who.martial}/{who.max_martial}, ballistic {who.ballistic}/{who.max_ballistic}"
    is_worn = who.martial + who.ballistic < who.max_martial + who.max_ballistic
    yield Row("Soak", f"{soak}. Repair takes tools and spare time." if is_worn else soak)
    if who.dead:
        return
    if who.exhaustion == who.exhaustion_track(rules).boxes:
        yield Row("Spent", "More exhaustion becomes wounds, at half rate.", "warn")
    if who.dying:
        yield Row("Dying", f"Cannot act, and can only whisper. {_failures(who)}; {due(who)[0]}.", "harm")
    elif who.stable:
        yield Row("Stable", f"Unconscious until a hit point comes back. {_failures(who)}.", "warn")
    elif who.wound_track(rules).tier_name == WOUND_TIERS[-1]:
        yield Row("Failing", "Only just awake, but can still act.", "warn")
    for coming in _aid_coming(who):
        yield Row("Aid", coming, "good")


def _failures(who: Sheet) -> str:
    return f"{who.failures} of {FATAL_FAILURES} failures"


def notes(who: Sheet, rules: HouseRules) -> list[str]:
    tracks = (who.wound_track(rules), who.exhaustion_track(rules))
    tiers = [_tier(track) for track in tracks if track.tier]
    return [*tiers, _failures(who)] if who.failures else tiers


def due(who: Sheet) -> list[str]:
    saves = [f"death save in {counted(who.counts_to_save, 'count')}"] if who.counts_to_save else []
    return saves + _aid_coming(who)


def _aid_coming(who: Sheet) -> list[str]:
    return [f"{aid.kind.title()} in {counted(aid.counts, 'count')}" for aid in who.aid.values()]


def _moved(label: str, track_of: Callable[[Sheet, HouseRules], Track], at: Change[Sheet]) -> str:
    rules = at.after.rules
    was, now = track_of(at.was, rules), track_of(at.now, rules)
    penalty = at.now.penalty(rules)
    if was.filled == now.filled:
        return f"{label} still {now.filled} of {now.boxes}."
    in_all = f", total penalty {penalty}" if penalty != now.penalty else ""
    tier = f": {_tier(now)}{in_all}" if was.tier != now.tier else ""
    return f"{label} {was.filled} -> {now.filled} of {now.boxes}{tier}."


@tells(events.D100Tested)
def d100_tested(event: events.D100Tested, at: Change[Sheet]) -> str:
    what = f"Medicine on {at.name}" if event.purpose == "medicine" else f"{at.name}'s {event.purpose}"
    working = f" ({event.target - event.penalty} - {-event.penalty})" if event.penalty else ""
    always = " all the same" if event.total in (1, 100) and event.success != (event.spare >= 0) else ""
    by = f" by {at.name_of(event.by)}" if event.by else ""
    outcome = "Success" if event.success else "Failed"
    roll = f"{what}{by}: d100 {event.total % 100:02}, needed {event.target}{working} or under{moved_by(event.applied)}."
    return Sentences(roll, f"{outcome}{always}.")


@tells(events.HitTaken, "warn")
def hit_taken(event: events.HitTaken, at: Change[Sheet]) -> str:
    soaked = event.amount - event.damage
    working = f" - {soaked} {event.kind} soak = {event.damage}" if soaked else ""
    down = "Already dying, so nothing changes." if at.now.dying and event.damage == event.amount else ""
    deed = f"{at.name} is hit{at.source(event)}"
    return Sentences(f"{deed}: {event.amount}{working}.", down, deed=deed)


@tells(events.Drained, "warn")
def drained(event: events.Drained, at: Change[Sheet]) -> str:
    deed = f"{at.name} is drained{at.source(event)}"
    return Sentences(f"{deed}: {event.damage}.", _moved("Exhaustion", Sheet.exhaustion_track, at), deed=deed)


@tells(events.Overflowed, "harm", runs_on=True)
def overflowed(event: events.Overflowed, at: Change[Sheet]) -> str:
    return f"An overflow of {event.excess}, halved, is {event.damage} damage."


@tells(events.Wounded, "warn", runs_on=True)
@tells(events.WoundsHealed, "good", runs_on=True)
def wounds_changed(event: events.Wounded | events.WoundsHealed, at: Change[Sheet]) -> str:
    return _moved("Wounds", Sheet.wound_track, at)


@tells(events.ExhaustionEased, "good", runs_on=True)
def exhaustion_eased(event: events.ExhaustionEased, at: Change[Sheet]) -> str:
    return _moved("Exhaustion", Sheet.exhaustion_track, at)


@tells(events.ArmourWorn, "warn", runs_on=True)
@tells(events.ArmourRepaired, "good", runs_on=True)
def armour_changed(event: events.ArmourWorn | events.ArmourRepaired, at: Change[Sheet]) -> str:
    return f"{event.kind.title()} soak {at.was.soak(event.kind)} -> {at.now.soak(event.kind)}."


@tells(events.Collapsed, "harm")
def collapsed(event: events.Collapsed, at: Change[Sheet]) -> str:
    fall = "is dying again" if at.was.stable else "drops any weapon and collapses, dying"
    return f"{at.name} {fall}: {due(at.now)[0]}."


@tells(events.DeathSaveRolled, "warn")
def death_save_rolled(event: events.DeathSaveRolled, at: Change[Sheet]) -> str:
    failures = f"{_failures(at.now)}." if event.band == "fails" else ""
    roll = f"{at.name}'s death save: d100 {event.face % 100:02}, needed {events.HOLDS_ON} or under."
    return Sentences(roll, BANDS[event.band], failures)


@tells(events.AidBegan)
def aid_began(event: events.AidBegan, at: Change[Sheet]) -> str:
    healer = f" from {at.name_of(event.by)}" if event.by else ""
    race = f"The next death save is in {counted(at.now.counts_to_save, 'count')}." if at.now.counts_to_save else ""
    return Sentences(f"{AID[event.kind]}{healer} will reach {at.name} in {counted(event.counts, 'count')}.", race)


@tells(events.AidEnded)
def aid_ended(event: events.AidEnded, at: Change[Sheet]) -> str:
    kind: AidKind = at.was.aid[event.aid].kind
    if not event.wasted:
        return f"{AID[kind]} reaches {at.name}." if kind != "medicine" else ""
    why = "is no longer needed" if kind == "medicine" and not at.now.dying else "never comes: the healer cannot act"
    return f"{AID[kind]} for {at.name} {why}."


says(events.HourRested, lambda event, at: f"{at.name}, hour {event.hour}:")
says(events.Stabilised, lambda event, at: f"{at.name} is stable, and unconscious.", "good")
says(events.Woke, "Awake, with no failures.", "good", runs_on=True)


TERMS = {
    "br": "has BR {}",
    "pw": "has PW {}",
    "wounds": "has Wounds {}",
    "exhaustion": "has Exhaustion {}",
    "martial": "has martial soak {}",
    "ballistic": "has ballistic soak {}",
    "max_martial": "has full martial soak {}",
    "max_ballistic": "has full ballistic soak {}",
    "failures": "has {} failed death saves",
    "counts_to_save": "has the count to a death save at {}",
    "aid": "is waiting for {kind} (count {counts})",
}
TEXT = Text(rows, notes, due, restated=("wound_tier", "exhaustion_tier"), terms=TERMS)
