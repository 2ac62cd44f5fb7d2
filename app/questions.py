"""Questions for the table. Each is put with no lock held, and the write is then tried again."""

from collections.abc import Callable, Sequence

from wyrdlog.app.client import Ask, Client
from wyrdlog.app.reply import Reply
from wyrdlog.app.text.line import Line
from wyrdlog.refusal import Refusal
from wyrdlog.rules.command import Choice
from wyrdlog.rules.dice import DiceRefusal, DieWanted, LiveDice, split_faces

BLANKS = {"TEXT": "What is the {} consequence?", "ASPECT": "Which aspect does it replace?"}


def asking(client: Client, dice: LiveDice, attempt: Callable[[list[str]], Reply]) -> Reply:
    """`attempt` is given the options that the answers so far add to the command."""
    answers: list[str] = []
    while True:
        try:
            return attempt(answers)
        except (DieWanted, Choice) as question:
            client.keep_dice(dice)
            if client.ask is None:
                raise
            if isinstance(question, Choice):
                answers += _choose(client.ask, question)
            else:
                _roll(client.ask, question)


def _roll(ask: Ask, wanted: DieWanted) -> None:
    lines = [Line(wanted.cause, "warn")] if wanted.live_dice.late else []
    while faces := split_faces(ask(f"Roll a {wanted.call} (Enter rolls it for you):", lines)):
        try:
            wanted.live_dice.answer(wanted.call, faces[0])
            return wanted.live_dice.typed.extend(faces[1:])  # a handful, thrown together
        except DiceRefusal as refusal:
            lines = [Line(f"{refusal.cause} {refusal.hint}", "harm")]
    return wanted.live_dice.roll(wanted.call)


def _choose(ask: Ask, choice: Choice) -> list[str]:
    ways = {str(number): way for number, way in enumerate(choice.answers, 1)}
    lines = [Line(choice.cause, "warn"), *(Line(_in_words(way), lead=f"  {number}) ") for number, way in ways.items())]
    while (number := ask(f"Which way (1-{len(ways)}, or Enter to cancel)?", lines)) not in ways:
        if not number:
            raise Refusal("Nothing was chosen, so nothing is recorded.", choice.hint)
        lines = []
    words = list(ways[number])
    for i, word in enumerate(words):
        if word in BLANKS:
            words[i] = ""
            while not words[i]:
                words[i] = ask(BLANKS[word].format(words[i - 1].lstrip("-")), [])
    return words


def _in_words(way: Sequence[str]) -> str:
    text = " ".join(way).replace(" --replaces ASPECT", "").replace(" TEXT", " consequence")
    return text.replace("--out", "be taken out").replace(" --", " + ").removeprefix("--")
