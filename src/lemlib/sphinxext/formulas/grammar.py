"""Parse a formula into statements. Whether `f(x + y)` is a call or a product is left to the value of f."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import groupby
from typing import Any

from lark import Lark, Token, UnexpectedToken
from lark.lexer import Lexer

from lemlib.sphinxext.formulas import FormulaError
from lemlib.sphinxext.formulas.tokens import tokenize

_GRAMMAR = """
?items: chain (COMMA chain)*
?chain: sum (RELATION sum)*
?sum: SIGN? term (SIGN term)*
?term: factor (TIMES? factor)*
factor: atom script*
?atom: NUMBER | MARK | NAME | TEXT | OPERATOR | DOTS | DIFFERENTIAL
    | OPEN items CLOSE -> group
    | COMMAND (LBRACE sum RBRACE)+ -> command
    | TABLE LBRACE (items CELL)+ RBRACE -> table
script: SCRIPT LBRACE (items | label) RBRACE | SUFFIX
label: SIGN | RELATION sum

%declare COMMA RELATION SIGN TIMES NUMBER MARK NAME TEXT OPERATOR DOTS DIFFERENTIAL OPEN CLOSE COMMAND
%declare LBRACE RBRACE TABLE CELL SCRIPT SUFFIX
"""


class Node:
    """A rule of the grammar, with the nodes and tokens that it matched."""

    def __init__(self, kind: str, children: list[Any]) -> None:
        self.kind, self.children = str(kind), children

    # Lark reads a rule's name under this attribute.
    data = property(lambda self: self.kind)

    @cached_property
    def parts(self) -> list["Node"]:
        return [child for child in self.children if isinstance(child, Node)]

    @cached_property
    def signs(self) -> list[str]:
        return [str(child) for child in self.children if isinstance(child, Token)]

    @cached_property
    def tokens(self) -> list[Token]:
        return [token for child in self.children for token in getattr(child, "tokens", [child])]

    @cached_property
    def name(self) -> str:
        """The name by which a check gives it a value: `\\hat R_n(h)` is `hat_R_n_h`."""
        words = (token.replace(".", "_") for token in self.tokens)
        return "_".join(word for word in words if word.replace("_", "").isalnum())

    @cached_property
    def letters(self) -> list[str]:
        """The name of each symbol in it, with its primes, once."""
        found: list[str] = []
        for token in self.tokens:
            if token.type == "NAME":
                found.append(str(token))
            elif token == "prime" and found:
                found[-1] += "_prime"
        return list(dict.fromkeys(found))

    @property
    def items(self) -> list["Node"]:
        """The nodes between its commas, or else the node itself."""
        return self.parts if self.kind == "items" else [self]

    @property
    def is_symbol(self) -> bool:
        """Whether it is one letter, with at most primes."""
        return self.kind == "factor" and [self.name] == self.letters and not self.bracket

    @cached_property
    def bracket(self) -> str:
        """For a factor in brackets, the opening one."""
        is_group = self.kind == "factor" and getattr(self.children[0], "kind", "") == "group"
        return str(self.tokens[0]) if is_group else ""

    @property
    def inside(self) -> "Node":
        """What is between a factor's brackets."""
        return self.parts[0].parts[0]


@dataclass(frozen=True)
class Statement:
    """A chain of relations, such as `a = b < c`. With a condition, it must hold only where that does."""

    sides: list[Node]
    relations: list[str]
    condition: Node | None = None


class _Tokens(Lexer):
    """Hands Lark the tokens that are already made."""

    def __init__(self, _: object) -> None:
        pass

    def lex(self, tokens: list[Token]) -> Iterator[Token]:  # type: ignore[override]
        return iter(tokens)


@cache
def _parser() -> Lark:
    return Lark(_GRAMMAR, start="items", parser="lalr", lexer=_Tokens, tree_class=Node, keep_all_tokens=True)


def _parsed(tokens: list[Token], tex: str) -> Node:
    try:
        tree: Any = _parser().parse(tokens)
    except UnexpectedToken as error:
        rest = " ".join(tex[error.token.start_pos :].split())
        raise FormulaError(f"the check cannot parse the formula from `{rest[:30]}`") from None
    assert isinstance(tree, Node)
    return tree


def _segments(tokens: list[Token]) -> Iterator[list[Token]]:
    """Split the tokens at the commas, wide spaces and line breaks that are outside all brackets."""
    segment: list[Token] = []
    depth = 0
    runs = [list(run) for _, run in groupby(tokens, lambda token: token.type == "BREAK" or id(token))]
    for run, following in zip(runs, [*runs[1:], []], strict=True):
        token, after = run[0], following[0].type if following else ""
        depth += (token.type in ("OPEN", "LBRACE")) - (token.type in ("CLOSE", "RBRACE"))
        if token.type == "BREAK" and "." not in run:
            is_unfinished = segment and segment[-1].type in ("RELATION", "SIGN", "TIMES")
            if depth or is_unfinished or after in ("RELATION", "TIMES") or (after == "SIGN" and "\n" in run):
                continue
        if not depth and token.type in ("BREAK", "COMMA", "IF"):
            yield segment
            segment = [token] if token.type == "IF" else []
        else:
            segment.append(token)
    yield segment


def parse(tex: str) -> list[Statement]:
    """The statements of a formula. Words that stand alone, such as `\\text{for all } h`, are a remark."""
    statements: list[Statement] = []
    for segment in filter(None, _segments(tokenize(tex))):
        first = segment[0]
        is_for = first.type == "TEXT" and first.split("_")[0] == "for"
        claims = any(token.type == "RELATION" and token != "in" for token in segment)
        if (first.type == "TEXT" and len(segment) == 1) or (is_for and not claims):
            continue
        is_condition = first.type == "IF" or is_for
        tree = _parsed(segment[is_condition:], tex)
        if tree.bracket == "(" and tree.inside.kind == "chain":
            tree, is_condition = tree.inside, True
        if not is_condition:
            statements.append(
                Statement(tree.parts, tree.signs) if tree.kind == "chain" else Statement([tree], [])
            )
        elif statements and not statements[-1].condition:
            statements[-1] = Statement(statements[-1].sides, statements[-1].relations, tree)
        else:
            raise FormulaError("a condition must follow the one statement that it is for")
    return statements
