"""One verb from the command line. click reads the program's own options, and `app` reads the verb's words."""

import gc
import os
import sys
from contextlib import closing, suppress

import click
from click.shell_completion import CompletionItem

from wyrdlog.app.catalogue import all_verbs, groups_for
from wyrdlog.app.client import Client
from wyrdlog.app.parsing import flags
from wyrdlog.app.parsing.help import games_played
from wyrdlog.interfaces.terminal import console
from wyrdlog.interfaces.terminal.arguments import from_shell
from wyrdlog.refusal import BadUsage
from wyrdlog.wording import quoted

_WHICH_CAMPAIGN = ("ledger", "campaign")


class Verbs(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(all_verbs())

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command:
        verb = all_verbs().get(cmd_name) if ctx.resilient_parsing else None  # only completion shows a summary
        return VerbCommand(cmd_name, help=verb.summary if verb else "")

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        ledger, title = (ctx.params.get(name) or os.environ.get(f"WYRDLOG_{name.upper()}") for name in _WHICH_CAMPAIGN)
        with closing(Client(ledger, title)) as client:
            played = games_played(client)
        width = max(map(len, all_verbs()))
        for purpose, verbs in groups_for(played).items():
            with formatter.section(purpose):
                formatter.write_dl([(name.ljust(width), verb.summary) for name, verb in verbs.items()])


class VerbCommand(click.Command):
    """Hands its words, unparsed, to the same `dispatch` that the shell and the web page use."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        ctx.args = args
        return args

    def invoke(self, ctx: click.Context) -> int:
        gc.freeze()  # `cli.main` turned the collector off for the imports
        gc.set_threshold(100_000)
        gc.enable()
        as_json = ["--json"] if ctx.find_root().params["json"] else []
        return _answer_once(_client(ctx), from_shell([str(self.name), *as_json, *ctx.args]))

    def shell_complete(self, ctx: click.Context, incomplete: str) -> list[CompletionItem]:
        from wyrdlog.app.parsing.completion import FILES, complete

        # zsh and fish quote what they insert. bash does not, and a name may hold spaces or $(...).
        spelled = quoted if os.environ.get("_WYRDLOG_COMPLETE", "").startswith("bash") else str
        return [
            CompletionItem(incomplete, "file")
            if offer is FILES
            else CompletionItem(spelled(offer.word), help=offer.help)
            for offer in complete(_client(ctx), [str(self.name), *ctx.args], incomplete)
        ]


def _answer_once(client: Client, words: list[str]) -> int:
    as_json = flags.asks_for_json(words)
    if sys.stdin.isatty() and sys.stderr.isatty() and not as_json:
        client.ask = console.ask
    with closing(client):
        if flags.without_json(words) != ["play"]:
            return console.answer(client, words)
        if client.ask and sys.stdout.isatty():
            from wyrdlog.interfaces.terminal import shell  # slow to import

            return shell.play(client)
        from wyrdlog.interfaces.terminal import pipe

        return pipe.play(client, as_json)


def _client(ctx: click.Context) -> Client:
    options = ctx.find_root().params
    return Client(options["ledger"], options["campaign"], options["by"])


@click.group(cls=Verbs, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 80})
@click.option(
    "--ledger", is_eager=True, metavar="FILE|URL", envvar="WYRDLOG_LEDGER", help="The nearest *.wyrd file if not given."
)
@click.option(
    "--campaign", is_eager=True, metavar="TITLE", envvar="WYRDLOG_CAMPAIGN", help="Where a ledger holds several."
)
@click.option("--by", metavar="WHO", envvar="WYRDLOG_BY", help="Who is recording; your login if not given.")
@click.option("--json", is_flag=True, help="Print one JSON object. It may also follow the verb.")
@click.version_option(package_name="wyrdlog", prog_name="wyrdlog")
def wyrdlog(**_: object) -> None:
    """The record of a long tabletop campaign: replay it, undo any ruling exactly, audit a death.

    New here? Try `wyrdlog demo`. Every verb has a --help with examples.
    """


def run() -> int:
    try:
        return wyrdlog.main(prog_name="wyrdlog", standalone_mode=False, windows_expand_args=False) or 0
    except click.exceptions.NoArgsIsHelpError as error:
        click.echo(error.format_message())
        return 0
    except click.UsageError as error:
        return _refuse(error)
    except OSError as error:  # such as a full disk behind standard output
        with suppress(OSError):
            click.echo(f"{error}.\nCheck the folder and its disk. `wyrdlog log` shows what was written.", err=True)
        return 1
    except click.Abort:
        return 130


def _refuse(error: click.UsageError) -> int:
    return console.refuse(BadUsage(error.format_message(), "See `wyrdlog --help`."), flags.asks_for_json(sys.argv))
