import json

import pytest

from tests import released_variants
from tests.released_games import cases, digest
from tests.support import SAMPLES

RELEASED = json.loads((SAMPLES / "released-games.json").read_text())
CASES = {label: case for label, *case in cases()}


@pytest.mark.parametrize("label", RELEASED)
def test_a_released_strategy_plays_the_games_that_it_always_has(label):
    assert digest(*CASES[label]) == RELEASED[label]


RELEASED_VARIANTS = json.loads((SAMPLES / "released-variants.json").read_text())
VARIANTS = {label: case for label, *case in released_variants.sources()}


@pytest.mark.parametrize("label", RELEASED_VARIANTS)
@pytest.mark.slow
def test_and_under_typed_rules_and_from_given_starts(label):
    assert released_variants.digests(*VARIANTS[label]) == RELEASED_VARIANTS[label]
