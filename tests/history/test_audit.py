"""How a character died, and how likely it was."""

from fractions import Fraction
from itertools import islice

import pytest

from tests.bench.campaigns import generate
from tests.history.plain_play import FAILS_DEATH_SAVES
from wyrdlog.app.text.audit_view import audits_of
from wyrdlog.ledger.events.codec import decode
from wyrdlog.ledger.events.core import Joined
from wyrdlog.projections.queries import death_trail, statistics
from wyrdlog.projections.queries.history_view import HistoryView
from wyrdlog.projections.queries.replayed_entries import about
from wyrdlog.rules import command_codec, game_text
from wyrdlog.rules.corrections.correction import Scope
from wyrdlog.rules.corrections.edits import Edit
from wyrdlog.rules.corrections.recompute import recompute
from wyrdlog.rules.dice import Dice, keyed
from wyrdlog.rules.live_dice import LiveDice
from wyrdlog.rules.odds import audit, branching, death_odds

MIRA = "init Test\nadd Mira corpus=14 anima=10 spiritus=10\n"
KAEL = "init Test --game aetherfall\nadd Kael\n"
BLEEDS_OUT = Fraction(33201, 35152)


@pytest.mark.parametrize(
    ("script", "cause", "chance"),
    [
        # The check needs a 14, so it fails 13 times in 20.
        (MIRA + "hit Mira 28 --from troll --dice 13", "a hit from the troll", Fraction(13, 20)),
        (MIRA + "adjust Mira vitality=0 corpus=2\nafflict Mira bleeding\nwait 2 rounds --through", "Bleeding", 1),
        (
            MIRA + "adjust Mira vitality=0 corpus=3\nafflict Mira diseased --damage 1d4\nwait 1 day --through --dice 3",
            "disease",
            Fraction(1, 2),
        ),
        # At -4, a save against 13 fails 16 times in 20.
        (MIRA + "adjust Mira corpus=1\nfatigue Mira 5 --dice 2", "Fatigue, which took Corpus", Fraction(4, 5)),
        (MIRA + "adjust Mira corpus=2\nfatigue Mira 5 --dice 2,2", "the save at 1 Corpus", Fraction(16, 25)),
        (MIRA + "kill Mira --cause 'the long drop'", "the long drop", 1),
        (MIRA + "kill Mira --cause cold\nrecurse Mira --dice 2", "lost for good in entry 4", 1),
        (KAEL + "hit Kael 28\nwait 3 counts --dice 00", "a death save of 00", BLEEDS_OUT),
        (KAEL + "hit Kael 28\nwait 9 counts --dice 50,60,70", "three failed", BLEEDS_OUT),
        (KAEL + "drain Kael 84\nwait 12 counts --dice 50,2,60,70", "three failed", BLEEDS_OUT),
        (KAEL + "hit Kael 28\nwait 1 hour --through --dice 50,60,70", "three failed", BLEEDS_OUT),
        ("init Test --game fate\nadd Zird\nhit Zird 2 --box 2\nkill Zird --cause hubris", "hubris", 1),
        (
            "init Test --game freeform\nadd Ann hp=5\nhit Ann 1d6 --dice 5\nkill Ann --cause ogre",
            "ogre",
            Fraction(1, 3),
        ),
    ],
)
def test_every_way_to_die_has_its_cause_and_its_exact_odds(gm, script, cause, chance):
    gm.play(script)
    found = gm.play(f"audit {script.splitlines()[1].split()[1]}")
    assert cause in found["cause"]
    assert (found["exact"], Fraction(found["fraction"])) == (True, chance)


def test_two_dying_on_different_clocks_do_not_change_each_others_odds(gm):
    gm.play(KAEL + "add Sera\nhit Sera 28\nwait 1 count\nhit Kael 28\nwait 1 hour --through --dice 00,00")
    assert Fraction(gm.play("audit Kael")["fraction"]) == BLEEDS_OUT


