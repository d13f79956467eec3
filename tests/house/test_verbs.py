"""What a rule does with the games' own verbs counts as if the game had done it."""

import pickle
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from pandas.testing import assert_frame_equal

import simlib
from simlib import crocodile_hop as croc
from simlib import summ_herum as summ
from simlib.core.planning.planner import trained_planner
from simlib.summ_herum.previews import dangers
from simlib.widgets import GameBoard
from tests import verb_rules
from tests.house.test_ideas import dice_of, pick, picker, piles_of, played
from tests.reference import crocodile_hop as reference_pond
from tests.reference import verb_rules as reference
from tests.support import SMALL_BOARD, seeds, summ_rules
from tests.typed_rules import rule_with
from tests.verb_rules import POND_RULES, RACE_RULES, rules_with

EASY = replace(SMALL_BOARD, frog_die=["yellow", "pink", "blue", *["black"] * 3], warn=False)


@pytest.mark.parametrize("captured_to", ["hive", "hideout"])
@pytest.mark.parametrize("rule", [verb_rules.Beeline, verb_rules.FlyAgain, verb_rules.TurnRound])
def test_a_race_and_its_row_are_those_of_the_reference(rule, captured_to):
    rules = summ.Rules(players=2, board=EASY, drops=2, turn_limit=150, captured_to=captured_to)
    typed = replace(rules, house=[rule()])
    rows, differs = simlib.simulate(typed, picker, games=10, seed=1), False
    for game in range(10):
        turns, rolls, _ = played(typed, game)
        ends = [turn.after for turn in turns]
        found = [(end.tongue, [sorted(hand, key=str) for hand in end.bees], end.drops) for end in ends]
        tongue, dice = dice_of(rules, game)
        story, counts = reference.race_game(rule.__name__, rules, tongue, dice, rolls, pick)
        assert found == story
        for column in ("captures_0", "captures_1", "waking_rolls", "passes"):
            assert rows[column][game] == counts[column]
        assert sum(len(turn.victims) for turn in turns) == rows.captures[game]
        differs |= found != reference.race_game(None, rules, tongue, dice, rolls, pick)[0]
    assert differs


@pytest.mark.parametrize("rule", POND_RULES)
def test_a_pond_and_its_score_are_those_of_the_reference(rule):
    rules, differs = croc.Rules(), False
    rows = simlib.simulate(rules_with(rule), picker, games=60, seed=1)
    for game in range(60):
        turns, _, _ = played(rules_with(rule), game)
        found = [(turn.after.frogs, set(turn.after.pads), turn.after.score) for turn in turns]
        first = simlib.Match(rules, seed=1, game=game).position
        stories = [
            reference.pond_game(
                name, rules, reference_pond.read(first), first.suits, piles_of(rules, game), pick
            )
            for name in (rule.__name__, None)
        ]
        assert found == stories[0]
        assert rows.score[game] == found[-1][2]
        differs |= found != stories[1]
    assert differs


def test_a_split_roll_is_flown_in_full_by_two_bees():
    match, splits = simlib.replay(rules_with(verb_rules.Split, turn_limit=300), picker, seed=1), 0
    _, dice = dice_of(summ.Rules(players=2, turn_limit=300), 0)
    turns = simlib.trace(match.rules, picker, games=1, seed=1)
    for turn, row in zip([step.whole for step in match.turns if step.whole], turns.itertuples(), strict=True):
        flights = [event for event in turn.all_events() if hasattr(event, "end")]
        assert row.flights == len(flights)
        if len(flights) == 2:
            splits += 1
            assert flights[1].start != flights[0].end
            assert 0 < turn.before.pips < dice[row.turn - 1][0]
    assert splits > 10


def sweep_by_verb(turn):
    return turn.after if turn.move.frog_first else turn.after.swept(turn.after.face).replace(face="black")


@settings(max_examples=25)
@given(summ_rules(), seeds)
def test_a_sweep_by_verb_gives_the_rows_of_no_rule(rules, seed):
    rules = replace(rules, turn_limit=min(rules.turn_limit, 60))
    typed = replace(rules, house=[rule_with(after_move=sweep_by_verb)])
    for play in (simlib.simulate, simlib.trace):
        assert_frame_equal(
            play(typed, "careful", games=3, seed=seed), play(rules, "careful", games=3, seed=seed)
        )


def first_option(position, moves, rng):
    return moves[0]


