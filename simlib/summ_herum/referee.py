"""Summ herum's referee, which rolls the dice."""

from collections.abc import Sequence

from simlib.core.compiler.crossing import chooser_types
from simlib.core.compiler.jit import Records
from simlib.core.game.compiled_referee import CompiledReferee
from simlib.core.game.players import Player
from simlib.core.game.positions import assembled
from simlib.core.rules.house import Notes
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
        self._dice = dice = dice_of(rules)
        self._engine = self.record, dice.pips, dice.faces, self.frame, self.moves

    def set_up(self) -> Position:
        n = loop.set_up(*self._engine, self.seed, self.game)
        return self._read(n, self.rules.house.notes)

    def take_up(self, position: Position, in_place_of: Position | None) -> Position:
        if in_place_of is None:
            self.set_up()  # Which clears what the frame remembers of the last game.
        elif position._differs_only_in_notes(in_place_of):
            return position
        elif position.turn != in_place_of.turn:  # A rule may put the pieces back, but the turn is played.
            position = position._with(turn=in_place_of.turn, pips=0, _face=UNROLLED, _legal=())
        self.load_state(position)
        n = loop.take_up(*self._engine, self.seed, self.game, self.row, self.turns)
        is_rolled = bool(position._legal)
        return self.remember(position) if is_rolled else self._read(n, position.notes)

    def advance(self, position: Position, index: int) -> Position:
        return self._read(self._advance(position, index), position.notes)

    def turn(self, position: Position, index: int) -> Turn:
        return self.account(position, self._advance(position, index))

    def _advance(self, position: Position, index: int) -> int:
        return loop.advance(
            *self._engine, self.load(position), index, self.seed, self.game, self.row, self.turns
        )

    def account(self, position: Position, n: int) -> Turn:
        picked, rolled, victim, _ = self.words[-4:].tolist()
        fields = {
            "before": position,
            "move": position.moves[picked],
            "after": self._read(n, position.notes),
            "face": None if rolled == UNROLLED else FACES[rolled],
            "victim": None if victim == NOBODY else victim,
        }
        return assembled(Turn, fields)

    def ask(self, player: Player, position: Position) -> int:
        n = self.load(position)
        return loop.choose(self.shown, self.frame, self.moves, n, self.seat(player), self.seed, self.game)

    def play_compiled(self, players: Sequence[Player], first: int, rows: Records, turns: Records) -> int:
        seats = self.seats_of(players)
        return loop.play_games(
            self.record, self.shown, *self._dice, seats, self.moves, self.seed, first, rows, turns
        )

    def play_on(self, seats: Records, position: Position, most: int) -> int:
        n = self.load(position)
        return loop.play_on(*self._engine, n, seats, most, self.seed, self.game, self.row, self.turns)

    def _read(self, n: int, notes: Notes) -> Position:
        return self.remember(Position._read(self.rules, self.words[: HEAD + n].tolist(), notes))
