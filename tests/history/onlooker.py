"""All that players can get of a campaign, by typed lines and by HTTP.

Verbs come from the catalogue, their words from their fields, and pages from the application's routes and links.
So a new one is asked for with no change here.
"""

import asyncio
import json
import re
from html import unescape
from pathlib import Path
from typing import NamedTuple
from urllib.parse import parse_qs, urlencode, urlsplit

from starlette.routing import Route

from wyrdlog.app.access.keys import Keyring
from wyrdlog.app.access.reach import Reach
from wyrdlog.app.catalogue import all_verbs
from wyrdlog.app.parsing import completion, grammar, lines, values
from wyrdlog.app.parsing.forms import request_type
from wyrdlog.app.verbs import export
from wyrdlog.interfaces.web.app import application
from wyrdlog.interfaces.web.listener import Listener
from wyrdlog.interfaces.web.site import Site
from wyrdlog.interfaces.web.workers import ClientSettings
from wyrdlog.refusal import Refusal
from wyrdlog.rules.fields import Kind, fields_of
from wyrdlog.wording import quoted

READING_VERBS = {
    verb: fields_of(form)
    for verb in all_verbs()
    if (form := request_type(verb, [])) and any(field.name == "players" for field in fields_of(form))
}
EXPORTS = [f"export{ending}" for ending in (*export.FOR_READING, export.WHOLE)]
HOST = "127.0.0.1"


class Guesses(NamedTuple):
    """What a nosy player might try, right or wrong."""

    names: list[str]
    ids: list[str]
    entries: list[int]
    words: list[str]
    things: list[str]
    scenes: list[str]


class Onlooker:
    """One campaign's players. Its server runs in this process, and answers with no socket."""

    def __init__(self, gm, players):
        self.gm, self.loop, self.links = gm, asyncio.new_event_loop(), set()
        keyring, listener = Keyring(gm.client.campaign.store.uid), Listener(Reach(80, is_shared=True))
        self.application = application(Site(ClientSettings(gm.address, None, "GM"), keyring, listener))
        given = gm.play("seats")
        links = {"projector": given["players"], **{name: given["seats"][name] for name in players}}
        self.keys = {name: parse_qs(urlsplit(link).query)["key"][0] for name, link in links.items()}

    def close(self):
        self.loop.close()

    def ask(self, how, *what):
        return getattr(self, how)(*what)

    def type(self, line):
        """The reply as text and as JSON, with any file that it wrote."""
        try:
            reply = self.gm.reply(line)
            data = reply.data()
            told = [f"{line.lead}{line.text}" for line in reply.lines()]
        except Refusal as refusal:
            return f"{refusal.cause}\n{refusal.hint}"
        written = [Path(data["file"]).read_text("utf-8")] if "file" in data else []
        return "\n".join([*told, json.dumps(data, indent=1), *written])

    def complete(self, line):
        return "\n".join(offer.word for offer in completion.complete(self.gm.client, lines.split(line), ""))

    def request(self, who, target, line=None):
        """The status, the headers' names and the body. With a line, it is a POST."""
        path, _, query = target.partition("?")
        headers = [(b"host", HOST.encode()), (b"authorization", f"Bearer {self.keys[who]}".encode())]
        scope = {"type": "http", "method": "POST" if line else "GET", "headers": headers}
        unread, sent = [{"type": "http.request", "body": json.dumps({"line": line}).encode()}], []

        async def receive():
            """The body, once. After that it waits, as a server does until the client goes away."""
            return unread.pop() if unread else await asyncio.Future()

        async def send(message):
            sent.append(message)

        self.loop.run_until_complete(
            self.application(scope | {"path": path, "query_string": query.encode()}, receive, send)
        )
        body = b"".join(message.get("body", b"") for message in sent).decode().replace(self.keys[who], "KEY")
        self.links.update(map(unescape, re.findall(r'<a [^>]*href="(/[^"]*)"', body)))
        return f"{sent[0]['status']} {[name for name, _ in sent[0]['headers']]}\n{body}"

    def questions(self, random, guesses):
        """One question of every kind, as arguments for `ask`. Their words are drawn afresh each time."""
        for verb, fields in READING_VERBS.items():
            for file in EXPORTS if any(field.spelling.kind is Kind.PATH for field in fields) else [""]:
                yield "type", " ".join([verb, *_words(fields, file, random, guesses), "--players"])
        yield "type", "disputes --all --players"
        for thing in random.sample(guesses.things, 3):
            yield "type", f"trace {thing} --all --players"
        yield "request", random.choice(list(self.keys)), f"/trace?thing={random.choice(guesses.things)}"
        yield "complete", f"{random.choice(list(READING_VERBS))} --players"
        for route in self.application.routes:
            if isinstance(route, Route):
                is_posted = "GET" not in route.methods
                line = f"note {random.choice(guesses.words)}" if is_posted else None
                yield "request", random.choice(list(self.keys)), _target(route, random, guesses), line
        for link in random.sample(sorted(self.links), min(2, len(self.links))):
            yield "request", random.choice(list(self.keys)), link


def _words(fields, file, random, guesses):
    for field in fields:
        flag = values.flag(field)
        if field.name == "force":
            yield flag
        elif field.name != "players" and (field.is_required or random.random() < (0.2 if flag else 0.5)):
            yield flag
            if not grammar.is_switch(field):
                yield quoted(str(file if field.spelling.kind is Kind.PATH else _value(field, random, guesses)))


def _value(field, random, guesses):
    kind = field.spelling.kind
    if kind in (Kind.ANYONE, Kind.NAME, Kind.NAMES):
        return random.choice(guesses.names)
    if kind in (Kind.ENTRY, Kind.MOMENT):
        return random.choice([*guesses.entries, *(["s1"] if kind is Kind.MOMENT else [])])
    if field.name in ("thing", "field", "scene"):
        return random.choice(guesses.scenes if field.name == "scene" else guesses.things)
    return random.choice(list(values.choices(field)) or ([1, 2] if field.spelling.metavar == "N" else guesses.words))


def _target(route, random, guesses):
    entries, ids, words = guesses.entries, guesses.ids, guesses.words
    choices = {"id": ids, "who": ids, "q": words, "line": words, "at": entries, "to": entries, "session": [1]}
    path = re.sub(r"\{(\w+)\}", lambda name: str(random.choice(choices.get(name[1], entries))), route.path_format)
    return (
        f"{path}?{urlencode({name: random.choice(some) for name, some in choices.items() if random.random() < 0.15})}"
    )
