"""Which flaws a verdict looks for under given rules, and in what order."""

from simlib.report.verdict.differences import lone_learner
from simlib.report.verdict.flaw import TOPICS, Flaw
from simlib.report.verdict.game_flaws import Drags, Endless, Hopeless, Luck, Perverse, Trivial, Unfair
from simlib.report.verdict.games import GAMES_TO_COMPARE, VerdictGames
from simlib.report.verdict.option_flaws import Dominant, Kingmaker, Pointless
from simlib.report.verdict.players import IGNORERS, LEARNERS
from simlib.report.verdict.stopping import Outcome, looks
from simlib.summ_herum.measures import stopped_at_turn_limit

_GAMES_TO_QUOTE = 96  # A flaw that is clear after fewer games gets so many, since its figures will be quoted.
_MOST_OPTIONS = 4  # Only the options that are offered most are tried.


class Inquiry:
    """It runs the experiments that apply to a rule, each until its answer is clear.

    `effort` is the share of the usual work that each experiment may have.
    """

    def __init__(self, games: VerdictGames, seconds_a_turn: float, effort: float) -> None:
        self._games = games
        self._pace = seconds_a_turn
        self._effort = effort
        self.outcomes: dict[Flaw, Outcome] = {}
        self.remarks: list[str] = []  # They say why something was not looked for.

    @property
    def flaws_found(self) -> list[Flaw]:
        """The flaws that were found, the worst first."""
        found = [flaw for flaw, outcome in self.outcomes.items() if outcome is Outcome.FOUND]
        return sorted(found, key=lambda flaw: list(TOPICS).index(flaw.key))

    def run(self) -> None:
        games = self._games
        self._play_learners_and_ignorers()
        if games.is_race:
            self._look_at_length()
        if self._are_most_games_stopped():
            self.remarks.append("Most games did not end, so we could look for no other flaw.")
            return

        self._settle(Perverse(games, self._pace))
        difficulties: list[Trivial | Hopeless] = []
        if games.is_race:
            self._settle(Unfair(games, self._pace))
        else:
            difficulties = [Trivial(games, self._pace), Hopeless(games, self._pace)]
        for difficulty in difficulties:
            self._look_at_difficulty(difficulty)
        self._look_at_options()
        # A game that is always won or always lost leaves no room for skill, which is no flaw of its own.
        if not any(difficulty.is_past_line for difficulty in difficulties):
            self._look_at_luck()

    def _play_learners_and_ignorers(self) -> None:
        lineups = list(dict.fromkeys([LEARNERS, IGNORERS, lone_learner(self._games)]))
        label = "Comparing learners with players who ignore the rule"
        for size in looks(self._games, lineups, self._effort, label):
            if size >= GAMES_TO_COMPARE or self._are_most_games_stopped():
                break

    def _are_most_games_stopped(self) -> bool:
        return self._games.is_race and stopped_at_turn_limit(self._games.table(LEARNERS)).mean() > 0.5

    def _look_at_length(self) -> None:
        endless = Endless(self._games, self._pace)
        if self._settle(endless) is Outcome.FOUND and not endless.is_confirmed():
            self.outcomes[endless] = Outcome.UNSETTLED
        self._settle(Drags(self._games, self._pace))

    def _look_at_difficulty(self, difficulty: Trivial | Hopeless) -> None:
        if not difficulty.is_so_without_rule:
            self._settle(difficulty)
        elif difficulty.is_past_line:
            self.remarks.append(f"This is {TOPICS[difficulty.key]}, but so is the design without the rule.")

    def _look_at_options(self) -> None:
        games = self._games
        options = games.options()
        for option in options[:_MOST_OPTIONS]:
            pointless = self._settle(Pointless(games, self._pace, option))
            dominant = Dominant(games, self._pace, option)
            # To be dominant, an option must first be known to gain something.
            if pointless is Outcome.RULED_OUT:
                self._settle(dominant)
            elif pointless is Outcome.FOUND:
                self.outcomes[dominant] = Outcome.RULED_OUT
            else:
                self.outcomes[dominant] = Outcome.UNSETTLED
        if len(options) > _MOST_OPTIONS:
            self.remarks.append(f"Of the {len(options)} options, we tried the {_MOST_OPTIONS} offered most.")
        if options and games.seats > 2:
            self._settle(Kingmaker(games, self._pace))

    def _look_at_luck(self) -> None:
        luck = Luck(self._games, self._pace)
        if luck.is_so_without_rule:
            self.remarks.append("Skill wins few more games without the rule, so we did not look for luck.")
        else:
            self._settle(luck)

    def _settle(self, flaw: Flaw) -> Outcome:
        """Play a flaw's lineups until it is found or ruled out, or has had its share of work."""
        outcome = Outcome.UNSETTLED
        for size in looks(self._games, flaw.lineups, self._effort, f"Looking for {TOPICS[flaw.key]}"):
            if outcome is Outcome.UNSETTLED:
                outcome = flaw.thresholds.judge(flaw.statistic())
            # Games that never end take too long to be played only for better figures.
            has_figures = size >= _GAMES_TO_QUOTE or self._are_most_games_stopped()
            if outcome is Outcome.RULED_OUT or (outcome is Outcome.FOUND and has_figures):
                break
        self.outcomes[flaw] = outcome
        return outcome
