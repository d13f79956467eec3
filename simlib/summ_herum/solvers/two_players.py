"""The solved two-player game: which rules can be solved, and keeping and reading the table of chances.

`value_iteration` works the table out.
"""

from dataclasses import dataclass, field, replace

import numpy as np

from simlib.core.compiler.crossing import entry_point
from simlib.core.compiler.jit import Records, inlined
from simlib.core.game.strategy import Tables
from simlib.core.inputs.checks import short_repr
from simlib.core.rules.assumptions import Assumptions, Unsolvable
from simlib.core.system.cache import CacheEntry
from simlib.core.system.machine import check_memory
from simlib.summ_herum.engine import (
    MAX_MOVES,
    MOVE,
    UNROLLED,
    RulesRecord,
    State,
    compiled_rules,
    extra_steps,
    has_won,
    legal_moves,
    take_turn,
    tongue_starts,
)
from simlib.summ_herum.rules import Rules
from simlib.summ_herum.solvers.hands import hand_count
from simlib.summ_herum.solvers.value_iteration import layer_size, memory_needed, position_number, solve_layers


def _check_size(rules: Rules) -> None:
    if rules.players != 2:
        raise Unsolvable(f"only the two-player game can be solved, and players is {rules.players}")
    task = f"solving this game of {rules.drops**2 * layer_size(rules):,} positions"
    check_memory(task, memory_needed(rules), "use fewer bees, drops or squares")
    if layer_size(rules) >= 2**31 or hand_count(rules) >= 2**15:  # The tables of moves would overflow.
        raise Unsolvable(f"{task} is more than the solver can number: use fewer bees or squares")


# The solver uses the engine's flights and sweeps, but puts turns together itself. It assumes that the seats
# alternate, that a flight changes only the mover's hand, and that the drops decide nothing about the moves
# but the mover's extra steps.
SOLVER = Assumptions(
    "the solver",
    (
        "players",
        "experienced",
        "board",
        "bees",
        "drops",
        "colours",
        "tongue_start",
        "turn_limit",
        "head_start",
        "captured_to",
        "one_way",
        "catch_up",
    ),
    exact=True,
    check_size=_check_size,
)

_in_memory: dict[Rules, Tables] = {}  # The last two tables that were solved or read.


@dataclass(frozen=True)
class Solution:
    """The result of best play by both players. Play that stalls for ever is worth half to each."""

    rules: Rules
    first_player_wins: float
    residual: float  # The most that any position's chance moved in the last round of its layer.
    _chances: Tables = field(repr=False, compare=False)


def solve_without_limit(rules: Rules) -> Solution:
    """Solve the game as if it had no turn limit, or read its solution from the cache."""
    if not isinstance(rules, Rules):
        raise ValueError(f"rules must be Summ herum's Rules, not {short_repr(rules)}")
    SOLVER.check(rules)
    tongues = list(tongue_starts(rules))
    for tongue in tongues:
        if not _can_end(compiled_rules(rules), hand_count(rules), tongue):
            raise Unsolvable(f"this game cannot end if the tongue starts on square {tongue}: nobody can win")

    table = _table_of_chances(_table_rules(rules))
    first_drops, second_drops = rules.head_start or (0, 0)
    first_layer = table[(first_drops * rules.drops + second_drops) * layer_size(rules) :]
    # A layer begins with seat 0 to move and every bee at home, for each square of the tongue.
    first_player_wins = float(first_layer[tongues].mean(dtype=float))
    return Solution(rules, first_player_wins, residual=float(table[-1]), _chances=table)


def is_solved(rules: Rules) -> bool:
    """Return whether `solve` would answer from the cache."""
    if rules.players != 2 or SOLVER.ignored_rules(rules):
        return False
    table_rules = _table_rules(rules)
    return table_rules in _in_memory or _cache_entry(table_rules).exists()


@inlined
def solved_chance(rules: RulesRecord, table: Tables, state: State) -> float:
    """Return the chance that the player who has just moved wins a game that is not yet over."""
    # A strategy is given nothing but the table, so the number of hands is worked out from its length.
    pairs_of_hands = (len(table) - 1) // (2 * rules.drops**2 * rules.squares)
    hands = int(np.sqrt(pairs_of_hands) + 0.5)
    return 1.0 - table[position_number(rules, hands, state)]


def _table_rules(rules: Rules) -> Rules:
    """Return the rules without what makes no difference to the table, so that more games can share one."""
    board = replace(rules.board, name="solved", warn=False)
    return replace(
        rules, board=board, colours=rules.seat_colours, tongue_start=0, turn_limit=1, head_start=None
    )


def _cache_entry(rules: Rules) -> CacheEntry:
    return CacheEntry("solved", ("core", "summ_herum"), rules.to_dict())


def _table_of_chances(rules: Rules) -> Tables:
    """Return the result of `solve_layers`, from memory or from the cache if it is there."""
    table = _in_memory.get(rules)
    if table is None:
        table = (
            _cache_entry(rules).read_or_compute(lambda: solve_layers(rules).view(np.uint8)).view(np.float32)
        )
        for older_rules in list(_in_memory)[:-1]:
            _in_memory.pop(older_rules, None)
        _in_memory[rules] = table
    return table


@entry_point
def _can_end(record: Records, hands: int, tongue: int) -> bool:
    """Return whether any rolls and moves lead to a win, if the tongue starts on this square.

    The search goes depth first. It finds a win soon, since it follows the flight that ends nearest a blossom.
    """
    rules = record[0]
    moves = np.zeros(MAX_MOVES, MOVE)
    is_seen = np.zeros(2 * (rules.drops * hands) ** 2 * rules.squares, np.bool_)
    stack = [State((0, 0, 0, 0), (0, 0, 0, 0), rules.head_start, tongue, 0)]
    while stack:
        state = stack.pop()
        fewest_steps = 999  # The fewest steps to the blossom that a move from this state has left.
        for pips in rules.pip_odds.nonzero()[0] + extra_steps(rules, state.drops, state.seat):
            for face in rules.face_odds.nonzero()[0]:
                move_count = legal_moves(rules, state, pips, face if rules.experienced else UNROLLED, moves)
                for move in moves[:move_count]:
                    after = take_turn(rules, state, move, face)[0]
                    if has_won(rules, after, state.seat):
                        return True
                    number = position_number(rules, hands, after)
                    if is_seen[number]:
                        continue
                    is_seen[number] = True
                    stack.append(after)
                    steps = rules.steps[state.seat, move.end]
                    if fewest_steps < steps:  # Keep the most promising state on top.
                        stack[-1], stack[-2] = stack[-2], stack[-1]
                    fewest_steps = min(fewest_steps, steps)
    return False
