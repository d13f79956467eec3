"""A table of real games, made ready to be set beside simulated ones."""

from dataclasses import replace
from typing import TypeVar

import numpy as np
import pandas as pd

from simlib import summ_herum as summ
from simlib.core.checks import brief, errors_about
from simlib.core.game import game_of
from simlib.core.rules import BaseRules
from simlib.crocodile_hop.rules import PERFECT
from simlib.summ_herum.board import COLOUR_NAMES

R = TypeVar("R", bound=BaseRules)

SPANS = {
    "players": (1, 4),
    "winner": (0, 3),
    "colour": (0, 3),
    "turns": (1, 10**6),
    "rounds": (1, 10**6),
    "minutes": (0, 10**6),
    "captures": (0, 10**6),
    "score": (0, PERFECT),
}


def for_players(rules: R, players: int) -> R:
    if players == rules.seats:
        return rules
    with errors_about(f"the notes have games of {players}, which these rules cannot seat"):
        if not isinstance(rules, summ.Rules):
            raise ValueError(f"{game_of(rules).title} is a solitaire")
        return replace(rules, players=players)


def completed(table: pd.DataFrame, rules: BaseRules | None = None) -> pd.DataFrame:
    """With a `winner` for each winning `colour` and `turns` for `rounds`, where the players are known.

    With no `rules`, colours sit in the usual order, and one that does not is left without a seat.
    """
    table = table.copy()
    known = table.reindex(columns=list(SPANS)).astype("Float64")
    if "colour" in table:
        table["winner"] = known.winner.astype("Int64")
        for (players, colour), games in known[known.players > 1].groupby(["players", "colour"]):
            seated = for_players(
                rules if isinstance(rules, summ.Rules) else summ.Rules(), int(players)
            ).seat_colours
            if rules and colour not in seated:
                raise ValueError(
                    f"{COLOUR_NAMES[int(colour)]} won a game of {players:g}, in which these rules seat "
                    f"{' and '.join(COLOUR_NAMES[each] for each in seated)}: give the rules' colours, "
                    "or note the winner as 1 to 4"
                )
            table.loc[games.index, "winner"] = seated.index(int(colour)) if colour in seated else pd.NA
        known["winner"] = table.winner
    if "rounds" in table:
        # The last round ends with the winner's turn, or on average halfway.
        last_round = (known.winner + 1).fillna((known.players + 1) // 2)
        table["turns"] = known.turns.fillna((known.rounds - 1) * known.players + last_round).astype("Int64")
    return table


def usable(played: pd.DataFrame, rules: BaseRules) -> pd.DataFrame:
    """Every column that is measured, as floats that are missing where nothing was noted, and `given_up`."""
    if not isinstance(played, pd.DataFrame):
        raise ValueError(f"played must be a table from load_playtests, not {brief(played)}")
    game, notes = game_of(rules), played.reset_index(drop=True)
    for name in notes.columns.intersection(list(SPANS)):
        numbers = pd.to_numeric(notes[name], errors="coerce").astype("Float64")
        wrong = notes[name].notna() & ~numbers.between(*SPANS[name]).fillna(False)
        if (wrong := wrong | (numbers % 1 > 0).fillna(False) & (name != "minutes")).any():
            row, (low, high) = wrong.idxmax(), SPANS[name]
            raise ValueError(
                f"game {row + 1}, column {name!r}: {brief(notes[name].tolist()[row])} is not a number from"
                f" {low} to {high:,}"
            )
        notes[name] = numbers
    seats = played.attrs.get("rules", {}).get("players", rules.seats)  # A batch of our own says how many.
    notes["players"] = notes.players.fillna(seats) if "players" in notes else seats
    given_up = notes.given_up.eq(True).fillna(False).astype(bool) if "given_up" in notes else False
    notes = completed(notes, rules).reindex(columns=list(SPANS)).astype(float).assign(given_up=given_up)
    if (notes.winner >= notes.players).any():
        row = (notes.winner >= notes.players).idxmax()
        raise ValueError(
            f"game {row + 1} was won by player {notes.winner[row] + 1:g} of {notes.players[row]:g}: note the"
            " players"
        )
    if isinstance(rules, summ.Rules):
        notes["score"], wanted = np.nan, ["winner", "turns", "minutes", "captures"]
    else:
        notes["turns"] = np.where(notes.given_up, np.nan, game.most_turns(rules))
        notes[["winner", "captures"]], wanted = np.nan, ["minutes", "score"]
    if notes[wanted].isna().all(axis=None):
        raise ValueError(
            f"the notes have nothing to set against {game.title}, which needs any of {', '.join(wanted)}"
        )
    return notes.astype({"players": int})
