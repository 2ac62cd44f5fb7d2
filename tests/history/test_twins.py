"""What the twins of `twins.py` play: a party and a foe of every game, and all the kinds of thing that a GM hides."""

import os
import re
from collections import Counter
from contextlib import closing
from datetime import UTC, datetime, timedelta
from random import Random
from types import SimpleNamespace

import pytest

from tests.history import twins
from wyrdlog.interfaces.web import access, site, workers
from wyrdlog.projections import history
from wyrdlog.rules import campaign, live_dice

STEPS_A_PAIR = 32
LONG_RUN = int(os.environ.get("WYRDLOG_TWIN_STEPS", 0))
FIRST_SEED = int(os.environ.get("WYRDLOG_TWIN_SEED", 0))
SHARE_ASKED = 1 if LONG_RUN else 1 / 5
"""The share of the questions that is asked after each entry, besides the whole log and a seat."""
MOST_DROPPED = 1 / 3

RULES_FILE = """
name = "Lantern"
[numbers]
hp = { kind = "pool", start = 12 }
guard = { kind = "count", start = 10 }
[hit]
to = "hp"
[attack]
dice = "d20"
succeeds = "over"
against = "guard"
[when.hp.empty]
status = "dead"
"""

# {a|b} picks one for both twins, and <a|b> gives one to each. HERO and FOE are a table's first two characters.
EVERY_TABLE = {
    "opening": """
        add Ann hp=9 player=Jo --game freeform
        add Imp hp=<50|60> --minion --game freeform
        add <Shade|Wraith> hp=<31|47> --npc --game freeform
        add Lurker --npc LURKING
        learn Lurker <Skulk|Creep> 'self effect <Rage|Frenzy> --for 1 minute' 'self gain souls <1|1d4>'
        <|away Lurker>
        arm Ann knife 1d4
        arm Imp <claw|fang> <2|1d1+1>
        pool Imp <spite|malice> <30|40>
        learn Imp Spit --costs <spite|malice=2> 'hit <1|1d1>' 'self heal <1|2>' --leaves <acid|stench>
        learn Imp <Cackle|Vanish> 'self effect <Rage|Frenzy> --for <1|3> rounds'
        learn Imp <Blight|Doom> 'effect <Curse|Geas> damage+=<1|1d1> --for <2 rounds|1h>'
        learn Ann Brace 'self effect Ward hp+=2 --for 1 round'
        session start
    """,
    "open": """
        {attack Imp Ann|attack Ann Imp|hit Ann 1d4 --from Imp|heal Ann 1d6}
        {heal Ann 2 --from {HERO|FOE}|heal Imp <1|2> --from Ann|gain {party|Ann,FOE} gold 7 --split}
        add Purse --bare; gain Purse gold 3; spend Purse gold 1 --to {Ann|FOE}
        fight start FOE,Imp,HERO; hit Imp 1; hit Imp <99|1> --secret; retire Imp
        hit Ann 20 --from <poison|treachery> --secret
        {kill {HERO|Ann|Imp} --cause flames|adjust Ann hp=5}
        note <traitor|lover> {|--for HERO} & {undo|undo N}
        add <Lich|Mummy> hp=<137|58> --game freeform & {undo|undo N}
        add <Lich|Mummy> hp=<137|58> --game freeform & hit <Lich|Mummy> 3 & undo N
        note <traitor|lover> & amend N 'note nothing'
        {note {aloud|In sight: FOE|In sight: Imp} {|--for HERO|--for FOE}|reveal {FOE|Imp}}
        roll {d20|2d6} {|--for HERO|--for FOE}
        gain {HERO|party} gold 4; spend HERO gold 1 {|--to FOE|--to Ann}
        give HERO rope; drop HERO rope {|--to FOE}
        wait {1 round|2 ticks|1h} --through
        rest {short|full} --through
        {session end; session start|scene The ford|fight end|fight end}
        afflict <Shade|Wraith> hexed --for <1h|2h>; wait 3h --through
        {summon Imp|add <Thug|Ghoul> hp=<5|8> --npc --game cairn}
        effect {HERO|Ann|HERO,FOE} Ward {|damage+=1} {--for {1|2} rounds|--for 1h|--ends-before {HERO|FOE}}
        effect HERO Mark {--ends-after HERO|--for 1 scene|--for 2 rounds}; {cure HERO Mark|note marked}
        effect Ann Keen damage+=1d4 --uses 2 {|--optional}; attack Ann Imp {|+keen}
        effect Ann <Curse|Geas> damage+=1 --optional --secret; attack Ann Imp <+curse|+geas>
        effect Ann <Curse|Geas> --each-turn 'hit 1' --for 2 rounds --secret
        afflict {Ann|HERO} blinded {--for 1 round|--ends-before Ann} {|--from FOE}
        {cure {HERO|Ann} <Curse|Geas>|cure {FOE|Imp} <Rage|Frenzy>|cure HERO,FOE Ward}
        pool HERO breath 1 --refills 5-6; spend HERO breath
        fight place {Ann --after FOE|Imp --before HERO}
        use Imp Spit Ann {||<--free|>|--damage 2|<--costs spite|>}; react Ann Brace {|--why quick}
        learn Ann Jab 'attack --damage 1d4' 'then self heal 1'; {use Ann Jab Imp|attack Ann Imp --with jab}
        learn Imp <Sting|Lash> 'attack --damage <1|1d1>' 'afflict wet --for 1h'; attack Imp Ann --with <sting|lash>
        learn Imp Hiss 'self effect <Rage|Frenzy> damage+=<1|1d1>' 'self roll <d4|d6>'; reveal Imp; use Imp Hiss
    """,
    "hidden": """
        note <traitor|lover> --secret {|--for HERO|--for FOE}
        roll <d20|3d6> --secret {|--for HERO}
        <note traitor --secret|roll d8 --secret --for HERO>
        hit {FOE|Imp} <1|2> --secret
        hit Ann 1 --from <poison|treachery> --secret
        gain {HERO|Ann} gold 3 --secret
        note '<Ann lies|a lover>' --secret
        {give FOE <crown|key>|gain FOE <gold 9|souls 2>|aspect FOE <Sly|Vain>}
        add <Spy|Assassin> hp=<5|8> --npc --game freeform
        {add <Patron|Usurer> --bare --npc|gain Imp,Lurker gold <7|10> --split}
        adjust <Shade|Wraith> hp=<7|9>
        effect {HERO|Ann} <Curse|Geas> damage+=<1|1d4> {|--uses <1|3>|--optional} --for <2 rounds|3h> --secret
        <effect {HERO|Ann} Curse {--for 1 round|--ends-after Lurker|--for 1 scene|--from Lurker} --secret|>
        effect {FOE|Imp} <Rage|Frenzy> {--for <1 round|3 rounds>|--ends-before <HERO|Ann>|--from <HERO|Shade>}
        <effect {Imp|Lurker|Shade} Rage --each-turn '{hit 1|heal 1d4}' --for 2 rounds|>
        pool FOE <breath|gaze> 1 --refills <5-6|turn>
        learn {FOE|Imp} <Gaze|Wail> --costs <souls|ki=2> '<hit 1d4|afflict hexed>' {|--leaves <fear|dread>}
        use Imp <Cackle|Vanish> --secret
        use Imp Spit {Ann|Lurker} --secret {|<--free|>}
        use Lurker <Skulk|Creep>
        use Imp <Blight|Doom> {HERO|Ann} --secret
        <use Lurker Skulk|>
    """,
    "seated": """
        attack HERO {FOE|Imp|Lurker|Shade|Wr}
        a {FOE|Lurker}
        {roll 2d6|spend HERO gold 1 --to {Ann|Shade}}
        dispute N --why unfair
        attack HERO FOE {+curse|+ge|--plus Rage|+aim|+x}
        attack HERO FOE --with {Combo|Spit|Sweep}
        {use HERO Combo FOE|use Imp Spit Ann|react HERO Guard|use FOE Gaze|learn HERO Spit}
        ?{attack HERO {FOE|Imp|Lurker}|use HERO {Combo|Guard} {FOE|FOE,Imp|Ann|Shade|}}
        ?{hit {Imp|Lurker|Shade} 1|heal Ann 1|cure Imp Rage|may I flee|undo|next}
        hit HERO 1 --from thorns; hit HERO 1 --from <poison|treachery> --secret; ?react HERO Guard
        hit HERO 1 --from <poison|treachery> --secret; react HERO {Guard|shield}
    """,
}
TABLES = {
    "forest": {
        "opening": """
            add Mira corpus=14 anima=10 spiritus=10 player=Sam
            add Ogre corpus=<20|24> anima=<10|19> spiritus=9 max_vitality=<700|900> --npc
            add Ash corpus=9 anima=9 spiritus=9 --game escape
            add Wolf corpus=<12|14> anima=9 spiritus=9 max_vitality=<300|400> --npc
            arm Mira sword 1d8
            arm Wolf <bite|maul> <1d4+2|1d4+1>
            learn Mira Combo 'attack --damage 1d4' 'then hit 1'
            learn Mira Guard 'self effect Ward save+=2 armour+=1 --ends-before self'
            learn Wolf Sweep 'save corpus --vs <13|14> --damage 1d4' 'then afflict prone' 'else self hit <1|2>'
        """,
        "open": """
            attack {Mira|Ash} {Ogre|Wolf} --damage 1d6
            attack Wolf {Mira|Ash|Ogre}
            attack Wolf Ash --damage <31|30>
            {save|check} Mira {corpus|anima} --from Ogre
            hit Mira <5|1> --from Ogre
            afflict Mira restrained --save anima --from Ogre; wait 1 tick --through
            afflict <Wolf|Ogre> bleeding; wait 2 ticks --through
            {recurse Ash --now|heal Mira 5}
            use Wolf Sweep {Mira|Mira,Ash|Mira,Ogre}; react Mira Guard
            {use Mira Combo {Ogre|Ogre,Wolf}|attack Mira Ogre --with combo}
            effect Mira Aim attack+=1d4 save+=1 {--uses 2|--for 2 rounds}; attack Mira Ogre
            effect Mira Dread check-=1 --save anima --vs <13|14> --from Ogre; check Mira anima
            effect Mira <Curse|Geas> attack=<minor|major>-advantage save-=<1|1d1> --secret; attack Mira Wolf
        """,
        "hidden": """
            check Mira anima --secret --dice <3|17>
            effect Mira <Curse|Geas> {check|save|attack|attacked}<+=1|-=1> --save <anima|corpus> --secret
            <effect Mira Curse {check|attacked}=minor-advantage {armour-=1|} --for 2 rounds --secret|>
            effect {Ogre|Wolf} <Rage|Frenzy> attacked<+=1|-=1d1> {armour+=<1|2>|--optional|--save anima}
            {adjust Ogre armour=<1|2>|mark Ogre scar <Burnt|Blind>|afflict Ogre diseased --damage <1|2>}
        """,
        "seated": """
            give Mira targe --shield shield; hit Mira 2 --from thorns; ?amend N --absorb
            afflict Ash bleeding; ?{aid Ash --healer Mira|echo Mira vitality}
        """,
        "restat": "add Ogre corpus=<20|24> anima=<12|20> spiritus=9 max_vitality=<700|800> armour=<0|1> --npc",
    },
    "5e": {
        "opening": """
            add Ada hp=14 ac=12 player=Sam
            add Orc hp=<500|700> ac=<12|15> --npc
            arm Ada axe 1d8 --bonus 3
            arm Orc <club|flail> 1d6 --bonus <3|5>
            adjust Orc spell_dc=<12|14> spell_attack=<3|5> spell_mod=<1|3> regeneration=<2|5>
            adjust Orc <halted_by_fire=1|undying=1>
            pool Orc slot2 <20|30>
            pool Orc slot3 <9|12>
            learn Ada Combo '2x attack --bonus 3 --damage 1d4 --type fire' 'then effect Rage attack-=1 --uses 1'
            learn Orc <Bite|Claw> 'attack --bonus <3|5> --damage 2' 'then save con --vs <12|14>' 'then afflict prone'
            learn Orc Sweep '2x use <Bite|Claw>' 'self temp <1|1d4>'
        """,
        "open": """
            attack Ada Orc
            attack Orc Ada {|--damage 12}
            attack Orc Ada; dispute N --why cover
            save Ada dex --vs <12|14> --from Orc {|--damage 2d6 --half}
            hit Ada 14 --from Orc; save Ada death --secret --dice <4|7>; save Ada death --secret --dice 1
            {heal Ada 1d8|revive Ada --hp 9|concentrate Ada Bless}
            {use Orc Sweep Ada|attack Orc Ada --with <bite|claw>}; react Ada {shield|uncanny dodge}
            use Orc {hold person|bane|faerie fire} Ada --level <2|3>; attack Ada Orc
            use Orc {burning hands|guiding bolt} Ada --level <2|3> --damage 3; react Ada shield
            use Orc {blur|cure wounds|protection from energy --choose <fire|cold>} --level <3|4 --free>
            use Ada {Combo|magic missile} Orc; react Orc {shield --level <2|3>|uncanny dodge}
            effect Ada Aim attack+=1d4 save+=1d4 {--uses 2|--from Ada --concentration|--optional}; attack Ada Orc
            effect Ada Bane save-=1d4 --from Orc --concentration --save cha --vs <12|14>; attack Ada Orc
            afflict Ada {poisoned --save con --vs <12|14>|grappled} --from Orc
            effect Ada <Curse|Geas> attack<=advantage|+=1d1> save<-=1|=disadvantage> --secret; attack Ada Orc
            effect Ada <Curse|Geas> ac<+=1|-=2> --secret; effect Ada Shell ac+=2 --for 2 rounds; attack Orc Ada
        """,
        "hidden": """
            check {Ada|Orc} wis --secret --dice <3|17>
            effect Ada <Curse|Geas> {check|save|attack|attacked}<+=1|-=1d1> --save <wis|con> --vs <9|25> --secret
            <effect Ada Curse {ac-=1|ac=11+dex|resist=psychic|attacked=advantage|attack+=1 --optional} --secret|>
            effect Orc <Rage|Frenzy> {attacked<=advantage|-=1d1>|attack<+=1|=advantage>|ac+=<1|2>} {|--for 2 rounds}
            <effect Orc Rage {attacked+=1 --optional|attacked=disadvantage --uses 1|resist=all}|>
            {resist Orc <fire|cold>|adjust Orc ac=<11|14>|temp Orc <3|8>|check Orc str --bonus <1|2>}
            {learn Orc <fireball|evasion,shield>|use Orc <blur|mage armor> --level <2|3> --secret}
            use Lurker <mage armor|blur> --free
            use Orc {<fire bolt|ray of frost> Lurker|<cure wounds|false life> --level <2|3>} --secret
        """,
        "seated": """
            learn Ada 'shield,magic missile,cure wounds'; ?use Ada {magic missile|cure wounds} {Orc|Ada|Lurker}
            learn Ada shield; attack Orc Ada; ?react Ada shield
        """,
        "restat": "add Orc hp=<500|650> ac=<12|13> --npc",
    },
    "fate": {
        "opening": """
            add Zird physique=3 fate_points=9 player=Sam
            add Duke physique=<3|5> will=<1|4> --npc
            arm Duke <rapier|cane> 1 --box 1
            learn Duke Sweep 'self check --bonus <8|9> --vs <1|2>' 'else hit 1 --box 1' 'effect Ward --for 1 scene'
            learn Zird Guard 'self effect Aim check+=2 --uses 1'
        """,
        "open": """
            check Zird --bonus 2 --vs 2; invoke Zird Brave {|--reroll}
            check Zird --bonus <2|4> --vs <14|17> --secret; invoke Zird Brave {|--reroll}; invoke Zird Bold
            {attack Duke Zird|hit Duke 1 --box <1|2> --from Zird|hit Zird 2 --mild Cut --from Duke}
            consequence Zird moderate Sore; treat Zird moderate --healer Duke --bonus <8|9> --safe
            effect Zird Aim check+=2 --optional --uses 2; check Zird --vs 2 +aim
            effect Zird <Curse|Geas> check+=<1|1d1> --secret; check Zird --bonus 9; invoke Zird Brave {|--reroll}
            {compel Zird Brave|concede {Zird|Duke}|milestone minor}
            use Duke Sweep Zird; react Zird Guard
        """,
        "hidden": """
            check {Zird|Duke} --vs <1|5> --secret
            <effect {Zird Curse --secret|Duke Rage} check+=1 --optional|>
            {consequence Duke mild <Shaken|Winded>|compel Duke <Sly|Vain>}
        """,
        "seated": """
            check Zird --bonus 2; ?invoke Zird Brave {|--reroll|--free}
            arm Zird bolt 1 --box 2; ?attack Zird {Duke|Lurker}
            ?concede {Zird|Duke}
        """,
        "restat": "add Duke physique=<3|4> will=<1|2> --npc",
    },
    "aetherfall": {
        "opening": """
            add Kael br=-3 pw=-3 martial=2 player=Sam
            add Sera br=<2|3> martial=<30|40> --npc
            arm Sera <spear|sling> <4|1d1+3>
            arm Kael blade 1d6
            learn Sera Sweep '2x attack --damage <2|1d1+1>' 'self heal <1|2>'
            learn Kael Guard 'self effect Ward martial+=2 --for 1 minute'
        """,
        "open": """
            {attack Sera Kael|attack Kael Sera|drain {Kael|Sera} 1|heal Kael 1d6|check Kael 55}
            use Sera Sweep Kael; react Kael Guard
            effect Kael Aim check+=10 --for {3|8} counts; check Kael 55
            effect Kael <Curse|Geas> check+=<1|1d1> --for <4 counts|1h> --secret; check Kael 55
            hit Kael 25; aid Kael medicine --target <60|61> --healer Sera; wait {5|9} counts
        """,
        "hidden": """
            check {Kael|Sera} <40|70> --secret
            adjust Sera ballistic=<1|2>
            <effect {Kael Curse --secret|Sera Rage} check.repair+=1 --for {2|7} counts|>
        """,
        "restat": "add Sera br=<2|1> martial=<30|35> --npc",
        "lurking": "br=1",
        "track": "fight start Sera=1<,Lurker=LATER|>,Kael=3",
    },
    "lantern.toml": {
        "opening": """
            add Bea player=Sam
            add Troll hp=<500|700> guard=<9|13> --npc
            add Cross --game cairn
            arm Bea spear 1d6
            arm Troll <club|fist> 1d6 --bonus <1|3>
            learn Bea Combo '2x attack --damage 1d4' 'else self hit 1'
            learn Bea Guard 'self effect Ward attacked-=20 --uses 1'
            learn Troll Sweep '2x attack --damage 2 --bonus <1|3>' 'then self heal <1|2>'
        """,
        "open": """
            attack Bea Troll
            attack Troll Bea {|--damage 12}
            use Troll Sweep Bea; react Bea Guard
            {use Bea Combo Troll|attack Bea Troll --with combo}
            effect Bea Aim attack+=1d4 --uses 2; attack Bea Troll
            effect Cross <Curse|Geas> save<+=1|-=1> --save <wil|str> --secret; save Cross dex
            {hit Cross 1d6 --from Troll|save Cross dex|heal Bea 4}
        """,
        "hidden": """
            save Cross wil --secret --dice <3|17>
            adjust Troll guard=<8|12>
            <effect {Bea Curse --secret|Troll Rage} {guard+=1|attack-=1|attacked+=1}|>
        """,
        "restat": "add Troll hp=<500|650> guard=<9|11> --npc",
    },
}


