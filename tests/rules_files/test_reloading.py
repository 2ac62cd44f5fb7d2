"""A rules file that changes under living sheets."""

from pathlib import Path

import pytest

POOL, TRACK = 'x = { kind = "pool", start = 10 }', 'x = { kind = "track", boxes = 6 }'
COUNT, STAT = 'x = { kind = "count" }', 'x = { kind = "stat" }'
COUNTDOWN = '[countdown.dying]\nafter = "3 rounds"\nthen = { status = "dead" }\n'
DYING = "init Test --game mine.toml\nadd Ann\nhit Ann 11 --dice 1,1"


@pytest.fixture
def write(tmp_path, monkeypatch):
    """Writes mine.toml, with this line among its numbers."""
    monkeypatch.chdir(tmp_path)
    return lambda line: Path("mine.toml").write_text(f'name = "Mine"\n[numbers]\nhp = {{ kind = "count" }}\n{line}')


@pytest.mark.parametrize(
    ("old", "given", "new", "expected"),
    [
        (POOL, "x=8/10", TRACK, {"x": 2, "max_x": 6}),
        (POOL, "x=1/10", TRACK, {"x": 6, "max_x": 6}),
        (TRACK, "x=2", POOL, {"x": 8, "max_x": 10}),
        (TRACK, "x=2", 'x = { kind = "pool" }', {"x": 4, "max_x": 6}),
        (TRACK, "x=5", TRACK.replace("6", "3"), {"x": 3, "max_x": 3}),
        (TRACK, "x=5/8", TRACK.replace("6", "3"), {"x": 5, "max_x": 8}),
        (POOL, "x=18/20", POOL.replace("}", ", most = 12 }"), {"x": 12, "max_x": 12}),
        (POOL, "x=8/10", COUNT, {"x": 8}),
        (COUNT, "x=50", POOL, {"x": 50, "max_x": 50}),
        (COUNT, "x=50", TRACK, {"x": 6, "max_x": 6}),
        (STAT, "x=-2", POOL, {"x": 0, "max_x": 10}),
        (STAT, "x=-2", STAT.replace("}", ", least = -1 }"), {"x": -1}),
    ],
)
def test_a_number_is_carried_over(gm, write, old, given, new, expected):
    write(old)
    gm.play(f"init Test --game mine.toml\nadd Ann {given}")
    before = gm.sheet("Ann")
    write(new)
    gm.play("reload mine.toml\nadjust Ann hp=0")
    gm.has("Ann", **expected)
    gm.play("undo 3")
    assert gm.sheet("Ann") == before


@pytest.mark.parametrize("then", ["", "retire Orc"])
@pytest.mark.parametrize(
    ("old", "given", "new", "expected"),
    [
        (COUNT, "x=5", COUNT.replace("}", ", most = 3 }"), {"x": 3}),
        (POOL, "x=18/20", POOL.replace("}", ", most = 12 }"), {"x": 12, "max_x": 12}),
        (POOL, "x=8/10", TRACK, {"x": 0, "max_x": 6}),
        (TRACK, "x=2", POOL, {"x": 10, "max_x": 10}),
        (TRACK, "", TRACK.replace("6", "3"), {"x": 0, "max_x": 3}),
        (POOL, "x=7", COUNT, {"x": 7}),
    ],
)
def test_a_foe_is_summoned_under_the_file_as_it_is(gm, write, then, old, given, new, expected):
    write(old)
    gm.play(f"init Test --game mine.toml\nadd Orc {given} --npc\n{then}")
    write(new)
    gm.play("reload mine.toml\nsummon Orc")
    gm.has("Orc1", **expected)


def test_a_summoning_played_again_keeps_to_a_lower_limit(gm, write):
    write(COUNT)
    summon = gm.entry("init Test --game mine.toml\nadd Orc x=5 --npc\nsummon Orc")
    write(COUNT.replace("}", ", most = 3 }"))
    gm.play(f"insert {summon} reload mine.toml")
    gm.has("Orc1", x=3)


def test_a_new_number_takes_over_the_count_of_that_name_even_after_a_correction(gm, write):
    write("")
    gain = gm.entry("init Test --game mine.toml\nadd Bo\ngain Bo x 50")
    write(COUNT)
    assert gm.play("reload mine.toml\nspend Bo x 10")["balance"] == 40
    gm.play(f"amend {gain} gain Bo x 30")
    gm.has("Bo", x=20, counts={})


@pytest.mark.parametrize(("new", "most", "rested"), [(POOL, 5, 5), (TRACK, 6, 3)])
def test_a_rest_refills_what_a_pool_took_over_and_never_fills_a_track(gm, write, new, most, rested):
    write("")
    gm.play("init Test --game mine.toml\nadd Bo\npool Bo x 5\nspend Bo x 2")
    write(new)
    gm.play("reload mine.toml")
    gm.has("Bo", x=3, max_x=most)
    gm.play("rest long")
    gm.has("Bo", x=rested)


def test_a_number_that_was_taken_out_comes_back_only_as_what_it_was(gm, write, short_pages):
    write(POOL)
    gm.play("init Test --game mine.toml\nadd Ann x=8/10")
    for line in ("", 'y = { kind = "count" }'):
        write(line)
        gm.play("reload mine.toml" + "\nnote later" * 5)
    write(TRACK)
    assert "x was a pool when it was taken out" in gm.refused("reload mine.toml")
    write(POOL)
    gm.play("reload mine.toml")
    gm.has("Ann", x=8, max_x=10)


def test_a_status_that_someone_has_cannot_be_taken_away(gm, lantern):
    gm.play(DYING)
    Path("mine.toml").write_text(lantern().replace("dying", "fading"))
    assert "Ann is dying, and the changed rules of Lantern have no such status" in gm.refused("reload mine.toml")
    aid = gm.entry("aid Ann")
    reload = gm.entry("reload mine.toml")
    assert gm.play(f"undo {aid}")["lapsed"] == [reload]
    gm.play("wait 3 rounds --through")
    gm.has("Ann", status="dead")


def test_a_countdown_follows_the_file(gm, lantern):
    gm.play(DYING)
    lantern(COUNTDOWN)
    assert "Time no longer runs out" in gm.prose("reload mine.toml")
    assert "Countdown" not in gm.text("show Ann")
    lantern()
    assert "Time runs out in 3 rounds" in gm.prose("reload mine.toml")
    lantern("3 rounds", "1 round")
    gm.play("reload mine.toml\nwait 1 round --through")
    gm.has("Ann", status="dead")
