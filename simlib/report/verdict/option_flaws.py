"""The flaws of an option, which show when one player is restricted in its use."""

from simlib.core.game.offers import offer_in
from simlib.core.game.turns import AnyTurn
from simlib.core.inputs.checks import ORDINALS
from simlib.core.measures.intervals import (
    UNKNOWN,
    Estimate,
    linearise_ratio,
    paired_mean,
    paired_share,
    share_ratio,
)
from simlib.report.verdict.examples import Example, typical_game, uses_option
from simlib.report.verdict.flaw import Bar, Evidence, Flaw, scaled
from simlib.report.verdict.games import VerdictGames
from simlib.report.verdict.measures import in_words
from simlib.report.verdict.players import LEARNERS, Kind, Lineup, friend_seat, subject_seat
from simlib.report.verdict.stopping import Thresholds
from simlib.report.words import capitalize

_FREE = "Has a free choice"


class _OptionFlaw(Flaw):
    """A flaw of one option. If its questions have no default, "never" means answers at random."""

    def __init__(self, games: VerdictGames, seconds_a_turn: float, option: str) -> None:
        super().__init__(games, seconds_a_turn)
        self._name = option
        self.option = option if len(games.options()) > 1 else ""
        self._never = Lineup(Kind.NEVER, Kind.LEARNER, option)
        self._answers = games.answers(option)
        _, offers = games.option_counts(option)
        self._has_default = self._answers.total() < sum(offers)

    @property
    def _the_option(self) -> str:
        kind = "option" if self._has_default else "choice"
        return f"the {kind} “{self.option}”" if self.option else f"the {kind}"

    @property
    def _never_words(self) -> str:
        return "never uses it" if self._has_default else "answers at random"

    def _tell_use(self, game: int) -> str:
        uses, offers = self.games.option_counts(self._name)
        words = f"{capitalize(self._the_option)} is offered {_times(offers[game])}"
        if not self._has_default:
            return f"{words}."
        return f"{words}, and used {_times(uses[game])}." if uses[game] else f"{words}, and never used."

    def _bars_of_free_and_never(self) -> list[Bar]:
        return [
            self.bar_of_wins(_FREE, LEARNERS),
            self.bar_of_wins(capitalize(self._never_words), self._never),
        ]


class Pointless(_OptionFlaw):
    """The statistic is the wins of a player who never uses the option, less those of a free one."""

    key = "pointless"

    def __init__(self, games: VerdictGames, seconds_a_turn: float, option: str) -> None:
        super().__init__(games, seconds_a_turn, option)
        self.lineups = (LEARNERS, self._never)
        self.headline = f"{capitalize(self._the_option)} gains next to nothing"
        # A gain is worth having if it is a fifth of a fair share. A solitaire is mostly won, so less will do.
        worthwhile = 0.2 / games.seats if games.is_race else 0.04
        self.thresholds = Thresholds(-worthwhile, -worthwhile / 2, 0)

    def statistic(self) -> Estimate:
        free, never = (self.games.wins(lineup, self.size) for lineup in self.lineups)
        return paired_share(never - free)

    def evidence(self) -> Evidence:
        bars = self._bars_of_free_and_never()
        free, never = (in_words(bar.estimate, True) for bar in bars)
        words = (
            f"Of the same {self.size} games, a player who {self._never_words} wins {never}, and one with a"
            f" free choice {free}."
        )
        if self._has_default:
            use = share_ratio(*self.games.option_counts(self._name))
            words += f" Learners take {in_words(use, True)} of its offers."
        return Evidence(words, "Games won by one player", True, bars)

    def example(self) -> Example:
        _, offers = self.games.option_counts(self._name)
        game = typical_game(offers, among=offers)
        return Example(LEARNERS, game, self._tell_use(game), self._is_refused)

    def _is_refused(self, step: AnyTurn) -> bool:
        offer = offer_in(step.before)
        return (
            offer is not None and offer.option == self._name and step.move in (offer.refusals or offer.uses)
        )


