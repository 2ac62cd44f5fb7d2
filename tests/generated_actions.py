"""The lines of `generated.py` that learn actions, use them and react with them."""


def _lines(text):
    return text.strip().splitlines()


WORDS = {
    "HOW": ["", "", "", "", "--free", "--secret", "--costs gold"],
    "COST": ["", "", "--costs ki", "--costs ki=2", "--costs dart", "--costs ki --costs dart"],
    "ENDS": ["", "--for {SPAN}", "--ends-before self", "--ends-after self"],
    "CASTER": ["Ada", "Ada", "Ben", "Ben", "Orc", "Ada,Ben"],
    "MARKS": ["Orc", "Ada", "Ben", "Ada,Ben", "Ben,Orc,Ada", "Orc,Orc,Ben", "party"],
    "SLOT": ["", "", "--level 3", "--free", "--secret"],
    "MEDLEY": ["Ann", "Ada", "Kael", "Ann,Ada", "Ada,Kael,Ben", "Zird,Ann", "Ann,Kael", "party"],
    "STOCK": ["pool party ki 3 --refills {short|5-6|turn}; give party dart --count 2; gain party gold 2"],
}

FOREST_OPENING = """pool Mira,Bo,Ash ki 4 --refills 5-6
give Mira,Bo,Ash dart --count 3
learn Mira,Bo,Ash Claw 'attack --damage 1d4' 'then save corpus' 'then afflict bleeding --for 2 rounds'
learn Mira,Bo,Ash Brace --costs ki 'self effect Braced armour+=2 save+=4 --ends-before self'
"""
FOREST = _lines("""
{STOCK}
attack {WOOD} {WOOD} {|--with claw|--damage 3|--bonus 1d4}; react {WOOD} Brace
use {Mira|Mira,Bo} Claw {Ash|Bo,Ash} {HOW}; react Ash {Brace|Brace|Claw}
learn {Mira|Mira,Bo} Rend {COST} '2x use Claw' 'self heal 1'; use {Mira|Mira,Bo} Rend {Ash|Ash,Bo|Bo} {HOW}
learn Bo Howl {COST} 'save anima' 'then afflict frightened --ends-after self' 'else hit 1'; use Bo Howl {party|Ash}
learn Bo Quake 'save corpus --damage 1d6 --half' 'then afflict prone'; use Bo Quake party; react {Mira|Ash} Brace
learn Ash Drain {COST} 'attack --damage 1d6' 'then self heal 1d4' 'else self fatigue 1'; use Ash Drain {Mira|Bo,Mira}
learn Bo Trip 'afflict prone' 'effect Dazed armour-=1 --while prone'; use Bo Trip {Ash|Mira}; cure {Ash|Mira} prone
learn Mira Mend {COST} 'heal <amount>' 'cure bleeding'; use Mira Mend {|Ash|party} --amount {1|4}
learn Mira Gift --costs dart 'give dart' 'gain gold 1d4' 'roll d6'; use Mira Gift {Ash|Bo,Ash} {HOW}
learn {WOOD} {Claw|Rend} --off; learn Mira,Bo,Ash Claw 'attack --damage {2|1d6}' 'then hit 1d4 --to anima'
""")

CASTERS = """
init Test --game 5e
add Ada hp=70 ac=12 dex=14 level=5 spell_dc=13 spell_attack=5 spell_mod=3
add Ben hp=50/60 wis=14 level=5 spell_dc=13 spell_attack=5 spell_mod=3
add Orc hp=90 ac=11 level=5 spell_dc=12 spell_attack=4 spell_mod=2 --npc
pool Ada,Ben slot1 4 --refills long
pool Ada,Ben slot2 3 --refills long
pool Ada,Ben slot3 2 --refills short
"""
SPELLS = _lines("""
use {CASTER} {fireball|burning hands|thunderwave} {MARKS} {SLOT}
use {CASTER} {magic missile|scorching ray|eldritch blast} {MARKS} {SLOT}; react {HERO} shield
use {CASTER} {bless|bane|hold person|haste|faerie fire|hypnotic pattern} {MARKS} {SLOT}; hit {HERO} 1d6
use {Ada|Orc} {guiding bolt|vampiric touch|acid arrow|ray of frost} Ben {|--advantage|--damage 9}; react Ben shield
use Ben moonbeam {MARKS} {SLOT}; use Ben moonbeam {MARKS} --again
use {CASTER} {cure wounds|healing word|aid|false life|mage armor} {|Ada|Ben} {SLOT}
attack Orc Ada --bonus 5 --damage 1d8; react Ada {shield|uncanny dodge|hellish rebuke} {|--free}
{kill Ben --cause trap|hit Ben 130}; use Ada revivify Ben {|--free}; heal Ada,Ben,Orc 40
use {CASTER} {rage|second wind|dodge|reckless attack|cover} {HOW}
learn {SIDE} {evasion|sneak attack|shield,fireball}; attack {HERO} Orc --damage 1d6 {|+sneak}
give {SIDE} 'potion of healing'; use {HERO} potion of healing {|Ben}; use Ada lay on hands Ben --amount 3
use Ada {hex --choose str|hunter|protection from energy --choose fire} {Ben|Orc}; use Ada fire bolt {Ben|Orc}
""")
FIFTH = _lines("""
{STOCK}
learn Ada,Ben Bind {COST} 'save wis --vs 15' 'then afflict restrained {ENDS} --concentration'; use {SIDE} Bind {FIFTH}
learn Ada Maul 'attack --bonus 6 --damage <level>d4' 'then save str --vs 13' 'then afflict prone'; attack Ada {FIFTH}
learn Ben Volley {COST} '3x attack --bonus 5 --damage 1d4' 'else self temp 1d4'; use Ben Volley {Ada|Ada,Orc} {HOW}
learn Ada Sting 'afflict poisoned {ENDS}' 'effect Ill save-=1d4 --while poisoned'; use Ada Sting {FIFTH} {HOW}
adjust Ben status=dying; stabilise Ben; heal Ben 9
learn Ben Gamble 'self save con --vs 12' 'then self hit 1d6' 'else heal 1d6'; use Ben Gamble {|Ada} {HOW}
attack Ben Ada --bonus 5 --damage 1d6; react Ada {shield|uncanny dodge} --free
""")

