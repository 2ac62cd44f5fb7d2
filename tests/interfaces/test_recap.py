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


def test_a_house_rule_is_no_part_of_the_story(gm, tmp_path):
    gm.play("rule dice=table\nexport story.md --players\nexport all.md --full")
    assert "House rule" not in (tmp_path / "story.md").read_text()
    assert "House rule dice" in (tmp_path / "all.md").read_text()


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
        course = "Orc1 is killed by Bo. Bo is felled by Orc2, and left dying."
        told = f"- Mira and Bo fight Orc x2 and Lurker. {course} Orc2 and Lurker are left standing."
        assert f"{told} The fight ends in round 1.\n" in recap("--session 3")
        assert f"- Bo fights Orc x2. {course} The fight ends in round 1.\n\n" in recap()

    def test_blows_are_a_fight_without_fight_start_and_a_fight_with_no_foe_in_sight_is_none(self, gm, recap):
        gm.play("fight start Bo,Orc1\nfight end")
        assert "fight" not in recap()
        gm.play("hit Bo 10 --from Orc1\nheal Bo 3\nwait 1 hour\nhit Orc2 1 --from Bo")
        assert "- Orc1 attacks Bo. Bo is felled by Orc1, but is back up by the end.\n- Bo fights Orc2.\n" in recap()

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
        ruling = "Bo's death still counts." if dies else "Bo would have died, but that does not count."
        assert ("Bo is killed by Orc1" in told, "overturned" in told, ruling in told) == (dies, False, True)

    @pytest.mark.parametrize("options", ["", "--players"])
    def test_all_up_to_the_hold_on_a_death_is_told_as_it_was_played(self, gm, recap, options):
        blow = gm.entry("hit Bo 10 --from Orc1")
        gm.play("hit Bo 10 --from Orc2\ngain party gold 6")
        note = gm.entry("note HUSH")
        gm.play(f"session end\nundo {blow} --until s3\nundo {note}")
        told = recap(f"--session 3 {options}")
        assert "Bo is felled by Orc1. Bo is killed by Orc2.\n" in told and "- Mira gains 6 gold.\n" in told
        assert "HUSH" not in told

    def test_what_was_played_tells_nothing_of_someone_who_has_since_become_a_foe(self, gm, recap):
        added = gm.entry("add Spy hp=5 --game 5e")
        blow = gm.entry("hit Bo 30 --from Orc1")
        gm.play(f"gain party gold 6\nsession end\nundo {blow} --until s3")
        gm.play(f"amend {added} 'add Spy hp=5 --game 5e --npc'")
        assert "Spy" not in recap() and "Bo is killed by Orc1." in recap()

    def test_a_hold_that_settles_no_death_is_mentioned(self, gm, recap):
        blow = gm.entry("hit Bo 3 --from Orc1")
        gm.play(f"note dusk\nundo {blow} --until {blow + 1}")
        assert "is taken back. Some of what followed stays as it was played." in recap()

    def test_a_long_wait_comes_before_what_it_brings(self, gm, recap):
        gm.play("wait 3 hours\nnote Dusk\nwait 1 day\nnote Rain\nwait 2 days\nwait 4 days\nkill Bo --cause thirst")
        assert "- Dusk.\n- 1 day passes.\n- Rain.\n- 6 days pass.\n- Bo dies: thirst.\n" in recap()
        assert "hours" not in recap()

    def test_a_newcomer_joins_in_their_turn(self, gm, recap):
        gm.play("note Dusk\nadd Cy hp=5 --game 5e\nadd Di hp=5 --game 5e")
        assert "- Bo joins the story.\n- Dusk.\n- Cy and Di join the story.\n" in recap()

    @pytest.mark.parametrize(
        ("lines", "told"),
        [
            ("wait 1 minute --dice 15,15,15,15,15,1,15,1", "Bo and Cy are stabilised."),
            ("wait 1 minute --through --dice 5,5,5,5,5,5", "Bo and Cy die: three failed death saves."),
            ("heal Bo 2", "Bo is back up."),
        ],
    )
    def test_what_becomes_of_those_who_are_left_dying(self, gm, recap, lines, told):
        gm.play("add Cy hp=10 --game 5e\nfight start Orc1,Bo,Cy\nhit Bo 10 --from Orc1\nhit Cy 10 --from Orc1")
        gm.play(f"fight end\n{lines}")
        assert f"and left dying. The fight ends in round 1.\n- {told}\n" in recap()

    def test_a_foe_who_dies_later_is_told_with_who_felled_them(self, gm, recap):
        gm.play("add Duke hp=9 --game 5e --npc\nhit Duke 9 --from Bo\nkill Duke --cause HUSH")
        assert "- Bo fights Duke. Duke is felled by Bo. Duke dies.\n" in recap()

    def test_a_ruling_names_the_roll_that_a_turn_brought(self, gm, recap):
        gm.play("fight start Orc1,Bo\nhit Bo 10 --from Orc1\nhit Bo 1 --from Orc1\nhit Bo 1 --from Orc1")
        turn = gm.entry("next --dice 5")
        gm.play(f"amend {turn} --die 1=15 --why 'misread die'")
        ruling = "Bo's death save in round 1 is corrected, and now succeeds (misread die). Bo's death is overturned."
        assert f"- {ruling}\n" in recap()

    def test_what_comes_after_the_session_is_told_as_that(self, gm, recap):
        gm.play("hit Bo 8\nsession end\nrest 1 hour\nrest 1 day\ngain Bo xp 5\nsession start")
        told = recap()
        assert "### After the session\n\n- There is a rest of 1 day 1 hour.\n" in told and "Bo gains 5 xp." in told
        assert "**Bo**: Hit points 10/10 (2/10 when the session ended)" in told

    @pytest.mark.parametrize("session", [3, 4])
    def test_the_return_from_a_held_death_is_told_as_it_was_played(self, gm, recap, session):
        blow = gm.entry("hit Bo 30 --from Orc1")
        gm.play(
            "session end\nsession start\n" * (session - 3) + "wait 1 hour\nrevive Bo --hp 5\nnote Dawn\nsession end"
        )
        gm.play(f"undo {blow} --until s{session}")
        assert "Bo is killed by Orc1." in recap()
        assert "- Bo comes back to life.\n- Dawn.\n" in recap(f"--session {session} --players")
        assert recap("").count("comes back") == 1

    def test_a_note_that_an_overturned_death_outdates_is_marked(self, gm, recap):
        gm.play("note Bo sings")
        blow = gm.entry("hit Bo 30 --from Orc1")
        gm.play("note They bury Bo\nnote Mira weeps\nsession end\nsession start\nnote Bo is mourned")
        gm.play(f"undo {blow}\nnote Bo laughs\nkill Bo --cause age\nnote Bo rests")
        mark = "(Written before Bo's death was overturned.)"
        assert f"- Bo sings.\n- They bury Bo. {mark}\n- Mira weeps.\n" in recap()
        assert f"- Bo is mourned. {mark}\n- Bo laughs.\n- Bo dies: age.\n- Bo rests.\n" in recap(
            "--session 4 --players"
        )

    def test_a_note_is_not_marked_once_that_life_has_ended_all_the_same(self, gm, recap):
        blow = gm.entry("hit Bo 10 --from Orc1")
        gm.play("hit Bo 10 --from Orc1\nrevive Bo --hp 5\nsession end\nsession start\nnote Bo sings")
        gm.play(f"amend {blow} 'hit Bo 30 --from Orc1'")
        assert "- Bo sings.\n" in recap("--session 4 --players")

    def test_deaths_keep_their_order_and_the_dead_do_not_fight(self, gm, recap):
        gm.play("add Cy hp=5 --game 5e\nadd Di hp=5 --game 5e\nfight start Bo,Cy,Orc1\nhit Cy 30 --from Orc1")
        gm.play("hit Bo 30 --from Orc1\nfight end")
        assert "- Bo and Cy fight Orc1. Cy and Bo are killed by Orc1. The fight" in recap()
        late = gm.entry("fight start Mira,Di,Orc2")
        gm.play(f"hit Mira 1 --from Orc2\ninsert {late} 'kill Di --cause age'")
        assert "- Mira fights Orc2." in recap()

    def test_those_who_are_left_badly_hurt_are_named(self, gm, recap):
        gm.play("fight start Mira,Orc1\nhit Mira 1 --from Orc1\nadjust Mira vitality=0\nfight end\ndeprive Mira food")
        assert (
            "- Mira fights Orc1. Mira is left badly hurt. The fight ends in round 1.\n- Mira goes without food."
            in recap()
        )

    def test_a_scene_heads_what_happens_in_it(self, gm, recap):
        gm.play("scene Empty\nscene '*Ford*'\nnote Wet\nscene\nnote Dry\nscene\nnote Cold\nscene Inn --current")
        told = recap()
        assert "### \\*Ford\\*\n\n- Wet.\n\n### Later\n\n- Dry.\n\n### Inn\n\n- Cold.\n" in told and "Empty" not in told

    def test_a_gift_is_one_sentence_and_an_owners_name_takes_no_article(self, gm, recap):
        gm.play("""give Bo heart\ngain Bo gold 9\nsession end\nsession start\ngive Bo "Captain Voss's ring" """)
        gm.play("drop Bo heart --to Mira\nspend Bo gold 4 --to Mira")
        assert "- Bo gains Captain Voss's ring.\n- Bo gives Mira 4 gold and the heart.\n\n" in recap("--session 4")

    def test_those_with_no_sheet_do_not_fight_and_stand_only_for_what_they_hold(self, gm, recap):
        gm.play("add Sarn --bare --npc\nadd Wa --bare\nadd Purse --bare\ngain Purse gold 3\nhit Bo 10 --from Sarn")
        told = recap("--session 3")
        assert "- Bo is felled by Sarn.\n" in told and "- **Purse**: gold 3\n" in told
        assert told.count("Sarn") == 1 and "Wa" not in told and "fight" not in told + recap()


