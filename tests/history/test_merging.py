import shlex
import shutil
from pathlib import Path

import pytest

from tests.gm import GM, wyrdlog
from tests.history.oracle_copies import sheets
from wyrdlog.app import ledgers
from wyrdlog.ledger.kept import Kept
from wyrdlog.refusal import Refusal
from wyrdlog.rules.campaign import Campaign

OPENING = """init Road
add Mira corpus=14 anima=10 spiritus=10
add Bo corpus=14 anima=10 spiritus=10
hit Mira 3
note "at the ferry"
"""


@pytest.fixture
def on(monkeypatch):
    """Sets the date that entries are written on."""
    link, day = Campaign._append_to_chain, ["2026-01-01"]

    def dated(self, drafts):
        at = f"{day[0]}T20:00:00Z"
        return link(self, [d._replace(signature=d.signature._replace(at=d.signature.at or at)) for d in drafts])

    monkeypatch.setattr(Campaign, "_append_to_chain", dated)
    return lambda number: day.__setitem__(0, f"2026-01-{number:02}")


def copy_of(gm, name, author="Jo"):
    return GM(shutil.copy(gm.address, Path(gm.address).with_name(name)), author=author)


@pytest.fixture
def pair(gm, on):
    gm.play(OPENING)
    return gm, copy_of(gm, "laptop.wyrd")


def merge(gm, other, options=""):
    return gm.play(f'merge "{other.address}" {options}')


def join(ours, theirs, options=""):
    """Merge one way, and return that reply. Then merge back or, if that is refused, copy the file."""
    untouched = Path(theirs.address).read_bytes()
    dry_run = merge(ours, theirs, f"--dry-run {options}")
    reply = merge(ours, theirs, options)
    assert Path(theirs.address).read_bytes() == untouched
    assert all(dry_run.get(key) == reply.get(key) for key in ("sheets", "merged") if not dry_run.get("owed"))
    assert merge(ours, theirs)["merged"] == 0
    try:
        merge(theirs, ours, "--roll-owed")
    except Refusal as refusal:
        assert "replace this file" in refusal.hint
        shutil.copy(ours.address, theirs.address)
    assert sheets(ours) == sheets(theirs)
    assert merge(ours, theirs)["merged"] == merge(theirs, ours)["merged"] == 0
    for gm in (ours, theirs):
        assert gm.play("verify")["ok"]
        gm.play("log --all\nlog --players\nstats")
    return reply


def vitalities(gm):
    return [who["vitality"] for who in gm.play("show")["characters"]]


def test_their_play_follows_ours_with_its_dice_author_and_date(pair, on):
    gm, laptop = pair
    on(2), laptop.play('heal Mira 1d6 --dice 6\nnote "the bell" --why heard')
    on(3), gm.play("hit Mira 4")
    on(9)
    assert join(gm, laptop)["merged"] == 2
    gm.has("Mira", vitality=13)
    note = next(entry for entry in gm.play("log")["entries"] if "the bell" in str(entry))
    assert (note["by"], note["at"][:10], note["why"]) == ("Jo", "2026-01-02", "heard")
    assert "orrected" not in gm.prose("log") + gm.prose("log --players")


def test_characters_items_and_disputes_keep_to_their_own(pair, on):
    gm, laptop = pair
    on(2), gm.play("add Ash\ngive Ash rope\nhit Ash 1")
    on(3), laptop.play("add Kit\ngive Kit lamp\ndrop Kit lamp --to Bo\nhit Kit 1\ndispute 9 --why far\nnote 6.1")
    assert join(gm, laptop)["lapsed"] == []
    assert [gm.sheet(name)["items"] for name in ("Ash", "Kit", "Bo")] == [["rope"], [], ["lamp"]]
    assert "Kit is hit" in gm.prose("disputes")
    assert "Note: 6.1" in gm.prose("log")
    laptop.play(f'amend {laptop.play("disputes")["open"][0]} "hit Kit 2"')
    merge(gm, laptop)
    assert "Nothing is in dispute" in gm.prose("disputes")