def test_aid_that_failed_is_told_and_counted(gm):
    gm.play(KAEL + "add Sera\nhit Kael 28\naid Kael medicine --target 60 --healer Sera")
    gm.play("wait 9 counts --dice 50,61,60,70")
    found = gm.play("audit Kael")
    # A 00 on the first save kills before Medicine lands; after it, Medicine must fail.
    first = Fraction(1, 100)
    assert Fraction(found["fraction"]) == first + Fraction(2, 5) * (BLEEDS_OUT - first)
    assert "Medicine on Kael by Sera: d100 61, needed 60 or under. Failed. One less and Kael would" in gm.prose(
        "audit Kael --full"
    )
    told = gm.prose("audit Kael")
    assert "With Sera trying in vain to help, Kael died in entry 6: three failed death saves." in told
    assert "One less on the medicine roll in entry 6 (61 against 60), and Kael would have lived." in told
    assert found["roles"] == {"4": "harm", "5": "no help", "6": "harm"}


class TestTheChain:
    @pytest.fixture
    def gm(self, gm, short_pages):
        gm.play(
            MIRA
            + """add Bo corpus=10 anima=10 spiritus=10
            hit Mira 6
            rest short
            give Mira rope
            hit Mira 1 --from thorns
            hit Bo 2d4
            check Mira anima --dice 3
            hit Mira 9 --by Jo
            amend 10 "hit Mira 10" --why misheard
            hit Mira 4
            undo
            dispute 10 --why cover
            hit Mira 20 --dice 13"""
        )
        return gm

    def test_it_runs_from_the_first_harm_after_they_were_last_whole(self, gm):
        found = gm.play("audit Mira")
        assert (found["chain"], found["decisive"], found["fatal"]) == ([7, 10, 15], [10, 15], 15)
        assert {place: odds["death_chance"] for place, odds in found["without"].items()} == {
            "7": 0.65,
            "10": 0,
            "15": 0,
        }

    def test_the_text_adds_other_rolls_corrections_disputes_and_recorders(self, gm):
        text = gm.prose("audit Mira --full")
        for part in ("Anima check", "Recorded by Jo", "misheard", "[undone] hit Mira 4", "cover", "One more and Mira"):
            assert part in text
        assert "Bo" not in text

    def test_it_can_begin_earlier(self, gm):
        assert gm.play("audit Mira --from 4")["chain"] == [4, 5, 6, 7, 10, 15]
        assert gm.play("audit Mira --from 1")["chain"] == [4, 5, 6, 7, 10, 15]

    def test_every_earlier_life_can_be_audited_even_once_retired(self, gm):
        gm.play("recurse Mira --dice 15\ngive Mira rope\nhit Mira 30 --dice 1\nretire Mira")
        assert gm.play("audit Mira")["chain"] == [18]
        assert gm.play("audit Mira --life 1")["fatal"] == 15
        assert "Doom save" in gm.text("audit Mira --life 1 --full")
        assert "--life 1 or 2" in gm.refused("audit Mira --life 3")
        assert "never died" in gm.refused("audit Bo")


def test_a_step_is_not_decisive_if_a_die_never_rolled_could_still_kill(gm):
    gm.play(MIRA + "hit Mira 14 --dice 20\nhit Mira 28")
    assert gm.play("audit Mira")["decisive"] == [4]


def test_a_step_whose_owed_dice_are_too_many_to_list_is_tried_by_sampling(gm):
    gm.play(KAEL + "hit Kael 20\nhit Kael 10\nrest full --care --through --dice 60,60,60")
    found = gm.play("audit Kael")
    assert (found["decisive"], found["unproven"]) == ([3, 4], [3, 4])
    assert "Kael would very likely have lived without entry 3, or without entry 4." in gm.prose("audit Kael")


def test_a_group_hit_that_lapsed_for_someone_else_stays_lapsed_in_the_odds(gm):
    gm.play(
        MIRA + "add Bo corpus=9 anima=9 spiritus=9\ngive Mira,Bo targe --shield shield\nhit Mira 14 --bypass --dice 18"
    )
    gm.play("hit Mira,Bo 50 --absorb --dice 18\ninsert 6 'drop Bo targe'\nhit Mira 1d20 --bypass --dice 20")
    assert Fraction(gm.play("audit Mira")["fraction"]) == Fraction(7, 20)


