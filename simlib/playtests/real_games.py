"""A table of real games, made ready to be set beside simulated ones.

A game ends in one of four ways. It is played to its end, or *ended* by a house rule with no winner, or
*stopped* at the turn limit, or *given up*. `prepare_games` works out which, under the rules that were played.
"""

from dataclasses import replace
from typing import Any, NamedTuple, TypeVar

import numpy as np
import pandas as pd

from simlib import summ_herum as summ
from simlib.batch.batch import Strategies
from simlib.batch.simulate import simulate
from simlib.core.game.game import game_of
from simlib.core.inputs.checks import plural, prefix_errors, short_repr
from simlib.core.measures.columns import read_flags
from simlib.core.measures.measure import ENDED, SHARED
from simlib.core.rules.rules import BaseRules
from simlib.crocodile_hop.rules import MAX_BONUS, PERFECT
from simlib.playtests.account import join_game_names, raise_faults
from simlib.playtests.measures import WON_COLUMNS, with_won_columns
from simlib.summ_herum.boards.board import COLOUR_NAMES

R = TypeVar("R", bound=BaseRules)

# These are the columns that hold numbers, each with its least and its greatest value.
VALID_RANGES = {
    "players": (1, 4),
    "winner": (0, 3),
    "colour": (0, 3),
    "turns": (1, 10**6),
    "rounds": (1, 10**6),
    "minutes": (0.01, 10**6),
    "captures": (0, 10**6),
    "score": (-MAX_BONUS, PERFECT + MAX_BONUS),
}

_MEASURED_COLUMNS = ["winner", "turns", "minutes", "captures", "score"]
_RESULT_COLUMNS = ["winner", "colour", "score"]  # Only a game that was not given up has these.
_GAMES_TO_SEE_AN_ENDING = 300  # So many are simulated to find out whether a house rule ends any.


class RealGames(NamedTuple):
    """The games of the notes, and the two parts of their account.

    The table has each game's `name`, such as "row 4", and its number of `players`. The other columns of
    `VALID_RANGES`, the `WON_COLUMNS` and `ended` are floats, which are NaN where unknown. `shared`,
    `given_up` and `stopped` are flags.
    """

    table: pd.DataFrame
    how_read: list[str]
    assumptions: list[str]  # They say what is made of each game that is incomplete or unusual.


def prepare_games(played: pd.DataFrame, rules: BaseRules, strategy: Strategies, seed: int) -> RealGames:
    """Interpret the notes under these rules, and refuse any row that cannot be a game under them."""
    if not isinstance(played, pd.DataFrame):
        raise ValueError(f"played must be a table from load_playtests, not {short_repr(played)}")
    notes = pd.DataFrame(played).reset_index(drop=True)
    sheet_account = played.attrs.get("account", [])
    names = _game_names(notes)

    # Read the numbers, and fill in those that follow from the rules.
    games = _read_numbers(notes, names)
    players_of_batch = played.attrs.get("rules", {}).get("players")  # A batch of our own says how many.
    lacks_players = games.players.isna() & (players_of_batch is None) & (rules.seats > 1)
    games["players"] = games.players.fillna(players_of_batch or rules.seats).astype(int)
    _check_seating(games, names, rules)
    games = derive_winners_and_turns(games, rules).astype(float).astype({"players": int})
    games["name"] = names
    games["shared"] = read_flags(notes, SHARED) & (rules.seats > 1)

    # Keep only what this game measures.
    _check_has_measures(games, rules, sheet_account)
    unused_columns = _unused_columns(games, rules)
    games[unused_columns] = np.nan

    # Work out how each game ended.
    can_rule_end_game = _can_rule_end_game(rules, strategy, seed)
    flags = notes.reindex(columns=["given_up", "no_winner", ENDED]).eq(True).fillna(False).astype(bool)
    is_ended = flags[ENDED] | (flags.no_winner & can_rule_end_game)
    games["given_up"] = flags.given_up & ~is_ended
    had_result = games[_RESULT_COLUMNS].notna().any(axis=1) | games.shared
    games.loc[games.given_up, _RESULT_COLUMNS] = np.nan
    games["shared"] &= ~games.given_up
    games = with_won_columns(games, notes.assign(**{SHARED: games.shared}))

    if isinstance(rules, summ.Rules):
        _check_races(games, rules)
        games["stopped"] = games.won_0.isna() & ~is_ended & (games.turns >= rules.turn_limit)
        games["given_up"] &= ~games.stopped
    else:
        _check_scores(games, rules)
        games["stopped"] = False
        # A solitaire that is played to its end always takes the same number of turns.
        may_be_short = games.given_up | can_rule_end_game
        games["turns"] = np.where(may_be_short, np.nan, game_of(rules).most_turns(rules))

    # An empty cell for the winner could stand for nobody, and then it is unknown how many games a rule ended.
    is_missing = _missing_values(games, is_ended, rules)
    games[ENDED] = np.nan
    if can_rule_end_game and "winner" in is_missing and not is_missing.winner.any():
        games[ENDED] = is_ended.astype(float).mask(games.given_up)

    # Give the account.
    how_read = [f"The notes hold {plural(len(games), 'game')}.", *sheet_account]
    if unused_columns:
        how_read.append(f"Not used in {game_of(rules).title}: {', '.join(unused_columns)}.")
    applies_to = {f"No number of players, so taken to have {rules.seats}, as the rules do": lacks_players}
    for column in is_missing:
        if column in notes or games[column].notna().any():
            applies_to[f"No {column}, so left out of that measure"] = is_missing[column]
    applies_to |= _assumptions_about_endings(games, is_ended, had_result, rules)
    return RealGames(games, how_read, _assumptions_in_words(applies_to, names))


