import json
import random
import re
from dataclasses import replace
from xml.etree import ElementTree

import pytest
from hypothesis import given, settings
from ipywidgets.widgets.widget import _instances as live_widgets

import simlib
from simlib import crocodile_hop as croc
from simlib import summ_herum as summ
from simlib.play.saved import game_text
from simlib.printing import crocodile_hop, summ_herum
from simlib.printing.document import PAPERS
from simlib.summ_herum.drawing.geometry import HOME, Geometry
from simlib.summ_herum.previews import capture_chances
from simlib.svg import join_markup
from simlib.widgets import Explorer, GameBoard
from simlib.widgets.playing.controllers import PondController, RingController
from tests.support import SMALL_BOARD, croc_rules, race, seeds, summ_rules
from tests.typed_rules import FrogWins, rule_with

RACE = summ.Rules(players=2, board=SMALL_BOARD, drops=1)


def region(board, name):
    return board._display.page["regions"][name]


def targets(svg, lit):
    found = [part for part in ElementTree.fromstring(svg).iter() if "data-act" in part.attrib]
    return [part.get("data-act") for part in found if ("lit" in part.get("class").split()) == lit]


def send(board, act, *buffers, **more):
    board._display._on_message(None, {"act": act, **more}, buffers)
    board.wait()


def reachable(controller):
    """Every move that clicks on lit places and buttons can make. Unlit places must refuse, and say why."""
    moves, seen, waiting = set(), [], [dict(vars(controller))]
    while waiting:
        if (state := waiting.pop()) in seen:
            continue
        seen.append(state)
        vars(controller).update(state)
        svg = controller.picture(None, True)
        buttons = re.findall(r'data-act="(pass|\w+ first)"', str(controller.choices(True)))
        beside = str(join_markup([controller.question(True), controller.choices(True)]))
        moves |= {controller.match.moves[int(index)] for index in re.findall(r'"play:(\d+)"', beside)}
        for target in targets(svg, lit=True) + buttons:
            vars(controller).update(state)
            try:
                move = controller.click(target)
            except ValueError as error:
                move = str(error)
            if move is None:
                waiting.append(dict(vars(controller)))
            elif move != "More than one bee can get there. Pick the bee first.":
                moves.add(move)
        assert controller.prompt()
    return moves


def check_clicks(kind, rules, seed):
    some_banned = rule_with(
        allows=lambda position, move: (position.moves.index(move) + position.turn) % 3 > 0
    )
    match = simlib.replay(replace(rules, house=[some_banned] if seed % 2 else []), "random", seed=seed)
    for played in random.Random(seed).sample(range(match.length), min(3, match.length)):
        controller = kind(match.go_to(played))
        assert reachable(controller) == set(match.moves)
        turn = match.redo().turns[-1]
        assert "data-motion" in kind(match).picture(turn, False) or turn.move[-1] is None


@settings(max_examples=20)
@given(croc_rules, seeds)
def test_the_pond_offers_exactly_the_legal_moves(rules, seed):
    check_clicks(PondController, rules, seed)


@settings(max_examples=40)
@given(summ_rules(), seeds)
@pytest.mark.slow
def test_any_ring_offers_exactly_the_legal_moves_and_no_homes_overlap(rules, seed):
    check_clicks(RingController, rules, seed)
    layout = Geometry(rules.board)
    homes = [complex(*layout.point(place, colour)) for place in ("hive", "blossom") for colour in range(4)]
    assert min(abs(a - b) for i, a in enumerate(homes) for b in homes[:i]) > 2 * HOME


@pytest.mark.parametrize("rules", [croc.Rules(), RACE])
def test_an_illegal_click_changes_nothing_and_says_why(rules):
    board = GameBoard(rules, seed=1)
    stage = region(board, "stage")
    for target in targets(stage, lit=False):
        send(board, target)
        assert 'class="why"' in region(board, "alert")
        assert (region(board, "stage"), board.match.turns) == (stage, ())


def test_a_click_on_an_old_picture_is_ignored():
    board = GameBoard(RACE, [None, None], seed=1)
    version = board._display.version
    for _ in range(2):
        send(board, "play:0", version=version)
    assert len(board.match.turns) == 1


