"""A review's chart. It is SVG, so that it follows the page's colours and stays legible on a narrow page."""

from collections.abc import Collection, Sequence
from math import ceil, floor
from typing import NamedTuple

import pandas as pd
from matplotlib.ticker import MaxNLocator

from simlib.core.game.game import game_named, rules_from_setup
from simlib.svg import Content, Markup, Point, canvas, line_through, path, tag, text

# These are the size of a plot, and the edges of the area inside its axes.
_WIDTH, _HEIGHT = 300, 170
_LEFT, _RIGHT = 40, 290
_TOP, _BOTTOM = 10, 132

_FONT_SIZE = 12
_INK = "currentColor"  # This is the colour of the page's text.
_SEAT_COLOURS = ("#2b8fd6", "#e06a1b", "#1ba784", "#c770a5")  # They show on white and on black.
_SEAT_DASHES = (None, "7 4", "2 4", "9 4 2 4")


class _Axes(NamedTuple):
    """The ranges of a plot. Its turns start at 1."""

    last_turn: int
    lowest: int
    highest: int
    value_format: str

    def point(self, turn: float, value: float) -> Point:
        """Return where a value is drawn."""
        share_across = (turn - 1) / (self.last_turn - 1)
        share_up = (value - self.lowest) / (self.highest - self.lowest)
        return _LEFT + (_RIGHT - _LEFT) * share_across, _BOTTOM - (_BOTTOM - _TOP) * share_up


def review_chart(table: pd.DataFrame, names: Sequence[str], costliest_rows: Collection[int]) -> Content:
    """Return a plot of the chance after each move, and one of the expected points if the game has any.

    The costliest moves are given by row and not by turn, since a turn with a question has several rows.
    """
    aim = game_named(table.attrs["game"]).aim(rules_from_setup(table.attrs), table.attrs.get("goal"))
    last_turn = max(table.turn.max(), 2)
    plots = [_plot(table, "chance", f"Chance of {aim}", _Axes(last_turn, 0, 1, ".0%"), costliest_rows)]
    if "points" in table and table.points.notna().all():  # `planner` estimates no points.
        # The axis covers at least 0 to 10. Its ends are even, so that its middle is a whole number.
        lowest = min(0, 2 * floor(table.points.min() / 2))
        highest = max(10, 2 * ceil(table.points.max() / 2 - 1e-6))
        axes = _Axes(last_turn, lowest, highest, ".0f")
        plots.append(_plot(table, "points", "Expected score", axes, costliest_rows))
    return [plots, tag("p", _legend(names), _footnote(table, bool(costliest_rows)))]


def _plot(table: pd.DataFrame, column: str, title: str, axes: _Axes, marked_rows: Collection[int]) -> Markup:
    """Return a figure with a line for each seat, and a cross on each marked row."""
    parts = _draw_axes(axes)
    for seat, rows in table.groupby("seat"):
        parts.append(_seat_line(list(map(axes.point, rows.turn, rows[column])), seat))
    marked = table[table.index.isin(marked_rows)]
    for x, y in map(axes.point, marked.turn, marked[column]):
        parts.append(path(f"M{x - 4:.1f},{y - 4:.1f} l8,8 m0,-8 l-8,8", stroke=_INK, stroke_width=2.5))
    picture = canvas((0, 0, _WIDTH, _HEIGHT), f"{title}, by turn", parts)
    return tag("figure", tag("figcaption", title), picture)


def _draw_axes(axes: _Axes) -> list[Content]:
    """Return three labelled grid lines, and the numbers of the turns below them."""
    parts: list[Content] = [text((_LEFT + _RIGHT) / 2, _HEIGHT - 8, "Turn", _FONT_SIZE, _INK)]
    for value in (axes.lowest, (axes.lowest + axes.highest) / 2, axes.highest):
        left_end = axes.point(1, value)
        right_end = axes.point(axes.last_turn, value)
        parts.append(path(line_through([left_end, right_end]), stroke=_INK, opacity=0.25))
        _, y = left_end
        parts.append(
            text(_LEFT - 4, y, format(value, axes.value_format), _FONT_SIZE, _INK, text_anchor="end")
        )
    for turn in MaxNLocator(5, integer=True, steps=[1, 2, 5, 10]).tick_values(1, axes.last_turn):
        if 1 <= turn <= axes.last_turn:
            x, _ = axes.point(turn, 0)
            parts.append(text(x, _BOTTOM + 13, f"{turn:.0f}", _FONT_SIZE, _INK))
    return parts


def _seat_line(points: Sequence[Point], seat: int) -> Markup:
    return path(
        line_through(points), stroke=_SEAT_COLOURS[seat], stroke_width=2, stroke_dasharray=_SEAT_DASHES[seat]
    )


def _legend(names: Sequence[str]) -> Content:
    """Return a sample of each seat's line beside its name. A single seat needs none."""
    if len(names) < 2:
        return None
    entries = []
    for seat, name in enumerate(names):
        sample = canvas((0, 0, 36, 12), "", _seat_line([(2, 6), (34, 6)], seat))
        entries.append(tag("span", sample, name))
    return entries


def _footnote(table: pd.DataFrame, has_crosses: bool) -> str:
    """Say which values are exact, what the crosses mean, and whatever the review itself notes."""
    exact_turns = table.turn[table.exact]
    if exact_turns.empty:
        exactness = "All values are estimates."
    elif len(exact_turns) == len(table):
        exactness = "All chances are exact."
    else:
        exactness = f"Chances are exact from turn {exact_turns.min()}, and estimated before."
    crosses = "× marks the costliest moves." if has_crosses else ""
    notes = [f"{note}." for note in set(table.get("note", ())) if note]
    return " ".join([exactness, crosses, *notes])
