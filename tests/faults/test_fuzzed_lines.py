"""Whatever is typed, the answer is a reply or a clean refusal, and a refusal writes nothing."""

import json
import re
import shlex
from contextlib import suppress
from itertools import chain, islice
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests import generated
from tests.faults.scale import scaled
from tests.gm import GM, screen
from wyrdlog.app import dispatch
from wyrdlog.app.catalogue import VERBS
from wyrdlog.app.parsing import grammar, values
from wyrdlog.app.parsing.completion import complete
from wyrdlog.app.parsing.forms import Rolling, commands_for, request_type
from wyrdlog.app.parsing.lines import split
from wyrdlog.app.reply import Reply
from wyrdlog.ledger import notation
from wyrdlog.refusal import Refusal, Unreadable
from wyrdlog.rules.common.effects.command import GiveEffect
from wyrdlog.rules.fields import Kind

TABLE_VERBS = [name for name, verb in VERBS.items() if not verb.is_local]
ODD_WORDS = r"""
- -- --= -1 -0 +1 0 00 1.5 1e9 999999 1000000 1000001 2147483647 2147483648 = == += a= =1 a=/ , ,, * ** [ % %s {0}
\ ' " # s0 s999999999 0001-01-01 9999-12-31 9999-12-31T23:59-23:59 --help --json party Mira,* ² -² ٣ ① İ ß 🎲
"""
AWKWARD = [*ODD_WORDS.split(), "", " ", "\n", "\x1b[2J", "\0", "\ud800", "\u202e", "\u0301", "9" * 5000]
DICE_PARTS = "d d D 0 1 2 6 20 100 1000 10000 % F ! k kh kl dh dl ro rr r + - * ( ) [ ] [fire] \u2212 ² ٣"

junk = st.one_of(st.sampled_from(AWKWARD), st.sampled_from(AWKWARD), st.text(max_size=8))
numbers = st.one_of(st.integers(0, 4), st.integers(-3, 40), st.sampled_from([999, 10**6, -(10**6)])).map(str)
terms = st.from_regex(r"[0-9]{0,2}d([0-9]{1,2}|%|F)(!|[kd][hl][0-3]?|r[or][0-3]){0,2}([-+*][0-9])?", fullmatch=True)
dice = st.one_of(terms, st.lists(st.sampled_from([*DICE_PARTS.split(), " "]), max_size=12).map("".join))
names = st.sampled_from([*generated.WORDS["ANY"], "Eve", "Fay", "Eve,Fay", "Mira,Kael", "Zird,Ann", "Wolf1-2", "*"])
TEXTS = "Brave Burnt hp luck Ward Aim +aim + breath anima wis"
texts = st.sampled_from([*generated.WORDS["ITEM"], *generated.WORDS["CONDITION"][:4], *TEXTS.split()])
FIELDS = "corpus max_corpus vitality max_vitality fatigue echoes doom life armour br pw martial wounds physique hp"
fields = st.sampled_from([*FIELDS.split(), "max_hp", "refresh", "name", "status", "player", "dice", "immobile"])
ROLLS = "attack attacked check save damage save.dex save.anima check.stealth save. .dex resist immune ac dex"
EDGES = "advantage major-disadvantage adv fire fire,cold all 13+dex 13+ac 9+corpus 1d6[fire] 1d6[fire]+1[cold]"
changes = st.tuples(
    st.sampled_from(ROLLS.split()) | fields,
    st.sampled_from(["=", "+=", "+=", "-="]),
    st.one_of(numbers, numbers, dice, st.sampled_from(EDGES.split()), junk),
).map("".join)
each_turn = st.tuples(st.sampled_from(["hit", "hit", "heal", "temp", "next"]), numbers | dice | junk).map(" ".join)
ACTIONS = "Claw Claw Rend Bind Brace fireball magic_missile bless shield hex moonbeam revivify lay_on_hands rage"
actions = st.sampled_from([name.replace("_", " ") for name in ACTIONS.split()])
LEADS = [
    "",
    "",
    "",
    "then",
    "else",
    "self",
    "then self",
    "always",
    "2x",
    "0x",
    "{level}x",
    "999x",
    "then 2x",
    "self self",
]
DEEDS = """
attack --damage @|attack --bonus @ --damage 1|save dex --vs @ --damage 1d4|save corpus|check wis --vs @|hit @|heal @
afflict prone --for @ rounds|afflict hexed --concentration|effect Ward ac+=@ --ends-after target|effect Ward --uses @
effect Ward --each-turn 'hit @'|gain ki @|spend ki @ --to target|give dart --count @|drop dart|adjust hp=@|kill|temp @
roll @|note @|use Claw|use Odd|use fireball --level @|use bless|concentrate --off|aid medicine|pool ki @|next|@
cure Ward|revive --hp @
"""
FORMULAS = (
    "{level} {slot+5}d6 {amount} {str} {1/0} {0-9} {max()} {hp*hp*hp*hp*hp} {choice} {{1}} { {} {9**9} self target"
)
slots = st.one_of(numbers, numbers, dice, st.sampled_from(FORMULAS.split()), junk)
deeds = st.builds(str.replace, st.sampled_from(re.split("[|\n]", DEEDS.strip())), st.just("@"), slots)
action_lines = st.tuples(st.sampled_from(LEADS), deeds).map(" ".join)
costs = st.sampled_from(["ki", "ki=2", "dart", "hp=3", "slot1", "max_hp", "ki=0", "rope=9"])
BY_METAVAR = {"CHANGE": changes, "LINE": each_turn | action_lines, "TITLE": texts, "ABILITY": texts}
BY_METAVAR |= {"ACTION": actions, "THING[=N]": costs}
BY_KIND = {
    **dict.fromkeys([Kind.NAME, Kind.NAMES, Kind.SOURCE, Kind.ANYONE], names),
    **dict.fromkeys([Kind.AMOUNT, Kind.NOTATION, Kind.BONUS], numbers | dice),
    Kind.TOTAL: st.tuples(names, numbers | junk).map("=".join),
    Kind.ENTRY: st.integers(1, 70).map(str),
    Kind.MOMENT: st.integers(1, 70).map(str) | st.sampled_from(["s1", "s2", "2100-01-01", "2100-01-01T10:00"]),
    Kind.DURATION: st.tuples(st.integers(0, 30).map(str), st.sampled_from(list(values.UNITS))).map("".join),
    Kind.RENAMING: st.tuples(names, texts | junk).map("=".join),
    Kind.SETTING: st.tuples(
        fields,
        st.sampled_from(["=", "=", "+=", "-="]),
        st.one_of(numbers, st.tuples(numbers, numbers).map("/".join), st.sampled_from(["dead", "dying"]), junk),
    ).map("".join),
}


