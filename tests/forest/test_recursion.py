"""Death, the Doom save and Echoes, under the core rule."""

import pytest

DIE = "kill Mira --cause thorns"
RETURN = f"{DIE}\n recurse Mira --dice 20\n"


class TestTheDoomSave:
    @pytest.mark.parametrize(
        ("stats", "options", "status", "doom"),
        [
            ("doom=4", "--dice 13", "alive", 3),
            ("doom=4", "--dice 12", "lost", 4),
            ("doom=3", "--dice 13", "lost", 3),
            ("doom=3", "--dice 14", "alive", 2),
            ("doom=1", "--dice 20", "lost", 0),
            ("doom=0", "--dice 20", "lost", 0),
            ("spiritus=14/14", "--dice 11", "alive", 5),
            ("spiritus=0", "--dice 16", "lost", 6),
            ("doom=6", "--bonus 1 --advantage moderate --dice 9", "alive", 5),
        ],
    )
    def test_it_is_spiritus_against_thirteen(self, gm, stats, options, status, doom):
        gm.play(f"adjust Mira {stats}\n {DIE}\n recurse Mira {options}")
        gm.has("Mira", status=status, doom=doom, echoes=int(status == "alive"))

    def test_conditions_held_at_death_hinder_it(self, gm):
        gm.play(f"afflict Mira confused\n {DIE}\n recurse Mira --dice 15")
        gm.has("Mira", status="lost")

    def test_it_waits_for_the_next_session(self, gm):
        gm.play(f"session start\n {DIE}")
        assert "--now" in gm.refused("recurse Mira")
        gm.play("session end")
        assert "Mira's Recursion is due" in gm.prose("session start")
        gm.play(f"recurse Mira --dice 20\n {DIE}\n recurse Mira --now --dice 20")
        gm.has("Mira", life=3)

    def test_it_is_only_for_the_dead_who_can_return(self, gm):
        assert "not dead" in gm.refused("recurse Mira")
        gm.play(f"{DIE}\n recurse Mira --dice 1\n add Rat --minion\n kill Rat --cause boot")
        assert "lost for good" in gm.refused("recurse Mira")
        assert "minion" in gm.refused("recurse Rat")

    @pytest.mark.parametrize(("degree", "next_degree"), [(3, 2), (1, 1)])
    def test_the_lost_have_a_successor_one_degree_lower(self, gm, degree, next_degree):
        gm.play(f"adjust Mira degree={degree}\n {DIE}")
        assert "Mira is dead" in gm.refused("add Cy --succeeds Mira")
        gm.play("recurse Mira --dice 1\n add Cy --succeeds Mira")
        gm.has("Cy", degree=next_degree)
        assert "A Fragment now" in gm.prose("show Mira")


class TestJustReturned:
    @pytest.fixture(autouse=True)
    def returned(self, gm):
        gm.play(f"""
            adjust Mira corpus=3 degree=2 fatigue=2 echoes=2
            give Mira cloak --worn
            give Mira sword
            give Mira torch --count 3
            mark Mira skill Tracking
            mark Mira knot Bo
            mark Mira vow Home
            mark Mira vow Home --lost
            afflict Mira maimed --for 2 weeks
            afflict Mira extreme-anima
            afflict Mira bleeding
            deprive Mira food
            {DIE}
            recurse Mira --keep sword --dice 13
        """)

    def test_what_comes_back(self, gm):
        gm.play("wait 3 weeks")
        gm.has("Mira", status="alive", life=2, vitality=1, corpus=14, doom=5, degree=2, fatigue=0, deprived=[])
        gm.has("Mira", conditions=["extreme-anima"], items=["cloak", "sword"], skills=["Tracking"], knots=["Bo"])

    @pytest.mark.parametrize(
        ("spend", "expected"),
        [
            ("item torch", {"echoes": 2, "slots_used": 5}),
            ("vitality --dice 4", {"echoes": 2, "vitality": 5}),
            ('knowledge "The seal is cracked"', {"echoes": 2, "fragments": ["The seal is cracked"]}),
            ("mark home", {"echoes": 1, "vows": ["Home"]}),
        ],
    )
    def test_what_an_echo_buys(self, gm, spend, expected):
        gm.play(f"echo Mira {spend}")
        gm.has("Mira", **expected)

    def test_vitality_stops_at_the_maximum(self, gm):
        gm.play("heal Mira 11\n echo Mira vitality --dice 6")
        gm.has("Mira", vitality=14)

    @pytest.mark.parametrize(
        ("spend", "cause"), [("item sword", "no lost item"), ("mark Bo", "no lost mark"), ("knowledge", "TEXT")]
    )
    def test_a_spend_needs_something_to_buy(self, gm, spend, cause):
        assert cause in gm.refused(f"echo Mira {spend}")

    def test_spends_close_with_the_first_watch(self, gm):
        gm.play("wait 239 minutes\n echo Mira vitality\n wait 1 minute")
        assert "first Watch" in gm.refused("echo Mira vitality")

    def test_one_passed_over_in_a_group_spends_nothing(self, gm):
        gm.play("kill Bo --cause thorns\n recurse Bo --dice 20\n mark Mira fragment Seal\n echo party knowledge Seal")
        gm.has("Mira", echoes=3)
        gm.has("Bo", echoes=0, fragments=["Seal"])


class TestEchoesAgeing:
    @pytest.fixture(autouse=True)
    def two_lives_spent(self, gm):
        gm.play(f"adjust Mira doom=12\n {RETURN * 2} wait 1 watch")

    def test_one_later_recursion_is_safe(self, gm):
        gm.has("Mira", echoes=2)

    def test_after_two_it_fades_with_the_first_watch(self, gm):
        gm.play(RETURN)
        gm.has("Mira", echoes=3)
        gm.play("wait 1 watch")
        gm.has("Mira", echoes=2)

    def test_the_oldest_is_spent_first(self, gm):
        gm.play(f"{RETURN} echo Mira vitality\n wait 1 watch")
        gm.has("Mira", echoes=2)

    def test_a_full_bank_gains_nothing(self, gm):
        gm.play(f"adjust Mira echoes+=1\n {DIE}")
        assert "The bank is full" in gm.prose("recurse Mira --dice 20")
        gm.has("Mira", echoes=3, echo_ages=[2, 1, 1])

    def test_under_at_recursion_it_fades_before_the_new_one_is_gained(self, gm):
        gm.play(f"rule echo-expiry=at-recursion\n adjust Mira echoes+=1\n {RETURN}")
        gm.has("Mira", echo_ages=[1, 1, 0])


def test_an_npc_returns_without_an_echo(gm):
    gm.play("add Hag --npc\n kill Hag --cause fire\n recurse Hag --dice 20")
    gm.has("Hag", life=2, echoes=0)