@pytest.fixture
def recap_of(seat, tmp_path):
    def recap_of(game, lines, options="--players"):
        gm = seat(tmp_path / "other.wyrd")
        gm.play(f"init Other --game {game}\n{lines}\nexport '{tmp_path / 'recap.md'}' {options}")
        return (tmp_path / "recap.md").read_text("utf-8")

    return recap_of


@pytest.mark.parametrize(
    ("game", "sheet", "dice"), [("escape", "", ""), ("forest", "corpus=10 anima=10 spiritus=10", "--dice 20")]
)
@pytest.mark.parametrize("is_recalled", [False, True])
def test_gear_that_a_recursion_leaves_behind_is_not_won(recap_of, game, sheet, dice, is_recalled):
    lines = f"add Ash {sheet}\ngive Ash map\nsession start\ngive Ash rope"
    lines += f"\nkill Ash --cause x\nrecurse Ash --now {dice}"
    told = recap_of(game, lines + "\necho Ash item rope" * is_recalled, "--session 1")
    assert ("Ash gains the rope." in told, "x2" in told, "Ash loses the map." in told) == (is_recalled, False, True)


def test_a_consequence_comes_before_the_death_that_follows_it(recap_of):
    blows = "hit Cy 6 --box 2 --moderate Gash --from Boss\nhit Cy 5 --out --from Boss\nkill Cy --cause stabbed"
    told = recap_of("fate", f"add Cy\nadd Boss --npc\nfight start Cy,Boss\n{blows}\nfight end")
    assert 'Cy takes the consequence "Gash" (moderate). Cy is felled by Boss. Cy dies: stabbed.' in told


