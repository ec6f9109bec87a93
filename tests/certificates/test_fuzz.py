"""Damaged files give a result or an `InputError`, and nothing else. LEMLIB_FUZZ_ROUNDS runs more of them."""

import contextlib
import copy
import json
import math
import os
import tracemalloc
from pathlib import Path

import numpy as np
import pytest

from lemlib.certificates import Certificate, certify, certify_tokens, verify
from lemlib.checks import InputError
from lemlib.coding import message
from lemlib.coding.bits import BitWriter
from lemlib.coding.histogram import MAX_DISTINCT, Outlined
from lemlib.language.modelfile import decode_model
from lemlib.reading import read_measure

ROUNDS = int(os.environ.get("LEMLIB_FUZZ_ROUNDS", "100"))
MODELS = sorted((Path(__file__).parents[1] / "language" / "golden").glob("*.lem"))
ODD_VALUES = [None, True, 0, -1, 0.5, 10**400, 1e308, 5e-324, float("nan"), float("inf"), "", "x", "a\0"]
ODD_VALUES += ["\ud800", "9" * 5000, [], [1], [1, 0], [-1e308, 1e308], [0, 1e308], ["a", "b"], {}, {"a": {}}]
PIECES = ["0", "1", "5", "0.5", "0,5", "-", "e9", "nan", "loss", "Total", "é", "null", '{"a":', "\0"]
PIECES += [*' \n\r\t,;|"#[]}', *"0123456789"]

pytestmark = pytest.mark.filterwarnings("error")


def with_check_byte(body):
    return bytes(body) + bytes([255 - sum(body) % 256])


def places(node, trail=()):
    if isinstance(node, dict | list):
        for key in node if isinstance(node, dict) else range(len(node)):
            yield (*trail, key)
            yield from places(node[key], (*trail, key))


@pytest.mark.parametrize("path", MODELS, ids=lambda path: path.stem)
def test_a_damaged_model_file_is_refused_or_is_a_distribution(path):
    rng, refused = np.random.default_rng(0), 0
    original = path.read_bytes()
    for _ in range(ROUNDS):
        body = bytearray(original[:-1])
        start = int(rng.integers(rng.choice([24, len(body)])))
        body[start : start + rng.integers(3)] = rng.bytes(int(rng.integers(1, 3)))
        try:
            model = decode_model(with_check_byte(body))
        except InputError:
            refused += 1
        else:
            assert model.probabilities(np.zeros((1, model.context or 0), int)).sum() == pytest.approx(1)
    assert refused > ROUNDS / 2


def test_a_small_file_cannot_ask_for_huge_tables():
    wide = Outlined(np.arange(MAX_DISTINCT), 1, np.ones(2, np.int64))
    writer = BitWriter()
    writer.gamma(1)
    writer.gamma(message.MAX_PARTS + 1)
    for _ in range(message.MAX_PARTS):
        writer.delta(2)
        wide.write(writer)
    tracemalloc.start()
    with pytest.raises(InputError, match="tables of frequencies"):
        decode_model(with_check_byte(writer.to_bytes() + bytes(9000)))
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 10**8


def certified(certificate):
    """All that a reader would rely on."""
    bound = certificate.bound
    hashes = {role: each.values_sha256 or each.sha256 for role, each in certificate.inputs.items()}
    figures = (round(bound.value, 7), certificate.delta, bound.m, round(certificate.bit_ledger.total, 7))
    return figures, bound.side, bound.unit, certificate.verdict, set(certificate.assumptions), hashes


