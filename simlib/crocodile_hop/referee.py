"""Crocodile Hop's referee, which holds the piles."""

from collections.abc import Sequence

from simlib.core.compiler.crossing import chooser_types
from simlib.core.compiler.jit import Records
from simlib.core.game.compiled_referee import CompiledReferee
from simlib.core.game.players import Player
from simlib.core.rules.house import Notes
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
        n = loop.set_up(self.record, self.frame, self.moves, self.seed, self.game)
        return self._read(n, self.rules.house.notes)

    def take_up(self, position: Position, in_place_of: Position | None) -> Position:
        if in_place_of and position._differs_only_in_notes(in_place_of):
            return position
        other_tiles = in_place_of is None or position._tiles != in_place_of._tiles
        if other_tiles and in_place_of and in_place_of.turn > 1:
            raise ValueError("a position with other pads or tiles: make it from turn.after")
        self.load_state(position)
        if other_tiles:
            loop.deal_to_position(self.frame, self.seed, self.game)
        loop.take_up(self.record, self.frame, self.moves, self.row, self.turns)
        return self.remember(position)

    def advance(self, position: Position, index: int) -> Position:
        n = self.load(position)
        n = loop.advance(self.record, self.frame, self.moves, n, index, self.game, self.row, self.turns)
        return self._read(n, position.notes)

    def turn(self, position: Position, index: int) -> Turn:
        return Turn(position, position.moves[index], self.advance(position, index))

    def account(self, position: Position, n: int) -> Turn:
        return Turn(position, position.moves[self.frame["picked"][0]], self._read(n, position.notes))

    def ask(self, player: Player, position: Position) -> int:
        n = self.load(position)
        return loop.choose(self.shown, self.frame, self.moves, n, self.seat(player), self.seed, self.game)

    def play_compiled(self, players: Sequence[Player], first: int, rows: Records, turns: Records) -> int:
        seats = self.seats_of(players)
        return loop.play_games(self.record, self.shown, seats, self.moves, self.seed, first, rows, turns)

    def play_on(self, seats: Records, position: Position, most: int) -> int:
        arguments = (self.load(position), seats, most, self.seed, self.game, self.row, self.turns)
        return loop.play_on(self.record, self.frame, self.moves, *arguments)

    def _read(self, n: int, notes: Notes) -> Position:
        return self.remember(Position._read(self.rules, self.words[: HEAD + n].tolist(), notes))
