"""Three of the oracle's machines, which play apart and merge at random. Each merge is held to docs/merging.md.

A write is known in every copy by its reason, which no other has. So nothing here rests on how the product tells
them apart. At the end every copy is brought up to date, and all must have the same sheets.
"""

import re
import shutil
from collections import Counter
from contextlib import closing
from copy import copy
from itertools import count

from tests.gm import GM
from tests.history.oracle import REPORTED, STEPS_A_CAMPAIGN, Machine
from wyrdlog.ledger.events import conceals
from wyrdlog.ledger.events.codec import decode
from wyrdlog.refusal import Refusal, Unreadable
from wyrdlog.rules.command import Choice
from wyrdlog.rules.command_codec import load, parts_of
from wyrdlog.rules.corrections.correction import lines_of
from wyrdlog.rules.dice import keyed
from wyrdlog.rules.fields import Kind, Ref, fields_of
from wyrdlog.wording import quoted

NAMING = (Kind.NAMES, Kind.NAME, Kind.SOURCE, Kind.ITEM, Kind.RENAMING)
WITH_IDS = ("fallen", "payers", "to", "passed", "passed_later", "fighters", "inherited", "turn_of", "ends", "withdrawn")
BESIDE_IDS = ("sides", "totals", "moves")
"""Fields of tuples that each begin with an id, or several. The rest may be a title that looks like one."""
MAY_CHANGE = {"add": ("name", "first", "npc")}
"""A newcomer makes room for a namesake, and may have to stay hidden."""


