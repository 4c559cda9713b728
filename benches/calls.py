"""The questions of `cargo bench --bench calls`, timed through the Python package. Each answer is converted whole."""

import time
from collections.abc import Callable

from ludologic import asp, sat, strips

PIGEONS = """forall p in 0..8: exists h in 1..8: sits(p,h)
    forall h in 1..8: atmost(1, sits(p,h) for p in 0..8)"""


def show_least_time(name: str, call: Callable[[], sat.Answer | asp.Solution | strips.Answer]) -> None:
    started = time.perf_counter()
    times = []
    while time.perf_counter() - started < 2:
        before = time.perf_counter()
        call().to_dict()
        times.append(time.perf_counter() - before)
    print(f"{name}\t{1000 * min(times):.3f} ms")


if __name__ == "__main__":
    show_least_time("sat: a Sudoku's forced literals", sat.Theory.load("examples/sat/sudoku-hard.txt").solve)
    show_least_time("sat: the zebra's steps", sat.Theory.load("examples/sat/zebra.txt").steps)
    show_least_time("sat: nine pigeons", sat.Theory(PIGEONS).solve)
    show_least_time("asp: a timetable", asp.Program.load("examples/asp/timetable.lp").solve)
    show_least_time("asp: a conflict", asp.Program.load("tests/cases/unsat/queens.lp").solve)
    parcels = strips.Problem("examples/plan/parcels/domain.pddl", "examples/plan/parcels/problem.pddl")
    show_least_time("strips: the parcels with a flight", lambda: parcels.why_not("fly"))
