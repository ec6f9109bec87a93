"""Word lists, their code, the hints that they give, and the networks that take those hints."""

import itertools
import lzma
import string
from dataclasses import replace

import numpy as np
import pytest
from scipy import special

from lemlib.checks import InputError
from lemlib.language import runs
from lemlib.language.architectures import MLP, HintedRecurrent
from lemlib.language.catalogue import load_model, model_bytes
from lemlib.language.certified import certify_model
from lemlib.language.corpus import load_glosses
from lemlib.language.documents import ASCII, BYTES, Documents
from lemlib.language.hints import HintTables
from lemlib.language.ladder import Ladder
from lemlib.language.model import Vocabulary
from lemlib.language.modelfile import decode_model, encode_model, join_rungs, rung_files
from lemlib.language.recipes import Recipe
from lemlib.language.scoring import document_log2_probabilities, token_log2_probabilities
from lemlib.language.training import train_rungs
from lemlib.language.word_coding import decode_words, encode_words
from lemlib.language.word_lists import MAX_LETTERS, commonest_words, letter_numbers, spelled_out

TEXTS = ["a small owl of a small owl", "", "of or relating to the zqxjk", "~~{}|", "ab" * 150]
LOWER_CASE = Vocabulary(ASCII, (*ASCII.encode(" " + string.ascii_lowercase).tolist(), ASCII.end))


def numbered(word):
    return bytes(string.ascii_lowercase.index(letter) + 1 for letter in word)


def random_words(rng, count, letters):
    spellings = (rng.integers(1, letters + 1, rng.integers(1, 25)).tolist() for _ in range(count))
    return {bytes(spelling): int(rng.integers(32)) for spelling in spellings}


def hints_along(tables, text):
    """The hints after each token of `text`."""
    place = tables.start(1)
    for token in [ASCII.end, *ASCII.encode(text)]:
        place = tables.advance(np, place, LOWER_CASE.classes[[token]])
        yield tables.hints(np, place)


@pytest.fixture(scope="module")
def ladder():
    return load_model("ladder")


def test_words_are_ranked_as_the_risk_weighs_them():
    # "ox" has fewer uses than "cat", but in shorter documents. "emu" is too rare to list.
    documents = Documents.from_texts(["ox"] * 3 + ["cat, cat and a long tail"] * 2 + ["emu"], ASCII)
    words = commonest_words(documents, LOWER_CASE, 10)
    assert spelled_out(words, LOWER_CASE) == ["ox", "cat"]
    total = 3 / 3 + 2 * 6 / 25 + 1 / 4
    assert list(words.values()) == [round(np.log2(total / 1)), round(np.log2(total / (4 / 25)))]
    assert list(commonest_words(documents, LOWER_CASE, 1)) == [numbered("ox")]


def test_words_of_other_scripts_are_listed():
    documents = Documents.from_texts(["сова и ёж, 12"] * 3, BYTES)
    vocabulary = Vocabulary.common(BYTES, documents.tokens, 0.001)
    assert sorted(spelled_out(commonest_words(documents, vocabulary, 9), vocabulary)) == ["и", "сова", "ёж"]


