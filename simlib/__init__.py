"""A design and balance study of Crocodile Hop and Summ herum.

`__init__.pyi` lists the public names. Only the games and what a rule needs are imported at once.
`simlib.charts`, `simlib.widgets` and `simlib.report` are imported on their own, since they load slowly.
"""

import lazy_loader as _lazy_loader

from simlib.core.system.garbage import rarely_collecting_garbage as _rarely_collecting_garbage

with _rarely_collecting_garbage():
    from simlib import crocodile_hop, summ_herum  # noqa: F401  This registers both games.
    from simlib.core.game.hooks import choose, roll  # noqa: F401
    from simlib.core.system.tracebacks import shorten_tracebacks as _shorten_tracebacks
    from simlib.version import VERSION as __version__

__getattr__, __dir__, _names = _lazy_loader.attach_stub(__name__, __file__)
__all__ = [*_names, "__version__"]

_shorten_tracebacks()
