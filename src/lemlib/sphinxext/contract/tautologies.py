"""Detect tautologies: expressions whose value is the same for all data. Each is tried on random values."""

import ast
import random
from contextlib import suppress
from fractions import Fraction
from itertools import pairwise, permutations

_TRIALS_PER_VALUE = 12
_ARITHMETIC = ast.Add | ast.Sub | ast.Mult | ast.Div
_ORDER = ast.Eq | ast.NotEq | ast.Lt | ast.LtE | ast.Gt | ast.GtE
_UNDERSTOOD = {"abs", "min", "max", "bool", "int", "round"}
_REDUCTIONS = {"all", "any"}


def _is_true_or_false(node: ast.expr) -> bool:
    match node:
        case ast.Compare() | ast.UnaryOp(ast.Not()) | ast.Constant(bool()):
            return True
    return False


class _Abstraction(ast.NodeTransformer):
    """Keeps logic and exact arithmetic, and replaces all else by unknowns: `f(x) < 1` becomes `u0 < c0`."""

    def __init__(self) -> None:
        self.unknowns: dict[str, str] = {}
        self.constants: dict[str, Fraction] = {}

    def unknown(self, node: ast.AST) -> ast.Name:
        return ast.Name(self.unknowns.setdefault(ast.dump(node), f"u{len(self.unknowns)}"), ast.Load())

    def visit(self, node: ast.AST) -> ast.AST:
        match node:
            case ast.Constant(int(value) | float(value)) if abs(value) < 1e300:
                name = f"c{len(self.constants)}"
                self.constants[name] = Fraction(value)
                return ast.Name(name, ast.Load())
            case ast.Call(ast.Name(name) | ast.Attribute(_, name), [inner], []) if name in _REDUCTIONS:
                return self.visit(inner.elt if isinstance(inner, ast.GeneratorExp | ast.ListComp) else inner)
            case ast.Call(ast.Attribute(inner, name), [], []) if name in _REDUCTIONS:
                return self.visit(inner)
            case ast.Call(ast.Name("float"), [inner], []):
                return self.visit(inner)
            case ast.Call(ast.Name("len"), [_], []):
                return ast.Call(ast.Name("abs", ast.Load()), [self.unknown(node)], [])
            case ast.Call(ast.Name(name), arguments, []) if name in _UNDERSTOOD:
                if not arguments or (len(arguments) > 1) != (name in ("min", "max")):
                    return self.unknown(node)
                return ast.Call(node.func, [self.visit(argument) for argument in arguments], [])  # type: ignore[misc]
            case ast.BinOp(left, ast.Pow(), ast.Constant(0 | 2) as power):
                return ast.BinOp(self.visit(left), ast.Pow(), self.visit(power))  # type: ignore[arg-type]
            case ast.BinOp(_, op, _) if isinstance(op, _ARITHMETIC):
                return self.generic_visit(node)
            case ast.Compare(_, ops, _) if all(isinstance(op, _ORDER) for op in ops):
                return self.generic_visit(node)
            case ast.BoolOp(_, operands) if any(map(_is_true_or_false, operands)):
                # Otherwise `u0 or True` would give the number u0, and so seem to vary.
                return ast.Call(ast.Name("bool", ast.Load()), [self.generic_visit(node)], [])  # type: ignore[list-item]
            case ast.BoolOp() | ast.IfExp() | ast.UnaryOp(ast.Not() | ast.USub() | ast.UAdd()):
                return self.generic_visit(node)
        return self.unknown(node) if isinstance(node, ast.expr) else node


def _test_values(constants: list[Fraction]) -> list[Fraction]:
    """Test values that lie on, between and far beyond the constants in an expression."""
    scales = [Fraction(10) ** power for power in (-30, -3, 0, 1, 3, 30)]
    combined = (
        each for a, b in permutations(constants[:4], 2) for each in (a + b, a - b, a * b, a / (b or 1))
    )
    points = sorted({Fraction(0), *constants, *combined, *scales})
    return [*points, *(sum(pair) / Fraction(2) for pair in pairwise(points)), *(-each for each in points)]


def is_tautology(expression: ast.expr) -> bool:
    """Whether the expression is a tautology: the same for any values of its names, calls and fields."""
    if isinstance(expression, ast.Name | ast.Attribute | ast.Subscript):
        return False
    abstraction = _Abstraction()
    abstract = abstraction.visit(ast.parse(ast.unparse(expression), mode="eval").body)
    code = compile(ast.fix_missing_locations(ast.Expression(abstract)), "<check>", "eval")  # type: ignore[arg-type]
    values, rng = _test_values(list(abstraction.constants.values())), random.Random(0)
    outcomes = set()
    for _ in range(_TRIALS_PER_VALUE * len(values)):
        few = rng.choices(values, k=rng.choice((1, 2, 8)))  # So that unknowns are often equal.
        scope = abstraction.constants | {name: rng.choice(few) for name in abstraction.unknowns.values()}
        with suppress(ZeroDivisionError):
            outcomes.add(outcome := eval(code, scope))
            # One False shows that the test can fail, even if no trial makes it True.
            if outcome is False or len(outcomes) > 1:
                return False
    return True
