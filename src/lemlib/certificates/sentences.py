"""A certificate's sentences, which are made from its ids, figures and settings and never read from its file.

`verify` checks all of those. So an edited sentence reaches no reader, and a release may reword any of them.
A template's {fields} are the settings, the names in `Certificate.observed`, and those that `_fields` adds.
"""

from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from lemlib import bounds
from lemlib.certificates.rounding import amount, outward
from lemlib.checks import InputError, shown
from lemlib.options import vouched_statement
from lemlib.reading.harness import model_names
from lemlib.results import round_up

if TYPE_CHECKING:
    from lemlib.certificates.certificate import Certificate

POOLED = "pooled:"
"""The prefix, in `Certificate.observed`, of a column whose subgroups were averaged together."""

_DECODER = (
    "A decoder that was fixed before the {examples} were seen rebuilds %s from the bits charged, with any "
    "settings that were tuned on them."
)
_FIXED = (
    "Nothing in %s was learned from these {examples}, nor picked from several candidates after seeing them."
)
_ZEROS = "Some documents %s log-probabilities of exactly 0. If those are padding, the bound is too low."


def _duplicates(certificate: "Certificate") -> str:
    figures, risk = certificate.observed, "Copies are not independent draws, and void the bound."
    if "repeats" not in figures:
        return f"Duplicates: some documents repeat another. Repeats that arise by chance are harmless. {risk}"
    found = f"Duplicates: {figures['repeats']:,.0f} of the {figures['documents']:,.0f} documents"
    if "near_copies" in certificate.settings.options:
        found += " repeat or nearly"
    if "bound_with_repeats" in figures:
        return (
            f"{found} repeat another. They were left out, since copies would flatter the model. If they came "
            "out alike by chance, --vouch duplicates keeps them, for a bound of "
            f"{outward(figures['bound_with_repeats'], 'upper', certificate.bound.gap)}."
        )
    kept = f"{found} repeat another, and were kept. Repeats that arise by chance are harmless. {risk}"
    if (without := figures.get("bound_without_repeats")) is None:
        return kept
    return f"{kept} Without the repeats it would be {outward(without, 'upper', certificate.bound.gap)}."


def _own_losses(certificate: "Certificate") -> str:
    words = (
        "Each result is the final model's own, and none was left out for its value. Each counts once, so any "
        "weights or counts are ignored."
    )
    if pooled := pooled_columns(certificate.observed):
        words += (
            f" The rows at all values of {pooled} are pooled, which is right for classes or features. If the "
            "values mark different models, training rows, failed examples or sources such as patients, the "
            "bound is about that mixture, and may be too good for new examples. lemlib cannot check this."
        )
    return words


def _interval(certificate: "Certificate") -> str:
    bound, other = certificate.bound, certificate.statements["other-side"]
    ends = {bound.side: bound.value, other.side: other.value}
    lower, upper = (outward(ends[side], side, bound.gap) for side in ("lower", "upper"))
    return f"Two-sided interval: from {lower} to {upper} {bound.unit}".rstrip() + "."


def _sample_means(certificate: "Certificate") -> str:
    """Say which direction is better and give both means, so that a score read as a loss is noticed."""
    (first, second), figures = compared_models(certificate), certificate.observed
    words = f"{'Higher' if 'score' in certificate.settings.options else 'Lower'} is better"
    if "mean_a" in figures:
        words += (
            f", and the sample means are {figures['mean_a']:.4g} for {first} and {figures['mean_b']:.4g} "
            f"for {second}"
        )
    if "wins" in figures:
        wins, losses = int(figures["wins"]), int(figures["losses"])
        p_value = max(round_up(float(bounds.mcnemar_p_value(wins, losses)), 2), 1e-300)
        words += (
            f". On this sample {first} wins {wins:,} times and loses {losses:,} times, so the exact "
            f"one-sided McNemar test gives a p-value of at most {p_value:g}"
        )
    return f"{words}."


def _better(certificate: "Certificate") -> str:
    first, second = compared_models(certificate)
    words = f"Result: {first} is certified to be better than {second}. {_sample_means(certificate)}"
    if certificate.c or certificate.alpha:
        words += " Both models' losses are capped; without the cap, a few documents could reverse the result."
    return words


