import re

import pytest

from simlib.core.planning import learning
from tests.support import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


def examples(page):
    return re.findall(r"```python\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL)


def marks(page):
    """A verdict, a study or a solver takes long."""
    return [pytest.mark.slow] if re.search(r"Study\(|solve\(|best_play\(", "".join(examples(page))) else []


@pytest.mark.parametrize(
    "page", [pytest.param(page, marks=marks(page), id=page.name) for page in PAGES if examples(page)]
)
def test_a_pages_examples_run_in_order_and_do_what_they_claim(page, tmp_path, monkeypatch):
    assert "assert " in "".join(examples(page))
    if "dask" in "".join(examples(page)):
        pytest.importorskip("distributed")
    if ".verdict()" in "".join(examples(page)):  # A finding needs a longer lesson than most tests give.
        monkeypatch.setattr(learning, "STEPS", 200_000)
    monkeypatch.chdir(tmp_path)
    names = {"__name__": "__main__"}
    for example in examples(page):
        exec(example, names)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```", "", page.read_text(encoding="utf-8"), flags=re.DOTALL)
    for link, anchor in re.findall(r"\]\(([^)#:]*)(?:#([^)]*))?\)", prose):
        target = page.parent / link if link else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor.removesuffix("-1") in [
                re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings
            ]


def test_the_readmes_findings_are_the_reports():
    readme, report = (path.read_text(encoding="utf-8") for path in (PAGES[0], ROOT / "docs" / "report.md"))
    findings = re.findall(
        r"^- \*\*.*", readme.partition("## Findings")[2].partition("\n## ")[0], re.MULTILINE
    )
    assert findings
    assert [line for line in findings if line not in report] == []
