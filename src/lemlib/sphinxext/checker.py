"""Check a book, or some of its pages, without rendering anything."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Container, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cached_property, partial

from filelock import FileLock, Timeout

from lemlib.sphinxext.contract.checked import COMPUTED, CheckedPage
from lemlib.sphinxext.contract.pages import Page, scan
from lemlib.sphinxext.execution import schedule
from lemlib.sphinxext.execution.jobs import Job, Result
from lemlib.sphinxext.faults import Fault
from lemlib.sphinxext.fingerprints import of_source
from lemlib.sphinxext.formulas.comments import Formulas
from lemlib.sphinxext.incremental.memo import reused
from lemlib.sphinxext.provenance import ledger as ledger_files
from lemlib.sphinxext.provenance.ledger import FactLedger
from lemlib.sphinxext.settings import BookSettings


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


@dataclass
class Report:
    """The outcome of a check: the ledger, and each page with its results and faults."""

    ledger: FactLedger
    pages: dict[str, CheckedPage]
    """By path, the ledger's files included."""

    @cached_property
    def faults(self) -> list[Fault]:
        found = [fault for checked in self.pages.values() for fault in checked.faults()]
        return sorted([*found, *self._repeated_labels()], key=lambda fault: (fault.path, fault.line))

    def _repeated_labels(self) -> Iterator[Fault]:
        """Find labels that two pages define, which Sphinx misses when it reads pages in parallel."""
        first: dict[str, str] = {}
        for path, checked in self.pages.items():
            for label, line in checked.page.labels():
                if first.setdefault(label, path) != path:
                    yield Fault(path, line, f"the label `{label}` is already in {first[label]}")

    def summary(self, other_faults: int = 0) -> str:
        """The build's last line: whether it passed, and how much it checked."""
        counts = Counter(mark.role for checked in self.pages.values() for mark in checked.page.marks)
        faults = len(self.faults) + other_faults
        outcome = f"FAILED with {_counted(faults, 'fault')}" if faults else "Passed"
        return (
            f"{outcome}: {_counted(counts['num'] + counts['string'], 'number')} computed, "
            f"{counts['quoted']:,} quoted, {_counted(counts['claim'], 'claim')}, "
            f"{_counted(counts['plain'], 'opt-out')}{self._formula_counts()}"
        )

    def _formula_counts(self) -> str:
        if all(checked.page.formulas is None for checked in self.pages.values()):
            return ""
        formulas = [formula for checked in self.pages.values() for formula in checked.formulas.formulas]
        with_check = sum(formula.check is not None for formula in formulas)
        opted_out = sum(bool(formula.reason) for formula in formulas)
        neither = len(formulas) - with_check - opted_out
        counted = f"; {_counted(with_check, 'formula')} checked, {opted_out:,} opted out"
        return f"{counted}, {neither:,} with no check" if neither else counted

    def show(self, other_faults: int = 0) -> None:
        # Printed, not logged: Sphinx's `-W` would stop at the first fault, and its `-Q` would hide them all.
        print(*self.faults, self.summary(other_faults), sep="\n", flush=True)


def _expressions(page: Page, ledger: FactLedger) -> Iterator[tuple[int, str]]:
    cell_lines = [cell.line for cell in page.cells]
    for mark in page.marks:
        if mark.role in COMPUTED:
            with suppress(KeyError):  # An unknown fact, which the page's check reports.
                yield bisect_right(cell_lines, page.line_at(mark.offset)), ledger.with_citations(mark.target)


def _job(page: Page, ledger: FactLedger, settings: BookSettings, twice: bool) -> Job:
    formulas = page.formulas or Formulas()
    return Job(
        path=page.path,
        folder=str((settings.root / page.path).parent),
        cells=[(cell.code if cell.runs else "pass", "raises-exception" in cell.tags) for cell in page.cells],
        expressions=sorted(set(_expressions(page, ledger))),
        labs=page.arguments("lab"),
        twice=twice,
        checks=sorted({formula.check for formula in formulas.found if formula.check is not None}),
        case_sets=formulas.case_sets,
    )


@contextmanager
def build_lock(settings: BookSettings) -> Iterator[None]:
    """Hold the build folder's lock, waiting first for any other build or check to release it."""
    lock = FileLock(settings.cache / "lock")
    try:
        lock.acquire(timeout=0)
    except Timeout:
        print("Waiting for another build of this book to end", flush=True)
        lock.acquire()
    try:
        yield
    finally:
        lock.release()


def _scanned(settings: BookSettings, paths: Iterable[str]) -> tuple[FactLedger, dict[str, Page]]:
    """The ledger, and by path its files and the pages at `paths`. Only what has changed is scanned again."""
    states = {path: of_source(settings.root / path) for path in ledger_files.paths(settings)}
    ledger = reused("ledger", (settings, states), partial(ledger_files.load, settings))
    pages = dict(ledger.files)
    for path in (path for path in paths if path not in ledger.files):
        page = reused(path, (settings, of_source(settings.root / path)), partial(scan, settings, path))
        may_load_a_file = page.faults or any(cell.loaded_from for cell in page.cells)
        pages[path] = scan(settings, path) if may_load_a_file else page
    return ledger, pages


def _checked(settings: BookSettings, ledger: FactLedger, page: Page, result: Result) -> CheckedPage:
    new = CheckedPage(page, result, ledger, settings.cache / f"{page.path}.verdicts")
    checked = reused(("checked", page.path), new, lambda: new)
    # Computed now, while other pages' cells run or the server waits for a save.
    _ = checked.faults(), checked.content_digest
    return checked


def warm_up(settings: BookSettings, paths: Iterable[str]) -> None:
    """Check the pages against their last results, so that the next `check` redoes only what has changed."""
    ledger, pages = _scanned(settings, paths)
    jobs = [_job(page, ledger, settings, twice=False) for page in pages.values()]
    for path, result in schedule.latest(jobs, settings).items():
        _checked(settings, ledger, pages[path], result)


def check(
    settings: BookSettings,
    paths: Iterable[str],
    twice: Container[str] = (),
    on_ready: Callable[[CheckedPage], object] = lambda _: None,
) -> Report:
    """Check the ledger and the pages at `paths`, running the cells whose results are not cached.

    The values of the pages in `twice` must be the same in two runs. While cells run, `on_ready` is given
    each page that is ready.
    """
    ledger, pages = _scanned(settings, paths)
    jobs = [_job(page, ledger, settings, path in twice) for path, page in pages.items()]
    checked = partial(_checked, settings, ledger)
    results = schedule.results(jobs, settings, lambda path, result: on_ready(checked(pages[path], result)))
    return Report(ledger, {path: checked(page, results[path]) for path, page in pages.items()})
