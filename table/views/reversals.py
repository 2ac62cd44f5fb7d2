"""The command that reverses a correction, for whoever tries to correct one by its number."""

from wyrdlog.ledger.entry import Entry
from wyrdlog.ledger.events.codec import decode
from wyrdlog.ledger.wording import listed, quoted_command
from wyrdlog.projections import versions
from wyrdlog.projections.story import Story
from wyrdlog.rules.dice import keyed
from wyrdlog.table.words.lines import split
from wyrdlog.table.words.spelling import spell


def reversal(story: Story, correction: Entry) -> str:
    given = versions.given_by_entry(story.store, correction)
    earlier = versions.of_places(story.store, (version.place for version in given), correction.number - 1)
    changed = [(earlier[now.place][-1], now) for now in given if earlier[now.place]]
    named = [(was, now) for was, now in changed if was.ruled != now.ruled]
    if not named:
        return ""
    was, now = named[-1] if named[-1][1].verb == "import" else named[0]
    places = [now.place] if now.verb == "import" else [now.place for _, now in named]
    if was.is_out:
        commands = [f"undo {' '.join(map(str, places))}"]
    elif now.is_out:
        commands = [f"redo {place}" for place in places]
    else:
        old, new = keyed(decode(was.events)), keyed(decode(now.events))
        is_misread = any(new.get(key, die).face != die.face for key, die in old.items())
        faces = f" --dice {','.join(str(die.face) for die in old.values())}" if is_misread else ""
        commands = [f"amend {now.place} {quoted_command(split(spell(was, story.state_before(was.position)) + faces))}"]
    return f"To reverse it: {listed(f'`wyrdlog {command}`' for command in commands)}."
