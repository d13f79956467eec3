from dataclasses import dataclass, replace
from fractions import Fraction

POINTS = (3, 2, 4, 1)
STRAIGHT = [(0, 1), (0, -1), (1, 0), (-1, 0)]
DIAGONAL = [(1, 1), (1, -1), (-1, 1), (-1, -1)]


@dataclass(frozen=True)
class Pond:
    pads: frozenset
    frogs: tuple
    face_up: tuple
    face_down: tuple
    hopped: int | None


def read(position):
    return Pond(
        frozenset(position.pads), position.frogs, position.face_up, position.face_down, position.resting
    )


def score(pond):
    return sum(points for points, cell in zip(POINTS, pond.frogs, strict=True) if cell)


def may_hop(rules, pond):
    alive = [frog for frog in range(4) if pond.frogs[frog]]
    if not rules.frogs_rest or (rules.lone_frog_hops and len(alive) == 1):
        return alive
    return [frog for frog in alive if frog != pond.hopped]


def moves(rules, pond):
    dry, wet = {0: set(), 1: set()}, {0: set(), 1: set()}
    piles = [pile for pile in (0, 1) if pond.face_up[pile]]
    for pile in piles:
        tile = pond.face_up[pile]
        for frog in may_hop(rules, pond):
            start = pond.frogs[frog]
            for distance in range(1, 6) if tile[0] == 5 else [tile[0] + 1]:
                for down, right in STRAIGHT + DIAGONAL * rules.diagonals:
                    row, column = start[0] + down * distance, start[1] + right * distance
                    cell = (row % 6, column % 4)
                    if (cell != (row, column) and not rules.wrap) or (cell == start and not rules.lap):
                        continue
                    if cell != start and cell in pond.frogs:
                        continue
                    if cell in pond.pads and not (cell == tile and rules.doomed_pad_is_water):
                        dry[pile].add((pile, frog, cell))
                    else:
                        wet[pile].add((pile, frog, None))
    if rules.water_per_tile:
        found = (dry[0] or wet[0]) | (dry[1] or wet[1])
    else:
        found = dry[0] | dry[1] or wet[0] | wet[1]
    return found or {(pile, None, None) for pile in piles}


def play(pond, move, next_tile):
    pile, frog, landing = move
    frogs, face_up, face_down = list(pond.frogs), list(pond.face_up), list(pond.face_down)
    eaten = face_up[pile]
    if frog is not None:
        frogs[frog] = landing
    face_up[pile], face_down[pile] = next_tile, max(face_down[pile] - 1, 0)
    frogs = tuple(None if cell == eaten else cell for cell in frogs)
    return replace(
        pond,
        pads=pond.pads - {eaten},
        frogs=frogs,
        face_up=tuple(face_up),
        face_down=tuple(face_down),
        hopped=frog,
    )


def chance(rules, pond, goal):
    if not any(pond.face_up):
        return Fraction(score(pond) >= goal)
    return max(chance_after(rules, pond, move, goal) for move in moves(rules, pond))


def chance_after(rules, pond, move, goal):
    tiles = pond.pads - set(pond.face_up) if pond.face_down[move[0]] else [None]
    return sum(chance(rules, play(pond, move, tile), goal) for tile in tiles) / len(tiles)


def pads_removed(rules):
    return 1 + rules.thrill_seeker if rules.pads_removed is None else rules.pads_removed


def random_game(rules, rng):
    """The score and the number of decisions."""
    cells = [(row, column) for row in range(6) for column in range(4)]
    tiles, size = rng.sample(cells, 24), rules.pile_size
    piles, pads = [tiles[:size], tiles[9 : 9 + size]], set(cells) - set(tiles[18 : 18 + pads_removed(rules)])
    columns = [rng.sample(range(4), 4) for _ in range(6)]
    frogs = [
        rng.choice([(r, columns[r][f]) for r in range(6) if (r, columns[r][f]) in pads]) for f in range(4)
    ]
    pond = Pond(frozenset(pads), tuple(frogs), (piles[0].pop(), piles[1].pop()), (size - 1, size - 1), None)
    while any(pond.face_up):
        move = rng.choice(list(moves(rules, pond)))
        pond = play(pond, move, piles[move[0]].pop() if piles[move[0]] else None)
    return score(pond), 2 * size
