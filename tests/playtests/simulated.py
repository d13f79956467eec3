"""Notes that the model makes. `python -m tests.playtests.simulated` writes the sample file."""

import numpy as np
import pandas as pd

import simlib
from simlib import summ_herum as summ
from simlib.summ_herum.boards.board import COLOUR_NAMES

SLIP, PACE, SEED = 0.3, 12, 1


def notes(games, seed, slip=0.2, pace=10, spread=0, **rules):
    """For two to four players. Each table has a pace of its own, which varies by the share `spread`."""
    rng = np.random.default_rng(seed)
    players = rng.integers(2, 5, games)
    tables = [
        simlib.simulate(
            summ.Rules(players=n, **rules), summ.child(slip), games=games, seed=10 * seed + n + 1_000
        ).assign(players=n)[players == n]
        for n in (2, 3, 4)
    ]
    table = pd.concat(tables).sort_index()[["players", "winner", "turns", "captures"]]
    table.attrs = {}
    return table.assign(minutes=table.turns * pace * rng.normal(1, spread, games) / 60)


def sample():
    """Written as untidily as real notes are."""
    lines = [
        (
            f"Simulated, not played: model children with a slip of {SLIP} and about {PACE} seconds a turn, on"
            f" the reconstructed board, seed {SEED}"
        ),
        "",
        "Game;Players;Winner;Turns;Minutes;Captures;Notes",
    ]
    for i, game in enumerate(notes(30, SEED, SLIP, PACE, 0.1).itertuples(), 1):
        colour = COLOUR_NAMES[summ.Rules(players=game.players).seat_colours[game.winner]]
        whole, seconds = divmod(round(60 * game.minutes), 60)
        minutes = [
            f"{game.minutes:.0f} min",
            f"{whole}:{seconds:02}",
            f"{game.minutes:.1f}".replace(".", ","),
        ][i % 3]
        cells = [
            game.winner + 1 if i % 2 else colour,
            game.turns,
            minutes,
            game.captures if i % 7 else "",
            "",
        ]
        if game.minutes > 50:
            cells = ["gave up", round(game.turns * 50 / game.minutes), "50 min", "", "stopped at 50 minutes"]
        lines.append(";".join(map(str, [i, game.players, *cells])))
    return "\n".join([*lines, ""])


if __name__ == "__main__":
    simlib.playtests.SAMPLE.write_text(sample(), encoding="utf-8")
