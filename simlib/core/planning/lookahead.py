"""`planner`'s search: expectimax through the real rules, to the end of the turn.

The tree has a chance node for each move, a decision node for each question or later move, and a leaf for
each end of the turn. It is grown first, so that the network can evaluate all its leaves in one call.

Each node has a budget, which is the number of branches into which it may still be split. Where draws or
answers are more than that, they are sampled.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from simlib.core.game.luck import draw_lot
from simlib.core.game.outcomes import chance_outcomes
from simlib.core.game.positions import AnyPosition
from simlib.core.game.step import PausedHook
from simlib.core.game.turns import AnyTurn
from simlib.core.planning.evaluator import Evaluator, TurnEnd
from simlib.core.planning.network import NOT_OVER, Network

BUDGET = 96  # The budget of each of the moves that are compared.

# Before a move, each draw has every move after it, so the budget is smaller. This one is enough for every
# face of a rule's twenty-sided die. The game's own draws, and each move of a later turn, get that of one die.
_BUDGET_BEFORE_MOVE = 24
_BUDGET_OF_A_DIE = 6

# A tie-break, such as a frog that is kept, may outweigh some of an estimated chance of winning, since that
# can be off. The error is taken to be the chance of losing, within these bounds. It never outweighs any of a
# chance that is known exactly.
_LEAST_ERROR = 0.01
_MOST_ERROR = 0.1
_ROUNDING = 1e-9


class RatedMove(NamedTuple):
    move: Any
    worth: float  # The chooser's chance of winning, plus the tie-break.
    chances: list[float]  # Each seat's chance of winning.


class _DecisionNode(NamedTuple):
    seat: int
    options: list["_ChanceNode"]


_Leaf = int  # An index of `_Tree.leaves`.
_ChanceNode = list[tuple[float, _Leaf | _DecisionNode]]  # Each outcome's probability, and what it leads to.
_Distribution = list[tuple[float, _Leaf]]  # The leaves that a move leads to, each with its probability.


class Lookahead:
    """The search for one decision. All moves meet the same sampled draws, so that luck favours none."""

    def __init__(self, evaluator: Evaluator[Any], network: Network, key: int, budget: int = BUDGET) -> None:
        self._evaluator = evaluator
        self._network = network
        self._key = key
        self._budget = budget
        self.steps = 0  # The number of steps that it has played.

    def rank(self, position: AnyPosition, moves: Sequence[Any], turns: int = 1) -> list[RatedMove]:
        """Look so many turns ahead, and return the moves, best first."""
        tree = _Tree(self._key, self._evaluator.TRIES_EVERY_DRAW)
        horizon = _Horizon(position, turns)
        roots = [tree.grow_chance_node(position, move, self._budget, horizon) for move in moves]
        self.steps += tree.steps

        values = _LeafValues(tree.leaves, self._evaluator, self._network)
        distributions = [values.best_play(root) for root in roots]
        return [
            RatedMove(moves[index], worth, values.chances_of(distributions[index]))
            for index, worth in values.best_first(distributions, position.seat)
        ]


@dataclass(slots=True)
class _Horizon:
    """Where a node stands in time."""

    turn_start: AnyPosition  # The position in which this turn's move is made.
    turns_left: int  # The turns that are still to be completed, this one included.


class _Tree:
    """It grows the nodes, and collects their leaves."""

    def __init__(self, key: int, tries_game_draws: bool) -> None:
        self._key = key
        self._tries_game_draws = tries_game_draws  # Whether they matter in the last turn that is searched.
        self.leaves: list[TurnEnd] = []
        self.steps = 0

    def grow_chance_node(
        self, position: AnyPosition, move: Any, budget: int, horizon: _Horizon
    ) -> _ChanceNode:
        """Play a move or an answer with each outcome of its draws."""
        has_next_turn = horizon.turns_left > 1
        is_before_move = _is_before_move(position)
        if is_before_move:
            budget = min(budget, _BUDGET_BEFORE_MOVE)
            game_draw_budget = _BUDGET_OF_A_DIE
        else:
            game_draw_budget = budget if self._tries_game_draws or has_next_turn else 1

        node: _ChanceNode = []
        outcomes = chance_outcomes(position, move, self._key, budget, game_draw_budget, has_next_turn)
        for step, probability, share in outcomes:
            if is_before_move:
                share = min(share, max(1, round(probability * _BUDGET_OF_A_DIE)))
            node.append((probability, self._grow_after(step, share, horizon)))
        return node

    def _grow_after(self, step: AnyTurn, budget: int, horizon: _Horizon) -> _Leaf | _DecisionNode:
        """Return the leaf that a step has reached, or else the decision that it has led to."""
        while True:
            self.steps += _work_of(step)
            position = step.after
            has_ended_turn = step.is_whole or step.completed is not None
            turns_left = horizon.turns_left - has_ended_turn
            if turns_left == 0 or position.over:
                self.leaves.append((position, horizon.turn_start))
                return len(self.leaves) - 1

            paused = position.paused
            if has_ended_turn or _is_before_move(position):
                horizon = _Horizon(position, turns_left)
            if has_ended_turn and paused and paused.question.default is not None:
                # To try the next turn's moves after each answer is thrice as slow, and hardly better.
                budget = 1
            if budget > 1 or not paused:
                return self._grow_decision_node(position, budget, horizon)

            # The budget allows only one answer and one draw, so there is nothing to decide. This is a loop
            # because a rule may ask hundreds of questions running, which is too deep for recursion.
            (answer,) = self._answers_to_try(position, paused, 1)
            ((step, _, _),) = chance_outcomes(position, answer, self._key, 1, 1, turns_left > 1)

    def _grow_decision_node(self, position: AnyPosition, budget: int, horizon: _Horizon) -> _DecisionNode:
        if position.paused:
            moves = self._answers_to_try(position, position.paused, budget)
            share = budget // len(moves)
        else:
            moves = position.moves
            share = max(budget // len(moves), _BUDGET_OF_A_DIE)
        options = [self.grow_chance_node(position, move, share, horizon) for move in moves]
        return _DecisionNode(position.seat, options)

    def _answers_to_try(self, position: AnyPosition, paused: PausedHook, budget: int) -> Sequence[Any]:
        """Return all the answers, or as many as fit, evenly spread from the default or from one by lot."""
        answers = position.moves
        if len(answers) <= budget:
            return answers
        first = paused.question.default
        if first is None:
            first = draw_lot(self._key, paused.hook_number, len(paused.history), 0, len(answers))
        return [answers[(first + i * len(answers) // budget) % len(answers)] for i in range(budget)]


class _LeafValues:
    """What the network says of each leaf, and what follows for the nodes above them."""

    def __init__(self, leaves: list[TurnEnd], evaluator: Evaluator[Any], network: Network) -> None:
        features = evaluator.features_of(leaves)
        chances = network.chances(features)
        # The first two are indexed by seat and then by leaf.
        self._chances: list[list[float]] = chances.T.tolist()
        self._worths: list[list[float]] = (chances + features.tie_breaks).T.tolist()
        self._is_over: list[bool] = (features.winners != NOT_OVER).tolist()

    def chances_of(self, distribution: _Distribution) -> list[float]:
        return [_expectation(distribution, chances) for chances in self._chances]

    def best_play(self, node: _ChanceNode) -> _Distribution:
        """Return the leaves that a node leads to, if each player decides as suits them best."""
        distribution: _Distribution = []
        for probability, child in node:
            if isinstance(child, int):
                distribution.append((probability, child))
            else:
                options = [self.best_play(option) for option in child.options]
                best, _ = self.best_first(options, child.seat)[0]
                distribution += [(probability * share, leaf) for share, leaf in options[best]]
        return distribution

    def best_first(self, options: list[_Distribution], seat: int) -> list[tuple[int, float]]:
        """Return each option's index and worth. Those whose chance may be the highest come first."""
        chances = [_expectation(option, self._chances[seat]) for option in options]
        worths = [_expectation(option, self._worths[seat]) for option in options]
        highest = max(chances)
        estimated_share = 1 - _expectation(options[chances.index(highest)], self._is_over)
        error = min(max(1 - highest, _LEAST_ERROR), _MOST_ERROR)
        good_enough = highest - error * estimated_share - _ROUNDING
        order = sorted(range(len(options)), key=lambda i: (chances[i] < good_enough, -worths[i]))
        return [(i, worths[i]) for i in order]


def _work_of(step: AnyTurn) -> int:
    """Return how many steps this one counts as. An answer replays each earlier question of its hook."""
    paused = step.before.paused
    return 1 + paused.question.earlier_questions if paused else 1


def answer_to_stop(position: AnyPosition, most_questions: int, key: int) -> Any:
    """Return an answer that takes no search, if a hook has asked so many questions running, or else None.

    It is the default, or one by lot. A rule may let a player gain by answering yes for ever.
    """
    if not position.paused or position.paused.question.earlier_questions < most_questions:
        return None
    default = position.paused.question.default
    return position.moves[key % len(position.moves) if default is None else default]


def _is_before_move(position: AnyPosition) -> bool:
    """Return whether a question is open that comes before the turn's move."""
    return position.paused is not None and position.paused.turn is None


def _expectation(distribution: _Distribution, values: Sequence[float]) -> float:
    total = 0.0
    for probability, leaf in distribution:
        total += probability * values[leaf]
    return total
