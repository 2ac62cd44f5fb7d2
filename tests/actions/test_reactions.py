"""`react`."""

import pytest

from tests.gm import GM


@pytest.fixture
def blow(gm):
    gm.play("pool Wren slot1 2\nfight start Orc1,Wren,Ada")
    return gm.entry("attack Orc1 Wren --bonus 5 --damage 6 --dice 10")


def test_it_comes_before_the_blow_and_undo_takes_it_back(gm, blow):
    told = gm.prose("react Wren shield")
    assert "Wren reacts with Shield" in told and "against AC 17. A miss" in told
    gm.has("Wren", hp=30, ac=17, counts={"slot1": 1})
    gm.play("undo")
    gm.has("Wren", hp=24, ac=12, counts={"slot1": 2})
    gm.play("redo\nnext")
    gm.has("Wren", hp=30, ac=12)


@pytest.mark.parametrize("reader", ["", "--players"])
def test_it_is_told_as_play(gm, blow, reader):
    gm.play("react Wren shield --why 'just in time'")
    told = gm.prose(f"log --all {reader}")
    assert "reacts with Shield" in told and "just in time" in told
    assert not any(word in told.lower() for word in ("insert", "correction", "overturn", "revised"))


def test_it_passes_over_what_is_no_blow_at_them(gm, blow):
    gm.play("heal Wren 1\nnote ouch --for Wren\nhit Ada 2\nreact Wren shield")
    gm.has("Wren", hp=30)


def test_it_can_be_struck_like_any_entry(gm, blow):
    reaction = gm.entry("react Wren shield")
    assert gm.play(f"next\nundo {reaction}")["revised"]
    gm.has("Wren", hp=24, counts={"slot1": 2})


def test_it_saves_one_whom_the_blow_killed(gm, blow):
    gm.play("attack Orc1 Wren --bonus 5 --damage 90 --dice 9\nreact Wren shield")
    gm.has("Wren", status="alive", hp=24)


def test_dice_that_it_brings_are_rolled_as_in_play(gm, blow):
    gm.play('learn Wren Luck "self effect Lucky attacked-=1d4 --uses 1"\nreact Wren luck --dice 4')
    gm.has("Wren", hp=30, effects=[])
    assert not any(die["late"] for die in gm.play(f"log --entry {blow}")["entries"][0]["dice"])
    gm.play("undo\nrule dice=table\nhit Ada 1\nlearn Ada Salve 'heal 1d4'\nhit Ada 1")
    assert "The table rolls this one" in gm.refused("react Ada salve")


def test_one_that_harms_is_aimed_at_the_attacker_and_follows_the_blow(gm, blow):
    gm.play("adjust Orc1 hp=1\nreact Wren hellish rebuke --damage 9 --dice 3")
    gm.has("Orc1", hp=0)
    gm.has("Wren", hp=24, counts={"slot1": 1})


def test_refusals(gm, blow):
    assert "Nothing has lately been aimed at Ada" in gm.refused("react Ada dodge")
    assert "no slot2" in gm.refused("react Wren blur")
    gm.play("fight end")
    assert "Nothing has lately" in gm.refused("react Wren shield")


def test_a_merge_carries_it_as_a_reaction(gm, blow, tmp_path):
    gm.play(f'backup "{tmp_path / "b.wyrd"}"\ngain Ada gold')
    other = GM(tmp_path / "b.wyrd")
    other.play("react Wren shield")
    other.client.close()
    gm.play(f'merge "{tmp_path / "b.wyrd"}"')
    gm.has("Wren", hp=30, ac=17)
    assert "insert" not in gm.text("log --all").lower()


@pytest.mark.parametrize(("faces", "hp"), [("2,13", 112), ("13,13", 107), ("2,16", 107)])
def test_a_parry_is_for_the_first_attack_that_hits(gm, faces, hp):
    gm.play("summon gladiator\nlearn Ada Flurry '2x attack --bonus 4 --damage 5'")
    gm.play(f"use Ada flurry Gladiator --dice {faces}\nreact Gladiator parry")
    gm.has("Gladiator", hp=hp, effects=[])


@pytest.mark.parametrize("line", ["'hit 3'", "'save str --vs 30 --damage 3'", "'attack --bonus 30 --damage 3'"])
def test_a_learned_one_that_harms_is_aimed_at_the_attacker(gm, blow, line):
    gm.play(f"learn Wren Thorns {line}\nreact Wren thorns {'--dice 9' * ('hit' not in line)}")
    gm.has("Orc1", hp=57)
    gm.has("Wren", hp=24)
    gm.play("hit Wren 1 --from rockfall")
    assert "has no target" in gm.refused("react Wren thorns")


def test_a_monsters_that_harms_follows_the_blow(gm):
    gm.play("summon chain devil\nfight start Ada,Chain\nattack Ada Chain --bonus 5 --damage 6 --dice 15")
    assert "Played again" not in gm.prose("react Chain unnerving --dice 1")
    gm.has("Ada", conditions=["frightened"])


def test_it_can_be_for_an_ally(gm, blow):
    gm.play("learn Ada Guard 'effect Guarded ac+=5 --ends-before self'")
    assert "use Ada Guard Orc2" in gm.refused("react Ada guard Orc2")
    gm.play("react Ada guard Wren")
    gm.has("Wren", hp=30)


