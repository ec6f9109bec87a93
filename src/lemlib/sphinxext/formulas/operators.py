"""Operators that act on what follows them: functions, sums, maxima, integrals and expectations."""

import math
from collections import defaultdict, deque
from collections.abc import Callable, Iterator, Sequence
from functools import reduce
from itertools import count
from typing import TYPE_CHECKING, Any

import numpy as np

from lemlib.sphinxext.formulas import FormulaError
from lemlib.sphinxext.formulas.arithmetic import (
    FUNCTIONS,
    LengthRecordingIndex,
    as_integer,
    holds,
    number,
    times,
)
from lemlib.sphinxext.formulas.grammar import Node

if TYPE_CHECKING:
    from lemlib.sphinxext.formulas.evaluation import Scope

Body = Callable[["Scope"], Any]
MOST_TERMS = 10_000
_NEGLIGIBLE_TERMS = 20
_BISECTIONS = 26
_REDUCERS: dict[str, Callable[[list[Any]], Any]] = {
    "sum": lambda terms: sum(map(number, terms)),
    "prod": lambda terms: reduce(times, terms, 1.0),
    "max": lambda terms: reduce(np.maximum, terms),
    "min": lambda terms: reduce(np.minimum, terms),
    "bigcup": any,
    "bigcap": all,
}


def apply(scope: "Scope", operator: Node, rest: deque[Any]) -> Any:
    """Take from `rest` the factors that `operator` acts on, and give its value."""
    name = str(operator.children[0])
    name = {"sup": "max", "inf": "min"}.get(name, name)
    scripts = {script.signs[0]: script.parts[0] for script in operator.parts if script.parts}
    below, above = scripts.get("_"), scripts.get("^")
    following = rest[0] if rest and isinstance(rest[0], Node) and rest[0].bracket in ("(", "[", "{") else None
    is_ranging = name in (*_REDUCERS, "int")
    if len(scripts) < len(operator.parts) or (above and not is_ranging) or (below and name in FUNCTIONS):
        raise FormulaError(f"the check does not know the subscript or superscript on `{name}`")
    if name in FUNCTIONS or name == "log":
        return _function(scope, name, below, rest, following)
    if following and not (is_ranging and below):
        group, *powers = rest.popleft().parts
        if is_ranging:
            return scope.scripted(_max_or_min(scope, name, group.parts[0]), powers)
        mean = scope.lookup([operator, group], default=None)
        return scope.scripted(
            _expectation(scope, operator, below, group.parts[0]) if mean is None else mean, powers
        )
    body = Node("term", list(rest))
    rest.clear()
    if not is_ranging:
        mean = scope.lookup([operator, body], default=None)
        return _expectation(scope, operator, below, body) if mean is None else mean
    if below is None:
        raise FormulaError(f"`\\{name}` needs a subscript that names its variable")
    if name == "int":
        return _integral(scope, below, above, body)
    if above is not None:
        return _REDUCERS[name](list(_terms_between_limits(scope, name, below, above, body)))
    return _REDUCERS[name](list(_terms(scope, _variables(scope, below), below, body)))


def _function(scope: "Scope", name: str, base: Node | None, rest: deque[Any], bracketed: Node | None) -> Any:
    if name == "log" and base is None:
        raise FormulaError("`\\log` needs its base: write `\\ln` or `\\log_2`")
    argument = number(scope.operand(rest))
    runs_on = rest and (
        rest[0] == "over" or (isinstance(rest[0], Node) and rest[0].tokens[0].type != "OPERATOR")
    )
    if len(bracketed.parts) > 1 if bracketed else runs_on:
        raise FormulaError(f"it is unclear where the argument of `\\{name}` ends: use brackets")
    return np.log(argument) / np.log(number(scope.value(base))) if base else FUNCTIONS[name](argument)


def _max_or_min(scope: "Scope", name: str, inside: Node) -> Any:
    """`\\max(a, b)`, or `\\max\\{q : ...\\}`, which is found by bisection between the case's values of q."""
    if name not in ("max", "min"):
        raise FormulaError(f"`\\{name}` needs a subscript that names its variable")
    if inside.kind != "items" or inside.signs[0] != ":":
        return _REDUCERS[name]([number(value) for value in scope.values(inside.items)])
    variable = inside.letters[0]
    if np.ndim(candidates := scope.given(variable)) != 1:
        raise FormulaError(f"give the cases `{variable}`: a list of values that spans its range")
    conditions = [part for part in inside.parts if not part.is_symbol]

    def belongs(value: float) -> bool:
        return all(scope.binding(variable, value).truth(condition) for condition in conditions)

    outside = None
    for member in sorted(candidates, reverse=name == "max"):
        if belongs(member):
            break
        outside = member
    else:
        raise FormulaError(f"none of the cases' values of `{variable}` is in the set")
    if outside is not None and not isinstance(member, np.integer):
        for _ in range(_BISECTIONS):
            middle = (member + outside) / 2
            member, outside = (middle, outside) if belongs(middle) else (member, middle)
    return member


def _terms_between_limits(scope: "Scope", name: str, below: Node, above: Node, body: Node) -> Iterator[Any]:
    """The terms from `j = 1` to `m`. An infinite sum stops once its terms no longer change it."""
    if below.signs != ["eq"] or not below.parts[0].is_symbol:
        raise FormulaError("an upper limit needs a lower limit such as `j = 1`")
    first, last = as_integer(scope.value(below.parts[1])), scope.value(above)
    is_infinite = name == "sum" and last == math.inf
    total, negligible = 0.0, 0
    for index in count(first) if is_infinite else range(first, as_integer(last) + 1):
        if index - first == MOST_TERMS:
            if is_infinite and not total:
                return
            raise FormulaError(f"`\\{name}` has over {MOST_TERMS:,} terms: choose smaller cases")
        yield (term := scope.binding(below.parts[0].name, index).value(body))
        if is_infinite and (total or term):  # Leading zeros do not show that the sum has converged.
            negligible, total = (negligible + 1) * (total + term == total), total + term
            if negligible == _NEGLIGIBLE_TERMS:
                return


