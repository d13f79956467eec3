"""House rules that roll, ask and score, each as a designer would type it."""

import simlib
from simlib import HouseRule
from simlib import crocodile_hop as croc
from simlib import summ_herum as summ

# Summ herum


class Gamble(HouseRule):
    """You may roll again, and must keep the second roll."""

    def before_move(self, position):
        if simlib.choose("Roll again?", [False, True]):
            return position.replace(pips=simlib.roll(position.rules.board.pips) + position.extra_steps)
        return position


class Tokens(HouseRule):
    """A captured bee earns a token, which buys a second roll later."""

    seat_notes = {"tokens": 0}

    def before_move(self, position):
        seat, tokens = position.seat, position.notes["tokens"][position.seat]
        if tokens and simlib.choose("Spend a token to roll again?", [False, True]):
            pips = simlib.roll(position.rules.board.pips) + position.extra_steps
            return position.replace(pips=pips, notes={"tokens": {seat: tokens - 1}})
        return position

    def after_turn(self, turn):
        if turn.victim is None:
            return turn.after
        tokens = turn.after.notes["tokens"][turn.victim] + 1
        return turn.after.replace(notes={"tokens": {turn.victim: tokens}})


class MayPass(HouseRule):
    """Anyone may pass."""

    def extra_moves(self, position):
        return [summ.Move(False, None, None)]


class FinishTheRound(HouseRule):
    """The round is played to its end. The most drops win, and ties share the win."""

    def after_move(self, turn):
        return turn.after.replace(winners=[]) if turn.after.winners else turn.after

    def after_turn(self, turn):
        drops, rules = turn.after.drops, turn.after.rules
        if turn.before.seat == rules.players - 1 and max(drops) >= rules.drops:
            return turn.after.replace(winners=[seat for seat, n in enumerate(drops) if n == max(drops)])
        return turn.after


class AgainstTheFrog(HouseRule):
    """All win together with so many drops between them, and lose once the frog has caught so many bees."""

    goal = 6
    limit = 25
    notes = {"caught": 0}

    def after_move(self, turn):
        have_won = sum(turn.after.drops) >= self.goal
        return turn.after.replace(winners=range(turn.after.rules.players) if have_won else [])

    def after_turn(self, turn):
        caught = turn.after.notes["caught"] + (turn.victim is not None)
        return turn.after.replace(notes={"caught": caught}, over=caught >= self.limit)


class Teams(HouseRule):
    """Every other player is your partner, and a team wins with so many drops between them."""

    goal = 4

    def after_move(self, turn):
        team = range(turn.before.seat % 2, turn.after.rules.players, 2)
        has_won = sum(turn.after.drops[seat] for seat in team) >= self.goal
        return turn.after.replace(winners=team if has_won else [])


class LastWakesTheFrog(HouseRule):
    """When the frog sleeps, whoever is last, alone, chooses his colour."""

    def after_move(self, turn):
        after = turn.after
        last = [seat for seat, n in enumerate(after.drops) if n == min(after.drops)]
        if after.face != "black" or len(last) > 1 or after.over:
            return after
        colour = simlib.choose("Which colour?", ["yellow", "pink", "blue"], seat=last[0])
        return after.replace(face=colour)


class Consolation(HouseRule):
    """A player gets a drop for every third bee that they lose."""

    every = 3
    seat_notes = {"lost": 0}

    def after_turn(self, turn):
        after, victim = turn.after, turn.victim
        if victim is None or after.over:
            return after
        lost, drops = after.notes["lost"][victim] + 1, list(after.drops)
        drops[victim] += lost == self.every
        return after.replace(drops=drops, notes={"lost": {victim: lost % self.every}})


class Spill(HouseRule):
    """A capture costs its victim a drop."""

    def after_turn(self, turn):
        if turn.victim is None or turn.after.over:
            return turn.after
        drops = list(turn.after.drops)
        drops[turn.victim] = max(drops[turn.victim] - 1, 0)
        return turn.after.replace(drops=drops)


# Crocodile Hop


