"""Build the site or the PDF with Jupyter Book, quietly and on all cores."""

import gc
from pathlib import Path

from filelock import FileLock
from jupyter_book.sphinx import build_sphinx
from sphinx.util import console

from lemlib.sphinxext import status
from lemlib.sphinxext.execution.schedule import cores
from lemlib.sphinxext.files import write_atomically
from lemlib.sphinxext.printing import prerequisites, typeset
from lemlib.sphinxext.site.assets import link_pdf


def _sphinx(root: Path, output: Path, builder: str, sources: str = "") -> int:
    # Sphinx makes millions of long-lived nodes, and the collector would keep walking over them.
    gc.set_threshold(1_000_000)
    if not console.color_terminal():
        console.nocolor()
    overrides = {"external_toc_path": str(root / "_toc.yml"), "latex_individualpages": False}
    try:
        outcome = build_sphinx(
            root,
            output,
            noconfig=True,
            path_config=root / "_config.yml",
            confoverrides=overrides | {"sources_digest": sources},
            builder=builder,
            quiet=True,
            jobs=cores() + 1,  # Sphinx keeps one back for its own process, which is mostly idle.
        )
    except Exception as error:  # It returns any error that comes after it has read the settings.
        print(f"_config.yml: Jupyter Book cannot use these settings: {error}")
        return 2
    if isinstance(outcome, KeyboardInterrupt):
        return 130
    return 1 if outcome else 0


def site(root: Path, build_folder: Path, sources: str) -> int:
    """Build the site. `sources` is the hash under which a passing build is recorded, or "" for no record."""
    code = _sphinx(root, build_folder / "html", "html", sources)
    if code:  # Sphinx may have stopped before it loaded the extension.
        status.show(build_folder / "html", passed=False)
    return code


def pdf(root: Path, build_folder: Path) -> int:
    """Build the PDF. It is copied to `html/book.pdf` only if it passes its checks."""
    if advice := prerequisites.what_to_install():
        print(advice)
        return 2
    # Typesetting goes on after Sphinx has released the build lock, so it needs a lock of its own.
    with FileLock(build_folder / ".lemlib" / "pdf-lock"):
        return _typeset(root, build_folder / "latex", build_folder / "html" / status.PDF_NAME)


def _typeset(root: Path, work: Path, published: Path) -> int:
    status.withdraw_printed(published.parent)
    link_pdf(published.parent)
    if code := _sphinx(root, work, "latex"):
        return code
    source = max(work.glob("*.tex"), key=lambda file: file.stat().st_mtime)
    print("Typesetting with xelatex", flush=True)
    if faults := typeset.typeset(source, work / typeset.SITE_NUMBERS):
        print(
            *faults,
            f"FAILED: the typesetting has the {len(faults)} fault(s) above; see {source.with_suffix('.log')}",
            sep="\n",
        )
        return 1
    write_atomically(published.with_name(status.FIGURES_NAME), (work / status.FIGURES_NAME).read_bytes())
    write_atomically(published, source.with_suffix(".pdf").read_bytes())
    link_pdf(published.parent)
    print(f"Wrote {published}")
    return 0
