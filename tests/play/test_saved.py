import json

import pytest

import simlib
from simlib import crocodile_hop as croc
from simlib import summ_herum as summ
from tests.support import SAMPLES, SMALL_BOARD

RULES = [croc.Rules(wrap=False), summ.Rules(players=2, experienced=True, board=SMALL_BOARD, colours=[3, 1])]


@pytest.mark.parametrize("rules", RULES)
def test_a_saved_game_resumes_with_the_same_luck_to_come(rules, tmp_path):
    seats = [simlib.Seat('Zoë "<b>"', "random"), None][: rules.seats]
    match = simlib.Match(rules, seats, seed=2**62 + 1, game=7)
    for _ in range(6):
        match.play(match.choice("random"))
    simlib.save_game(match.undo(), tmp_path / "game.json")
    loaded = simlib.load_game(tmp_path / "game.json")
    assert (loaded.rules, loaded.seats, loaded.turns, loaded.length) == (rules, match.seats, match.turns, 6)
    assert loaded.finish("careful").turns == match.finish("careful").turns


def test_a_strategy_of_your_own_comes_back_as_a_person(tmp_path):
    def greedy(view, moves, rng):
        return moves[0]

    simlib.save_game(simlib.Match(croc.Rules(), greedy), tmp_path / "game.json")
    assert simlib.load_game(tmp_path / "game.json").seats == (simlib.Seat("greedy"),)


def test_format_1_opens_whole():
    hop, race = (simlib.load_game(SAMPLES / f"{name}-game-format-1.json") for name in ("hop", "race"))
    assert (hop.rules, hop.seats[0].name, len(hop.turns)) == (croc.Rules(thrill_seeker=True), "Zoë", 10)
    assert hop.go_to(18).turns == simlib.replay(hop.rules, "random", seed=1, game=3).turns
    assert race.turns == simlib.replay(race.rules, "runner", seed=1, game=3).turns
    assert (race.rules.board.pockets, race.seats[1].strategy) == (True, "runner")


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"format": 4}, "format 4.*upgrade"),
        ({"game": "chess"}, "unknown game 'chess'"),
        ({"rules": {"pile_size": 0}}, "pile_size"),
        ({"seed": "one"}, "seed must be"),
        ({"seed": 2}, r"move \d+.*not legal"),
        ({"played": 19}, "played must be"),
        ({"seats": [{"name": "A"}]}, "seats: strategy is missing"),
        ({"seats": [{"name": "A", "strategy": "os.system"}]}, "unknown.*strategy"),
        ({"seats": [{"name": "A", "strategy": {}}]}, "strategy must be"),
        ({"moves": None}, "moves must be a list"),
        ({"tiles": []}, "unknown key 'tiles'"),
        (lambda text: text[:200], "damaged"),
        (lambda text: "[" * 100_000, "damaged"),
        (lambda text: "[]", "not a saved game"),
        (lambda text: text.replace('"seed"', '"seed": 5, "seed"'), "'seed' is given twice"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(change, message, tmp_path):
    text = (SAMPLES / "hop-game-format-1.json").read_text(encoding="utf-8")
    changed = change(text) if callable(change) else json.dumps(json.loads(text) | change)
    (tmp_path / "bad.json").write_text(changed, encoding="utf-8")
    with pytest.raises(ValueError, match=rf"bad\.json.*{message}"):
        simlib.load_game(tmp_path / "bad.json")


@pytest.mark.slow
def test_who_played_each_turn_is_kept_reviewed_and_saved(tmp_path):
    match = simlib.replay(croc.Rules(pile_size=3), "greedy", seed=1).go_to(4).reseated(simlib.Seat("Zoë"))
    match.play(match.moves[0])
    simlib.save_game(match.finish("careful"), tmp_path / "game.json")
    for each in (match, *map(simlib.load_game, (tmp_path / "game.json", SAMPLES / "hop-game-format-2.json"))):
        assert simlib.review(each).player.tolist() == [*["greedy"] * 4, "Zoë", "careful"]
        assert (each.seats, each.turns) == (match.seats, match.turns)


def asking(question, options):
    class Asks(simlib.HouseRule):
        def set_up(self, position):
            if question:
                simlib.choose(question, options)
            return position

    return Asks


def save_last_answer(kind, path):
    match = simlib.Match(croc.Rules(house=[kind()]))
    match.play(match.moves[-1])
    simlib.save_game(match, path)


@pytest.mark.parametrize(
    ("question", "options", "message"),
    [
        ("Which lane?", "abc", r"the question has changed from 'Which way\?' to 'Which lane\?'"),
        ("Which way?", "abd", r"options .* changed to \['a', 'b', 'd'\].* option 3, 'c', which is now 'd'"),
        ("Which way?", "cab", "option 3, 'c', which is now 'b'"),
        ("Which way?", "ab", "option 3, 'c', which is gone"),
        (None, "", r"the question 'Which way\?' is no longer asked"),
    ],
)
def test_a_question_that_has_changed_is_named(question, options, message, tmp_path):
    save_last_answer(asking("Which way?", list("abc")), tmp_path / "game.json")
    with pytest.raises(ValueError, match=f"at move 1, .*{message}"):
        simlib.load_game(tmp_path / "game.json", house=[asking(question, list(options))])


def test_a_question_that_is_new_is_named(tmp_path):
    save_last_answer(asking(None, []), tmp_path / "game.json")
    with pytest.raises(ValueError, match=r"a rule now asks 'Which way\?'"):
        simlib.load_game(tmp_path / "game.json", house=[asking("Which way?", [1, 2])])


def test_an_answer_loads_though_its_words_hold_an_address_or_a_set(tmp_path):
    old, new = (object(), {0, 8}), (object(), {8, 0})
    assert str(old[1]) != str(new[1])
    save_last_answer(asking("Which?", [None, old]), tmp_path / "game.json")
    match = simlib.load_game(tmp_path / "game.json", house=[asking("Which?", [None, new])])
    assert match.turns[0].move.option is new
