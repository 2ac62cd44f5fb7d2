"""Two campaigns that differ only in what is hidden. After each entry, all that players can get is the same in both.

In a line, `<a|b>` is `a` in one twin and `b` in the other, and a line that is empty in one is not played there.
Whichever twin has then written less is given secret notes, so that entry numbers and ids agree and need no mask.
Both have one clock. Only hashes, the keys of links, and the odds in an audit, are masked.

Hidden numbers can change what happens in the open, as when one foe's armour turns a blow that the other's does not.
Such a pair is dropped. That is judged from the GM's own replies, and never through the players' filter.

docs/reliability.md has the command for a long run.
"""

import json
import re
from collections import Counter
from contextlib import suppress
from difflib import unified_diff
from random import Random

from tests.gm import GM
from tests.history.onlooker import Guesses, Onlooker
from wyrdlog.app import as_seat, gm_requests
from wyrdlog.app.access.seats import seat_named
from wyrdlog.interfaces.web import commands, refusals
from wyrdlog.refusal import Refusal
from wyrdlog.wording import quoted

LURKER = "Lurker"
"""A foe whom nothing shows, and who is in the fights of the first twin alone."""
SECRET_EFFECTS = ("Curse", "Geas")
"""The titles that a script gives to secret effects on the party."""
MOVED_IN_SECRET = ("ac", "armour", "guard", "resistances")
"""What those may change on a sheet. A difference in one is never a reason to drop a pair."""
FROM_A_FOE = ("Dread", "Bane", "Poisoned")
"""What a foe gives the party with a save, whose target is therefore hidden."""
CONCEALING = ("concealed", "noted", "revealed", "totalled")
FALLS = ("died", "5e.fell", "5e.knocked-out", "aetherfall.collapsed", "fate.taken-out", "fate.conceded")
"""What the table sees happen to a foe."""
UNTOLD = ("effects-ran", "effects-left-to-time", "dependants-changed", "speed-used", "placed", "amounts-added")
UNTOLD += ("history.held", "history.sheet-restored", "aetherfall.counts-ran")
"""Events that are no outcome in themselves. If they differ, players must not be able to tell."""
HASHES = re.compile(r"\b[0-9a-f]{64}\b|\b[a-z]+(-[a-z]+){5}\b")
"""A hash in hexadecimal, or as the six words of a seal."""
ODDS = re.compile(
    r"""Going\ in(to\ entry\ \d+)?,\ [^\n<]*
    | \ only(?=\ \d)
    | (under\ |over\ )?[\d.]+%(\ ±\d+)?
    | \ *[█░]+\ +
    | (<p>)?It\ turned\ at[^\n<]*(</p>)?
    | ,\ and\ the\ chance\ of\ death\ after\ each\ step
    | <svg\ class="steps".*?</svg>
    | \ turning(?=")
    | "(death_chance|fall_chance|exact|margin|fraction|turning_point)":[^\n]*
    | "odds":\ \{.*?\}""",
    re.VERBOSE | re.DOTALL,
)


class Diverged(Exception):
    """What happened in the open is no longer the same in both."""


class Dice:
    """Replaces the program's random dice, and its clock.

    In one line all dice of a size fall alike, so that a hidden roll shifts no open one. A d20 falls high or low,
    so that a small difference in armour seldom matters.
    """

    seed, second = 0, 0

    def choice(self, faces):
        return Random(f"{self.seed} {len(faces)}").choice([2, 3, 18, 19, 19] if len(faces) == 20 else faces)


def versions_of(line):
    return [re.sub(r"<([^<>|]*)\|([^<>|]*)>", rf"\{side}", line).strip() for side in (1, 2)]


