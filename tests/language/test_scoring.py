import math
from collections import Counter

import numpy as np
import pytest

from lemlib.checks import InputError
from lemlib.language import _windows, scoring
from lemlib.language.catalogue import load_model
from lemlib.language.counted_ngram import count_ngram
from lemlib.language.documents import Documents
from lemlib.language.generation import generate
from lemlib.language.scoring import bits_per_token, token_log2_probabilities, top_k_error
from lemlib.losses import ALPHA_GRID, smoothed_bits


def token_by_token(model, documents):
    """Each document's (row of probabilities, true token) pairs, with no index and no batches."""
    for index in range(len(documents)):
        end = [model.alphabet.end]
        tokens = end * model.context + model.alphabet.encode(documents.text(index)).tolist() + end
        yield [
            (model.probabilities(np.array([tokens[place - model.context : place]], int))[0], tokens[place])
            for place in range(model.context, len(tokens))
        ]


@pytest.mark.parametrize("name", ["unigram", "trigram", "headline", "transformer", "sublora-small"])
def test_scores_match_a_token_by_token_pass(glosses, name, monkeypatch):
    monkeypatch.setattr(_windows, "_BLOCK", 256)  # so that blocks cut through documents
    monkeypatch.setattr(_windows, "_BATCH", 16)
    monkeypatch.setattr(scoring, "_DOCUMENTS", 5)
    model, documents = load_model(name), glosses.draw(12, np.random.default_rng(0))
    slow = list(token_by_token(model, documents))
    assert [row.sum() for row, _ in slow[0]] == pytest.approx(np.ones(len(slow[0])))
    logs = [math.log2(row[token]) for pairs in slow for row, token in pairs]
    assert token_log2_probabilities(model, documents) == pytest.approx(logs)
    for alpha, fast in zip((0.5, 0.01), bits_per_token(model, documents, (0.5, 0.01)), strict=True):
        losses = [
            np.mean([-math.log2((1 - alpha) * row[t] + alpha / 96) for row, t in pairs]) for pairs in slow
        ]
        assert fast == pytest.approx(losses)
    errors = [np.mean([np.sum(row >= row[t] * (1 - 1e-9)) > 3 for row, t in pairs]) for pairs in slow]
    assert top_k_error(model, documents, 3) == pytest.approx(errors)


@pytest.mark.parametrize("context", [0, 1, 2, 5, 16])  # ranked by a table, by a sort, and by several sorts
@pytest.mark.parametrize("block", [1000, 1 << 24])
def test_the_index_gives_back_the_window_at_every_position(glosses, context, block, monkeypatch):
    monkeypatch.setattr(_windows, "_BLOCK", block)
    documents = Documents.from_texts(glosses.draw(20, np.random.default_rng(0)).texts() * 2)
    index = _windows.window_index(documents, context)
    listed = np.column_stack([np.repeat(index.contexts, np.diff(index.bounds), axis=0), index.targets])
    windows = documents.windows(np.arange(len(documents.tokens)), context)
    assert np.array_equal(listed[index.window_at], windows)
    blocks = np.split(windows, range(block, len(windows), block))
    assert len(listed) == sum(len(np.unique(each, axis=0)) for each in blocks)


@pytest.mark.parametrize("order", [1, 2, 7])
def test_counts_are_relative_frequencies(order):
    texts = ["abracadabra", "abraxas cadabra", "", "ÿÿ abracadabrum"]
    padded = [(256,) * (order - 1) + tuple(text.encode()) + (256,) for text in texts]
    grams = [tokens[start : start + order] for tokens in padded for start in range(len(tokens) - order + 1)]
    whole, heads = Counter(grams), Counter(gram[:-1] for gram in grams)
    documents = Documents.from_texts(texts)
    found = 2 ** token_log2_probabilities(count_ngram(documents, order), documents)
    assert found == pytest.approx([whole[gram] / heads[gram[:-1]] for gram in grams])


def test_an_unseen_token_costs_infinity_and_an_unseen_context_a_guess():
    model = count_ngram(Documents.from_texts(["a"]), 2)
    logs = token_log2_probabilities(model, Documents.from_texts(["z"]))
    assert logs == pytest.approx([-math.inf, -math.log2(257)])


def test_rounding_keeps_a_long_documents_mean_inside_the_loss_range():
    model = count_ngram(Documents.from_texts(["a"]), 1)
    documents = Documents.from_texts(["z" * 3_000_000, "", "z"])
    for alpha, means in zip(ALPHA_GRID, bits_per_token(model, documents, ALPHA_GRID), strict=True):
        unseen, end = smoothed_bits([0, 0.5], 257, alpha)
        expected = unseen + (end - unseen) / documents.lengths
        assert means == pytest.approx(expected, rel=1e-13, abs=0)  # the range's margin is 1e-12


def test_sampling_follows_the_model():
    model = count_ngram(Documents.from_texts(["cat"] * 3 + ["cow"]), 2)
    rng = np.random.default_rng(0)
    written = Counter(generate(model, "", rng) for _ in range(400))
    assert set(written) == {"cat", "cow"}
    assert written["cat"] == pytest.approx(300, abs=30)
    assert generate(model, max_tokens=2) == "ca"


def test_the_alphabets_must_agree():
    with pytest.raises(InputError, match="ascii alphabet"):
        bits_per_token(load_model("unigram"), Documents.from_texts(["a"]), 0.1)
