import pytest

WORN = "hit Ada 15\npool Ada ki 2 --refills short\npool Ada slot1 2\nspend Ada ki 2\nspend Ada slot1 2"
NOTHING, SHORT, LONG = {"ki": 0, "slot1": 0}, {"ki": 2, "slot1": 0}, {"ki": 2, "slot1": 2}
STABLE = "hit Ada 5\naid Ada medicine --healer Orc --dice 15,1"


@pytest.mark.parametrize(
    ("script", "hp", "counts"),
    [
        ("rest 59 minutes", 5, NOTHING),
        ("rest short", 5, SHORT),
        ("rest long", 20, LONG),
        ("afflict Ada poisoned --for 3h\nrest long", 20, LONG),
        (f"{STABLE}\nrest short", 1, NOTHING),
        (f"{STABLE}\nrest long", 1, NOTHING),
        (f"{STABLE}\nrest 2 days", 20, LONG),
        ("hit Ada 5\nrest long --dice 4\nheal Ada 1\nrest long", 20, LONG),
        ("rest 3h --paused\nrest 5h", 20, LONG),
        ("rest 30 minutes --paused\nhit Ada 1\nrest 30 minutes", 4, NOTHING),
        ("rest 3h --paused\nhit Ada 1\nrest 5h", 4, SHORT),
        ("rest 3h --paused\nhit Ada 1\nwait 3 rounds\nrest 6h", 20, LONG),
        ("rest 3h --paused\nhit Ada 1\nwait 1h\nrest 6h", 4, SHORT),
    ],
)
def test_what_a_rest_gives(gm, script, hp, counts):
    gm.play(f"{WORN}\n{script}")
    gm.has("Ada", hp=hp, counts=counts)


@pytest.mark.parametrize(("gap", "counts"), [("959 minutes", SHORT), ("16 hours", LONG)])
def test_long_rests_are_16_hours_apart(gm, gap, counts):
    gm.play(f"rest long\n{WORN}\nwait {gap}\nrest long")
    gm.has("Ada", counts=counts)


@pytest.mark.parametrize(
    ("gap", "advice", "remedy"),
    [("2 hours", "wait 6 hours and rest again", "wait 6 hours\n"), ("10 hours", "rest again now; or undo this", "")],
)
def test_a_long_rest_that_came_too_soon_says_how_to_get_one(gm, gap, advice, remedy):
    gm.play(f"rest long\n{WORN}\nwait {gap}")
    assert advice in gm.prose("rest long")
    gm.play(f"{remedy}rest long")
    gm.has("Ada", counts=LONG)


def test_a_long_rest_restores_all_and_its_sleep_ends_a_spell(gm):
    gm.play("wither Ada 5\nwither Ada 4 --ability dex\ntemp Ada 3\ngain Ada exhaustion 2\nconcentrate Ada Hex")
    gm.has("Ada", max_hp=15, dex=10)
    gm.play("spend Ada hit_dice 5\nrest long")
    gm.has("Ada", hp=20, max_hp=20, dex=14, temp=0, exhaustion=1, hit_dice=5, concentration="")


@pytest.mark.parametrize(("level", "regained"), [(5, 2), (1, 1)])
def test_in_2014_half_the_hit_dice_come_back(gm, level, regained):
    gm.play(f"rule edition=2014\nadjust Ada hit_dice=0 level={level}\nrest long")
    gm.has("Ada", hit_dice=regained)


def test_each_day_of_a_long_stay_has_its_long_rest(gm):
    gm.play("gain Ada exhaustion 5\nrest 3 days")
    gm.has("Ada", exhaustion=2)
    assert len(gm.play("rest 1000 weeks")["events"]) < 40


def test_each_hit_die_heals_at_least_one(gm):
    gm.play("hit Ada 15\nspend Ada hit_dice --dice 3\nadjust Ada con=4\nspend Ada hit_dice 2 --dice 1,5")
    gm.has("Ada", hp=13, hit_dice=2)
    gm.play("adjust Ada level+=1\nhit Ada 13")
    gm.has("Ada", hit_dice=3)
    assert "at 0 hit points" in gm.refused("spend Ada hit_dice")


def test_a_short_rest_is_as_long_as_the_slowest_game_needs(gm):
    assert "1 hour" in gm.text("rest short")
    gm.play("add Mira --game forest")
    assert "4 hours" in gm.text("rest short")


def test_four_hours_in_seconds_is_not_taken_for_a_short_rest(gm):
    assert "A rest of 4 hours" in gm.text("rest 14400 seconds")
    assert "A rest of 1 hour" in gm.text("amend 4 rest short") + gm.text("log")
