"""What every lab must satisfy. A new module in lemlib.labs is found and tested without being listed here."""

import dataclasses
import json
import math
import re
from functools import cache

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from lemlib.labs.engine import Control, Prediction, all_labs, curve, down, line, marker, num, up

# Most tests here look at every setting, so each view is computed once.
LABS = {name: dataclasses.replace(lab, view=cache(lab.view)) for name, lab in all_labs().items()}
every_lab = pytest.mark.parametrize("name", LABS)


def views(name):
    return [LABS[name].view(**setting) for setting in LABS[name].settings()]


def unpack(pool, position):
    if isinstance(position, list):
        return [unpack(pool, item) for item in position]
    part = pool[position]
    return {key: unpack(pool, value) for key, value in part.items()} if isinstance(part, dict) else part


@every_lab
def test_the_export_is_small_and_holds_every_setting(name):
    data = LABS[name].export()
    assert len(json.dumps(data, separators=(",", ":"), allow_nan=False)) < 300_000
    assert [unpack(data["pool"], state) for state in data["states"]] == [
        view.export() for view in views(name)
    ]
    default = LABS[name].view(**{control.name: control.default for control in LABS[name].controls}).export()
    assert data["default"] == default
    assert [chart["data"][0]["values"] for chart in data["charts"]] == [p["marks"] for p in default["panels"]]


@every_lab
def test_it_opens_with_a_question_and_ends_with_one_sentence(name):
    notes = LABS[name].notes()
    assert LABS[name].question.endswith("?")
    assert notes.prediction.question.endswith("?")
    assert "$" not in LABS[name].question
    assert re.fullmatch(r"[A-Z][^.$]+\.", notes.takeaway)
    assert len(notes.checks) == len(notes.equations)


@every_lab
def test_each_control_changes_the_figure_and_the_readouts(name):
    lab = LABS[name]
    defaults = {control.name: control.default for control in lab.controls}
    start = lab.view(**defaults)
    for control in lab.controls:
        ends = [lab.view(**defaults | {control.name: control.values[end]}) for end in (0, -1)]
        assert any(end.panels != start.panels for end in ends)
        assert any(end.readouts != start.readouts for end in ends)


@every_lab
def test_every_setting_fits_the_same_two_charts(name):
    assert len({tuple((panel.x.log, panel.y.log) for panel in view.panels) for view in views(name)}) == 1
    for panel in (panel for view in views(name) for panel in view.panels):
        labels = [mark["style"]["label"] for mark in panel.marks if mark["style"]["label"]]
        assert labels
        assert len(labels) == len(set(labels))
        for mark in panel.marks:
            for axis, values in ((panel.x, mark.get("x", [])), (panel.y, mark.get("y", []))):
                assert not axis.log or all(value is None or value > 0 for value in values)
                # A curve may run off the panel, but a point or a bar that did so would mislead.
                if mark["style"]["kind"] in ("dots", "bars"):
                    assert all(axis.low <= value <= axis.high for value in values), panel.title


@every_lab
def test_texts_that_follow_the_controls_are_plain(name):
    for view in views(name):
        assert view.sentence.endswith(".")
        for text in (view.sentence, *view.readouts.values(), *view.steps.values()):
            assert not re.search(r"[$\\{}]|\b(nan|inf|None)\b|np\.|\d{13}", text), text


@pytest.mark.parametrize(
    ("module", "first", "second"),
    [
        ("bias_variance", (1, 1, 7), (0, 0.3, 0.6)),
        ("finite_class", (25, 100, 3200), (10, 1000, 10**6)),
        ("double_descent", (0, 1, 4), (0.25, 1, 4)),
        ("perfect_fits", (-2, 1, 2), (-1, 0, 1)),
        ("random_signs", (10, 40, 1280), (1, 1, 100)),
        ("spectrum", (0.1, 0.5, 0.95), (60, 240, 480)),
        ("ridge_stability", (0.01, 0.5, 2), (100, 100, 1000)),
        ("shift", (0, 1, 4), (0, 0.05, 0.2)),
    ],
)
def test_ranges_and_defaults(module, first, second):
    for control, (low, default, high) in zip(
        LABS[f"lemlib.labs.{module}"].controls, (first, second), strict=True
    ):
        assert control.default == default
        assert {low, high} <= set(control.values)


@settings(derandomize=True, deadline=None)
@given(st.floats(1e-30, 1e9))
@example(1.23e-13)
@example(1.29e-13)
@example(1e-20)
def test_bounds_round_outward_by_less_than_a_digit(value):
    low, high = (float(shown(value).replace(",", "")) for shown in (down, up))
    assert value * 0.99 <= low <= value * (1 + 1e-11)
    assert value * (1 - 1e-11) <= high <= value * 1.01


def test_number_formats():
    shown = [num(value) for value in (0.22252, -1.5, 18201, 1234.5, -1e-17, 2.5e-6, math.inf)]
    assert shown == ["0.223", "−1.5", "18,201", "1,230", "0", "0.0000025", "infinite"]
    assert (up(0.416228), up(0.1 + 0.2), down(0.5837)) == ("0.417", "0.3", "0.583")


def test_a_value_that_does_not_exist_leaves_a_gap():
    assert line([1, 2, 3], [1, math.inf, math.nan])["y"] == [1, None, None]


def test_a_curve_is_its_function_at_each_point_with_a_marker():
    assert curve((1, 2, 4), lambda x: x * x, "square", at=3) == [
        line((1, 2, 4), (1, 4, 16), "square"),
        marker(3, 9),
    ]


def test_faulty_definitions_are_refused():
    with pytest.raises(ValueError, match="not one of its values"):
        Control("m", "m", (1, 2), 3)
    with pytest.raises(ValueError, match="rising order"):
        Control("m", "m", (2, 1), 1)
    with pytest.raises(ValueError, match="not one of the choices"):
        Prediction("Which?", ("this", "that"), "neither", "Because.")
    with pytest.raises(ValueError, match="NaN"):
        num(math.nan)
    lab = LABS["lemlib.labs.shift"]
    view = lab.view(shift=1, noise=0)
    with pytest.raises(ValueError, match="over the limit"):
        dataclasses.replace(
            lab, view=lambda **_: dataclasses.replace(view, sentence="long " * 70_000)
        ).export()
