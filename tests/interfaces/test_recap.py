"""`export recap.md`, and how any export treats files."""

import pytest
from markdown_it import MarkdownIt

from ledger.wording import quoted


@pytest.fixture
def gm(gm, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    gm.play("init Test\nadd Mira corpus=14 anima=10 spiritus=10")
    gm.play("session start\nhit Mira 3\nhit Mira 1\nundo\nsession end\nsession start\nhit Mira 2")
    return gm


def test_a_recap_of_one_session_tells_what_stands_and_how_it_ended(gm, tmp_path):
    gm.play("export recap.md --session 1")
    text = (tmp_path / "recap.md").read_text()
    assert [line.split()[1] for line in text.splitlines() if line.startswith("- ")] == [
        "**3**",
        "**4**",
        "**7**",
        "**Mira**:",
    ]
    assert "## Session 1" in text
    assert text.endswith("Vitality 11/14\n")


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
