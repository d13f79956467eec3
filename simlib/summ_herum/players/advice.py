"""What each move is worth: exactly once the rules are solved, and otherwise as `expert` finds it."""

from simlib.core.game.choosers import Chooser, Streams
from simlib.core.game.game import Advice
from simlib.core.game.players import Player
from simlib.summ_herum.players.best_play import limit_is_out_of_reach, optimal
from simlib.summ_herum.players.calibration import calibrated
from simlib.summ_herum.players.strategies import expert
from simlib.summ_herum.positions import Position
from simlib.summ_herum.solvers.two_players import is_solved


def advise(position: Position) -> list[Advice]:
    exact = is_solved(position.rules) and limit_is_out_of_reach(position.rules, position.turn)
    adviser = Player(optimal if exact else expert, position.rules)
    chooser = Chooser(adviser, Position.mechanics.engine)
    chooser.choose(position, Streams.of(0, 0), position.moves)
    worths = chooser.moves["worth"][: len(position.moves)]
    chances = worths if exact else calibrated(position, worths)
    order = sorted(range(len(worths)), key=lambda i: (-worths[i], position.moves[i].end != "blossom"))
    return [Advice(position.moves[i], float(chances[i]), exact, caveat=adviser.caveat) for i in order]
