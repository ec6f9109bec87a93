"""Quantization-aware gradient descent in JAX. Only `training` imports this, and only when it trains.

Training has two phases. In the first, each stored number is jittered by about its rounding error, so
the network learns to bear rounding and each tensor learns its step. In the second the steps are fixed
and the numbers lock onto the grid, nearest first, while those still free make up for them.
A recipe that is not `quantization_aware` skips both, and its numbers are rounded once, at the end.
"""

from collections.abc import Callable, Sequence
from contextlib import suppress
from types import ModuleType
from typing import NamedTuple

import numpy as np

from lemlib.language._batches import HintedStreams, Streams, Windows
from lemlib.language.architectures import Recurrent, count_entries
from lemlib.language.documents import Documents
from lemlib.language.gpt2 import Array
from lemlib.language.hints import HintTables
from lemlib.language.model import Vocabulary
from lemlib.language.network import STEP_EXPONENTS, STEPS_PER_OCTAVE, QuantizedTensor
from lemlib.language.parameterizations import Parameterization
from lemlib.language.recipes import Recipe
from lemlib.language.rounding import round_at, round_tensor
from lemlib.language.word_lists import WordList

# Tools that walk the package import this without JAX too. `train_network` checks for it before any use.
with suppress(ModuleNotFoundError):
    import jax
    import jax.numpy as jnp

_ROUND = 250  # steps in one compiled call; the last call gets as many batches, or it would be compiled again
_LOCKING_STARTS, _LOCKING_ENDS = 0.7, 0.98  # as shares of all steps
_PENALTY_RAMP = 0.05  # a full penalty from the start would prune weights before they have found a use
_LEAST_SPIKE = 1.0  # bits; without it a dense tensor feels no pull towards 0 and stays dense
_JITTER_GROWTH = 1.5


class _Trained(NamedTuple):
    values: Array  # every stored number, flat
    log_steps: Array  # one a tensor, in octaves
    code: Array  # two numbers a tensor, which shape its distribution of integers


class _State(NamedTuple):
    trained: _Trained
    momentum: _Trained
    power: _Trained
    locked: Array
    memory: Array  # what a recurrent network carries from one batch to the next


