"""Whatever changes, the next build gives what a clean one would."""

import os
import re
import shutil
import zipfile

import numpy as np
import pytest

from lemlib.sphinxext.execution.jobs import ResultCache

WORDS = "02-words.md"
LETTERS = 'letters = len("generalization")'


def checks(book, message="Passed"):
    run = book.run("check", WORDS)
    assert message in run.output
    return run


def test_a_file_that_appears_or_grows_without_being_opened(book):
    book.edit(
        WORDS, LETTERS, "import os\nletters = os.path.getsize('word') if os.path.exists('word') else 14"
    )
    checks(book)
    assert checks(book).ran == []
    (book.root / "word").write_text("four")
    checks(book, "computed four")
    (book.root / "word").write_text("seven")
    checks(book, "computed five")


@pytest.mark.skipif(os.name != "posix", reason="makes a link")
def test_an_array_that_is_mapped_through_a_link(book):
    link = book.root / "link.npy"
    book.edit(WORDS, LETTERS, "import numpy as np\nletters = np.load('link.npy', mmap_mode='r')[0]")
    for count, message in ((14, "Passed"), (15, "computed fifteen")):
        np.save(book.root / f"{count}.npy", [count])
        link.unlink(missing_ok=True)
        link.symlink_to(f"{count}.npy")
        checks(book, message)


def test_a_file_that_one_page_writes_and_another_reads(book):
    book.edit("01-coins.md", "share = total / m", "share = total / m\nPath('word').write_text('x' * 14)")
    book.edit(WORDS, LETTERS, "letters = len(open('word').read())")
    assert book.run("check").code == 0
    assert book.run("check").ran == []
    book.edit("01-coins.md", "'x' * 14", "'x' * 15")
    assert "computed fifteen" in book.run("check").output
    (book.root / "word").unlink()
    assert "computed fifteen" in book.run("check").output


def test_every_way_of_writing_a_file_is_noted(book):
    writes = "import os\nopen('log', 'a').close()\nopen('draft', 'w').close()\nos.replace('draft', 'made')\n"
    book.edit(WORDS, LETTERS, writes + LETTERS)
    checks(book)
    assert ResultCache(book.root / "_build/.lemlib").written() >= {
        str(book.root / name) for name in ("log", "made")
    }


def test_an_expression_may_not_draw_random_numbers(book):
    book.edit(WORDS, LETTERS, "import numpy as np\nrng = np.random.default_rng(0)")
    book.edit(WORDS, "= letters", "= 14 + rng.random() / 9")
    checks(book, "it draws random numbers")


def test_a_removed_page_a_replaced_listing_and_an_old_pdf_leave_the_site(book):
    book.use_jupyter_books_theme()  # Each of its pages links to all the others.
    site, listing = book.root / "_build/html", book.root / "listing.txt"
    shutil.copy(book.root / "index.md", book.root / "extra.md")
    book.edit("extra.md", "```{errata-index}\n```", "")
    book.edit("_config.yml", "[index.md]", "[index.md, extra.md]")
    book.edit("index.md", "Read", "```{literalinclude} listing.txt\n```\n\nRead")
    listing.write_text("earlier")
    for _ in range(2):
        assert "extra.md: WARNING: document isn't included" in book.run("build").output
    book.edit("_toc.yml", "02-words", "02-words\n  - file: extra")
    assert book.build("--builder", "latex").code == 0
    (site / "book.pdf").touch()
    assert book.run("build").code == 0
    assert (site / "book.pdf").exists()

    listing.write_text("restored")
    os.utime(listing, (0, 0))
    assert book.run("build").code == 0
    assert "restored" in book.html("index")
    assert not (site / "book.pdf").exists()

    (book.root / "extra.md").unlink()
    book.edit("_toc.yml", "\n  - file: extra", "")
    assert book.run("build").code == 0
    assert not (site / "extra.html").exists()
    assert "extra.html" not in book.html("01-coins")


