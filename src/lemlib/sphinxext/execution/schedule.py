"""Give every job a result: from the cache if nothing it depends on has changed, and else from a kernel."""

import json
import os
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace

from lemlib.sphinxext.execution.jobs import Job, Result, ResultCache
from lemlib.sphinxext.settings import BookSettings

# Kernels already fill the cores. With one thread, floats are also added in the same order on every machine.
_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")
_KERNEL_VARIABLES = {
    "PYTHONHASHSEED": "0",
    "PYTHONUTF8": "1",
    "MPLBACKEND": "module://matplotlib_inline.backend_inline",
}
# glibc would hand each large array back to the system, and then fault the next one in page by page.
_KEEP_MEMORY = {"MALLOC_MMAP_MAX_": "0", "MALLOC_TRIM_THRESHOLD_": str(2**30)}
PRELOAD = "--preload"
# Preloading the libraries takes a second, which is only worth it if several pages will use them.
_SMALL_BOOK, _FEW_JOBS = 10, 2
Listener = Callable[[str, Result], object]
_idle_workers: list[subprocess.Popen[str]] = []


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _start_worker(*, preload: bool) -> subprocess.Popen[str]:
    options = [PRELOAD] if preload else []
    return subprocess.Popen(
        [sys.executable, "-P", "-m", "lemlib.sphinxext.execution.worker", *options],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        encoding="utf-8",
        env=_KEEP_MEMORY | os.environ | _ONE_THREAD | _KERNEL_VARIABLES,
        start_new_session=True,  # A cell could catch Ctrl-C, and its result would then be cached.
    )


@contextmanager
def head_start(settings: BookSettings, page_count: int) -> Iterator[None]:
    """If there is no cache, start a worker early: every page will run, and its libraries are slow to load."""
    if page_count > _SMALL_BOOK and not settings.cache.exists():
        _idle_workers.append(_start_worker(preload=True))
    try:
        yield
    finally:
        while _idle_workers:
            with _idle_workers.pop() as unused:
                unused.kill()


@contextmanager
def _running(jobs: list[Job], settings: BookSettings) -> Iterator[Iterator[str]]:
    """Hand the jobs to a worker, and give an iterator over their paths, in the order that they end."""
    request = {"jobs": list(map(vars, jobs)), "cache": str(settings.cache), "timeout": settings.timeout}
    with _idle_workers.pop() if _idle_workers else _start_worker(preload=len(jobs) > _FEW_JOBS) as worker:
        assert worker.stdin is not None and worker.stdout is not None
        try:
            with worker.stdin:
                json.dump(request, worker.stdin)
            yield map(json.loads, worker.stdout)
        except BaseException:
            worker.terminate()
            worker.wait()
            raise


def _run(jobs: list[Job], settings: BookSettings, found: dict[str, Result], on_ready: Listener) -> None:
    cache, by_path = ResultCache(settings.cache), {job.path: job for job in jobs}
    found |= {path: Result(errors=[(None, 0, "its kernel did not start")]) for path in by_path}
    with _running(jobs, settings) as ended:
        for path in sorted(found.keys() - by_path.keys()):
            on_ready(path, found[path])
        for done, path in enumerate(ended, start=1):
            if (result := cache.last(by_path[path])).key == by_path[path].key:
                found[path] = result
            print(f"[{done}/{len(jobs)}] ran {path} in {result.seconds:.1f} s", flush=True)
            on_ready(path, found[path])


def _with_stale_inputs(found: dict[str, Result]) -> set[str]:
    """The pages that read a file which another page has since changed."""
    writes = {
        file: (path, digest) for path, result in found.items() for file, digest in result.written.items()
    }
    return {
        path
        for path, result in found.items()
        for file in writes.keys() & result.inputs.keys()
        if writes[file][0] != path and writes[file][1] != result.inputs[file]
    }


def _needs_kernel(job: Job) -> bool:
    return bool(job.cells or job.expressions or job.labs or job.checks)


def latest(jobs: list[Job], settings: BookSettings) -> dict[str, Result]:
    """What each job gave when it last ran, which may be stale."""
    cache = ResultCache(settings.cache)
    return {job.path: cache.last(job) if _needs_kernel(job) else Result() for job in jobs}


def results(jobs: list[Job], settings: BookSettings, on_ready: Listener) -> dict[str, Result]:
    """The result of each job, by path. If any job has to run, `on_ready` is called with each result."""
    cache, found = ResultCache(settings.cache), latest(jobs, settings)
    stale = {job.path for job in filter(_needs_kernel, jobs) if not cache.is_fresh(job, found[job.path])}
    for _ in range(len(jobs) + 1):  # Enough for the longest chain of pages that feed each other.
        if not stale:
            break
        chosen = [job for job in jobs if job.path in stale]
        # The slowest page starts first, so that no core is left idle at the end.
        chosen.sort(key=lambda job: (-found[job.path].seconds, not settings.is_slow(job.path)))
        _run(chosen, settings, found, on_ready)
        stale = _with_stale_inputs(found)
    for path in stale:
        unsettled = (None, 0, "another page keeps rewriting a file that this one reads")
        found[path] = replace(found[path], errors=[*found[path].errors, unsettled])
    return found
