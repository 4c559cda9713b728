"""Classical planning: the cheapest plan for a task in PDDL, and why."""

from __future__ import annotations

from collections.abc import Iterable
from os import PathLike

from . import _native
from ._record import Record, Report

__all__ = ["Alternative", "Answer", "Blocked", "Check", "Link", "Problem", "Purpose", "Unreachable", "plan"]


class Blocked(Record):
    action: str
    precondition: str


class Unreachable(Record):
    """A goal that can never hold, and the chain of blocked actions behind it."""

    goal: str
    chain: list[Blocked]
    cause: str


class Check(Record):
    """The verdict on a given plan: its cost and its `excess` over the optimum, or where it fails."""

    valid: bool
    cost: int | None
    excess: int | None
    step: int | None
    action: str | None
    precondition: str | None
    undone_by: int | None


class Link(Record):
    """A later step that needs `fact`. With no step, the goal does."""

    fact: str
    step: int | None
    action: str | None


class Purpose(Record):
    step: int
    action: str
    needed_by: list[Link]
    chain: list[Link]


class Alternative(Record):
    action: str
    best_cost: int
    best_is_optimal: bool


class Answer(Report):
    solvable: bool | None
    cost: int | None
    optimal: bool
    actions: list[str]
    limit: str | None
    """`time`, `memory` or `cost`, if one of those cut the search short."""
    lower_bound: int
    expanded: int
    unreachable: Unreachable | None
    conflict: list[str] | None
    """A minimal set of goals that cannot hold together."""
    check: Check | None
    why: Purpose | None
    why_not: Alternative | None


def _open(domain: str | PathLike[str], problem: str | PathLike[str]) -> _native.Problem:
    if isinstance(domain, str) and isinstance(problem, str) and "(define" in "".join(domain.lower().split()):
        return _native.Problem(domain, problem)
    return _native.Problem.load(domain, problem)


class Problem:
    """A domain and a problem, as two texts or as two paths. The limits are in seconds and MiB, for each question."""

    def __init__(
        self,
        domain: str | PathLike[str],
        problem: str | PathLike[str],
        *,
        time_limit: float | None = 60,
        memory_limit: int = 2048,
    ) -> None:
        self._problem = _open(domain, problem)
        self._usual = {"fast": False, "check": None, "why": None, "why_not": None}
        self._limits = {"time_limit": time_limit, "memory_limit": memory_limit}

    def _ask(self, **asked: object) -> Answer:
        return Answer(self._problem.answer({**self._usual, **self._limits, **asked}))

    def plan(self, *, fast: bool = False) -> Answer:
        """An optimal plan, or with `fast` any plan, or else why there is none."""
        return self._ask(fast=fast)

    def check(self, actions: str | Iterable[str]) -> Answer:
        """Where a plan fails, or how far its cost is from the optimum."""
        return self._ask(check=actions if isinstance(actions, str) else "\n".join(actions))

    def why(self, step: int) -> Answer:
        """What needs this step of the optimal plan, counted from 1."""
        return self._ask(why=step)

    def why_not(self, action: str) -> Answer:
        """The best plan that uses `action`, such as `(stack a b)`."""
        return self._ask(why_not=action)


def plan(
    domain: str | PathLike[str], problem: str | PathLike[str], *, fast: bool = False, time_limit: float | None = 60
) -> Answer:
    """Plans for a domain and a problem, given as two texts or as two paths."""
    return Problem(domain, problem, time_limit=time_limit).plan(fast=fast)
