"""The Bleak Forest's sheets and events, in words."""

from typing import get_args

from wyrdlog.gamekit import Text
from wyrdlog.games.forest.events import MarkKind
from wyrdlog.games.forest.text import events, sheet

TEXT = Text(
    sheet.rows,
    sheet.notes,
    sheet.due,
    gear=events.gear,
    agenda_notes=sheet.agenda_notes,
    tells_conditions=True,
    restated=("echo_ages", "impaired", "slots", "slots_used", "fatigue_ceiling"),
    statuses={"coma": "in a coma"},
    terms={
        **{key: f"has {key.title()} {{}}" for key in ("armour", "doom", "degree", "fatigue", "echoes", "movement")},
        **{f"{kind}s": f'has the {kind.title()} "{{}}"' for kind in get_args(MarkKind)},
        "learned": "has attempts free of Mishap dice: {}",
        "deprived": "is without {}",
        "immobilised": "is Immobilised",
    },
)
