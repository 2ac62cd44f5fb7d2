"""`export recap.md`, and how any export treats files."""

import csv

import pytest
from markdown_it import MarkdownIt

from wyrdlog.app import dispatch
from wyrdlog.wording import quoted


@pytest.fixture
def gm(gm, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    gm.play("init Test\nadd Mira corpus=14 anima=10 spiritus=10")
    gm.play("session start\nhit Mira 3\nhit Mira 1\nundo\nsession end\nsession start\nhit Mira 2")
    return gm


def test_a_recap_of_one_session_tells_what_stands_and_how_it_ended(gm, tmp_path):
    gm.play("export recap.md --session 1 --full")
    text = (tmp_path / "recap.md").read_text()
    assert [line.split()[1] for line in text.splitlines() if line.startswith("- ")] == [
        "**3**",
        "**4**",
        "**7**",
        "**Mira**:",
    ]
    assert "## Session 1" in text
    assert text.endswith("Vitality 11/14\n")


@pytest.mark.parametrize("options", ["", "--players"])
def test_a_recap_is_what_an_absent_player_wants_and_no_dice_log(gm, tmp_path, options):
    gm.play("session end\nsession start The ford --on 2020-03-01\nadd Wolf corpus=8 anima=8 spiritus=8 --npc")
    gm.play("note The ferry is burnt\nnote It was the abbot --secret\nroll 3d6\nfight start Mira,Wolf\nhit Wolf 1")
    struck = gm.entry("hit Mira 4")
    gm.play(f"kill Wolf --cause spear\nfight end\ngive Mira pelt\nundo {struck} --why 'she had cover'")
    gm.play(f"export recap.md --session 3 {options}")
    text = (tmp_path / "recap.md").read_text()
    for news in (
        "## Session 3: The ford (2020-03-01)",
        "ferry",
        "Mira fights Wolf. Wolf dies. No one in the party falls.",
        "pelt",
        "cover",
    ):
        assert news in text
    assert "3d6" not in text
    assert "is hit" not in text
    assert ("abbot" in text) == (not options)


class TestWhatIsPosted:
    @pytest.fixture
    def recap(self, gm, tmp_path):
        gm.play("session end\nsession start\nadd Bo hp=10 --game 5e\nadd Orc hp=5 --game 5e --minion --count 2")

        def recap(options="--session 3 --players"):
            gm.play(f"export recap.md --force {options}")
            return (tmp_path / "recap.md").read_text("utf-8")

        return recap

    def test_a_fight_is_whom_they_fought_who_fell_and_how_it_ended(self, gm, recap):
        gm.play("add Lurker hp=5 --game 5e --npc\nfight start Bo,Mira,Orc1,Orc2,Lurker\nhit Orc1 5 --from Bo")
        gm.play("hit Bo 10 --from Orc2\nfight end")
        told = "- Mira and Bo fight Orc x2 and Lurker. Orc1 dies. Orc2 and Lurker are left standing. Bo is left dying."
        assert f"{told} The fight ends in round 1.\n" in recap("--session 3")
        assert "- Bo fights Orc x2. Orc1 dies. Bo is left dying. The fight ends in round 1.\n\n" in recap()

    def test_blows_are_a_fight_without_fight_start_and_a_fight_with_no_foe_in_sight_is_none(self, gm, recap):
        gm.play("fight start Bo,Orc1\nfight end")
        assert "fight" not in recap()
        gm.play("hit Bo 10 --from Orc1\nheal Bo 3\nwait 1 hour\nhit Orc2 1 --from Bo")
        assert "- Bo fights Orc1. Bo goes down, but is back up by the end.\n- Bo fights Orc2.\n" in recap()

    def test_what_was_won_is_added_up(self, gm, recap):
        gm.play("gain party gold 20\ngain party gold 5\ngive Bo torch\ndrop Bo torch\ngive Bo ring\nspend Bo gold 3")
        assert "- Mira and Bo gain 25 gold each.\n- Bo gains the ring.\n- Bo parts with 3 gold.\n" in recap()

    def test_a_death_overturned_a_week_later_is_in_both_recaps(self, gm, recap):
        blow = gm.entry("hit Bo 30 --from Orc1")
        gm.play(f"session end\nsession start\namend {blow} 'hit Bo 3 --from Orc1' --why misheard")
        ruling = "is corrected, and now does 3 damage (misheard). Bo's death is overturned.\n"
        assert f"- Orc1's hit on Bo {ruling}" in recap()
        assert f"- Orc1's hit on Bo in session 3 {ruling}" in recap("--session 4 --players")

    def test_a_ruling_that_was_taken_back_is_no_news(self, gm, recap):
        gm.play("hit Bo 3 --from Orc1\namend last 'hit Bo 4 --from Orc1'\nundo\nhit Bo 1\nundo")
        assert "Rulings" not in recap()

    @pytest.mark.parametrize(("was", "now", "dies"), [(30, 3, True), (3, 30, False)])
    def test_a_held_death_is_told_as_it_was_played(self, gm, recap, was, now, dies):
        blow = gm.entry(f"hit Bo {was} --from Orc1")
        gm.play(f"note dusk\namend {blow} 'hit Bo {now} --from Orc1' --until {blow + 1}")
        told = recap()
        assert ("Bo dies" in told, "overturned" in told, "stays as it was played" in told) == (dies, False, True)


def test_users_text_stays_text_in_markdown(gm, tmp_path):
    text = "<b>x</b> *y* [z](javascript:1) `c` &amp; ~~s~~ @everyone\n# heading"
    gm.reply(f"note {quoted(text)}")
    gm.play("export recap.md")
    html = MarkdownIt().enable("strikethrough").render((tmp_path / "recap.md").read_text())
    assert "&lt;b&gt;x&lt;/b&gt; *y* [z](javascript:1) `c` &amp;amp; ~~s~~" in html
    assert "@everyone" not in html
    assert html.count("<h1>") == 1


def test_no_file_is_overwritten_without_force_and_the_ledger_never(gm, tmp_path):
    (tmp_path / "recap.md").write_text("mine")
    assert "--force" in gm.refused("export recap.md")
    assert (tmp_path / "recap.md").read_text() == "mine"
    gm.play("export recap.md --force")
    (tmp_path / "twin.md").hardlink_to(gm.address)
    assert "the ledger itself" in gm.refused("export twin.md --force")
    assert "No such file" in gm.refused("export nowhere/recap.md")
    assert "End it in" in gm.refused("export recap.doc")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["campaign.wyrd", "recap.md", "twin.md"]


def rows(gm, tmp_path, options=""):
    gm.play(f"export story.csv --force {options}")
    with (tmp_path / "story.csv").open(encoding="utf-8-sig", newline="") as file:
        return {int(row["entry"]): row for row in csv.DictReader(file)}


@pytest.mark.parametrize("options", ["", "--players"])
def test_a_struck_row_keeps_its_character_and_faces(gm, tmp_path, options):
    added = gm.entry("add Bo corpus=10 anima=10 spiritus=10")
    hit = gm.entry("hit Bo 2d6 --dice 3,4")
    gm.play(f"undo {hit}")
    found = rows(gm, tmp_path, options)
    assert [found[hit][key] for key in ("characters", "dice", "faces", "harm")] == ["Bo", "d6 d6", "3 4", ""]
    gm.play(f"undo {added}")
    found = rows(gm, tmp_path, options)
    assert [found[hit]["characters"], found.get(added, {}).get("characters")] == (["", None] if options else ["Bo"] * 2)


def test_a_notes_paragraphs_are_paragraphs_in_every_export(gm, tmp_path):
    number = dispatch.run(gm.client, ["note", "One.\n\n12. Two.\n     Three."]).data()["entry"]
    gm.play("export recap.md\nexport chronicle.html")
    assert rows(gm, tmp_path)[number]["text"] == "Note: One.\n12. Two.\n     Three."
    assert "One.</p>\n<p>12. Two.</p>\n<p>Three.</p>\n</li>" in MarkdownIt().render((tmp_path / "recap.md").read_text())
    assert 'One.</p><p class="">12. Two.</p>' in (tmp_path / "chronicle.html").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("game", "lines", "told"),
    [
        ("fate", "hit Ogre 3 --from Ann --out", "Ogre is taken out."),
        ("fate", "hit Ogre 1 --from Ann --box 1\nconcede Ogre", "Ogre concedes."),
        ("5e", "hit Ogre 10 --from Ann", "Ogre goes down."),
        ("aetherfall", "hit Ogre 30 --from Ann", "Ogre goes down."),
    ],
)
def test_players_are_told_how_a_foe_was_beaten(seat, tmp_path, game, lines, told):
    gm, sheet = seat(tmp_path / "other.wyrd"), "hp=10" * (game == "5e")
    gm.play(f"init Other --game {game}\nadd Ann {sheet}\nadd Ogre {sheet} --npc\nadd Lurker {sheet} --npc")
    gm.play(f"session start\nfight start Ann,Ogre\n{lines}\nfight end")
    gm.play(f"{lines.splitlines()[0].replace('Ogre', 'Lurker')} --secret")
    gm.play(f"export '{tmp_path / 'recap.md'}' --players")
    text = (tmp_path / "recap.md").read_text()
    assert f"Ann fights Ogre. {told}" in text and told in gm.prose("log --players")
    assert "Lurker" not in text


def test_a_foe_who_concedes_unseen_stays_unseen(seat, tmp_path):
    gm = seat(tmp_path / "other.wyrd")
    gm.play("init Other --game fate\nadd Ann\nadd Lurker --npc\nfight start Ann,Lurker\nconcede Lurker")
    assert "Lurker" not in gm.prose("log --players")
