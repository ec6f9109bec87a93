"""Check one formula on its cases.

Every relation must hold. A check may also give a side's expected value, as in `right=...`. Without that, a
looser inequality would pass too.
"""

import base64
import pickle
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from lemlib.sphinxext.execution.cases import EXPECTED_SIDE, Case
from lemlib.sphinxext.formulas import FormulaError
from lemlib.sphinxext.formulas.arithmetic import EXACT, ROUNDING_NOISE, holds, number
from lemlib.sphinxext.formulas.evaluation import Scope
from lemlib.sphinxext.formulas.grammar import Node, Statement, parse

ABOUT = 0.01
"""The relative difference that `\\approx` allows, unless the check says `within`."""
LOOSEST = 0.2
_EXPECTED_TOLERANCE = 1e-6  # Library functions round outward, and some search for their value.
_TINY = ROUNDING_NOISE / EXACT  # Below this size, the allowance for noise exceeds the relative tolerance.
_SIGNS = {"eq": "=", "ne": "≠", "le": "≤", "ge": "≥", "lt": "<", "gt": ">", "approx": "≈", "propto": "∝"}


def unpack(packed: str) -> list[Case]:
    """The cases as a kernel stored them."""
    cases: list[Case] = pickle.loads(base64.b64decode(packed))
    return cases


def _shown(value: Any) -> str:
    if isinstance(value, float):
        return f"{value:.8g}"
    is_array = isinstance(value, np.ndarray)
    return " ".join((np.array2string(value, precision=4, threshold=12) if is_array else str(value)).split())


def _describe_case(scope: Scope) -> str:
    values = ((name, scope.given(name)) for name in scope.read)
    listed = ", ".join(f"{name} = {_shown(value)}" for name, value in values if not callable(value))
    return f", in the case {listed}" if listed else ""


def _expected_sides(statements: Sequence[Statement], case: Case) -> list[tuple[str, Node]]:
    """Each name such as `right` that the check gives, with the side that must equal its value."""
    sides = [side for statement in statements for side in statement.sides]
    named = {f"side{place}": [side] for place, side in enumerate(sides, start=1)}
    named |= {"left": sides[:1], "right": sides[-1:]}
    named["value"] = [statement.sides[0] for statement in statements if not statement.relations]
    expected = []
    for name in filter(EXPECTED_SIDE.fullmatch, case.names):
        if not named.get(name):
            raise FormulaError(f"the formula has no side for `{name}`")
        expected += [(name, side) for side in named[name]]
    for name, side in expected:
        if side.name in case.names:
            raise FormulaError(
                f"`{name}` cannot fail: the cases set that side directly, so it is not computed"
            )
    for statement in statements:
        if not statement.relations and all(side is not statement.sides[0] for _, side in expected):
            raise FormulaError(
                f"`{statement.sides[0].name}` is in no relation, so it cannot fail: add `value=`"
            )
        if len({tuple(side.tokens) for side in statement.sides}) < len(statement.sides):
            raise FormulaError("two sides are the same text, so this check cannot fail")
    return expected


def _size(statement: Statement, values: Mapping[Node, Any]) -> float:
    """The largest finite magnitude on any side. It is 1 for a statement about a set, zero or infinity."""
    if "in" in statement.relations or any(side.name in ("0", "infty", "minus_infty") for side in values):
        return 1
    sizes = np.abs(np.concatenate([np.ravel(number(value)) for value in values.values()]))
    return float(sizes.max(where=np.isfinite(sizes), initial=0))


