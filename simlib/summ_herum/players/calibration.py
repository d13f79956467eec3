"""From `expert`'s estimate to a chance of winning that can be taken at its word.

The estimate ranks moves well, but how sure it should be depends on the board: where the frog often sends bees
home, a lead means less. So `expert`s play each other under the rules in force, and a logistic regression
learns how often each estimate came true.
"""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit, logit

from simlib.core.compiler.crossing import ask, entry_with
from simlib.core.compiler.jit import Integers, Records
from simlib.core.compiler.rng import CHANCE, CHOICES, draw, stream
from simlib.core.game.choosers import Chooser
from simlib.core.game.players import Player
from simlib.core.game.strategy import Moves
from simlib.core.system.cache import Entry
from simlib.core.system.progress import progress
from simlib.summ_herum import engine
from simlib.summ_herum.players.strategies import expert
from simlib.summ_herum.positions import Position
from simlib.summ_herum.rules import Rules

Floats = NDArray[np.float64]

SEED = 2**62 + 1  # Far from any that a user would pick, so that no hint has seen the game that it is for.
_GAMES, _MOST_TURNS = 5_000, 5_000_000  # Whichever comes first.
_ROWS = 60_000  # Turns of one game say much the same, so the regression takes only so many of all.
_KNOTS = np.array([-12, -6, -3, -1.5, 0, 1.5, 3, 6, 12])  # In log odds.

# A move's estimate, where the game stood before it, and whether its player went on to win.
SAID = np.dtype([("worth", "f4"), ("turn", "i4"), ("drops", "i1", 4), ("seat", "i1"), ("won", "?")])


def calibrated(position: Position, worths: NDArray[np.float32]) -> Floats:
    """The mover's chance of winning among `expert`s after each move. Moves keep their order."""
    rules, said = position.rules, np.zeros(len(worths), SAID)
    said["worth"], said["turn"], said["seat"] = worths, position.turn, position.seat
    said["drops"][:, : rules.players] = position.drops
    found, best_first = chances(rules, said), np.argsort(-worths, kind="stable")
    found[best_first] = np.minimum.accumulate(found[best_first])
    return found


def chances(rules: Rules, said: Records) -> Floats:
    return np.where(said["worth"] < 1, expit(_features(rules, said) @ _coefficients(rules)), 1.0)


def _features(rules: Rules, said: Records) -> Floats:
    """A broken line in the estimate's log odds, shifted by seat and drops, and bent by the stage."""
    odds = logit(said["worth"].astype(float)).clip(_KNOTS[0], _KNOTS[-1])
    is_mover = said["seat"][:, None] == np.arange(4)
    own, rivals = said["drops"][is_mover], np.where(is_mover, 0, said["drops"]).max(axis=1)
    lead, wanted = (own - rivals).clip(-2, 2), (rules.drops - np.maximum(own, rivals)).clip(1, 3)
    stage, used = wanted[:, None] == np.arange(1, 4), said["turn"] / rules.turn_limit
    line = [np.interp(odds, _KNOTS, heights) for heights in np.eye(len(_KNOTS))]
    shifts = [is_mover, lead[:, None] == np.arange(-2, 3), stage, used, used**4]
    return np.column_stack([*line, *shifts, stage * odds.clip(-3, 3)[:, None]])


@lru_cache(maxsize=64)
def _coefficients(rules: Rules) -> Floats:
    stored = Entry("solved", ("core", "summ_herum"), ["calibration", rules.to_dict()])
    return stored.read_or(lambda: _fit(rules).view(np.uint8)).view(np.float64)


def _fit(rules: Rules) -> Floats:
    """By Newton's method. A weak pull towards the estimate as it is settles whatever the games leave open."""
    said = self_play(rules, _GAMES, SEED)
    said = said[said["worth"] < 1]
    said = said[np.random.default_rng(SEED).permutation(len(said))[:_ROWS]]
    features = _features(rules, said)
    prior = np.append(_KNOTS, np.zeros(features.shape[1] - len(_KNOTS)))
    found = np.zeros_like(prior)
    for _ in range(15):
        fitted = expit(features @ found)
        slope = features.T @ (said["won"] - fitted) - 0.1 * (found - prior)
        curvature = (features.T * fitted * (1 - fitted)) @ features + 0.1 * np.eye(len(prior))
        found += np.linalg.solve(curvature, slope)
    return found


def self_play(rules: Rules, games: int, seed: int) -> Records:
    """What was `SAID` in each turn of so many games among `expert`s, or of fewer if they are very long."""
    chooser, chunks, game, turns = Chooser(Player(expert, rules), Position.mechanics.engine), [], 0, 0
    said = np.zeros(rules.turn_limit, SAID)
    with progress("Calibrating hints", games, "games") as step:
        while game < games and turns < _MOST_TURNS:
            played = _play_game(*engine.rules_and_dice(rules), chooser.seat, chooser.moves, seed, game, said)
            chunks.append(said[:played].tobytes())
            game, turns = game + 1, turns + played
            step(1)
    return np.frombuffer(b"".join(chunks), SAID)


@entry_with(_nrt=False)
def _play_game(
    record: Records,
    pip_die: Integers,
    frog_die: Integers,
    seats: Records,
    moves: Moves,
    seed: int,
    game: int,
    said: Records,
) -> int:
    """Returns the number of turns."""
    rules, chance, choices = record[0], stream(seed, game, CHANCE), stream(seed, game, CHOICES)
    state, turn = engine.set_up(rules, chance), 1
    while not engine.is_over(rules, state, turn):
        pips, face = engine.roll_for(rules, state, engine.Dice(pip_die, frog_die), chance, turn)
        view = engine.View(rules, state, turn, pips, engine.face_shown(rules, face))
        n = engine.legal_moves(rules, state, pips, view.face, moves)
        move, row = moves[ask(seats[0], view, moves, n, draw(choices, turn))], said[turn - 1]
        row.worth, row.turn, row.seat = move.worth, turn, state.seat
        for seat in range(4):
            row.drops[seat] = engine.drops_of(state, seat)
        state, turn = engine.take_turn(rules, state, move, face)[0], turn + 1
    for row in said[: turn - 1]:
        row.won = row.seat == engine.winner(rules, state)
    return turn - 1