def _variables(scope: "Scope", below: Node) -> list[tuple[str, Any]]:
    """Each variable of a subscript such as `j`, `h, h' \\in H` or `j \\ne i`, with any given values."""
    items = below.items[:1] if below.signs[:1] == [":"] else below.items
    shared = scope.value(items[-1].parts[1]) if items[-1].signs == ["in"] else None
    names = [item.letters[0] for item in items]
    return [(name, scope.given(name) if shared is None else shared) for name in names]


def _terms(scope: "Scope", variables: Sequence[tuple[str, Any]], below: Node, body: Node) -> Iterator[Any]:
    if not variables:
        conditions = (item for item in below.items if item.kind == "chain" and item.signs != ["in"])
        if all(map(scope.truth, conditions)):
            yield scope.value(body)
        return
    name, values = variables[0]
    if not hasattr(values, "__len__"):  # It runs over the positions of the arrays that it indexes.
        first = LengthRecordingIndex(1)
        first.lengths = set()
        list(_terms(scope.binding(name, first), variables[1:], Node("items", []), body))
        if len(first.lengths) != 1:
            raise FormulaError(
                f"`{name}` must index arrays of one length, or else the cases must list its values"
            )
        values = range(1, first.lengths.pop() + 1)
    for value in values:
        yield from _terms(scope.binding(name, value), variables[1:], below, body)


def _integral(scope: "Scope", below: Node, above: Node | None, body: Node) -> float:
    from scipy.integrate import quad  # Slow to import, and seldom needed.

    if above is None or len(body.parts) < 3 or body.parts[-2].tokens[0].type != "DIFFERENTIAL":
        raise FormulaError("an integral needs both limits, and must end as in `\\mathrm dx`")
    variable, integrand = body.parts[-1].name, body.children[:-2]
    limits = scope.value(below), scope.value(above)
    area, _, _, *warning = quad(
        lambda at: scope.binding(variable, at).product(integrand), *limits, full_output=True
    )
    if warning:
        raise FormulaError("an integral does not converge, or is too rough to compute")
    return float(area)


def _key(value: Any) -> object:
    """Something hashable that equal values share, such as 0, 0.0 and -0.0."""
    return id(value) if callable(value) else (np.round(number(value), 10) + 0.0).tobytes()


def _mean(name: str, weighted: list[tuple[float, Any]]) -> Any:
    chances, values = (number(column) for column in zip(*weighted, strict=True))
    mean = np.average(values, axis=0, weights=chances)
    return np.average((values - mean) ** 2, axis=0, weights=chances) if name == "Var" else mean


def _weighted_values(scope: "Scope", distribution: Node, measured: Body) -> list[tuple[float, Any]]:
    """Each chance of `Q` in `E_Q` or `E_{h \\sim Q}`, with the value that is measured there."""
    variable = scope.given("drawn", "")
    if distribution.signs == ["sim"]:
        variable, distribution = distribution.parts[0].name, distribution.parts[1]
    chances = number(scope.value(distribution))
    if chances.ndim != 1 or not holds(chances.sum(), "eq", 1):
        raise FormulaError(f"`{distribution.name}` must be a random variable, or chances that sum to 1")
    found = [(at, measured(scope.binding(variable, at + 1))) for at in np.flatnonzero(chances)]
    return [(chances[at], value[at] if np.shape(value) == chances.shape else value) for at, value in found]


def _expectation(scope: "Scope", operator: Node, below: Node | None, inside: Node) -> Any:
    """An expectation, a variance or a probability, as an exact weighted mean over the outcomes."""
    name, conditions = str(operator.children[0]), []
    if inside.kind == "items" and "given" in inside.signs:
        before = inside.signs.index("given") + 1
        conditions = inside.parts[before:]
        inside = inside.parts[0] if before == 1 else Node("items", inside.children[: 2 * before - 1])

    def measured(at: "Scope") -> Any:
        return at.truth(inside) if name == "Pr" else at.value(inside)

    if below and below.name not in scope.case.drawn:
        if conditions:
            raise FormulaError(f"the check does not know a condition under `{below.name}`")
        return _mean(name, _weighted_values(scope, below, measured))
    if not scope.case.drawn:
        raise FormulaError(
            f"nothing in the cases is random: add a distribution, or give `{operator.name}_{inside.name}`"
        )
    events = [condition for condition in conditions if condition.kind == "chain"]
    variables = [condition for condition in conditions if condition.kind != "chain"]
    held = [drawn for drawn in scope.case.drawn if below and drawn != below.name]

    def known(at: "Scope") -> object:
        return tuple(map(_key, [*at.values(variables), *map(at.given, held)]))

    place = operator, tuple((variable, _key(value)) for variable, value in scope.bound.items())
    if place not in scope.means or any(
        isinstance(value, LengthRecordingIndex) for value in scope.bound.values()
    ):
        groups = defaultdict(list)
        for chance, outcome in scope.case.outcomes:
            if all(map((at := scope.at(outcome)).truth, events)):
                groups[known(at)].append((chance, measured(at)))
        scope.means[place] = {key: _mean(name, weighted) for key, weighted in groups.items()}
    if known(scope) not in scope.means[place]:
        raise FormulaError("a condition has probability zero")
    return scope.means[place][known(scope)]
