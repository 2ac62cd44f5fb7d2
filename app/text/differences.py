"""How one sheet differs from another, in a sentence or two to read aloud, or as data.

It goes by the kind of each fact, so a new game needs to do nothing. `Text.terms` gives better words where it has them.

    a number or text    has Vitality 4 instead of 0
    yes or no           is no longer immobilised
    a list              has the aspect "Brave"
    an object           each of its keys, in the same way
"""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from wyrdlog.app.text.actions import in_full
from wyrdlog.ledger.duration import spoken
from wyrdlog.projections.character import Character, Effect
from wyrdlog.projections.state import State
from wyrdlog.rules.common.effects.text import NO_END, doing, until
from wyrdlog.rules.game import game_of, text_of
from wyrdlog.wording import condition_name, counted, is_an_adjective, listed, with_the

TERMS = {
    "name": "is called {}",
    "npc": "is an NPC",
    "player": "is played by {}",
    "succeeds": "is the successor of {}",
    "game": "is a character of {}",
    "consequences": 'has the {severity} consequence "{text}"{recovering}',
    "attacks": 'has the attack "{}"',
    "actions": 'has the action "{}"',
    "conditions": "is {Titled}",
    "effects": "has {}",
}
WORDED_APART = ("id", "status", "life", "items", "item_counts", "counts")
"""Keys that `_changed` skips, since they have wording of their own."""
MOST_CLAUSES = 30

VERBS = ("has", "is", "is no longer", "no longer has")
_OPPOSITE = {"has": "no longer has", "is": "is no longer"}

Changes = dict[str, tuple[Any, Any]]


class Clause(NamedTuple):
    """One difference, such as ("has", "Vitality 4 instead of 0")."""

    verb: str
    rest: str
    compares: bool = False
    """Whether it ends with "instead of" and the old value."""

    def text(self, now: str = "") -> str:
        """The clause in words, with `now` where it belongs: "is now Prone", "now has Doom 3"."""
        if self.verb in _OPPOSITE.values():
            now = ""
        return f"is {now}{self.rest}" if self.verb == "is" else f"{now}{self.verb} {self.rest}"

    def denied(self) -> "Clause":
        return Clause(_OPPOSITE[self.verb], self.rest)

    def instead_of(self, was: object) -> "Clause":
        return Clause(self.verb, f"{self.rest} instead of {was}", compares=True)


def fate_of(who: Character | None) -> str:
    """One word for how a character stands: absent, living, dead or lost."""
    return "absent" if who is None else who.status if who.dead else "living"


def differing(before: State, after: State) -> list[str]:
    """The ids of the characters whose sheets may differ between two states."""
    if before.rules == after.rules:
        return list(before.characters.ids_differing_from(after.characters))
    return list({**before.characters, **after.characters})


def difference(id: str, before: State, after: State) -> str:
    """How one character differs between two states, or "" if not at all."""
    return " ".join(sentences(id, before, after))


def sentences(id: str, before: State, after: State, now: str = "", with_fate: bool = True) -> list[str]:
    """The sentences of a `difference`. Without the fate, they leave out who lives or dies, for a story to tell.

    `now` is a word to stress the change with, as in "Mira now has Vitality 4".
    """
    old, new = before.characters.get(id), after.characters.get(id)
    if not (old and new):
        if new and with_fate:
            return [f"{new.name} is {now}in play{f', and {new.status}' if new.dead else ''}."]
        return [f"{old.name} is no longer in play."] if old and with_fate else []
    if new.dead and not (old.dead and with_fate):  # nothing else about them matters
        return [f"{old.name} is {now}{new.status}."] if with_fate else []
    if old.is_bare != new.is_bare:
        return [f"{old.name} {'no longer has' if new.is_bare else f'{now}has'} a sheet."]
    clauses = list(_clauses(old, new, before, after))
    if old.life != new.life and with_fate:
        clauses.append(_past_lives(old.life - 1, new.life - 1))
    figures = [clause.rest for clause in clauses if clause.compares and clause.verb == "has"]
    others = list(_combined(clauses))
    has = listed(figures, most=MOST_CLAUSES)
    if fate_of(old) != fate_of(new) and with_fate:
        fate = f"is {now}{new.status}" if new.dead else "lives" if now else "is alive"
        opening = f"{fate}, with {has}" if has else fate
    elif has:
        opening = f"{now}has {has}"
    elif others:
        opening = others.pop(0).text(now)
    else:
        return []
    is_long = len(figures) > 2 or len(others) > 1 or any(clause.verb == "has" for clause in others)
    phrases = [clause.text() for clause in others]
    if figures and others and is_long:
        return [f"{old.name} {opening}.", f"{old.name} {_joined(phrases)}."]
    return [f"{old.name} {_joined([opening, *phrases])}."]


