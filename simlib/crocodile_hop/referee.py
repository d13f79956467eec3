"""Crocodile Hop's referee, which holds the piles."""

from collections.abc import Sequence

from simlib.core.crossing import chooser_types
from simlib.core.jit import Records
from simlib.core.players import Player
from simlib.core.referee import CompiledReferee
from simlib.crocodile_hop import loop
from simlib.crocodile_hop.engine import EXAMPLE_VIEW, MOVE, compiled_rules
from simlib.crocodile_hop.frames import HEAD, new_frames, new_moves
from simlib.crocodile_hop.positions import Move, Position, Turn
from simlib.crocodile_hop.rules import Rules


class Referee(CompiledReferee[Rules, Position, Move, Turn]):
    ROW, TURN = loop.ROW, loop.TURN
    CHOOSER = chooser_types(EXAMPLE_VIEW, MOVE)

    def __init__(self, rules: Rules, seed: int) -> None:
        super().__init__(rules, seed, compiled_rules(rules), new_frames(), new_moves())

    def set_up(self) -> Position:
        return self._read(loop.set_up(self.record, self.frame, self.moves, self.seed, self.game))

    def advance(self, position: Position, index: int) -> Position:
        n = self.load(position)
        return self._read(
            loop.advance(self.record, self.frame, self.moves, n, index, self.game, self.row, self.turns)
        )

    def turn(self, position: Position, index: int) -> Turn:
        return Turn(position, position.moves[index], self.advance(position, index))

    def ask(self, player: Player, position: Position) -> int:
        n, seat, sees = self.load(position), self.seat(player), bool(player.strategy.clairvoyant)
        return loop.choose(self.shown, self.frame, self.moves, n, seat, sees, self.seed, self.game)

    def play_compiled(self, players: Sequence[Player], first: int, rows: Records, turns: Records) -> int:
        seat, sees = self.seat(players[0]), bool(players[0].strategy.clairvoyant)
        return loop.play_games(self.record, self.shown, seat, sees, self.moves, self.seed, first, rows, turns)

    def _read(self, n: int) -> Position:
        self.loaded = Position._read(self.rules, self.words[: HEAD + n].tolist())
        return self.loaded
