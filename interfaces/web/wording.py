"""Advice that was worded for a terminal, as a page gives it."""

import re

from wyrdlog.app.catalogue import GROUPS, verb_named
from wyrdlog.app.text.line import Line

_SENTENCE_END = re.compile(r"(?<=[^.][.?])\s+")
_TO_SEE_MORE = re.compile(r"--full|--all|`wyrdlog log\b")
"""The page has the story for that, where every entry can be opened."""
_ANY_COMMAND = re.compile(r"`|wyrdlog |(?<!\w)--\w")


def is_for_the_terminal(verb: str) -> bool:
    return verb in GROUPS["Keeping it safe"] or verb_named(verb).is_local


def on_the_page(line: Line) -> str:
    """A line of a reply. What people wrote is left as it is: a note has no tone, and a reason follows its label."""
    is_advice = line.tone and not line.text.startswith("Why: ") and _ANY_COMMAND.search(line.text)
    return for_the_bar(line.text) if is_advice else line.text


def for_the_bar(advice: str) -> str:
    """A line that the GM can type in the bar is given as it is typed there."""
    kept = " ".join(filter(None, map(_without_seeing_more, _SENTENCE_END.split(advice))))
    return re.sub(
        r"(?:(?<=`)|(?<=: ))wyrdlog (\w+)", lambda line: line[0] if is_for_the_terminal(line[1]) else line[1], kept
    )


def without_commands(advice: str) -> str:
    """For a page that is only read, or a seat."""
    return " ".join(sentence for sentence in _SENTENCE_END.split(advice) if not _ANY_COMMAND.search(sentence))


def _without_seeing_more(sentence: str) -> str:
    """What comes before a colon says how much more there is, and stays."""
    if not _TO_SEE_MORE.search(sentence):
        return sentence
    how_much, colon, _ = sentence.partition(": ")
    return f"{how_much}." if colon and not _TO_SEE_MORE.search(how_much) else ""
