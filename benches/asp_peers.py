"""Times `ludologic asp` beside clingo and clingo-explaid, and checks its answers with clingo.

    pip install clingo clingexplaid
    python3 benches/asp_peers.py answers 'FILE... [NAME=VALUE]...'...  # one quoted argument for each program
    python3 benches/asp_peers.py conflicts tests/cases/unsat/*.lp

Ours is timed as a whole process, and clingo inside Python. clingo-explaid is timed both ways, as the best of three runs.
"""

import json
import subprocess
import sys
import time
from pathlib import Path
from typing import Any

import clingo

SECONDS = 10
MOST_ANSWERS = 500
# clingo-explaid has two tools: the fewest constraints to drop, and a minimal set of facts that clash.
EXPLAID = """
import sys, time
from clingexplaid.preprocessors import AssumptionPreprocessor
from clingexplaid.unsat import SubsetComputer
from clingexplaid.unsat_constraints import UnsatConstraintComputer
started = time.perf_counter()
if sys.argv[1] == "constraints":
    computer = UnsatConstraintComputer()
    computer.parse_files(sys.argv[2:])
    computer.get_unsat_constraints()
else:
    facts = AssumptionPreprocessor()
    facts.process_files(sys.argv[2:])
    facts.control.ground()
    core = []
    facts.control.solve(list(facts.assumptions), on_core=core.extend)
    SubsetComputer(facts.control, facts.assumptions).mus(core)
print(time.perf_counter() - started)
"""
Answer = tuple[tuple[int, ...], frozenset[str]]


def ludologic(*arguments: str) -> tuple[dict[str, Any], float]:
    command = ["ludologic", "asp", "--json", "--time-limit", str(SECONDS), *arguments]
    started = time.perf_counter()
    run = subprocess.run(command, capture_output=True, text=True, check=False)
    seconds = time.perf_counter() - started
    return json.loads(run.stdout) if run.stdout else {"error": run.stderr.strip()}, seconds


def stock_clingo(files: list[str], options: list[str]) -> tuple[list[Answer], float]:
    """The answers in the order found, without those that `--opt-mode=optN` meets on its way to the optimum."""
    started = time.perf_counter()
    control = clingo.Control(options, logger=lambda _code, _message: None)
    for file in files:
        control.load(file)
    found = []

    def keep(model: clingo.Model) -> None:
        if model.optimality_proven or not model.cost or "--opt-mode=optN" not in options:
            found.append((model.cost, model.symbols(shown=True)))

    def solve() -> None:
        with control.solve(on_model=keep, async_=True) as search:
            if not search.wait(max(0, started + SECONDS - time.perf_counter())):
                raise TimeoutError("no result in time")

    if any("#include <incmode>" in Path(file).read_text() for file in files):
        # The package has no incremental mode, so this is the loop of clingo's program.
        control.add("check", ["t"], "#external query(t).")
        step = 0
        while not found:
            number = [clingo.Number(step)]
            control.release_external(clingo.Function("query", [clingo.Number(step - 1)]))
            control.ground([("check", number), ("step", number) if step else ("base", [])])
            control.assign_external(clingo.Function("query", number), True)
            solve()
            step += 1
    else:
        control.ground()
        solve()
    seconds = time.perf_counter() - started
    return [(tuple(costs), frozenset(map(str, atoms))) for costs, atoms in found], seconds


def answers_of(solution: dict[str, Any]) -> list[Answer]:
    return [(tuple(answer["costs"]), frozenset(answer["atoms"])) for answer in solution["answers"]]


def compare_answers(program: str) -> str:
    files = [word for word in program.split() if "=" not in word]
    constants = [f"--const={word}" for word in program.split() if "=" in word]
    try:
        expected, theirs = stock_clingo(files, constants)
    except (RuntimeError, TimeoutError) as error:
        return f"left out\tclingo: {error}"
    solution, ours = ludologic(*files, *constants)
    times = f"{ours:.3f}\t{theirs:.3f}"
    if "error" in solution or (expected and not solution["complete"]):
        return f"FAILED\t{times}\t{solution.get('error', 'out of time')!r}"
    if [costs for costs, _ in answers_of(solution)[:1]] != [costs for costs, _ in expected[-1:]]:
        return f"OTHER COSTS\t{times}"
    if theirs < 0.2 and expected:
        every, _ = stock_clingo(files, [*constants, "--opt-mode=optN", f"--models={MOST_ANSWERS}"])
        if len(every) < MOST_ANSWERS:
            listed, _ = ludologic(*files, *constants, "--models", "0")
            return f"{'same answers' if set(answers_of(listed)) == set(every) else 'OTHER ANSWERS'}\t{times}"
    return f"same costs\t{times}"


def explaid(tool: str, path: str) -> tuple[float, float]:
    """The seconds of the whole process, and of the work after its imports."""
    started = time.perf_counter()
    command = [sys.executable, "-c", EXPLAID, tool, path]
    inside = subprocess.run(command, capture_output=True, timeout=SECONDS, check=True).stdout
    return time.perf_counter() - started, float(inside)


def compare_conflicts(path: str) -> str:
    solution, ours = min((ludologic(path) for _ in range(3)), key=lambda run: run[1])
    columns = [f"{len(solution['conflict'])} statements {ours:.3f}"]
    for tool in ["constraints", "facts"]:
        try:
            whole, inside = min(explaid(tool, path) for _ in range(3))
            columns.append(f"{tool} {whole:.3f} {inside:.3f}")
        except subprocess.SubprocessError as error:
            columns.append(f"{tool} {type(error).__name__}")
    return "\t".join(columns)


if __name__ == "__main__":
    compare = compare_answers if sys.argv[1] == "answers" else compare_conflicts
    for argument in sys.argv[2:]:
        print(f"{argument}\t{compare(argument)}", flush=True)
