"""Crocodile Hop by clicks: a tile, a frog, a landing."""

from typing import Any

from simlib.core.svg import Markup, Targets
from simlib.crocodile_hop.drawing.geometry import routes
from simlib.crocodile_hop.drawing.picture import cell_target, picture, water_landings
from simlib.crocodile_hop.positions import Cell, Move
from simlib.crocodile_hop.rules import Suit, verdict
from simlib.play.match import Match
from simlib.widgets.hosts.host import Host

_KING_SAYS = {
    "perfect": "All four are home, and the King declares a holiday.",
    "win": "The King is well pleased, and misses only the smallest frog.",
    "neither": "The King neither smiles nor frowns.",
    "loss": "The King sighs, and asks for a better guide next time.",
    "disaster": "The King is not speaking to you. The crocodile sends his thanks.",
}


class PondHost(Host):
    RULES = (
        "Keep the four frogs alive while the crocodile eats the pond, one lily pad a turn. Each frog wears "
        "its points. 10 is perfect, 9 a win, 8 neither, 7 a loss and less a disaster.",
        "In each turn pick a face-up tile, then a frog, then its landing. The frog hops in a straight "
        "line, diagonals too, exactly as far as the tile says, onto a pad with no other frog. A hop over "
        "an edge comes back in on the far side.",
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
        return list(dict.fromkeys(move.frog for move in self.match.moves if move.pile == self.pile))

    def _landings(self) -> dict[Cell, Move]:
        found: dict[Cell, Move] = {}
        for move in self.match.moves:
            if move.frog is not None and move[:2] == (self.pile, self.frog):
                cells = [move.landing] if move.landing else water_landings(self.match.position, *move[:2])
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

    def picture(self, last: Any, listening: bool) -> Markup:
        position = self.match.position
        if not listening:
            return picture(position, Targets(), last)
        landings, lit, chosen = self._landings(), {}, []
        doomed = None if self.pile is None else position.face_up[self.pile]
        for cell, move in sorted(landings.items(), key=lambda each: each[0] == doomed):
            risk = " and be eaten" * (cell == doomed) if move.landing else " and be lost"
            lit[cell_target(cell)] = f"Land here{risk}"
        for frog in self._frogs():
            name = cell_target(position.frogs[frog])
            if frog != self.frog:
                lit[name] = "Hop this frog"
            elif name not in lit:
                chosen.append(name)
        for pile in dict.fromkeys(move.pile for move in self.match.moves):
            if pile == self.pile:
                chosen.append(f"tile:{pile}")
            else:
                lit[f"tile:{pile}"] = "Play this tile"
        step = [*landings] or [position.frogs[frog] for frog in self._frogs()]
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

    def outcome(self, match: Match) -> str:
        score = match.position.score
        return f"{score} of 10 points: {verdict(score)}. {_KING_SAYS[verdict(score)]}"
