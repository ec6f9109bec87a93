"""No edit of a stored certificate's text changes what a reader sees, unless `verify` then fails."""

import json
import shutil
from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest

import lemlib
from lemlib import Certificate, verify
from lemlib.certificates import kinds
from lemlib.checks import InputError
from lemlib.options import REPORT_FORMATS
from lemlib.plots.certificate import _bars
from lemlib.pretrained import recorded

GOLDEN = Path(__file__).parent / "golden"
STORED = ["format2/comparison.json", "format2/floor.json", "format2/model.json", "doubtful/padded.json"]
FRESH = ["pooled", "labels", "pair", "board", "held-out", "classifier", "pretrained"]


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    """A folder with a certificate of each kind, and the inputs that have no file."""
    folder, rng = tmp_path_factory.mktemp("words"), np.random.default_rng(0)
    shutil.copytree(GOLDEN, folder, dirs_exist_ok=True)
    for name, skill in (("new", 0.9), ("old", 0.6), ("oldest", 0.3)):
        rows = [
            f"{n},q{n // 2},{int(rng.random() < skill)},{'test' if n < 200 else 'spare'},1"
            for n in range(240)
        ]
        (folder / f"{name}.csv").write_text("\n".join(["id,question,acc,split,truth", *rows]))
    (folder / "pooled.csv").write_text(
        "topic,acc\n" + "".join(f"{t},{int(rng.random() < p)}\n" for t, p in [("a", 0.9), ("b", 0.7)] * 900)
    )
    files = [folder / f"{name}.csv" for name in ("new", "old", "oldest")]
    tested = {"bits": 0, "where": "split=test", "id": "id", "group_by": "question"}
    lines = [" ".join(rng.choice(["sun", "moon", "star", "sea"], 5)) for _ in range(120)]
    X = rng.normal(size=(300, 3))
    classifier = lemlib.CertifiedLinearClassifier().fit(X, y := X[:, 0] > 0)
    certificates = {
        "pooled": lemlib.certify(folder / "pooled.csv", score="acc", bits=9, vouch=["average:topic"]),
        "labels": lemlib.certify(files[0], label="truth", prediction="acc", two_sided=True, **tested),
        "pair": lemlib.compare(*files[:2], score="acc", **tested),
        "board": lemlib.compare(*files, score="acc", **tested),
        "held-out": lemlib.train(lines, hold_out=0.5, vouch=["duplicates"]).certificate,
        "classifier": classifier.certificate_,
    }
    for name, certificate in certificates.items():
        certificate.save(folder / name)
    shutil.copy(recorded.FOLDER / "certificate.json", folder / "pretrained")
    given = {"held-out": {"data": lines}, "classifier": {"data": (X, y), "model": classifier.code_}}
    return folder, given, certificates


def edited(node):
    """The node with one string changed, be it a value or a key, in every way."""
    if isinstance(node, dict):
        for key, value in node.items():
            yield from (node | {key: other} for other in edited(value))
            yield {(f"{each} 0.01" if each == key else each): kept for each, kept in node.items()}
    elif isinstance(node, list):
        for place, value in enumerate(node):
            yield from ([*node[:place], other, *node[place + 1 :]] for other in edited(value))
    elif isinstance(node, str):
        yield f"0.01 {node}"


def seen(path):
    certificate = Certificate.load(path)
    reports = [lemlib.report(certificate, each) for each in REPORT_FORMATS]
    return str(certificate), *reports, certificate.standings or _bars(certificate)


@pytest.mark.parametrize("name", [*STORED, *FRESH])
@pytest.mark.usefixtures("unchanging_inputs")
def test_an_edited_string_fails_to_verify_or_changes_no_report(made, name, monkeypatch):
    folder, given, _ = made
    path, inputs = folder / name, given.get(name, {})
    original = json.loads(path.read_text())
    if name == "pretrained":  # its model is not here, so the recorded scores stand in for it
        again = kinds.Recomputed(recorded.load_recording().certificate)
        base = original["settings"]["base"]

        def recompute(claim):
            if claim.arguments(*again.certificate.settings.options)["base"] != base:
                raise InputError("another base model has another hash")
            return again

        monkeypatch.setattr(kinds, "recompute", recompute)
    assert verify(path, **inputs)
    truth, harmless = seen(path), 0
    assert "no sentence" not in truth[0]
    for record in edited(original):
        path.write_text(json.dumps(record))
        with suppress(InputError):
            if seen(path) == truth:
                harmless += 1
            elif verification := verify(path, **inputs):
                # The one way out: a file that is not where it was has no name to check, and `verify` says so.
                assert name == "pretrained" and record["inputs"] != original["inputs"], record
                assert verification.unchecked
    path.write_text(json.dumps(original))
    assert harmless >= 3


def test_a_report_takes_the_rows_from_the_settings(made, tmp_path):
    record = made[2]["pair"].to_record(tmp_path)
    record["inputs"]["data"]["reading"], record["quantity"] = "where split=train", "error on all patients"
    (path := tmp_path / "c.json").write_text(json.dumps(record))
    verification = verify(path)
    assert verification and len(verification.reworded) == 2
    assert "new.csv (where split=test)" in lemlib.report(path)
    for text in (lemlib.report(path), str(Certificate.load(path)), str(verification)):
        assert "train" not in text and "patients" not in text


def test_a_stored_certificate_keeps_the_figures_of_its_sentences(made):
    folder, _, certificates = made
    for name, fresh in certificates.items():
        loaded = Certificate.load(folder / name)
        assert (loaded.quantity, loaded.notes, loaded.conclusions) == (
            fresh.quantity,
            fresh.notes,
            fresh.conclusions,
        )
    assert "pooling all values of 'topic'" in lemlib.report(folder / "pooled")
    assert "'new' is certified to be better than 'old'" in lemlib.report(folder / "pair")


def test_verify_names_what_it_could_not_check(made, tmp_path):
    folder, _, certificates = made
    record = certificates["pooled"].to_record(tmp_path)
    del record["observed"]
    (path := tmp_path / "c.json").write_text(json.dumps(record))
    assert "pooled:topic" in verify(path).unchecked[0]
    assert "not at their recorded paths" in verify(path, data=folder / "pooled.csv").unchecked[0]
    assert verify(folder / "pooled").unchecked == ()


def test_format_1_is_no_way_to_add_a_setting_that_is_not_applied(made):
    record = json.loads((made[0] / "losses.json").read_text())
    record["settings"]["where"] = ["split=test"]
    (path := made[0] / "forged.json").write_text(json.dumps(record))
    with pytest.raises(InputError, match="setting"):
        verify(path)
