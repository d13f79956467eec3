"""Summ herum on the screen. A person clicks where a bee should fly, and first the bee if two can get there.

Under the rules for experienced players, the mover also chooses the order: the bee first, or the frog first.
"""

from typing import NamedTuple

from simlib.core.inputs.checks import ORDINALS
from simlib.core.rules.notes import Notes
from simlib.printing.card import Card
from simlib.printing.summ_herum import rules_card
from simlib.summ_herum.boards.board import COLOUR_NAMES
from simlib.summ_herum.drawing import pieces
from simlib.summ_herum.drawing.empty_board import place_target
from simlib.summ_herum.drawing.picture import BEAT, face_of, flight_of, picture
from simlib.summ_herum.events import Event
from simlib.summ_herum.moves import Move, Place, describe_place
from simlib.summ_herum.positions import Position, Turn
from simlib.summ_herum.previews import Danger, dangers, has_rule_acting_on_turns, position_after_frog, route
from simlib.summ_herum.rules import Rules
from simlib.svg import Content, Markup, Targets, canvas, tag
from simlib.widgets.parts.display import html_button, toggle_button
from simlib.widgets.playing.controllers.controller import Controller, capitalise_first, rolls_in_words

_REST_MS = 250  # A position stays still for this long after its animation, before a strategy moves.


class DangerMarks(NamedTuple):
    """What Show danger adds to the board."""

    by_square: dict[int, Danger]
    legend: str