def _not_shown(certificate: "Certificate") -> str:
    (first, second), lead = compared_models(certificate), certificate.bound.empirical_risk
    seen = f"{first} is {'ahead' if lead > 0 else 'behind'} by {abs(lead):.3g}" if lead else "they tie"
    return (
        f"Result: {first} is not certified to be better than {second}. That does not certify {second}, nor "
        f"that they are equal. On this sample {seen}. {_sample_means(certificate)}"
    )


def _mixture(certificate: "Certificate") -> str:
    weight = certificate.settings.options["adapter_weight"]
    return (
        f"The bound is about a mixture of two models: the prompted base model (rung 1), at a weight of "
        f"{1 - weight:g}, and the same with the adapter (rung 2), at {weight:g}."
    )


def _measured_gain(certificate: "Certificate") -> str:
    marks = certificate.baselines
    gain = marks["the prompted base, measured"] - marks["with the adapter, measured"]
    held_out = "hold_out" in certificate.settings.options
    where = "the held-out documents" if held_out else "documents that it was trained on"
    return (
        f"On {where}, the adapter gains {gain:.3f} {certificate.bound.unit} over the prompted base model. "
        "That figure is measured, and not certified."
    )


def _tuning_helped(certificate: "Certificate") -> str:
    gain = certificate.statements["advantage"]
    by = amount(gain.value, gain.side, certificate.bound.gap, gain.unit)
    advantage = statement_quantity(certificate, "advantage")
    return f"Tuning is certified to have helped: the true {advantage} is {by}."


SENTENCES: dict[str, str | Callable[["Certificate"], str]] = {
    # Assumptions
    "independent": "The {examples} are independent draws from one distribution, and the bound is about fresh "
    "draws from that same distribution.",
    "chosen-before": "What is measured, its range, the method and delta were chosen before the {examples} "
    "were seen.",
    "subsample": "The scored {examples} were drawn uniformly at random from all {train_size:,}, once, after "
    "the model was frozen.",
    "decoder": _DECODER % "{paid_for}",
    "other-decoder": _DECODER % "{second}",
    "fixed-model": _FIXED % "{fixed}",
    "other-fixed-model": _FIXED % "{second}",
    "own-losses": _own_losses,
    "zero-one": "A result can only be 0 or 1, on unseen examples too.",
    "group-size": "No group, seen or not, has more than {mean_over_rows:,} rows.",
    "own-log-probabilities": "The log-probabilities are the model's own, in base {log_base}, over a "
    "vocabulary of {vocab_size:,}, for every predicted token and for no padding.",
    "end-mark": "The last scored token of every document, seen or not, is an end mark. The floor counts "
    "an earlier one, such as that of a conversation's first response, as an ordinary token.",
    "one-order": "It was decided before the results were seen that {first} would be tested against {second}, "
    "and not the other way round.",
    "file-format": "The model file format was fixed before the documents were seen.",
    "one-split": "The share to hold out was chosen once, and the text was not edited or reordered after "
    "seeing an earlier run's result on it.",
    "held-out-unread": "The adapter was trained without the held-out {examples}, and so costs no bits. "
    "lemlib tune ensures that, but verify cannot check it.",
    "fixed-features": "The rule that turns an example into its features and label was fixed before the "
    "examples were seen. The bound is void if any earlier step was fitted to these examples, such as a "
    "StandardScaler, PCA, feature selection or vocabulary in a Pipeline, since its bits are not paid for. "
    "No scaler is needed: the model's file holds the scales.",
    "no-resampling": "No examples were copied, made up or dropped to balance the classes.",
    "base-independent": "The base model and its tokenizer do not depend on which {examples} were drawn. "
    "If they were drawn from a public collection that the base may have been trained on, the bound is "
    "about that collection, and not about text that is new to the base.",
    "one-run": "This run was not picked from several on the same text. Each run draws its own subsample, so "
    "to keep the best of k, divide delta by k.",
    # Notes
    "duplicates": _duplicates,
    "one-token": "Every document has one token. If these are the tokens of longer texts, they are not "
    "independent and the bound does not hold: group them by document.",
    "leading-zeros": _ZEROS % "start with",
    "trailing-zeros": _ZEROS % "end in",
    # Conclusions
    "interval": _interval,
    "better": _better,
    "not-shown": _not_shown,
    "about-responses": "Each conversation is one example, and its loss is the mean over the tokens of its "
    "responses, with their end marks. The other messages are read and not scored.",
    "about-mixture": _mixture,
    "measured-gain": _measured_gain,
    "tuning-helped": _tuning_helped,
    "tuning-unproven": "Tuning is not certified to have helped. More documents, or a test on new ones, may "
    "show that it did.",
    "base-alone": "Tuning is not certified to have helped: the adapter gained less than its bits cost, so "
    "this is the base model's own certificate.",
}
"""By id, the template of each assumption, note and conclusion, or the function that writes it."""

