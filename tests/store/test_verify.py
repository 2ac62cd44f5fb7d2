"""`verify` against a damaged record, and caches that are wrong."""

import pytest

from tests.store.tampering import sql, tamper
from wyrdlog.ledger import seal
from wyrdlog.projections.caches import snapshots
from wyrdlog.projections.caches.snapshots import Snapshot


@pytest.fixture
def gm(any_gm, short_pages):
    any_gm.play("init Test\nadd Mira corpus=14 anima=10 spiritus=10" + "\nhit Mira 1" * 10 + "\nundo 3")
    return any_gm


@pytest.mark.parametrize(
    ("statements", "entry", "fault"),
    [
        (["UPDATE entries SET events = replace(events, '1', '2') WHERE number = 6"], 6, "changed"),
        (["UPDATE entries SET events = 'nonsense' WHERE number = 12"], 12, "changed"),
        (["UPDATE entries SET author = 'Jo' WHERE number IN (5, 9)"], 5, "changed"),
        (["UPDATE entries SET why = 'x' WHERE number = 13"], 13, "changed"),
        (["DELETE FROM entries WHERE number = 7"], 7, "missing"),
        (["DELETE FROM entries WHERE number = 1"], 1, "missing"),
        (
            [f"UPDATE entries SET number = {to} WHERE number = {was}" for was, to in ((5, 0), (6, 5), (0, 6))],
            5,
            "moved",
        ),
    ],
)
def test_the_first_bad_entry_is_named(gm, statements, entry, fault):
    tamper(gm, *statements)
    found = gm.play("verify")
    assert (found["ok"], found["faults"][0]["entry"], gm.reply("verify").exit_status) == (False, entry, 1)
    assert fault in found["error"]


def test_only_a_noted_head_shows_that_the_end_was_cut_off(gm):
    gm.play("session start")
    head = gm.play("session end")["head"]
    gm.play("hit Mira 1")
    assert gm.play(f"verify --head {head[:12]}")["ok"]
    tamper(gm, "DELETE FROM entries WHERE number > 14")
    assert gm.play("verify")["ok"]
    assert not gm.play(f"verify --head {head}")["ok"]


def test_the_end_of_a_session_prints_a_seal_that_shows_a_lost_end(gm):
    gm.play("session start")
    noted = gm.text("session end").split()[-1]
    assert noted == gm.play("verify")["seal"]
    gm.play("hit Mira 1")
    for written in (noted, noted.replace("-", " ").title()):
        assert "that of entry 15" in gm.text(f'verify --head "{written}"')
    assert "No seal has the word" in gm.refused(f"verify --head {noted}q")
    tamper(gm, "DELETE FROM entries WHERE number > 14")
    assert not gm.play(f"verify --head {noted}")["ok"]


def test_a_seal_noted_years_ago_means_the_same():
    assert len(set(seal.WORDS)) == len(seal.WORDS) == 256
    assert sorted(seal.WORDS) == seal.WORDS
    assert seal.of(bytes.fromhex("00104080c0ff77")) == "acorn-basket-daisy-ivory-queen-zebra"


@pytest.mark.parametrize(
    "statements",
    [
        ["UPDATE snapshots SET body = 'rubbish' WHERE page = 3"],
        ["UPDATE snapshots SET body = 'rubbish'"],
        ["UPDATE snapshots SET body = (SELECT body FROM snapshots WHERE page = 1) WHERE page = 3"],
        ["UPDATE snapshots SET projection = projection || '0'"],
        ["DELETE FROM snapshots", "DELETE FROM versions", "DELETE FROM topics"],
    ],
)
def test_a_bad_snapshot_is_never_trusted_and_heals_itself(gm, statements):
    tamper(gm, *statements)
    gm.has("Mira", vitality=5)
    assert gm.play("verify")["healed"] is False


@pytest.mark.parametrize(
    "statement",
    [
        "UPDATE snapshots SET body = 'rubbish' WHERE page = 1",
        "DELETE FROM topics",
        "DELETE FROM versions",
        "UPDATE versions SET standing = 'stands'",
        "UPDATE versions SET path = 'rubbish'",
    ],
)
def test_verify_rebuilds_any_cache_that_disagrees(gm, statement):
    tamper(gm, statement)
    assert [gm.play("verify")["healed"] for _ in range(2)] == [True, False]
    gm.has("Mira", "--at 5", vitality=12)


def test_verify_catches_a_snapshot_that_is_readable_but_wrong(gm):
    campaign = gm.client.campaign
    page, head, state = campaign.history.snapshot(3)
    state.characters.edit("2.1").vitality = 1
    sql(gm, "DELETE FROM snapshots WHERE page = 3")
    snapshots.add(campaign.store, [snapshots.STATES.pack(Snapshot(page, head, state))])
    assert gm.play("verify")["healed"]
    gm.has("Mira", vitality=5)


def test_rebuild_counts_what_it_folded_and_changes_nothing(gm):
    before = gm.play("verify")
    assert gm.play("rebuild") == {"entries": 13, "events": 2 + 9 * 2}
    assert gm.play("verify") == before


def test_a_command_reads_only_the_entries_since_the_last_snapshot(gm):
    tamper(gm, "UPDATE entries SET events = 'unreadable' WHERE number BETWEEN 4 AND 12")
    gm.has("Mira", vitality=5)


def test_a_large_roster_is_read_back_from_its_snapshots(gm, seat):
    gm.play("add Wolf --minion --count 90 corpus=9 anima=9 spiritus=9" + "\nhit Wolf1 1" * 6)
    gm.play("retire Wolf2\nadd Cub corpus=9 anima=9 spiritus=9 --npc" + "\nhit Wolf3 1" * 6)
    assert seat(gm.address).client.campaign.state.is_identical_to(gm.client.campaign.history.replay()[0])
    assert gm.play("verify")["healed"] is False
    sql(gm, "DELETE FROM snapshots WHERE page = 4")
    seat(gm.address).has("Wolf3", vitality=6)
