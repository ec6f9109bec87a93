"""What a contributor meets: bad settings, Ctrl-C, the template, the server and CI's annotations."""

import json
import os
import re
import shutil
import signal
import sys
import time
from pathlib import Path

import pytest

from lemlib.sphinxext.commands import configuration, render

ROOT = Path(__file__).parents[2]


@pytest.mark.parametrize(
    ("name", "old", "new", "message"),
    [
        ("_config.yml", "[index.md]", "'*.md'", "lemlib_untagged must be a list"),
        ("_config.yml", "lemlib_untagged: [index.md]", "lemlib_names: ['(']", "no regular expression"),
        ("_config.yml", "lemlib_untagged: [index.md]", "lemlib_timeout: long", "whole number of seconds"),
        ("_config.yml", "lemlib_untagged", "lemlib_untaged", "no option lemlib_untaged"),
        ("_config.yml", "ledger.yml", "[a.yml]", "must be a path"),
        ("_config.yml", "  config:", "\tconfig:", ":6: this is not valid YAML"),
        ("_config.yml", "  config:", "  config: a\n  other:", "under config: expected"),
        ("_toc.yml", "02-words", "03-words", "there is no page 03-words"),
        ("_toc.yml", "root:", "rot:", "'root' key not found"),
        ("_toc.yml", "file: 02-words", "file: [", "not valid YAML"),
    ],
)
def test_bad_settings_get_one_line(book, name, old, new, message):
    book.edit(name, old, new)
    with pytest.raises(ValueError, match=rf"\A{name}.*{message}.*\Z"):
        configuration.settings(book.root, book.root) and configuration.pages(book.root, [])


def test_bad_settings_fail_the_site_without_a_traceback(book):
    book.edit("_config.yml", "[index.md]", "index.md")
    sheet = book.root / "_build/html/_static/build-status.css"
    sheet.parent.mkdir(parents=True)
    for build in (book.build, lambda: book.run("build")):
        sheet.write_text("")
        run = build()
        assert run.code != 0
        assert run.output.endswith("lemlib_untagged must be a list of patterns, in square brackets\n")
        assert "Traceback" not in run.output
        assert not book.says_it_passed


def test_settings_that_jupyter_book_refuses_and_a_misspelt_lab_are_named(book):
    book.use_jupyter_books_theme()
    book.edit("_config.yml", "sphinx:", "html: {use_issues_button: true}\nsphinx:")
    run = book.run("build")
    assert (run.code, "Traceback" in run.output) == (2, False)
    assert "_config.yml: Jupyter Book cannot use these settings" in run.output
    place = book.edit("index.md", "```{errata-index}", "```{lab} lemlib.labs.nothing")
    assert f"{place} evaluating the checks and labs raised" in book.run("check", "index.md").output


def test_pages_that_the_contents_list_by_a_pattern_are_checked(book):
    book.edit("_toc.yml", "file: 02-words", "glob: 02-*")
    assert sorted(configuration.pages(book.root, [])) == ["01-coins.md", "02-words.md", "index.md"]


@pytest.mark.skipif(sys.platform != "linux", reason="looks in /proc")
@pytest.mark.parametrize(
    ("command", "stop"), [("check", "SIGINT"), ("build", "SIGINT"), ("check", "SIGKILL")]
)
def test_a_stopped_command_leaves_no_kernel(book, command, stop):
    if command == "build":
        book.enlarge()
    note = book.root / "kernel"
    wait = "import os\nPath('id').write_text(str(os.getpid()))\nos.rename('id', 'kernel')\nwhile True: pass"
    book.edit("01-coins.md", "m = 50", wait)
    process = book.start(sys.executable, "-m", "lemlib.sphinxext", command)
    while not note.exists():
        assert process.poll() is None
        time.sleep(0.05)
    os.killpg(process.pid, getattr(signal, stop))
    output, _ = process.communicate(timeout=60)
    assert "Traceback" not in output
    assert process.returncode == (130 if stop == "SIGINT" else -signal.SIGKILL)
    assert not Path("/proc", note.read_text()).exists()


def test_stopped_typesetting_leaves_no_pdf_and_nothing_for_the_next_run_to_trip_over(tmp_path, monkeypatch):
    work, leftovers = tmp_path / "latex", []

    def write_tex(*_):
        work.mkdir(exist_ok=True)
        (work / "book.tex").touch()
        return 0

    def stop(*_, **__):
        leftovers.append((work / "book.aux").exists())
        (work / "book.log").touch()
        (work / "book.aux").write_text(r"\newlabel{cut")
        raise KeyboardInterrupt

    monkeypatch.setattr(render.prerequisites, "what_to_install", lambda: "")
    monkeypatch.setattr(render, "_sphinx", write_tex)
    monkeypatch.setattr(render.typeset.subprocess, "run", stop)
    (tmp_path / "html").mkdir()
    (tmp_path / "html/book.pdf").touch()
    for _ in range(2):
        with pytest.raises(KeyboardInterrupt):
            render.pdf(tmp_path, tmp_path)
        assert not (tmp_path / "html/book.pdf").exists()
    assert leftovers == [False, False]


def test_the_template_passes_as_a_chapter_of_a_site_whose_faults_ci_can_place(book, rerun_notebook):
    chapters = book.root / "book"
    chapters.mkdir()
    shutil.copy(ROOT / "docs/chapter-template.md", chapters / "03-new.md")
    book.edit("index.md", "Read", "```{glossary}\nempirical risk\n  A mean loss.\n```\n\nRead")
    book.edit("_toc.yml", "02-words", "02-words\n  - file: book/03-new")
    book.edit("_config.yml", "lemlib.sphinxext]", "sphinx_exercise, lemlib.sphinxext.site]")
    book.edit("_config.yml", "  config:", "  config:\n    lemlib_formulas: [book/*]")
    book.use_jupyter_books_theme()
    book.edit(
        "_config.yml",
        "sphinx:",
        "parse: {myst_enable_extensions: [colon_fence, deflist, dollarmath]}\nsphinx:",
    )
    notebook = book.root / "_build/html/notebooks/03-new.ipynb"
    run = book.run("build")
    assert run.code == 0, run.output
    assert "not passed" not in notebook.read_text("utf-8")
    in_the_book, in_a_stock_kernel = rerun_notebook(notebook)
    assert in_a_stock_kernel == in_the_book
    assert any(drawings for _, drawings in in_the_book)

    places = {
        book.edit("book/03-new.md", "{num}`0.223", "{num}`0.224"),
        book.edit("book/03-new.md", "{term}`empirical risk`", "{term}`unknown risk`"),
    }
    (pattern,) = json.loads((ROOT / ".github/faults.json").read_bytes())["problemMatcher"][0]["pattern"]
    build = book.start(sys.executable, "-m", "lemlib.sphinxext", "build", FORCE_COLOR="1")
    found = [re.search(pattern["regexp"], line) for line in build.communicate()[0].split("\n")]
    assert {f"{one[pattern['file']]}:{one[pattern['line']]}:" for one in found if one} == places
    assert not any("\x1b" in one[pattern["message"]] for one in found if one)
    assert "\x1b" not in book.start(sys.executable, "-m", "lemlib.sphinxext", "build").communicate()[0]
    assert "not passed" in notebook.read_text("utf-8")