def test_undo_skips_the_strategies_and_keeps_the_dice():
    board = GameBoard(replace(RACE, drops=3), seed=1)
    for act in ("play:0", "tick", "tick"):  # The second tick comes in the person's turn.
        send(board, act)
    turns = board.match.turns
    assert [turn.before.seat for turn in turns] == [0, 1]
    send(board, "undo")
    assert board.match.turns == ()
    send(board, "redo")
    assert board.match.turns == turns


def test_the_widgets_state_is_the_same_whatever_the_hidden_tiles():
    def state(key=None):
        board = GameBoard(croc.Rules(), seed=1)
        if key is not None:
            board.match._streams.luck.key = key
        send(board, "hint")
        return json.dumps(board._display.page)

    honest = state()
    assert "estimated chance" in honest
    assert state(key=0) == honest


def test_a_bad_file_or_form_leaves_the_game_alone():
    board = GameBoard(croc.Rules(), seed=1)
    send(board, "play:0")
    match = board.match
    send(board, "load", game_text(match).replace('"format": 1', '"format": 9').encode(), value="<new>.json")
    assert "&lt;new&gt;.json: it has format 9" in region(board, "alert")
    board._form.seed_box.value = "x"
    board._form.start_button.click()
    assert "Seed must be" in board._banner.value
    assert board.match is match
    assert len(match.turns) == 1


def test_the_form_starts_any_game_and_names_stay_text():
    board = GameBoard(summ.Rules(), seed=1)
    form = board._form
    form.rules_form.fields["players"].value, form.rules_form.fields["board"].value = 3, "hungry"
    form.name_boxes[0].value, form.player_menus[2].value, form.seed_box.value = "<img src=x>", "", "12"
    form.start_button.click()
    assert (board.match.rules, board.match.seed) == (summ.Rules(players=3, board="hungry"), 12)
    assert [seat.strategy for seat in board.match.seats] == [None, "careful", None]
    send(board, "play:0")
    assert "<img" not in str(board._display.page)
    assert "&lt;img src=x&gt;" in region(board, "players")


def test_a_strategy_that_fails_shows_its_error_and_stops():
    board = GameBoard(RACE, lambda view, moves, rng: 1 / 0, seed=1)
    send(board, "tick")
    assert "ZeroDivisionError" in region(board, "alert")
    assert board._display.page["pause"] is None


def test_a_row_of_a_batch_replays_and_can_be_taken_over():
    games = simlib.simulate(croc.Rules(), "greedy", games=20, seed=4)
    board = GameBoard(games, game=17)
    assert board.match.turns == ()
    send(board, "go", value=18)
    assert board.match.position.score == games.score[17]
    send(board, "go", value=16)
    assert targets(region(board, "stage"), lit=True) == []
    send(board, "take")
    send(board, "play:0")
    assert (board.match.length, board.match.seats[0].strategy) == (17, None)


def test_the_explorer_opens_typical_and_extreme_games():
    explorer = Explorer(RACE, games=101)
    explorer.wait()
    (games,), lengths = explorer.batches.values(), []
    for button in explorer._exports.replay_buttons:
        button.click()
        lengths.append(explorer._exports.board.match.length)
    assert lengths == [games.turns.median(), games.turns.min(), games.turns.max()]


@pytest.mark.slow
def test_the_review_finds_the_blunder_and_shows_experts_game():
    match = simlib.replay(croc.Rules(pile_size=3), "expert", seed=1).go_to(4)
    match.play(simlib.advise(match.position).move.iloc[-1])
    table = simlib.review(match.finish())
    assert table.turn[table.cost.idxmax()] == 5
    assert table.exact.tolist() == [False] + [True] * 5

    board = GameBoard(match.reseated(None))
    board.wait()
    assert "Turn 5 cost 100.0%" in region(board, "advice")
    assert "Chance of a perfect score" in region(board, "chart")
    send(board, "swap")
    assert board.match.go_to(6).turns == simlib.replay(match.rules, "expert", seed=1).turns


