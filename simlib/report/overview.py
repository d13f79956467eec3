"""The report's first screen: findings, and what to change."""

from collections.abc import Callable, Iterable

from simlib.experiments.family import CLAIMS
from simlib.experiments.searches import LEVELS
from simlib.report.best_play import best_range
from simlib.report.crocodile_hop import late_skill
from simlib.report.family import fragile, span
from simlib.report.summ_herum import of_four
from simlib.report.tables import (
    MOST_UNFINISHED,
    NoAnswer,
    Tables,
    by_side,
    change,
    listing,
    number,
    points,
    share,
    side,
)
from simlib.study.bounds import VARIANTS

PATIENCE = 15  # Minutes that we assume a young child will give a game.


def _skill(t: Tables) -> str:
    wins = [
        f"`{name}` {share(t.at('hop_measures', name, 'win'))}" for name in ("greedy", "careful", "expert")
    ]
    verdict = by_side(
        t.at("hop_skill", "careful", "win"),
        "rewards skill",
        "punishes thought",
        "shows no clear reward for skill",
    )
    return f"**Crocodile Hop {verdict}.** Wins: {listing(wins)}. {late_skill(t)[0]}."


def _luck(t: Tables) -> str:
    standard, thrill = (best_range(t, variant) for variant in VARIANTS)
    return (
        f"**Even best play needs luck.** It saves all four frogs in {standard} of games, and in {thrill} of "
        "thrill seeker's."
    )


def _thrill(t: Tables) -> str:
    found = t.at("hop_thrill", "careful", "win")
    verdict = by_side(found, "easier", "harder", "not clearly harder")
    return f"**Thrill seeker is {verdict}.** It changes `careful`'s wins by {points(found)}."


def _unfinished(t: Tables) -> str:
    if not t.unfinished:
        raise NoAnswer("Every game ended.")
    worst = max(t("race_measures", measure="unfinished").itertuples(), key=lambda row: row.value)
    left_out = " So nothing is said here of who wins." if t.unfinished > MOST_UNFINISHED else ""
    return (
        f"**Summ herum does not always end on this board.** Among {worst.players} `{worst.series}` players, "
        f"{share(worst)} of games reached the turn limit, and count as that many turns.{left_out}"
    )


def _length(t: Tables) -> str:
    usual, long = (of_four(t, "child", name) for name in ("median_turns", "long_turns"))
    limit = 60 * PATIENCE / t.seconds_a_turn
    verdict = by_side(usual, "runs past", "fits in", "takes about", limit)
    return (
        f"**Summ herum for four children {verdict} {PATIENCE} minutes.** At {t.seconds_a_turn:g} seconds a "
        f"turn the median is {t.minutes(usual)} minutes, and one game in twenty passes {t.minutes(long)}."
    )


def _frog(t: Tables) -> str:
    rate = of_four(t, "runner", "capture_rate")
    verdict = by_side(rate, "most", "under half", "about half", 0.5)
    return (
        f"**The frog captures on {verdict} of his waking rolls:** {share(rate)}, or "
        f"{number(of_four(t, 'runner', 'captures'))} bees a game, among four `runner`s."
    )


def _fairness(t: Tables) -> str:
    t.check_games_end()
    edge = t.at("race_fairness", "careful", "order", players=4, seat=0)
    text = (
        f"**Starting {by_side(edge, 'helps', 'hurts', 'makes no clear difference')}:** {points(edge)} over "
        "a fair share among four `careful` players."
    )
    if "race_exact" in t:
        text += (
            f" The first of two wins {t.at('race_exact', 'exact', variant='standard').value:.2%} under best "
            "play."
        )
    worst = max(t("race_fairness", series="careful", measure="both").itertuples(), key=lambda row: row.value)
    if side(worst) > 0:
        text += f" The largest edge is seat {worst.seat}'s with {worst.players} players, {points(worst)}."
    return text


def _child(t: Tables) -> str:
    t.check_games_end()
    found = t.at("race_child", "careful", players=2)
    verdict = by_side(found, "Care does not pay", "It is not only luck", "Skill is inside the noise", 0.5)
    return f"**{verdict}.** A model child beats one `careful` adult in {share(found)} of games."


def _boards(t: Tables) -> str:
    count = t("race_family", in_family=True).board.nunique()
    return (
        f"**{len(fragile(t))} of {len(CLAIMS)} findings flip with the board or the players.** Across "
        f"{count} plausible boards, four `runner`s need a median of "
        f"{span(t, 'median_turns', series='runner')} turns."
    )


def _levels(t: Tables) -> str:
    rows = [t.at("hop_levels", "after", level=level) for level in LEVELS]
    levels = [f"{row.level}{'' if row.met else ' (a near miss)'} with *{row.changes}*" for row in rows]
    return f"**Give Crocodile Hop levels:** {listing(levels)}."


def _card(t: Tables) -> str:
    gain = t.at("hop_card", "coached", "win", rule=0)
    wins = t.at("hop_variants", "coached", "win", variant="standard")
    return (
        f"**{by_side(gain, 'Print', 'Do not print', 'There is no clear need for')} the card on how to win.** "
        f"Its rules win {share(wins)} of games, which is {points(gain)} on `careful`'s."
    )


def _piles(t: Tables) -> str:
    found = t.at("hop_piles", "careful", "win", habit="keeps the piles even")
    verdict = by_side(found, "Keep", "Drop", "Do not stress")
    return (
        f"**{verdict} the rulebook's advice on even piles.** It changes `careful`'s wins by {points(found)}."
    )


def _shorten(t: Tables) -> str:
    old, new = (t.at("race_brisk", name, "median_turns") for name in ("before", "brisk"))
    fewer = t.at("race_rules", "runner", "turns", change="drops 2")
    if new.high >= old.low:
        return (
            f"**Keep this board.** Its median of {number(old)} turns is not clearly longer than `brisk`'s "
            f"{number(new)}."
        )
    house = ""
    if side(fewer) < 0 and t.unfinished <= MOST_UNFINISHED:
        house = f" With the board as it is, playing to two drops changes the mean by {change(fewer)} turns."
    return (
        f"**For a shorter Summ herum, use the board `brisk`:** a median of {number(new)} turns against "
        f"{number(old)}.{house}"
    )


def _starter(t: Tables) -> str:
    t.check_games_end()
    edge = t.at("race_fairness", "runner", "order", players=2, seat=0)
    advice = by_side(edge, "Let the youngest start", "Let the oldest start", "Anyone may start")
    return f"**{advice}.** Between two `runner`s, starting is worth {points(edge)}."


def _colours(t: Tables) -> str:
    t.check_games_end()
    rows = t("race_fairness", series="careful", measure="colour", players=3).sort_values("value")
    worst, _, best = rows.itertuples()
    if worst.high >= best.low:
        return "**With three players, any colour may start.** Their differences are inside the noise."
    return (
        f"**With three players, let colour {worst.colour} start.** Colour alone is worth {points(worst)} to "
        "it, "
        f"and {points(best)} to colour {best.colour}."
    )


def _bullets(t: Tables, writers: Iterable[Callable[[Tables], str]]) -> str:
    lines = []
    for write in writers:
        try:
            lines.append(f"- {write(t)}")
        except NoAnswer:  # Its section says why.
            continue
    return "\n".join(lines)


def findings(t: Tables) -> str:
    return _bullets(t, (_skill, _luck, _thrill, _unfinished, _length, _frog, _fairness, _child, _boards))


def recommendations(t: Tables) -> str:
    return _bullets(t, (_levels, _card, _piles, _shorten, _starter, _colours))
