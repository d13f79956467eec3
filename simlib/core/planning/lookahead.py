"""Looking ahead through the real rules to the end of the turn: each draw, and each answer to a question."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from simlib.core.game.luck import lot
from simlib.core.game.outcomes import outcomes
from simlib.core.game.positions import AnyRuled
from simlib.core.game.step import AnyTurn, Waiting
from simlib.core.planning.judges import Judge
from simlib.core.planning.network import NOT_OVER, Network

ROOM = 96  # For each move: the ways in which its draws and questions are tried. Beyond that they are sampled.
_A_DIE = 6
_ROOM_BEFORE_MOVE = 24  # Enough to try every face of a twenty-sided die.

# A tie-break, such as a point of the score, may outweigh this much of an estimated chance of winning, since
# estimates are off by about as much. It never outweighs any of a chance that is known exactly.
_ESTIMATE_ERROR = 0.03
_ROUNDING = 1e-9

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

    def ranked(self, position: AnyRuled, moves: Sequence[Any], turns: int = 1) -> list[Rated]:
        """Return the moves, best first. All meet the same sampled draws, so that luck favours none."""
        self._ends: list[tuple[AnyRuled, AnyRuled]] = []
        trees = [self._draws(position, move, position, self._room, turns) for move in moves]
        described = self._judge.describe(self._ends)
        chances = self._network.chances(described)
        self._chances = chances.T.tolist()
        self._worths = (chances + described.asides).T.tolist()
        self._errors = (_ESTIMATE_ERROR * (described.winners == NOT_OVER)).tolist()
        mixes = [self._mix(tree) for tree in trees]
        return [
            Rated(moves[i], worth, [_mean(mixes[i], each) for each in self._chances])
            for i, worth in self._best_first(mixes, position.seat)
        ]

    def _best_first(self, mixes: list[Mix], seat: int) -> list[tuple[int, float]]:
        """Return each option's index and worth. Those whose chance may be the highest come first."""
        chances = [_mean(mix, self._chances[seat]) for mix in mixes]
        highest = max(chances)
        good_enough = highest - _mean(mixes[chances.index(highest)], self._errors) - _ROUNDING
        worths = [_mean(mix, self._worths[seat]) for mix in mixes]
        order = sorted(range(len(mixes)), key=lambda i: (chances[i] < good_enough, -worths[i]))
        return [(i, worths[i]) for i in order]

    def _draws(self, position: AnyRuled, move: Any, since: AnyRuled, room: int, turns: int) -> _Draws:
        is_before_move = not _is_in_turn(position)
        own_room = room if self._judge.TRIES_EVERY_DRAW or turns > 1 else 1
        if is_before_move:  # Each draw has every move after it, so there is room for fewer.
            room = min(room, _ROOM_BEFORE_MOVE)
            own_room = _A_DIE
        tree: _Draws = []
        for step, chance, left in outcomes(position, move, self._key, room, own_room, turns > 1):
            self.steps += 1
            if is_before_move:
                left = min(left, max(1, round(chance * _A_DIE)))
            tree.append((chance, self._node_after(step, since, left, turns)))
        return tree

    def _node_after(self, step: AnyTurn, since: AnyRuled, room: int, turns: int) -> int | _Choice:
        """Return the number of the end that a step has reached, or else the choice that it has led to."""
        while True:
            after = step.after
            to_go = turns - (step.completes is not None)
            if not to_go or after.over:
                self._ends.append((after, since))
                return len(self._ends) - 1
            if to_go < turns or not _is_in_turn(after):
                since = after
            if to_go < turns and _has_default(after):
                # To try the second turn's moves after each answer too is thrice as slow, and hardly better.
                room = 1
            turns = to_go
            if room > 1 or not after._waiting:
                return self._choice(after, since, room, turns)
            # One answer and one draw are all that there is room for. A rule may ask hundreds of questions
            # running, which is too deep for recursion.
            (answer,) = self._answers_to_try(after, after._waiting, 1)
            ((step, _, _),) = outcomes(after, answer, self._key, 1, 1, turns > 1)
            self.steps += 1

    def _choice(self, position: AnyRuled, since: AnyRuled, room: int, turns: int) -> _Choice:
        if position._waiting:
            moves = self._answers_to_try(position, position._waiting, room)
            room //= len(moves)
        else:
            moves = position.moves
            room = max(room // len(moves), _A_DIE)
        return _Choice(position.seat, [self._draws(position, move, since, room, turns) for move in moves])

    def _answers_to_try(self, position: AnyRuled, waiting: Waiting, room: int) -> Sequence[Any]:
        """Return all the answers, or as many as fit, evenly spread from the default or from one by lot."""
        answers = position.moves
        if len(answers) <= room:
            return answers
        first = waiting.question.default
        if first is None:
            first = lot(self._key, waiting.at, len(waiting.past), 0, len(answers))
        return [answers[(first + i * len(answers) // room) % len(answers)] for i in range(room)]

    def _mix(self, tree: _Draws) -> Mix:
        """What the draws lead to, if each player answers as suits him best."""
        mix: Mix = []
        for chance, node in tree:
            if isinstance(node, int):
                mix.append((chance, node))
            else:
                options = [self._mix(option) for option in node.options]
                best, _ = self._best_first(options, node.seat)[0]
                mix += [(chance * share, end) for share, end in options[best]]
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