def fitting(field):
    """What a GM might give for a field."""
    if field.spelling.metavar in BY_METAVAR:
        return BY_METAVAR[field.spelling.metavar]
    if field.spelling.kind in BY_KIND:
        return BY_KIND[field.spelling.kind]
    if choices := list(values.choices(field)):
        return st.sampled_from(choices)
    return numbers if int in values.leaves(field.type) or field.name == "dice" else texts | names


@st.composite
def words_for(draw, verb):
    """A line built from the verb's own declared fields, in which any value may be junk."""

    def value(field):
        if field.spelling.kind is Kind.COMMAND and verb not in ("use", "react"):
            return shlex.join(draw(st.sampled_from(TABLE_VERBS).flatmap(words_for)))
        return draw(junk if draw(st.integers(0, 7)) == 7 else fitting(field))

    request = request_type(verb)
    forms = [request] if request else [draw(st.sampled_from(commands_for(verb))), Rolling]
    words = [verb]
    for field in grammar.words_of(forms[0]):
        count = draw(st.integers(field.is_required, 2 if grammar.takes_many(field) else 1))
        words += [value(field) for _ in range(count)]
    options = [field for form in forms for field in grammar.options_of(form)]
    required = [field for field in options if field.is_required]
    chosen = draw(st.lists(st.sampled_from(options), max_size=3)) if options else []
    for field in required + chosen:
        words += [values.flag(field)] + ([] if grammar.is_switch(field) else [value(field)])
    if draw(st.integers(0, 7)) == 7:
        words.insert(draw(st.integers(1, len(words))), draw(junk))
    return words


IN_A_FIGHT = """
add Eve hp=30 level=5 spell_dc=13 spell_attack=5 spell_mod=3 --game 5e
add Fay corpus=12 anima=12 spiritus=12
add Gus hp=999999 --game freeform
fight start Eve=12,Fay=9,Gus=3
effect Eve,Fay Aim attack+=1d4 check+=2 --optional --uses 2
effect Eve,Fay Ward save+=1d4 --from Eve --concentration --each-turn 'hit 1' --for 2 rounds
pool Eve,Fay ki 9
give Eve,Fay dart --count 3
learn Eve,Fay Claw 'attack --damage 1d4' 'then afflict prone'
learn Eve,Fay Rend --costs ki '2x use Claw' 'self heal 1'
learn Eve Bind --costs dart 'save wis --vs 15' 'then afflict restrained --concentration'
learn Eve,Fay Brace 'self effect Braced save+=5 --uses 1'
hit Eve,Fay 1
"""


class TakeBack(Exception):
    """Rolls an example back, so that each meets the same campaign and a failure replays."""


@pytest.fixture(scope="module")
def campaign(tmp_path_factory):
    gm, random = GM(tmp_path_factory.mktemp("fuzzed") / "campaign.wyrd"), Random(1)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("wyrdlog.rules.live_dice.SystemRandom", lambda: random)
        gm.play(generated.OPENING + "session start\ngive party rope\nkill Bo --cause cold\ndispute 9 --why no\nundo 10")
        for line in islice(generated.lines_of_play(random), 50):
            with suppress(Refusal):
                gm.play(line)
        gm.play("fight end" if gm.client.campaign.state.fight else "")
        gm.play(IN_A_FIGHT)
    yield gm
    gm.client.close()


