"""Fourteen typed rules whose flaws are known, for the verdict's tests and its benchmark."""

from typing import NamedTuple

import simlib
from simlib import HouseRule, choose, roll
from simlib import crocodile_hop as croc
from simlib import summ_herum as summ
from tests.ideas import Consolation


def with_drop(position, seat, change):
    drops = list(position.drops)
    drops[seat] = max(drops[seat] + change, 0)
    return drops


class Nothing(HouseRule):
    """Nothing changes."""

    def after_turn(self, turn):
        return turn.after


class Beeline(HouseRule):
    """You may fly so many steps in place of your roll."""

    steps = 5

    def before_move(self, position):
        if choose("Make a beeline?", [False, True], default=False):
            return position.replace(pips=self.steps)
        return position


class Gamble(HouseRule):
    """You may roll again, and must then keep the second roll."""

    def before_move(self, position):
        if choose(f"The die shows {position.pips}. Roll again?", [False, True], default=False):
            return position.replace(pips=roll(position.rules.board.pips))
        return position


class Toll(HouseRule):
    """You may pay a drop to fly one step further."""

    def before_move(self, position):
        seat = position.seat
        if position.drops[seat] and choose("Pay a drop for a step?", [False, True], default=False):
            return position.replace(pips=position.pips + 1, drops=with_drop(position, seat, -1))
        return position


class StayInBed(HouseRule):
    """You may pass, and then name the colour that the frog die shows."""

    def extra_moves(self, position):
        return [summ.Move(False, None, None)]

    def after_move(self, turn):
        if turn.move.end is not None:
            return turn.after
        return turn.after.replace(face=choose("Which colour?", ["yellow", "pink", "blue"]))


class Gift(HouseRule):
    """You may give a drop that you have just fetched to another player, for two extra turns."""

    notes = {"extra": 0}

    def after_turn(self, turn):
        after, mover = turn.after, turn.before.seat
        if after.over:
            return after
        extra = after.notes["extra"]
        if turn.move.end == "blossom":
            rivals = [seat for seat in range(len(after.drops)) if seat != mover]
            friend = choose("Which seat gets your drop?", ["keep", *rivals], default="keep")
            if friend != "keep":
                drops = with_drop(after, mover, -1)
                drops[friend] += 1
                after = after.replace(drops=drops)
                extra += 2
        if extra and not after.over:
            return after.replace(seat=mover, notes={"extra": extra - 1})
        return after


class Draught(HouseRule):
    """The first player always flies two steps further."""

    def before_move(self, position):
        if position.seat == 0:
            return position.replace(pips=position.pips + 2)
        return position


class Lottery(HouseRule):
    """After each turn the mover rolls a twelve-sided die, and wins on a 12."""

    def after_turn(self, turn):
        if not turn.after.over and roll(12) == 12:
            return turn.after.replace(winners=[turn.before.seat])
        return turn.after


class Offering(HouseRule):
    """Every other tile is golden, and a frog that is lost while one is played earns six points."""

    def after_turn(self, turn):
        row, column = turn.before.face_up[turn.move.pile]
        lost = turn.after.frogs.count(None) - turn.before.frogs.count(None)
        return turn.after.replace(bonus=turn.after.bonus + 6 * lost * ((row + column) % 2))


class Encore(HouseRule):
    """Before each tile, a frog may hop to a free pad next to it for a point, up to so many times."""

    most = 1

    def before_move(self, position):
        for _ in range(self.most):
            hops = [
                (frog, pad)
                for frog, cell in enumerate(position.frogs)
                if cell and frog != position.resting
                for pad in position.hops(frog, 1)
                if pad in position.pads and pad not in position.frogs
            ]
            hop = choose("Hop for a point?", [False, *hops], default=False)
            if not hop:
                break
            frogs = list(position.frogs)
            frogs[hop[0]] = hop[1]
            position = position.replace(frogs=frogs, resting=hop[0], bonus=position.bonus + 1)
        return position


FLIES = {(0, 0): "fly_a", (2, 2): "fly_b", (4, 1): "fly_c"}


class Flies(HouseRule):
    """Three pads have a fly, and the first frog to land on each earns a point."""

    notes = dict.fromkeys(FLIES.values(), 1)

    def after_turn(self, turn):
        after, fly = turn.after, FLIES.get(turn.move.landing)
        if fly and after.notes[fly]:
            return after.replace(notes={fly: 0}, bonus=after.bonus + 1)
        return after

    def marks(self, position):
        return {pad: "fly" for pad, fly in FLIES.items() if position.notes[fly] and pad in position.pads}


class Storm(HouseRule):
    """After one turn in four, a storm takes a frog that is picked by lot."""

    def after_turn(self, turn):
        if roll(4) > 1:
            return turn.after
        frogs = list(turn.after.frogs)
        frogs[roll(4) - 1] = None
        return turn.after.replace(frogs=frogs)


class Design(NamedTuple):
    rules: object
    must: frozenset = frozenset()  # A verdict must name these flaws.
    may: frozenset = frozenset()  # It may name these too, and no others.

    def is_right(self, flaws):
        return set(self.must) <= set(flaws) <= {*self.must, *self.may}


def race(rule, players=2):
    return summ.Rules(players=players, house=[rule])


DESIGNS = {
    "nothing": Design(simlib.redesigned(race(Nothing()), preset="children")),
    "beeline": Design(race(Beeline()), {"dominant"}, {"unfair", "luck"}),
    "gamble": Design(race(Gamble())),
    "toll": Design(race(Toll()), {"pointless"}),
    "bed": Design(race(StayInBed(), 3), {"drags"}, {"kingmaker", "endless"}),
    "gift": Design(race(Gift(), 3), {"kingmaker", "pointless"}),
    "consolation": Design(race(Consolation(), 4), {"perverse"}, {"unfair"}),
    "draught": Design(race(Draught()), {"unfair"}, {"luck"}),
    "lottery": Design(race(Lottery()), {"luck"}),
    "offering": Design(croc.Rules(points_to_win=14, house=[Offering()]), {"perverse", "trivial"}),
    "encore": Design(croc.Rules(house=[Encore()]), {"dominant", "trivial"}),
    "encores": Design(croc.Rules(house=[Encore(most=10**6)]), {"endless"}, {"dominant", "trivial"}),
    "flies": Design(croc.Rules(points_to_win=12, house=[Flies()])),
    "storm": Design(croc.Rules(house=[Storm()]), {"hopeless"}, {"luck"}),
}
