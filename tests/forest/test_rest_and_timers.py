"""What a rest gives follows the time rested, whatever else happens in it."""

from random import Random

import pytest


def test_a_save_that_is_passed_costs_a_rest_nothing(gm):
    gm.play("adjust Mira vitality=1\n afflict Mira wounded\n deprive Mira rest\n wait 22 hours\n rest short --dice 20")
    gm.has("Mira", vitality=13)


def test_one_tick_of_rest_after_a_toll_gives_one_vitality(gm):
    gm.play("afflict Mira diseased --damage 10\n wait 19 hours\n rest 320 minutes")
    gm.has("Mira", vitality=6)


@pytest.mark.parametrize("spoiler", ["sickened", "bleeding"])
@pytest.mark.parametrize(("rest", "corpus"), [("16 hours", 9), ("17 hours", 10), ("36 hours", 10), ("57 hours", 11)])
def test_a_rest_counts_from_the_end_of_what_spoiled_it(gm, spoiler, rest, corpus):
    gm.play(f"adjust Mira corpus=9 vitality=99/99\n afflict Mira {spoiler} --for 9 hours\n rest {rest}")
    gm.has("Mira", corpus=corpus)


FOREST_KEYS = ("vitality", "corpus", "anima", "fatigue", "conditions", "deprived")


def worn_down(gm, random):
    """Adds a character of each game, and gives their names."""
    number = gm.client.campaign.history.head
    names = [f"{game}{number}" for game in ("forest", "aetherfall", "freeform")]
    gm.play(f"""
        add {names[0]} corpus=8/14 anima=7/10 spiritus=10 vitality={random.randint(1, 20)}/60 fatigue=3
        add {names[1]} wounds=27 --game aetherfall
        add {names[2]} hp=1/9 --game freeform
    """)
    for name in random.sample(["bloodied", "wounded", "exhausted", "maimed"], random.randint(0, 2)):
        gm.play(f"afflict {names[0]} {name}")
    if random.random() < 0.4:
        gm.play(f"deprive {names[0]} rest")
    return names


def gains(gm, names, replies):
    """The Aetherfall sheet depends on dice, so the hours that 27 wounds must take are counted instead."""
    forest, freeform = gm.sheet(names[0]), gm.sheet(names[2])
    events = [event for reply in replies for event in reply["events"]]
    hours = [event["hour"] for event in events if event["type"] == "aetherfall.hour-rested"]
    return [forest[key] for key in FOREST_KEYS], hours[:6], freeform["hp"]


@pytest.mark.parametrize("seed", range(4))
def test_what_a_rest_gives_depends_on_no_timer_and_no_pause(gm, seed):
    random = Random(seed)
    gm.play(f"retire party\n rule condition-expiry={('end', 'step-down')[seed % 2]}")
    with gm.client.all_or_nothing():
        for _ in range(12):
            start, minutes = random.random(), random.choice([35, 230, 240, 250, 470, 480, 600, 2880, 3000, 4400])
            names = worn_down(gm, Random(start))
            undisturbed = gains(gm, names, [gm.play(f"rest {minutes} minutes")])
            gm.play("retire party")

            names = worn_down(gm, Random(start))
            for name in random.sample(["prone", "blinded", "slowed", "charmed"], random.randint(1, 4)):
                moment = random.choice([random.randint(1, minutes), min(minutes, 240), min(minutes, 480)])
                gm.play(f"afflict {names[0]} {name} --for {moment} minutes")
            # A pause between 4 and 8 hours has had its Short Rest, which the Full one includes.
            pause = random.choice([0, random.randint(1, minutes - 1)])
            replies = [gm.play(f"rest {pause} minutes --paused")] if pause else []
            replies.append(gm.play(f"rest {minutes - pause} minutes"))
            assert gains(gm, names, replies) == undisturbed
            gm.play("retire party")


class TestAStoppedRest:
    @pytest.fixture(autouse=True)
    def stopped(self, gm):
        gm.play("""
            adjust party corpus=8
            add Ann hp=1/9 --game freeform
            afflict Mira diseased --damage 15
            wait 19 hours
        """)
        assert gm.play("rest full --dice 20")["seconds_left"] == 3 * 3600

    @pytest.mark.parametrize("between", ["note hush", "heal Mira 1", "hit Bo 0"])
    def test_it_goes_on_for_those_whom_nothing_harmed(self, gm, between):
        gm.play(f"{between}\n rest 3 hours")
        gm.has("Bo", corpus=9)
        gm.has("Ann", hp=9)
        gm.has("Mira", corpus=8)
        assert not any(who.paused_rest for who in gm.client.campaign.state.characters.values())

    @pytest.mark.parametrize("between", ["hit Bo 1", "fatigue Bo", "wait 1 round", "rest 1 hour Mira"])
    def test_harm_or_time_awake_ends_it(self, gm, between):
        gm.play(f"{between}\n rest 3 hours")
        gm.has("Bo", corpus=8)

    def test_first_aid_does_not_end_it(self, gm):
        gm.play("afflict Mira bleeding\n aid Mira first-aid --healer Bo --dice 20\n rest 3 hours")
        gm.has("Ann", hp=9)

    def test_harm_inserted_into_the_pause_ends_it_until_struck(self, gm):
        hit = gm.entry(f"insert {gm.entry('rest 3 hours')} 'hit Bo 1'")
        gm.has("Bo", corpus=8)
        gm.play(f"undo {hit}")
        gm.has("Bo", corpus=9)