def test_someone_who_concedes_and_is_then_taken_out_is_told_in_order(recap_of):
    blows = "concede Mae\nhit Cy 5 --out --from Boss\nhit Mae 5 --out --from Thug"
    cast = "add Mae\nadd Cy\nadd Boss --npc\nadd Thug --npc"
    told = recap_of("fate", f"{cast}\nfight start Mae,Cy,Boss,Thug\n{blows}\nfight end")
    assert "Mae concedes. Cy is taken out by Boss. Mae is taken out by Thug." in told


def test_a_consequence_that_is_mending_needs_no_key(recap_of):
    told = recap_of("fate", "add Cy\nhit Cy 6 --severe Knee\nmilestone significant")
    assert 'A significant milestone. Cy\'s "Knee" begins to mend.' in told and "Knee (severe, recovering)\n" in told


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
    ("game", "lines", "logged", "told"),
    [
        ("fate", "hit Ogre 3 --from Ann --out", "Ogre is taken out.", "Ogre is taken out by Ann."),
        ("fate", "hit Ogre 1 --from Ann --box 1\nconcede Ogre", "Ogre concedes.", "Ogre concedes."),
        ("5e", "hit Ogre 10 --from Ann", "Ogre goes down.", "Ogre is felled by Ann."),
        ("aetherfall", "hit Ogre 30 --from Ann", "Ogre goes down.", "Ogre is felled by Ann."),
    ],
)
def test_players_are_told_how_a_foe_was_beaten(seat, tmp_path, game, lines, logged, told):
    gm, sheet = seat(tmp_path / "other.wyrd"), "hp=10" * (game == "5e")
    gm.play(f"init Other --game {game}\nadd Ann {sheet}\nadd Ogre {sheet} --npc\nadd Lurker {sheet} --npc")
    gm.play(f"session start\nfight start Ann,Ogre\n{lines}\nfight end")
    gm.play(f"{lines.splitlines()[0].replace('Ogre', 'Lurker')} --secret")
    gm.play(f"export '{tmp_path / 'recap.md'}' --players")
    text = (tmp_path / "recap.md").read_text()
    assert f"Ann fights Ogre. {told}" in text and logged in gm.prose("log --players")
    assert "Lurker" not in text


