"""How training text reaches a network. Either way a token has its weight in the risk, which is 1/L."""

from contextlib import suppress

import numpy as np

from lemlib.language.architectures import Recurrent, Windowed
from lemlib.language.documents import Documents
from lemlib.language.gpt2 import Array, Weights, linear
from lemlib.language.hints import Hints, HintTables, Place

# As in `_descent`, which alone imports this.
with suppress(ModuleNotFoundError):
    import jax
    import jax.numpy as jnp

_UNROLLED = 16  # tokens that a recurrent network's gradient reaches back
_REFILL = 16  # documents added to a stream at a time


class Windows:
    """Batches for a network with a fixed context: each row is a token and those before it."""

    memory = None

    def __init__(self, architecture: Windowed, documents: Documents, classes: Array, batch: int) -> None:
        self.architecture, self.documents, self.classes, self.batch = architecture, documents, classes, batch

    def draw(self, steps: int, rng: np.random.Generator) -> Array:
        """The next `steps` batches."""
        positions = self.documents.draw_positions(steps * self.batch, rng)
        windows = self.documents.windows(positions, self.architecture.context)
        return self.classes[windows].reshape(steps, self.batch, -1)

    def predict(self, weights: Weights, memory: Array, batch: Array) -> tuple[Array, Array, Array]:
        """One batch's logits and targets, and the memory for the next."""
        return self.architecture.logits(jnp, weights, batch[:, :-1]), batch[:, -1], memory


class Streams:
    """Batches for a recurrent network: several streams of documents, each read on from where it stopped."""

    def __init__(self, architecture: Recurrent, documents: Documents, classes: Array, batch: int) -> None:
        self.architecture, self.documents, self.classes = architecture, documents, classes
        streams = max(1, batch // _UNROLLED)
        self.memory: Array = np.zeros((streams, architecture.hidden), np.float32)
        self.waiting = [np.array([documents.alphabet.end], np.uint16)] * streams
        # Drawing documents in proportion to 1/L lets all the tokens of a stream count alike.
        self.cumulative = np.cumsum(1 / documents.lengths)

    def draw(self, steps: int, rng: np.random.Generator) -> Array:
        """The next `steps` batches."""
        needed, rows = steps * _UNROLLED, []
        for stream, tokens in enumerate(self.waiting):
            while len(tokens) <= needed:
                chosen = np.searchsorted(self.cumulative, rng.random(_REFILL) * self.cumulative[-1])
                tokens = np.concatenate([tokens, self.documents.take(chosen).tokens])
            rows.append(tokens[: needed + 1])
            self.waiting[stream] = tokens[needed:]
        text = np.stack(rows, axis=1)  # (time, streams)
        parts = self.classes[text[:-1]], self.classes[text[1:]], text[:-1] != self.documents.alphabet.end
        return tuple(part.reshape(steps, _UNROLLED, -1) for part in parts)

    def predict(self, weights: Weights, memory: Array, batch: Array) -> tuple[Array, Array, Array]:
        """One batch's logits and targets, and the states for the next."""
        memory, states = self._read(weights, memory, batch)
        return self.architecture.logits(weights, states), batch[1].ravel(), memory

    def _read(self, weights: Weights, memory: Array, batch: Array, more_pushes: Array = 0) -> Array:
        """The last states, and the state after each token of the batch."""
        read, _, continuing = batch

        def advance(state: Array, inputs: tuple[Array, Array, Array]) -> tuple[Array, Array]:
            kept, gates, pushes = inputs
            state = self.architecture.advance(jnp, weights, state * kept[:, None], gates, pushes)
            return state, state

        # A product with one-hot rows has a much faster gradient than a look-up.
        tables = self.architecture.inputs(jnp, weights)
        gates, pushes = (jax.nn.one_hot(read, len(table)) @ table for table in tables)
        memory, states = jax.lax.scan(advance, memory, (continuing, gates, pushes + more_pushes))
        return memory, states.reshape(read.size, -1)


class HintedStreams(Streams):
    """Streams for a network that takes hints. They are shared out evenly among the word lists."""

    def __init__(
        self, architecture: Recurrent, documents: Documents, classes: Array, batch: int, tables: HintTables
    ) -> None:
        super().__init__(architecture, documents, classes, batch)
        self.memory = self.memory, tables.start(len(self.memory))
        self.tables = jax.device_put(tables)

    def predict(self, weights: Weights, memory: Array, batch: Array) -> tuple[Array, Array, Array]:
        """One batch's logits and targets, and the states and places for the next."""

        def advance(place: Place, classes: Array) -> tuple[Place, Hints]:
            place = self.tables.advance(jnp, place, classes)
            return place, self.tables.hints(jnp, place)

        place, hints = jax.lax.scan(advance, memory[1], batch[0])
        last, states = self._read(weights, memory[0], batch, hints.summaries @ weights["summary.weight"])
        flat = Hints(*map(jnp.concatenate, hints))
        suggested = self.tables.logits(jnp, flat, linear(weights, "trust", states))
        return self.architecture.logits(weights, states) + suggested, batch[1].ravel(), (last, place)