class Pair:
    """One ledger of each twin."""

    def __init__(self, folder, name, dice):
        self.gms = [GM(folder / f"{name}-{side}.wyrd") for side in "ab"]
        self.dice, self.lines = dice, []
        self.played = Counter()
        """How many lines of each verb were not refused."""
        self.hidden = set()
        """Entries that players have never seen, so a correction of one may have a different reason in each twin."""
        self.table, self.places = {}, []
        """The first twin's `show`, and its entries that are not corrections, as of the last look."""

    def close(self):
        for gm in self.gms:
            gm.client.close()

    def heads(self):
        return [gm.client.campaign.history.head for gm in self.gms]

    def play(self, line):
        """Gives each twin's reply, or None where the line was refused or empty."""
        self.lines.append(line)
        self.dice.seed, self.dice.second = self.dice.seed + 1, self.dice.second + 1
        replies = []
        for gm, own in zip(self.gms, versions_of(line), strict=True):
            try:
                replies.append(gm.reply(own).data() if own else None)
            except Refusal:
                replies.append(None)
        self.played[line.lstrip("<|").partition(" ")[0]] += any(replies)
        return replies

    def even_up(self):
        while gap := (heads := self.heads())[0] - heads[1]:
            self.play("<|note padding --secret>" if gap > 0 else "<note padding --secret|>")

    def refuse_if_diverged(self):
        tables, logs = ([gm.reply(line).data() for gm in self.gms] for line in ("show", "log --all"))
        self.table = tables[0]
        self.places = [entry["entry"] for entry in logs[0]["entries"] if "events" in entry]
        first, second = map(_outcome, tables, (log["entries"] for log in logs))
        lurking = {
            (event["who"], event["effect"])
            for entry in logs[0]["entries"]
            for event in entry.get("events", ())
            if (event.get("turn_name") == LURKER or event.get("unit") == "count") and not event["secret"]
        }
        if first != second or self.time_left(0, lurking) != self.time_left(1, lurking):
            raise Diverged(self.lines[-1])

    def time_left(self, side, effects):
        """What is given in the unseen foe's turn, or for so many counts, really does run down as that turn comes."""
        party = (who for who in self.gms[side].client.campaign.state.characters.values() if not who.npc)
        return [effect.left for who in party for key, effect in who.effects.items() if (who.id, key) in effects]


def _outcome(table, entries):
    """The party's sheets, the round, the turns; and what each entry did to the party, and how open rolls fell."""
    party = [_in_the_open(who) for who in table["characters"] if not who["npc"]]
    joined = [event for entry in entries for event in entry.get("events", ()) if event["type"] == "joined"]
    players = {event["who"]: event["name"] for event in joined if not event["npc"]}
    players |= {who["id"]: who["name"] for who in party}
    foes = {event["name"] for event in joined if event["npc"]}
    deeds = []
    for entry in entries:
        events, changes = entry.get("events", ()), entry.get("changes", {})
        done = [moved for name in players.values() if (moved := _moved_in_the_open(changes.get(name, {})))]
        if not any(event["type"] in CONCEALING and event["secret"] for event in events):
            told = (event for event in events if not (event.get("secret") or event["type"] in UNTOLD))
            done += filter(None, (_deed(event, players, foes) for event in told))
        deeds += [(entry["entry"], deed) for deed in done]
    lurker = [event["who"] for event in joined if event["name"] == LURKER]
    turns = [event["who"] for entry in entries for event in entry.get("events", ()) if event["type"] == "turn-began"]
    return party, table["clock"], table["round"], deeds, [id for id in turns if id not in lurker]


def _in_the_open(sheet):
    known = {key: value for key, value in sheet.items() if key not in MOVED_IN_SECRET}
    return known | {"effects": [title for title in sheet.get("effects") or () if title not in SECRET_EFFECTS]}


def _moved_in_the_open(changes):
    was, now = (_in_the_open({key: pair[side] for key, pair in changes.items()}) for side in (0, 1))
    return was != now and (was, now)


def _deed(event, players, foes):
    is_theirs, against = event["who"] in players, event.get("against")
    if "success" in event and (is_theirs or event.get("purpose") == "attack"):
        is_a_hazard = against and against not in (*foes, *players.values(), *FROM_A_FOE)
        target = event["target"] if is_a_hazard else None  # which is no secret
        return event["success"], event.get("critical"), bool(event.get("faces")), against, target
    if event["type"] == "noted":
        return event["text"]
    return (event["type"], event["who"]) if is_theirs or event["type"] in FALLS else None


def _asked(gm, player, line, request_key):
    seat = seat_named(player, gm.client.campaign.state)
    try:
        return json.dumps(commands.as_json(as_seat.play(gm.client, seat, line, request_key, "if_needed")), indent=1)
    except Refusal as refusal:
        return json.dumps(refusals.data_of(refusal, has_bar=False), indent=1)


