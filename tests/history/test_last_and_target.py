"""`last` in place of an entry's number, `amend --target`, and amending a secret."""

import pytest

import wyrdlog

SCORES = "corpus=14 anima=10 spiritus=10"


@pytest.fixture
def gm(gm):
    """Entry 5 is the latest."""
    gm.play(f"init Test\nadd Mira {SCORES}\nadd Bo {SCORES}\nadd Ann hp=20 --game freeform\nhit Ann 1")
    return gm


def test_last_passes_over_corrections_disputes_and_what_does_not_stand(gm):
    gm.play("hit Ann 2\nundo 6\ninsert 5 hit Ann 4\ndispute last --why far\nuphold last\nhit Ann 8\nundo")
    assert gm.play("log --entry LAST") == gm.play("log --entry 5")
    gm.play("amend last hit Ann 3")
    gm.has("Ann", hp=13)
    assert [gm.play("undo last")["named"] for _ in range(2)] == [[5], [8]]
    gm.has("Ann", hp=20)


def test_last_passes_over_what_has_lapsed(gm, short_pages):
    gm.play("hit Bo 1\nhit Bo 1\nhit Bo 1\nhit Bo 1\nundo 3")
    assert gm.play("undo last --dry-run")["named"] == [5]


def test_redo_last_is_the_latest_taken_back_in_story_order(gm):
    assert "No entry of play is struck or undone" in gm.refused("redo last")
    gm.play("hit Ann 2\nhit Ann 4\nundo\nundo 5\nnote later")
    assert [gm.play("redo last")["named"] for _ in range(2)] == [[7], [5]]
    gm.has("Ann", hp=13)


@pytest.mark.parametrize(
    "line",
    [
        "show Ann --at {}",
        "show --at {} --as-recorded",
        "replay --from {0} --to {0}",
        "audit Mira --from {}",
        "undo 5 {} --dry-run",
        "undo 5 --until {} --dry-run",
        "insert {} hit Ann 2 --dry-run",
        "run script.txt --before {} --dry-run",
    ],
)
def test_last_is_that_number_wherever_one_goes(gm, tmp_path, monkeypatch, line):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "script.txt").write_text("hit Ann 3")
    number = gm.entry("kill Mira --cause fall")
    gm.play("dispute 5 --why far")
    assert gm.play(line.format("last")) == gm.play(line.format(number))


def test_the_players_last_tells_nothing_of_a_secret(gm):
    lines = ["log --entry last --players", "show --at last --players", "replay --from last --players"]
    seen = list(map(gm.text, lines))
    gm.play(f"note hush --secret\nadd Orc {SCORES} --npc")
    assert list(map(gm.text, lines)) == seen


def test_last_from_python(gm):
    with wyrdlog.open(gm.address) as campaign:
        campaign.play("hit Ann 5 --secret")
        assert [campaign.sheet("Ann", at="last", players=players).hp for players in (False, True)] == [14, 19]


@pytest.mark.parametrize(
    ("target", "lost"), [("Bo", [0, 5, 0]), ("Ann", [0, 0, 5]), ("Bo,Ann", [0, 5, 5]), ("party", [5, 5, 5])]
)
def test_a_hit_falls_on_someone_else_with_the_same_dice(gm, target, lost):
    gm.play(f"hit Mira 2d6 --from troll --dice 2,3\namend last --target {target}")
    assert [14 - gm.sheet("Mira")["vitality"], 14 - gm.sheet("Bo")["vitality"], 19 - gm.sheet("Ann")["hp"]] == lost
    assert gm.play("log --entry last")["entries"][0]["command"] == f"hit {target} 2d6 --from troll"


def test_the_target_of_an_attack_is_the_defender(gm):
    gm.play(f"add Orc {SCORES} --npc\nattack Orc Mira --damage 1d6 --dice 19,4")
    hurt = gm.sheet("Mira")["vitality"]
    assert hurt < 14
    assert "one target" in gm.refused("amend last --target Mira,Bo")
    gm.play("amend last --target Bo")
    assert [gm.sheet(name)["vitality"] for name in ("Mira", "Bo", "Orc")] == [14, hurt, 14]


def test_a_condition_does_not_go_to_someone_whose_game_lacks_it(gm):
    gm.play("afflict Ann wet")
    assert "takes other words" in gm.refused("amend last --target Bo")
    gm.play("afflict Ann prone\namend last --target Bo")
    gm.has("Bo", conditions=["prone"])


def test_a_target_goes_with_other_options(gm):
    gm.play("afflict Mira poisoned\namend last --target Bo --for 1 round")
    assert [gm.sheet(name)["conditions"] for name in ("Mira", "Bo")] == [[], ["poisoned"]]
    gm.play("wait 1 round")
    gm.has("Bo", conditions=[])


def test_a_new_target_is_judged_as_they_were(gm):
    gm.play("hit Ann 30\nkill Ann --cause fall\namend last --target Bo")
    assert [gm.sheet(name)["status"] for name in ("Ann", "Bo")] == ["down", "dead"]


@pytest.mark.parametrize("line", ["wait 1 hour", "note hello", "roll 1d6 --for Mira", "session start"])
def test_a_command_with_no_target_is_refused(gm, line):
    gm.play(line)
    assert f"`{line.split()[0]}` has no target" in gm.refused("amend last --target Bo")


@pytest.mark.parametrize("amendment", ["--target 70", "aid Kael medicine --target 70"])
def test_a_command_keeps_a_target_option_of_its_own(gm, amendment):
    gm.play("add Kael --game aetherfall br=2 pw=-2\nhit Kael 40")
    gm.play(f"aid Kael medicine --target 60\namend last {amendment}")
    assert "--target 70" in gm.play("log --entry last")["entries"][0]["command"]


@pytest.mark.parametrize(
    ("secret", "amendment", "spelled"),
    [
        ("note hush", "note HIDDEN", "note HIDDEN --secret"),
        ("roll 1d1", "roll 777", "roll 777 --secret"),
        ("hit Mira 1", "hit Mira,Ann 2", "hit Mira,Ann 2 --secret"),
        ("hit Mira 1", "--target Ann", "hit Ann 1 --secret"),
        ("hit Mira 1", "give Mira HIDDEN", "give Mira HIDDEN"),
    ],
)
def test_an_amended_secret_stays_secret(gm, secret, amendment, spelled):
    seen = gm.play("log --all --players")
    gm.play(f"{secret} --secret\namend last {amendment}")
    [entry] = gm.play("log --entry last")["entries"]
    assert entry["command"] == spelled
    assert any(event.get("secret") for event in entry["events"])
    assert gm.play("log --all --players") == seen