class _Trial:
    """One formula, tried on one case after another.

    `scales` shrinks the allowance for rounding noise, for the statements at those positions.
    """

    def __init__(self, statements: Sequence[Statement], scales: Mapping[int, float]) -> None:
        self.statements, self.scales = statements, scales
        self.sizes: dict[int, float] = {}
        """By position, the size of each statement whose condition some case met."""
        self.differed: set[Node] = set()
        """The left side of each relation whose sides were ever unequal."""
        self.truths: set[bool] = set()
        """Whether the formula was ever true, and whether it was ever false."""

    def false_relations(self, scope: Scope, expected: list[tuple[str, Node]]) -> Iterator[str]:
        within = scope.given("within")
        for place, statement in enumerate(self.statements):
            if statement.condition and not scope.truth(statement.condition):
                continue
            values = {side: scope.value(side) for side in statement.sides}
            if (size := self.sizes.get(place, 0)) < _TINY:
                self.sizes[place] = max(size, _size(statement, values))
            noise = ROUNDING_NOISE * self.scales.get(place, 1)
            for name, side in expected:
                if side in values and not holds(
                    values[side], "eq", scope.given(name), within or _EXPECTED_TOLERANCE, noise
                ):
                    raise FormulaError(
                        f"it gives {_shown(values[side])}, but `{name}` is {_shown(scope.given(name))}"
                    )
            for first, relation, second in zip(
                statement.sides, statement.relations, statement.sides[1:], strict=False
            ):
                left, right = values[first], values[second]
                if first not in self.differed and (
                    relation == "in" or not holds(left, "eq", right, EXACT, noise)
                ):
                    self.differed.add(first)
                tolerance = {"eq": within or EXACT, "approx": within or ABOUT}.get(relation, EXACT)
                if not holds(left, relation, right, tolerance, noise):
                    yield f"the formula says {_shown(left)} {_SIGNS.get(relation, relation)} {_shown(right)}"

    def run(self, scope: Scope) -> None:
        """Raise if the case is a counterexample. `scope.outcome` is then the outcome that shows it."""
        expected, allowed = _expected_sides(self.statements, scope.case), scope.given("fails")
        if not 0 < scope.given("within", ABOUT) <= LOOSEST:
            raise FormulaError(f"`within` must be above 0 and at most {LOOSEST}")
        if allowed is not None and not (scope.case.drawn and 0 <= allowed < 1):
            raise FormulaError("`fails` needs a random variable in the cases, and a chance below 1")
        failed = 0.0
        for chance, outcome in scope.case.outcomes:
            scope.outcome = outcome
            false = list(self.false_relations(scope, expected))
            self.truths.add(not false)
            if (event := scope.given("event")) is not None:
                if bool(event) == bool(false):
                    raise FormulaError(f"the formula is {not false}, but `event` is {event}")
            elif false and allowed is None:
                raise FormulaError(false[0])
            failed += chance * bool(false)
            if false and allowed is not None and not holds(failed, "le", allowed):
                raise FormulaError(
                    f"it fails with a chance of {failed:.4g} or more, above {allowed:.4g}: {false[0]}"
                )

    def why_too_weak(self, case: Case) -> str:
        """After all cases have passed: why they could not have caught a wrong formula, or ""."""
        if len(self.sizes) < len(self.statements):
            return "no case meets a statement's condition, so that statement cannot fail"
        if not all(self.sizes.values()):
            return "a statement's sides are 0 or infinite in every case: add one that a float can hold"
        if "event" in case.names and len(self.truths) < 2:
            return "the cases must make `event` true somewhere and false somewhere"
        for statement in self.statements:
            for side, relation in zip(statement.sides, statement.relations, strict=False):
                if relation in ("le", "ge") and side not in self.differed:
                    return (
                        f"the sides of {_SIGNS[relation]} are equal in every case: add one where they differ"
                    )
        return ""


def objection(tex: str, cases: Sequence[Case], marks: Mapping[str, float]) -> str:
    """The message for a formula that fails its check, or "". With `\\pm` it must pass for both signs."""
    for reading in dict.fromkeys(re.sub(r"\\pm(?![a-zA-Z])", sign, tex) for sign in "+-"):
        scope = None
        try:
            trial = _Trial(parse(reading), scales={})
            if not (trial.statements and cases):
                return "there is no statement or no case, so this check cannot fail"
            with np.errstate(all="ignore"):
                for case in cases:
                    trial.run(scope := Scope(case, case.outcomes[0][1], marks))
                # Sides as small as 2^-100 have all passed for equal, so they are tried again at their scale.
                if tiny := {place: size for place, size in trial.sizes.items() if 0 < size < _TINY}:
                    trial = _Trial(trial.statements, scales=tiny)
                    for case in cases:
                        trial.run(scope := Scope(case, case.outcomes[0][1], marks))
        except Exception as error:  # The cases' own functions may raise anything.
            cause = error if isinstance(error, FormulaError) else f"evaluating the formula raised {error!r}"
            return f"{cause}{_describe_case(scope) if scope else ''}"
        if reason := trial.why_too_weak(cases[0]):
            return reason
    return ""
