"""Which of Summ herum's findings survive a change of board."""

from statistics import NormalDist
from typing import NamedTuple

import pandas as pd

from simlib.charts.boards import family
from simlib.charts.marks import Scale
from simlib.core.measures.intervals import Z
from simlib.experiments.plan import PATIENCE
from simlib.games import SUMM_HERUM
from simlib.report.sections import APPENDIX, RACE, Answer, sections_on
from simlib.report.tables import NoAnswer, Tables, side, sound_rows
from simlib.report.words import about, by_kind, cell, grid, percent, sentence, source, span

section = sections_on(SUMM_HERUM, RACE)

DEFINITION = (
    "The plausible boards have rings of 20, 24 or 28 squares. They have 12 symbols for the tongue or 6, and a"
    " hideout on every second or third square, on the track or beside it. Two of them, reference and hungry,"
    " are our reconstructions, and those also appear with a sleepier frog and with lower rolls."
)
HOLDS, NEVER_REVERSED, VARIES, FALSE, UNSHOWN = VERDICTS = (
    "Holds on every board",
    "Holds on some boards, and is reversed on none",
    "Depends on the board or the players",
    "Is reversed on some boards, and holds on none",
    "Cannot be told from chance on any board",
)


class Claim(NamedTuple):
    """That a measure lies above `line`, or below it if `side` is -1."""

    words: str
    label: str
    line: float
    side: int = 1
    percent: bool = True


CLAIMS = {
    "child_turns": Claim(
        f"four children usually need over {PATIENCE} minutes",
        "Minutes for four children",
        PATIENCE,
        percent=False,
    ),
    "capture_rate": Claim("most rolls that wake the frog capture a bee", "Waking rolls that capture", 1 / 2),
    "gates": Claim(
        "the squares outside the hives see more captures than other open ones",
        "Extra captures outside a hive",
        0,
    ),
    "skill": Claim(
        "a careful player among three racers wins more than a fair share",
        "Wins of a careful player among racers",
        1 / 4,
    ),
    "child": Claim(
        "a child usually loses to a careful adult", "Wins of a child against a careful adult", 1 / 2, -1
    ),
    "comebacks": Claim(
        "the halfway leader of four wins more than a fair share", "Wins of the halfway leader of four", 1 / 4
    ),
    "first_of_2": Claim("starting helps with two players", "Wins of the first of two", 1 / 2),
    "first_of_3": Claim("starting helps with three players", "Wins of the first of three", 1 / 3),
    "first_of_4": Claim("starting helps with four players", "Wins of the first of four", 1 / 4),
    "orange_of_3": Claim("orange has an edge with three players", "Wins of orange among three", 1 / 3),
    "shorter": Claim("the experienced variant is shorter", "Experienced variant: change in turns", 0, -1),
    "safer": Claim(
        "the experienced variant has fewer captures", "Experienced variant: change in captures", 0, -1
    ),
}


def cases(t: Tables, key: str, in_family: bool = True) -> pd.DataFrame:
    """A row for each board and kind of player, lowest first, in the units of the claim."""
    rows = sound_rows(t("race_family", claim=key))
    rows = rows[rows.in_family | (rows.studied & (not in_family))]
    if key == "child":
        rows = rows.query("series == 'careful'")
    elif key == "comebacks":
        rows = rows.assign(value=1 - rows.value, low=1 - rows.high, high=1 - rows.low)
    elif key == "child_turns":
        rows = rows.assign(**{part: t.minutes(rows[part]) for part in ("value", "low", "high")})
    return rows.sort_values("value", kind="stable")


def _is_known_everywhere(t: Tables, key: str) -> bool:
    rows = t("race_family", claim=key, in_family=True)
    return len(sound_rows(rows)) == len(rows)


def verdict(t: Tables, key: str) -> str:
    """Each interval is widened so that chance reverses no case at all in nineteen studies of twenty."""
    stretch = NormalDist().inv_cdf(1 - 0.025 / len(t("race_family", in_family=True))) / Z
    votes = {CLAIMS[key].side * side(row, CLAIMS[key].line, stretch) for row in cases(t, key).itertuples()}
    votes |= set() if _is_known_everywhere(t, key) else {0}
    if -1 in votes:
        return VARIES if 1 in votes else FALSE
    return HOLDS if votes == {1} else NEVER_REVERSED if 1 in votes else UNSHOWN


def survives(t: Tables, key: str) -> bool:
    return verdict(t, key) in (HOLDS, NEVER_REVERSED)


def spread(t: Tables, key: str) -> str:
    """Over the family, for prose."""
    if (rows := cases(t, key)).empty:
        raise NoAnswer("This is missing, since the stored study did not measure it on other boards.")
    words = span(*map(percent if CLAIMS[key].percent else about, (rows.value.min(), rows.value.max())))
    return words if _is_known_everywhere(t, key) else f"{words}, where it could be measured,"


def _measured(t: Tables) -> list[str]:
    return [key for key in CLAIMS if len(cases(t, key))]


@section("Does each finding hold on other plausible boards?")
def race_family(t: Tables) -> Answer:
    verdicts, boards = (
        {key: verdict(t, key) for key in _measured(t)},
        t("race_family", in_family=True).board.nunique(),
    )
    lines = [
        f"- **{each}:** {'; '.join(CLAIMS[key].words for key in verdicts if verdicts[key] == each)}."
        for each in VERDICTS
        if each in verdicts.values()
    ]
    scales = {key: Scale(CLAIMS[key].label, CLAIMS[key].percent, CLAIMS[key].line) for key in verdicts}
    drawn = by_kind(pd.concat([cases(t, key, in_family=False) for key in verdicts], ignore_index=True))
    holding, varying = (list(verdicts.values()).count(each) for each in (HOLDS, VARIES))
    return Answer(
        f"Of {len(verdicts)} findings, {holding or 'none'} clearly {'hold' if holding > 1 else 'holds'} on"
        f" all {boards} plausible boards, and {varying or 'none'} can go either way",
        f"{DEFINITION} So many cases are tried that chance alone would reverse some, and we allow for that. A"
        " study with fewer games leaves more of them open.\n\n" + "\n".join(lines),
        lambda title: family(drawn, title, scales),
    )


@section("Summ herum's findings on the plausible boards", APPENDIX, figure=False)
def race_family_table(t: Tables) -> Answer:
    rows = [
        [
            sentence(CLAIMS[key].words),
            CLAIMS[key].label,
            *(cell(cases(t, key).iloc[end], CLAIMS[key].percent) for end in (0, -1)),
            verdict(t, key),
        ]
        for key in _measured(t)
    ]
    return Answer(
        "",
        f"{grid(['Finding', 'Measure', 'Lowest', 'Highest', 'Verdict'], rows)}\n\n{source(t('race_family'))}",
    )
