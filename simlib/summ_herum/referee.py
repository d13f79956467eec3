"""Summ herum's referee, which rolls the dice."""

from collections.abc import Sequence

import numpy as np

from simlib.core.crossing import SEAT, chooser_types
from simlib.core.jit import Records
from simlib.core.players import Player
from simlib.core.referee import CompiledReferee
from simlib.summ_herum import loop
from simlib.summ_herum.board import FACES
from simlib.summ_herum.engine import EXAMPLE_VIEW, MOVE, NOBODY, UNROLLED, compiled_rules, dice_of
from simlib.summ_herum.frames import HEAD, new_frames, new_moves
from simlib.summ_herum.positions import Move, Position, Turn
from simlib.summ_herum.rules import Rules


class Referee(CompiledReferee[Rules, Position, Move, Turn]):
    ROW, TURN = loop.ROW, loop.TURN
    CHOOSER = chooser_types(EXAMPLE_VIEW, MOVE)

    def __init__(self, rules: Rules, seed: int) -> None:
        super().__init__(rules, seed, compiled_rules(rules), new_frames(), new_moves())
        self._dice = dice_of(rules)

    def set_up(self) -> Position:
        return self._read(loop.set_up(self.record, *self._dice, self.frame, self.moves, self.seed, self.game))

    def advance(self, position: Position, index: int) -> Position:
        n, (pip_die, frog_die) = self.load(position), self._dice
        n = loop.advance(
            self.record,
            pip_die,
            frog_die,
            self.frame,
            self.moves,
            n,
            index,
            self.seed,
            self.game,
            self.row,
            self.turns,
        )
        return self._read(n)

    def turn(self, position: Position, index: int) -> Turn:
        after = self.advance(position, index)
        rolled, victim, _ = self.words[-3:].tolist()
        face = None if rolled == UNROLLED else FACES[rolled]
        return Turn(position, position.moves[index], after, face, None if victim == NOBODY else victim)

    def ask(self, player: Player, position: Position) -> int:
        n = self.load(position)
        return loop.choose(self.shown, self.frame, self.moves, n, self.seat(player), self.seed, self.game)

    def play_compiled(self, players: Sequence[Player], first: int, rows: Records, turns: Records) -> int:
        seats = np.concatenate([self.seat(player) for player in players], dtype=SEAT)
        return loop.play_games(
            self.record, self.shown, *self._dice, seats, self.moves, self.seed, first, rows, turns
        )

    def _read(self, n: int) -> Position:
        self.loaded = Position._read(self.rules, self.words[: HEAD + n].tolist())
        return self.loaded