@pytest.mark.parametrize("game", [summ, croc])
def test_a_move_by_verb_gives_the_rows_of_no_rule(game):
    """The only legal move does nothing, and the rule then makes the first of the real ones."""

    def real_move(position):
        return position.mechanics.built_in_moves(position)[0]

    def idle_move(position):
        return (
            summ.Move(False, None, None) if game is summ else croc.Move(real_move(position).pile, None, None)
        )

    rule = rule_with(
        extra_moves=lambda position: [idle_move(position)],
        allows=lambda position, move: move == idle_move(position),
        after_move=lambda turn: turn.after.moved(real_move(turn.before)),
    )
    rules = summ.Rules(board=EASY, turn_limit=200) if game is summ else croc.Rules()
    for play in (simlib.simulate, simlib.trace):
        typed, plain = (play(each, first_option, games=30) for each in (replace(rules, house=[rule]), rules))
        assert_frame_equal(*(table.drop(columns="choices", errors="ignore") for table in (typed, plain)))


def test_a_verb_whose_position_is_not_returned_counts_for_nothing():
    def only_look(turn):
        turn.after.swept("pink")
        return turn.after

    typed = simlib.simulate(summ.Rules(house=[rule_with(after_move=only_look)]), "runner", games=5)
    assert_frame_equal(typed, simlib.simulate(summ.Rules(), "runner", games=5))


def test_a_capture_that_ends_the_game_before_a_move_is_counted():
    def end(position):
        bee = position.bees[0][0]
        return position if bee == "hive" else position.caught(bee).replace(over=True)

    typed = summ.Rules(
        players=2, board=replace(EASY, frog_die=["black"], warn=False), house=[rule_with(before_move=end)]
    )
    assert (simlib.simulate(typed, "runner", games=5).query("ended").captures_0 == 1).all()


def test_a_table_with_more_captures_than_turns_is_saved_and_summarized(tmp_path):
    def catch_twice(turn):
        after = turn.after
        for _ in range(2):
            after = after.moved(summ.Move(False, "hive", 2)).caught(2)
        return after

    rules = summ.Rules(
        turn_limit=5,
        house=[
            rule_with(
                before_move=lambda position: position,
                after_turn=catch_twice,
                allows=lambda position, move: False,
            )
        ],
    )
    games = simlib.simulate(rules, "runner", games=3)
    simlib.save_table(games, tmp_path / "games.csv")
    assert simlib.summarize(simlib.load_table(tmp_path / "games.csv")).value["captures_per_turn"] == 2
    assert (simlib.trace(rules, "runner", games=1).captures == 2).all()


def test_routes_tell_the_way_and_what_was_passed():
    race = summ.position(bees=[[2, "hive"], [4, "hive"]], tongue=15, pips=2)
    assert race.routes(summ.Move(False, 2, 5)) == ((3, 4, 5),)
    assert race.routes(summ.Move(False, "hive", 23)) == ((0, 23),)
    assert race.routes(summ.Move(False, None, None)) == ()
    assert {move.end for move in race.flights(1)} == {0, 1, 3}

    pond = croc.position(
        pads=[(0, 0), (0, 1), (3, 0), (3, 2), (4, 2), (5, 3)],
        frogs=[(0, 0), None, None, None],
        face_up=[(3, 2), None],
        face_down=[0, 0],
    )
    assert set(pond.routes(croc.Move(0, 0, (0, 0)))) == {
        ((0, 1), (0, 2), (0, 3), (0, 0)),
        ((0, 3), (0, 2), (0, 1), (0, 0)),
    }
    assert {route[-1] for route in pond.routes(croc.Move(0, 0, None))} == {(4, 0), (2, 0)}


def test_before_roll_sees_no_die_and_leaves_the_dice_as_they_were():
    def look(position):
        assert (position.pips, position.face) == (0, None)
        simlib.choose("Ready?", [False, True], default=False)
        return position

    rules = summ.Rules(experienced=True, catch_up=1)
    typed = replace(rules, house=[rule_with(before_roll=look)])
    assert_frame_equal(simlib.trace(typed, "careful", games=3), simlib.trace(rules, "careful", games=3))


def test_pips_from_after_turn_skip_before_roll_even_if_the_die_showed_them():
    rule = rule_with(
        after_turn=lambda turn: turn.after if turn.after.over else turn.after.replace(pips=2),
        before_roll=lambda position: position.replace(pips=5),
    )
    rules = summ.Rules(house=[rule], turn_limit=40)
    assert list(simlib.trace(rules, "runner", games=1).pips) == [5] + [2] * 39
    starts = [summ.position(rules=rules, tongue=3, pips=pips) for pips in (None, 1)]
    assert [simlib.Match(start).position.pips for start in starts] == [5, 1]


