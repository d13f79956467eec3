"""What each hook sees and may change, and what is refused."""

from dataclasses import dataclass

import pytest
from numpy.random import default_rng

import simlib
from simlib import HouseRule, choose, roll
from simlib import crocodile_hop as croc
from simlib import summ_herum as summ
from tests import ideas
from tests.typed_rules import Nothing, rule_with

PASS = summ.Move(False, None, None)
GATE = summ.load_board().blossoms[0]
HOME = ["hive", "hive"]


def race(*house, experienced=False, **parts):
    rules = summ.Rules(players=2, experienced=experienced, house=house)
    return summ.position(rules=rules, **{"tongue": 3, "pips": 1} | parts)


def pond(*house, **changes):
    return simlib.Match(croc.Rules(house=house, **changes), seed=1).position


def step(position, move=None):
    return position.step(move or position.moves[0], default_rng(1))


def watching(hook, seen):
    """A rule that adds what it is given to a list, which a step alone does not mind."""
    return rule_with(**{hook: lambda given: seen.append(given) or getattr(given, "after", given)})


def test_every_rule_finishes_a_hook_before_any_begins_the_next():
    calls = []

    def telling(name):
        def hook(kind, result):
            return lambda *given: calls.append(f"{kind} {name}") or result(*given)

        results = {"before_move": lambda p: p, "extra_moves": lambda p: [], "allows": lambda p, m: True}
        results |= dict.fromkeys(("after_move", "after_turn"), lambda turn: turn.after)
        return rule_with(name, **{kind: hook(kind, result) for kind, result in results.items()})

    step(race(telling("a"), telling("b")).roll(default_rng(1)))
    order = ("before_move", "extra_moves", "allows", "after_move", "after_turn")
    assert list(dict.fromkeys(calls)) == [f"{kind} {name}" for kind in order for name in "ab"]


@pytest.mark.parametrize("experienced", [False, True])
def test_before_move_sees_the_dice_that_come_first(experienced):
    step(race(watching("before_move", seen := []), experienced=experienced, pips=None).roll(default_rng(1)))
    assert [(p.turn, p.seat, p.pips > 0, p.face is not None) for p in seen] == [
        (1, 0, True, experienced),
        (2, 1, True, experienced),
    ]


def test_moves_that_a_rule_adds_count_once_and_later_hooks_see_the_moves_so_far():
    usual, far, seen = race().moves, summ.Move(False, "hive", 12), []
    adding = rule_with(extra_moves=lambda position: [far, far, *position.moves, tuple(PASS)])
    looking = rule_with(extra_moves=lambda position: seen.append(position.moves) or [])
    banning = rule_with(allows=lambda position, move: move != position.moves[0])
    position = race(banning, adding, looking)
    assert position.moves == seen[0][1:]
    assert sorted(seen[0], key=str) == sorted([*usual, far, PASS], key=str)
    assert 12 in race(adding, tongue=13).step(far, default_rng(1)).after.bees[0]


def test_a_changed_copy_has_the_moves_so_far_inside_a_hook():
    shorter = rule_with(extra_moves=lambda position: position.replace(pips=1).moves)
    assert set(race(shorter, pips=3).moves) == {*race(pips=3).moves, *race(pips=1).moves}


def test_an_added_flight_or_hop_ends_the_need_for_a_pass_or_the_water():
    blocked, flight = summ.load_board().hives[0], summ.Move(False, "hive", 12)
    assert race(tongue=blocked).moves == (PASS,)
    assert race(rule_with(extra_moves=lambda position: [flight]), tongue=blocked).moves == (flight,)

    parts = {"pads": [(0, 0), (3, 1)], "frogs": [(3, 1), None, None, None], "piles": [[(0, 0)], []]}
    hop, stay = croc.Move(0, croc.Suit.SUNS, (0, 0)), croc.Move(0, None, None)
    water = hop._replace(landing=None)
    for added, moves in (([], {water}), ([hop], {hop}), ([stay], {water, stay})):
        rules = croc.Rules(house=[rule_with(extra_moves=lambda position, added=added: added)])
        assert set(croc.position(rules=rules, **parts).moves) == moves


def test_after_a_tile_with_no_hop_no_frog_rests():
    stay = croc.Move(1, None, None)
    resting = step(pond(rule_with(extra_moves=lambda position: [stay]))).after
    after = step(resting, stay).after
    assert (resting.resting is None, after.resting) == (False, None)
    assert set(resting.pads) - set(after.pads) == {resting.face_up[1]}


