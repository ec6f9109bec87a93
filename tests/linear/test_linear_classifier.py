import json
import pickle
import sys
import types
from fractions import Fraction

import numpy as np
import pytest
from scipy import sparse, stats

from lemlib import Certificate, CertifiedLinearClassifier, certify, verify
from lemlib.checks import InputError
from lemlib.cli import main
from lemlib.coding import message
from lemlib.linear.examples import are_centred
from lemlib.linear.modelfile import LinearModel, score_count

NOISE = 0.3


def draw(m=2000, seed=0, features=12):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(m, features))
    return X, X[:, 0] + X[:, 1] - X[:, 2] + NOISE * rng.normal(size=m) > 0


@pytest.fixture(scope="module")
def fitted():
    return CertifiedLinearClassifier().fit(*draw())


def test_the_bound_is_the_binomial_tail_at_the_price_of_the_file(fitted):
    X, y = draw()
    mistakes, bits = np.sum(fitted.predict(X) != y), 8 * len(fitted.code_)
    expected = stats.beta.isf(0.05 / 2**bits / bits**2, mistakes + 1, len(y) - mistakes)
    assert fitted.certificate_.value == pytest.approx(expected, rel=1e-6)
    assert fitted.model_.used.tolist() == [0, 1, 2]
    assert 1 - fitted.score(*draw(100_000, 1)) < np.arctan(NOISE / 3**0.5) / np.pi + 0.01  # the Bayes error


@pytest.mark.parametrize("seed", range(5))
def test_labels_that_are_coin_tosses_are_never_certified(seed):
    X, _ = draw(100, seed, features=300)
    y = np.random.default_rng(seed + 100).random(100) < 0.5
    assert CertifiedLinearClassifier().fit(X, y).certificate_.value > 0.5


@pytest.mark.parametrize("classes", [2, 10])
def test_a_file_that_memorizes_random_labels_pays_for_all_of_them(classes):
    """Each example has a feature of its own, so there are no mistakes, and new examples are guessed."""
    y = np.random.default_rng(0).integers(classes, size=1000)
    weights = 1 * (y[:, None] == np.arange(classes))[:, -score_count(classes) :]
    exponents, intercepts = np.zeros(weights.sum(), int), np.zeros(weights.shape[1], int)
    code = LinearModel(np.arange(classes), weights, exponents, intercepts).encode()
    mistakes = CertifiedLinearClassifier.from_code(code).predict(np.eye(1000)) != y
    assert not mistakes.any()
    assert certify(mistakes, model=code).value > 1 - 1 / classes


def with_outlier(X):
    X[7, 0] = 1e9
    return X


@pytest.mark.parametrize(
    "change",
    [
        lambda X: X * 1e-300,
        lambda X: X * 1e300,
        lambda X: X + 1e6,
        lambda X: X * 10.0 ** np.arange(-6, 6),
        lambda X: np.rint(30 * X).clip(-127, 127).astype(np.int8),
        lambda X: np.column_stack([X, X, np.ones(len(X))]),
        lambda X: X.astype(object).tolist(),
        with_outlier,
        sparse.coo_matrix,
        lambda X: sparse.csr_array(X + 2000),
    ],
)
def test_features_need_no_scaler(change):
    X, y = draw()
    X = change(X)
    classifier = CertifiedLinearClassifier().fit(X, y)
    assert classifier.score(X, y) > 0.93
    assert classifier.certificate_.value < 0.2


def test_common_sparse_features_are_found_among_many_rare_ones():
    rng = np.random.default_rng(0)
    words = np.where(rng.random(20_000) < 0.4, rng.integers(4, size=20_000), rng.integers(5000, size=20_000))
    X = sparse.csr_array((np.ones(20_000), (np.arange(20_000), words)))
    y = (words < 2) ^ (rng.random(20_000) < 0.1)
    assert CertifiedLinearClassifier().fit(X, y).model_.used.tolist() == [0, 1]


