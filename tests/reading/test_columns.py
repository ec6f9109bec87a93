"""The other columns are judged by their values, so none of those here has a telling name."""

import re
import shlex

import numpy as np
import pytest

from lemlib import certify
from lemlib.checks import InputError
from lemlib.reading import Selection, read_measure, read_texts


def read(table, **options):
    return read_measure(table, Selection(**options), (0, 1))


def refusal(table, **options):
    with pytest.raises(InputError) as caught:
        read(table, **options)
    return str(caught.value)


def vouches(message):
    return [shlex.split(each)[0] for each in re.findall("say so with --vouch (.*)", message)]


def coins(chances, seed=0):
    return (np.random.default_rng(seed).random(np.shape(chances)) < chances) * 1.0


def runs(*risks):
    """Each of 200 questions under each run, with the run's name in 'b'."""
    names = np.repeat([f"run {n}" for n in range(len(risks))], 200)
    return {"a": np.tile(np.arange(200), len(risks)), "b": names, "loss": coins(np.repeat(risks, 200))}


def clusters(name=str):
    rng = np.random.default_rng(1)
    members = rng.integers(60, size=500)
    return {"a": list(map(name, members.tolist())), "loss": coins(rng.beta(1, 1, 60)[members])}


@pytest.mark.parametrize("name", [int, "site {}".format])
def test_small_groups_with_alike_results(name):
    message = refusal(table := clusters(name))
    assert "--group-by a" in message and vouches(message) == ["independent:a"]
    assert read(table, group_by="a").values.size == 60
    assert read(table, vouch="independent:a").values.size == 500


def test_two_models_stop_whether_or_not_they_are_grouped():
    table = runs(0.6, 0.1)
    assert "--where 'b=run 0'" in refusal(table)
    assert vouches(refusal(table, group_by="a")) == ["average:b"]
    assert read(table, where="b=run 0").values.tolist() == table["loss"][:200].tolist()
    assert list(read(table, group_by="a", vouch="average:b").subgroups) == ["b"]


def test_repeats_of_one_model_may_be_grouped():
    assert "repeats of one model, give --group-by a" in refusal(table := runs(0.3, 0.3, 0.3))
    assert read(table, group_by="a").values.size == 200