def test_a_question_after_a_turn_does_not_show_the_die_that_before_roll_must_not_see():
    def ask(turn):
        simlib.choose("Ready?", [False, True])
        return turn.after

    match = simlib.Match(summ.Rules(house=[rule_with(after_turn=ask), verb_rules.Beeline()]))
    while match.position.question != "Ready?":
        match.play(match.moves[0])
    assert match.position.pips == 0


def test_planner_weighs_every_roll_that_follows_before_roll():
    """A 3 wins, and anything else loses. A player who refuses the roll gets a toss of a coin."""

    def bet(position):
        if simlib.choose("Roll?", [False, True]):
            return position
        return position.replace(winners=[simlib.roll(2) - 1])

    rule = rule_with(
        before_roll=bet, before_move=lambda position: position.replace(winners=[int(position.pips != 3)])
    )
    position = simlib.Match(summ.Rules(players=2, house=[rule])).position
    ranked = trained_planner(position.rules).rank_moves(position, position.moves, key=1)
    assert {each.move.option: each.chances[0] for each in ranked} == pytest.approx({False: 0.5, True: 1 / 3})


def test_a_question_shows_the_position_that_it_is_given():
    def fly_twice(turn):
        once = turn.after.moved(simlib.choose("First?", turn.after.flights(3)))
        return once.moved(simlib.choose("Second?", once.flights(3), showing=once))

    match = simlib.Match(summ.Rules(house=[rule_with(after_move=fly_twice)]), seed=1)
    match.play(match.moves[0])
    step = match.play(match.moves[0])
    assert step.move.option.end in match.position.bees[0]
    assert str(step).count("flies") == str(match.play(match.moves[0])).count("flies") == 1
    assert pickle.loads(pickle.dumps(step.after.notes)).events == step.after.rule_events


def test_a_saved_frog_scores_and_has_not_drowned():
    def swim_to_safety(turn):
        return (
            turn.after.replace(saved=[*turn.after.saved, turn.move.frog])
            if turn.before.turn <= 4
            else turn.after
        )

    def into_the_water(position):
        return [croc.Move(0, frog, None) for frog in range(4) if position.frogs[frog]]

    rule = rule_with(
        extra_moves=into_the_water,
        allows=lambda position, move: move.landing is None,
        after_move=lambda turn: swim_to_safety(turn).replace(bite=None),
    )
    games, turns = (
        play(croc.Rules(house=[rule]), "random", games=20) for play in (simlib.simulate, simlib.trace)
    )
    assert simlib.summarize(games).value.to_dict() == {
        "score": 10,
        "win": 1,
        "perfect": 1,
        "eaten": 0,
        "water": 0,
    }
    assert (turns.score == 10).all()
    assert not turns.water.any()


def shuffle_pads(position):
    """Bring one pad back and take another away, whatever their tiles are doing."""
    back, gone = (divmod(simlib.roll(24) - 1, 4) for _ in range(2))
    pads = {*position.pads, back} - ({gone} - set(position.frogs))
    return position.replace(pads=pads)


def drain_pond(position):
    return position.replace(
        pads=[pad for pad in position.pads if pad in position.frogs or simlib.roll(4) > 1]
    )


ALL_PADS = [divmod(cell, 4) for cell in range(24)]


@pytest.mark.parametrize(
    "change", [shuffle_pads, drain_pond, lambda position: position.replace(pads=ALL_PADS)]
)
@pytest.mark.parametrize(
    "strategy",
    [
        "random",
        "greedy",
        "careful",
        "coached",
        "expert",
        "planner",
        pytest.param("master", marks=pytest.mark.slow),
    ],
)
def test_every_strategy_plays_legally_in_a_pond_whose_pads_come_and_go(strategy, change):
    """A batch refuses a move that is not legal."""
    rules = croc.Rules(house=[rule_with(before_move=change), verb_rules.SwimHome()])
    turns = simlib.trace(rules, strategy, games=2 if strategy == "master" else 12, seed=1)
    assert (turns.groupby("game").size() == 18).all()


def test_a_position_with_changed_pads_and_saved_frogs_can_start_a_saved_game(tmp_path):
    house = [rule_with(before_move=shuffle_pads)]
    for game in range(10):
        start = (
            simlib.replay(croc.Rules(house=house), "greedy", game=game).go_to(9).position.replace(saved=[1])
        )
        match = simlib.replay(start, "careful")
        simlib.save_game(match, tmp_path / "game.json")
        assert simlib.load_game(tmp_path / "game.json", house=house).position == match.position


