"""The first sentence of a correction's story: what is put in, taken out or changed, and the roll that it turns.

With Bless, Korga's attack on Varrek hits.
Orc's hit on Mira now does 3 damage instead of 10.
"""

from collections.abc import Sequence

from wyrdlog.app.text.entry_diffs import EntryDiff, rolls_among, targets
from wyrdlog.app.text.fates import Fates
from wyrdlog.app.text.retelling import damage, harm_done, marks, result
from wyrdlog.app.text.titles import are_alike, concerned
from wyrdlog.ledger.entry import verb_of
from wyrdlog.ledger.events import Event
from wyrdlog.ledger.events.codec import decode
from wyrdlog.ledger.events.core import ConditionEnded, HealingGiven, Joined
from wyrdlog.ledger.events.effects import EffectEnded, EffectGained
from wyrdlog.rules.corrections.correction import Correction
from wyrdlog.wording import agreeing, capitalised, condition_name, counted, is_an_adjective, listed

EDITS_NAMED = 2
NAMES_SHOWN = 3
DEEDS = {"heal": "is now healed", "provide": "is now provided for", "temp": "is now granted temporary hit points"}


def what_changes(changes: Sequence[EntryDiff], correction: Correction, fates: Fates, is_a_merge: bool) -> str:
    """The sentence for a correction whose changed entries are `changes`."""
    edits = [change for change in changes if change.is_edited]
    turn = _turned_roll([change for change in changes if not change.is_edited], edits, fates)
    count = max(len(edits), len(correction.edited))
    if is_a_merge:
        brought = f"The other copy brings {counted(count, 'entry', 'entries') if count else 'no new entry'}."
        return f"With what the other copy brings, {turn}." if turn else brought
    if not edits and correction.owed:  # it stopped within the first entry that it would change
        return _with("the story is played again", turn)
    if not edits:
        return _with("the story is played again" if changes or correction.annotated else "nothing changes", turn)
    what, are = _subject(edits, count), "is" if count == 1 else "are"
    is_alone = count == 1 and not turn
    if is_alone:
        what += _borne_by(edits[0])
    if all(edit.now.version.is_out for edit in edits):
        return f"Without {what}, {turn}." if turn else capitalised(f"{what} {are} taken back.")
    if not all(edit.is_new for edit in edits):
        return _with(_amendment(edits[0]) if count == 1 else f"{what} are corrected", turn)
    if turn:
        return f"With {what}, {turn}."
    if is_alone and (deed := _deed(edits[0])):
        return f"{deed}."
    if edits[0].was:
        return capitalised(f"{what} count{'s' * (count == 1)} again.")
    return capitalised(f"{what} {are} added to the story{_result_of(edits[0]) if is_alone else ''}.")


def _subject(edits: Sequence[EntryDiff], count: int) -> str:
    """The titles of one or two edited entries, or else the first and a count: `Bless and 3 other entries`."""
    titles = dict.fromkeys(edit.title for edit in edits)
    if count == len(titles) <= EDITS_NAMED:
        return listed(titles)
    return f"{edits[0].title} and {counted(count - 1, 'other entry', 'other entries')}"


def _result_of(insert: EntryDiff) -> str:
    """`, so that Ada takes 7 damage` or `, and misses`, for an inserted entry that harms or is a roll."""
    if harms := listed(harm_done(insert), most=NAMES_SHOWN):
        return f", so that {harms}"
    rolls = (roll for roll in rolls_among(insert.now.own_steps) if insert.roll_title(roll) == insert.title)
    return next((f", and {result(roll)}" for roll in rolls), "")


