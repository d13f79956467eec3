"""What each move is worth: exactly once the rules are solved, and otherwise by `expert`'s estimate."""

from simlib.core.game import Advice
from simlib.core.players import Player
from simlib.summ_herum.players.strategies import expert, optimal
from simlib.summ_herum.positions import Position
from simlib.summ_herum.referee import Referee
from simlib.summ_herum.solvers.two_players import is_solved


def advise(position: Position) -> list[Advice]:
    exact = is_solved(position.rules)
    adviser, referee = Player(optimal if exact else expert, position.rules), Referee(position.rules, 0)
    referee.given = position
    referee.start(0)
    referee.choose(adviser, position)  # Which leaves each move's chance as its worth.
    chances = referee.moves["worth"].tolist()
    found = [
        Advice(move, chance, exact, caveat=adviser.caveat)
        for move, chance in zip(position.moves, chances, strict=False)
    ]
    return sorted(found, key=lambda advice: (-advice.chance, advice.move.end != "blossom"))
