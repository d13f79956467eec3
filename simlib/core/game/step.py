"""The step: a position, a move and some luck go in, and a turn comes out, with the typed rules applied.

A turn has these phases, and `_run_phases` goes through them in order:

    1. The move: the bee flies, or the frog hops.
    2. Each rule's `after_move`.
    3. The game's reply: the tongue moves or the crocodile bites, and the next dice or tile come.
    4. Each rule's `after_turn`.
    5. Each rule's `before_roll`, which begins the next turn. It sees no dice: they are rolled after it.
    6. Each rule's `before_move`.

A game opens with each rule's `set_up`, and then phase 5.

What a rule does with the game's verbs is carried by the position, as `rule_events`. They add up through one
turn, from phase 5 to phase 4, and the next turn begins with none.

A rule's question pauses the turn. The position then holds the `PausedHook`, and its legal moves are the
answers. The step that plays an answer goes on from that hook.
"""

from typing import TYPE_CHECKING, Any, NamedTuple

from simlib.core.game.hooks import CURRENT_CONTEXT, HookContext, RuleFailed, Unanswered
from simlib.core.game.luck import Luck
from simlib.core.game.questions import Answer, Question
from simlib.core.game.turns import AnyTurn
from simlib.core.inputs.checks import short_repr
from simlib.core.rules.house import Hook, Hooks

if TYPE_CHECKING:
    from simlib.core.game.positions import AnyPosition


class PausedHook(NamedTuple):
    """A hook that has asked a question, with all that it takes to go on."""

    hook_number: int
    turn: AnyTurn | None  # The turn so far. It is None if the question comes between two turns.
    position: "AnyPosition"  # The position that the hook was given.
    history: tuple[int, ...]  # The hook's rolls and answers so far.
    question: Question

    @property
    def shown_position(self) -> "AnyPosition":
        return self.question.showing or self.position


def step(position: "AnyPosition", move: Any, luck: Luck, to_next_move: bool = True) -> AnyTurn:
    """Play a legal move or answer, and go on to the next point at which a player must choose.

    Unless `to_next_move`, stop at the end of the turn, before any hook of the next.
    """
    if position.paused:
        return _resume(position, position.paused, move, luck, to_next_move)

    hooks = position._rules.house.hooks
    if hooks.after_move:
        turn = position.mechanics.play_move(position, move, luck)
    else:
        # No rule comes between the move and the game's reply, so one call plays both.
        turn = position.mechanics.play_turn(position, move, luck)
        if not hooks.after_turn and not (to_next_move and (hooks.before_move or hooks.before_roll)):
            return turn

    context = HookContext(luck)
    turn, after = _run_phases(hooks, turn, turn.after, context, to_next_move)
    if after is turn.after and not context.rolls:
        return turn
    return _as_step(position, move, after, turn.events, context, turn)


def open_game(position: "AnyPosition", luck: Luck, with_set_up: bool) -> "AnyPosition":
    """Return the position in which play begins, once the rules' `set_up` and `before_move` have seen it."""
    house = position.rules.house
    if not house:
        return position
    hooks = house.hooks if with_set_up else house.hooks_after_set_up
    if not hooks.set_up:
        position = _begin_turn(hooks, position, to_next_move=True)
    _, first = _run_phases(hooks, None, position, HookContext(luck), to_next_move=True)
    return first


def _resume(
    position: "AnyPosition", paused: PausedHook, answer: Answer, luck: Luck, to_next_move: bool
) -> AnyTurn:
    """Call the paused hook again with its answer, and go on from there."""
    context = HookContext(luck)
    context.history = [*paused.history, answer.number]
    hooks = position._rules.house.hooks_from[paused.hook_number]
    # After a question between two turns, play always goes on to the next move.
    to_next_move = to_next_move or paused.turn is None
    turn, after = _run_phases(hooks, paused.turn, paused.position, context, to_next_move)

    has_game_replied = turn and paused.position.is_mid_turn and not after.is_mid_turn
    events = turn.reply_events() if has_game_replied else None
    return _as_step(position, answer, after, events, context, turn)


