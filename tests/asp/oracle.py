"""Seeded random programs, each with the answers that the `clingo` package finds.

`oracle.py FIRST COUNT` prints one line of JSON for each seed. It lists every answer set with its costs and takes the
best itself, so that the expected result owes nothing to clingo's optimiser. `--eq=0` turns off a preprocessor that
gives wrong answer sets even in clingo 5.8.
"""

import json
import random
import sys

import clingo

RELATIONS = ["<", "<=", "=", "!=", ">", ">="]


class Generator:
    """Writes one program that chooses `pick/1`, over a few atoms and the numbers 1 to 3."""

    def __init__(self, seed: int) -> None:
        self.rng = random.Random(seed)
        self.picks = [f"pick({item})" for item in range(1, self.rng.randint(2, 4) + 1)]
        self.atoms = ["p(1)", "p(2)", "p(3)", *"abcdef"[: self.rng.randint(1, 6)]]

    def literal(self) -> str:
        sign = self.rng.choices(["", "not ", "not not "], [12, 4, 1])[0]
        return sign + self.rng.choice(self.atoms + self.picks)

    def some_atoms(self, least: int, most: int) -> list[str]:
        return self.rng.sample(self.atoms, self.rng.randint(least, min(most, len(self.atoms))))

    def aggregate(self) -> str:
        function = self.rng.choice(["#count", "#sum", "#sum+", "#min", "#max"])
        elements = [
            f"{self.rng.randint(-2, 3)},{self.rng.choice('xyz')} : {self.literal()}"
            for _ in range(self.rng.randint(1, 4))
        ]
        if self.rng.random() < 0.3:
            elements.append("X : p(X)")
        return f"{function} {{ {'; '.join(elements)} }}"

    def guard(self) -> str:
        return f"{self.rng.choice(RELATIONS)} {self.rng.randint(-1, 3)}"

    def comparisons(self) -> str:
        terms = ["A", "B", "A", "B", "A+1", "2*B", "A-B", "-A", "1", "2"]
        tests = []
        for _ in range(self.rng.randint(1, 4)):
            test = self.rng.choice(["", "", "not "]) + self.rng.choice(terms[:8])
            for _ in range(self.rng.choice([1, 1, 1, 2])):
                test += f" {self.rng.choice(RELATIONS)} {self.rng.choice(terms)}"
            tests.append(test)
        return "p(A), p(B), " + ", ".join(tests)

    def body(self, least: int) -> str:
        parts = [self.literal() for _ in range(self.rng.randint(least, 2))]
        roll = self.rng.random()
        if roll < 0.15:
            parts.append(f"{self.rng.choice(['', '', 'not '])}{self.aggregate()} {self.guard()}")
        elif roll < 0.18:
            parts.append(f"{self.rng.randint(-1, 2)} <= {self.aggregate()} {self.guard()}")
        elif roll < 0.22:
            parts.append(f"N = {self.aggregate()} {self.rng.choice(['', self.guard()])}; N {self.guard()}")
        elif roll < 0.23:
            parts.append(f"N {self.rng.choice(RELATIONS)} M; N = {self.aggregate()}; M = {self.aggregate()}")
        elif roll < 0.26:
            parts.append(f"{self.literal()} : {self.literal()}")
        elif roll < 0.32:
            parts.append(self.comparisons())
        return "; ".join(parts)

    def head(self) -> str:
        roll = self.rng.random()
        if roll < 0.4:
            return self.rng.choice(self.atoms)
        if roll < 0.72:
            return " | ".join(self.some_atoms(2, 5))
        if roll < 0.76:
            return f"{self.rng.choice(self.atoms)} : {self.literal()}; {self.rng.choice(self.atoms)}"
        if roll < 0.8:
            elements = [f"{self.rng.randint(-1, 3)},{atom} : {atom}" for atom in self.some_atoms(1, 3)]
            return f"#sum {{ {'; '.join(elements)} }} {self.guard()}"
        return f"{{ {'; '.join(self.some_atoms(1, 4))} }} {self.rng.choice(['', '', self.guard()])}"

    def guess(self) -> str:
        if self.rng.random() < 0.6:
            return f"{{ {'; '.join(self.picks)} }} = 1."
        return " | ".join(self.picks) + "."

    def weak_constraint(self) -> str:
        body = self.literal() if self.rng.random() < 0.7 else self.body(1)
        terms = self.rng.choice(["", ",x", ",y", ",z"])
        return f":~ {body}. [{self.rng.randint(-3, 3)}@{self.rng.randint(-1, 3)}{terms}]"

    def program(self) -> str:
        lines = [self.guess()]
        for _ in range(self.rng.randint(1, 9)):
            body = self.body(0)
            lines.append(f"{self.head()} :- {body}." if body else f"{self.head()}.")
        lines += [f":- {self.literal()}, {self.body(1)}." for _ in range(self.rng.randint(0, 2))]
        lines += [self.weak_constraint() for _ in range(self.rng.randint(0, 10))]
        self.rng.shuffle(lines)
        declarations = [f"#defined {name}/0." for name in "abcdef"] + ["#defined p/1."]
        return "\n".join([*lines, " ".join(declarations)])


def best_costs(program: str) -> dict[str, list[int]]:
    """For each pick that some answer holds, the least costs of such an answer at levels 3 down to -1."""
    control = clingo.Control(["--models=0", "--opt-mode=enum", "--eq=0"], logger=lambda _code, _message: None)
    control.add(program)
    control.ground()
    best: dict[str, list[int]] = {}
    with control.solve(yield_=True) as answers:
        for answer in answers:
            [pick] = [str(atom) for atom in answer.symbols(atoms=True) if atom.name == "pick"]
            paid = dict(zip(answer.priority, answer.cost, strict=True))
            costs = [paid.get(level, 0) for level in range(3, -2, -1)]
            best[pick] = min(costs, best.get(pick, costs))
    return best


def main() -> None:
    if clingo.__version__.split(".")[:2] != ["5", "8"]:
        sys.exit(f"expected clingo 5.8, found {clingo.__version__}")
    first, count = map(int, sys.argv[1:])
    for seed in range(first, first + count):
        program = Generator(seed).program()
        print(json.dumps({"seed": seed, "program": program, "best": best_costs(program)}))


if __name__ == "__main__":
    main()
