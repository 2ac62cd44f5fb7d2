"""Beginning a campaign, its house rules, and its rules files."""

from collections.abc import Iterable
from contextlib import ExitStack
from itertools import chain
from typing import Annotated

from wyrdlog.games import registry
from wyrdlog.ledger.events.core import CampaignBegan, RuleChanged
from wyrdlog.projections.caches import page_index
from wyrdlog.projections.history import History
from wyrdlog.projections.house_rules import HouseRule
from wyrdlog.projections.names import pick_text
from wyrdlog.projections.queries.replayed_entries import PageReader
from wyrdlog.projections.state import State
from wyrdlog.projections.versions import Position
from wyrdlog.refusal import Refusal
from wyrdlog.rules.command import Command
from wyrdlog.rules.common.effects import shifts
from wyrdlog.rules.fields import Kind, Option, Setting, Word
from wyrdlog.rules.game import game_named, mechanics_named, working_games
from wyrdlog.rules.live_dice import WHO_ROLLS
from wyrdlog.rules.mechanics import RulesFile
from wyrdlog.rules.turn import Turn

GAME_NAMES = tuple(registry.installed())


def house_rules(of_games: Iterable[str] = GAME_NAMES) -> dict[str, HouseRule]:
    """The house rules of these games, and the shared one, by key."""
    theirs = {
        rule.key: rule._replace(meaning=f"{game_named(name).title}: {rule.meaning}")
        for name, game in reversed(working_games(of_games).items())
        for rule in game.house_rules
    }
    return {WHO_ROLLS.key: WHO_ROLLS} | dict(sorted(theirs.items()))


def read_setting(setting: Setting) -> tuple[str, str]:
    """The full key and value of a typed `KEY=VALUE`."""
    rules = house_rules(() if setting.field == WHO_ROLLS.key else GAME_NAMES)
    rule = rules[pick_text(setting.field.replace("_", "-"), rules, "house rule")]
    if setting.operator != "=":
        raise Refusal("A house rule is not a number.", f"Write {rule.key}={rule.values[0]}.")
    return rule.key, pick_text(setting.value, rule.values, f"value of {rule.key} called")


def files_held(state: State) -> dict[str, RulesFile]:
    """The rules files that the campaign has, by the word that `--game` takes."""
    return {
        registry.word_for(key): RulesFile(key, text)
        for key, text in state.rules.items()
        if registry.is_from_a_file(key)
    }


class Init(Command):
    """Makes campaign.wyrd in this folder, or the ledger that --ledger names. It never overwrites.

    wyrdlog init "The Long Road" --rule dice=players
    """

    tag = "init"
    title: Annotated[str, Word("TITLE", Kind.PROSE)]
    game: Annotated[str, Option("The game that new characters play.", "GAME")] = registry.default()
    file: RulesFile | None = None
    rule: Annotated[tuple[Setting, ...], Option("A house rule.", "KEY=VALUE", Kind.SETTING)] = ()

    def decide(self, turn: Turn) -> None:
        game = self.file.game if self.file else self.game
        mechanics_named(game)  # one that cannot be loaded is refused now, and not at the first `add`
        rules = {key: rule.default or rule.values[0] for key, rule in house_rules([game]).items()}
        rules |= map(read_setting, self.rule)
        rules |= [self.file] if self.file else []
        turn.emit(CampaignBegan(title=self.title, game=game, rules=rules))


class Rule(Command):
    """A change holds from here on. With nothing after it, `rule` lists them all.

    wyrdlog rule dice=table
    """

    tag = "rule"
    settings: Annotated[tuple[Setting, ...], Word("KEY=VALUE", Kind.SETTING)] = ()

    def decide(self, turn: Turn) -> None:
        if not self.settings:
            raise Refusal("That changes no rule.", "Give one, as in `$next`.", next="rule dice=table")
        for key, value in map(read_setting, self.settings):
            turn.emit(RuleChanged(key=key, value=value))


class Reload(Command):
    """The changed file holds from here on. Characters keep their numbers, and gain any new ones.

    wyrdlog reload mine.toml
    """

    tag = "reload"
    game: Annotated[str, Word("GAME")]
    file: RulesFile | None = None

    def check_history(self, history: History, position: Position) -> None:
        assert self.file
        (game, rules), state = self.file, history.state_before(position)
        if game in state.rules and (interpreter := mechanics_named(game).interpreter):
            reloads = PageReader(history).backwards(
                page_index.verb(self.tag), lambda place, events: RuleChanged in map(type, events), last=position
            )
            earlier = (reload.before.rules[game] for reload in reloads if game in reload.before.rules)
            sheets = [who for who in state.characters.values() if who.game == game]
            interpreter.check_reload(sheets, rules, chain([state.rules[game]], earlier))

    def decide(self, turn: Turn) -> None:
        assert self.file
        (game, rules), old_rules = self.file, turn.state.rules
        title, interpreter = game_named(game).title, mechanics_named(game).interpreter
        if game not in old_rules and turn.is_typed:
            raise Refusal(
                f"No one here plays {title}, and a file is known by its `name`.",
                "Put back the name that it had, or bring in a new game with `$next`.",
                next="add NAME --game FILE",
            )
        if old_rules.get(game) == rules and turn.is_typed:
            raise Refusal(f"Those are already the rules of {title}.", "Save your changes to the file, and try again.")
        sheets = [turn.sheet(who.id) for who in turn.state.characters.having(lambda who: who.game == game)]
        with ExitStack() as effects_lifted:
            for who in sheets:
                effects_lifted.enter_context(shifts.lifted(turn, who, who.shifts))
            turn.emit(RuleChanged(key=game, value=rules))
            for who in sheets:
                assert interpreter
                interpreter.update_sheet(turn, who, old_rules)
