import math
from dataclasses import replace

import numpy as np
import pytest
from scipy import special, stats

from lemlib.checks import InputError
from lemlib.language import _descent
from lemlib.language.architectures import MLP, Recurrent, Transformer
from lemlib.language.documents import Documents
from lemlib.language.generation import generate
from lemlib.language.gpt2 import gpt2_logits
from lemlib.language.modelfile import decode_model, encode_model
from lemlib.language.network import checked_layout
from lemlib.language.parameterizations import KroneckerProjection, initial_weights
from lemlib.language.recipes import Recipe, recipe_for
from lemlib.language.scoring import bits_per_token
from lemlib.language.stable_random import stable_words
from lemlib.language.training import train_network


def test_the_stream_is_shake_256():
    assert stable_words("", 1).tobytes().hex() == "46b9dd2b0ba88d13"  # its digest of the empty message


def gpt2_by_loops(weights, tokens, heads, layers):
    def norm(name, x):
        standard = stats.zscore(x) * math.sqrt(x.var() / (x.var() + 1e-5))
        return standard * weights[f"{name}.weight"] + weights[f"{name}.bias"]

    def affine(name, x):
        return x @ weights[f"{name}.weight"] + weights[f"{name}.bias"]

    xs = [weights["wte.weight"][token] + weights["wpe.weight"][place] for place, token in enumerate(tokens)]
    for block in (f"h.{layer}" for layer in range(layers)):
        qkv = [affine(f"{block}.attn.c_attn", norm(f"{block}.ln_1", x)).reshape(3, heads, -1) for x in xs]
        for place in range(len(xs)):
            read = []
            for head in range(heads):
                query, seen = qkv[place][0, head], qkv[: place + 1]
                shares = special.softmax([query @ one[1, head] / math.sqrt(len(query)) for one in seen])
                read += list(shares @ [one[2, head] for one in seen])
            x = xs[place] + affine(f"{block}.attn.c_proj", np.array(read))
            h = affine(f"{block}.mlp.c_fc", norm(f"{block}.ln_2", x))
            h = h * special.expit(math.sqrt(8 / math.pi) * (h + 0.044715 * h**3))
            xs[place] = x + affine(f"{block}.mlp.c_proj", h)
    return np.array([weights["wte.weight"] @ norm("ln_f", x) for x in xs])


def test_the_transformer_matches_a_version_with_loops():
    rng = np.random.default_rng(0)
    shapes = Transformer(context=5, width=6, hidden=8, heads=2, layers=2).shapes(11)
    shapes |= {f"h.{layer}.ln_{number}.weight": (6,) for layer in (0, 1) for number in (1, 2)}
    shapes |= {name.replace("weight", "bias"): shape[-1:] for name, shape in shapes.items() if name[0] == "h"}
    weights = {name: rng.normal(size=shape) for name, shape in shapes.items()}
    tokens = rng.integers(11, size=(3, 5))
    expected = np.array([gpt2_by_loops(weights, row, 2, 2) for row in tokens])
    assert gpt2_logits(np, weights, tokens, 2) == pytest.approx(expected)
    assert gpt2_logits(np, weights, tokens, 2, last_only=True) == pytest.approx(expected[:, -1:])


@pytest.mark.parametrize(("size", "dimension"), [(64, 16), (50, 7), (1, 1)])
def test_the_projection_is_a_shuffled_kronecker_product(size, dimension):
    project = KroneckerProjection(size, dimension)
    matrix = np.array([project(column) for column in np.eye(dimension)]).T
    assert matrix == pytest.approx(np.kron(project.left, project.right)[project.shuffle, :dimension])
    if size == 64:
        assert matrix.T @ matrix == pytest.approx(np.eye(dimension))