def _past_lives(was: int, now: int) -> Clause:
    """How often someone has come back to life, which is what the number of their life counts."""
    return Clause("has", counted(now, "past life", "past lives")).instead_of(was)


def _combined(clauses: Sequence[Clause]) -> Iterator[Clause]:
    """All but the figures, joined where they share a verb. A comparison stays alone, or it would seem to run on."""
    for verb in VERBS:
        if rests := [clause.rest for clause in clauses if clause.verb == verb and not clause.compares]:
            yield Clause(verb, listed(rests, "and" if verb in _OPPOSITE else "or", MOST_CLAUSES))
    yield from (clause for clause in clauses if clause.compares and clause.verb != "has")


def _joined(phrases: Sequence[str]) -> str:
    *first, last = phrases
    return ("; " if len(first) > 1 else ", ").join([*first, f"and {last}"]) if first else last


def _clauses(old: Character, new: Character, before: State, after: State) -> Iterator[Clause]:
    if not new.dead and old.status != new.status:
        if new.status != "alive":
            yield Clause("is", status_in_words(new))
        elif not old.dead:
            yield Clause("is no longer", status_in_words(old))
    yield from _gear(old, new)
    yield from _effects(old, new)
    was, now, text = _facts(old, before), _facts(new, after), text_of(new)
    yield from _recoveries(was["consequences"], now["consequences"])
    gauges = {gauge.label.lower(): f"has {gauge.label} {{}}" for gauge in new.gauges(after.rules)}
    terms = gauges | {f"max_{key}": term.replace("has ", "has maximum ", 1) for key, term in gauges.items()}
    terms |= {**TERMS, **text.terms}
    left_out = {*WORDED_APART, *text.restated}
    if new.dead:
        left_out.add("conditions")
    for key in sorted(was | now, key=lambda key: key not in terms):
        if old.dead and not new.dead and not now.get(key) and key not in gauges:
            continue  # what only the dead had, such as failed death saves, goes without saying
        is_full = all(f"max_{key}" in facts and facts.get(key) == facts[f"max_{key}"] for facts in (was, now))
        if key not in left_out and not is_full:  # then the maximum says it all
            yield from _changed(key, was.get(key), now.get(key), terms)
    for thing in was["counts"] | now["counts"]:
        if (had := was["counts"].get(thing, 0)) != (has := now["counts"].get(thing, 0)):
            term = text.terms.get(thing)
            yield (_filled(term, has) if term else Clause("has", f"{has:,} {thing}")).instead_of(f"{had:,}")


def _recoveries(was: list[dict[str, Any]], now: list[dict[str, Any]]) -> Iterator[Clause]:
    """The consequences that differ only in their recovery. They are taken out of both lists."""
    for held in list(now):
        if (other := held | {"recovering": not held["recovering"]}) in was:
            was.remove(other)
            now.remove(held)
            clause = Clause("is", f'recovering from the {held["severity"]} consequence "{held["text"]}"')
            yield clause if held["recovering"] else clause.denied()


def status_in_words(who: Character) -> str:
    return text_of(who).statuses.get(who.status, who.status.replace("-", " "))


def _facts(who: Character, state: State) -> dict[str, Any]:
    predecessor = state.characters.get(who.succeeds)
    succeeds = predecessor.name if predecessor else "someone who has left play" if who.succeeds else ""
    actions = [in_full(action) for action in who.actions.values() if not action.is_only_an_attack]
    attacks = [in_full(action) for action in who.actions.values() if action.is_only_an_attack]
    return who.facts(state.rules) | {
        "game": game_of(who).title,
        "succeeds": succeeds,
        "actions": actions,
        "attacks": attacks,
    }


