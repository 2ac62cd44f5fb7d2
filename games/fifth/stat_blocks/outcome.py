"""What a hit or a failed save does, read sentence by sentence and clause by clause.

A clause counts only if all its words are known. Whatever hangs on an `if` that is not known is left to the table.
"""

import re
import shlex
from collections.abc import Mapping
from dataclasses import dataclass, field

from wyrdlog.gamekit import Words
from wyrdlog.games.fifth.damage_rolls import Piece
from wyrdlog.games.fifth.stat_blocks import clauses, damage
from wyrdlog.games.fifth.stat_blocks.lasting import ENDING, UNTIL_UNDONE, Lasting, ending
from wyrdlog.games.fifth.stat_blocks.reading import CONDITION, SIZE, THE_REST, Reading, harms_named
from wyrdlog.games.fifth.stat_blocks.wording import sentences

_TARGET = rf"(?:(?:the|a|an|that|each) )?(?:(?:{CONDITION}) )?(?:target|creature)(?:'s)?"
_SUBJECT = re.compile(rf"(?:(?P<target>{_TARGET})|its?|they) (?:also |then )?|")
_JOINT = r"(?:[,;]? and (?:then )?|[,;] |$)"
_AFTER = re.compile(
    rf"(?: (?:{ENDING.pattern}|(?P<hold>until (?:the|this) grapple ends)))?"
    rf"(?P<early>,? (?:or )?until [^;]*?(?= and repeats|;|$))?{_JOINT}"
)
_HEDGE = re.compile(r"\b(?:if|unless|when|whenever|instead|otherwise|either|every|after|only|can|may)\b")
_KIND = r"(?:an? )?[a-z-]+"
_GUARD = re.compile(
    rf"if (?:the target|target|it) is (?:(?:an? )?{SIZE}(?: creature)?|a creature(?: or a flammable object[\w' ]*)?"
    rf"|an? (?P<only>humanoid|beast)|a non-(?P<non>\w+) creature"
    rf"|a creature (?:other than|that isn't) (?P<other>{_KIND}(?: or {_KIND})?)), "
)
_WHILE = re.compile(
    r"(?:until (?:the|this) (?P<noun>grapple|poison|curse) ends"
    rf"|while (?:it is )?(?P<state>{CONDITION})(?: in this way| by the \w+)?), "
    r"|an? (?P<inside>swallowed|engulfed) (?:creature|target) "
)
_LASTS = re.compile(rf"(?:this effect lasts|these effects last) (?:{ENDING.pattern})")
_STATES = {"grapple": "grappled", "poison": "poisoned", "curse": "cursed"}
AFFLICTED = "afflicted"
"""A condition that changes no roll. No one is immune to it, so it can hold the save for those that do."""


