"""Random lines of play in every game. Many are refused, which is part of the test."""

import re
from typing import NamedTuple

from tests import generated_actions as actions
from wyrdlog.games.forest.conditions import LEVELS, SPECIAL

OPENING = """
init Generated
add Mira corpus=12 anima=10 spiritus=12 armour=1
add Bo corpus=5 anima=9 spiritus=9 echoes=2 fatigue=2
add Ash corpus=9 anima=9 spiritus=9 echoes=3 --game escape
add Kael br=-3 pw=-3 martial=2 --game aetherfall
add Zird physique=5 --game fate
add Ann hp=12 luck=2 --game freeform
aspect party Brave
"""

NEWCOMERS = [
    "add Ada hp=14 ac=12 con=14 level=3 resist_fire=1 --game 5e",
    "add Ben hp=9/12 wis=14 dex_save=4 --game 5e",
    "add Purse --bare",
]
"""They join as play begins, so that a correction may reach their `add`."""

# {a|b} picks one, and {NAME} expands to one of WORDS[NAME]. A ; joins lines that follow each other.
# <level> is typed as {level}, for an action to work out.
WORDS = {
    "FOREST": ["Mira", "Mira", "Bo", "Ash", "Wolf1", "Titan", "Mira,Bo", "party"],
    "ONE": ["Mira", "Bo", "Ash", "Wolf1", "Titan"],
    "AETHER": ["Kael", "Kael", "Sera", "Kael,Sera"],
    "FIFTH": ["Ada", "Ada", "Ben", "Ada,Ben", "Orc"],
    "HERO": ["Ada", "Ben"],
    "DAMAGE": ["2", "12", "1d8+2 --type fire", "2d6 --type cold", "1d6+2[piercing]+1d6[fire]"],
    "STATE": ["poisoned", "prone", "paralyzed", "petrified", "unconscious", "invisible", "restrained", "hexed"],
    "ANY": ["Mira", "Bo", "Ash", "Kael", "Zird", "Ann", "Wolf1", "Sera", "Ada", "party", "Wolf*", "Purse"],
    "AMOUNT": ["1", "3", "7", "14", "25", "1d6", "2d6+2", "3d8", "1d4-2"],
    "ATTRIBUTE": ["corpus", "corpus", "anima", "spiritus"],
    "CONDITION": [*LEVELS, *SPECIAL, "bleeding", "bleeding"],
    "ITEM": ["rope", "lantern", "pavise"],
    "TIME": ["2 rounds", "1 tick", "3 ticks", "1h", "1 watch", "9h", "2 days"],
    "SEVERITY": ["mild", "moderate", "severe"],
    "PAIR": ["Mira", "Mira", "Bo", "Ash", "Mira,Bo"],
    "WOOD": ["Mira", "Bo", "Ash"],
    "SIDE": ["Ada", "Ben", "Ada,Ben"],
    "TRACK": ["Kael", "Sera"],
    "TITLE": ["Ward", "Ward", "Bane", "'On fire'", "2.1"],
    "SPAN": ["1 round", "2 rounds", "3 rounds", "1 minute", "1h", "1 scene", "1 session", "2 exchanges"],
    "CLOCK": ["", "--for {SPAN}", "--for {SPAN}", "--ends-before {FIGHTER}", "--ends-after {FIGHTER}"],
    "TERMS": ["{CLOCK}", "{CLOCK}", "{CLOCK} --secret", "{CLOCK} --from {FIGHTER}"],
    "MORE": ["+=1", "+=3", "-=2", "+=1d4", "-=1d4"],
    "LEVEL": ["minor-advantage", "major-advantage", "major-disadvantage"],
    "EDGE": ["advantage", "disadvantage"],
    "FIGHTER": ["Mira", "Bo", "Ann", "Ada"],
    "ABSENTEE": ["Ann"],
    **actions.WORDS,
}
TEMPLATES = """
add {Wolf --minion --count 2 max_vitality=5|Titan corpus=26 anima=9 spiritus=9 --npc|Sera --game aetherfall}
add Tam --succeeds {Mira|Bo}
adjust {ANY} {status=alive|life+=1|player=Jo}
adjust {ONE} {doom=1|echoes+=1|corpus=3/9|max_corpus=4|fatigue=0|vitality=1|armour+=1}
adjust {AETHER} {br=-3|br=1|wounds=3|martial=3|status=dying}
retire {Wolf*|Titan|Sera|Tam}
rule {condition-expiry=step-down|echo-expiry=at-recursion|immobile=over-capacity|tier-change={on-overflow|on-fill}}
roll {d20|4dF|2d6!} {|--for Mira|--secret}
note something {|--for Bo|--secret}
kill {ANY} --cause misadventure
give {ANY} {rope|lantern --count 2|pavise --shield tower|mail --worn --armour 2|anvil --slots 6}
give party rope; drop {ANY} {ITEM}; drop party rope
give Ann mail --worn --armour 2; wear Ann mail --off
give Mira pavise --shield tower; hit Mira 1 --absorb; repair Mira pavise
aspect {ANY} {Proud|Lucky --high-concept|Wary --replaces Brave}
consequence {ANY} {{SEVERITY} Shaken|extreme Scarred --replaces Brave}
consequence party moderate Sore; treat {ANY} moderate {--self|--healer Ann} --bonus 4 {|--safe}
session {start|end}
scene {|Ferry|Ferry --current}
scenario
milestone {minor|significant|major|major --rename Zird=Weathered}
wait {TIME} {|--through}
rest {short|full|{TIME}} {||Mira|Kael --care} {|--through|--paused}
hit {ANY} {AMOUNT}
hit {FOREST} {AMOUNT} {|--from Titan|--from Wolf1|--to {ATTRIBUTE}|--absorb|--bypass|--slay}
hit {FOREST} {AMOUNT}
heal {ANY} {AMOUNT} {|--from Bo|--from Titan|--from herbs}
heal {FOREST} {2 --attribute {ATTRIBUTE}|--order {1|2|3}}
check {ONE} {ATTRIBUTE} {|--sight|--learned|--advantage major}
save {FOREST} {ATTRIBUTE} {|--might 6|--from Titan} {|--damage {AMOUNT}|--damage 2d6 --half}
attack {ONE} {ONE} --damage {AMOUNT} {|--ranged|--defence dodge}
afflict {FOREST} {CONDITION} {|--for {TIME}|--save corpus --from Wolf1}
afflict {FOREST} {bleeding|diseased --damage 1d4|diseased --damage 2 --effect pox --save corpus}
afflict Mira prone; cure {FOREST} {CONDITION}; cure Mira prone
afflict Mira cursed --effect warts; afflict Mira cursed --for {TIME}; cure Mira cursed --which warts
afflict Mira bleeding; aid Mira first-aid --healer {ONE}
fatigue {FOREST} {1|2|3}
deprive {FOREST} {food|water|rest}
provide {FOREST}
mark {FOREST} {scar|vow|skill} Burnt {|--lost}
lock Ash {ATTRIBUTE}; kill Ash --cause thorns; recurse Ash --now
recurse {ONE} --now {||--keep rope}
recurse Mira,Bo,Ash --now
kill Bo --cause cold; recurse Bo --now --bonus 9; echo Bo {vitality|item {ITEM}|knowledge Truth|mark Burnt}
echo Ash {learned|item {ITEM}|skill Burnt|vow Burnt}
hit {AETHER} {AMOUNT} {|--crushing|--ballistic}
hit Kael 25; aid Kael {medicine --target 60|potion 1d4}; wait {3|5|9} counts
drain {AETHER} {AMOUNT}
heal {AETHER} {AMOUNT} {|--from Sera}
check {AETHER} 55
aid {AETHER} {medicine --target 60|mend 1d6|potion 2} {|--healer Sera}
wait {1|3|7} counts
adjust Kael martial=1/2; repair Kael martial {|--target 50}
hit Zird {1|2|3} {--box {1|2|3}|--mild Winded|--moderate Cut|--out|--extreme Maimed --replaces Brave} {|--mental}
check Zird --bonus 2 --vs 2
invoke Zird Brave {|--reroll|--free}
compel Zird Brave {|--refuse}
concede Zird
hit Ann {AMOUNT} {|--pool luck}
gain {ANY} {gold|gold|luck|ki} {|3|1d6}
gain party gold 4; spend {ANY} gold {1|3|9} {||--to Bo|--to Ann|--to Purse}
gain {party|party,Purse|Ann,Wolf*} {gold|ki} {7|20|3d6} --split
add Lurker --npc --game freeform; fight start Lurker; reveal Lurker; fight end; retire Lurker
add Sarn --bare {|--npc}; afflict Sarn wet; cure Sarn wet; effect {Sarn|Purse} Ritual --for {TIME}
{hit Ann 1 --from Sarn|retire Sarn|give Purse {ITEM}}
pool {ANY} {ki 2|luck 3|gold 9} {|--refills {short|session|never}}; spend {ANY} {ki|luck}
give Ann {ITEM}; drop {Ann|Mira} {ITEM} --to {Bo|Zird|Purse}
afflict {Ann|Zird|Kael} {hexed|wet} {|--for {TIME}}; cure {Ann|Zird|Kael} {hexed|wet}
arm {ONE} {claw|sling} {AMOUNT} {|--ranged|--bonus 2}; attack {ONE} {ONE} {|--with claw|--dice 1,1}
arm {Ann|Kael} knife {AMOUNT}; attack {Ann|Kael} {Ann|Kael}
summon {Wolf|Titan|Orc} {|2}
heal Ann {AMOUNT}; fight start {|Mira,Bo,Ann}; attack {ONE}; reveal {Wolf*|Titan*|Orc*}; next; {next|fight end}
effect {ANY} Ward damage+=1 {|--for {TIME}}; cure {ANY} Ward
aspect {Zird|Bo} Wary; aspect {Zird|Bo} {Wary|Brave} --off
away {ANY}; wait {TIME} --through; back {Mira|Mira,Bo,Ash,Kael,Zird,Ann}
""".strip().splitlines()
FIFTH = """
add Orc hp=11 ac=13 {--minion|--npc} --game 5e; attack {FIFTH} {Orc|Ada} --bonus 5 --damage {DAMAGE}
attack {FIFTH} {HERO} --bonus 4 --damage {DAMAGE} {|--ranged|--advantage|--knock-out}
arm {FIFTH} axe {DAMAGE} --bonus 3; attack {FIFTH} {HERO} {|--dice 1,1}
temp {FIFTH} {3|1d6}; hit {FIFTH} {DAMAGE} {|--critical}
resist {FIFTH} {fire|cold --vulnerable|all|poisoned --immune|fire --off|cold --when wet}
concentrate {HERO} {Haste|Bless --for {TIME}|--off}; save {FIFTH} dex --damage {DAMAGE} {|--half}
adjust Ada hp=3; hit Ada 5; {save Ada death|aid Ada medicine --healer Ben|wait 2 rounds --through}; heal Ada 1d4
afflict Ben,Ada deafened; cure Ben,Ada deafened
afflict {FIFTH} {STATE} {|--for {TIME}}; check {HERO} wis {|--sight}; cure {FIFTH} {{STATE}|prone|exhaustion}
{afflict {HERO} exhaustion|gain {HERO} exhaustion 4|rule edition={2014|2024}}
wither {HERO} {1d6|20|2 --ability con}; spend {HERO} hit_dice {|2}
{kill {HERO} --cause trap|hit {HERO} 40}; revive Ada,Ben {|--hp 9}
""".strip().splitlines()
LIKE_IDS = """
give {Ann|Bo} {2.1|9.1|12.1} {|--count 2}; aspect {ANY} {10.1|11.1}; drop {Ann|Bo} {2.1|9.1|12.1} {|--to Zird}
add {3.1|11.1|14.1} hp=5 --game freeform; hit {3.1|11.1|14.1} 1 --from {13.1|Ann}; adjust {Ann|3.1} player=12.1
""".strip().splitlines()
"""Names that a merge must not take for ids."""

