import copy
import json
from pathlib import Path

import numpy as np
import pytest

from lemlib.certificates import Certificate, certify, verify
from lemlib.checks import InputError

GOLDEN = Path(__file__).parent / "golden"
STORED = ["score.json", "comparison.json", "floor.json", "model.json"]
WORDS = {
    "quantity",
    "model_description",
    "facts",
    "assumptions",
    "notes",
    "conclusions",
    "reading",
}


def accepts(path):
    try:
        return bool(verify(path))
    except InputError:
        return False


def leaves(node, trail=()):
    if isinstance(node, dict | list):
        for key in node if isinstance(node, dict) else range(len(node)):
            yield from leaves(node[key], (*trail, key))
    else:
        yield trail, node


@pytest.mark.parametrize("name", ["score", "comparison", "floor", "model"])
def test_the_first_certificates_of_format_2_still_verify(name):
    assert verify(GOLDEN / "format2" / f"{name}.json").differences == ()


@pytest.mark.parametrize("name", STORED)
def test_a_certificate_loads_and_verifies_after_moving(folder, name):
    verification = verify(folder / name)
    assert verification.differences == verification.reworded == ()
    assert str(verification).startswith("Verified: ")
    loaded = Certificate.load(folder / name)
    assert loaded.to_record(folder) == json.loads((folder / name).read_text())
    assert verify(loaded)


@pytest.mark.parametrize("name", STORED)
@pytest.mark.usefixtures("unchanging_inputs")
def test_any_change_to_a_number_id_or_hash_fails_and_none_to_the_words(folder, name):
    path = folder / name
    original = json.loads(path.read_text())
    surprises = []
    for trail, value in leaves(original):
        is_words = isinstance(value, str | None) and not WORDS.isdisjoint(trail)
        edits = (
            [value + "x"]
            if isinstance(value, str)
            else [1]
            if value is None
            else [value * 0.999 - 1e-6, value + 1]
        )
        removable = trail[0] in ("assumptions", "notes", "conclusions") or not (
            WORDS & {*trail} or trail[0] == "settings"
        )
        for edit in edits + [...] * removable:
            parent = record = copy.deepcopy(original)
            for key in trail[:-1]:
                parent = parent[key]
            if edit is ...:
                del parent[trail[-1]]
            else:
                parent[trail[-1]] = edit
            path.write_text(json.dumps(record))
            if accepts(path) != (is_words and edit is not ...):
                surprises.append((trail, edit))
    assert surprises == []


def test_it_repeats_what_was_vouched_for(folder):
    verification = verify(folder / "model.json")
    assert "not copies" in " ".join(str(verification).split())
    assert list(verification.to_record()["vouched"]) == ["duplicates"]


def test_a_consistent_forgery_fails_and_names_the_field(folder):
    record = json.loads((folder / "losses.json").read_text())
    record["bound"] -= 0.01
    record["terms"]["variance"] -= 0.01
    (folder / "losses.json").write_text(json.dumps(record))
    assert [line.split(":")[0] for line in verify(folder / "losses.json").differences] == [
        "bound",
        "terms.variance",
    ]


@pytest.mark.parametrize("edit", [{"bound": 0.01}, {"assumptions": []}, {"approved": True}, {"m": "many"}])
def test_loading_does_not_hide_a_forgery_from_verify(folder, edit):
    path = folder / "losses.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | edit))
    with pytest.raises(InputError, match="malformed"):
        Certificate.load(path)


def test_float_noise_is_tolerated(folder):
    record = json.loads((folder / "losses.json").read_text())
    (folder / "losses.json").write_text(json.dumps(record | {"bound": record["bound"] * (1 + 1e-12)}))
    assert verify(folder / "losses.json")


@pytest.mark.parametrize(
    ("name", "changed"),
    [
        ("losses.json", "losses.csv"),
        ("tokens.json", "tokens.jsonl"),
        ("tokens.json", "run/model.lemlib"),
        ("run", "run/model.lemlib"),
        ("run", "run/documents.txt"),
    ],
)
def test_a_changed_input_fails(folder, name, changed):
    content = bytearray((folder / changed).read_bytes())
    content[-3] ^= 1
    (folder / changed).write_bytes(content)
    assert not accepts(folder / name)


def test_it_says_whether_the_losses_are_tied_to_the_model():
    assert "cannot tie them to the model" in str(verify(GOLDEN / "tokens.json"))
    assert "decoded and every document scored" in str(verify(GOLDEN / "run"))


@pytest.mark.parametrize(
    ("edit", "cause"),
    [
        (lambda text: text.replace('"format_version": 1', '"format_version": 3'), "format version is 3"),
        (lambda text: text.replace("{", '{"bound": 0.01,', 1), "twice"),
        (lambda text: text[:100], "not a whole certificate"),
        (lambda text: "[]", "not a lemlib certificate"),
        (lambda text: text.replace("losses.csv", "gone.csv"), "--data"),
    ],
)
def test_unreadable_certificates(folder, edit, cause):
    path = folder / "losses.json"
    path.write_text(edit(path.read_text()))
    with pytest.raises(InputError, match=cause):
        verify(path)


def test_a_link_to_a_file_with_no_ending_verifies(tmp_path):
    (tmp_path / "blob").write_text("0.5\n")
    (tmp_path / "losses.txt").symlink_to("blob")
    certify(tmp_path / "losses.txt", loss_range=(0, 1), bits=0).save(tmp_path / "c.json")
    assert verify(tmp_path / "c.json")
    assert verify(Certificate.load(tmp_path / "c.json"))


def test_losses_from_memory_verify_against_a_file_of_the_same_values(tmp_path):
    losses = np.linspace(0, 1, 50)
    certify(losses, loss_range=(np.float32(0), 1), bits=np.int64(8)).save(tmp_path / "c.json")
    with pytest.raises(InputError, match="names no data file"):
        verify(tmp_path / "c.json")
    np.savetxt(tmp_path / "same.txt", losses)
    assert verify(tmp_path / "c.json", data=tmp_path / "same.txt")
    assert not verify(tmp_path / "c.json", data=losses[::-1])
