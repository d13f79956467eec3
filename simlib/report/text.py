"""The whole report in Markdown."""

from simlib.core.rules.rules import Json
from simlib.games import GAMES
from simlib.report import overview
from simlib.report.sections import APPENDIX, CHANGES, HOP, RACE, VARIANT, Section, sections_of
from simlib.report.tables import NoAnswer, Tables
from simlib.report.words import grid, percent, plain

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


def report_text(t: Tables, about: dict[str, Json]) -> str:
    parts = [f"# {report_title(t)}", *overview.first_page(t)]
    for part in (VARIANT,) if t.variant else (HOP, RACE, CHANGES, APPENDIX):
        parts.append(f"## {part}")
        if game := t.variant.game if t.variant else {HOP: "crocodile_hop", RACE: "summ_herum"}.get(part):
            parts += _players(t, game)
        for name, section in sections_of(t).items():
            if section.part == part:
                parts += _section(t, name, section)
    if skipped := [f"- `{name}`: {plain(why)}." for name, why in about["skipped"].items() if not t.variant]:
        parts += ["## Experiments that were left out", "\n".join(skipped)]
    size = (
        "the full study" if about["scale"] == 1 else f"a study at {100 * about['scale']:g}% of the full size"
    )
    made = f"This is {size}, on seed {about['seed']}, written by `simlib report` {plain(about['version'])}."
    parts += ["## Limits", "\n".join(f"- {limit}" for limit in (*_LIMITS, made))]
    return "\n\n".join(filter(None, parts)) + "\n"


def _players(t: Tables, game: str) -> list[str]:
    rows = [
        [kind, words.format(slip=percent(t.slip)), f"`{name}`"]
        for kind, (name, words) in _PLAYERS[game].items()
    ]
    return [
        (
            "A computer played every game, as these kinds of player. Lines in the figures and brackets in the"
            " tables are 95% intervals."
        ),
        grid(["Kind of player", "How it plays", "In the library"], rows),
    ]


def _section(t: Tables, name: str, section: Section) -> list[str]:
    try:
        answer = section.answer(t)
    except NoAnswer as why:
        is_other_games = t.variant and t.variant.game == "crocodile_hop"
        return [] if is_other_games else [f"### {section.question}", str(why)]
    # A figure's title is the finding, so the words go on from there.
    body = [f"![{plain(answer.finding)}](figures/{name}.png)", answer.words] if answer.draw else [answer.text]
    for number, picture in enumerate(answer.pictures, 1):
        body += [picture.caption, f"![{plain(picture.alt_text)}](figures/{name}_{number}.svg)"]
    return [f"### {section.question}", *body]