def answers_cleanly(gm, seeded, *lines, must_work=()):
    """Each line is words or text. What a line wrote must be readable afterwards, too."""
    seeded(0)
    with suppress(TakeBack), gm.client.all_or_nothing():
        store = gm.client.campaign.store
        for line in lines:
            head = store.head()
            try:
                reply = dispatch.run(gm.client, split(line) if isinstance(line, str) else line)
                json.dumps(reply.data())
                screen(reply).encode()
            except Refusal as refusal:
                assert refusal.cause and refusal.hint and not isinstance(refusal, Unreadable)
                screen(Reply.refusing(refusal))
                assert store.head() == head
            if store.head() != head:
                gm.play("log -n 1\nshow")
        gm.play("\n".join(must_work))
        raise TakeBack


@pytest.mark.parametrize("verb", TABLE_VERBS)
@settings(max_examples=scaled(6, 200))
@given(data=st.data())
def test_a_verb_with_its_own_options_and_junk(campaign, seeded, verb, data):
    answers_cleanly(campaign, seeded, data.draw(words_for(verb)))


@settings(max_examples=scaled(60, 3000))
@given(verb=st.sampled_from(["", "help", *TABLE_VERBS]), rest=st.lists(junk | names | numbers | dice, max_size=5))
def test_a_line_of_junk(campaign, seeded, verb, rest):
    answers_cleanly(campaign, seeded, " ".join([verb, *rest]))
    assert all(offer.word.isprintable() for offer in complete(campaign.client, [verb, *rest], ""))


@settings(max_examples=scaled(60, 3000))
@given(text=dice | junk, faces=st.lists(numbers | junk | BY_KIND[Kind.TOTAL], max_size=2))
def test_dice_at_the_table(campaign, seeded, text, faces):
    typed = ["--dice", ",".join(faces)] * bool(faces)
    answers_cleanly(campaign, seeded, ["roll", text, *typed], ["hit", "Ann", text, *typed])


@settings(max_examples=scaled(20, 500))
@given(who=st.sampled_from(["Eve", "Fay"]) | names, changes=st.lists(changes, max_size=2), data=st.data())
def test_an_odd_effect_and_all_that_it_then_meets(campaign, seeded, who, changes, data):
    """An effect that is accepted must never make a later line fail, nor keep the fight or the clock from going on."""
    options = data.draw(st.lists(st.sampled_from(grammar.options_of(GiveEffect)), max_size=1))
    words = [[values.flag(one), *([] if grammar.is_switch(one) else [data.draw(fitting(one))])] for one in options]
    answers_cleanly(
        campaign,
        seeded,
        ["effect", who, "Odd", *changes, *chain(*words)],
        *(f"attack {who} {who} --damage 1", f"save {who} dex", f"check {who} corpus", f"hit {who} 1", "show --players"),
        must_work=["next", "next", "next", "fight end", "wait 1h --through", "log -n 9 --players"],
    )


fighters = st.sampled_from(["Eve", "Eve", "Fay", "Eve,Fay"])
TYPED = "--level --amount --choose --costs --damage --bonus --vs --for --type --dice --plus --from --uses"
typed = st.sampled_from(["--free", "--again", "--secret", "--advantage"]).map(lambda flag: [flag]) | st.tuples(
    st.sampled_from(TYPED.split()), st.one_of(numbers, numbers, dice, texts, junk)
)


@settings(max_examples=scaled(30, 1500))
@given(
    verb=st.sampled_from(["use", "react"]), words=st.tuples(fighters, actions, fighters | names), more=typed, late=typed
)
def test_an_action_with_odd_options_and_its_amendment(campaign, seeded, verb, words, more, late):
    place = str(campaign.client.campaign.history.head + 1)
    answers_cleanly(campaign, seeded, [verb, *words, *more], [verb, *words[:2]], ["amend", place, *late], "undo")


@settings(max_examples=scaled(30, 1500))
@given(who=fighters, lines=st.lists(action_lines, min_size=1, max_size=3), cost=costs, targets=fighters | names)
def test_an_odd_action_and_all_that_it_then_meets(campaign, seeded, who, lines, cost, targets):
    answers_cleanly(
        campaign,
        seeded,
        ["learn", who, "Odd", *lines, "--costs", cost],
        *(f"use {who} Odd {targets}", f"react {who} Odd --free", f"use {who} Odd", f"attack {who} Eve --with Odd"),
        must_work=["show Eve", "next", "next", "fight end", "wait 1h --through", "log -n 9 --players"],
    )


@settings(max_examples=scaled(200, 10_000))
@given(text=dice | st.text(max_size=20))
def test_notation_is_refused_or_comes_to_a_whole_number(text):
    random = Random(0)
    with suppress(Refusal):
        total = notation.total(text, lambda sides: random.choice(notation.faces_of(sides)))
        assert type(total) is int and abs(total) <= notation.LARGEST_TOTAL
