import json
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from itertools import count
from multiprocessing import get_context

import numpy as np
import pytest
from numpy.random import default_rng
from pandas.testing import assert_frame_equal
from scipy import stats

import simlib
from simlib import choose
from simlib import crocodile_hop as croc
from simlib import summ_herum as summ
from tests import ideas
from tests.ideas import rules_with
from tests.support import SAMPLES
from tests.typed_rules import rule_with


def asking(*options, hook="before_move", **how):
    """A rule that notes the index of each answer."""

    def call(given):
        answer = choose("Which?", options, **how)
        index = next(i for i, option in enumerate(options) if option is answer)
        return getattr(given, "after", given).replace(notes={"answer": index})

    return rule_with(notes={"answer": -1}, **{hook: call})


def race(*house, **changes):
    return simlib.Match(summ.Rules(house=house, **changes), seed=1)


def to_a_question(match):
    while not match.position.question:
        match.play(match.choice("random"))
    return match


def test_equal_options_of_one_type_count_once_and_a_single_one_is_taken_unasked():
    options = [move.option for move in race(asking(1, True, 1, 1.0, [2], [2], None)).moves]
    assert list(map(repr, options)) == ["1", "True", "1.0", "[2]", "None"]
    position = race(asking("a", "a")).position
    assert (position.question, position.notes["answer"]) == (None, 0)


@dataclass
class Card:
    values: list


@pytest.mark.parametrize(
    "wrap",
    [
        lambda n: n,
        lambda n: [n],
        lambda n: (n, [n]),
        lambda n: {"n": [n]},
        lambda n: {n},
        lambda n: Card([n]),
    ],
    ids=["hashable", "list", "tuple", "dict", "set", "dataclass"],
)
def test_among_many_options_only_the_equal_ones_are_compared(wrap):
    compared = []

    class Counted(int):
        __hash__ = int.__hash__

        def __eq__(self, other):
            compared.append(other)
            return int(self) == int(other)

    options = [wrap(Counted(n)) for n in [*range(999), 500]]
    assert len(race(asking(*options)).moves) == 999
    assert len(compared) < 5 * len(options)  # Every pair would be 500 for each option.


def test_options_that_only_their_own_class_can_compare_count_once_too():
    class Parity:
        def __init__(self, n):
            self.n = n

        def __eq__(self, other):
            return self.n % 2 == other.n % 2

    assert [move.option.n for move in race(asking(*map(Parity, range(5)))).moves] == [0, 1]
    pair = np.array([1, 2])
    assert len(race(asking(pair, np.array([3, 4]), pair, np.array([5]), np.array([5]))).moves) == 3


@pytest.mark.parametrize(
    ("call", "message", "limit"),
    [
        (lambda items: choose("Which?", items), "over 1,000 options", 1_000),
        (simlib.roll, "1 to 10,000 faces", 10_000),
    ],
)
def test_endless_options_and_faces_are_read_only_to_their_limit(call, message, limit):
    for items in (endless := count(), range(10**18)):
        with pytest.raises(ValueError, match=message):
            race(rule_with(before_move=lambda position, items=items: call(items)))
    assert next(endless) == limit + 1


def test_an_option_is_a_place_only_if_the_rule_says_so():
    def answers(game, *options, **how):
        position = simlib.Match(game.Rules(house=[asking(*options, **how)]), seed=1).position
        return [(move.place, position.describe(move)) for move in position.moves]

    assert answers(summ, 0, "hive") == [(None, "0"), (None, "hive")]
    assert answers(summ, False, 0, True, np.int64(1), "hive", "blossom", "stay", places=True) == [
        (None, "No"),
        (0, "0"),
        (None, "Yes"),
        (1, "1"),
        ("hive", "hive"),
        ("blossom", "blossom"),
        (None, "stay"),
    ]
    name = simlib.Match(croc.Rules(), seed=1).position.name_of
    assert answers(croc, (1, 2), croc.Suit.SUNS) == [(None, "(1, 2)"), (None, "suns")]
    assert answers(croc, None, (1, 2), [2, 1], name((0, 3)), croc.Suit.SUNS, places=True) == [
        (None, "None"),
        *((cell, name(cell)) for cell in [(1, 2), (2, 1), (0, 3)]),
        (croc.Suit.SUNS, "suns"),
    ]


