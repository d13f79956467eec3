"""Watching games a step at a time, for what a table cannot tell: what the players chose, and when."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

import pandas as pd

from simlib import crocodile_hop as croc
from simlib import summ_herum as summ
from simlib.batch.playing import InGame
from simlib.core.game.choosers import Chooser, Streams
from simlib.core.game.game import find_strategy, game_of
from simlib.core.game.luck import Luck
from simlib.core.game.players import Player
from simlib.core.game.positions import AnyPosition
from simlib.core.game.questions import RandomAnswer
from simlib.core.game.step import step
from simlib.core.game.turns import AnyTurn
from simlib.core.planning.planner import Planner, trained_planner
from simlib.core.rules.rules import BaseRules
from simlib.core.system import interrupts
from simlib.core.system.progress import progress
from simlib.study.summ_herum import count_lead_changes
from simlib.summ_herum import packed
from simlib.summ_herum.engine import compiled_rules, face_odds, rules_and_dice
from simlib.summ_herum.moves import MOVE_CODES


class Habit(NamedTuple):
    """Something that a player may do. An answer has its question, and its option's words."""

    name: str
    question: str = ""
    option: str = ""


class Occasion(NamedTuple):
    """A decision at which a player could do something or not."""

    game: int
    number: int  # Of the steps before it.
    step: AnyTurn
    doing: Sequence[Any]  # The moves that do it.

    def weighed(self, planner: Planner) -> tuple[float, float, Any]:
        """The learner's chance after its move, and after the best move that does not do it, and that move."""
        position = self.step.before
        ranked = planner.rank_moves(position, position.moves, 0, beam=0)
        made = next(each for each in ranked if each.move == self.step.move)
        other = next(each for each in ranked if each.move not in self.doing)
        return made.chances[position.seat], other.chances[position.seat], other.move


class Watched(NamedTuple):
    games: pd.DataFrame  # `turns`, `score`, `won_0`..., `nobody`, `unfinished` and `lead_changes`.
    could: list[Counter[Habit]]  # For each game: the occasions,
    did: list[Counter[Habit]]  # and those that were taken.
    cases: dict[Habit, list[Occasion]]  # The first few of each that were taken.
    last: Counter[Habit]  # Each player's last answer to each question, in each game.
    guessed: bool  # Whether any question was answered at random.

    def counts(self, habit: Habit) -> tuple[list[int], list[int]]:
        """For each game, how often it was done, and how often it could have been."""
        return [each[habit] for each in self.did], [each[habit] for each in self.could]


_CASES = 150
_CLEAR_GAIN = 0.05


def _turning_down_a_drop(position: summ.Position) -> list[summ.Move]:
    return [move for move in position.moves if move.end != "blossom"]


def _seeking_a_capture(position: summ.Position) -> list[summ.Move]:
    """The moves that bring no drop, and after which the tongue is likeliest to take a bee of the mover's."""
    faces = face_odds(position.rules)
    risks = [
        sum(odds * (_victim_of(position, move, face) == position.seat) for face, odds in enumerate(faces))
        for move in position.moves
    ]
    worst = [move for move, risk in zip(position.moves, risks, strict=True) if risk > max(risks) - 1e-9]
    return [move for move in worst if move.end != "blossom"] if len(worst) < len(risks) else []


def _victim_of(position: summ.Position, move: summ.Move, face: int) -> int:
    arrays = rules_and_dice(position.rules)
    _, frog_move = packed.play_turn(*arrays, position.packed, MOVE_CODES[move], 0, face)
    _, victim, _ = packed.frog_move_fields(frog_move)
    return victim


def _passing(position: summ.Position) -> list[summ.Move]:
    return [
        move
        for move in position.moves
        if move.end is None and move not in position.mechanics.built_in_moves(position)
    ]


def _giving_up_a_frog(position: croc.Position) -> list[croc.Move]:
    """The moves that put one in the water or under the bite, or that lose one by a typed rule."""
    luck = Luck(0)
    return [
        move
        for move in position.moves
        if (
            position.mechanics.play_turn(position, move, luck).after.lost_mask
            | step(position, move, luck, False).after.lost_mask
        )
        & ~position.lost_mask
    ]


def _added_moves(position: AnyPosition) -> list[Any]:
    usual = position.mechanics.built_in_moves(position)
    return [move for move in position.moves if move not in usual and getattr(move, "end", True) is not None]


