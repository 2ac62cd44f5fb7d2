"""A seat offers what would work, says why the rest would not, and is answered in plain words."""

import re

import pytest
from playwright.sync_api import expect
from selectolax.lexbor import LexborHTMLParser

from tests.test_requests import WIZARD
from tests.web import test_a_seats_turn
from tests.web.at_the_desk import answer, tap, type_line
from tests.web.test_a_seats_turn import ask_the_gm, last_command, lines_offered, told, under

phone = test_a_seats_turn.phone
FOREST = """
init Road
add Mira corpus=14 anima=10 spiritus=10 player=Sam
add Bo corpus=14 anima=10 spiritus=10
session start
"""


def page_of(site, role="Sam", target="/seat"):
    return LexborHTMLParser(site.request(target, site.keys[role])[1])


def greyed_out(site):
    buttons = page_of(site).css(".acts button[disabled]")
    return {button.attributes["aria-label"]: button.attributes["title"] for button in buttons}


def reactions(site):
    return [line.removeprefix("react Wren ").strip("\"'") for line in lines_offered(site, "Sam") if "react " in line]


def text_of(reply):
    return " ".join(line["text"] for line in reply["lines"])


def test_darts_are_shared_out_unevenly_and_counted(table, gm, phone):
    seat = phone(table(WIZARD + "pool Wren slot2 1\nlearn Wren 'magic missile'"))
    under(seat, "Spells", "Magic Missile")
    under(seat, "Foes", "Imp")
    expect(seat.locator("#aiming .note")).to_contain_text("If you stop now: 3 at Imp.")
    tap(seat, "Clear")
    under(seat, "Level", "2")
    under(seat, "Foes", "Orc", "Orc", "Imp")
    expect(seat.locator("#aiming .note")).to_contain_text("If you stop now: 3 at Orc, 1 at Imp.")
    under(seat, "Foes", "Imp", "Orc")  # there is no fifth
    expect(seat.locator("#aiming .note")).to_contain_text("All are aimed: 2 at Orc, 2 at Imp.")
    expect(seat.locator("#aiming [value=Orc]")).to_have_attribute("data-times", re.compile("2"))
    tap(seat, "Use it")
    told(seat, "Imp is hit")
    assert last_command(gm) == 'use Wren "Magic Missile" Orc,Orc,Imp,Imp --level 2'


@pytest.mark.parametrize(
    ("learned", "shared"),
    [
        ("'scorching ray'", '"most_targets": 4, .*"targets_by_level": \\[4\\]'),
        ("'eldritch blast'", '"most_targets": 2'),
        ("Flurry '2x attack --bonus 1 --damage 2' '1x attack --bonus 1 --damage 3'", '"most_targets": 3'),
    ],
)
def test_rays_and_several_attacks_are_shared_out_too(table, learned, shared):
    forms = [one.attributes["data-use"] for one in page_of(table(f"{WIZARD}learn Wren {learned}")).css("[data-use]")]
    (form,) = (form for form in forms if '"is_shared_out": true' in form)
    assert re.search(shared, form)


def test_what_would_be_spent_for_nothing_is_greyed_out(table, gm):
    site = table(FOREST + "kill Mira --cause rocks\nrecurse Mira --now --dice 20")
    assert greyed_out(site) == {}
    gm.play("heal Mira 50")
    assert greyed_out(site) == {"d6 Vitality": "Vitality is already full"}


def test_second_wind_waits_for_a_wound(table, gm):
    site = table(WIZARD + "learn Wren 'second wind'")
    assert greyed_out(site) == {"Second Wind": "nothing to heal"}
    gm.play("hit Wren 1")
    assert greyed_out(site) == {}


def test_a_spell_says_which_box_the_gm_must_fill_in(table, gm):
    site = table("init Road --game 5e\nadd Odo hp=9 player=Sam\nlearn Odo 'sacred flame,healing word,bless'")
    assert greyed_out(site) == {
        "Sacred Flame": "the GM must fill in Spell DC",
        "Healing Word": "the GM must fill in Spellcasting modifier",
    }
    gm.play("adjust Odo spell_dc=13 spell_mod=3")
    assert greyed_out(site) == {}


def test_a_seat_says_why_it_has_no_attack_no_first_aid_and_no_way_back_yet(table, gm):
    site = table(FOREST + "afflict Bo bleeding\nfight start Mira,Bo")
    assert "Mira has no saved attack" in page_of(site).text()
    assert greyed_out(site) == {"Bo": "after the fight: it takes ten minutes"}
    gm.play("arm Mira spear 1d6")
    assert "no saved attack" not in page_of(site).text()
    gm.play("fight end\nkill Mira --cause rocks")
    assert greyed_out(site) == {"Return from death": "once this session has ended"}
    assert "your next character" not in page_of(site).text()
    gm.play("session end")
    assert lines_offered(site, "Sam")[-1] == "recurse Mira"


