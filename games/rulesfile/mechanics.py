"""The commands, and the rules that the shared ones call on."""

from wyrdlog.games.rulesfile import commands, numbers, recovery, reloading
from wyrdlog.games.rulesfile.effects import gain_or_spend
from wyrdlog.rules.mechanics import Interpreter, Mechanics, RulesFile


def read(text: str, origin: str) -> RulesFile:
    from wyrdlog.games.rulesfile import reading  # play needs only what was stored

    return reading.read(text, origin)


MECHANICS = Mechanics(
    rules_version=1,
    commands=(commands.Hit, commands.Heal, commands.Check, commands.Save, commands.Attack, commands.Aid),
    interpreter=Interpreter(
        read,
        numbers.blank,
        numbers.statuses,
        reloading.reloaded,
        reloading.carried,
        reloading.refuse_a_changed_return,
        reloading.dropped,
    ),
    rolls_to_attack=lambda who, rules: who.book(rules).attack is not None,
    enrol=numbers.enrol,
    bounds=numbers.bounds,
    changes_a_number=gain_or_spend,
    unable=commands.unable,
    falls_due=recovery.falls_due,
    rest=recovery.rest,
    short_rest=recovery.short_rest,
    perils=recovery.perils,
    session_starts=recovery.session_starts,
)
