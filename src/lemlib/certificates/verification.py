"""Checking a certificate by computing it again from its inputs."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from lemlib.certificates import kinds, replay, standings
from lemlib.certificates.certificate import Certificate
from lemlib.certificates.markup import Bullets, as_text
from lemlib.certificates.records import (
    CERTIFICATE_NAME,
    Record,
    certificate_file,
    read_record,
    split_words,
    well_formed,
)
from lemlib.certificates.settings import Settings
from lemlib.certificates.summary import lead, verdict
from lemlib.checks import InputError, shown
from lemlib.files import FilePath, naming
from lemlib.options import vouched_statement
from lemlib.reading import findings_as_cautions

TOLERANCE = 1e-9
"""The relative tolerance of `verify`. For a bound and its terms it is also a share of the loss range."""


@dataclass(frozen=True, repr=False)
class Verification:
    """The outcome of `verify`. It is true if there are no differences.

    Attributes:
        differences: One line for each field in which the certificate and its inputs disagree.
        reworded: One line for each stored sentence that differs from the one that lemlib now writes.
            These do not fail the verification, since no report shows a stored sentence.
        recomputed: The certificate as it was computed again from the inputs.
        scope: What was checked, and what was not.
        rescored: Whether the losses were computed from the model, instead of being taken on trust.
        cautions: Why this release of lemlib would refuse the inputs for a new certificate, if it would.
        unchecked: The parts of a report that could not be checked, such as the names of moved files.
    """

    differences: tuple[str, ...]
    reworded: tuple[str, ...]
    recomputed: Certificate
    scope: str
    rescored: bool
    cautions: tuple[str, ...]
    unchecked: tuple[str, ...] = ()

    def __bool__(self) -> bool:
        return not self.differences

    @property
    def vouched(self) -> dict[str, str]:
        """The checks that the certificate's maker overrode with `vouch`, and what each declares."""
        return {name: str(vouched_statement(name)) for name in self.recomputed.settings.vouch}

    def to_record(self) -> Record:
        """The outcome in a form for JSON."""
        return {
            "verified": bool(self),
            "differences": list(self.differences),
            "reworded": list(self.reworded),
            "bound": self.recomputed.value,
            "side": self.recomputed.bound.side,
            "verdict": self.recomputed.verdict.value,
            "tolerance": TOLERANCE,
            "rescored": self.rescored,
            "scope": self.scope,
            "vouched": self.vouched,
            "cautions": list(self.cautions),
            "unchecked": list(self.unchecked),
        }

    def __repr__(self) -> str:
        if self.differences:
            title = f"NOT verified: the certificate and its inputs disagree (tolerance {TOLERANCE:g})."
            return as_text([Bullets(title, self.differences)])
        found = self.recomputed
        if found.standings:
            sentences = [f"Verified: {standings.summary(found)}"]
        else:
            sentences = [f"Verified: {lead(found)}", *found.conclusions.values(), verdict(found)]
        agreement = f"The inputs' hashes match, and every figure agrees within {TOLERANCE:g}, relative."
        sentences += [agreement, self.scope, *self.unchecked]
        if self.reworded:
            sentences.append("The file's sentences differ from today's, so quote `lemlib report` instead.")
        vouched = Bullets(
            "The certificate's author overrode these checks of the data, by declaring", self.vouched.values()
        )
        cautions = Bullets("Do not rely on it before you have checked these warnings", self.cautions)
        return as_text([sentences, vouched, cautions])


