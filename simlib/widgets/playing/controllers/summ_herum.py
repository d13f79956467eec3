"""Summ herum by clicks: where a bee should fly, and which bee if two can."""

import re
from collections.abc import Sequence
from typing import Any

from simlib.core.inputs.checks import ORDINALS
from simlib.core.rules.notes import Notes
from simlib.summ_herum.boards.board import COLOUR_NAMES, RECONSTRUCTION
from simlib.summ_herum.danger import Danger, changes_turns, dangers
from simlib.summ_herum.drawing import pieces
from simlib.summ_herum.drawing.picture import BEAT, flight_of, picture, place_target
from simlib.summ_herum.moves import Move
from simlib.summ_herum.places import Place, place_name
from simlib.summ_herum.positions import Position
from simlib.summ_herum.previews import after_frog, route
from simlib.summ_herum.rules import Rules
from simlib.summ_herum.turns import Turn
from simlib.svg import Content, Markup, Targets, canvas, tag
from simlib.widgets.parts.surface import html_button
from simlib.widgets.playing.controllers.controller import Controller, capital

_ASKS_FOR_A_PLACE = re.compile(r"\b(where|square|which bee|hideout)\b", re.IGNORECASE)


class RingController(Controller[Rules, Position, Move, Turn]):
    RULES = (
        "Fly your bees from your hive to your blossom. Each arrival earns a drop of honey, and the bee "
        "goes home. The first to collect the drops shown under the blossoms wins.",
        "The dice roll themselves. Fly one bee as many steps as the dots show, either way round. A bee "
        "that would end on another goes a step further. No bee may step on the tongue. If no bee can fly, "
        "pass.",
        "Then comes the frog die. On black he sleeps. On a colour his tongue sweeps clockwise to the next "
        "symbol of that colour, and the first bee in its way goes back to its hive. A bee in a bush is "
        "safe.",
        "In the experienced variant you see both dice, and choose whether your bee or the frog goes first.",
        f"Summ herum is published by HABA. {RECONSTRUCTION}.",
    )
    shaded = False
    _previewed: Position | None = None  # Where a person has already watched the frog go first.

    def clear(self) -> None:
        super().clear()
        self.frog_first = bool(self.moves) and all(move.frog_first for move in self.moves)
        self.bee: Place | None = None
        self._found: dict[tuple[Move, ...], tuple[dict[int, Danger], str]] = {}  # By `_dangers`.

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

    def _option_targets(self, options: Sequence[Any]) -> list[str | None]:
        """A number could as well be a count, so it is a square only if the question speaks of a place."""
        board, question = self.match.rules.board, self.match.position.question or ""
        places: list[Place] = ["hive", "blossom", *(f"pocket {at}" for at in board.hideouts if board.pockets)]
        places += range(board.squares) if _ASKS_FOR_A_PLACE.search(question) else ()
        return [
            self._target(each) if type(each) in (int, str) and each in places else None for each in options
        ]

    def _addressee(self) -> str:
        position = self.match.position
        waiting, name = position._waiting, self.name(position.seat)
        is_to_fly = waiting and position.rules.house.stages[waiting.at].hook == "before_move"
        if waiting and is_to_fly and waiting.now.seat == position.seat:
            return f"{name} rolled {position._roll_in_words()}. "
        return f"{name}: "

    def _place_name(self, place: Place) -> str:
        return place_name(place)

    def change_view(self, target: str) -> bool:
        self.shaded ^= target == "shade"
        return target == "shade"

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
            return "The tongue blocks that bee both ways."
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
        rolled = f"{self.name(position.seat)} rolled {position._roll_in_words()}"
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
        position, scene = self.match.position, self._scene
        flights = self._flights() if listening else []
        lit = {self._target(move.end): f"Fly here from {place_name(move.start)}" for move in flights}
        ends = set(lit)
        starts = {move.start for move in self._flights(True) if listening}
        for start in sorted(starts, key=str) if len(starts) > 1 else ():
            lit.setdefault(self._target(start), "Let this bee be" if start == self.bee else "Choose this bee")
        chosen = () if self.bee is None else (self._target(self.bee),)
        best = self._target(self.best.end) if self.best and self.best in flights else None
        targets = Targets(lit, chosen, tuple(name for name in lit if name not in ends), best)
        faces = (turn.face for turn in reversed(self.match.turns) if turn.account)
        return picture(
            scene,
            self._lit_answers() if listening and position.question else targets,
            last,
            rolled=position.face or next(faces, None),
            swept=bool(last and flight_of(last).frog_first and last.before is self._previewed),
            marks=self.marks,
            flights=[route(position, move) for move in flights],
            dangers=self._dangers()[0],
        )

    def _dangers(self) -> tuple[dict[int, Danger], str]:
        """The marks of Show danger, and what they mean."""
        position = self.match.position
        if not self.shaded or position.over:
            return {}, ""
        waiting = position._waiting
        if waiting and not (position._is_mid_turn and waiting.turn and not waiting.turn.move.frog_first):
            return {}, "The danger shows once the question is answered."
        moves = position.moves if waiting else tuple(self._moves())
        if moves not in self._found:
            try:
                found = dangers(position, moves)
                self._found[moves] = found, self._legend(found)
            except ValueError as error:  # A typed rule fails in a turn that may never be played.
                self._found[moves] = {}, f"The danger cannot be worked out: {error}"
        return self._found[moves]

    def _legend(self, found: dict[int, Danger]) -> str:
        position = self.match.position
        when = "in this turn, after the flight"
        if self.frog_first:
            when = "in the next turn, if no other bee flies first"
            when += " and no house rule steps in" if position.rules.house else ""
        if not found:
            return f"No bee can be caught {when}."
        words = [f"The chance that a bee there is caught {when}."]
        if any(danger.varies for danger in found.values()):
            cause = "the flight or on an answer" if changes_turns(position) else "which flight is made"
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
            switch("Show danger", "shade", self.shaded, "d"),
            self.shaded and tag("p", self._dangers()[1]),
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
            flight = "collected a drop" if end == "blossom" else f"flew to {place_name(end)}"
            move = f"{player} rolled {before._roll_in_words()} and {'passed' if end is None else flight}."
        early, late = (
            [
                f"{roll.rule} rolled {roll.result}."
                for roll in turn.rolls
                if (roll.hook == "after_move") is is_early
            ]
            for is_early in (True, False)
        )
        frog = self._frogs_part(turn)
        return " ".join([*frog, move, *early, *late] if frog_first else [move, *early, *frog, *late])

    def _frogs_part(self, turn: Turn) -> list[str]:
        if turn.face and turn._square is None:
            return [f"The frog die showed {turn.face}."]
        if turn.face in (None, "black"):
            return []
        prey = "nobody" if turn.victim is None else f"a bee of {self.name(turn.victim)}"
        if turn.captured_to not in (None, "hive"):
            prey += f", which went to {place_name(turn.captured_to)}"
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
        if position._ended:
            return f"A house rule ends the game after {turns}, with no winner."
        if not names:
            return f"Nobody has won after {turns}, which is the limit."
        if names[1:]:
            return f"{', '.join(names[:-1])} and {names[-1]} share the win after {turns}."
        return f"{names[0]} wins after {turns}."
