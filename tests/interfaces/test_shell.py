"""The shell and the command line on a real pseudo-terminal, read through a terminal emulator."""

import shutil
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import pexpect
import pyte
import pytest

from tests.conftest import need
from tests.gm import WYRDLOG, clean_environment
from wyrdlog.wording import quoted

UP = "\x1b[A"


class Terminal:
    def __init__(self, folder, command, **extra):
        self.screen = pyte.Screen(80, 40)
        self.stream, self.raw = pyte.Stream(self.screen), ""
        env = clean_environment(TERM="xterm", HOME=str(folder), XDG_CONFIG_HOME=str(folder), NO_COLOR="") | extra
        self.child = pexpect.spawn(command[0], command[1:], cwd=folder, env=env, encoding="utf-8", dimensions=(40, 80))
        self.screen.write_process_input = self.child.send  # it answers questions about the cursor

    @property
    def text(self):
        return "\n".join(row.rstrip() for row in self.screen.display)

    def shows(self, text, times=1):
        deadline = time.monotonic() + 60
        while self.text.count(text) < times:
            assert time.monotonic() < deadline, self.text
            with suppress(pexpect.TIMEOUT):
                self.raw += (output := self.child.read_nonblocking(9999, timeout=0.05))
                self.stream.feed(output)

    def type(self, keys, until, times=1):
        self.child.send(keys)
        self.shows(until, times)


@pytest.fixture
def terminal(gm, tmp_path):
    gm.play(
        """init Test
        add Mira corpus=14 anima=10 spiritus=10
        add "Old Tom" corpus=10 anima=10 spiritus=10
        add Zird --game fate
        give Mira lantern"""
    )
    opened = []

    def terminal(*words, command=WYRDLOG, **env):
        opened.append(Terminal(tmp_path, [*command, *words], **env))
        return opened[-1]

    yield terminal
    for each in opened:
        each.child.close(force=True)


@pytest.fixture
def shell(terminal):
    shell = terminal("play")
    shell.shows("Mira 14/14")
    return shell


def test_it_completes_verbs_names_options_items_and_conditions(shell):
    shell.type("affl\t", "afflict")
    shell.type("o\t", '"Old Tom"')
    shell.type("blee\t", "bleeding")
    shell.type("--eff\t", "--effect")
    shell.type("drips\r", "Old Tom: bleeds 1 each round")
    shell.type("drop Mira l\t", "drop Mira lantern")


def test_a_mistake_or_ctrl_c_costs_only_the_line_and_history_is_kept(shell, terminal, gm):
    shell.type("hit Nobody 3\r", "no character called")
    shell.type("hit Mira 9\x03", "wyrdlog>", times=3)
    shell.type("hit Mira 2\r", "Mira 12/14")
    shell.child.sendeof()
    shell.child.expect(pexpect.EOF)
    assert shell.child.wait() == 0
    again = terminal("play")
    again.shows("Mira 12/14")
    again.type(f"{UP}\r", "Mira 10/14")


def test_it_sees_what_others_write(shell, gm):
    gm.play("hit Mira 5 --by Jo")
    shell.shows("Mira 9/14")
    shell.type("hit Mira 1\r", "Vitality 9 -> 8")
    assert "Jo: Mira is hit: 5." in shell.text


def test_it_asks_for_table_dice_and_ctrl_c_there_writes_nothing(shell, gm):
    gm.play("rule dice=table")
    shell.type("hit Mira 1d6\r", "Roll a d6")
    shell.type("\x03", "Nothing was written")
    shell.type("hit Mira 1d8\r", "Roll a d8")
    shell.type("9\r", "not a face")
    shell.type("8\r", "Vitality 14 -> 6")


def test_it_asks_how_a_fate_hit_is_absorbed(shell, gm):
    shell.type("hit Zird 4\r", "Which way")
    shell.type("1\r", "mild consequence?")
    shell.type("Winded\r", '"Winded"')
    gm.has("Zird", physical=[2])


def test_the_status_bar_tells_a_few_effects_in_full_and_names_the_rest(shell, gm):
    gm.play("effect Mira,Old Bless save+=1d4 --for 9 rounds\neffect Mira Hex check-=2 --secret")
    shell.shows(
        "Mira and Old Tom: Bless +1d4 to saves, for 9 rounds\nMira: Hex (secret) -2 to checks, with no time limit"
    )
    gm.play("\n".join(f"effect Zird '呪い of the {number}th night' --for {number} hours" for number in range(5, 15)))
    gm.play("fight start Zird,Mira")
    shell.shows("Zird: 呪い of the 7th night, for 7 hours\n9 more, in `show`: 呪い of the 8th night, ")
    rows = shell.text.partition("Zird's turn\n")[2].strip().splitlines()
    assert len(rows) == 4 and "5th night" in rows[0] and rows[-1].endswith("…")


def test_the_prompt_gives_a_tracks_count_and_the_bar_who_has_conceded(shell, gm):
    gm.play("fight start Mira,Zird\nconcede Zird")
    shell.shows("conceded")
    gm.play("fight end\nadd Kael --game aetherfall\nadd Orc --game aetherfall --npc\nfight start Kael=2,Orc=9")
    shell.shows("count 2, Kael's turn>")
    shell.type("next --speed 8\r", "count 9, Orc's turn>")


def test_a_one_shot_asks_too(terminal, gm):
    asking = terminal("insert", "5", "hit Mira 1d6")
    asking.shows("Roll a d6")
    asking.type("4\r", "Vitality 14 -> 10")


def test_escape_codes_and_markup_in_a_name_stay_text(shell, gm):
    gm.play(f"adjust Mira name={quoted('[red]M' + chr(27) + '[2J<b>')}")
    shell.shows(r"[red]M\x1b[2J<b> 14/14")
    shell.type("show\r", r"[red]M\x1b[2J<b>", times=2)
    assert "M\x1b[2J" not in shell.raw


def test_anything_slow_shows_progress_and_then_clears_it(terminal, gm):
    with gm.client.campaign.writing():
        waiting = terminal("hit", "Mira", "1")
        waiting.shows("Working")
    waiting.shows("Vitality 14 -> 13")
    assert "Working" not in waiting.text


@pytest.mark.parametrize(("no_color", "is_coloured"), [("", True), ("1", False)])
def test_a_terminal_gets_colour_unless_asked_not_to(terminal, no_color, is_coloured):
    sheet = terminal("show", "Mira", NO_COLOR=no_color)
    sheet.shows("lantern")
    assert ("\x1b[" in sheet.raw) == is_coloured


@pytest.mark.parametrize(
    ("name", "options", "before"),
    [
        ("bash", ["--norc"], ""),
        ("zsh", ["-f"], "autoload -U compinit; compinit -u -D; "),
        ("fish", ["--no-config"], ""),
    ],
)
def test_tab_completion_in_other_shells(terminal, tmp_path, name, options, before):
    installed = Path(sys.executable).parent
    need(shutil.which(name) and (installed / "wyrdlog").exists(), f"{name}, and wyrdlog installed")
    script = subprocess.run([*WYRDLOG, "completion", name], capture_output=True, text=True, check=True).stdout
    other = terminal(*options, command=[name], PATH=f"{installed}:/usr/bin:/bin")
    other.type(f"{before}{script.strip()}; expr 400 + 20\r", "420")
    other.type("wyrdlog affl\t", "afflict")
    other.type("Mi\t", "afflict Mira")
    other.type("poi\t", "afflict Mira poisoned")
    other.type("--fr\t", "--from")
    other.type("Ol\t", "Tom")
    other.type("\r", "Poisoned by Old Tom")