def _changed(key: str, was: Any, now: Any, terms: Mapping[str, str]) -> Iterator[Clause]:
    """The clauses for one key of a sheet, by the type of its value."""
    if was == now or (was in (None, "") and now in (None, "")):
        return
    label, sample = key.replace("max_", "maximum ").replace("_", " "), was if now is None else now
    if isinstance(sample, dict):
        was, now = was or {}, now or {}
        for part in was | now:
            is_nested = isinstance(was.get(part, now.get(part)), dict)
            inner = f"{key} {part}" if " " in key and not is_nested else f"{part} " if is_nested else str(part)
            yield from _changed(inner.replace("  ", " "), was.get(part), now.get(part), terms)
    elif isinstance(sample, bool):
        if bool(was) != bool(now):
            clause = _filled(terms.get(key, f"is {label}"), "")
            yield clause if now else clause.denied()
    elif isinstance(sample, list):
        term = terms.get(key, f'has the {label.removesuffix("s")} "{{}}"')
        old, new = (Counter(_filled(term, member) for member in members or ()) for members in (was, now))
        yield from new - old
        yield from (clause.denied() for clause in old - new)
    elif now in (None, ""):
        yield _filled(terms.get(key, f"has {label} {{}}"), was).denied()
    else:
        clause = _filled(terms.get(key, f"has {label} {{}}"), now)
        yield clause if was in (None, "") else clause.instead_of(was)


def _filled(term: str, value: Any) -> Clause:
    """The clause that a term such as `has Doom {}` gives for a value."""
    verb, _, rest = term.partition(" ")
    if value == 1 and rest.startswith("{} "):  # a count of things, such as `{} hit points`
        rest = rest.removesuffix("s")
    if isinstance(value, dict):
        words = {key: _in_words(key, part) for key, part in value.items()}
        return Clause(verb, rest.format(" ".join(filter(None, words.values())), **words))
    titled = condition_name(str(value))
    if rest == "{Titled}" and not is_an_adjective(titled):
        return Clause("has", f"the condition {titled}")
    return Clause(verb, rest.format(value, Titled=titled))


def _in_words(key: str, part: object) -> str:
    if isinstance(part, bool):
        return f" ({key})" if part else ""
    return str(part)


def _effects(old: Character, new: Character) -> Iterator[Clause]:
    """For each effect that both sheets have: whatever differs in what it does, or in when it ends."""
    earlier = {effect.title: effect for effect in old.effects_in_force()}
    for now in new.effects_in_force():
        for words, otherwise in ((doing, "no changes"), (_exactly_until, NO_END)):
            if (was := earlier.get(now.title)) and words(was) != words(now):
                yield Clause("has", f"{now.title} ({words(now) or otherwise})").instead_of(
                    f"({words(was) or otherwise})"
                )


def _exactly_until(effect: Effect) -> str:
    return until(effect, spoken)


def _gear(old: Character, new: Character) -> Iterator[Clause]:
    was, now = carried(old), carried(new)
    for name in {**was, **now}:
        if {was[name], now[name]} == {0, 1}:
            clause = Clause("has", with_the(name))
            yield clause if now[name] else clause.denied()
        elif was[name] != now[name]:
            clause = Clause("has", f"{now[name] or was[name]:,} {name}")
            yield clause.denied() if not now[name] else clause.instead_of(f"{was[name]:,}") if was[name] else clause
    for id, item in new.items.items():
        if id in old.items and old.items[id].worn != item.worn:
            clause = Clause("is", f"wearing {with_the(item.name)}")
            yield clause if item.worn else clause.denied()


def carried(who: Character) -> Counter[str]:
    """How many a character has of each item, by name."""
    counts: Counter[str] = Counter()
    for item in who.items.values():
        counts[item.name] += item.number
    return counts


# The same differences key by key, as `--json` gives them


def changed_sheets(before: State, after: State) -> dict[str, Changes]:
    """The facts that differ between two states, as (old, new), for each character by name."""
    found: dict[str, Changes] = {}
    for id in differing(before, after):
        was, now = before.characters.get(id), after.characters.get(id)
        if was and now:
            if before.rules == after.rules and was.frozen() == now.frozen():
                continue
            old, new = was.facts(before.rules), now.facts(after.rules)
            if facts := _changed_facts(old, new):
                found[now.name] = facts
        elif who := now or was:
            found[who.name] = {"in_play": (was is not None, now is not None)}
    return found


def recounted_alone(id: str, before: State, after: State) -> list[str]:
    """The counts, such as gold, in which a character differs, if nothing else about them does."""
    old, new = before.characters.get(id), after.characters.get(id)
    facts = _changed_facts(old.facts(before.rules), new.facts(after.rules)) if old and new else {}
    was, now = facts["counts"] if facts.keys() == {"counts"} else ({}, {})
    return list(_changed_facts(was, now))


def _changed_facts(old: dict[str, Any], new: dict[str, Any]) -> Changes:
    return {key: (old.get(key), new.get(key)) for key in old | new if old.get(key) != new.get(key)}
