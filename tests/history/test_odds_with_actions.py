"""Audits and their odds, where a death comes of `use` or `react`."""

import os
from contextlib import suppress
from fractions import Fraction

import pytest

from tests.deadly_fights import FIGHTS, fight_to_a_death
from tests.history.plain_play import PlainPlay
from wyrdlog.refusal import Refusal
from wyrdlog.rules.odds import branching, death_odds

TRIALS = int(os.environ.get("WYRDLOG_TRIALS", "400"))
TABLE = """
init Test --game 5e
add Ada hp=12 ac=13 level=5 spell_mod=3 spell_attack=5
add Ben hp=14 ac=13 level=5 spell_mod=3 spell_attack=5
add Orc hp=20 ac=12 spell_dc=14 --npc --count 2
learn Orc* Claw 'attack --bonus 5 --damage 1d4+2'
learn Orc* Bite 'attack --bonus 5 --damage 4' 'then save con --vs 13 --damage 2' 'then afflict prone'
learn Orc* Multiattack '1x use Bite' '2x use Claw'
"""


def audited(gm, name, *options):
    """An audit, the entries of its danger, and plain play of them."""
    audit = gm.play(" ".join(["audit", name, *options]))
    danger = [entry for entry in gm.client.campaign.view().forwards() if entry.versions]
    danger = danger[[entry.number for entry in danger].index(audit["start"]) :]
    danger = danger[: [entry.after.characters[gm.sheet(name)["id"]].dead for entry in danger].index(True) + 1]
    return audit, danger, PlainPlay(danger, gm.sheet(name)["id"], audit["whole_table"], TRIALS)


def play_until_dead(gm, name, lines):
    for line in lines.split("; ") * 30:
        with suppress(Refusal):
            gm.play(line)
        if gm.sheet(name)["status"] == "dead":
            return
    raise AssertionError(f"{name} did not die.")


DEATHS = {
    "a fireball on the party": ("", "use Orc1 fireball party --damage 4d6"),
    "a multiattack with a rider": ("", "use Orc1 multiattack Ada"),
    "a multiattack that is shared out": ("", "use Orc1 multiattack Ben,Ada,Ada"),
    "a group's multiattack": ("adjust Ada hp=24 max_hp=24", "use Orc* multiattack Ada"),
    "magic missiles": ("", "use Orc1 magic missile Ada,Ben,Ada"),
    "a save with a rider for all": (
        "learn Orc1 Roar 'save con --vs 14 --damage 2d4 --half' 'then afflict prone' 'else self hit 3'",
        "use Orc1 roar party; attack Orc1 Ada",
    ),
    "a breath that must recharge": (
        "learn Orc1 Breath --costs breath 'save dex --vs 14 --damage 3d6 --half'\n"
        "pool Orc1 breath 1 --refills 4-6\nfight start Orc1,Ada",
        "use Orc1 breath Ada; next; next",
    ),
    "a shield": (
        "pool Ada slot1 2\nfight start Orc1,Ada",
        "use Orc1 multiattack Ada; react Ada shield; next; next",
    ),
    "a troll that regenerates": (
        "adjust Orc1 hp=14 max_hp=14 regeneration=4 halted_by_fire=1 undying=1\nfight start Orc1,Ben,Ada",
        "use Orc1 claw Ada --damage 7; next; use Ben fire bolt Orc1 --damage 1d4; next; next",
    ),
}


@pytest.mark.parametrize("death", DEATHS)
def test_the_odds_are_exact_and_those_of_plain_play(gm, seeded, death):
    opening, lines = DEATHS[death]
    seeded(int(os.environ.get("WYRDLOG_SEED", "1")))
    gm.play(TABLE + opening)
    play_until_dead(gm, "Ada", lines)
    audit, danger, plain = audited(gm, "Ada")
    share = plain.simulated(danger, danger[0].before)
    print(f"{death}: {len(danger)} entries, {audit['whole_table']=}, {audit['death_chance']=}, {share=}")
    assert audit["exact"] and plain.is_near(audit["death_chance"], share)


@pytest.mark.parametrize("targets", ["Ada,Ada,Ada", "Ben,Ada,Ada"])
def test_an_action_has_the_odds_of_its_lines_and_takes_little_more_work(seat, tmp_path, monkeypatch, targets):
    spent, spend = [], branching.Budget.spend
    monkeypatch.setattr(branching.Budget, "spend", lambda self, units=1: spent.append(units) or spend(self, units))
    fractions, work = [], []
    apart = "\n".join(f"attack Orc1 {name} --dice 15,2" for name in targets.split(","))
    for at, lines in enumerate((f"use Orc1 Flurry {targets} --dice 15,2,15,2,15,2", apart)):
        gm = seat(tmp_path / f"{at}.wyrd")
        first = gm.entry(f"{TABLE}learn Orc1 Flurry '3x use Claw'\nadjust Ada,Ben hp=30 max_hp=30\nhit Ada 1")
        gm.play(f"{lines}\n{lines}\nhit Ada 45")
        spent.clear()
        gm.text(f"audit Ada --from {first}")
        work.append(sum(spent))
        fractions.append(Fraction(gm.play(f"audit Ada --from {first}")["fraction"]))
    assert 0 < fractions[0] == fractions[1] < 1
    assert work[0] < 3 * work[1]


