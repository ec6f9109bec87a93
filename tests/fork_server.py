"""Run the book's commands in forks of one process, since most of a small book's build is spent on imports.

Each line of standard input is a request in JSON, and is answered by a line with the command's exit status.
No command runs in the server itself, so one command leaves nothing in memory for the next.
"""

import gc
import json
import multiprocessing
import os
import runpy
import sys
from importlib import import_module
from pathlib import Path

from pygments.lexers import get_lexer_by_name
from sphinx.application import builtin_extensions

from lemlib.sphinxext.contract import pages
from lemlib.sphinxext.settings import BookSettings

PRELOADED = (
    "jupyter_book.cli.main",
    "lemlib.sphinxext.build",
    "lemlib.sphinxext.commands.render",
    "lemlib.sphinxext.course.slides.publish",
    "lemlib.sphinxext.site",
    "myst_nb.sphinx_ext",
    "sphinx_exercise",
    "sphinx_proof",
    "sphinx_book_theme",
    "sphinx_design.extension",
    "sphinxcontrib.bibtex",
)


def run(arguments, folder, environment, log):
    """Do what `python ARGUMENTS > LOG 2>&1` would do in this folder. The first argument is `-m` or `-c`."""
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(environment)
    with Path(log).open("w") as file:
        os.dup2(file.fileno(), sys.stdout.fileno())
        os.dup2(file.fileno(), sys.stderr.fileno())
    option, program, *rest = arguments
    sys.argv = [option, *rest]
    if option == "-m":
        runpy.run_module(program, run_name="__main__", alter_sys=True)
    else:
        exec(program, {"__name__": "__main__"})


def warm_up():
    """Import the libraries, and compile the patterns and the notebook schemas that every command uses."""
    for module in (*builtin_extensions, *PRELOADED):
        import_module(module)
    get_lexer_by_name("ipython3")
    small_book = Path(__file__).parent / "sphinxext/small_book"
    pages.scan(BookSettings(small_book, small_book), "01-coins.md")


def main():
    warm_up()
    gc.freeze()  # The collector would touch, and so copy, every page that a fork shares.
    for line in sys.stdin:
        fork = multiprocessing.get_context("fork").Process(target=run, kwargs=json.loads(line))
        fork.start()
        fork.join(timeout=300)
        fork.kill()
        fork.join()
        print(fork.exitcode, flush=True)


if __name__ == "__main__":
    main()
