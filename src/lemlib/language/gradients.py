"""Two models with gradients worked out by hand, for `optimizers`. Losses are in nats."""

import math
from dataclasses import dataclass

import numpy as np
from scipy.special import log_softmax, softmax

from lemlib import checks
from lemlib.language.architectures import MLP, count_entries
from lemlib.language.documents import Documents, Tokens
from lemlib.language.gpt2 import linear
from lemlib.language.model import Floats


@dataclass(frozen=True, eq=False)
class LogitTable:
    """A bigram model with one logit for each pair of tokens, scored on text with these `pair_shares`."""

    pairs: Floats

    def loss(self, theta: Floats) -> float:
        """The mean of -ln q over the text's tokens."""
        return -float(np.sum(self.pairs * log_softmax(theta, axis=1)))

    def gradient(self, theta: Floats) -> Floats:
        """The slope of `loss` along each logit: the pair's predicted share minus its real one."""
        return np.asarray(self.pairs.sum(axis=1, keepdims=True) * softmax(theta, axis=1) - self.pairs)


@dataclass(frozen=True)
class FlatMLP:
    """An `MLP` over `vocab_size` tokens, with all its weights in one flat array.

    A row of `windows` is a context followed by the token to predict.
    """

    architecture: MLP
    vocab_size: int

    def start(self, rng: np.random.Generator) -> Floats:
        """Small random weights."""
        return rng.normal(0, 0.1, count_entries(self.architecture.shapes(self.vocab_size)))

    def batch(self, documents: Documents, size: int, rng: np.random.Generator) -> Tokens:
        """`size` independent windows, whose expected loss is the mean loss of a document."""
        positions = documents.draw_positions(checks.count("the batch size", size), rng)
        return documents.windows(positions, self.architecture.context)

    def loss(self, theta: Floats, windows: Tokens) -> float:
        """The mean of -ln q over the windows."""
        logits = self.architecture.logits(np, self._weights(theta), windows[:, :-1])
        return -float(log_softmax(logits, axis=1)[np.arange(len(windows)), windows[:, -1]].mean())

    def gradient(self, theta: Floats, windows: Tokens) -> Floats:
        """The slope of `loss` along each weight, by backpropagation."""
        weights, contexts, count = self._weights(theta), windows[:, :-1], len(windows)
        inputs = weights["embedding"][contexts].reshape(count, -1)
        hidden = np.maximum(linear(weights, "hidden", inputs), 0)

        by_logits = softmax(linear(weights, "head", hidden), axis=1)
        by_logits[np.arange(count), windows[:, -1]] -= 1
        by_hidden = by_logits @ weights["head.weight"].T * (hidden > 0)
        by_inputs = by_hidden @ weights["hidden.weight"].T

        gradient = np.zeros_like(theta)
        slopes = self._weights(gradient)
        np.add.at(slopes["embedding"], contexts, by_inputs.reshape(*contexts.shape, -1))
        for layer, entering, by_leaving in (("hidden", inputs, by_hidden), ("head", hidden, by_logits)):
            slopes[f"{layer}.weight"][:] = entering.T @ by_leaving
            slopes[f"{layer}.bias"][:] = by_leaving.sum(axis=0)
        return gradient / count

    def _weights(self, theta: Floats) -> dict[str, Floats]:
        """Named views into `theta`."""
        weights, stop = {}, 0
        for name, shape in self.architecture.shapes(self.vocab_size).items():
            first, stop = stop, stop + math.prod(shape)
            weights[name] = theta[first:stop].reshape(shape)
        return weights
