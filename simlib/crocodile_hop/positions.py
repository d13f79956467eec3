"""Crocodile Hop in Python: a `Position`, a `Turn`, and the `Mechanics` with which the step plays them.

The mechanics call the compiled functions of `packed`, and those call the `engine`.
"""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from itertools import product
from operator import itemgetter
from types import EllipsisType
from typing import Any, NamedTuple, Self

import numpy as np

from simlib.core.compiler.crossing import MoveBuffer, strategy_argument_types
from simlib.core.game import turns
from simlib.core.game.luck import BY_KEY, Luck
from simlib.core.game.mechanics import Engine, Mechanics
from simlib.core.game.positions import BasePosition, Packed, with_fields
from simlib.core.game.questions import Answer
from simlib.core.game.step import PausedHook
from simlib.core.inputs.checks import ORDINALS, check_bool, check_int
from simlib.crocodile_hop import changes, packed, verbs
from simlib.crocodile_hop.engine import (
    EXAMPLE_VIEW,
    MAX_MOVES,
    MOVE,
    NOBODY,
    NOWHERE,
    State,
    compiled_rules,
    ends_of_hops,
)
from simlib.crocodile_hop.moves import (
    ALL_MOVES,
    CELL_AT,
    FROG_AT,
    MOVE_CODES,
    MOVES,
    Cell,
    CellLike,
    Move,
    cells_in,
    parse_cell,
    parse_suit,
    unpack_suits,
)
from simlib.crocodile_hop.packed import (
    AS_DEALT,
    AT_RANDOM,
    BITE,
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
    SAVED,
    SUITS,
    TO_BITE,
    TURN,
    UNSEEN,
)
from simlib.crocodile_hop.rules import CELLS, COLUMNS, EACH_FROG, POINTS, RANKS, ROWS, Rules, Suit
from simlib.svg import drawing_of

# The points of the frogs that are left, for each value of `Position.lost_mask`.
_POINTS_LEFT = {
    int.from_bytes(bytes(are_lost), "little"): sum(POINTS[frog] for frog in range(4) if not are_lost[frog])
    for are_lost in product((0, 1), repeat=4)
}
_FATE_WORDS = {"eaten": "is eaten", "water": "is lost", "rule": "is lost to a house rule"}
_SCRATCH = MoveBuffer(MOVE, MAX_MOVES)


