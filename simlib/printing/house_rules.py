"""The marks, dice and tokens that typed rules need on paper, and the kit's page of them.

A rule does not declare these, so they are found by watching some simulated games.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from typing import Any

import numpy as np

from simlib.batch.playing import InGame
from simlib.core.game.game import game_of
from simlib.core.game.hooks import OpeningLuck, Roll
from simlib.core.game.luck import Luck
from simlib.core.game.positions import AnyPosition
from simlib.core.rules.rules import BaseRules
from simlib.printing.dice import die_table
from simlib.printing.document import Block, heading, page, paragraph, table
from simlib.printing.parts import tokens_to_cut_out
from simlib.study.phrases import join_words
from simlib.svg import GOLD, INK, Content, box, text

BONUS = "bonus"  # The bonus is counted like a note of this name.

_GAMES = 60
_SEED = 0
_MOST_STEPS = 600  # A game is watched for only so long, since it may never end.

# Past these limits, players are told to draw lots or to use paper, and a label is shortened.
_MOST_DICE = 3
_MOST_FACES = 20
_MOST_TOKENS = 32
_MOST_LETTERS = 14

_TOKEN_SCALE = 0.34

_Die = tuple[str, ...]  # A die is given as its faces, in words.


class HouseNeeds:
    """What the typed rules used in some games of the baseline strategy."""

    def __init__(self, rules: BaseRules) -> None:
        self.dice_by_rule: defaultdict[str, list[_Die]] = defaultdict(list)
        self.note_values: defaultdict[str, set[Any]] = defaultdict(set)  # It has all that each note held.
        self.most_marks: Counter[str] = Counter()  # It has the most of each label at any one time.
        self.most_drops = 0  # This is the most that the players held between them.
        self.marks_change_in_play = False
        self.can_share_win = False
        self.can_all_lose = False
        self._starts: list[AnyPosition] = []  # It has each game's first position with no open question.
        self._known_dice: set[tuple[str, _Die]] = set()
        if rules.house:
            for number in range(_GAMES):
                with InGame(number):
                    self._watch_game(rules, np.random.default_rng([_SEED, number]))

    @cached_property
    def fixed_marks(self) -> dict[Any, str]:
        """The label of each place that has the same mark at the start of every game."""
        labels = {place: label for start in self._starts for place, label in start.marks.items()}
        # Sorting by length first puts squares in order of their numbers.
        places = sorted(labels, key=lambda place: (len(str(place)), str(place)))
        return {place: labels[place] for place in places if self._always_starts_with(place, labels[place])}

    @property
    def starting_marks_vary(self) -> bool:
        return any(start.marks.keys() - self.fixed_marks.keys() for start in self._starts)

    def _always_starts_with(self, place: Any, label: str) -> bool:
        """Return whether every game begins with this mark, except those in which its pad was taken out."""
        for start in self._starts:
            has_place = place in getattr(start, "pads", [place])
            if has_place and start.marks.get(place) != label:
                return False
        return True

    def _watch_game(self, rules: BaseRules, rng: np.random.Generator) -> None:
        game = game_of(rules)
        strategy = game.strategies[game.baseline]
        luck = OpeningLuck(Luck.from_generator(rng), rules.house)
        position = game.opening(rules, None, luck)
        self._record_dice(position, luck.rolls)

        starting_marks = None
        for _ in range(_MOST_STEPS):
            if starting_marks is None and not position.question:
                starting_marks = position.marks
                self._starts.append(position)
            if starting_marks is not None and position.marks != starting_marks:
                self.marks_change_in_play = True
            self._record_counts(position)
            if position.over:
                break
            if position.question:
                move = position.moves[rng.integers(len(position.moves))]
            else:
                move = strategy(position, position.moves, rng)
            turn = position.step(move, rng)
            self._record_dice(position, turn.rolls)
            position = turn.after

        self.can_share_win |= len(position.winners) > 1
        self.can_all_lose |= position.is_ended_by_rule

    def _record_dice(self, position: AnyPosition, rolls: Iterable[Roll]) -> None:
        for roll in rolls:
            die = tuple(position.mechanics.describe_option(position, face) for face in roll.faces)
            if (roll.rule, die) not in self._known_dice:
                self._known_dice.add((roll.rule, die))
                self.dice_by_rule[roll.rule].append(die)

    def _record_counts(self, position: AnyPosition) -> None:
        self.most_marks |= Counter(position.marks.values())  # A union of counters keeps each greater count.
        self.most_drops = max(self.most_drops, sum(getattr(position, "drops", ())))
        for name, value in position.notes.items():
            self.note_values[name].add(value)
        if bonus := getattr(position, "bonus", 0):
            self.note_values[BONUS] |= {0, bonus}


def house_pages(rules: BaseRules, needs: HouseNeeds, describe_place: Callable[[Any], str]) -> list[Block]:
    """Return the page of what the typed rules need, or no page if they need nothing."""
    blocks = [*_marks_section(needs, describe_place), *_dice_sections(needs), *_count_sections(rules, needs)]
    if not blocks:
        return []
    source = f"This is what came up in {_GAMES} simulated games, seed {_SEED}. A rare game may need more."
    return [page(heading("What the house rules need", 1), paragraph(source), *blocks)]


def draw_mark(label: str, width: float) -> Content:
    """Draw a mark as a tag on the board. A long label is shortened, since the page lists it in full."""
    words = _shorten(label)
    font_size = min(13, 1.5 * (width - 6) / len(words))
    tag_width = 0.68 * font_size * len(words) + 8
    tag = box(0, 0, tag_width, font_size + 5, 5, GOLD, stroke=INK, stroke_width=1)
    return [tag, text(0, 0, words, font_size)]


def _shorten(label: str) -> str:
    return label if len(label) <= _MOST_LETTERS else f"{label[: _MOST_LETTERS - 1]}…"


def _marks_section(needs: HouseNeeds, describe_place: Callable[[Any], str]) -> Iterator[Block]:
    if not needs.most_marks:
        return
    yield heading("Marks")
    if needs.fixed_marks:
        places_by_label = defaultdict(list)
        for place, label in needs.fixed_marks.items():
            places_by_label[label].append(describe_place(place))
        rows = [[label, join_words(places)] for label, places in places_by_label.items()]
        yield paragraph("These always begin in the same places, where they are printed.")
        yield table(["Mark", "Where"], rows, widths=[1, 4])
    if needs.starting_marks_vary:
        marks = "Other marks" if needs.fixed_marks else "The marks"
        yield paragraph(
            f"{marks} differ from game to game. Lay them out at the start, as the house rule says."
        )
    if needs.marks_change_in_play:
        yield paragraph("Marks change in play, as the rule says. Show them with these tokens.")
    else:
        yield paragraph("Marks stay where they are. Show them with these tokens.")
    labels = list(needs.most_marks.elements())
    yield _tokens_or_advice(labels, "There are many, so write them on slips of paper.")


def _dice_sections(needs: HouseNeeds) -> Iterator[Block]:
    for rule, dice in needs.dice_by_rule.items():
        title = f"Rolls for {rule}"
        if len(dice) <= _MOST_DICE:
            for die in dice:
                yield from _die_section(title, die)
        else:
            fewest = min(map(len, dice))
            most = max(map(len, dice))
            count = str(most) if fewest == most else f"{fewest} to {most}"
            yield heading(title)
            yield paragraph(f"It picks one of {count} things, which change in play. Draw lots among them.")


def _die_section(title: str, die: _Die) -> list[Block]:
    if sorted(die) == list("123456"):
        return [heading(title), paragraph("Roll an ordinary die.")]
    if len(set(die)) > _MOST_FACES:
        return [heading(title), paragraph(f"Draw one of {len(die):,} lots, from {die[0]} to {die[-1]}.")]
    return die_table(title, die, str)


def _count_sections(rules: BaseRules, needs: HouseNeeds) -> Iterator[Block]:
    """Yield a section for each note that changes in play."""
    first_notes = rules.house.first_notes(rules.seats)
    for name, values_seen in needs.note_values.items():
        if len(values_seen) < 2:
            continue
        # It has a row for each value, and a column for each player if the note is kept for each.
        values = np.array(list(values_seen), float).reshape(len(values_seen), -1)
        label = name.replace("_", " ")
        whose = "Each player keeps their own" if values.shape[1] > 1 else "There is one count"
        start = np.ravel(first_notes.get(name, 0))[0]
        yield heading(f"Keeping count: {label}")
        yield paragraph(
            f"{whose}. It starts at {start:g}, and in play it ran from {values.min():g} to {values.max():g}."
        )

        token_count = 0
        if values.min() >= 0 and not (values % 1).any():  # Tokens cannot show a debt or a fraction.
            token_count = min(int(values.sum(axis=1).max()), _MOST_TOKENS + 1)
        yield _tokens_or_advice([label] * token_count, "Keep it on paper.")


def _tokens_or_advice(labels: list[str], advice: str) -> Block:
    """Return a token for each label, or the advice if there are none or too many."""
    if not 0 < len(labels) <= _MOST_TOKENS:
        return paragraph(advice)
    faces = []
    for label in labels:
        words = _shorten(label)
        font_size = min(16, 60 / len(words))
        faces.append(text(0, 0, words, font_size))
    return tokens_to_cut_out(faces, _TOKEN_SCALE, f"Tokens: {join_words(dict.fromkeys(labels))}")