# Effects and turns
FOREST_EFFECTS = """
effect {PAIR} {TITLE} {attack|save|check|save.corpus|attacked|damage}{MORE} {TERMS}; attack {WOOD} {WOOD} --damage 1d6
effect {PAIR} {TITLE} {attack|attacked|save}={LEVEL} {TERMS} {|--uses 2}; attack {WOOD} {WOOD} --damage {2|1d8}
effect {PAIR} {TITLE} {armour+=2|armour=3|corpus+=2|anima-=3|max_vitality+=4|vitality+=3|max_corpus-=2} {TERMS}
effect {PAIR} {TITLE} {corpus=15|max_anima=14|spiritus+=4 armour+=1} {TERMS}; hit {PAIR} {2|1d6} {|--to anima}
effect Mira Aim attack+=1d6 damage+=1d4 --optional {|--uses 2}; attack Mira {Bo|Ash} --damage 2 {--plus Aim|+aim}
effect {PAIR} Dread check-=1d4 --save anima {--vs 14 {TERMS}|--from {WOOD}}; check {WOOD} anima {|--bonus 1d4}
effect {PAIR} {TITLE} --each-turn '{hit 1d4|heal 1d4|hit 1 --to anima}' {TERMS}
afflict {PAIR} {frightened|restrained|held|blinded} {--save spiritus --from {WOOD}|} {CLOCK}
afflict Bo dominated --save spiritus --from Mira; cure Bo dominated --save
attack {WOOD} {WOOD} --damage 1d4 --using spiritus; save {PAIR} corpus --bonus {1d4|2+1d6} {|--damage 1d6}
""".strip().splitlines()
FIFTH_EFFECTS = """
effect {SIDE} Bless attack+=1d4 save+=1d4 --from {HERO} --concentration {CLOCK}; hit {SIDE} {1|1d4} {|--dice 1}
effect {FIFTH} Bane {attack|save|save.concentration}-=1d4 --from {HERO} --concentration {|--save cha --vs 13} {CLOCK}
concentrate Ben Hold {|--for {SPAN}}; afflict {Ada|Orc} {paralyzed|hexed} --from Ben --concentration {|--save wis}
afflict {HERO} grappled --from {Ada|Ben|Orc}; {afflict {FIFTH} stunned {CLOCK}|hit {FIFTH} 1d6}
afflict {HERO} grappled --from Orc; {retire Orc; add Orc hp=25 --npc --game 5e|kill Orc --cause fall; revive Orc}
afflict {FIFTH} {poisoned|charmed|prone} {--save con --vs 12|--from {HERO}|} {CLOCK}
effect {SIDE} {TITLE} {ac+=2|ac=13+dex|dex+=4|max_hp+=5|hp+=4|max_hp-=3|con=18|str-=2} {TERMS}; hit {SIDE} 1d4
effect {SIDE} {TITLE} {resist=fire,cold|immune=poisoned|vulnerable=all} {TERMS}; hit {SIDE} {1d4|2} --type fire
effect {SIDE} {TITLE} {attack|attacked|save.dex}={EDGE} {TERMS} {|--uses 1}; attack {HERO} {HERO} --damage 1d4
effect {SIDE} {TITLE} {attack|attacked|save.death|check.initiative|check.stealth}{MORE} {TERMS} {|--uses 2}
effect Ada Hex damage+=1d6[necrotic] --against {Ben|Orc} {TERMS}; attack Ada {Ben|Orc} --bonus {5|1d4+5} --damage 1
effect Ben Sneak damage+=2d6 --optional {|--uses 1}; attack Ben {Ada|Orc} --bonus 6 --damage 1 --plus Sneak
effect {SIDE} {TITLE} --each-turn '{hit 1d4 --type fire|heal 1d6|temp 1d4}' {TERMS}
save {SIDE} dex --vs 13 --damage 1d4 --half {|--bonus 1d4}; {heal {SIDE} 2d6 {|--from {HERO}}|concentrate {HERO} --off}
""".strip().splitlines()
OTHER_EFFECTS = """
effect Zird 'On fire' check+=2 --optional --uses 2 {CLOCK}; check Zird --vs 2 {+on|+on +on|--bonus 1d4}
effect Zird {TITLE} {check{MORE}|physique+=2|refresh+=1} {TERMS}; check Zird --vs 1; invoke Zird Brave {|--reroll}
effect Ann {TITLE} {hp+=4|max_hp+=3|max_hp-=4|luck=5} {TERMS}; hit Ann {1|1d4}
effect Ann {TITLE} damage{MORE} {TERMS} {|--uses 1}; arm Ann knife 1d4; attack Ann Ann
effect {Ann|Zird} {TITLE} --each-turn 'hit 1' {TERMS}; afflict {Ann|Zird} hexed {CLOCK}
{concede Zird|hit Zird 1 --out|hit Zird 1 --box 1}
""".strip().splitlines()
TRACK_EFFECTS = """
effect {AETHER} {TITLE} {check|check.medicine}{MORE} {TERMS} {|--uses 2}; check {TRACK} 55 {|--bonus 1d10}
effect {AETHER} {TITLE} {martial+=2|max_martial+=1|br+=1|pw-=1|ballistic=3} {--for {3|7} counts|{TERMS}}
effect {TRACK} {TITLE} damage{MORE} {TERMS}; arm Kael,Sera spear 1d6 --speed {3|8}; attack {TRACK} {TRACK}
effect {AETHER} {TITLE} --each-turn '{hit 2|heal 1d4}' {--for 9 counts|{TERMS}}
hit {TRACK} {2|1d8} --from {TRACK} --speed {2|7}; afflict {AETHER} hexed {--for 4 counts|{CLOCK}}
hit Kael 25; aid Kael medicine --target 60 --healer Sera; {next|wait 3 counts}; adjust Kael status=alive wounds=0
""".strip().splitlines()
IN_ANY_FIGHT = """
effect party Ward {|damage+=1} {TERMS}; cure {FIGHTER} {Ward|{TITLE}}
fight place {FIGHTER} {7|15|--before {FIGHTER}|--after {FIGHTER}|}
pool party breath 1 --refills {turn|5-6|2-6|short-one}; spend party breath
{away {ABSENTEE}; next; {next|scene}; back {ABSENTEE}|wait {1|2} rounds --through|adjust {FIGHTER} status=alive}
""".strip().splitlines()
BETWEEN_FIGHTS = "{wait {TIME} --through|rest {short|full} --through|scene|session start; session end}"
EFFECTS = [
    *FOREST_EFFECTS,
    *FIFTH_EFFECTS,
    *OTHER_EFFECTS,
    *TRACK_EFFECTS,
    *IN_ANY_FIGHT,
    "fight start {Mira=9,Ada,Ann=3|Bo,Ada}; effect {FIGHTER} Ward {CLOCK}; next; next; next; next; fight end",
]