MONSTERS_OPENING = """adjust Orc regeneration=5 halted_by_fire=1 undying=1
pool Orc breath 1 --refills 5-6
pool Orc legendary 2 --refills turn
learn Orc Bite 'attack --bonus 6 --damage 1d6' 'then save con --vs 13 --damage 2' 'then afflict poisoned --for 1 round'
learn Orc Grab 'attack --bonus 6 --damage 1d4' 'then afflict grappled' 'then afflict restrained --while grappled'
learn Orc Parry 'self effect Parry parries=3 --ends-before self'
learn Orc Multiattack '2x use Bite' '1x use Grab'
learn Orc Breath --costs breath 'save dex --vs 13 --damage 3d6 --type fire --half'
learn Orc Pounce --costs legendary 'use Bite' 'self use "Cure Wounds" --free'
"""
MONSTERS = _lines("""
use Orc multiattack {Ada|Ben|Ada,Ben|Ben,Ben,Ada} {HOW}; react {HERO} {shield|uncanny dodge|hellish rebuke}
use Orc {breath|breath|pounce} {party|Ada|Ben} {HOW}; react {HERO} {uncanny dodge|dodge}
attack Orc {HERO} {|--with grab|--damage 30|--advantage}; react {HERO} shield
{hit Orc 90|hit Orc 1d6|use Ada fire bolt Orc|use Ben fireball Orc,Ada}; next; next
use {SIDE} {magic missile|hold person|guiding bolt} Orc; react Orc {shield|pounce}
use Ada scorching ray Orc --free; react Orc parry; cure party grappled
summon Orc 2; use Orc* {multiattack|bite|breath} {Ada|party}; retire {Orc2|Orc3|Orc2-3}
{use Ada revivify Ben --free|revive Ada,Ben,Orc --hp 40|rest long --through}; heal Ada,Ben,Orc 40
""")

MIXED_OPENING = """pool party ki 3 --refills 5-6
learn party Blast --costs ki 'hit 1d4' 'afflict hexed --for 2 rounds' 'self gain gold 1'
"""
MIXED = _lines("""
{STOCK}
use {Ann|Ada|Kael|Ada,Ben} Blast {MEDLEY} {HOW}
use Ada {magic missile|bless|potion of healing} {MEDLEY}
learn Ann Stab {COST} '2x attack --damage 1d4' 'then self heal 1'; {use Ann Stab {Ann|Ada|Kael,Ada}|attack Ann Kael}
learn Zird Boast {COST} 'self check --vs 2' 'else effect Cowed damage-=1 {ENDS}'; use Zird Boast {MEDLEY} {HOW}
learn Zird Shove 'hit 1 --box 1' 'self spend fate_points'; use Zird Shove Zird {HOW}
learn Ann Brace {COST} 'self effect Braced hp+=4 {ENDS}'; {hit Ann 1d6|use Ada Blast Ann,Kael}; react Ann Brace
learn Kael Brace 'self effect Braced martial+=2 {ENDS}'; hit Kael 1d8 --from Ann; react Kael {Brace|Blast Ann}
""")
TRACK = _lines("""
{STOCK}
learn Kael,Sera Flurry {COST} '2x attack --damage 1d6 --speed 3'; use {Kael|Sera|Kael,Sera} Flurry {Orc|Kael,Orc} {HOW}
learn Orc Gore 'attack --damage 1d8 --speed 5' 'then afflict hexed --for 4 counts' 'drain 1'; attack Orc {TRACK}
learn Sera Dress {COST} 'aid medicine --target 60' 'heal 1d4'; hit Kael 25; use Sera Dress Kael {HOW}
learn Kael Brace {COST} 'self effect Braced martial+=3 --for 5 counts'; hit Kael 1d8 --from Orc; react Kael Brace
learn Sera Focus 'self check 55' 'else self effect Keen damage+=1d4 --uses 1'; use Sera Focus
""")

IN_EVERY_GAME = [*FOREST[4:], *FIFTH, *MIXED[3:], *TRACK]
"""Those that need no opening of their own."""