def test_someone_who_moved_in_dead_can_be_audited(gm):
    gm.play("init Test\nadd Mira status=dead")
    assert [gm.play("audit Mira")[key] for key in ("chain", "death_chance")] == [[2], 1]


def test_being_whole_part_way_through_a_rest_begins_the_danger_there(gm):
    gm.play(MIRA + "hit Mira 3\nafflict Mira diseased --damage 30")
    gm.play("rest 2 days --through --dice 2")
    assert gm.play("audit Mira")["start"] == 5


def test_a_natural_roll_has_no_margin(gm):
    gm.play(MIRA + "hit Mira 1\nsave Mira corpus --vs 25 --dice 20\nhit Mira 30 --bonus 20 --dice 1")
    text = gm.prose("audit Mira --full")
    assert "on a natural 20. Dice" in text
    assert "on a natural 1. Corpus" in text


def test_loot_is_no_step_towards_a_death_and_leaves_the_odds_exact(gm, monkeypatch):
    monkeypatch.setattr(death_odds, "EXACT", 3_000)
    gm.play(MIRA + "hit Mira 1\ngain Mira gold 1d100\ngain Mira gems 1d100\nhit Mira 27 --dice 2")
    found = gm.play("audit Mira")
    assert (found["chain"], found["fraction"]) == ([3, 6], "13/20")


def test_an_attacker_counts_and_someone_elses_fight_does_not(gm):
    gm.play(MIRA + "add Wolf corpus=10 anima=10 spiritus=10 --npc\nadd Bo corpus=10 anima=10 spiritus=10")
    gm.play("hit Mira 13\nroll 9d20!\nhit Bo 3d2!kl1\nafflict Wolf poisoned\nattack Wolf Mira --damage 20 --dice 14,2")
    assert Fraction(gm.play("audit Mira")["fraction"]) == Fraction(7, 20) * Fraction(13, 20)


def test_a_step_gives_the_roll_that_let_the_blow_land(gm):
    gm.play("init Test --game 5e\nadd Ada hp=9 ac=15\nadd Orc hp=9 --npc")
    gm.play("save Ada dex --vs 13 --damage 2 --from trap --dice 4\nattack Orc Ada --bonus 5 --damage 7 --dice 3")
    gm.play("attack Orc Ada --bonus 5 --damage 7 --dice 12\nwait 1 round --dice 1\nwait 1 round --through --dice 5")
    told = gm.prose("audit Ada")
    for step in (
        "Ada is hit by the trap for 2 (failed save: 4 against 13). Hit points 9 -> 7.",
        "Orc misses Ada (8 against 15).",
        "Ada is hit by Orc for 7 (17 against 15), and is dying. Hit points 7 -> 0.",
        "Ada fails a death save (1 against 10). Death saves: 0 successes, 2 failures.",
        "Ada fails a death save (5 against 10), and dies.",
    ):
        assert step in told


ASIDE = "Lo: 1 -> 2. "


def summaries(gm):
    view = gm.client.campaign.view()
    [found] = audits_of(view, statistics.of_campaign(view).graves)
    return [" ".join(found.summary(place)) for place in found.chain]


def reword_tellers(monkeypatch, reword):
    for kind, teller in list(game_text.NARRATORS.items()):
        reworded = teller._replace(tell=lambda event, at, tell=teller.tell: reword(tell(event, at)))
        monkeypatch.setitem(game_text.NARRATORS, kind, reworded)


def in_other_words(text):
    """With every colon, arrow and full stop taken from where it was, and one of each put where none was."""

    def changed(words):
        return words and ASIDE + words.replace(": ", ":_").replace(" -> ", "_to_").replace(". ", "._")

    if isinstance(text, game_text.Sentences):
        return game_text.Sentences(*map(changed, text.each), deed=text.deed and f"{text.deed}{ASIDE}")
    return changed(text)


