"""The games that `planner` plays against itself, and the training samples that it takes from them."""

from typing import Any, NamedTuple

import numpy as np

from simlib.core.game.game import game_of
from simlib.core.game.luck import Luck, draw_key
from simlib.core.game.positions import AnyPosition
from simlib.core.planning.evaluator import Evaluator, TurnEnd
from simlib.core.planning.lookahead import Lookahead, answer_to_stop
from simlib.core.planning.network import NOT_OVER, Features, Floats, Network
from simlib.core.planning.replays import TrainingGame, positions_digest
from simlib.core.rules.purity import not_repeatable_error
from simlib.core.rules.rules import BaseRules
from simlib.core.system import interrupts

MAX_TURNS = 600  # A longer game is broken off, and counts as what the network says of its last position.

_SEARCH_BUDGET = 48  # The look-ahead's budget for each move.
_EXPLORATION = 0.05  # The share of moves that are picked at random, to find out what those are worth.
_TD_LAMBDA = 0.7
_MOST_QUESTIONS = 8  # Of the questions that a hook asks running, only so many are searched.


class Experience(NamedTuple):
    """What some training games have given."""

    features: Features  # They are of the ends of turns at which the game went on.
    targets: Floats  # The chances that the network should give those positions.
    winners: list[tuple[int, ...]]  # The seats that won each game.
    steps: int  # The steps that were played, those of the searches included.
    first_game: TrainingGame


class SelfPlay:
    """A player of training games, which can be sent to another process. Each game has one of the seatings."""

    def __init__(self, seatings: list[BaseRules], seed: int, max_steps_a_game: int) -> None:
        self._arguments = (seatings, seed, max_steps_a_game)
        self._seatings = seatings
        self._seed = seed
        self._max_steps_a_game = max_steps_a_game
        self.evaluators = [game_of(rules).evaluator(rules) for rules in seatings]

    def __reduce__(self) -> tuple[object, ...]:
        return SelfPlay, self._arguments

    def __call__(self, number: int, network: Network, least_steps: int) -> Experience:
        """Play whole games until they have taken so many steps. The job's number decides all their luck."""
        rng = np.random.default_rng([self._seed, number])
        seating = number % len(self._seatings)
        games: list[_SelfPlayGame] = []
        steps = 0
        with interrupts.allow():
            while steps < least_steps:
                games.append(_SelfPlayGame(self.evaluators[seating], network, rng))
                games[-1].play(self._max_steps_a_game)
                steps += games[-1].steps + 1  # Even a game that is over at once must count for something.

        first_game = games[0].record(seating)
        house = self._seatings[0].house
        if house and not first_game.repeats(self._seatings):
            raise not_repeatable_error(house)

        features_by_game, targets_by_game = zip(*(game.samples() for game in games), strict=True)
        features = Features(*map(np.concatenate, zip(*features_by_game, strict=True)))
        is_open = features.winners == NOT_OVER
        open_features = Features(*(field[is_open] for field in features))
        targets = np.concatenate(targets_by_game)[is_open]
        return Experience(open_features, targets, [game.winners for game in games], steps, first_game)


class _SelfPlayGame:
    """One game in which the look-ahead plays every seat."""

    def __init__(self, evaluator: Evaluator[Any], network: Network, rng: np.random.Generator) -> None:
        self._evaluator = evaluator
        self._network = network
        self._rng = rng
        self._luck = Luck.from_generator(rng)
        self._positions: list[AnyPosition] = []
        self._moves: list[int] = []  # Each move's index among the legal moves.
        self._turn_ends: list[TurnEnd] = []
        # For each end of a turn, this has the seats' chances as the next look-ahead found them.
        self._searched_chances: list[list[float]] = []
        self.steps = 0

    @property
    def winners(self) -> tuple[int, ...]:
        return self._positions[-1].winners

    def play(self, max_steps: int) -> None:
        """Play the game to its end, or until it is broken off."""
        rules = self._evaluator.rules
        position = game_of(rules).opening(rules, None, self._luck)
        self._positions.append(position)
        # Under a rule that asks hundreds of questions, a few turns can use up all the steps.
        while not position.over and len(self._searched_chances) < MAX_TURNS and self.steps < max_steps:
            index = self._choose_move(position)
            step = position.step_with_luck(position.moves[index], self._luck)
            position = step.after
            self._moves.append(index)
            self._positions.append(position)
            if turn := step.whole:
                self._turn_ends.append((turn.after, turn.before))

        if self._lacks_latest_chances():
            last_turn_end, _ = self._turn_ends[-1]
            if not last_turn_end.over:  # A rule's `before_move` has ended the game, so the result is known.
                self._searched_chances.append([seat in position.winners for seat in range(rules.seats)])

    def _choose_move(self, position: AnyPosition) -> int:
        """Search the position, keep the chances that it has, and return the index of the move to play."""
        moves = position.moves
        key = draw_key(self._rng)
        if answer := answer_to_stop(position, _MOST_QUESTIONS, key):
            return answer.number
        lookahead = Lookahead(self._evaluator, self._network, key, _SEARCH_BUDGET)
        best = lookahead.rank(position, moves)[0]
        self.steps += lookahead.steps
        if self._lacks_latest_chances():
            self._searched_chances.append(best.chances)
        if self._rng.random() < _EXPLORATION:
            return int(self._rng.integers(len(moves)))
        return moves.index(best.move)

    def _lacks_latest_chances(self) -> bool:
        """Return whether a turn has ended since the last look-ahead."""
        return len(self._searched_chances) < len(self._turn_ends)

    def record(self, seating: int) -> TrainingGame:
        return TrainingGame(seating, self._luck.key, self._moves, positions_digest(self._positions))

    def samples(self) -> tuple[Features, Floats]:
        """Return the features of the ends of its turns, and the chances that the network should give them.

        These targets are TD(lambda). A turn's error is the gap between the look-ahead and the network at one
        and the same position, so later dice add no noise to it.
        """
        turns = len(self._searched_chances)
        if not turns:
            return self._evaluator.blank_features(0), np.zeros((0, self._evaluator.rules.seats), np.float32)
        features = self._evaluator.features_of(self._turn_ends[:turns])
        predictions = self._network.chances(features)
        targets = np.array(self._searched_chances, np.float32)
        for turn in reversed(range(turns - 1)):
            targets[turn] += _TD_LAMBDA * (targets[turn + 1] - predictions[turn + 1])
        return features, targets.clip(0, 1)
