"""What every language model here has in common."""

from abc import ABC, abstractmethod
from collections.abc import Generator
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray

from lemlib.language.documents import Alphabet, Indices, Tokens

Floats = NDArray[np.float64]

MAX_CONTEXT = 16


@dataclass(frozen=True)
class Vocabulary:
    """The tokens that a model tells apart. The rest share one last class, and its probability equally.

    A rare token is not worth the bits of its own weights, and smoothing gives it some probability anyway.
    """

    alphabet: Alphabet
    kept: tuple[int, ...]

    @classmethod
    def whole(cls, alphabet: Alphabet) -> Self:
        """Every token in a class of its own."""
        return cls(alphabet, tuple(range(alphabet.size)))

    @classmethod
    def common(cls, alphabet: Alphabet, tokens: Tokens, least_share: float) -> Self:
        """Keep the tokens that make up at least `least_share` of `tokens`."""
        shares = np.bincount(tokens, minlength=alphabet.size) / len(tokens)
        return cls(alphabet, tuple(np.flatnonzero(shares >= least_share).tolist()))

    @property
    def size(self) -> int:
        """The number of classes."""
        return min(len(self.kept) + 1, self.alphabet.size)

    @cached_property
    def classes(self) -> Indices:
        """The class of each token."""
        classes = np.full(self.alphabet.size, len(self.kept))
        classes[list(self.kept)] = np.arange(len(self.kept))
        return classes

    @cached_property
    def members(self) -> Indices:
        """The number of tokens in each class."""
        return np.bincount(self.classes)

    def pick(self, class_probabilities: Floats, rows: Indices, tokens: Tokens) -> Floats:
        """The probability of each token, in its row of the classes' probabilities."""
        classes = self.classes[tokens]
        return np.asarray(class_probabilities[rows, classes] / self.members[classes])

    def share_out(self, class_probabilities: Floats) -> Floats:
        """From rows of the classes' probabilities to rows of the V tokens'."""
        shared: Floats = class_probabilities / self.members
        return shared.take(self.classes, axis=1)  # unlike indexing, this keeps each row contiguous


class Model(ABC):
    """A distribution of the next token, given the tokens before it in its document."""

    vocabulary: Vocabulary

    @property
    def alphabet(self) -> Alphabet:
        """The tokens that the model reads and predicts."""
        return self.vocabulary.alphabet

    @property
    @abstractmethod
    def context(self) -> int | None:
        """How many tokens the model looks back, or None if it reads the whole document."""

    @property
    @abstractmethod
    def description(self) -> str:
        """The kind of model and its size, in a few words."""

    @abstractmethod
    def class_probabilities(self, contexts: Indices) -> Floats:
        """From rows of `context` classes, oldest first, to rows of probabilities of the next class.

        A model with no `context` takes each row to be all of its document so far.
        """

    def probabilities(self, contexts: Tokens) -> Floats:
        """From rows of `context` tokens, oldest first, to rows of V probabilities of the next token."""
        return self.vocabulary.share_out(self.class_probabilities(self.vocabulary.classes[contexts]))

    def token_probabilities(self, contexts: Tokens, rows: Indices, tokens: Tokens) -> Floats:
        """The probability of each token after its row of `contexts`. A model may know a shorter way."""
        table = self.class_probabilities(self.vocabulary.classes[contexts])
        return self.vocabulary.pick(table, rows, tokens)

    def follow(self) -> Generator[Floats, int, None]:
        """Yield the V probabilities of a document's first token, and of the next after each token sent."""
        window = np.full((1, self.context or 0), self.alphabet.end, np.uint16)
        while True:
            token = yield self.probabilities(window)[0]
            window = np.append(window, [[np.uint16(token)]], axis=1)[:, 1:]

    def comparable_probabilities(self, contexts: Tokens) -> NDArray[np.float32]:
        """`probabilities`, made `comparable`."""
        return comparable(self.probabilities(contexts))


def comparable(probabilities: Floats) -> NDArray[np.float32]:
    """Probabilities with fewer digits, for ranking tokens alike on every machine.

    Quantized weights make exact ties, which rounding error would otherwise break.
    """
    return probabilities.astype(np.float32)
