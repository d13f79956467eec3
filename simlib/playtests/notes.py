"""A table of real games, made ready to be set beside simulated ones."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple, TypeVar

import numpy as np
import pandas as pd

from simlib import summ_herum as summ
from simlib.batch.chunks import Strategies
from simlib.batch.simulate import simulate
from simlib.core.game.game import game_of
from simlib.core.inputs.checks import brief, errors_about, plural
from simlib.core.measures.measure import ENDED, SHARED, marked
from simlib.core.rules.rules import BaseRules
from simlib.crocodile_hop.rules import MAX_BONUS, PERFECT
from simlib.playtests.account import named, refuse
from simlib.playtests.model import with_wins
from simlib.summ_herum.boards.board import COLOUR_NAMES

R = TypeVar("R", bound=BaseRules)

SPANS = {
    "players": (1, 4),
    "winner": (0, 3),
    "colour": (0, 3),
    "turns": (1, 10**6),
    "rounds": (1, 10**6),
    "minutes": (0.01, 10**6),
    "captures": (0, 10**6),
    "score": (-MAX_BONUS, PERFECT + MAX_BONUS),
}


_RESULTS = ("winner", "turns", "minutes", "captures", "score")
_TO_SEE_AN_END = 300  # Games, to find out whether a house rule ends any.


class Notes(NamedTuple):
    """`games` has `SPANS`, `WON` and `ended` as floats, `name`, `shared`, `given_up`, `stopped`."""

    games: pd.DataFrame
    read: list[str]  # The account: what was read,
    assumed: list[str]  # and what is made of each game that is not plain.


def for_players(rules: R, players: int) -> R:
    if players == rules.seats:
        return rules
    with errors_about(f"these rules cannot seat {players}"):
        if not isinstance(rules, summ.Rules):
            raise ValueError(f"{game_of(rules).title} is a solitaire")
        return replace(rules, players=players)


def completed(table: pd.DataFrame, rules: BaseRules | None = None) -> pd.DataFrame:
    """With a `winner` for each winning `colour` and `turns` for `rounds`, where the players are known.

    With no `rules`, colours sit in the usual order. One that has no seat is left without a winner.
    """
    table = table.copy()
    known = table.reindex(columns=list(SPANS)).astype("Float64")
    if known.colour.notna().any():
        table["winner"] = known.winner.astype("Int64")
        for (players, colour), games in known[known.players > 1].groupby(["players", "colour"]):
            seated = for_players(
                rules if isinstance(rules, summ.Rules) else summ.Rules(), int(players)
            ).seat_colours
            table.loc[games.index, "winner"] = seated.index(int(colour)) if colour in seated else pd.NA
        known["winner"] = table.winner
    if "rounds" in table:
        # The last round ends with the winner's turn, or on average halfway.
        last_round = (known.winner + 1).fillna((known.players + 1) // 2)
        table["turns"] = known.turns.fillna((known.rounds - 1) * known.players + last_round).astype("Int64")
    return table


def usable(played: pd.DataFrame, rules: BaseRules, strategy: Strategies, seed: int) -> Notes:
    """A row that cannot be a game under these rules is refused."""
    if not isinstance(played, pd.DataFrame):
        raise ValueError(f"played must be a table from load_playtests, not {brief(played)}")
    game, given = game_of(rules), pd.DataFrame(played).reset_index(drop=True)
    names = pd.Series([f"game {i + 1}" for i in given.index], dtype=object)
    if "row" in given:
        names = names.mask(given.row.notna(), "row " + given.row.astype(str))
    notes = _numbers(given, names)
    wanted = ["winner", "turns", "minutes", "captures"] if rules.seats > 1 else ["minutes", "score"]
    seats = played.attrs.get("rules", {}).get("players")  # A batch of our own says how many.
    unseated = notes.players.isna() & (seats is None) & (rules.seats > 1)
    notes["players"] = notes.players.fillna(seats or rules.seats).astype(int)
    for players, games in notes.groupby("players"):
        with errors_about(named(names[games.index])):
            for_players(rules, players)
    notes = completed(notes, rules).astype(float).astype({"players": int})
    notes["shared"] = marked(given, SHARED) & (rules.seats > 1)
    if notes[wanted].isna().all(axis=None) and notes.colour.isna().all() and not notes.shared.any():
        cause = f"the notes have nothing to set against {game.title}, which needs any of {', '.join(wanted)}"
        raise ValueError("\n".join([cause, *played.attrs.get("account", [])]))

    marks = given.reindex(columns=["given_up", "no_winner", ENDED]).eq(True).fillna(False).astype(bool)
    ends = bool(rules.house) and ENDED in simulate(rules, strategy, games=_TO_SEE_AN_END, seed=seed)
    ended = marks[ENDED] | marks.no_winner & ends
    notes = notes.assign(name=names, given_up=marks.given_up & ~ended, ended=np.nan)
    unused = [name for name in _RESULTS if name not in wanted and notes[name].notna().any()]
    notes[unused] = np.nan
    has_result = notes[["winner", "colour", "score"]].notna().any(axis=1) | notes.shared
    notes.loc[notes.given_up, ["winner", "colour", "score"]] = np.nan
    notes["shared"] &= ~notes.given_up
    notes = with_wins(notes, given.assign(**{SHARED: notes.shared}))
    if isinstance(rules, summ.Rules):
        refuse([f"{name} {cause}" for name, cause in _impossible(notes, rules)])
        stopped = notes.won_0.isna() & ~ended & (notes.turns >= rules.turn_limit)
        notes["given_up"] &= ~stopped
    else:
        wrong = notes[notes.score.notna() & ~notes.score.between(0, PERFECT) & (not rules.house)]
        cause = f"is not from 0 to {PERFECT}, and these rules give no bonus"
        refuse([f"{each.name}: the score {each.score:g} {cause}" for each in wrong.itertuples()])
        stopped = pd.Series(False, notes.index)
        notes["turns"] = np.where(notes.given_up | ends, np.nan, game.most_turns(rules))
    empty = notes[wanted].isna().mul(~notes.given_up, axis=0)
    if "winner" in empty:
        empty["winner"] &= ~(ended | stopped | notes.shared)
        if ends and not empty.winner.any():  # An empty cell could stand for nobody.
            notes[ENDED] = ended.astype(float).mask(notes.given_up)
    has_length = notes[["turns", "minutes"]].notna().any(axis=1) & (rules.seats > 1)
    remarks = {
        f"No number of players, so taken to have {rules.seats}, as the rules do": unseated,
        **{
            f"No {name}, so left out of that measure": empty[name]
            for name in empty
            if name in given or notes[name].notna().any()
        },
        "No winner, so taken to be ended by a house rule": ended,
        "Stopped at the turn limit": stopped,
        "Given up, so its winner or its score is not counted": notes.given_up & has_result,
        "Given up, so counted as the simulated games that went on longer": notes.given_up & has_length,
        "Given up with no length, so allowed to be any of the model's games": notes.given_up & ~has_length,
    }
    read = [f"The notes hold {plural(len(notes), 'game')}.", *played.attrs.get("account", [])]
    read += [f"Not used in {game.title}: {', '.join(unused)}."] if unused else []
    assumed = [
        f"{remark}: {'every game' if rows.all() else named(names[rows])}."
        for remark, rows in remarks.items()
        if rows.any()
    ]
    return Notes(notes.assign(stopped=stopped), read, assumed)


def _numbers(given: pd.DataFrame, names: pd.Series) -> pd.DataFrame:
    cells = given.reindex(columns=list(SPANS))
    numbers = cells.apply(pd.to_numeric, errors="coerce").astype(float)
    for name, (low, high) in SPANS.items():
        is_fraction = (numbers[name] % 1 > 0) & (name != "minutes")
        wrong = cells[name].notna() & ~numbers[name].between(low, high) | is_fraction
        refuse(
            [
                f"{game}, column {name!r}: {brief(cell)} is not a number from {low} to {high:,}"
                for game, cell in zip(names[wrong], cells[name][wrong].tolist(), strict=True)
            ]
        )
    return numbers


def _impossible(notes: pd.DataFrame, rules: summ.Rules) -> Iterator[tuple[str, str]]:
    """Each game that these rules cannot give, and why."""
    drops = 1 if rules.house else rules.drops - max(rules.head_start or [0])
    for game in notes.itertuples():
        most = np.fmax(game.turns, game.rounds * game.players)
        if game.colour >= 0 and np.isnan(game.winner):
            seated = " and ".join(
                COLOUR_NAMES[each] for each in for_players(rules, game.players).seat_colours
            )
            cause = (
                f"says that {COLOUR_NAMES[int(game.colour)]} won a game of {game.players}, in which these"
                f" rules seat {seated}: give the rules' colours, or note the winner as 1 to 4"
            )
        elif game.winner >= game.players:
            cause = f"was won by player {game.winner + 1:g} of {game.players}: note the players"
        elif game.shared and not rules.house:
            cause = "has a shared win, which takes a house rule: give the rules that were played"
        elif (
            game.shared
            and 0 < sum(wins := (game.won_0, game.won_1, game.won_2, game.won_3)) < 4
            and any(wins[game.players :])
        ):
            cause = f"has a winner who is not one of its {game.players} players: note the players"
        elif game.captures > most:
            counts = f"{game.captures:,.0f} captures in {plural(int(most), 'turn')}"
            cause = f"has {counts}, and a turn has at most one"
        elif np.fmax(game.turns, game.captures) > rules.turn_limit:
            cause = (
                f"goes on past these rules' turn limit of {rules.turn_limit:,}: mend it, or raise the limit"
            )
        elif not game.given_up and most < min((drops - 1) * game.players + 1, rules.turn_limit):
            cause = f"is over after {plural(int(most), 'turn')}, before anybody can have {drops} drops"
        else:
            continue
        yield game.name, cause
