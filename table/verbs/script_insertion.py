"""`run FILE --before N`: a whole script as one correction.

    ... 30 hit    31 insert-line    32 insert-line    33 insert
                  line 1's number   line 2's number   gives both places, so no head shows half of it

A line can be read only on the state that the lines before it leave, so the script is played once, dice and all,
before the correction is worked out.
"""

from wyrdlog.ledger.refusal import Refusal
from wyrdlog.projections.story import Story
from wyrdlog.rules.campaign import Signature
from wyrdlog.rules.corrections.rulings import Insertion, Ruling, anchor
from wyrdlog.rules.dice import DieWanted, LiveDice, Recorded
from wyrdlog.table.prompts import asking
from wyrdlog.table.reply import Reply
from wyrdlog.table.table import Table
from wyrdlog.table.verbs.correction_steps import Asked, Correcting
from wyrdlog.table.verbs.corrections import command_of_play
from wyrdlog.table.verbs.play import signature
from wyrdlog.table.verbs.script_files import Script
from wyrdlog.table.words import limits, lines


def insert_script(table: Table, options: Correcting, script: Script, before: int) -> Reply:
    late = _LateScript(table, options, script, before)
    return asking(table, late.owed, late.attempt)


class _LateScript:
    def __init__(self, table: Table, options: Correcting, script: Script, before: int) -> None:
        self.table, self.options, self.script, self.before = table, options, script, before
        self.lines = list(script)
        if not self.lines:
            raise Refusal(f"{script.file} has no commands in it.", "There is nothing to insert.")
        self.owed = options.owed_dice()
        self.rulings: list[Ruling] = []
        self.signatures: list[Signature] = []
        self.head = 0
        """The one that those were worked out at."""

    def attempt(self, answers: list[str]) -> Reply:
        campaign = self.table.campaign
        campaign.dice_in_hand.fill(self.owed, f"run {self.before} {self.script.file}")
        self.play(campaign.story)
        # The script comes first in the story, so the faces that it leaves are for the entries after it.
        options = self.options.but(dice=tuple(self.owed.typed))
        return options.correct(self.table, "insert", self.ask_for)

    def ask_for(self, story: Story, answers: list[str]) -> Asked:
        if story.head != self.head:  # someone else has written since
            self.play(story)
        self.table.campaign.reserve(self.signatures)
        return Asked(self.rulings, lines=len(self.rulings))

    def play(self, story: Story) -> None:
        insertion = Insertion(story, anchor(story, self.before))
        self.head, self.rulings, self.signatures = story.head, insertion.rulings, []
        for number, line in self.lines:
            with self.script.blaming(number):
                wanted = self.add(insertion, line)
            if wanted and self.options.dry_run:  # its report goes as far as this die
                return
            if wanted:
                wanted.cause = f"{self.script.where(number)} is owed a die: a {wanted.call}."
                raise wanted

    def add(self, insertion: Insertion, line: str) -> DieWanted | None:
        command, extras = command_of_play(limits.checked(lines.split(line)), insertion.state, insertion.story)
        self.signatures.append(signature(self.table, extras.but(by=extras.by or self.options.by))._replace(key=""))
        faces = LiveDice(extras.faces)
        try:
            insertion.add(command, Recorded({}, self.owed, faces))
        except DieWanted as wanted:
            return wanted
        faces.refuse_leftovers()
        return None
