"""The commands that work the same in every game."""

from wyrdlog.rules.command import Command
from wyrdlog.rules.common.conditions import Afflict, Cure
from wyrdlog.rules.common.consequences import Aspect, TakeConsequence, Treat
from wyrdlog.rules.common.counts import Gain, Pool, Spend
from wyrdlog.rules.common.fights import Fight, Next
from wyrdlog.rules.common.foes import Arm, ImportBestiary, Summon
from wyrdlog.rules.common.gear import Drop, Give, Wear
from wyrdlog.rules.common.house import Init, Reload, Rule
from wyrdlog.rules.common.newcomers import Add
from wyrdlog.rules.common.periods import ReachMilestone, Scenario, Scene, Session
from wyrdlog.rules.common.record import Dispute, FinishImport, ImportRoll, Note, Reveal, Roll, Uphold
from wyrdlog.rules.common.roster import Adjust, Away, Back, Kill, Retire
from wyrdlog.rules.common.time import Rest, Wait

_COMMANDS: tuple[type[Command], ...] = (
    *(Init, Rule, Reload, Add, Adjust, Retire, Kill, Away, Back, Arm, Summon, ImportBestiary),
    *(Gain, Spend, Pool, Afflict, Cure, Roll, Note, Reveal, Dispute, Uphold, ImportRoll, FinishImport),
    *(Fight, Next, Wait, Rest, Give, Drop, Wear, Aspect, TakeConsequence, Treat),
    *(Session, Scene, Scenario, ReachMilestone),
)
SHARED = {command.tag: command for command in _COMMANDS}
