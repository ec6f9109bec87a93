"""The choices that the library and the command line share. No NumPy here, so that --help is instant."""

METHODS = ("hoeffding", "kl", "bernstein", "betting")
"""The methods that suit any bounded loss."""

CERTIFICATE_METHODS = (*METHODS, "binomial")
"""The methods of `certify`. The exact binomial bound is for a loss with two values."""

COMPARISON_METHODS = (*METHODS, "mcnemar")
"""The methods of `compare`. The exact paired bound is for the 0-1 results of fixed models."""

VOUCHABLE = {
    "zeros": "Log-probabilities of exactly 0 are real predictions, and not padding.",
    "one-token": "Each document really is a single token, and not a piece of a longer text.",
    "duplicates": "Repeated documents or values are independent draws that came out alike, not copies.",
    "overlap": "The documents were drawn independently of the model's training text, and any that resemble "
    "one of its documents do so by chance.",
    "padding": "Nothing that was read is padding, and no mask that applies to it was ignored.",
    "blank-rows": "The empty rows among the values are not missing values.",
    "order": "The values are each example's own and none was cut off, although they are sorted or smooth.",
    "direction": "The measure is a loss or a score as declared, although its name suggests the other.",
    "one-row": "The only row is one example's result, and not a summary of many.",
    "centred": "The features have a mean of 0 by design, and were not centred on these examples.",
    # These two override no check any more, but stored certificates hold them.
    "repeated-ids": "Rows that share an id, a prompt or the like are independent examples.",
    "rows": "Each row is one example's result under the certified model, whatever its other columns say.",
}
"""Each word for --vouch, which overrides one check of the data, and what the certificate then records."""

VOUCHABLE_BY_COLUMN = {
    "independent": "Rows that share a value of {} are independent examples.",
    "average": "The result is meant as the average over the values of {}, although they do unequally well.",
    "separate": "Each value of {} has examples of its own, although their results are alike row by row.",
    "counts": "Each row is one example, and {} does not count examples.",
    "splits": "The model treated all rows alike, although {} names a training split among others.",
    "failures": "The perfect results in the rows that {} marks are real, and not defaults.",
    "outcome": "The values of {} were settled before the model's results, and do not reflect them.",
    "one-model": "Every row is the certified model's result, although the results drift as {} rises.",
    "padding": "The column {} marks no padding.",
}
"""The same for findings in one column, which are vouched for as WORD:COLUMN."""

LIST_ITEM = "\n  - "
"""What starts each finding in an error that lists several."""

SMOOTHINGS = ("floor", "tokens")
"""The ways to bound a log loss: a floor under each document, or the paper's smoothing of each token."""

REPORT_FORMATS = ("markdown", "latex", "html")
"""What `lemlib report` writes."""


def vouched_statement(vouch: str) -> str | None:
    """The statement that a certificate records for WORD or WORD:COLUMN; None if there is no such word."""
    word, _, column = vouch.partition(":")
    if column and word in VOUCHABLE_BY_COLUMN:
        return VOUCHABLE_BY_COLUMN[word].format(repr(column))
    return VOUCHABLE.get(vouch)


def printable(text: str) -> str:
    """Escape control characters, which a terminal would otherwise act on."""
    if text.isprintable():
        return text
    return "".join(letter if letter.isprintable() else repr(letter)[1:-1] for letter in text)
