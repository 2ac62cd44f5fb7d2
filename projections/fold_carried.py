"""What events do to the things that a character carries: gear, counts, actions, aspects and consequences."""

from wyrdlog.ledger.events import actions, builds, core
from wyrdlog.projections.character import Character, Consequence, Count, Item
from wyrdlog.projections.handlers import on_sheet

# Gear


@on_sheet(core.ItemGained)
def item_gained(who: Character, event: core.ItemGained) -> None:
    carried = who.items[event.item].number if event.item in who.items else 0
    who.items[event.item] = Item(
        event.name, carried + event.count, event.slots, event.worn, event.armour, event.shield, event.durability
    )


@on_sheet(core.ItemDropped)
def item_dropped(who: Character, event: core.ItemDropped) -> None:
    item = who.items[event.item]
    who.items[event.item] = item._replace(number=item.number - event.count)
    if item.number == event.count:
        del who.items[event.item]


@on_sheet(core.ItemWorn)
def item_worn(who: Character, event: core.ItemWorn) -> None:
    who.items[event.item] = who.items[event.item]._replace(worn=event.worn)


# Counts


@on_sheet(core.Counted)
def counted(who: Character, event: core.Counted) -> None:
    count = who.counts.get(event.thing, Count())
    who.counts[event.thing] = count._replace(left=count.left + event.amount)


@on_sheet(core.PoolSet)
def pool_set(who: Character, event: core.PoolSet) -> None:
    who.counts[event.thing] = Count(event.left, event.most, event.refills)


# Actions


@on_sheet(actions.Armed)
def armed(who: Character, event: actions.Armed) -> None:
    who.actions[event.name] = actions.SavedAttack(event.name, event.damage, event.options).as_an_action()


@on_sheet(actions.Learned)
def learned(who: Character, event: actions.Learned) -> None:
    who.actions[event.action.name] = event.action


@on_sheet(actions.Forgot)
def forgot(who: Character, event: actions.Forgot) -> None:
    del who.actions[event.name]


# Imports


@on_sheet(builds.CharacterImported)
def character_imported(who: Character, event: builds.CharacterImported) -> None:
    who.imported = dict(event.given)


@on_sheet(builds.CountRemoved)
def count_removed(who: Character, event: builds.CountRemoved) -> None:
    who.counts.pop(event.thing, None)


# Aspects and consequences


@on_sheet(core.AspectGained)
def aspect_gained(who: Character, event: core.AspectGained) -> None:
    if event.replaces:
        who.aspects = tuple(event.text if aspect == event.replaces else aspect for aspect in who.aspects)
    elif event.text not in who.aspects:
        who.aspects += (event.text,)
    if event.high_concept:
        who.high_concept = event.text


@on_sheet(core.AspectLost)
def aspect_lost(who: Character, event: core.AspectLost) -> None:
    who.aspects = tuple(aspect for aspect in who.aspects if aspect != event.text)
    if who.high_concept == event.text:
        who.high_concept = ""


@on_sheet(core.ConsequenceTaken)
def consequence_taken(who: Character, event: core.ConsequenceTaken) -> None:
    who.consequences[event.consequence] = Consequence(event.severity, event.text, event.track, event.replaces)
    who.consequences_this_scene += 1


@on_sheet(core.RecoveryStarted)
def recovery_started(who: Character, event: core.RecoveryStarted) -> None:
    taken = who.consequences[event.consequence]
    who.consequences[event.consequence] = taken._replace(text=event.text, recovering=True)


@on_sheet(core.RecoveryTimed)
def recovery_timed(who: Character, event: core.RecoveryTimed) -> None:
    who.consequences[event.consequence] = who.consequences[event.consequence]._replace(timed=True)


@on_sheet(core.ConsequenceCleared)
def consequence_cleared(who: Character, event: core.ConsequenceCleared) -> None:
    del who.consequences[event.consequence]