def test_two_characters_of_one_name_both_stay(pair, on):
    gm, laptop = pair
    on(2), laptop.play("add Tam corpus=9 anima=9 spiritus=9\nhit Tam 2\nadd Rat --minion --count 2")
    on(3), gm.play("add Tam corpus=12 anima=9 spiritus=9\nhit Tam 1\nadd Rat --minion --count 2")
    assert join(gm, laptop)["lapsed"] == []
    assert list(sheets(gm))[2:] == ["Tam", "Rat1", "Rat2", "Tam 2", "Rat3", "Rat4"]
    gm.has("Tam 2", corpus=9, vitality=10)


def test_their_corrections_are_made_again(pair):
    gm, laptop = pair
    gm.play("hit Bo 2")
    laptop.play('amend 4 "hit Mira 2"\nhit Bo 5\nundo\ninsert 5 "hit Bo 1"\nhit Bo 7\namend 10 "hit Bo 3"')
    join(gm, laptop)
    assert vitalities(gm) == [12, 8]
    gm.play("undo 4")
    assert merge(laptop, gm)["merged"] == 1
    laptop.has("Mira", vitality=14)


@pytest.mark.parametrize("undo", ["undo", "undo 6"])
def test_a_ruling_that_was_taken_back_settles_no_dispute(pair, undo):
    gm, laptop = pair
    gm.play("dispute 4 --why cover"), laptop.play(f"amend 4 'hit Mira 1'\n{undo}")
    merge(gm, laptop)
    assert gm.play("disputes")["open"] == [4]
    amended = gm.entry("amend 4 'hit Mira 2'")
    assert gm.play("disputes")["open"] == []
    assert gm.play(f"undo {amended}\ndisputes")["open"] == [4]


def test_the_undoing_of_a_ruling_crosses_by_way_of_a_copy_that_never_had_it(pair):
    gm, laptop = pair
    third = copy_of(gm, "third.wyrd")
    third.play("amend 4 'hit Mira 9' --until 4")
    merge(gm, third)
    third.play("undo")
    merge(laptop, third), merge(gm, laptop)
    gm.has("Mira", "--at 4", vitality=11)
    assert "held by" not in gm.prose("log")


def test_an_inserted_script_crosses_whole(pair, tmp_path):
    gm, laptop = pair
    (tmp_path / "late.txt").write_text("add Kit --game freeform hp=9\nhit Kit 2 --why late")
    gm.play("note a\nnote b\nnote c")
    laptop.play(f'run "{tmp_path / "late.txt"}" --before 5\nhit Kit 1')
    join(gm, laptop)
    gm.has("Kit", "--at 5", hp=7)
    gm.has("Kit", hp=6)


@pytest.mark.parametrize("scope", ["--until 5", "--only Bo"])
@pytest.mark.parametrize("holder", [0, 1])
def test_a_hold_on_either_side_erases_nothing_that_the_other_did(pair, scope, holder):
    pair[holder].play(f"undo 4 {scope}")
    pair[1 - holder].play('insert 4 "gain Mira gold 9"\nhit Mira 1')
    join(*pair)
    pair[0].has("Mira", vitality=10, counts={"gold": 9})


def test_their_correction_that_reaches_our_hold_is_refused(pair):
    gm, laptop = pair
    gm.play("undo 4 --until 5"), laptop.play('insert 4 "hit Mira 2"')
    refusal = gm.refused(f'merge "{laptop.address}"')
    assert "its entry 6 (insert: hit Mira 2)" in refusal and "wyrdlog lift 6" in refusal
    gm.play("lift 6")
    join(gm, laptop)
    gm.has("Mira", vitality=12)


@pytest.mark.parametrize("lifter", [0, 1])
@pytest.mark.parametrize("then", ["", "undo"])
def test_a_lift_and_its_undoing_cross_whichever_copy_made_the_hold(pair, lifter, then):
    gm, laptop = pair
    laptop.play("hit Bo 1")
    holders = [gm.entry("undo 4 --until 4"), merge(laptop, gm)["entry"]]
    pair[lifter].play(f"lift {holders[lifter]}")
    merge(pair[1 - lifter], pair[lifter])
    assert [vitalities(side)[0] for side in pair] == [14, 14]
    pair[lifter].play(then)
    merge(pair[1 - lifter], pair[lifter])
    assert [vitalities(side)[0] for side in pair] == [11 if then else 14] * 2


