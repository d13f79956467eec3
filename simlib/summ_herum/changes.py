"""The changes that a typed rule may make to a position, and the moves that it may add. Each is checked."""

from collections.abc import Sequence

from simlib.core.game.positions import Packed, with_fields
from simlib.core.inputs.checks import check_bool, check_int, check_list, look_up_choice, short_repr
from simlib.summ_herum.boards.board import FACES
from simlib.summ_herum.engine import BLACK, BLOSSOM, HIVE, MAX_STEPS, POCKET, UNROLLED, compiled_rules
from simlib.summ_herum.moves import PLACES, Move, describe_place, parse_place, places_of_bees
from simlib.summ_herum.packed import (
    DROPS,
    ENDED,
    FACE,
    FROG_HAS_BEEN,
    FROG_TO_COME,
    MAX_DROPS,
    NAMED,
    PHASE,
    PIPS,
    POCKETED,
    RING,
    SEAT,
    TO_FLY,
    TONGUE,
    TURN,
    WINNERS,
    after_frog,
    extra_steps,
)
from simlib.summ_herum.rules import Rules

_FACE_NUMBERS = {name: number for number, name in enumerate(FACES)}


def apply_changes(
    rules: Rules,
    old: Packed,
    bees: object = None,
    drops: object = None,
    tongue: object = None,
    seat: object = None,
    pips: object = None,
    face: object = None,
    winners: object = None,
    ends_game: bool = False,
) -> Packed:
    """Set each part that is not None. Refuse a position that cannot occur, or a change that would be lost."""
    new = list(old)
    has_flown = old[PHASE] > TO_FLY
    if bees is not None:
        new[RING:DROPS] = _pack_bees(rules, bees)
    if tongue is not None:
        new[TONGUE] = check_int("tongue", tongue, 0, rules.board.squares - 1)
    if (bees is not None or tongue is not None) and _is_bee_under_tongue(rules, new):
        raise ValueError(f"a bee is exposed on square {new[TONGUE]}, under the tongue")
    if drops is not None:
        new[DROPS], new[WINNERS] = _pack_drops_and_winners(rules, old, drops, winners is not None)
    if winners is not None:
        seats = check_list("winners", winners, ordered=False)
        new[WINNERS] = sum(
            {1 << check_int("each of winners", winner, 0, rules.players - 1) for winner in seats}
        )
        new[NAMED] = 1
    if seat is not None:
        new[SEAT] = check_int("seat", seat, 0, rules.players - 1)
    if pips is not None:
        new[PIPS] = check_int("pips", pips, min(old[PIPS], 1), MAX_STEPS)
    elif rules.catch_up and new[PIPS] and not has_flown:
        # The die stands, but the mover may have fallen behind or caught up.
        steps = new[PIPS] - catch_up_steps(rules, old) + catch_up_steps(rules, new)
        new[PIPS] = min(max(steps, 1), MAX_STEPS)
    if face is not None:
        new[FACE] = _parse_face(rules, old, face)
    new[ENDED] |= ends_game

    if has_flown:
        _check_dice_after_flight(new, old)
    elif new[WINNERS] or new[ENDED] or new[TURN] > rules.turn_limit:
        new[PIPS] = 0
        new[FACE] = UNROLLED
    return tuple(new)


def move_to_time_of(rules: Rules, returned: Packed, given: Packed) -> Packed:
    """Move a position that a hook returned to the turn and phase of the one that it was given.

    A rule may put the pieces back, as by returning `turn.before`, but not the time or the dice.
    """
    time = {TURN: given[TURN], PHASE: given[PHASE]}
    if given[PHASE] <= TO_FLY:
        return with_fields(returned, time | {PIPS: 0, FACE: UNROLLED})
    # Under `catch_up`, a change of drops has changed the pips too, which the rule did not ask for.
    as_asked = with_fields(returned, {PIPS: given[PIPS]}) if rules.catch_up else returned
    try:
        _check_dice_after_flight(as_asked, given)
    except ValueError as error:
        raise ValueError(f"a position whose {error}") from None
    face = given[FACE] if returned[FACE] == UNROLLED else returned[FACE]
    return with_fields(returned, time | {PIPS: given[PIPS], FACE: face})


def catch_up_steps(rules: Rules, packed: Sequence[int]) -> int:
    """Return how many of the pips the mover gets from `catch_up`."""
    if not rules.catch_up or not packed[PIPS]:
        return 0
    return extra_steps(compiled_rules(rules), packed[DROPS], packed[SEAT])


