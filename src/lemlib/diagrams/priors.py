"""Diagrams of how the failure probability is shared among hypotheses, and of the codes that share it."""

from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.figure import Figure

from lemlib.diagrams.canvas import DATA, FIXED, PAID, WIDTH, Box, Canvas, rounded_up


def shares_of_delta(weights: Sequence[float], terms: Sequence[float]) -> Figure:
    """The union bound: each hypothesis's share of δ, and the complexity term that this share gives it."""
    spare = 1 - sum(weights)
    shares = [*weights, spare] if spare > 1e-9 else weights
    height = 36 * len(shares)
    canvas = Canvas(height + 50)
    canvas.text(2, 20, "Failure\nprobability $\\delta$", bold=True, ha="left")
    canvas.text(146, 20, "Share of each\nhypothesis", bold=True)
    canvas.text(212, 20, "Its complexity\nterm", bold=True, ha="left")
    across = np.linspace(32, 104, 30)
    ease = (1 - np.cos(np.linspace(0, np.pi, len(across)))) / 2
    top = 46.0
    for row, share in enumerate(shares):
        y, thickness, is_named = 64 + 36 * row, height * share, row < len(weights)
        colour = DATA if is_named else FIXED
        canvas.tile(Box(18, top + thickness / 2, 28, thickness - 2), colour, 0.5, radius=1.5)
        upper = np.column_stack([across, top + 1 + (y - 13 - top - 1) * ease])
        lower = np.column_stack([across, top + thickness - 1 + (y + 14 - top - thickness) * ease])
        canvas.shade([*upper, *lower[::-1]], colour, 0.16)
        label = rf"$h_{{{row + 1}}}$:  $\delta/{1 / share:g}$" if is_named else "all the rest"
        canvas.chip(Box(146, y, 84, 27), label, colour, size=16 if is_named else 14)
        if is_named:
            bar = canvas.bar(212, y, 76 * terms[row] / max(terms), PAID)
            canvas.note(bar.right[0] + 5, y, rounded_up(terms[row], 3), "left")
        top += thickness
    return canvas.figure


def code_tree(code: Mapping[str, str]) -> Figure:
    """A prefix code as a binary tree, whose leaves are the codewords."""
    leaves = sorted(code.values())
    names = {word: name for name, word in code.items()}
    canvas = Canvas(52 * max(map(len, leaves)) + 68)

    def draw(word: str) -> tuple[float, float]:
        """Draw all that starts with `word`, and say where its branch ends."""
        y = 30 + 52 * len(word)
        if word in names:
            x = WIDTH * (leaves.index(word) + 0.5) / len(leaves)
            return canvas.box(x, y + 10, 58, names[word], word, DATA).top
        ends = {bit: draw(word + bit) for bit in "01" if any(leaf.startswith(word + bit) for leaf in leaves)}
        x = float(np.mean([end[0] for end in ends.values()]))
        for bit, end in ends.items():
            canvas.line((x, y), end, width=1.3)
            canvas.text(
                (x + end[0]) / 2 + (9 if bit == "1" else -9), (y + end[1]) / 2 - 10, bit, 15, bold=True
            )
        canvas.dot(x, y, 4, FIXED)
        return x, y

    canvas.note(draw("")[0], 12, "start here")
    return canvas.figure