def test_after_move_comes_between_the_hop_and_the_bite():
    before = pond(watching("after_move", seen := []))
    turn = step(before)
    (half_turn,) = seen
    move, between = half_turn.move, half_turn.after
    assert (between.pads, between.face_up, between.turn) == (before.pads, before.face_up, 1)
    assert between.frogs[move.frog] == move.landing
    assert before.face_up[move.pile] not in turn.after.pads


def test_after_move_comes_between_the_flight_and_the_tongue_and_may_change_the_face():
    house = [watching("after_move", seen := []), ideas.MayPass()]
    for face, moved in (("black", False), ("blue", True)):
        setting = rule_with(after_move=lambda turn, face=face: turn.after.replace(face=face))
        turn = step(race(*house, setting), PASS)
        assert (turn.face, turn.after.tongue != 3, turn.after.seat) == (face, moved, 1)
    assert [(t.after.seat, t.after.tongue, t.after.face is None) for t in seen] == [(0, 3, False)] * 2


def test_after_move_follows_the_flight_where_the_frog_went_first():
    position = race(watching("after_move", seen := []), experienced=True, face="blue")
    turn = step(position, move := next(move for move in position.moves if move.frog_first))
    assert move.end in seen[0].after.bees[0]
    assert seen[0].after.tongue == turn.after.tongue != 3


def test_the_face_counts_on_a_winning_flight_only_if_the_win_is_taken_back():
    waking = rule_with(after_move=lambda turn: turn.after.replace(face="blue"))
    taking_back = rule_with(after_move=lambda turn: turn.after.replace(winners=[]))
    parts, drop = {"bees": [[GATE, "hive"], HOME], "drops": [2, 0]}, summ.Move(False, GATE, "blossom")
    won, going_on = (step(race(*house, **parts), drop) for house in ([waking], [waking, taking_back]))
    assert (won.face, won.after.tongue, won.after.winners) == (None, 3, (0,))
    assert (going_on.face, going_on.after.over, going_on.after.drops) == ("blue", False, (3, 0))
    assert going_on.after.tongue != 3


def test_a_game_whose_win_was_taken_back_goes_on_until_another_drop():
    once = rule_with(after_turn=lambda t: t.after.replace(winners=[]) if sum(t.after.drops) == 1 else t.after)
    games = simlib.simulate(summ.Rules(players=2, drops=1, house=[once]), "runner", games=30)
    assert (games.drops_0 + games.drops_1 == 2).all()
    assert (games.won_0 == (games.winner == 0)).all()
    assert games.winner.notna().all()


def test_a_shared_win_has_no_one_winner_and_counts_in_full():
    shared = race().replace(winners={1, 0})
    assert (shared.over, shared.winners, shared.winner, shared.moves) == (True, (0, 1), None, ())
    rules = summ.Rules(players=2, house=[rule_with(after_turn=lambda t: t.after.replace(winners=[0, 1]))])
    summary = simlib.summarize(simlib.simulate(rules, "runner", games=4))
    assert summary.value[["wins_0", "wins_1"]].tolist() == [1, 1]
    assert simlib.tournament(rules, ["runner", "random"], games=16).value.tolist() == [1, 1]


def test_a_seats_notes_are_its_own_and_become_columns():
    counting = ideas.Consolation(every=999)
    assert race(counting).replace(notes={"lost": {1: 5}}).notes["lost"] == (0, 5)
    games = simlib.simulate(summ.Rules(players=2, house=[counting]), "runner", games=10)
    assert games[["lost_0", "lost_1"]].values.tolist() == games[["captures_0", "captures_1"]].values.tolist()


def test_the_bonus_is_set_and_counts_towards_the_points_that_win():
    position = pond(Nothing(), points_to_win=12)
    ends = [position.replace(bonus=5).replace(bonus=bonus, over=True) for bonus in (-11, 1, 2)]
    assert [(end.score, end.winners) for end in ends] == [(-1, ()), (11, ()), (12, (0,))]


