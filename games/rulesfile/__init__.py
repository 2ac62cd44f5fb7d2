"""Every game that is described in a rules file. docs/rules-files.md gives the format."""

from wyrdlog import gamekit as kit
from wyrdlog.games.rulesfile import commands, effects, events, numbers, sheet, text


def read(toml: str, file_name: str) -> kit.RulesFile:
    from wyrdlog.games.rulesfile import reading  # slow to import, and play needs only the rules that were stored

    return reading.read(toml, file_name)


MECHANICS = kit.Mechanics(
    rules_version=1,
    commands=(commands.Hit, commands.Heal, commands.Check, commands.Save, commands.Attack, commands.Aid),
    starting_numbers=numbers.starting_numbers,
    bounds=numbers.bounds,
    gain_or_spend=effects.gain_or_spend,
    on_timers=effects.on_timers,
    resting=kit.Resting(effects.rest, short=effects.short_rest),
    triggers={"session-starts": effects.session_starts},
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
