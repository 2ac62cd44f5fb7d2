"""The notes on a sheet and in a character's story, and `disputes --all`."""

import pytest

from wyrdlog.projections.history import History


@pytest.fixture
def gm(gm, short_pages):
    gm.play('init Test --game 5e\nadd Ada hp=9\nadd "Widow Sarn" --bare --npc')
    return gm


def notes(gm, options=""):
    return [note["text"] for note in gm.sheet("Ada", options)["latest_notes"]]


def numbers(gm, line):
    return [entry["entry"] for entry in gm.play(line)["entries"]]


def test_a_sheet_has_the_latest_notes_that_stand(gm):
    gm.play("\n".join(f"note {text} --for Ada" for text in ("one", "two", "three", "four", "HUSH --secret")))
    gm.play("note other --for Widow\nnote Ada sleeps\nundo 6")
    assert (notes(gm), notes(gm, "--players")) == (["two", "four", "HUSH"], ["one", "two", "four"])
    assert "HUSH (secret, entry 8) `wyrdlog log Ada --kind note` has the earlier notes." in gm.prose("show Ada")
    assert "earlier notes" not in gm.prose("show Ada --players")
    assert notes(gm, "--at 6") == notes(gm, "--at 6 --as-recorded --players") == ["one", "two"]
    assert notes(gm, "--at 6 --as-recorded") == ["one", "two", "three"]


def test_an_old_note_is_found_without_reading_what_came_after(gm, monkeypatch):
    gm.play("note old --for Ada\n" + "hit Ada 0\nnote filler\n" * 20)
    read, page = [], History.page
    monkeypatch.setattr(History, "page", lambda history, number: read.append(number) or page(history, number))
    assert notes(gm) == ["old"]
    assert len(read) <= 2


def test_a_story_has_the_notes_that_name_them_by_any_name(gm):
    gm.play('note "ada\'s debt is due"\nnote Adamant doors\nnote The widow Sarn lies --secret\nnote a widow\n')
    gm.play("roll d4\n" * 8 + "adjust Ada name=Wren\nnote Wren pays")
    assert numbers(gm, "log Wren") == [2, 4, 16, 17]
    assert (numbers(gm, "log Widow"), numbers(gm, "log Wren --kind note")) == ([3, 6], [4, 17])
    gm.play("note Wren is watched --secret")
    assert numbers(gm, "log Wren --players") == [2, 4, 16, 17]


def test_every_ruling_is_listed_with_its_reason_and_a_slip_is_not(gm):
    gm.play(
        """
        hit Ada 1
        hit Ada 2
        dispute 4 --why "I was flanking" --by Jo
        uphold 4 --why "flanking gives no cover"
        dispute 5 --why "out of reach"
        undo 5 --why "so it was"
        hit Ada 7
        undo
        insert 4 "temp Ada 3" --why "forgot the potion"
        undo
        note HUSH --secret
        amend 14 "note HUSH again" --why HUSH
        dispute 4 --why again
        """
    )
    found = [(one["entry"], one["why"], one["open"]) for one in gm.play("disputes --all")["rulings"]]
    assert found == [
        (6, "I was flanking", False),
        (7, "flanking gives no cover", False),
        (8, "out of reach", False),
        (9, "so it was", False),
        (12, "forgot the potion", False),
        (13, "", False),
        (15, "HUSH", False),
        (16, "again", True),
    ]
    text = gm.prose("disputes --all --players")
    assert "6 Entry 4 is disputed. Jo: I was flanking. It has been settled. Entry 4 now: Ada" in text
    assert "Entry 5 now: [struck] hit Ada 2 9 Entry 5 is struck. Sam: so it was." in text
    assert "HUSH" not in text and "HUSH" not in str(gm.play("disputes --all --players"))


def test_a_skill_check_is_found_by_its_skill(gm):
    gm.play("check Ada stealth --dice 5\ncheck Ada dex --dice 5\nafflict Ada blinded\ncheck Ada perception --sight")
    assert (numbers(gm, "search stealth"), numbers(gm, "search perception")) == ([4], [7])


def test_an_entry_of_several_lines_is_named_and_not_cut_short(gm):
    gm.play("add Bo hp=3\ngain party gold 10 --split\ndispute last --why x")
    for line in ("disputes --all", "disputes --all --players", "agenda"):
        assert "the gain of 5 gold for the party." in gm.prose(line)


@pytest.mark.parametrize(("theirs", "verbs"), [("hit Ada 2", []), ("amend 4 'hit Ada 2'", ["amend"])])
def test_a_merge_is_no_ruling_but_may_bring_one(gm, seat, tmp_path, theirs, verbs):
    def listed(reader=""):
        return [one["verb"] for one in gm.play(f"disputes --all {reader}")["rulings"]]

    copy = (tmp_path / "laptop.wyrd").as_posix()
    gm.play(f"hit Ada 1\nbackup {copy}\nnote ours")
    seat(copy).play(theirs)
    gm.play(f"merge {copy}")
    assert listed() == listed("--players") == verbs
    gm.play("undo")
    assert listed() == verbs + ["undo"] * len(verbs)


@pytest.mark.parametrize("reader", ["", "--players"])
def test_a_list_of_rulings_that_was_read_before_follows_later_ones(gm, reader):
    gm.play("hit Ada 1\nhit Ada 2\ndispute 5 --why cover\n" + "note Dusk\n" * 8)
    assert "It is still open. Entry 5 now: Ada is hit: 2. Hit points 8 -> 6." in gm.prose(f"disputes --all {reader}")
    gm.play("uphold 5\n" + "note Dawn\n" * 8)
    assert "It has been settled." in gm.prose(f"disputes --all {reader}")
    gm.play("amend 4 'hit Ada 3'")
    told = gm.prose(f"disputes --all {reader}")
    assert "Entry 5 now: Ada is hit: 2. Hit points 6 -> 4." in told
    gm.play("rebuild")
    assert gm.prose(f"disputes --all {reader}") == told


def test_an_entry_about_someone_whom_players_no_longer_know_still_has_a_whole_title(gm, seat, tmp_path):
    copy = (tmp_path / "laptop.wyrd").as_posix()
    gm.play(f"backup {copy}\nhit Ada 2")
    seat(copy).play("undo 2")
    gm.play(f"merge {copy}")
    assert "[lapsed] the hit on someone" in gm.prose("log --players")
