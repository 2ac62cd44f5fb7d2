import pytest

from tests.imports.shapes import database, die, message, rolled
from wyrdlog.formats.imports import sources

SHEET = "Character,Skill,Formula,Total\nMIRA,Hide,1d20,17\nSam,Climb,1d20,4\nSam,Climb,1d20,4\n"


def counts(reply):
    return reply["rolls"], reply["already"], reply["skipped"]


def rolls_by_name(gm, options=""):
    return {record["name"]: record["rolls"] for record in gm.play(f"stats {options}")["characters"]}


def test_imported_rolls_count_in_log_and_stats_and_change_no_sheet(any_gm, saved):
    any_gm.play("init Ashes --game freeform\nadd Mira hp=10")
    before = any_gm.sheet("Mira")
    reply = any_gm.play(f"{saved(SHEET + 'a footnote')} --why 'the first year'")
    assert (*counts(reply), reply["entry"]) == (3, 0, 1, 6)
    assert reply["reasons"] == [{"reason": "no roll in the row", "count": 1, "example": "line 5"}]
    assert rolls_by_name(any_gm) == {"Mira": 1, "Sam": 2}
    assert "Mira rolled 1d20 for Hide: 17 [17]" in any_gm.prose("log Mira")
    assert "the first year" in any_gm.prose("log")
    assert any_gm.sheet("Mira") == before
    assert counts(any_gm.play(saved(SHEET))) == (0, 3, 0)
    assert any_gm.play("verify")["ok"]


def test_a_speaker_is_a_character_by_whole_name_or_by_as(party, saved):
    line = saved(SHEET + "Mir,Hide,1d20,2\n")
    assert "Did you mean Sam?" in party.refused(f"{line} --as Samm=Bo")
    assert "no character called 'Cy'" in party.refused(f"{line} --as Sam=Cy")
    assert "SPEAKER=NAME" in party.refused(f"{line} --as Sam")
    assert party.play(f"{line} --as sam=bo")["unmatched"] == {"Mir": 1}
    assert rolls_by_name(party) == {"Mira": 1, "Bo": 2, "Mir": 1}


def test_a_dry_run_and_an_import_with_nothing_new_write_nothing(party, saved):
    assert "Would import 3 rolls" in party.prose(f"{saved(SHEET)} --dry-run")
    assert party.entry(saved(SHEET)) == 7
    assert party.entry(saved(SHEET)) is None
    assert party.client.campaign.store.head().number == 7


def test_a_longer_export_adds_only_what_is_new(party, saved):
    party.play(saved(SHEET))
    assert counts(party.play(saved("\N{BYTE ORDER MARK}" + SHEET + "Sam,Climb,1d20,4\n", "longer.csv"))) == (1, 3, 0)


@pytest.mark.parametrize(("undo", "redo"), [("undo", "redo"), ("undo 1204", "redo 1204"), ("undo", "redo 1204")])
def test_one_undo_takes_back_an_import_of_many_batches(party, saved, undo, redo):
    assert party.entry(saved("Who,Total\n" + "Bo,3\n" * 1_200)) == 1_204
    party.play(undo)
    assert party.play("stats")["rolls"] == 0
    party.play(redo)
    assert party.play("stats")["rolls"] == 1_200
    assert party.play("verify")["ok"]


@pytest.mark.parametrize("undo", ["undo", "undo 7"])
def test_an_import_that_was_taken_back_can_be_made_again(party, saved, undo):
    party.play(f"{saved(SHEET)}\n{undo}")
    assert counts(party.play(saved(SHEET))) == (3, 0, 0)
    assert counts(party.play(saved(SHEET))) == (0, 3, 0)
    assert "imported again" in party.refused("redo 7")
    assert party.play("stats")["rolls"] == 3


def test_a_roll_struck_by_its_own_number_stays_out(party, saved):
    party.play(f"{saved(SHEET)}\nundo 4")
    assert counts(party.play(saved(SHEET))) == (0, 3, 0)
    party.play("undo 7")
    assert counts(party.play(saved(SHEET))) == (2, 1, 0)
    assert rolls_by_name(party) == {"Sam": 2}


def test_a_whisper_reaches_no_view_for_players(party, saved, tmp_path):
    roll = rolled("1d6[WHISPERED]", 4, die(6, 4))
    party.play(saved(database(message(0, roll, alias="WHISPERED", flavor="WHISPERED", whisper=["u2"]))))
    party.play(saved("Skill,Total\nWHISPERED,3") + " --secret")
    assert "WHISPERED" in party.text("log")
    for view in ("log --all", "log --grep whisper", "replay", "stats"):
        assert "WHISPERED" not in party.text(f"{view} --players") + str(party.play(f"{view} --players"))
    for name in ("out.html", "out.md", "out.csv"):
        party.play(f'export "{tmp_path / name}" --players')
        assert "WHISPERED" not in (tmp_path / name).read_text(encoding="utf-8")


def test_text_that_no_store_could_hold_is_made_fit(any_gm, saved):
    any_gm.play("init Ashes")
    roll = rolled("1d6" + "+1" * 9_000, float("inf"), die(6, 4, 10**40))
    any_gm.play(saved(database(message(0, roll, alias="A\0\ud800", flavor="\ud800 b\0", _id="\0" * 5_000))))
    entry = any_gm.client.campaign.store.entry(2)
    assert "A\N{REPLACEMENT CHARACTER}\N{REPLACEMENT CHARACTER} rolled" in any_gm.text("log")
    assert len(entry.events) < 600 and len(entry.key) < 40


@pytest.mark.parametrize(
    ("content", "name", "told"),
    [
        ("", "empty.csv", "It is empty"),
        (SHEET.encode("utf-16"), "wide.csv", "Save it again as UTF-8"),
        (b"PK\x03\x04\xff\x00", "rolls.xlsx", "Save the sheet as CSV"),
        ("Dear diary", "diary.txt", "--column total=HEADER"),
    ],
)
def test_a_file_that_cannot_be_read_is_refused_by_name(party, saved, content, name, told):
    refusal = party.refused(saved(content, name))
    assert name in refusal and told in refusal


def test_a_file_past_the_limit_is_refused(party, saved, monkeypatch):
    monkeypatch.setattr(sources, "LARGEST_FILE", 2**20)
    assert "larger than 1 MB" in party.refused(saved(SHEET * 20_000))


def test_options_for_spreadsheets_are_refused_elsewhere(party, saved):
    assert "for spreadsheets" in party.refused(f"{saved(database(message(0)))} --column total=Sum")


def test_our_own_spreadsheet_is_not_taken_for_rolls(party, tmp_path):
    party.play(f'export "{tmp_path / "ours.csv"}"')
    assert ".jsonl" in party.refused(f'import "{tmp_path / "ours.csv"}"')


@pytest.mark.parametrize(("option", "seen"), [("", 0), ("--public", 1)])
def test_a_log_that_does_not_mark_whispers_is_secret_unless_told(party, saved, option, seen):
    log = "[1/2/2026, 7:00:00 PM] Bo\n17\n1d20 + 6 = 11 + 6 = 17\n" + "-" * 27 + "\n"
    assert party.play(f"{saved(log)} {option}")["rolls"] == 1
    assert party.play("stats --players")["rolls"] == seen
