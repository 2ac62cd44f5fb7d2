"""A player's buttons in Escape: the Forest's, but for what Echoes buy."""

from collections.abc import Iterator, Sequence

from wyrdlog import gamekit as kit
from wyrdlog.games.forest import offers
from wyrdlog.games.forest.sheet import Sheet


def moves(who: Sheet, party: Sequence[kit.Character], state: kit.State) -> Iterator[kit.Move]:
    yield from offers.shared_moves(who, party, state)
    if who.echo_ages:
        yield offers.echo(who, "A Learned attempt", "learned")
        yield from offers.recalled(who, ["skill"], "skill")
        yield from (offers.echo(who, f"Make a Vow of {scar}", "vow", scar) for scar in who.marks_of("scar"))


OFFERS = offers.OFFERS._replace(moves=moves)
