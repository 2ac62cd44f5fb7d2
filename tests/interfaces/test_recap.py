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
    for news in ("## Session 3: The ford (2020-03-01)", "ferry", "Wolf dies", "Still standing: Mira", "pelt", "cover"):
        assert news in text
    assert "3d6" not in text
    assert "is hit" not in text
    assert ("abbot" in text) == ("Dead: Wolf" in text) == (not options)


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
