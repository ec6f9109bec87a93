import math

import numpy as np
import pytest
from scipy import special

from lemlib.checks import InputError
from lemlib.language import scoring
from lemlib.language.architectures import Recurrent
from lemlib.language.catalogue import load_model
from lemlib.language.documents import ASCII, Documents
from lemlib.language.generation import generate
from lemlib.language.model import Vocabulary
from lemlib.language.modelfile import decode_model, encode_model
from lemlib.language.network import Network, QuantizedTensor, Reader, checked_layout
from lemlib.language.recipes import Recipe
from lemlib.language.training import train_network

DOCUMENTS = Documents.from_texts(["a cab", "", "bad cab, bad cab", "z", "a cab", "abba!"], ASCII)


def random_network(kept, exponent=-6):
    rng, vocabulary, architecture = np.random.default_rng(0), Vocabulary(ASCII, kept), Recurrent(3, 5)
    layout = checked_layout(architecture, vocabulary.size, 0, 0)
    stored = {
        name: QuantizedTensor(rng.integers(-3, 4, shape), exponent) for name, shape in layout.shapes.items()
    }
    return decode_model(encode_model(Network(vocabulary, architecture, layout, stored)))


def by_loops(network, text):
    """Each position's row of V probabilities and its token, from the definition."""
    w, classes, members = network.weights, network.vocabulary.classes, network.vocabulary.members
    state, before = np.zeros(5), ASCII.end
    for token in [*ASCII.encode(text), ASCII.end]:
        x = w["embedding"][classes[before]]
        gate = special.expit(x @ w["gate.weight"] + w["gate.bias"])
        raw = x @ w["proposal.weight"] + w["proposal.bias"] + state @ w["state.weight"]
        state = (1 - gate) * state + gate * np.array([min(max(value, 0), 6) for value in raw])
        shares = special.softmax([state @ w["head.weight"] @ row for row in w["embedding"]] + w["head.bias"])
        yield np.array([shares[each] / members[each] for each in classes]), token
        before = token


@pytest.mark.parametrize("kept", [(0, 65, 66, 67, 95), (65, 66)], ids=["own end mark", "shared end mark"])
def test_every_way_of_scoring_matches_a_version_with_loops(kept, monkeypatch):
    monkeypatch.setattr(scoring, "_DOCUMENTS", 4)
    network = random_network(kept)
    slow = [list(by_loops(network, DOCUMENTS.text(index))) for index in range(len(DOCUMENTS))]
    logs = [[math.log2(row[token]) for row, token in pairs] for pairs in slow]
    assert scoring.token_log2_probabilities(network, DOCUMENTS) == pytest.approx(np.concatenate(logs))
    assert scoring.document_log2_probabilities(network, DOCUMENTS) == pytest.approx(list(map(sum, logs)))
    smoothed = [np.mean([-math.log2(0.9 * row[t] + 0.1 / 96) for row, t in pairs]) for pairs in slow]
    assert scoring.bits_per_token(network, DOCUMENTS, (0.5, 0.1))[1] == pytest.approx(smoothed)
    errors = [np.mean([np.sum(row >= row[t]) > 2 for row, t in pairs]) for pairs in slow]
    assert scoring.top_k_error(network, DOCUMENTS, 2) == pytest.approx(errors)

    predictions, so_far = network.follow(), []
    predicted = next(predictions)
    for row, token in slow[2]:
        assert predicted == pytest.approx(row)
        assert network.probabilities(np.array([so_far], int))[0] == pytest.approx(row)
        predicted, so_far = predictions.send(token), [*so_far, token]


def test_huge_weights_still_give_distributions_on_a_long_document():
    network = random_network((0, 65, 66, 95), exponent=23)
    assert network.probabilities(np.full((1, 2000), 65)).sum() == pytest.approx(1)


def test_only_a_recurrent_network_has_a_state():
    with pytest.raises(InputError, match="only a recurrent network"):
        Reader(load_model("small"), 1)


def test_training_learns_what_no_short_window_could(jax):
    texts = ["(......)", "[......]"]
    recipe = Recipe(Recurrent(4, 10), least_share=0.01, steps=1000, batch=64, learning_rate=0.02)
    model = decode_model(
        encode_model(train_network(Documents.from_texts(texts), recipe, np.random.default_rng(0)))
    )
    assert [text[:7] + generate(model, text[:7]) for text in texts] == texts


def test_streams_weigh_documents_as_the_risk_does_and_lose_no_token():
    from lemlib.language._batches import Streams

    documents, rng = Documents.from_texts(["a", "b" * 19], ASCII), np.random.default_rng(0)
    streams = Streams(Recurrent(1, 1), documents, np.arange(96), batch=16)
    read, targets, continuing = (
        np.concatenate(part).ravel()
        for part in zip(*(streams.draw(100, rng) for _ in range(20)), strict=True)
    )
    assert np.array_equal(read[1:], targets[:-1])
    assert np.array_equal(continuing, read != ASCII.end)
    assert np.mean(targets == ASCII.encode("a")[0]) == pytest.approx(1 / 4, abs=0.02)
