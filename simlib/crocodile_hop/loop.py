"""The loop that plays every batch of Crocodile Hop, and the tables made from its records."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from simlib.core.columns import named, optional
from simlib.core.game import Records
from simlib.core.jit import compiled, inlined
from simlib.core.rng import CHANCE, CHOICES, draw, stream
from simlib.core.strategy import Moves, Strategy
from simlib.crocodile_hop.engine import (
    MAX_MOVES,
    MOVE,
    NOBODY,
    NOWHERE,
    Laws,
    State,
    View,
    cell_of,
    deal,
    laws_of,
    legal_moves,
    of_pile,
    score,
    take_turn,
)
from simlib.crocodile_hop.rules import COLUMNS, RANKS, Rules, Suit

CAUSES = ("eaten", "water")
SUITS = [str(suit) for suit in Suit]

ROW: Any = np.dtype([("score", "i1"), ("lost_turn", "i1", 4), ("cause", "i1", 4)])
_SMALL = ("turn", "choices", "pile", "tile", "suit", "frog", "start", "landing", "left", "right", "score")
TURN: Any = np.dtype([("game", "i4"), *((name, "i2") for name in _SMALL)])


def loop_arguments(rules: Rules, players: Sequence[Strategy]) -> tuple[Any, ...]:
    return laws_of(rules), players[0].clairvoyant, np.zeros(MAX_MOVES, MOVE)


@inlined
def loop(
    choosers: Any,
    tables: Any,
    laws: Laws,
    clairvoyant: bool,
    moves: Moves,
    seed: int,
    first: int,
    rows: Records,
    turns: Records,
) -> int:
    choose, table, played = choosers[0], tables[0], 0
    for i in range(len(rows)):
        game, row = first + i, rows[i]
        state, suits, piles = deal(laws, stream(seed, game, CHANCE))
        choices, seen = stream(seed, game, CHOICES), piles if clairvoyant else (0, 0)
        for turn in range(1, 2 * laws.pile_size + 1):
            n = legal_moves(laws, state, moves)
            pick = choose(View(laws, state, suits, seen), moves[:n], table, draw(choices, turn))
            if not 0 <= pick < n:
                raise IndexError("illegal move")
            after = take_turn(laws, state, moves[pick], piles)
            _note_losses(row, turn, state, moves[pick], after)
            if played < len(turns):
                _note_turn(turns[played], game, turn, n, suits, state, moves[pick], after)
            state, played = after, played + 1
        row["score"] = score(state)
    return played


@inlined
def _note_losses(row: Any, turn: int, before: State, move: Any, after: State) -> None:
    for frog in range(4):
        lost = (cell_of(before, frog) != NOWHERE) & (cell_of(after, frog) == NOWHERE)
        row.lost_turn[frog] += lost * turn
        row.cause[frog] += lost & (frog == move.frog) & (move.landing == NOWHERE)


@compiled
def _note_turn(
    row: Any, game: int, turn: int, choices: int, suits: int, before: State, move: Any, after: State
) -> None:
    row.game, row.turn, row.choices, row.score = game, turn, choices, score(after)
    row.pile, row.frog, row.landing = move.pile, move.frog, move.landing
    row.tile = of_pile(before.face_up, move.pile)
    row.suit = suits >> 2 * row.tile & 3
    row.start = NOWHERE if move.frog == NOBODY else cell_of(before, move.frog)
    row.left = after.face_down[0] + (after.face_up[0] != NOWHERE)
    row.right = after.face_down[1] + (after.face_up[1] != NOWHERE)


def games_table(rules: Rules, rows: Records) -> pd.DataFrame:
    columns = {"score": rows["score"].copy()}
    for frog, suit in enumerate(SUITS):
        lived = rows["lost_turn"][:, frog] == 0
        columns[f"{suit}_lived"] = lived
        columns[f"{suit}_lost_turn"] = optional(rows["lost_turn"][:, frog] - lived)
        columns[f"{suit}_cause"] = named(rows["cause"][:, frog] - lived, CAUSES)
    return pd.DataFrame(columns, copy=False)


def turns_table(rules: Rules, turns: Records) -> pd.DataFrame:
    def cell(name: str) -> dict[str, Any]:
        parts = np.where(turns[name] == NOWHERE, -1, np.divmod(turns[name], COLUMNS)).astype("i1")
        return {f"{name}_row": optional(parts[0]), f"{name}_column": optional(parts[1])}

    hopped = turns["frog"] != NOBODY
    return pd.DataFrame(
        {name: turns[name] for name in ("game", "turn", "choices", "pile")}
        | {"rank": named(turns["tile"] // COLUMNS, RANKS), "suit": named(turns["suit"], SUITS)}
        | cell("tile")
        | {"frog": named(np.where(hopped, turns["frog"], -1), SUITS)}
        | cell("start")
        | cell("landing")
        | {"water": hopped & (turns["landing"] == NOWHERE)}
        | {"tiles_0": turns["left"], "tiles_1": turns["right"], "score": turns["score"]}
    )
