"""The two sentences that an audit leads with: who did what, with what, and who could not help."""

from msgspec import json

from wyrdlog.app.text import deeds
from wyrdlog.app.text.audit_view import AuditView
from wyrdlog.app.text.differences import status_in_words
from wyrdlog.projections.character import DYING, Character
from wyrdlog.projections.queries.death_trail import mends
from wyrdlog.projections.queries.replayed_entries import ReplayedEntry
from wyrdlog.projections.state import State
from wyrdlog.rules.common.acting import unable_to_tend
from wyrdlog.wording import A_HIT, cause_in_words, listed, sentence, source_in_words

MOST_NAMED = 4


def story(audit: AuditView) -> tuple[str, ...]:
    """For one who went down first, the fall and then the death. For anyone else, the death and what led up to it."""
    if fall := audit.fall:
        sentences = [_fall(audit, audit.seen[fall]), _help(audit, fall) + _death(audit)]
    else:
        sentences = [_death(audit), _lead_up(audit)]
    return tuple(sentence(deeds.capitalised(text)) for text in sentences if text)


def _past(audit: AuditView, clause: str) -> str:
    return clause.replace(f"{audit.name} is ", f"{audit.name} was ", 1)


def _blow(audit: AuditView, replayed: ReplayedEntry) -> list[str]:
    """The clauses for an entry's harm to the victim, and for the last roll that they then failed."""
    if not (blows := deeds.blows_on(audit.id, replayed)):
        return []
    failed = [roll for roll in deeds.rolls_in(replayed, blows[0].harms[0]) if roll.who == audit.id and not roll.success]
    saves = [f"{audit.name} failed {deeds.kind_of_roll(roll)}" for roll in failed[-1:]]
    return [_past(audit, deeds.harm_to(audit.id, replayed)), *saves]


def _moment(replayed: ReplayedEntry) -> str:
    when = deeds.when(replayed.after) or deeds.when(replayed.before)
    return f"{when} (entry {replayed.number})" if when else f"in entry {replayed.number}"


def _fall(audit: AuditView, replayed: ReplayedEntry) -> str:
    who = replayed.after.characters[audit.id]
    fell = "went down" if who.status in (DYING, "down", "stable") else f"was {status_in_words(who)}"
    clauses = [*_blow(audit, replayed), f"{audit.name} {fell} {_moment(replayed)}"]
    for later in reversed(_since(audit, replayed.number)[:-1]):
        was, now = (state.characters[audit.id].status for state in (later.before, later.after))
        if was != now == DYING and (blow := deeds.harm_to(audit.id, later)):
            until = blow.removeprefix(f"{audit.name} is ")
            return deeds.joined(audit.name, [*clauses, f"{audit.name} was {was} until {until} in entry {later.number}"])
    return deeds.joined(audit.name, clauses)


def _since(audit: AuditView, place: int) -> list[ReplayedEntry]:
    """The later steps that show the victim's sheet."""
    places = list(audit.chain)
    later = map(audit.seen.__getitem__, places[places.index(place) + 1 :])
    return [replayed for replayed in later if audit.id in replayed.before.characters]


def _death(audit: AuditView) -> str:
    fatal, cause = audit.seen.get(audit.fatal), audit.cause_as_told
    blow = _blow(audit, fatal) if fatal else []
    how = cause_in_words(cause) if cause else ""
    if blow and cause.startswith(A_HIT):
        _, is_explained, result = cause.rpartition(", which ")
        how = f": the blow {result}" if is_explained else ""
    moment = _moment(fatal) if fatal else f"in entry {audit.fatal}"
    life = f", ending life {audit.life}" if audit.life > 1 else ""
    return deeds.joined(audit.name, [*blow, f"{audit.name} died {moment}{life}{how}"])


def _help(audit: AuditView, fall: int) -> str:
    """`With Ben down too and unable to help, `, or nothing if help came and was not enough."""
    since = _since(audit, fall)
    helpless = {who.name: _state(who) for who in audit.friends_who_could_not_help()}
    tending = [_healer(audit, replayed) for replayed in since if audit.chain[replayed.number] == "no help"]
    parts = []
    if helpless:
        was_able = any(who.name in helpless and not unable_to_tend(who) for who in audit.party_after(fall))
        states = listed(dict.fromkeys(helpless.values()), "or")
        parts.append(f"{listed(helpless, most=MOST_NAMED)} {states}{' by then' * was_able} and unable to help")
    if tried := dict.fromkeys(name for name in tending if name and name not in helpless):
        parts.append(f"{listed(tried, most=MOST_NAMED)} trying in vain to help")
    was_helped = tending or any(mends(replayed.before, replayed.after, audit.id) for replayed in since[:-1])
    if not (parts or was_helped) and audit.lay_dying:
        parts.append("no help given")
    return f"With {', and '.join(parts)}, " if parts else ""


def _state(who: Character) -> str:
    return "dead" if who.dead else unable_to_tend(who) if who.status == "alive" else "down too"


def _healer(audit: AuditView, replayed: ReplayedEntry) -> str:
    return audit.view.name_in(replayed, json.decode(replayed.version.command or "{}").get("healer", ""))


def _lead_up(audit: AuditView) -> str:
    """The earlier harm that the death came of: the blows of the last danger, and the last other ill that decided it."""
    earlier = [audit.seen[place] for place, role in audit.chain.items() if role == "harm" and place != audit.fatal]
    blows = [blow for one in earlier if one.number in audit.swings for blow in deeds.blows_on(audit.id, one)]
    harms = [harm for blow in blows for harm in blow.harms if harm.damage]
    ills = [one for one in earlier if one.number in audit.decisive and not deeds.blows_on(audit.id, one)]
    clauses = [*filter(None, (_ill(audit.id, one) for one in ills))][-1:]
    if harms:
        sources = dict.fromkeys(source_in_words(harm.by, harm.source) for harm in harms if harm.source)
        unnamed = ["other causes"] * any(not harm.source for harm in harms)
        by_whom = f" from {listed([*sources, *unnamed], most=MOST_NAMED)}" if sources else ""
        clauses.insert(0, f"{audit.name} had already taken {sum(harm.damage for harm in harms):,} damage{by_whom}")
    if clauses:
        return deeds.joined(audit.name, clauses)
    if ills:
        return f"It goes back to entry {ills[-1].number}: {audit.summary(ills[-1].number)[0]}"
    return _as_they_were(audit.id, audit.seen[audit.fatal].before) if audit.fatal in audit.seen else ""


def _ill(id: str, replayed: ReplayedEntry) -> str:
    """What an entry began or ended, of the things that last."""
    was, now = replayed.before.characters.get(id), replayed.after.characters.get(id)
    if not (was and now):
        return ""
    if began := [name for name in now.conditions if name not in was.conditions]:
        return f"{now.name} had been {listed(began)} since entry {replayed.number}"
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