def test_sublora_starts_at_the_base_and_moves_matrices_by_its_rank():
    layout = checked_layout(MLP(3, 4, 10), 20, rank=2, dimension=30)
    base = initial_weights(layout.shapes)
    assert all(np.array_equal(weight, base[name]) for name, weight in layout.weights(layout.start()).items())
    moved = layout.weights({"w": np.random.default_rng(0).normal(size=30)})
    names = ("embedding", "hidden.weight", "head.weight")
    assert [np.linalg.matrix_rank(moved[name] - base[name], 1e-9) for name in names] == [0, 2, 2]


@pytest.mark.parametrize(
    "change",
    [{"levels": 4}, {"price": -1}, {"alpha": 0}, {"steps": 0}, {"price": 1e-3, "quantization_aware": False}],
)
def test_a_bad_recipe_is_refused(change):
    with pytest.raises(InputError, match=next(iter(change))):
        Recipe(MLP(2, 2, 2), **change)


def test_more_documents_get_a_larger_network():
    few, many = (recipe_for(Documents.from_texts(["a"] * m)) for m in (50, 50_000))
    assert few.architecture.hidden < many.architecture.hidden
    assert few.price > many.price


def test_a_huge_document_is_not_read_a_token_at_a_time():
    short, huge = (recipe_for(Documents.from_texts(["a" * length])) for length in (1000, 200_000))
    assert (type(short.architecture), type(huge.architecture)) == (Recurrent, MLP)


def test_only_a_ladders_network_gets_word_lists_which_would_spoil_its_bound_alone():
    documents = Documents.from_texts(["a"] * 10_000)
    alone, rungs = recipe_for(documents), recipe_for(documents, ladder=True)
    assert (len(alone.words), len(rungs.words)) == (0, 3)
    assert rungs.price < alone.price


WORDS = Documents.from_texts(["abç", "abç", "dbe"])
QUICK = Recipe(MLP(2, 4, 12), levels=7, least_share=0.01, steps=750, batch=32, learning_rate=0.02)


@pytest.mark.parametrize("change", [{"rank": 4, "dimension": 100}, {"architecture": Transformer(2, 8, 8)}])
def test_training_learns_what_needs_two_tokens_of_context(change, jax):
    shares = []
    trained = train_network(WORDS, replace(QUICK, **change), np.random.default_rng(0), shares.append)
    model = decode_model(encode_model(trained))
    assert (generate(model, "a"), generate(model, "d")) == ("bç", "be")
    assert np.array_equal(bits_per_token(model, WORDS, 0.01), bits_per_token(trained, WORDS, 0.01))
    assert max(np.abs(tensor.integers).max() for tensor in model.stored.values()) <= 3
    assert shares[-1] == 1


def test_a_short_last_round_ends_training_and_is_not_compiled_again(monkeypatch):
    pytest.importorskip("jax")  # and not the fixture, so that one test compiles as a user's program does
    traces, shares, step = [], [], _descent._Descent.step
    monkeypatch.setattr(_descent._Descent, "step", lambda *arguments: traces.append(1) or step(*arguments))
    model = train_network(WORDS, replace(QUICK, steps=510), np.random.default_rng(0), shares.append)
    assert (len(traces), shares) == (1, [250 / 510, 500 / 510, 1])
    assert (generate(model, "a"), generate(model, "d")) == ("bç", "be")


def test_the_penalty_shortens_the_file(jax):
    free, penalised = (
        train_network(WORDS, replace(QUICK, price=price), np.random.default_rng(0)) for price in (0, 2e-3)
    )
    assert len(encode_model(penalised)) < 0.85 * len(encode_model(free))
    assert bits_per_token(penalised, WORDS, 0.01).mean() < 1


def test_without_quantization_aware_training_the_levels_only_change_the_last_rounding(jax):
    unaware = replace(QUICK, steps=250, quantization_aware=False)
    coarse, fine = (
        train_network(WORDS, replace(unaware, levels=levels), np.random.default_rng(0)) for levels in (3, 255)
    )
    assert generate(fine, "a") == "bç"
    for name, tensor in coarse.stored.items():
        nearest = np.clip(np.rint(fine.stored[name].values / 2 ** (tensor.exponent / 4)), -1, 1)
        assert np.mean(tensor.integers == nearest) > 0.9
