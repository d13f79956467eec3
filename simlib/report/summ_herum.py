"""What the study says about Summ herum's board, its length and its frog, and about changes of rule."""

import pandas as pd

from simlib import charts
from simlib.charts.boards import squares
from simlib.charts.estimates import bar_panels
from simlib.charts.marks import Scale, scale_of
from simlib.experiments.plan import PATIENCE
from simlib.experiments.summ_herum import LADDER
from simlib.games import SUMM_HERUM
from simlib.report.crocodile_hop import PAIRED, after_change, changes_named
from simlib.report.sections import RACE, Answer, Picture, sections_on
from simlib.report.tables import (
    CUT_OFF,
    Found,
    NoAnswer,
    Tables,
    by_order,
    by_side,
    side,
    sound,
    sound_rows,
)
from simlib.report.words import (
    about,
    amount,
    by_kind,
    kinds,
    listing,
    percent,
    plain,
    portion,
    sentence,
    several,
)
from simlib.study.phrases import counted, spelt
from simlib.summ_herum import Board, Rules
from simlib.svg import drawing_of

section = sections_on(SUMM_HERUM, RACE)


def of_four(t: Tables, strategy: str, measure: str) -> Found:
    return t.at("race_measures", strategy, measure, players=4)


def tables_of(table: pd.DataFrame) -> pd.Series:
    return table.players.map(lambda players: sentence(counted(players, "player")))


def board_in_words(board: Board) -> str:
    black = board.frog_die.count("black")
    return (
        f"It has a ring of {board.squares} squares with"
        f" {counted(len(board.hideouts), 'hideout')}{' beside the track' if board.pockets else ''}. The bees'"
        f" die is numbered {listing(map(str, board.pips))}, and the frog sleeps on"
        f" {spelt(black) if black else 'none'} of its {counted(len(board.frog_die), 'face')}."
    )


@section("What is the board like?", figure=False)
def race_board(t: Tables) -> Answer:
    caption = (
        "Each colour flies from its hive to its blossom. Bushes are hideouts. The frog's tongue sweeps "
        "clockwise to the next symbol of the colour that is rolled."
    )
    return Answer(
        "The board is a reconstruction",
        "The rulebook shows neither the board nor the dice, so every number in this part is for the board"
        f" called {plain(t.board.name)}, unless it says otherwise. {board_in_words(t.board)}",
        pictures=[Picture(caption, drawing_of(t.board), f"The board, a ring of {t.board.squares} squares")],
    )


def length_in_words(t: Tables, turns: Found) -> str:
    """A quantile that lies among games that did not end has only a low end."""
    return amount(turns, t.minutes(1), "about ")


@section("How long is a game?")
def race_length(t: Tables) -> Answer:
    def length(name: str, players: int, measure: str = "median_turns") -> str:
        found = t.row("race_measures", name, measure, players=players)
        return length_in_words(t, found) if found.value > 0 or found.low > 0 else "an unknown number of"

    stuck = (
        f" Up to {percent(t.unfinished)} of games reached the turn limit, and did not end."
        if t.unfinished
        else ""
    )
    return Answer(
        f"Four children typically need {length('child', 4)} minutes",
        f"Half of their games are longer, and one in twenty passes {length('child', 4, 'long_turns')}"
        f" minutes. Three children need {length('child', 3)} minutes, two children {length('child', 2)}, and"
        f" four careful players {length('careful', 4)}.{stuck} Both the {t.seconds_a_turn:g} seconds a turn"
        f" and the {PATIENCE} minutes that a young child will give a game are our assumptions.",
        lambda title: charts.length(
            by_kind(t("race_lengths")), t.seconds_a_turn, limit=PATIENCE, title=title
        ),
    )


@section("How often does the frog capture a bee?")
def race_captures(t: Tables) -> Answer:
    children, racers, careful = (t.row("race_measures", name, "captures", players=4) for name in LADDER[:3])
    rate = t.row("race_measures", "child", "captures_per_turn", players=4)
    return Answer(
        f"On this board the frog catches {amount(children, roughly='about ')} bees in a game of"
        " four children",
        f"That is a capture in {portion(rate)} of their turns. Four"
        f" racers lose {amount(racers)} bees, and four careful players {amount(careful)}.",
        lambda title: charts.captures(by_kind(t("race_captures")), title=title),
    )


