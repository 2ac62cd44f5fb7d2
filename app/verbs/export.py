"""The verbs that write a campaign to a file: `export` and `backup`."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from pathlib import Path
from typing import Annotated

from wyrdlog.app import files, ledgers
from wyrdlog.app.client import Client
from wyrdlog.app.parsing.forms import Request
from wyrdlog.app.reply import Reply
from wyrdlog.app.text.line import Line
from wyrdlog.app.text.search import Search
from wyrdlog.app.verbs.log import SpanRequest
from wyrdlog.app.verbs.upkeep import unsound
from wyrdlog.formats.exports import recap, spreadsheet
from wyrdlog.ledger import export
from wyrdlog.ledger.backends import File
from wyrdlog.ledger.store import Store
from wyrdlog.projections.chain import Fault, check_chain, first_fault, last_readable
from wyrdlog.refusal import BadUsage, Refusal, damaged
from wyrdlog.rules.campaign import Campaign
from wyrdlog.rules.fields import Kind, Option, Word
from wyrdlog.wording import counted, listed

Force = Annotated[bool, Option("Replace the file if it is there.")]

WHOLE = ".jsonl"
FOR_READING = (".html", ".md", ".csv")


class Export(SpanRequest):
    """By its extension: .jsonl is the whole ledger, which `import` reads back; .html is a chronicle in one
    file; .md is a recap for someone who was not there; .csv suits a spreadsheet.

    wyrdlog export campaign.jsonl
    wyrdlog export recap.md --session 3 --players
    """

    file: Annotated[str, Word("FILE", Kind.PATH)]
    full: Annotated[bool, Option("In a recap, tell every roll and hit too.")] = False
    force: Force = False

    def run(self, client: Client) -> Reply:
        path = Path(self.file)
        kind = path.suffix.lower()
        if kind == WHOLE:
            return self.whole(client.campaign.store, path)
        if kind not in FOR_READING:
            endings = listed([WHOLE, *FOR_READING], "or")
            raise BadUsage(f"{path} does not say what kind of export it is.", f"End it in {endings}.")
        view = client.campaign.view(self.players)
        span, store = self.span(view), view.history.store

        def fault() -> str | None:
            if self.is_narrowed:  # whose cost must not follow the whole campaign's length
                return first_fault(store, int(span.first[0]), int(min(span.last[0], view.history.head)))
            return first_fault(store) or store.database.flaw()

        self.write(store, path, self.text(kind, Search(view, span=span)), fault)
        lines = [Line(f"Wrote {path}.", "good")]
        if not self.players:
            lines.append(Line("It has secret entries and NPCs' sheets. For a copy to share, add --players.", "warn"))
        return Reply.of({"file": str(path)}, *lines)

    def text(self, kind: str, search: Search) -> Iterator[str]:
        """An export for reading, piece by piece."""
        if kind == ".html":
            from wyrdlog.formats.exports import chronicle  # it loads Jinja, which no other export needs

            return chronicle.text(search)
        return recap.text(search, self.full) if kind == ".md" else spreadsheet.text(search)

    def whole(self, store: Store, path: Path) -> Reply:
        """Exports every entry. That needs no cache or fold, so it can save what is sound of a damaged ledger."""
        if self.players or self.is_narrowed:
            raise BadUsage(
                f"A {WHOLE} export is the whole ledger, so it takes no --players, --session or --scene.",
                f"For part of it, export to {listed(FOR_READING, 'or')}.",
            )
        head, faults, saved = last_readable(store), list[Fault](), 0

        def lines() -> Iterator[str]:
            nonlocal saved
            for link in check_chain(store, head.number):
                if isinstance(link, Fault):
                    faults.append(link)
                    yield export.dump_gap(*link)
                else:
                    saved += 1
                    yield export.dump(link, store.uid)

        self.write(store, path, lines(), lambda: first_fault(store) if faults else store.database.flaw())
        data = {"file": str(path), "entries": saved, "head": head.hash.hex()}
        if faults:
            hint = f"{path} has all the others ({saved:,}). `import` will restore those before entry {faults[0].entry}."
            return unsound(data, faults, hint)
        wrote = Line(f"Wrote {counted(saved, 'entry', 'entries')} to {path}.", "good")
        return Reply.of(data | {"ok": True, "faults": []}, wrote, Line(head.hash.hex(), lead="Head: "))

    def write(self, store: Store, path: Path, text: Iterable[str], fault: Callable[[], str | None]) -> None:
        """Writes the file. What comes from a damaged ledger may be worth having, but never replaces an earlier file."""
        with files.writing(path, self.force, store.database) as scratch:
            with scratch.open("w", encoding="utf-8", newline="") as file:
                file.writelines(text)
            if path.exists() and (found := fault()):
                raise Refusal(
                    f"The ledger is damaged: {found}. {path} may be your good copy, so it was not replaced.",
                    "Export under a new name. `$next` says how to recover.",
                    next="verify",
                )


class Backup(Request):
    """The copy is a ledger file of its own, even of a campaign on PostgreSQL. It is checked before it
    takes its name, so a damaged one never replaces another. Keep it on another disk.

    wyrdlog backup ../january.wyrd
    """

    file: Annotated[str, Word("FILE", Kind.PATH)]
    force: Force = False

    def run(self, client: Client) -> Reply:
        store, path = client.campaign.store, Path(self.file)
        store.head()  # which finds the campaign again, if the file has been replaced
        with files.writing(path, self.force, store.database) as scratch:
            if isinstance(store.database.backend, File):
                store.database.backend.copy_to(scratch)
            else:
                with ledgers.creating(str(scratch), store.uid, store.title, may_share_a_file=False) as copy:
                    Campaign(copy).copy_in(store.as_written(1, store.head().number))
                copy.database.close()
            with closing(ledgers.open_database(str(scratch))) as copied:
                copies = Store.all_in(copied)
                fault = next(filter(None, map(first_fault, copies)), None)
                if fault := fault or copied.flaw() or store.database.flaw():  # copying pads a file that is cut short
                    raise damaged(f"{fault.replace(copied.name, store.database.name)}. No backup was made")
                head = next(copy for copy in copies if copy.uid == store.uid).head()
        lines = [Line(f"Copied {counted(head.number, 'entry', 'entries')} to {path}.", "good")]
        if path.suffix == ".wyrd" and len(list(path.parent.glob("*.wyrd"))) > 1 and path.parent.samefile("."):
            lines.append(Line("Move it out of this folder, or each command will ask which ledger you mean.", "warn"))
        return Reply.of({"file": str(path), "entries": head.number, "head": head.hash.hex()}, *lines)