@dataclass
class Outcome:
    reading: Reading
    """Where its labels go."""
    damage: list[Piece] = field(default_factory=list)
    lasting: list[Lasting] = field(default_factory=list)
    others: list[Words] = field(default_factory=list)
    brings_a_save: bool = False
    is_in_doubt: bool = False
    """Whether a sentence has set terms that are not known, on which later ones may hang."""

    def read(self, text: str) -> None:
        for sentence in sentences(text):
            self._sentence(sentence)

    def lines(self, title: str, save: Words = ()) -> list[Words]:
        """All but its damage. `save` holds the options that repeat the save which brought it."""
        self._settle()
        return [("then", *line) for line in (*(each.line(title, save) for each in self.lasting), *self.others)]

    def _sentence(self, text: str) -> None:
        text = re.sub("^(?:and|in addition,) ", "", text)
        if limit := re.fullmatch(r"after (\d\d? \w+), it succeeds automatically", text):
            text = f"this effect lasts for {limit[1]}"
        if time := _LASTS.fullmatch(text):
            _end(self.lasting, ending(time))
        elif (guard := _GUARD.match(text)) and not self.is_in_doubt:
            self._guarded(guard, text[guard.end() :])
        elif (tie := _WHILE.match(text)) and self._has(state := tie["state"] or tie["inside"] or _STATES[tie["noun"]]):
            for each in self._clauses(text[tie.end() :], is_tied=True):
                each.ends_with = state
        elif (time := ENDING.match(text)) and text[time.end() :].startswith(", "):
            _end(self._clauses(text[time.end() + 2 :]), ending(time))
        elif re.match(r"(?:if|while|until|when\w*|otherwise|once|as|each time|every|at|on)\b", text):
            self._leave_conditional(text)
        else:
            self._clauses(text)

    def _guarded(self, guard: re.Match[str], text: str) -> None:
        self.reading.leave_sizes(guard[0])
        if guard["only"]:
            self.reading.leave(f"{guard['only'].capitalize()}s only")
        if spared := guard["non"] or guard["other"]:
            self.reading.leave("no effect on " + re.sub(r"\ban? ", "", spared))
        if re.match(r"(?:it|the target) takes an extra", text):
            self._leave_conditional(f"{guard[0]}{text}")
        else:
            self._clauses(text)

    def _leave_conditional(self, text: str) -> None:
        terms, _, result = text.partition(", ")
        if re.fullmatch(r"[\w' ]+ is immune to [\w' -]+ 24 hours", result):
            self.reading.leave("a day's immunity after a save")
        elif re.search("moved|advantage", terms) and harms_named(result):
            self.reading.leave(
                f"{damage.circumstance(terms)}: {harms_named(result)}", THE_REST if "attack" in result else ""
            )
        elif re.search("reduce[sd] (?:the target )?to 0 hit|reduces the target to 0", terms):
            self.reading.leave("what it does at 0 hit points")
        else:
            self.reading.leave(THE_REST)
        self.is_in_doubt = True

    def _clauses(self, text: str, is_tied: bool = False) -> list[Lasting]:
        """Read a sentence's clauses, and give what lasts of them."""
        first, at, is_of_the_target = len(self.lasting), 0, True
        while at < len(text):
            subject = _SUBJECT.match(text, at)
            assert subject
            if subject["target"] or text.startswith(("the ", "a ", "an ", "this ", "any "), at):
                is_of_the_target = bool(subject["target"])
            may_give = is_of_the_target and (is_tied or not self.is_in_doubt)
            after = self._aside(text, subject.end()) or (self._gift(text, subject.end(), is_tied) if may_give else None)
            if after:
                self._time(after, self.lasting[first:])
                at = after.end()
                continue
            self.reading.leave(THE_REST)
            joint = re.compile(_JOINT).search(text, at + 1)
            assert joint
            if _HEDGE.search(text, at, joint.start()):
                if re.match(rf"(?:but|only|if|unless)\b|(?:{CONDITION}) (?:if|unless)", text[at:]):
                    del self.lasting[first:]
                self.is_in_doubt = True
                break
            at = joint.end()
        return self.lasting[first:]

    def _aside(self, text: str, at: int) -> re.Match[str] | None:
        """Read a clause that gives nothing new. The result matches what comes after it."""
        if (found := clauses.REPEATS_THE_SAVE.match(text, at)) and (after := _AFTER.match(text, found.end())):
            for each in self.lasting:
                each.is_saved_against = each.condition not in UNTIL_UNDONE
            return after
        if known := _look_up(clauses.LABELS, text, at):
            self.reading.leave(known[0])
            return known[1]
        return None

    def _gift(self, text: str, at: int, is_tied: bool) -> re.Match[str] | None:
        """Read a clause that does something to the target. The result matches what comes after it."""
        start = re.compile("(?:takes? |taking )?").match(text, at)
        harm = damage.read(text, start.end() if start else at)
        if harm and not is_tied and (after := re.compile(f"(?P<early>(?!))?{_JOINT}").match(text, harm.end)):
            self.damage += harm.pieces
            self.reading.leave(*harm.leaves)
        elif (found := clauses.GIVES_CONDITIONS.match(text, at)) and (after := _AFTER.match(text, found.end())):
            self.lasting += [Lasting(name) for name in re.findall(CONDITION, found["names"]) if not self._has(name)]
            self.reading.leave_sizes(found[0])
            self.reading.leave(found["escape"] and f"escape DC {found['escape']}")
            self.reading.leave("or a push" if "pushed" in found[0] else "")
            self.reading.leave("only with a free grip" if re.search("already|doesn't have", found[0]) else "")
        elif not is_tied and clauses.MUST_SAVE.fullmatch(text, at):
            self.brings_a_save, after = True, _AFTER.match(text, len(text))
        elif known := _look_up(clauses.CHANGES, text, at):
            self._effect().changes += tuple(known[0].split())
            self.reading.leave("disadvantage on Strength attacks" if "strength-based" in text else "")
            after = known[1]
        elif known := _look_up(clauses.HINDRANCES, text, at):
            self.reading.leave(known[0])
            if not self.lasting:
                self._effect()
            after = known[1]
        elif not is_tied and (known := _look_up(clauses.LINES, text, at)):
            self.others.append(tuple(shlex.split(known[0])))
            after = known[1]
        else:
            return None
        return after

    def _time(self, after: re.Match[str], given: list[Lasting]) -> None:
        terms = after.groupdict()
        if terms.get("edge") or terms.get("unit"):
            _end(given, ending(after))
        for each in given:
            if terms.get("hold") and each.condition not in UNTIL_UNDONE:
                each.ends_with = "grappled"
        self.reading.leave("what else ends it" if terms["early"] and any(each.ending for each in given) else "")

    def _has(self, condition: str) -> bool:
        return any(each.condition == condition for each in self.lasting)

    def _effect(self) -> Lasting:
        if not self._has(""):
            self.lasting.append(Lasting())
        return next(each for each in self.lasting if not each.condition)

    def _settle(self) -> None:
        """Keep only the ties to conditions that it gives, and label whatever only the table can end."""
        given = {each.condition for each in self.lasting if each.condition and not each.ends_with}
        for each in self.lasting:
            if each.ends_with in given:
                each.is_saved_against = False
            else:
                each.ends_with = ""
        self.lasting.sort(key=lambda each: bool(each.ends_with))
        self.lasting = [each for each in self.lasting if each.condition or each.has_an_end]
        self._share_one_save()
        for each in self.lasting:
            if not (each.has_an_end or each.condition in UNTIL_UNDONE):
                self.reading.leave(f"when {each.condition or 'the effect'} ends")

    def _share_one_save(self) -> None:
        """Where one save ends several things, give that save to `AFFLICTED`, and tie them all to it."""
        saved = [each for each in self.lasting if each.is_saved_against]
        if len(saved) > 1:
            for each in saved:
                each.is_saved_against, each.ends_with = False, AFFLICTED
            limit = saved[0].ending if all(each.ending == saved[0].ending for each in saved) else ()
            self.lasting.insert(0, Lasting(AFFLICTED, ending=limit, is_saved_against=True))


def _end(given: list[Lasting], options: Words) -> None:
    for each in given:
        if each.condition not in UNTIL_UNDONE:
            each.ending = each.ending or options


def _look_up(table: Mapping[str, str], text: str, at: int) -> tuple[str, re.Match[str]] | None:
    """What a table gives for the whole clause at a place, and the match of what comes after it."""
    for pattern, result in table.items():
        if found := re.compile(f"{pattern}(?={_AFTER.pattern})").match(text, at):
            after = _AFTER.match(text, found.end())
            assert after
            return found.expand(result), after
    return None
