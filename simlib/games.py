"""The list of games, so that batches and single games need know none by name."""

from typing import Any

from simlib.core.checks import brief, one_of
from simlib.core.game import Game
from simlib.crocodile_hop import game as crocodile_hop
from simlib.summ_herum import game as summ_herum

GAMES: dict[str, Game] = {crocodile_hop.NAME: crocodile_hop, summ_herum.NAME: summ_herum}


def game_of(rules: Any) -> Game:
    for game in GAMES.values():
        if isinstance(rules, game.Rules):
            return game
    raise ValueError(f"rules must be a game's Rules, such as crocodile_hop.Rules(), not {brief(rules)}")


def game_of_position(position: Any) -> Game:
    if not hasattr(position, "moves") or not hasattr(position, "turn"):
        raise ValueError(f"position must be a game's Position, such as a Match's, not {brief(position)}")
    return game_of(position.rules)


def rules_from(setup: dict[str, Any]) -> Any:
    """The `Rules` of a table's set-up or of a saved game."""
    game = one_of("game", setup.get("game"), GAMES)
    if not isinstance(setup.get("rules"), dict):
        raise ValueError(f"rules must be a table of rules, not {brief(setup.get('rules'))}")
    return game.Rules.from_dict(setup["rules"])
