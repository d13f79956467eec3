"""Crocodile Hop on the screen. A person clicks a tile, then a frog, and then its landing."""

from simlib.core.inputs.checks import plural
from simlib.crocodile_hop.drawing.geometry import route_to, routes
from simlib.crocodile_hop.drawing.picture import cell_target, picture
from simlib.crocodile_hop.drawing.pieces import LETTERS
from simlib.crocodile_hop.moves import Cell, Move
from simlib.crocodile_hop.positions import Position, Turn
from simlib.crocodile_hop.rules import WIN, Rules, Suit
from simlib.printing.card import Card
from simlib.printing.crocodile_hop import rules_card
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
    """Crocodile Hop's controller. Where there is only one tile or one frog to pick, it picks that itself."""

    SCREEN_HELP = (
        "The board sets the game up. In each turn pick a tile, then a frog, then its landing. The suits are "
        "red suns, black moons, green crowns and blue arms, so the 3 of moons is the black pad in the third "
        "row. Each frog wears its points, and teeth mark the pads of the face-up tiles."
    )

    def reset(self) -> None:
        super().reset()
        self.chosen_pile: int | None = None
        self.chosen_frog: Suit | None = None
        piles = {move.pile for move in self.moves}
        if len(piles) == 1 and self._can_hop:
            self._choose_pile(piles.pop())

    # What can be chosen

    @property
    def _can_hop(self) -> bool:
        """Whether any frog can hop. If none can, a move is only a tile for the crocodile."""
        return any(move.frog is not None for move in self.moves)

    def _end_cells(self, move: Move) -> list[Cell]:
        """Return the cells on which a click ends a move. A typed rule's move with none gets a button."""
        if move.landing:
            return [move.landing]
        if move.frog is None:
            return []
        # This is a hop into the water. A cell that a typed rule makes a landing belongs to that other move.
        splashes = self.match.position.water_landings(move.pile, move.frog)
        return [cell for cell in splashes if move._replace(landing=cell) not in self.moves]

    def _movable_frogs(self) -> list[Suit]:
        """Return the frogs that can hop with the chosen tile, by clicks on the picture."""
        hops = [move for move in self.moves if move.pile == self.chosen_pile and self._end_cells(move)]
        return list(dict.fromkeys(move.frog for move in hops if move.frog is not None))

    def _hops_by_cell(self) -> dict[Cell, Move]:
        """Return the chosen frog's hops with the chosen tile, by the cell on which each ends."""
        hops = {}
        for move in self.moves:
            if move.pile == self.chosen_pile and move.frog == self.chosen_frog:
                for cell in self._end_cells(move):
                    hops[cell] = move
        return hops

    def _targets_of_place(self, place: Cell | Suit) -> list[str]:
        """Return a frog's pad, or else a cell's pad and, if it is face up, the cell's tile."""
        position = self.match.position
        if isinstance(place, Suit):
            pad = position.frogs[place]
            return [cell_target(pad)] if pad else []
        tiles = [_tile_target(pile) for pile, tile in enumerate(position.face_up) if tile == place]
        return [cell_target(place), *tiles]

    # Clicks

    def point_at(self, move: Move) -> None:
        super().point_at(move)
        if move in self.moves and self._end_cells(move):
            self.chosen_pile = move.pile
            self.chosen_frog = move.frog

    def _click_for_move(self, target: str) -> Move | None:
        kind, *numbers = target.split(":")
        if kind == "tile":
            return self._click_tile(int(numbers[0]))
        return self._click_cell((int(numbers[0]), int(numbers[1])))

    def _click_tile(self, pile: int) -> Move | None:
        moves = [move for move in self.match.moves if move.pile == pile]
        if not moves:
            raise ValueError(self._why_not_tile(pile))
        if not self._can_hop:
            return moves[0]
        self._choose_pile(pile)
        return None

    def _choose_pile(self, pile: int) -> None:
        self.chosen_pile = pile
        frogs = self._movable_frogs()
        self.chosen_frog = frogs[0] if len(frogs) == 1 else None

    def _click_cell(self, cell: Cell) -> Move | None:
        """Land the chosen frog on a cell, or else choose the frog that sits there."""
        if self.chosen_pile is None:
            raise ValueError("Pick one of the tiles beside the pond first.")
        hops = self._hops_by_cell()
        if cell in hops:
            return hops[cell]
        pads = self.match.position.frogs
        frog = Suit(pads.index(cell)) if cell in pads else None
        if frog not in self._movable_frogs() or frog == self.chosen_frog:
            raise ValueError(self._why_not_cell(self.chosen_pile, cell, frog))
        self.chosen_frog = frog
        return None

    def _why_not_tile(self, pile: int) -> str:
        if any(move.pile == pile for move in self._banned_moves()):
            return "A house rule forbids that tile, so take the other."
        if self.match.position.face_up[pile] is None:
            return "That pile is empty."
        return "No frog may hop with that tile, so take the other."

    def _why_not_cell(self, pile: int, cell: Cell, frog_there: Suit | None) -> str:
        position = self.match.position
        tile = position.name_of(position.face_up[pile])
        chosen_frog = self.chosen_frog
        banned = [move for move in self._banned_moves() if move.pile == pile]
        is_landing_banned = Move(pile, chosen_frog, cell) in banned
        is_frog_banned = frog_there != chosen_frog and any(move.frog == frog_there for move in banned)
        if is_landing_banned or is_frog_banned:
            return "A house rule forbids that hop."
        if frog_there is not None:
            if frog_there == chosen_frog:
                return "That frog is already chosen. Pick its landing."
            if frog_there == position.resting:
                return f"The {frog_there} frog hopped last, and is resting."
            return f"The {frog_there} frog has nowhere to land with the {tile}."
        if chosen_frog is None:
            return "There is no frog there. Pick a frog that is lit."
        if cell not in routes(position, pile, chosen_frog):
            return f"The {tile} cannot take the {chosen_frog} frog there: the distance or direction is wrong."
        return "That counts as water, which is only for when no pad is in reach."

    # The picture and the buttons

    def picture(self, last_turn: Turn | None, is_persons_turn: bool) -> Markup:
        position = self.match.position
        if not is_persons_turn:
            return picture(position, Targets(), last_turn, marks=self.marks)
        if position.question:
            return picture(position, self._answer_targets(), last_turn, marks=self.marks)
        hops = self._hops_by_cell()
        splashes = [cell for cell, move in hops.items() if not move.landing]
        hop_routes = [route_to(position, move.pile, move.frog, cell) for cell, move in hops.items()]  # type: ignore[arg-type]
        return picture(position, self._move_targets(hops), last_turn, hop_routes, splashes, marks=self.marks)

    def _move_targets(self, hops: dict[Cell, Move]) -> Targets:
        """Return what is lit: the landings, the frogs and the tiles, in the order of the arrow keys."""
        position = self.match.position
        lit = self._lit_landings(hops)
        chosen = []

        frog_targets = []
        for frog in self._movable_frogs():
            if pad := position.frogs[frog]:
                target = cell_target(pad)
                frog_targets.append(target)
                if frog != self.chosen_frog:
                    lit[target] = "Hop this frog"
                elif target not in lit:  # A frog that can land where it sits stays lit as a landing.
                    chosen.append(target)

        for pile in dict.fromkeys(move.pile for move in self.match.moves):
            if pile == self.chosen_pile:
                chosen.append(_tile_target(pile))
            else:
                lit[_tile_target(pile)] = "Play this tile"

        # Whatever only changes an earlier choice is lit more faintly than the next step.
        next_step = [cell_target(cell) for cell in hops] or frog_targets
        faint = [target for target in lit if target not in next_step] if next_step else []
        return Targets(lit, tuple(chosen), tuple(faint), self._starred_target(hops))

    def _lit_landings(self, hops: dict[Cell, Move]) -> dict[str, str]:
        """Return what a click on each landing does. The pad that the crocodile will eat comes last."""
        eaten_pad = None if self.chosen_pile is None else self.match.position.face_up[self.chosen_pile]
        lit = {}
        for cell in sorted(hops, key=lambda cell: cell == eaten_pad):
            if hops[cell].landing is None:
                lit[cell_target(cell)] = "Land here and be lost"
            elif cell == eaten_pad:
                lit[cell_target(cell)] = "Land here and be eaten"
            else:
                lit[cell_target(cell)] = "Land here"
        return lit

    def _starred_target(self, hops: dict[Cell, Move]) -> str | None:
        if self.starred_move and not self._can_hop:
            return _tile_target(self.starred_move.pile)
        return next((cell_target(cell) for cell, move in hops.items() if move == self.starred_move), None)

    def choices(self, is_persons_turn: bool) -> Content:
        if not is_persons_turn or not self._can_hop:
            return None
        return [self._move_button(move) for move in self.moves if not self._end_cells(move)]

    # Words

    def _prompt_for_move(self) -> str:
        if not self._can_hop:
            if any(move.frog is not None for move in self._banned_moves()):
                return "A house rule forbids every hop. Pick a tile for the crocodile."
            return "No frog can hop this turn. Pick a tile for the crocodile."
        if self.chosen_pile is None:
            if all(move.frog is not None and not move.landing for move in self.moves):
                is_banned = any(move.landing for move in self._banned_moves())
                cause = "A house rule forbids every pad in reach" if is_banned else "No pad is in reach"
                return f"{cause}, so a frog must hop into the water. Pick a tile."
            return "Pick a tile. The crocodile will eat the pad with its letter."

        position = self.match.position
        tile = position.name_of(position.face_up[self.chosen_pile])
        frog = self.chosen_frog
        if not self._movable_frogs():
            return f"No frog can reach a pad with the {tile}. Pick one of its buttons, or change the tile."
        if frog is None:
            return f"Pick a frog to hop with the {tile}, or change the tile."
        if not any(move.landing for move in self._hops_by_cell().values()):
            return f"The {frog} frog can reach only water with the {tile}. Pick a splash, or choose again."
        return f"Pick where the {frog} frog lands with the {tile}, or choose again."

    def players(self) -> Content:
        """Return what the picture has little space for: how the score comes about, and the known tiles."""
        position = self.match.position
        lines = []
        if not self._is_scored_as_usual:
            score = f"Score {position.score}"
            if position.bonus:
                score += f": frogs {position.score - position.bonus}, bonus {position.bonus:+}"
            lines.append(f"{score}. It takes {position.rules.points_to_win} to win.")
        if position.saved:
            lines.append(f"Safe on the bank: {', '.join(map(str, position.saved))}.")
        for letter, pile in zip(LETTERS, position.piles, strict=True):
            face_down = pile[1:]  # A tile that nobody has seen is None.
            if any(face_down):
                names = ", ".join(position.name_of(tile) if tile else "?" for tile in face_down)
                lines.append(f"Under tile {letter}, from the top: {names}")
        return [tag("div", line, class_="player") for line in lines]

    @property
    def _is_scored_as_usual(self) -> bool:
        return not self.match.rules.house and self.match.rules.points_to_win == WIN

    def story(self, turn: Turn, player: str) -> str:
        words = turn.describe_own_turn()
        names = {seat.name for seat in (*self.match.played_by, *self.match.seats)}
        has_changed_hands = len(names) > 1
        return f"{player}: {words}" if has_changed_hands else words

    def outcome(self) -> str:
        position = self.match.position
        rules = self.match.rules
        verdict = rules.verdict(position.score, position.bonus)
        if self._is_scored_as_usual and not position.bonus:
            return f"{position.score} of 10 points: {verdict}. {_ENDINGS[verdict]}"
        ending = "A house rule ends the game" if position.is_ended_by_rule else "The game is over"
        score = plural(position.score, "point")
        return f"{ending}, with {score}. It takes {rules.points_to_win} to win: {verdict}."

    def _place_name(self, place: Cell) -> str:
        return self.match.position.name_of(place)

    def _rules_card(self) -> Card:
        return rules_card(self.match.rules)


def _tile_target(pile: int) -> str:
    """Return the target of a pile's face-up tile."""
    return f"tile:{pile}"
