"""`trace`, and `log --field`, which reads the same changes."""

from itertools import pairwise
from random import Random

import pytest

import wyrdlog
from tests.bench import campaigns
from wyrdlog.app.parsing import completion
from wyrdlog.projections.caches import query_cache
from wyrdlog.projections.queries import trace


@pytest.fixture
def table(gm, short_pages):
    gm.play(
        """
        init Test --game freeform
        add Ann hp=9
        add Bo hp=9
        add Thief hp=5 --npc
        session start
        scene "The Black Swamp"
        gain party gold 60 --why "the hag's hoard"
        gain Thief gold 999
        spend Ann gold 10 --to Bo
        spend Bo gold 15
        scene Town
        gain Ann gold 7
        """
    )
    return gm


def totals(gm, line):
    found = gm.play(f"trace {line}")
    return found["gained"], found["spent"], found["balance"]


def rows(gm, line):
    return [(row["entry"], row["change"], row["balance"]) for row in gm.play(f"trace {line}")["changes"]]


def hands(gm, line):
    found = gm.play(f"trace {line}")
    return found["holders"], found["since"]


def test_what_passes_within_the_party_is_neither_gained_nor_spent(table):
    assert rows(table, "gold") == [(7, 120, 120), (9, 0, 120), (10, -15, 105), (12, 7, 112)]
    cases = {
        "gold": (127, 15, 112),
        "gold party": (127, 15, 112),
        "gold Bo": (70, 15, 55),
        "gold Thief": (999, 0, 999),
        "gold --scene swamp": (120, 15, 105),
        "gold --scene town": (7, 0, 112),
        "gold -n 1": (127, 15, 112),
    }
    assert {line: totals(table, line) for line in cases} == cases
    table.play("spend Ann gold 2 --to Thief\nspend Thief gold 100 --to Bo")
    assert totals(table, "gold") == (227, 17, 210)


def test_it_reads_as_a_statement_of_account(table):
    text = table.prose("trace gold -n 3")
    assert "1 earlier change: --all lists them. 9 0 = 120 Ann pays Bo 10 gold" in text
    assert text.endswith("Gained 127, spent 15. Balance: 112. Ann has 57 and Bo has 55.")
    assert "Why: the hag's hoard. 9 +10 = 70 Ann pays Bo 10 gold" in table.prose("trace gold Bo")
    assert [table.play(f"trace gold {options}")["more"] for options in ("-n 3", "-n 4", "--all")] == [
        True,
        False,
        False,
    ]


def test_the_chart_follows_the_balance_in_blocks_that_any_console_has(table):
    table.play("hit Ann 3\nhit Ann 6\nheal Ann 9")
    chart = table.text("trace hp Ann").splitlines()[1:4]
    assert chart == ["9 │███      ███", "  │██████   ███", "0 │██████   ███"]
    table.text("trace gold").encode("cp437")


def test_a_number_of_the_sheet_has_a_start_and_can_be_paid(gm):
    gm.play("init Test --game freeform\nadd Ann hp=9 coin=5/50\nadd Bo hp=9 coin=1/50\nspend Ann coin 4 --to Bo")
    assert (totals(gm, "coin"), gm.play("trace coin")["brought"]) == ((0, 0, 6), 6)
    gm.play("hit Bo 3 --from wolf\nadjust Ann,Bo hp=7")
    assert totals(gm, "hp") == (1, 5, 14)
    assert "Bo is hit by the wolf for 3." in gm.prose("trace hp")


def test_it_follows_strikes_amendments_and_inserts(table):
    assert totals(table, "gold") == (127, 15, 112)  # so that a cache is there to go stale
    table.play("undo 10\namend 7 'gain party gold 50' --why miscounted")
    inserted = table.entry("insert 9 'spend Ann gold 45' --why bribe")
    assert rows(table, "gold") == [(7, 100, 100), (inserted, -45, 55), (9, 0, 55), (12, 7, 62)]
    assert rows(table, "gold Bo") == [(7, 50, 50), (9, 5, 55)]
    assert "Why: bribe. (Corrected.)" in table.prose("trace gold")


