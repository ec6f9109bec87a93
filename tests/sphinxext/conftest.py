"""A small book that passes, to be broken in one way at a time."""

import os
import re
import shutil
import subprocess
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import pytest

SMALL_BOOK = Path(__file__).parent / "small_book"


@dataclass
class Run:
    code: int
    output: str

    @property
    def ran(self):
        return sorted(re.findall(r"\] ran (\S+)", self.output))


@dataclass
class Book:
    root: Path
    run_python: Callable

    def edit(self, name, old, new):
        """Replace text, and return the `path:line:` where the change begins."""
        file = self.root / name
        text = file.read_text("utf-8")
        assert text.count(old) == 1, old
        file.write_text(text.replace(old, new), "utf-8")
        return self.place(name, new.strip().split("\n")[0]) if new.strip() else None

    def place(self, name, fragment):
        text = (self.root / name).read_text("utf-8")
        return f"{name}:{text[: text.index(fragment)].count(chr(10)) + 1}:"

    def clean(self):
        """Remove the build folder, and with it the cached cells."""
        shutil.rmtree(self.root / "_build")

    def use_jupyter_books_theme(self):
        """Switch from Sphinx's basic theme, which most tests use because it compiles much faster."""
        self.edit("_config.yml", "    html_theme: basic\n    html_theme_options: {}\n", "")

    def enlarge(self):
        """Add so many pages that a first build starts its worker early, and preloads libraries in it."""
        for number in range(10):
            (self.root / f"more-{number}.md").write_text("# More\n")
        self.edit("_toc.yml", "file: 02-words", "file: 02-words\n  - glob: more-*")
        self.clean()

    @property
    def environment(self):
        library = self.root / "library"
        return os.environ | ({"PYTHONPATH": str(library)} if library.exists() else {})

    def start(self, *command, **variables):
        """Start a command in a new process."""
        return subprocess.Popen(
            command,
            cwd=self.root,
            env=self.environment | variables,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            start_new_session=True,
        )

    def call(self, *arguments):
        done = self.run_python(arguments, self.root, self.environment)
        return Run(done.returncode, re.sub(r"\x1b\[[\d;]*m", "", done.stdout))

    def run(self, *arguments):
        return self.call("-m", "lemlib.sphinxext", *arguments)

    def build(self, *options):
        """A plain `jupyter-book build .`"""
        return self.call("-c", "from jupyter_book.cli.main import main; main()", "build", ".", *options)

    def html(self, page):
        return (self.root / "_build/html" / f"{page}.html").read_text("utf-8")

    @property
    def says_it_passed(self):
        return "not passed" not in (self.root / "_build/html/_static/build-status.css").read_text()


@pytest.fixture(scope="session")
def checked_book(tmp_path_factory, run_python):
    """The folder in which the small book's cells were run, and the folder to which the book then moved."""
    folder = tmp_path_factory.mktemp("small-book").resolve()
    book = Book(shutil.copytree(SMALL_BOOK, folder / "book"), run_python)
    run = book.run("check")
    assert run.code == 0, run.output
    return book.root, book.root.rename(folder / "checked")


@pytest.fixture
def book(checked_book, run_python, tmp_path):
    """A new copy of the small book, with its cells cached. The cache is valid only where it was made."""
    root, checked = checked_book
    yield Book(shutil.copytree(checked, root), run_python)
    root.rename(tmp_path / "book")  # For a look at what a failed test left.
