"""Random lines of play in every game. Many are refused, which is part of the test."""

import re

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
]
"""They join as play begins, so that a correction may reach their `add`."""

# {a|b} picks one, and {NAME} expands to one of WORDS[NAME]. A ; joins lines that follow each other.
WORDS = {
    "FOREST": ["Mira", "Mira", "Bo", "Ash", "Wolf1", "Titan", "Mira,Bo", "party"],
    "ONE": ["Mira", "Bo", "Ash", "Wolf1", "Titan"],
    "AETHER": ["Kael", "Kael", "Sera", "Kael,Sera"],
    "FIFTH": ["Ada", "Ada", "Ben", "Ada,Ben", "Orc"],
    "HERO": ["Ada", "Ben"],
    "DAMAGE": ["2", "12", "1d8+2 --type fire", "2d6 --type cold", "1d6+2[piercing]+1d6[fire]"],
    "STATE": ["poisoned", "prone", "paralyzed", "petrified", "unconscious", "invisible", "restrained", "hexed"],
    "ANY": ["Mira", "Bo", "Ash", "Kael", "Zird", "Ann", "Wolf1", "Sera", "Ada", "party", "Wolf*"],
    "AMOUNT": ["1", "3", "7", "14", "25", "1d6", "2d6+2", "3d8", "1d4-2"],
    "ATTRIBUTE": ["corpus", "corpus", "anima", "spiritus"],
    "CONDITION": [*LEVELS, *SPECIAL, "bleeding", "bleeding"],
    "ITEM": ["rope", "lantern", "pavise"],
    "TIME": ["2 rounds", "1 tick", "3 ticks", "1h", "1 watch", "9h", "2 days"],
    "SEVERITY": ["mild", "moderate", "severe"],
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
heal {ANY} {AMOUNT}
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
heal {AETHER} {AMOUNT}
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
gain party gold 4; spend {ANY} gold {1|3|9} {||--to Bo|--to Ann}
pool {ANY} {ki 2|luck 3|gold 9} {|--refills {short|session|never}}; spend {ANY} {ki|luck}
give Ann {ITEM}; drop {Ann|Mira} {ITEM} --to {Bo|Zird}
afflict {Ann|Zird|Kael} {hexed|wet} {|--for {TIME}}; cure {Ann|Zird|Kael} {hexed|wet}
arm {ONE} {claw|sling} {AMOUNT} {|--ranged|--bonus 2}; attack {ONE} {ONE} {|--with claw|--dice 1,1}
arm {Ann|Kael} knife {AMOUNT}; attack {Ann|Kael} {Ann|Kael}
summon {Wolf|Titan|Orc} {|2}
fight start {|Mira,Bo,Ann}; attack {ONE}; reveal {Wolf*|Titan*|Orc*}; next; {next|fight end}
effect {ANY} Ward damage+=1 {|--for {TIME}}; cure {ANY} Ward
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


def lines_of_play(random, templates=(*TEMPLATES, *FIFTH)):
    def choice(found):
        return random.choice(WORDS.get(found[1]) or found[1].split("|"))

    yield from NEWCOMERS
    while True:
        for lines in random.sample(templates, len(templates)):
            while "{" in lines:
                lines = re.sub(r"\{([^{}]*)\}", choice, lines)
            yield from lines.split("; ")


def check_invariants(state):
    for who in state.characters.values():
        sheet = who.facts(state.rules)
        assert all(0 <= left <= full for _, left, full in who.gauges(state.rules)), who
        assert all(value >= 0 for key, value in who.numbers().items() if key not in ("br", "pw")), who
        assert sheet.get("echoes", 0) <= 3
        assert sheet.get("failures", 0) < 3 or who.dead
        slots = [(held.severity, held.track) for held in who.consequences.values()]
        assert len(slots) == len(set(slots))
        for key in ("conditions", "physical", "mental", "items", "aspects"):
            assert len(sheet.get(key, [])) == len(set(sheet.get(key, []))), key
        for held in getattr(who, "cases", ()):
            assert who.dead or held.repeat_timer in who.timers or not (held.damage or held.save), who
        assert all(item.number > 0 for item in who.items.values())