STATEMENTS = {
    "advantage": "advantage over the base model",
    "base-lower": "risk of the base model",
    "base-upper": "risk of the base model with its floor",
    "tuned-upper": "risk of the tuned model with its floor",
}
"""By id, what a further statement bounds."""


def sentences(certificate: "Certificate", ids: Iterable[str]) -> dict[str, str]:
    """The sentence for each of these ids."""
    fields, found = _fields(certificate), {}
    for name in ids:
        if name.startswith("vouched:"):
            found[name] = f"Vouched for by the user: {vouched_statement(name.removeprefix('vouched:'))}"
        else:
            sentence = SENTENCES.get(name, "This release of lemlib has no sentence for {unknown}.")
            if isinstance(sentence, str):
                found[name] = sentence.format_map(fields | {"unknown": shown(name)})
            else:
                found[name] = sentence(certificate)
    return found


def _fields(certificate: "Certificate") -> dict[str, Any]:
    first, second = compared_models(certificate)
    if certificate.settings.kind != "comparison":
        paid_for = fixed = "any model" if certificate.standings else "the model"
    elif any(name.startswith("other-") for name in certificate.assumptions):
        paid_for = fixed = first
    else:
        paid_for, fixed = "both models", "either model"
    names = {"first": first, "second": second, "paid_for": paid_for, "fixed": fixed}
    fields = {**certificate.observed, **certificate.settings.arguments, **names}
    return fields | {"examples": f"{certificate.example}s"}


def compared_models(certificate: "Certificate") -> tuple[str, str]:
    """The names of a comparison's two models, which are those of their files of results."""
    paths = [each.path for role in ("data", "other_data") if (each := certificate.inputs.get(role))]
    if len(paths) == 2 and paths[0] and paths[1]:
        with suppress(InputError):  # the files have one name
            first, second = model_names([paths[0], paths[1]])
            return shown(first), shown(second)
    return "the first model", "the second model"


def quantity(certificate: "Certificate") -> str:
    """What is bounded and how it is averaged, as in "error rate, averaged over rows,"."""
    if certificate.standings:
        return f"{certificate.standings[0].measure} of {shown(certificate.standings[0].model)}"
    options = certificate.settings.options
    if "label" in options:
        what = f"error rate of {shown(options['prediction'])}"
    elif "score" in options:
        what = f"mean score {column(options['score'])}".rstrip()
    else:
        what = "error rate" if certificate.settings.kind == "classifier" else "risk"
    if certificate.settings.kind == "comparison":
        what = "advantage of {} over {} in {}".format(*compared_models(certificate), what)
    parts = [what]
    if "mean_over_rows" in options:
        parts.append("averaged over rows")
    elif "group_by" in options and certificate.example == "group":
        parts.append(f"averaged over groups by {shown(options['group_by'])} and not over rows")
    if pooled := pooled_columns(certificate.observed):
        parts.append(f"pooling all values of {pooled}")
    return ", ".join(parts) + ("," if len(parts) > 1 else "")


def column(key: str) -> str:
    """A column's name in quotes, or nothing if the column was picked by its number."""
    return "" if key.isdigit() else shown(key)


def pooled_columns(observed: Mapping[str, float]) -> str:
    """Name the columns that split the rows into a few subgroups, which may be classes or mixed results."""
    return " and ".join(shown(name.removeprefix(POOLED)) for name in observed if name.startswith(POOLED))


def statement_quantity(certificate: "Certificate", name: str) -> str:
    """What the further statement with this id bounds."""
    if name == "other-side":
        return quantity(certificate)
    if name == "advantage" and "adapter_weight" in certificate.settings.options:
        return "advantage over the prompted base model"
    if name.startswith("rung-"):
        below = "the worst possible loss" if name == "rung-1" else "the rungs below"
        return f"gain of rung {name.removeprefix('rung-')} over {below}"
    return STATEMENTS.get(name, f"value of {shown(name)}")