def test_a_foe_who_concedes_unseen_stays_unseen(seat, tmp_path):
    gm = seat(tmp_path / "other.wyrd")
    gm.play("init Other --game fate\nadd Ann\nadd Lurker --npc\nfight start Ann,Lurker\nconcede Lurker")
    assert "Lurker" not in gm.prose("log --players")


@pytest.mark.parametrize("options", ["", "--players"])
def test_a_spell_is_not_said_to_fail_when_its_targets_save_does(gm, tmp_path, options):
    gm.play("add Wren hp=10 level=5 spell_dc=15 --game 5e\nadd Bo hp=30 --game 5e")
    gm.play(f"amend {gm.entry('cast Wren hold person Bo --free --dice 19')} --die 1=2\nexport recap.md {options}")
    assert "- Wren's Hold Person is corrected.\n" in (tmp_path / "recap.md").read_text()


def test_an_attack_that_is_amended_to_a_hit_does_not_take_its_own_place(seat, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    gm = seat(tmp_path / "fifth.wyrd")
    gm.play("init Test --game 5e\nadd Mira hp=30\nadd Ogre hp=50 --npc")
    blow = gm.entry("attack Ogre Mira --bonus 6 --damage 15 --dice 12")
    assert "now does 9 damage instead of 15" in gm.prose(f"amend {blow} 'hit Mira 9 --from Ogre'")
    gm.play("export recap.md --players")
    assert "- Ogre's hit on Mira is corrected, and now does 9 damage.\n" in (tmp_path / "recap.md").read_text()


def test_a_rest_in_which_someone_bleeds_into_danger_says_so_once(gm, tmp_path):
    gm.play("add Wren vitality=2/2 corpus=18 anima=10 spiritus=10\nafflict Wren bleeding")
    gm.play("rest 20 minutes --dice 20\nrest 10 minutes\nexport recap.md --players")
    told = "- There is a rest of 30 minutes. Wren is left badly hurt by Bleeding.\n"
    assert told in (tmp_path / "recap.md").read_text()
