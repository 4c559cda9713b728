from pathlib import Path

from ludologic.strips import Problem

folder = Path(__file__).parent.parent / "plan" / "river"
river = Problem(folder / "domain.pddl", folder / "problem.pddl")

print(river.plan().actions)
print(river.why_not("(ferry wolf right left)").cost)
print(river.check(["(ferry wolf left right)"]))
