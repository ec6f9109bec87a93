"""Typeset every sheet and key in one run of TeX, and cut the result into their files."""

import io
import pickle
import re
import shutil
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path
from typing import Any

from pypdf import PdfReader, PdfWriter
from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment
from sphinx.util import console
from sphinx.util.docutils import docutils_namespace, patch_docutils

from lemlib.sphinxext import checker, state
from lemlib.sphinxext.contract.checked import CheckedPage
from lemlib.sphinxext.course import keys, names, sheets
from lemlib.sphinxext.course.drafts import Draft
from lemlib.sphinxext.course.plans import Week
from lemlib.sphinxext.execution import notebooks
from lemlib.sphinxext.faults import Fault
from lemlib.sphinxext.files import write_atomically
from lemlib.sphinxext.printing import typeset
from lemlib.sphinxext.settings import BookSettings

_FRONT = "# Sheets\n\n```{{toctree}}\n{pages}\n```\n"
_NO_FRONT_OR_BACK = dict.fromkeys(("maketitle", "tableofcontents", "makeindex", "printindex"), "")


def _settings_from(book: BuildEnvironment) -> dict[str, Any]:
    """Sphinx's settings for the sheets, which are written in the book's own dialect."""
    config = book.config
    chosen = {
        "extensions": ["myst_nb", "sphinx_design", "sphinx_proof", sheets.__name__],
        "myst_enable_extensions": config.myst_enable_extensions,
        "nb_execution_mode": "off",
        "latex_engine": "xelatex",
        "latex_documents": [("index", "sheets.tex", config.html_title, config.author, "manual")],
        "latex_elements": _NO_FRONT_OR_BACK | {"extraclassoptions": "openany,oneside"},
        "course_names": names.in_book(book),
    }
    if works := getattr(config, "bibtex_bibfiles", None):
        chosen["extensions"].append("sphinxcontrib.bibtex")
        chosen["bibtex_bibfiles"] = [str(Path(book.srcdir, name)) for name in works]
        chosen["bibtex_reference_style"] = "author_year"
    return chosen


def _write_tex(
    work: Path, report: checker.Report, pages: dict[str, CheckedPage], config: dict[str, Any]
) -> str:
    """Write `work/latex/sheets.tex` from the checked pages. Returns Sphinx's warnings."""
    source = work / "source"
    shutil.rmtree(source, ignore_errors=True)
    for name, checked in pages.items():
        write_atomically(source / name, notebooks.executed(checked).encode())
    works = "\n```{bibliography}\n```\n" if "bibtex_bibfiles" in config else ""
    write_atomically(source / "index.md", (_FRONT.format(pages="\n".join(pages)) + works).encode())
    warnings = io.StringIO()
    console.nocolor()
    with patch_docutils(), docutils_namespace():
        app = Sphinx(source, None, work / "latex", work / "doctrees", "latex", config, None, warnings, True)
        state.reports[app.env] = checker.Report(report.ledger, report.pages | pages)
        app.build()
    return warnings.getvalue()


def _at_source(warning: str, drafts: Sequence[Draft]) -> Fault | str:
    for draft in drafts:
        if found := re.search(rf"{re.escape(Path(draft.name).stem)}\.ipynb:(\d+): (.*)", warning):
            return draft.at_source(Fault("", int(found[1]), found[2]))
    return warning


def cut(whole: Path, title: str) -> dict[str, bytes]:
    """Split a PDF at its bookmarks, into files that are named after them."""
    reader = PdfReader(whole)
    marks = [mark for mark in reader.outline if not isinstance(mark, list)]
    starts = [*(reader.get_destination_page_number(mark) for mark in marks), len(reader.pages)]
    files = {}
    for mark, (first, end) in zip(marks, pairwise(starts), strict=True):
        writer, content = PdfWriter(), io.BytesIO()
        for page in reader.pages[first:end]:
            writer.add_page(page, excluded_keys=["/Annots"])  # A link could drag a key's page into a sheet.
        writer.add_metadata({"/Title": f"{title}: {mark.title}"})
        writer.write(content)
        files[f"{mark.title}.pdf"] = content.getvalue()
    return files


def built_book(settings: BookSettings) -> BuildEnvironment:
    """Load the Sphinx environment of the site's last build."""
    file = settings.cache.parent / ".doctrees/environment.pickle"
    book: BuildEnvironment = pickle.loads(file.read_bytes())
    return book


def _make(
    settings: BookSettings, drafts: Sequence[Draft], weeks: Sequence[Week], seed: int
) -> tuple[dict[str, bytes], Sequence[object]]:
    """Make the sheets and keys. Returns the files by name and the faults, one of which is empty."""
    report, pages, faults = keys.work_out(settings, drafts, 0, retype=False)
    if seed and not faults:
        report, pages, faults = keys.work_out(settings, drafts, seed, retype=True)
    if faults:
        return {}, faults
    book = built_book(settings)
    config = _settings_from(book) | {"course_weeks": weeks, "course_seed": seed}
    work, by_name = settings.root / keys.WORK, {f"{Path(d.name).stem}.ipynb": pages[d] for d in drafts}
    if warnings := _write_tex(work, report, by_name, config):
        return {}, [_at_source(warning, drafts) for warning in warnings.splitlines()]
    print("Typesetting with xelatex", flush=True)
    # With a fixed date, TeX gives the same bytes each time.
    if tex_faults := typeset.typeset(work / "latex/sheets.tex", SOURCE_DATE_EPOCH="0"):
        return {}, tex_faults
    return cut(work / "latex/sheets.pdf", book.config.html_title), []


def withdraw(folder: Path) -> None:
    """Delete the sheets and keys of an earlier run."""
    for old in folder.glob("week-*.pdf"):
        old.unlink()


def publish(
    settings: BookSettings, drafts: Sequence[Draft], weeks: Sequence[Week], seed: int, folder: Path
) -> int:
    """Write the sheets and keys to `folder`, if all of them pass. The site must be built."""
    drafts = [draft for draft in drafts if any(draft.number in week.chapters for week in weeks)]
    with checker.build_lock(settings):
        files, faults = _make(settings, drafts, weeks, seed)
        withdraw(folder)  # Another run may have written sheets while this one waited for the lock.
        for name, content in files.items():
            write_atomically(folder / name, content)
    done = f"Wrote {len(weeks)} sheets and their keys, for seed {seed}, to {folder}"
    print(*faults, f"FAILED for seed {seed}: no sheet was written" if faults else done, sep="\n")
    return 1 if faults else 0