@pytest.mark.parametrize(("secret", "is_told"), [("", True), ("--secret", False)])
def test_players_see_a_foe_parry_the_blow_that_they_saw(gm, secret, is_told):
    gm.play(f"summon knight\nattack Ada Knight --bonus 4 --damage 5 --dice 15 {secret}\nreact Knight parry")
    told = gm.prose("log --players")
    assert ("Knight reacts with Parry" in told) == ("Knight" in told) == is_told
    assert "correction" not in told


def test_it_answers_a_repeated_save(gm):
    gm.play("""summon adult red dragon
        fight start Wren,Adult
        cast Wren hold monster Adult --dice 2
        next
        next --dice 2""")
    assert "Failed" not in gm.prose("react Adult legendary")
    gm.has("Adult", conditions=[])
    gm.has("Adult", "--at 8", conditions=["paralyzed"])


def test_it_says_when_it_changes_nothing(gm, blow):
    assert "changes nothing" not in gm.prose("react Wren shield")
    gm.play("attack Orc1 Ada --damage 6 --dice 2")
    assert "changes nothing" in gm.prose("react Ada uncanny")


def test_a_recap_does_not_call_it_a_correction(gm, blow, tmp_path):
    def marks():
        path = tmp_path / f"{gm.entry('note Dusk')}.md"
        gm.play(f'export "{path}" --full')
        return path.read_text().count("(corrected)")

    gm.play("react Wren shield")
    assert marks() == 0
    gm.play(f"amend {blow} --die 1=19")
    assert marks() == 1


@pytest.mark.parametrize("victim", ["Wren", "Ada"])
def test_counterspell_takes_the_spell_and_leaves_its_cost(gm, victim):
    gm.play(f"summon mage\ncast Mage fireball {victim} --damage 45 --dice 2")
    assert "Mage uses Fireball, at level 4, but the spell is lost" in gm.prose("react Wren counter Mage --dice 2")
    reaction = gm.play("verify")["entries"]
    assert (gm.sheet(victim)["status"], gm.sheet("Mage")["counts"]["fireball"]) == ("alive", 2)
    gm.has("Mage", effects=[])
    gm.play(f"amend {reaction} --die 1=20")
    assert (gm.sheet(victim)["status"], gm.sheet("Mage")["counts"]["fireball"]) == ("dying", 1)


def test_a_counterspell_can_be_countered(gm):
    gm.play("summon mage\ncast Wren magic missile Mage --dice 1,1,1\nreact Mage protective --dice 2")
    gm.has("Mage", hp=81)
    gm.play("react Wren counterspell Mage --dice 2")
    gm.has("Mage", hp=75)


def test_legendary_resistance_is_for_the_first_save_that_fails(gm):
    gm.play("summon lich\ncast Lich invisibility\ncast Wren fireball Lich --free --damage 60 --dice 19,1")
    gm.play("react Lich legendary")
    gm.has("Lich", concentration="Invisibility", effects=[])


def test_legendary_resistance_turns_a_save_that_fails_with_no_roll(gm):
    gm.play("summon lich\nafflict Lich stunned\nsave Lich dex --damage 40 --half\nreact Lich legendary")
    gm.has("Lich", hp=gm.sheet("Lich")["max_hp"] - 20, effects=[])


def test_it_answers_the_attack_of_a_foe_who_is_named(gm, blow):
    gm.play("learn Wren Cut 'effect Cut attack-=9 --uses 1'\nattack Orc1 Ada --bonus 5 --damage 6 --dice 12")
    gm.play("react Wren cut Orc1")
    assert [gm.sheet(name)["hp"] for name in ("Wren", "Ada")] == [24, 40]


def test_a_countered_spell_still_ends_an_earlier_concentration(gm):
    gm.play("summon mage\ncast Mage fly\ncast Mage hold person Ada --dice 2\nreact Wren counter Mage --dice 1")
    gm.has("Mage", concentration="")
    gm.has("Ada", conditions=[])


def test_it_answers_a_blow_at_a_group_of_several_games(gm):
    gm.play("add Rat --game freeform hp=9\nhit Ada,Rat 6\nreact Ada uncanny")
    gm.play("learn Rat Brace 'self effect Braced hp+=2'\nreact Rat brace")
    gm.has("Rat", hp=5)


@pytest.mark.parametrize("line", ["'hit 3'", "'save str --vs 30 --damage 3'", "'attack --bonus 30 --damage 3'"])
def test_a_learned_riposte_that_kills_does_not_stop_the_blow(gm, blow, line):
    gm.play(f"adjust Orc1 hp=1\nlearn Wren Riposte {line} 'then afflict prone'")
    assert "Played again" not in gm.prose(f"react Wren riposte {'--dice 9' * ('hit' not in line)}")
    gm.has("Orc1", hp=0)
    gm.has("Wren", hp=24)


def test_a_learned_one_that_also_guards_comes_first(gm, blow):
    gm.play("learn Wren Spines 'self effect Spines ac+=9 --ends-before self' 'hit 3'\nreact Wren spines")
    assert [gm.sheet(name)["hp"] for name in ("Wren", "Orc1")] == [30, 57]