class Twins:
    def __init__(self, folder, random, dice, script, counts: Counter, share: float):
        """`share` is how many of the questions are asked after each entry. The last entry gets them all."""
        self.folder, self.random, self.dice, self.script = folder, random, dice, script
        self.counts, self.share = counts, share
        self.curiosity = Random(random.random())
        """Draws the questions, so that a pair plays the same however many are asked."""
        self.pair, self.onlookers = Pair(folder, "table", dice), []
        for line in script.opening:
            assert any(self.pair.play(line)), line
            self.pair.even_up()
        self.pair.refuse_if_diverged()
        self.opening = self.pair.heads()[0]
        self.onlookers = [Onlooker(gm, script.players) for gm in self.pair.gms]

    def close(self):
        self.counts.update({verb: self.pair.played[verb] for verb in ("use", "react")})
        for each in (self.pair, *self.onlookers):
            each.close()

    def run(self, steps):
        for _ in range(steps):
            self.counts["steps"] += 1
            self.step(self.pair)
        self.compare(1)

    # Steps

    def step(self, pair):
        for who in pair.table["characters"]:
            if who["status"] == "dead" and not who["npc"] and self.random.random() < 0.25:  # or most lines are refused
                self.write(pair, f"adjust {who['name']} status=alive")
        weights = {self.play: 10, self.hide: 5, self.take_turns: 3, self.correct: 7, self.dispute: 1}
        if pair is self.pair:
            weights |= {self.take_a_seat: 4, self.merge: 1}
        self.random.choices(list(weights), list(weights.values()))[0](pair)

    def write(self, pair, line):
        replies = pair.play(line)
        self.settle(pair)
        return replies

    def settle(self, pair):
        """The twins are compared before they are evened up, so a hidden entry must also be the same as none."""
        pair.refuse_if_diverged()
        if pair is self.pair:
            self.compare(self.share)
        pair.even_up()

    def play(self, pair):
        """Lines joined by `&` are one slip and its taking back, which no one sees apart. N is the first's number."""
        for lines in self.script.open(self.random).split("; "):
            number = pair.heads()[0] + 1
            for line in lines.split(" & "):
                if not any(pair.play(re.sub(r"\bN\b", str(number), line))):
                    break
            self.settle(pair)
            if " & " in lines:  # or the next bare `undo` or `redo` would bring the slip into the open
                self.write(pair, "note meanwhile")

    def hide(self, pair):
        first = pair.heads()[0] + 1
        self.write(pair, f"{self.script.hidden(self.random)} --why <hush|shush> --by <Ears|Eyes>")
        pair.hidden.update(range(first, pair.heads()[0] + 1))

    def take_turns(self, pair):
        if not pair.table["round"]:
            self.write(pair, self.script.fight(self.random))
        for player in self.script.players:  # whoever has the turn asks to end it, and waits while the GM goes on
            if pair is self.pair:
                key = f"turn {len(pair.lines)}"
                self.check((player, "next"), *(_asked(gm, player, "next", key) for gm in pair.gms))
        for _ in range(self.random.randint(1, 3)):
            first, _ = pair.play("<next|>")
            if first and first["turn"] == LURKER and "count" in first:
                # The counts before its turn really pass. A `wait` or a latecomer in it would change the true order.
                with suppress(Diverged):
                    self.settle(pair)
                pair.even_up()
                first, _ = pair.play("<next|>")
            if first and first["turn"] != LURKER:
                self.dice.seed, self.dice.second = self.dice.seed - 1, self.dice.second - 1
                pair.play("<|next>")
            self.settle(pair)

    def entry(self, pair):
        """An entry to correct: mostly a recent line of play, and now and then any at all.

        It is never the unseen foe's turn. To strike that would take a turn's end, or its counts, from one twin alone.
        """
        recent = [number for number in pair.places if number > self.opening][-12:]
        is_recent = recent and self.random.random() < 0.85
        number = self.random.choice(recent) if is_recent else self.random.randint(2, pair.heads()[0])
        first, second = (gm.client.campaign.store.entry(number).verb == "next" for gm in pair.gms)
        return number if first == second else self.entry(pair)

    def correct(self, pair):
        random, number = self.random, self.entry(pair)
        command = self.script.command(random) if random.random() < 0.6 else ""
        forms = {
            "undo": 2,
            "redo": 1,
            f"undo {number}": 5,
            f"undo {number} {self.entry(pair)}": 1,
            f"redo {number}": 1,
            f'amend {number} "{command or self.script.hidden(random, in_both=True)}"': 2,
            f"amend {number} {random.choice(['--secret', '--bonus 20', '--bonus -20', '--die 1=2'])}": 2,
            f'insert {number} "{command or self.script.hidden(random)}"': 4,
            self.script.restat(random): 2,
        }
        line = random.choices(list(forms), list(forms.values()))[0]
        verb, *rest = line.split()
        is_hidden = rest[:1] == [str(number)] and (not command if verb == "insert" else number in pair.hidden)
        scopes = [f"--only {random.choice(self.script.cast)}", f"--until {random.randint(number, pair.heads()[0])}"]
        options = f"{random.choice(['', '', *scopes])} --roll-owed" if rest else ""
        reply, _ = self.write(pair, f"{line} {options} --why {'<hush|shush>' if is_hidden else 'ruled'}")
        self.counts["holds"] += bool(reply and reply.get("held"))
        if verb == "amend":
            pair.hidden.discard(int(rest[0]))
        if reply and rest and random.random() < 0.3:
            self.write(
                pair,
                random.choice(["undo", f"undo {reply['entry']} --roll-owed", f"lift {reply['entry']} --roll-owed"]),
            )

    def dispute(self, pair):
        number = self.entry(pair)
        reason = f"--why {'<hush|shush>' if number in pair.hidden else 'unfair'}"
        self.write(pair, f"dispute {number} {reason}")
        if self.random.random() < 0.6:
            self.write(pair, f"{self.random.choice(['uphold', 'undo'])} {number} {reason}")

    def take_a_seat(self, pair):
        """A line that begins with `?` may go to the GM as a request. Any before it in its row is the GM's."""
        player, drawn = self.script.seated(self.random)
        *setting, line = drawn.split("; ")
        for own in setting:
            self.write(pair, own)
        line = re.sub(r"\bN\b", str(pair.heads()[0] if setting else self.entry(pair)), line)
        pair.lines.append(f"# {player}'s seat: {line}")
        question = "request", player, "/api/command", line
        if line.startswith("?"):
            answers = [_asked(gm, player, line[1:], f"key {len(pair.lines)}") for gm in pair.gms]
        else:
            answers = [onlooker.ask(*question) for onlooker in self.onlookers]
        pair.refuse_if_diverged()
        self.check(question, *answers)
        self.settle(pair)
        if line != "?next" and (request := line.startswith("?") and json.loads(answers[0]).get("request")):
            self.answer(pair, request)

    def answer(self, pair, request):
        self.counts["requests"] += 1
        accepted = []
        for gm in pair.gms:
            with suppress(Refusal):
                accepted.append(gm_requests.accept(gm.client, request))
            gm_requests.decline(gm.client, request)
        if len(accepted) == 1:
            raise Diverged(pair.lines[-1])
        self.settle(pair)

    def merge(self, pair):
        name = f"laptop-{pair.heads()[0]}-{self.dice.second}"
        files = "<{}|{}>".format(*(quoted(str(self.folder / f"{name}-{side}.wyrd")) for side in "ab"))
        assert all(pair.play(f"backup {files}"))
        laptop = Pair(self.folder, name, self.dice)
        laptop.hidden, laptop.table, laptop.places = set(pair.hidden), pair.table, pair.places
        try:
            for _ in range(self.random.randint(2, 5)):
                self.step(laptop)
        finally:
            laptop.close()
        pair.lines += [f"# on the laptop: {line}" for line in laptop.lines]
        for _ in range(self.random.randint(0, 2)):
            self.random.choice([self.play, self.hide, self.correct])(pair)
        line = f"merge {files} --roll-owed"
        replies = pair.play(line)
        if not any(replies):
            replies = pair.play(f"{line} --prefer {self.random.choice(['ours', 'theirs'])}")
        pair.hidden.clear()  # the laptop may have amended some into the open
        self.counts["merges"] += all(replies)
        self.settle(pair)

    # Comparing

    def compare(self, share):
        head = max(self.pair.heads())
        ids = [who["id"] for who in self.pair.table["characters"]]
        entries = [*range(max(1, head - 6), head + 2), self.curiosity.randint(1, head)]
        guesses = Guesses(self.script.names, ids, entries, self.script.words, self.script.things, self.script.scenes)
        questions = list(self.onlookers[0].questions(self.curiosity, guesses))
        chosen = self.curiosity.sample(questions, round(share * len(questions)))
        seat = self.curiosity.choice(self.script.players)
        for question in [("type", "log --all --players"), ("request", seat, "/seat"), *chosen]:
            self.check(question, *(onlooker.ask(*question) for onlooker in self.onlookers))

    def check(self, question, first, second):
        self.counts["comparisons"] += 1
        first, second = HASHES.sub("HASH", first), HASHES.sub("HASH", second)
        if first != second and re.search("death_chance|chance of dying", first):
            self.counts["with odds masked"] += 1
            first, second = ODDS.sub("", first), ODDS.sub("", second)
        if first != second:
            difference = list(
                unified_diff(first.splitlines(), second.splitlines(), "one twin", "the other", n=6, lineterm="")
            )
            history = self.pair.lines[len(self.script.opening) :]
            raise AssertionError(
                "\n".join([*history, f"Players can tell the twins apart by {json.dumps(question)}:", *difference[:60]])
            )
