"""Lines as a phone, a word processor or Windows writes them."""

import shlex
from itertools import islice
from random import Random

import pytest

from tests.generated import OPENING, lines_of_play
from tests.gm import wyrdlog
from wyrdlog.app import dispatch
from wyrdlog.app.parsing.commands import parse_command
from wyrdlog.app.parsing.lines import split
from wyrdlog.app.parsing.spelling import spell
from wyrdlog.interfaces.terminal.arguments import from_shell
from wyrdlog.ledger.duration import spoken
from wyrdlog.refusal import Refusal
from wyrdlog.rules import command_codec
from wyrdlog.rules.command import as_stored
from wyrdlog.wording import DASHES, DOUBLE_QUOTES, SINGLE_QUOTES, quoted

EM, EN, NBSP = "\u2014", "\u2013", "\xa0"
SECRETS = [f"{EM}secret", f"{EN}secret", f"{EM}-secret", f"-{EN}secret", f"{EM}Secret", "-secret", f"\u200e{EM}secret"]
CURLY = ["\u201c\u201d", "\u2018\u2019", "\u201e\u201c", "\u201a\u2018", "\xab\xbb", "\xbb\xab", "\u201d\u201d"]
MIXED = ['""', "''", '\u201c"', '"\u201d', "\u2018'", "'\u2019"]


@pytest.fixture
def gm(gm):
    gm.play("init Test\nadd Mira corpus=14 anima=10 spiritus=10")
    return gm


def stored(gm):
    history = gm.client.campaign.history
    [version] = history.place(history.head).versions
    return command_codec.load(version.verb, version.command)


@pytest.mark.parametrize("option", SECRETS)
def test_a_phones_dash_does_not_publish_a_secret(gm, option):
    for line in (
        f'note "HIDDEN did it" {option}',
        f"note HIDDEN did it, {option}",
        f"note {option} HIDDEN",
        f'note "HIDDEN"{NBSP}{option}',
        f'insert 3 "note HIDDEN {option}"',
        f"insert 3 note HIDDEN {option}",
        f"insert 3 \u201cnote \u201cHIDDEN did it\u201d {option}\u201d",
        f"note HIDDEN\namend 10 {option}",
    ):
        gm.play(line)
        assert "HIDDEN" not in gm.text("log --all --players"), line
    dispatch.run(gm.client, from_shell(["note", f"HIDDEN did it{NBSP}{option}"]))
    assert stored(gm).secret


@pytest.mark.parametrize("marks", CURLY + MIXED)
def test_any_quotes_hold_text_and_leave_options_outside(gm, marks):
    a, b = marks
    line = f"note {a}Mira\u2019s twin did it{b} {EM}secret {EM}why={a}a hunch{b}"
    for words in [split(line), *([from_shell(line.split())] if marks in CURLY else [])]:
        entry = dispatch.run(gm.client, words).data()["entry"]
        assert (stored(gm).text, stored(gm).secret) == ("Mira\u2019s twin did it", True)
        assert gm.client.campaign.store.entry(entry).why == "a hunch"


def test_the_command_line_reads_a_phones_line_as_the_shell_does(gm, tmp_path):
    words = ["note", "\u201ca", "door", f"{EM}so", f"old\u201d{NBSP}{EM}secret", f"{EM}json"]
    assert wyrdlog("--ledger", gm.address, *words, cwd=tmp_path).stdout.startswith("{")
    assert (stored(gm).text, stored(gm).secret) == (f"a door {EM}so old", True)


def test_the_space_before_an_option_may_be_missing(gm):
    gm.play(f"note \u201cHIDDEN\u201d{EM}secret")
    assert (stored(gm).text, stored(gm).secret) == ("HIDDEN", True)


def test_an_option_that_cannot_be_read_is_refused_and_not_published(gm):
    assert "Did you mean --secret?" in gm.refused(f"note HIDDEN {EM}secert")
    assert "Did you mean --secret?" in gm.refused("insert 2 note HIDDEN -secert")
    assert "requires an argument" in gm.refused(f"note HIDDEN --why {EM}secret")
    assert "requires an argument" in gm.refused(f"note HIDDEN --why {EM}secert")
    assert "inside COMMAND" in gm.refused('insert 2 "note "HIDDEN did" --secret"')
    assert "never closed" in gm.refused(f"note \u201cHIDDEN {EM}secret")


@pytest.mark.parametrize(
    ("typed", "text"),
    [
        (f"wait {EM} what", f"wait {EM} what"),
        (f"wait{EM}what - no", f"wait{EM}what - no"),
        (f'"a door {EM}secret, they say"', f"a door {EM}secret, they say"),
        (f"\u201c{EM}secret doors\u201d", f"{EM}secret doors"),
        (f'"she said \u201cgo\u201d {EM}then left"', f"she said \u201cgo\u201d {EM}then left"),
        (f'he said "go"{EM}then left', f"he said go{EM}then left"),
        ("\u2018tis the Sisters", "\u2018tis the Sisters"),
        ("the Sisters\u2019 oath", "the Sisters\u2019 oath"),
        ('"-5 gold"', "-5 gold"),
        ("-5 gold", "-5 gold"),
        ("-- --secret", "--secret"),
        (r'"a \"true\" name"', 'a "true" name'),
        (r"a \"true\" name, Mira\'s", 'a "true" name, Mira\'s'),
    ],
)
def test_prose_stays_prose(gm, typed, text):
    gm.play(f"note {typed}")
    assert (stored(gm).text, stored(gm).secret) == (text, False)


