"""Reads an action that is made of others: Multiattack, or a legendary action such as one more attack."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from wyrdlog.gamekit import Action, plain
from wyrdlog.games.fifth.stat_blocks.reading import THE_REST, Reading
from wyrdlog.games.fifth.stat_blocks.wording import sentences

NUMBERS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
COUNTS = {
    **{word: count for count, word in enumerate(NUMBERS, 1)},
    **{str(count): count for count in range(1, 11)},
    "a": 1,
    "an": 1,
    "once": 1,
    "twice": 2,
    "thrice": 3,
}
OTHER_CHOICES = "its other choices"

_COUNT = rf"(?P<count>{'|'.join(COUNTS)})"
_ITS = r"(?:(?:either|its|his|her|their|the|a) )*"
_ATTACKS = r"(?:(?P<reach>melee|ranged) )?(?:weapon |other )?attacks?"
_START = re.compile(r"(?:^|\b(?:can make|makes|attacks) (?:either )?|(?<!can )\b(?=uses ))")
_TOTAL = re.compile(rf"{_COUNT} {_ATTACKS}[:,] (?=(?:either )?(?:{'|'.join(NUMBERS)}) )(?:either )?")
_JOINT = re.compile(r"(?:,? and |, |,? then )(?:then )?(?:it )?(?:makes )?")


class Part(NamedTuple):
    """One of the actions that a routine may use."""

    action: Action
    needs_a_hold: bool


class _Step(NamedTuple):
    parts: list[Part]
    times: int
    end: int
    is_a_choice: bool = False
    is_a_use: bool = False


def read(text: str, parts: list[Part], is_multiattack: bool) -> Reading | None:
    """Where there is a choice, the first is taken. A use that is optional or limited is left out."""
    reading, named = Reading(), {_stem(part.action.name): part for part in reversed(parts)}
    for sentence in sentences(text):
        is_conditional = re.match(r"(?:if|when|while|before|after|immediately)\b", sentence)
        if reading.lines or is_conditional or not _sentence(reading, sentence, named, parts):
            reading.leave(_label(sentence, parts))
        if not (reading.lines or is_multiattack):
            return None
    if not is_multiattack and len(reading.lines) == 1 and reading.lines[0][0] == "1x":
        reading.lines = [reading.lines[0][1:]]
    return reading if reading.lines else None


def _label(sentence: str, parts: list[Part]) -> str:
    if re.search(r"replace|in place of|instead of|^alternatively|^or ", sentence):
        return OTHER_CHOICES
    optional = (
        part.action.name
        for part in parts
        if re.search(rf"\buses? {_ITS}{re.escape(plain(part.action.name))}", sentence)
    )
    return next((f"{name}, if it is used" for name in optional), THE_REST)


def _sentence(reading: Reading, text: str, named: Mapping[str, Part], parts: list[Part]) -> bool:
    for start in _START.finditer(text):
        total = _TOTAL.match(text, start.end())
        steps = _steps(text, total.end() if total else start.end(), named, parts)
        if not steps:
            continue
        attacks = sum(step.times * len(step.parts) for step in steps if not step.is_a_use)
        if total and attacks != COUNTS[total["count"]]:
            return False
        before, after = text[: start.start()], text[steps[-1].end :]
        if re.search(r"\b(?:moves?|teleports?|flies|fly|swims)\b", before):
            reading.leave("its movement")
        elif re.search(r",| and | or ", before):
            reading.leave(_label(before, parts))
        for step in steps:
            _take(reading, step)
        reading.leave(after and (OTHER_CHOICES if re.match(r",? or |,? only one", after) else _label(after, parts)))
        return True
    return False


def _take(reading: Reading, step: _Step) -> None:
    for action, needs_a_hold in step.parts:
        if not action.lines or action.costs or (needs_a_hold and step.is_a_use):
            reading.leave(f"{action.name}, if it is used")
        else:
            reading.lines.append((f"{step.times}x", "use", action.name))
    reading.leave(OTHER_CHOICES if step.is_a_choice else "")


def _steps(text: str, at: int, named: Mapping[str, Part], parts: list[Part]) -> list[_Step]:
    steps = []
    while step := _named_step(text, at, named) or _unnamed_step(text, at, parts):
        steps.append(step)
        if not (joint := _JOINT.match(text, step.end)):
            break
        at = joint.end()
    return steps


def _named_step(text: str, at: int, named: Mapping[str, Part]) -> _Step | None:
    """Such as `two claw attacks`, `one with its bite` or `uses constrict twice`."""
    forms = (
        (rf"{_COUNT} (?:{_ATTACKS},? )?(?:either )?(?:with|using|to) {_ITS}", "(?: in any combination)?"),
        (rf"{_COUNT} (?:melee |ranged )?", "(?: attacks?|$)"),
        (rf"(?P<use>uses) {_ITS}|with {_ITS}", r"(?: attack)?(?: (?P<times>once|twice|thrice))?(?P<maybe> if [\w ]+)?"),
    )
    for opening, closing in forms:
        start = re.compile(opening).match(text, at)
        choices, end = _choices(text, start.end(), named) if start else ([], at)
        if start and choices and (finish := re.compile(closing).match(text, end)):
            words = start.groupdict() | finish.groupdict()
            if words.get("maybe") and not (choices[0].action.costs or choices[0].needs_a_hold):
                return None
            count = COUNTS[words.get("count") or words.get("times") or "one"]
            return _Step(choices[:1], count, finish.end(), len(choices) > 1, bool(words.get("use")))
    return None


def _choices(text: str, at: int, named: Mapping[str, Part]) -> tuple[list[Part], int]:
    """The actions in a list such as `bite, claw, or harpoon`, and where it ends."""
    found: list[Part] = []
    end = at
    while len(found) < len(NUMBERS):
        ends = [word.end() for word in re.compile(r"[\w'-]+").finditer(text, at, at + 70)]
        stop = next((stop for stop in reversed(ends) if _stem(text[at:stop]) in named), None)
        if stop is None:
            break
        found.append(named[_stem(text[at:stop])])
        end = stop
        if not (
            joint := re.compile(rf"(?:,? or |, | and (?=[\w ]+ in any combination))(?:with )?{_ITS}").match(text, end)
        ):
            break
        at = joint.end()
    return found, end


def _unnamed_step(text: str, at: int, parts: list[Part]) -> _Step | None:
    """Such as `two melee attacks`, for which the first attack that is not limited to one use is taken."""
    found = re.compile(rf"{_COUNT} {_ATTACKS}(?=$|,? or |,? only one|, each)").match(text, at)
    if not found:
        return None
    count, after = COUNTS[found["count"]], text[found.end() :]
    fitting = [
        part
        for part in parts
        if (attack := part.action.attack)
        and ("--ranged" in attack.options) == (found["reach"] == "ranged")
        and not (part.action.costs or ("only one" in after and _stem(part.action.name) in _stem(after)))
    ]
    if "different weapon" in after:
        return _Step(fitting[:count], 1, len(text), len(fitting) > count) if len(fitting) >= count else None
    return _Step(fitting[:1], count, found.end(), len(fitting) > 1) if fitting else None


def _stem(name: str) -> str:
    """A name as it is whether one or many are meant."""
    return re.sub(r"e?s*\b", "", plain(name).replace("ves", "f"))
