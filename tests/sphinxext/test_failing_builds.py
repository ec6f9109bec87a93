"""Each kind of fault fails a real build, names its place, fails again, and passes once mended."""

import os
import shutil
import signal
import sys
import time
from pathlib import Path

import pytest

import lemlib

CHAPTER = "01-coins.md"
# These are independent, so one build must report them all.
FAULTS = [
    ("{num}`32 % = share`", "{num}`33 % = share`", "says 33 %, computed 32 % from share"),
    (r"\num{0.320}", r"\num{0.321}", "says 0.321, computed 0.320 from share"),
    ("{num}`16 = total`", "{num}`17 = total`", "says 17, computed 16 from total"),
    ("0.3200 = share", "0.3201 = share", "says 0.3201, computed 0.3200 from share"),
    ("`32 = 2 * total`", "`31 = 2 * total`", "says 31, computed 32 from 2 * total"),
    ("has {quoted}`96.40 %", "has {quoted}`96.41 %", "says 96.41 %, the ledger has 96.40 % for best"),
    ("| heads |", "| 7 heads |", "nothing checks the numeral 7"),
    ("{num}`50 = m`", "{num}`50 = 25 * 2`", "`25 * 2` is a constant"),
    ("share < 0.5", "share > 0.5", 'says "under a half", computed False from share > 0.5'),
    ("{erratum} E1", "{erratum} E9", "the ledger has no erratum `E9`"),
    ("{paper}`best`", "{paper}`worst`", "the ledger has no entry `worst`"),
    ("{ref}`the-end`", "{ref}`nowhere`", "WARNING: undefined label: 'nowhere'"),
    ("{prf:ref}`a-theorem`", "{prf:ref}`no-theorem`", "WARNING: undefined label: 'no-theorem'"),
]


def fails_twice(book, *reports, build=None):
    for _ in range(2):
        run = (build or book.build)()
        assert run.code != 0
        for report in reports:
            assert report in run.output
        assert "Traceback" not in run.output


def passes(book):
    run = book.build()
    assert run.code == 0, run.output
    assert book.says_it_passed
    return run


def test_every_fault_is_reported_in_one_run_until_mended(book):
    book.use_jupyter_books_theme()
    book.clean()
    assert "Passed: 8 numbers computed, 2 quoted, 1 claim, 0 opt-outs" in passes(book).output
    reports = [f"{book.edit(CHAPTER, old, new)} {message}" for old, new, message in FAULTS]
    fails_twice(book, *reports, f"FAILED with {len(FAULTS)} faults")
    assert not book.says_it_passed
    for old, new, _ in FAULTS:
        book.edit(CHAPTER, new, old)
    passes(book)


@pytest.mark.parametrize(("old", "new", "message"), FAULTS[:11])
def test_each_fault_fails_alone(book, old, new, message):
    place = book.edit(CHAPTER, old, new)
    run = book.run("check", CHAPTER)
    assert (run.code, "FAILED with 1 fault:" in run.output) == (1, True), run.output
    assert f"{place} {message}" in run.output


def test_removing_a_label_fails_the_untouched_pages_that_use_it(book):
    passes(book)
    book.edit("02-words.md", "(the-end)=", "(another-end)=")
    fails_twice(book, book.place(CHAPTER, "See {ref}"), book.place("index.md", "Read"))
    book.edit("02-words.md", "(another-end)=", "(the-end)=")
    passes(book)


@pytest.mark.parametrize(
    ("new", "place", "message"),
    [
        ("1 / 0", "1 / 0", "this cell raised ZeroDivisionError"),
        ("import time; time.sleep(600)", "```{code-cell}", "this cell was still running after 1 s"),
        ("import os; os._exit(1)", "```{code-cell}", "this cell killed its kernel"),
    ],
)
def test_a_cell_that_does_not_finish(book, new, place, message):
    timeout = f"lemlib_timeout: {1 if 'sleep' in new else 60}"
    book.edit("_config.yml", "  config:\n", f"  config:\n    {timeout}\n")
    book.edit(CHAPTER, "share = total / m", f"share = total / m\n{new}")
    fails_twice(book, f"{book.place(CHAPTER, place)} {message}", "FAILED with 1 fault:")
    book.edit(CHAPTER, f"\n{new}", "")
    book.edit("_config.yml", timeout, "lemlib_timeout: 60")
    passes(book)


def test_a_kernel_with_preloaded_libraries_is_watched_too(book):
    book.enlarge()
    book.edit("02-words.md", "letters = len", "from numpy import random; random.rand()\nletters = len")
    run = book.run("build")
    assert (run.ran, "FAILED with 1 fault:" in run.output) == ([CHAPTER, "02-words.md"], True), run.output
    assert "this draws from `numpy.random` with no seed" in run.output


def test_a_label_on_two_pages(book):
    book.edit(CHAPTER, "# Coins", "(the-end)=\n# Coins")
    assert f"02-words.md:6: the label `the-end` is already in {CHAPTER}" in book.run("check").output


def test_a_cell_that_would_not_run(book):
    nested = "````{dropdown} Hidden\n```{code-cell}\nprint(m)\n```\n````\n\nSee {ref}"
    book.edit(CHAPTER, "See {ref}", nested)
    book.edit("index.md", "Read", "```{code-cell}\nprint()\n```\n\nRead")
    fails_twice(
        book,
        book.place(CHAPTER, "```{code-cell}\n") + " this cell would not run",
        book.place("index.md", "```{code-cell}") + " this cell would not run",
    )
    book.edit(CHAPTER, nested, "See {ref}")
    book.edit("index.md", "```{code-cell}\nprint()\n```\n\n", "")
    passes(book)