class Flies(HouseRule):
    """A fly is worth a point to the first frog that lands on its pad. Play it with 12 to win."""

    pads = ((0, 0), (2, 2), (4, 1))
    notes = {"eaten": 0}  # A bit for each fly.

    def flies(self, position):
        eaten = position.notes["eaten"]
        return [pad for i, pad in enumerate(self.pads) if not eaten >> i & 1 and pad in position.pads]

    def after_move(self, turn):
        after, pad = turn.after, turn.move.landing
        if pad not in self.pads or pad not in self.flies(after):
            return after
        eaten = after.notes["eaten"] | 1 << self.pads.index(pad)
        return after.replace(bonus=after.bonus + 1, notes={"eaten": eaten})

    def marks(self, position):
        return dict.fromkeys(self.flies(position), "fly")


class SavingThrow(HouseRule):
    """A bitten frog rolls a die. On a high roll it scrambles to a free pad of your choice next to it."""

    needs = 4

    def after_move(self, turn):
        after = turn.after
        bitten, frogs = after.face_up[turn.move.pile], list(after.frogs)
        if bitten not in frogs:
            return after
        frog = frogs.index(bitten)
        free = [pad for pad in after.hops(frog, 1) if pad in after.pads and pad not in frogs]
        if free and simlib.roll(6) >= self.needs:
            frogs[frog] = simlib.choose("Where does it scramble to?", free, places=True)
        return after.replace(frogs=frogs)


class HopAgain(HouseRule):
    """The same frog may hop twice running, at the cost of a point."""

    def extra_moves(self, position):
        awake = position.replace(resting=None)
        return [move for move in awake.moves if move.frog == position.resting and move.landing]

    def after_move(self, turn):
        again = turn.move.frog is not None and turn.move.frog == turn.before.resting
        return turn.after.replace(bonus=turn.after.bonus - again)


class Bury(HouseRule):
    """Once a game, you may put a face-up tile at the bottom of its pile."""

    notes = {"buried": 0}

    def before_move(self, position):
        piles = list(position.piles)
        tops = [] if position.notes["buried"] else [pile[0] for pile in piles if len(pile) > 1]
        tile = simlib.choose("Bury a tile?", [False, *tops], default=False, places=True)
        if not tile:
            return position
        pile = position.face_up.index(tile)
        piles[pile] = [*piles[pile][1:], tile]
        return position.replace(piles=piles, notes={"buried": 1})


class ChooseStarts(HouseRule):
    """You choose where the frogs start, each on a pad of its own suit."""

    def set_up(self, position):
        frogs = []
        for suit in croc.Suit:
            own = [(row, column) for row, column in position.pads if position.suits[row][column] == suit]
            frogs.append(simlib.choose(f"Where does the {suit} frog start?", own, places=True))
        return position.replace(frogs=frogs)


class Wake(HouseRule):
    """A frog that lands in the row of the eaten pad is lost too."""

    def after_turn(self, turn):
        pile, frog, landing = turn.move
        if landing is None or landing[0] != turn.before.face_up[pile][0]:
            return turn.after
        frogs = list(turn.after.frogs)
        frogs[frog] = None
        return turn.after.replace(frogs=frogs)


class Tired(HouseRule):
    """A frog is lost at its sixth hop."""

    notes = {f"{suit}_hops": 0 for suit in croc.Suit}

    def after_turn(self, turn):
        frog, frogs = turn.move.frog, list(turn.after.frogs)
        if frog is None:
            return turn.after
        hops = turn.after.notes[f"{frog}_hops"] + 1
        if hops == 6:
            frogs[frog] = None
        return turn.after.replace(frogs=frogs, notes={f"{frog}_hops": hops})


RACE_IDEAS = (
    Gamble,
    Tokens,
    MayPass,
    FinishTheRound,
    AgainstTheFrog,
    Teams,
    LastWakesTheFrog,
    Consolation,
    Spill,
)
POND_IDEAS = (Flies, SavingThrow, HopAgain, Bury, ChooseStarts, Wake)


def rules_with(idea, **changes):
    """The rules of an idea's own game, with that idea in force."""
    if idea in RACE_IDEAS:
        return summ.Rules(house=[idea()], **changes)
    return croc.Rules(house=[idea()], **({"points_to_win": 12} if idea is Flies else {}) | changes)


class Idle(HouseRule):
    """The players count the turns aloud, and nothing comes of it."""

    notes = {"count": 0}

    def after_turn(self, turn):
        return turn.after.replace(notes={"count": turn.before.turn})
