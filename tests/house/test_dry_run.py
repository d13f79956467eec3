import random

import pytest
from bs4 import BeautifulSoup

import simlib
from simlib import crocodile_hop as croc
from simlib import summ_herum as summ
from simlib.play.dry_run import playing
from tests import ideas, verb_rules
from tests.typed_rules import rule_with


@pytest.fixture(autouse=True)
def _short_runs(monkeypatch):
    monkeypatch.setattr(playing, "_STEPS", 1_500)
    monkeypatch.setattr(playing, "_SECONDS", 1_000)


def page_of(run):
    return BeautifulSoup(run._repr_html_(), "html.parser")


def test_it_counts_each_call_once_though_a_question_repeats_the_hook():
    run = simlib.dry_run(verb_rules.rules_with(verb_rules.Beeline))
    ((_, hook, called, changed),) = run.hooks.itertuples(index=False)
    answers = run.answers.set_index("answer")
    assert (hook, called) == ("before_roll", run.turns)
    assert answers.given.sum() == called
    assert answers.given["Yes"] == answers.changed["Yes"] == changed > 0
    assert answers.changed["No (the default)"] == 0 < answers.given["No (the default)"]
    assert not run.remarks


@pytest.mark.parametrize(
    "rules",
    [verb_rules.rules_with(rule) for rule in verb_rules.POND_RULES + verb_rules.RACE_RULES]
    + [
        ideas.rules_with(idea)
        for idea in (ideas.Consolation, ideas.HopAgain, ideas.ChooseStarts, ideas.Flies)
    ],
    ids=lambda rules: rules.house.in_words()[0],
)
def test_it_shows_three_turns_in_which_the_rule_acted(rules):
    run = simlib.dry_run(rules)
    assert run.error is None
    assert len(run.examples) == 3
    assert len(page_of(run).find_all("img")) == 6
    for example in run.examples:
        assert example.before != example.after
        assert example.effects
        assert example.story in str(run)
        assert example.story in page_of(run).text


def test_a_turn_that_moves_pieces_is_shown_before_one_that_only_counts():
    (first, *_) = simlib.dry_run(ideas.rules_with(ideas.Consolation)).examples
    assert "changes drops from" in first.effects[0]


def test_a_branch_that_only_another_answer_reaches_fails_with_its_position():
    def broken(position):
        if simlib.choose("Pay?", [False, True], default=False) and position.turn == 5:
            return position.replace(drops=[-1, 0])
        return position

    rules = summ.Rules(players=2, house=[rule_with(before_move=broken)])
    assert len(simlib.simulate(rules, "runner", games=5)) == 5
    run = simlib.dry_run(rules)
    assert "turn 5: before_move raised ValueError: each of drops" in str(run.error)
    assert run.failure.position.turn == 5
    for shown in (str(run), page_of(run).text):
        assert "return position.replace(drops=[-1, 0])" in shown
    assert repr(run.failure.position) in str(run)
    assert page_of(run).img["alt"] == repr(run.failure.position)


def test_it_remarks_on_what_does_nothing_and_on_a_ban_that_lapses():
    def ask_in_vain(turn):
        simlib.choose("Why?", ["this", "that"])
        return turn.after.replace(bonus=turn.before.turn)

    rule = rule_with(
        "Odd",
        before_move=lambda position: position,
        after_turn=ask_in_vain,
        allows=lambda position, move: position.turn > 1,
    )
    run = simlib.dry_run(croc.Rules(house=[rule]))
    assert run.remarks == [
        "Odd.before_move never changed anything.",
        "Every answer to “Why?” came to the same.",
        f"A ban lapsed in {run.games} turns, since it left no move at all.",
    ]


@pytest.mark.parametrize(
    ("hooks", "message"),
    [
        ({"before_move": lambda position: position.replace(bonus=random.randrange(99))}, "went differently"),
        ({"marks": lambda position: {(9, 9): "x"}}, "bad mark"),
        ({"after_turn": lambda turn: None}, "must return a position"),
        ({"allows": lambda position, move: None}, "must return True or False"),
    ],
)
def test_other_faults_are_shown_too(hooks, message):
    run = simlib.dry_run(croc.Rules(house=[rule_with(**hooks)]))
    assert message in str(run)
    assert message in page_of(run).text


def test_a_users_words_stay_text():
    def ask(position):
        return position.replace(bonus=len(simlib.choose("<script>1</script>", ["<b>", "<img src=x>"])))

    page = page_of(simlib.dry_run(croc.Rules(house=[rule_with(before_move=ask)])))
    assert not page.script
    assert "<img src=x>" in page.text


def test_it_needs_a_typed_rule():
    with pytest.raises(ValueError, match="typed rule"):
        simlib.dry_run(croc.Rules())