def test_a_seat_gives_the_total_of_its_real_dice(table, gm, phone):
    seat = phone(table(WIZARD + "rule dice=players\nadjust Orc spell_dc=1 name=Warlord\nhit Ben 15"))
    under(seat, "Spells", "Fireball")
    under(seat, "Foes", "Orc")
    tap(seat, "Use it")
    answer(seat, "d6", "Give the total of 8d6")
    seat.get_by_label("Total").fill("28")
    seat.get_by_label("Total").press("Enter")
    told(seat, "is hit")
    assert gm.sheet("Warlord")["hp"] in (500 - 28, 500 - 14)


def test_a_total_stands_only_for_the_dice_that_are_wanted(table, gm):
    site, cure = table(WIZARD + "hit Ben 15"), "use Wren 'Cure Wounds' Ben --level 1"
    assert "No total" in site.command(f"{cure} --total=9", "Sam")[1]["error"]
    gm.play("rule dice=players")
    assert site.command(cure, "Sam")[1]["question"]["total"]["before"] == f"{cure} --total="
    assert site.command(f"{cure} --total=20", "Sam")[1]["error"] == "2d8+3 comes to between 5 and 19."
    assert site.command(f"{cure} --amount=9", "Sam")[0] == 403
    assert site.command(f"{cure} --total=9", "Sam")[0] == 200
    gm.has("Ben", hp=14)


def test_a_total_comes_between_a_held_face_and_a_later_die(table, gm, phone):
    seat = phone(table(WIZARD + "rule dice=players\neffect Wren Hex damage+=1d6"))
    under(seat, "Spells", "Fire Bolt")
    under(seat, "Foes", "Orc")
    answer(seat, "d20", "15")
    answer(seat, "d10", "Give the total of 2d10")
    seat.get_by_label("Total").fill("11")
    seat.get_by_label("Total").press("Enter")
    answer(seat, "d6", "4")
    told(seat, "Orc is hit")
    gm.has("Orc", hp=485)


def test_the_next_die_of_the_gms_line_is_asked_for_without_a_tap(table, gm, phone, visit):
    site = table(WIZARD + "rule dice=players\neffect Wren Bless save+=1d4")
    seat, desk = phone(site), visit(site.url("gm"))
    type_line(desk, "save Wren wis --vs 10")
    seat.bring_to_front()
    seat.get_by_role("button", name="The GM asks you for a d20").click()
    answer(seat, "d20", "9")
    answer(seat, "d4", "3")
    told(desk, "12")


@pytest.mark.parametrize("effect", ["save+=50", "save-=50"])
def test_a_foes_save_is_left_for_the_gm_to_tell(table, effect):
    site = table(f"{WIZARD}learn Wren 'hold person'\neffect Orc Luck {effect} --secret")
    said = text_of(site.command("use Wren 'Hold Person' Orc --level 3", "Sam")[1])
    assert said.endswith("the GM will say what came of it.") and "aralyzed" not in said
    assert "GM will say" not in text_of(site.command("use Wren Fireball Orc --level 3", "Sam")[1])


def test_a_reaction_is_offered_only_where_it_is_of_use(table, gm):
    site = table(WIZARD + "learn Wren 'counterspell,feather fall'\nlearn Imp 'magic missile'\nhit Wren 1 --from Orc")
    assert reactions(site) == ["Shield", "Hellish Rebuke"]
    gm.play("hit Wren 1 --from 'a fall'")
    assert "Feather Fall" in reactions(site)
    gm.play("use Wren shield\nnote up\nuse Imp 'magic missile' Wren --dice 1,1,1")
    assert reactions(site) == ["Hellish Rebuke", "Counterspell"]
    assert greyed_out(site) == {"Shield": "already up"}


def test_the_gm_answers_a_question_with_one_tap(table, gm, phone, visit):
    site = table(WIZARD)
    seat, desk, before = phone(site), visit(site.url("gm")), gm.client.campaign.history.head
    for word in ("Yes", "No"):
        ask_the_gm(seat, "Is the door open?")
        tap(desk, word)
        expect(seat.locator("#own-requests")).to_contain_text(f"The GM says {word.lower()}: “Is the door open?”")
    assert gm.client.campaign.history.head == before


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("aid Mira --healer Mira", "Mira gives aid to themselves"),
        ("aid Bo --healer Mira --bonus 2", "Mira gives aid to Bo (bonus 2)"),
        ("recurse Mira --now", "Mira: Return from death (now)"),
        ("gain Mira silver 3", "Mira gains silver 3"),
        ("heal Mira,Bo 3 --why 'a (small) gift'", "Heal Mira, Bo 3 (why “a (small) gift”)"),
    ],
)
def test_a_request_reads_plainly(table, line, said):
    site = table(FOREST)
    site.command(line, "Sam", ask="always")
    assert page_of(site, "gm", "/requests").css_first("bdi").text() == said


def test_a_count_of_a_rules_file_is_spent_by_a_request(table, gm, tmp_path):
    rules = tmp_path / "coins.toml"
    rules.write_text('name = "Coins"\n[numbers]\ncoin = { kind = "count", start = 4 }\n')
    site = table(f"init Road --game '{rules}'\nadd Oz player=Sam")
    assert "spend Oz coin" in lines_offered(site, "Sam")
    assert site.command("spend Oz coin 1", "Sam")[1]["error"] == "Only the GM can take from Oz's coin."
    assert "request" in site.command("spend Oz coin 1", "Sam", ask="if_needed")[1]
