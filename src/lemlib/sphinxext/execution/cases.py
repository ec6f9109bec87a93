"""Inside a kernel: turn the text of a formula's check into cases, and pack them for the cache.

A check reads like the arguments of a call. Each `name=expression` gives a symbol its value in every case so
far, and may use the symbols before it. An argument with no name brings in a set of cases.
"""

import ast
import base64
import importlib
import importlib.util
import re
import sys
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

import cloudpickle
import numpy as np

from lemlib.sphinxext.execution.distributions import MOST_OUTCOMES, SHARED_CASES, TOO_MANY, Choices, helpers

EXPECTED_SIDE = re.compile(r"left|right|value|side\d+")
"""The names by which a check gives the value that a side of the formula must equal, as in `right=...`."""
_OVER_OUTCOMES = ("E", "largest")
Values = dict[str, Any]


def _as_array(value: Any) -> Any:
    """A list of numbers becomes an array, so that it can be a vector."""
    if isinstance(value, list | tuple | range) and not any(map(callable, value)):
        return (
            np.array(value) if len({np.shape(item) for item in value}) == 1 else list(map(_as_array, value))
        )
    return value


@dataclass(frozen=True)
class Case:
    """A value for each symbol. A random symbol has one at each outcome of a finite sample space."""

    fixed: Values = field(default_factory=dict)
    outcomes: list[tuple[float, Values]] = field(default_factory=lambda: [(1.0, {})])
    """Each outcome's chance, and the values of the random symbols there."""
    drawn: tuple[str, ...] = ()
    """The random symbols that were given a distribution. The others are computed from these."""

    @property
    def names(self) -> list[str]:
        return [*self.fixed, *self.outcomes[0][1]]

    def without_helpers(self) -> "Case":
        """Drop the names that start with `_`. They only help to compute others, so need not be stored."""

        def kept(values: Values) -> Values:
            return {name: value for name, value in values.items() if name[0] != "_" or name in self.drawn}

        return Case(kept(self.fixed), [(chance, kept(known)) for chance, known in self.outcomes], self.drawn)

    def with_fixed(self, name: str, value: Any) -> "Case":
        if hasattr(value, "chances"):
            return self.with_random(name, [value] * len(self.outcomes))
        return Case({**self.fixed, name: _as_array(value)}, self.outcomes, self.drawn)

    def with_random(self, name: str, values: list[Any]) -> "Case":
        """Add a random symbol, with a value per outcome. A distribution splits its outcome in parts."""
        outcomes, is_drawn = [], any(hasattr(value, "chances") for value in values)
        for (chance, known), value in zip(self.outcomes, values, strict=True):
            split = list(zip(value.chances, value.values, strict=True)) if is_drawn else [(1, value)]
            shares = [share for share, _ in split]
            if isinstance(value, Choices) or min(shares) < 0 or abs(sum(shares) - 1) > 1e-9:
                raise ValueError("chances must sum to 1, and `each` cannot depend on a random symbol")
            outcomes += [(chance * share, {**known, name: _as_array(one)}) for share, one in split if share]
            if len(outcomes) > MOST_OUTCOMES:
                raise ValueError(TOO_MANY)
        return Case(self.fixed, outcomes, (*self.drawn, name) if is_drawn else self.drawn)


def _steps(check: str, case_sets: Mapping[str, str]) -> dict[str, ast.expr]:
    """Each name with its expression, in order. A name that is given again keeps its first place.

    An argument that has no name, and is not a named set of cases, gets a name that starts with `*`.
    """
    call = ast.parse(f"_({check}\n)", mode="eval").body
    if not isinstance(call, ast.Call) or not isinstance(call.func, ast.Name):
        raise SyntaxError("the brackets do not match")
    steps: dict[str, ast.expr] = {}
    for argument in call.args:
        if (name := ast.unparse(argument)) in case_sets:
            steps |= _steps(
                case_sets[name], {other: text for other, text in case_sets.items() if other != name}
            )
        else:
            steps[f"*{name}"] = argument
    return steps | {
        keyword.arg or f"*{keyword.lineno, keyword.col_offset}": keyword.value for keyword in call.keywords
    }


