"""The verdict in words and in one figure. All of it is read from the table `variant_flaws`."""

import html
from dataclasses import dataclass, field

import pandas as pd

from simlib import summ_herum as summ
from simlib.charts import Chart
from simlib.charts.scales import Scale
from simlib.report import older_studies
from simlib.report.figures import DrawChart, bar_chart
from simlib.report.markdown import bullet_list, escape, markdown_table
from simlib.report.rows import TableRow, rules_in
from simlib.report.sections import SectionAnswer, section
from simlib.report.tables import Tables
from simlib.report.variant.pair import boards_played, comparison, on_boards, other_side
from simlib.report.verdict.examples import pictures_of
from simlib.report.verdict.experiment import TEXT_COLUMNS, variant_flaws
from simlib.report.verdict.flaw import IGNORING, LEARNING, TOPICS, WITHOUT_RULE
from simlib.report.verdict.stopping import Outcome
from simlib.report.words import capitalize, format_cell, format_range
from simlib.study.phrases import join_words, spell_count

_MOST_DIFFERENCES = 4  # The text has only the largest. `findings` has them all.


def rows_of(table: pd.DataFrame, series: str) -> list[TableRow]:
    """Return the rows of one series, with "" in each empty cell of text, which a file gives as missing."""
    rows = table[table.series == series]
    return list(
        rows.assign(**{name: rows[name].astype(object).fillna("") for name in TEXT_COLUMNS}).itertuples()
    )


def flaws_in(table: pd.DataFrame) -> dict[str, str]:
    """Return the key of each flaw that was found, the worst first, with its sentences."""
    flaws: dict[str, str] = {}
    for flaw in _flaws_with(table, Outcome.FOUND):
        flaws[flaw.measure] = f"{flaws.get(flaw.measure, '')} {flaw.headline}. {flaw.words}".strip()
    return flaws


def unsettled_in(table: pd.DataFrame) -> list[str]:
    """Return the key of each flaw that the games were too few to find or to rule out."""
    return list(dict.fromkeys(flaw.measure for flaw in _flaws_with(table, Outcome.UNSETTLED)))


def _flaws_with(table: pd.DataFrame, outcome: Outcome) -> list[TableRow]:
    return [flaw for flaw in rows_of(table, "flaw") if flaw.outcome == outcome]


@dataclass(frozen=True, repr=False)
class Verdict:
    """A typed rule's flaws, and what it does once players have learnt it. It shows itself, and prints."""

    flaws: dict[str, str]  # The key of each flaw, the worst first, and its sentences.
    unsettled: list[str]  # The keys of the flaws that the games were too few to find or to rule out.
    findings: list[str]  # A sentence for each flaw, and for each other effect that is beyond noise.
    _answer: SectionAnswer = field(compare=False)
    _story: str  # The text that comes before the picture and the figure.
    _details: str  # The text that comes after them.

    @property
    def text(self) -> str:
        """The whole verdict, in Markdown."""
        return f"{self._story}\n\n{self._details}"

    def figure(self) -> Chart | None:
        """Return the chart of the worst flaw or, if there is none, of the length or the wins."""
        return self._answer.figure() if self._answer.draw else None

    def __repr__(self) -> str:
        return html.unescape(self.text)

    def _repr_markdown_(self) -> str:
        return self.text

    def _ipython_display_(self) -> None:
        from IPython.display import SVG, Markdown, display

        pictures = [SVG(picture.svg) for picture in self._answer.pictures]
        display(Markdown(self._story), *pictures, *filter(None, [self.figure()]), Markdown(self._details))


def verdict_of(tables: Tables, next_step: str) -> Verdict:
    """Return the verdict of a study. It ends with `next_step`, if it has a flaw."""
    table = tables(variant_flaws)
    flaws = flaws_in(table)
    findings = list(flaws.values())
    for row in rows_of(table, "effect") + rows_of(table, "difference"):
        findings += [f"{row.headline}.", row.words] if row.headline else [row.words]
    story = _paragraphs(_the_rule(tables), *_story(table, " `study.replay()` gives it."))
    details = _paragraphs(_overview(table), _method(tables), next_step if flaws else "")
    return Verdict(flaws, unsettled_in(table), findings, verdict.answer(tables), story, details)


@section("variant_verdict", "What is the rule's worst flaw?")
def verdict(tables: Tables) -> SectionAnswer:
    if variant_flaws not in tables:
        return _older_verdict(tables)
    table = tables(variant_flaws)
    found = _flaws_with(table, Outcome.FOUND)
    explanation = _paragraphs(_the_rule(tables), *_story(table, ""), _overview(table), _method(tables))
    pictures = [picture for example in rows_of(table, "example") for picture in pictures_of(example)]
    return SectionAnswer(
        found[0].headline if found else "No flaw found", explanation, _chart(table, found), pictures
    )


def _older_verdict(tables: Tables) -> SectionAnswer:
    table = tables(older_studies.OLD_VERDICT_TABLE)
    sides = f"{comparison(tables)} {on_boards(tables, table)}".strip()
    explanation = _paragraphs(sides, older_studies.old_verdict_tables(tables), _where_measured(tables, table))
    return SectionAnswer("", explanation)


def _paragraphs(*texts: str) -> str:
    return "\n\n".join(text for text in texts if text)