def test_a_hold_is_listed_where_it_puts_the_balance_back(table):
    table.play("undo 7 --until 10")
    assert totals(table, "gold")[2] == 112 == sum(change for _, change, _ in rows(table, "gold"))
    assert "Ann: 0 -> 50, held as it was played." in table.prose("trace gold")


def test_a_merge_brings_its_changes(table, seat, tmp_path):
    copy = (tmp_path / "laptop.wyrd").as_posix()
    table.play(f"trace gold\nbackup {copy}\ngain Ann gold 1")
    seat(copy).play("spend Bo gold 30")
    table.play(f"merge {copy}")
    assert totals(table, "gold") == (128, 45, 83)


def test_the_renamed_keep_their_trace_and_the_retired_take_theirs_with_them(table):
    table.play("adjust Ann name=Anna\nretire Bo")
    found = table.play("trace gold")
    assert (found["spent"], found["taken"], found["balances"]) == (15, 55, {"Anna": 57})
    assert (totals(table, "gold Ann"), totals(table, "gold Bo")) == ((67, 10, 57), (70, 15, 0))
    table.play("retire Anna,Thief")
    assert totals(table, "gold") == (127, 15, 0)


def test_an_item_is_followed_from_hand_to_hand_and_out_of_play(table):
    table.play("give Ann 'Silver ring'")
    gift = table.entry("drop Ann silver --to Bo")
    table.play("wear Bo silver")
    assert hands(table, "ring") == (["Bo"], gift)
    assert table.prose("trace ring").endswith(f"Bo takes Silver ring. Bo has it, since entry {gift}.")
    theft = table.entry("drop Bo silver --to Thief")
    assert (hands(table, "ring"), hands(table, "'silver ring' --players")) == ((["Thief"], theft), ([], theft))
    loss = table.entry("drop Thief silver")
    assert (hands(table, "ring"), hands(table, "'silver ring' --players")) == (([], loss), ([], theft))


def test_using_one_of_a_stack_is_no_change_of_hands(table):
    given = table.entry("give Ann torch --count 3")
    table.play("drop Ann torch")
    assert (hands(table, "torch"), totals(table, "torch")) == ((["Ann"], given), (3, 1, 2))


def test_a_count_comes_before_an_item_of_its_name(table):
    given = table.entry("give Bo gold")
    assert (totals(table, "gold"), hands(table, "gold --item")) == ((127, 15, 112), (["Bo"], given))


def test_an_unknown_thing_is_refused_with_near_names(table):
    table.play("give Ann 'iron key'\ngive Bo 'silver key'")
    assert "Did you mean gold?" in table.refused("trace glod")
    assert "could be iron key or silver key" in table.refused("trace key")
    assert "log --field conditions" in table.refused("trace conditions")
    assert "trace THING Ann" in table.refused("trace Ann")


def test_players_get_no_secret_entry_and_nothing_of_an_npc(table):
    before = table.refused("trace souls --players")
    table.play("gain Thief souls 3\ngain Ann gold 500 --secret --why HUSH")
    assert table.refused("trace souls --players") == before
    assert "An NPC counts only when named" in table.prose("trace souls")
    assert "no character" in table.refused("trace gold Thief --players")
    assert totals(table, "gold --players") == (127, 15, 612)  # as their own sheets have it
    assert [entry for entry, *_ in rows(table, "gold --players")] == [7, 9, 10, 12]
    assert "HUSH" not in table.text("trace gold --players") and "HUSH" in table.text("trace gold")


def test_players_do_not_see_what_a_secret_effect_does_to_a_number(gm):
    gm.play("init Test --game 5e\nadd Ada hp=9 ac=15\neffect Ada Curse ac-=2 --secret\nadjust Ada ac=16")
    assert (rows(gm, "ac"), rows(gm, "ac --players")) == (
        [(2, 15, 15), (3, -2, 13), (4, 1, 14)],
        [(2, 15, 15), (4, 1, 16)],
    )


def test_log_field_lists_the_entries_that_trace_does(table):
    assert [entry["entry"] for entry in table.play("log Bo --field gold")["entries"]] == [7, 9, 10]
    assert "Bo: gold 60 -> 70" in table.prose("log Bo --field gold")


