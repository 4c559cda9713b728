"""Propositional logic: state what is known, and ask what follows and why."""

from __future__ import annotations

import re
from collections.abc import Iterable
from os import PathLike
from typing import NoReturn

from . import _native
from ._record import Record, Report

__all__ = ["Answer", "Formula", "Step", "Theory", "atleast", "atmost", "exactly", "symbol", "symbols"]


class Formula:
    """A sentence, built from symbols by `~`, `&`, `|`, `^`, `>>`, `implies` and `iff`. `str` gives its text."""

    def __init__(self, text: str, connective: str = "") -> None:
        self._text = text
        self._connective = connective

    def _operand(self, beside: str = "") -> str:
        # A long chain of one connective stays flat, since the nesting of a sentence is limited.
        is_bare = not self._connective or (self._connective == beside and beside in ("&", "|"))
        return self._text if is_bare else f"({self._text})"

    def _join(self, connective: str, other: Formula) -> Formula:
        if not isinstance(other, Formula):
            raise TypeError(f"expected a formula, and found {other!r}")
        return Formula(f"{self._operand(connective)} {connective} {other._operand(connective)}", connective)

    def __invert__(self) -> Formula:
        return Formula(f"~{self._operand()}")

    def __and__(self, other: Formula) -> Formula:
        return self._join("&", other)

    def __or__(self, other: Formula) -> Formula:
        return self._join("|", other)

    def __xor__(self, other: Formula) -> Formula:
        return self._join("xor", other)

    def implies(self, other: Formula) -> Formula:
        """Also written `>>`, which binds tighter in Python than `&` and `|` do."""
        return self._join("=>", other)

    __rshift__ = implies

    def iff(self, other: Formula) -> Formula:
        return self._join("<=>", other)

    def __bool__(self) -> NoReturn:
        raise TypeError("a formula has no truth value; write ~ & | in place of not, and, or")

    def __repr__(self) -> str:
        return self._text


def symbol(name: str, *indices: int | str) -> Formula:
    """The proposition `name`, or with indices one such as `at(3,red)`."""
    for word in [name, *(index for index in indices if not isinstance(index, int))]:
        if not re.fullmatch(r"[^\W\d][\w']*", word):
            raise ValueError(f"a name starts with a letter, and has only letters, digits, _ and '; found {word!r}")
    return Formula(f"{name}({','.join(map(str, indices))})" if indices else name)


def symbols(names: str) -> list[Formula]:
    """A proposition for each of the names, which have spaces or commas between them."""
    return [symbol(name) for name in names.replace(",", " ").split()]


def _counting(word: str, count: int, formulas: tuple[Formula | Iterable[Formula], ...]) -> Formula:
    groups = ([it] if isinstance(it, Formula) else it for it in formulas)
    return Formula(f"{word}({', '.join([f'{count:d}', *(part._text for group in groups for part in group)])})")


def exactly(count: int, *formulas: Formula | Iterable[Formula]) -> Formula:
    return _counting("exactly", count, formulas)


def atleast(count: int, *formulas: Formula | Iterable[Formula]) -> Formula:
    return _counting("atleast", count, formulas)


def atmost(count: int, *formulas: Formula | Iterable[Formula]) -> Formula:
    return _counting("atmost", count, formulas)


class Step(Record):
    """One deduction: the sentences `premises` and the earlier `facts` entail the `conclusions`."""

    premises: list[str]
    facts: dict[str, bool]
    conclusions: dict[str, bool]


class Answer(Report):
    consistent: bool | None
    complete: bool
    """False if the time limit came first."""
    forced: dict[str, bool] | None
    conflict: list[str]
    """The labels of a minimal set of sentences that clash."""
    follows: bool | None
    premises: list[str] | None
    """The labels of a minimal set of sentences that entail the claim."""
    counterexample: dict[str, bool] | None
    steps: list[Step] | None
    models: list[dict[str, bool]] | None
    all_models: bool | None


class Theory:
    """Labelled sentences. Each is a formula, or text in the language of `ludologic sat`."""

    def __init__(self, *sentences: Formula | str) -> None:
        is_text = bool(sentences) and isinstance(sentences[0], str)
        self._theory = _native.Theory(str(sentences[0]) if is_text else "")
        for sentence in sentences[is_text:]:
            self.tell(sentence)

    @classmethod
    def load(cls, path: str | PathLike[str]) -> Theory:
        """Reads a file of sentences, of DIMACS CNF or of group CNF."""
        theory = cls()
        theory._theory = _native.Theory.load(path)
        return theory

    def tell(self, sentence: Formula | str, label: str | None = None) -> None:
        """Adds a sentence. Without a label, a formula is labelled by its own text."""
        if label is None and isinstance(sentence, Formula):
            label = str(sentence)
        if label is not None and re.search(r"[:#\n\r]", label):
            raise ValueError(f"a label cannot hold a colon, a # or a line break; found {label!r}")
        self._theory.tell(str(sentence) if label is None else f"{label}: {sentence}")

    @property
    def propositions(self) -> list[str]:
        return self._theory.propositions()

    @property
    def labels(self) -> list[str]:
        return self._theory.labels()

    def solve(self, *, time_limit: float | None = None) -> Answer:
        """All that the sentences force, or else a minimal set of them that clash."""
        return Answer(self._theory.answer(None, False, None, time_limit))

    def why(self, claim: Formula | str, *, time_limit: float | None = None) -> Answer:
        """A minimal proof of `claim`, or else a world in which it fails."""
        return Answer(self._theory.answer(str(claim), False, None, time_limit))

    def steps(self, claim: Formula | str | None = None, *, time_limit: float | None = None) -> Answer:
        """The whole solution as a person would find it, or the steps that lead to `claim`."""
        return Answer(self._theory.answer(None if claim is None else str(claim), True, None, time_limit))

    def models(self, most: int, *, time_limit: float | None = None) -> Answer:
        """Up to so many worlds that fit the sentences."""
        return Answer(self._theory.answer(None, False, most, time_limit))
