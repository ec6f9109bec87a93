"""Alphabets, and documents held as one flat array of tokens."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any, Self

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import ArrayLike, NDArray

from lemlib import checks
from lemlib.checks import InputError

Tokens = NDArray[np.uint16]
Indices = NDArray[np.int64]


@dataclass(frozen=True)
class Alphabet:
    """A run of `size - 1` byte values from `first_byte` on, and then the end mark."""

    name: str
    first_byte: int
    size: int

    @property
    def end(self) -> int:
        """The token that closes a document, and that stands for whatever precedes its start."""
        return self.size - 1

    @property
    def unit(self) -> str:
        """The unit of a log loss on these tokens."""
        return "bits per byte" if self == BYTES else "bits per character"

    def encode(self, text: str | bytes) -> Tokens:
        """The tokens of `text`, with no end mark."""
        raw = np.frombuffer(_as_bytes(text), np.uint8)
        tokens = raw.astype(np.uint16) - np.uint16(self.first_byte)  # smaller bytes wrap to large tokens
        if tokens.size and tokens.max() >= self.end:
            stray = raw[np.argmax(tokens >= self.end)]
            raise InputError(f"the byte {stray:#04x} is not in the {self.name} alphabet")
        return tokens

    def decode(self, tokens: ArrayLike) -> str:
        """The text of `tokens`, without end marks. Bytes that are not UTF-8 become U+FFFD."""
        values = np.asarray(tokens, np.int64)
        raw = (values[values != self.end] + self.first_byte).astype(np.uint8)
        return bytes(raw).decode(errors="replace")


ASCII = Alphabet("ascii", first_byte=32, size=96)
BYTES = Alphabet("bytes", first_byte=0, size=257)


def _as_bytes(text: str | bytes) -> bytes:
    if isinstance(text, str):
        return text.encode()
    if not isinstance(text, bytes | bytearray):
        raise InputError(f"a document must be a string or bytes, not {type(text).__name__}")
    return text


@dataclass(frozen=True, eq=False)
class Documents:
    """Documents laid end to end: number `i` is `tokens[offsets[i]:offsets[i + 1]]`, end mark included.

    >>> documents = Documents.from_texts(["a cat", "an owl"], ASCII)
    >>> len(documents), documents.lengths.tolist(), documents.text(1)
    (2, [6, 7], 'an owl')
    """

    alphabet: Alphabet
    tokens: Tokens = field(repr=False)
    offsets: Indices = field(repr=False)
    # Scoring keeps its index of distinct contexts here, so that the next model finds it ready.
    window_cache: dict[int, Any] = field(default_factory=dict, init=False, repr=False)

    @classmethod
    def from_texts(cls, texts: Iterable[str | bytes], alphabet: Alphabet = BYTES) -> Self:
        """One document for each text. Strings are read as their UTF-8 bytes."""
        if isinstance(texts, str | bytes):
            raise InputError("expected a list of documents, not one string")
        pieces = [_as_bytes(text) for text in texts]
        if not pieces:
            raise InputError("there are no documents")
        offsets = _offsets(np.fromiter(map(len, pieces), np.int64, len(pieces)) + 1)
        placeholder = bytes([alphabet.first_byte])
        tokens = alphabet.encode(placeholder.join([*pieces, b""]))
        tokens[offsets[1:] - 1] = alphabet.end
        return cls(alphabet, tokens, offsets)

    def __len__(self) -> int:
        return len(self.offsets) - 1

    @property
    def lengths(self) -> Indices:
        """The number of tokens in each document, its end mark included."""
        return np.diff(self.offsets)

    def text(self, index: int) -> str:
        """One document as a string."""
        index = range(len(self))[index]
        return self.alphabet.decode(self.tokens[self.offsets[index] : self.offsets[index + 1]])

    def texts(self) -> list[str]:
        """Every document as a string."""
        raw = (self.tokens + self.alphabet.first_byte).astype(np.uint8).tobytes()
        return [
            raw[start : stop - 1].decode(errors="replace") for start, stop in pairwise(self.offsets.tolist())
        ]

    def take(self, indices: ArrayLike) -> Self:
        """The documents at `indices`, in that order, repeats included."""
        chosen = np.asarray(indices)
        if not chosen.size:
            raise InputError("there are no documents")
        offsets = _offsets(self.offsets[1:][chosen] - self.offsets[:-1][chosen])
        return type(self)(self.alphabet, self.tokens[self.positions(chosen)], offsets)

    def positions(self, indices: Indices) -> Indices:
        """Where in `tokens` the documents at `indices` lie, one after another."""
        starts = self.offsets[:-1][indices]
        lengths = self.offsets[1:][indices] - starts
        positions = np.repeat(starts - _offsets(lengths)[:-1], lengths)
        positions += np.arange(len(positions))
        return positions

    def extended(self, texts: Iterable[str | bytes]) -> Self:
        """These documents followed by `texts`."""
        more = self.from_texts(texts, self.alphabet)
        offsets = np.concatenate([self.offsets, self.offsets[-1] + more.offsets[1:]])
        return type(self)(self.alphabet, np.concatenate([self.tokens, more.tokens]), offsets)

    def draw(self, m: int, rng: np.random.Generator) -> Self:
        """`m` documents drawn with replacement: an i.i.d. sample whose population is these documents."""
        return self.take(rng.integers(len(self), size=checks.count("m", m)))

    def split(self, m: int, rng: np.random.Generator) -> tuple[Self, Self]:
        """`m` documents drawn without replacement, and all the others."""
        m = checks.count("m", m, minimum=0)
        if not 0 < m < len(self):
            raise InputError(f"m must be between 1 and {len(self) - 1} to leave two parts, not {m}")
        order = rng.permutation(len(self))
        return self.take(order[:m]), self.take(order[m:])

    def means(self, per_token: NDArray[Any]) -> NDArray[np.float64]:
        """Average one value a token within each document."""
        if len(per_token) != len(self.tokens):
            raise InputError(f"there are {len(self.tokens):,} tokens but {len(per_token):,} values")
        means: NDArray[np.float64] = np.add.reduceat(per_token, self.offsets[:-1], dtype=np.float64)
        return means / self.lengths

    def draw_positions(self, count: int, rng: np.random.Generator) -> Indices:
        """Pick a document and then one of its tokens, `count` times: the weighting of the risk."""
        chosen = rng.integers(len(self), size=count)
        starts = self.offsets[chosen]
        return starts + (rng.random(count) * (self.offsets[chosen + 1] - starts)).astype(np.int64)

    def windows(self, positions: Indices, context: int) -> Tokens:
        """A row for each position: the `context` tokens before it, then its own token.

        A window never looks into the previous document: it is filled with end marks instead.
        """
        columns = np.empty((context + 1, len(positions)), np.uint16)
        columns[context] = self.tokens[positions]
        for back in range(1, context + 1):
            # Before the first document this wraps round to the end mark of the last.
            self.tokens.take(positions - back, mode="wrap", out=columns[context - back])
        return _cut_at_end_marks(columns, self.alphabet.end)

    def window_blocks(self, context: int, size: int) -> Iterator[Tokens]:
        """The `windows` at every position, in order, `size` at a time. Faster than calling `windows`."""
        for start in range(0, len(self.tokens), size):
            before = self.tokens.take(np.arange(start - context, start), mode="wrap")
            block = self.tokens[start : start + size]
            columns = sliding_window_view(np.concatenate([before, block]), len(block)).copy()
            yield _cut_at_end_marks(columns, self.alphabet.end)


def _cut_at_end_marks(columns: Tokens, end: int) -> Tokens:
    """Turn columns of tokens into windows. In a context, what precedes an end mark becomes an end mark."""
    for later, earlier in pairwise(columns[:-1][::-1]):
        earlier[later == end] = end
    return columns.T


def _offsets(lengths: Indices) -> Indices:
    return np.concatenate([[0], np.cumsum(lengths)])
