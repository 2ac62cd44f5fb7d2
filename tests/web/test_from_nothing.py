"""From an empty folder to the end of a fight in each game, with no typed line: a GM on a laptop, and two phones."""

import pytest
from playwright.sync_api import expect

from tests.gm import GM
from tests.web.at_the_desk import add_character, answer, more, start_a_fight, submit, tap, tile
from tests.web.test_a_seats_turn import told, under

PHONE = {"width": 390, "height": 800}
LOSE_REPLIES = """() => {
    const send = window.fetch;
    window.lost = 0;
    window.fetch = async (address, init) => {
        const reply = await send(address, init);
        if (String(address).endsWith("/api/command") && reply.ok && ++window.lost) throw new TypeError("Load failed");
        return reply;
    };
}"""
"""From then on, the reply to each line that is recorded never arrives."""

pytestmark = pytest.mark.parametrize("browser", ["chromium", "firefox"], indirect=True)


class Evening:
    """Ann plays Mira and Raj plays Bo, against a wolf. The table rolls every die."""

    def __init__(self, opened, visit, campaigns, game, hero, foe, attack):
        self.desk = desk = visit(opened.links["gm"])
        desk.set_viewport_size({"width": 1366, "height": 768})
        desk.get_by_label("Title").fill("The Ford")
        desk.get_by_label("Game").select_option(game)
        tap(desk, "Begin")
        add_character(desk, "Mira", {"Player": "Ann"} | hero)
        add_character(desk, "Bo", {"Player": "Raj"} | hero)
        add_character(desk, "Wolf", {"Role": "minion"} | foe)
        for name in ("Mira", "Bo", "Wolf"):
            tile(desk, name).click()
            more(desk, "Save an attack", {"Attack": "bite" if name == "Wolf" else "spear"} | attack)
        more(desk, "House rules", {"Dice": "table"})

        desk.get_by_role("link", name="Seats").click()
        links = desk.locator(".seat-links article")
        self.ann, self.raj = (visit(links.filter(has_text=who).locator("a").inner_text()) for who in ("Ann", "Raj"))
        for seat in (self.ann, self.raj):
            seat.set_viewport_size(PHONE)
        desk.bring_to_front()
        desk.get_by_role("link", name="Party").click()
        self.ledger = GM(next(campaigns.glob("*.wyrd")))

    def begin(self, **totals):
        start_a_fight(self.desk, **totals)
        told(self.desk, "sight")
        for seat in (self.ann, self.raj):
            seat.bring_to_front()
            expect(seat.locator("section.turn")).to_contain_text("Wolf")
        for page in (self.desk, self.ann, self.raj):
            page.evaluate(LOSE_REPLIES)

    def ends_turn(self, seat, then):
        tap(seat, "End my turn")
        tap(self.desk, "Accept")
        expect(self.desk.locator("[aria-current] > .tile")).to_contain_text(then)

    def bites(self, name):
        tile(self.desk, name).click()
        tap(self.desk, "Wolf: bite")

    def ends(self, *verbs):
        """These are all the verbs since the fight began, so nothing was lost or doubled."""
        tap(self.desk, "End fight")
        expect(self.desk.locator(".tile strong")).to_have_text(["Mira", "Bo"])
        for seat in (self.ann, self.raj):
            seat.bring_to_front()
            expect(seat.locator("section.turn")).to_have_count(0)
            assert seat.evaluate("window.lost") > 0
            assert seat.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
        store = self.ledger.client.campaign.store
        written = [entry.verb.rpartition(".")[2] for entry in store.as_written(1, store.head().number)]
        assert written[written.index("reveal") + 1 :] == [*verbs, "fight"]
        assert self.ledger.play("verify")["ok"]


@pytest.fixture
def evening(opened, visit, campaigns):
    return lambda *game: Evening(opened, visit, campaigns, *game)


def give(page, *faces):
    for die, face in zip(faces[::2], faces[1::2], strict=True):
        answer(page, die, face)


def type_answer(page, label, text):
    page.locator("#question").get_by_label(label).fill(text)
    page.keyboard.press("Enter")


def test_the_forest(evening):
    scores = {"Corpus": 10, "Anima": 10, "Spiritus": 10}
    table = evening("forest", scores, scores, {"Damage": "1d8"})
    desk, ann, raj = table.desk, table.ann, table.raj
    tile(desk, "Mira").click()
    more(desk, "Give", {"Item": "targe", "Shield": "shield"})
    table.begin(Mira=3, Wolf=2, Bo=1)

    under(ann, "Attack with spear", "Wolf")
    give(ann, "d20", "17", "d8", "5")
    told(ann, "Wolf is hit")
    table.ends_turn(ann, "Wolf")
    table.bites("Mira")
    give(desk, "d20", "16", "d8", "6")
    expect(tile(desk, "Mira")).to_contain_text("7/12")
    tap(ann, "Absorb the Blow")
    expect(tile(desk, "Mira")).to_contain_text("12/12")
    tap(desk, "Next turn")
    under(raj, "Attack with spear", "Wolf")
    give(raj, "d20", "15", "d8", "8")
    told(raj, "Wolf dies")
    table.ends("attack", "next", "attack", "amend", "next", "attack")


