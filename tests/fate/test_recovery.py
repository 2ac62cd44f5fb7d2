"""Treatment, the periods that a recovery takes, milestones, and extreme consequences."""

import pytest

TREAT = "--healer Zird --bonus 9 --dice 0,0,0,0"


@pytest.fixture(autouse=True)
def landon(gm):
    gm.play("""
        init Test --game fate
        add Landon
        add Zird
        session start
        consequence Landon mild Cranky
        consequence Landon moderate Burnt
        consequence Landon severe Lame
    """)


def held(gm):
    return " ".join(held["text"] + "*" * held["recovering"] for held in gm.sheet("Landon")["consequences"])


class TestUntreated:
    @pytest.mark.parametrize(("severity", "target"), [("mild", 2), ("moderate", 4), ("severe", 6)])
    @pytest.mark.parametrize(("healer", "harder"), [("--healer Zird", 0), ("--self", 2), ("--healer Landon", 2)])
    def test_treatment_must_meet_2_4_or_6_and_2_more_alone(self, gm, severity, target, healer, harder):
        treat = f"treat Landon {severity} {healer} --bonus {target + harder} --rename Better"
        assert not gm.play(f"{treat} --dice -,0,0,0")["success"]
        assert held(gm) == "Cranky Burnt Lame"
        reply = gm.play(f"{treat} --dice +,-,0,0")
        assert (reply["total"], reply["success"]) == (target + harder, True)
        assert "Better*" in held(gm)

    def test_one_hit_in_this_scene_is_not_safe_unless_the_gm_says_so(self, gm):
        gm.play("hit Landon 1 --box 1")
        assert "not safe" in gm.refused(f"treat Landon mild {TREAT}")
        gm.play(f"treat Landon mild {TREAT} --safe\nscene\ntreat Landon severe {TREAT}")
        assert held(gm) == "Cranky* Burnt Lame*"

    @pytest.mark.parametrize("healer", ["", "--self --healer Zird"])
    def test_one_healer_must_be_named(self, gm, healer):
        assert "either --healer NAME or --self" in gm.refused(f"treat Landon mild {healer}")

    def test_a_healer_must_be_on_their_feet(self, gm):
        gm.play("hit Zird 9 --out")
        assert "Zird is taken out" in gm.refused(f"treat Landon mild {TREAT}")

    def test_no_period_heals_what_is_not_recovering(self, gm):
        gm.play("scenario\nscenario\nsession end\nsession start\nsession end")
        assert held(gm) == "Cranky Burnt Lame"

    @pytest.mark.parametrize(
        ("size", "left"), [("minor", "Burnt* Lame"), ("significant", "Burnt* Lame*"), ("major", "Burnt* Lame*")]
    )
    def test_a_milestone_includes_those_below_it(self, gm, size, left):
        gm.play(f"milestone {size}")
        assert held(gm) == left


class TestRecovering:
    @pytest.fixture(autouse=True)
    def treated(self, gm, landon):
        for severity in ("mild", "moderate", "severe"):
            gm.play(f"treat Landon {severity} {TREAT}")

    @pytest.mark.parametrize(
        ("lines", "left"),
        [
            ("scene", "Cranky* Burnt* Lame*"),
            ("scene; scene", "Burnt* Lame*"),
            ("scene; session end", "Burnt* Lame*"),
            ("session end; session start", "Cranky* Burnt* Lame*"),
            ("session end; scene", "Cranky* Burnt* Lame*"),
            ("session end; session start; scene", "Burnt* Lame*"),
            ("session end; session start; session end", "Lame*"),
            ("scenario", "Cranky* Burnt* Lame*"),
            ("scenario; scenario", "Burnt*"),
            ("milestone minor", "Burnt* Lame*"),
            ("scenario; milestone major; scenario", "Burnt*"),
        ],
    )
    def test_each_goes_when_the_first_period_begun_after_treatment_ends(self, gm, lines, left):
        gm.play(lines.replace("; ", "\n"))
        assert held(gm) == left

    def test_it_still_holds_its_slot(self, gm):
        assert "still holds" in gm.refused("hit Landon 2 --mild Winded")

    def test_it_is_not_treated_twice(self, gm):
        assert "already recovering" in gm.refused(f"treat Landon mild {TREAT}")

    def test_the_sheet_marks_it_with_a_star(self, gm):
        assert "Burnt* (moderate)" in gm.prose("show Landon")


class TestTakingAnExtreme:
    def test_it_needs_an_aspect_to_replace(self, gm):
        assert "wyrdlog aspect Landon" in gm.refused("consequence Landon extreme Scarred")

    @pytest.mark.parametrize("replaces", ["", "--replaces Disciple"])
    def test_the_aspect_must_be_named_and_is_not_the_high_concept(self, gm, replaces):
        gm.play("aspect Landon Disciple --high-concept\naspect Landon Handsome")
        assert "Use --replaces Handsome." in gm.refused(f"consequence Landon extreme Scarred {replaces}")


class TestWithAnExtreme:
    @pytest.fixture(autouse=True)
    def scarred(self, gm, landon):
        gm.play("aspect Landon Handsome\naspect Landon Rich\nconsequence Landon extreme Scarred --replaces Handsome")

    @pytest.mark.parametrize(
        ("line", "cause"),
        [
            (f"treat Landon extreme {TREAT}", "No roll treats"),
            ("consequence Landon extreme Poor --replaces Rich", "no free extreme slot"),
            ("aspect Landon Fine --replaces Scarred", "is an extreme consequence"),
            ("aspect Landon Scarred --high-concept", "is an extreme consequence"),
            ("milestone major --rename Landon=handsome", "cannot go back"),
            ("milestone major --rename Landon=Rich", "already has the aspect"),
            ("milestone major --rename Zird=Weathered", "no extreme consequence"),
            ("milestone significant --rename Landon=Weathered", "Only a major"),
        ],
    )
    def test_there_is_no_short_way_out_of_it(self, gm, line, cause):
        assert cause in gm.refused(line)

    def test_a_lesser_milestone_leaves_it(self, gm):
        gm.play("milestone significant")
        assert held(gm) == "Burnt* Lame* Scarred"

    @pytest.mark.parametrize(("rename", "text"), [("", "Scarred"), ("--rename Landon=Weathered", "Weathered")])
    def test_a_major_milestone_frees_the_slot_and_leaves_an_ordinary_aspect(self, gm, rename, text):
        gm.play(f"milestone major {rename}")
        gm.has("Landon", aspects=[text, "Rich"])
        gm.play(f"consequence Landon extreme Blind --replaces {text}")
        gm.has("Landon", aspects=["Blind", "Rich"])
