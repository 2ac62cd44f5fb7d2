"""Small pieces of English that messages share: lists, plurals, sums, and words quoted as they must be typed."""

import re
import sys
from collections.abc import Iterable, Sequence
from importlib.util import find_spec
from pathlib import Path

ON_WINDOWS = sys.platform == "win32"

DASHES = "-\u2010\u2011\u2012\u2013\u2014\u2015\u2212\ufe58\ufe63\uff0d"
"""The hyphen, and all that a phone or a word processor puts in its place."""
DOUBLE_QUOTES = '"\u201c\u201d\u201e\u201f\xab\xbb\uff02'
SINGLE_QUOTES = "'\u2018\u2019\u201a\u201b\u2039\u203a"

_HYPHENS = str.maketrans(dict.fromkeys(DASHES, "-"))


def hyphenated(text: str) -> str:
    return text.translate(_HYPHENS)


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
    """A word as it must be typed, in wyrdlog's shell and in this system's.

    On Windows, only double quotes suit both cmd and PowerShell. But PowerShell expands a `$` or a backtick in them.
    """
    if _needs_no_quotes(word):
        return word
    if any(letter in word for letter in ("$`" if ON_WINDOWS else '"\\$`!')):
        return _in_single_quotes(word)
    escaped = re.sub(r'(\\*)("|\Z)', lambda run: run[1] * 2 + (run[2] and '\\"'), word)
    return _between(DOUBLE_QUOTES, escaped)


def quoted_command(words: Iterable[str]) -> str:
    """A whole command quoted as one word. Windows' shells agree on no way to put double quotes inside double quotes."""
    if not ON_WINDOWS:
        return quoted(" ".join(map(quoted, words)))
    return quoted(" ".join(word if _needs_no_quotes(word) else _in_single_quotes(word) for word in words))


def _needs_no_quotes(word: str) -> bool:
    plain = "-+_./=:%" if ON_WINDOWS else "-+_./=:%,@"  # PowerShell has a use for the last two
    return bool(word) and all(letter.isalnum() or letter in plain for letter in word)


def _in_single_quotes(word: str) -> str:
    return _between(SINGLE_QUOTES, word.replace("'", "'\"'\"'"))


def _between(marks: str, text: str) -> str:
    """Text between straight quotes. A curly quote just before an option would close them, so an empty pair follows."""
    return marks[0] + re.sub(rf"(?<=[{marks[1:]}])(?=\s+[{DASHES}])", marks[0] * 2, text) + marks[0]


def source_in_words(id: str, text: str) -> str:
    """`Wolf` for a character; `the wolf` or `"Grendel"` for free text, so that a reader can tell which."""
    if id or text.split()[0] in ("a", "an", "the", "his", "her", "their") or text.endswith("ing"):
        return text
    return f"the {text}" if text[0].islower() else f'"{text}"'


A_HIT = "a hit"
"""The cause of a death, when no more is known of the blow."""


def cause_in_words(cause: str) -> str:
    """What follows `Mira dies`."""
    return " of their wounds" if cause == A_HIT else f": {cause}"


def signed(number: int) -> str:
    """A term of a sum, such as ` + 2`, or nothing for 0."""
    return f" {'+' if number > 0 else '-'} {abs(number)}" if number else ""


Applied = Iterable[tuple[str, int, int, bool]]
"""For each effect on a roll: its title, what it added to the total, what it added to the target, and its secrecy."""


def adding_up(rolled: int, total: int, applied: Applied = ()) -> str:
    """What follows a roll, such as ` + 4 + 2 (Bless) = 15`, or nothing if nothing was added."""
    named = [(title, amount) for title, amount, _, _ in applied if amount]
    terms = signed(total - rolled - sum(amount for _, amount in named))
    terms += "".join(f"{signed(amount)} ({title})" for title, amount in named)
    return terms and f"{terms} = {total}"


