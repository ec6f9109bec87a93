"""The book's model files, scored once on the whole corpus so that each bound can meet its true risk."""

import lzma
from dataclasses import dataclass, field
from typing import Self

import numpy as np

from lemlib.bounds.methods import floored, smoothed
from lemlib.bounds.prices import charged_bits
from lemlib.certificates.certificate import Certificate
from lemlib.certificates.evidence import issue
from lemlib.checks import InputError
from lemlib.language.catalogue import (
    certified_indices,
    ladder_scores,
    model_bytes,
    second_indices,
    third_indices,
)
from lemlib.language.certified import load_sample, model_evidence, model_settings
from lemlib.language.corpus import load_glosses
from lemlib.language.documents import Documents, Indices
from lemlib.language.ladder import Ladder
from lemlib.language.model import Floats, Model
from lemlib.language.modelfile import decode_model, rung_files
from lemlib.language.scoring import bits_per_token, document_log2_probabilities
from lemlib.losses import ALPHA_GRID, floored_bits, ladder_bits
from lemlib.results import Bound

_STEPS_PER_BIT = 64  # in a recorded score


@dataclass(frozen=True, eq=False)
class ScoredFile:
    """A decoded model, the bits of its file, and its loss on every gloss at each α of the grid."""

    model: Model = field(repr=False)
    bits: int
    losses: dict[float, Floats] = field(repr=False)

    @classmethod
    def of(cls, data: bytes, glosses: Documents) -> Self:
        """Decode the model file `data` and score it on `glosses`."""
        model = decode_model(data)
        losses = bits_per_token(model, glosses, ALPHA_GRID)
        return cls(model, 8 * len(data), dict(zip(ALPHA_GRID, losses, strict=True)))

    def bound(self, method: str, *, delta: float = 0.05, sample: Indices | None = None) -> Bound:
        """The bound from one sample alone, at its best α. The file and α are paid for.

        `sample` holds positions in the corpus, and is by default the certified sample.
        """
        drawn = certified_indices() if sample is None else sample
        sampled = {alpha: losses[drawn] for alpha, losses in self.losses.items()}
        price = charged_bits(self.bits)
        return smoothed(sampled, self.model.alphabet.size, prior_bits=price, method=method, delta=delta)

    def true_risk(self, bound: Bound) -> float:
        """The exact risk that `bound` is about: the mean over the corpus, at the α that it chose."""
        return float(self.losses[bound.details["alpha"]].mean())


@dataclass(frozen=True, eq=False)
class FlooredFile:
    """A decoded model, the bits of its file, and each gloss's log2 probability and length."""

    model: Model = field(repr=False)
    bits: int
    totals: Floats = field(repr=False)
    lengths: Indices = field(repr=False)

    @classmethod
    def of(cls, data: bytes, glosses: Documents) -> Self:
        """Decode the model file `data` and score it on `glosses`."""
        model = decode_model(data)
        return cls(model, 8 * len(data), document_log2_probabilities(model, glosses), glosses.lengths)

    def losses(self, c: float) -> Floats:
        """The loss on every gloss, with the floor `c`."""
        return floored_bits(self.totals, self.lengths, self.model.alphabet.size, c, end_mark=True)

    def bound(self, method: str, *, sample: Indices | None = None) -> Bound:
        """The bound at δ = 0.05 from one sample alone, at its best c. The file and c are paid for.

        `sample` holds positions in the corpus, and is by default the second sample.
        """
        drawn = second_indices() if sample is None else sample
        scores = self.totals[drawn], self.lengths[drawn], self.model.alphabet.size
        return floored(*scores, end_mark=True, prior_bits=charged_bits(self.bits), method=method)

    def true_risk(self, bound: Bound) -> float:
        """The exact risk that `bound` is about: the mean over the corpus, at the c that it chose."""
        return float(self.losses(bound.details["c"]).mean())


@dataclass(frozen=True, eq=False)
class LadderFile:
    """A ladder's file and its model, with a row for each rung of each gloss's log2 probability."""

    data: bytes = field(repr=False)
    model: Ladder = field(repr=False)
    glosses: Documents = field(repr=False)
    totals: Floats = field(repr=False)

    @classmethod
    def of(cls, data: bytes, glosses: Documents, totals: Floats | None = None) -> Self:
        """Decode the ladder's file `data` and, unless `totals` are given, score each rung on `glosses`."""
        if not isinstance(model := decode_model(data), Ladder):
            raise InputError(f"this file holds a {model.description}, and not a ladder")
        if totals is None:
            totals = np.array([document_log2_probabilities(rung, glosses) for rung in model.rungs])
        return cls(data, model, glosses, totals)

    @classmethod
    def recorded(cls, glosses: Documents) -> Self:
        """The book's ladder, with its recorded scores on `glosses`, the result of `load_glosses()`."""
        if glosses is not load_glosses():
            raise InputError("the record holds the scores of load_glosses(); score other documents with `of`")
        changes = np.frombuffer(lzma.decompress(ladder_scores()), "<i4").reshape(-1, len(glosses))
        return cls.of(model_bytes("ladder"), glosses, -changes.cumsum(axis=0) / _STEPS_PER_BIT)

    def record(self) -> bytes:
        """The scores, as `recorded` reads them.

        Each is rounded down to a 64th of a bit. The rounded probabilities make a ladder of their own, whose
        loss is never below this one's, so a bound on that ladder holds for this one.
        """
        changes = np.diff(np.ceil(-self.totals * _STEPS_PER_BIT), axis=0, prepend=0)
        four_byte_numbers = {"id": lzma.FILTER_LZMA2, "lc": 0, "lp": 2, "pb": 2}
        return lzma.compress(changes.astype("<i4").tobytes(), filters=[four_byte_numbers])

    @property
    def sizes(self) -> list[int]:
        """The bytes of each rung's file."""
        return [len(file) for file in rung_files(self.data)]

    def losses(self, c: float) -> Floats:
        """The loss on every gloss, with the floor `c`. Row j has the rungs 1 to j."""
        size, weights = self.model.alphabet.size, self.model.weights
        return ladder_bits(self.totals, self.glosses.lengths, size, c, weights, end_mark=True)

    def certificate(self, sample: Indices | None = None) -> Certificate:
        """What `certify_model` gives, but from the scores at hand.

        `sample` holds positions in the corpus, and is by default the third sample.
        """
        drawn = third_indices() if sample is None else sample
        scores = dict(zip(self.model.rungs, self.totals[:, drawn], strict=True))
        settings = model_settings("betting", None, None, None, delta=0.05)
        loaded = load_sample(self.glosses.take(drawn), self.model.alphabet, settings)
        evidence = model_evidence(
            self.data, self.model, loaded, settings, scorer=lambda rung, _: scores[rung]
        )
        return issue(settings, evidence)

    def true_risk(self, bound: Bound) -> float:
        """The exact risk that `bound` is about: the mean over the corpus, at the c that it chose."""
        return float(self.losses(bound.details["c"])[-1].mean())


def score_file(name: str, glosses: Documents) -> ScoredFile:
    """Decode the committed model `name` and score it on `glosses`, the result of `load_glosses()`."""
    return ScoredFile.of(model_bytes(name), glosses)
