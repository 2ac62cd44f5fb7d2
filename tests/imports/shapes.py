"""Small files in the shapes that Roll20 and Foundry write."""

import json
from base64 import b64encode
from html import escape

from wyrdlog.formats.imports import sources

EVENING = 1_709_321_400_000
"""2024-03-01 19:30:00 UTC, in milliseconds."""


def parsed(text, order=None, **columns):
    return sources.of_text(text, columns, order)


def rolls(text, *fields, **options):
    """These fields of each roll that is found."""
    found = [[getattr(roll, field) for field in fields] for roll in parsed(text, **options).found.values()]
    return [tuple(values) if len(fields) > 1 else values[0] for values in found]


def keyed(text):
    """Each roll with its key, in order."""
    return list(parsed(text).found.items())


def keys(text, **options):
    return list(parsed(text, **options).found)


def skips(text):
    return dict(parsed(text).skipped)


# Roll20


def push_id(minute):
    digits = "-0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ_abcdefghijklmnopqrstuvwxyz"
    return "".join(digits[(EVENING + minute * 60_000) >> shift & 63] for shift in range(42, -1, -6)) + "abcdefghijkl"


def said(minute, body, by=None, kind="general"):
    heading = f'<span class="tstamp">March 01, 2024 8:30PM</span><span class="by">{by}:</span>' if by else ""
    return f'<div class="message {kind}" data-messageid="{push_id(minute)}">{heading}{body}</div>'


def typed(formula, total, *groups):
    die = '<div class="diceroll d6"><div class="dicon"><div class="didroll">{}</div></div></div>'
    dice = "".join(f'<div class="dicegrouping">({"+".join(map(die.format, group))})</div>' for group in groups)
    rolled = f'<strong>=</strong><div class="rolled">{total}</div>' * (total is not None)
    return f'<div class="formula">rolling {formula}</div><div class="formula formattedformula">{dice}</div>{rolled}'


def inline(formula, total, *groups, attribute="title"):
    die = '<span class="basicdiceroll critfail ">{}</span>'
    working = "+".join(f"({'+'.join(map(die.format, group))})" for group in groups) or formula
    tip = f'<img src="/images/q.png" class="inlineqroll"> Rolling {formula} = {working}'.replace('"', "&quot;")
    return f'<span class="inlinerollresult showtip" {attribute}="{tip}">{escape(str(total))}</span>'


def result(total, *terms):
    return {"type": "V", "resultType": "sum", "total": total, "rolls": list(terms)}


def thrown(sides, *faces, **more):
    return {"type": "R", "dice": len(faces), "sides": sides, "results": [{"v": face} for face in faces], **more}


def msgdata(*messages):
    pages = [{push_id(minute): message} for minute, message in enumerate(messages)]
    return f'<html><script>var msgdata = "{b64encode(json.dumps(pages).encode()).decode()}";</script></html>'


# Foundry


def die(sides, *faces, kind="Die"):
    return {"class": kind, "number": len(faces), "faces": sides, "results": [{"result": face} for face in faces]}


def rolled(formula, total, *terms, **more):
    return {"class": "Roll", "formula": formula, "terms": list(terms), "total": total, **more}


def message(minute, *rolls, alias="Mira", **more):
    return {
        "_id": f"message{minute:09}",
        "user": "u1",
        "timestamp": EVENING + minute * 60_000,
        "speaker": {"alias": alias},
        "whisper": [],
        "content": "",
        "rolls": list(map(json.dumps, rolls)),
        **more,
    }


def database(*messages):
    return "".join(f"{json.dumps(one)}\n" for one in messages)


def text_log(*blocks):
    return f"\n{'-' * 27}\n".join(blocks)
