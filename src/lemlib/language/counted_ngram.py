"""The textbook n-gram: relative frequencies, with nothing pruned or smoothed."""

from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np

from lemlib import checks
from lemlib.language.documents import Documents, Indices
from lemlib.language.model import Floats, Model, Vocabulary

MAX_ORDER = 7  # so that an n-gram of either alphabet fits one 64-bit key
_BLOCK = 1 << 23  # tokens counted at a time, so that memory follows the distinct n-grams


@dataclass(frozen=True, eq=False)
class CountedNgram(Model):
    """How often each n-gram occurred. After a context that never occurred, it guesses uniformly."""

    vocabulary: Vocabulary
    order: int
    keys: Indices = field(repr=False)  # the n-grams as numbers in base V, ascending
    counts: Indices = field(repr=False)

    @property
    def context(self) -> int:
        return self.order - 1

    @property
    def description(self) -> str:
        return f"{self.order}-gram of {len(self.counts):,} counts"

    def shortened(self, order: int) -> Self:
        """The counts that the same text gives at an order that is no higher."""
        checks.within("the order", checks.count("the order", order), 1, self.order)
        keys, counts = merged(self.keys % self.alphabet.size**order, self.counts)
        return replace(self, order=order, keys=keys, counts=counts)

    def class_probabilities(self, contexts: Indices) -> Floats:
        size = self.alphabet.size
        lowest = window_keys(contexts, size) * size
        starts, stops = np.searchsorted(self.keys, [lowest, lowest + size])
        found = stops - starts
        rows = np.repeat(np.arange(len(contexts)), found)
        places = np.arange(len(rows)) + (stops - np.cumsum(found))[rows]
        table = np.zeros((len(contexts), size))
        table[rows, self.keys[places] % size] = self.counts[places]
        table[found == 0] = 1
        return np.asarray(table / table.sum(axis=1, keepdims=True))


def window_keys(rows: np.ndarray, size: int) -> Indices:
    """Each row of tokens as one number in base `size`."""
    keys = np.zeros(len(rows), np.int64)
    for column in rows.T:
        keys *= size
        keys += column
    return keys


def merged(keys: Indices, counts: Indices) -> tuple[Indices, Indices]:
    """The distinct keys, ascending, and the sum of the counts of each. Sorted runs merge quickest."""
    order = np.argsort(keys, kind="stable")
    keys = keys[order]
    starts = np.flatnonzero(np.diff(keys, prepend=-1))
    return keys[starts], np.add.reduceat(counts[order], starts)


def count_ngram(documents: Documents, order: int) -> CountedNgram:
    """Count every run of `order` tokens: 1 is the unigram, 2 the bigram.

    >>> from lemlib.language.generation import generate
    >>> generate(count_ngram(Documents.from_texts(["cat", "cat", "cow"]), 2), "c")
    'at'
    """
    order = checks.count("the order", order)
    checks.within("the order", order, 1, MAX_ORDER)
    keys = counts = np.zeros(0, np.int64)
    for windows in documents.window_blocks(order - 1, _BLOCK):
        more, often = np.unique(window_keys(windows, documents.alphabet.size), return_counts=True)
        keys, counts = merged(np.concatenate([keys, more]), np.concatenate([counts, often]))
    return CountedNgram(Vocabulary.whole(documents.alphabet), order, keys, counts)
