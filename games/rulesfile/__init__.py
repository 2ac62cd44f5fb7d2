"""Every game that is described in a rules file. docs/rules-files.md gives the format."""

from wyrdlog import gamekit as kit
from wyrdlog.games.rulesfile import commands, events, numbers, offers, results, sheet, text


def read(toml: str, file_name: str) -> kit.RulesFile:
    from wyrdlog.games.rulesfile import reading  # slow to import, and play needs only the rules that were stored

    return reading.read(toml, file_name)


MECHANICS = kit.Mechanics(
    rules_version=1,
    commands=(commands.Hit, commands.Heal, commands.Check, commands.Save, commands.Attack, commands.Aid),
    starting_numbers=numbers.starting_numbers,
    bounds=numbers.bounds,
    gain_or_spend=results.gain_or_spend,
    on_timers=results.on_timers,
    resting=kit.Resting(results.rest, short=results.short_rest),
    effects=kit.Effects(
        rolls=results.rolls, fells_at_zero=results.fells_at_zero, save=results.save, check_save=results.check_save
    ),
    triggers={"session-starts": results.session_starts},
    offers=offers.OFFERS,
    unable=commands.unable,
    interpreter=kit.Interpreter(
        read=read,
        default_numbers=numbers.default_numbers,
        convert_numbers=numbers.convert_numbers,
        check_reload=numbers.check_reload,
        update_sheet=numbers.update_sheet,
        dropped_labels=numbers.dropped_labels,
    ),
)

GAME = kit.Game("Rules files", events, sheet.Sheet, MECHANICS, text.TEXT)