def test_a_rule_may_bury_move_and_show_tiles():
    def before_move(position):
        (top, *left), right = position.piles
        if position.turn > 1:
            return position
        return position.replace(
            piles=[[*left[:-1], top], [right[0], roll(position.unseen), *right[1:], None]]
        )

    plain, ruled = pond(pile_size=4), pond(rule_with(before_move=before_move), pile_size=4)
    assert plain.piles == tuple((top, None, None, None) for top in plain.face_up)
    (up, *left), (top, shown, *right) = ruled.piles
    assert (left, top, right) == ([None, plain.face_up[0]], plain.face_up[1], [None] * 4)
    assert sorted([*ruled.unseen, up, shown]) == sorted(plain.unseen)
    assert step(ruled, ruled.moves[-1]).after.face_up == (up, shown)


def test_hops_follow_the_rules_in_force_whatever_lies_on_the_cells():
    def hops(distance, **changes):
        position = pond(Nothing(), pads_removed=0, **changes).replace(frogs=[(0, 0), (0, 1), None, None])
        return set(position.hops("suns", distance))

    assert hops(1, wrap=False) == {(0, 1), (1, 0), (1, 1)}
    assert hops(1, diagonals=False) == {(0, 1), (0, 3), (1, 0), (5, 0)}
    assert hops(4) - hops(4, lap=False) == {(0, 0)}
    assert pond(Nothing()).replace(frogs=[None] * 4).hops(0, 1) == ()


def test_the_marks_of_several_rules_are_joined_as_text():
    marking = [rule_with(marks=lambda position, label=label: {4: label, 5: None}) for label in ("<b>", 2)]
    assert race(*marking).marks == {4: "<b> 2"}
    assert pond(ideas.Flies(), pads_removed=0).marks == dict.fromkeys(ideas.Flies.pads, "fly")


def test_a_plain_attribute_is_a_parameter_even_with_a_hooks_name():
    class Bonus(HouseRule):
        extra_moves, marks, before_move, after_move = 2, (1, 2), True, None

        def set_up(self, position):
            return position.replace(pips=self.extra_moves)

    rules = simlib.redesigned(summ.Rules(house=[Bonus()]), extra_moves=7)
    assert simlib.trace(rules, "runner", games=1).pips[0] == 7
    assert simlib.Match(rules).position.marks == {}


def test_so_is_a_field_of_a_dataclass_with_no_default():
    @dataclass
    class Bonus(HouseRule):
        extra_moves: int
        seat: int

        def set_up(self, position):
            return position.replace(pips=self.extra_moves, seat=self.seat)

    rules = simlib.redesigned(summ.Rules(house=[Bonus(2, 1)]), extra_moves=7)
    assert (repr(rules.house), simlib.Match(rules).position.pips) == ("[Bonus(extra_moves=7, seat=1)]", 7)


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("before_moves", "before_move"),
        ("extra_move", "extra_moves"),
        ("afterMove", "after_move"),
        ("mark", "marks"),
    ],
)
def test_a_misspelt_hook_is_refused(typed, meant):
    with pytest.raises(ValueError, match=f"Odd.{typed} is never called: a rule defines {meant}"):
        summ.Rules(house=[rule_with(set_up=lambda position: position, **{typed: lambda given: given})])


def for_ever(action):
    def hook(position):
        while True:
            action()

    return hook


def onto_a_frog(position):
    return [croc.Move(0, 0, position.frogs[1])]


def onto_a_bee(position):
    return [summ.Move(False, "hive", at) for at in position.bees[0] if position.seat and at != "hive"]


def burying_the_played_tile(turn):
    return turn.after.replace(piles=[[*pile[1:], pile[0]] for pile in turn.after.piles])


def frog_first(position, moves, rng):
    return max(moves, key=lambda move: getattr(move, "frog_first", 0))


def putting_to_sleep(position):
    return position.replace(face="black")


