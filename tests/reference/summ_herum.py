def ends(rules, bees, tongue, seat, start, way, pips):
    """Where one bee can end, flying one way a step at a time."""
    board, colour = rules.board, rules.seat_colours[seat]
    others = [place for hand in bees for place in hand]
    others.remove(start)
    at, rolled, found = start, pips, set()
    while rolled > 0 or at in others:
        if at == board.blossoms[colour]:
            return found | {"blossom"}
        pocket = f"pocket {at}"
        if board.pockets and rolled == 1 and at in board.hideouts and pocket not in [*others, start]:
            found.add(pocket)
        if at == "hive":
            at = board.hives[colour]
        elif isinstance(at, str):
            at = int(at.split()[1])
        else:
            at = (at + way) % board.squares
        rolled -= 1
        if at == tongue:
            return found
    return found | {at}


def steps_left(rules, seat, place):
    board, colour = rules.board, rules.seat_colours[seat]
    square = board.hives[colour] if place == "hive" else int(str(place).split()[-1])
    clockwise = (board.blossoms[colour] - square) % board.squares
    way_round = clockwise if rules.one_way else min(clockwise, board.squares - clockwise)
    return way_round + 1 + isinstance(place, str)


def captured_to(rules, bees, square):
    board, seat = rules.board, next(seat for seat, hand in enumerate(bees) if square in hand)
    found = {}
    for at in board.hideouts if rules.captured_to == "hideout" else ():
        place, back = f"pocket {at}" if board.pockets else at, (square - at) % board.squares
        further = (
            steps_left(rules, seat, square)
            < steps_left(rules, seat, place)
            <= steps_left(rules, seat, "hive")
        )
        if further and not any(place in hand for hand in bees):
            found[min(back, board.squares - back), back] = place
    return found[min(found)] if found else "hive"


def extra_steps(rules, drops, seat):
    return rules.catch_up if drops[seat] < max(drops) else 0


def frog(rules, bees, tongue, face):
    board = rules.board
    while face != "black":
        tongue = (tongue + 1) % board.squares
        if (board.pockets or tongue not in board.hideouts) and any(tongue in hand for hand in bees):
            goes_to = captured_to(rules, bees, tongue)
            return [[goes_to if place == tongue else place for place in hand] for hand in bees], tongue
        if tongue in getattr(board.symbols, face):
            break
    return bees, tongue


def moves(rules, bees, tongue, seat, pips, face):
    orders = {False: (bees, tongue)}
    if rules.experienced and face != "black":
        orders[True] = frog(rules, bees, tongue, face)
    found = set()
    for frog_first, (hands, at) in orders.items():
        found |= {
            (frog_first, start, end)
            for start in hands[seat]
            for way in ((1,) if rules.one_way else (1, -1))
            for end in ends(rules, hands, at, seat, start, way, pips)
        } or {(frog_first, None, None)}
    return found


def play(rules, bees, tongue, drops, seat, move, face):
    frog_first, start, end = move
    if frog_first:
        bees, tongue = frog(rules, bees, tongue, face)
    bees, drops = [list(hand) for hand in bees], list(drops)
    if start is not None:
        bees[seat][bees[seat].index(start)] = "hive" if end == "blossom" else end
        drops[seat] += end == "blossom"
    if not frog_first and drops[seat] < rules.drops:
        bees, tongue = frog(rules, bees, tongue, face)
    return bees, tongue, drops


def next_seat(rules, seat, move):
    return (seat + 1) % rules.players


def random_game(rules, rng):
    """The drops and the number of decisions."""
    bees, drops = [["hive"] * rules.bees] * rules.players, list(rules.head_start or [0] * rules.players)
    tongue, seat, turn = rng.choice(rules.board.symbols.pink), 0, 0
    while max(drops) < rules.drops and turn < rules.turn_limit:
        pips, face = rng.choice(rules.board.pips), rng.choice(rules.board.frog_die)
        pips += extra_steps(rules, drops, seat)
        move = rng.choice(list(moves(rules, bees, tongue, seat, pips, face)))
        bees, tongue, drops = play(rules, bees, tongue, drops, seat, move, face)
        seat, turn = next_seat(rules, seat, move), turn + 1
    return drops, turn
