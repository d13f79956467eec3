"""The command `playtests`, which checks real games against the model and says how many more are needed."""

import argparse

import pandas as pd

from simlib import crocodile_hop as croc
from simlib import summ_herum as summ
from simlib.cli.options import (
    Commands,
    add_game_parsers,
    add_strategy_option,
    describe_setup,
    parse_numbers,
    strategies_of,
)
from simlib.cli.rules_options import load_rules_file, rules_of_game
from simlib.core.game.game import AnyGame
from simlib.core.inputs.checks import check_positive, look_up_choice
from simlib.core.inputs.files import as_path, check_writable
from simlib.core.inputs.typed_numbers import parse_typed_number
from simlib.core.rules.rules import AnyRules
from simlib.playtests import words
from simlib.playtests.check import NothingToCheck, check_playtests
from simlib.playtests.fit import fit_playtests
from simlib.playtests.loading import load_playtests
from simlib.playtests.model import default_player
from simlib.playtests.power import playtests_needed

_DEFAULT_SECONDS_A_TURN = "10"


def add_commands(commands: Commands) -> None:
    command = commands.add_parser("playtests", help="set notes from real games against the model")
    add_game_parsers(command, _add_playtests_options, _run_playtests)


def _add_playtests_options(parser: argparse.ArgumentParser, game: AnyGame) -> None:
    parser.add_argument("file", help="a row for each game, as CSV, .xlsx, .ods or .xls")
    add_strategy_option(parser, game, default_player(game.rules_type()))
    parser.add_argument(
        "--seconds-a-turn",
        default=_DEFAULT_SECONDS_A_TURN,
        metavar="N",
        help="the pace to check (default: %(default)s)",
    )
    parser.add_argument("--seed", default="0", metavar="N", help="of the simulated games (default: 0)")
    parser.add_argument("--sheet", metavar="NAME", help="of a workbook with several")
    parser.add_argument("--colour-names", metavar="A,B,C,D", help="what the notes call colours 0 to 3")
    parser.add_argument(
        "--against", metavar="FILE", help="a rules file, for the design to tell this one from"
    )
    parser.add_argument(
        "--chart", metavar="FILE", help="draw the real games over the simulated ones: .png, .svg or .pdf"
    )


def _run_playtests(options: argparse.Namespace) -> None:
    rules, rival = _rules_and_rival(options)
    pace_text = options.seconds_a_turn.strip() or _DEFAULT_SECONDS_A_TURN
    seconds_a_turn = check_positive("--seconds-a-turn", parse_typed_number(pace_text))
    if options.chart:
        _check_chart_path(options.chart)
    real_games = _load_real_games(options)

    print(describe_setup(options, rules), end="\n\n")
    _print_check_and_fit(options, real_games, rules, seconds_a_turn)
    needed = playtests_needed(rules, rival, strategies_of(options), **parse_numbers(options, "seed"))
    print(*words.needed_in_words(needed), sep="\n")

    print(f"\nSeed {options.seed}. Brackets hold 95% intervals.")
    for caveat in (options.game.caveat_for([rules, rival]), *needed.attrs.get("caveats", [])):
        if caveat:
            print(f"{caveat}.")


def _rules_and_rival(options: argparse.Namespace) -> tuple[AnyRules, AnyRules]:
    """Return the rules that were played, and the design from which playtests are to tell them apart."""
    if options.against is None:
        rules = rules_of_game(options)
        return rules, _default_rival(rules)
    rival = load_rules_file(options, options.against, options.game)
    return rules_of_game(options, rival), rival


def _default_rival(rules: AnyRules) -> AnyRules:
    """Return the standard game or, if these are its rules, the rulebook's variant."""
    standard: AnyRules
    variant: AnyRules
    if isinstance(rules, croc.Rules):
        standard = croc.Rules()
        variant = croc.Rules(thrill_seeker=True)
    else:
        standard = summ.Rules(players=rules.seats)
        variant = summ.Rules(players=rules.seats, experienced=True)
    return variant if rules == standard else standard


def _check_chart_path(path: str) -> None:
    ending = as_path(path).suffix.lower()
    look_up_choice("ending of a chart", ending, dict.fromkeys((".png", ".svg", ".pdf")))
    check_writable(path)


def _load_real_games(options: argparse.Namespace) -> pd.DataFrame:
    if options.colour_names:
        return load_playtests(options.file, sheet=options.sheet, colours=options.colour_names.split(","))
    return load_playtests(options.file, sheet=options.sheet)


def _print_check_and_fit(
    options: argparse.Namespace, real_games: pd.DataFrame, rules: AnyRules, seconds_a_turn: float
) -> None:
    """Print whether the games fit the model, and what they say of the players. Save the chart, if asked."""
    seed_option = parse_numbers(options, "seed")
    try:
        check = check_playtests(
            real_games, rules, strategies_of(options), seconds_a_turn=seconds_a_turn, **seed_option
        )
    except NothingToCheck as reason:
        fit = fit_playtests(real_games, rules, **seed_option)
        missing = f"no check and no chart in {options.chart}" if options.chart else "no check"
        # A check would have begun by saying how the file was read, so the fit's account stands in for it.
        print(*fit.attrs["account"], "", f"There is {missing}, since {reason}.", "", sep="\n")
    else:
        print(*words.check_in_words(check), "", sep="\n", flush=True)
        if options.chart:
            from simlib import charts  # matplotlib is slow to import.

            charts.playtests(check).save(options.chart)
        fit = fit_playtests(real_games, rules, **seed_option)
    print(*words.fit_in_words(fit), "", sep="\n")
