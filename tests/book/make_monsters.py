"""Writes games/fifth/book/monsters.toml from the System Reference Document's monsters and animals in Markdown.

    python tests/book/make_monsters.py monsters.md animals.md

The reader is the one that `import` uses. mended_monsters.toml corrects what it cannot get right.
"""

import json
import sys
import tomllib
from pathlib import Path

from wyrdlog.games.fifth import book
from wyrdlog.games.fifth.stat_blocks import BESTIARY

MENDS = Path(__file__).with_name("mended_monsters.toml")
HEADING = """\
# The monsters of the System Reference Document 5.2.1 (see NOTICE): their figures and names, and none of its sentences.
# tests/book/make_monsters.py writes this file. Put corrections in tests/book/mended_monsters.toml.
"""


def row_of(action):
    lines = [" ".join(f'"{word}"' if " " in word or "'" in word else word for word in line) for line in action.lines]
    return {
        "name": action.name,
        "kind": "" if action.kind == "action" else action.kind,
        "is_in_the_book": action.is_in_the_book,
        "level": action.level,
        "lines": lines,
        "costs": action.costs,
        "leaves": action.leaves,
    }


def mended(foe, mends):
    """A monster's table. A mend replaces the keys that it gives, and `false` drops a number."""
    rows = {action.name: row_of(action) for action in foe.actions}
    numbers = {key: value for key, value in (foe.numbers | mends.pop("numbers", {})).items() if value is not False}
    for name, mend in mends.items():
        rows[name] |= mend | ({"is_in_the_book": False} if "lines" in mend else {})
    actions = [{key: value for key, value in row.items() if value} for row in rows.values()]
    return numbers, actions


def toml(value):
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key} = {toml(each)}" for key, each in value.items()) + "}"
    if isinstance(value, list | tuple):
        return "[" + ", ".join(map(toml, value)) + "]"
    if isinstance(value, str) and '"' in value and "'" not in value:
        return f"'{value}'"
    return json.dumps(value, ensure_ascii=False)


def table(foe, mends):
    numbers, actions = mended(foe, mends)
    lines = [f'["{foe.name}"]', f"numbers = {toml(numbers)}"]
    lines += [f"allowances = {toml(foe.allowances)}"] if foe.allowances else []
    lines += ["actions = [", *(f"    {toml(action)}," for action in actions), "]"]
    return "\n".join(lines) + "\n"


def monsters_file(texts, mends):
    records = [record for text in texts for _, record in BESTIARY.monsters(text)]
    foes = sorted(BESTIARY.read(record, "5e", lambda *_: None) for record in records)
    if strays := mends.keys() - {foe.name for foe in foes}:
        raise SystemExit(f"These are mended, and not in the source: {', '.join(sorted(strays))}")
    return "\n".join([HEADING, *(table(foe, dict(mends.get(foe.name, {}))) for foe in foes)])


if __name__ == "__main__":
    if not sys.argv[1:]:
        raise SystemExit(__doc__)
    sources = [Path(name).read_text("utf-8") for name in sys.argv[1:]]
    made = monsters_file(sources, tomllib.loads(MENDS.read_text("utf-8")))
    Path(book.__file__).with_name("monsters.toml").write_text(made, "utf-8")
