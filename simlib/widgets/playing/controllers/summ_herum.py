"""Summ herum by clicks: where a bee should fly, and which bee if two can."""

from simlib.core.inputs.checks import ORDINALS
from simlib.summ_herum.boards.board import COLOUR_NAMES, RECONSTRUCTION
from simlib.summ_herum.danger import Danger, dangers
from simlib.summ_herum.drawing import pieces
from simlib.summ_herum.drawing.picture import BEAT, picture, place_target
from simlib.summ_herum.moves import Move
from simlib.summ_herum.places import Place, place_name
from simlib.summ_herum.positions import Position
from simlib.summ_herum.previews import after_frog, route
from simlib.summ_herum.rules import Rules
from simlib.summ_herum.turns import Turn
from simlib.svg import Content, Markup, Targets, canvas, tag
from simlib.widgets.parts.surface import html_button
from simlib.widgets.playing.controllers.controller import Controller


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
        self.frog_first = bool(self.match.moves) and all(move.frog_first for move in self.match.moves)
        self.bee: Place | None = None
        self.best: Move | None = None

    def _target(self, place: Place | None) -> str:
        return place_target(place, self.match.position.seat)

    def _moves(self, of_any_bee: bool = False) -> list[Move]:
        moves = [move for move in self.match.moves if move.frog_first == self.frog_first]
        return [move for move in moves if of_any_bee or self.bee is None or move.start == self.bee]

    def point_at(self, move: Move) -> None:
        self.frog_first, self.bee, self.best = move.frog_first, move.start, move

    def change_view(self, target: str) -> bool:
        self.shaded ^= target == "shade"
        return target == "shade"

    def click(self, target: str) -> Move | None:
        if target in ("bee first", "frog first"):
            if self._two_orders:
                self.frog_first, self.bee = target == "frog first", None
            return None
        arriving = [
            move
            for move in self._moves()
            if target == ("pass" if move.end is None else self._target(move.end))
        ]
        leaving = [move.start for move in self._moves(True) if target == self._target(move.start)]
        if len(arriving) == 1:
            self._previewed = self.match.position
            return arriving[0]
        if not leaving:
            raise ValueError(
                "More than one bee can get there. Pick the bee first." if arriving else self._why_not(target)
            )
        if len({move.start for move in self._moves(True)}) == 1:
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

    def prompt(self) -> str:
        position = self.match.position
        rolled = f"{self.name(position.seat)} rolled {position._roll_in_words()}"
        rolled += f" and {position.face}" if position.face else ""
        step = "Pick a lit place to fly to"
        if self._moves()[0].end is None:
            step = f"{'A house rule forbids' if self.banned() else 'The tongue blocks'} every flight, so pass"
        other = ", or let the bee go first" if self.frog_first else ", or let the frog go first"
        return f"{rolled}. {step}{other if self._two_orders else ''}."

    @property
    def _two_orders(self) -> bool:
        return len({move.frog_first for move in self.match.moves}) == 2

    def picture(self, last: Turn | None, listening: bool) -> Markup:
        position, scene = self.match.position, self._scene
        flights = [move for move in self._moves() if listening and move.end is not None]
        lit = {self._target(move.end): f"Fly here from {place_name(move.start)}" for move in flights}
        ends = set(lit)
        starts = {move.start for move in self._moves(True) if listening and move.end is not None}
        for start in sorted(starts, key=str) if len(starts) > 1 else ():
            lit.setdefault(self._target(start), "Let this bee be" if start == self.bee else "Choose this bee")
        chosen = () if self.bee is None else (self._target(self.bee),)
        best = self._target(self.best.end) if self.best and self.best in flights else None
        turns = self.match.turns
        return picture(
            scene,
            Targets(lit, chosen, tuple(name for name in lit if name not in ends), best),
            last,
            rolled=position.face or (turns[-1].face if turns else None),
            swept=bool(last and last.move.frog_first and last.before is self._previewed),
            flights=[route(position, move) for move in flights],
            dangers=self._dangers()[0],
        )

    def _dangers(self) -> tuple[dict[int, Danger], str]:
        """The marks of Show danger, and what they mean."""
        position = self.match.position
        if not self.shaded or position.over:
            return {}, ""
        try:
            found = dangers(position, self._moves())
        except ValueError as error:  # A typed rule fails in a turn that may never be played.
            return {}, f"The danger cannot be worked out: {error}"
        if self.frog_first:
            when = "in the next turn, if no other bee flies first"
        else:
            when = "in this turn, after the flight"
        if not found:
            return {}, f"No bee can be caught {when}."
        varies = (
            " Any with ≤ depends on which flight is made." if any(d.varies for d in found.values()) else ""
        )
        return found, f"The chance that a bee there is caught {when}.{varies}"

    def choices(self, listening: bool) -> Content:
        def switch(label: str, act: str, on: bool, shortcut: str) -> Markup:
            return html_button(label, act, aria_pressed=str(on).lower(), shortcut=shortcut)

        orders = [
            switch("Bee first", "bee first", not self.frog_first, "b"),
            switch("Frog first", "frog first", self.frog_first, "f"),
        ]
        return [
            listening and self._two_orders and orders,
            listening
            and self._moves()[0].end is None
            and html_button(
                "Pass", "pass", class_="next best" if self.best == self._moves()[0] else "next", shortcut="p"
            ),
            switch("Show danger", "shade", self.shaded, "d"),
            self.shaded and tag("p", self._dangers()[1]),
        ]

    def players(self) -> Content:
        position, rules = self.match.position, self.match.rules
        return [
            tag(
                "div",
                canvas(
                    (-28, -30, 56, 56),
                    f"The {COLOUR_NAMES[rules.seat_colours[number]]} bee",
                    pieces.bee(rules.seat_colours[number], str(number + 1)),
                ),
                tag("span", self.name(number)),
                tag("small", f"{ORDINALS[number]}, {COLOUR_NAMES[rules.seat_colours[number]]}"),
                tag("span", f"{position.drops[number]} of {rules.drops} drops"),
                class_="player",
                aria_current="true"
                if number == (position.winner if position.over else position.seat)
                else None,
            )
            for number in range(rules.players)
        ]

    def story(self, turn: Turn, player: str) -> str:
        frog_first, _, end = turn.move
        flight = (
            "passed"
            if end is None
            else "collected a drop"
            if end == "blossom"
            else f"flew to {place_name(end)}"
        )
        parts = [f"{player} rolled {turn.before._roll_in_words()} and {flight}."]
        if turn.face not in (None, "black"):
            prey = "nobody" if turn.victim is None else f"a bee of {self.name(turn.victim)}"
            if turn.captured_to not in (None, "hive"):
                prey += f", which went to {place_name(turn.captured_to)}"
            parts.insert(0 if frog_first else 1, f"The frog woke on {turn.face} and caught {prey}.")
        return " ".join(parts)

    def pause(self, last: Turn | None) -> int:
        beats = 1 + (last.face != "black") + (last.victim is not None or last.move.frog_first) if last else 1
        return 250 + BEAT * beats

    def outcome(self) -> str:
        winner, turns = self.match.position.winner, self.match.position.turn - 1
        if self.match.position._ended:
            return f"A house rule ends the game after {turns:,} turns, with no winner."
        if winner is None:
            return f"Nobody has won after {turns:,} turns, which is the limit."
        return f"{self.name(winner)} wins after {turns:,} turns."
