"""Inside a kernel: run one page's cells, and gather all that the checks need."""

import importlib
import json
import multiprocessing
import os
import signal
import sys
import threading
import traceback
from collections.abc import Callable
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any

from lemlib.sphinxext.execution import cases
from lemlib.sphinxext.execution.file_tracking import FileTracker
from lemlib.sphinxext.execution.jobs import Job, Result
from lemlib.sphinxext.execution.repeatability import RandomnessWatcher
from lemlib.sphinxext.execution.shell import NotebookShell
from lemlib.sphinxext.execution.values import ExpressionValues
from lemlib.sphinxext.fingerprints import fingerprint

AFTER_THE_CELLS = "evaluating the checks and labs"
_TRACEBACK_LINES = 3


class _PageRun:
    def __init__(self, job: Job, scratch: Path) -> None:
        self.job, self.result = job, Result(key=job.key)
        self.shell = NotebookShell.start(scratch)
        self.files = FileTracker(job.root, scratch)
        self.randomness = RandomnessWatcher(self.shell.user_ns, self.files.is_own_file)
        self.values = ExpressionValues(job.expressions, self.shell.user_ns, self.randomness)
        # This formatter returns None, so it sees each figure without changing how it is displayed.
        formatters: Any = self.shell.display_formatter
        formatters.mimebundle_formatter.for_type_by_name("matplotlib.figure", "Figure", self.note_figure)

    def note_figure(self, figure: Any) -> None:
        """Record the texts on a matplotlib figure, except for the ticks' labels."""
        ticks = {id(tick) for axes in figure.axes for tick in axes.get_xticklabels() + axes.get_yticklabels()}
        texts = figure.findobj(lambda artist: hasattr(artist, "get_text") and id(artist) not in ticks)
        self.result.drawn = sorted({*self.result.drawn, *(text.get_text() for text in texts)})

    def note_error(self, index: int | None, subject: str, error: BaseException) -> None:
        """Record an error with its row in the cell, and the last calls that led to it from there."""
        row = (error.lineno or 0) if isinstance(error, SyntaxError) else 0
        calls: list[str] = []
        for frame, line in traceback.walk_tb(error.__traceback__):
            if frame.f_globals is self.shell.user_ns and frame.f_code.co_name == "<module>":
                row, calls = line, []
            elif frame.f_globals is not self.shell.user_ns and not isinstance(error, SyntaxError):
                calls.append(f"\n    at {frame.f_code.co_filename}:{line} in {frame.f_code.co_name}")
        message = f"{subject} raised {type(error).__name__}: {error}{''.join(calls[-_TRACEBACK_LINES:])}"
        self.result.errors.append((index, row, message))

    def run_cells(self, on_start: Callable[[], None]) -> None:
        """Run the cells up to the first that fails, and evaluate each expression where it stands."""
        for index, (code, may_raise) in enumerate(self.job.cells):
            on_start()
            error = self.shell.run(code)
            self.result.errors += [(index, *fault) for fault in self.randomness.faults()]
            if error and not may_raise:
                self.note_error(index, "this cell", error)
                return
            self.files.record_named_files(code, self.shell.user_ns)
            self.values.after(index + 1)

    def cases(self, checks: list[str], case_sets: dict[str, str], names: dict[str, Any]) -> dict[str, Any]:
        """The pickled cases of each formula check, or its error."""
        made = {}
        for check in checks:
            made[check] = cases.packed(check, case_sets, names)
            if faults := self.randomness.faults():
                made[check] = {"error": faults[0][1]}
        return made

    def evaluate(self) -> None:
        """After the last cell: evaluate the expressions, the labs and the formulas' cases."""
        job, result = self.job, self.result
        result.values = self.values.final()
        for module in job.labs:
            result.labs[module] = json.loads(json.dumps(importlib.import_module(module).LAB.export()))
        for _, fault in self.randomness.faults():
            result.errors.append((None, 0, f"in the labs {' '.join(job.labs)}, {fault}"))
        cases.pickle_own_modules_by_value(self.files.is_own_file)
        result.cases[""] = self.cases(job.checks, job.case_sets, self.shell.user_ns)
        for module, lab in result.labs.items():
            result.cases[module] = self.cases(lab["notes"]["checks"], {}, vars(sys.modules[module]))

    def run(self, on_start: Callable[[], None]) -> Result:
        files, result = self.files, self.result
        files.watch()
        self.randomness.watch()
        try:
            self.run_cells(on_start)
            on_start()
            self.evaluate()
        except BaseException as error:
            self.note_error(None, AFTER_THE_CELLS, error)
        result.outputs = self.shell.outputs
        result.inputs, result.written = files.inputs, {path: fingerprint(path) for path in files.written}
        result.reusable = not (files.started_a_process or result.errors)
        result.may_differ = self.randomness.may_differ or files.started_a_process
        return result


def _as_jupyter_sends(value: object) -> Any:
    """The JSON form that Jupyter gives to other values in a cell's output, such as an image's bytes."""
    from jupyter_client.jsonutil import json_default  # Slow to import, and few pages need it.

    return json_default(value)


def _exit_with_parent(parent: Any) -> None:
    parent.join()
    os._exit(1)


def main(job: Job, scratch: Path, parent: Connection) -> None:
    """Send an empty message as each cell starts and once after the cells, and then the result as JSON."""
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    threading.Thread(target=_exit_with_parent, args=[multiprocessing.parent_process()], daemon=True).start()
    os.chdir(job.folder)
    sys.path.append("")  # As in Jupyter, a cell can import a module beside its page. `-P` left that out.
    result = _PageRun(job, scratch).run(on_start=lambda: parent.send_bytes(b""))
    parent.send_bytes(json.dumps(vars(result), default=_as_jupyter_sends).encode())
