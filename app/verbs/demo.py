"""`demo`: a death, its audit and its correction, played for real into a scratch ledger."""

from pathlib import Path
from tempfile import TemporaryDirectory

from wyrdlog.app import dispatch
from wyrdlog.app.client import Client
from wyrdlog.app.parsing import lines
from wyrdlog.app.parsing.forms import Request
from wyrdlog.app.reply import Reply
from wyrdlog.app.text.line import Line

PROLOGUE = """
init "The Long Road"
add Mira corpus=14 anima=10 spiritus=12 armour=2
give Mira sword
give Mira lantern
session start
"""

SCRIPT = """
# Mira, with her sword and lantern, meets a wolf and then a troll.
hit Mira 2d6+3 --from wolf --dice 5,4
hit Mira 21 --from troll --dice 13
# All agree to settle her Recursion at once. It costs her Doom, and her lantern.
recurse Mira --now --keep sword --dice 15
# Later, her player asks how she came to die.
audit Mira
dispute 7 --why "she was blessed: +1 on saves"
# The GM agrees. All that followed is played again, with the same dice.
amend 7 --bonus 1 --why "the blessing was forgotten"
show Mira
# Nothing was erased: the story can be replayed, and even the correction undone.
replay --from 6 --to 7
undo
# An old slip can be put right for her alone, with everyone else held as they were played.
amend 2 "add Mira corpus=15 anima=10 spiritus=12 armour=2" --only Mira --why "misread the sheet"
"""


class Demo(Request):
    """It plays into a scratch ledger, and touches none of yours.

    wyrdlog demo
    """

    def run(self, client: Client) -> Reply:
        shown: list[Line] = []
        replies = []
        with TemporaryDirectory() as folder:
            scratch = Client(str(Path(folder, "demo.wyrd")), author="GM")
            for line in PROLOGUE.strip().splitlines():
                dispatch.run(scratch, lines.split(line))
            for line in SCRIPT.strip().splitlines():
                if lines.is_blank(line):
                    shown.append(Line(line, "faint"))
                    continue
                reply = dispatch.run(scratch, lines.split(line))
                shown += [Line(f"wyrdlog {line}", "title", "$ "), *reply.lines(), Line()]
                replies.append({"line": line, **reply.data()})
            scratch.close()
        return Reply.of({"replies": replies}, *shown, Line('Start your own with `wyrdlog init "TITLE"`.'))
