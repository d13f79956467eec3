"""Crocodile Hop by clicks: a tile, a frog, a landing."""

from simlib.core.inputs.checks import plural
from simlib.crocodile_hop.cells import Cell
from simlib.crocodile_hop.drawing.geometry import routes
from simlib.crocodile_hop.drawing.picture import cell_target, picture
from simlib.crocodile_hop.moves import Move
from simlib.crocodile_hop.positions import Position
from simlib.crocodile_hop.rules import Rules, Suit
from simlib.crocodile_hop.turns import Turn
from simlib.svg import Markup, Targets
from simlib.widgets.playing.controllers.controller import Controller

_ENDINGS = {
    "perfect": "All four are home, and the King never finds out.",
    "win": "Only the smallest frog is missing.",
    "neither": "It could have gone better, and it could have gone worse.",
    "loss": "Too few are home for this to stay a secret.",
    "disaster": "The crocodile sends his thanks.",
}


class PondController(Controller[Rules, Position, Move, Turn]):
    RULES = (
        "Keep the four frogs alive while the crocodile eats the pond, one lily pad a turn. Each frog wears "
        "its points. 10 is perfect, 9 a win, 8 neither, 7 a loss and less a disaster.",
        "Each pad and tile has a suit: red suns, black moons, green crowns or blue arms. It also has a rank, "
        "one to a row: ace, 2, 3, 4, 5 and null. So the 3 of moons is the black pad in the third row.",
        "In each turn pick a face-up tile, then a frog, then its landing. The frog hops in a straight "
        "line, diagonals too, over anything, onto a pad with no other frog. It goes exactly as far as the "
        "tile says: an ace is 1, and a null is any distance from 1 to 5.",
        "A hop over an edge comes back in on the far side. The pond is four pads wide, so a 4 sideways is a "
        "lap: the frog lands where it started, and that counts as its hop.",
        "Then the crocodile eats the pad that matches the tile, and any frog on it. Teeth mark the two "
        "pads at risk.",
        "The frog that hopped last rests for a turn. If no frog can reach a pad with either tile, one must "
        "hop into the water and is lost. If none can hop at all, the crocodile just eats.",
        "Crocodile Hop is by Tim Schutz.",
    )

    def clear(self) -> None:
        self.pile: int | None = None
        self.frog: Suit | None = None
        self.best: Move | None = None
        piles = {move.pile for move in self.match.moves}
        if len(piles) == 1 and not self._no_hop:
            self._choose(piles.pop())

    @property
    def _no_hop(self) -> bool:
        return any(move.frog is None for move in self.match.moves)

    def _choose(self, pile: int) -> None:
        self.pile = pile
        frogs = self._frogs()
        self.frog = frogs[0] if len(frogs) == 1 else None

    def _frogs(self) -> list[Suit]:
        return list(
            dict.fromkeys(
                move.frog for move in self.match.moves if move.pile == self.pile and move.frog is not None
            )
        )

    def _landings(self) -> dict[Cell, Move]:
        found: dict[Cell, Move] = {}
        for move in self.match.moves:
            if move.frog is not None and move[:2] == (self.pile, self.frog):
                position = self.match.position
                cells = [move.landing] if move.landing else list(position._splashes(move.pile, move.frog))
                found |= dict.fromkeys(cells, move)
        return found

    def point_at(self, move: Move) -> None:
        self.best = move
        if move.frog is not None:
            self.pile, self.frog = move.pile, move.frog

    def click(self, target: str) -> Move | None:
        kind, *numbers = target.split(":")
        if kind == "tile":
            return self._click_tile(int(numbers[0]))
        position, cell = self.match.position, (int(numbers[0]), int(numbers[1]))
        if self.pile is None:
            raise ValueError("Pick one of the tiles beside the pond first.")
        if cell in (landings := self._landings()):
            return landings[cell]
        frog = Suit(position.frogs.index(cell)) if cell in position.frogs else None
        if frog is None or frog not in self._frogs() or frog == self.frog:
            raise ValueError(self._why_not(self.pile, cell, frog))
        self.frog = frog
        return None

    def _click_tile(self, pile: int) -> Move | None:
        if not (moves := [move for move in self.match.moves if move.pile == pile]):
            if any(move.pile == pile for move in self.banned()):
                raise ValueError("A house rule forbids that tile, so take the other.")
            empty = self.match.position.face_up[pile] is None
            raise ValueError(
                "That pile is empty." if empty else "No frog may hop with that tile, so take the other."
            )
        if self._no_hop:
            return moves[0]
        self._choose(pile)
        return None

    def _why_not(self, pile: int, cell: Cell, frog: Suit | None) -> str:
        position = self.match.position
        tile = position.name_of(position.face_up[pile])
        banned = [move for move in self.banned() if move.pile == pile]
        if (pile, self.frog, cell) in banned or (
            frog != self.frog and frog in [move.frog for move in banned]
        ):
            return "A house rule forbids that hop."
        if frog is not None:
            if frog == self.frog:
                return "That frog is already chosen. Pick its landing."
            if frog == position.resting:
                return f"The {frog} frog hopped last, and is resting."
            return f"The {frog} frog has nowhere to land with the {tile}."
        if self.frog is None:
            return "There is no frog there. Pick a frog that is lit."
        if cell not in routes(position, pile, self.frog):
            return f"The {tile} cannot take the {self.frog} frog there: the distance or direction is wrong."
        return "That counts as water, which is only for when no pad is in reach."

    def prompt(self) -> str:
        position = self.match.position
        if self._no_hop:
            return "No frog can hop this turn. Pick a tile for the crocodile."
        if self.pile is None:
            forced = not any(move.landing for move in self.match.moves)
            return (
                "No pad is in reach, so a frog must hop into the water. Pick a tile."
                if forced
                else "Pick a tile. The crocodile will eat the pad with its letter."
            )
        tile = position.name_of(position.face_up[self.pile])
        if self.frog is None:
            return f"Pick a frog to hop with the {tile}, or change the tile."
        if not any(move.landing for move in self._landings().values()):
            return (
                f"The {self.frog} frog can reach only water with the {tile}. Pick a splash, or choose again."
            )
        return f"Pick where the {self.frog} frog lands with the {tile}, or choose again."

    def picture(self, last: Turn | None, listening: bool) -> Markup:
        position = self.match.position
        if not listening:
            return picture(position, Targets(), last)
        landings, lit, chosen = self._landings(), {}, []
        doomed = None if self.pile is None else position.face_up[self.pile]
        for cell, move in sorted(landings.items(), key=lambda each: each[0] == doomed):
            fate = " and be lost" if move.landing is None else " and be eaten" if cell == doomed else ""
            lit[cell_target(cell)] = f"Land here{fate}"
        hoppers = {frog: pad for frog in self._frogs() if (pad := position.frogs[frog])}
        for frog, cell in hoppers.items():
            name = cell_target(cell)
            if frog != self.frog:
                lit[name] = "Hop this frog"
            elif name not in lit:
                chosen.append(name)
        for pile in dict.fromkeys(move.pile for move in self.match.moves):
            if pile == self.pile:
                chosen.append(f"tile:{pile}")
            else:
                lit[f"tile:{pile}"] = "Play this tile"
        step = [*landings] or [*hoppers.values()]
        aside = [name for name in lit if step and name not in map(cell_target, step)]
        best = next((cell_target(cell) for cell, move in landings.items() if move == self.best), None)
        if self.best and self.best.frog is None:
            best = f"tile:{self.best.pile}"
        hops = (
            [] if self.pile is None or self.frog is None else routes(position, self.pile, self.frog).values()
        )
        splashes = [cell for cell, move in landings.items() if not move.landing]
        traced = [route for route in hops if route.landing in landings]
        return picture(position, Targets(lit, tuple(chosen), tuple(aside), best), last, traced, splashes)

    def story(self, turn: Turn, player: str) -> str:
        players = {seat.name for seat in (*self.match.played_by, *self.match.seats)}
        return f"{player}: {turn}" if len(players) > 1 else str(turn)

    def outcome(self) -> str:
        score = self.match.position.score
        if self.match.rules.house:  # The rulebook's verdicts may not fit.
            end = "A house rule ends the game" if self.match.position._ended else "The game is over"
            return f"{end}, with {plural(score, 'point')}."
        verdict = self.match.rules.verdict(score)
        return f"{score} of 10 points: {verdict}. {_ENDINGS[verdict]}"