def test_a_hold_crosses_by_way_of_another_copy_and_comes_once(pair):
    gm, laptop = pair
    third = copy_of(gm, "third.wyrd")
    third.play("gain Mira gold 5\nundo 4 --until 4")
    laptop.play("note b"), gm.play("note a")
    merge(laptop, third), merge(gm, laptop)
    assert merge(gm, third)["merged"] == 0
    assert sheets(gm) == sheets(third)
    assert gm.play(f"verify --head {third.play('verify')['seal']}")["ok"]


def test_every_seal_verifies_and_no_merge_holds_the_earlier_ones(pair):
    seals, sizes = [], []
    for turn in range(8):
        ours, theirs = pair[turn % 2], pair[1 - turn % 2]
        ours.play('note "a \\"quoted\\" wörd"'), theirs.play("gain Bo gold 1")
        seals.append(theirs.play("verify")["seal"])
        sizes.append(len(ours.client.campaign.store.entry(merge(ours, theirs)["entry"]).command))
    assert all(pair[1].play(f"verify --head {seal}")["ok"] for seal in seals)
    assert sizes[-1] < 1.2 * sizes[3]
    assert not pair[0].play(f"verify --head {pair[1].play('verify')['seal']}")["ok"]


def test_a_kept_entry_that_was_changed_does_not_verify(pair, monkeypatch):
    gm, laptop = pair
    gm.play("note a"), laptop.play("note b\nnote c")
    row = Kept.row
    monkeypatch.setattr(Kept, "row", lambda kept: row(kept) | ({"why": "forged"} if kept.entry.number == 6 else {}))
    merge(gm, laptop)
    assert not gm.play(f"verify --head {laptop.play('verify')['seal']}")["ok"]


def test_a_die_that_is_not_needed_here_crosses_all_the_same(pair):
    gm, laptop = pair
    healed = gm.entry("heal Mira 3")
    laptop.play("hit Mira 12 --dice 2")
    merge(gm, laptop)
    third = copy_of(laptop, "third.wyrd")
    gm.play(f"undo {healed}")
    assert sheets(gm) == sheets(laptop)
    merge(third, gm)
    assert sheets(third) == sheets(laptop)


def test_the_report_says_when_their_sessions_follow_ours(pair):
    for side in pair:
        side.play("session start\nsession end")
    assert "Merging the other way puts theirs first" in pair[0].prose(f'merge "{pair[1].address}"')


