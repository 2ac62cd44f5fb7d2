"""Fifth edition's sheets and events, in words."""

from wyrdlog.gamekit import Text
from wyrdlog.games.fifth.events import ABILITY_NAMES
from wyrdlog.games.fifth.text import events, sheet  # noqa: F401 - `events` registers their tellers

TEXT = Text(
    sheet.rows,
    sheet.notes,
    tells_conditions=True,
    restated=("bloodied", "drained_hp", *(f"drained_{ability}" for ability in ABILITY_NAMES)),
    terms={
        "hp": "has hit points {}",
        "max_hp": "has maximum hit points {}",
        "temp": "has temporary hit points {}",
        "ac": "has AC {}",
        "successes": "has death saves made {}",
        "failures": "has death saves failed {}",
        "concentration": "is concentrating on {}",
        "resistances": "is resistant to {}",
        "immunities": "is immune to {}",
        "vulnerabilities": "is vulnerable to {}",
        **{ability: f"has {name} {{}}" for ability, name in ABILITY_NAMES.items()},
    },
)
