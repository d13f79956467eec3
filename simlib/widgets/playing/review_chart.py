"""A review's chart as SVG, which follows the page's colours and stays legible on a narrow one."""

from collections.abc import Collection, Sequence
from math import ceil, floor

import pandas as pd
from matplotlib.ticker import MaxNLocator

from simlib.core.game.game import game_named, rules_from
from simlib.svg import Content, Markup, Point, canvas, path, tag, text, through

_WIDTH, _HEIGHT = 300, 170
_LEFT, _RIGHT, _TOP, _BOTTOM = 40, 290, 10, 132
_COLOURS = ("#2b8fd6", "#e06a1b", "#1ba784", "#c770a5")  # They show on white and on black.
_DASHES = (None, "7 4", "2 4", "9 4 2 4")


def review_chart(table: pd.DataFrame, names: Sequence[str], costliest: Collection[int]) -> Content:
    """A panel for the chance after each move, and one for the expected points if the game has any.

    `costliest` are rows of the table. A turn with a question has several.
    """
    aim = game_named(table.attrs["game"]).aim(rules_from(table.attrs), table.attrs.get("goal"))
    panels = [_panel(table, "chance", f"Chance of {aim}", (0, 1), ".0%", costliest)]
    if "points" in table and table.points.notna().all():  # `planner` estimates none.
        span = min(0, 2 * floor(table.points.min() / 2)), max(10, 2 * ceil(table.points.max() / 2 - 1e-6))
        panels.append(_panel(table, "points", "Expected score", span, ".0f", costliest))
    legend = [
        tag("span", canvas((0, 0, 36, 12), "", _line([(2, 6), (34, 6)], seat)), name)
        for seat, name in enumerate(names if len(names) > 1 else ())
    ]
    exact = table.turn[table.exact]
    if len(exact) in (0, len(table)):
        note = "All chances are exact." if len(exact) else "All values are estimates."
    else:
        note = f"Chances are exact from turn {exact.min()}, and estimated before."
    notes = [
        note,
        "× marks the costliest moves." if costliest else "",
        *(f"{n}." for n in set(table.get("note", ())) if n),
    ]
    return [panels, tag("p", legend, " ".join(notes))]


def _line(points: Sequence[Point], seat: int) -> Markup:
    return path(through(points), stroke=_COLOURS[seat], stroke_width=2, stroke_dasharray=_DASHES[seat])


def _panel(
    table: pd.DataFrame, column: str, title: str, span: tuple[int, int], form: str, costliest: Collection[int]
) -> Markup:
    last, (low, top) = max(table.turn.max(), 2), span

    def point(turn: float, value: float) -> Point:
        across, up = (turn - 1) / (last - 1), (value - low) / (top - low)
        return _LEFT + (_RIGHT - _LEFT) * across, _BOTTOM - (_BOTTOM - _TOP) * up

    parts: list[Content] = [text((_LEFT + _RIGHT) / 2, _HEIGHT - 8, "Turn", 12, "currentColor")]
    for value in (low, (low + top) / 2, top):
        parts.append(
            path(through([point(1, value), point(last, value)]), stroke="currentColor", opacity=0.25)
        )
        parts.append(
            text(_LEFT - 4, point(1, value)[1], format(value, form), 12, "currentColor", text_anchor="end")
        )
    ticks = MaxNLocator(5, integer=True, steps=[1, 2, 5, 10]).tick_values(1, last)
    parts += [
        text(point(turn, 0)[0], _BOTTOM + 13, f"{turn:.0f}", 12, "currentColor")
        for turn in ticks
        if 1 <= turn <= last
    ]
    for seat, rows in table.groupby("seat"):
        parts.append(_line(list(map(point, rows.turn, rows[column])), seat))
    marked = table[table.index.isin(costliest)]
    for x, y in map(point, marked.turn, marked[column]):
        parts.append(
            path(f"M{x - 4:.1f},{y - 4:.1f} l8,8 m0,-8 l-8,8", stroke="currentColor", stroke_width=2.5)
        )
    return tag(
        "figure", tag("figcaption", title), canvas((0, 0, _WIDTH, _HEIGHT), f"{title}, by turn", parts)
    )
