"""What the course commands refuse, and how slides cite. None of it needs a build."""

from types import SimpleNamespace

import pytest
from pybtex.database import parse_string
from sphinx import addnodes

from lemlib.sphinxext.contract import pages
from lemlib.sphinxext.contract.checked import CheckedPage
from lemlib.sphinxext.course import drafts, names, plans
from lemlib.sphinxext.course.slides.markup import Markup
from lemlib.sphinxext.execution.jobs import Result
from lemlib.sphinxext.provenance.ledger import FactLedger
from lemlib.sphinxext.settings import BookSettings


@pytest.mark.parametrize("computed", [{"value": 0.001}, {"ratio": [1, 1000]}])
def test_a_result_that_rounds_to_zero_has_lost_its_digits(tmp_path, computed):
    (tmp_path / "page.md").write_text("{num}`0.00 = p` and {num}`0.001 = p`\n")
    page = pages.scan(BookSettings(tmp_path, tmp_path), "page.md")
    (fault,) = drafts.lost_digits(CheckedPage(page, Result(values={"p": computed}), FactLedger()))
    assert fault.message.startswith("says 0.00 for ")


def test_problems_are_not_skipped_because_the_chapter_opens_otherwise(tmp_path):
    (tmp_path / "01-coins.md").write_text("---\nfile_format: mystnb\n---\n# Coins\n\n## Problems\n")
    with pytest.raises(ValueError, match=r"01-coins\.md: to set problems"):
        drafts.load(tmp_path, "01-coins.md")


@pytest.mark.parametrize("assignments", ["2", "1-2"])
def test_a_weeks_assignments_must_be_a_list(tmp_path, assignments):
    (tmp_path / "course").mkdir()
    (tmp_path / plans.PLANS).write_text(f"a: [{{topic: b, chapters: [1], assignments: {assignments}}}]")
    with pytest.raises(ValueError, match="of week 1 must be a list"):
        plans.load(tmp_path, None, ["01-coins.md"])


@pytest.mark.parametrize(
    ("authors", "shown"),
    [("van Dam, Jo and Ash, Ann", "van Dam and Ash (1999)"), ("Ash, Ann and others", "Ash et al. (1999)")],
)
def test_a_slide_names_authors_as_the_sources_page_does(monkeypatch, authors, shown):
    monkeypatch.setattr(names, "in_book", lambda book: {})
    works = parse_string(f"@book{{coins, author = {{{authors}}}, year = {{1999}}}}", "bibtex")
    book = SimpleNamespace(domaindata={"cite": {"bibdata": SimpleNamespace(data=works)}})
    link = addnodes.pending_xref("", refdomain="cite", reftype="t", reftarget="coins")
    assert Markup(book).of([link]) == shown
