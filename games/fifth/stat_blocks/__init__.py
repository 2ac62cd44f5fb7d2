"""The one reader of stat blocks, for `import` and for the making of the book's monsters.

    text or Markdown -> from_text -+
                                   +-> StatBlock -> foe -> Foe
    JSON             -> from_json -+

`foe` takes the figures from `sheet_numbers` and `defences`. It has each passage put into one `wording`, and read by
`spells`, `aids`, `rolls` or `routines`. A line is made only of words that are understood, and the rest is labelled.
"""

from typing import Any

from wyrdlog.gamekit import Bestiary, Foe, NoteUnused
from wyrdlog.games.fifth import book
from wyrdlog.games.fifth.stat_blocks import from_json, from_text
from wyrdlog.games.fifth.stat_blocks.foe import foe_of


def monsters(content: Any) -> list[tuple[str, Any]]:
    if isinstance(content, str):
        return [(from_text.name_of(lines), lines) for lines in from_text.split(content)]
    return [(from_json.name_of(record), record) for record in from_json.records(content)]


def read(record: Any, game: str, unused: NoteUnused) -> Foe:
    block = from_json.read(record) if isinstance(record, dict) else from_text.read(record)
    return foe_of(block, game, book.spell_names(), unused)


BESTIARY = Bestiary(from_json.is_in, from_text.is_in, monsters, read)