class TestConflicts:
    FIGHT = "add Ada hp=10 --game 5e\nfight start Bo,Ada\nhit Ada 10"

    @pytest.mark.parametrize(("prefer", "side"), [("ours", 0), ("theirs", 1)])
    @pytest.mark.parametrize(
        ("ours", "theirs", "cause"),
        [
            ("amend 4 'hit Mira 1'", "amend 4 'hit Mira 9' --until 4", "Both ruled on entry 4"),
            ("undo 4", "undo 4 --only Bo", "Both ruled on entry 4"),
            ("next --dice 1", "next --dice 15", "Both took turns in the fight that began in entry 7"),
            ("hit Mira 2", "adjust Mira vitality=13", "One set Mira's vitality"),
            ("adjust Mira vitality=2", "undo 4", "One set Mira's vitality"),
        ],
    )
    def test_each_is_refused_until_one_side_is_preferred(self, gm, prefer, side, ours, theirs, cause):
        gm.play(OPENING + self.FIGHT)
        laptop, third = copy_of(gm, "laptop.wyrd"), copy_of(gm, "third.wyrd")
        gm.play(ours), laptop.play(theirs)
        merge(third, laptop)
        expected = sheets((gm, laptop)[side])
        assert cause in gm.refused(f'merge "{laptop.address}"')
        reply = join(gm, laptop, f"--prefer {prefer}")
        assert [(one["copy"], one["entry"]) for one in reply["dropped"]] == [("ours" if side else "theirs", 9)]
        merge(third, gm)  # which takes over how it was settled
        assert sheets(gm) == sheets(third) == expected

    @pytest.mark.parametrize(
        ("ours", "theirs"),
        [
            ("undo 4", "undo 4"),
            ("amend 4 'hit Mira 1'\nundo", "undo 4"),
            ("undo 4", "amend 4 'hit Mira 1'\nundo 6"),
            ("hit Mira 2", "adjust Mira vitality+=1"),
            ("hit Bo 2", "adjust Mira vitality=13"),
            ("adjust Mira vitality=5", "adjust Mira vitality=5"),
            ("fight start Bo,Mira\nnext\nfight end", "fight start Mira,Bo\nnext"),
            ("effect Mira Hide armour+=1", "adjust Mira armour=2"),
        ],
    )
    def test_these_are_none(self, pair, ours, theirs):
        pair[0].play(ours), pair[1].play(theirs)
        assert join(*pair)["dropped"] == []

    @pytest.mark.parametrize("theirs", ["fight start Mira", "fight start Mira\nnext\nfight end"])
    @pytest.mark.parametrize(("prefer", "side"), [("ours", 0), ("theirs", 1)])
    def test_their_new_fight_does_not_silently_end_ours(self, pair, theirs, prefer, side):
        pair[0].play("fight start Mira,Bo\nnext"), pair[1].play(theirs)
        expected = pair[side].play("show")["turn"]
        assert "began another" in pair[0].refused(f'merge "{pair[1].address}"')
        join(*pair, f"--prefer {prefer}")
        assert [one.play("show")["turn"] for one in pair] == [expected] * 2

    def test_play_that_was_dropped_can_be_brought_back(self, pair):
        gm, laptop = pair
        gm.play("adjust Mira vitality=13"), laptop.play("hit Mira 1d6 --dice 2\ngain Mira gold 5")
        assert "Dropped, of theirs: entry 6 (hit Mira 1d6), by Jo." in gm.prose(
            f'merge "{laptop.address}" --prefer ours'
        )
        gm.has("Mira", vitality=13, counts={"gold": 5})
        gm.play("redo 7")
        gm.has("Mira", vitality=11)

    def test_settling_it_both_ways_drops_only_one(self, pair):
        gm, laptop = pair
        gm.play("amend 4 'hit Mira 1'"), laptop.play("amend 4 'hit Mira 9'")
        was = copy_of(gm, "was.wyrd")
        merge(gm, laptop, "--prefer ours"), merge(laptop, was, "--prefer ours")
        assert "replace this file" in gm.refused(f'merge "{laptop.address}"')

    def test_a_terminal_asks(self, pair):
        gm, laptop = pair
        gm.play("amend 4 'hit Mira 1'"), laptop.play("amend 4 'hit Mira 9'")
        gm.client.ask = lambda question, lines: "2"
        merge(gm, laptop)
        gm.has("Mira", vitality=5)

    @pytest.mark.parametrize("prefer", ["ours", "theirs"])
    @pytest.mark.parametrize("hider", [0, 1])
    @pytest.mark.parametrize(
        ("hiding", "other", "word"),
        [
            ("amend 5 --secret", "amend 5 'note at the old ferry'", "ferry"),
            ("undo 5", "amend 5 'note at the old ferry'", "ferry"),
            ("amend 5 --secret\nundo", "amend 5 'note at the old ferry'", "ferry"),
            ("amend 4 --secret", "undo 4", "hit"),
            ("amend 3 --npc", "amend 3 'add Bo corpus=13 anima=10 spiritus=10'", "Bo"),
            ("undo 3", "amend 3 'add Bo corpus=13 anima=10 spiritus=10'", "Bo"),
        ],
    )
    def test_what_either_has_hidden_stays_hidden(self, pair, prefer, hider, hiding, other, word):
        third = copy_of(pair[0], "third.wyrd")
        pair[hider].play(hiding), pair[1 - hider].play(other)
        merge(*pair, f"--prefer {prefer}"), merge(third, pair[0])
        for gm in (pair[0], third):
            assert word not in gm.prose("log --all --players") + gm.prose("show --players")


