import json

import pytest

from tests.released_games import cases, digest
from tests.support import SAMPLES

RELEASED = json.loads((SAMPLES / "released-games.json").read_text())
CASES = {label: case for label, *case in cases()}


@pytest.mark.parametrize("label", RELEASED)
def test_a_released_strategy_plays_the_games_that_it_always_has(label):
    assert digest(*CASES[label]) == RELEASED[label]