class Script:
    """The lines of one table."""

    players = ("Sam", "Jo")
    words = ("traitor", "hush", "Lich", "Shade", "Lurker", "poison", "needed", "Might", "hit", "hp", "revised")
    words += ("Curse", "Geas", "Rage", "effect", "Skulk", "Cackle", "spite", "acid", "slot", "Bite", "uses")
    things = ("gold", "souls", "rope", "crown", "spite", "breath", "hp", "vitality", "wounds", "ac", "armour", "guard")
    scenes = ("ford", "traitor")

    def __init__(self, game):
        self.own, self.packs = TABLES[game], {}
        self.hero, self.foe = (line.split()[1] for line in _lines(self.own["opening"])[:2])
        shared = EVERY_TABLE["opening"].replace("LURKING", self.own.get("lurking", "hp=4 dex=1 --game 5e"))
        self.opening = [f"init Twins --game {game}", *_lines(self.own["opening"]), *_lines(shared)]
        self.cast = [self.hero, self.hero, self.hero, self.foe, "Ann", "Ann", "Imp"]
        self.names = [*self.cast, "Shade", "Lich", "Ann,Lich"]

    def _drawn(self, kind, random):
        """A line of this kind, drawn as from a pack of cards so that a short run still meets most lines."""
        is_own = kind in self.own and random.random() < 0.5
        if not (pack := self.packs.setdefault((kind, is_own), [])):
            pack += _lines((self.own if is_own else EVERY_TABLE)[kind])
            random.shuffle(pack)
        line = pack.pop().replace("HERO", self.hero).replace("FOE", self.foe)
        while "{" in line:
            line = re.sub(r"\{([^{}]*)\}", lambda found: random.choice(re.split(r"\|(?![^<]*>)", found[1])), line)
        return line

    def open(self, random):
        return self._drawn("open", random)

    def command(self, random):
        """One open line, for a correction to put in."""
        line = self.open(random).split("; ")[0]
        return self.command(random) if " & " in line else line

    def hidden(self, random, in_both=False):
        line = self._drawn("hidden", random)
        return self.hidden(random, in_both) if in_both and line.endswith("|>") else line

    def seated(self, random):
        return "Sam", self._drawn("seated", random)

    def restat(self, random):
        """An amendment of the foe's numbers, which in the first twin changes next to nothing."""
        return f'amend 3 "{self.own["restat"]}"'

    def fight(self, random):
        """The unseen foe never follows the hero, whose open saves as their turn ends would show that it had ended."""
        if "track" in self.own and random.random() < 0.7:
            return self.own["track"].replace("LATER", random.choice("112"))
        order = random.sample([f",{self.hero}", ",Ann", ",Imp", ",<Shade|Wraith>"], 4)
        order.insert(random.choice([at for at in range(5) if at != order.index(f",{self.hero}") + 1]), "<,Lurker|>")
        return f"fight start {self.foe}{''.join(order)}"