@pytest.mark.parametrize(
    "script",
    [
        MIRA
        + "give Mira mail --armour 1 --worn\nhit Mira 9 --from wolf\nhit Mira 1\nheal Mira 2\nhit Mira 30 --dice 2",
        KAEL + "hit Kael 28\nhit Kael 1\naid Kael medicine --target 60\n"
        "wait 3 counts --dice 50\nwait 6 counts --dice 61,77,93",
        "init Test --game 5e\nadd Ada hp=9\nhit Ada 4\nheal Ada 1\nhit Ada 6\nwait 1 round --dice 1\nhit Ada 1",
    ],
)
def test_an_audit_quotes_the_same_things_however_the_tellers_word_them(gm, monkeypatch, script):
    gm.play(script)
    plain = summaries(gm)
    reword_tellers(monkeypatch, in_other_words)
    reworded = summaries(gm)
    assert ASIDE in reworded[0]
    assert [text.replace(ASIDE, "").replace("_to_", " -> ").replace("_", " ") for text in reworded] == plain


def test_tellers_that_give_plain_strings_still_have_their_steps_summarised(gm, monkeypatch):
    gm.play(MIRA + "hit Mira 9 --from wolf\nheal Mira 2\nhit Mira 30 --dice 2")
    reword_tellers(monkeypatch, lambda text: "".join(text))
    assert summaries(gm)[:2] == [
        "Mira is harmed by the wolf for 9. Vitality 14 -> 5.",
        "Mira is healed. Vitality 5 -> 7.",
    ]


def test_a_game_on_its_first_rules_version_is_audited_with_its_commands_as_stored(gm, monkeypatch):
    gm.play("init Test --game 5e\nadd Ada hp=2\nhit Ada 1d6 --dice 6")
    monkeypatch.setattr(command_codec.command_type("5e.hit"), "spelled_out", lambda hit, at: hit.but(amount="1"))
    assert Fraction(gm.play("audit Ada")["fraction"]) == Fraction(3, 6) + Fraction(2, 6) * FAILS_DEATH_SAVES


def test_a_blow_that_decided_it_is_harm_though_it_has_healed(gm):
    gm.play(MIRA + "hit Mira 10\nhit Mira 8 --dice 2\nheal Mira 20\nscene\nhit Mira 25 --dice 2")
    found = gm.play("audit Mira")
    assert (found["decisive"], found["roles"]["3"]) == ([3, 4, 7], "harm")


@pytest.mark.parametrize("pause", ["scene", "session start", "rest 1 minute --through"])
def test_no_pause_begins_the_danger_for_someone_who_is_already_down(gm, pause):
    gm.play(f"init Test --game 5e\nadd Ada hp=9\nhit Ada 9\nstabilise Ada\n{pause}\nhit Ada 1\nhit Ada 1 --critical")
    assert gm.play("audit Ada")["start"] == 3


def test_an_early_life_is_found_without_reading_every_later_death(gm, short_pages, monkeypatch):
    gm.play("init Test --game 5e\nadd Ada hp=9\n" + "kill Ada --cause fall\nrevive Ada\nscene\nscene\n" * 30)
    made, death = [], death_trail.Death
    monkeypatch.setattr(death_trail, "Death", lambda *fields: made.append(fields) or death(*fields))
    assert gm.play("audit Ada --life 2")["fatal"] == 7
    assert len(made) < 5
    assert [gm.play(f"audit Ada --life {life}")["fatal"] for life in range(1, 31)] == list(range(3, 123, 4))


@pytest.mark.parametrize("sheet", ["hp=9", "hp=9 temp=3 resist_fire=1", "hp=9 vulnerable_fire=1 immune_cold=1"])
def test_damage_that_comes_to_the_same_is_weighed_once_with_the_same_odds(gm, monkeypatch, sheet):
    blow = "attack Orc Ada --bonus 5 --advantage --damage 1d8-2[cold]+1d6[fire]"
    gm.play(f"init Test --game 5e\nadd Ada {sheet}\nadd Orc hp=9 --npc\nconcentrate Ada Bless")
    gm.play("hit Ada 1d12 --dice 12")
    gm.play(f"{blow} --dice 15,15,3,3,1,1\n{blow} --dice 15,15,3,3,1,1")
    merged = gm.play("audit Ada")["fraction"]
    monkeypatch.setattr(branching.BranchingDice, "totals", Dice.totals)
    gm.play("rebuild")
    assert gm.play("audit Ada")["fraction"] == merged