def lines_of_play(random, templates=(*TEMPLATES, *FIFTH, *EFFECTS, *actions.IN_EVERY_GAME), words=()):
    yield from NEWCOMERS
    while True:
        for template in random.sample(templates, len(templates)):
            yield from drawn(random, template, WORDS | dict(words))


def drawn(random, template, words):
    while "{" in template:
        template = re.sub(
            r"\{([^{}]*)\}", lambda found: random.choice(words.get(found[1]) or found[1].split("|")), template
        )
    return template.replace("<", "{").replace(">", "}").split("; ")


class Table(NamedTuple):
    """A few characters who fight again and again, so that effects meet each other, and turns come round."""

    opening: str
    fighters: list[str]
    templates: list[str]
    turn: str = "next"

    def lines_of_play(self, random):
        words, templates = (
            WORDS | {"FIGHTER": self.fighters, "ABSENTEE": self.fighters[:1]},
            [*self.templates, *IN_ANY_FIGHT],
        )
        while True:
            first, second, *others = random.sample(self.fighters, len(self.fighters))
            order = f"{first}{{=4|=12}},{second}{{|=12}}" if random.random() < 0.6 else f"{first},{second}"
            yield from drawn(random, f"fight start {','.join([order, *others[: random.randint(1, 3)]])}", words)
            for template in random.choices(templates, k=random.randint(6, 16)):
                yield from drawn(random, f"{template}; {self.turn}", words)
            yield from drawn(random, f"fight end; {BETWEEN_FIGHTS}", words)