def test_an_add_that_lapsed_pages_ago_is_not_renamed(gm, on, short_pages):
    gm.play(OPENING + "add Tam\n" + "note on\n" * 6 + "insert 2 'add Tam' --roll-owed\n" + "note on\n" * 6)
    laptop = copy_of(gm, "laptop.wyrd")
    on(2), laptop.play("insert 4 'add Rat --minion' --roll-owed")
    assert merge(gm, laptop)["revised"] == []
    assert list(sheets(gm)) == ["Tam", "Mira", "Bo", "Rat"]


@pytest.mark.parametrize("scope", ["--only Mira", "--until 6"])
def test_a_death_that_came_already_held_can_be_audited(pair, tmp_path, scope):
    gm, laptop = pair
    gm.play("note ours"), laptop.play(f"kill Bo --cause cold\nnote mourning\nundo 6 {scope}")
    merge(gm, laptop)
    gm.has("Bo", status="dead")
    assert gm.play("audit Bo")["fatal"] == 7
    gm.play(f'export "{tmp_path / "chronicle.html"}"')
    assert "Bo died in entry 7" in (tmp_path / "chronicle.html").read_text()


def test_a_hold_that_both_undid_and_one_redid_stands(gm, on):
    gm.play(OPENING + "undo 4 --until 4")
    laptop = copy_of(gm, "laptop.wyrd")
    on(2), laptop.play("undo")
    on(3), gm.play("undo\nredo")
    join(gm, laptop)
    gm.has("Mira", vitality=11)


def test_rolls_that_both_sides_imported_are_counted_once(pair, on, tmp_path):
    gm, laptop = pair
    (tmp_path / "rolls.csv").write_text("name,roll,total\nMira,1d20,14\nBo,1d20,3\n")
    for day, side in enumerate(pair, 2):
        on(day), side.play(f'import "{tmp_path / "rolls.csv"}"')
    counted_once = gm.play("stats")
    join(gm, laptop)
    assert gm.play("stats") == laptop.play("stats") == counted_once


def test_what_cannot_be_played_lapses_and_keeps_its_dice_and_its_secrecy(pair, on):
    gm, laptop = pair
    on(2)
    retired = gm.entry("retire Bo")
    on(3), laptop.play("hit Bo 1d6 --dice 5\nnote ambush --for Bo --secret")
    assert len(join(gm, laptop)["lapsed"]) == 2
    gm.play(f"undo {retired}")
    gm.has("Bo", vitality=9)
    assert "ambush" not in str(gm.play("log --players --all"))


def test_a_die_that_is_now_needed_is_owed_and_nothing_is_half_written(pair, on):
    gm, laptop = pair
    on(2), gm.play("hit Mira 8")
    on(3), laptop.play("hit Mira 8")
    assert "is owed a die" in gm.refused(f'merge "{laptop.address}"')
    join(gm, laptop, "--dice 20")


@pytest.mark.parametrize("undo", ["undo", "note later\nundo 8"])
def test_undoing_a_merge_takes_nothing_from_the_other_copy(pair, undo):
    gm, laptop = pair
    laptop.play('hit Bo 2\namend 4 "hit Mira 1" --until 5')
    ours, theirs = sheets(gm), sheets(laptop)
    merge(gm, laptop)
    gm.play(undo)
    assert sheets(gm) == ours
    assert "Merge that copy again" in gm.refused("redo 6")
    merge(laptop, gm)
    assert sheets(laptop) == theirs
    assert merge(gm, laptop)["merged"] == 2
    assert sheets(gm) == theirs


def test_merging_again_rolls_no_die_again_and_names_what_stays_lapsed(pair):
    gm, laptop = pair
    gm.play("hit Mira 8"), laptop.play("hit Mira 8\nadd Tam --game freeform hp=5")
    merged = merge(gm, laptop, "--dice 20")["entry"]
    gm.play(f"hit Tam 2\nundo {merged}")
    assert "undone merge had brought: entry 10." in gm.prose(f'merge "{laptop.address}"')
    gm.has("Mira", corpus=14)