@section("How does that depend on skill and on the number of players?")
def race_rates(t: Tables) -> Answer:
    two, four = (t.at("race_measures", "runner", "capture_rate", players=n) for n in (2, 4))
    table = t("race_measures", measure="capture_rate")
    return Answer(
        by_order(
            four,
            two,
            "The more players, the more often the frog catches something",
            "The more players, the less often the frog catches something",
            "The frog does about as well at any table",
        ),
        f"Among four racers he captures on {percent(four)} of the rolls that wake him, and between two on"
        f" {percent(two)}. Among four experts it is {percent(of_four(t, 'expert', 'capture_rate'))}. Of the"
        f" bees that four racers lose, {percent(of_four(t, 'runner', 'fresh_captures'))} have only just left"
        " the hive.",
        lambda title: bar_panels(
            table.assign(label=kinds(table), panel=tables_of(table)), title, scale_of("capture_rate")
        ),
    )


@section("On which squares are bees captured?")
def race_squares(t: Tables) -> Answer:
    t.check_games_end()
    found = t("race_squares", series="runner").sort_values("value", ascending=False, kind="stable")
    worst = sound(next(found.itertuples()))
    level = found.square[found.high >= worst.low]  # The worst, and all that cannot be told from it.
    gates = found.value[found.square.isin(t.board.hives)].sum()
    exposed = set(range(t.board.squares)) - set(() if t.board.pockets else t.board.hideouts)
    return Answer(
        (
            "The squares outside the hives see the most captures"
            if level.isin(t.board.hives).all()
            else f"No square sees more than about {percent(worst)} of the captures"
        ),
        f"Among four racers, the squares outside the hives see {percent(gates)} of all captures. They make up"
        f" {percent(len(exposed & set(t.board.hives)) / len(exposed))} of the squares on which a bee is not"
        " safe.",
        lambda title: squares(by_kind(t("race_squares")), title),
    )


@section("What does the experienced variant change?")
def race_experienced(t: Tables) -> Answer:
    t.check_games_end()
    turns, captures = (t.at("race_experienced", "runner", measure) for measure in ("turns", "captures"))
    skill = t.at("race_experienced", "careful", "skill")
    table = after_change(sound_rows(t("race_experienced")))
    scales = {
        "turns": scale_of("turns"),
        "captures": scale_of("captures"),
        "skill": Scale("Wins against three racers (%)", True),
    }
    return Answer(
        f"The experienced variant is {by_side(turns, 'longer', 'shorter', 'about as long')}, with "
        f"{by_side(captures, 'more', 'fewer', 'about as many')} captures",
        "In this variant of the rulebook's, a player rolls both dice and then chooses whether the bee or the"
        f" frog moves first. Four racers' games go from {about(turns.first)} turns to {about(turns.second)},"
        f" and from {about(captures.first)} captures to {about(captures.second)}. A careful player among"
        f" racers wins {percent(skill.second)} of games, against {percent(skill.first)} in the standard"
        " game.",
        lambda title: bar_panels(
            table.assign(label=kinds(table), panel=table.measure), title, scales, PAIRED, "The standard game"
        ),
    )


@section("What do other changes of rule do?")
def race_rules(t: Tables) -> Answer:
    t.check_games_end()
    every = t("race_rules", measure="turns")
    every = every.assign(label=changes_named(every, Rules(board=t.board))).query("label != 'none'")
    endless = every.label[every.value.isna()].unique()
    table = every[~every.label.isin(endless)].sort_values("second", kind="stable")
    racers = list(table.query("series == 'runner'").itertuples())
    if not racers:
        raise NoAnswer(CUT_OFF)
    groups = {
        "Shorter by over a tenth": [row.label for row in racers if side(row, -row.first / 10) < 0],
        "Longer by over a tenth": [row.label for row in racers if side(row, row.first / 10) > 0],
        "Not known, since some games reach the turn limit": list(endless),
    }
    lines = "\n".join(f"- **{group}:** {'; '.join(names)}." for group, names in groups.items() if names)
    drawn = after_change(
        table.sort_values("series", key=lambda names: names.map(LADDER.index), kind="stable")
    )
    return Answer(
        f"One change of rule can take four racers from {about(racers[0].first)} turns to anywhere between "
        f"{about(racers[0].second)} and {about(racers[-1].second)}",
        lines,
        lambda title: bar_panels(
            drawn.assign(label=drawn.label.map(sentence), panel="Four " + drawn.series.map(several)),
            title,
            scale_of("turns"),
            PAIRED,
            "The rulebook's game",
        ),
    )
