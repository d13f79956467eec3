"""Rows of sums or means under the games, which are told by their arithmetic."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence

_NO_GAME = re.compile(r"(?:grand |sub)?totals?|sum|summe|(?:ins)?gesamt|median|m(?:in|ax)imum")
_MEAN = re.compile(r"average|avg|mean|mittel(?:wert)?|(?:durch)?schnitt|ø")  # Or how well a group plays.

Amounts = Mapping[str, float]  # A row's turns, minutes and so on.


class Totals:
    """What the games so far add up to: all of them, and those since the last row of totals."""

    def __init__(self) -> None:
        self._runs = [(dict[str, float](), Counter[str]())]
        self._labels, self._fractions = set[str](), set[str]()
        self._run_is_over, self._any_is_bare = True, False

    def add(self, row: Sequence[str], amounts: Amounts) -> None:
        if self._run_is_over:
            self._runs[1:], self._run_is_over = [({}, Counter())], False
        for sums, counts in self._runs:
            sums |= {name: sums.get(name, 0) + amount for name, amount in amounts.items()}
            counts.update(amounts.keys())
        self._labels.add(_label(row))
        self._fractions |= _fractions(amounts)
        self._any_is_bare |= _is_bare(row, amounts)

    def why_no_game(self, row: Sequence[str], amounts: Amounts, is_near_end: bool) -> str | None:
        why = None
        if _NO_GAME.fullmatch(label := _label(row)):
            why = f"labelled {label!r}"
        elif self._are_sums(amounts):
            why = "the sums of the games above"
        elif self.are_means(amounts) and self._stands_out(row, amounts, is_near_end):
            why = "the means of the games above"
        self._run_is_over |= bool(why)
        return why

    def _stands_out(self, row: Sequence[str], amounts: Amounts, is_near_end: bool) -> bool:
        """A game can equal the mean by chance, so a row of means must also look unlike every game."""
        if (label := _label(row)) and self._labels == {""}:
            return is_near_end or bool(_MEAN.fullmatch(label))
        return is_near_end and bool(
            (_MEAN.fullmatch(label) and label not in self._labels)
            or _fractions(amounts) - self._fractions
            or (_is_bare(row, amounts) and not self._any_is_bare)
        )

    def _are_sums(self, amounts: Amounts) -> bool:
        """Of enough numbers, and large enough ones, that it is no accident."""
        return max(amounts.values(), default=0) > 10 and any(
            sum(counts[name] for name in amounts) > 2
            and all(counts[name] > 1 and _rounds_to(sums[name], each) for name, each in amounts.items())
            for sums, counts in self._runs
        )

    def are_means(self, amounts: Amounts) -> bool:
        return bool(amounts) and any(
            all(
                counts[name] > 1 and _rounds_to(sums[name] / counts[name], each)
                for name, each in amounts.items()
            )
            for sums, counts in self._runs
        )


def _rounds_to(exact: float, written: float) -> bool:
    return abs(exact - written) <= (0.051 if written % 1 else 0.5)


def _fractions(amounts: Amounts) -> set[str]:
    return {name for name, amount in amounts.items() if amount % 1}


def _is_bare(row: Sequence[str], amounts: Amounts) -> bool:
    """Whether it holds nothing else, such as a game's number or its players."""
    return sum(map(bool, row)) == len(amounts)


def _label(row: Sequence[str]) -> str:
    """The first cell that holds anything, unless it holds a number."""
    first = next(filter(None, row), "").lower().rstrip(":.")
    return "" if first[:1].isdigit() else first