TABLES = {
    "forest": Table(
        """
        init Test
        add Mira corpus=14 anima=10 spiritus=12 max_vitality=30 armour=1
        add Bo corpus=9 anima=9 spiritus=9 max_vitality=25 --npc
        add Ash corpus=12 anima=9 spiritus=9 max_vitality=20 echoes=3 --game escape
        """,
        ["Mira", "Bo", "Ash"],
        [*FOREST_EFFECTS, "{kill Ash --cause thorns; recurse Ash --now|adjust {WOOD} {armour=2|corpus=8|anima+=1}}"],
    ),
    "fifth": Table(
        """
        init Test --game 5e
        add Ada hp=24 ac=12 dex=14 level=3
        add Ben hp=16/20 wis=14 initiative=3
        add Orc hp=25 ac=11 --npc
        """,
        ["Ada", "Ben", "Orc"],
        [*FIFTH_EFFECTS, "{adjust {HERO} {ac=15|dex=8|hp=1}|rule edition=2014|wither {HERO} 2|summon Orc}"],
    ),
    "track": Table(
        """
        init Test --game aetherfall
        add Kael br=-3 pw=-3 martial=2
        add Sera br=2 martial=3
        add Orc --npc
        """,
        ["Sera", "Kael", "Orc"],
        TRACK_EFFECTS * 2,
        "next {|--speed 2|--speed 9}",
    ),
    "mixed": Table(
        """
        init Test --game freeform
        add Ann hp=20 luck=2
        add Zird physique=3 --game fate
        add Ada hp=20 --game 5e
        add Ben hp=20 --game 5e
        add Kael --game aetherfall
        aspect party Brave
        """,
        ["Ann", "Zird", "Ada", "Kael"],
        [*OTHER_EFFECTS * 2, FIFTH_EFFECTS[0], "effect party Hex --from Ada --concentration {CLOCK}; hit Ada 1d6"],
    ),
}
ACTION_TABLES = {
    "forest": Table(TABLES["forest"].opening + actions.FOREST_OPENING, ["Mira", "Bo", "Ash"], actions.FOREST),
    "spells": Table(actions.CASTERS, ["Ada", "Ben", "Orc"], [*actions.SPELLS, *actions.FIFTH]),
    "monsters": Table(actions.CASTERS + actions.MONSTERS_OPENING, ["Ada", "Ben", "Orc"], actions.MONSTERS),
    "mixed": Table(TABLES["mixed"].opening + actions.MIXED_OPENING, ["Ann", "Zird", "Ada", "Kael"], actions.MIXED),
    "track": TABLES["track"]._replace(templates=actions.TRACK),
}
"""Tables at which nearly every line learns an action, uses one or reacts with one."""