def _check_dice_after_flight(new: Sequence[int], old: Packed) -> None:
    """Refuse a change to the seat or the dice that comes too late in the turn to have any effect."""
    for name, field in (("seat", SEAT), ("pips", PIPS)):
        if new[field] != old[field]:
            raise ValueError(f"{name} would be ignored once the bee has flown: change it in after_turn")
    if old[PHASE] == FROG_HAS_BEEN and new[FACE] not in (old[FACE], UNROLLED):
        raise ValueError("face would be ignored, since the frog went first: change it in before_move")


def _pack_bees(rules: Rules, bees: object) -> list[int]:
    """Return each seat's mask of bees on the ring, and then each seat's mask of bees in pockets."""
    masks = [0] * 8
    taken = set()
    for seat, places in enumerate(check_list("bees, with one list a seat,", bees, rules.players)):
        for place in check_list(f"the bees of seat {seat}", places, rules.bees):
            code = HIVE if place == "hive" else parse_place(rules.board, place)
            if code == HIVE:
                continue
            if code in taken:
                raise ValueError(f"bees has two on {describe_place(PLACES[code])}")
            taken.add(code)
            first_mask = POCKETED if code >= POCKET else RING
            masks[first_mask + seat] |= 1 << code % POCKET
    return masks


def _is_bee_under_tongue(rules: Rules, packed: Sequence[int]) -> bool:
    """Return whether a bee is on the tongue's square, and no hideout shelters it."""
    tongue = packed[TONGUE]
    return bool(sum(packed[RING:POCKETED]) >> tongue & 1) and is_exposed(rules, tongue)


def is_exposed(rules: Rules, square: int) -> bool:
    """Return whether the tongue can take a bee on this square."""
    return rules.board.pockets or square not in rules.board.hideouts


def _pack_drops_and_winners(rules: Rules, old: Packed, given: object, names_winners: bool) -> tuple[int, int]:
    """Return the fields DROPS and WINNERS for new drops.

    A seat wins by gaining a drop that gives it enough, and loses that win with the drop.
    """
    old_drops = old[DROPS].to_bytes(rules.players, "little")
    most = MAX_DROPS if names_winners or old[NAMED] else rules.drops
    drops = []
    winners = old[WINNERS]
    for seat, entry in enumerate(check_list("drops, with one number a seat,", given, rules.players)):
        count = check_int("each of drops", entry, 0, most)
        drops.append(count)
        if count >= rules.drops and count > old_drops[seat]:
            winners |= 1 << seat
        elif winners and count < rules.drops <= old_drops[seat]:
            winners &= ~(1 << seat)
    has_new_winner = winners & ~old[WINNERS]
    if has_new_winner and winners.bit_count() > 1 and not names_winners:
        raise ValueError(
            f"drops is {drops}, but only one seat can have the {rules.drops} that win, "
            "unless winners says who"
        )
    return int.from_bytes(bytes(drops), "little"), winners


def _parse_face(rules: Rules, packed: Packed, given: object) -> int:
    face = look_up_choice("face", given, _FACE_NUMBERS)
    if packed[PHASE] < FROG_TO_COME and not rules.experienced:
        raise ValueError(
            "face is known before a move only in the experienced variant. A rule can change it in after_move"
        )
    return face


def check_added_move(rules: Rules, packed: Packed, given: object) -> Move:
    """Return a move that a rule adds, which may be of any distance, or refuse it."""
    if not isinstance(given, tuple) or len(given) != 3:
        raise ValueError(f"{short_repr(given)}, which is no Move(frog_first, start, end)")
    try:
        return _parse_move(rules, packed, *given)
    except ValueError as error:
        raise ValueError(f"{short_repr(given)}, but {error}") from None


def _parse_move(rules: Rules, packed: Packed, order: object, start: object, end: object) -> Move:
    """Check that the frog may go first if he is to, that the bee is there, and that its end is free."""
    frog_first = check_bool("frog_first", order)
    if frog_first:
        if packed[FACE] >= BLACK:
            raise ValueError("the frog can go first only in the experienced variant, when he wakes")
        packed = after_frog(compiled_rules(rules), packed)
    if start is None and end is None:
        return Move(frog_first, None, None)

    start = PLACES[parse_place(rules.board, start)]
    end_code = BLOSSOM if end == "blossom" else parse_place(rules.board, end)
    end = PLACES[end_code]
    seat = packed[SEAT]
    if start not in places_of_bees(packed[RING + seat], packed[POCKETED + seat], rules.bees):
        raise ValueError(f"the mover has no bee at {describe_place(start)}")
    if end_code < HIVE and end != start:
        masks = packed[POCKETED:DROPS] if end_code >= POCKET else packed[RING:POCKETED]
        if sum(masks) >> end_code % POCKET & 1:
            raise ValueError(f"{describe_place(end)} is taken")
        if end_code == packed[TONGUE] and is_exposed(rules, end_code):
            raise ValueError(f"{describe_place(end)} is taken by the tongue")
    return Move(frog_first, start, end)