@pytest.mark.parametrize(
    ("game", "options", "places", "message"),
    [
        (summ, [3, 24], True, "option 24 is no place. A place is a square from 0 to 23"),
        (summ, [3, 1.0], True, "option 1.0 is no place"),
        (summ, [3, (1, 2)], True, r"option \(1, 2\) is no place"),
        (summ, [False, True], True, "none of its options"),
        (summ, ["pocket 4", "red"], True, "none of its options"),
        (summ, [3, 4], [3, 4], "places must be true or false"),
        (croc, [(0, 0), (6, 0)], True, r"option \(6, 0\) is no place. .* to \(5, 3\)"),
        (croc, [0, 1], True, "option 0 is no place"),
    ],
)
def test_options_that_cannot_be_places_are_refused(game, options, places, message):
    with pytest.raises(ValueError, match=f"'Odd' in game 0, turn 1: before_move .*{message}"):
        simlib.Match(game.Rules(house=[asking(*options, places=places)]))


@pytest.mark.parametrize(("game", "options"), [(summ, [False, 4]), (croc, [False, (1, 2)])])
@pytest.mark.parametrize("saved_with", [False, True])
@pytest.mark.parametrize("loaded_with", [False, True])
def test_a_saved_game_loads_with_or_without_places(game, options, saved_with, loaded_with, tmp_path):
    match = simlib.Match(game.Rules(house=[asking(*options, places=saved_with)]), seed=1)
    match.play(match.moves[1])
    simlib.save_game(match, path := tmp_path / "game.json")
    (answer,) = json.loads(path.read_text())["moves"]
    assert answer["answer"] == ("4" if game is summ else "2 of crowns")  # As release 0.3 wrote it.
    loaded = simlib.load_game(path, house=[asking(*options, places=loaded_with)])
    assert loaded.position.notes["answer"] == 1


def test_a_turn_in_words_says_which_rolls_are_the_next_turns():
    match = race(rule_with(before_move=lambda position: position.replace(pips=simlib.roll(3))))
    turn = match.play(match.moves[0])
    assert [roll.turn for roll in turn.rolls] == [2]
    assert str(turn).endswith(f". In turn 2, Odd rolls {turn.after.pips}.")


@pytest.mark.parametrize("hook", ["before_move", "after_move", "after_turn"])
@pytest.mark.parametrize(("seat", "answers"), [(None, 0), (2, 2)])
def test_the_mover_answers_unless_a_seat_is_given_and_a_question_is_no_turn(hook, seat, answers):
    match = to_a_question(race(asking("a", "b", hook=hook, seat=seat), turn_limit=1))
    position = match.position
    assert (position.question, position.seat, position.turn, position.over) == ("Which?", answers, 1, False)
    assert match.play(match.moves[1]).after.notes["answer"] == 1
    assert match.finish("runner").position.turn == 2
    assert [step.whole is not None for step in match.turns] == [False, True]


def test_a_question_goes_to_the_strategy_of_its_seat():
    def last(position, moves, rng):
        return moves[-1]

    rules = summ.Rules(players=2, turn_limit=9, house=[asking(0, 1, 2, seat=1, default=0)])
    for seats, answer in ((["runner", last], 2), ([last, "runner"], 0)):
        assert set(simlib.trace(rules, seats, games=2).answer) == {answer}


@pytest.mark.parametrize(("game", "strategy"), [(summ, "runner"), (croc, "expert")])
def test_built_in_strategies_answer_the_default_or_else_at_random_and_say_so(game, strategy):
    told, guessed = (
        simlib.trace(game.Rules(house=[asking(0, 1, 2, default=default)]), strategy, games=10)
        for default in (1, None)
    )
    assert set(told.answer) == {1}
    assert stats.chisquare([(guessed.answer == n).sum() for n in range(3)]).pvalue > 1e-3
    assert_frame_equal(told.drop(columns="answer"), guessed.drop(columns="answer"))
    assert ["at random" in str(table.attrs.get("caveats")) for table in (told, guessed)] == [False, True]


def test_a_strategy_that_is_called_answers_too():
    position, runner, rng = (
        race(asking(0, 1, 2, default=1)).position,
        summ.STRATEGIES["runner"],
        default_rng(1),
    )
    assert runner(position, position.moves, rng).option == 1
    assert {runner(position, position.moves[::2], rng).option for _ in range(40)} == {0, 2}


def test_each_question_has_random_numbers_of_its_own():
    def twice(position):
        return position.replace(notes={"pair": 2 * choose("One?", [0, 1]) + choose("Two?", [0, 1])})

    rules = summ.Rules(turn_limit=99, house=[rule_with(notes={"pair": 0}, before_move=twice)])
    for strategy in ("random", lambda position, moves, rng: moves[rng.integers(len(moves))]):
        pairs = simlib.trace(rules, strategy, games=3).pair
        assert stats.chisquare([(pairs == n).sum() for n in range(4)]).pvalue > 1e-3


