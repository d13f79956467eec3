"""Looking ahead through the real rules to the end of the turn: each draw, and each answer to a question."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from simlib.core.game.luck import lot
from simlib.core.game.outcomes import outcomes
from simlib.core.game.positions import AnyRuled
from simlib.core.planning.judges import Judge
from simlib.core.planning.network import Network

ROOM = 96  # For each move: the ways in which its draws and questions are tried. Beyond that they are sampled.
_A_DIE = 6

Mix = list[tuple[float, int]]  # Ends of the turn by their numbers, each with its chance.


class _Choice(NamedTuple):
    seat: int
    options: list["_Draws"]


_Draws = list[tuple[float, int | _Choice]]


class Rated(NamedTuple):
    move: Any
    worth: float  # To whoever chooses.
    chances: list[float]  # Of each seat's winning.


class Lookahead:
    """For one decision. The tree is grown first, so that the network can judge all its ends in one call."""

    def __init__(self, judge: Judge[Any], network: Network, key: int, room: int = ROOM) -> None:
        self._judge, self._network, self._key, self._room = judge, network, key, room
        self.steps = 0

    def rated(self, position: AnyRuled, moves: Sequence[Any], turns: int = 1) -> list[Rated]:
        """Every move meets the same sampled draws, so that luck favours none of them."""
        self._ends: list[tuple[AnyRuled, AnyRuled]] = []
        trees = [self._draws(position, move, position, self._room, turns) for move in moves]
        described = self._judge.describe(self._ends)
        chances = self._network.chances(described)
        self._worths, by_seat = (chances + described.asides).T.tolist(), chances.T.tolist()
        mixes, worths = [self._mix(tree) for tree in trees], self._worths[position.seat]
        return [
            Rated(move, _mean(mix, worths), [_mean(mix, each) for each in by_seat])
            for move, mix in zip(moves, mixes, strict=True)
        ]

    def _draws(self, position: AnyRuled, move: Any, since: AnyRuled, room: int, turns: int) -> _Draws:
        tree: _Draws = []
        own_draws = self._judge.TRIES_EVERY_DRAW or turns > 1
        if not _is_in_turn(position):  # Each draw has every move after it, so there is room for fewer.
            own_draws, room = True, min(room, _A_DIE)
        for step, chance, left in outcomes(position, move, self._key, room, own_draws, turns > 1):
            self.steps += 1
            after, to_go = step.after, turns - (step.completes is not None)
            if not to_go or after.over:
                tree.append((chance, len(self._ends)))
                self._ends.append((after, since))
            else:
                is_new_turn = to_go < turns or not _is_in_turn(after)
                # To try the second turn's moves after each answer too is thrice as slow, and hardly better.
                its_room = 1 if to_go < turns and _has_default(after) else left
                tree.append((chance, self._choice(after, after if is_new_turn else since, its_room, to_go)))
        return tree

    def _choice(self, position: AnyRuled, since: AnyRuled, room: int, turns: int) -> _Choice:
        moves = position.moves
        if waiting := position._waiting:
            if len(moves) > room:  # Some, evenly spread, starting from the default or by lot.
                first = waiting.question.default
                if first is None:
                    first = lot(self._key, waiting.at, len(waiting.past), 0, len(moves))
                moves = tuple(moves[(first + i * len(moves) // room) % len(moves)] for i in range(room))
            room //= len(moves)
        else:
            room = max(room // len(moves), _A_DIE)
        return _Choice(position.seat, [self._draws(position, move, since, room, turns) for move in moves])

    def _mix(self, tree: _Draws) -> Mix:
        """What the draws lead to, if each player answers as suits him best."""
        mix: Mix = []
        for chance, node in tree:
            if isinstance(node, int):
                mix.append((chance, node))
            else:
                worths = self._worths[node.seat]
                best = max(map(self._mix, node.options), key=lambda option: _mean(option, worths))
                mix += [(chance * share, end) for share, end in best]
        return mix


def _is_in_turn(position: AnyRuled) -> bool:
    """Whether the move is being made or has been, and not yet awaited by a question that comes before it."""
    return not position._waiting or position._waiting.turn is not None


def _has_default(position: AnyRuled) -> bool:
    return position._waiting is not None and position._waiting.question.default is not None


def _mean(mix: Mix, values: list[float]) -> float:
    total = 0.0
    for chance, end in mix:
        total += chance * values[end]
    return total