def test_edits_to_the_library_and_to_data_rerun_just_the_chapters_that_read_them(book):
    ignored = shutil.ignore_patterns("__pycache__", "data")
    shutil.copytree(Path(lemlib.__file__).parent, book.root / "library/lemlib", ignore=ignored)
    book.clean()
    assert passes(book).ran == [CHAPTER, "02-words.md"]

    book.edit(CHAPTER, "The share is", "The share comes to")
    assert passes(book).ran == []
    assert "comes to" in book.html("01-coins")

    book.edit("tosses.txt", "8", "9")
    fails_twice(book, f"{book.place(CHAPTER, '16 = total')} says 16, computed 17")
    book.edit("tosses.txt", "9", "8")
    assert passes(book).ran == [CHAPTER]

    module = book.root / "library/lemlib/losses.py"
    original = module.read_text("utf-8")
    module.write_text(f"{original}\nguessing_error = lambda size: 0.97\n", "utf-8")
    fails_twice(book, f"{book.place(CHAPTER, '0.98')} says 0.98, computed 0.97")
    # The same size and the same time, which is all that Python's bytecode cache looks at.
    stamp = module.stat().st_mtime_ns
    module.write_text(f"{original}\nguessing_error = lambda size: 0.98\n", "utf-8")
    os.utime(module, ns=(stamp, stamp))
    assert passes(book).ran == [CHAPTER]


def test_a_cell_that_starts_a_process_is_never_cached(book):
    book.edit(
        "02-words.md",
        "letters = len",
        "import subprocess, sys\nsubprocess.run([sys.executable, '-c', ''])\nletters = len",
    )
    book.run("check")
    assert book.run("check").ran == ["02-words.md"]


@pytest.mark.parametrize("builder", ["latex", "dirhtml"])
def test_other_builders_fail_too(book, builder):
    book.edit(CHAPTER, "{num}`16 = total`", "{num}`17 = total`")
    fails_twice(book, "says 17, computed 16", build=lambda: book.build("--builder", builder))


@pytest.mark.parametrize("options", [["-W"], ["-qq", "--all"]])
def test_a_warning_still_fails_a_plain_build_after_one_with_options(book, options):
    place = book.edit(CHAPTER, "{ref}`the-end`", "{ref}`nowhere`")
    assert book.build(*options).code != 0
    assert not book.says_it_passed
    run = book.build()
    assert (run.code, f"{place} WARNING: undefined label" in run.output) == (1, True)


def test_crlf_and_a_byte_order_mark_change_nothing(book):
    passes(book)
    clean = book.html("01-coins")
    for name in (CHAPTER, "ledger.yml"):
        file = book.root / name
        file.write_bytes(b"\xef\xbb\xbf" + file.read_bytes().replace(b"\n", b"\r\n"))
    book.clean()
    passes(book)
    assert book.html("01-coins") == clean
    assert "0.320" in clean
    assert r"\num" not in clean


def test_two_builds_at_once_take_turns(book):
    book.clean()
    builds = [book.start(sys.executable, "-m", "lemlib.sphinxext", "build") for _ in range(2)]
    outputs = [build.communicate(timeout=300)[0] for build in builds]
    assert [build.returncode for build in builds] == [0, 0], outputs
    assert sum(f"ran {CHAPTER}" in output for output in outputs) == 1


@pytest.mark.skipif(os.name != "posix", reason="kills a process group")
def test_a_killed_build_leaves_a_site_that_says_so_and_a_cache_that_can_be_trusted(book):
    passes(book)
    slow = "import time\nPath('started').touch()\nwhile Path('wait').exists(): time.sleep(0.05)"
    book.edit(CHAPTER, "share = total / m", f"{slow}\nshare = total / m / 2")
    (book.root / "wait").touch()
    build = book.start(sys.executable, "-m", "lemlib.sphinxext", "build")
    while not (book.root / "started").exists():
        assert build.poll() is None
        time.sleep(0.05)
    os.killpg(build.pid, signal.SIGKILL)
    build.communicate()
    (book.root / "wait").unlink()
    assert not book.says_it_passed
    assert "says 32 %, computed 16 %" in book.build().output


def test_fix_retypes_computed_numbers_and_keeps_every_other_byte(book):
    file = book.root / CHAPTER

    def saved_on_windows():
        return b"\xef\xbb\xbf" + file.read_bytes().replace(b"\n", b"\r\n")

    for old, new, _ in (FAULTS[5], FAULTS[8]):
        book.edit(CHAPTER, old, new)
    expected = saved_on_windows()
    for old, new, _ in FAULTS[:5]:
        book.edit(CHAPTER, old, new)
    book.edit(CHAPTER, "`17 = total`", "`1700 = total`")
    file.write_bytes(saved_on_windows())
    run = book.run("fix")
    assert file.read_bytes() == expected
    assert "33 % -> 32 %\n    The share is 32 % of 50, which is under a half." in run.output
    assert (run.code, "FAILED with 2 faults" in run.output) == (1, True)
