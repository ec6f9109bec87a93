"""Losses of any model on documents.

Most models see a fixed number of tokens, and text repeats itself, so each distinct context goes through
the model once. A recurrent network reads many documents side by side instead.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

import numpy as np

from lemlib import checks, losses
from lemlib.language._windows import WindowIndex, window_index
from lemlib.language.documents import Documents, Indices, Tokens
from lemlib.language.ladder import LEAST_LOG2, Ladder
from lemlib.language.model import Floats, Model, comparable
from lemlib.language.network import Reader

_DOCUMENTS = 512  # averaged or read at a time, so that the arrays stay in the processor's cache

# From rows of class probabilities, and for each case its row and its token, to a value for each case.
# In its place, None stands for the token's probability, which a model may find without filling the rows.
_Measure = Callable[[Floats, Indices, Tokens], Floats]


def _check(model: Model, documents: Documents) -> None:
    if not isinstance(documents, Documents):
        raise checks.InputError(
            f"expected Documents, not {type(documents).__name__}: use Documents.from_texts"
        )
    if model.alphabet != documents.alphabet:
        raise checks.InputError(
            f"the model reads the {model.alphabet.name} alphabet, "
            f"but the documents are in the {documents.alphabet.name} alphabet"
        )


def _per_window(model: Model, index: WindowIndex, measure: _Measure | None) -> Floats:
    if measure is None:
        return np.concatenate([model.token_probabilities(*batch) for batch in index.batches()])
    classes = model.vocabulary.classes
    return np.concatenate(
        [
            measure(model.class_probabilities(classes[contexts]), rows, targets)
            for contexts, rows, targets in index.batches()
        ]
    )


def _document_means(documents: Documents, index: WindowIndex, per_window: Floats) -> Floats:
    """What `documents.means` gives, without holding a value for every token at once."""
    sums = np.empty(len(documents))
    for first in range(0, len(documents), _DOCUMENTS):
        offsets = documents.offsets[first : first + _DOCUMENTS + 1]
        values = per_window.take(index.window_at[offsets[0] : offsets[-1]])
        np.add.reduceat(values, offsets[:-1] - offsets[0], out=sums[first : first + _DOCUMENTS])
    return sums / documents.lengths


def _side_by_side(
    model: Model, documents: Documents, measure: _Measure | None
) -> Iterator[tuple[Indices, Floats]]:
    """Some documents of similar length, and a recurrent network's values at their tokens, end to end."""
    measure = measure or model.vocabulary.pick
    order = np.argsort(-documents.lengths, kind="stable")
    for first in range(0, len(order), _DOCUMENTS):
        chosen = order[first : first + _DOCUMENTS]
        batch = documents.take(chosen)
        values, rows = np.empty(len(batch.tokens)), np.arange(len(chosen))
        positions, last = batch.offsets[:-1], batch.offsets[1:] - 1
        reader = Reader(model, len(chosen))
        while len(positions):
            tokens = batch.tokens[positions]
            values[positions] = measure(reader.predict(), rows[: len(tokens)], tokens)
            unfinished = np.count_nonzero(positions < last[: len(tokens)])
            reader.read(model.vocabulary.classes[tokens[:unfinished]])
            positions = positions[:unfinished] + 1
        yield chosen, values


def _means(
    model: Model, documents: Documents, measure: _Measure | None, *transforms: Callable[[Floats], Floats]
) -> Floats:
    """For each transform of the measure, a row of its means over each document."""
    _check(model, documents)
    if isinstance(model, Ladder) and measure is None:
        probabilities = np.exp2(_mixed_log2_probabilities(model, documents))
        return np.array([documents.means(each(probabilities)) for each in transforms])
    if model.context is not None:
        index = window_index(documents, model.context)
        measured = _per_window(model, index, measure)
        return np.array([_document_means(documents, index, each(measured)) for each in transforms])
    lengths, sums = documents.lengths, np.empty((len(transforms), len(documents)))
    for chosen, measured in _side_by_side(model, documents, measure):
        starts = np.cumsum(lengths[chosen]) - lengths[chosen]
        sums[:, chosen] = [np.add.reduceat(each(measured), starts) for each in transforms]
    return sums / lengths


def _mixed_log2_probabilities(ladder: Ladder, documents: Documents) -> Floats:
    """A token's probability in a mixture: that of the document up to it, over that up to the token before."""
    starts, up_to = documents.offsets[:-1], np.full(len(documents.tokens), -np.inf)
    for rung, weight in zip(ladder.rungs, ladder.weights, strict=True):
        logs = np.maximum(token_log2_probabilities(rung, documents), LEAST_LOG2)
        logs[starts[1:]] -= np.add.reduceat(logs, starts)[:-1]  # so the running sum starts each document anew
        np.logaddexp2(up_to, np.cumsum(logs, out=logs) + np.log2(weight), out=up_to)
    mixed = np.diff(up_to, prepend=0)
    mixed[starts] = up_to[starts]
    return np.asarray(np.minimum(mixed, 0))


def token_log2_probabilities(model: Model, documents: Documents) -> Floats:
    """The unsmoothed log2 probability of every token, in the order of `documents.tokens`."""
    _check(model, documents)
    if isinstance(model, Ladder):
        return _mixed_log2_probabilities(model, documents)
    if model.context is not None:
        index = window_index(documents, model.context)
        logs = -losses.token_bits(_per_window(model, index, None))
        return np.asarray(logs[index.window_at])
    result = np.empty(len(documents.tokens))
    for chosen, values in _side_by_side(model, documents, None):
        result[documents.positions(chosen)] = -losses.token_bits(values)
    return result


def document_log2_probabilities(model: Model, documents: Documents) -> Floats:
    """The unsmoothed log2 probability of each whole document, end mark included. A floor needs no more."""
    return np.asarray(-_means(model, documents, None, losses.token_bits)[0] * documents.lengths)


def bits_per_token(model: Model, documents: Documents, alpha: float | Sequence[float]) -> Floats:
    """Each document's mean log loss in bits, after smoothing with `alpha`.

    Several α give one row each, from a single pass through the model.

    >>> from lemlib.language.counted_ngram import count_ngram
    >>> from lemlib.language.documents import Documents
    >>> documents = Documents.from_texts(["ab", "ac"])
    >>> bits_per_token(count_ngram(documents, 2), documents, alpha=1e-9).round(4).tolist()
    [0.3333, 0.3333]
    """
    alphas = [checks.open_probability("alpha", value) for value in np.atleast_1d(alpha)]
    smoothings = [
        partial(losses.smoothed_bits, vocab_size=model.alphabet.size, alpha=each) for each in alphas
    ]
    means = _means(model, documents, None, *smoothings)
    return means if np.ndim(alpha) else np.asarray(means[0])


def top_k_error(model: Model, documents: Documents, k: int = 1) -> Floats:
    """Each document's share of tokens outside the model's k likeliest. Ties count against the model."""

    def error(table: Floats, rows: Indices, tokens: Tokens) -> Floats:
        return losses.top_k_error(comparable(model.vocabulary.share_out(table))[rows], tokens, k)

    return np.asarray(_means(model, documents, error, np.asarray)[0])
