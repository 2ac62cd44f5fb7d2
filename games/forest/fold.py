"""What each Forest event does to a sheet."""

from wyrdlog.gamekit import condition_ended, condition_gained, on_sheet
from wyrdlog.games.forest import events
from wyrdlog.games.forest.sheet import FIRST_WATCH, Mark, Sheet

# Damage


@on_sheet(events.HitTaken)
def hit_taken(who: Sheet, event: events.HitTaken) -> None:
    who.hit_this_scene = True


@on_sheet(events.VitalityLost)
def vitality_lost(who: Sheet, event: events.VitalityLost) -> None:
    who.vitality -= event.amount


@on_sheet(events.AttributeLost)
def attribute_lost(who: Sheet, event: events.AttributeLost) -> None:
    who.scores[event.attribute] -= event.amount


@on_sheet(events.MaximumLost)
def maximum_lost(who: Sheet, event: events.MaximumLost) -> None:
    who.maxima[event.attribute] -= 1


@on_sheet(events.ShieldDamaged)
def shield_damaged(who: Sheet, event: events.ShieldDamaged) -> None:
    shield = who.items[event.item]
    who.items[event.item] = shield._replace(durability=shield.durability - event.amount)


@on_sheet(events.ShieldDestroyed)
def shield_destroyed(who: Sheet, event: events.ShieldDestroyed) -> None:
    del who.items[event.item]


@on_sheet(events.ShieldRepaired)
def shield_repaired(who: Sheet, event: events.ShieldRepaired) -> None:
    shield = who.items[event.item]
    who.items[event.item] = shield._replace(durability=shield.durability + event.amount)


# Conditions

on_sheet(events.ConditionGained)(condition_gained)
on_sheet(events.ConditionEnded)(condition_ended)

# Recovery and Fatigue


@on_sheet(events.VitalityRegained)
def vitality_regained(who: Sheet, event: events.VitalityRegained) -> None:
    who.vitality += event.amount


@on_sheet(events.AttributeRegained)
def attribute_regained(who: Sheet, event: events.AttributeRegained) -> None:
    who.scores[event.attribute] += event.amount


@on_sheet(events.FatigueMarked)
def fatigue_marked(who: Sheet, event: events.FatigueMarked) -> None:
    who.fatigue += event.markers


@on_sheet(events.FatigueRemoved)
def fatigue_removed(who: Sheet, event: events.FatigueRemoved) -> None:
    who.fatigue -= event.markers


@on_sheet(events.CeilingPassed)
@on_sheet(events.CeilingLifted)
def ceiling_changed(who: Sheet, event: events.CeilingPassed | events.CeilingLifted) -> None:
    who.held_by_ceiling = type(event) is events.CeilingPassed


@on_sheet(events.LastSaveSpent)
def last_save_spent(who: Sheet, event: events.LastSaveSpent) -> None:
    who.last_save_spent = True


@on_sheet(events.Deprived)
def deprived(who: Sheet, event: events.Deprived) -> None:
    who.lacking = tuple(sorted({*who.lacking, event.need}))


@on_sheet(events.Provided)
def provided(who: Sheet, event: events.Provided) -> None:
    who.lacking = tuple(need for need in who.lacking if need != event.need)


# Marks, Recursion and Echoes


@on_sheet(events.Marked)
def marked(who: Sheet, event: events.Marked) -> None:
    others = (mark for mark in who.marks if (mark.kind, mark.text) != (event.kind, event.text))
    who.marks = (*others, Mark(event.kind, event.text, event.lost))


@on_sheet(events.ScarTransformed)
def scar_transformed(who: Sheet, event: events.ScarTransformed) -> None:
    others = (mark for mark in who.marks if mark.text != event.text or mark.kind not in ("scar", "vow"))
    who.marks = (*others, Mark("vow", event.text, lost=False))


@on_sheet(events.AttributeLocked)
def attribute_locked(who: Sheet, event: events.AttributeLocked) -> None:
    who.locked += (event.attribute,)


@on_sheet(events.DoomSpent)
def doom_spent(who: Sheet, event: events.DoomSpent) -> None:
    who.doom -= 1


@on_sheet(events.Lost)
def lost(who: Sheet, event: events.Lost) -> None:
    who.declare("lost")


@on_sheet(events.Recursed)
def recursed(who: Sheet, event: events.Recursed) -> None:
    who.declare("alive")
    who.life += 1
    who.scores, who.maxima, who.vitality = dict(event.attributes), dict(event.attributes), event.vitality
    who.fatigue, who.held_by_ceiling, who.last_save_spent, who.lacking = 0, False, False, ()
    who.timers = {name: left for name, left in who.timers.items() if name.partition("#")[0] in who.conditions}
    who.lost_items = {id: who.items.pop(id) for id in event.lost_items}
    who.echo_ages = tuple(age + 1 for age in who.echo_ages)


@on_sheet(events.EchoBanked)
def echo_banked(who: Sheet, event: events.EchoBanked) -> None:
    who.echo_ages += (0,)


@on_sheet(events.EchoesSpent)
@on_sheet(events.EchoesFaded)
def echoes_gone(who: Sheet, event: events.EchoesSpent | events.EchoesFaded) -> None:
    who.echo_ages = who.echo_ages[event.echoes :]


@on_sheet(events.FirstWatchEnded)
def first_watch_ended(who: Sheet, event: events.FirstWatchEnded) -> None:
    del who.timers[FIRST_WATCH]
    who.lost_items = {}


@on_sheet(events.ItemRecalled)
def item_recalled(who: Sheet, event: events.ItemRecalled) -> None:
    del who.lost_items[event.item]


@on_sheet(events.AttemptLearned)
def attempt_learned(who: Sheet, event: events.AttemptLearned) -> None:
    who.learned += 1


@on_sheet(events.LearnedAttemptUsed)
def learned_attempt_used(who: Sheet, event: events.LearnedAttemptUsed) -> None:
    who.learned -= 1