def test_the_report_says_who_lives_in_only_one_copy(pair):
    gm, laptop = pair
    gm.play("kill Bo --cause cold"), laptop.play("rest short")
    assert "Bo is dead here, and alive in the other copy." in gm.prose(f'merge "{laptop.address}"')


def test_the_way_back_is_checked_though_it_hides_something(pair):
    gm, laptop = pair
    gm.play("heal Mira 10\namend 5 --secret"), laptop.play("hit Mira 8\nundo 5")
    merge(gm, laptop, "--prefer theirs")
    assert "replace this file" in laptop.refused(f'merge "{gm.address}"')


def test_an_import_that_began_alike_in_both_is_taken_back_alone(pair, tmp_path):
    gm, laptop = pair
    for side, rows in zip(pair, ("", "Bo,1d6,2\n"), strict=True):
        (tmp_path / "rolls.csv").write_text(f"name,roll,total\nMira,1d20,14\nBo,1d20,3\n{rows}")
        side.play(f'import "{tmp_path / "rolls.csv"}" --by Sam')
    gm.play("gain Bo gold 100")
    assert gm.play(f"undo {merge(gm, laptop)['entry'] - 1}")["named"] == [10, 11]


def test_rolls_that_both_imported_cannot_be_brought_back_twice(pair, tmp_path):
    gm, laptop = pair
    (tmp_path / "rolls.csv").write_text("name,roll,total\nMira,1d20,14\n")
    for side in pair:
        side.play(line := f'import "{tmp_path / "rolls.csv"}"')
    merge(gm, laptop)
    assert "imported again since" in gm.refused("redo 8")
    assert gm.play(f"undo 7\n{line}")["rolls"] == 1


def test_a_merged_import_is_taken_back_by_its_number(pair, tmp_path):
    gm, laptop = pair
    (rolls := tmp_path / "rolls.csv").write_text("name,roll,total\nMira,1d20,14\nBo,1d20,3\n")
    gm.play("note ours"), laptop.play(f'import "{rolls}"')
    merge(gm, laptop)
    gm.play("undo 9")
    assert "14" not in gm.prose("log --players -n 5").partition("ours")[2]
    assert gm.play(f'import "{rolls}"')["rolls"] == 2


def test_a_payment_to_someone_who_has_left_lapses_and_says_why(pair):
    gm, laptop = pair
    gm.play("retire Bo"), laptop.play("gain Mira gold 9\nspend Mira gold 4 --to Bo")
    assert "Bo is not in play" in merge(gm, laptop)["reasons"]["8"]
    assert "Bo is not in play" in gm.prose("log")
    gm.has("Mira", counts={"gold": 9})


def test_an_export_can_be_merged_and_may_run_over_several_pages(pair, on, tmp_path):
    gm, laptop = pair
    on(2), gm.play("gain Bo gold 1")
    on(3), laptop.play("gain Bo gold 1\n" * 450 + f'export "{tmp_path / "laptop.jsonl"}"')
    assert gm.play(f'merge "{tmp_path / "laptop.jsonl"}" --dry-run')["merged"] == 450
    gm.play(f'merge "{tmp_path / "laptop.jsonl"}"\nverify')
    assert gm.play("spend Bo gold 1")["balance"] == 450


def test_what_is_no_copy_is_refused(gm, tmp_path):
    gm.play(OPENING)
    GM(tmp_path / "other.wyrd").play(OPENING)
    (tmp_path / "notes.txt").write_text("not a ledger at all")
    for name, cause in (("other.wyrd", "begun apart"), ("notes.txt", "notes.txt"), ("none", "cannot be read")):
        assert cause in gm.refused(f'merge "{tmp_path / name}"')


def test_a_conflicted_copy_is_pointed_out(gm):
    gm.play(OPENING)
    copy_of(gm, "campaign (conflicted copy).wyrd")
    with pytest.raises(Refusal) as refusal:
        ledgers.nearest(Path(gm.address).parent)
    assert 'merge "campaign (conflicted copy).wyrd"' in refusal.value.hint


