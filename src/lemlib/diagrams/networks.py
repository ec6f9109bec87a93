"""Diagrams of language models: what goes in, what comes out, and the parts between."""

from collections.abc import Mapping, Sequence

from matplotlib.figure import Figure

from lemlib.diagrams.canvas import DATA, FIXED, MIDDLE, PAID, RESULT, Box, Canvas

_SHOWN = 4  # How many of the likeliest tokens get a bar of their own.


def _visible(token: str) -> str:
    return "space" if token == " " else token


def _tokens(canvas: Canvas, x: float, y: float, tokens: Sequence[str]) -> Box:
    """A row of tokens, centred on x."""
    widths = [20 + 6 * len(_visible(token)) for token in tokens]
    row = Box(x, y, sum(widths) + 4 * (len(tokens) - 1), 28)
    left = row.left[0]
    for token, width in zip(tokens, widths, strict=True):
        canvas.chip(Box(left + width / 2, y, width, 28), _visible(token), DATA, size=15)
        left += width + 4
    return Box(x, y, row.width, 34)


def next_token(context: Sequence[str], forecast: Mapping[str, float]) -> Figure:
    """A context goes into a language model, and out comes a probability for each token of the vocabulary."""
    likeliest = sorted(forecast.items(), key=lambda item: -item[1])
    rest = likeliest[_SHOWN:]
    rows = [*likeliest[:_SHOWN], (f"the other {len(rest)}", sum(chance for _, chance in rest))]
    canvas = Canvas(192 + 23 * len(rows))
    canvas.text(MIDDLE, 11, "The context $x_{<i}$: the tokens so far", 14.5, bold=True)
    model = canvas.box(MIDDLE, 104, 170, "Language model $h$")
    panel = canvas.tile(Box(MIDDLE, 167 + 11.5 * len(rows), 310, 44 + 23 * len(rows)), RESULT, 0.05, radius=7)
    canvas.flow(_tokens(canvas, MIDDLE, 43, context), model, panel)
    canvas.text(MIDDLE, 164, r"A probability $q_h(v \mid x_{<i})$ for each token $v$", 14.5, bold=True)
    for row, (token, chance) in enumerate(rows):
        y, length = 193 + 23 * row, 160 * chance / max(each for _, each in rows)
        canvas.text(96, y, _visible(token), ha="right")
        bar = canvas.bar(104, y, length, RESULT if row < _SHOWN else FIXED, 0.55 if row < _SHOWN else 0.15)
        canvas.note(bar.right[0] + 6, y, f"{chance:.3f}", "left")
    return canvas.figure


def gpt2(context: Sequence[str], *, layers: int, width: int, vocabulary: int) -> Figure:
    """A block diagram of GPT-2: the two embedding tables, the transformer blocks and the output layer."""
    canvas = Canvas(462)
    text = _tokens(canvas, MIDDLE, 17, context)
    tokens = canvas.box(92, 86, 132, "Token table", "what each token is", PAID)
    places = canvas.box(236, 86, 132, "Position table", "where it stands", PAID)
    total = canvas.dot(MIDDLE, 134, 10, FIXED, 0, "$+$")
    for table, side in ((tokens, total.left), (places, total.right)):
        canvas.flow(text, table)
        canvas.arrow(table.bottom, (table.x, total.y), side)
    canvas.note(173, 162, f"{width} numbers per position", "left")
    block = canvas.box(
        MIDDLE, 205, 204, f"{layers} blocks, one after another", "attention, then feed-forward", PAID
    )
    for depth in (1, 2, 3):  # The edges of the blocks behind.
        half, y = 102 - 7 * depth, block.bottom[1] + 7 * depth
        corners = (MIDDLE - half, y - 7), (MIDDLE - half, y), (MIDDLE + half, y), (MIDDLE + half, y - 7)
        canvas.line(*corners, colour=PAID, width=0.9)
    norm = canvas.box(MIDDLE, 284, 190, "LayerNorm")
    logits = canvas.box(MIDDLE, 342, 190, "Token table again", "a logit for each token", PAID)
    outcome = f"a probability for each of the\n{vocabulary:,} possible next tokens"
    forecast = canvas.box(MIDDLE, 424, 190, "Softmax", outcome, RESULT)
    canvas.flow(total, block)
    canvas.flow(Box(MIDDLE, block.y + 21, block.width, block.height), norm, logits, forecast)
    canvas.line(tokens.left, (6, tokens.y), (6, logits.y), logits.left, colour=PAID, dashed=True)
    canvas.note(13, 320, "same\nweights", "left")
    return canvas.figure


def transformer_block() -> Figure:
    """A transformer block: attention and a feed-forward layer, each with a residual connection."""
    canvas = Canvas(412)
    stream, branch = 52, 216
    above = canvas.box(MIDDLE, 17, 300, "In: a row of numbers for each position", colour=DATA).bottom[1]
    steps = (
        (76, "Attention", "each position reads from\nitself and earlier positions"),
        (236, "Feed-forward", "each position alone: linear\nlayer, GELU, linear layer"),
    )
    for y, name, meaning in steps:
        norm = canvas.box(branch, y, 120, "LayerNorm")
        step = canvas.box(branch, y + 66, 190, name, meaning, PAID)
        total = canvas.dot(stream, y + 116, 11, DATA, 0.12, "$+$")
        canvas.arrow((stream, above), total.top, colour=DATA, width=2.2)
        canvas.dot(stream, y, 3.5, DATA)
        canvas.arrow((stream, y), norm.left)
        canvas.note(104, y - 11, "copy")
        canvas.flow(norm, step)
        canvas.arrow(step.bottom, (branch, total.y), total.right)
        canvas.note(96, total.y - 11, "add")
        above = total.bottom[1]
    canvas.text(29, 214, "the rows pass straight down", 13, rotation=90, rotation_mode="anchor", color=DATA)
    out = canvas.box(MIDDLE, 395, 300, "Out: the same rows, with two additions", colour=DATA)
    canvas.arrow((stream, above), (stream, out.top[1]), colour=DATA, width=2.2)
    return canvas.figure


def recurrent_cell() -> Figure:
    """One step of the recurrent network: a gate blends the old state with a proposal."""
    canvas = Canvas(372)
    token = canvas.box(224, 25, 190, "Embedding $e$", "of the token just read", DATA)
    old = canvas.box(62, 25, 92, "State $s$", "so far", DATA)
    proposal = canvas.box(158, 114, 116, "Proposal $u$", "what to write", PAID)
    gate = canvas.box(272, 114, 96, "Gate $g$", "how much", PAID)
    blend = canvas.chip(Box(178, 184, 284, 38), r"$(1 - g)\,s\ +\ g\,u$", FIXED, size=19)
    new = canvas.box(178, 248, 150, "New state $s$", "a blend of the two", DATA)
    forecast = canvas.box(
        178, 334, 250, "Next-token probabilities", "from the state and the same\ntable of embeddings", RESULT
    )
    for x in (186, gate.x):
        canvas.arrow((x, token.bottom[1]), (x, gate.top[1]))
    canvas.arrow(old.bottom, (old.x, blend.top[1]))
    canvas.dot(old.x, proposal.y, 2.5, FIXED)
    canvas.arrow((old.x, proposal.y), proposal.left)
    for part in (proposal, gate):
        canvas.arrow(part.bottom, (part.x, blend.top[1]))
    canvas.flow(blend, new, forecast)
    canvas.arrow(new.left, (3, new.y), (3, old.y), old.left, colour=DATA)
    canvas.note(52, 268, "kept for the\nnext token")
    return canvas.figure
