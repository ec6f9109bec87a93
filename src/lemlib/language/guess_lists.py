"""Guessing the next token from a list of rules: an infinite hypothesis space with a simple prior.

An example is a *triple*: two tokens and the one that follows them. The loss is 1 for a wrong guess.
"""

import math
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from lemlib import checks
from lemlib.language.counted_ngram import count_ngram
from lemlib.language.documents import Alphabet, Documents

Integers = NDArray[np.int64]


@dataclass(frozen=True, eq=False)
class Triples:
    """Distinct triples, one a row, and how often each occurs. It serves as a population or as a sample."""

    alphabet: Alphabet
    rows: Integers
    counts: Integers

    @classmethod
    def of(cls, documents: Documents) -> Self:
        """One triple for every token of `documents`. End marks stand in before a document's start."""
        counted = count_ngram(documents, 3)
        rows = np.column_stack(np.unravel_index(counted.keys, (documents.alphabet.size,) * 3))
        return cls(documents.alphabet, rows, counted.counts)

    def __len__(self) -> int:
        return int(self.counts.sum())

    def draw(self, m: int, rng: np.random.Generator) -> Self:
        """`m` i.i.d. examples, with every occurrence of a triple equally likely."""
        tickets = rng.integers(len(self), size=checks.count("m", m))
        drawn, counts = np.unique(np.searchsorted(self.counts.cumsum(), tickets, "right"), return_counts=True)
        return replace(self, rows=self.rows[drawn], counts=counts)

    def token_counts(self) -> Integers:
        """How often each token of the alphabet is the one to be guessed."""
        return np.bincount(self.rows[:, 2], self.counts, self.alphabet.size).astype(np.int64)


@dataclass(frozen=True, eq=False)
class GuessList:
    """Each rule (x, y, z) says "after x y, guess z". The first that applies is used, or else `default`.

    >>> from lemlib.language.documents import ASCII
    >>> triples = Triples.of(Documents.from_texts(["aaab", "aaa"], ASCII))
    >>> round(learn(triples).first(0).error(triples), 3)
    0.333
    """

    alphabet: Alphabet
    default: int
    rules: Integers

    @classmethod
    def from_symbols(cls, symbols: ArrayLike, alphabet: Alphabet) -> Self:
        """The list whose `symbols` these are."""
        tokens = np.asarray(symbols, np.int64)
        if tokens.size % 3 != 1 or tokens.min() < 0 or tokens.max() >= alphabet.size:
            raise checks.InputError("a guess list is one token of the alphabet, then three for each rule")
        return cls(alphabet, int(tokens[0]), tokens[1:].reshape(-1, 3))

    def __len__(self) -> int:
        return len(self.rules)

    @property
    def symbols(self) -> list[int]:
        """The default token, followed by the tokens of the rules in order."""
        return [self.default, *self.rules.ravel().tolist()]

    @property
    def prior_bits(self) -> float:
        """log2(1/P(h)), where P draws tokens uniformly and tosses a coin for "one more rule" or "stop"."""
        return (3 * len(self) + 1) * math.log2(self.alphabet.size) + len(self) + 1

    def first(self, count: int) -> Self:
        """The same list, cut after `count` rules."""
        return replace(self, rules=self.rules[: checks.count("the number of rules", count, minimum=0)])

    def error(self, triples: Triples) -> float:
        """The share of `triples` whose last token is guessed wrongly."""
        guesses = np.full((self.alphabet.size,) * 2, self.default)
        _, earliest = np.unique(self.rules[:, 0] * self.alphabet.size + self.rules[:, 1], return_index=True)
        x, y, z = self.rules[earliest].T
        guesses[x, y] = z
        x, y, z = triples.rows.T
        return int(triples.counts[guesses[x, y] != z].sum()) / len(triples)


def learn(sample: Triples) -> GuessList:
    """A list with the least error on `sample`. The rules that mend the most mistakes come first."""
    size = sample.alphabet.size
    default = int(sample.token_counts().argmax())
    pairs, pair_of_row = np.unique(sample.rows[:, 0] * size + sample.rows[:, 1], return_inverse=True)
    followers = np.zeros((len(pairs), size), np.int64)
    followers[pair_of_row, sample.rows[:, 2]] = sample.counts
    mended = followers.max(axis=1) - followers[:, default]
    order = np.argsort(-mended, kind="stable")[: np.count_nonzero(mended)]
    rules = np.column_stack([*np.divmod(pairs, size), followers.argmax(axis=1)])
    return GuessList(sample.alphabet, default, rules[order])
