"""What the rule changes short of a flaw, and what learners do that players who ignore it do not."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np
import pandas as pd

from simlib import summ_herum as summ
from simlib.core.game.game import game_of
from simlib.core.game.turns import AnyTurn
from simlib.core.measures.intervals import Estimate, paired_share, share_ratio
from simlib.core.measures.measure import ENDED, HOUSE_FLAGS, UNFINISHED, Measure
from simlib.report.variant.noise import beyond_noise
from simlib.report.verdict.examples import Example, declines_drop, harms_mover, typical_game, uses_option
from simlib.report.verdict.games import DROPS_DECLINED, VerdictGames
from simlib.report.verdict.measures import (
    BONUS,
    CAPTURES,
    DECLINED_DROPS,
    FROGS_LOST,
    OWN_CAPTURES,
    estimate,
    in_words,
)
from simlib.report.verdict.players import IGNORERS, LEARNERS, Kind, Lineup
from simlib.report.words import percent_points, with_unit
from simlib.study.measuring import apply_measure, measures_of, note_measures
from simlib.study.summary import compare

# Learners and experts differ a little under any rules, so a difference must clearly pass a margin. That is a
# share of the larger value, and at least so much of a share or of a count.
_MARGIN = 0.05
_LEAST_SHARE = 0.05
_LEAST_COUNT = 0.2

_AMONG_IGNORERS = "among players who ignore the rule"

_FAR_MORE = 1.5  # Players fly at the frog if they lose so many times as many bees of their own.

# These repeat what another of a game's measures says, or what the experiment on fairness finds.
_LEFT_OUT = ("turns", "captures", "capture_rate", "wins_0", "wins_1", "wins_2", "wins_3")


class Difference(NamedTuple):
    """Something that is beyond noise."""

    size: float  # The change as a share of the larger value.
    headline: str  # A short sentence for what players do, with no full stop. Most differences have none.
    words: str  # A sentence with the figures.
    change: Estimate
    example: Example | None = None


def lone_learner(games: VerdictGames) -> Lineup:
    """Return the lineup of one learner, among players who ignore the rule if the game has others."""
    return Lineup(Kind.LEARNER, Kind.IGNORER) if games.is_race else LEARNERS


def gain_by_learning(games: VerdictGames) -> Estimate:
    """Estimate how much more often that learner wins than a player in its place who ignores the rule."""
    size = games.count(lone_learner(games), IGNORERS)
    return paired_share(games.wins(lone_learner(games), size) - games.wins(IGNORERS, size))


def effects(games: VerdictGames, seconds_a_turn: float) -> Iterator[Difference]:
    """Yield the clear changes in length and in wins, from the experts' games without the rule."""
    learners = games.table(LEARNERS)
    own_measures = game_of(games.rules).measures()
    if games.is_race:
        sentences = [
            (summ.minutes(seconds_a_turn=seconds_a_turn), "Games are longer", "Games are shorter"),
            (own_measures[UNFINISHED], "Games stall more", "Games stall less"),
            (HOUSE_FLAGS[ENDED], "Some games have no winner", ""),  # Only a typed rule can bring that about.
        ]
    else:
        sentences = [(own_measures["win"], "The game is easier", "The game is harder")]
    for measure, more, less in sentences:
        found = _difference(measure, games.base, learners, "without the rule")
        if found and _is_due_to_rule(games, measure):
            yield found._replace(headline=more if _has_risen(found) else less)


def differences(games: VerdictGames, seconds_a_turn: float) -> list[Difference]:
    """Return each way in which learners clearly differ from players who ignore the rule, largest first."""
    ignorers = games.table(IGNORERS)
    learners = games.table(LEARNERS)
    found = list(_options_used(games))
    for measure in _measures(games, seconds_a_turn):
        difference = _difference(measure, ignorers, learners, _AMONG_IGNORERS)
        if difference and _is_due_to_rule(games, measure):
            found.append(_with_headline(games, measure, difference))
    found += _differences_in_notes(games)
    if games.is_race and beyond_noise(gain := gain_by_learning(games), line=_LEAST_SHARE) > 0:
        words = f"One learner among players who ignore the rule wins {percent_points(gain.value)} more often."
        found.append(Difference(gain.value, "", words, gain))
    return sorted(found, key=lambda difference: -difference.size)


def _measures(games: VerdictGames, seconds_a_turn: float) -> list[Measure]:
    """Return the game's own measures and the verdict's."""
    learners = games.table(LEARNERS)
    left_out = {*_LEFT_OUT, *note_measures(learners.attrs)}
    own = measures_of(game_of(games.rules), learners, games.table(IGNORERS))
    measures = [measure for name, measure in own.items() if name not in left_out and not measure.quantile]
    measures += (
        [summ.minutes(seconds_a_turn=seconds_a_turn), DECLINED_DROPS]
        if games.is_race
        else [FROGS_LOST, _with_span_seen(games, BONUS)]
    )
    return measures


def _is_due_to_rule(games: VerdictGames, measure: Measure) -> bool:
    """Return whether learners play otherwise without the rule. In a race they then play as experts do."""
    return games.is_race or bool(_difference(measure, games.learners_without_rule, games.table(LEARNERS), ""))


