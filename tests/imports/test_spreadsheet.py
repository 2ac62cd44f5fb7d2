import pytest

from tests.imports.shapes import keyed, keys, parsed, rolls, skips
from wyrdlog.refusal import Refusal

CLEAN = """Date,Character,Type of Roll,Formula,Total,Notes
2024-03-01,Zoë,Stealth,1d20+3,17,quiet
2024-03-14,Bo,Luck,1d6/2,2.5,
"""


def dated(first, second):
    return CLEAN.replace("2024-03-01", first).replace("2024-03-14", second)


SAVED_OTHERWISE = {
    "semicolons": CLEAN.replace(",", ";").replace("2.5", "2,5"),
    "tabs": CLEAN.replace(",", "\t"),
    "sep line": "sep=;\r\n" + CLEAN.replace(",", ";"),
    "old Mac": CLEAN.replace("\n", "\r"),
    "title": "Our rolls, total\n,,,\n" + CLEAN,
    "empty rows": CLEAN.replace("\n", "\n,,,,,\n\n"),
    "spaces": CLEAN.replace(",", " , "),
    "header case": CLEAN.replace("Type of Roll", "TYPE_OF_ROLL"),
    "margin": "".join(f",{line},\n" for line in CLEAN.splitlines()),
    "float": CLEAN.replace("17", "17.00"),
    "footer": CLEAN + "Total,,,,19.5,\nKept by Sam\n",
    "month first": dated("3/1/24", "3/14/24"),
    "day first": dated("01/03/2024", "14/03/2024"),
    "dots": dated("1.3.2024", "14.3.2024"),
    "words": dated('"Friday, March 1st, 2024"', "14-Mar-24"),
    "count of days": dated("45352", "45365"),
}


@pytest.mark.parametrize("name", SAVED_OTHERWISE)
def test_the_same_sheet_saved_another_way_gives_the_same_rolls_and_keys(name):
    assert keyed(SAVED_OTHERWISE[name]) == keyed(CLEAN)
    assert rolls(CLEAN, "at", "speaker", "purpose", "total") == [
        ("2024-03-01", "Zoë", "Stealth", 17),
        ("2024-03-14", "Bo", "Luck", 2.5),
    ]


def test_edited_notes_letter_case_and_dropped_seconds_leave_the_keys_alone():
    assert keys(CLEAN.upper().replace("QUIET", "loud")) == keys(CLEAN)
    assert keys("Time,Total\n2024-03-14T19:30:15,4") == keys("Time,Total\n3/14/2024 7:30 PM,4")


def test_a_date_that_reads_two_ways_is_refused_until_the_order_is_given():
    text = dated("01/03/2024", "02/03/2024")
    with pytest.raises(Refusal, match="line 2, '01/03/2024'"):
        parsed(text)
    assert rolls(text, "at", order="mdy") == ["2024-01-03", "2024-02-03"]


def test_dated_rows_are_sorted_and_others_stay_as_they_are():
    assert rolls("When,Total\n2024-03-02 01:00+02:00,2\n2024-03-01 22:00Z,1", "at") == [
        "2024-03-01 22:00 UTC",
        "2024-03-01 23:00 UTC",
    ]
    assert rolls("Episode,Time,Total\nE2,01:00:09,2\nE1,0:3;55,1", "at") == ["E2 1:00:09", "E1 0:3;55"]


def test_a_roll_with_no_known_total_is_still_a_roll():
    text = "Who,Skill,Total\nBo,Hide,Unknown\nBo,Hide,\nBo,Hide,Nat20\nBo,Hide,12ish\nBo,,\nBo,a,1,2"
    assert rolls(text, "total", "dice", "remark") == [
        (None, (), ""),
        (None, (), ""),
        (None, ((20, 20),), ""),
        (None, (), "total 12ish"),
    ]
    assert skips(text) == {"no roll in the row": 1, "more cells than the header has": 1}


@pytest.mark.parametrize(
    ("separator", "totals", "expected"),
    [
        (",", ["1,240", "1.125", "(2)", "2-", "\N{FULLWIDTH DIGIT SEVEN}"], [1240, 1.125, -2, -2, 7]),
        (";", ["1.240", "2,5", "1 240,5"], [1240, 2.5, 1240.5]),
        (";", ["1.240", "7"], [None, 7]),
    ],
)
def test_a_formatted_number_is_read_unless_it_reads_two_ways(separator, totals, expected):
    text = f"Who{separator}Total\n" + "".join(f'Bo{separator}"{total}"\n' for total in totals)
    assert rolls(text, "total") == expected
    assert any("first at line 2" in note.text for note in parsed(text).notes) == (None in expected)


def test_columns_can_be_named():
    text = "Held,Wurf,Ergebnis\nBo,2d6,7"
    assert rolls(text, "speaker", "total", speaker="held", total="Ergebnis") == [("Bo", 7)]
    with pytest.raises(Refusal) as refusal:
        parsed(text)
    assert "Held, Wurf and Ergebnis" in refusal.value.hint
    with pytest.raises(Refusal, match="no column called 'Summe'"):
        parsed(text, speaker="Held", total="Summe")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Name,Roll\nBo,7", ("", "", (), 7)),
        ("Name,Roll,Total\nBo,1d8,7", ("", "1d8", ((8, 7),), 7)),
        ("Name,Roll,Total\nBo,Hide,7", ("Hide", "", (), 7)),
        ("Name,Die,Roll,Total\nBo,12,5,7", ("", "", ((12, 5),), 7)),
        ('Name,Formula,Dice,Total\nBo,2d6+1d4,"[1, 5], 1",7', ("", "2d6+1d4", ((6, 1), (6, 5), (4, 1)), 7)),
        ("Name,Formula,Natural,Total\nBo,2d6+2,5,7", ("", "2d6+2", ((None, 5),), 7)),
    ],
)
def test_a_vague_column_is_known_by_what_it_holds(text, expected):
    assert rolls(text, "purpose", "formula", "dice", "total") == [expected]


def test_anything_but_a_no_in_the_secret_column_is_secret():
    assert rolls("Total,Whisper\n1,\n1,No\n1,x\n1,GM", "secret") == [False, False, True, True]


def test_natural_values_are_a_d20s_only_on_good_grounds():
    def sides(*rows):
        text = "Skill,Natural\n" + "".join(f"{skill},{value}\n" for skill, values in rows for value in values)
        return {(purpose, dice[0][0]) for purpose, dice in rolls(text, "purpose", "dice")}

    assert sides(("Hide", [3, 18])) == {("Hide", None)}
    assert sides(("Hide", range(1, 101))) == {("Hide", None)}
    assert sides(("Hide", range(1, 21)), ("Damage", [4]), ("Growth", range(1, 11)), ("d8", [2])) == {
        ("Hide", 20),
        ("Damage", None),
        ("Growth", None),
        ("d8", 8),
    }


def test_a_stray_quote_is_refused_rather_than_swallowing_the_rows_after_it():
    with pytest.raises(Refusal, match="row at line 2"):
        parsed('Name,Total\n"Bo,7\nMira,8\n')
