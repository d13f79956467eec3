"""Summ herum in Python: a `Position`, a `Turn`, and the `Mechanics` with which the step plays them.

The mechanics call the compiled functions of `packed`, and those call the `engine`.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import cache, lru_cache
from itertools import chain
from typing import Any, NamedTuple, Self, cast

from simlib.core.compiler.crossing import MoveBuffer, strategy_argument_types
from simlib.core.game import turns
from simlib.core.game.luck import BY_KEY, Luck
from simlib.core.game.mechanics import Engine, Mechanics
from simlib.core.game.positions import BasePosition, Packed, with_fields
from simlib.core.game.step import PausedHook
from simlib.core.inputs.checks import ORDINALS, check_bool, check_int, short_repr
from simlib.summ_herum import changes, packed, verbs
from simlib.summ_herum.boards.board import FACES
from simlib.summ_herum.engine import (
    EXAMPLE_VIEW,
    MAX_MOVES,
    MAX_STEPS,
    MOVE,
    NOBODY,
    UNROLLED,
    State,
    compiled_rules,
    face_odds,
    pip_odds,
    rules_and_dice,
    steps_by_seat,
)
from simlib.summ_herum.events import Capture, DieSet, Event, Flight, Sweep
from simlib.summ_herum.moves import (
    MOVE_CODES,
    MOVES,
    PASS,
    PLACE_CODES,
    PLACES,
    Move,
    Place,
    describe_move,
    parse_place,
    places_of_bees,
)
from simlib.summ_herum.packed import (
    BUILT,
    DROPS,
    ENDED,
    FACE,
    NAMED,
    NOT_YET,
    PHASE,
    PIPS,
    POCKETED,
    RING,
    SEAT,
    TO_FLY,
    TONGUE,
    TURN,
    WINNERS,
)
from simlib.summ_herum.rules import Rules
from simlib.svg import drawing_of

_FACE_NAMES: tuple[str | None, ...] = (*FACES, None)  # The last is for UNROLLED.
_SEATS_BY_MASK = [tuple(seat for seat in range(4) if mask >> seat & 1) for mask in range(16)]
_NO_DICE = {PIPS: 0, FACE: UNROLLED}
_SCRATCH = MoveBuffer(MOVE, MAX_MOVES)


class Position(BasePosition[Rules, Move, "Turn"]):
    """All that the players know when one of them has rolled and must choose."""

    __slots__ = ()

    @property
    def turn(self) -> int:
        """The number of the turn to be played, from 1."""
        return self.packed[TURN]

    @property
    def seat(self) -> int:
        return self.packed[SEAT]

    @property
    def pips(self) -> int:
        """The steps to fly, with any for `catch_up`. 0 if the game is over or the die is still to roll."""
        return self.packed[PIPS]

    @property
    def face(self) -> str | None:
        """The frog die, which only the experienced variant rolls before the flight."""
        return _FACE_NAMES[self.packed[FACE]]

    @property
    def tongue(self) -> int:
        return self.packed[TONGUE]

    @property
    def bees(self) -> tuple[tuple[Place, ...], ...]:
        """Each seat's bees, with those in the hive last."""
        fields, count = self.packed, self._rules.bees
        seats = range(self._rules.players)
        return tuple([places_of_bees(fields[RING + seat], fields[POCKETED + seat], count) for seat in seats])

    @property
    def drops(self) -> tuple[int, ...]:
        return tuple(self.packed[DROPS].to_bytes(self._rules.players, "little"))

    @property
    def over(self) -> bool:
        fields = self.packed
        return fields[WINNERS] != 0 or fields[ENDED] != 0 or fields[TURN] > self._rules.turn_limit

    @property
    def winners(self) -> tuple[int, ...]:
        return _SEATS_BY_MASK[self.packed[WINNERS]]

    @property
    def winner(self) -> int | None:
        """The seat that has won, unless several share the win."""
        return self.winners[0] if len(self.winners) == 1 else None

    @property
    def extra_steps(self) -> int:
        """How many of `pips` the mover gets from `catch_up`."""
        movers_view = self.paused.position if self.paused else self  # Another seat may be answering.
        return changes.catch_up_steps(self._rules, movers_view.packed)

    @property
    def is_mid_turn(self) -> bool:
        return self.packed[PHASE] > TO_FLY

    @property
    def needs_before_move(self) -> bool:
        return self.packed[PHASE] == BUILT

    @property
    def is_ended_by_rule(self) -> bool:
        return self.packed[ENDED] != 0 and not self.packed[WINNERS]

    @property
    def has_named_winners(self) -> bool:
        return self.packed[NAMED] != 0

    @property
    def engine_state(self) -> State:
        fields: Any = self.packed
        return State(fields[RING:POCKETED], fields[POCKETED:DROPS], fields[DROPS], self.tongue, self.seat)

    def steps_left(self, place: Place | None, seat: int | None = None) -> int:
        """Return the steps from a place to the mover's blossom, or to `seat`'s, by the shortest way."""
        seat = self.packed[SEAT] if seat is None else check_int("seat", seat, 0, self._rules.players - 1)
        return steps_by_seat(self._rules)[seat][PLACE_CODES[place]]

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
        """Return a checked copy. `notes` holds only those that change. `over=True` never erases a win.

        `winners` ends the game with those seats winning together, and an empty list takes a win back.
        """
        ends_game = over is not False and check_bool("over", over)
        if not ends_game and bees is drops is tongue is seat is pips is face is winners is None:
            return self._replace(self.packed, notes)
        changed = changes.apply_changes(
            self._rules, self.packed, bees, drops, tongue, seat, pips, face, winners, ends_game
        )
        copy = self._replace(changed, notes)
        return copy.with_dice_set(pips, face) if self._rules.house.hooks.before_roll else copy

    def with_dice_set(self, pips: int | None, face: str | None) -> "Position":
        """Note which of the dice were given, and so are not for `before_roll` to hide."""
        given_fields = [field for field, value in ((PIPS, pips), (FACE, face)) if value]
        return self if self.is_mid_turn else self._after_events(self.packed, map(DieSet, given_fields))

    # The game's own verbs. What a typed rule does with them counts as if the game had done it.

    def flights(self, pips: int) -> tuple[Move, ...]:
        """Return the mover's legal flights for that roll, under the built-in rules. There may be none."""
        roll = {PIPS: check_int("pips", pips, 1, MAX_STEPS), FACE: UNROLLED}
        if verbs.is_decided(self.packed):
            return ()
        moves = _legal_moves(self._rules, with_fields(self.packed, roll))
        return () if moves == (PASS,) else moves

    def routes(self, move: Move) -> tuple[verbs.Route, ...]:
        """Return the ways to make a flight, shortest first. Each has the places that are stepped on.

        They are for the roll that is showing or, if that cannot make the flight, for any other.
        """
        return verbs.routes(self._rules, self.packed, move)

    def moved(self, move: Move) -> "Position":
        """Return the position with that bee flown, and the turn not advanced. A drop or a win counts."""
        return self._after_events(*verbs.moved(self._rules, self.packed, move))

    def swept(self, face: str, clockwise: bool = True) -> "Position":
        """Return the position after the tongue's move for that face, with any capture."""
        return self._after_events(*verbs.swept(self._rules, self.packed, face, clockwise))

    def caught(self, square: Place) -> "Position":
        """Return the position with the bee on that square captured, and sent where the rules send it."""
        return self._after_events(*verbs.caught(self._rules, self.packed, square))

    # Words and pictures.

    def describe_roll(self) -> str:
        """Return words such as "3", or "3 + 1" under `catch_up`."""
        extra = self.extra_steps
        return f"{self.pips - extra} + {extra}" if 0 < extra < self.pips else str(self.pips)

    def _repr_svg_(self) -> str:
        return str(drawing_of(self))

    def __repr__(self) -> str:
        heading = f"{self._describe_situation()}, tongue on square {self.tongue}"
        seats = [
            f"{ORDINALS[seat]} player: bees {', '.join(map(str, bees))}; drops {drops}"
            for seat, (bees, drops) in enumerate(zip(self.bees, self.drops, strict=True))
        ]
        return "\n".join([heading, *seats, *self._describe_notes_and_question()])

    def _describe_situation(self) -> str:
        if self.winners:
            who = " and ".join(ORDINALS[seat] for seat in self.winners)
            have = "players have" if len(self.winners) > 1 else "player has"
            return f"The {who} {have} won after {self.turn - 1} turns"
        if self.over:
            ending = "Ended with no winner" if self.is_ended_by_rule else "Unfinished"
            return f"{ending} after {self.turn - 1} turns"
        if self.question:
            return f"Turn {self.turn}: the {ORDINALS[self.seat]} player is to answer"
        roll = f"has rolled {self.describe_roll()}" if self.pips else "is to roll"
        face = f" and {self.face}" if self.face else ""
        return f"Turn {self.turn}: the {ORDINALS[self.seat]} player {roll}{face}"


