import json
import shutil
from pathlib import Path

import pytest

import lemlib
from lemlib.certificates import certify_model, comparison, supplied
from lemlib.language import certified


@pytest.fixture(scope="session")
def _issued(tmp_path_factory):
    folder = shutil.copytree(Path(__file__).parent / "golden", tmp_path_factory.mktemp("issued") / "all")
    for name, right in (("a", 5), ("b", 2)):
        rows = [{"id": n, "doc": {"part": n // 2}, "acc": n % right > 0, "set": "x"} for n in range(200)]
        (folder / f"{name}.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
    picked = {"score": "acc", "where": "set=x", "group_by": "doc.part", "id": "id", "bits": 0}
    model = folder / "run/model.lemlib"
    made = {
        "score": lemlib.certify(folder / "a.jsonl", baseline=0.25, **picked),
        "comparison": lemlib.compare(folder / "a.jsonl", folder / "b.jsonl", **picked),
        "floor": lemlib.certify_tokens(
            folder / "tokens.jsonl", vocab_size=1000, log_base="e", model=model, train_size=5000
        ),
        "model": certify_model(model, folder / "run/documents.txt", vouch="duplicates"),
    }
    for name, certificate in made.items():
        certificate.save(folder / f"{name}.json")
    return folder


@pytest.fixture
def folder(_issued, tmp_path):
    """A copy of golden/, with a new certificate of each kind beside it."""
    return shutil.copytree(_issued, tmp_path / "moved")


@pytest.fixture
def unchanging_inputs(monkeypatch):
    """For a test that edits only a certificate: `verify` then computes each set of arguments only once.

    An edit that reaches any argument is still computed afresh.
    """

    def remembering(function):
        results = {}

        def remembered(*arguments, **options):
            if (key := repr((arguments, options))) not in results:
                results[key] = function(*arguments, **options)
            return results[key]

        return remembered

    for module, name in (supplied, "certify"), (comparison, "compare"), (certified, "certify_model"):
        monkeypatch.setattr(module, name, remembering(getattr(module, name)))