def _the_rule(tables: Tables) -> str:
    """Say what each typed rule is, and what the design is set beside."""
    assert tables.variant
    rules = [
        f"**{escape(name)}**{': ' if words else '.'}{escape(words)}"
        for name, words in tables.variant.typed.items()
    ]
    subject = "it is" if len(rules) == 1 else "they are together"
    if tables.variant.players > 1:
        subject = f"with {spell_count(tables.variant.players, 'player')}, {subject}"
    sentences = [*rules, f"{capitalize(subject)} set beside {other_side(tables)}."]
    if tables.variant.shared:
        sentences.append(f"Both have {escape(join_words(tables.variant.shared))}.")
    return " ".join(sentences)


def _story(table: pd.DataFrame, how_to_replay: str) -> list[str]:
    """Return the paragraphs on the flaws, on what learners do, and on the game to replay."""
    paragraphs = _flaw_paragraphs(table)
    if remarks := rows_of(table, "remark"):
        paragraphs.append(" ".join(escape(remark.words) for remark in remarks))

    if differences := rows_of(table, "difference")[:_MOST_DIFFERENCES]:
        paragraphs += ["**What learners do differently:**", bullet_list(map(_with_headline, differences))]
    elif rows_of(table, "overview"):
        paragraphs.append(
            "These games show no clear difference between learners and players who ignore the rule."
        )

    for example in rows_of(table, "example"):
        game = f"game {example.game:.0f} of seed {example.seed}"
        paragraphs.append(f"**A game to replay** is {game}.{how_to_replay} {escape(example.words)}")
    return paragraphs


def _flaw_paragraphs(table: pd.DataFrame) -> list[str]:
    found = _flaws_with(table, Outcome.FOUND)
    unsettled = _topics(_flaws_with(table, Outcome.UNSETTLED), "or")
    too_few = f"The games were too few to settle whether it has {unsettled}." if unsettled else ""
    if not found:
        ruled_out = _topics(_flaws_with(table, Outcome.RULED_OUT), "and")
        tried = f"We looked for {ruled_out}." if ruled_out else ""
        effects = [_with_headline(effect) for effect in rows_of(table, "effect")]
        return [" ".join(filter(None, ["**No flaw found.**", tried, too_few])), *effects]

    worst, *others = found
    paragraphs = [f"**The worst flaw: {escape(_lower_first(worst.headline))}.** {escape(worst.words)}"]
    if others:
        paragraphs += ["It also has:", bullet_list(map(_with_headline, others))]
    if not rows_of(table, "overview"):
        too_few = "No game can be played to its end, so we could look for no other flaw."
    return [*paragraphs, too_few]


def _topics(flaws: list[TableRow], conjunction: str) -> str:
    topics = [TOPICS[flaw.measure] + (f" (“{flaw.option}”)" if flaw.option else "") for flaw in flaws]
    return escape(join_words(topics, "", conjunction))


def _with_headline(row: TableRow) -> str:
    return f"**{escape(row.headline)}.** {escape(row.words)}" if row.headline else escape(row.words)


def _lower_first(words: str) -> str:
    return words[:1].lower() + words[1:]


def _overview(table: pd.DataFrame) -> str:
    cells: dict[str, list[str]] = {}
    for row in rows_of(table, "overview"):
        is_empty = pd.isna(row.low)
        cells.setdefault(row.axis, []).append("" if is_empty else format_cell(row, _is_true(row.percent)))
    if not cells:
        return ""
    return markdown_table(
        ["", WITHOUT_RULE, IGNORING, LEARNING], [[axis, *row] for axis, row in cells.items()]
    )


def _is_true(cell: object) -> bool:
    """Read a cell of the column `percent`, which a file gives as text since some of its cells are empty."""
    return str(cell) == "True"


def _method(tables: Tables) -> str:
    table = tables(variant_flaws)
    sizes = table.games[(table.series == "flaw") & (table.games > 1)]
    seed = table.seed.iloc[0]
    sample = f"The seed is {seed}."
    if len(sizes):
        games = format_range(str(sizes.min()), str(sizes.max()))
        sample = f"Each experiment has {games} games a set-up, of seed {seed}. Brackets hold 95% intervals."
    return f"*{sample} {_where_measured(tables, table)}".strip() + "*"


def _where_measured(tables: Tables, table: pd.DataFrame) -> str:
    rules = rules_in(next(table.itertuples()))
    if not isinstance(rules, summ.Rules):
        return ""
    board = escape(boards_played(tables, rules)[-1])
    return f"The learner is measured on the board “{board}” only, which is a reconstruction."


def _chart(table: pd.DataFrame, found: list[TableRow]) -> DrawChart | None:
    """Return the bars that show the worst flaw or, if there is none, the overview's first measure."""
    if found:
        bars = [
            bar
            for bar in rows_of(table, "evidence")
            if (bar.measure, bar.option) == (found[0].measure, found[0].option)
        ]
    else:
        overview = rows_of(table, "overview")
        bars = [bar for bar in overview if bar.measure == overview[0].measure]
    if not bars:
        return None
    is_share = _is_true(bars[0].percent)
    scale = Scale(f"{bars[0].axis} (%)" if is_share else bars[0].axis, is_share)
    return bar_chart(table.loc[[bar.Index for bar in bars]].assign(panel=""), scale)
