"""Values, ``$variables`` and arithmetic, as rules and tasks write them. They are parsed, never run as Python."""

import math
import operator
import re
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from typing import Any, NamedTuple

from cogagent.errors import InputError, suggest
from cogagent.memory.chunk import COMPARISONS, Value, is_number

MAX_TOKENS = 200

_NAME = r"[^\W\d]\w*(?:-[^\W\d]\w*)*"
_VARIABLE = re.compile(rf"\${_NAME}")
_DIGITS = r"(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?"
_NUMBER = re.compile(rf"[-+]?(?!0\d){_DIGITS}", re.ASCII)
_TOKEN = re.compile(rf"\$?{_NAME}|{_DIGITS}|\S")
_COMPARISON = re.compile(r"(<=|>=|!=|==|<|>|=)")
TEST_WORDS = {"not": "!=", "above": ">", "below": "<", "at least": ">=", "at most": "<=", "exactly": "=="}
_TEST = re.compile(rf"(?:({'|'.join(TEST_WORDS)})\s+|(<=|>=|!=|==|<|>|=)\s*)([^\s<>=].*)", re.DOTALL)
_OPERATORS: dict[str, tuple[int, Callable[..., float]]] = {
    "+": (1, operator.add),
    "-": (1, operator.sub),
    "*": (2, operator.mul),
    "/": (2, operator.truediv),
    "%": (2, operator.mod),
    "^": (3, math.pow),
}
_FUNCTIONS: dict[str, tuple[int, Callable[..., float]]] = {
    "abs": (1, abs),
    "exp": (1, math.exp),
    "log": (1, math.log),
    "sqrt": (1, math.sqrt),
    "round": (1, round),
    "min": (2, min),
    "max": (2, max),
}


class Variable(NamedTuple):
    name: str

    def __str__(self) -> str:
        return f"${self.name}"


class Call(NamedTuple):
    """An operator, a function or a comparison, applied to terms."""

    function: str
    args: tuple[Any, ...]

    def __str__(self) -> str:
        if self.function in _FUNCTIONS:
            return f"{self.function}({', '.join(map(spell, self.args))})"
        bracket = self.function in _OPERATORS
        parts = (f"({arg})" if bracket and isinstance(arg, Call) else spell(arg) for arg in self.args)
        return f" {self.function} ".join(parts)


Term = Any
"""A ``Variable``, a ``Call`` or a plain value."""


def symbol(written: object) -> Value:
    """A value as a modeller means it: 3, 3.0 and "3" are one number, ``nil`` is nothing, and ``true`` is a word."""
    if isinstance(written, bool):
        return str(written).lower()
    if isinstance(written, float) and written.is_integer() and abs(written) < 1e15:
        return int(written)
    if written is None or is_number(written):
        return written
    if not isinstance(written, str):
        raise InputError("expected one word or number here, not a list or mapping")
    if len(written) < 30 and _NUMBER.fullmatch(written) and math.isfinite(float(written)):
        return int(written) if written.lstrip("+-").isdigit() else symbol(float(written))
    return None if written == "nil" else written


def spell(term: Term) -> str:
    return "nil" if term is None else str(term)


def parse(written: object) -> Term:
    """Text with a ``$variable`` in it is an expression. Anything else is a value."""
    return _Parser(written).whole() if isinstance(written, str) and _VARIABLE.search(written) else symbol(written)


def parse_comparison(written: object) -> Call:
    """A comparison such as ``$over < $under - 25``."""
    parts = _COMPARISON.split(str(written))
    if len(parts) != 3 or not all(part.strip() for part in parts):
        raise InputError(f"'{written}' is not one comparison, such as $a < $b + 1")
    return Call(parts[1], (parse(parts[0].strip()), parse(parts[2].strip())))


def split_test(written: object) -> tuple[str, str] | None:
    """The comparison and the rest of a test such as ``above 3`` or ``!= $a``. A bare value gives None."""
    found = _TEST.fullmatch(written) if isinstance(written, str) else None
    return (found[2] or TEST_WORDS[found[1]], found[3]) if found else None


def evaluate(term: Term, bindings: Mapping[str, Value]) -> Value:
    if type(term) is Variable:
        return bindings[term.name]
    if type(term) is not Call:
        return term
    args = [evaluate(arg, bindings) for arg in term.args]
    if term.function in COMPARISONS:
        return COMPARISONS[term.function](*args)
    if not all(map(is_number, args)):
        raise InputError(f"cannot work out {term} from {' and '.join(map(spell, args))}: it needs numbers")
    try:
        result = (_OPERATORS.get(term.function) or _FUNCTIONS[term.function])[1](*args)
        if not math.isfinite(result):
            raise OverflowError("the result is too large")
    except (ArithmeticError, ValueError) as error:
        raise InputError(f"cannot work out {term} from {' and '.join(map(spell, args))}: {error}") from error
    return result


def evaluator(term: Term) -> Callable[[Mapping[str, Value]], Value]:
    """``evaluate`` for one term that is needed often."""
    return operator.itemgetter(term.name) if type(term) is Variable else partial(evaluate, term)


def variables(term: Term) -> Iterator[str]:
    if type(term) is Variable:
        yield term.name
    elif type(term) is Call:
        for arg in term.args:
            yield from variables(arg)


def substitute(term: Term, terms: Mapping[str, Term]) -> Term:
    """Replace the variables that ``terms`` names."""
    if type(term) is Variable:
        return terms.get(term.name, term)
    if type(term) is Call:
        return Call(term.function, tuple(substitute(arg, terms) for arg in term.args))
    return term


class _Parser:
    """Precedence climbing over the tokens of one expression."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.tokens = _TOKEN.findall(text)[::-1]
        if len(self.tokens) > MAX_TOKENS:
            raise InputError(f"an expression may have {MAX_TOKENS} parts at most")

    def whole(self) -> Term:
        term = self._binary(0)
        if self.tokens:
            raise self._unexpected(self.tokens[-1], "an operator")
        return term

    def _binary(self, above: int) -> Term:
        left = self._operand()
        while self.tokens and self.tokens[-1] in _OPERATORS and _OPERATORS[self.tokens[-1]][0] > above:
            sign = self.tokens.pop()
            left = Call(sign, (left, self._binary(_OPERATORS[sign][0] - (sign == "^"))))
        return left

    def _operand(self) -> Term:
        token = self.tokens.pop() if self.tokens else ""
        if token == "-":
            return Call("-", (0, self._binary(2)))
        if token == "(":
            return self._before(")")
        if _VARIABLE.fullmatch(token):
            return Variable(token[1:])
        if is_number(symbol(token)):
            return symbol(token)
        if token.isidentifier() and self.tokens[-1:] == ["("]:
            if token not in _FUNCTIONS:
                raise InputError(f"unknown function '{token}' in '{self.text}'; {suggest(token, _FUNCTIONS)}")
            self.tokens.pop()
            return Call(token, tuple(self._before(end) for end in "," * (_FUNCTIONS[token][0] - 1) + ")"))
        raise self._unexpected(token, "a number or $variable")

    def _before(self, end: str) -> Term:
        term = self._binary(0)
        if (token := self.tokens.pop() if self.tokens else "") != end:
            raise self._unexpected(token, f"'{end}'")
        return term

    def _unexpected(self, token: str, wanted: str) -> InputError:
        return InputError(f"in '{self.text}', expected {wanted} but found {repr(token) if token else 'the end'}")