def rules_for_players(rules: R, players: int) -> R:
    """Return the same rules for this number of players."""
    if players == rules.seats:
        return rules
    with prefix_errors(f"these rules cannot seat {players}"):
        if not isinstance(rules, summ.Rules):
            raise ValueError(f"{game_of(rules).title} is a solitaire")
        return replace(rules, players=players)


def derive_winners_and_turns(table: pd.DataFrame, rules: BaseRules | None = None) -> pd.DataFrame:
    """Return the table with a `winner` for each `colour`, and `turns` for `rounds`, where players are known.

    With no `rules`, colours sit in the usual order. A game won by a colour that has no seat gets no winner.
    """
    table = table.copy()
    numbers = table.reindex(columns=list(VALID_RANGES)).astype("Float64")
    if numbers.colour.notna().any():
        race_rules = rules if isinstance(rules, summ.Rules) else summ.Rules()
        table["winner"] = numbers.winner.astype("Int64")
        for (players, colour), games in numbers[numbers.players > 1].groupby(["players", "colour"]):
            seat_colours = rules_for_players(race_rules, int(players)).seat_colours
            seat = seat_colours.index(int(colour)) if colour in seat_colours else pd.NA
            table.loc[games.index, "winner"] = seat
        numbers["winner"] = table.winner
    if "rounds" in table:
        # The last round ends with the winner's turn, or on average halfway.
        turns_of_last_round = (numbers.winner + 1).fillna((numbers.players + 1) // 2)
        turns = (numbers.rounds - 1) * numbers.players + turns_of_last_round
        table["turns"] = numbers.turns.fillna(turns).astype("Int64")
    return table


def _game_names(notes: pd.DataFrame) -> pd.Series:
    """Return what messages call each game: "row 4" if it came from a sheet, and otherwise "game 3"."""
    names = pd.Series([f"game {index + 1}" for index in notes.index], dtype=object)
    if "row" in notes:
        names = names.mask(notes.row.notna(), "row " + notes.row.astype(str))
    return names


def _read_numbers(notes: pd.DataFrame, names: pd.Series) -> pd.DataFrame:
    """Return the columns of `VALID_RANGES` as floats. They are checked, since users may edit the table."""
    cells = notes.reindex(columns=list(VALID_RANGES))
    numbers = cells.apply(pd.to_numeric, errors="coerce").astype(float)
    for column, (low, high) in VALID_RANGES.items():
        is_invalid = cells[column].notna() & ~numbers[column].between(low, high)
        if column != "minutes":
            is_invalid |= numbers[column] % 1 > 0
        faults = [
            f"{name}, column {column!r}: {short_repr(cell)} is not a number from {low} to {high:,}"
            for name, cell in zip(names[is_invalid], cells[column][is_invalid].tolist(), strict=True)
        ]
        raise_faults(faults)
    return numbers


def _check_seating(games: pd.DataFrame, names: pd.Series, rules: BaseRules) -> None:
    """Refuse games with a number of players that the rules cannot seat."""
    for players, group in games.groupby("players"):
        with prefix_errors(join_game_names(names[group.index])):
            rules_for_players(rules, players)


def _columns_measured_under(rules: BaseRules) -> list[str]:
    return ["winner", "turns", "minutes", "captures"] if rules.seats > 1 else ["minutes", "score"]


def _check_has_measures(games: pd.DataFrame, rules: BaseRules, sheet_account: list[str]) -> None:
    """Refuse notes that hold nothing of what this game measures."""
    columns = _columns_measured_under(rules)
    if games[[*columns, "colour"]].notna().any(axis=None) or games.shared.any():
        return
    title = game_of(rules).title
    cause = f"the notes have nothing to set against {title}, which needs any of {', '.join(columns)}"
    raise ValueError("\n".join([cause, *sheet_account]))


def _unused_columns(games: pd.DataFrame, rules: BaseRules) -> list[str]:
    """Return the columns that the notes fill in, but that this game does not measure."""
    used = _columns_measured_under(rules)
    return [column for column in _MEASURED_COLUMNS if column not in used and games[column].notna().any()]


def _can_rule_end_game(rules: BaseRules, strategy: Strategies, seed: int) -> bool:
    if not rules.house:
        return False
    return ENDED in simulate(rules, strategy, games=_GAMES_TO_SEE_AN_ENDING, seed=seed)


def _check_scores(games: pd.DataFrame, rules: BaseRules) -> None:
    """Refuse the scores that Crocodile Hop cannot give. A house rule's bonus makes any score possible."""
    if rules.house:
        return
    impossible = games[games.score.notna() & ~games.score.between(0, PERFECT)]
    cause = f"is not from 0 to {PERFECT}, and these rules give no bonus"
    raise_faults([f"{game.name}: the score {game.score:g} {cause}" for game in impossible.itertuples()])


def _check_races(games: pd.DataFrame, rules: summ.Rules) -> None:
    """Refuse the games that these rules of Summ herum cannot give."""
    faults = []
    for game in games.itertuples():
        cause = _why_winner_is_impossible(game, rules) or _why_length_is_impossible(game, rules)
        if cause:
            faults.append(f"{game.name} {cause}")
    raise_faults(faults)


def _why_winner_is_impossible(game: Any, rules: summ.Rules) -> str | None:
    if not np.isnan(game.colour) and np.isnan(game.winner):
        seat_colours = rules_for_players(rules, game.players).seat_colours
        colour_names = " and ".join(COLOUR_NAMES[colour] for colour in seat_colours)
        return (
            f"says that {COLOUR_NAMES[int(game.colour)]} won a game of {game.players}, in which these"
            f" rules seat {colour_names}: give the rules' colours, or note the winner as 1 to 4"
        )
    if game.winner >= game.players:
        return f"was won by player {game.winner + 1:g} of {game.players}: note the players"
    if game.shared:
        if not rules.house:
            return "has a shared win, which takes a house rule: give the rules that were played"
        wins = [getattr(game, column) for column in WON_COLUMNS]
        # The word "all" marks all four seats, however many played.
        if any(wins[game.players :]) and not all(wins):
            return f"has a winner who is not one of its {game.players} players: note the players"
    return None


def _why_length_is_impossible(game: Any, rules: summ.Rules) -> str | None:
    """Return why a game cannot have these turns and captures. An unknown one is NaN, and fails no test."""
    most_turns = np.fmax(game.turns, game.rounds * game.players)
    if game.captures > most_turns:
        turns = plural(int(most_turns), "turn")
        return f"has {game.captures:,.0f} captures in {turns}, and a turn has at most one"
    if np.fmax(game.turns, game.captures) > rules.turn_limit:
        return f"goes on past these rules' turn limit of {rules.turn_limit:,}: mend it, or raise the limit"

    drops_to_win = 1 if rules.house else rules.drops - max(rules.head_start or [0])
    fewest_turns = min((drops_to_win - 1) * game.players + 1, rules.turn_limit)
    if not game.given_up and most_turns < fewest_turns:
        turns = plural(int(most_turns), "turn")
        return f"is over after {turns}, before anybody can have {drops_to_win} drops"
    return None


def _missing_values(games: pd.DataFrame, is_ended: pd.Series, rules: BaseRules) -> pd.DataFrame:
    """Return, for each game and measured column, whether it lacks a value that it should have."""
    is_missing = games[_columns_measured_under(rules)].isna().mul(~games.given_up, axis=0)
    if "winner" in is_missing:
        is_missing["winner"] &= ~(is_ended | games.stopped | games.shared)
    return is_missing


def _assumptions_about_endings(
    games: pd.DataFrame, is_ended: pd.Series, had_result: pd.Series, rules: BaseRules
) -> dict[str, pd.Series]:
    """Return each assumption about games that were not played to their end, and where it applies."""
    has_length = games[["turns", "minutes"]].notna().any(axis=1) & (rules.seats > 1)
    return {
        "No winner, so taken to be ended by a house rule": is_ended,
        "Stopped at the turn limit": games.stopped,
        "Given up, so its winner or its score is not counted": games.given_up & had_result,
        "Given up, so counted as the simulated games that went on longer": games.given_up & has_length,
        "Given up with no length, so allowed to be any of the model's games": games.given_up & ~has_length,
    }


def _assumptions_in_words(applies_to: dict[str, pd.Series], names: pd.Series) -> list[str]:
    lines = []
    for assumption, applies in applies_to.items():
        if applies.any():
            games = "every game" if applies.all() else join_game_names(names[applies])
            lines.append(f"{assumption}: {games}.")
    return lines