@pytest.mark.parametrize("names", [[0, 1, 2], [-1, 5, 2**60], ["cat", 'a "dog"', "貓"], [1.0, 2.0, 3.0]])
def test_the_file_alone_gives_the_labels(names):
    X, _ = draw()
    y = np.array(names, object)[X[:, :3].argmax(axis=1)]
    code = CertifiedLinearClassifier().fit(X, y).code_
    assert np.mean(CertifiedLinearClassifier.from_code(code).predict(X) == y) > 0.95


def test_predictions_are_exact_and_ties_go_to_the_earlier_class():
    rng = np.random.default_rng(0)
    weights, exponents = rng.choice([-1, 1, 2], (3, 4)), np.array([0, 1, -1])
    model = LinearModel(np.arange(4), weights, exponents, np.array([1, 0, -2, 1]), 1)
    X = rng.integers(-2, 3, (500, 3)) + rng.choice([0, 1e-9], (500, 3))

    def scores(row):
        scaled = [Fraction(x) / Fraction(2) ** int(e) for x, e in zip(row, exponents, strict=True)]
        inputs = np.array([Fraction(round(x * 1024), 1024) for x in scaled])
        return (inputs @ weights + model.intercepts * Fraction(1, 2)).tolist()

    exact = [scores(row) for row in X]
    assert any(row.count(max(row)) > 1 for row in exact)
    assert LinearModel.decode(model.encode()).predict(X).tolist() == [row.index(max(row)) for row in exact]


def test_verify_scores_the_data_again(fitted):
    (X, y), certificate, code = draw(), fitted.certificate_, fitted.code_
    assert verify(certificate, model=code, data=(X, y)).rescored
    assert verify(certificate, model=code, data=(sparse.csr_array(X), y.tolist()))
    assert not verify(certificate, model=code, data=(X, fitted.predict(X)))
    assert not verify(certificate, model=CertifiedLinearClassifier().fit(X, ~y).code_, data=(X, y))
    X[5, -1] += 1e-9
    assert not verify(certificate, model=code, data=(X, y))
    with pytest.raises(InputError, match=r"data=\(X, y\)"):
        verify(certificate, model=code, data=X)