def test_past_its_budget_it_estimates_says_so_and_repeats_itself(gm, monkeypatch):
    gm.play(MIRA + "hit Mira 3d6 --dice 4,4,4\nhit Mira 3d6+6 --dice 6,6,6,2")
    exact = gm.play("audit Mira")["death_chance"]
    monkeypatch.setattr(death_odds, "EXACT", 10)
    gm.play("rebuild")
    estimate = gm.play("audit Mira")
    assert (estimate["exact"], estimate["death_chance"]) == (False, pytest.approx(exact, abs=0.03))
    assert "% ±2 chance of dying (estimated from" in gm.prose("audit Mira")
    gm.play("rebuild")
    assert gm.play("audit Mira") == estimate


def test_an_estimate_never_calls_a_death_impossible(gm, monkeypatch):
    monkeypatch.setattr(death_odds, "EXACT", 10)
    gm.play(MIRA + "hit Mira 8d4-4 --dice 4,4,4,4,4,4,4,4,2")
    assert "had a chance of under 1% of dying (estimated" in gm.prose("audit Mira")


def test_the_odds_begin_with_the_last_danger_and_an_older_wound_is_still_a_cause(gm):
    gm.play(MIRA + "hit Mira 1d4 --dice 4\nscene\nhit Mira 1d20 --dice 10,20\nhit Mira 14")
    found = gm.play("audit Mira")
    assert (found["start"], found["odds"], found["turning_point"]) == (5, {"5": 0.55, "6": 1}, 5)
    assert found["decisive"] == [3, 5, 6]


def test_one_who_bleeds_to_death_is_told_of_the_wound(gm):
    gm.play(MIRA + "afflict Mira bleeding --from briar\nwait 1 day --through --dice 3")
    assert gm.play("audit Mira")["roles"] == {"3": "harm", "4": "harm"}  # in which she failed a roll
    told = gm.prose("audit Mira")
    assert (
        "It goes back to entry 3: Mira is bleeding because of" in told
        and "without entry 3, or without entry 4." in told
    )


def test_armour_taken_off_long_ago_is_decisive(gm, short_pages, monkeypatch):
    monkeypatch.setattr(death_trail, "READ_IN_FULL", 4)
    gm.play(MIRA + "give Mira mail --armour 2 --worn\nwear Mira mail --off\n" + "scene\n" * 30 + "hit Mira 28 --dice 2")
    assert gm.play("audit Mira")["decisive"] == [4, 35]


def test_a_healers_fall_is_help_that_did_not_come(gm):
    gm.play(KAEL + "add Sera\nhit Kael 28\naid Kael potion 2 --healer Sera\nkill Sera --cause sniper")
    gm.play("wait 9 counts --dice 60,60,60")
    found = gm.play("audit Kael")
    assert (found["decisive"], found["roles"]["6"]) == ([4, 6], "no help")
    assert "With Sera dead by then and unable to help, Kael died" in found["story"]


def test_the_consequences_before_a_fate_death_are_in_its_chain(gm):
    gm.play(
        "init Test --game fate\nadd Zird\nhit Zird 4 --moderate Cut\nscene\nhit Zird 5 --out\nkill Zird --cause axe"
    )
    assert gm.play("audit Zird")["chain"] == [3, 5, 6]


def test_a_held_death_is_audited_as_it_was_played_and_a_reversed_one_is_none(gm):
    gm.play(MIRA + "hit Mira 10\nhit Mira 18 --dice 2\nnote after")
    played = gm.play("audit Mira")
    gm.play("undo 3 --until 4")
    assert gm.play("audit Mira")["decisive"] == played["decisive"] == [3, 4]
    gm.play("add Bo corpus=10 anima=10 spiritus=10")
    hit = gm.entry("hit Bo 1")
    gm.play(f"note after\namend {hit} 'hit Bo 40 --dice 2' --until {hit}")
    assert "never died" in gm.refused("audit Bo")


