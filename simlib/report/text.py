"""The whole report in Markdown. Most functions here return a list of paragraphs."""

from collections.abc import Callable, Iterable
from contextlib import suppress

from simlib.games import GAMES
from simlib.report.contents import (
    ADVICE,
    HEADLINES,
    PICTURED_ON_FIRST_PAGE,
    experiments_in,
    report_parts,
    sections_of,
)
from simlib.report.manifest import Manifest
from simlib.report.markdown import bullet_list, escape, markdown_table
from simlib.report.rows import NoAnswer
from simlib.report.sections import Picture, Section
from simlib.report.tables import Tables, Variant
from simlib.report.variant.change import variant_measures
from simlib.report.variant.pair import comparison, on_boards, random_answers
from simlib.report.words import percent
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
_ON_BOARDS = (
    "We use the one called *{board}*, and try each finding on {count} plausible boards. The one published"
    " review, at reich-der-spiele.de, says that the game drags and that the frog catches a bee nearly every"
    " time he wakes. Our board *hungry* is closer to that than *reference* is."
)
_PLAYTEST_ADVICE = "**Try it at a real table first.** Our players are models, and no child was measured."

# Each kind of player has the name of its strategy, and a description.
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


def report_title(tables: Tables) -> str:
    if tables.variant:
        return f"A variant of {GAMES[tables.variant.game].title}"
    return "The balance of Crocodile Hop and Summ herum"


def report_text(tables: Tables, manifest: Manifest) -> str:
    paragraphs = [f"# {report_title(tables)}", *first_page(tables)]
    if tables.variant:
        paragraphs += _kinds_of_player(tables, tables.variant.game)

    games_by_title = {game.title: name for name, game in GAMES.items()}
    for heading, sections in report_parts(tables).items():
        paragraphs.append(f"## {heading}")
        if heading in games_by_title:
            paragraphs += _kinds_of_player(tables, games_by_title[heading])
        for section in sections:
            paragraphs += _section_text(tables, section)

    skipped = [f"`{name}`: {escape(reason)}." for name, reason in manifest["skipped"].items()]
    if skipped and not tables.variant:
        paragraphs += ["## Experiments that were left out", bullet_list(skipped)]
    paragraphs += ["## Limits", bullet_list([*_LIMITS, _describe_run(manifest)])]
    return "\n\n".join(paragraph for paragraph in paragraphs if paragraph) + "\n"


def _describe_run(manifest: Manifest) -> str:
    scale = manifest["scale"]
    size = "the full study" if scale == 1 else f"a study at {100 * scale:g}% of the full size"
    version = escape(manifest["version"])
    return f"This is {size}, on seed {manifest['seed']}, written by `simlib report` {version}."


def first_page(tables: Tables) -> list[str]:
    if tables.variant:
        return _first_page_of_variant(tables, tables.variant)
    findings = _write_bullets(tables, HEADLINES)
    advice = [*_write_bullets(tables, ADVICE), _PLAYTEST_ADVICE]
    on_our_boards = _ON_BOARDS.format(board=escape(tables.board.name), count=len(plausible_boards()))
    return [
        _pictures_of_both_games(tables),
        _INTRODUCTIONS["crocodile_hop"],
        f"{_INTRODUCTIONS['summ_herum']} {on_our_boards}",
        "## What we found",
        bullet_list(findings),
        "## What to change",
        bullet_list(advice),
    ]


def _first_page_of_variant(tables: Tables, variant: Variant) -> list[str]:
    results = [tables(name) for name in experiments_in(report_parts(tables)) if name in tables]
    boards = on_boards(tables, tables(variant_measures)) if variant_measures in tables else ""
    typed_rules = [f"**{escape(name)}:** {escape(words)}" for name, words in variant.typed.items() if words]
    caveat = "Only the learner plans for a typed house rule. Our other players keep to it, and ignore it."
    return [
        _INTRODUCTIONS[variant.game],
        f"{comparison(tables)} {boards}".strip(),
        *typed_rules,
        "## What we found",
        bullet_list(_findings_of_sections(tables)),
        caveat if variant.typed else "",
        random_answers(*results),
    ]


def _write_bullets(tables: Tables, writers: Iterable[Callable[[Tables], str]]) -> list[str]:
    """Return what each of these functions has to say."""
    bullets = []
    for write in writers:
        with suppress(NoAnswer):  # Its section says why there is none.
            bullets.append(write(tables))
    return bullets


def _findings_of_sections(tables: Tables) -> list[str]:
    findings = []
    for section in sections_of(tables).values():
        with suppress(NoAnswer):  # The section says why there is none.
            findings.append(section.answer(tables).finding)
    return [f"{escape(finding)}." for finding in findings if finding]


def _pictures_of_both_games(tables: Tables) -> str:
    captions = []
    images = []
    for section in PICTURED_ON_FIRST_PAGE:
        picture = section.answer(tables).pictures[0]
        captions.append(picture.caption)
        images.append(_image_link(section, 1, picture))
    return markdown_table(captions, [images])


def _image_link(section: Section, number: int, picture: Picture) -> str:
    return f"![{escape(picture.alt_text)}](figures/{section.name}_{number}.svg)"


def _kinds_of_player(tables: Tables, game: str) -> list[str]:
    players = _PLAYERS[game]
    if tables.variant and tables.variant.typed:
        players = players | _LEARNER
    rows = [
        [kind, description.format(slip=percent(tables.slip)), f"`{strategy}`"]
        for kind, (strategy, description) in players.items()
    ]
    introduction = (
        "A computer played every game, as these kinds of player. Lines in the figures and brackets in the"
        " tables are 95% intervals."
    )
    return [introduction, markdown_table(["Kind of player", "How it plays", "In the library"], rows)]


def _section_text(tables: Tables, section: Section) -> list[str]:
    heading = f"### {section.question}"
    try:
        answer = section.answer(tables)
    except NoAnswer as reason:
        if tables.variant and tables.variant.game == "crocodile_hop":
            return []  # The section is one of those that only Summ herum can answer.
        return [heading, str(reason)]

    paragraphs = [heading]
    if answer.draw:  # The figure's title is the finding, so the text goes on from there.
        paragraphs += [f"![{escape(answer.finding)}](figures/{section.name}.png)", answer.explanation]
    else:
        paragraphs.append(answer.text)
    if section not in PICTURED_ON_FIRST_PAGE:
        for number, picture in enumerate(answer.pictures, 1):
            paragraphs += [picture.caption, _image_link(section, number, picture)]
    return paragraphs