class Position(BasePosition[Rules, Move, "Turn"]):
    """All that the player knows. A cell is (row, column), and a tile goes by the cell of its pad."""

    __slots__ = ()

    @property
    def turn(self) -> int:
        """The number of the turn to be played, from 1."""
        return self.packed[TURN]

    @property
    def seat(self) -> int:
        return 0

    @property
    def pads(self) -> tuple[Cell, ...]:
        return cells_in(self.packed[PADS])

    @property
    def frogs(self) -> tuple[Cell | None, ...]:
        """Each frog's cell, in suit order, with None for one that is lost or `saved`."""
        suns, moons, crowns, arms = self.packed[FROGS].to_bytes(4, "little")
        return CELL_AT[suns], CELL_AT[moons], CELL_AT[crowns], CELL_AT[arms]

    @property
    def saved(self) -> tuple[Suit, ...]:
        """The frogs that a typed rule has let leave the pond alive. They score as if they were in it."""
        return tuple([frog for frog in EACH_FROG if self.packed[SAVED] >> 8 * frog & 1])

    @property
    def bite(self) -> Cell | None:
        """Between the hop and the bite, the pad that is about to be eaten, if any is."""
        return CELL_AT[self.packed[BITE]]

    @property
    def face_up(self) -> tuple[Cell | None, ...]:
        return CELL_AT[self.packed[FACE_UP]], CELL_AT[self.packed[FACE_UP + 1]]

    @property
    def face_down(self) -> tuple[int, int]:
        return self.packed[FACE_DOWN], self.packed[FACE_DOWN + 1]

    @property
    def piles(self) -> tuple[tuple[Cell | None, ...], ...]:
        """Both piles from the top down, with None for a tile that nobody has seen."""
        piles = (changes.unpack_pile(self.packed, pile) for pile in range(2))
        return tuple(tuple(CELL_AT[tile] for tile in tiles) for tiles in piles)

    @property
    def unseen(self) -> tuple[Cell, ...]:
        """The tiles that nobody has seen. Each is as likely as any other to be turned up."""
        return cells_in(self.packed[UNSEEN])

    @property
    def resting(self) -> Suit | None:
        return FROG_AT[self.packed[RESTING]]

    @property
    def suits(self) -> tuple[tuple[Suit, ...], ...]:
        """The suit of each cell, by row and column."""
        return unpack_suits(self.packed[SUITS])

    @property
    def bonus(self) -> int:
        """The points that typed rules have added to the frogs' own."""
        return self.packed[BONUS]

    @property
    def safe_points(self) -> int:
        """The points that no bite can take: the bonus, and those of the saved frogs."""
        return self.bonus + sum(POINTS[frog] for frog in self.saved)

    @property
    def score(self) -> int:
        return _POINTS_LEFT[self.lost_mask] + self.packed[BONUS]

    @property
    def turns_left(self) -> int:
        up_0, up_1, down_0, down_1 = self.packed[FACE_UP:RESTING]
        return (up_0 != NOWHERE) + (up_1 != NOWHERE) + down_0 + down_1

    @property
    def over(self) -> bool:
        fields = self.packed
        has_no_tile = fields[FACE_UP] == fields[FACE_UP + 1] == NOWHERE and not any(fields[FACE_DOWN:RESTING])
        return (has_no_tile or fields[ENDED] != 0) and not self.paused

    @property
    def winners(self) -> tuple[int, ...]:
        return (0,) if self.over and self.score >= self._rules.points_to_win else ()

    @property
    def is_mid_turn(self) -> bool:
        return self.packed[PHASE] == TO_BITE

    @property
    def needs_before_move(self) -> bool:
        return self.packed[PHASE] == BUILT

    @property
    def is_ended_by_rule(self) -> bool:
        return self.packed[ENDED] != 0 and not self.paused

    @property
    def lost_mask(self) -> int:
        """A byte for each frog, which is 1 if it is lost. Only NOWHERE has both the bits 8 and 16."""
        frogs = self.packed[FROGS]
        return frogs >> 3 & frogs >> 4 & (0x01010101 ^ self.packed[SAVED])

    @property
    def suits_compiled_loop(self) -> bool:
        return not self.over and not self.packed[SAVED]

    @property
    def engine_state(self) -> State:
        pads, frogs, up_0, up_1, down_0, down_1, resting = self.packed[:KNOWN]
        return State(pads, frogs, (up_0, up_1), (down_0, down_1), resting)

    @property
    def _visible(self) -> Packed:
        return self.packed[:DEAL]

    def hops(self, frog: int | str, distance: int) -> tuple[Cell, ...]:
        """Return the cells that far from a frog, under the rules in force, whatever lies on them."""
        cell = self.packed[FROGS] >> 8 * parse_suit("frog", frog) & 0xFF
        return cells_in(ends_of_hops(self._rules)[cell][check_int("distance", distance, 1, CELLS) - 1])

    def water_landings(self, pile: int, frog: int) -> tuple[Cell, ...]:
        """Return the cells where this frog's hop with this pile's tile would end in the water."""
        tile = self.packed[FACE_UP + pile]
        return cells_in(packed.water_landings(compiled_rules(self._rules), self.packed, int(frog), tile))

    def replace(
        self,
        *,
        frogs: Sequence[CellLike | None] | None = None,
        resting: int | str | EllipsisType | None = ...,
        piles: Sequence[Sequence[CellLike | None]] | None = None,
        bonus: int | None = None,
        pads: Iterable[CellLike] | None = None,
        saved: Iterable[int | str] | None = None,
        bite: CellLike | EllipsisType | None = ...,
        notes: Mapping[str, Any] | None = None,
        over: bool = False,
    ) -> "Position":
        """Return a checked copy. `notes` holds only those that change. `over=True` ends the game.

        `frogs` has None for a frog that is lost, and `resting=None` lets every frog hop. `saved` has all the
        frogs that have left the pond alive. In `after_move`, `bite=None` spares the pad.
        """
        ends_game = over is not False and check_bool("over", over)
        if not ends_game and resting is bite is ... and frogs is piles is bonus is pads is saved is None:
            return self._replace(self.packed, notes)
        changed = changes.apply_changes(
            self._rules, self.packed, frogs, resting, piles, bonus, ends_game, pads, saved, bite
        )
        return self._replace(changed, notes)

    def routes(self, move: Move) -> tuple[verbs.Route, ...]:
        """Return the ways to make a hop, shortest first. Each has the cells from the first step to the end.

        They are of the tile's distance or, if that cannot make the hop, of any other.
        """
        return verbs.routes(self._rules, self.packed, move)

    def moved(self, move: Move) -> "Position":
        """Return the position with that frog landed, and no tile played. It counts as a hop of the game's."""
        return self._after_events(*verbs.moved(self._rules, self.packed, move))

    def name_of(self, cell: Cell | None) -> str:
        """Return what a pad or its tile is called, such as "3 of moons"."""
        if cell is None:
            return "nothing"
        row, column = cell
        return f"{RANKS[row]} of {self.suits[row][column]}"

    def _repr_svg_(self) -> str:
        return str(drawing_of(self))

    def __repr__(self) -> str:
        letters = dict.fromkeys(self.pads, "o") | {tile: "x" for tile in self.face_up if tile in self.pads}
        letters |= {cell: Suit(frog).name[0] for frog, cell in enumerate(self.frogs) if cell}
        pond = [
            f"{RANKS[row]:>4}  " + " ".join(letters.get((row, column), ".") for column in range(COLUMNS))
            for row in range(ROWS)
        ]
        score = f"score {self.score}" + (f" with a bonus of {self.bonus}" if self.bonus else "")
        notes = self._describe_notes_and_question()
        if self.saved:
            notes.insert(0, f"saved: {', '.join(map(str, self.saved))}")
        if self.over:
            heading = f"Game over, {score}: {self._rules.verdict(self.score, self.bonus)}"
            return "\n".join([heading, *pond, *notes])
        piles = [
            f"{ORDINALS[pile]} pile: {self.name_of(tile)}, {down} face down"
            for pile, (tile, down) in enumerate(zip(self.face_up, self.face_down, strict=True))
        ]
        resting = "" if self.resting is None else f", {self.resting} frog resting"
        return "\n".join([f"Turn {self.turn}, {score}{resting}", *pond, *piles, *notes])