class Copies:
    def __init__(self, first, folder):
        self.random, self.folder, self.counts = first.random, folder, first.counts
        self.machines = [first]
        self.dropped = set()
        """The reasons of the writes that a merge has reported dropping, in any copy."""

    def step(self):
        if len(self.machines) < 3 and self.random.random() < 1 / 6:
            self.machines.append(self.parted_from(self.random.choice(self.machines)))
        if len(self.machines) > 1 and self.random.random() < 1 / 6:
            self.merge(*self.random.sample(self.machines, 2))
        else:
            self.random.choice(self.machines).step()

    def copied(self, machine):
        """A file to merge from: a SQLite ledger's own file, or an export of a PostgreSQL one."""
        path = str(self.folder / f"{len(list(self.folder.iterdir()))}.wyrd")
        if machine.gm.address.endswith(".wyrd"):
            return shutil.copy(machine.gm.address, path)
        machine.gm.play(f"export {quoted(path + '.jsonl')}")
        with closing((restored := GM(path)).client):
            restored.play(f"import {quoted(path + '.jsonl')}")
        return path

    def parted_from(self, machine):
        other = copy(machine)
        other.gm = GM(self.copied(machine), author=f"GM {len(list(self.folder.iterdir()))}")
        for name in ("undoable", "redoable", "ever_rolled", "as_recorded", "holds", "replaced"):
            setattr(other, name, copy(getattr(machine, name)))
        return other

    def merge(self, ours, theirs):
        """Merge, and answer each refusal as its hint says. Returns whether `ours` then has all of `theirs`."""
        line = f"merge {quoted(self.copied(theirs))}"
        while True:
            head = ours.campaign.store.head()
            try:
                dry_run = ours.gm.play(f"{line} --dry-run")
                assert ours.campaign.store.head() == head
                before = View(ours)
                done = ours.say(f"{line} --roll-owed")
                break
            except Choice:
                assert "--prefer" not in line
                line += f" --prefer {self.random.choice(['ours', 'theirs'])}"
                self.counts["conflict"] += 1
            except Refusal as refusal:
                assert not isinstance(refusal, Unreadable)
                assert ours.campaign.store.head() == head
                if "replace this file" in refusal.hint:
                    return self.replace(ours, theirs)
                self.counts["merge refused"] += 1
                if not self.lifted(ours, refusal):
                    return False
        self.counts["merge"] += 1
        if done["entry"] is not None:
            if not dry_run["owed"]:
                assert all(dry_run[key] == done[key] for key in (*REPORTED, "merged", "dropped"))
            ours.gm.play(f"log --entry {done['entry']}")
            self.take_in(ours, theirs, before, done, line)
            ours.check()
        else:
            assert View(theirs).places.keys() <= before.places.keys()
        if all(had <= theirs.edits.get(place, set()) for place, had in before.edits.items()):
            assert sheets(ours.gm) == sheets(theirs.gm)
        again = ours.gm.play(line.partition(" --prefer")[0])
        assert (again["merged"], again["entry"]) == (0, None)
        return True

    def lifted(self, machine, refusal):
        if not (found := re.search(r"`wyrdlog lift (\d+)`", refusal.hint)):
            return False
        try:
            machine.lift(int(found[1]))
        except Refusal:
            return False
        machine.check()
        return True

    def replace(self, ours, theirs):
        """Replace our ledger with theirs, as a refused merge advises, and check that nothing is lost."""
        self.counts["replaced"] += 1
        mine, other = View(ours), View(theirs)
        assert mine.places.keys() <= other.places.keys()
        ours.check_at_the_end()
        ours.gm.client.close()
        self.machines[self.machines.index(ours)] = self.parted_from(theirs)
        return True

    def take_in(self, ours, theirs, before, done, line):
        there, head = View(theirs), before.head
        self.dropped |= {(ours if one["copy"] == "ours" else theirs).reason_of(one["entry"]) for one in done["dropped"]}
        latest = ours.latest_versions()
        new = {place: ours.reason_of(place) for place in latest if place > head}

        # Each write comes once, after ours, in their order, and word for word.
        assert sorted(new.values()) == sorted(there.places.keys() - before.places.keys())
        assert [place for place in latest if place <= head] == [told.number for told in ours.history]
        at_the_end = [reason for place, reason in new.items() if latest[place].root == place]
        assert at_the_end == [reason for reason in there.places if reason in at_the_end]
        for place, reason in new.items():
            mine, other = ours.campaign.store.entry(place), theirs.campaign.store.entry(there.places[reason])
            assert (mine.author, mine.at) == (other.author, other.at)
        assert ours.gm.play(f"verify --head {theirs.campaign.store.head().hash.hex()}")["ok"]

        # All of it is played, or the report names it.
        now = View(ours)
        for reason, place in now.places.items():
            was_lapsed = place <= head and before.versions[place].standing == "lapsed"
            if latest[place].standing == "lapsed" and not was_lapsed:
                assert place in done["lapsed"] and done["reasons"][str(place)]
            self.check_edit(reason, before, there, now, line)
            if any(view.was_ever_secret(reason) for view in (before, there)):
                assert now.was_ever_secret(reason)
            self.take_dice(ours, theirs, there, now, reason)

        ruled = [place for place in latest if place <= head and latest[place].ruled != before.versions[place].ruled]
        edits = ours.edits
        ours.became([ours.told(place)._replace(is_out=version.is_out) for place, version in latest.items()], ruled)
        brought = {reason: had - edits.get(reason, set()) for reason, had in theirs.edits.items()}
        ours.edits = edits
        ours.have_merged(ours.brought | {done["entry"]: brought})

    def check_edit(self, reason, before, there, now, line):
        """A merged place must be as in the copy that knew all its edits or, if neither did, as in one of the two."""
        mine, other = (view.edits.get(reason, set()) for view in (before, there))
        is_ruled_in_both = bool(mine & other)
        mine, other = (had if reason in view.places else set() for had, view in ((mine, before), (other, there)))
        if (mine | other) & self.dropped:
            allowed = [*before.every_edit(reason), *there.every_edit(reason), None]
        elif is_ruled_in_both and not (reason in before.places and reason in there.places):
            allowed = [before.last_edit(reason), there.last_edit(reason)]  # one has since undone the merge it came by
        elif other <= mine:
            allowed = [before.edit(reason)]
        elif mine <= other:
            allowed = [there.edit(reason)]
        else:
            allowed = [before.edit(reason), there.edit(reason)]
        assert now.as_meant_here(now.edit(reason)) in map(now.as_meant_here, allowed), reason

    def take_dice(self, ours, theirs, there, now, reason):
        """No die that either copy has rolled is rolled again, whether or not it is needed yet."""
        place, other = now.places[reason], there.places.get(reason)
        crossed = {there.key_in(now, key): die for key, die in theirs.ever_rolled.get(other, {}).items()}
        undone = [at for at in ours.ever_rolled if at != place and now.reasons[at] == reason]
        crossed = {now.key_in(now, key): die for at in undone for key, die in ours.ever_rolled[at].items()} | crossed
        known = crossed | ours.ever_rolled.get(place, {})
        faces = {there.key_in(now, key): faces for key, faces in there.faces(other).items()}
        mine = now.faces(place, now.head_before_the_merge)
        for key, die in keyed(decode(now.versions[place].events)).items():
            assert key not in known or die.face in {known[key].face, *faces.get(key, ()), *mine.get(key, ())}, reason
            known[key] = die
        ours.ever_rolled[place] = known

    def bring_up_to_date(self):
        others = range(1, len(self.machines))
        for ours, theirs in [*((0, other) for other in others), *((other, 0) for other in others)] * 2:
            if not self.merge(self.machines[ours], self.machines[theirs]):
                return
        assert all(sheets(machine.gm) == sheets(self.machines[0].gm) for machine in self.machines)
        self.counts["brought up to date"] += 1


