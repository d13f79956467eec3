"""The changes that a typed rule may make to a position, and the moves that it may add. Each is checked."""

from collections.abc import Sequence

from simlib.core.game.positions import Frame, changed
from simlib.core.inputs.checks import brief, flag, listed, one_of, whole
from simlib.core.rules.rules import per_rules
from simlib.summ_herum import frames
from simlib.summ_herum.boards.board import FACES
from simlib.summ_herum.engine import BLACK, BLOSSOM, HIVE, MAX_STEPS, POCKET, UNROLLED, compiled_rules
from simlib.summ_herum.frames import (
    DROPS,
    ENDED,
    FACE,
    FROG_HAS_BEEN,
    FROG_TO_COME,
    MOST_DROPS,
    NAMED,
    PHASE,
    PIPS,
    SEAT,
    TO_FLY,
    TONGUE,
    TURN,
    WINNERS,
)
from simlib.summ_herum.moves import Move
from simlib.summ_herum.places import PLACES, hand_of, masks_of, place_code, place_name
from simlib.summ_herum.rules import Rules

_FACE_NUMBERS = {name: number for number, name in enumerate(FACES)}


def applied(
    rules: Rules,
    frame: Frame,
    bees: object,
    drops: object,
    tongue: object,
    seat: object,
    pips: object,
    face: object,
    winners: object = None,
    ends: bool = False,
) -> Frame:
    """The frame with each part that is not None. Refused if it cannot occur, or if one would be ignored."""
    new, has_flown = list(frame), frame[PHASE] > TO_FLY
    if bees is not None:
        new[:DROPS] = masks_of(rules, bees)
    if tongue is not None:
        new[TONGUE] = whole("tongue", tongue, 0, rules.board.squares - 1)
    if (bees is not None or tongue is not None) and _is_under_tongue(rules, new):
        raise ValueError(f"a bee is exposed on square {new[TONGUE]}, under the tongue")
    if drops is not None:
        new[DROPS], new[WINNERS] = _drops_and_winners(rules, frame, drops, winners is not None)
    if winners is not None:
        seats = listed("winners", winners, ordered=False)
        new[WINNERS] = sum({1 << whole("each of winners", each, 0, rules.players - 1) for each in seats})
        new[NAMED] = 1
    if seat is not None:
        new[SEAT] = whole("seat", seat, 0, rules.players - 1)
    if pips is not None:
        new[PIPS] = whole("pips", pips, min(frame[PIPS], 1), MAX_STEPS)
    elif rules.catch_up and new[PIPS] and not has_flown:  # The die stands, but another may now be behind.
        new[PIPS] = min(max(new[PIPS] - extra_steps(rules, frame) + extra_steps(rules, new), 1), MAX_STEPS)
    if face is not None:
        new[FACE] = _face(rules, frame, face)
    new[ENDED] |= ends

    if has_flown:
        _check_after_flight(new, frame)
    elif new[WINNERS] or new[ENDED] or new[TURN] > rules.turn_limit:
        new[PIPS], new[FACE] = 0, UNROLLED
    return tuple(new)


def _check_after_flight(new: Sequence[int], old: Frame) -> None:
    for name, part in (("seat", SEAT), ("pips", PIPS)):
        if new[part] != old[part]:
            raise ValueError(f"{name} would be ignored once the bee has flown: change it in after_turn")
    if old[PHASE] == FROG_HAS_BEEN and new[FACE] not in (old[FACE], UNROLLED):
        raise ValueError("face would be ignored, since the frog went first: change it in before_move")


def after_flight(rules: Rules, frame: Frame, usual: Frame) -> dict[int, int]:
    """The dice for a position from before the flight, which `after_move` has returned for the usual one."""
    try:  # Under `catch_up`, a change of drops has changed its pips too.
        _check_after_flight(changed(frame, {PIPS: usual[PIPS]}) if rules.catch_up else frame, usual)
    except ValueError as error:
        raise ValueError(f"a position whose {error}") from None
    return {PIPS: usual[PIPS], FACE: usual[FACE] if frame[FACE] == UNROLLED else frame[FACE]}


def extra_steps(rules: Rules, frame: Sequence[int]) -> int:
    if not rules.catch_up or not frame[PIPS]:
        return 0
    return frames.extra_steps(compiled_rules(rules), frame[DROPS], frame[SEAT])


@per_rules
def face_odds(rules: Rules) -> list[float]:
    return compiled_rules(rules)["face_odds"][0].tolist()


def _is_under_tongue(rules: Rules, frame: Sequence[int]) -> bool:
    tongue = frame[TONGUE]
    return bool(sum(frame[:4]) >> tongue & 1 and (rules.board.pockets or tongue not in rules.board.hideouts))


def _drops_and_winners(rules: Rules, frame: Frame, given: object, is_named: bool) -> tuple[int, int]:
    """A seat wins by gaining a drop that gives it enough, and loses that win with the drop."""
    old, winners = frame[DROPS].to_bytes(rules.players, "little"), frame[WINNERS]
    most = MOST_DROPS if is_named or frame[NAMED] else rules.drops
    drops = [
        whole("each of drops", n, 0, most) for n in listed("drops, with one number a seat,", given, len(old))
    ]
    for seat, now in enumerate(drops):
        if now >= rules.drops and now > old[seat]:
            winners |= 1 << seat
        elif winners and now < rules.drops <= old[seat]:
            winners &= ~(1 << seat)
    if winners & ~frame[WINNERS] and winners.bit_count() > 1 and not is_named:
        raise ValueError(
            f"drops is {drops}, but only one seat can have the {rules.drops} that win, "
            "unless winners says who"
        )
    return int.from_bytes(bytes(drops), "little"), winners


def _face(rules: Rules, frame: Frame, given: object) -> int:
    face = one_of("face", given, _FACE_NUMBERS)
    if frame[PHASE] < FROG_TO_COME and not rules.experienced:
        raise ValueError(
            "face is known before a move only in the experienced variant. A rule can change it in after_move"
        )
    return face


def checked_move(rules: Rules, frame: Frame, given: object) -> Move:
    """A move that a rule adds, of any distance."""
    if not isinstance(given, tuple) or len(given) != 3:
        raise ValueError(f"{brief(given)}, which is no Move(frog_first, start, end)")
    try:
        return _possible(rules, frame, *given)
    except ValueError as error:
        raise ValueError(f"{brief(given)}, but {error}") from None


def _possible(rules: Rules, frame: Frame, first: object, start: object, end: object) -> Move:
    if frog_first := flag("frog_first", first):
        if frame[FACE] >= BLACK:
            raise ValueError("the frog can go first only in the experienced variant, when he wakes")
        frame = frames.after_frog(compiled_rules(rules), frame)
    if start is None and end is None:
        return Move(frog_first, None, None)
    seat, board = frame[SEAT], rules.board
    start, code = PLACES[place_code(board, start)], BLOSSOM if end == "blossom" else place_code(board, end)
    if start not in hand_of(frame[seat], frame[4 + seat], rules.bees):
        raise ValueError(f"the mover has no bee at {place_name(start)}")
    if code < HIVE and PLACES[code] != start:
        if sum(frame[4:DROPS] if code >= POCKET else frame[:4]) >> code % POCKET & 1:
            raise ValueError(f"{place_name(PLACES[code])} is taken")
        if code == frame[TONGUE] and (board.pockets or code not in board.hideouts):
            raise ValueError(f"{place_name(PLACES[code])} is taken by the tongue")
    return Move(frog_first, start, PLACES[code])
