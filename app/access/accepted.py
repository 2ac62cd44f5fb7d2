"""The reason of an entry that a seat asked for ends by saying that the GM accepted it."""

_ACCEPTED = "a request, accepted by the GM"


def reason(*given: str) -> str:
    return "; ".join(filter(None, [*given, _ACCEPTED]))


def reason_given(why: str) -> str:
    """What the player or the GM gave as any entry's reason. How it came to be recorded is no part of the story."""
    return why.removesuffix(_ACCEPTED).removesuffix("; ") if why.endswith(_ACCEPTED) else why
