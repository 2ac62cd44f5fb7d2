"""The one way that anything says no."""

import re

_PASSWORD = re.compile(r"(postgres[\w+]*:/+[^\s:/@]*:).*(?=@)|([?&]password=).*", re.IGNORECASE)
"""A refusal often quotes what was typed, and that may be a ledger's URL in the wrong place."""


class Refusal(Exception):
    """Why nothing was done, and what to type next."""

    exit_status = 1

    def __init__(self, cause: str, hint: str) -> None:
        self.cause, self.hint = (_PASSWORD.sub(r"\1\2***", text) for text in (cause, hint))
        super().__init__(self.cause)


class BadUsage(Refusal):
    """The words are not a command at all."""

    exit_status = 2


class Unreadable(Refusal):
    """The ledger holds something that this release cannot take at its word."""


class Damaged(Unreadable):
    pass


def too_new(what: str) -> Unreadable:
    return Unreadable(
        f"This campaign holds {what}, which this release of wyrdlog does not know.",
        "Upgrade wyrdlog, then try again.",
    )


def damaged(what: str) -> Damaged:
    return Damaged(
        f"The ledger is damaged: {what}.",
        "`wyrdlog verify` lists the faults, and `wyrdlog export saved.jsonl` keeps all that is sound.",
    )
