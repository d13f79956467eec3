"""The whole report in Markdown."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import partial
from typing import Any

from simlib.games import GAMES
from simlib.report.contents import ADVICE, FINDINGS, PICTURED, experiments_in, parts_of, questions_of
from simlib.report.questions import Picture, Question
from simlib.report.tables import NoAnswer, Tables
from simlib.report.variant.change import variant_measures
from simlib.report.variant.pair import comparison, on_boards, random_answers
from simlib.report.words import grid, percent, plain
from simlib.summ_herum import plausible_boards

_INTRODUCTIONS = {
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
_BOARDS = (
    "We use the one called *{board}*, and try each finding on {count} plausible boards. The one published"
    " review, at reich-der-spiele.de, says that the game drags and that the frog catches a bee nearly every"
    " time he wakes. Our board *hungry* is closer to that than *reference* is."
)
_PLAYTEST = "**Try it at a real table first.** Our players are models, and no child was measured."
_PLAYERS = {
    "crocodile_hop": {
        "Random player": ("random", "Makes any legal move."),
        "Beginner": ("greedy", "Loses no frog in this turn if that can be helped, and looks no further."),
        "Careful player": ("careful", "Keeps five rules of thumb."),
        "Coached player": ("coached", "Follows our card on how to win."),
        "Expert": ("expert", "Has learnt from a great many games, and plays for a perfect score."),
        "Clairvoyant": ("clairvoyant", "Cheats by seeing the piles, which shows what the hidden tiles cost."),
    },
    "summ_herum": {
        "Child": (
            "child",
            "Heads for the blossom and ignores the frog, but makes any move at all in {slip} of turns.",
        ),
        "Racer": ("runner", "Always heads for the blossom."),
        "Careful player": ("careful", "Uses hideouts, and keeps out of the tongue's reach."),
        "Expert": ("expert", "Weighs the chances of winning after every move."),
    },
}
_LEARNER = {"Learner": ("planner", "Looks ahead through the typed rule, and has learnt to use it.")}
_LIMITS = (
    (
        "The intervals cover the luck of sampling. They do not cover our readings of the rules, our players"
        " or the board."
    ),
    "Among so many 95% intervals, about one in twenty misses its true value.",
    (
        "Our players stand in for people. None was fitted to real play, and the seconds a turn are an"
        " assumption."
    ),
    "Numbers from 10 up are rounded to whole ones. Intervals are rounded outwards.",
    (
        "Each figure's footnote gives its games and seed. The tables in the folder `data` hold every number,"
        " with its rules."
    ),
)


def report_title(t: Tables) -> str:
    return (
        f"A variant of {GAMES[t.variant.game].title}"
        if t.variant
        else "The balance of Crocodile Hop and Summ herum"
    )


def report_text(t: Tables, about: dict[str, Any]) -> str:
    parts = [f"# {report_title(t)}", *first_page(t)]
    games = {game.title: name for name, game in GAMES.items()}
    parts += _players(t, t.variant.game) if t.variant else []
    for heading, questions in parts_of(t).items():
        parts.append(f"## {heading}")
        if game := games.get(heading):
            parts += _players(t, game)
        for question in questions:
            parts += _section(t, question)
    if skipped := [f"- `{name}`: {plain(why)}." for name, why in about["skipped"].items() if not t.variant]:
        parts += ["## Experiments that were left out", "\n".join(skipped)]
    size = (
        "the full study" if about["scale"] == 1 else f"a study at {100 * about['scale']:g}% of the full size"
    )
    made = f"This is {size}, on seed {about['seed']}, written by `simlib report` {plain(about['version'])}."
    parts += ["## Limits", "\n".join(f"- {limit}" for limit in (*_LIMITS, made))]
    return "\n\n".join(filter(None, parts)) + "\n"


def first_page(t: Tables) -> list[str]:
    if not (variant := t.variant):
        findings, advice = _bullets(t, FINDINGS), _bullets(t, [*ADVICE, lambda _: _PLAYTEST])
        hop, race = _INTRODUCTIONS.values()
        race += " " + _BOARDS.format(board=plain(t.board.name), count=len(plausible_boards()))
        return [_both_games(t), hop, race, "## What we found", findings, "## What to change", advice]
    played = [t(name) for name in experiments_in(parts_of(t)) if name in t]
    boards = on_boards(t, t(variant_measures)) if variant_measures in t else ""
    caveat = "Only the learner plans for a typed house rule. Our other players keep to it, and ignore it."
    return [
        _INTRODUCTIONS[variant.game],
        f"{comparison(t)} {boards}".strip(),
        *(f"**{plain(name)}:** {plain(words)}" for name, words in variant.typed.items() if words),
        "## What we found",
        _bullets(t, [partial(_finding, question) for question in questions_of(t).values()]),
        caveat if variant.typed else "",
        random_answers(*played),
    ]


def _image(question: Question, number: int, picture: Picture) -> str:
    return f"![{plain(picture.alt_text)}](figures/{question.name}_{number}.svg)"


def _both_games(t: Tables) -> str:
    pictures = {question: question.answer(t).pictures[0] for question in PICTURED}
    images = [_image(question, 1, picture) for question, picture in pictures.items()]
    return grid([picture.caption for picture in pictures.values()], [images])


def _finding(question: Question, t: Tables) -> str:
    if not (finding := question.answer(t).finding):
        raise NoAnswer
    return f"{plain(finding)}."


def _bullets(t: Tables, headlines: Iterable[Callable[[Tables], str]]) -> str:
    lines = []
    for headline in headlines:
        with suppress(NoAnswer):  # Its section says why.
            lines.append(f"- {headline(t)}")
    return "\n".join(lines)


def _players(t: Tables, game: str) -> list[str]:
    players = _PLAYERS[game] | (_LEARNER if t.variant and t.variant.typed else {})
    rows = [
        [kind, words.format(slip=percent(t.slip)), f"`{name}`"] for kind, (name, words) in players.items()
    ]
    return [
        (
            "A computer played every game, as these kinds of player. Lines in the figures and brackets in the"
            " tables are 95% intervals."
        ),
        grid(["Kind of player", "How it plays", "In the library"], rows),
    ]


def _section(t: Tables, question: Question) -> list[str]:
    name, heading = question.name, f"### {question.text}"
    try:
        answer = question.answer(t)
    except NoAnswer as why:
        is_other_games = t.variant and t.variant.game == "crocodile_hop"
        return [] if is_other_games else [heading, str(why)]
    # A figure's title is the finding, so the words go on from there.
    body = [f"![{plain(answer.finding)}](figures/{name}.png)", answer.words] if answer.draw else [answer.text]
    for number, picture in enumerate(() if question in PICTURED else answer.pictures, 1):
        body += [picture.caption, _image(question, number, picture)]
    return [heading, *body]