class _Descent:
    def __init__(
        self, recipe: Recipe, vocabulary: Vocabulary, layout: Parameterization, feed: Windows | Streams
    ) -> None:
        self.recipe, self.vocabulary, self.layout, self.feed = recipe, vocabulary, layout, feed
        self.start = layout.start()
        self.sizes = [tensor.size for tensor in self.start.values()]
        self.largest = (recipe.levels - 1) // 2
        # A step in a subspace is spread over many weights, so it has to be longer.
        self.reach = (count_entries(layout.adapted_shapes) / sum(self.sizes)) ** 0.5

    def first_state(self) -> _State:
        values = np.concatenate([tensor.ravel() for tensor in self.start.values()])
        log_steps = np.full(len(self.sizes), np.log2(self.reach) - 2)
        trained = _Trained(values, log_steps, np.zeros((2, len(self.sizes))))
        zeros = jax.tree.map(np.zeros_like, trained)
        return _State(trained, zeros, zeros, np.zeros(len(values), bool), self.feed.memory)

    def tensors(self, xp: ModuleType, flat: Array) -> dict[str, Array]:
        pieces = xp.split(flat, np.cumsum(self.sizes)[:-1])
        return {
            name: piece.reshape(self.start[name].shape)
            for name, piece in zip(self.start, pieces, strict=True)
        }

    def spread(self, per_tensor: Array) -> Array:
        return jnp.concatenate([jnp.full(size, per_tensor[index]) for index, size in enumerate(self.sizes)])

    def code_length(self, code: Array, magnitudes: Array) -> Array:
        """Bits under a spike at 0 with geometric tails, joined by straight lines between integers."""
        spike, slope = jax.nn.softplus(code)  # the extra bits for not being 0, and for each unit of magnitude
        spike = spike + _LEAST_SPIKE
        zero = jnp.log2(1 + 2 * 2**-spike / (2**slope - 1))
        nonzero = jnp.minimum(magnitudes, 1)
        return jnp.sum(self.spread(zero) + nonzero * self.spread(spike) + magnitudes * self.spread(slope))

    def objective(
        self, trained: _Trained, memory: Array, batch: Array, jitter: Array, done: Array
    ) -> tuple[Array, Array]:
        steps = self.spread(2**trained.log_steps)
        units = jnp.clip(trained.values / steps, -self.largest, self.largest)
        # Pruned numbers are exactly 0 in the end, so the jitter fades out near 0. It fades as a square
        # root: were it linear, a huge step would shrink the code length and cost nothing.
        jitter = jitter * (
            jnp.sqrt(jnp.minimum(_JITTER_GROWTH * jnp.abs(units) + 1e-3, 1)) if self.recipe.price else 1
        )
        stored = (units + jitter) * steps if self.recipe.quantization_aware else trained.values
        weights = self.layout.weights(self.tensors(jnp, stored))
        logits, targets, memory = self.feed.predict(weights, memory, batch)
        shares = jax.nn.one_hot(targets, self.vocabulary.size) / self.vocabulary.members
        probabilities = jnp.sum(jax.nn.softmax(logits) * shares, axis=1)
        alpha = self.recipe.alpha
        loss = -jnp.log2((1 - alpha) * probabilities + alpha / self.vocabulary.alphabet.size).mean()
        price = self.recipe.price * jnp.minimum(done / _PENALTY_RAMP, 1)
        return loss + price * self.code_length(trained.code, jnp.abs(units)), memory

    def run_round(self, state: _State, batches: Array, jitter: Array, first: Array) -> _State:
        """Take a step on each batch, or on as many as training has left. `first` steps are done."""

        def step(place: Array, state: _State) -> _State:
            batch = jax.tree.map(lambda part: part[place], batches)
            return self.step(state, batch, jitter[place], first + place + 1)

        last: _State = jax.lax.fori_loop(0, jnp.minimum(_ROUND, self.recipe.steps - first), step, state)
        return last

    def step(self, state: _State, batch: Array, jitter: Array, count: Array) -> _State:
        done = count / self.recipe.steps
        locking = done > _LOCKING_STARTS
        gradient, memory = jax.grad(self.objective, has_aux=True)(
            state.trained, state.memory, batch, jitter * ~state.locked, done
        )

        # Adam, with a short warm-up and a linear decay.
        momentum = jax.tree.map(lambda old, new: 0.9 * old + 0.1 * new, state.momentum, gradient)
        power = jax.tree.map(lambda old, new: 0.99 * old + 0.01 * new**2, state.power, gradient)
        rate = self.recipe.learning_rate * jnp.minimum(count / 200, 1.02 - done)
        move = jax.tree.map(lambda mean, square: rate * mean / (jnp.sqrt(square) + 1e-9), momentum, power)

        values = state.trained.values - self.reach * move.values * ~state.locked
        if not self.recipe.quantization_aware:
            return _State(state.trained._replace(values=values), momentum, power, state.locked, memory)

        log_steps = state.trained.log_steps
        log_steps = jnp.where(locking, _exponents(log_steps) / STEPS_PER_OCTAVE, log_steps - move.log_steps)
        steps = self.spread(2**log_steps)
        units = jnp.clip(values / steps, -self.largest - 0.49, self.largest + 0.49)
        pull = (done - _LOCKING_STARTS) / (_LOCKING_ENDS - _LOCKING_STARTS)
        locked = state.locked | (jnp.abs(units - jnp.round(units)) < 0.5 * pull)
        values = jnp.where(locked, jnp.round(units), units) * steps
        trained = _Trained(values, log_steps, state.trained.code - move.code)
        return _State(trained, momentum, power, locked, memory)

    def quantized(self, trained: _Trained) -> dict[str, QuantizedTensor]:
        exact = self.tensors(np, np.asarray(trained.values)).items()
        if not self.recipe.quantization_aware:
            return {name: round_tensor(values, self.recipe.levels) for name, values in exact}
        exponents = _exponents(np.asarray(trained.log_steps)).astype(int).tolist()
        return {
            name: round_at(values, self.recipe.levels, exponent)
            for (name, values), exponent in zip(exact, exponents, strict=True)
        }


def _exponents(log_steps: Array) -> Array:
    return (log_steps * STEPS_PER_OCTAVE).round().clip(STEP_EXPONENTS[0], STEP_EXPONENTS[-1])


def descend(
    documents: Documents,
    recipe: Recipe,
    vocabulary: Vocabulary,
    layout: Parameterization,
    word_lists: Sequence[WordList],
    rng: np.random.Generator,
    progress: Callable[[float], None] | None,
) -> dict[str, QuantizedTensor]:
    """Minimise the smoothed bits per token plus the price of the code, and return the stored tensors."""
    shared = documents, vocabulary.classes.astype(np.int32), recipe.batch
    architecture = recipe.architecture
    feed: Windows | Streams
    if not isinstance(architecture, Recurrent):
        feed = Windows(architecture, *shared)
    elif word_lists:
        feed = HintedStreams(architecture, *shared, HintTables.of(vocabulary, word_lists))
    else:
        feed = Streams(architecture, *shared)
    descent = _Descent(recipe, vocabulary, layout, feed)
    run_round, state = jax.jit(descent.run_round), descent.first_state()
    for first in range(0, recipe.steps, _ROUND):
        batches = feed.draw(_ROUND, rng)
        jitter = rng.random((_ROUND, len(state.locked)), np.float32) - 0.5
        state = run_round(state, batches, jitter, first)
        state.locked.block_until_ready()  # or progress, and the batches in memory, would run ahead
        if progress:
            progress(min((first + _ROUND) / recipe.steps, 1))
    return descent.quantized(state.trained)
