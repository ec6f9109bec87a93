"""The value of a parsed formula at one outcome of one case."""

import math
from collections import deque
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from lark import Token

from lemlib.sphinxext.execution.cases import Case
from lemlib.sphinxext.formulas import FormulaError, operators
from lemlib.sphinxext.formulas.arithmetic import (
    COMMANDS,
    KNOWN_SYMBOLS,
    PRODUCTS,
    as_integer,
    entry,
    holds,
    number,
    power,
    times,
)
from lemlib.sphinxext.formulas.grammar import Node

_NO_VALUE = object()


class MissingSymbol(FormulaError):
    def __init__(self, *names: str) -> None:
        self.names = list(dict.fromkeys(names))
        super().__init__(f"a symbol has no value: give the cases `{'` or `'.join(self.names)}`")


def _is_index(script: Node) -> bool:
    """A subscript, or a superscript in round brackets as in `w^{(k)}`."""
    return script.signs[0] == "_" or (script.signs[0] == "^" and script.parts[0].bracket == "(")


def _is_decoration(script: Node) -> bool:
    return script.name in ("prime", "star") and not _is_index(script)


@dataclass
class Scope:
    """The values that symbols have at some place in a formula."""

    case: Case
    outcome: Mapping[str, Any]
    marks: Mapping[str, float]
    """The value of each checked number, by its TeX."""
    bound: Mapping[str, Any] = field(default_factory=dict)
    """The variables of the sums, maxima and integrals around this place."""
    means: dict[object, Any] = field(default_factory=dict)
    """The expectations that are already worked out for this case."""
    read: dict[str, None] = field(default_factory=dict)
    """The symbols of the case that the formula has used."""

    def at(self, outcome: Mapping[str, Any]) -> "Scope":
        return Scope(self.case, outcome, self.marks, self.bound, self.means, self.read)

    def binding(self, name: str, value: Any) -> "Scope":
        return Scope(self.case, self.outcome, self.marks, {**self.bound, name: value}, self.means, self.read)

    def given(self, name: str, default: Any = None) -> Any:
        """The value that the case gives to `name` at this outcome."""
        return self.outcome.get(name, self.case.fixed.get(name, default))

    def lookup(self, nodes: Sequence[Node], name: str = "", default: Any = _NO_VALUE) -> Any:
        """The value of `nodes` read as one symbol, as `R(h)` is `R_h`, indexed by their bound variables."""
        name = name or "_".join(node.name for node in nodes)
        if name in self.bound:
            return self.bound[name]
        if (value := self.given(name, _NO_VALUE)) is _NO_VALUE:
            return KNOWN_SYMBOLS.get(name, default)
        self.read[name] = None
        letters = dict.fromkeys(letter for node in nodes for letter in node.letters if letter in self.bound)
        return entry(value, [self.bound[letter] for letter in letters]) if letters else value

    def value(self, node: Node) -> Any:
        match node.kind:
            case "factor" | "term":
                return self.product(node.children if node.kind == "term" else [node])
            case "sum":
                signs = ["plus"] * (len(node.parts) - len(node.signs)) + node.signs
                terms = (number(self.value(part)) for part in node.parts)
                return sum(term if sign == "plus" else -term for sign, term in zip(signs, terms, strict=True))
            case "chain":
                sides = [self.value(part) for part in node.parts]
                return all(map(holds, sides, node.signs, sides[1:]))
            case "items" if set(node.signs) <= {",", "and"}:
                return all(self.truth(part) for part in node.parts)
        raise FormulaError(f"a list or a label stands where a value is needed, in `{node.name}`")

    def truth(self, node: Node) -> bool:
        if not isinstance(value := self.value(node), bool | np.bool_):
            raise FormulaError(f"`{node.name}` must be an event, true or false at each outcome")
        return bool(value)

    def values(self, items: Sequence[Node]) -> list[Any]:
        """The values of a list, in which `X_1, \\dots, X_m` is written out."""
        found: list[Any] = []
        for place, item in enumerate(items):
            if item.tokens[0].type == "DOTS":
                ends = items[place - 1 : place + 2 : 2]
                if len(ends) < 2 or any(
                    len(end.parts) != 1 or end.tokens[0] != ends[0].tokens[0] for end in ends
                ):
                    raise FormulaError("dots in a list must stand between two entries of one array")
                first, last = (as_integer(self.value(end.parts[0].parts[0])) for end in ends)
                array = self.symbol(Node("factor", ends[0].children[:1]), [])
                return (
                    found[:-1]
                    + [entry(array, [at]) for at in range(first, last + 1)]
                    + self.values(items[place + 2 :])
                )
            found.append(self.value(item))
        return found

    def product(self, factors: Sequence[Node | Token]) -> Any:
        rest = deque(factors)
        value = self.implicit_product(rest)
        while rest:
            sign = str(rest.popleft())
            right = self.operand(rest) if sign == "over" else self.implicit_product(rest)
            if rest and isinstance(rest[0], Node):
                raise FormulaError("`a/bc` can be read in two ways: use brackets or `\\frac`")
            value = PRODUCTS[sign](value, right)
        return value

    def implicit_product(self, rest: deque[Any]) -> Any:
        value = self.operand(rest)
        while rest and isinstance(rest[0], Node):
            value = times(value, self.operand(rest))
        return value

    def operand(self, rest: deque[Any]) -> Any:
        """Evaluate the first factor of `rest`. Remove it, and the factors that are its arguments."""
        if not (rest and isinstance(rest[0], Node)):
            raise FormulaError("an operator has nothing to act on")
        factor = rest.popleft()
        atom = factor.children[0]
        if isinstance(atom, Node):
            return self.compound(atom, factor.parts[1:])
        match atom.type:
            case "NAME" | "TEXT":
                return self.applied(factor, rest)
            case "OPERATOR":
                return operators.apply(self, factor, rest)
            case "MARK" if atom not in self.marks:
                raise FormulaError(f"`{atom}` is not a number that a float can hold")
            case "NUMBER" | "MARK":
                return self.scripted(float(atom) if atom.type == "NUMBER" else self.marks[atom], factor.parts)
        raise FormulaError(
            "dots are not computed: use `\\sum`" if atom.type == "DOTS" else "`d` needs an integral"
        )

    def applied(self, factor: Node, rest: deque[Any]) -> Any:
        """A symbol, with the arguments that follow it if it takes any."""
        labels = [*filter(_is_decoration, factor.parts), *filter(_is_index, factor.parts)]
        powers = [script for script in factor.parts if script not in labels]
        if powers or not (rest and isinstance(rest[0], Node) and rest[0].bracket == "("):
            return self.scripted(self.symbol(factor, labels), powers)
        group, *scripts = rest[0].parts
        name = "_".join([factor.children[0], *(node.name for node in (*labels, group))])
        if (value := self.lookup([factor, group], name)) is _NO_VALUE:
            try:
                value, items = self.symbol(factor, labels), rest[0].inside.items
                arguments = self.values(items)
            except MissingSymbol as missing:
                raise MissingSymbol(name, *missing.names) from None
            are_indices = len(items) > 1 or (
                items[0].is_symbol and isinstance(arguments[0], int | np.integer)
            )
            if not (
                callable(value) or isinstance(value, Mapping) or (hasattr(value, "__len__") and are_indices)
            ):
                if items[0].is_symbol:  # `f(x)` with a lone symbol is never meant as a product.
                    raise MissingSymbol(name)
                return value  # A product, whose next factor is the bracket.
            value = entry(value, arguments)
        rest.popleft()
        return self.scripted(value, scripts)

    def symbol(self, factor: Node, labels: list[Node]) -> Any:
        """The value of a letter with labels. `x_j` is the case's symbol `x_j`, or else entry j of `x`."""
        name = "_".join([factor.children[0], *(label.name for label in labels)])
        if (value := self.lookup(labels, name)) is not _NO_VALUE:
            return value
        if not (labels and _is_index(labels[-1])):
            raise MissingSymbol(name)
        try:
            array = self.symbol(factor, labels[:-1])
            if not (callable(array) or hasattr(array, "__len__")) or labels[-1].parts[0].kind == "label":
                raise MissingSymbol
            return entry(array, self.indices(labels[-1]))
        except MissingSymbol as missing:
            raise MissingSymbol(name, *missing.names) from None

    def indices(self, script: Node) -> list[Any]:
        """The indices in a subscript. `F_{ik}`, like `F_{i,k}`, has two."""
        inner = script.parts[0]
        are_letters = inner.kind == "term" and all(part.is_symbol for part in inner.parts) and not inner.signs
        return self.values(inner.parts if are_letters else inner.items)

    def scripted(self, value: Any, scripts: Sequence[Node]) -> Any:
        """Apply subscripts to a value, and then powers, transposes and factorials."""
        for script in sorted(scripts, key=lambda script: script.signs[0] != "_"):
            if script.signs[0] == "_":
                value = entry(value, self.indices(script))
            elif script.signs[0] == "!":
                value = math.factorial(as_integer(value))
            elif _is_decoration(script):
                raise FormulaError("a prime or a star can only be part of a symbol's name")
            elif script.name == "top":
                value = number(value).T if np.ndim(value) == 2 else number(value)[None, :]
            else:
                value = power(value, self.value(script.parts[0]))
        return value

    def compound(self, atom: Node, scripts: list[Node]) -> Any:
        """The value of a fraction, a root, a matrix, a definition by cases, or anything in brackets."""
        kind = atom.signs[0]
        if atom.kind == "command":
            value = COMMANDS[kind](*(number(self.value(part)) for part in atom.parts))
        elif kind == "matrix":
            value = number([self.value(cell) for cell in atom.parts]).reshape(atom.signs.count("\n"), -1)
            value = value[:, 0] if value.shape[1] == 1 else value
        elif kind == "cases":
            rows = zip(atom.parts[::2], atom.parts[1::2], strict=True)
            if (
                chosen := next((result for result, condition in rows if self.truth(condition)), None)
            ) is None:
                raise FormulaError("no row of `cases` applies")
            value = self.value(chosen)
        elif kind == "norm":
            orders = [self.value(script.parts[0]) for script in scripts if script.signs[0] == "_"]
            value = np.linalg.norm(np.atleast_1d(number(self.value(atom.parts[0]))), *orders)
            scripts = [script for script in scripts if script.signs[0] != "_"]
        elif kind == "abs" and atom.parts[0].is_symbol and atom.parts[0].name.startswith("cal_"):
            value = len(self.value(atom.parts[0]))
        else:
            value = self.value(atom.parts[0])
            if kind in ("abs", "floor", "ceil"):
                value = getattr(np, kind)(number(value))
        return self.scripted(value, scripts)