def test_the_command_line_verifies_saved_files(fitted, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    X, y = draw()
    np.savez("data.npz", X=X, y=y)
    np.savez("unnamed.npz", X, y)
    (tmp_path / "model").write_bytes(fitted.code_)
    fitted.certificate_.save("c.json")
    command = ["verify", "c.json", "--model", "model", "--data"]
    assert Certificate.load("c.json").value == fitted.certificate_.value
    assert [main([*command, "data.npz"]), main(["report", "c.json"])] == [0, 0]
    assert main([*command, "unnamed.npz"]) == 2
    assert "X=X, y=y" in capsys.readouterr().err
    record = json.loads((tmp_path / "c.json").read_text())
    (tmp_path / "c.json").write_text(json.dumps(record | {"bound": record["bound"] - 0.001}))
    assert main([*command, "data.npz"]) == 1


def test_copied_examples_are_refused_unless_vouched_for():
    X, y = draw(500)
    order = np.random.default_rng(0).permutation(1500) % 500
    with pytest.raises(InputError, match=r'copies are not independent.* vouch=\["duplicates"\]'):
        CertifiedLinearClassifier().fit(X[order], y[order])
    vouched = CertifiedLinearClassifier(vouch=["duplicates"]).fit(X[order], y[order])
    assert "vouched:duplicates" in vouched.certificate_.assumptions
    assert CertifiedLinearClassifier().fit(X[:, :3] > 0, y).score(X[:, :3] > 0, y) > 0.8  # repeats by chance


@pytest.mark.parametrize("dtype", [np.float64, np.float32])
def test_a_projection_that_was_fitted_to_the_examples_is_refused(dtype):
    X, _ = draw(300, features=400)
    y = np.random.default_rng(1).random(300) < 0.5
    X -= X.mean(axis=0)
    projected = (X @ np.linalg.lstsq(X, y)[0])[:, None].astype(dtype)
    for features in projected, np.column_stack([X[:, :3] > 0, X[:, :2]]).astype(dtype):
        with pytest.raises(InputError, match=r'leave the scaler out.* vouch=\["centred"\]'):
            CertifiedLinearClassifier().fit(features, y)
    # The labels are coin tosses, so this is the false certificate that the refusal prevents.
    vouched = CertifiedLinearClassifier(vouch=["centred"]).fit(projected, y).certificate_
    assert vouched.value < 0.4 and "vouched:centred" in vouched.assumptions


def test_a_true_mean_of_zero_is_not_taken_for_centring():
    rng = np.random.default_rng(0)
    assert not any(are_centred(rng.normal(size=(50, d))) for d in (1, 2, 9) * 100)
    assert not are_centred(np.array([[1.0], [-1.0]] * 25))


def test_parameters_are_kept_as_scikit_learn_expects(fitted):
    copy = CertifiedLinearClassifier(**fitted.get_params()).set_params(delta=0.001).fit(*draw())
    assert copy.certificate_.delta == 0.001
    assert pickle.loads(pickle.dumps(copy)).score(*draw()) == copy.score(*draw())
    with pytest.raises(InputError, match="no parameter 'C'"):
        copy.set_params(C=1)


def test_a_table_must_keep_its_columns():
    class Table(list):
        columns = ("a", "b")

    X, y = draw(200)
    classifier, swapped = CertifiedLinearClassifier().fit(Table(X[:, :2]), y), Table(X[:, 1::-1])
    swapped.columns = ("b", "a")
    with pytest.raises(InputError, match="same order"):
        classifier.predict(swapped)


@pytest.mark.parametrize(
    ("X", "y", "words"),
    [
        ([[1], [np.nan]], [0, 1], "NaN"),
        ([["red"], ["blue"]], [0, 1], "real numbers"),
        ([[1, 2], [3]], [0, 1], "rows of one length"),
        ([1, 2], [0, 1], "Reshape your data"),
        ([[1j], [2]], [0, 1], "Complex data not supported"),
        ([[], []], [0, 1], r"0 feature\(s\) \(shape=\(2, 0\)\)"),
        (np.zeros((0, 2)), [], r"0 sample\(s\)"),
        ([[1], [2]], None, "y should be a 1d array .* but is None"),
        ([[1], [2]], [0], "one label for each of 2 examples"),
        ([[1], [2]], [0.5, 1], "continuous"),
        ([[1], [2]], [np.nan, 1], "missing"),
        ([[1], [2]], ["a", None], "missing"),
        ([[1], [2]], ["a", float("nan")], "missing"),
        ([[1], [2]], [1, 1], "from 2 to 100 classes, and y has only one class"),
        (np.eye(101), range(101), "from 2 to 100 classes"),
        (sparse.csr_array((2, 2**22 + 1)), [0, 1], "the limit is 4,194,304 features"),
    ],
)
def test_bad_examples_are_named(X, y, words):
    with pytest.raises(InputError, match=words):
        CertifiedLinearClassifier().fit(X, y)


def test_users_of_scikit_learn_can_catch_its_not_fitted_error(monkeypatch):
    errors = types.SimpleNamespace(NotFittedError=type("NotFittedError", (Exception,), {}))
    monkeypatch.setitem(sys.modules, "sklearn.exceptions", errors)
    with pytest.raises(errors.NotFittedError, match="call fit"):
        CertifiedLinearClassifier().predict([[1]])


def test_bad_uses_are_named(fitted):
    with pytest.raises(ValueError, match="not fitted"):
        CertifiedLinearClassifier().predict([[1]])
    with pytest.raises(InputError, match="1 features, but CertifiedLinearClassifier is expecting 12"):
        fitted.predict([[1]])
    numbered, spelled = [0, 2, 0, 0, 0, 0], [0, 2, 2, 0, 0, 0]
    nested_labels = [[1], [0], [ord("[")] * 1_000_000], spelled
    for arrays, fields in ([], []), ([[1], []], numbered), ([[5000], [0]], numbered), nested_labels:
        with pytest.raises(InputError, match="not the file of a linear classifier"):
            CertifiedLinearClassifier.from_code(message.encode(arrays, fields))
