"""Crocodile Hop by clicks: a tile, a frog, a landing."""

from simlib.core.inputs.checks import plural
from simlib.crocodile_hop.drawing.geometry import route_to, routes
from simlib.crocodile_hop.drawing.picture import cell_target, picture
from simlib.crocodile_hop.drawing.pieces import LETTERS
from simlib.crocodile_hop.moves import Cell, Move
from simlib.crocodile_hop.positions import Position, Turn
from simlib.crocodile_hop.rules import WIN, Rules, Suit
from simlib.printing.card import Card
from simlib.printing.crocodile_hop import card
from simlib.svg import Content, Markup, Targets, tag
from simlib.widgets.playing.controllers.controller import Controller

_ENDINGS = {
    "perfect": "All four are home, and the King never finds out.",
    "win": "Only the smallest frog is missing.",
    "neither": "It could have gone better, and it could have gone worse.",
    "loss": "Too few are home for this to stay a secret.",
    "disaster": "The crocodile sends his thanks.",
}


class PondController(Controller[Rules, Position, Move, Turn]):
    ON_SCREEN = (
        "The board sets the game up. In each turn pick a tile, then a frog, then its landing. The suits are "
        "red suns, black moons, green crowns and blue arms, so the 3 of moons is the black pad in the third "
        "row. Each frog wears its points, and teeth mark the pads of the face-up tiles."
    )

    def _card(self) -> Card:
        return card(self.match.rules)

    def clear(self) -> None:
        super().clear()
        self.pile: int | None = None
        self.frog: Suit | None = None
        piles = {move.pile for move in self.moves}
        if len(piles) == 1 and not self._no_hop:
            self._choose(piles.pop())

    @property
    def _no_hop(self) -> bool:
        return all(move.frog is None for move in self.moves)

    def _ends(self, move: Move) -> list[Cell]:
        """Where to click for a move. A rule may add one that has no such place, and that gets a button."""
        if move.frog is None or move.landing:
            return [move.landing] if move.landing else []
        splashes = self.match.position.water_landings(move.pile, move.frog)
        return [cell for cell in splashes if move._replace(landing=cell) not in self.moves]

    def _choose(self, pile: int) -> None:
        self.pile = pile
        frogs = self._frogs()
        self.frog = frogs[0] if len(frogs) == 1 else None

    def _frogs(self) -> list[Suit]:
        hops = [move for move in self.moves if move.pile == self.pile and self._ends(move)]
        return list(dict.fromkeys(move.frog for move in hops if move.frog is not None))

    def _landings(self) -> dict[Cell, Move]:
        hops = [move for move in self.moves if move[:2] == (self.pile, self.frog)]
        return {cell: move for move in hops for cell in self._ends(move)}

    def point_at(self, move: Move) -> None:
        super().point_at(move)
        if move in self.moves and self._ends(move):
            self.pile, self.frog = move.pile, move.frog

    def _place_targets(self, place: Cell | Suit) -> list[str]:
        """A frog is clicked where it sits. A cell stands for its pad, and for its tile if that is face up."""
        position = self.match.position
        if isinstance(place, Suit):
            pad = position.frogs[place]
            return [cell_target(pad)] if pad else []
        tiles = [f"tile:{pile}" for pile, tile in enumerate(position.face_up) if tile == place]
        return [cell_target(place), *tiles]

    def _place_name(self, place: Cell) -> str:
        return self.match.position.name_of(place)

    def _click(self, target: str) -> Move | None:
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

    def _prompt(self) -> str:
        position = self.match.position
        if self._no_hop:
            return "No frog can hop this turn. Pick a tile for the crocodile."
        if self.pile is None:
            forced = all(move.frog is not None and not move.landing for move in self.moves)
            return (
                "No pad is in reach, so a frog must hop into the water. Pick a tile."
                if forced
                else "Pick a tile. The crocodile will eat the pad with its letter."
            )
        tile = position.name_of(position.face_up[self.pile])
        if not self._frogs():
            return f"No frog can reach a pad with the {tile}. Pick one of its buttons, or change the tile."
        if self.frog is None:
            return f"Pick a frog to hop with the {tile}, or change the tile."
        if not any(move.landing for move in self._landings().values()):
            return (
                f"The {self.frog} frog can reach only water with the {tile}. Pick a splash, or choose again."
            )
        return f"Pick where the {self.frog} frog lands with the {tile}, or choose again."

    def picture(self, last: Turn | None, listening: bool) -> Markup:
        position = self.match.position
        if not listening or position.question:
            return picture(position, self._lit_answers() if listening else Targets(), last, marks=self.marks)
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
        if self.best and self._no_hop:
            best = f"tile:{self.best.pile}"
        splashes = [cell for cell, move in landings.items() if not move.landing]
        traced = [route_to(position, *move[:2], cell) for cell, move in landings.items()]  # type: ignore[arg-type]
        targets = Targets(lit, tuple(chosen), tuple(aside), best)
        return picture(position, targets, last, traced, splashes, marks=self.marks)

    def choices(self, listening: bool) -> Content:
        offered = self.moves if listening and not self._no_hop else ()
        return [self._button(move) for move in offered if not self._ends(move)]

    def players(self) -> Content:
        """What the picture has little room for: how the score comes about, and the tiles that are known."""
        position, lines = self.match.position, []
        if not self._is_scored_as_usual:
            frogs, wanted = position.score - position.bonus, position.rules.points_to_win
            bonus = f": frogs {frogs}, bonus {position.bonus:+}" if position.bonus else ""
            lines.append(f"Score {position.score}{bonus}. It takes {wanted} to win.")
        for letter, pile in zip(LETTERS, position.piles, strict=True):
            if any(pile[1:]):
                names = ", ".join(position.name_of(tile) if tile else "?" for tile in pile[1:])
                lines.append(f"Under tile {letter}, from the top: {names}")
        return [tag("div", line, class_="player") for line in lines]

    @property
    def _is_scored_as_usual(self) -> bool:
        return not self.match.rules.house and self.match.rules.points_to_win == WIN

    def story(self, turn: Turn, player: str) -> str:
        players = {seat.name for seat in (*self.match.played_by, *self.match.seats)}
        words = turn.describe_own_turn()
        return f"{player}: {words}" if len(players) > 1 else words

    def outcome(self) -> str:
        position, rules = self.match.position, self.match.rules
        verdict = rules.verdict(position.score, position.bonus)
        if self._is_scored_as_usual and not position.bonus:
            return f"{position.score} of 10 points: {verdict}. {_ENDINGS[verdict]}"
        end = "A house rule ends the game" if position.is_ended_by_rule else "The game is over"
        score = plural(position.score, "point")
        return f"{end}, with {score}. It takes {rules.points_to_win} to win: {verdict}."