class Dominant(_OptionFlaw):
    """The statistic is the share of the option's gain that a player keeps who always uses it.

    Where there is no default, that player always gives the answer that learners give most.
    """

    key = "dominant"
    thresholds = Thresholds(0.4, 0.7, 0.9)

    def __init__(self, games: VerdictGames, seconds_a_turn: float, option: str) -> None:
        super().__init__(games, seconds_a_turn, option)
        self._answer = "" if self._has_default else self._answers.most_common(1)[0][0]
        self._always = Lineup(Kind.ALWAYS, Kind.LEARNER, option, self._answer)
        self.lineups = (LEARNERS, self._never, self._always)
        self.headline = f"{capitalize(self._the_option)} is always right, so it is no real choice"
        if not self._has_default:
            self.headline = f"One answer to {self._the_option} is always right"

    def statistic(self) -> Estimate:
        free, never, always = (self.games.wins(lineup, self.size) for lineup in self.lineups)
        if free.sum() <= never.sum():
            return UNKNOWN
        gains = free - never
        shares_kept = 1 - linearise_ratio(free - always, gains)
        share_kept = shares_kept.mean()
        return scaled(paired_mean(shares_kept - share_kept, reach=1 / gains.mean()), 1, share_kept)

    def evidence(self) -> Evidence:
        always_words = "always uses it" if self._has_default else f"always answers “{self._answer}”"
        bars = [self.bar_of_wins(capitalize(always_words), self._always), *self._bars_of_free_and_never()]
        always, free, never = (in_words(bar.estimate, True) for bar in bars)
        words = (
            f"Of the same {self.size} games, a player who {always_words} wins {always}, one with a free"
            f" choice {free}, and one who {self._never_words} {never}."
        )
        return Evidence(words, "Games won by one player", True, bars)

    def example(self) -> Example:
        uses, _ = self.games.option_counts(self._name)
        game = typical_game(uses, among=uses)
        return Example(LEARNERS, game, self._tell_use(game), lambda step: uses_option(step, self._name))


class Kingmaker(Flaw):
    """The statistic is what a friend gains by a player's answers, beyond what a thrown game would give."""

    key = "kingmaker"
    headline = "One player can pick the winner"
    thresholds = Thresholds(0.05, 0.15, 0.3)
    lineups = (Lineup(Kind.HELPER, Kind.LEARNER), Lineup(Kind.THROWER, Kind.LEARNER), LEARNERS)

    def statistic(self) -> Estimate:
        helped, thrown, fair = (self.games.wins(lineup, self.size, seats_on=1) for lineup in self.lineups)
        # A thrown game costs a team-mate the win, so the friend must also do better than in a fair one.
        return paired_share(helped - max(thrown, fair, key=sum))

    def evidence(self) -> Evidence:
        labels = ("A player answers for the friend", "That player throws the game", "All play for themselves")
        bars = [
            self.bar_of_wins(label, lineup, 1) for label, lineup in zip(labels, self.lineups, strict=True)
        ]
        helped, thrown, fair = (in_words(bar.estimate, True) for bar in bars)
        words = (
            f"If one player answers the rule's questions for a friend, the friend wins {helped} of games."
            f" Throwing the game would give the friend {thrown}, and fair play {fair}."
        )
        return Evidence(words, "Games won by the friend", True, bars)

    def example(self) -> Example:
        helped, thrown, _ = (self.games.wins(lineup, self.size, seats_on=1) for lineup in self.lineups)
        game = int((helped - thrown).argmax())
        helper = subject_seat(game, self.games.seats)
        friend = friend_seat(game, self.games.seats)
        return Example(
            self.lineups[0],
            game,
            f"The {ORDINALS[helper]} player answers for the {ORDINALS[friend]}.",
            lambda step: step.before.seat == helper and bool(step.before.paused) and uses_option(step),
        )


def _times(count: int) -> str:
    return {1: "once", 2: "twice"}.get(count, f"{count} times")
