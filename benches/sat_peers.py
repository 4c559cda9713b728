"""Times `ludologic sat` beside PySAT and CPMpy, and checks its answers with them.

    pip install python-sat cpmpy
    python3 benches/sat_peers.py cnf FILE...        # minimal conflicts and forced literals
    python3 benches/sat_peers.py steps FILE [SKIP]  # ten steps of an explanation, after SKIP of ours

Ours is timed as a whole process. A peer is timed inside Python, without its start and its imports.
"""

import json
import subprocess
import sys
import time
from collections.abc import Callable
from typing import Any, TypeVar

import cpmpy as cp
from cpmpy.tools.explain import mus
from pysat.examples.musx import MUSX
from pysat.formula import CNF
from pysat.solvers import Solver

T = TypeVar("T")
Clause = list[int]
LOOP_SOLVERS = ["minisat22", "glucose4", "cadical195"]


def timed(work: Callable[..., T], *arguments: object) -> tuple[T, float]:
    started = time.perf_counter()
    return work(*arguments), time.perf_counter() - started


def ludologic(*arguments: str) -> str:
    return subprocess.run(["ludologic", "sat", *arguments], capture_output=True, text=True, check=False).stdout


def read_export(path: str) -> tuple[dict[str, int], dict[str, list[Clause]]]:
    """The variable of each name and the clauses of each label. PySAT's own reader fails on some of SATLIB's files."""
    variables: dict[str, int] = {}
    sentences: dict[str, list[Clause]] = {"": []}
    clauses = sentences[""]
    for line in ludologic(path, "--dimacs").splitlines()[1:]:
        if line.startswith("c sentence "):
            clauses = sentences[line.removeprefix("c sentence ")] = []
        elif line.startswith("c "):
            _, number, name = line.split(" ", 2)
            variables[name] = int(number)
        elif not line.startswith("p "):
            clauses.append([int(word) for word in line.split()[:-1]])
    del sentences[""]
    return variables, sentences


def musx(text: str) -> list[int]:
    with MUSX(CNF(from_string=text).weighted(), verbosity=0) as extractor:
        return list(extractor.compute())


def backbone(text: str, solver_name: str) -> set[int]:
    """One test for each literal that no model has refuted yet."""
    forced = set()
    with Solver(name=solver_name, bootstrap_with=CNF(from_string=text).clauses) as solver:
        solver.solve()
        candidates = set(solver.get_model())
        while candidates:
            lit = candidates.pop()
            if solver.solve(assumptions=[-lit]):
                candidates.intersection_update(solver.get_model())
            else:
                forced.add(lit)
                solver.add_clause([lit])
    return forced


def is_minimal_conflict(sentences: list[list[Clause]]) -> bool:
    top = max(abs(lit) for sentence in sentences for clause in sentence for lit in clause)
    selectors = list(range(top + 1, top + 1 + len(sentences)))
    pairs = zip(selectors, sentences, strict=True)
    with Solver(bootstrap_with=[[*clause, -selector] for selector, group in pairs for clause in group]) as solver:
        each_is_needed = all(solver.solve(selectors[:place] + selectors[place + 1 :]) for place in range(len(selectors)))
    with Solver(name="cadical195", bootstrap_with=[clause for group in sentences for clause in group]) as solver:
        return each_is_needed and not solver.solve()


def compare_cnf(paths: list[str]) -> None:
    print("file\tjob\tour size\tour seconds\tpeer's size\tpeer's seconds")
    for path in paths:
        output, ours = min((timed(ludologic, path, "--json") for _ in range(3)), key=lambda run: run[1])
        answer = json.loads(output)
        variables, sentences = read_export(path)
        text = CNF(from_clauses=[clause for group in sentences.values() for clause in group]).to_dimacs()
        if answer["consistent"]:
            runs = [timed(backbone, text, name) for name in LOOP_SOLVERS]
            found = {variables[name] * (1 if value else -1) for name, value in answer["forced"].items()}
            assert all(forced == found for forced, _ in runs), path
            seconds = "\t".join(f"{seconds:.4f}" for _, seconds in runs)
            print(f"{path}\tforced\t{len(found)}\t{ours:.4f}\t{len(found)}\t{seconds}", flush=True)
        else:
            core, theirs = timed(musx, text)
            assert is_minimal_conflict([sentences[label] for label in answer["conflict"]]), path
            print(f"{path}\tconflict\t{len(answer['conflict'])}\t{ours:.4f}\t{len(core)}\t{theirs:.4f}", flush=True)


def greedy_step(rules: list[Any], facts: list[Any], unknown: list[Any]) -> tuple[int, int, list[Any]]:
    """The smallest of one minimal proof for each unknown literal, as its sentences, its facts and all that it gives."""
    is_fact = {id(fact) for fact in facts}
    proofs = (mus(rules + facts, hard=[~lit], solver="pysat") for lit in unknown)
    proof = min(proofs, key=lambda parts: (sum(id(part) not in is_fact for part in parts), len(parts)))
    used_facts = sum(id(part) in is_fact for part in proof)
    solver = cp.SolverLookup.get("pysat", cp.Model(proof + [lit | ~lit for lit in unknown]))
    return len(proof) - used_facts, used_facts, [lit for lit in unknown if not solver.solve(assumptions=[~lit])]


def compare_steps(path: str, skipped: int, count: int) -> None:
    output, ours = timed(ludologic, path, "--steps", "--json")
    answer = json.loads(output)
    variables, sentences = read_export(path)
    booleans = cp.boolvar(shape=1 + max(abs(lit) for group in sentences.values() for c in group for lit in c))

    def literals(values: dict[str, bool]) -> list[Any]:
        return [booleans[variables[name]] if value else ~booleans[variables[name]] for name, value in values.items()]

    def constraint(clause: Clause) -> object:
        return cp.any(booleans[lit] if lit > 0 else ~booleans[-lit] for lit in clause)

    rules = [cp.all(constraint(clause) for clause in group) for group in sentences.values()]
    known = {name: value for step in answer["steps"][:skipped] for name, value in step["conclusions"].items()}
    facts = literals(known)
    unknown = literals({name: value for name, value in answer["forced"].items() if name not in known})
    sizes = [(len(step["premises"]), len(step["facts"])) for step in answer["steps"][skipped : skipped + count]]
    print(f"ours: all {len(answer['steps'])} steps in {ours:.3f} s; sentences and facts of these: {sizes}", flush=True)
    for _ in range(count):
        (used_rules, used_facts, news), seconds = timed(greedy_step, rules, facts, unknown)
        print(f"CPMpy: {used_rules} sentences and {used_facts} facts in {seconds:.1f} s", flush=True)
        facts += news
        unknown = [lit for lit in unknown if not any(lit is new for new in news)]


if __name__ == "__main__":
    if sys.argv[1] == "cnf":
        compare_cnf(sys.argv[2:])
    else:
        compare_steps(sys.argv[2], int(sys.argv[3]) if sys.argv[3:] else 0, 10)
