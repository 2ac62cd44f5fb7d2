"""Reads an action that is an attack, a save, or an attack and then a save."""

import re

from wyrdlog.gamekit import Words
from wyrdlog.games.fifth.stat_blocks import damage
from wyrdlog.games.fifth.stat_blocks.outcome import Outcome
from wyrdlog.games.fifth.stat_blocks.reading import THE_REST, Reading, harms_named
from wyrdlog.games.fifth.stat_blocks.wording import SAVE, sentences, with_plain_saves

_ATTACK = re.compile(
    r"(?:(?P<reach>melee or ranged|melee|ranged)(?P<means> weapon| spell| magic\w*)? attack(?: roll)?[:.,]? |^)"
    r"(?P<bonus>[+-] ?\d\d?|\d\d?(?= to hit))\b(?P<aim>.{0,250}?)"
    rf"(?:(?<!to )\bhit\.? (?=\d)|\bhit: ?|(?:targets?|creatures?)[,.]? (?={damage.DAMAGE}))"
)
_RESULT = re.compile(
    r"(?:^|(?<=\. ))((?:first |second |third |subsequent )?failures?(?: or success| by \d+ or more)?|success):"
)
_HALF = re.compile(r"half damage(?: only| and (?:isn't|is not) (?:knocked )?\w+)?")
_HOLD = re.compile(
    r"(?<!not )\b(grappled|charmed|frightened|prone|incapacitated|restrained)\b(?: by| creature| condition|,| or )"
    r"|has (0 hit points)"
)
_MORE_THAN_A_SAVE = re.compile(rf"\bmakes \w+ [\w ]{{0,30}}attack|\bswallows\b|{damage.DAMAGE}")
_CHOOSY = re.compile(r"\bnon-?\w|isn't|not |other than|humanoid|living|automatically|willing|\bif\b|while|provided")
_ONLY_ITS_AREA = re.compile(
    r"(?:each|every|one|any|all|an?|the (?:target|triggering)|it|that)\b|[\w' -]{0,40}\b"
    r"(?:exhales|breathes|spits|sprays|targets|emits|utters|hurls|fires|releases|unleashes|beats its|fixes its)\b"
)


def read(name: str, text: str, has_magic_weapons: bool) -> Reading | None:
    reading, text = Reading(), with_plain_saves(text)
    attack, save = _ATTACK.search(text), SAVE.search(text)
    start = min((found.start() for found in (attack, save) if found), default=None)
    if start is None or re.search(r"of the following|at random|\battack: |\bhit: |\bto hit\b", text[:start]):
        return None
    if attack and attack.start() == start:
        reading.leave(THE_REST if start else "")
        _attack(reading, name, attack, has_magic_weapons)
    elif save and not _MORE_THAN_A_SAVE.search(text, 0, start):
        _aim(reading, f"{text[:start]} {_RESULT.split(text[save.end() :])[0]}")
        _save(reading, name, save, ())
    return reading if reading.lines else None


def _attack(reading: Reading, name: str, attack: re.Match[str], has_magic_weapons: bool) -> None:
    text, hit = attack.string, Outcome(reading)
    harm = damage.read(text, attack.end())
    if harm:
        hit.damage += harm.pieces
        reading.leave(*harm.leaves)
    elif re.match(r"[\d(]|$", text[attack.end() :]):
        return
    _aim_of_an_attack(reading, attack)
    start = harm.end if harm else attack.end()
    save = SAVE.search(text, start)
    hit.read(text[start : save.start() if save else None])
    line = ["attack", "--bonus", str(int(attack["bonus"].replace(" ", "")))]
    line += ["--damage", *damage.options(hit.damage)] if hit.damage else []
    line += ["--ranged"] if (attack["reach"] or _reach_in(attack["aim"])) == "ranged" else []
    line += ["--magical"] if has_magic_weapons or attack["means"] not in (None, " weapon") else []
    reading.lines += [tuple(line), *hit.lines(name)]
    if save and (hit.brings_a_save or (text.endswith(". ", 0, save.start()) and not hit.is_in_doubt)):
        _save(reading, name, save, ("then",))
    elif save:
        reading.leave(f"a DC {save[2]} {save[1].capitalize()} save", THE_REST)