def _deed(edit: EntryDiff) -> str:
    """A plain clause for a new entry whose title would be a clumsy subject, such as `Bo now heals Ada`."""
    events, verb = [step.event for step in edit.now.own_steps], verb_of(edit.now.version.verb)
    names = [edit.name_of(id) for id in dict.fromkeys(concerned(events))]
    cures = [(edit.name_of(one.who), ill) for one in events if verb in ("cure", "effect") and (ill := _cured(one))]
    if len(ills := {ill for _, ill in cures}) == 1:
        return agreeing(list(dict(cures)), f"is now cured of {ills.pop()}", NAMES_SHOWN)
    if healed := [one for one in events if type(one) is HealingGiven and one.by not in ("", one.who)]:
        whom = listed((edit.name_of(one.who) for one in healed), most=NAMES_SHOWN)
        return f"{edit.name_of(healed[0].by)} now heals {whom}" if verb == "heal" and len(healed) == len(names) else ""
    return agreeing(names, DEEDS[verb], NAMES_SHOWN) if names and verb in DEEDS else ""


def _cured(event: Event) -> str:
    """`Venom` or `being poisoned`, for an event that ends an effect or a condition outright."""
    if type(event) is ConditionEnded:
        return f"being {event.condition}" if is_an_adjective(event.condition) else condition_name(event.condition)
    return event.title if type(event) is EffectEnded and event.why == "cured" else ""


def _borne_by(edit: EntryDiff) -> str:
    """` on Ada`, for an entry that is known only by the name of the effect that it gives."""
    events = decode(edit.now.version.events)
    ids = [event.who for event in events if type(event) is EffectGained and event.title == edit.title]
    return f" on {listed(map(edit.name_of, ids), most=NAMES_SHOWN)}" if ids else ""


def _with(cause: str, turn: str) -> str:
    return capitalised(f"{cause}, and as a result {turn}." if turn else f"{cause}.")


def _turned_roll(changes: Sequence[EntryDiff], edits: Sequence[EntryDiff], fates: Fates) -> str:
    """A clause for the first roll that comes out the other way, preferring those of anyone whose fate changes.

    If a fate changes, only the rolls in the same scene as an edit count. A later one would distract from it.
    """
    turned = [(roll, one) for one in changes if not one.held for roll in one.turned_rolls()]
    if edits and (fates.changed or fates.kept):
        turned = [
            (roll, one)
            for roll, one in turned
            if any(fates.is_one_scene(edit.now, one.now.version.position, one.now.opening) for edit in edits)
        ]
    names = {fate.name for fate in fates.changed}
    turned.sort(key=lambda pair: names.isdisjoint([pair[0].against, pair[1].name_of(pair[0].who)]))
    return next((f"{change.roll_title(roll)} {result(roll)}" for roll, change in turned), "")


def _amendment(edit: EntryDiff) -> str:
    """The plainest difference between an entry as it was and as it is amended."""
    assert edit.was
    was_called, called = edit.title_of(edit.was), edit.title
    if not edit.now.version.stands:
        return f"{called} can no longer happen"
    if not are_alike(called, was_called):
        return f"{called} takes the place of {was_called}"
    was_at, now_at = (listed(map(edit.name_of, targets(one)), most=NAMES_SHOWN) for one in (edit.was, edit.now))
    if was_at and now_at and set(targets(edit.was)).isdisjoint(targets(edit.now)):
        return f"{called} now falls on {now_at} instead of {was_at}"
    for roll in edit.turned_rolls():
        return f"{edit.roll_title(roll)} now {result(roll)}"
    old, new = damage(edit.was), damage(edit.now)
    if len(old) == len(new) == 1 and old != new and not edit.held:
        return f"{called} now does {sum(new.values()):,} damage instead of {sum(old.values()):,}"
    for was, now in edit.rolls():
        if was.total != now.total:
            called = edit.roll_title(now)
            return f"{called} comes to {now.total} instead of {was.total}, and still {result(now)}"
    if joined := [event.name for event in edit.now.events if type(event) is Joined]:
        return f"{listed(joined, most=NAMES_SHOWN)} start{'s' * (len(joined) == 1)} out with a different sheet"
    lasting = listed(marks(edit, with_fates=False), most=NAMES_SHOWN)
    return f"{called} is corrected{lasting and f', so that {lasting}'}"
