"""The report's figures."""

from pathlib import Path

from simlib import charts, crocodile_hop, simulate, study, summ_herum


def write_report(out: Path, quick: bool = False) -> Path:
    games = 2_000 if quick else 100_000
    for game, variant, baseline, tally, draw in (
        (crocodile_hop, "thrill_seeker", "greedy", study.score_shares, charts.scores),
        (summ_herum, "experienced", "runner", study.capture_counts, charts.captures),
    ):
        batches = {
            label: simulate(game.Rules(**{variant: on}), baseline, games=games, seed=1)
            for label, on in ((baseline, False), (f"{baseline}; {variant}", True))
        }
        for name, figure in (
            (draw.__name__, draw(tally(batches))),
            (variant, charts.changes(study.effects(batches))),
        ):
            for kind in ("png", "svg"):
                figure.save(out / "figures" / f"{name}.{kind}")
    return out
