"""The two sentences that an audit leads with: who did what, with what, and who could not help."""

from collections.abc import Iterator

from msgspec import json

from wyrdlog.app.text import deeds
from wyrdlog.app.text.audit_steps import time_taken
from wyrdlog.app.text.audit_view import AuditView
from wyrdlog.app.text.differences import status_in_words
from wyrdlog.app.text.happenings import TENDING_VERBS
from wyrdlog.ledger.entry import verb_of
from wyrdlog.ledger.events import Harmed
from wyrdlog.projections.character import DYING, Character
from wyrdlog.projections.queries.replayed_entries import ReplayedEntry
from wyrdlog.projections.state import State
from wyrdlog.rules.common.acting import unable_to_tend
from wyrdlog.wording import (
    A_HIT,
    capitalised,
    cause_in_words,
    condition_name,
    entries_listed,
    is_an_adjective,
    listed,
    sentence,
    source_in_words,
)

MOST_NAMED = 4


def story(audit: AuditView) -> tuple[str, ...]:
    """The fall and then the death, if the victim lay down before dying. Otherwise the death, and what led up to it."""
    if fall := audit.fall:
        sentences = [_fall(audit, fall), _help(audit, fall) + _death(audit)]
    else:
        sentences = [_death(audit), _lead_up(audit)]
    return tuple(sentence(capitalised(text)) for text in sentences if text)


def _past(audit: AuditView, clause: str) -> str:
    return clause.replace(f"{audit.name} is ", f"{audit.name} was ", 1)


def _blow(audit: AuditView, replayed: ReplayedEntry) -> list[str]:
    """The clauses for an entry's harm to the victim, and for the last roll that they then failed."""
    if not (blows := deeds.blows_on(audit.id, replayed)):
        return []
    felled = next((one.at for one in reversed(audit.happenings[replayed.number]) if one.kind == "status"), None)
    rolls = deeds.rolls_in(replayed._replace(steps=replayed.steps[:felled]), blows[0].harms[0])
    failed = [roll for roll in rolls if roll.who == audit.id and not roll.success]
    saves = [f"{audit.name} failed {deeds.kind_of_roll(roll)}" for roll in failed[-1:]]
    return [_past(audit, deeds.harm_to(audit.id, replayed)), *saves]


def _moment(replayed: ReplayedEntry) -> str:
    when = deeds.when(replayed.after) or deeds.when(replayed.before)
    return f"{when} (entry {replayed.number})" if when else f"in entry {replayed.number}"


def _fall(audit: AuditView, place: int) -> str:
    """How they came to be down: any earlier fall and who got them up, the blow, and any spell of being stable."""
    name, replayed, earlier = audit.name, audit.seen[place], _earlier_fall(audit, place)
    who = replayed.after.characters[audit.id]
    fell = "went down" if who.status in (DYING, "down", "stable") else f"was {status_in_words(who)}"
    clauses = [*earlier, *_blow(audit, replayed), f"{name} {fell}{' again' * bool(earlier)} {_moment(replayed)}"]
    since = _steps(audit, place, audit.fatal)[1:-1]
    for later in reversed(since):
        relapse = next((one for one in audit.happenings[later] if one.now == DYING), None)
        if relapse and (blow := deeds.harm_to(audit.id, audit.seen[later])):
            thanks = "".join(f", thanks to {by}," for by in _helpers(audit, since[: since.index(later) + 1])[-1:])
            until = f"until {blow.removeprefix(f'{name} is ')} in entry {later}"
            return deeds.joined(name, [*clauses, f"{name} was {relapse.was}{thanks} {until}"])
    return deeds.joined(name, clauses)


def _earlier_fall(audit: AuditView, last: int) -> list[str]:
    """The clauses for the fall before this step, and for their getting up from it."""
    if not (falls := [place for place in _steps(audit, 0, last)[:-1] if place in audit.falls]):
        return []
    harms = [harm for harm in deeds.harms_to(audit.id, audit.seen[falls[-1]]) if harm.source]
    felled = f"was felled by {source_in_words(harms[-1].by, harms[-1].source)}" if harms else "went down"
    helpers = _helpers(audit, _steps(audit, falls[-1], last)[1:])
    rose = f"was brought round by {helpers[-1]}" if helpers else "came round"
    return [f"{audit.name} {felled} in entry {falls[-1]}", f"{audit.name} {rose}"]


