"""House rules as a designer would type them. They use only readable positions."""

from dataclasses import dataclass

from simlib import HouseRule


class Nothing(HouseRule):
    """Every hook, and no change."""

    def set_up(self, position):
        return position

    def allows(self, position, move):
        return True

    def after_turn(self, turn):
        return turn.after.replace()


class ExtraTurn(HouseRule):
    """A drop earns another turn."""

    def after_turn(self, turn):
        scored = turn.move.end == "blossom"
        return turn.after.replace(seat=turn.before.seat) if scored else turn.after


class FrogWins(HouseRule):
    """The frog wins once he has made <so> many captures."""

    limit = 5
    notes = {"caught": 0}

    def after_turn(self, turn):
        caught = turn.after.notes["caught"] + (turn.victim is not None)
        return turn.after.replace(notes={"caught": caught}, over=caught >= self.limit)


class ThreeFrogs(HouseRule):
    def set_up(self, position):
        return position.replace(frogs=[*position.frogs[:3], None])


@dataclass
class HeadStart(HouseRule):
    drops: tuple

    def set_up(self, position):
        return position.replace(drops=self.drops)


class CatchUp(HouseRule):
    def __init__(self, steps):
        self.steps = steps

    def set_up(self, position):
        behind = position.drops[position.seat] < max(position.drops)
        return position.replace(pips=position.pips + self.steps) if behind else position

    def after_turn(self, turn):
        return self.set_up(turn.after)


class CapturedToHideout(HouseRule):
    def after_turn(self, turn):
        if turn.victim is None:
            return turn.after
        after, board, caught = turn.after, turn.after.rules.board, turn.after.tongue
        here, home = (after.steps_left(place, turn.victim) for place in (caught, "hive"))
        for square in sorted(
            board.hideouts, key=lambda at: (board.gap(at, caught), (caught - at) % board.squares)
        ):
            place = f"pocket {square}" if board.pockets else square
            if here < after.steps_left(place, turn.victim) <= home and not any(
                place in hand for hand in after.bees
            ):
                bees = [list(hand) for hand in after.bees]
                bees[turn.victim][-1] = place
                return after.replace(bees=bees)
        return after


def rule_with(name="Odd", **hooks):
    """A rule from functions that take no `self`."""
    parts = {hook: staticmethod(part) if callable(part) else part for hook, part in hooks.items()}
    return type(name, (HouseRule,), parts)()
