"""The state machine of tests/history, playing three rules files at one table."""

from pathlib import Path

import pytest

from tests import generated
from tests.history import oracle

OPENING = """
init Test --game cairn
add Bea hp=5 armour=1
add Troll hp=6 --npc
add Cross --game blades
add Vex trauma=3 --game blades
add Ann ward=2 --game mine.toml
add Orc --npc --game lantern
add Rat --minion
session start
"""
LINES = """
hit Bea 1d10 --from Troll
hit Troll,Rat 1d8 --from Bea
hit Bea,Ann 2d6
hit Bea 1d4 --to wil
heal Bea,Ann 1d4
save Bea dex
check Ann grit
attack Orc Ann --damage 2d6
attack Ann Orc --damage 2d6
arm Orc,Troll club 1d6
attack Troll Bea
summon Orc
aid party
gain Cross,Vex stress 1d6
gain Cross harm2
spend Cross stress
spend Ann luck
wait 2 rounds --through
wait 1 hour --through
rest long --through
rest 1 week --through
session end
session start
adjust Ann status=down
add New --game lantern
add Late --game other.toml
reload mine.toml
reload changed.toml
effect {Bea|Ann} Charm save{MORE} {TERMS} {|--uses 2}; save Bea dex {|--bonus 1d4}
effect {Ann|Orc} Aim {attack|attacked|check.grit|damage}{MORE} {TERMS}; attack Ann Orc --damage 1d6
effect {Bea|Troll} Bark {armour+=1|str+=2|hp+=3|max_dex-=2|damage+=1d4} {TERMS}
effect {Cross|Vex|Ann} Dread {stress+=1|ward+=1|} {TERMS}
effect Bea Rot --each-turn 'hit 1d4' --save str {TERMS}
afflict Bea {deprived|hexed --save wil} {CLOCK}; rest long --through
learn {Ann|Orc} Flurry {|--costs luck} '2x attack --damage 1d4' 'then afflict hexed'; use {Ann|Orc} Flurry {Ann|Orc}
learn Bea,Troll Sweep 'save dex' 'then hit 1d6' 'else self hit 1'; use {Bea|Troll|Bea,Troll} Sweep {Bea|Troll,Rat}
learn Bea Brace 'self effect Braced armour+=2 {CLOCK}'; hit Bea 1d6 --from Troll; react Bea Brace
learn Cross,Vex Push --costs stress 'self effect Pushed'; gain Cross,Vex stress; use {Cross|Cross,Vex} Push
learn Ann Parry 'self effect Parry attacked-=4 --uses 1'; attack Orc Ann --damage 1d6; react Ann Parry
fight start {Bea,Troll|Ann=4,Bea=9,Orc=2}; next
next; next; {next|fight end}
""".strip().splitlines()


def lines_of_play(random):
    while True:
        yield from generated.drawn(random, random.choice(LINES), generated.WORDS | {"FIGHTER": ["Bea", "Ann", "Troll"]})


@pytest.mark.parametrize("seed", oracle.seeds(0.5))
def test_the_ledger_agrees_with_the_oracle(gm, lantern, against_the_oracle, seed):
    Path("other.toml").write_text(lantern("Lantern", "Other"))
    Path("changed.toml").write_text(lantern("boxes = 3 }", 'boxes = 2 }\nnerve = { kind = "pool", start = 4 }'))
    lantern()
    against_the_oracle(gm, seed, OPENING, lines_of_play)