def moved_by(applied: Applied) -> str:
    """What follows a roll's target, such as ` (+6 for Cover)`, or nothing if no effect moved it."""
    terms = ", ".join(f"{moved:+} for {title}" for title, _, moved, _ in applied if moved)
    return terms and f" ({terms})"


def number_in_words(name: str) -> str:
    """The name of one of a sheet's numbers, such as `Maximum HP` for `max_hp`."""
    words = name.replace("max_", "maximum ").replace("_", " ").capitalize().split()
    return " ".join(word.upper() if len(word) == 2 else word for word in words)  # BR, PW and HP


_ADJECTIVE = re.compile(
    r"""(\w+[ -])?(\w{2,}[^e\W]ed|\w{3,}(less|ful|ous|[ai]ble|bound))
    | (in|on|off|out|under)[ -].+
    | (bleed|burn|chok|drown|dy|fly|freez|hid|rag|sleep|starv)ing
    | (brok|beat|froz|hidd|shak|strick|fall|lad|drunk)en
    | afraid | angry | asleep | blind | deaf | dizzy | drunk | hungry | hurt | lame | mute | prone | sick | slow
    | stuck | thirsty | weak | weary | wet""",
    re.VERBOSE,
)


def is_an_adjective(condition: str) -> bool:
    """Whether a condition's name can surely follow "is": `hexed` and `on fire` can, and `shield` cannot."""
    return bool(_ADJECTIVE.fullmatch(condition.lower()))


def condition_name(condition: str) -> str:
    """`Extreme Corpus`, for `extreme-corpus`."""
    return condition.replace("-", " ").title()


def having(condition: str, adverb: str = "") -> str:
    """What follows the name of someone with a condition: `is already hexed`, or `already has the condition Shield`."""
    if is_an_adjective(condition):
        return f"is {adverb and f'{adverb} '}{condition}"
    return f"{adverb} has the condition {condition.title()}".lstrip()


def sentence(text: str) -> str:
    return text if text.endswith((".", "!", "?")) else f"{text}."


def capitalised(clause: str) -> str:
    """A clause with a capital first letter. Unlike `str.capitalize`, this leaves the names in it alone."""
    return clause[:1].upper() + clause[1:]


_BEGINS_WITH_AN_OWNER = re.compile(r"([A-Z]\S* )*[A-Z]\S*(['\u2019]s|s['\u2019]) ")


def with_the(name: str) -> str:
    """`the rope`, but `Bram's rope` and `a rope` as they are."""
    is_someones = _BEGINS_WITH_AN_OWNER.match(name)
    return name if is_someones or name.lower().startswith(("a ", "an ", "the ")) else f"the {name}"


_PLURALS = {"is": "are", "goes": "go", "does": "do", "misses": "miss"}
_VERB = re.compile(r"(^|^no longer |^never |^now |^still |, but still |, but )(\w+s)\b")


def in_the_plural(predicate: str) -> str:
    """`no longer go down`, for `no longer goes down`."""
    return _VERB.sub(lambda verb: verb[1] + _PLURALS.get(verb[2], verb[2][:-1]), predicate)


def agreeing(names: Sequence[str], predicate: str, most: int = 5) -> str:
    """`Ada and Bo go down`, from those names and `goes down`. At most so many are named."""
    return f"{listed(names, most=most)} {in_the_plural(predicate) if len(names) > 1 else predicate}"


def how_to_install(requirement: str) -> str:
    """A hint with the command. A bare `pip` may belong to another Python, and pipx and uv install none."""
    environment, python = Path(sys.prefix), quoted(sys.executable)
    if (environment / "pipx_metadata.json").is_file():
        return f"Run `pipx inject {quoted(environment.name)} {quoted(requirement)}`."
    if find_spec("pip"):
        return f"Run `{python} -m pip install {quoted(requirement)}`."
    return f"Run `uv pip install --python {python} {quoted(requirement)}`."
