"""Money, uses, things that change hands, conditions by any word, and absence."""

from datetime import datetime, timedelta
from types import SimpleNamespace

import pytest

from wyrdlog.rules import campaign


@pytest.fixture
def gm(gm):
    gm.play("""
        init Test
        add Mira corpus=14 anima=10 spiritus=10
        add Ann hp=30 luck=3 --game freeform
        add Cy --game fate
    """)
    return gm


def test_a_count_weighs_nothing_and_the_reply_gives_the_balance(gm):
    gm.play("gain party Silver 2d6 --dice 6,4")
    assert "Mira pays Ann 4 silver, and has 6" in gm.prose("spend Mira silver 4 --to Ann")
    gm.has("Mira", counts={"silver": 6}, slots_used=0)
    gm.has("Ann", counts={"silver": 14})
    assert gm.play("spend Mira silver")["balance"] == 5
    assert gm.play("stats Mira")["characters"][0]["harm"] == {}
    assert "silver 5" in gm.text("show Mira")


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("spend Mira gold 4", "only 3 gold"),
        ("spend Mira glod", "Did you mean gold?"),
        ("gain Mira 30 gold", "Write: wyrdlog gain Mira gold 30"),
        ("gain Mira 30", "cannot name"),
        ("spend Mira gold --to Mira", "themselves"),
        ("pool Mira ki", "needs a maximum"),
        ("pool Mira doom 3", "no pool"),
        ("back Mira", "not away"),
        ("cure Ann hexed", "not hexed"),
    ],
)
def test_a_slip_is_refused_with_its_cause(gm, line, cause):
    gm.play("gain Mira gold 3")
    assert cause in gm.refused(line)


@pytest.mark.parametrize(
    ("line", "full"),
    [("rest 1 hour", []), ("rest short", ["ki"]), ("rest long", ["ki", "slot"]), ("session start", ["fate"])],
)
def test_each_pool_has_its_own_rule_of_refilling(gm, line, full):
    for pool in ("ki 2 --refills short", "slot 2", "fate 2 --refills session", "wish 2 --refills never"):
        gm.play(f"pool Mira {pool}\nspend Mira {pool.split()[0]} 2")
    gm.play(line)
    assert [thing for thing, left in gm.sheet("Mira")["counts"].items() if left] == full


def test_a_gain_stops_at_the_maximum(gm):
    gm.play("pool Mira ki 5\nspend Mira ki 2\ngain Mira ki 9")
    gm.has("Mira", counts={"ki": 5})


def test_they_reach_a_sheets_own_numbers(gm):
    gm.play("spend Ann luck 3\ngain Cy fate_points 2\nrest long")
    gm.has("Ann", luck=0, counts={})
    gm.has("Cy", fate_points=5)
    gm.play("pool Ann luck 4 --refills short\nrest short")
    gm.has("Ann", luck=4, max_luck=4, counts={})


def test_played_again_a_payment_takes_what_there_is(gm):
    loot = gm.entry("gain Mira silver 30")
    pay = gm.entry("spend Mira silver 12 --to Ann")
    assert gm.play(f"amend {loot} 'gain Mira silver 5'")["short"] == [pay]
    gm.has("Ann", counts={"silver": 5})


@pytest.mark.parametrize("giver", ["Mira", "party", "Mira,Cy"])
@pytest.mark.parametrize("leaving", ["insert {} 'retire Ann'", "undo 3"])
def test_what_was_given_to_someone_no_longer_in_play_stays_with_the_giver(gm, giver, leaving):
    gm.play("gain Mira,Cy gold 9\ngive Mira,Cy rope")
    given = [gm.entry(f"spend {giver} gold 4 --to Ann"), gm.entry(f"drop {giver} rope --to Ann")]
    assert "Ann is not in play at this point" in gm.prose(f"{leaving.format(given[0])} --dry-run")
    assert gm.play(leaving.format(given[0]))["lapsed"] == given
    for name in ("Mira", "Cy"):
        gm.has(name, counts={"gold": 9}, items=["rope"])


def test_so_it_does_in_a_merge(gm, seat, tmp_path, monkeypatch):
    gm.play(f"gain Mira gold 9\nbackup {tmp_path / 'copy.bak'}\nretire Ann")
    monkeypatch.setattr(campaign, "datetime", SimpleNamespace(now=lambda zone: datetime.now(zone) + timedelta(hours=1)))
    seat(tmp_path / "copy.bak").play("spend Mira gold 4 --to Ann")
    assert len(gm.play(f"merge {tmp_path / 'copy.bak'}")["lapsed"]) == 1
    gm.has("Mira", counts={"gold": 9})