def _run_phases(
    hooks: Hooks, turn: Any, position: "AnyPosition", context: HookContext, to_next_move: bool
) -> tuple[Any, "AnyPosition"]:
    """Go through the phases that follow the move, to the end or to a question.

    `turn` is the turn so far, or None between two turns. Return it as the hooks leave it, and the position.
    """
    outer_context = CURRENT_CONTEXT.set(context)
    try:
        if turn is None:
            for hook in hooks.set_up:
                position = _call_with_position(hook, position, context)
            if hooks.set_up:
                position = _begin_turn(hooks, position, to_next_move)
        else:
            if hooks.after_move:
                for hook in hooks.after_move:
                    turn = _call_with_turn(hook, turn, context)
                turn = position.mechanics.finish_turn(turn, context.luck)
            for hook in hooks.after_turn:
                turn = _call_with_turn(hook, turn, context)
            position = turn.after
            if position._notes.events or hooks.before_roll:
                position = _begin_turn(hooks, position, to_next_move)
        if hooks.before_roll and to_next_move:
            for hook in hooks.before_roll:
                if position.mechanics.awaits_roll(position):
                    position = _call_with_position(hook, position, context)
            position = position.mechanics.roll_hidden_dice(position, context.luck)
        if to_next_move and hooks.before_move:
            for hook in hooks.before_move:
                if not position.over:
                    position = _call_with_position(hook, position, context)
    except Unanswered:
        position = _pause(turn, position, context)
    finally:
        CURRENT_CONTEXT.reset(outer_context)
    return turn, position


def _begin_turn(hooks: Hooks, position: "AnyPosition", to_next_move: bool) -> "AnyPosition":
    """Return the position without the last turn's events and, if a rule is to come before them, its dice."""
    if hooks.before_roll and to_next_move:
        position = position.mechanics.hide_dice(position)
    return position.without_events()


def _call_with_position(hook: Hook, position: "AnyPosition", context: HookContext) -> "AnyPosition":
    """Call a hook that takes a position, and return the position that it leaves."""
    returned = context.call(hook, position, position)
    if returned is position:
        return position
    try:
        return _accept(returned, position, context)
    except ValueError as error:
        raise _bad_result(context, error) from None


def _call_with_turn(hook: Hook, turn: AnyTurn, context: HookContext) -> AnyTurn:
    """Call an `after_move` or an `after_turn`, and return the turn that it leaves."""
    before, move, given = turn.before, turn.move, turn.after
    returned = context.call(hook, turn, before)
    if turn.before is not before or turn.move is not move or turn.after is not given:
        raise RuleFailed(hook.rule, before.turn, f"{hook.kind} changed its turn: return a position instead")
    if returned is given:
        return turn
    try:
        return turn.leading_to(_accept(returned, given, context))
    except ValueError as error:
        raise _bad_result(context, error) from None


def _accept(returned: Any, given: "AnyPosition", context: HookContext) -> "AnyPosition":
    """Check what a hook returned in place of the position that it was given, and fit it into the game."""
    if type(returned) is not type(given):
        raise ValueError(
            f"{'nothing' if returned is None else short_repr(returned)}, and must return a position"
        )
    if returned._rules is not given._rules and returned._rules != given._rules:
        raise ValueError("a position under other rules: make it with replace")
    if returned.paused:
        raise ValueError("a position in which a question is open")
    if returned.packed is given.packed:  # Only its notes differ.
        return returned
    return given.mechanics.substitute(returned, given, context.luck, context.hook.kind)


def _bad_result(context: HookContext, error: ValueError) -> RuleFailed:
    hook = context.hook
    return RuleFailed(hook.rule, context.turn_start.turn, f"{hook.kind} returned {error}")


def _pause(turn: Any, position: "AnyPosition", context: HookContext) -> "AnyPosition":
    """Return the position in which the running hook's question is open."""
    assert context.question is not None
    if context.hook.takes_turn:
        position = turn.after
    else:
        turn = None
    paused = PausedHook(context.hook.number, turn, position, tuple(context.history), context.question)
    return position.mechanics.show_question(paused, context.turn_start.turn)


def _as_step(
    before: "AnyPosition", move: Any, after: "AnyPosition", events: Any, context: HookContext, turn: Any
) -> AnyTurn:
    """Return the `Turn` for a step that is only part of a turn, or has more in it, such as a rule's rolls."""
    is_turn_open = after.paused and after.paused.turn
    completed = None if is_turn_open else turn
    rolls = tuple(context.rolls)
    return before.mechanics.turn_type(before, move, after, events, rolls, False, completed)