def test_the_player_can_aim_hints_and_the_review_at_a_win():
    match = simlib.replay(croc.Rules(), "careful", seed=1).go_to(14)
    board = GameBoard(match.reseated(None))
    send(board, "hint")
    assert "exact chance of a perfect score" in region(board, "advice")
    assert "Aim at a win" in region(board, "buttons")
    send(board, "aim")
    assert "exact chance of a win" in region(board, "advice")
    assert f">{croc.exact_chance(match.position, 9):.1%}," in region(board, "advice")

    board = GameBoard(simlib.replay(croc.Rules(pile_size=2), "greedy").reseated(None), goal=9)
    board.wait()
    assert "Chance of a win" in region(board, "chart")
    send(board, "aim")
    assert "Chance of a perfect score" in region(board, "chart")
    assert "Aim at" not in region(GameBoard(RACE), "buttons")


def test_the_shading_knows_hideouts_and_bees_in_the_way():
    chances = capture_chances(race([[], []], tongue=3, pips=1))
    assert chances[3:11] == pytest.approx([0, 0, 3 / 6, 2 / 6, 2 / 6, 0, 1 / 6, 0])
    assert capture_chances(race([[], [6]], tongue=3, pips=1))[5:10] == pytest.approx([3 / 6, 2 / 6, 0, 0, 0])


@pytest.mark.parametrize("rules", [croc.Rules(), RACE])
def test_undo_brings_back_a_game_that_anything_replaced(rules):
    board = GameBoard(rules, seed=1)
    send(board, "play:0")
    turns, other = board.match.turns, game_text(simlib.replay(summ.Rules(), "runner").go_to(3)).encode()
    for replace_it in (
        lambda: [send(board, "new") for _ in range(2)],
        lambda: send(board, "load", other, value="other.json"),
        lambda: board._form.start_button.click(),
    ):
        replace_it()
        assert board.match.turns != turns
        assert "Undo brings back" in region(board, "alert")
        send(board, "undo")
        assert (board.match.turns, board._form.new_match().rules) == (turns, rules)
    send(board, "new")
    send(board, "play:0")
    send(board, "previous")
    assert board.match.turns == turns


def test_a_move_in_the_middle_of_a_finished_game_keeps_the_finished_one():
    board = GameBoard(match := simlib.replay(RACE, "runner").reseated(None))
    for act in ("go:0", "play:0", "previous"):
        send(board, act)
    assert board.match.turns == match.turns


def test_new_games_make_no_new_widgets_and_follow_the_form():
    board = GameBoard(croc.Rules(), seed=1)
    before = set(live_widgets)
    board._form.rules_form.fields["thrill_seeker"].value = True
    for _ in range(20):
        send(board, "new")
    assert set(live_widgets) == before
    assert (board.match.rules, board.match.game) == (croc.Rules(thrill_seeker=True), 20)
    assert board._form.rules_form.fields["thrill_seeker"].value


@pytest.mark.parametrize("act", ["hint", "place:3"])
def test_a_click_or_a_hint_in_a_strategys_turn_does_not_pause_play(act):
    board = GameBoard(RACE, ["runner", None], seed=1)
    send(board, act)
    assert "It is the turn of runner" in region(board, "alert")
    assert board._display.page["pause"]


def test_the_log_tells_rivals_apart_and_still_holds_your_own_turn():
    board = GameBoard(summ.Rules(), seed=1)
    for act in ("play:0", "tick", "tick", "tick"):
        send(board, act)
    assert re.findall(r">\d\. (.*?) rolled", region(board, "log")) == [
        "careful 4",
        "careful 3",
        "careful 2",
        "Player 1",
    ]


def test_after_a_take_over_only_the_persons_own_turns_are_theirs():
    board = GameBoard(simlib.replay(croc.Rules(pile_size=4), "random", seed=2))
    for act in ("go:6", "take", "play:0", "play:0"):
        send(board, act)
    assert re.findall(r"\d\. (.*?): The", region(board, "log")) == ["Player 1", "Player 1", "random"]
    assert simlib.review(board.match).query("turn < 7").cost.max() > 0.005
    assert set(re.findall(r"Turn (\d)", region(board, "advice"))) <= {"7", "8"}


