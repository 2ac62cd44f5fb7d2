"""Fits sentences into so many rows of a narrow terminal."""

from functools import lru_cache

from wyrdlog.app.text.line import Line, wrapped
from wyrdlog.app.text.narration import Statement

WIDTH = 80


def height(*lines: Line) -> int:
    return sum(map(_rows, lines))


@lru_cache(maxsize=256)
def _rows(line: Line) -> int:
    return len(list(wrapped(line, WIDTH)))


def clipped(statement: Statement, rows: int) -> Line:
    """As many whole sentences as fit, or else as many words. A second row begins with a sentence if it can."""

    def line(text: str) -> Line:
        return Line(text, statement.tone, statement.lead)

    sentences = [" ".join(sentence.split()) for sentence in statement.sentences]
    while len(sentences) > 1 and height(line(" ".join(sentences))) > rows:
        sentences.pop()
    text = words = " ".join(sentences)[: (rows + 1) * WIDTH]
    while height(line(text)) > rows:
        words = (words.rpartition(" ")[0] or words[:-1]).rstrip(",:;.")
        text = f"{words}..."
    *earlier, last = sentences
    by_sentence = line(f"{' '.join(earlier)}\n{last}")
    takes_two_rows = height(line(text)) == height(by_sentence) == 2
    return by_sentence if earlier and statement.lead and takes_two_rows else line(text)
