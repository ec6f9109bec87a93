"""Mean losses of many models on one corpus.

A mean needs no loss for each document, only how much weight falls on each distinct window of tokens.
Those weights are found once, so a model costs little more than its forward pass.
"""

from dataclasses import dataclass

import numpy as np

from lemlib import losses
from lemlib.language._windows import window_index
from lemlib.language.documents import Documents, Indices
from lemlib.language.experiments.design import CONTEXT, TOP_K
from lemlib.language.model import Model, comparable


@dataclass(frozen=True)
class Scores:
    """What is measured of one model. Losses in bits follow `ALPHA_GRID`, and errors follow `TOP_K`.

    Attributes:
        sample_bits: The empirical risk in bits per token.
        true_bits: The true risk, which is the mean over all documents.
        sample_errors: The empirical top-k error.
        true_errors: The true top-k error.
        text_bits: The unsmoothed log loss of the whole corpus, summed over its tokens.
    """

    sample_bits: list[float]
    true_bits: list[float]
    sample_errors: list[float]
    true_errors: list[float]
    text_bits: float


class Scorer:
    """Scores models of context `CONTEXT` on `corpus`, and on the documents at the positions `sample`."""

    def __init__(self, corpus: Documents, sample: Indices) -> None:
        self._index = window_index(corpus, CONTEXT)
        at = self._index.window_at
        self._counts = np.bincount(at)
        shares = np.bincount(sample, minlength=len(corpus)) / len(sample), 1 / len(corpus)
        self._in_sample, self._in_corpus = (
            np.bincount(at, np.repeat(share / corpus.lengths, corpus.lengths)) for share in shares
        )

    def __call__(self, model: Model) -> Scores:
        chances_by_batch, errors_by_batch = [], []
        for contexts, rows, targets in self._index.batches():
            table = model.probabilities(contexts)
            chances_by_batch.append(own := table[rows, targets])
            # As in `scoring.top_k_error`, a token is wrong unless it is likelier than the one in place k + 1.
            to_beat = np.sort(comparable(table))[:, [-k - 1 for k in TOP_K]].T
            errors_by_batch.append(comparable(own) <= to_beat.take(rows, axis=1))
        chances, errors = np.concatenate(chances_by_batch), np.hstack(errors_by_batch)
        bits = np.array([losses.smoothed_bits(chances, model.alphabet.size, a) for a in losses.ALPHA_GRID])
        return Scores(
            sample_bits=(bits @ self._in_sample).tolist(),
            true_bits=(bits @ self._in_corpus).tolist(),
            sample_errors=(errors @ self._in_sample).tolist(),
            true_errors=(errors @ self._in_corpus).tolist(),
            text_bits=float(losses.token_bits(chances) @ self._counts),
        )