def _differences_in_notes(games: VerdictGames) -> Iterator[Difference]:
    learners = games.table(LEARNERS)
    for name, first_value in learners.attrs.get("notes", {}).items():
        measure = _with_span_seen(games, _measure_of_note(name, first_value))
        if difference := _difference(measure, games.table(IGNORERS), learners, _AMONG_IGNORERS):
            words = f"It is stopped where the note “{name.replace('_', ' ')}” first changes."
            example = Example(
                LEARNERS, typical_game(measure.of(learners)), words, partial(_changes_note, name)
            )
            yield difference._replace(example=example)


def _changes_note(name: str, step: AnyTurn) -> bool:
    return step.before.notes[name] != step.after.notes[name]


def _measure_of_note(name: str, first_value: object) -> Measure:
    """Return the measure of a note's last value. One that each seat keeps is averaged over the seats."""
    columns = [name]
    label = f"The note “{name.replace('_', ' ')}” at the end"
    if isinstance(first_value, list):
        columns = [f"{name}_{seat}" for seat in range(len(first_value))]
        label += ", for each player"
    return Measure(label, lambda games: games[columns].astype(float).mean(axis=1), if_stopped="settled")


def _with_span_seen(games: VerdictGames, measure: Measure) -> Measure:
    """Give a measure the span of 0 and all its values. With none, a side that never varies has no bounds."""
    values = np.concatenate([[0], *(measure.of(games.table(lineup)) for lineup in (IGNORERS, LEARNERS))])
    return replace(measure, span=(values.min(), values.max())) if np.ptp(values) else measure


def _difference(
    measure: Measure, others: pd.DataFrame, learners: pd.DataFrame, whose: str
) -> Difference | None:
    """Return the learners' difference from others in one measure, if it clearly passes its margin."""
    row = compare(others, learners, measures={"this one": measure}).loc["this one"]
    change = Estimate(row.value, row.low, row.high)
    old, new = estimate(measure, others), estimate(measure, learners)
    if np.isnan(old.low) or np.isnan(new.low):  # One side had nothing to count.
        return None

    is_share = apply_measure(measure, learners).percent
    old_value, new_value = (each.low if np.isnan(each.value) else each.value for each in (old, new))
    larger = max(abs(old_value), abs(new_value))
    margin = max(_MARGIN * larger, _LEAST_SHARE if is_share else _LEAST_COUNT)
    if beyond_noise(change, line=margin) <= 0 <= beyond_noise(change, line=-margin):
        return None
    words = f"{measure.label}: {in_words(new, is_share)}, against {in_words(old, is_share)} {whose}."
    # The margin in the divisor keeps a change between two tiny values from coming first.
    return Difference(abs(new_value - old_value) / (larger + margin), "", words, change)


def _has_risen(difference: Difference) -> bool:
    return difference.change.low > 0


def _with_headline(games: VerdictGames, measure: Measure, difference: Difference) -> Difference:
    """Give a difference the words that players have for it, and a game that shows it, if there are any."""
    if not _has_risen(difference):
        return difference
    learners = games.table(LEARNERS)
    if measure is DECLINED_DROPS:
        game = typical_game(learners[DROPS_DECLINED], among=learners[DROPS_DECLINED])
        example = Example(LEARNERS, game, "A learner leaves a drop that it could take.", declines_drop)
        return difference._replace(headline="Players turn drops down", example=example)
    if measure is FROGS_LOST:
        lost = FROGS_LOST.of(learners)
        example = Example(
            LEARNERS, typical_game(lost, among=lost), "The learner lets a frog go.", harms_mover
        )
        return difference._replace(headline="Players give frogs up", example=example)
    if measure is CAPTURES and _seeks_own_captures(games):
        example = Example(
            LEARNERS, typical_game(learners.captures), "A learner lets its bee be caught.", harms_mover
        )
        return difference._replace(headline="Players fly at the frog", example=example)
    return difference


def _seeks_own_captures(games: VerdictGames) -> bool:
    """Return whether a lone learner loses far more bees. Learners who set the frog on rivals do not."""
    ignorer = estimate(OWN_CAPTURES, games.table(IGNORERS))
    learner = estimate(OWN_CAPTURES, games.table(lone_learner(games)))
    return learner.value > _FAR_MORE * ignorer.value and learner.low > ignorer.high


def _options_used(games: VerdictGames) -> Iterator[Difference]:
    """Yield how often learners use each option, unless they hardly do or it has no default."""
    options = games.options()
    for option in options:
        uses, offers = games.option_counts(option)
        use = share_ratio(uses, offers)
        if games.answers(option).total() == sum(offers) or beyond_noise(use) <= 0:
            continue
        name = f" “{option}”" if len(options) > 1 else ""
        times = with_unit(in_words(Estimate(*[float(np.mean(uses))] * 3)), "time")
        words = f"They take the option{name} at {in_words(use, True)} of its offers, which is {times} a game."
        example = Example(
            LEARNERS, typical_game(uses, among=uses), f"A learner uses the option{name}.", uses_option
        )
        yield Difference(min(float(np.mean(uses)), 1), "", words, use, example)