@pytest.mark.parametrize(
    "name",
    ["losses.json", "tokens.json", "run/certificate.json", "score.json", "comparison.json", "floor.json"],
)
@pytest.mark.usefixtures("unchanging_inputs")
def test_a_damaged_certificate_verifies_only_if_it_still_says_the_same(folder, name):
    path = folder / name
    original, truth, rng = (
        json.loads(path.read_text()),
        certified(Certificate.load(path)),
        np.random.default_rng(0),
    )
    trails, refused = list(places(original)), 0
    for _ in range(ROUNDS):
        parent = record = copy.deepcopy(original)
        *way, last = trails[rng.integers(len(trails))]
        for key in way:
            parent = parent[key]
        parent[last] = ODD_VALUES[rng.integers(len(ODD_VALUES))]
        path.write_text(json.dumps(record))
        verified = False
        with contextlib.suppress(InputError):
            verification = verify(path)
            verified = bool(verification)
            assert str(verification).startswith("Verified" if verified else "NOT")
        if verified:
            assert certified(verification.recomputed) == truth
            assert record["bound"] == original["bound"]
        try:
            loaded = Certificate.load(path)
        except InputError:
            refused += 1
            continue
        assert not verified or certified(loaded) == truth
        assert loaded.value == record["bound"] == math.fsum(record["terms"].values())
        assert all(line.isprintable() for line in str(loaded).splitlines())
        (again := path.with_name("again.json")).write_text(loaded.to_json(path.parent))
        assert Certificate.load(again) == loaded
        with contextlib.suppress(InputError):
            assert bool(verify(again)) == verified
    assert ROUNDS / 3 < refused < ROUNDS


def stray_keystrokes(path, header, rows):
    """Write the rows again and again with one piece of text in one of them, and yield that row's place."""
    rng = np.random.default_rng(0)
    for _ in range(3 * ROUNDS):
        place = rng.integers(len(rows))
        cut, piece = rng.integers(len(rows[place]) + 1), PIECES[rng.integers(len(PIECES))]
        changed = rows[place][:cut] + piece + rows[place][cut:]
        path.write_bytes("\n".join([*header, *rows[:place], changed, *rows[place + 1 :]]).encode())
        yield place


@pytest.mark.parametrize(
    ("name", "header", "row"),
    [("a.csv", [], "{1}"), ("a.csv", ["id,loss"], "{0},{1}"), ("a.jsonl", [], '{{"id":{0},"loss":{1}}}')],
)
def test_a_stray_keystroke_is_refused_or_changes_only_its_own_loss(tmp_path, name, header, row):
    losses, certified_files = np.random.default_rng(1).random(12).tolist(), 0
    rows = [row.format(7 * number + 100, loss) for number, loss in enumerate(losses)]
    for place in stray_keystrokes(path := tmp_path / name, header, rows):
        with contextlib.suppress(InputError):
            bound = certify(path, loss_range=(0, 1), bits=0, method="hoeffding").bound
            read = read_measure(path, None, (0, 1)).values.tolist()
            assert read[:place] == losses[:place], path.read_bytes()
            assert read[len(read) + place - 11 :] == losses[place + 1 :], path.read_bytes()
            assert len(read) >= 12 or b"#" in path.read_bytes()
            assert bound.value == pytest.approx(np.mean(read) + math.sqrt(math.log(20) / (2 * len(read))))
            certified_files += 1
    assert certified_files > ROUNDS / 2


def test_a_stray_keystroke_among_log_probabilities_is_refused_or_certified_as_json_reads_it(tmp_path):
    rng, certified_files = np.random.default_rng(1), 0
    rows = [json.dumps({"logprobs": (-3 * rng.random(size)).tolist()}) for size in rng.integers(2, 6, 12)]
    options = {"vocab_size": 9, "log_base": 2, "bits": 0, "method": "hoeffding"}
    for _ in stray_keystrokes(path := tmp_path / "a.jsonl", [], rows):
        try:
            found = certify_tokens(path, **options)
        except InputError:
            continue
        lines = filter(str.strip, path.read_text(encoding="utf-8").split("\n"))
        documents = [next(iter(json.loads(line).values())) for line in lines]
        assert (found.bound.m, found.value) == (12, certify_tokens(documents, **options).value)
        certified_files += 1
    assert certified_files > ROUNDS / 2
