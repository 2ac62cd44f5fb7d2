"""`demo`: a death, its audit and the forgotten blessing that undoes it, played for real into a scratch ledger."""

from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from wyrdlog.app import dispatch
from wyrdlog.app.client import Client
from wyrdlog.app.parsing import lines
from wyrdlog.app.parsing.forms import Request
from wyrdlog.app.reply import Reply
from wyrdlog.app.text.line import Line
from wyrdlog.refusal import Refusal

PROLOGUE = """
init "The Sunken Keep" --game 5e
add Ada hp=20 ac=16
add Bo hp=14 dex=14
add Cora hp=18 con=12
add Drake hp=30 ac=15 --npc
arm Ada sword 1d8+3 --bonus 5
"""

BLESS = 'insert 7 "effect Ada,Bo Bless attack+=1d4 save+=1d4 --from Cora --concentration"'
SCRIPT = f"""
# A drake lands. Cora blesses Ada and Bo, and no one remembers to add it.
attack Ada Drake --dice 8,6
save Bo dex --vs 14 --damage 18 --half --from Drake --dice 11
hit Cora 9 --from Drake
attack Ada Drake --dice 9,4
wait 3 rounds --through --dice 6,9,3
# Next week, Bo's player asks how he came to die.
audit Bo
# "Weren't we blessed?" One line puts it in, and asks for what was not rolled.
{BLESS}
# They roll a d4 for Ada, a d4 for Bo, and Cora's save to keep the spell up.
# The report's first two sentences are for reading out.
{BLESS} --dice 3,2,4
# The spell broke in entry 9, so Ada's miss by 1 in entry 10 stands.
show
# Nothing was erased. `undo` would bring back the table as it was played:
show --at 11 --as-recorded
"""


def _shown(client: Client, line: str) -> tuple[list[Line], dict[str, Any]]:
    """A line's reply, as text and as data. The story includes a refusal, which asks for a die."""
    try:
        reply = dispatch.run(client, lines.split(line))
    except Refusal as refusal:
        return [Line(refusal.cause, "warn"), Line(refusal.hint, "faint")], {
            "error": refusal.cause,
            "hint": refusal.hint,
        }
    return [*reply.lines()], reply.data()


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
                text, data = _shown(scratch, line)
                shown += [Line(f"wyrdlog {line}", "title", "$ "), *text, Line()]
                replies.append({"line": line, **data})
            scratch.close()
        return Reply.of({"replies": replies}, *shown, Line('Start your own with `wyrdlog init "TITLE"`.'))
