import gc
import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

# A background job starts with Ctrl-C ignored, and the commands that tests interrupt would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)
gc.set_threshold(50_000)  # At the default of 700, the collector keeps walking over imports and syntax trees.


def pytest_collection_finish():
    gc.freeze()  # Or the collector would walk over every imported library again and again.


def in_a_new_process(arguments, folder, environment=os.environ):
    return subprocess.run(
        [sys.executable, *arguments],
        cwd=folder,
        env=environment,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        timeout=300,
    )


@pytest.fixture(scope="session")
def run_python(tmp_path_factory):
    """Run `python ARGUMENTS` in a folder, as `in_a_new_process` does, but with Sphinx already imported.

    A test of signals, or of a variable that Python reads as it starts, needs a new process instead.
    """
    if sys.platform != "linux":  # Forking after NumPy has loaded is safe on Linux alone.
        yield in_a_new_process
        return
    log = tmp_path_factory.mktemp("fork-server") / "output.txt"
    command = [sys.executable, "-P", Path(__file__).with_name("fork_server.py")]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as server:

        def in_a_fork(arguments, folder, environment=os.environ):
            request = {"arguments": arguments, "folder": folder, "environment": dict(environment), "log": log}
            print(json.dumps(request, default=str), file=server.stdin, flush=True)
            status = server.stdout.readline()
            assert status, "tests/fork_server.py has stopped"
            return subprocess.CompletedProcess(arguments, int(status), log.read_text("utf-8"))

        yield in_a_fork


@pytest.fixture
def rerun_notebook(tmp_path_factory):
    """Run a notebook in a stock kernel and an empty folder. Gives what its cells showed before and after."""
    import nbclient
    import nbformat

    def printed(cell):
        return "".join(output.text for output in cell.outputs if output.output_type == "stream")

    def drawings(cell):
        return sum("image/svg+xml" in output.get("data", {}) for output in cell.outputs)

    def shown(notebook):
        return [(printed(cell), drawings(cell)) for cell in notebook.cells if cell.cell_type == "code"]

    def rerun(file):
        notebook = nbformat.read(file, as_version=4)
        before = shown(notebook)
        nbclient.execute(notebook, cwd=str(tmp_path_factory.mktemp("empty")), timeout=300)
        return before, shown(notebook)

    return rerun