def _steps(audit: AuditView, first: int, last: int) -> list[int]:
    """The steps from `first` to `last`, both included. A `first` of 0 means the earliest."""
    places = list(audit.chain)
    return places[places.index(first) if first else 0 : places.index(last) + 1 if last in places else None]


def _helpers(audit: AuditView, places: list[int], kind: str = "help") -> list[str]:
    return [one.by for place in places for one in audit.happenings[place] if one.kind == kind and one.by]


def _death(audit: AuditView) -> str:
    fatal, cause = audit.seen.get(audit.fatal), audit.cause_as_told
    blow = _blow(audit, fatal) if fatal and _is_by_a_blow(audit) else []
    how = cause_in_words(cause) if cause else ""
    if blow and fatal and fatal.before.characters[audit.id].status == DYING:
        blow[0] += " while dying"
    if blow and cause.startswith(A_HIT):
        _, is_explained, result = cause.rpartition(", which ")
        how = f": the blow {result}" if is_explained else ""
    moment = _moment(fatal) if fatal else f"in entry {audit.fatal}"
    if fatal and (length := time_taken(audit.id, fatal)):
        moment += f", after {length}"
    life = f", ending life {audit.life}" if audit.life > 1 else ""
    return deeds.joined(audit.name, [*blow, f"{audit.name} died {moment}{life}{how}"])


def _is_by_a_blow(audit: AuditView) -> bool:
    """Whether they died of the harm in the fatal entry, and not of a roll or a hunger that came with it."""
    harms, cause = deeds.harms_to(audit.id, audit.seen[audit.fatal]), audit.cause_as_told.casefold()
    return any(cause.startswith(A_HIT) or (harm.source and harm.source.casefold() in cause) for harm in harms)


def _help(audit: AuditView, fall: int) -> str:
    """`With Ben down too and unable to help, `, or nothing if help came and was not enough."""
    since, friends = _steps(audit, fall, audit.fatal)[1:], audit.friends()
    helpless = [who for who in friends if unable_to_tend(who)]
    parts = [_unable_to_help(audit, fall, helpless)] if helpless else []
    if in_vain := [name for name in _tried_in_vain(audit, since) if all(who.name != name for who in helpless)]:
        parts.append(f"{listed(in_vain, most=MOST_NAMED)} trying in vain to help")
    if audit.lay_dying and not any(_brings_help(audit, place) for place in since):
        none = "no more help" if _helpers(audit, list(audit.swings)) else "no help"
        if able := listed((who.name for who in friends if not unable_to_tend(who)), "or", MOST_NAMED):
            parts.append(f"{none} from {able}")
        elif not parts:
            parts.append(f"{none} given")
    return f"With {', and '.join(parts)}, " if parts else ""


def _unable_to_help(audit: AuditView, fall: int, helpless: list[Character]) -> str:
    """`Ben and Cy down too by then and unable to help`."""
    by_state: dict[str, list[str]] = {}
    for who in helpless:
        by_state.setdefault(_state(who), []).append(who.name)
    groups = [f"{listed(names, most=MOST_NAMED)} {state}" for state, names in by_state.items()]
    were_able = {who.id for who in audit.party_after(fall) if not unable_to_tend(who)}
    by_then = " by then" if any(who.id in were_able for who in helpless) else ""
    return f"{', '.join(groups)}{by_then}{', all' if groups[1:] else ' and'} unable to help"


def _tried_in_vain(audit: AuditView, places: list[int]) -> list[str]:
    """The names of those who tried to help in these steps, and never did."""
    tending = [_healer(audit, audit.seen[place]) for place in places if audit.chain[place] == "no help"]
    tried = dict.fromkeys([*filter(None, tending), *_helpers(audit, places, "failed help")])
    return [name for name in tried if name not in _helpers(audit, places)]