_HABITS: dict[str, dict[str, Callable[[Any], Sequence[Any]]]] = {
    "summ_herum": {
        "turned_down": _turning_down_a_drop,
        "sought": _seeking_a_capture,
        "passed": _passing,
        "added": _added_moves,
    },
    "crocodile_hop": {"given_up": _giving_up_a_frog, "added": _added_moves},
}


def _choices(position: AnyPosition) -> Iterator[tuple[Habit, Sequence[Any]]]:
    """Each habit that is open to the player, with the moves that do it."""
    if position.question:
        for answer in position.moves:
            yield Habit("answer", position.question, position.describe(answer)), [answer]
        return
    for name, doing in _HABITS[game_of(position.rules).name].items():
        if 0 < len(moves := doing(position)) < len(position.moves):
            yield Habit(name), moves


def _occasions(game: int, steps: Sequence[AnyTurn]) -> Iterator[tuple[Habit, Occasion]]:
    for before, each in enumerate(steps):
        for habit, doing in _choices(each.before):
            yield habit, Occasion(game, before, each, doing)


def _was_done(habit: Habit, occasion: Occasion, planner: Planner) -> bool:
    """A learner may drop a frog that it does not need on a whim, so only a clear gain counts as meant."""
    if occasion.step.move not in occasion.doing:
        return False
    if habit.name != "given_up":
        return True
    with_it, without, _ = occasion.weighed(planner)
    return with_it - without > _CLEAR_GAIN


def watch(
    rules: BaseRules, seated: Callable[[int, int], str], games: int, seed: int, habits: bool = False
) -> Watched:
    """The games that `simulate` would play. `seated` names the strategy for a game's number and a seat."""
    game, rows, could, did = game_of(rules), [], list[Counter[Habit]](), list[Counter[Habit]]()
    tables = [[seated(number, seat) for seat in range(rules.seats)] for number in range(games)]
    names = {name for table in tables for name in table}
    choosers = {name: Chooser(Player(find_strategy(game, name), rules), game.engine) for name in names}
    planner = trained_planner(rules) if habits else None
    cases, last = dict[Habit, list[Occasion]](), Counter[Habit]()
    guessed = False
    with progress("Watching games", games, "games") as report:
        for number, table in enumerate(tables):
            with InGame(number), interrupts.allow():
                first, steps = _played(rules, [choosers[name] for name in table], Streams.of(seed, number))
                guessed |= any(isinstance(each.move, RandomAnswer) for each in steps)
                rows.append(_row(steps[-1].after if steps else first, steps))
                offered = list(_occasions(number, steps)) if planner else []
                taken = [each for each in offered if planner and _was_done(*each, planner)]
            could.append(Counter(habit for habit, _ in offered))
            did.append(Counter(habit for habit, _ in taken))
            last.update({(case.step.before.seat, habit.question): habit for habit, case in taken}.values())
            for habit, case in taken:
                if len(cases.setdefault(habit, [])) < _CASES:
                    cases[habit].append(case)
            report(1)
    return Watched(pd.DataFrame(rows), could, did, cases, last, guessed)


def _played(
    rules: BaseRules, choosers: Sequence[Chooser], streams: Streams
) -> tuple[AnyPosition, list[AnyTurn]]:
    first = position = game_of(rules).opening(rules, None, streams.luck)
    steps = []
    while not position.over:
        steps.append(position.step_with_luck(choosers[position.seat].choose(position, streams), streams.luck))
        position = steps[-1].after
    return first, steps


def _row(last: AnyPosition, steps: Sequence[AnyTurn]) -> dict[str, float]:
    found: dict[str, float] = {f"won_{seat}": seat in last.winners for seat in range(last.rules.seats)}
    if isinstance(last, croc.Position):
        return found | {"score": last.score, "turns": last.turn - 1, "unfinished": False}
    record = compiled_rules(last.rules)
    leaders = [packed.leader(record, turn.after.packed) for each in steps if (turn := each.whole)]
    return found | {
        "turns": last.turn - 1,
        "nobody": last.is_ended_by_rule,
        "unfinished": not (last.winners or last.is_ended_by_rule),
        "lead_changes": int(count_lead_changes(leaders)[0]),
    }
