"""No code reads a refusal's words, so rewording one changes nothing else."""

import pytest

import wyrdlog
from wyrdlog.interfaces.web import refusals
from wyrdlog.refusal import Refusal

FIGHT = """
init Road
add Mira corpus=14 anima=10 spiritus=10
add Wolf corpus=10 anima=10 spiritus=10 --npc
arm Mira sword 4
fight start Mira,Wolf
reveal Wolf
"""


@pytest.mark.parametrize("opening", ["Mira, listen: ", "Wolf or not, "])
@pytest.mark.parametrize(
    ("line", "told", "untold"),
    [("afflict Mira stunned", "Stunned", "from a seat"), ("adjust Wolf status=dead", "from a seat", "dead")],
)
def test_a_seat_is_told_why_only_if_the_reason_is_on_its_own_sheet(gm, monkeypatch, opening, line, told, untold):
    gm.play(FIGHT + line)
    init = Refusal.__init__
    monkeypatch.setattr(
        Refusal, "__init__", lambda self, cause, hint, **data: init(self, opening + cause, hint, **data)
    )
    with wyrdlog.open(gm.address, seat="Mira") as seat, pytest.raises(Refusal) as refused:
        seat.play("attack Mira Wolf")
    assert told in refused.value.cause and untold not in refused.value.cause


@pytest.mark.parametrize("advice", ["Try `$next`.", "Essayez : $next ? Oui. Ou `log`, ou --full"])
@pytest.mark.parametrize(
    ("next", "in_the_bar"), [("heal Mira 1", "heal Mira 1"), ("verify", "wyrdlog verify"), ("log Mira", None)]
)
def test_a_page_gives_a_hint_by_its_command_and_not_by_its_words(advice, next, in_the_bar):
    refusal = Refusal("No.", advice, next=next)
    assert refusal.hint == advice.replace("$next", f"wyrdlog {next}")
    assert refusals.hint_on_a_page(refusal, has_bar=True) == (advice.replace("$next", in_the_bar) if in_the_bar else "")
    assert refusals.hint_on_a_page(refusal, has_bar=False) == ""