def test_the_agenda_points_out_a_copy_that_has_gone_its_own_way(pair, tmp_path):
    gm, laptop = pair
    GM(tmp_path / "other.wyrd").play(OPENING)
    (tmp_path / "junk.wyrd").write_text("no ledger")
    gm.play("note ahead")
    assert gm.play("agenda")["agenda"] == []
    laptop.play("note apart")
    [matter] = gm.play("session start")["agenda"]
    assert gm.play("agenda --players")["agenda"] == []
    advice = shlex.split(matter["text"].split("`")[1])
    assert wyrdlog(*advice[1:], cwd=tmp_path).returncode == 0
    assert gm.play("agenda")["agenda"] == []
    merge(laptop, gm)
    assert gm.play("agenda")["agenda"] == laptop.play("agenda")["agenda"] == []


def test_a_copy_that_is_cut_short_is_refused_under_its_own_name(seat, tmp_path):
    gm = seat(tmp_path / "whole.wyrd")
    gm.play("init Test\nnote one")
    whole = (tmp_path / "whole.wyrd").read_bytes()
    (cut := tmp_path / "cut.wyrd").write_bytes(whole[: len(whole) // 2])
    assert f"{cut} is cut short" in gm.refused(f"merge {cut}")


def test_taking_back_a_strike_that_has_crossed_crosses_too_though_its_merge_is_undone(gm):
    gm.play("init Test --game freeform\nadd Ann hp=20")
    source, middle = copy_of(gm, "source.wyrd"), copy_of(gm, "middle.wyrd")
    source.play("hit Ann 5")
    middle.play("note here")
    brought = merge(middle, source)["entry"]
    middle.play(f"undo {brought - 1}")
    gm.play("note there")
    merge(gm, middle)
    gm.has("Ann", hp=20)
    middle.play(f"undo\nundo {brought}")
    merge(middle, source)
    merge(gm, middle)
    assert [copy.sheet("Ann")["hp"] for copy in (gm, middle)] == [15, 15]


@pytest.mark.parametrize("merges_again", [False, True])
def test_so_does_bringing_back_the_struck_entry_by_its_number(gm, merges_again):
    gm.play("init Test --game freeform\nadd Ann hp=20")
    laptop = copy_of(gm, "laptop.wyrd")
    laptop.play("hit Ann 5")
    gm.play("note here")
    brought = merge(gm, laptop)["entry"]
    gm.play(f"undo {brought - 1}")
    merge(laptop, gm)
    gm.play(f"redo {brought - 1}\nundo {brought}")
    laptop.play("note there")
    if merges_again:
        merge(gm, laptop)
    merge(laptop, gm)
    merge(gm, laptop)
    assert [copy.sheet("Ann")["hp"] for copy in (gm, laptop)] == [15, 15]


@pytest.mark.parametrize("scope", ["--only Ann", "--until 4"])
def test_a_merge_is_not_taken_back_in_part_since_merging_again_would_double_the_rest(gm, scope):
    gm.play("init Test --game freeform\nadd Ann hp=20\nadd Bo hp=20")
    laptop = copy_of(gm, "laptop.wyrd")
    laptop.play("hit Ann 2\nhit Bo 3")
    brought = merge(gm, laptop)["entry"]
    assert "taken back whole" in gm.refused(f"undo {brought} {scope}")
    gm.play(f"undo {brought}")
    merge(gm, laptop)
    assert [gm.sheet(name)["hp"] for name in ("Ann", "Bo")] == [18, 17]


def test_play_on_someone_who_came_by_an_undone_merge_crosses_as_lapsed(gm):
    gm.play("init Test --game freeform\nadd Ann hp=20")
    source, middle = copy_of(gm, "source.wyrd"), copy_of(gm, "middle.wyrd")
    source.play("add Ben hp=9")
    merge(middle, source)
    middle.play("hit Ben 2\nundo 4")
    gm.play("add Cy hp=9")
    assert merge(gm, middle)["lapsed"] == [4]
    assert {who["name"]: who["hp"] for who in gm.play("show")["characters"]} == {"Ann": 20, "Cy": 9}