EXPERIENCED = summ.Rules(experienced=True)
BAD_RULES = [
    (summ, "allows", lambda p, m: roll(6) > 1, "simlib.roll works only"),
    (croc, "allows", lambda p, m: choose("May I?", [True, False]), "simlib.choose works only"),
    (summ, "allows", lambda p, m: p.replace(pips=9), "returned a position"),
    (summ, "extra_moves", lambda p: [PASS] * roll(2), "simlib.roll works only"),
    (summ, "before_move", lambda p: choose("Which?", []), "has no options"),
    (summ, "before_move", lambda p: choose("Which?", "ab"), "options must be a list"),
    (summ, "before_move", lambda p: choose("Which?", range(5_000)), "over 1,000 options"),
    (summ, "before_move", lambda p: choose(None, [1, 2]), "a question must be text"),
    (summ, "before_move", lambda p: choose("Which?", [1, 2], seat=4), "seat must be"),
    (summ, "before_move", lambda p: choose("Which?", [1, 2], default=3), "not among the options"),
    (summ, "before_move", for_ever(lambda: choose("Again?", [1, 2])), "questions without end"),
    (croc, "set_up", for_ever(lambda: choose("Again?", [1])), "questions without end"),
    (croc, "after_turn", for_ever(lambda: roll(6)), "rolls without end"),
    (croc, "after_move", lambda t: roll(0), "number of faces must be"),
    (croc, "after_move", lambda t: roll([]), "a die must have"),
    (croc, "after_move", lambda t: roll(2.5), "must be a list"),
    (summ, "before_move", lambda p: None, "must return a position"),
    (summ, "extra_moves", lambda p: None, "must be a list"),
    (summ, "extra_moves", lambda p: PASS, "which is no Move"),
    (summ, "extra_moves", lambda p: [summ.Move(False, 5, 6)], "no bee at square 5"),
    (summ, "extra_moves", lambda p: [summ.Move(False, "hive", p.tongue)], "taken by the tongue"),
    (summ, "extra_moves", lambda p: [summ.Move(True, None, None)], "only in the experienced variant"),
    (summ, "extra_moves", onto_a_bee, "is taken"),
    (croc, "extra_moves", onto_a_frog, "is taken"),
    (croc, "extra_moves", lambda p: [croc.Move(2, None, None)], "pile must be"),
    (summ, "before_move", putting_to_sleep, "change it in after_move"),
    (summ, "after_turn", lambda t: putting_to_sleep(t.after), "change it in after_move"),
    (summ, "after_move", lambda t: t.after.replace(pips=9), "pips would be ignored"),
    (summ, "after_move", lambda t: t.after.replace(seat=2), "seat would be ignored"),
    (summ, "after_move", lambda t: t.before.replace(pips=9), "pips would be ignored"),
    (summ, "after_move", lambda t: t.before.replace(seat=2), "seat would be ignored"),
    (EXPERIENCED, "after_move", lambda t: putting_to_sleep(t.after), "face would be ignored"),
    (EXPERIENCED, "after_move", lambda t: putting_to_sleep(t.before), "face would be ignored"),
    (summ, "after_turn", lambda t: t.after.replace(winners=[4]), "each of winners must be"),
    (summ, "after_turn", lambda t: t.after.replace(bonus=1), "bonus"),
    (croc, "after_turn", lambda t: t.after.replace(bonus=0.5), "bonus must be"),
    (croc, "after_move", burying_the_played_tile, "without the played tile"),
    (croc, "before_move", lambda p: p.replace(piles=[[None] * 10, []]), "at most 9"),
    (croc, "before_move", lambda p: p.replace(piles=[p.face_up, p.face_up]), "twice"),
]


@pytest.mark.parametrize(("game", "hook", "function", "cause"), BAD_RULES)
def test_a_bad_rule_is_named_with_its_hook_the_game_and_the_turn(game, hook, function, cause):
    changes = {"experienced": True} if game is EXPERIENCED else {}
    rules = (summ if changes else game).Rules(house=[Nothing(), rule_with(**{hook: function})], **changes)
    message = rf"^house rule 'Odd' in game %d, turn \d+: {hook} .*{cause}"
    with pytest.raises(ValueError, match=message % 0):
        simlib.simulate(rules, frog_first, games=1)
    with pytest.raises(ValueError, match=message % 5):
        simlib.Match(rules, frog_first, game=5).finish()


@pytest.mark.parametrize(
    ("marks", "cause"),
    [(lambda p: [4], "dict of places"), (lambda p: {99: "x"}, "99"), (lambda p: {4: roll(6)}, "works only")],
)
def test_bad_marks_are_named(marks, cause):
    with pytest.raises(ValueError, match=f"^house rule 'Odd' in turn 1: marks .*{cause}"):
        _ = race(rule_with(marks=marks)).marks


def test_a_failure_is_put_down_to_the_rule_that_failed_and_not_to_one_that_called_it():
    looking = rule_with("Looking", before_move=lambda position: position.moves and position)
    with pytest.raises(ValueError, match=r"^house rule 'Odd' in game 0, turn 1: allows raised ZeroDiv"):
        simlib.Match(croc.Rules(house=[looking, rule_with(allows=lambda position, move: 1 / 0)]))
