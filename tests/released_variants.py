"""Games under typed rules and from given starts, through public names alone.

`python -m tests.released_variants` prints their digests. samples/released-variants.json holds those of the
second release.
"""

import json
from dataclasses import replace

from simlib import crocodile_hop as croc
from simlib import summ_herum as summ
from tests.released_games import RACE_RULES, digest, typed_in_a_cell
from tests.typed_rules import (
    CapturedToHideout,
    CatchUp,
    ExtraTurn,
    FrogWins,
    HeadStart,
    Nothing,
    ThreeFrogs,
    rule_with,
)


def spill(turn):
    drops = list(turn.after.drops)
    if turn.victim is not None:
        drops[turn.victim] = max(drops[turn.victim] - 1, 0)
    return turn.after.replace(drops=drops)


def tongue_goes_home(turn):
    is_clear = not any(1 in hand for hand in turn.after.bees)
    return turn.after.replace(tongue=1) if turn.victim is not None and is_clear else turn.after


def wake(turn):
    row = turn.before.face_up[turn.move.pile][0]
    frogs = list(turn.after.frogs)
    if turn.move.landing and turn.move.landing[0] == row:
        frogs[turn.move.frog] = None
    return turn.after.replace(frogs=frogs)


def revive(turn):
    after = turn.after
    if turn.before.turn % 5 or None not in after.frogs:
        return after
    frogs = list(after.frogs)
    frogs[frogs.index(None)] = next(pad for pad in after.pads if pad not in frogs)
    return after.replace(frogs=frogs, resting=None)


def late_pond(rules):
    return croc.position(
        rules=rules,
        pads=[(0, 1), (1, 0), (1, 2), (2, 0), (2, 3), (3, 1), (3, 3), (4, 0), (4, 2), (5, 0), (5, 3)],
        frogs=[(0, 1), None, (3, 1), (5, 0)],
        face_up=[(2, 3), (1, 0)],
        face_down=[3, 1],
        resting="crowns",
    )


RACE_HOUSES = {
    "nothing": [Nothing()],
    "extra turn and catch up": [ExtraTurn(), CatchUp(2)],
    "frog wins": [FrogWins(limit=9)],
    "hideout": [CapturedToHideout()],
    "head start": [HeadStart((0, 1, 0))],
    "spill": [rule_with(after_turn=spill)],
    "tongue": [rule_with(after_turn=tongue_goes_home)],
    "a turn taken back": [rule_with(after_turn=lambda t: t.before if t.before.turn % 7 == 0 else t.after)],
    "a win taken back": [
        rule_with(after_turn=lambda t: t.after.replace(drops=[0, 1, 0]) if t.before.turn < 90 else t.after)
    ],
    "bans": [
        rule_with(allows=lambda position, move: move.end not in (2, 3, 4)),
        rule_with(allows=lambda position, move: move.start != "hive" or position.pips > 1),
    ],
}
HOP_HOUSES = {
    "nothing": [Nothing()],
    "three frogs": [ThreeFrogs()],
    "wake and revive": [rule_with(after_turn=wake), rule_with(after_turn=revive)],
    "left first": [rule_with(allows=lambda position, move: move.pile == 0)],
    "another pond": [rule_with(set_up=lambda position: late_pond(position.rules))],
    "an early end": [rule_with(after_turn=lambda turn: turn.after.replace(over=bool(turn.lost)))],
}
RACERS = ("random", "child", "runner", "careful", "expert", typed_in_a_cell)
HOPPERS = ("random", "greedy", "careful", "coached", "expert", typed_in_a_cell)


def sources():
    plain = summ.Rules(players=3, drops=2, turn_limit=150, catch_up=1)
    for label, rules in (("reference", plain), ("hungry", replace(RACE_RULES["hungry"], turn_limit=100))):
        for name, house in RACE_HOUSES.items():
            yield f"race, {label}, {name}", replace(rules, house=house), RACERS
        for name, house in (("no rule", []), ("frog wins", RACE_HOUSES["frog wins"])):
            parts = {"tongue": 9, "bees": [[4, "hive"], [16, 20], [1, 2]], "drops": [0, 1, 1], "turn": 31}
            under = replace(rules, house=house)
            yield f"race, {label}, from a start, {name}", summ.position(rules=under, **parts), RACERS
            rolled = summ.position(rules=under, seat=2, pips=3, **parts)
            yield f"race, {label}, from a roll, {name}", rolled, RACERS
    for name, house in HOP_HOUSES.items():
        yield f"hop, {name}", croc.Rules(house=house), HOPPERS
    yield "hop, from a start", late_pond(croc.Rules()), (*HOPPERS, "master", "clairvoyant")
    yield "hop, from a start, wake", late_pond(croc.Rules(house=HOP_HOUSES["wake and revive"])), HOPPERS


def digests(source, strategies):
    return " ".join(digest(source, strategy, 4)[:8] for strategy in strategies)


if __name__ == "__main__":
    print(json.dumps({label: digests(*case) for label, *case in sources()}, indent=2))
