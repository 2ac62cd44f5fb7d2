"""What each event does to a sheet."""

from wyrdlog.gamekit import on_sheet
from wyrdlog.games.fifth import events
from wyrdlog.games.fifth.sheet import CONCENTRATION, KNOCKED_OUT, WAKING, Defence, Sheet

# Damage


@on_sheet(events.HitTaken)
def hit_taken(who: Sheet, event: events.HitTaken) -> None:
    who.temp -= event.absorbed
    who.hp -= event.lost
    who.hit_this_scene = True


@on_sheet(events.Drained)
def drained(who: Sheet, event: events.Drained) -> None:
    who.write(f"drained_{event.what}", who.drained.get(event.what, 0) + event.damage)


@on_sheet(events.HitPointsCapped)
def hit_points_capped(who: Sheet, event: events.HitPointsCapped) -> None:
    who.hp = event.hp


@on_sheet(events.DefenceChanged)
def defence_changed(who: Sheet, event: events.DefenceChanged) -> None:
    who.set_defence(Defence(event.kind, event.against, event.when), event.held)


# Dying


@on_sheet(events.Fell)
def fell(who: Sheet, event: events.Fell) -> None:
    who.declare("dying")


@on_sheet(events.DeathSavesMarked)
def death_saves_marked(who: Sheet, event: events.DeathSavesMarked) -> None:
    who.successes += event.successes
    who.failures += event.failures


@on_sheet(events.Stabilised)
def stabilised(who: Sheet, event: events.Stabilised) -> None:
    who.declare("stable")
    who.timers[WAKING] = event.seconds


@on_sheet(events.KnockedOut)
def knocked_out(who: Sheet, event: events.KnockedOut) -> None:
    who.timers[KNOCKED_OUT] = event.seconds
    who.fall_prone()


@on_sheet(events.CameRound)
def came_round(who: Sheet, event: events.CameRound) -> None:
    del who.timers[KNOCKED_OUT]


@on_sheet(events.RegenerationHalted)
@on_sheet(events.RegenerationFellDue)
def regeneration_changed(who: Sheet, event: events.RegenerationHalted | events.RegenerationFellDue) -> None:
    who.is_halted = type(event) is events.RegenerationHalted


@on_sheet(events.Revived)
def revived(who: Sheet, event: events.Revived) -> None:
    who.declare("alive")
    who.hp, who.exhaustion = event.hp, event.exhaustion
    who.life += 1


# Conditions and concentration


@on_sheet(events.Exhausted)
def exhausted(who: Sheet, event: events.Exhausted) -> None:
    who.exhaustion += event.levels


@on_sheet(events.ExhaustionEased)
def exhaustion_eased(who: Sheet, event: events.ExhaustionEased) -> None:
    who.exhaustion -= 1


@on_sheet(events.ConcentrationBegan)
def concentration_began(who: Sheet, event: events.ConcentrationBegan) -> None:
    who.concentration = event.spell
    if event.seconds:
        who.timers[CONCENTRATION] = event.seconds


@on_sheet(events.ConcentrationEnded)
def concentration_ended(who: Sheet, event: events.ConcentrationEnded) -> None:
    who.stop_concentrating()


# Healing and rest


@on_sheet(events.Healed)
def healed(who: Sheet, event: events.Healed) -> None:
    who.write("hp", who.hp + event.regained)


@on_sheet(events.TempOffered)
def temp_offered(who: Sheet, event: events.TempOffered) -> None:
    who.temp = event.kept


@on_sheet(events.HitDieSpent)
def hit_die_spent(who: Sheet, event: events.HitDieSpent) -> None:
    who.hit_dice -= 1


@on_sheet(events.LongRestFinished)
def long_rest_finished(who: Sheet, event: events.LongRestFinished) -> None:
    who.hit_dice += event.hit_dice
    who.temp, who.drained = 0, {}


@on_sheet(events.RestOwed)
def rest_owed(who: Sheet, event: events.RestOwed) -> None:
    who.rest_owed = event.seconds