def _lines(text):
    return [line.strip() for line in text.strip().splitlines()]


@pytest.fixture
def shared_dice(monkeypatch, tmp_path):
    """The dice and the clock of both twins. Pages are short, and all are made in this process, with those dice."""
    shared = twins.Dice()
    monkeypatch.setattr(live_dice, "SystemRandom", lambda: shared)
    start = datetime(2026, 1, 1, 12, tzinfo=UTC)
    monkeypatch.setattr(
        campaign, "datetime", SimpleNamespace(now=lambda zone: start + timedelta(seconds=shared.second))
    )
    monkeypatch.setattr(history, "PAGE", 16)
    monkeypatch.setattr(site, "Processes", workers.Threads)
    monkeypatch.setattr(access, "REQUESTS_A_MINUTE", 10**6)
    for name in ("XDG_CONFIG_HOME", "APPDATA", "HOME"):
        monkeypatch.setenv(name, str(tmp_path / "configuration"))
    monkeypatch.chdir(tmp_path)
    (tmp_path / "lantern.toml").write_text(RULES_FILE)
    return shared


def play(seed, shared_dice, tmp_path, counts):
    """One game's steps. If a pair is dropped, another plays those that are left."""
    random, last = Random(seed), counts["steps"] + STEPS_A_PAIR
    shared_dice.seed, shared_dice.second = seed * 10_000, 0
    while counts["steps"] < last:
        counts["pairs"] += 1
        (folder := tmp_path / str(counts["pairs"])).mkdir()
        script = Script(list(TABLES)[seed % len(TABLES)])
        with closing(twins.Twins(folder, random, shared_dice, script, counts, SHARE_ASKED)) as pair:
            try:
                pair.run(last - counts["steps"])
            except twins.Diverged as line:
                counts["dropped"] += 1
                print(f"A pair of seed {seed} is dropped, after: {line}")
            except Exception as error:
                error.add_note(f"WYRDLOG_TWIN_SEED={seed} begins with this pair.")
                raise


@pytest.mark.timeout(0 if LONG_RUN else 300)
def test_players_cannot_tell_twins_apart(shared_dice, tmp_path):
    counts = Counter()
    for seed in range(FIRST_SEED, FIRST_SEED + (LONG_RUN // STEPS_A_PAIR or len(TABLES))):
        play(seed, shared_dice, tmp_path, counts)
    print(dict(counts))
    assert counts["dropped"] <= MOST_DROPPED * counts["pairs"]
    assert counts["use"] and counts["react"] and counts["requests"]
