"""The command reference and the export's JSON Schema are generated from the code, and must be current.

To write them again, run this with WYRDLOG_REWRITE_DOCS=1.
"""

import json
import os
import re

import jsonschema
import msgspec
import pytest
from pydantic.json_schema import models_json_schema

from tests.gm import ROOT
from wyrdlog.app.catalogue import all_groups
from wyrdlog.app.parsing.help import sections
from wyrdlog.games.fifth.events import AttackSeen
from wyrdlog.games.registry import installed
from wyrdlog.ledger import export, formats
from wyrdlog.ledger.entry import GENESIS
from wyrdlog.ledger.events import codec, core, declared_in
from wyrdlog.rules.common import SHARED, shared_command
from wyrdlog.rules.game import game_named, mechanics_named

PREFACE = """# Commands

    wyrdlog [--ledger FILE|URL] [--campaign TITLE] [--by WHO] VERB ... [--json]

This page is generated from the same declarations as `wyrdlog VERB --help`.

- `WYRDLOG_LEDGER`, `WYRDLOG_CAMPAIGN` and `WYRDLOG_BY` stand in for the three options. With no ledger
  named, it is the one `*.wyrd` file in this folder or the nearest above it.
- The exit status is 0 when done, 1 when refused, and 2 for bad usage. A refusal writes nothing.
- `--json` prints one object. A write has `entry`, `events` and `head`; a refusal has `error` and `hint`.
- Every write takes `--why TEXT` and `--by WHO`. Every read takes `--players`.
- Names, dice, durations and limits are in [every game](every-game.md).
"""
EVERYWHERE = ("--why", "--by", "--players")
NEVER_STORED = (core.Glimpsed, core.Attempted, core.Tended, AttackSeen)


def reference():
    parts = [PREFACE]
    for purpose, verbs in all_groups().items():
        parts.append(f"## {purpose}\n")
        for name, verb in verbs.items():
            parts.append(f"### {name}\n\n{verb.summary}.\n")
            for game, usage, description, options, examples in sections(name):
                escaped = description.replace("*", r"\*")
                parts.append(f"{f'**{game}:** ' * bool(game)}`{usage}`. {escaped}\n")
                if listed := [f"- `{flag}`: {text}\n" for flag, text in options if flag.split()[0] not in EVERYWHERE]:
                    parts.append("".join(listed))
                parts.append("```sh\n" + "\n".join(examples) + "\n```\n")
    return "\n".join(parts)


def stored_events():
    modules = [*codec.SHARED, *(game_named(game).events for game in installed())]
    kinds = {kind.tag: kind for module in modules for kind in declared_in(module) if kind not in NEVER_STORED}
    return dict(sorted(kinds.items()))


def stored_commands():
    shared = {tag: shared_command(tag) for tag in SHARED}
    return shared | {command.tag: command for game in installed() for command in mechanics_named(game).commands}


def schema():
    events, commands = stored_events(), stored_commands()
    models = [export.ExportLine, export.Gap, *commands.values()]
    refs, found = models_json_schema([(model, "validation") for model in models])
    names = {model: ref["$ref"].rpartition("/")[2] for (model, _), ref in refs.items()}
    definitions = found["$defs"]
    whole = {f"command:{tag}": definitions.pop(names[command]) for tag, command in commands.items()}
    for tag, kind in events.items():
        parts = msgspec.json.schema_components([kind], ref_template="#/$defs/part:{name}")[1]
        whole[f"event:{tag}"] = parts.pop(kind.__name__)
        for name, part in parts.items():
            assert definitions.setdefault(f"part:{name}", part) == part, f"two things are called {name}"
    for definition in whole.values():  # names in Python are no part of the format
        definition.pop("description", None)
        for part in (definition, *definition["properties"].values()):
            part.pop("title", None)
    any_event = {"oneOf": [{"$ref": f"#/$defs/event:{tag}"} for tag in events]}
    definitions["ExportLine"]["properties"]["events"] |= {
        "contentMediaType": "application/json",
        "contentSchema": {"$ref": "#/$defs/events"},
    }
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "One line of a wyrdlog export",
        "oneOf": [{"$ref": "#/$defs/ExportLine"}, {"$ref": "#/$defs/Gap"}],
        "$defs": definitions | {"events": {"type": "array", "items": any_event}} | whole,
    }


def schema_text():
    """A definition a line, so that a diff shows which one changed."""
    whole = schema()
    definitions = ",\n".join(f"  {json.dumps(name)}: {json.dumps(part)}" for name, part in whole.pop("$defs").items())
    return f'{json.dumps(whole)[:-1]}, "$defs": {{\n{definitions}\n}}}}\n'


@pytest.mark.parametrize(("name", "generate"), [("commands.md", reference), ("export.schema.json", schema_text)])
def test_it_is_current(name, generate):
    if os.environ.get("WYRDLOG_REWRITE_DOCS"):
        (ROOT / "docs" / name).write_text(generate())
    assert (ROOT / "docs" / name).read_text() == generate()


def test_the_schema_describes_a_real_export():
    whole = json.loads((ROOT / "docs" / "export.schema.json").read_text())

    def validate(value, name):
        jsonschema.Draft202012Validator({"$defs": whole["$defs"], "$ref": f"#/$defs/{name}"}).validate(value)

    exports = [ledger.with_suffix(".jsonl") for ledger in sorted((ROOT / "tests" / "frozen").glob("*.wyrd"))]
    previous = GENESIS
    for text in [text for file in exports for text in file.read_text(encoding="utf-8").splitlines()]:
        validate(line := json.loads(text), "ExportLine")
        if line["wyrdlog"] < formats.current():
            entry = export.load(text).entry
            line["events"] = formats.upcast(entry, line["campaign"], previous if entry.number > 1 else GENESIS).events
        previous = bytes.fromhex(line["hash"])
        for event in json.loads(line["events"]):
            validate(event, f"event:{event['t']}")
        if not line["corrects"] and not line["verb"].startswith("mixed."):
            validate(json.loads(line["command"]), f"command:{line['verb']}")
    with pytest.raises(jsonschema.ValidationError):
        validate([{"t": "rolled", "face": "six"}], "events")


def test_every_reference_in_the_schema_leads_somewhere():
    text = (ROOT / "docs" / "export.schema.json").read_text()
    assert set(re.findall(r'"#/\$defs/([^"]+)"', text)) <= set(json.loads(text)["$defs"])
