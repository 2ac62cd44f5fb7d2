"""Small turns of phrase that every layer's messages share."""

from collections.abc import Iterable, Sequence


def listed(words: Iterable[object], joiner: str = "and", most: int = 12) -> str:
    """`a, b and c`, cut short where a sentence could not carry them all."""
    texts = [str(word) for word in words]
    if len(texts) > most:
        texts[most - 1 :] = [f"{len(texts) - most + 1:,} more"]
    return f"{', '.join(texts[:-1])} {joiner} {texts[-1]}" if len(texts) > 1 else "".join(texts)


def entries_listed(numbers: Sequence[int]) -> str:
    return f"{'entry' if len(numbers) == 1 else 'entries'} {listed(numbers)}"


def counted(count: int, noun: str, plural: str = "") -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def quoted(word: str) -> str:
    """A word as it must be typed."""
    if word and all(letter.isalnum() or letter in "-+_.,/=:%@" for letter in word):
        return word
    if any(letter in word for letter in '"\\$`!'):
        return "'" + word.replace("'", "'\"'\"'") + "'"
    return f'"{word}"'


def source_in_words(id: str, text: str) -> str:
    """`Wolf` for a character; `the wolf` or `"Grendel"` for free text, so that a reader can tell which."""
    if id or text.split()[0] in ("a", "an", "the", "his", "her", "their") or text.endswith("ing"):
        return text
    return f"the {text}" if text[0].islower() else f'"{text}"'
