"""Long titles and long names of set-ups, which must stay whole and on the page."""

from itertools import combinations

import pytest
from matplotlib.text import Text

import simlib
from simlib import charts, study
from simlib import crocodile_hop as croc
from simlib import summ_herum as summ
from simlib.charts.settings import chart_settings

LONG = (
    "runner; players 2; experienced; board hungry; drops 2; head start (0, 1); captured to hideout; one way"
)
NAMES = [f"{LONG}; catch up 1", f"{LONG}; {LONG}", "W" * 80]
TITLE = "WHO WINS WHEN MUMMY AND THE WOMEN OF WOMBWELL MOW DOWN WOMBATS " * 3
CHARTS = [
    (croc, study.score_shares, charts.scores),
    (croc, study.verdict_shares, charts.verdicts),
    (croc, study.frog_fates, charts.fates),
    (croc, study.losses_by_turn, charts.losses),
    (summ, study.capture_counts, charts.captures),
    (summ, study.lengths, charts.length),
    (summ, study.measured, charts.seats),
    (summ, study.measured, charts.side_by_side),
    (summ, study.effects, charts.changes),
]


def long_chart(game, tally, draw):
    games = simlib.simulate(game.Rules(), "random", games=50)
    return draw(tally(dict.fromkeys(NAMES, games)), title=TITLE)


def wordy_boxes(figure, dpi=100):
    """Return where each text that holds words is drawn. The ticks' numbers are left out."""
    figure.render()
    figure.set_dpi(dpi)
    with chart_settings():
        figure.draw_without_rendering()
        texts = [text for text in figure.findobj(Text) if text.get_visible() and len(text.get_text()) > 12]
        return [(text.get_text(), text.get_window_extent()) for text in texts]


def assert_readable(figure):
    for dpi in (100, 110, 150):  # In the explorer, in a notebook and in a file. Letters snap to pixels.
        boxes = wordy_boxes(figure, dpi)
        assert [text for text, box in boxes if figure.bbox.count_contains(box.corners()) < 4] == []
        assert [(a, b) for (a, one), (b, other) in combinations(boxes, 2) if one.overlaps(other)] == []
    assert all(axes.bbox.height > 0.5 * figure.dpi for axes in figure.axes)


@pytest.mark.parametrize(("game", "tally", "draw"), CHARTS, ids=[draw.__name__ for *_, draw in CHARTS])
@pytest.mark.slow
def test_long_words_are_whole_on_the_page_and_clear_of_each_other(game, tally, draw):
    figure = long_chart(game, tally, draw)
    assert_readable(figure)
    shown = "".join("".join(text.split()) for text, _ in wordy_boxes(figure))
    assert all("".join(words.split()) in shown for words in (TITLE, *NAMES))


@pytest.mark.parametrize("draw", [charts.sweep_lines, charts.heat_map])
def test_a_sweeps_charts_have_room_for_a_long_label(draw):
    measure = simlib.Measure(TITLE[:80], lambda games: games.turns)
    vary = {"players": [2, 3], "drops": [1, 2]}
    assert_readable(
        draw(simlib.sweep(summ.Rules(), "random", vary, games=20, measures={"long": measure}), "long")
    )


def test_one_minute_and_one_second_are_singular():
    table = study.lengths({"random": simlib.simulate(summ.Rules(), "random", games=50)})
    texts = {text.get_text() for text in charts.length(table, 1, limit=1).findobj(Text)}
    assert {"1 minute", "Minutes, at 1 second a turn"} <= texts
