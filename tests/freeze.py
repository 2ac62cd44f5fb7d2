"""Freezes a ledger for `test_frozen.py`: `python -m tests.freeze LEDGER NAME`. It replaces nothing."""

import json
import sys
from collections import defaultdict

from tests.gm import GM, ROOT

FROZEN = ROOT / "tests" / "frozen"
ABSENT = "(absent)"  # for a key that a sheet has only at times, such as what is drained


def facts_of(table):
    """A reply of `show`, as each sheet by its id, and the rest under `table`."""
    sheets = {sheet["id"]: sheet for sheet in table["characters"]}
    return {"table": table | {"characters": list(sheets)}} | sheets


def moments(gm):
    """A `show` at every entry, corrected and as recorded, each with what it answers differently from the last."""
    known, entries = defaultdict(dict), gm.play("verify")["entries"]
    for option in ("", " --as-recorded"):
        for number in range(1, entries + 1):
            line, changes = f"show --at {number}{option}", {}
            for id, facts in facts_of(gm.play(line)).items():
                now = dict.fromkeys(known[id], ABSENT) | facts
                if changed := {key: value for key, value in now.items() if known[id].get(key, ABSENT) != value}:
                    changes[id] = changed
                known[id] = now
            yield [line, changes]


def freeze(ledger, name):
    gm, stem = GM(ledger), FROZEN / name
    gm.play(f'backup "{stem}.wyrd"\nexport "{stem}.jsonl"')
    sheets = ",\n".join(map(json.dumps, gm.play("show")["characters"]))
    with (FROZEN / f"{name}.sheets.json").open("x", encoding="utf-8") as file:
        file.write(f"[\n{sheets}\n]\n")
    with (FROZEN / f"{name}.moments.jsonl").open("x", encoding="utf-8") as file:
        file.writelines(json.dumps(moment, separators=(",", ":")) + "\n" for moment in moments(gm))
    print(f'Add to HEADS: "{name}": "{gm.play("verify")["head"]}"')


if __name__ == "__main__":
    freeze(*sys.argv[1:])
