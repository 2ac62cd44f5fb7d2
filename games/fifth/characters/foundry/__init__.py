"""An actor of Foundry's dnd5e system. The file has what was typed, before any active effect or sum."""

from wyrdlog.gamekit import NoCharacter, Refusal
from wyrdlog.games.fifth.characters.foundry import armour, numbers, powers, weapons
from wyrdlog.games.fifth.characters.foundry.actor import Actor
from wyrdlog.games.fifth.characters.foundry.items import system_of
from wyrdlog.games.fifth.characters.hero import COINS, Gear, Hero
from wyrdlog.games.fifth.characters.loose import Loose

GEAR = ("weapon", "equipment", "consumable", "tool", "loot", "container", "backpack")
SYSTEMS = {"pf2e": "Pathfinder (pf2e)", "pf1": "Pathfinder (pf1)"}


def read(root: Loose) -> Hero | None:
    top = root["actor"] if root.has("actor") else root
    if not (top.has("type", "name", "system") or top.has("type", "name", "data")):
        return None
    _refuse_other_kinds(root, top)
    actor = Actor(top)
    for part in (numbers, armour, weapons, powers):
        part.read(actor)
    _belongings(actor)
    return actor.hero


def _refuse_other_kinds(root: Loose, top: Loose) -> None:
    name, kind, system = top["name"].text, top["type"].text, system_of(top)
    stated = (root["systemId"], top["_stats.systemId"], top["flags.exportSource.system"])
    game = next((one.text for one in stated if one.text), "")
    if not game and (system.has("saves") or any(item["type"].raw == "ancestry" for item in top["items"])):
        game = "pf2e"
    if not top.has("items") and not system.has("attributes"):
        raise NoCharacter(f"{name} is a Foundry item, and no actor.", "Export the character who has it.")
    if game != "dnd5e" and (game or not system["abilities"].has("str", "wis")):
        raise Refusal(
            f"{name} is a Foundry actor of {SYSTEMS.get(game, game or 'another system')}, and not of dnd5e.",
            "Only fifth edition characters can be read. Use `$next` for others.",
            next="add",
        )
    if kind != "character":
        cause = f"{name} is a Foundry {'NPC' if kind == 'npc' else kind or 'actor'}, and no player character."
        raise NoCharacter(cause, "For a monster, import its stat block as text.")


def _belongings(actor: Actor) -> None:
    purses = [actor.system["currency"], *(item.system["currency"] for item in actor.of_type(*GEAR))]
    actor.hero.coins = {coin: sum(actor.number(purse[coin]) for purse in purses) for coin in COINS}
    for item in actor.of_type(*GEAR):
        if not weapons.is_part_of_them(item):
            quantity = item.system["quantity"].maybe_number
            is_worn = bool(item.armour_kind and item.system["equipped"])
            actor.hero.gear.append(Gear(item.name, 1 if quantity is None else quantity, is_worn))