class FrogMove(NamedTuple):
    """What the frog did in a turn, in the engine's numbers."""

    face: int  # It is UNROLLED if the game was over before he could move.
    victim: int  # The seat that lost a bee, or NOBODY.
    square: int  # Where the tongue stopped, or NOT_YET.
    code: int  # All three as one number, which is how compiled code takes and gives them.


@cache
def _frog_move_from(code: int) -> FrogMove:
    """There are few of them, and it is quicker to look one up than to make it."""
    return FrogMove(*packed.frog_move_fields(code), code)


class Turn(turns.Turn[Position, Move]):
    """A move and what came of it. Its `events` are a `FrogMove`."""

    __slots__ = ()

    @property
    def face(self) -> str | None:
        """The frog die. None if the game was won before the frog could move."""
        return _FACE_NAMES[self.events.face] if self.events else None

    @property
    def victim(self) -> int | None:
        """The seat that lost a bee to the game's own move of the tongue."""
        victim = self.events.victim if self.events else NOBODY
        return None if victim == NOBODY else victim

    @property
    def victims(self) -> tuple[int, ...]:
        """The seat of each bee that was captured, whether by the game or by a rule's verb."""
        return tuple([event.seat for event in self.all_events() if isinstance(event, Capture)])

    def all_events(self) -> list[Event]:
        """Return every flight, sweep and capture in order, the game's own and those of the rules' verbs."""
        flight: list[Event] = []
        move = self.move if isinstance(self.move, Move) else PASS
        if move.start is not None and move.end is not None:
            flight.append(Flight(self.before.seat, move.start, move.end))
        frog: list[Event] = []
        if self.face and self.face != "black" and self.tongue_stop is not None:
            frog.append(Sweep(self.face, self.tongue_stop))
            if self.victim is not None:
                frog.append(Capture(self.victim, self.tongue_stop, self.captured_to or "hive"))

        early, middle, late, coming = self.rule_events_by_phase()
        of_the_turn = frog + flight + middle if move.frog_first else flight + middle + frog
        return [event for event in early + of_the_turn + late + coming if not isinstance(event, DieSet)]

    @property
    def tongue_stop(self) -> int | None:
        """Where the tongue stopped, once it has had its go. A rule may have moved it since."""
        square = self.events.square if self.events else NOT_YET
        return None if square == NOT_YET else square

    @property
    def captured_to(self) -> Place | None:
        """Where the captured bee went, if there was one."""
        if self.victim is None or self.tongue_stop is None:
            return None
        # It is the place that the victim's bees have gained, leaving aside any flight of the victim's own.
        arrivals = Counter(self.after.bees[self.victim])
        arrivals.subtract(self.before.bees[self.victim])
        if isinstance(self.move, Move) and self.victim == self.before.seat:
            _, start, end = self.move
            if start is not None and end is not None:
                arrivals[start] += 1
                arrivals[end] -= 1
        early, *later = self.rule_events_by_phase()
        for event in chain(() if self.is_whole else early, *later):
            if isinstance(event, Flight) and event.seat == self.victim:
                arrivals[event.start] += 1
                arrivals[event.end] -= 1
            elif isinstance(event, Capture) and event.seat == self.victim:
                arrivals[event.place] += 1
                arrivals[event.goes_to] -= 1
        return next((place for place in +arrivals if place not in ("hive", self.tongue_stop)), "hive")

    def leading_to(self, after: Position) -> Self:
        events = self.events
        if events.square == NOT_YET:
            # The rule may have turned the frog die. Until he moves, the code is just its face.
            events = _frog_move_from(after.packed[FACE])
        return type(self)(self.before, self.move, after, events)

    def reply_events(self) -> FrogMove | None:
        return None if self.move.frog_first else self.events

    def _describe_move(self) -> str:
        before = self.before
        roll = f"The {ORDINALS[before.seat]} player rolls {before.describe_roll()}"
        return f"{roll}: {before.describe(self.move)}."

    def _describe_events(self) -> str:
        if self.face is None:
            return ""
        if self.tongue_stop is None:
            return f"The frog die shows {self.face}."
        if self.face == "black":
            has_swept = any(isinstance(event, Sweep) for event in self.all_events())
            return "" if has_swept else "The frog sleeps."
        capture = "" if self.victim is None else f" and captures a bee of the {ORDINALS[self.victim]} player"
        return f"On {self.face} the tongue moves to square {self.tongue_stop}{capture}."


