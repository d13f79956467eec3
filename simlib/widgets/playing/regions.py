"""What each region of a game board shows: the picture, and the words and buttons round it."""

from simlib.svg import Content, tag
from simlib.widgets.parts.display import html_button
from simlib.widgets.playing.advice import Review
from simlib.widgets.playing.board_state import Arrival, BoardState, Phase, Task


def board_regions(
    state: BoardState, review: Review | None, goal: int | None, has_earlier_games: bool
) -> dict[str, Content]:
    """Return the content of each region, by the name that display.js gives it."""
    controller = state.controller
    is_persons_turn = state.phase is Phase.PERSON_TO_MOVE
    return {
        "status": _status(state),
        "alert": _alert(state),
        "stage": controller.picture(state.turn_to_animate, is_persons_turn),
        "question": controller.question(is_persons_turn),
        "players": [controller.players(), controller.notes()],
        "choices": controller.choices(is_persons_turn),
        "buttons": [_play_buttons(state, goal), _game_buttons(state, has_earlier_games)],
        "advice": [state.hint, review and review.words],
        "log": controller.log(),
        "chart": review and review.chart,
        "rules": controller.how_to_play,
    }


def _status(state: BoardState) -> str:
    """Return the top line, which says what happens next."""
    match state.phase:
        case Phase.OVER:
            return f"{state.controller.outcome()} New game plays another."
        case Phase.PERSON_TO_MOVE:
            return state.controller.prompt()
        case Phase.STRATEGY_PLAYING:
            return f"{state.mover_name} is playing."
        case Phase.STRATEGY_PAUSED:
            return f"{state.mover_name} is next. Play on, or take over."


def _alert(state: BoardState) -> Content:
    """Return the second line, which is an error, or else a notice, or else the story of the last turn."""
    error = state.error or state.controller.marks_error
    if error:
        return tag("span", error, class_="why")
    return _notice(state) or state.controller.last_story()


def _notice(state: BoardState) -> str:
    """Say how the game came here, what is being worked out, and why that may take long."""
    sentences = []
    if state.arrival and not state.progress:
        sentences.append(state.arrival.value)
    if state.task:
        sentences.append(state.task.value.format(mover=state.mover_name))
    is_advising = state.task in (Task.HINT, Task.REVIEW)
    if is_advising and state.match.rules.house:
        sentences.append("The first time, planner has to learn the typed rules. You can play on meanwhile.")
    elif is_advising or state.progress:
        sentences.append("The first time under new rules can take a while.")
    sentences.append(state.progress)
    return " ".join(sentences).strip()


def _play_buttons(state: BoardState, goal: int | None) -> Content:
    """Return the buttons that act within this game."""
    match = state.match
    brings_back_game = state.arrival is Arrival.REPLACED_ANOTHER
    undo_label = "Undo" if state.has_people or brings_back_game else "Step back"
    redo_label = "Redo" if state.has_people else "Step on"
    buttons = [
        html_button(undo_label, "undo", bool(match.turns) or brings_back_game, shortcut="u"),
        html_button(redo_label, "redo", state.can_redo, shortcut="r"),
        html_button("Hint", "hint", not match.over, shortcut="h"),
    ]
    if state.progress:
        buttons.append(html_button("Cancel", "cancel", shortcut="c"))
    next_goal = state.next_goal(goal)
    if next_goal is not None:
        buttons.append(html_button(f"Aim at {state.game.aim(match.rules, next_goal)}", "aim", shortcut="a"))
    if any(seat.strategy is not None for seat in match.seats):
        is_strategys_turn = state.phase in (Phase.STRATEGY_PLAYING, Phase.STRATEGY_PAUSED)
        autoplay_label = "Pause" if state.phase is Phase.STRATEGY_PLAYING else "Play on"
        autoplay = html_button(autoplay_label, "run", is_strategys_turn)
        take_over = html_button("Take over", "take", is_strategys_turn)
        buttons.append(tag("div", autoplay, take_over))
    return buttons


def _game_buttons(state: BoardState, has_earlier_games: bool) -> Content:
    """Return the buttons that save this game or change to another."""
    new_game = html_button("New game", "new", class_="next" if state.match.over else None)
    buttons = [tag("div", new_game, html_button("Save", "save"), html_button("Load", "load"))]
    if has_earlier_games:
        buttons.append(html_button("Previous game", "previous"))
    if state.reviewed_game is not None:
        buttons.append(html_button("Back to the reviewed game", "swap"))
    return buttons
