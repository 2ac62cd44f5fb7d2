"""The two sentences that lead a correction's report, and what follows them."""

import pytest

from wyrdlog.projections import history
from wyrdlog.projections.queries.replayed_entries import PageReader

FIGHT = """
init Test --game 5e
add Korga hp=20
add Wren hp=10
add "Captain Varrek" hp=12 ac=15 --minion
fight start Korga,Wren,Captain
attack Korga Captain --bonus 5 --damage 7 --dice 8
next
next
next
attack Korga Captain --bonus 5 --damage 7 --dice 15
note "The captain surrenders"
note "Wren finds a map"
note "Varrek is the heir" --secret
fight end
"""
BLESS = "insert 6 'effect Korga Bless attack+=2'"
STORY = "With Bless, Korga's attack on Captain Varrek hits. Captain Varrek dies in round 2: see note 11."


@pytest.fixture
def gm(gm):
    gm.play(FIGHT)
    return gm


def test_the_story_leads_and_the_notes_that_it_outdates_follow(gm):
    reply, told = gm.play(f"{BLESS} --dry-run"), gm.prose(BLESS)
    assert (reply["story"], reply["notes"]) == (STORY, [11, 13])
    assert told.startswith(f"15 Something forgotten is inserted before entry 6. {STORY} Korga now has Bless.")
    assert "Check note 11, which says: The captain surrenders Check secret note 13" in told
    assert gm.play("log --entry 15")["entries"][0]["story"] == STORY


def test_commands_and_the_engines_terms_are_left_to_full(gm):
    brief, full = gm.prose(f"{BLESS} --dry-run"), gm.prose(f"{BLESS} --dry-run --full")
    for words in ("--bonus", "attack+=2", "Revised", "Going in"):
        assert words in full and words not in brief
    assert "no longer in play" not in brief + full


def test_a_bare_undo_and_redo_tell_the_story_backwards_and_again(gm):
    gm.play(BLESS)
    backwards = "Without Bless, Korga's attack on Captain Varrek misses. Captain Varrek lives: see note 11."
    assert [gm.play(line)["story"] for line in ("undo", "redo")] == [backwards, STORY]


@pytest.mark.parametrize(
    ("scope", "ending"),
    [
        (
            "--until 11",
            "Captain Varrek would have died in round 2, but the story stays as played from the end of entry 11, "
            "so that death does not count.",
        ),
        ("--only Korga", "For Captain Varrek, everything stays as it was played."),
    ],
)
def test_a_scoped_report_gives_one_outcome(gm, scope, ending):
    told = gm.prose(f"{BLESS} {scope}")
    assert told.count(ending) == 1
    assert not any(words in told for words in ("dies", "dead", "note 11"))


@pytest.mark.parametrize(
    ("line", "story"),
    [
        (
            "undo 10",
            "Korga's attack on Captain Varrek is taken back. Captain Varrek now has 12 hit points instead of 5.",
        ),
        ("amend 10 --die 1=2", "Korga's attack on Captain Varrek now misses."),
        ("amend 10 --damage 9", "Korga's attack on Captain Varrek now does 9 damage instead of 7."),
        ("amend 6 --bonus 6", "Korga's attack on Captain Varrek comes to 14 instead of 13, and still misses."),
        ("amend 10 --target Wren", "Korga's attack on Wren takes the place of Korga's attack on Captain Varrek."),
        (
            "insert 10 'hit Wren,Korga 20 --from fire'",
            "Wren dies in round 2 (see note 12), and Korga goes down in round 2",
        ),
    ],
)
def test_each_kind_of_change_has_its_own_words(gm, line, story):
    assert story in gm.play(line)["story"]


def test_a_death_that_moves_is_told_once_and_outdates_only_the_notes_between(gm):
    gm.play("undo\nnext\nnext\nnext\nhit Captain 5\nnote 'They bury Varrek'")
    reply = gm.play(BLESS)
    assert reply["story"].endswith("Captain Varrek dies in round 2 instead of in round 3: see note 11.")
    assert reply["notes"] == [11, 13]


def test_a_fate_beyond_the_entries_that_are_told_is_still_found(gm):
    gm.play("hit Wren 1\n" + "hit Wren 1\nheal Wren 1\n" * 30 + "hit Wren 19")
    assert gm.play("undo 15")["story"].endswith("Wren no longer dies, but is still dying.")


def test_a_correction_that_may_settle_a_dispute_offers_to(gm):
    gm.play("dispute 6 --why 'we were blessed'\ndispute 12 --why 'no map'")
    told = gm.prose(BLESS)
    assert "Entry 6 is still in dispute: we were blessed. If this settles it" in told
    assert "`wyrdlog uphold 6`" in told and "no map" not in told
    assert gm.play("undo 17")["disputes"] == [6]


def test_an_amended_action_says_that_its_uses_keep_their_lines(gm):
    learned = gm.entry("learn Wren Zap 'hit 3'")
    gm.play("use Wren Zap Korga")
    assert "Any use of Zap that was already played keeps its old lines" in gm.prose(
        f"""amend {learned} "learn Wren Zap 'hit 5'" """
    )
    gm.has("Korga", hp=17)


def test_players_know_a_foes_struck_use_by_its_action(gm):
    gm.play("learn Captain Lash 'hit 3'\nuse Captain Lash Korga\nundo 16")
    assert "[struck] Captain Varrek's Lash" in gm.prose("log --players")


def test_a_reaction_leads_with_its_story(gm):
    gm.play("learn Wren Parry 'effect Parry ac+=5 --for 1 round'\nattack Captain Wren --damage 10 --dice 12")
    assert gm.prose("react Wren Parry").startswith(
        "With Wren's Parry, Captain Varrek's attack on Wren misses. Wren no longer goes down"
    )


@pytest.mark.parametrize(
    ("line", "opening"),
    [
        ("hit Wren 3", "The hit on Wren is added to the story, so that Wren takes 3 damage."),
        (
            "attack Captain Wren --damage 3 --dice 2",
            "Captain Varrek's attack on Wren is added to the story, and misses.",
        ),
    ],
)
def test_an_insert_that_turns_no_roll_says_what_it_does(gm, line, opening):
    assert gm.play(f"insert 6 '{line}'")["story"].startswith(opening)


def test_clauses_in_a_row_share_their_subject_or_their_words(gm):
    ward = gm.entry("effect Korga,Wren Ward resist=fire")
    gm.play("hit Korga,Wren 6 --type fire\nhit Wren 5")
    told = gm.prose(f"undo {ward}")
    assert "Korga and Wren take 6 damage instead of 3." in told
    gm.play("undo\nhit Korga 2")
    blow = gm.entry("attack Wren Korga --damage 16 --dice 9")
    assert "and Korga takes 16 damage and goes down." in gm.prose(f"insert {blow} 'effect Wren Luck attack+=5'")


def test_a_story_looks_for_a_death_no_further_than_the_scene(gm, monkeypatch):
    monkeypatch.setattr(history, "PAGE", 20)
    blow = gm.entry("hit Wren 1")
    gm.play("scene Later\n" + "kill Wren --cause cold\nundo\n" * 40)
    reply, pages, read = gm.reply(f"amend {blow} 'hit Wren 1 --from rats'"), [], PageReader.read

    def counting(reader, page, *wanted, **named):
        pages.append(page)
        return read(reader, page, *wanted, **named)

    monkeypatch.setattr(PageReader, "read", counting)
    assert "No sheet is different today." in reply.data()["story"]
    assert set(pages) == {1}
