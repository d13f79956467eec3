"""Each game's host: it turns clicks into one of the engine's legal moves, and explains the game in words."""

from simlib.widgets.hosts.crocodile_hop import PondHost
from simlib.widgets.hosts.host import Host
from simlib.widgets.hosts.summ_herum import RingHost

HOSTS: dict[str, type[Host]] = {"crocodile_hop": PondHost, "summ_herum": RingHost}
