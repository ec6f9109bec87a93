"""The kinds of certificate, and what `verify`, `sample` and `score` ask of each."""

import importlib
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from lemlib import checks
from lemlib.certificates.certificate import Certificate
from lemlib.certificates.records import Record, certificate_file
from lemlib.certificates.settings import Settings
from lemlib.checks import InputError, shown
from lemlib.files import FilePath, naming

KINDS = {
    "losses": "lemlib.certificates.supplied",
    "tokens": "lemlib.certificates.supplied",
    "comparison": "lemlib.certificates.comparison",
    "leaderboard": "lemlib.certificates.leaderboard",
    "model": "lemlib.language.certified",
    "held-out": "lemlib.language.held_out",
    "classifier": "lemlib.linear.classifier",
    "pretrained": "lemlib.pretrained.runs",
}
"""The module for each kind, imported only when it is needed. It has these functions, which take a `Claim`.

- `recompute` returns a `Recomputed`, for `verify`. Every kind has this one.
- `writer` returns a `sampling.Writer`, for `sample`, if the certificate is about a language model.
- `own_model` returns that model and its hashes, for `score`, if lemlib trained it.

All but `recompute` must refuse inputs whose hashes are not the certificate's.
"""


@dataclass(frozen=True)
class Claim:
    """A stored certificate, with the means to find its inputs.

    Attributes:
        record: The certificate's JSON, which is not verified yet.
        paths: Each input's recorded path, or None if it had no file.
        folder: The certificate's folder, to which those paths are relative.
        given: The inputs that the caller passed in place of the recorded paths, by name.
        progress: To be called with a few words whenever slow work moves on.
        device: Where a pretrained model runs. None leaves the choice to lemlib.
    """

    record: Record
    settings: Settings
    paths: Mapping[str, Path | None]
    folder: Path
    given: Mapping[str, Any]
    progress: Callable[[str], None]
    device: str | None = None

    @classmethod
    def of_run(cls, run: FilePath, device: str | None = None, **inputs: Any) -> Self:
        """Load a run's certificate in order to use its model, without verifying it."""
        certificate, folder = Certificate.load(run), certificate_file(run).parent
        record = certificate.to_record(folder)
        paths = {role: each["path"] and Path(each["path"]) for role, each in record["inputs"].items()}
        given = {role: path for role, path in inputs.items() if path is not None}
        if unknown := given.keys() - paths.keys():
            raise InputError(f"the certificate has no input called {shown(min(unknown))}")
        return cls(record, certificate.settings, paths, folder, given, lambda _: None, device)

    def function(self, name: str) -> Any:
        """The function of this name for the claim's kind, or None if the kind has none. See `KINDS`."""
        kind = checks.one_of("the kind of certificate", self.settings.kind, list(KINDS))
        return getattr(importlib.import_module(KINDS[kind]), name, None)

    def input(self, role: str) -> Any:
        """Find an input: what the caller passed, or the file at its recorded path or by the certificate."""
        if role in self.given:
            return self.given[role]
        option = f"--{role}" if role in ("data", "model") else f"--input {role}=PATH"
        if not (recorded := self.paths.get(role)):
            raise InputError(
                f"the certificate names no {role} file; give it with {option} ({role}= in Python)"
            )
        with naming(shown(str(recorded))):
            for candidate in (self.folder / recorded, self.folder / recorded.name):
                if candidate.exists():
                    return candidate
            raise InputError(f"the certificate's {role} file is not there; say where it is with {option}")

    def optional_input(self, role: str) -> Any:
        """Find an input as `input` does, or return None if neither the certificate nor the caller has it."""
        return self.input(role) if role in self.paths or role in self.given else None

    def arguments(self, *options: str) -> dict[str, Any]:
        """The settings as keyword arguments. One that is not among this kind's `options` is refused."""
        for name in self.settings.options:
            if name not in options:
                raise InputError(
                    f"the certificate has a setting that this lemlib does not know, {shown(name)}"
                )
        return self.settings.arguments


@dataclass(frozen=True)
class Recomputed:
    """The certificate as it was computed again from its inputs.

    Attributes:
        scope: A sentence on what was checked, and what was not.
        rescored: Whether the losses were computed from the model, instead of being taken on trust.
        differences: Faults found by checks that only this kind has. Any one fails the verification.
        cautions: What the reader should know, although the certificate verifies.
    """

    certificate: Certificate
    scope: str = (
        "The losses were supplied, so lemlib cannot tie them to the model, nor check the assumptions."
    )
    rescored: bool = False
    differences: tuple[str, ...] = ()
    cautions: tuple[str, ...] = ()


def recompute(claim: Claim) -> Recomputed:
    """Compute a certificate again, by the `recompute` of its kind's module."""
    found: Recomputed = claim.function("recompute")(claim)
    return found