def test_grouping_hides_neither_a_coarser_group_nor_a_split():
    table = clusters() | {"b": np.arange(500) // 1, "c": ["train", "test"] * 250}
    assert vouches(refusal(table, group_by="b")) == ["splits:c", "independent:a"]


def test_grouping_hides_no_column_that_cuts_across_the_groups():
    assert vouches(refusal(clusters() | {"b": np.arange(500) // 2}, group_by="b")) == ["independent:a"]


def test_two_models_show_within_larger_groups():
    table = runs(0.6, 0.1)
    assert vouches(refusal(table | {"c": np.sqrt(table["a"]) // 0.5}, group_by="c")) == ["average:b"]


def test_two_models_show_among_repeats_of_which_some_are_missing():
    table = runs(0.6, 0.6, 0.1, 0.1) | {"b": np.repeat(["x", "y"], 400)}
    kept = np.random.default_rng(0).random(800) > 0.03
    assert vouches(refusal({key: cells[kept] for key, cells in table.items()}, group_by="a")) == ["average:b"]


def test_many_repeats_of_few_questions_may_be_grouped():
    table = {"a": np.arange(1000) // 50, "b": np.arange(1000) % 50}
    table["loss"] = coins(np.random.default_rng(1).random(20)[table["a"]])
    assert read(table, group_by="a").values.size == 20


def test_whole_rows_that_were_copied():
    rng = np.random.default_rng(0)
    order = rng.permutation(600) % 300
    table = {name: rng.integers(4, size=300)[order] for name in "abcdefgh"}
    assert vouches(refusal(table | {"loss": coins([0.2] * 300)[order]})) == ["duplicates"]


def test_all_findings_come_at_once_and_a_vouch_covers_one():
    table = clusters() | {"b": ["Training"] * 400 + ["eval"] * 100}
    table["c"] = ["timed out" if n % 9 == 0 and not loss else "" for n, loss in enumerate(table["loss"])]
    found = vouches(refusal(table))
    assert found == ["splits:b", "failures:c", "independent:a"]
    assert vouches(refusal(table, vouch=[found[0], "rows", "repeated-ids"])) == found[1:]
    assert read(table, vouch=found).values.size == 500


def test_copied_rows_show_in_a_shuffled_index_though_errors_are_rare():
    order = np.random.default_rng(0).permutation(1000) % 500
    drawn = np.random.default_rng(0).integers(500, size=1500)
    for index in order, drawn:
        assert "independent:a" in vouches(refusal({"a": index, "loss": coins([0.02] * 500)[index]}))


@pytest.mark.parametrize("marks", [("", "E504"), (False, True), (7, -100)])
def test_marked_rows_that_are_all_perfect(marks):
    is_marked = np.arange(400) % 5 == 0
    table = {"a": [marks[each] for each in is_marked.tolist()], "loss": coins([0.3] * 400) * ~is_marked}
    assert vouches(refusal(table)) == ["failures:a"]
    assert read(table | {"loss": np.maximum(table["loss"], is_marked)}).values.size == 400


def test_a_noisy_training_log():
    losses = 0.6 * np.random.default_rng(0).random(120) + np.linspace(0.4, 0, 120)
    assert vouches(refusal({"a": range(10, 1210, 10), "loss": losses})) == ["one-model:a"]


@pytest.mark.parametrize("noise", [0, 0.1])
def test_rows_may_not_be_picked_by_their_outcome(noise):
    losses = coins([0.3] * 500)
    table = {"a": np.abs(losses - coins([noise] * 500, 1)), "loss": losses}
    assert vouches(refusal(table, where="a=0")) == ["outcome:a"]


def test_features_and_classes_of_independent_rows_pass():
    for rng in map(np.random.default_rng, range(40)):
        age, label = rng.integers(18, 80, 800), rng.integers(40, size=800)
        is_wrong = rng.random(800) < (age / 100) ** 2 * rng.random(40)[label] * 1.5
        guess = np.where(is_wrong, (label + rng.integers(1, 40, 800)) % 40, label)
        table = {"a": age, "b": label, "c": guess, "d": rng.normal(size=800).round(1), "loss": is_wrong}
        assert read(table).values.size == 800


def test_a_few_unlike_groups_are_shown():
    table = {"a": ["cat"] * 200 + ["dog"] * 200, "loss": coins(np.tile([[0.1], [0.6]], 200).ravel())}
    means = table["loss"].reshape(2, -1).mean(axis=1)
    assert read(table).subgroups == {"a": {"cat": pytest.approx(means[0]), "dog": pytest.approx(means[1])}}


def stacked(size, count=2):
    """Several models' mistakes on the same examples, of which some are hard for all."""
    rng = np.random.default_rng(0)
    return (rng.normal(size=size) + 0.6 * rng.normal(size=(count, size)) > 1) * 1.0


@pytest.mark.parametrize("count", [2, 5, 30])
@pytest.mark.parametrize("order", "CF")  # one model after another, or in turn
def test_models_that_were_stacked_without_ids(count, order):
    names = np.repeat([f"run {n}" for n in range(count)], 300).reshape(count, -1)
    table = {"a": names.ravel(order)[:-7], "loss": stacked(300, count).ravel(order)[:-7]}
    assert vouches(message := refusal(table)) == ["separate:a"] and "--where 'a=run 0'" in message
    assert read(table, where="a=run 0").values.size > 290
    assert list(read(table, vouch="separate:a").subgroups) == ["a"]


def test_balanced_classes_and_shards_are_not_taken_for_stacked_models():
    for seed in range(40):
        by_class = np.repeat(np.random.default_rng(seed).uniform(0.05, 0.7, 8), 200)
        for chances in by_class, np.linspace(0.05, 0.7, 1600), [0.01] * 1600:
            table = {"a": np.arange(1600) % 4, "b": np.arange(1600) // 200, "loss": coins(chances, seed)}
            assert read(table).values.size == 1600


def test_a_frequency_table():
    grades = np.random.default_rng(0).binomial(20, np.random.default_rng(1).beta(4, 1, 2000)) / 20
    values, counts = np.unique(grades, return_counts=True)
    order = np.argsort(-counts)
    for column in counts, counts / counts.sum():
        assert "counts:a" in vouches(refusal({"loss": values[order], "a": column[order]}))
    for rng in map(np.random.default_rng, range(100)):
        assert read({"loss": rng.random(12).round(2), "a": rng.integers(1, 99, 12)}).values.size == 12


def test_a_frequency_table_with_a_long_tail():
    for rng in map(np.random.default_rng, range(20)):
        losses = np.minimum(rng.pareto(1.2, 300) / 1000, 1).round(5)
        values, counts = np.unique(losses, return_counts=True)
        order = rng.permutation(values.size)
        assert vouches(refusal({"loss": values[order], "a": counts[order]})) == ["counts:a"]
        assert read({"loss": losses[:40], "a": rng.integers(1, 99, 40)}).values.size == 40


@pytest.mark.parametrize("mark", [lambda n: n < 30, lambda n: f"lost worker {n}" * (n < 30)])
def test_a_few_marked_rows_are_shown_when_errors_are_too_rare_to_tell(mark):
    losses = np.isin(np.arange(300), [40, 99, 250]) * 1.0
    assert list(read({"a": list(map(mark, range(300))), "loss": losses}).subgroups) == ["a"]


def test_a_flag_is_shown_before_features_and_however_little_it_matters():
    rng = np.random.default_rng(0)
    table = {name: rng.integers(8, size=2000) for name in "abcd"} | {"e": np.arange(2000) < 1500}
    losses = coins(sum(table[name] for name in "abcd") / 40 + 0.15 * ~table["e"], 1)
    assert next(iter(read(table | {"loss": losses}).subgroups)) == "e"
    assert list(read({"e": table["e"], "loss": coins([0.2] * 2000)}).subgroups) == ["e"]


def test_many_large_groups_are_shown_in_the_first_line_and_the_assumptions():
    sources = np.random.default_rng(0).integers(25, size=4000)
    certificate = certify({"a": sources, "loss": coins(sources / 40)}, bits=0)
    assert "pooling all values of 'a'" in str(certificate).splitlines()[0]
    assert "'a' are pooled" in certificate.assumptions["own-losses"]


def test_a_long_table_is_checked_too():
    size = 120_000
    table = {"a": [f"q{n}" for n in range(size)], "b": np.random.default_rng(0).random(size)}
    table["loss"] = coins([0.3] * size)
    assert read(table).values.size == size
    assert vouches(refusal(table | {"a": table["a"][: size // 2] * 2})) == ["independent:a"]


def test_pieces_of_one_text():
    with pytest.raises(InputError, match="join the texts"):
        read_texts([{"a": n // 3, "text": f"piece {n}"} for n in range(90)])