class SummHerumMechanics(Mechanics[Position, Move, Turn]):
    """Summ herum's side of the step. The base class says what each method does."""

    turn_type = Turn
    parts = ("bees", "drops", "tongue", "seat", "pips", "face", "winners", "over")
    unbannable_move = PASS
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
        if fields[PHASE] > TO_FLY or not _are_dice_rolled(position):
            return ()
        return _legal_moves(position._rules, fields)

    def check_added_move(self, position: Position, move: object) -> Move:
        return changes.check_added_move(position._rules, position.packed, move)

    def drop_last_resorts(
        self, position: Position, moves: Sequence[Move], added: Sequence[Move]
    ) -> list[Move]:
        """A pass is legal only for want of a flight in the same order (S6)."""
        orders_with_flight = {move.frog_first for move in added if move.end is not None}
        return [move for move in moves if move.end is not None or move.frog_first not in orders_with_flight]

    def play_move(self, position: Position, move: Move, luck: Luck) -> Turn:
        rules = position._rules
        face = _fixed_face(position, luck) if luck.fixes_outcomes else BY_KEY
        record, pip_die, frog_die = rules_and_dice(rules)
        flown, frog = packed.play_move(
            record, pip_die, frog_die, position.packed, MOVE_CODES[move], luck.key, face
        )
        return Turn(position, move, Position(rules, flown, position._notes), _frog_move_from(frog))

    def finish_turn(self, turn: Turn, luck: Luck) -> Turn:
        flown = turn.after
        record, pip_die, frog_die = rules_and_dice(flown._rules)
        after, frog = packed.finish_turn(record, pip_die, frog_die, flown.packed, luck.key)
        events = turn.events if turn.move.frog_first else _frog_move_from(frog)
        return Turn(turn.before, turn.move, Position(flown._rules, after, flown._notes), events)

    def play_turn(self, position: Position, move: Move, luck: Luck) -> Turn:
        rules = position._rules
        face = _fixed_face(position, luck) if luck.fixes_outcomes else BY_KEY
        record, pip_die, frog_die = rules_and_dice(rules)
        after, frog = packed.play_turn(
            record, pip_die, frog_die, position.packed, MOVE_CODES[move], luck.key, face
        )
        return Turn(position, move, Position(rules, after, position._notes), _frog_move_from(frog))

    def hide_dice(self, position: Position) -> Position:
        events = [each.event for each in position.rule_events if each.turn == position.turn]
        unrolled = {field: blank for field, blank in _NO_DICE.items() if DieSet(field) not in events}
        return position.with_packed(with_fields(position.packed, unrolled))

    def awaits_roll(self, position: Position) -> bool:
        return not position.pips and not position.over

    def roll_hidden_dice(self, position: Position, luck: Luck) -> Position:
        rules, fields = position._rules, position.packed
        if luck.fixes_outcomes and not position.over:  # A search tries each roll.
            if not fields[PIPS] and (pips := luck.fixed_outcome(pip_odds(rules))) != BY_KEY:
                extra_steps = packed.extra_steps(compiled_rules(rules), fields[DROPS], fields[SEAT])
                fields = with_fields(fields, {PIPS: pips + extra_steps})
            if rules.experienced and (face := _fixed_face(position, luck)) != BY_KEY:
                fields = with_fields(fields, {FACE: face})
        return self.resolve_chance(position.with_packed(fields), luck)

    def substitute(self, returned: Position, given: Position, luck: Luck, hook_kind: str) -> Position:
        new, old = returned.packed, given.packed
        is_same_turn = new[TURN] == old[TURN]
        if is_same_turn and new[PHASE] == old[PHASE]:
            # Usually the hook has returned a `replace` of what it was given, and the dice still stand.
            if _are_dice_rolled(returned):
                return returned
        elif not (is_same_turn and new[PHASE] == BUILT and old[PHASE] == TO_FLY):
            # It comes from another point in the game, as `turn.before` does, so its dice do not count.
            # Only a position that was built from its parts for this very turn keeps them.
            returned = returned.with_packed(changes.move_to_time_of(given._rules, new, old))
        if given.is_mid_turn or hook_kind == "before_roll":
            return returned
        return self.resolve_chance(returned, luck)

    def resolve_chance(self, position: Position, luck: Luck) -> Position:
        return position.with_packed(
            packed.roll_dice(*rules_and_dice(position._rules), position.packed, luck.key)
        )

    def show_question(self, paused: PausedHook, turn: int) -> Position:
        position = cast(Position, paused.shown_position)
        hooks = position._rules.house.hooks_from[paused.hook_number]
        if hooks.before_roll and (hooks.set_up or paused.turn) and not position.is_mid_turn:
            position = self.hide_dice(position)  # The next player may have to choose without seeing them.
        shown = list(position.packed)
        shown[SEAT] = paused.question.seat
        shown[TURN] = turn
        shown[WINNERS] = shown[ENDED] = 0
        return Position(position._rules, tuple(shown), position._notes, paused)

    def place_of_mark(self, position: Position, given: object) -> Place:
        place = PLACES[parse_place(position.rules.board, given)]
        if place == "hive":
            raise ValueError(f"a mark is on a square or in a pocket, not {short_repr(given)}")
        return place

    def place_of_option(self, position: Position, option: object) -> Place | None:
        if isinstance(option, str) and option == "blossom":
            return "blossom"
        if isinstance(option, Move):
            return option.end
        with suppress(ValueError):
            return PLACES[parse_place(position.rules.board, option)]
        return None

    def explain_places(self, position: Position) -> str:
        board = position.rules.board
        has_pockets = board.pockets and board.hideouts
        pocket = f', a pocket such as "pocket {board.hideouts[0]}"' if has_pockets else ""
        return f'A place is a square from 0 to {board.squares - 1}{pocket}, "hive" or "blossom"'

    def describe_move(self, position: Position, move: Move) -> str:
        return describe_move(move, position.face)

    def describe_event(self, position: Position, event: Event) -> str:
        return event.in_words()

    def describe_option(self, position: Position, option: object) -> str:
        if isinstance(option, Move):
            return describe_move(option, None)
        return super().describe_option(position, option)


Position.mechanics = SummHerumMechanics()


def _legal_moves(rules: Rules, fields: Packed) -> tuple[Move, ...]:
    moves, codes = _SCRATCH.arrays
    count = packed.legal_moves(compiled_rules(rules), fields, moves)
    return _decode_moves(codes[:count].tobytes())


def _are_dice_rolled(position: Position) -> bool:
    """Return whether the dice that come before a move are showing."""
    fields = position.packed
    return fields[PIPS] != 0 and (fields[FACE] != UNROLLED or not position._rules.experienced)


def _fixed_face(position: Position, luck: Luck) -> int:
    """Return the face that a search wants the frog die to show, unless it shows one already."""
    return luck.fixed_outcome(face_odds(position._rules)) if position.packed[FACE] == UNROLLED else BY_KEY


@lru_cache(maxsize=16_384)
def _decode_moves(codes: bytes) -> tuple[Move, ...]:
    """The same few lists of moves come up again and again, so they are kept."""
    return tuple([MOVES[code] for code in memoryview(codes).cast("i")])
