"""Refusals: the errors that a user is meant to read."""

import re

_PASSWORD = re.compile(r"(postgres[\w+]*:/+[^\s:/@]*:).*(?=@)|([?&]password=).*", re.IGNORECASE)
"""A refusal often quotes what was typed, and that may be a ledger's URL in the wrong place."""


class Refusal(Exception):
    """Why nothing was done, and what to do about it. No code reads the two sentences, only the data beside them.

    Refusal("Mira is dead.", "See how with `$next`.", next="audit Mira", about=mira.id)
    """

    exit_status = 1

    def __init__(self, cause: str, hint: str, *, next: str = "", about: str = "") -> None:
        self.cause, self.advice, self.next = (_PASSWORD.sub(r"\1\2***", text) for text in (cause, hint, next))
        """`next` is the command that would help, without the program's name. It goes where `advice` has `$next`."""
        self.about = about
        """The id of the one character whom the cause speaks of, if it speaks of no other."""
        super().__init__(self.cause)

    @property
    def hint(self) -> str:
        """The advice, with its command as a terminal takes it."""
        return with_command(self.advice, f"wyrdlog {self.next}") if self.next else self.advice


def as_players_read_it(refusal: Refusal) -> Refusal:
    if isinstance(refusal, LedgerTrouble):
        return Refusal("The campaign's ledger cannot be used just now.", "Try again in a moment, or tell the GM.")
    return refusal


def with_command(advice: str, command: str) -> str:
    return advice.replace("$next", command)


class BadUsage(Refusal):
    """The words are not a command at all."""

    exit_status = 2


class LedgerTrouble(Refusal):
    """The ledger cannot be used, whatever the line. The cause may name the GM's files, so players are not told it."""


class Unreadable(LedgerTrouble):
    """The ledger holds something that this release cannot take at its word."""


class Damaged(Unreadable):
    """The ledger holds something that no release wrote."""


def too_new(what: str) -> Unreadable:
    return Unreadable(
        f"This campaign holds {what}, which this release of wyrdlog does not know.",
        "Upgrade wyrdlog, then try again.",
    )


def damaged(what: str) -> Damaged:
    return Damaged(
        f"The ledger is damaged: {what}.",
        "`$next` lists the faults, and `wyrdlog export saved.jsonl` keeps all that is sound.",
        next="verify",
    )
