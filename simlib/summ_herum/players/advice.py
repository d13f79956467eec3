"""What each move is worth: exactly once the rules are solved, and otherwise as `expert` finds it."""

from simlib.core.game.choosers import Chooser, Streams
from simlib.core.game.game import Advice
from simlib.core.game.players import Player
from simlib.summ_herum.players.best_play import is_limit_out_of_reach, optimal
from simlib.summ_herum.players.calibration import calibrate_worths
from simlib.summ_herum.players.strategies import expert
from simlib.summ_herum.positions import Position
from simlib.summ_herum.solvers.two_players import is_solved


def advise(position: Position) -> list[Advice]:
    """Return each move's chance of winning, best first. Among equals, a flight to the blossom comes first."""
    moves = position.moves
    is_exact = is_solved(position.rules) and is_limit_out_of_reach(position.rules, position.turn)
    adviser = Player(optimal if is_exact else expert, position.rules)

    # The adviser's choice does not matter, but in making it the adviser sets each move's worth.
    chooser = Chooser(adviser, Position.mechanics.engine)
    chooser.choose(position, Streams.of(0, 0), moves)
    worths = chooser.moves["worth"][: len(moves)]

    chances = worths if is_exact else calibrate_worths(position, worths)
    best_first = sorted(range(len(moves)), key=lambda i: (-worths[i], moves[i].end != "blossom"))
    return [Advice(moves[i], float(chances[i]), is_exact, caveat=adviser.caveat) for i in best_first]
