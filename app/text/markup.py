"""The markup by which advice quotes what to type: a `command`, or an --option.

A web page has controls where a terminal has those. This markup is all that is ever read out of a message: here, out
of a refusal's hint or a line whose role is advice, and in `forms.js`, which gives an option its form's label.
"""

import re

_OPTION = re.compile(r"(?<!\S)--([a-z][a-z-]*)")


def options_in(advice: str) -> set[str]:
    """The names of the options that some advice offers."""
    return set(_OPTION.findall(advice))


def without_commands(advice: str) -> str:
    """Advice for someone with nowhere to type: the sentences that quote no command and no option."""
    return " ".join(one for one in re.split(r"(?<=\.) ", advice) if "`" not in one and not options_in(one))