def test_fifth_edition(evening):
    hero = {"Hit points": 14, "Armour class": 12, "Spell attack": 5, "Spellcasting modifier": 3}
    table = evening("5e", hero, {"Hit points": 12, "Armour class": 13}, {"Damage": "1d8", "Bonus": 4})
    desk, ann, raj = table.desk, table.ann, table.raj
    for name, spell in (("Mira", "Fire Bolt"), ("Mira", "Shield"), ("Bo", "Healing Word")):
        tile(desk, name).click()
        tap(desk, "Edit")
        tap(desk, "Learn a spell or action")
        submit(desk, "Learn a spell or action", {"Action": spell})
    table.begin(Mira=18, Wolf=12, Bo=3)

    under(ann, "Spells", "Fire Bolt")
    under(ann, "Foes", "Wolf")
    give(ann, "d20", "12", "d10", "6")
    told(ann, "Wolf is hit")
    table.ends_turn(ann, "Wolf")
    table.bites("Mira")
    give(desk, "d20", "10", "d8", "5")
    expect(tile(desk, "Mira")).to_contain_text("9/14")
    under(ann, "Answer it", "Shield")
    expect(tile(desk, "Mira")).to_contain_text("14/14")
    tile(desk, "Bo").click()
    desk.get_by_label("Amount").fill("9")
    tap(desk, "Hit")
    expect(tile(desk, "Bo")).to_contain_text("5/14")
    tap(desk, "Next turn")
    under(raj, "Spells", "Healing Word")
    under(raj, "The party", "Bo")
    give(raj, "d4", "1", "d4", "2")
    expect(tile(desk, "Bo")).to_contain_text("11/14")
    under(raj, "Attack with spear", "Wolf")
    give(raj, "d20", "15", "d8", "8")
    told(raj, "Wolf dies")
    table.ends("use", "next", "attack", "react", "hit", "next", "use", "attack")


def test_aetherfall(evening):
    table = evening("aetherfall", {}, {"BR": -3}, {"Damage": "1d20", "Speed": 4})
    desk, ann, raj = table.desk, table.ann, table.raj
    table.begin(Mira=0, Wolf=1, Bo=2)

    under(ann, "Attack with spear", "Wolf")
    give(ann, "d20", "9")
    told(ann, "Wolf is hit")
    table.ends_turn(ann, "Wolf")
    table.bites("Bo")
    give(desk, "d20", "8")
    expect(raj.locator(".sheet")).to_contain_text("Harmed")
    tap(desk, "Next turn")
    expect(raj.locator("section.turn")).to_contain_text("Count 2")
    under(raj, "Attack with spear", "Wolf")
    give(raj, "d20", "12")
    told(raj, "Wolf dies")
    table.ends("hit", "next", "hit", "next", "hit")


def test_fate(evening):
    table = evening("fate", {}, {}, {"Damage": 3})
    desk, ann, raj = table.desk, table.ann, table.raj
    table.begin(Mira=3, Wolf=2, Bo=1)

    under(ann, "Check", "Roll")
    give(ann, "dF", "+", "dF", "0", "dF", "0", "dF", "-")
    told(ann, "4dF")
    under(ann, "Invoke for +2", "Another aspect")
    type_answer(ann, "Answer", "High ground")
    told(ann, "High ground")
    under(ann, "Attack with spear", "Wolf")
    tap(desk, "Accept")
    answer(desk, "Wolf has 3 physical shifts", "moderate consequence")
    type_answer(desk, "moderate", "Lame")
    told(desk, "Lame")
    table.ends_turn(ann, "Wolf")
    table.bites("Mira")
    ann.bring_to_front()
    ann.get_by_role("button", name="Mira has 3 physical shifts").click()
    answer(ann, "Mira has 3", "box 1 + mild consequence")
    type_answer(ann, "mild", "Bitten")
    told(desk, "Bitten")
    tap(ann, "Concede")
    told(ann, "concedes")
    tap(desk, "Next turn")
    under(raj, "Attack with spear", "Wolf")
    tap(desk, "Accept")
    answer(desk, "Wolf has 3 physical shifts", "be taken out")
    told(desk, "taken out")
    table.ends("check", "invoke", "hit", "next", "hit", "concede", "next", "hit")
