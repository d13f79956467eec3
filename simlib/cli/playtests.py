"""The command `playtests`."""

import argparse
from dataclasses import replace

from simlib import crocodile_hop as croc
from simlib.cli.given_rules import rules_file
from simlib.cli.options import (
    Commands,
    add_strategy,
    for_each_game,
    numbers_given,
    rules_of,
    strategies_of,
    title,
)
from simlib.core.inputs.checks import one_of, positive
from simlib.core.inputs.files import as_path, check_writable
from simlib.core.rules.rules import AnyRules, typed_number
from simlib.playtests import words
from simlib.playtests.check import NothingToCheck, check_playtests
from simlib.playtests.fit import fit_playtests
from simlib.playtests.loading import load_playtests
from simlib.playtests.model import default_player
from simlib.playtests.power import playtests_needed


def add_commands(commands: Commands) -> None:
    notes = commands.add_parser("playtests", help="set notes from real games against the model")
    for parser, game in for_each_game(notes, _playtests):
        parser.add_argument("file", help="a row for each game, as CSV, .xlsx, .ods or .xls")
        add_strategy(parser, game, default_player(game.rules_type()))
        parser.add_argument(
            "--seconds-a-turn", default="10", metavar="N", help="the pace to check (default: 10)"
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


def _playtests(options: argparse.Namespace, _: list[str]) -> None:
    rival = None if options.against is None else rules_file(options, options.against, options.game)
    rules = rules_of(options, rival)
    other = rival or _usual_rival(rules)
    strategy, seed = strategies_of(options), numbers_given(options, "seed")
    pace = positive("--seconds-a-turn", typed_number(options.seconds_a_turn.strip() or "10"))
    colours = {"colours": options.colour_names.split(",")} if options.colour_names else {}
    if options.chart:
        ending = as_path(options.chart).suffix.lower()
        one_of("ending of a chart", ending, dict.fromkeys((".png", ".svg", ".pdf")))
        check_writable(options.chart)
    played = load_playtests(options.file, sheet=options.sheet, **colours)
    print(title(options, rules), end="\n\n")
    try:
        check = check_playtests(played, rules, strategy, seconds_a_turn=pace, **seed)
    except NothingToCheck as why:
        fit = fit_playtests(played, rules, **seed)
        missing = f"no check and no chart in {options.chart}" if options.chart else "no check"
        print(*fit.attrs["account"], "", f"There is {missing}, since {why}.", "", sep="\n")
    else:
        print(*words.check_in_words(check), "", sep="\n", flush=True)
        if options.chart:
            from simlib import charts  # matplotlib is slow to import.

            charts.playtests(check).save(options.chart)
        fit = fit_playtests(played, rules, **seed)
    print(*words.fit_in_words(fit), "", sep="\n")
    needed = playtests_needed(rules, other, strategy, **seed)
    print(*words.needed_in_words(needed), sep="\n")
    print(f"\nSeed {options.seed}. Brackets hold 95% intervals.")
    for caveat in filter(None, [options.game.caveat_for([rules, other]), *needed.attrs.get("caveats", [])]):
        print(f"{caveat}.")


def _usual_rival(rules: AnyRules) -> AnyRules:
    """The standard game, or if these are its rules, the rulebook's variant."""
    seats = {} if isinstance(rules, croc.Rules) else {"players": rules.seats}
    if (standard := type(rules)(**seats)) != rules:
        return standard
    return replace(rules, **{"thrill_seeker" if isinstance(rules, croc.Rules) else "experienced": True})
