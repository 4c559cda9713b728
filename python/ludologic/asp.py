"""Answer set programming: the best answers of a program in clingo's language, and the reasons for them."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from os import PathLike
from pathlib import Path
from typing import Literal, TypeAlias

from . import _native
from ._record import Record, Report

__all__ = [
    "Answer",
    "Charge",
    "Choice",
    "Chooser",
    "Clash",
    "Inference",
    "Missing",
    "Option",
    "Program",
    "Rule",
    "Solution",
]

Term: TypeAlias = "int | str | tuple[Term, ...]"


class Rule(Record):
    file: str
    line: int
    text: str


class Charge(Rule):
    """What one weak constraint charges at one level."""

    level: int
    cost: int


class Clash(Rule):
    """One statement of a conflict, with the ground instances that matter."""

    kind: str
    instances: list[str]


class Missing(Rule):
    """A rule for the atom, and the first literal of its body that cannot hold."""

    literal: str


class Inference(Rule):
    """One step of a derivation."""

    atom: str
    kind: str
    instance: str
    absent: list[str]

    @property
    def premises(self) -> list[str]:
        """The atoms that it rests on. In JSON these are `from`."""
        return list(self.to_dict()["from"])


class Answer(Record):
    atoms: list[str]
    costs: list[int]
    """For each of the solution's `levels`."""
    charges: list[Charge]


class Solution(Report):
    satisfiable: bool | None
    answers: list[Answer]
    optimal: bool
    all_listed: bool
    complete: bool
    """False if the time limit came first."""
    levels: list[int]
    consequences: list[str] | None
    answer: Answer | None
    """The best answer that holds the atom which was asked about."""
    difference: list[Charge] | None
    derivation: list[Inference] | None
    missing: list[Missing] | None
    conflict: list[Clash] | None
    minimal: bool | None


def _settings(constants: Mapping[str, int | str] | None) -> list[str]:
    return [f"{name}={value}" for name, value in (constants or {}).items()]


class Program:
    """A program in one or more parts. A `str` is the text of a part, and a `Path` its file.

    `constants` set values for `#const`. The limits are in seconds and MiB, for each question.
    """

    def __init__(
        self,
        *parts: str | PathLike[str],
        constants: Mapping[str, int | str] | None = None,
        time_limit: float | None = 60,
        memory_limit: int = 4096,
    ) -> None:
        self._parts = parts
        self._constants = _settings(constants)
        self._usual = {"listing": "optimal", "models": None, "atom": None, "derivation": False}
        self._limits = {"time_limit": time_limit, "memory_limit": memory_limit}

    @classmethod
    def load(cls, *paths: str | PathLike[str], constants: Mapping[str, int | str] | None = None) -> Program:
        return cls(*map(Path, paths), constants=constants)

    def _ask(self, **asked: object) -> Solution:
        return Solution(_native.solve(self._parts, self._constants, {**self._usual, **self._limits, **asked}))

    def solve(
        self, models: int | None = None, listing: Literal["optimal", "all", "cautious", "brave"] = "optimal"
    ) -> Solution:
        """The optimal answers, or else a minimal set of constraints that clash. `models=0` asks for all of them."""
        return self._ask(models=models, listing=listing)

    def why(self, atom: str) -> Solution:
        """How the best answer with `atom` derives it."""
        return self._ask(atom=atom, derivation=True)

    def why_not(self, atom: str) -> Solution:
        """What the best answer with `atom` costs more, or else why there is none."""
        return self._ask(atom=atom)


class Option(Record):
    atom: str
    costs: list[int] | None
    """For each of the choice's `levels`, unless no answer holds the atom."""
    ruled_out_by: list[Rule]


class Choice(Report):
    chosen: str
    ties: list[str]
    levels: list[int]
    options: list[Option]


def _signature(text: str) -> tuple[str, int]:
    name, _, arity = text.partition("/")
    if not arity.isdigit():
        raise ValueError(f"expected a predicate with its number of arguments, such as dish/2, and found {text!r}")
    return name, int(arity)


class Chooser:
    """Picks one atom of the predicate `output` by an encoding's weak constraints, with other facts each time.

    `inputs` are the predicates of those facts, such as `dish/2`. A chooser belongs to the thread that made it.
    """

    def __init__(
        self,
        encoding: str | PathLike[str],
        *,
        inputs: Iterable[str],
        output: str,
        constants: Mapping[str, int | str] | None = None,
    ) -> None:
        self._chooser = _native.Chooser(encoding, _settings(constants), [*map(_signature, inputs)], _signature(output))

    def choose(self, facts: Iterable[str | tuple[Term, ...]], *, seed: int = 0, explain: bool = True) -> Choice:
        """A fact is a text such as `"dish(soup,4)"`, or a tuple such as `("dish", "soup", 4)`.

        The `seed` picks among equally good answers. Without `explain` the options are not costed, which is quicker.
        """
        return Choice(self._chooser.choose(list(facts), seed, explain))