def test_the_things_on_the_partys_sheets_are_completed(table):
    table.play("give Ann gong\ngain Thief gore")
    assert {offer.word for offer in completion.complete(table.client, ["trace"], "go")} == {"gold", "gong"}


def test_from_python(table):
    with wyrdlog.open(table.address) as campaign:
        found = campaign.trace("gold", "Bo", scene="swamp", last=1)
    assert (found.gained, found.spent, found.balance, [row["entry"] for row in found.changes]) == (70, 15, 55, [10])


@pytest.mark.parametrize("kind", [campaigns.SimulatedGM, campaigns.FifthEditionGM])
def test_every_number_of_a_long_campaign_agrees_with_the_sheets(kind, seat, tmp_path, monkeypatch):
    monkeypatch.setattr(trace, "MOST_RUNS", 8)
    campaigns.generate(path := tmp_path / "long.wyrd", 600, 3, kind)
    gm, random = seat(path), Random(1)
    if kind is campaigns.SimulatedGM:
        gm.play("give Mira helm --worn --armour 1")
    else:
        gm.play("adjust Tam exhaustion=4\nrule edition=2014")

    def numbers(sheet):
        return {key: value for key, value in (sheet | sheet["counts"]).items() if type(value) is int}

    party = [who for who in gm.play("show")["characters"] if not who["npc"]]
    for thing in sorted({key for who in party for key in numbers(who)}):
        found = gm.play(f"trace {thing} --all")
        changes = found["changes"]
        assert found["balance"] == sum(numbers(who).get(thing, 0) for who in party)
        assert found["balance"] == found["brought"] + found["gained"] - found["spent"] - found["taken"]
        assert all(
            was["balance"] + row["change"] == row["balance"] for was, row in pairwise([{"balance": 0}, *changes])
        )
        for row in random.sample(changes, min(3, len(changes))):
            then = [who for who in gm.play(f"show --at {row['entry']}")["characters"] if not who["npc"]]
            assert row["balance"] == sum(numbers(who).get(thing, 0) for who in then)
        assert gm.play(f"trace {thing} -n 2") == found | {"changes": changes[-2:], "more": len(changes) > 2}


@pytest.mark.parametrize("loss", ["drop Ann cursed", "drop Ann cursed --to Thief"])
def test_players_find_by_part_of_its_name_only_an_item_that_they_saw(table, loss):
    before = table.refused("trace ring --players")
    table.play("give Thief 'ring of HUSH'\ngive Thief 'HUSH ring'\ndrop Thief 'HUSH ring'")
    assert table.refused("trace ring --players") == before
    table.play("give Ann 'cursed ring'")
    lost = table.entry(loss)
    assert hands(table, "ring --players") == hands(table, "curs --players") == ([], lost)


def test_it_never_says_that_nothing_happened(gm):
    gm.play("init Test --game blades\nadd Vex\nhit Vex 9 --to stress\ngain Vex coin 3 --secret")
    assert "No entry made a net change to it." in gm.prose("trace stress")
    assert gm.prose("trace coin Vex --players").endswith(
        "No entry that players see made a net change to it. What they have is read from their sheets. "
        "Gained 0, spent 0. Balance: 3."
    )


def test_what_a_latecomer_brings_is_no_start(table):
    table.play("add Cy hp=7")
    assert "Gained 0, spent 0, 25 brought into play. Balance: 25." in table.prose("trace hp")


def test_one_characters_trace_begins_wherever_the_story_has_them_join(table, monkeypatch):
    monkeypatch.setattr(query_cache, "PAGES_A_STEP", 1)
    table.play("note on\n" * 9 + "add Cy hp=7\nhit Cy 2\n" + "note on\n" * 9)
    assert totals(table, "hp Cy") == (0, 2, 5)
    table.play("insert 3 'add Di hp=8'\ninsert 7 'hit Di 3'")
    assert totals(table, "hp Di") == totals(table, "hp Di --players") == (0, 3, 5)


def test_the_title_names_the_session(table):
    assert table.text("trace gold --session 1").startswith("The party's gold, in session 1\n")
    assert table.prose("trace gold Bo --session 1 --scene town").startswith("Bo's gold, in session 1, in 1 scene: Town")
