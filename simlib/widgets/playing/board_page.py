"""The words and buttons round a game's picture."""

from simlib.svg import Content, tag
from simlib.widgets.parts.surface import html_button
from simlib.widgets.playing.coaching import Review
from simlib.widgets.playing.sitting import Arrival, Phase, Sitting


def regions(sitting: Sitting, review: Review | None, goal: int | None, shelved: int) -> dict[str, Content]:
    """`shelved` is the number of earlier games."""
    controller, listening = sitting.controller, sitting.phase is Phase.PERSON_TO_MOVE
    return {
        "status": _status(sitting),
        "alert": _alert(sitting),
        "stage": controller.picture(sitting.last, listening),
        "question": controller.question(listening),
        "players": [controller.players(), controller.notes()],
        "choices": controller.choices(listening),
        "buttons": [_play_buttons(sitting, goal), _game_buttons(sitting, shelved)],
        "advice": [sitting.hint, review and review.words],
        "log": controller.log(),
        "chart": review and review.chart,
        "rules": controller.how_to_play,
    }


def _status(sitting: Sitting) -> str:
    match sitting.phase:
        case Phase.OVER:
            return f"{sitting.controller.outcome()} New game plays another."
        case Phase.PERSON_TO_MOVE:
            return sitting.controller.prompt()
        case Phase.STRATEGY_PLAYING:
            return f"{sitting.mover} is playing."
        case Phase.STRATEGY_PAUSED:
            return f"{sitting.mover} is next. Play on, or take over."


def _alert(sitting: Sitting) -> Content:
    if why := sitting.refusal or sitting.controller.failure:
        return tag("span", why, class_="why")
    return sitting.news or sitting.controller.last_story()


def _play_buttons(sitting: Sitting, goal: int | None) -> Content:
    match, played, next_goal = sitting.match, len(sitting.match.turns), sitting.next_goal(goal)
    brings_back = sitting.arrival is Arrival.REPLACED_ANOTHER
    back, on = ("Undo", "Redo") if sitting.has_people else ("Step back", "Step on")
    watching = sitting.phase in (Phase.STRATEGY_PLAYING, Phase.STRATEGY_PAUSED)
    watch = [
        html_button("Pause" if sitting.phase is Phase.STRATEGY_PLAYING else "Play on", "run", watching),
        html_button("Take over", "take", watching),
    ]
    return [
        html_button("Undo" if brings_back else back, "undo", played > 0 or brings_back, shortcut="u"),
        html_button(on, "redo", played < match.length, shortcut="r"),
        html_button("Hint", "hint", not match.over, shortcut="h"),
        bool(sitting.progress) and html_button("Cancel", "cancel", shortcut="c"),
        next_goal is not None
        and html_button(f"Aim at {sitting.game.aim(match.rules, next_goal)}", "aim", shortcut="a"),
        any(seat.strategy is not None for seat in match.seats) and tag("div", watch),
    ]


def _game_buttons(sitting: Sitting, shelved: int) -> Content:
    files = [
        html_button("New game", "new", class_="next" if sitting.match.over else None),
        html_button("Save", "save"),
        html_button("Load", "load"),
    ]
    return [
        tag("div", files),
        shelved > 0 and html_button("Previous game", "previous"),
        sitting.reviewed is not None and html_button("Back to the reviewed game", "swap"),
    ]
