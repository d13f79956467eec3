"""The report's first page: what the games are, what we found, and what to change."""

from collections.abc import Callable, Iterable
from functools import partial

from simlib.experiments.plan import PATIENCE
from simlib.report import family, least_change
from simlib.report.best_play import best_play
from simlib.report.redesigns import levels
from simlib.report.sections import Write, sections_of
from simlib.report.summ_herum import length_in_words, of_four
from simlib.report.tables import MOST_UNFINISHED, NoAnswer, Tables, by_side, side
from simlib.report.words import listing, percent, plain
from simlib.study.bounds import VARIANTS
from simlib.study.phrases import counted

GAMES = {
    "crocodile_hop": (
        "**Crocodile Hop** is a solitaire by Tim Schutz. Four frogs, worth 10 points together, hop between"
        " lily pads while a crocodile eats one pad a turn. Keeping 9 points is a win, and all 10 a perfect"
        " game."
    ),
    "summ_herum": (
        "**Summ herum** is a dice race for two to four children, published by HABA. Bees fly round a ring to"
        " fetch three drops of honey, and a frog's tongue sends them home. Its rulebook shows neither the"
        " board nor the dice, so **our board is a reconstruction**."
    ),
}


def _skill(t: Tables) -> str:
    beginner, careful, expert = (
        percent(t.at("hop_measures", name, "win")) for name in ("greedy", "careful", "expert")
    )
    verdict = by_side(
        t.at("hop_skill", "careful", "win"),
        "rewards skill",
        "punishes thought",
        "shows no clear reward for skill",
    )
    return (
        f"**Crocodile Hop {verdict}.** A beginner wins {beginner} of games, a careful player {careful} and an"
        f" expert {expert}."
    )


def _luck(t: Tables) -> str:
    standard, thrill = (percent(best_play(t, variant)) for variant in VARIANTS)
    return (
        f"**Even best play needs luck.** It saves all four frogs in {standard} of games, and in {thrill} of"
        " the rulebook's thrill seeker variant."
    )


def _unfinished(t: Tables) -> str:
    if t.unfinished <= MOST_UNFINISHED:
        raise NoAnswer("Nearly every game ended.")
    return (
        f"**Summ herum does not always end on this board.** Up to {percent(t.unfinished)} of games reached"
        " the turn limit, so most questions about it have no answer here."
    )


def _length(t: Tables) -> str:
    here, everywhere = (
        t.row("race_measures", "child", "median_turns", players=4),
        family.spread(t, "child_turns"),
    )
    is_long_here = t.minutes(here.low) > PATIENCE
    is_long = is_long_here and family.survives(t, "child_turns")
    finding = (
        "Summ herum is too long for four small children"
        if is_long
        else "Summ herum's length depends on its board"
    )
    return (
        f"**{finding}.** Four children typically need {length_in_words(t, here)} minutes on our board, and"
        f" {everywhere} on the plausible ones. We assume that they will give it {PATIENCE}."
    )


def _frog(t: Tables) -> str:
    return (
        "**How hungry the frog is depends on the board.** Among four racers he captures on"
        f" {percent(of_four(t, 'runner', 'capture_rate'))} of the rolls that wake him on ours. Over the"
        f" plausible boards it is {family.spread(t, 'capture_rate').rstrip(',')}."
    )


def _care(t: Tables) -> str:
    t.check_games_end()
    here = t.at("race_child", "careful", players=2)
    holds = side(here, 0.5) < 0 and family.survives(t, "child")
    return (
        f"**{'Summ herum is not only luck' if holds else 'Child against adult'}.** A"
        f" child beats a careful adult in {percent(here)} of games on our board, and in"
        f" {family.spread(t, 'child')} on the plausible ones."
    )


def _order(t: Tables) -> str:
    if not family.survives(t, "first_of_2"):
        raise NoAnswer("The games are too few to say.")
    words = (
        "**Starting tends to help.** Over the plausible boards the first of two players wins"
        f" {family.spread(t, 'first_of_2')} of games."
    )
    if family.survives(t, "orange_of_3"):
        words += (
            f" Colour counts too: among three, orange wins {family.spread(t, 'orange_of_3')}, where a fair"
            " share is 33%."
        )
    return words


def _levels(t: Tables) -> str:
    return (
        "**Give Crocodile Hop levels,** with the rulebook's game as normal. For easy, use"
        f" {levels(t)['easy']}. For hard, use the rulebook's thrill seeker variant."
    )


def _card(t: Tables) -> str:
    gain = t.at("hop_card", "coached", "win", rule=0)
    if side(gain) <= 0:
        raise NoAnswer("The games are too few to say.")
    return (
        "**Put our card on how to win in the box.** With its six rules a person can win"
        f" {percent(gain.second)} of games."
    )


def _shorten(t: Tables) -> str:
    if not least_change.recommended(t):
        fallback = least_change.sturdier(t, "The nearest is to play")
        return f"**No small change of rules mends Summ herum on this board.** {fallback}".strip()
    old, new = (float(t.row("race_least_change", role, "in_time").value) for role in ("standard", "least"))
    if least_change.is_rulebook(t, "least"):
        return (
            f"**Keep Summ herum's rules.** On this board four children finish {percent(new)} of games within"
            f" {PATIENCE} minutes."
        )
    met, boards, _ = least_change.boards_in_time(t, "least")
    return (
        f"**Play Summ herum with {least_change.design(t, 'least')}.** On our board four children then finish"
        f" {percent(new)} of games within {PATIENCE} minutes, against {percent(old)} now, and no table gets"
        f" clearly less fair. It works on {met} of {boards} plausible boards. {least_change.sturdier(t)}"
    ).strip()


def _handicap(t: Tables) -> str:
    role = least_change.recommended(t) or "standard"
    if not (found := least_change.handicap(t, role)).drops or abs(found.value - 0.5) > least_change.EVEN:
        raise NoAnswer("No head start makes an even match.")
    rules = (
        "With the rules that we recommend"
        if role == "least" and not least_change.is_rulebook(t, role)
        else "By the rulebook"
    )
    return (
        f"**Give a child {counted(int(found.drops), 'drop')} to start with against an adult.** {rules}, the"
        f" child then wins {percent(found)} of games on our board, and"
        f" {least_change.handicap_spread(t, found)} on the plausible ones."
    )


def _playtest(t: Tables) -> str:
    return (
        "**Try it at a real table first.** Our players are models, and no child was measured. The project"
        " prints a kit for any of these rules, and checks your notes against the model."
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
    return _bullets(t, (_skill, _luck, _unfinished, _length, _frog, _care, _order))


def first_page(t: Tables) -> list[str]:
    if not t.variant:
        advice = _bullets(t, (_levels, _card, _shorten, _handicap, _playtest))
        return [*GAMES.values(), "## What we found", findings(t), "## What to change", advice]
    typed = [f"**{plain(name)}:** {plain(words)}" for name, words in t.variant.typed.items() if words]
    caveat = (
        "Our players keep to a typed house rule, but do not plan for it. A person might do better."
        if t.variant.typed
        else ""
    )
    headlines = [partial(_headline, each.answer) for each in sections_of(t).values() if each.has_figure]
    return [
        GAMES[t.variant.game],
        f"The variant has {plain(listing(t.variant.changes, 'the same rules as the standard game'))}."
        + (
            f" Both games are for {counted(t.variant.players, 'player')} here."
            if t.variant.players > 1
            else ""
        ),
        *typed,
        "## What we found",
        _bullets(t, headlines),
        caveat,
    ]


def _headline(answer: Write, t: Tables) -> str:
    return f"{plain(answer(t).finding)}."
