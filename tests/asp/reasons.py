"""Checks what `ludologic asp` says of the random programs of `oracle.py`, with the `clingo` package.

`reasons.py PROGRAM FIRST COUNT` prints how many reasons of each kind it has checked, as JSON.
"""

import json
import re
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path
from typing import Any

import clingo
from oracle import Generator

Json = dict[str, Any]
Answer = tuple[tuple[int, ...], frozenset[str]]
LEVELS = range(3, -2, -1)
GUARD = r" *(?:<=|>=|!=|<|>|=) -?\d+"


def answers(lines: list[str]) -> set[Answer]:
    """Every answer set, with its costs."""
    control = clingo.Control(["--models=0", "--opt-mode=enum", "--eq=0"], logger=lambda _code, _message: None)
    control.add("\n".join(lines))
    control.ground()
    found = set()
    with control.solve(yield_=True) as models:
        for model in models:
            paid = dict(zip(model.priority, model.cost, strict=True))
            found.add((tuple(paid.get(level, 0) for level in LEVELS), frozenset(map(str, model.symbols(atoms=True)))))
    return found


def read(answer: Json, levels: list[int]) -> Answer:
    paid = dict(zip(levels, answer["costs"], strict=True))
    for level, cost in paid.items():
        assert cost == sum(charge["cost"] for charge in answer["charges"] if charge["level"] == level)
    return tuple(paid.get(level, 0) for level in LEVELS), frozenset(answer["atoms"])


def relaxed(lines: list[str], kept: set[int]) -> list[str]:
    """The program without its constraints and bounds, but for those on the `kept` lines."""

    def relax(line: str) -> str:
        if line.startswith(":- "):
            return ""
        if line.startswith("#sum"):
            elements, rest = line.removeprefix("#sum {").split("}", 1)
            line = "{" + ";".join(element.split(":")[1] for element in elements.split(";")) + "}" + rest
        return re.sub(rf"^(\{{[^}}]*\}}){GUARD}", r"\1", line)

    return [line if number in kept else relax(line) for number, line in enumerate(lines, 1)]


def check_conflict(lines: list[str], conflict: list[Json], given: list[str], counts: Counter[str]) -> None:
    blamed = {clash["line"] for clash in conflict if clash["kind"] in ("constraint", "bounds")}
    assert not answers(relaxed(lines, blamed) + given)
    assert all(answers(relaxed(lines, blamed - {line}) + given) for line in blamed)
    counts.update(clash["kind"] for clash in conflict)


def check_derivation(lines: list[str], derivation: list[Json], answer: frozenset[str], goal: str) -> None:
    derived: set[str] = set()
    for inference in derivation:
        assert set(inference["from"]) <= derived and inference["atom"] in answer - derived
        assert answer.isdisjoint(inference["absent"])
        # Where the body has only atoms and their negations, the rule gives the atom from just those before it.
        rule = relaxed(lines, set())[inference["line"] - 1]
        if not re.search(r"#|not not|[\w)] : ", rule):
            facts = [f"{atom}." for atom in inference["from"]]
            assert any(inference["atom"] in atoms for _, atoms in answers([rule, *facts])) or "|" in rule, inference
        derived.add(inference["atom"])
    assert derivation[-1]["atom"] == goal


def check(program: str, seed: int, file: Path, counts: Counter[str]) -> None:
    def ask(*options: str) -> Json:
        told = subprocess.run([program, "asp", file, "--json", *options], capture_output=True, text=True, check=False)
        assert told.returncode == (0 if everything else 1), told.stderr
        return dict(json.loads(told.stdout))

    generator = Generator(seed)
    lines = generator.program().splitlines()
    file.write_text("\n".join(lines), encoding="utf-8")
    everything = answers(lines)
    whole = ask("--models=0")
    if not everything:
        check_conflict(lines, whole["conflict"], [], counts)
        return
    least = min(costs for costs, _ in everything)
    assert {read(answer, whole["levels"]) for answer in whole["answers"]} == {it for it in everything if it[0] == least}

    for atom in generator.rng.sample(generator.atoms, 3):
        told = ask("--why", atom)
        holding = {(costs, atoms) for costs, atoms in everything if atom in atoms}
        if holding:
            costs, atoms = read(told["answer"], told["levels"])
            assert (costs, atoms) in holding and costs == min(other for other, _ in holding)
            more = [sum(charge["cost"] for charge in told["difference"] if charge["level"] == level) for level in LEVELS]
            assert more == [cost - best for cost, best in zip(costs, least, strict=True)]
            check_derivation(lines, told["derivation"], atoms, atom)
            counts["derivation"] += 1
        elif "missing" in told:
            check_conflict(lines, [], [f":- not {atom}."], counts)
            counts["missing"] += len(told["missing"])
        else:
            check_conflict(lines, told["conflict"], [f":- not {atom}."], counts)


def main() -> None:
    counts: Counter[str] = Counter()
    first, count = map(int, sys.argv[2:])
    with tempfile.TemporaryDirectory() as folder:
        for seed in range(first, first + count):
            try:
                check(sys.argv[1], seed, Path(folder, "random.lp"), counts)
            except AssertionError as failure:
                raise AssertionError(f"seed {seed}:\n{Generator(seed).program()}") from failure
    print(json.dumps(counts))


if __name__ == "__main__":
    main()