def test_the_bite_may_fall_on_another_pad():
    def bite_the_hopper(turn):
        return turn.after.replace(bite=turn.move.landing) if turn.before.turn == 1 else turn.after

    match = simlib.replay(croc.Rules(house=[rule_with(after_move=bite_the_hopper)]), "careful", seed=1)
    first = match.turns[0]
    assert first.lost == {first.move.frog: "eaten"}
    assert first.before.face_up[first.move.pile] in match.position.pads  # Its tile has gone, so it lasts.
    assert "is spared" in str(first)


@pytest.mark.parametrize(
    ("game", "hooks", "message"),
    [
        (croc, {"before_roll": lambda position: position}, "Crocodile Hop has no roll"),
        (croc, {"before_move": lambda position: position.replace(bite=None)}, "only in after_move"),
        (croc, {"before_move": lambda position: position.replace(pads=[])}, "where the suns frog sits"),
        (croc, {"before_move": lambda position: position.replace(saved=[4])}, "each of saved"),
        (
            croc,
            {
                "after_move": lambda turn: turn.after.replace(bite=None),
                "after_turn": lambda turn: turn.before,
            },
            "over 24 turns",
        ),
        (summ, {"before_move": lambda position: position.caught(3)}, "no bee to catch on square 3"),
        (summ, {"before_move": lambda position: position.caught("hive")}, "not in 'hive'"),
        (summ, {"before_move": lambda position: position.swept(position.face)}, "unknown face None"),
        (summ, {"before_move": lambda position: position.moved((False, 3, 4))}, "no bee at square 3"),
        (summ, {"before_roll": lambda position: position.flights(position.pips)}, "pips must be"),
        (summ, {"before_move": lambda position: simlib.choose("?", [1, 2], showing=3)}, "showing must be"),
    ],
)
def test_a_verb_that_cannot_be_done_says_why(game, hooks, message):
    with pytest.raises(ValueError, match=message):
        simlib.simulate(game.Rules(house=[rule_with(**hooks)]), "random", games=1)


def test_show_danger_follows_a_tongue_that_has_turned_round():
    rules = rules_with(verb_rules.TurnRound)
    position = summ.position(
        rules=rules, bees=[["hive"] * 2, [5, 7]], tongue=6, pips=1, notes={"clockwise": False}
    )
    assert {square: danger.chance for square, danger in dangers(position, position.moves).items()} == {
        5: pytest.approx(0.5)
    }


def test_show_danger_follows_a_bee_through_its_second_flight():
    def fly_on(turn):
        return turn.after.moved(summ.Move(False, turn.move.end, 7))

    position = summ.position(
        rules=summ.Rules(players=2, house=[rule_with(after_move=fly_on)]), tongue=6, pips=1
    )
    assert dangers(position, position.moves)[0].chance == pytest.approx(0.5)


@pytest.mark.parametrize("rule", POND_RULES + RACE_RULES)
def test_a_board_draws_and_tells_every_step_and_a_saved_game_opens(rule, tmp_path):
    limit = {"turn_limit": 40} if rule in RACE_RULES else {}
    match = simlib.replay(rules_with(rule, **limit), picker, seed=1)
    simlib.save_game(match, tmp_path / "game.json")
    assert simlib.load_game(tmp_path / "game.json", house=[rule]).position == match.position

    board, captures_told = GameBoard(match.reseated(None).go_to(0)), 0
    board._handle_action("shade")
    for step in match.turns[:-1]:
        board._handle_action(f"play:{step.before.moves.index(step.move)}")
        assert not board._state.error
        story = board._state.controller.last_story()
        captures_told += story.count("is captured") + story.count("caught a bee")
    if rule in RACE_RULES:
        assert captures_told == sum(len(step.victims) for step in match.turns[:-1])


@pytest.mark.parametrize("rule", POND_RULES + RACE_RULES)
@pytest.mark.slow
def test_planner_plays_them_all(rule):
    rules = rules_with(rule)
    if rules.seats == 1:
        planned, greedy = (simlib.simulate(rules, name, games=100, seed=1) for name in ("planner", "greedy"))
        assert simlib.compare(greedy, planned).low["win"] > 0
    else:
        assert simlib.tournament(rules, ["planner", "runner"], games=160, seed=1).low["planner"] > 0.5


def test_the_step_of_a_position_from_a_verb_leaves_its_events_behind():
    position = summ.position(bees=[[2, "hive"], [4, "hive"]], tongue=15, pips=2).caught(4)
    assert not position.step(position.moves[0], np.random.default_rng(1)).after.rule_events
