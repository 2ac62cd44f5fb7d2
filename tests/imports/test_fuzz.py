"""Whatever a file holds, a reader gives rolls that the ledger can keep, or a clean refusal.

WYRDLOG_FUZZ sets the number of examples for each reader.
"""

import json
import os
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.imports import shapes
from tests.imports.shapes import die, inline, message, result, rolled, said, thrown, typed
from wyrdlog.ledger.events.codec import decode, encode
from wyrdlog.ledger.notation import faces_of
from wyrdlog.refusal import Refusal

PIECES = st.sampled_from(
    [
        *"\"',;\t\n\r<>()[]{}=-+:./\\ ²٣",
        *("", "0", "-1", "1e999", "NaN", "9" * 5_000, "d0", "dF", "1d", "d%", "Nat20", "&#0;", "&#xD800;", "\\ud800"),
        *("99/99/9999", "0001-01-01 00:00+23:59", "45352,5", "Feb 30 2024", "25:61 pm", "<div>", "</div>", " = "),
    ]
) | st.text(st.characters(exclude_categories=["Cs"], min_codepoint=1), max_size=5)
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | PIECES | st.sampled_from(["\0", "\ud800", 10**400]),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(["faces", "total", "name"]), inner),
    max_leaves=3,
)


@st.composite
def mangled(draw, text):
    """The text, with some of its words and marks replaced."""
    tokens = re.findall(r"\w+|\W", text)
    for place, piece in draw(st.lists(st.tuples(st.integers(0, len(tokens) - 1), PIECES), min_size=1, max_size=6)):
        tokens[place] = piece
    return "".join(tokens)


@st.composite
def mistyped(draw, value):
    """The JSON value, with some of its parts replaced."""
    value = json.loads(json.dumps(value))
    parents, slots = [value], []
    for parent in parents:
        for key in range(len(parent)) if isinstance(parent, list) else parent:
            slots.append((parent, key))
            parents += [parent[key]] * isinstance(parent[key], list | dict)
    for place, other in draw(st.lists(st.tuples(st.integers(0, len(slots) - 1), VALUES), min_size=1, max_size=4)):
        parent, key = slots[place]
        parent[key] = other
    return value


ROLL = rolled("2d6+1dF", 8, die(6, 3, 4), die(3, 1, kind="FateDie"), options={"flavor": "<b>Cut</b>"})
MESSAGES = [message(0, ROLL, flavor="Hide"), message(1, alias=None) | {"rolls": [ROLL]}]
DATA = [
    {"type": "rollresult", "who": "Bo", "origRoll": "1d6", "content": result(3, thrown(6, 3, mods={})), ".priority": 1},
    {
        "type": "general",
        "content": "{{name=A}}",
        "inlinerolls": [{"expression": "d4", "results": result(3, thrown(4, 3))}],
    },
]
FILES = {
    "roll20": mangled(said(0, typed("2dF hit", 1, "+0"), "Bo (GM)") + said(1, inline("1d6", 3, [3]), kind="emote")),
    "msgdata": mistyped(DATA).map(lambda messages: shapes.msgdata(*messages)),
    "messages.db": mangled(shapes.database(*MESSAGES)) | mistyped(MESSAGES).map(lambda some: shapes.database(*some)),
    "json": mistyped({"messages": MESSAGES}).map(json.dumps),
    "text log": mangled(shapes.text_log(*["[8/15/2026, 6:55:09 PM] Bo\n17\nHide\n1d20 + 6 = 11 + 6 = 17"] * 2)),
    "csv": mangled(
        "Date,Time,Who,Skill,Formula,Die,Dice,Natural,Total,Notes\n"
        "14/3/2024,19:30,Bo,Hide,2d6,6,3 4,,7,a\n1 Mar 2024,7:30:01 PM,Mira,d20,,,,20,Nat20,\n"
    ),
}


@pytest.mark.parametrize("reader", FILES)
@settings(max_examples=int(os.environ.get("WYRDLOG_FUZZ", "150")))
@given(data=st.data())
def test_a_reader_gives_sound_rolls_or_a_clean_refusal(reader, data):
    try:
        parsed = shapes.parsed(data.draw(FILES[reader]))
    except Refusal as refusal:
        assert refusal.cause and refusal.hint
        return
    assert len(parsed.found) == parsed._seen.total()  # no roll took another's key
    for key, roll in parsed.found.items():
        assert key.isascii() and key.isprintable() and len(key) < 50
        assert decode(encode([roll])) == [roll]
        assert "\0" not in "".join(value for value in roll.fields().values() if isinstance(value, str))
        assert all(sides is None or face in faces_of(sides) for sides, face in roll.dice)