def test_every_option_takes_a_phones_dash(gm):
    assert gm.play(f"roll d6 {EM}dice=3 {EM}json")["total"] == 3
    assert gm.text(f"log {EN}players {EM}n 1") == gm.text("log --players -n1")
    assert gm.text(f"roll {EM}Help") == gm.text("roll --help")
    assert from_shell([f"{EM}ledger=a.wyrd", "show", f"{EM}json"]) == ["--ledger=a.wyrd", "show", "--json"]


@pytest.mark.parametrize("minus", ["-", EN, EM, "\u2212"])
def test_any_dash_is_a_minus(gm, minus):
    assert gm.play(f"roll 1d20 {minus}5 --dice 11")["total"] == 6
    assert gm.play(f"roll 1d20 {minus}d4 --dice 11,2")["total"] == 9
    assert gm.play(f"roll 4dF --dice +{minus}00")["total"] == 0
    assert gm.play(f"roll 2dF --dice {minus},{minus}1")["total"] == -2
    gm.play(f"check Mira corpus --bonus {minus}2")
    assert stored(gm).bonus == -2
    gm.play(f"hit Mira 1d6{minus}1 --dice 5\nadjust Mira vitality{minus}=1")
    gm.has("Mira", vitality=9)
    for line in (f"hit Mira {minus}3", f"hit Mira {minus}1d6", f"give Mira {minus}3"):
        assert "use `heal`" in gm.refused(line)


def test_two_fate_minuses_may_have_become_one_dash(gm):
    assert gm.play(f"roll 4dF --dice {EM}+0")["total"] == -1


def test_a_d66_is_tens_and_units(gm):
    assert gm.play("roll d66 --dice 3,5")["total"] == 35
    assert gm.play("roll 2d66 --dice 3,5,1,2")["total"] == 47
    assert gm.play("roll 2d66kl1 --dice 3,5,1,2")["total"] == 12
    assert "not a face of the d6" in gm.refused("roll d66 --dice 19")
    gm.play("hit Mira d66 --dice 1,2")
    gm.has("Mira", vitality=2)


@pytest.mark.parametrize("path", [r"copies\january.wyrd", r"\\nas\games\a.wyrd", r"..\new\a.wyrd"])
def test_a_path_keeps_its_backslashes(path):
    assert split(f"backup {path}") == split(f'backup "{path}"') == ["backup", path]


def test_a_path_may_have_spaces():
    assert split(r'backup "C:\My Games\a.wyrd" --force') == ["backup", r"C:\My Games\a.wyrd", "--force"]
    assert split(r"backup My\ Games/a.wyrd") == ["backup", "My Games/a.wyrd"]


def awkward_text(random):
    parts = [*DOUBLE_QUOTES, *SINGLE_QUOTES, *DASHES[:6], *"\"\"''\\\\     =,$(ab\n", NBSP, "--secret", f" {EM}why"]
    return "".join(random.choices(parts, k=random.randrange(9)))


def test_a_quoted_word_is_read_back_whole_here_and_by_a_shell():
    random = Random(0)
    for _ in range(5_000):
        words = ["note", awkward_text(random), awkward_text(random)]
        line = " ".join(map(quoted, words))
        assert split(line) == shlex.split(line) == words, line


def test_whatever_is_spelled_can_be_typed_again(gm):
    random = Random(1)
    gm.play(OPENING.replace("init Generated", "retire Mira"))
    texts = (quoted(f" {awkward_text(random)} ") for _ in range(100))
    lines = [*islice(lines_of_play(random), 400), *(f"note {text} --secret" for text in texts)]
    with gm.client.all_or_nothing():
        for line in lines:
            before, history = gm.client.campaign.state, gm.client.campaign.history
            try:  # a reaction is spelled as the `use` that an insert or an amendment would take
                gm.reply(f"use{line.removeprefix('react')}" if line.startswith("react") else line)
            except Refusal:
                continue
            [version] = gm.client.campaign.history.place(history.head + 1).versions
            verb, *words = split(spell(version, before))
            typed = parse_command(verb, words, before, history)[0]
            typed = as_stored(typed, before, history)
            assert command_codec.dump(typed) == version.command, line


def test_a_stopped_wait_suggests_a_line_that_can_be_typed(gm):
    gm.play("afflict Mira diseased --damage 20\nwait 1 round")
    stopped = gm.entry("wait 2 days --dice 20")
    suggestion = gm.refused(f"amend {stopped}").partition("Start from: ")[2]
    assert "86394seconds" in suggestion
    gm.play(suggestion)


@pytest.mark.parametrize("seconds", [1, 18, 86_394, 14 * 86_400 - 6, 900 * 604_800 + 60])
def test_what_is_left_of_a_stopped_wait_can_be_typed(gm, seconds):
    gm.play("retire Mira")
    for typed in (spoken(seconds), f"{seconds}seconds", f"{seconds:,} seconds"):
        gm.play(f"wait {typed}")
        assert stored(gm).duration.seconds == seconds