def test_a_warning_that_only_mentions_a_page_is_not_blamed_on_it(book):
    book.edit("_config.yml", "[sphinx_proof,", "[sphinx.ext.autodoc, sphinx_proof,")
    book.edit("_config.yml", "sphinx:\n", "sphinx:\n  local_extensions: {index_tools: .}\n")
    book.edit(WORDS, "The word", "```{eval-rst}\n.. autofunction:: index_tools.f\n```\n\nThe word")
    (book.root / "index_tools.py").write_text(
        'def f():\n    """An *open emphasis."""\n\ndef setup(app):\n    return {}\n'
    )
    for _ in range(2):
        run = book.build()
        assert (run.code, "Inline emphasis" in run.output) == (1, True)


def test_the_wheel_is_made_again_only_when_it_or_its_sources_change(book):
    book.edit("_config.yml", "lemlib.sphinxext]", "sphinx_exercise, lemlib.sphinxext.site]")
    (book.root / "pyproject.toml").write_text('[project]\nname = "toy"\nversion = "1"\nreadme = "about.txt"')
    (book.root / "about.txt").write_text("A toy.")
    (book.root / "toy").mkdir()
    (book.root / "toy/__init__.py").write_text("sides = 2")
    (book.root / "book").mkdir()
    (book.root / "book/page.txt").write_text("No part of the wheel.")

    def built():
        run = book.run("build")
        assert run.code == 0, run.output
        (wheel,) = book.root.glob("_build/html/notebooks/*.whl")
        return wheel

    first = built().stat()
    (book.root / "book/page.txt").write_text("Still no part of it.")
    assert os.path.samestat(built().stat(), first)
    book.edit("toy/__init__.py", "2", "6")
    assert zipfile.Path(built(), "toy/__init__.py").read_text() == "sides = 6"
    book.edit("about.txt", "toy", "die")
    wheel = built()
    assert "A die." in zipfile.Path(wheel, "toy-1.dist-info/METADATA").read_text()
    wheel.write_bytes(b"")
    assert zipfile.is_zipfile(built())


def test_cached_figure_numbers_and_bibliography_entries_follow_edits(book):
    entry = "@misc{%s, author = {A. Writer}, title = {%s}, year = {2000}}\n"
    (book.root / "works.bib").write_text(entry % ("first", "Apples") + entry % ("second", "Pears"))
    book.edit("_config.yml", "sphinx:\n", "bibtex_bibfiles: [works.bib]\nsphinx:\n")
    book.edit("index.md", "Read", "```{bibliography}\n```\n\nRead")
    table = ":::{table} Sides\n:name: %s\n| Side |\n|---|\n| tails |\n:::\n\n"
    book.edit(WORDS, "The word", table % "late" + "See {numref}`late` and {cite}`first`. The word")

    def built():
        run = book.run("build")
        assert run.code == 0, run.output
        numbers = set(re.findall(r"Table (\d)", book.html("02-words")))
        return numbers, re.findall("Apples|Pears|Plums", book.html("index"))

    assert built() == ({"2"}, ["Apples"])
    book.edit(WORDS, "See ", "Look at ")
    assert built() == ({"2"}, ["Apples"])
    book.edit("01-coins.md", "See {ref}", table % "early" + "See {ref}")
    book.edit(WORDS, "`first`", "`second`")
    assert built() == ({"3"}, ["Pears"])
    book.edit("works.bib", "Pears", "Plums")
    assert built() == ({"3"}, ["Plums"])


def test_a_route_follows_its_chapters_but_is_not_rebuilt_for_every_word(book):
    book.edit("_config.yml", "lemlib.sphinxext]", "sphinx_exercise, lemlib.sphinxext.site]")
    book.edit("index.md", "Read", "```{route} 1 2\n```\n\nRead")
    parsed = book.root / "_build/.doctrees/index.doctree"
    assert book.run("build").code == 0
    assert "about half an hour" in book.html("index")
    first = parsed.stat().st_mtime_ns
    book.edit(WORDS, "The word", "The long word")
    assert book.run("build").code == 0
    assert parsed.stat().st_mtime_ns == first
    book.edit(WORDS, "The long word", "More. " * 6000 + "The word")
    assert book.build("--builder", "latex").code == 0  # It shares its parsed pages with the site.
    assert book.run("build").code == 0
    assert "about an hour" in book.html("index")
