"""`run FILE --before N`: a whole script as one correction.

    ... 30 hit    31 insert-line    32 insert-line    33 insert
                  line 1's number   line 2's number   gives both places, so no head shows half of it

A line can be read only on the state that the lines before it leave, so the script is played once, dice and all,
before the correction is worked out.
"""

from wyrdlog.app.client import Client
from wyrdlog.app.parsing import limits, lines
from wyrdlog.app.questions import asking
from wyrdlog.app.reply import Reply
from wyrdlog.app.verbs.correction_steps import Correcting, Plan
from wyrdlog.app.verbs.corrections import command_of_play
from wyrdlog.app.verbs.play import signature
from wyrdlog.app.verbs.script_files import Script
from wyrdlog.projections.history import History
from wyrdlog.refusal import Refusal
from wyrdlog.rules.campaign import Signature
from wyrdlog.rules.corrections.edits import Edit, Insertion, anchor_at
from wyrdlog.rules.dice import DieWanted, LiveDice


def insert_script(client: Client, options: Correcting, script: Script, before: int) -> Reply:
    insertion = _ScriptInsertion(client, options, script, before)
    return asking(client, insertion.owed, insertion.attempt)


class _ScriptInsertion:
    def __init__(self, client: Client, options: Correcting, script: Script, before: int) -> None:
        self.client, self.options, self.script, self.before = client, options, script, before
        self.lines = list(script)
        if not self.lines:
            raise Refusal(f"{script.file} has no commands in it.", "There is nothing to insert.")
        self.owed = options.owed_dice()
        self.edits: list[Edit] = []
        self.signatures: list[Signature] = []
        self.head = 0
        """The head at which `edits` were worked out."""

    def attempt(self, answers: list[str]) -> Reply:
        campaign = self.client.campaign
        campaign.pending_dice.fill(self.owed, f"run {self.before} {self.script.file}")
        self.play(campaign.history)
        # The script comes first in the history, so the faces that it leaves are for the entries after it.
        options = self.options.but(dice=tuple(self.owed.typed))
        return options.correct(self.client, "insert", self.plan)

    def plan(self, history: History, answers: list[str]) -> Plan:
        if history.head != self.head:  # someone else has written since
            self.play(history)
        self.client.campaign.reserve(self.signatures)
        return Plan(self.edits, lines=len(self.edits))

    def play(self, history: History) -> None:
        """Decide each line in turn, and keep its edit and its signature."""
        insertion = Insertion(history, anchor_at(history, self.before))
        self.head, self.edits, self.signatures = history.head, insertion.edits, []
        for number, line in self.lines:
            with self.script.naming_line(number):
                wanted = self.add(insertion, line)
            if wanted and self.options.dry_run:  # the report goes as far as this die
                return
            if wanted:
                wanted.cause = f"{self.script.where(number)} is owed a die: a {wanted.call}."
                raise wanted

    def add(self, insertion: Insertion, line: str) -> DieWanted | None:
        """Add one line. Returns the die that it stopped at, if the table must roll one."""
        command, extras = command_of_play(limits.checked(lines.split(line)), insertion.state, insertion.history)
        self.signatures.append(signature(self.client, extras.but(by=extras.by or self.options.by))._replace(key=""))
        faces = LiveDice(extras.faces)
        try:
            insertion.add(command, faces, self.owed)
        except DieWanted as wanted:
            return wanted
        faces.refuse_extra_faces()
        return None