MAY_BE_NEGATIVE = ("br", "pw", "physique", "will")


def check_effects(state, who, is_held):
    """`is_held` says whether any hold is in force. One may keep an effect that its source has let go."""
    in_force = who.effects_in_force()
    moved = {one.only.removeprefix("max_") for effect in in_force for one in effect.modifiers if one.on == "number"}
    assert {name.removeprefix("max_") for name in who.shifts} <= moved, who
    assert not any(effect.secret for effect in who.veiled().effects.values())
    for key, effect in who.effects.items():
        assert (effect.effect, effect.who) == (key, who.id)
        assert effect.uses != 0 and (effect.left != 0 or effect.ends == "after"), effect
        assert effect.kind != "condition" or key in (held.end_timer for held in who.cases), effect
        assert effect.kind != "concentration" or who.concentrating_on, effect
        if effect.rests_on and not is_held:
            source = state.characters.get(effect.by)
            assert source and source.keeps_up(effect.rests_on), effect
            assert who.id in source.dependants.get(effect.rests_on, ()), effect


def check_invariants(state, is_held=False):
    for who in state.characters.values():
        check_effects(state, who, is_held)
        sheet = who.facts(state.rules)
        assert all(0 <= left <= full for _, left, full in who.gauges(state.rules)), who
        assert all(value >= 0 for key, value in who.numbers().items() if key not in MAY_BE_NEGATIVE), who
        assert sheet.get("echoes", 0) <= 3
        assert sheet.get("failures", 0) < 3 or who.dead
        slots = [(held.severity, held.track) for held in who.consequences.values()]
        assert len(slots) == len(set(slots))
        for key in ("conditions", "physical", "mental", "items", "aspects"):
            assert len(sheet.get(key, [])) == len(set(sheet.get(key, []))), key
        for held in getattr(who, "cases", ()):
            repeats = held.damage or (held.save and held.name != "dominated")  # which is saved against only when told
            assert who.dead or held.repeat_timer in who.timers or not repeats, who
        assert all(item.number > 0 for item in who.items.values())
