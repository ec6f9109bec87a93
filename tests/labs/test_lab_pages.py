"""The lab directives in a small Sphinx project: for the web, for print, and on a rebuild."""

import dataclasses
import io

import pytest
from sphinx.application import Sphinx
from sphinx.util.docutils import docutils_namespace

from lemlib.labs.shift import LAB
from lemlib.sphinxext import labs

CHAPTER = "# Moving\n\nSome words.\n\n```{lab} lemlib.labs.shift\n```\n"


@pytest.fixture(scope="module")
def exports():
    return {"lemlib.labs.shift": LAB.export()}


@pytest.fixture
def book(tmp_path, monkeypatch, exports):
    monkeypatch.setattr(labs, "lab_export", lambda env, module: exports.get(module))
    (tmp_path / "conf.py").write_text(
        "from lemlib.sphinxext import labs, state\n"
        "def setup(app):\n    app.add_event(state.WAITING)\n    labs.setup(app)\n"
        'extensions = ["myst_parser"]\n'
        'myst_enable_extensions = ["dollarmath"]\nlatex_engine = "xelatex"\nproject = "book"\n'
    )
    (tmp_path / "index.md").write_text("# Book\n\n```{toctree}\nchapter\ngallery\n```\n")
    (tmp_path / "gallery.md").write_text("# Gallery\n\n```{lab-gallery}\n```\n")
    (tmp_path / "chapter.md").write_text(CHAPTER)
    return tmp_path


def build(book, builder="html"):
    out, warnings = book / "_build" / builder, io.StringIO()
    with docutils_namespace():
        Sphinx(book, book, out, book / "_build/.doctrees", builder, status=None, warning=warnings).build()
    assert warnings.getvalue() == ""
    return out


def test_the_site_and_its_rebuilds(book):
    def drawn():
        return {path.name: path.stat().st_mtime_ns for path in (book / "_build/.lab_charts").iterdir()}

    site = build(book)
    chapter = (site / "chapter.html").read_text("utf-8")
    assert "The inputs first crowd into the strip" in chapter
    assert f"<strong>{LAB.notes().takeaway}</strong>" in chapter
    assert "lab.js" in chapter
    assert "lab.js" not in (site / "index.html").read_text("utf-8")
    assert "chapter.html#lab-shift" in (site / "gallery.html").read_text("utf-8")
    pictures = "".join(path.read_text("utf-8") for path in site.glob("_images/*.svg"))
    assert all(label in pictures for label in ("mass that moved", "half the divergence", "always true"))

    before = drawn()
    (book / "chapter.md").write_text(CHAPTER.replace("Some", "Other"))
    assert "Other words" in (build(book) / "chapter.html").read_text("utf-8")
    assert drawn() == before

    # A lab whose chapter failed has no export. It leaves the page and the unedited gallery.
    (book / "chapter.md").write_text(CHAPTER.replace("labs.shift", "labs.failed"))
    build(book)
    assert "lab.js" not in (site / "chapter.html").read_text("utf-8")
    assert "lab-card" not in (site / "gallery.html").read_text("utf-8")


@pytest.mark.parametrize("builder", ["html", "latex"])
def test_a_lab_needs_no_takeaway(book, monkeypatch, builder):
    monkeypatch.setattr(labs.charts, "library", lambda app: "vega.js")  # Bundling it takes seconds.
    bare = dataclasses.replace(LAB, notes=lambda: dataclasses.replace(LAB.notes(), takeaway="")).export()
    monkeypatch.setattr(labs, "lab_export", lambda env, module: bare)
    page = (build(book, builder) / ("chapter.html" if builder == "html" else "book.tex")).read_text("utf-8")
    assert LAB.question in page
    assert "lab-takeaway" not in page
    assert r"\sphinxstylestrong{}" not in page


def test_print_has_the_default_state_in_boxes(book):
    out = build(book, "latex")
    tex = (out / "book.tex").read_text("utf-8")
    pictures = list(out.glob("lab-*.pdf"))
    assert len(pictures) == 2
    assert all(picture.stem in tex and picture.read_bytes().startswith(b"%PDF") for picture in pictures)
    assert tex.count(r"\begin{sphinxadmonition}") == 3
    assert "Bound: 0.923" in tex
    assert rf"\sphinxstylestrong{{{LAB.notes().takeaway}}}" in tex
    assert r"\label{\detokenize{chapter:lab-shift}}" in tex
    assert r"\hyperref[\detokenize{chapter:lab-shift}]" in tex
