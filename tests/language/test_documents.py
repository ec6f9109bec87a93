import numpy as np
import pytest

from lemlib.checks import InputError
from lemlib.language.documents import ASCII, BYTES, Documents


def texts_of(documents):
    return [documents.text(index) for index in range(len(documents))]


def test_any_text_comes_back():
    texts = ["naïve 猫", "", "a\x00b\nc"]
    documents = Documents.from_texts(texts, BYTES)
    assert texts_of(documents) == documents.texts() == texts
    assert documents.lengths.tolist() == [11, 1, 6]
    assert texts_of(documents.take([2, 2, 0]).extended(["x"])) == [texts[2], texts[2], texts[0], "x"]


@pytest.mark.parametrize(
    ("texts", "cause"),
    [(["é"], "0xc3"), (["a\tb"], "0x09"), (["\x7f"], "0x7f"), ([], "no documents"), ("abc", "one string")],
)
def test_bad_text_is_refused(texts, cause):
    with pytest.raises(InputError, match=cause):
        Documents.from_texts(texts, ASCII)


def test_windows_do_not_see_the_previous_document():
    documents = Documents.from_texts([b"\x01\x02", b"\x03"])
    end = BYTES.end
    expected = [[end, end, 1], [end, 1, 2], [1, 2, end], [end, end, 3], [end, 3, end]]
    assert documents.windows(np.arange(5), 2).tolist() == expected


def test_a_position_past_the_end_has_no_window():
    with pytest.raises(IndexError):
        Documents.from_texts(["ab"]).windows(np.array([3]), 2)


@pytest.mark.parametrize("context", [0, 1, 3, 16])
@pytest.mark.parametrize("size", [1, 4, 100])
def test_blocks_of_windows_are_the_padded_documents_windows(context, size):
    texts = [b"abc", b"", b"d", b"efghi"]
    padded = [[BYTES.end] * context + [*text, BYTES.end] for text in texts]
    expected = [row[at : at + context + 1] for row in padded for at in range(len(row) - context)]
    documents = Documents.from_texts(texts)
    assert np.concatenate(list(documents.window_blocks(context, size))).tolist() == expected
    assert documents.windows(np.arange(len(expected)), context).tolist() == expected


def test_a_draw_repeats_documents_and_a_split_does_not():
    documents = Documents.from_texts(map(str, range(1000)))
    rng = np.random.default_rng(0)
    assert len(set(texts_of(documents.draw(1000, rng)))) == pytest.approx(1000 * (1 - 1 / np.e), abs=40)
    first, rest = documents.split(300, rng)
    assert len(first) == 300
    assert sorted(texts_of(first) + texts_of(rest)) == sorted(texts_of(documents))


def test_positions_weigh_documents_equally():
    positions = Documents.from_texts(["", "abc"]).draw_positions(40_000, np.random.default_rng(0))
    assert np.bincount(positions) / 40_000 == pytest.approx([0.5, 0.125, 0.125, 0.125, 0.125], abs=0.01)


def test_no_caller_can_change_the_corpus_for_the_others(glosses):
    for array in (glosses.tokens, glosses.offsets):
        with pytest.raises(ValueError, match="read-only"):
            array[0] = 1


def test_the_corpus(glosses):
    assert glosses.texts()[-1] == glosses.text(-1)
    assert (len(glosses), len(glosses.tokens), glosses.alphabet.size) == (117_659, 8_963_291, 96)
    assert glosses.text(0).startswith("(usually followed by `to') having the necessary means")