class Bite(NamedTuple):
    """What the crocodile did in a turn."""

    eaten_frog: int  # It is NOBODY if the pad was empty.


_BITES = tuple(Bite(frog) for frog in range(NOBODY + 1))


class Turn(turns.Turn[Position, Move]):
    """A move and what came of it. Its `events` are a `Bite`, once the crocodile has had his go."""

    __slots__ = ()

    @property
    def lost(self) -> dict[Suit, str]:
        """Each frog lost in this turn, and how: "eaten", "water", or by a house "rule"."""
        mask = self.after.lost_mask & ~self.before.lost_mask
        if not mask:
            return {}
        return {frog: self._fate_of(frog) for frog in EACH_FROG if mask >> 8 * frog & 1}

    def _fate_of(self, frog: int) -> str:
        if self.events and self.events.eaten_frog == frog:
            return "eaten"
        is_drowned = any(hop.frog == frog and hop.landing is None for hop in self.all_hops())
        return "water" if is_drowned else "rule"

    def all_hops(self) -> list[verbs.Hop]:
        """Return every hop in order, the game's own and those of the rules' verbs."""
        own = []
        move = self.move
        if isinstance(move, Move) and move.frog is not None and (start := self.before.frogs[move.frog]):
            own.append(verbs.Hop(move.frog, start, move.landing))
        early, middle, late, coming = self.rule_events_by_phase()
        return early + own + middle + late + coming

    def leading_to(self, after: Position) -> Self:
        pile = self.move.pile
        if after.is_mid_turn and after.face_up[pile] != self.before.face_up[pile]:
            raise ValueError("a position without the played tile on top of its pile. Move it in after_turn")
        return type(self)(self.before, self.move, after, self.events)

    def _describe_move(self) -> str:
        return f"The {self.before.describe(self.move)}."

    def _describe_events(self) -> str:
        before, after = self.before, self.after
        sentences = [f"The {frog} frog {_FATE_WORDS[fate]}." for frog, fate in self.lost.items()]
        for frog in Suit:
            if after.frogs[frog] and not before.frogs[frog]:
                sentences.append(f"The {frog} frog is back in the pond.")
            if frog in after.saved and frog not in before.saved:
                sentences.append(f"The {frog} frog leaves the pond, and is safe.")
        sentences += self._describe_pads()
        if after.bonus != before.bonus:
            sentences.append(
                f"The bonus {'rises' if after.bonus > before.bonus else 'falls'} to {after.bonus}."
            )
        return " ".join(sentences)

    def _describe_pads(self) -> list[str]:
        """Tell what has become of the pads, beyond the usual bite of the played tile's."""
        before, after = self.before, self.after
        turn = self.whole or (after.paused.turn if after.paused else None)
        usual_bite = turn.before.face_up[turn.move.pile] if turn and self.events else None
        sentences = []
        if usual_bite in before.pads and usual_bite in after.pads and not after.is_ended_by_rule:
            sentences.append(f"The {before.name_of(usual_bite)} is spared.")
        for pad in sorted(set(before.pads) ^ set(after.pads)):
            if pad in after.pads:
                sentences.append(f"The {before.name_of(pad)} is back.")
            elif pad != usual_bite:
                sentences.append(f"The {before.name_of(pad)} is gone.")
        return sentences