@pytest.mark.parametrize(("count", "letters"), [(0, 26), (0, 0), (1, 1), (40, 1), (60, 2), (200, 180)])
def test_a_word_list_decodes_to_itself(count, letters):
    rng = np.random.default_rng(count)
    words, known = random_words(rng, count, letters), random_words(rng, count // 2, letters)
    for given in ({}, known):
        assert decode_words(encode_words(words, given, letters), len(words), given, letters) == words


def test_the_code_is_shorter_than_lzma_gives(ladder):
    words = ladder.rungs[2].words
    plain = b"".join(word + bytes([128 + words[word]]) for word in sorted(words))
    letters = letter_numbers(ladder.rungs[2].vocabulary).max()
    assert len(encode_words(words, {}, letters)) < 2 / 3 * 8 * len(lzma.compress(plain))


def test_any_bits_give_a_word_list_or_a_clear_refusal():
    rng, refused = np.random.default_rng(0), 0
    for _ in range(200):
        try:
            words = decode_words(rng.integers(2, size=300), 6, {}, 26)
        except InputError:
            refused += 1
        else:
            assert list(words) == sorted(words)
            assert len(words) == 6
    assert 0 < refused < 200


def test_all_the_rungs_lists_together_have_a_limit_on_their_letters():
    def decoded(known_letters):
        known = {bytes([1]) * known_letters: 1}
        return decode_words(encode_words({numbered("ab"): 1}, known, 2), 1, known, 2)

    assert decoded(MAX_LETTERS - 2) == {numbered("ab"): 1}
    with pytest.raises(InputError, match="too long"):
        decoded(MAX_LETTERS - 1)


def test_the_word_list_suggests_the_shares_of_the_words_that_start_alike():
    listed = {"a": 1, "an": 3, "and": 2, "band": 4, "bandana": 6, "dab": 5}
    tables = HintTables.of(LOWER_CASE, [{numbered(word): rarity for word, rarity in listed.items()}])
    rng = np.random.default_rng(0)
    text = " ".join(rng.choice([*listed, "abandana", "nab", "bandanas", "xand"], 60))
    for length, hints in enumerate(hints_along(tables, text)):
        so_far, expected = text[:length].split(" ")[-1], np.zeros(27)
        for word, rarity in listed.items():
            if word.startswith(so_far):
                expected[(numbered(word) + b"\0")[len(so_far)]] += 2.0**-rarity
        assert tables.suggestions[hints.state[0], 2] == pytest.approx(expected / (expected.sum() or 1))


def test_the_repeat_hint_continues_the_longest_and_latest_repeat():
    text = "".join(np.random.default_rng(1).choice(list("ab "), 120))
    hints = list(hints_along(HintTables.of(LOWER_CASE, [{}]), text))
    for length in range(20, len(text)):
        seen = text[:length]
        repeat = next(size for size in range(8, 0, -1) if seen[-size:] in seen[:-1])
        following = seen[seen[:-1].rindex(seen[-repeat:]) + repeat]
        assert hints[length].repeated[0] == LOWER_CASE.classes[ASCII.encode(following)[0]]
        assert hints[length].summaries[0, -1] == pytest.approx(np.log2(repeat) / 2)


def test_scoring_uses_only_the_tokens_before(ladder):
    """Writing cannot see later tokens or other documents, so scoring must agree with it."""
    network, followed = ladder.rungs[-1], []
    for text in TEXTS:
        predictions = network.follow()
        row = next(predictions)
        for token in [*ASCII.encode(text).tolist(), ASCII.end]:
            assert row.sum() == pytest.approx(1)
            followed.append(row[token])
            row = predictions.send(token)
    scored = token_log2_probabilities(network, Documents.from_texts(TEXTS, ASCII))
    assert np.exp2(scored) == pytest.approx(followed)


def test_the_stored_ladder_is_written_again_bit_for_bit(ladder):
    assert encode_model(ladder) == model_bytes("ladder")


def test_a_rung_depends_on_no_file_above_it(ladder):
    files, documents = rung_files(model_bytes("ladder")), Documents.from_texts(TEXTS, ASCII)
    for count in (2, 3):
        top = decode_model(join_rungs(files[:count])).rungs[-1]
        expected = document_log2_probabilities(ladder.rungs[count - 1], documents)
        assert np.array_equal(document_log2_probabilities(top, documents), expected)


def test_more_words_are_refused_without_a_network_that_takes_them():
    more_words = rung_files(model_bytes("ladder"))[2]
    for others in ([], ["unigram"], ["recurrent"]):
        with pytest.raises(InputError, match="rung below"):
            decode_model(join_rungs([*map(model_bytes, others), more_words]))


def test_more_words_are_refused_on_a_network_with_another_vocabulary(ladder):
    network = ladder.rungs[1]
    other = replace(network, vocabulary=Vocabulary(ASCII, (1, *network.vocabulary.kept[1:])))
    with pytest.raises(InputError, match="rung below"):
        decode_model(join_rungs([encode_model(other), rung_files(model_bytes("ladder"))[2]]))


@pytest.mark.parametrize("change", ["a weight", "a word dropped", "a rarity"])
def test_a_rung_that_does_more_than_add_words_is_stored_whole(ladder, change):
    below = ladder.rungs[1]
    (word, rarity), *others = below.words.items()
    name, tensor = next(iter(below.stored.items()))
    changes = {
        "a weight": {"stored": below.stored | {name: replace(tensor, integers=tensor.integers + 1)}},
        "a word dropped": {"words": dict(others)},
        "a rarity": {"words": below.words | {word: rarity + 1}},
    }
    above = replace(below, **changes[change])
    assert rung_files(encode_model(Ladder((below, above))))[1] == encode_model(above)


def test_train_asks_for_word_lists_and_bounds_each_rung_by_its_own_scores(ladder, monkeypatch):
    kept = [token + ASCII.first_byte for token in ladder.rungs[1].vocabulary.kept[:-1]]
    network = replace(ladder.rungs[1], vocabulary=Vocabulary(BYTES, (*kept, BYTES.end)))
    rungs, recipes = [replace(network, words={}), network], []
    monkeypatch.setattr(runs, "train_rungs", lambda documents, recipe, *_: recipes.append(recipe) or rungs)
    glosses = load_glosses()
    texts = [glosses.text(i) for i in np.random.default_rng(0).choice(len(glosses), 3000, replace=False)]
    tried = runs.train(texts, kind="network").tried
    assert len(recipes[0].words) == 3
    alone = [certify_model(encode_model(rung), texts).value for rung in rungs]
    assert [tried[rung.description] for rung in rungs] == pytest.approx(alone)
    assert abs(alone[0] - alone[1]) > 0.001


def test_training_and_scoring_compute_the_same_probabilities(ladder, jax):
    from lemlib.language._batches import HintedStreams

    network, documents = ladder.rungs[1], Documents.from_texts(TEXTS[:1], ASCII)
    classes = network.vocabulary.classes
    streams = HintedStreams(network.architecture, documents, classes, 1, network.hint_tables)
    predict, memory, trained = jax.jit(streams.predict), streams.memory, []
    for batch in zip(*streams.draw(3, np.random.default_rng(0)), strict=True):
        logits, targets, memory = predict(network.weights, memory, batch)
        trained += special.softmax(np.asarray(logits), axis=1)[np.arange(len(targets)), targets].tolist()
    scored = np.exp2(token_log2_probabilities(network, documents))
    assert len(trained) > len(scored)  # so a second document starts
    assert trained == pytest.approx(np.resize(scored, len(trained)), rel=1e-3)


def test_a_longer_word_list_lowers_the_loss_of_one_trained_network(jax):
    rng = np.random.default_rng(0)
    words = ["".join(rng.choice(list("abcdefgh"), 8)) for _ in range(30)]
    documents = Documents.from_texts(list(itertools.chain(words, words, words)), ASCII)
    recipe = Recipe(
        HintedRecurrent(2, 3), words=(0, 30), price=1e-4, least_share=0.01, steps=600, learning_rate=0.03
    )
    rungs = decode_model(encode_model(Ladder(tuple(train_rungs(documents, recipe, rng))))).rungs
    without, listed = (-document_log2_probabilities(rung, documents).mean() for rung in rungs)
    assert np.log2(30) <= listed < 2 * np.log2(30) < without
    for change in ({"architecture": MLP(2, 6, 16)}, {"words": ()}, {"words": (-1,)}):
        with pytest.raises(InputError):
            replace(recipe, **change)
