"""What must hold for any play at all."""

import re
from collections import Counter
from contextlib import suppress
from itertools import islice
from random import Random

import pytest

from tests.generated import OPENING, TABLES, check_invariants, lines_of_play
from tests.gm import GM
from tests.history.oracle import lasting_things, latest_versions
from wyrdlog.app.catalogue import VERBS
from wyrdlog.app.parsing.commands import parse_command
from wyrdlog.app.parsing.forms import commands_for
from wyrdlog.app.parsing.lines import split
from wyrdlog.app.parsing.spelling import spell
from wyrdlog.ledger.events.codec import decode
from wyrdlog.projections.fold import fold
from wyrdlog.projections.state import State
from wyrdlog.refusal import Refusal
from wyrdlog.rules import command_codec
from wyrdlog.rules.command import as_stored
from wyrdlog.rules.common.record import Dispute, Imported, Uphold


def test_every_command_is_undone_exactly_and_replays_from_nothing(tmp_path, seeded, short_pages):
    played = set()
    for seed in range(10):
        gm, random = GM(tmp_path / f"{seed}.wyrd"), seeded(seed)
        gm.play(OPENING)
        with gm.client.all_or_nothing():  # one commit, for speed
            played |= play_and_undo(gm, random, lines=260)
        states_equal_a_fold_from_nothing(gm)
        gm.client.close()
    every = {command for verb in VERBS if not VERBS[verb].request for command in commands_for(verb)}
    missed = {command.tag for command in every if not issubclass(command, Dispute | Uphold | Imported)} - played
    # tests/rules_files plays those that need a file.
    assert {tag for tag in missed if not tag.startswith("rulesfile.")} == {"init", "reload"}


def play_and_undo(gm, random, lines):
    campaign, played = gm.client.campaign, set()
    for line in islice(lines_of_play(random), lines):
        before = campaign.state.fork()
        try:
            number = gm.entry(line)
        except Refusal as refusal:
            assert refusal.hint, line
            assert campaign.state == before, line
            continue
        after = campaign.state.fork()
        check_invariants(after)
        gm.play("undo")
        assert campaign.state == before, line
        gm.play("redo")
        assert campaign.state == after, line
        played.add(campaign.store.entry(number).verb)
    return played


def states_equal_a_fold_from_nothing(gm):
    campaign, state = gm.client.campaign, State()
    for version in sorted(latest_versions(campaign.history).values(), key=lambda version: version.position):
        fold(state, decode(version.events) if version.stands else [])
        assert campaign.history.state_after(version.position) == state
    assert gm.play("verify")["healed"] is False


@pytest.mark.parametrize(
    ("sheet", "numbers"),
    [
        ("corpus=12 anima=10 spiritus=9 armour=1", ["armour", "max_corpus", "max_anima", "max_vitality", "doom"]),
        ("hp=20 ac=12 dex=14 --game 5e", ["ac", "dex", "str", "max_hp", "level"]),
        ("martial=2 --game aetherfall", ["br", "pw", "max_martial"]),
        ("physique=2 --game fate", ["physique", "will", "refresh"]),
        ("hp=6 --game cairn", ["armour", "max_str", "max_hp"]),
    ],
)
def test_once_every_effect_has_ended_the_numbers_are_as_they_were(gm, sheet, numbers):
    """Effects are laid over each other, past the numbers' bounds too, and end in any order."""
    random = Random(sheet)
    gm.play(f"init Test\nadd Ann {sheet}")
    own = gm.client.campaign.state.characters["2.1"].numbers()
    with gm.client.all_or_nothing():
        for _ in range(15):
            for title in random.choices("ABC", k=4):
                changes = [f"{name}{random.choice(['=', '+=', '-='])}{random.choice([1, 3, 40])}" for name in numbers]
                options = f"--for {random.randint(1, 3)} rounds {random.choice(['', '--secret'])}"
                gm.play(f"effect Ann {title} {' '.join(random.sample(changes, 2))} {options}")
                check_invariants(gm.client.campaign.state)
            gm.play("wait 1 round\nwait 2 rounds")
            ann = gm.client.campaign.state.characters["2.1"]
            assert not (ann.effects or ann.shifts or ann.dependants)
            assert [ann.numbers()[name] for name in numbers] == [own[name] for name in numbers]


@pytest.mark.parametrize("name", TABLES)
def test_the_tables_play_most_of_their_lines_in_fights_of_several_rounds(gm, seeded, name):
    """The oracle accepts any refusal, so templates that were always refused would otherwise pass."""
    gm.play(TABLES[name].opening)
    played = 0
    with gm.client.all_or_nothing():
        for line in islice(TABLES[name].lines_of_play(seeded(0)), 150):
            with suppress(Refusal):
                played += bool(gm.play(line))
            check_invariants(gm.client.campaign.state)
    counts = Counter(lasting_things(latest_versions(gm.client.campaign.history).values()))
    assert played > 120 and counts["third round"] >= 2 and counts["effect-gained"] > 20 and counts["ended: time"] > 5


@pytest.mark.parametrize("seed", range(2))
def test_a_stored_command_spells_back_to_words_that_mean_the_same(gm, seed):
    random = Random(seed)
    gm.play(OPENING)
    campaign = gm.client.campaign
    with gm.client.all_or_nothing():
        for line in islice(lines_of_play(random), 300):
            before, history = campaign.state, campaign.history
            try:  # a reaction is spelled as the `use` that an insert or an amendment would take
                number = gm.entry(re.sub("^react", "use", line))
            except Refusal:
                continue
            [version] = campaign.history.place(number).versions
            verb, *words = split(spell(version, before))
            typed = parse_command(verb, words, before)[0]
            typed = as_stored(typed, before, history)
            assert command_codec.dump(typed) == version.command


def test_every_view_can_tell_any_play(gm, seeded):
    random = seeded(99)
    gm.play(OPENING)
    with gm.client.all_or_nothing():
        for line in islice(lines_of_play(random), 300):
            with suppress(Refusal):
                gm.play(line)
    for players in ("", "--players"):
        for line in ("log --all", "replay", "show", "show *", "log Mira --field vitality"):
            assert all(len(row) <= 80 for row in gm.text(f"{line} {players}").splitlines())
    dead = [sheet["name"] for sheet in gm.play("show")["characters"] if sheet["status"] in ("dead", "lost")]
    assert dead
    for name in dead:
        assert 0 < gm.play(f"audit {name}")["death_chance"] <= 1