class View:
    """One copy at one moment, in terms that mean the same in every copy."""

    def __init__(self, machine):
        self.history, self.edits, self.versions = machine.campaign.history, machine.edits, machine.latest_versions()
        self.head = self.history.head
        self.head_before_the_merge = max(machine.as_recorded, default=0)
        self.reasons = {entry.number: entry.why for entry in self.history.store.entries(1, self.head)}
        merges = (entry for entry in self.history.store.entries(1, self.head_before_the_merge) if entry.verb == "merge")
        gone = {line for merge in merges if merge.number not in machine.brought for line in lines_of(merge)}
        self.places = {self.reasons[place]: place for place in sorted(self.versions.keys() - gone)}
        """Each place by its reason. Those that an undone merge brought are left out, and may come again."""

    def portable(self, text):
        return re.sub(r"\d+(?=\.\d)", lambda found: self.reasons.get(int(found[0]), "?"), text)

    def as_meant_here(self, edit):
        """An edit as text. Someone who came only by an undone merge has no id here, so a line on them names no one."""
        return re.sub(r"\bw\d+(?=\.\d)", lambda found: found[0] if found[0] in self.places else "?", repr(edit))

    def key_in(self, other, key):
        """A die's key in another copy. An entry that some copy on the way has lacked is 0 from then on."""

        def number(found):
            return str(int(found[0]) and other.places.get(self.reasons[int(found[0])], 0))

        return key._make(re.sub(r"\d+(?=\.\d)|(?<=entry )\d+", number, p) if isinstance(p, str) else p for p in key)

    def known(self, place):
        return self.history.place(place).versions if place else []

    def faces(self, place, head=None):
        found = {}
        for version in self.known(place):
            for key, die in keyed(decode(version.events)).items() if version.entry <= (head or self.head) else ():
                found.setdefault(key, set()).add(die.face)
        return found

    def was_ever_secret(self, reason):
        return any(conceals(decode(version.events)) for version in self.known(self.places.get(reason)))

    def edit(self, reason):
        return self.said_by(self.versions[self.places[reason]])

    def last_edit(self, reason):
        """The same, or for a place that an undone merge brought, as it was just before that was undone."""
        if reason in self.places:
            return self.edit(reason)
        known = self.known(max(place for place in self.versions if self.reasons[place] == reason))
        return self.said_by(next((one for one in reversed(known) if one.standing != "undone"), known[-1]))

    def every_edit(self, reason):
        return [self.said_by(version) for version in self.known(self.places.get(reason))]

    def said_by(self, version):
        """A version's words and the ids that it names, or nothing if it is struck or undone."""
        if version.is_out:
            return None
        found = []
        for command in parts_of(load(version.verb, version.command)):
            found += [command.tag, *(self.portable(repr(getattr(command, name, ""))) for name in WITH_IDS)]
            for name in BESIDE_IDS:
                found += [(self.portable(repr(ids)), *rest) for ids, *rest in getattr(command, name, ())]
            for field in fields_of(type(command)):
                value, kind = getattr(command, field.name), field.spelling.kind
                if kind is Kind.ENTRY:
                    found.append(self.reasons[value])
                elif kind in NAMING:
                    values = [value] if isinstance(value, str | Ref | None) else value
                    found += [
                        (self.portable(v.id), v.name) if isinstance(v, Ref) else self.portable(v or "") for v in values
                    ]
                elif field.name not in ("secret", *BESIDE_IDS, *MAY_CHANGE.get(command.tag, ())):
                    found.append(value)
        return found


def sheets(gm):
    """Every sheet, unordered, since the order depends on which copy came first."""
    return {
        who["name"]: {
            key: sorted(map(repr, value)) if isinstance(value, list) else value
            for key, value in who.items()
            if key not in ("id", "succeeds")
        }
        for who in gm.play("show")["characters"]
    }


def run(gm, random, opening, lines, folder, lines_before=0):
    """Play and merge three copies, and return how often each kind of thing happened."""
    first = Machine(gm, random, lines, (f"w{number}" for number in count()))
    first.open_with(opening, lines_before)
    copies = Copies(first, folder)
    try:
        for _ in range(STEPS_A_CAMPAIGN):
            copies.step()
        copies.bring_up_to_date()
        for machine in copies.machines:
            machine.check_at_the_end()
    finally:
        for machine in copies.machines:
            machine.gm.client.close()
    return Counter(copies.counts)
