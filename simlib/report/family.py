"""Which of Summ herum's findings survive a change of board."""

from collections import Counter

from simlib.charts.boards import family
from simlib.experiments.family import CLAIMS, DEFINITION
from simlib.report.sections import section
from simlib.report.tables import Tables, grid, listing, side
from simlib.study.summary import worded

_VERDICTS = {1: "holds", -1: "reversed", 0: "inside the noise"}


def votes(t: Tables, key: str, **where: object) -> Counter[int]:
    claim = CLAIMS[key]
    return Counter(
        claim.side * side(row, claim.line) for row in t("race_family", claim=key, **where).itertuples()
    )


def fragile(t: Tables) -> list[str]:
    """The claims that some board of the family bears out and another reverses."""
    return [key for key in CLAIMS if {1, -1} <= set(votes(t, key, in_family=True))]


def span(t: Tables, key: str, **where: object) -> str:
    rows = (
        t("race_family", claim=key, in_family=True, **where)
        .sort_values("value", kind="stable")
        .dropna(subset="value")
    )
    return " to ".join(worded(rows.iloc[end], CLAIMS[key].percent) for end in (0, -1))


def _counted(found: Counter[int]) -> str:
    return ", ".join(f"{word} {found[way]}" for way, word in _VERDICTS.items() if found[way])


@section("Does each finding hold on other plausible boards?", lambda t: family(t("race_family"), CLAIMS))
def race_family(t: Tables) -> str:
    rows, names = (
        [],
        (
            "Holds throughout",
            "Never reversed, but at times inside the noise",
            "Does not survive",
            "Holds nowhere",
        ),
    )
    kinds: dict[str, list[str]] = {name: [] for name in names}
    for key, claim in CLAIMS.items():
        found, here = votes(t, key, in_family=True), votes(t, key, studied=True)
        kind = 3 if not found[1] else 2 if found[-1] else 1 if found[0] else 0
        kinds[names[kind]].append(claim.words[0].lower() + claim.words[1:])
        rows.append(
            [
                claim.words,
                listing(_VERDICTS[way] for way in here),
                _counted(found),
                f"{claim.label}: {span(t, key)}",
            ]
        )
    verdicts = "\n".join(f"- **{kind}:** {'; '.join(claims)}." for kind, claims in kinds.items() if claims)
    table = grid(["Finding", "On this board", "In the family", "Range"], rows)
    how = (
        "Each board counts twice, played by `runner` and by `careful`, except where `careful` meets "
        "`runner`s."
    )
    return f"{DEFINITION}\n\n{verdicts}\n\n{how}\n\n{table}"