def test_it_is_worked_out_once_until_a_correction_touches_it(gm, monkeypatch):
    gm.play(MIRA + "hit Mira 28 --dice 2\naudit Mira\nnote later")
    with monkeypatch.context() as patch:
        patch.delattr(audit, "_work_out")
        assert gm.play("audit Mira")["death_chance"] == 0.65
    gm.play("amend 3 --bonus 1")
    assert gm.play("audit Mira")["death_chance"] == 0.6


def test_a_long_danger_is_told_in_25_lines(gm):
    gm.play(MIRA + "hit Mira 2\n" + "hit Mira 1\nheal Mira 1\n" * 20 + f"hit Mira 26 --from '{'troll ' * 15}' --dice 2")
    gm.play(f"dispute 3 --why '{'cover ' * 60}'")
    assert len(gm.text("audit Mira").splitlines()) <= 25


@pytest.mark.parametrize("seed", [0])
def test_decisive_is_what_a_real_strike_would_show(seat, tmp_path, seeded, seed):
    generate(tmp_path / "long.wyrd", 1200, seed)
    seeded(seed)
    view = seat(tmp_path / "long.wyrd").client.campaign.view()
    history, graves = view.history, statistics.of_campaign(view).graves[:2]
    assert graves
    for grave in graves:
        decisive, fatal = next(audits_of(view, [grave])).decisive, history.place(grave.entry).position
        theirs = (p for p in view.backwards(wanted=about(grave.id), last=fatal) if p.version.stands)
        for replayed in islice((p for p in theirs if Joined not in map(type, p.events)), 100):
            ruling, scope = Edit(replayed.version, None), Scope(until=grave.entry)
            struck = recompute(history, [ruling], LiveDice(late=True), scope, history.head + 1)
            lives = (
                not HistoryView(history.supposing(struck.supposed))
                .replayed(grave.entry)
                .closing.characters[grave.id]
                .dead
            )
            was_owed_a_die = any(die.late for v in struck.versions for die in keyed(decode(v.events)).values())
            assert lives == (replayed.number in decisive) or (lives and was_owed_a_die), replayed.number


def test_a_fatal_roll_that_was_inserted_is_told_once_in_full(gm):
    gm.play("init Road\nadd Mira corpus=14 anima=10 spiritus=12\nhit Mira 10\nnote one")
    gm.play("insert 4 'hit Mira 1'\nhit Mira 30 --dice 2")
    assert gm.prose("audit Mira --full").count("Recorded by") == 3


def test_help_that_rolls_low_raises_the_odds_and_says_why(gm):
    gm.play("init Test --game 5e\nadd Ada hp=10\nhit Ada 10\nheal Ada 1d4 --dice 1")
    gm.play("hit Ada 3\nhit Ada 1 --critical\nhit Ada 1")
    # Only a 4 would have left her dying with one failure, which kills 58.25 times in 100.
    assert gm.play("audit Ada")["death_chance"] == pytest.approx(3 / 4 + 0.5825 / 4)
    assert "100% Ada is healed, and is up again. The odds had counted on better from this help." in gm.prose(
        "audit Ada"
    )


def test_a_blow_that_rolls_low_lowers_the_odds_and_says_why(gm):
    gm.play("init Test --game 5e\nadd Ada hp=10\nhit Ada 10\nhit Ada 2d6 --critical --dice 1,1,1,1")
    gm.play("wait 1 round --through --dice 5")
    # 4d6 is under 10 in 126 ways. Any more would have killed her outright.
    assert gm.play("audit Ada")["death_chance"] == pytest.approx(1170 / 1296 + 0.7875 * 126 / 1296)
    assert "78.8% Ada is critically hit for 4. The odds had counted on worse from this blow." in gm.prose("audit Ada")


def test_a_death_that_one_hold_keeps_has_an_audit_once_the_hold_that_reversed_it_is_lifted(gm):
    gm.play("init Test --game freeform\nadd Ann hp=5\nnote one\nnote two")
    reversing = gm.entry("amend 3 'kill Ann --cause rocks' --until 4")
    gm.play(f"undo 2 --until 4\nlift {reversing}")
    gm.has("Ann", status="dead")
    assert gm.play("audit Ann")["cause"] == "Ann died in entry 3: rocks."
