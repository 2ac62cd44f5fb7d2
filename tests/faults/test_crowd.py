"""Eight processes record hits while others undo, correct and read."""

import json
from collections import Counter
from random import Random
from time import monotonic, sleep

from tests.faults.children import FORK, Child
from tests.faults.scale import scaled
from tests.gm import GM
from wyrdlog.ledger import backends
from wyrdlog.refusal import Refusal

WRITERS, HITS = 8, scaled(12, 250)
FULL = 40
"""Ann's hit points. So few that hits and heals keep meeting a bound, and so depend on what came before."""


def write(address, name):
    """Gives the hash of each entry that was acknowledged, and the longest that a line took."""
    gm, random, acknowledged, longest = GM(address, author=name), Random(name), [], 0
    for hit in range(HITS):
        for line in [f"hit Ann {random.randint(1, 9)}", *[f"heal Ann {random.randint(5, 35)}"] * (hit % 4 == 3)]:
            began = monotonic()
            reply = gm.play(line)
            longest = max(longest, monotonic() - began)
            acknowledged.append((reply["entry"], reply["head"]))
    return acknowledged, longest


def correct(address, name, done):
    gm, random, acknowledged = GM(address, author=name), Random(name), []
    while not (acknowledged and done.is_set()):
        head = gm.client.campaign.history.head
        place, hit = random.randint(max(3, head - 60), head), f"hit Ann {random.randint(1, 9)}"
        line = random.choice(["undo", f"undo {place}", f"amend {place} {hit}", f"insert {place} {hit}"])
        try:
            reply = gm.play(line)
            acknowledged.append((reply["entry"], reply["head"]))
        except Refusal as refusal:
            assert any(why in refusal.cause for why in ("correction", "already", "struck", "corrected again")), refusal
    return acknowledged


def read(address, done):
    """Gives Ann's hit points as they were seen, with the heads before and after each look."""
    gm, seen = GM(address), []
    while not (seen and done.is_set()):
        before = gm.client.campaign.store.head().number
        seen.append((before, gm.sheet("Ann")["hp"], gm.client.campaign.store.head().number))
        gm.play("log -n 5\nstats")
        assert gm.play("verify")["healed"] is False
    return seen


def hit_points_at_each_head(entries):
    """By plain arithmetic on the stored JSON. Asserts that every hit and heal was decided on the story before it."""
    history, originals, hp_at = {}, {}, {2: FULL}
    for entry in entries:
        events = json.loads(entry.events)
        if not entry.corrects:
            events = [{"t": "history.rewritten", "path": [entry.number], "standing": "stands", **entry._asdict()}]
        for event in events:
            if event["t"] == "history.rewritten":
                place = event["path"][-1]
                amount, [outcome] = int(json.loads(event["command"])["amount"]), json.loads(event["events"])
                asked, moved = (-amount, -outcome["lost"]) if "lost" in outcome else (amount, outcome["amount"])
                history[place] = ((*event["path"], float("inf")), event["standing"] == "stands", asked, moved)
                originals[place, entry.number] = history[place]
            elif event["t"] == "history.restored":
                history[event["place"]] = originals[event["place"], event["origin"]]
            elif event["t"] == "history.withdrawn":
                position, _, asked, moved = history[event["place"]]
                history[event["place"]] = originals[event["place"], entry.number] = (position, False, asked, moved)
        hp = FULL
        for position, stands, asked, moved in sorted(history.values()):
            if stands:
                assert hp + moved == min(FULL, max(0, hp + asked)), f"{position} is stale as of entry {entry.number}"
                hp += moved
        hp_at[entry.number] = hp
    return hp_at


def test_every_acknowledged_entry_is_there_once_and_decided_on_the_state_before_it(any_gm):
    gm, done = any_gm, FORK.Event()
    gm.play(f"init Crowd --game freeform\nadd Ann hp={FULL}" + "\nhit Ann 1" * 20)
    opening = gm.play("verify")["entries"]
    gm.client.close()

    began = monotonic()
    correctors = [Child(correct, gm.address, name, done) for name in ("Cy", "Di")]
    readers = [Child(read, gm.address, done) for _ in range(2)]
    try:
        written = [child.result() for child in [Child(write, gm.address, f"W{n}") for n in range(WRITERS)]]
    finally:
        done.set()
    corrections = [entry for child in correctors for entry in child.result()]
    seen = [look for child in readers for look in child.result()]
    seconds = monotonic() - began

    head = gm.play("verify")["entries"]
    entries = list(gm.client.campaign.store.entries(3, head))
    acknowledged = sorted([*corrections, *(entry for each, _ in written for entry in each)])
    assert [number for number, _ in acknowledged] == list(range(opening + 1, head + 1))
    assert acknowledged == [(entry.number, entry.hash.hex()) for entry in entries if entry.number > opening]
    hits = Counter(entry.author for entry in entries if entry.verb == "freeform.hit" and entry.number > opening)
    assert hits == {f"W{n}": HITS for n in range(WRITERS)}
    hp_at = hit_points_at_each_head(entries)
    gm.has("Ann", hp=hp_at[head])
    assert all(hp in [hp_at[at] for at in range(before, after + 1)] for before, hp, after in seen)
    print(
        f"\n{head:,} entries, {len(corrections):,} corrections, {len(seen):,} rounds of reading, {seconds:.0f} s; "
        f"the slowest line took {max(longest for _, longest in written):.2f} s"
    )


def test_a_writer_waits_for_as_long_as_others_keep_committing(gm, monkeypatch):
    gm.play("init Queue --game freeform\nadd Ann hp=9")
    gm.client.close()
    monkeypatch.setattr(backends, "LOCK_WAIT_SECONDS", 1)
    holding, served = FORK.Event(), FORK.Event()

    def hog():
        other, until = GM(gm.address), monotonic() + 2
        while monotonic() < until and not served.is_set():
            with other.client.all_or_nothing():
                other.play("note again")
                holding.set()
                sleep(0.1)

    child = Child(hog)
    assert holding.wait(60)
    gm.play("hit Ann 1")
    served.set()
    child.result()
    gm.has("Ann", hp=8)