EVERY_FACE = {
    "then and else": "learn Orc1 Odd 'attack --damage 6' 'else hit 1d2' 'save dex --vs 11' 'then hit 12'",
    "a group whose darts go round the living": "learn Orc* Odd '1x hit 1d2' '2x hit 3'",
    "a line that is refused after others": "learn Orc1 Odd 'hit 1d4' 'self gain ki 1d2' 'self gain ki 999999'",
}


@pytest.mark.parametrize("case", EVERY_FACE)
@pytest.mark.parametrize("most_pauses", [0, 200])
def test_the_odds_are_those_of_trying_every_face(gm, seeded, monkeypatch, case, most_pauses):
    """With no pauses, paths are merged at checkpoints alone, as they are for a die that was never rolled."""
    monkeypatch.setattr("wyrdlog.rules.odds.outcomes.MOST_PAUSES", most_pauses)
    monkeypatch.setattr(death_odds, "WORTH_TRYING", 10**9)
    monkeypatch.setattr(death_odds, "WHOLE_TABLE", 10**6)
    seeded(0)
    first = gm.entry(f"{TABLE}add Rat hp=3 --minion\n{EVERY_FACE[case]}\nadjust Ada hp=24 max_hp=24\nhit Ada 1")
    users, targets = ("Orc*", "Rat,Ada") if "group" in case else ("Orc1", "Ada")
    gm.play(f"use {users} Odd {targets} {'--dice 1,1' * ('refused' in case)}")
    gm.play(f"hit Ada 1d12+{gm.sheet('Ada')['hp'] + 12} --dice 12")
    audit, danger, plain = audited(gm, "Ada", f"--from {first}")
    assert audit["whole_table"] and 0 < audit["death_chance"] < 1
    assert Fraction(audit["fraction"]) == plain.enumerated(danger, danger[0].before)


def test_a_revivify_is_paid_for_only_where_there_is_someone_to_revive(gm):
    """Half the time Ben lives, so Ada keeps her slot, and casts the shield that saves her from a 12."""
    fall = gm.entry(f"{TABLE}pool Ada slot3 1\nhit Ada 1\nsave Ben dex --vs 11 --damage 40 --dice 1")
    gm.play(f"use Ada revivify Ben\nundo {fall}\nuse Ada shield --level 3\nredo {fall}")
    gm.play("attack Orc1 Ada --damage 30 --dice 12")
    assert Fraction(gm.play("audit Ada")["fraction"]) == Fraction(13 + 8, 40)


def test_an_audit_names_the_action_unless_it_was_typed_as_an_attack(gm):
    gm.play(f"{TABLE}attack Orc1 Ada --with bite --dice 15,19\nuse Orc1 fireball party --damage 30 --dice 1,1")
    told, to_players = gm.prose("audit Ada"), gm.prose("audit Ada --players")
    assert "by Orc1 with Bite for 4 (20 against 13)" in told
    assert "by Orc1 with Fireball for 30 (failed save: 1 against 14)" in told
    assert "by Orc1 with Fireball" in to_players and "Bite" not in to_players and "against 14" not in to_players


SPELLS = FIGHTS["5e"]._replace(
    hero="hp=16 ac=14 spell_dc=13 spell_attack=5 spell_mod=3",
    monster="hp=60 ac=13 spell_dc=12 spell_attack=5",
    heros_blow="use {me} guiding bolt {foe} --damage 1d6",
    monsters_blow="use {me} Maul {foe}",
    healing="use {me} healing word {friend}",
    blessing="use Cora bless party",
    bane="learn Orc,Hag Maul '2x attack --bonus 5 --damage 1d6+2' 'then save str --vs 11' 'then afflict prone'",
    cover="use {me} dodge",
    extras=("use {me} hold person {foe}", "use {me} magic missile {foe}", "use {me} bane {foe}"),
)


@pytest.mark.parametrize("seed", range(int(os.environ.get("WYRDLOG_FIGHTS", "1"))))
def test_the_odds_of_a_whole_fight_of_actions(seat, tmp_path, seeded, seed):
    for attempt in range(100):
        gm = seat(tmp_path / f"{attempt}.wyrd")
        if name := fight_to_a_death(gm, SPELLS, seeded(100 * seed + attempt), extras=0.3, longest=30):
            break
    audit, danger, plain = audited(gm, name)
    chance, share = audit["death_chance"], plain.simulated(danger, danger[0].before)
    print(f"{seed}: {len(danger)} entries, {audit['exact']=}, {audit['whole_table']=}, {chance=}, {share=}")
    assert plain.is_near(chance, share) or abs(chance - share) <= 2 * audit["margin"]
