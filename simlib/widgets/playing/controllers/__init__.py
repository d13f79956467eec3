"""Each game's controller, which turns clicks into a legal move, and explains the game in words."""

from simlib.widgets.playing.controllers.controller import AnyController
from simlib.widgets.playing.controllers.crocodile_hop import PondController
from simlib.widgets.playing.controllers.summ_herum import RingController

CONTROLLERS: dict[str, type[AnyController]] = {"crocodile_hop": PondController, "summ_herum": RingController}
