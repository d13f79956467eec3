"""A position as people read it, change it and step it."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import product
from operator import itemgetter
from types import EllipsisType
from typing import Any, Self

import numpy as np

from simlib.core.compiler.crossing import Scratch, chooser_types
from simlib.core.compiler.jit import Integers, Records
from simlib.core.game.choosers import Engine
from simlib.core.game.luck import DRAWN, Luck
from simlib.core.game.positions import RuledPosition, changed
from simlib.core.game.script import Answer
from simlib.core.game.step import Waiting
from simlib.core.game.strategy import Moves
from simlib.core.game.turns import made
from simlib.core.inputs.checks import ORDINALS, flag, whole
from simlib.crocodile_hop import changes, frames, moves
from simlib.crocodile_hop.cells import CELL_AT, Cell, CellLike, cell_number, cells_in, suit_number
from simlib.crocodile_hop.engine import (
    EXAMPLE_VIEW,
    MAX_MOVES,
    MOVE,
    NOWHERE,
    State,
    compiled_rules,
    ends_of_hops,
)
from simlib.crocodile_hop.frames import (
    BLIND,
    BONUS,
    BUILT,
    DEAL,
    ENDED,
    FACE_DOWN,
    FACE_UP,
    FROGS,
    KNOWN,
    PADS,
    PHASE,
    RESTING,
    SUITS,
    TO_BITE,
    TURN,
    UNSEEN,
)
from simlib.crocodile_hop.moves import ALL_MOVES, FROG_AT, MOVE_CODES, MOVES, Move
from simlib.crocodile_hop.rules import CELLS, COLUMNS, POINTS, RANKS, ROWS, Rules, Suit
from simlib.crocodile_hop.turns import Turn
from simlib.svg import drawing_of

ENGINE = Engine(
    compiled_rules, MOVE, chooser_types(EXAMPLE_VIEW, MOVE), frames.choose, MOVES, MOVE_CODES.__getitem__
)

_POINTS_LEFT = {  # By `Position._lost`.
    int.from_bytes(bytes(lost), "little"): sum(
        points for points, out in zip(POINTS, lost, strict=True) if not out
    )
    for lost in product((0, 1), repeat=4)
}
_SCRATCH = Scratch(MOVE, MAX_MOVES)


@lru_cache(maxsize=64)
def _suits_in(word: int) -> tuple[tuple[Suit, ...], ...]:
    flat = [Suit(word >> 2 * cell & 3) for cell in range(CELLS)]
    return tuple(tuple(flat[start : start + COLUMNS]) for start in range(0, CELLS, COLUMNS))


class Position(RuledPosition[Rules, Move, Turn]):
    """All that the player knows. A cell is (row, column), and a tile goes by the cell of its pad."""

    __slots__ = ()
    _ENGINE, _TURN = ENGINE, Turn

    @property
    def turn(self) -> int:
        """The turn to be played, from 1."""
        return self._frame[TURN]

    @property
    def seat(self) -> int:
        return 0

    @property
    def pads(self) -> tuple[Cell, ...]:
        return cells_in(self._frame[PADS])

    @property
    def frogs(self) -> tuple[Cell | None, ...]:
        """In suit order, with None for a lost frog."""
        a, b, c, d = self._frame[FROGS].to_bytes(4, "little")
        return CELL_AT[a], CELL_AT[b], CELL_AT[c], CELL_AT[d]

    @property
    def face_up(self) -> tuple[Cell | None, ...]:
        return CELL_AT[self._frame[FACE_UP]], CELL_AT[self._frame[FACE_UP + 1]]

    @property
    def face_down(self) -> tuple[int, int]:
        return self._frame[FACE_DOWN], self._frame[FACE_DOWN + 1]

    @property
    def piles(self) -> tuple[tuple[Cell | None, ...], ...]:
        """Both piles from the top down, with None for a tile that nobody has seen."""
        return tuple(tuple(CELL_AT[tile] for tile in changes.pile_of(self._frame, pile)) for pile in range(2))

    @property
    def unseen(self) -> tuple[Cell, ...]:
        """The tiles that nobody has seen. Each is as likely as any other to be turned up."""
        return cells_in(self._frame[UNSEEN])

    @property
    def resting(self) -> Suit | None:
        return FROG_AT[self._frame[RESTING]]

    @property
    def suits(self) -> tuple[tuple[Suit, ...], ...]:
        """The suit of each cell, by row and column."""
        return _suits_in(self._frame[SUITS])

    @property
    def bonus(self) -> int:
        """The points that typed rules have added to the frogs' own."""
        return self._frame[BONUS]

    @property
    def score(self) -> int:
        return _POINTS_LEFT[self._lost] + self._frame[BONUS]

    @property
    def turns_left(self) -> int:
        up_0, up_1, down_0, down_1 = self._frame[FACE_UP:RESTING]
        return (up_0 != NOWHERE) + (up_1 != NOWHERE) + down_0 + down_1

    @property
    def over(self) -> bool:
        frame = self._frame
        has_no_tile = frame[FACE_UP] == frame[FACE_UP + 1] == NOWHERE and not any(frame[FACE_DOWN:RESTING])
        return (has_no_tile or frame[ENDED] != 0) and not self._waiting

    @property
    def winners(self) -> tuple[int, ...]:
        return (0,) if self.over and self.score >= self._rules.points_to_win else ()

    def hops(self, frog: int | str, distance: int) -> tuple[Cell, ...]:
        """The cells that far from a frog, under the rules in force, whatever lies on them."""
        cell = self._frame[FROGS] >> 8 * suit_number("frog", frog) & 0xFF
        return cells_in(ends_of_hops(self._rules)[cell][whole("distance", distance, 1, CELLS) - 1])

    def replace(
        self,
        *,
        frogs: Sequence[CellLike | None] | None = None,
        resting: int | str | EllipsisType | None = ...,
        piles: Sequence[Sequence[CellLike | None]] | None = None,
        bonus: int | None = None,
        notes: Mapping[str, Any] | None = None,
        over: bool = False,
    ) -> "Position":
        """A checked copy. `notes` holds only those that change. `over=True` ends the game at its score.

        `frogs` has None for a frog that is lost, and `resting=None` lets every frog hop.
        """
        frame, ends = self._frame, over is not False and flag("over", over)
        if ends or resting is not ... or not (frogs is piles is bonus is None):
            frame = changes.applied(self._rules, frame, frogs, resting, piles, bonus, ends)
        return self._replaced(frame, notes)

    def name_of(self, cell: Cell | None) -> str:
        """What a pad or its tile is called, such as "3 of moons"."""
        return f"{RANKS[cell[0]]} of {self.suits[cell[0]][cell[1]]}" if cell else "nothing"

    def describe(self, move: Move) -> str:
        if isinstance(move, Answer) and isinstance(move.place, tuple):
            return self.name_of(move.place)
        return super().describe(move)

    def _usual_moves(self) -> tuple[Move, ...]:
        frame = self._frame
        if frame[ENDED] or frame[PHASE] == TO_BITE:
            return ()
        room, indices = _SCRATCH.arrays
        n = frames.legal_moves(compiled_rules(self._rules), frame, room)
        found = indices[:n].tolist()
        return itemgetter(*found)(ALL_MOVES) if n > 1 else tuple(ALL_MOVES[i] for i in found)

    def _checked_move(self, move: object) -> Move:
        return changes.checked_move(self._frame, move)

    def _still_needed(self, usual: tuple[Move, ...], added: tuple[Move, ...]) -> list[Move]:
        return moves.still_needed(self._rules, usual, added)

    def _turn(self, move: Move, luck: Luck) -> Turn:
        rules, tile = self._rules, DRAWN if luck.is_dealt else self._next_tile(move.pile, luck)
        frame, bitten = frames.take_turn(compiled_rules(rules), self._frame, MOVE_CODES[move], luck.key, tile)
        return made(Turn, (self, move, Position(rules, frame, self._notes), (bitten,), (), ...))

    def _move(self, move: Move, luck: Luck) -> Turn:
        frame = frames.hop(self._frame, MOVE_CODES[move])
        return made(Turn, (self, move, Position(self._rules, frame, self._notes), (), (), ...))

    def _finish(self, turn: Turn, luck: Luck) -> Turn:
        record, pile = compiled_rules(self._rules), turn.move.pile
        frame, bitten = frames.finish(record, self._frame, pile, luck.key, self._next_tile(pile, luck))
        after = Position(self._rules, frame, self._notes)
        return made(Turn, (turn.before, turn.move, after, (bitten,), (), ...))

    def _next_tile(self, pile: int, luck: Luck) -> int:
        """How the next face-down tile of this pile is to be found, as `frames.turn_up` takes it."""
        if not luck.supposes:
            return DRAWN if luck.is_dealt else BLIND
        frame = self._frame
        if not (down := frame[FACE_DOWN + pile]) or frame[KNOWN + pile] >> 5 * (down - 1):
            return BLIND
        tiles = [tile for tile in range(CELLS) if frame[UNSEEN] >> tile & 1]
        return BLIND if (found := luck.suppose([1 / len(tiles)] * len(tiles))) == DRAWN else tiles[found]

    def _in_place_of(self, usual: Self, luck: Luck, hook: str) -> "Position":
        frame = changes.in_place_of(self._frame, usual._frame, hook == "set_up")
        found = self if frame is self._frame else Position(self._rules, frame, self._notes)
        for pile in range(2):
            if frame[FACE_UP + pile] == NOWHERE and frame[FACE_DOWN + pile]:
                turned = frames.turn_up(frame, luck.key, found._next_tile(pile, luck))
                return Position(self._rules, changed(turned, {PHASE: frame[PHASE]}), self._notes)
        return found

    def _as_start(self, luck: Luck) -> "Position":
        frame = frames.turn_up(changes.dealt_anew(self._frame), luck.key, DRAWN)
        return Position(self._rules, frame, self._notes)

    def _asking(self, waiting: Waiting, turn: int) -> "Position":
        frame = self._frame if turn == self._frame[TURN] else changed(self._frame, {TURN: turn})
        return Position(self._rules, frame, self._notes, waiting)

    @property
    def _lost(self) -> int:
        """The lowest bit of each lost frog's byte. NOWHERE alone has both 8 and 16 in it."""
        frogs = self._frame[FROGS]
        return frogs >> 3 & frogs >> 4 & 0x01010101

    @property
    def _is_mid_turn(self) -> bool:
        return self._frame[PHASE] == TO_BITE

    @property
    def _is_built(self) -> bool:
        return self._frame[PHASE] == BUILT

    @property
    def _ended(self) -> bool:
        return self._frame[ENDED] != 0 and not self._waiting

    @property
    def _known(self) -> tuple[int, ...]:
        return self._frame[:DEAL]

    @property
    def _state(self) -> State:
        pads, frogs, up_0, up_1, down_0, down_1, resting = self._frame[:KNOWN]
        return State(pads, frogs, (up_0, up_1), (down_0, down_1), resting)

    def _for_engine(self) -> tuple[Records, Integers, Moves]:
        """The rules, the frame and the legal moves, as arrays."""
        codes = np.array([MOVE_CODES[move] << 32 for move in self.moves if isinstance(move, Move)], np.int64)
        return compiled_rules(self._rules), np.array(self._frame), codes.view(MOVE)

    def _splashes(self, pile: int, frog: int) -> tuple[Cell, ...]:
        """Where this frog's hop with this pile's tile would end in the water."""
        tile = self._frame[FACE_UP + pile]
        return cells_in(frames.splashes(compiled_rules(self._rules), self._frame, int(frog), tile))

    def _marked_place(self, given: object) -> Cell:
        return divmod(cell_number("marks", given, self._frame[SUITS]), COLUMNS)

    def _place_of(self, option: object) -> Cell | Suit | None:
        """Return the cell or the frog that an option of a question with `places=True` stands for, if any."""
        if isinstance(option, Suit):
            return option
        if isinstance(option, tuple | list | np.ndarray | str):
            with suppress(ValueError):
                return CELL_AT[cell_number("options", option, self._frame[SUITS])]
        return None

    def _explain_places(self) -> str:
        return (
            f"A place is a cell from (0, 0) to {ROWS - 1, COLUMNS - 1}, "
            'a name such as "3 of moons", or a Suit for its frog'
        )

    def _move_in_words(self, move: Move) -> str:
        tile = self.name_of(self.face_up[move.pile])
        if move.frog is None:
            return f"{tile}: no hop"
        landing = f"to the {self.name_of(move.landing)}" if move.landing else "into the water"
        return f"{tile}: {Suit(move.frog)} frog {landing}"

    def _option_in_words(self, option: object) -> str:
        return self._move_in_words(option) if isinstance(option, Move) else super()._option_in_words(option)

    def _saved_words(self, answer: Answer) -> str:
        """Return the words by which a saved game knows an answer.

        The format writes any pair that could be a cell as that cell's name. So a game still loads once its
        rule has gained or lost `places=True`.
        """
        option = answer.option
        if type(option) is tuple and all(type(part) is int for part in option) and option in CELL_AT:
            return self.name_of(option)
        return self._option_in_words(option)

    def _repr_svg_(self) -> str:
        return str(drawing_of(self))

    def __repr__(self) -> str:
        marks = dict.fromkeys(self.pads, "o") | {tile: "x" for tile in self.face_up if tile}
        marks |= {cell: Suit(frog).name[0] for frog, cell in enumerate(self.frogs) if cell}
        pond = [
            f"{RANKS[row]:>4}  " + " ".join(marks.get((row, column), ".") for column in range(COLUMNS))
            for row in range(ROWS)
        ]
        score = f"score {self.score}" + (f" with a bonus of {self.bonus}" if self.bonus else "")
        if self.over:
            head = f"Game over, {score}: {self._rules.verdict(self.score, self.bonus)}"
            return "\n".join([head, *pond, *self._notes_in_words()])
        piles = [
            f"{ORDINALS[pile]} pile: {self.name_of(tile)}, {down} face down"
            for pile, (tile, down) in enumerate(zip(self.face_up, self.face_down, strict=True))
        ]
        resting = "" if self.resting is None else f", {self.resting} frog resting"
        return "\n".join([f"Turn {self.turn}, {score}{resting}", *pond, *piles, *self._notes_in_words()])
