"""The commands that work the same in every game."""

from rules.command import Command
from rules.common import consequences, gear, house, periods, record, roster, time

_ALL: tuple[type[Command], ...] = (
    *(house.Init, house.Rule),
    *(roster.Add, roster.Adjust, roster.Retire, roster.Kill),
    *(record.Roll, record.Note, record.Dispute, record.Uphold, record.ImportRoll, record.FinishImport),
    *(time.Wait, time.Rest),
    *(gear.Give, gear.Drop, gear.Wear),
    *(consequences.Aspect, consequences.TakeConsequence, consequences.Treat),
    *(periods.Session, periods.Scene, periods.Scenario, periods.ReachMilestone),
)
COMMANDS = {command.tag: command for command in _ALL}
