"""The desk's forms as a ruling uses them: to write the line that it inserts, or to change the line that it amends."""

from collections.abc import Sequence
from typing import NamedTuple

from wyrdlog.app.parsing import flags, lines, values
from wyrdlog.app.parsing.shorthand import rolls_to_attack
from wyrdlog.interfaces.web import verb_forms
from wyrdlog.interfaces.web.form_parts import Control, PageForm, plainly
from wyrdlog.projections.character import Character
from wyrdlog.projections.state import State
from wyrdlog.refusal import Refusal
from wyrdlog.rules.command import members
from wyrdlog.rules.fields import NO_SAVED_ATTACK, PARTY
from wyrdlog.wording import quoted


class Parts(NamedTuple):
    """A line as `log` spells it, or as a form writes it: the verb, its words, and then each option with its value."""

    verb: str
    words: list[str]
    options: list[list[str]]


def for_a_ruling(form: PageForm) -> PageForm:
    """A form that writes one line and records nothing. The ruling asks why."""
    folded = {
        heading: [one for one in controls if not one.follows and one != verb_forms.WHY]
        for heading, controls in form.folded.items()
    }
    return form._replace(folded=folded, then=(), button="Preview")


def filled_in(state: State, asked: verb_forms.Asked, line: str) -> PageForm:
    """The form of a line's verb, holding all that the line says. What it has no control for is kept as it is."""
    verb, words, options = _parts(line)
    if verb == "attack" and words and not all(rolls_to_attack(who, state) for who in _named(words[0], state)):
        return _as_a_blow(state, asked, words, options)
    if verb not in (link.verb for links in verb_forms.menu(state).values() for link in links):
        raise Refusal("That kind of entry has no form.", "Change its line here, or strike it and insert another.")
    asked = asked._replace(verb=verb, has_a_line=True)
    if words and not asked.chosen and any(one.decides for one in verb_forms.form_for(state, asked).controls):
        asked = asked._replace(chosen=_named(words[0], state))
    form = verb_forms.form_for(state, asked)
    if verb == "attack" and asked.chosen:
        form, options = _with_saved_attacks(form, options, asked.chosen)
    return _filled(form, words, options, state)


def _with_saved_attacks(
    form: PageForm, options: list[list[str]], attackers: Sequence[Character]
) -> tuple[PageForm, list[list[str]]]:
    """An entry keeps a saved attack's numbers and not its name, so the attack is found by its numbers.

    Choosing another one replaces those numbers, which would otherwise override its own.
    """
    who, given = attackers[0], _by_flag(options)
    saved = {
        name: _by_flag(_sorted("attack", ["--damage", attack.damage, *attack.options]).options)
        for name, attack in who.attacks.items()
    }
    emptied = dict.fromkeys(flag for own in saved.values() for flag in own)
    presets = {name: emptied | (own if who.actions[name].is_only_an_attack else {}) for name, own in saved.items()}
    controls = [one._replace(presets=presets) if one.prefix == "--with=" else one for one in form.controls]
    alike = [
        name
        for name, own in saved.items()
        if all(one.actions.get(name) == who.actions[name] for one in attackers)
        and who.actions[name].is_only_an_attack
        and own.keys() <= given.keys()
        and own["--damage"] == given["--damage"]
    ]
    if alike and given.get("--with", NO_SAVED_ATTACK) == NO_SAVED_ATTACK:
        likest = max(alike, key=lambda name: len(saved[name].items() & given.items()))
        options = [["--with", likest], *(option for option in options if option[0] != "--with")]
    return form._replace(controls=controls), options


def _by_flag(options: list[list[str]]) -> dict[str, str]:
    return {flag: " ".join(value) for flag, *value in options}


def _named(text: str, state: State) -> list[Character]:
    return state.characters.among(members(state, values.names(text, state)))


def _as_a_blow(state: State, asked: verb_forms.Asked, words: list[str], options: list[list[str]]) -> PageForm:
    """An attack in a game that has no roll to hit. It has the options of a `hit`, whose amount is its damage."""
    hit = verb_forms.form_for(state, asked._replace(verb="hit", chosen=_named(words[-1], state)))
    targets, amount, *rest = hit.controls
    attacker = Control("Who", widget="choice", choices=targets.choices)
    controls = [attacker, targets._replace(label="Target", decides=""), amount._replace(prefix="--damage="), *rest]
    rare = [one for folded in hit.folded.values() for one in folded if one.prefix != "--from="]
    controls = [one for one in controls if one.prefix != "--from="]  # which is the attacker
    return _filled(PageForm("Attack", "attack", controls, {"More options": rare}), words, options, state)


def _filled(form: PageForm, words: list[str], options: list[list[str]], state: State) -> PageForm:
    def filled(control: Control) -> Control:
        if control.prefix:
            given = _take(options, control)
        else:
            given = words[: len(words) if control.widget in ("lines", "changes") else 1]
            del words[: len(given)]
        return _holding(control, [text.strip() for text in given], state)

    controls = [*map(filled, form.controls)]
    rare = [filled(one) for folded in form.folded.values() for one in folded]
    if words:
        raise Refusal(f"The form has no place for '{words[0]}'.", "Put quotes round a value that has spaces.")
    kept = [Control("", " ".join(map(quoted, option)), "switch", values=["on"]) for option in options]
    controls += [*(one for one in rare if one.values), *kept]
    return form._replace(controls=controls, folded={"More options": [one for one in rare if not one.values]})


def _parts(line: str) -> Parts:
    verb, *rest = lines.split(line) or [""]
    return _sorted(verb, rest)


def _sorted(verb: str, rest: Sequence[str]) -> Parts:
    parts = Parts(verb.lower(), [], [])
    for word in rest:
        if option := flags.option_in(word):
            parts.options.append([option.flag] if option.value is None else [option.flag, option.value])
        else:
            (parts.options[-1] if parts.options else parts.words).append(word)
    return parts


def _take(options: list[list[str]], control: Control) -> list[str]:
    """Remove the first option that a control stands for, and give its value."""
    is_a_switch = control.widget == "switch"
    for option in options:
        if option[0] == control.prefix.removesuffix("=") and len(option) == (1 if is_a_switch else 2):
            options.remove(option)
            return option[-1:]
    return []


def _holding(control: Control, given: Sequence[str], state: State) -> Control:
    """A control with these values, which are among its choices even if it would not offer them."""
    if control.widget == "names" and given:
        given = [id if id == PARTY else state.characters[id].name for id in values.names(given[0], state)]
    control = control._replace(values=given, is_a_guess=False)
    if control.widget == "changes":
        settings = [*map(values.setting, given)]
        return control._replace(rows=settings, choices=plainly(one.field for one in settings) | {**control.choices})
    if control.widget in ("names", "choice"):
        return control._replace(
            choices={**control.choices} | plainly(one for one in given if one not in control.choices)
        )
    if control.widget == "number" and not all(one.removeprefix("-").isdecimal() for one in given):
        return control._replace(widget="text")
    return control