class CrocodileHopMechanics(Mechanics[Position, Move, Turn]):
    """Crocodile Hop's side of the step. The base class says what each method does."""

    turn_type = Turn
    parts = ("frogs", "saved", "resting", "pads", "bite", "piles", "bonus", "over")
    engine = Engine(
        compiled_rules,
        MOVE,
        strategy_argument_types(EXAMPLE_VIEW, MOVE),
        packed.choose_move,
        MOVES,
        MOVE_CODES.__getitem__,
    )

    def built_in_moves(self, position: Position) -> tuple[Move, ...]:
        fields = position.packed
        if fields[ENDED] or fields[PHASE] == TO_BITE:
            return ()
        moves, indices = _SCRATCH.arrays
        count = packed.legal_moves(compiled_rules(position._rules), fields, moves)
        legal = indices[:count].tolist()
        # `itemgetter` is the quickest way, but it gives a tuple only for two or more.
        return itemgetter(*legal)(ALL_MOVES) if count > 1 else tuple(ALL_MOVES[i] for i in legal)

    def check_added_move(self, position: Position, move: object) -> Move:
        return changes.check_added_move(position.packed, move)

    def drop_last_resorts(
        self, position: Position, moves: Sequence[Move], added: Sequence[Move]
    ) -> list[Move]:
        """The water is legal only for want of a pad (C3), and a turn with no hop for want of any hop (C5)."""
        has_hop = any(move.frog is not None for move in added)
        piles_with_pad = {move.pile for move in added if move.landing}
        if piles_with_pad and not position._rules.water_per_tile:
            piles_with_pad = {0, 1}
        return [
            move
            for move in moves
            if move.landing or (not has_hop if move.frog is None else move.pile not in piles_with_pad)
        ]

    def last_resorts(self, position: Position) -> list[tuple[Move, ...]]:
        """They are the water, as when no pad is in reach (C3), and then a turn with no hop (C5)."""
        piles = [pile for pile, tile in enumerate(position.face_up) if tile]
        frogs = [frog for frog in EACH_FROG if frog != position.resting]
        splashes = [
            Move(pile, frog, None) for pile in piles for frog in frogs if position.water_landings(pile, frog)
        ]
        return [tuple(splashes), tuple(Move(pile, None, None) for pile in piles)]

    def play_move(self, position: Position, move: Move, luck: Luck) -> Turn:
        hopped = packed.play_move(position.packed, MOVE_CODES[move])
        return Turn(position, move, Position(position._rules, hopped, position._notes))

    def finish_turn(self, turn: Turn, luck: Luck) -> Turn:
        hopped, pile = turn.after, turn.move.pile
        rules = hopped._rules
        tile = _next_tile(hopped.packed, pile, luck)
        after, eaten = packed.finish_turn(compiled_rules(rules), hopped.packed, pile, luck.key, tile)
        return Turn(turn.before, turn.move, Position(rules, after, hopped._notes), _BITES[eaten])

    def play_turn(self, position: Position, move: Move, luck: Luck) -> Turn:
        rules = position._rules
        tile = AS_DEALT if luck.is_dealt else _next_tile(position.packed, move.pile, luck)
        after, eaten = packed.play_turn(
            compiled_rules(rules), position.packed, MOVE_CODES[move], luck.key, tile
        )
        return Turn(position, move, Position(rules, after, position._notes), _BITES[eaten])

    def substitute(self, returned: Position, given: Position, luck: Luck, hook_kind: str) -> Position:
        fields = changes.move_to_time_of(returned.packed, given.packed, hook_kind == "set_up")
        for pile in range(2):
            if fields[FACE_UP + pile] == NOWHERE and fields[FACE_DOWN + pile]:
                # The rule has left a face-down tile on top. One call turns up both piles.
                turned_up = packed.turn_up_tiles(fields, luck.key, _next_tile(fields, pile, luck))
                return returned.with_packed(
                    with_fields(turned_up, {PHASE: fields[PHASE], BITE: fields[BITE]})
                )
        return returned if fields is returned.packed else returned.with_packed(fields)

    def resolve_chance(self, position: Position, luck: Luck) -> Position:
        dealt = changes.with_new_deal(position.packed)
        return position.with_packed(packed.turn_up_tiles(dealt, luck.key, AS_DEALT))

    def show_question(self, paused: PausedHook, turn: int) -> Position:
        position = paused.shown_position
        shown = position.packed if turn == position.turn else with_fields(position.packed, {TURN: turn})
        return Position(position._rules, shown, position._notes, paused)

    def place_of_mark(self, position: Position, given: object) -> Cell:
        return divmod(parse_cell("marks", given, position.packed[SUITS]), COLUMNS)

    def place_of_option(self, position: Position, option: object) -> Cell | Suit | None:
        if isinstance(option, Suit):
            return option
        if isinstance(option, Move):
            return option.landing
        if isinstance(option, tuple | list | np.ndarray | str):
            with suppress(ValueError):
                return CELL_AT[parse_cell("options", option, position.packed[SUITS])]
        return None

    def explain_places(self, position: Position) -> str:
        return (
            f"A place is a cell from (0, 0) to {ROWS - 1, COLUMNS - 1}, "
            'a name such as "3 of moons", or a Suit for its frog'
        )

    def describe_move(self, position: Position, move: Move) -> str:
        tile = position.name_of(position.face_up[move.pile])
        if move.frog is None:
            return f"{tile}: no hop"
        landing = f"to the {position.name_of(move.landing)}" if move.landing else "into the water"
        return f"{tile}: {Suit(move.frog)} frog {landing}"

    def describe_event(self, position: Position, event: verbs.Hop) -> str:
        landing = f"to the {position.name_of(event.landing)}" if event.landing else "into the water"
        return f"The {event.frog} frog hops {landing}."

    def describe_answer(self, position: Position, answer: Answer) -> str:
        if isinstance(answer.place, tuple) and not isinstance(answer.option, Move):
            return position.name_of(answer.place)
        return self.describe_option(position, answer.option)

    def describe_saved_answer(self, position: Position, answer: Answer) -> str:
        """A saved game has any pair that could be a cell by that cell's name, with or without `places`."""
        option = answer.option
        if type(option) is tuple and all(type(part) is int for part in option) and option in CELL_AT:
            return position.name_of(option)
        return self.describe_option(position, option)

    def describe_option(self, position: Position, option: object) -> str:
        if isinstance(option, Move):
            return self.describe_move(position, option)
        return super().describe_option(position, option)


Position.mechanics = CrocodileHopMechanics()


def _next_tile(fields: Packed, pile: int, luck: Luck) -> int:
    """Return the tile that this pile is to show next, or else AS_DEALT or AT_RANDOM."""
    if not luck.fixes_outcomes:
        return AS_DEALT if luck.is_dealt else AT_RANDOM
    height = fields[FACE_DOWN + pile]
    if height == 0 or fields[KNOWN + pile] >> 5 * (height - 1):
        return AT_RANDOM  # The pile is empty or its next tile is known, so nothing is drawn.
    tiles = [tile for tile in range(CELLS) if fields[UNSEEN] >> tile & 1]
    outcome = luck.fixed_outcome([1 / len(tiles)] * len(tiles))
    return AT_RANDOM if outcome == BY_KEY else tiles[outcome]