class RingController(Controller[Rules, Position, Move, Turn]):
    """Summ herum's controller."""

    SCREEN_HELP = (
        "The board sets the game up, rolls the dice and moves the tongue. Pick a lit place to fly to, and "
        "pick the bee first if two can get there. A bush is a hideout. Show danger marks where the frog may "
        "catch a bee."
    )
    # A person last clicked a move in this position. If the frog went first, they have seen his sweep already.
    _previewed_position: Position | None = None

    def reset(self) -> None:
        super().reset()
        self.frog_first = bool(self.moves) and all(move.frog_first for move in self.moves)
        self.chosen_bee: Place | None = None
        self._danger_cache: dict[object, DangerMarks] = {}

    # What can be chosen

    @property
    def _has_both_orders(self) -> bool:
        return len({move.frog_first for move in self.moves}) == 2

    def _moves_in_chosen_order(self) -> list[Move]:
        return [move for move in self.moves if move.frog_first == self.frog_first]

    def _clickable_flights(self) -> list[Move]:
        """Return the flights in the chosen order that can be made on the picture.

        A typed rule may let one flight end where another starts. A click there chooses the bee, so that
        flight gets a button instead.
        """
        moves = self._moves_in_chosen_order()
        starts = {move.start for move in moves}
        return [move for move in moves if move.end is not None and move.end not in starts]

    def _by_chosen_bee(self, moves: list[Move]) -> list[Move]:
        """Return those of the moves that the chosen bee makes, or all of them if no bee is chosen."""
        if self.chosen_bee is None:
            return moves
        return [move for move in moves if move.start == self.chosen_bee]

    def _shown_position(self) -> Position:
        """Return the position that a person picks a flight in. If the frog goes first, he has moved."""
        return position_after_frog(self.match.position) if self.frog_first else self.match.position

    def _target(self, place: Place | None) -> str:
        """Return the target of a place, where "hive" and "blossom" are the mover's own."""
        return place_target(place, self.match.position.seat)

    def _targets_of_place(self, place: Place) -> list[str]:
        return [self._target(place)]

    # Clicks

    def point_at(self, move: Move) -> None:
        super().point_at(move)
        if move in self.moves:
            self.frog_first = move.frog_first
            self.chosen_bee = move.start if move in self._clickable_flights() else None

    def _click_for_move(self, target: str) -> Move | None:
        if target in ("bee first", "frog first"):
            if self._has_both_orders:
                self.frog_first = target == "frog first"
                self.chosen_bee = None
            return None

        flights = self._clickable_flights()
        if target == "pass":
            meant_moves = [move for move in self._moves_in_chosen_order() if move.end is None]
        else:
            meant_moves = [move for move in self._by_chosen_bee(flights) if self._target(move.end) == target]
        if len(meant_moves) == 1:
            self._previewed_position = self.match.position
            return meant_moves[0]

        bees = {self._target(move.start): move.start for move in flights}
        if target not in bees:
            if meant_moves:
                raise ValueError("More than one bee can get there. Pick the bee first.")
            raise ValueError(self._why_not(target))
        if len(bees) == 1:
            raise ValueError("That is the only bee that can fly. Pick where it should go.")
        # A second click on the chosen bee lets it go.
        self.chosen_bee = None if self.chosen_bee == bees[target] else bees[target]
        return None

    def _why_not(self, target: str) -> str:
        """Say why no flight starts or ends on a target."""
        position = self._shown_position()
        banned = [move for move in self._banned_moves() if move.frog_first == self.frog_first]
        if any(target in (self._target(move.start), self._target(move.end)) for move in banned):
            return "A house rule forbids that flight."
        seat_of_bee = {}
        for seat, bees in enumerate(position.bees):
            for place in bees:
                seat_of_bee[place_target(place, seat)] = seat
        if seat_of_bee.get(target) == position.seat:
            return "The tongue blocks that bee."
        if target.startswith(("place:hive", "place:blossom")) and not target.endswith(f":{position.seat}"):
            return "That belongs to another player."
        if target in seat_of_bee:
            return "Another player's bee is there. A flight that ends on it goes a step further."
        if target == self._target(position.tongue):
            return "No bee may step on the tongue."
        subject = "None of your bees can" if self.chosen_bee is None else "The chosen bee cannot"
        return f"{subject} end there with a {position.pips} and keep off the tongue."

    # The picture and the buttons

    def picture(self, last_turn: Turn | None, is_persons_turn: bool) -> Markup:
        position = self.match.position
        flights = self._by_chosen_bee(self._clickable_flights()) if is_persons_turn else []
        if is_persons_turn and position.question:
            targets = self._answer_targets()
        else:
            targets = self._flight_targets(flights, is_persons_turn)
        earlier_faces = (face_of(turn) for turn in reversed(self.match.turns) if turn.events)
        return picture(
            self._shown_position() if is_persons_turn else position,
            targets,
            last_turn,
            rolled=position.face or next(earlier_faces, None),
            swept=self._has_seen_sweep(last_turn),
            marks=self.marks,
            flights=[route(position, move) for move in flights],
            dangers=self._danger_marks(is_persons_turn).by_square,
        )

    def _has_seen_sweep(self, turn: Turn | None) -> bool:
        """Return whether a person watched this turn's frog go first while they chose their flight."""
        return bool(turn and flight_of(turn).frog_first and turn.before is self._previewed_position)

    def _flight_targets(self, flights: list[Move], is_persons_turn: bool) -> Targets:
        """Return what is lit: the ends of these flights, and more faintly the bees, if there is a choice."""
        lit = {self._target(move.end): f"Fly here from {describe_place(move.start)}" for move in flights}
        faint = []
        bees = {move.start for move in self._clickable_flights()}
        if is_persons_turn and len(bees) > 1:
            for bee in sorted(bees, key=str):
                target = self._target(bee)
                if target not in lit:
                    lit[target] = "Let this bee be" if bee == self.chosen_bee else "Choose this bee"
                    faint.append(target)
        chosen = () if self.chosen_bee is None else (self._target(self.chosen_bee),)
        starred_move = self.starred_move
        starred = self._target(starred_move.end) if starred_move and starred_move in flights else None
        return Targets(lit, chosen, tuple(faint), starred)

    def choices(self, is_persons_turn: bool) -> Content:
        parts = self._move_buttons() if is_persons_turn else []
        parts.append(toggle_button("Show danger", "shade", self.shows_danger, "d"))
        if self.shows_danger:
            parts.append(tag("p", self._danger_marks(is_persons_turn).legend))
        return parts

    def _move_buttons(self) -> list[Markup]:
        """Return buttons for the order, for flights that cannot be made on the picture, and for a pass."""
        buttons = []
        if self._has_both_orders:
            buttons.append(toggle_button("Bee first", "bee first", not self.frog_first, "b"))
            buttons.append(toggle_button("Frog first", "frog first", self.frog_first, "f"))
        moves = self._moves_in_chosen_order()
        flights = self._clickable_flights()
        for move in moves:
            if move.end is not None and move not in flights:
                buttons.append(self._move_button(move))
        for move in moves:
            if move.end is None:
                classes = self._classes_for(move, "next" if len(moves) == 1 else "")
                buttons.append(html_button("Pass", "pass", class_=classes, shortcut="p"))
        return buttons

    def pause_ms(self, last_turn: Turn | None) -> int:
        events = len(last_turn.all_events()) if last_turn else 0  # Each takes a beat to show.
        return _REST_MS + BEAT * max(events, 1)

    # Show danger

    def _danger_marks(self, is_persons_turn: bool) -> DangerMarks:
        """Return the marks of Show danger, and what they mean.

        A person's marks follow the order and the bee that they have picked. A strategy may play any move.
        """
        position = self.match.position
        if not self.shows_danger or position.over:
            return DangerMarks({}, "")
        paused = position.paused
        if paused:
            is_frog_yet_to_move = position.is_mid_turn and paused.turn and not paused.turn.move.frog_first
            if not is_frog_yet_to_move:
                return DangerMarks({}, "The danger shows once the question is answered.")

        if is_persons_turn and not paused:
            moves = tuple(self._by_chosen_bee(self._moves_in_chosen_order()))
        else:
            moves = position.moves
        key = (moves, is_persons_turn)
        if key not in self._danger_cache:
            self._danger_cache[key] = self._work_out_danger(moves, is_persons_turn)
        return self._danger_cache[key]

    def _work_out_danger(self, moves: tuple[Move, ...], is_persons_turn: bool) -> DangerMarks:
        in_next_turn = (
            is_persons_turn and self.frog_first
        )  # The picture then shows this turn's sweep as over.
        try:
            by_square = dangers(self.match.position, moves, in_next_turn)
            return DangerMarks(by_square, self._danger_legend(by_square, is_persons_turn))
        except ValueError as error:  # A typed rule fails in a turn that may never be played.
            return DangerMarks({}, f"The danger cannot be worked out: {error}")

    def _danger_legend(self, by_square: dict[int, Danger], is_persons_turn: bool) -> str:
        position = self.match.position
        if is_persons_turn and self.frog_first:
            when = "in the next turn, if no other bee flies first"
            if position.rules.house:
                when += " and no house rule steps in"
        elif not self._has_both_orders:
            when = "in this turn"
        elif is_persons_turn:
            when = "in this turn, if the bee goes first"
        else:
            when = "in this turn, whether the bee or the frog goes first"

        if not by_square:
            return f"No bee can be caught {when}."
        sentences = [f"The chance that a bee there is caught {when}."]
        if any(danger.varies for danger in by_square.values()):
            cause = (
                "the move or on an answer" if has_rule_acting_on_turns(position) else "which move is played"
            )
            sentences.append(f"Any with ≤ depends on {cause}.")
        if has_rule_acting_on_turns(position):
            sentences.append("Only squares where a bee can be are marked.")
        return " ".join(sentences)

    # Words

    def _prompt_for_move(self) -> str:
        position = self.match.position
        dice = position.describe_roll()
        if position.face:
            dice += f" and {position.face}"

        moves = self._moves_in_chosen_order()
        if all(move.end is None for move in moves):
            obstacle = "A house rule forbids" if self._banned_moves() else "The tongue blocks"
            advice = f"{obstacle} every flight, so pass"
        else:
            advice = "Pick a lit place to fly to" if self._clickable_flights() else "Pick a flight's button"
            if any(move.end is None for move in moves):
                advice += ", or pass"
        if self._has_both_orders:
            advice += ", or let the bee go first" if self.frog_first else ", or let the frog go first"
        return f"{self.player_name(position.seat)} rolled {dice}. {advice}."

    def _question_prefix(self) -> str:
        """Name whoever is asked. If they are about to fly, also say what they rolled."""
        position = self.match.position
        name = self.player_name(position.seat)
        paused = position.paused
        if paused and not paused.turn and paused.position.seat == position.seat:
            is_in_set_up = position.rules.house.hooks_from[paused.hook_number].set_up
            if position.pips and not is_in_set_up:
                return f"{name} rolled {position.describe_roll()}. "
        return f"{name}: "

    def players(self) -> Content:
        return [self._player_row(seat) for seat in range(self.match.rules.players)]

    def _player_row(self, seat: int) -> Markup:
        """Return a player's bee, name, drops and notes. The mover's row stands out, or a winner's."""
        position = self.match.position
        rules = self.match.rules
        colour = rules.seat_colours[seat]
        colour_name = COLOUR_NAMES[colour]
        is_winner = seat in position.winners
        standing = "wins" if is_winner else ORDINALS[seat]
        parts = [
            canvas((-28, -30, 56, 56), f"The {colour_name} bee", pieces.bee(colour, str(seat + 1))),
            tag("span", self.player_name(seat)),
            tag("small", f"{standing}, {colour_name}"),
            tag("span", f"{position.drops[seat]} of {rules.drops} drops", class_="drops"),
        ]
        notes = Notes({name: note[seat] for name, note in position.notes.items() if isinstance(note, tuple)})
        if notes:
            parts.append(tag("small", ", ".join(map(capitalise_first, notes.in_words())), class_="notes"))
        stands_out = is_winner if position.over else seat == position.seat
        return tag("div", parts, class_="player", aria_current="true" if stands_out else None)

    def story(self, turn: Turn, player: str) -> str:
        move = self._move_story(turn, player)
        frog = self._frog_story(turn)
        rolls_after_move, rolls_after_turn, _ = map(rolls_in_words, turn.rolls_by_phase())
        early, middle, late, _ = map(self._events_in_words, turn.rule_events_by_phase())
        if flight_of(turn).frog_first:
            sentences = [frog, move, rolls_after_move, middle, rolls_after_turn, late]
        else:
            sentences = [move, rolls_after_move, middle, frog, rolls_after_turn, early, late]
        return " ".join(sentence for sentence in sentences if sentence)

    def _events_in_words(self, events: list[Event]) -> str:
        return " ".join(filter(None, [event.in_words(self.player_name) for event in events]))

    def _move_story(self, turn: Turn, player: str) -> str:
        before = turn.before
        if before.question:
            return f"{before.question} {player} answered: {before.describe(turn.move)}."
        end = flight_of(turn).end
        if end is None:
            deed = "passed"
        elif end == "blossom":
            deed = "collected a drop"
        else:
            deed = f"flew to {describe_place(end)}"
        return f"{player} rolled {before.describe_roll()} and {deed}."

    def _frog_story(self, turn: Turn) -> str:
        """Tell the frog's part in a step. It is "" if he slept, or had no part."""
        if turn.face and turn.tongue_stop is None:
            return f"The frog die showed {turn.face}."
        if turn.face in (None, "black"):
            return ""
        prey = "nobody" if turn.victim is None else f"a bee of {self.player_name(turn.victim)}"
        if turn.captured_to not in (None, "hive"):
            prey += f", which went to {describe_place(turn.captured_to)}"
        return f"The frog woke on {turn.face} and caught {prey}."

    def outcome(self) -> str:
        position = self.match.position
        turns = f"{position.turn - 1:,} turns"
        winners = [self.player_name(seat) for seat in position.winners]
        if position.is_ended_by_rule:
            return f"A house rule ends the game after {turns}, with no winner."
        if not winners:
            return f"Nobody has won after {turns}, which is the limit."
        if len(winners) == 1:
            return f"{winners[0]} wins after {turns}."
        return f"{', '.join(winners[:-1])} and {winners[-1]} share the win after {turns}."

    def _place_name(self, place: Place) -> str:
        return describe_place(place)

    def _rules_card(self) -> Card:
        return rules_card(self.match.rules)
