"""An index of the distinct windows of a text, so that a model sees each context only once.

A window is a context and the token that follows it. Text is indexed in blocks, which keeps the time linear in
its length. A window that occurs in several blocks is listed once for each.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from lemlib.language.documents import Documents, Indices, Tokens

_PLACE_BITS = 24
_BLOCK = 1 << _PLACE_BITS
_BATCH = 1024  # contexts at a time, so that a layer's output stays in the processor's cache
_FEW_KEYS = 1 << 20  # a table with a row for each possible key then stays in that cache too


@dataclass(frozen=True)
class WindowIndex:
    """The distinct windows, grouped by context."""

    contexts: Tokens
    bounds: Indices  # context i has the windows from bounds[i] to bounds[i + 1]
    targets: Tokens  # each window's last token
    window_at: NDArray[np.signedinteger]  # the window at each position of the text

    def batches(self) -> Iterator[tuple[Tokens, Indices, Tokens]]:
        """Some contexts and, for each of their windows, the context's row and the last token."""
        for first in range(0, len(self.contexts), _BATCH):
            bounds = self.bounds[first : first + _BATCH + 1]
            rows = np.repeat(np.arange(len(bounds) - 1), np.diff(bounds))
            yield self.contexts[first : first + _BATCH], rows, self.targets[bounds[0] : bounds[-1]]


def window_index(documents: Documents, context: int) -> WindowIndex:
    """The index for this length of context. The documents keep it, so that the next model finds it ready."""
    if context not in documents.window_cache:
        documents.window_cache[context] = _build_index(documents, context)
    index: WindowIndex = documents.window_cache[context]
    return index


def _build_index(documents: Documents, context: int) -> WindowIndex:
    count, by_block = len(documents.tokens), list[Tokens]()
    window_at: NDArray[np.signedinteger] = np.empty(count, np.int32 if count < 2**31 else np.int64)
    for number, windows in enumerate(documents.window_blocks(context, _BLOCK)):
        ranks, examples = _rank_rows(windows, documents.alphabet.size)
        in_block = window_at[number * _BLOCK : (number + 1) * _BLOCK]
        in_block[:] = ranks
        in_block += sum(map(len, by_block))
        by_block.append(windows[examples])
    distinct = np.concatenate(by_block)
    contexts, targets = distinct[:, :-1], distinct[:, -1].copy()
    bounds = np.flatnonzero(np.concatenate([[True], (contexts[1:] != contexts[:-1]).any(axis=1), [True]]))
    return WindowIndex(contexts[bounds[:-1]], bounds, targets, window_at)


def _rank_rows(windows: Tokens, size: int) -> tuple[NDArray[np.int32], Indices]:
    """`_rank` for rows of tokens below `size`, each read as one number in that base."""
    keys, possible = windows[:, 0].astype(np.int64), size
    for column in windows.T[1:]:
        if possible * size > 1 << 63 - _PLACE_BITS:
            ranks, examples = _rank(keys, possible)
            keys, possible = ranks.astype(np.int64), len(examples)
        keys *= size
        keys += column
        possible *= size
    return _rank(keys, possible)


def _rank(keys: Indices, possible: int) -> tuple[NDArray[np.int32], Indices]:
    """Each key's rank among the distinct keys, and one position of each of those. Overwrites `keys`.

    The keys are below `possible`. Either way here is several times faster than `np.unique`'s argsort.
    """
    positions = np.arange(len(keys), dtype=np.int32)
    if possible <= _FEW_KEYS:
        position_of = np.full(possible, -1, np.int32)
        position_of[keys] = positions
        occurs = position_of >= 0
        return (np.cumsum(occurs, dtype=np.int32) - 1).take(keys), position_of[occurs].astype(np.int64)
    # Sort the keys with their positions packed into the low bits.
    keys <<= _PLACE_BITS
    keys |= positions
    keys.sort()
    order = keys & (1 << _PLACE_BITS) - 1
    keys >>= _PLACE_BITS
    starts = np.flatnonzero(np.concatenate([[True], keys[1:] != keys[:-1]]))
    ranks = np.empty(len(keys), np.int32)
    ranks[order] = np.repeat(positions[: len(starts)], np.diff(starts, append=len(keys)))
    return ranks, order[starts]