def verify(
    certificate: Certificate | FilePath,
    *,
    device: str | None = None,
    progress: Callable[[str], None] = lambda activity: None,
    **inputs: Any,
) -> Verification:
    """Verify a certificate: compute it again from its inputs, and compare its numbers, ids and hashes.

    A changed sentence is only listed in `Verification.reworded`, since no report shows stored sentences.
    Inputs are looked for at their recorded paths, relative to the certificate, and then beside it.

    Args:
        certificate: A certificate, its file, or a run's folder.
        device: Where a pretrained model runs: "cpu", "cuda" or "cuda:N". By default, a GPU if there is one.
        progress: Called with a few words whenever slow work moves on.
        inputs: Any inputs that were in memory or have moved, by name. `data` is the losses,
            log-probabilities or documents, and `model` the model's file or its bytes.

    Raises:
        InputError: if the certificate or an input is missing or cannot be read.

    >>> from lemlib import certify
    >>> losses = [0, 1, 0, 0] * 50
    >>> certificate = certify(losses, bits=0)
    >>> bool(verify(certificate, data=losses)), bool(verify(certificate, data=losses[1:]))
    (True, False)
    """
    if isinstance(certificate, Certificate):
        path, record = Path(CERTIFICATE_NAME), certificate.to_record()
    else:
        path = certificate_file(certificate)
        record = read_record(path)
    given = {role: value for role, value in inputs.items() if value is not None}
    with naming(path), well_formed():
        settings = Settings.from_record(record["settings"])
        paths = {role: each["path"] and Path(each["path"]) for role, each in record["inputs"].items()}
        claimed, stored_words = _comparable(record)
    if unknown := given.keys() - paths.keys() - {"data" if settings.kind == "leaderboard" else "model"}:
        role = min(unknown)
        raise InputError(f"the certificate has no input called {shown(role)}; it has {shown(list(paths))}")
    claim = kinds.Claim(record, settings, paths, path.parent, given, progress, device)
    found = replay.recompute(claim) if claimed["first_format"] == 1 else _recompute(claim)
    actual, words = _comparable(found.certificate.to_record())
    for role in claimed["inputs"].keys() & actual["inputs"].keys():
        stored, now = claimed["inputs"][role], actual["inputs"][role]
        in_memory = paths[role] is None or now["sha256"] is None
        if in_memory and now["values_sha256"]:  # without a file, only the values' hash can be compared
            now["sha256"] = stored["sha256"]
    bound = found.certificate.bound
    slack = TOLERANCE * (bound.loss_range[1] - bound.loss_range[0])
    unchecked = []
    if elsewhere := [role for role in paths if _is_elsewhere(claim, role)]:
        unchecked.append(
            f"These inputs were not at their recorded paths, so the names of their files, models and columns "
            f"in a report are not checked: {', '.join(elsewhere)}."
        )
    if actual["observed"] and not claimed["observed"]:  # lemlib 0.2 recorded no such figures
        lacking, actual["observed"] = ", ".join(actual["observed"]), {}
        unchecked.append(f"The certificate lacks these figures, so a report of it omits them: {lacking}.")
    return Verification(
        differences=(*_differences("", claimed, actual, slack), *found.differences),
        reworded=tuple(_rewordings(stored_words, words)),
        recomputed=found.certificate,
        scope=found.scope,
        rescored=found.rescored,
        cautions=found.cautions,
        unchecked=tuple(unchecked),
    )


def _is_elsewhere(claim: kinds.Claim, role: str) -> bool:
    """Whether the certificate says where this input is, and the input came from another place."""
    if (path := claim.paths[role]) is None:
        return role == "base_model" and role in claim.given  # a setting names this one, and not a path
    return role in claim.given or not (claim.folder / path).exists()


def _recompute(claim: kinds.Claim) -> kinds.Recomputed:
    """Compute the certificate again. A check that would refuse a new certificate only adds a caution."""
    with findings_as_cautions() as cautions:
        found = kinds.recompute(claim)
    return replace(found, cautions=(*found.cautions, *dict.fromkeys(cautions)))


def _rewordings(claimed: Record, actual: Record) -> Iterator[str]:
    """A line for each stored sentence that differs from the one that lemlib writes now."""
    for field in {**actual, **claimed}:
        if (said := claimed.get(field)) != (now := actual.get(field)):
            said, now = ("nothing" if each is None else repr(each) for each in (said, now))
            yield f"{field}: the certificate says {said}, the inputs give {now}"


def _comparable(record: Record) -> tuple[Record, dict[str, Any]]:
    """The fields to compare, and the free text. Most settings are checked only by what they compute."""
    checked, words = split_words(record)
    checked |= {
        "first_format": record["first_format"],
        "observed": {**record.get("observed", {})},
        "settings": {name: record["settings"][name] for name in ("kind", "train_size")},
        "inputs": {
            role: {name: each[name] for name in ("sha256", "values_sha256")}
            for role, each in record["inputs"].items()
        },
    }
    return checked, words


def _differences(field: str, claimed: Any, actual: Any, slack: float) -> Iterator[str]:
    """A line for each difference between two JSON values. `slack` is a bound's absolute tolerance."""
    if isinstance(claimed, list) and isinstance(actual, list):
        claimed, actual = dict(enumerate(claimed, 1)), dict(enumerate(actual, 1))
    if isinstance(claimed, dict) and isinstance(actual, dict):
        for key in {**actual, **claimed}:
            name = f"{field}.{key if key in actual else shown(key)}".lstrip(".")
            if key not in claimed:
                yield f"{name}: missing from the certificate"
            elif key not in actual:
                yield f"{name}: does not belong in the certificate"
            else:
                yield from _differences(name, claimed[key], actual[key], slack)
    elif not _agree(field, claimed, actual, slack):
        yield f"{field}: the certificate says {shown(claimed)}, the inputs give {shown(actual)}"


def _agree(field: str, claimed: Any, actual: Any, slack: float) -> bool:
    if isinstance(actual, float) and type(claimed) in (int, float) and abs(claimed) < 1e308:
        # A term can be a small difference of large numbers, so its error scales with the range.
        is_bound = field == "bound" or field.startswith("terms.") or field.endswith(".value")
        return math.isclose(claimed, actual, rel_tol=TOLERANCE, abs_tol=slack if is_bound else 0)
    return bool(claimed == actual)
