"""Which of Summ herum's findings survive a change of board."""

from collections import Counter

from simlib.charts.boards import family
from simlib.experiments.family import CLAIMS, DEFINITION
from simlib.games import SUMM_HERUM
from simlib.report.sections import sections_on
from simlib.report.tables import Found, Tables, grid, is_undefined, side
from simlib.study.wording import worded

section = sections_on(SUMM_HERUM)

_VERDICTS = {1: "holds", -1: "reversed", 0: "inside the noise"}
_HOLDS, _NOISY, _FRAGILE, _UNSHOWN = _KINDS = (
    "Holds throughout",
    "Never reversed, but often inside the noise",
    "Does not survive",
    "Not shown",
)


def _vote(row: Found) -> int:
    return CLAIMS[row.claim].side * side(row, CLAIMS[row.claim].line)


def votes(t: Tables, key: str) -> Counter[int]:
    return Counter(map(_vote, t("race_family", claim=key, in_family=True).itertuples()))


def _kind(found: Counter[int]) -> str:
    if found[1] <= 0.1 * found.total():  # So few boards that the luck of so many intervals could explain it.
        return _UNSHOWN
    if found[-1]:
        return _FRAGILE
    return _NOISY if found[0] else _HOLDS


def fragile(t: Tables) -> list[str]:
    """The claims that some board of the family bears out and another reverses."""
    return [key for key in CLAIMS if _kind(votes(t, key)) == _FRAGILE]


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
    rows = []
    kinds: dict[str, list[str]] = {name: [] for name in _KINDS}
    for key, claim in CLAIMS.items():
        found = votes(t, key)
        here = {
            row.series: "no answer" if is_undefined(row) else _VERDICTS[_vote(row)]
            for row in t("race_family", claim=key, studied=True).itertuples()
        }
        agreed = set(here.values())
        verdict = (
            agreed.pop()
            if len(agreed) == 1
            else ", ".join(f"{word} for `{name}`" for name, word in here.items())
        )
        kinds[_kind(found)].append(claim.words[0].lower() + claim.words[1:])
        rows.append(
            [
                claim.words,
                verdict,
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
