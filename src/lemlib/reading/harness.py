"""The output folder of lm-evaluation-harness: MODEL/samples_TASK_TIME.jsonl, from `--log_samples`."""

import re
from collections.abc import Mapping, Sequence
from fnmatch import fnmatchcase
from os.path import normpath
from pathlib import Path
from typing import Any

from lemlib.checks import InputError, shown
from lemlib.files import FilePath, naming
from lemlib.reading.formats import json_batches
from lemlib.reading.selection import SCORE_WORD, words
from lemlib.reading.sources import load, named

_LOG = re.compile(r"samples_(.+)_\d{4}-\d\d-\d\dT\d\d-\d\d-\d\d(\.\d+)?\.jsonl(\.gz)?")


def find_logs(folders: Sequence[FilePath], wanted: Sequence[str] = ()) -> dict[str, dict[str, Path]]:
    """Find the logs below some folders, by task and then by model. `wanted` has task names or patterns."""
    logs: dict[str, dict[Path, Path]] = {}
    for folder in folders:
        with naming(folder):
            paths = sorted(Path(folder).rglob("samples_*"))
            if not (found := [(name[1], path) for path in paths if (name := _LOG.fullmatch(path.name))]):
                raise InputError("it has no samples_TASK_TIME.jsonl; run lm_eval with --log_samples")
        for task, path in found:
            is_wanted = not wanted or any(fnmatchcase(task, pattern) for pattern in wanted)
            if is_wanted and (other := logs.setdefault(task, {}).setdefault(path.parent, path)) != path:
                raise InputError(f"{other} and {path.name} are two runs of one task; move one elsewhere")
    if unknown := [pattern for pattern in wanted if not any(fnmatchcase(task, pattern) for task in logs)]:
        raise InputError(f"no task is called {shown(unknown[0])}; there is {shown(list(find_logs(folders)))}")
    homes = list(dict.fromkeys(home for by_home in logs.values() for home in by_home))
    names = dict(zip(homes, model_names(homes), strict=True))
    for task, by_home in logs.items():
        if lacking := [home for home in homes if home not in by_home]:
            raise InputError(
                f"{lacking[0]} has no log of {shown(task)}; name tasks that all have, with --task"
            )
    return {task: {names[home]: logs[task][home] for home in homes} for task in sorted(logs)}


def model_names(paths: Sequence[FilePath]) -> list[str]:
    """Name each model by the shortest end of its path that tells it apart, without the file extension.

    >>> model_names(["out/org__big/acc.csv", "out/small/acc.csv"]), model_names(["a.csv.gz", "v1.5.csv"])
    (['org/big', 'small'], ['a', 'v1.5'])
    """
    places = [Path(normpath(Path(path).absolute())) for path in paths]
    parts = [
        path.parts if path.is_dir() else (*path.parent.parts, Path(path.name.removesuffix(".gz")).stem)
        for path in places
    ]
    if all(_LOG.fullmatch(path.name) for path in places) and len({x.parent for x in places}) == len(places):
        parts = [each[:-1] for each in parts]  # a log is named after its task, and its folder after the model
    if len(set(parts)) < len(parts):
        raise InputError("two of the files have the same name; give each model once, under a name of its own")
    while len(parts) > 1 and len({each[-1] for each in parts}) == 1:
        parts = [each[:-1] for each in parts]
    depth = next(n for n in range(1, 2**12) if len({each[-n:] for each in parts}) == len(parts))
    # The harness writes the slash in a model's name as two underscores.
    plain = ["/".join(each[-depth:]) for each in parts]
    restored = [name.replace("__", "/").strip("/") for name in plain]
    return restored if len(set(restored)) == len(plain) else plain


def first_metric_and_filter(log: FilePath) -> tuple[str | None, str | None]:
    """The first metric that is named as a score, and the filter, on a log's first line."""
    with named(data := load(log)):
        row: Any = next((batch[0] for batch in json_batches(data.raw) if batch), None)
    if not isinstance(row, Mapping):
        return None, None
    metrics = map(str, row["metrics"] if isinstance(row.get("metrics"), list) else ())
    return next((name for name in metrics if SCORE_WORD.search(words(name))), None), row.get("filter")