def _reach_in(aim: str) -> str:
    return "ranged" if "range" in aim and "reach" not in aim else "melee"


def _aim_of_an_attack(reading: Reading, attack: re.Match[str]) -> None:
    aim = attack["aim"]
    reading.leave("--ranged if from afar" if attack["reach"] == "melee or ranged" else "")
    for bracket in re.findall(r"\(([^()]*)\)", aim):
        reading.leave("when it has advantage" if "advantage" in bracket else THE_REST)
    _limits_on_targets(reading, re.sub(r"\([^()]*\)", "", aim))


def _aim(reading: Reading, text: str) -> None:
    """Label what comes before a save, but for its range and area, which are always the table's."""
    _limits_on_targets(reading, text)
    if re.search(r"(?:starts|ends) its turn|enters", text):
        reading.leave("when the save is made")
    if not all(map(_ONLY_ITS_AREA.match, sentences(text.replace("must save", "")))):
        reading.leave(THE_REST)


def _limits_on_targets(reading: Reading, text: str) -> None:
    reading.leave_sizes(text)
    if holds := [held or down for held, down in _HOLD.findall(text)]:
        reading.needs_a_hold = True
        reading.leave(f"needs a target who is {' or '.join(holds)}".replace("is 0", "is at 0"))
    elif _CHOOSY.search(text):
        reading.leave("limits on its targets")


def _save(reading: Reading, name: str, save: re.Match[str], prefix: Words) -> None:
    text = save.string[save.end() :]
    if another := SAVE.search(text):
        reading.leave(THE_REST)
        text = text[: another.start()].rpartition(". ")[0] + "".join(re.findall(r"\. success: half damage", text)[:1])
    between, *results = _RESULT.split(text)
    failure, is_halved, has_failed = Outcome(reading), False, False
    reading.leave(THE_REST if prefix and between.strip(" .") else "")
    for heading, result in zip(results[::2], map(str.strip, results[1::2]), strict=True):
        if heading in ("failure", "first failure") and not has_failed and "repeat" not in between:
            failure.read(result)
            has_failed = True
        elif heading == "success" and (half := _HALF.match(result)):
            is_halved = True
            _afterwards(failure, result[half.end() :])
        elif heading == "success" or "or more" in heading:
            own, _, later = result.partition(". ")
            reading.leave(_label(heading, own))
            _afterwards(failure, later)
        else:
            reading.leave(_label(heading, result))
    ability, target = save.groups()
    line = [*prefix, "save", ability, "--vs", target]
    if failure.damage:
        line += ["--damage", *damage.options(failure.damage), *(["--half"] if is_halved else [])]
    reading.leave("" if has_failed else THE_REST)
    reading.lines += [tuple(line), *failure.lines(name, ("--save", ability, "--vs", target))]


def _afterwards(failure: Outcome, text: str) -> None:
    """What follows another result may be for any of them, so only the repeating of the save is taken from it."""
    for sentence in sentences(text):
        if "repeat" in sentence:
            failure.is_in_doubt = True
            failure.read(sentence)
        else:
            failure.reading.leave("what it does at 0 hit points" if "to 0 hit points" in sentence else THE_REST)


def _label(heading: str, result: str) -> str:
    if heading == "success":
        is_immunity = re.fullmatch(r"[\w' ]+ is immune to [\w' -]+ 24 hours\.?", result)
        return "a day's immunity after a save" if is_immunity else THE_REST
    if heading == "failure or success":
        return "maximum HP falls by the damage" if "maximum decreases" in result else THE_REST if result else ""
    return f"{'second failure' if heading == 'failure' else heading}: {harms_named(result) or 'see its text'}"