def test_a_question_passes_through_a_rules_own_except():
    def careful(position):
        try:
            return position.replace(pips=choose("How far?", [7, 8]))
        except Exception:
            return position

    match = race(rule_with(before_move=careful))
    assert match.play(match.moves[1]).after.pips == 8


def test_a_roll_after_an_answer_is_hidden_until_then_and_an_undo_gives_no_second_roll():
    match, rng = race(ideas.Gamble()), default_rng(1)
    asked, (_, yes) = match.position, match.moves
    assert {asked.step(yes, rng).after.pips for _ in range(60)} == set(match.rules.board.pips)
    for _ in range(20):
        turn = match.play(yes)
        assert [roll.result for roll in turn.rolls] == [turn.after.pips]
        assert f"answers: Yes. Gamble rolls {turn.after.pips}." in str(turn)
        match.undo().play(match.moves[0])
        assert match.undo().play(yes) == turn
        assert match.play(match.moves[0]).rolls == ()


def test_a_roll_before_a_question_stands_whatever_the_generator():
    def rolled_first(position):
        return position.replace(pips=simlib.roll(12) + choose("Add?", [0, 1]))

    asked = race(rule_with(before_move=rolled_first)).position
    assert (
        len(
            {
                asked.step(move, default_rng(n)).after.pips - move.option
                for n in range(9)
                for move in asked.moves
            }
        )
        == 1
    )


@pytest.mark.parametrize(
    "idea", [ideas.Gamble, ideas.LastWakesTheFrog, ideas.SavingThrow, ideas.ChooseStarts]
)
def test_a_game_is_saved_in_the_middle_of_a_question(idea, tmp_path):
    match = to_a_question(simlib.Match(rules_with(idea), seed=1))
    match.play(match.moves[-1])
    simlib.save_game(match.undo(), tmp_path / "game.json")
    loaded = simlib.load_game(tmp_path / "game.json", house=[idea])
    assert (loaded.position, loaded.moves) == (match.position, match.moves)
    assert loaded.redo().finish("careful").turns == match.redo().finish("careful").turns


def test_format_3_opens_whole_and_an_answer_that_is_no_longer_offered_is_refused(tmp_path):
    sample = SAMPLES / "hop-game-format-3.json"
    match = simlib.load_game(sample, house=[ideas.SavingThrow])
    assert (match.position.question, match.rules.house[0].needs) == ("Where does it scramble to?", 3)
    assert match.go_to(match.length).turns == simlib.replay(match.rules, "random", seed=1, game=3).turns

    saved = json.loads(sample.read_text(encoding="utf-8"))
    next(move for move in saved["moves"] if "answer" in move)["answer"] = "the bank"
    (tmp_path / "game.json").write_text(json.dumps(saved))
    with pytest.raises(ValueError, match=r"move \d+.*the options .* have changed"):
        simlib.load_game(tmp_path / "game.json", house=[ideas.SavingThrow])


def test_questions_are_asked_in_games_from_a_given_start_but_none_starts_within_one(tmp_path):
    built = summ.position(rules=rules_with(ideas.Gamble, players=2), tongue=3, drops=[2, 2], pips=9)
    asked = simlib.Match(built)
    assert (asked.position.question, asked.position.pips) == ("Roll again?", 9)
    with pytest.raises(ValueError, match="while a question is open"):
        simlib.Match(asked.position)
    with pytest.raises(ValueError, match="while a question is open"):
        asked.position.replace(pips=1)
    answered = asked.play(asked.moves[0]).after
    assert simlib.Match(answered).position == answered

    for start, firsts in ((built, {1, 2, 3, 9}), (answered, {9})):
        turns = simlib.trace(start, "runner", games=40, seed=1)
        assert set(turns.pips[turns.turn == 1]) == firsts
        simlib.save_game(match := simlib.replay(turns, game=3, house=[ideas.Gamble]), tmp_path / "game.json")
        assert simlib.load_game(tmp_path / "game.json", house=[ideas.Gamble]).turns == match.turns


@pytest.mark.slow
def test_questions_and_failures_cross_to_another_process():
    rules, bad = rules_with(ideas.Tokens, players=2), summ.Rules(house=[asking()])
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        far = simlib.simulate(rules, "runner", games=20, executor=pool)
        with pytest.raises(ValueError, match=r"'Odd' in game 0, turn 1: before_move .* no options"):
            simlib.simulate(bad, "runner", games=2, executor=pool)
    assert_frame_equal(far, simlib.simulate(rules, "runner", games=20))
    assert far.attrs["caveats"]
