import lzma
from dataclasses import replace

import numpy as np
import pytest

from lemlib.certificates import certify_model
from lemlib.checks import InputError
from lemlib.language.catalogue import certified_indices, model_bytes, third_indices
from lemlib.language.corpus import load_glosses
from lemlib.language.scored_files import LadderFile, score_file


def test_a_scored_file_agrees_with_its_certificate_and_with_a_direct_sum():
    glosses = load_glosses()
    scored = score_file("unigram", glosses)
    bound = scored.bound("hoeffding", delta=0.01)
    sample = glosses.take(certified_indices())
    certificate = certify_model(model_bytes("unigram"), sample, method="hoeffding", delta=0.01)
    assert bound.value == pytest.approx(certificate.value)

    alpha = certificate.alpha
    probabilities = scored.model.probabilities(np.zeros((1, 0), np.uint16))[0]
    bits = -np.log2((1 - alpha) * probabilities + alpha / 96)
    assert scored.true_risk(bound) == pytest.approx(glosses.means(bits[glosses.tokens]).mean())


@pytest.fixture(scope="module")
def ladder():
    return LadderFile.recorded(load_glosses())


def test_the_recorded_scores_are_the_ladders_own_rounded_down(ladder):
    chosen = np.random.default_rng(0).choice(len(ladder.glosses), 1500, replace=False)
    fresh = LadderFile.of(model_bytes("ladder"), ladder.glosses.take(chosen))
    rounded_away = fresh.totals - ladder.totals[:, chosen]
    assert -1e-9 < rounded_away.min() < rounded_away.max() < 1 / 64 + 1e-9
    direct = certify_model(model_bytes("ladder"), fresh.glosses)
    assert 0 < ladder.certificate(chosen).value - direct.value < 0.001


def test_the_record_is_not_taken_for_the_scores_of_other_documents(glosses):
    with pytest.raises(InputError, match="score other documents"):
        LadderFile.recorded(glosses.take(np.arange(len(glosses))[::-1]))


def test_the_record_is_what_its_scores_would_write(ladder):
    few = replace(ladder, totals=ladder.totals[:, :50] + 0.01)
    changes = np.frombuffer(lzma.decompress(few.record()), "<i4").reshape(-1, 50)
    assert np.array_equal(-changes.cumsum(axis=0) / 64, ladder.totals[:, :50])


def test_the_ladders_bound_lies_between_its_true_risk_and_the_published_figure(ladder):
    certificate = ladder.certificate()
    assert certificate.bound.m == len(third_indices())
    assert ladder.true_risk(certificate.bound) < certificate.value <= 2.751
