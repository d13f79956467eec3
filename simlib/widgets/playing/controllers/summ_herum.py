"""Summ herum by clicks: where a bee should fly, and which bee if two can."""

from simlib.core.inputs.checks import ORDINALS
from simlib.core.rules.notes import Notes
from simlib.printing.card import Card
from simlib.printing.summ_herum import card
from simlib.summ_herum.boards.board import COLOUR_NAMES
from simlib.summ_herum.danger import Danger, changes_turns, dangers
from simlib.summ_herum.drawing import pieces
from simlib.summ_herum.drawing.picture import BEAT, flight_of, picture, place_target
from simlib.summ_herum.moves import Move, Place, describe_place
from simlib.summ_herum.positions import Position, Turn
from simlib.summ_herum.previews import after_frog, route
from simlib.summ_herum.rules import Rules
from simlib.svg import Content, Markup, Targets, canvas, tag
from simlib.widgets.parts.surface import html_button
from simlib.widgets.playing.controllers.controller import Controller, capital, rolls_in_words


class RingController(Controller[Rules, Position, Move, Turn]):
    ON_SCREEN = (
        "The board sets the game up, rolls the dice and moves the tongue. Pick a lit place to fly to, and "
        "pick the bee first if two can get there. A bush is a hideout. Show danger marks where the frog may "
        "catch a bee."
    )
    _previewed: Position | None = None  # Where a person has already watched the frog go first.

    def _card(self) -> Card:
        return card(self.match.rules)

    def clear(self) -> None:
        super().clear()
        self.frog_first = bool(self.moves) and all(move.frog_first for move in self.moves)
        self.bee: Place | None = None
        self._found: dict[object, tuple[dict[int, Danger], str]] = {}  # The cache of `_dangers`.

    def _target(self, place: Place | None) -> str:
        return place_target(place, self.match.position.seat)

    def _moves(self, of_any_bee: bool = False) -> list[Move]:
        moves = [move for move in self.moves if move.frog_first == self.frog_first]
        return [move for move in moves if of_any_bee or self.bee is None or move.start == self.bee]

    def _flights(self, of_any_bee: bool = False) -> list[Move]:
        """Those made on the picture. One that a rule lets end where another starts gets a button instead."""
        starts = {None, *(move.start for move in self._moves(True))}
        return [move for move in self._moves(of_any_bee) if move.end not in starts]

    def point_at(self, move: Move) -> None:
        super().point_at(move)
        if move in self.moves:
            self.frog_first, self.bee = move.frog_first, None
            self.bee = move.start if move in self._flights() else None

    def _place_targets(self, place: Place) -> list[str]:
        return [self._target(place)]

    def _addressee(self) -> str:
        position = self.match.position
        waiting, name = position.paused, self.name(position.seat)
        is_to_fly = (
            waiting and not waiting.turn and not position.rules.house.hooks_from[waiting.hook_number].set_up
        )
        if waiting and is_to_fly and waiting.position.seat == position.seat:
            return f"{name} rolled {position.describe_roll()}. "
        return f"{name}: "

    def _place_name(self, place: Place) -> str:
        return describe_place(place)

    def _click(self, target: str) -> Move | None:
        if target in ("bee first", "frog first"):
            if self._two_orders:
                self.frog_first, self.bee = target == "frog first", None
            return None
        arriving = [move for move in self._flights() if target == self._target(move.end)]
        if target == "pass":
            arriving = [move for move in self._moves(True) if move.end is None]
        leaving = [move.start for move in self._flights(True) if target == self._target(move.start)]
        if len(arriving) == 1:
            self._previewed = self.match.position
            return arriving[0]
        if not leaving:
            raise ValueError(
                "More than one bee can get there. Pick the bee first." if arriving else self._why_not(target)
            )
        if len({move.start for move in self._flights(True)}) == 1:
            raise ValueError("That is the only bee that can fly. Pick where it should go.")
        self.bee = None if self.bee == leaving[0] else leaving[0]
        return None

    def _why_not(self, target: str) -> str:
        position = self._scene
        banned = [move for move in self.banned() if move.frog_first == self.frog_first]
        if any(target in (self._target(move.start), self._target(move.end)) for move in banned):
            return "A house rule forbids that flight."
        owners = {
            place_target(place, seat): seat for seat, bees in enumerate(position.bees) for place in bees
        }
        if owners.get(target) == position.seat:
            return "The tongue blocks that bee."
        if target.startswith(("place:hive", "place:blossom")) and not target.endswith(f":{position.seat}"):
            return "That belongs to another player."
        if target in owners:
            return "Another player's bee is there. A flight that ends on it goes a step further."
        if target == self._target(position.tongue):
            return "No bee may step on the tongue."
        which = "None of your bees can" if self.bee is None else "The chosen bee cannot"
        return f"{which} end there with a {position.pips} and keep off the tongue."

    @property
    def _scene(self) -> Position:
        return after_frog(self.match.position) if self.frog_first else self.match.position

    def _prompt(self) -> str:
        position = self.match.position
        rolled = f"{self.name(position.seat)} rolled {position.describe_roll()}"
        rolled += f" and {position.face}" if position.face else ""
        passes = [move.end is None for move in self._moves(True)]
        step = "Pick a lit place to fly to" if self._flights(True) else "Pick a flight's button"
        if all(passes):
            step = f"{'A house rule forbids' if self.banned() else 'The tongue blocks'} every flight, so pass"
        elif any(passes):
            step += ", or pass"
        other = ", or let the bee go first" if self.frog_first else ", or let the frog go first"
        return f"{rolled}. {step}{other if self._two_orders else ''}."

    @property
    def _two_orders(self) -> bool:
        return len({move.frog_first for move in self.moves}) == 2

    def picture(self, last: Turn | None, listening: bool) -> Markup:
        position = self.match.position
        scene = self._scene if listening else position
        flights = self._flights() if listening else []
        lit = {self._target(move.end): f"Fly here from {describe_place(move.start)}" for move in flights}
        ends = set(lit)
        starts = {move.start for move in self._flights(True) if listening}
        for start in sorted(starts, key=str) if len(starts) > 1 else ():
            lit.setdefault(self._target(start), "Let this bee be" if start == self.bee else "Choose this bee")
        chosen = () if self.bee is None else (self._target(self.bee),)
        best = self._target(self.best.end) if self.best and self.best in flights else None
        targets = Targets(lit, chosen, tuple(name for name in lit if name not in ends), best)
        faces = (turn.face for turn in reversed(self.match.turns) if turn.events)
        return picture(
            scene,
            self._lit_answers() if listening and position.question else targets,
            last,
            rolled=position.face or next(faces, None),
            swept=bool(last and flight_of(last).frog_first and last.before is self._previewed),
            marks=self.marks,
            flights=[route(position, move) for move in flights],
            dangers=self._dangers(listening)[0],
        )

    def _dangers(self, listening: bool) -> tuple[dict[int, Danger], str]:
        """Return the marks of Show danger, and what they mean.

        A person's marks follow the order and the bee that they have picked. A strategy may play any move.
        """
        position = self.match.position
        if not self.shows_danger or position.over:
            return {}, ""
        waiting = position.paused
        if waiting and not (position.is_mid_turn and waiting.turn and not waiting.turn.move.frog_first):
            return {}, "The danger shows once the question is answered."
        moves = tuple(self._moves()) if listening and not waiting else position.moves
        in_next_turn = listening and self.frog_first
        key = moves, listening
        if key not in self._found:
            try:
                found = dangers(position, moves, in_next_turn)
                self._found[key] = found, self._legend(found, listening)
            except ValueError as error:  # A typed rule fails in a turn that may never be played.
                self._found[key] = {}, f"The danger cannot be worked out: {error}"
        return self._found[key]

    def _legend(self, found: dict[int, Danger], listening: bool) -> str:
        position = self.match.position
        when = "in this turn"
        if listening and self.frog_first:
            when = "in the next turn, if no other bee flies first"
            when += " and no house rule steps in" if position.rules.house else ""
        elif self._two_orders:
            when += ", if the bee goes first" if listening else ", whether the bee or the frog goes first"
        if not found:
            return f"No bee can be caught {when}."
        words = [f"The chance that a bee there is caught {when}."]
        if any(danger.varies for danger in found.values()):
            cause = "the move or on an answer" if changes_turns(position) else "which move is played"
            words.append(f"Any with ≤ depends on {cause}.")
        if changes_turns(position):
            words.append("Only squares where a bee can be are marked.")
        return " ".join(words)

    def choices(self, listening: bool) -> Content:
        def switch(label: str, act: str, on: bool, shortcut: str) -> Markup:
            return html_button(label, act, aria_pressed=str(on).lower(), shortcut=shortcut)

        orders = [
            switch("Bee first", "bee first", not self.frog_first, "b"),
            switch("Frog first", "frog first", self.frog_first, "f"),
        ]
        moves, flights = self._moves(True) if listening else [], self._flights(True)
        classes = "next" if len(moves) == 1 else ""
        passes = [
            html_button("Pass", "pass", class_=classes + " best" * (move == self.best), shortcut="p")
            for move in moves
            if move.end is None
        ]
        return [
            listening and self._two_orders and orders,
            [self._button(move) for move in moves if move.end is not None and move not in flights],
            passes,
            switch("Show danger", "shade", self.shows_danger, "d"),
            self.shows_danger and tag("p", self._dangers(listening)[1]),
        ]

    def players(self) -> Content:
        return [self._player(number) for number in range(self.match.rules.players)]

    def _player(self, number: int) -> Markup:
        position, rules = self.match.position, self.match.rules
        colour = rules.seat_colours[number]
        notes = Notes({name: n[number] for name, n in position.notes.items() if isinstance(n, tuple)})
        stands_out = number in position.winners if position.over else number == position.seat
        return tag(
            "div",
            canvas(
                (-28, -30, 56, 56), f"The {COLOUR_NAMES[colour]} bee", pieces.bee(colour, str(number + 1))
            ),
            tag("span", self.name(number)),
            tag(
                "small",
                f"{'wins' if number in position.winners else ORDINALS[number]}, {COLOUR_NAMES[colour]}",
            ),
            tag("span", f"{position.drops[number]} of {rules.drops} drops", class_="drops"),
            bool(notes) and tag("small", ", ".join(map(capital, notes.in_words())), class_="notes"),
            class_="player",
            aria_current="true" if stands_out else None,
        )

    def story(self, turn: Turn, player: str) -> str:
        before, (frog_first, _, end) = turn.before, flight_of(turn)
        if before.question:
            move = f"{before.question} {player} answered: {before.describe(turn.move)}."
        else:
            flight = "collected a drop" if end == "blossom" else f"flew to {describe_place(end)}"
            move = f"{player} rolled {before.describe_roll()} and {'passed' if end is None else flight}."
        early, late, _ = turn.rolls_by_phase()
        frog = self._frogs_part(turn)
        if frog_first:
            parts = [*frog, move, rolls_in_words(early), rolls_in_words(late)]
        else:
            parts = [move, rolls_in_words(early), *frog, rolls_in_words(late)]
        return " ".join(filter(None, parts))

    def _frogs_part(self, turn: Turn) -> list[str]:
        if turn.face and turn.tongue_stop is None:
            return [f"The frog die showed {turn.face}."]
        if turn.face in (None, "black"):
            return []
        prey = "nobody" if turn.victim is None else f"a bee of {self.name(turn.victim)}"
        if turn.captured_to not in (None, "hive"):
            prey += f", which went to {describe_place(turn.captured_to)}"
        return [f"The frog woke on {turn.face} and caught {prey}."]

    def pause(self, last: Turn | None) -> int:
        if not last:
            return 250 + BEAT
        return 250 + BEAT * (
            1 + (last.face != "black") + (last.victim is not None or flight_of(last).frog_first)
        )

    def outcome(self) -> str:
        position = self.match.position
        names, turns = [self.name(seat) for seat in position.winners], f"{position.turn - 1:,} turns"
        if position.is_ended_by_rule:
            return f"A house rule ends the game after {turns}, with no winner."
        if not names:
            return f"Nobody has won after {turns}, which is the limit."
        if names[1:]:
            return f"{', '.join(names[:-1])} and {names[-1]} share the win after {turns}."
        return f"{names[0]} wins after {turns}."