class _Expression:
    """One expression of a check. `E(...)` and `largest(...)` in it are taken over a case's outcomes."""

    def __init__(self, tree: ast.expr, namespace: Values) -> None:
        self.namespace, self.summaries = namespace, list[tuple[str, str, _Expression]]()
        outer = self

        class Summaries(ast.NodeTransformer):
            def visit_Call(self, call: ast.Call) -> ast.AST:
                if (kind := ast.unparse(call.func)) not in _OVER_OUTCOMES:
                    return self.generic_visit(call)
                name = f"_summary{len(outer.summaries)}"
                outer.summaries.append((name, kind, _Expression(call.args[0], namespace)))
                return ast.Name(name, ast.Load())

        tree = Summaries().visit(tree)
        self.names = {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)}
        self.code = compile(ast.unparse(tree), "<check>", "eval")

    def is_random(self, case: Case) -> bool:
        return not self.names.isdisjoint(case.outcomes[0][1])

    def values(self, case: Case) -> list[Any]:
        """Its value at each outcome of the case, or a single value if it is not random."""
        scope = {name: self.namespace[name] for name in self.names & self.namespace.keys()} | case.fixed
        for name in self.names - scope.keys() - set(case.names):
            if importlib.util.find_spec(f"lemlib.{name}"):
                scope[name] = importlib.import_module(f"lemlib.{name}")
        for name, kind, inner in self.summaries:
            found = np.array(inner.values(case), dtype=float)
            weights = [chance for chance, _ in case.outcomes[: len(found)]]
            scope[name] = np.average(found, axis=0, weights=weights) if kind == "E" else found.max(axis=0)
        outcomes = case.outcomes if self.is_random(case) else [(1.0, {})]
        return [eval(self.code, scope | known) for _, known in outcomes]


def _extended(case: Case, name: str, expression: _Expression) -> Iterator[Case]:
    """The cases that `case` becomes after one more argument of the check. `where=` may leave none."""
    values = expression.values(case)
    if EXPECTED_SIDE.fullmatch(name) and np.asarray(values[0]).dtype.kind not in "biuf":
        raise TypeError(f"a number is needed, and this is a {type(values[0]).__name__}")
    if name == "where":
        yield from [case] if all(values) else []
    elif name.startswith("*"):
        for row in [values[0]] if isinstance(values[0], Mapping) else values[0]:
            extended = case
            for symbol, value in row.items():
                extended = extended.with_fixed(symbol, value)
            yield extended
    elif expression.is_random(case):
        yield case.with_random(name, values)
    else:
        yield from (
            case.with_fixed(name, one) for one in (values[0] if isinstance(values[0], Choices) else values)
        )


def make(check: str, case_sets: Mapping[str, str], namespace: Values) -> list[Case]:
    """The cases that a check gives. Its expressions see the symbols so far, the helpers, and `namespace`."""
    cases, namespace = [Case()], namespace | helpers()
    for name, tree in _steps(check, SHARED_CASES | dict(case_sets)).items():
        try:
            expression = _Expression(tree, namespace)
            with np.errstate(all="ignore"):
                cases = [extended for case in cases for extended in _extended(case, name, expression)]
        except Exception as error:
            raise ValueError(f"`{name.lstrip('*')}` raised {type(error).__name__}: {error}") from error
        if sum(len(case.outcomes) for case in cases) > MOST_OUTCOMES:
            raise ValueError(TOO_MANY)
    return [case.without_helpers() for case in cases]


def pickle_own_modules_by_value(is_own_file: Callable[[str], bool]) -> None:
    """Pickle the book's own modules by value, since the build cannot import one that lies beside a page."""
    for name, module in list(sys.modules.items()):
        file = getattr(module, "__dict__", {}).get("__file__") or ""
        if name.split(".")[0] != "lemlib" and is_own_file(file) and module.__name__ == name:
            cloudpickle.register_pickle_by_value(module)


def packed(check: str, case_sets: Mapping[str, str], namespace: Values) -> Values:
    """The cases as JSON, with their counts and the lines of code that make them; or an error."""
    try:
        cases = make(check, case_sets, namespace)
        content = base64.b64encode(cloudpickle.dumps(cases)).decode()
    except Exception as error:
        return {"error": str(error)}
    steps = _steps(check, SHARED_CASES | dict(case_sets))
    lines = [
        f"{name} = {ast.unparse(tree)}" if name[0] != "*" else ast.unparse(tree)
        for name, tree in steps.items()
    ]
    outcomes = sum(len(case.outcomes) for case in cases)
    return {"packed": content, "cases": len(cases), "outcomes": outcomes, "lines": lines}