def test_a_review_announces_itself_and_stays_when_a_costly_move_is_opened(monkeypatch):
    match = simlib.replay(croc.Rules(pile_size=3), "random", seed=1).reseated(None)
    with monkeypatch.context() as patch:
        patch.setattr("simlib.widgets.parts.background.Background.start", lambda *_: None)
        assert "Reviewing the game" in region(GameBoard(match), "alert")
    board = GameBoard(match)
    board.wait()
    advice = region(board, "advice")
    send(board, re.search(r"go:\d+", advice)[0])
    assert (region(board, "advice"), board.match.over) == (advice, False)
    assert "best" in region(board, "stage")


@pytest.mark.parametrize(
    ("rules", "said", "unsaid"),
    [
        (croc.Rules(), ["a null is your choice", "black moons", "lap the pond", "diagonal"], ["A bar"]),
        (croc.PRESETS["very hard"], ["along its row or its column", "show 2"], ["iagonal"]),
        (
            croc.Rules(wrap=False, points_to_win=7),
            ["No hop may cross", "7 or more is a win"],
            ["wraps", "9 a"],
        ),
        (summ.Rules(), ["shows 1, 2 or 3", "back to its hive"], ["Roll both", "next page"]),
        (summ.PRESETS["children"], ["shows 1, 2, 3, 4, 5 or 6", "nearest empty hideout"], ["TOML"]),
        (summ.Rules(one_way=True, experienced=True), ["rolled, clockwise", "Roll both"], ["either way"]),
    ],
)
def test_how_to_play_states_the_rules_in_force(rules, said, unsaid):
    words = region(GameBoard(rules), "rules")
    assert [part for part in said if part not in words] == []
    assert [part for part in unsaid if part in words] == []


@pytest.mark.parametrize(
    ("kit", "rules"),
    [
        (crocodile_hop.kit_pages, croc.Rules(pile_size=7, frogs_rest=False)),
        (summ_herum.kit_pages, replace(RACE, catch_up=1, house=[FrogWins(limit=2)])),
    ],
)
def test_how_to_play_has_the_words_of_the_kits_card(kit, rules):
    def plain(words):
        if isinstance(words, dict):
            return plain(words["words"])
        return words if isinstance(words, str) else "".join(map(plain, words))

    _, *printed = kit(rules, PAPERS["a4"])[0]["blocks"]
    on_paper = [(plain(block), block["kind"] == "marked") for block in printed]
    _, *shown = ElementTree.fromstring(region(GameBoard(rules), "rules"))
    on_screen = [("".join(part.itertext()), "border" in part.get("style", "")) for part in shown]
    assert on_screen[:-3] == [line for line in on_paper if "The next page" not in line[0]]


def test_a_board_keeps_its_typed_rule_and_its_start_through_new_games_and_loads():
    rules = replace(RACE, house=[FrogWins(limit=2)])
    board = GameBoard(start := summ.position(rules=rules, tongue=5, seat=1), seed=1)
    assert [seat.strategy for seat in board.match.seats] == ["careful", None]
    assert "has made &lt;so&gt; many captures" in region(board, "rules")
    assert "Caught: 0" in region(board, "players")
    send(board, "hint")
    assert "estimated chance of winning" in region(board, "advice")
    saved, (row,) = game_text(board.match).encode(), board._form.rules_form.house.rows
    row.boxes["limit"].value = "4"
    send(board, "new")
    assert (board.match.rules.house[0].limit, board.match.start.tongue) == (4, 5)
    board._form.rules_form.house.rows[0].tick.value = board._form.from_position.value = False
    send(board, "new")
    assert (board.match.rules, board.match.start) == (RACE, None)
    send(board, "load", saved, value="saved.json")
    assert board.match.start == start
    send(other := GameBoard(RACE), "load", saved, value="saved.json")
    assert "needs the house rule FrogWins" in region(other, "alert")


@pytest.mark.slow
def test_a_review_names_no_cost_that_rounds_to_nothing():
    board = GameBoard(simlib.replay(croc.Rules(pile_size=4), "random", seed=2).go_to(0))
    only_points = 0
    for game in range(6):
        board.open_game(simlib.replay(board.match.rules, "random", seed=2, game=game))
        board.wait()
        assert not re.search(r"cost 0\.0%|about 0\.0 ", region(board, "advice"))
        only_points += "cost about" in region(board, "advice")
    assert only_points