@pytest.mark.parametrize("absence", ["kill Ann --cause fall", "away Ann"])
def test_the_dead_and_the_absent_keep_what_they_are_paid(gm, absence):
    pay = gm.entry("gain Mira gold 9\nspend Mira gold 4 --to Ann")
    assert gm.play(f"insert {pay} '{absence}'")["lapsed"] == []
    gm.has("Ann", counts={"gold": 4})


@pytest.mark.parametrize(
    ("setup", "thing"),
    [
        ("add Bo --game fate\npool Bo ki 5\nspend Bo ki 2", "ki"),
        ("add Bo --game freeform hp=3 luck=1/3", "luck"),
        ("add Bo --game cairn armour=1", "armour"),
        ("add Bo --game 5e hp=8/10", "hp"),
    ],
)
def test_a_payment_that_the_taker_cannot_hold_is_refused_or_lapses(gm, setup, thing):
    gm.play(f"{setup}\ngain Cy {thing} 9")
    assert f"Bo has room for only 2 more {thing}" in gm.refused(f"spend Cy {thing} 3 --to Bo")
    pay = gm.entry(f"spend Cy {thing} 2 --to Bo")
    assert "room for no more" in gm.refused(f"spend Cy {thing} --to Bo")
    assert gm.play(f"insert {pay} 'gain Bo {thing} 1'")["lapsed"] == [pay]
    gm.has("Cy", counts={thing: 9})


def test_nor_can_what_does_not_add_up_be_paid(gm):
    gm.play("add Bo --game 5e hp=9 temp=2\nadd Di --game 5e hp=9 temp=5")
    assert "does not add to what they have" in gm.refused("spend Di temp 5 --to Bo")


def test_a_group_pays_only_if_the_taker_can_hold_it_all(gm):
    gm.play("gain Mira,Cy ki 5\npool Ann ki 5\nspend Ann ki 4")
    assert "only 1 more ki, so Cy cannot pay 3" in gm.refused("spend party ki 3 --to Ann")
    gm.play("spend party ki 2 --to Ann")
    assert [gm.sheet(name)["counts"]["ki"] for name in ("Mira", "Cy", "Ann")] == [3, 3, 5]


def test_the_dead_hand_a_thing_over_as_it_is(gm):
    gm.play("add Bo corpus=9 anima=9 spiritus=9\ngive Mira pavise --shield tower\nhit Mira 1 --absorb")
    gm.play("kill Mira --cause fall\ndrop Mira pavise --to Bo")
    assert "pavise (tower, Durability 2" in gm.prose("show Bo")
    gm.has("Mira", items=[])


def test_only_may_not_leave_one_thing_on_two_sheets(gm):
    handed = gm.entry("give Mira sword\ndrop Mira sword --to Ann")
    assert "add Ann to --only" in gm.refused(f"undo {handed} --only Mira")
    assert "add Ann to --only" in gm.refused(f"amend {handed} --to Cy --only Mira,Cy")
    gm.play(f"undo {handed} --only Mira,Ann")
    gm.has("Ann", items=[])


def test_any_word_is_a_condition_outside_a_games_own_list(gm):
    gm.play("afflict Ann,Cy Hexed --for 2 rounds\nafflict Ann on fire\nafflict Ann hexed --for 1 round")
    gm.play("afflict Mira,Cy poisoned --for 1 hour\nwait 1 round")
    assert "Hexed, for 1 round" in gm.text("show Ann")
    gm.play("wait 1 round\ncure Cy pois")
    gm.has("Ann", conditions=["on fire"])
    gm.has("Cy", conditions=[])
    gm.has("Mira", conditions=["poisoned"])
    assert "hexed" in gm.refused("afflict Mira hexed")


def test_no_time_passes_for_one_who_is_away(gm):
    gm.play("deprive Mira water\naway Mira")
    gm.play("gain party xp 5\nwait 3 weeks")
    assert "away" in gm.refused("rest full Mira")
    assert "AWAY" in gm.text("show")
    gm.play("back Mira")
    gm.has("Mira", fatigue=0, counts={}, away=False)


def test_a_track_of_harm_is_no_pool(gm):
    gm.play("add Cross --game blades")
    assert "fills with harm" in gm.refused("pool Cross stress")