def _brings_help(audit: AuditView, place: int) -> bool:
    """Whether a step tends, heals or stabilises the victim."""
    is_tending = verb_of(audit.seen[place].version.verb) in TENDING_VERBS
    return is_tending or any(one.kind == "help" or one.now == "stable" for one in audit.happenings[place])


def _state(who: Character) -> str:
    return "dead" if who.dead else unable_to_tend(who) if who.status == "alive" else "down too"


def _healer(audit: AuditView, replayed: ReplayedEntry) -> str:
    return audit.view.name_in(replayed, json.decode(replayed.version.command or "{}").get("healer", ""))


def _lead_up(audit: AuditView) -> str:
    """What went before the death: the blows of the last danger, and other ills such as a poison or a thirst."""
    earlier = [audit.seen[place] for place, role in audit.chain.items() if role == "harm" and place != audit.fatal]
    recent = (one for one in earlier if one.number in audit.swings)
    harms = [harm for one in recent for harm in deeds.harms_to(audit.id, one) if harm.damage]
    ills = [one for one in earlier if not deeds.blows_on(audit.id, one)]
    fatal = audit.seen.get(audit.fatal)
    if fatal and time_taken(audit.id, fatal) and not harms and (origin := _origin_of_a_slow_death(audit, ills)):
        return origin
    decisive = [one for one in ills if one.number in audit.decisive]
    if clauses := list(_troubles(audit, harms, decisive)):
        return deeds.joined(audit.name, clauses)
    if decisive:
        return f"It goes back to entry {decisive[-1].number}: {audit.summary(decisive[-1].number)[0]}"
    return _as_they_were(audit.id, fatal.before) if fatal else ""


def _origin_of_a_slow_death(audit: AuditView, ills: list[ReplayedEntry]) -> str:
    """The last two ills whose sentences have the victim as their subject, as one sentence."""
    told = {one.number: audit.summary(one.number)[0].removesuffix(".") for one in ills}
    if not (places := [place for place in told if told[place].startswith(f"{audit.name} ")][-2:]):
        return ""
    return f"It goes back to {entries_listed(places)}: {deeds.joined(audit.name, [told[place] for place in places])}"


def _troubles(audit: AuditView, harms: list[Harmed], ills: list[ReplayedEntry]) -> Iterator[str]:
    """A clause each for the harm so far, the last ill that lasted, an earlier fall, and help that failed."""
    if harms:
        sources, unnamed = deeds.sources_of(harms), ["other causes"] * any(not harm.source for harm in harms)
        by_whom = f" from {listed([*sources, *unnamed], most=MOST_NAMED)}" if sources else ""
        yield f"{audit.name} had already taken {sum(harm.damage for harm in harms):,} damage{by_whom}"
    yield from [clause for one in ills if (clause := _ill(audit.id, one))][-1:]
    if audit.falls:
        yield f"{audit.name} had gone down and got up again"
    if tried := listed(dict.fromkeys(_helpers(audit, list(audit.swings), "failed help")), most=MOST_NAMED):
        yield f"{tried} had tried in vain to help"


def _ill(id: str, replayed: ReplayedEntry) -> str:
    """A clause for the conditions or effects that an entry gave a character, or else for the effects that it ended."""
    was, now = replayed.before.characters.get(id), replayed.after.characters.get(id)
    if not (was and now):
        return ""
    if began := [name for name in now.conditions if name not in was.conditions]:
        words = (name if is_an_adjective(name) else f"under {condition_name(name)}" for name in began)
        return f"{now.name} had been {listed(words)} since entry {replayed.number}"
    had, has = ({effect.title: None for effect in who.effects_in_force()} for who in (was, now))
    if gained := [title for title in has if title not in had]:
        return f"{now.name} had been under {listed(gained)} since entry {replayed.number}"
    lost = [title for title in had if title not in has]
    return f"{now.name} had lost {listed(lost)} in entry {replayed.number}" if lost else ""


def _as_they_were(id: str, state: State) -> str:
    if not (who := state.characters.get(id)) or not who.gauges(state.rules):
        return ""
    if who.status != "alive":
        return f"{who.name} was already {status_in_words(who)}"
    return f"{who.name} was {'already hurt' if any(who.shortfalls(state.rules)) else 'unhurt until then'}"
