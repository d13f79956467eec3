from dataclasses import replace

from hypothesis import given, settings

import simlib
from simlib import crocodile_hop as croc
from simlib.crocodile_hop.players.card import NO_RULE, broken_rules
from tests.reference import crocodile_hop as reference
from tests.support import croc_rules, seeds


def marks(rules, pond, move):
    """The card as it is worded, on the plain reading of the rules."""
    after = reference.play(pond, move, None)
    next_moves = {
        reply: reference.score(reference.play(after, reply, None)) for reply in reference.moves(rules, after)
    }
    safe = [reply for reply, score in next_moves.items() if reply[2] and score == reference.score(after)]
    heights = [down + bool(up) for up, down in zip(pond.face_up, pond.face_down, strict=True)]

    def has_a_way_off(frog):
        own_tile = replace(after, face_up=(after.frogs[frog], None), hopped=None)
        landings = {landing for _, hopper, landing in reference.moves(rules, own_tile) if hopper == frog}
        return bool(landings - {None, after.frogs[frog], *after.face_up})

    return (
        max(next_moves.values(), default=reference.score(after)),
        reference.score(after),
        heights[move.pile] >= heights[1 - move.pile],
        min(len({frog for _, frog, _ in safe}), 2),
        sum(map(has_a_way_off, range(3))),
        len(safe),
    )


@settings(max_examples=30)
@given(croc_rules, seeds)
def test_coached_does_what_the_card_says_under_any_rules(rules, seed):
    for turn in simlib.replay(rules, "coached", seed=seed).turns[-7:]:
        position = turn.before
        found = [marks(rules, reference.read(position), move) for move in position.moves]
        broken = [
            next((rule for rule in range(6) if each[rule] != max(found)[rule]), NO_RULE) for each in found
        ]
        assert broken_rules(position) == broken
        assert broken[position.moves.index(turn.move)] == NO_RULE


def test_the_card_wins_as_often_as_stated():
    assert simlib.summarize(simlib.simulate(croc.Rules(), "coached", games=20_000)).low["win"] > 0.82
