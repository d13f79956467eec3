"""A position as people read it, change it and step it."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import lru_cache
from typing import Any, Self

import numpy as np

from simlib.core.compiler.crossing import Scratch, chooser_types
from simlib.core.compiler.jit import Integers, Records
from simlib.core.game.choosers import Engine
from simlib.core.game.luck import DRAWN, Luck
from simlib.core.game.positions import Frame, RuledPosition, changed
from simlib.core.game.script import Answer
from simlib.core.game.step import Waiting
from simlib.core.game.strategy import Moves
from simlib.core.game.turns import made
from simlib.core.inputs.checks import ORDINALS, brief, flag, whole
from simlib.summ_herum import changes, frames, moves
from simlib.summ_herum.boards.board import FACES
from simlib.summ_herum.engine import (
    EXAMPLE_VIEW,
    MAX_MOVES,
    MOVE,
    UNROLLED,
    State,
    compiled_rules,
    rules_and_dice,
    steps_by_seat,
)
from simlib.summ_herum.frames import (
    BUILT,
    DROPS,
    ENDED,
    FACE,
    NAMED,
    PHASE,
    PIPS,
    SEAT,
    TO_FLY,
    TONGUE,
    TURN,
    WINNERS,
)
from simlib.summ_herum.moves import MOVE_CODES, MOVES, PASS, Move
from simlib.summ_herum.places import CODES, PLACES, Place, hand_of, place_code
from simlib.summ_herum.rules import Rules
from simlib.summ_herum.turns import Turn
from simlib.svg import drawing_of

ENGINE = Engine(
    compiled_rules, MOVE, chooser_types(EXAMPLE_VIEW, MOVE), frames.choose, MOVES, MOVE_CODES.__getitem__
)

_FACES: tuple[str | None, ...] = (*FACES, None)
_WINNERS = [tuple(seat for seat in range(4) if mask >> seat & 1) for mask in range(16)]

_SCRATCH = Scratch(MOVE, MAX_MOVES)


@lru_cache(maxsize=16_384)
def _moves_of(codes: bytes) -> tuple[Move, ...]:
    """The same few come up again and again."""
    return tuple([MOVES[code] for code in memoryview(codes).cast("i")])


class Position(RuledPosition[Rules, Move, Turn]):
    """All that the players know when one of them has rolled and must choose."""

    __slots__ = ()
    _ENGINE, _TURN = ENGINE, Turn

    @property
    def turn(self) -> int:
        """The turn to be played, from 1."""
        return self._frame[TURN]

    @property
    def seat(self) -> int:
        return self._frame[SEAT]

    @property
    def pips(self) -> int:
        """The steps to fly, with any for `catch_up`. 0 if the game is over or the die is still to roll."""
        return self._frame[PIPS]

    @property
    def face(self) -> str | None:
        """The frog die, which only the experienced variant rolls before the flight."""
        return _FACES[self._frame[FACE]]

    @property
    def tongue(self) -> int:
        return self._frame[TONGUE]

    @property
    def bees(self) -> tuple[tuple[Place, ...], ...]:
        """Each seat's bees, those in the hive last."""
        frame, bees = self._frame, self._rules.bees
        return tuple([hand_of(frame[seat], frame[4 + seat], bees) for seat in range(self._rules.players)])

    @property
    def drops(self) -> tuple[int, ...]:
        return tuple(self._frame[DROPS].to_bytes(self._rules.players, "little"))

    @property
    def over(self) -> bool:
        frame = self._frame
        return frame[WINNERS] != 0 or frame[ENDED] != 0 or frame[TURN] > self._rules.turn_limit

    @property
    def winners(self) -> tuple[int, ...]:
        return _WINNERS[self._frame[WINNERS]]

    @property
    def winner(self) -> int | None:
        """The seat that has won, unless several share the win."""
        return self.winners[0] if len(self.winners) == 1 else None

    @property
    def extra_steps(self) -> int:
        """How many of `pips` the mover gets from `catch_up`."""
        return changes.extra_steps(self._rules, self._waiting.now._frame if self._waiting else self._frame)

    def steps_left(self, place: Place | None, seat: int | None = None) -> int:
        """Steps from a place to a seat's blossom, by the shortest way. By default the seat is the mover's."""
        seat = self._frame[SEAT] if seat is None else whole("seat", seat, 0, self._rules.players - 1)
        return steps_by_seat(self._rules)[seat][CODES[place]]

    def replace(
        self,
        *,
        bees: Sequence[Sequence[Place]] | None = None,
        drops: Sequence[int] | None = None,
        tongue: int | None = None,
        seat: int | None = None,
        pips: int | None = None,
        face: str | None = None,
        winners: Sequence[int] | None = None,
        notes: Mapping[str, Any] | None = None,
        over: bool = False,
    ) -> "Position":
        """A checked copy. `notes` holds only those that change. `over=True` never erases a win.

        `winners` ends the game with those seats winning together, and an empty list takes a win back.
        """
        frame, ends = self._frame, over is not False and flag("over", over)
        if ends or not (bees is drops is tongue is seat is pips is face is winners is None):
            frame = changes.applied(self._rules, frame, bees, drops, tongue, seat, pips, face, winners, ends)
        return self._replaced(frame, notes)

    def _usual_moves(self) -> tuple[Move, ...]:
        frame = self._frame
        if not frame[PIPS] or frame[PHASE] > TO_FLY or (self._rules.experienced and frame[FACE] == UNROLLED):
            return ()
        room, codes = _SCRATCH.arrays
        n = frames.legal_moves(compiled_rules(self._rules), frame, room)
        return _moves_of(codes[:n].tobytes())

    def _checked_move(self, move: object) -> Move:
        return changes.checked_move(self._rules, self._frame, move)

    def _still_needed(self, usual: tuple[Move, ...], added: tuple[Move, ...]) -> list[Move]:
        return moves.still_needed(usual, added)

    def _when_all_are_banned(self, _: tuple[Move, ...]) -> tuple[Move, ...]:
        return (PASS,)

    def _turn(self, move: Move, luck: Luck) -> Turn:
        rules, face = self._rules, self._supposed_face(luck) if luck.supposes else DRAWN
        record, pip_die, frog_die = rules_and_dice(rules)
        frame, account = frames.take_turn(
            record, pip_die, frog_die, self._frame, MOVE_CODES[move], luck.key, face
        )
        return made(Turn, (self, move, Position(rules, frame, self._notes), account, (), ...))

    def _move(self, move: Move, luck: Luck) -> Turn:
        rules, face = self._rules, self._supposed_face(luck) if luck.supposes else DRAWN
        frame, account = frames.fly(*rules_and_dice(rules), self._frame, MOVE_CODES[move], luck.key, face)
        return made(Turn, (self, move, Position(rules, frame, self._notes), account, (), ...))

    def _supposed_face(self, luck: Luck) -> int:
        return luck.suppose(changes.face_odds(self._rules)) if self._frame[FACE] == UNROLLED else DRAWN

    def _finish(self, turn: Turn, luck: Luck) -> Turn:
        frame, account = frames.finish(*rules_and_dice(self._rules), self._frame, turn.account, luck.key)
        return made(Turn, (turn.before, turn.move, self._with_frame(frame), account, (), ...))

    def _in_place_of(self, usual: Self, luck: Luck, hook: str) -> "Position":
        frame, meant = self._frame, usual._frame
        if frame[TURN] != meant[TURN] or max(frame[PHASE], TO_FLY) != meant[PHASE]:
            # A rule may put the pieces back, but not the time.
            dice = (
                changes.after_flight(self._rules, frame, meant)
                if usual._is_mid_turn
                else {PIPS: 0, FACE: UNROLLED}
            )
            frame = changed(frame, {TURN: meant[TURN], PHASE: meant[PHASE]} | dice)
        elif (
            frame[PHASE] != BUILT and frame[PIPS] and (frame[FACE] != UNROLLED or not self._rules.experienced)
        ):
            return self
        found = Position(self._rules, frame, self._notes)
        return found if usual._is_mid_turn else found._as_start(luck)

    def _as_start(self, luck: Luck) -> "Position":
        frame = frames.rolled(*rules_and_dice(self._rules), self._frame, luck.key)
        return Position(self._rules, frame, self._notes)

    def _asking(self, waiting: Waiting, turn: int) -> "Position":
        frame = self._frame
        seat, dice, rest = waiting.question.seat, frame[PIPS:WINNERS], frame[NAMED:]
        return Position(self._rules, (*frame[:SEAT], seat, turn, *dice, 0, 0, *rest), self._notes, waiting)

    @property
    def _is_mid_turn(self) -> bool:
        return self._frame[PHASE] > TO_FLY

    @property
    def _is_built(self) -> bool:
        return self._frame[PHASE] == BUILT

    @property
    def _ended(self) -> bool:
        return self._frame[ENDED] != 0 and not self._frame[WINNERS]

    @property
    def _has_named_winners(self) -> bool:
        return self._frame[NAMED] != 0

    @property
    def _state(self) -> State:
        frame: Any = self._frame
        return State(frame[:4], frame[4:DROPS], frame[DROPS], frame[TONGUE], frame[SEAT])

    def _for_engine(self) -> tuple[Records, Integers, Moves]:
        """The rules, the frame and the legal moves, as arrays."""
        codes = np.array([MOVE_CODES[move] << 32 for move in self.moves if isinstance(move, Move)], np.int64)
        return compiled_rules(self._rules), np.array(self._frame), codes.view(MOVE)

    def _marked_place(self, given: object) -> Place:
        code = place_code(self._rules.board, given)
        if PLACES[code] == "hive":
            raise ValueError(f"a mark is on a square or in a pocket, not {brief(given)}")
        return PLACES[code]

    def _place_of(self, option: object) -> Place | None:
        """Return the place that an option of a question with `places=True` stands for, if any."""
        if isinstance(option, str) and option == "blossom":
            return "blossom"
        with suppress(ValueError):
            return PLACES[place_code(self._rules.board, option)]
        return None

    def _explain_places(self) -> str:
        board = self._rules.board
        pocket = (
            f', a pocket such as "pocket {board.hideouts[0]}"' if board.pockets and board.hideouts else ""
        )
        return f'A place is a square from 0 to {board.squares - 1}{pocket}, "hive" or "blossom"'

    def _saved_words(self, answer: Answer) -> str:
        """Return the words by which a saved game knows an answer."""
        return self._option_in_words(answer.option)

    def _with_frame(self, frame: Frame) -> "Position":
        return Position(self._rules, frame, self._notes)

    def _roll_in_words(self) -> str:
        extra = self.extra_steps
        return f"{self.pips - extra} + {extra}" if 0 < extra < self.pips else str(self.pips)

    def _move_in_words(self, move: Move) -> str:
        return moves.in_words(move, self.face)

    def _option_in_words(self, option: object) -> str:
        return moves.in_words(option, None) if isinstance(option, Move) else super()._option_in_words(option)

    def _repr_svg_(self) -> str:
        return str(drawing_of(self))

    def __repr__(self) -> str:
        seats = [
            f"{ORDINALS[seat]} player: bees {', '.join(map(str, bees))}; drops {drops}"
            for seat, (bees, drops) in enumerate(zip(self.bees, self.drops, strict=True))
        ]
        return "\n".join(
            [f"{self._heading()}, tongue on square {self.tongue}", *seats, *self._notes_in_words()]
        )

    def _heading(self) -> str:
        if self.winners:
            who = " and ".join(ORDINALS[seat] for seat in self.winners)
            have = "players have" if self.winners[1:] else "player has"
            return f"The {who} {have} won after {self.turn - 1} turns"
        if self.over:
            return f"{'Ended with no winner' if self._ended else 'Unfinished'} after {self.turn - 1} turns"
        if self.question:
            return f"Turn {self.turn}: the {ORDINALS[self.seat]} player is to answer"
        roll = f"has rolled {self._roll_in_words()}" if self.pips else "is to roll"
        face = f" and {self.face}" if self.face else ""
        return f"Turn {self.turn}: the {ORDINALS[self.seat]} player {roll}{face}"
