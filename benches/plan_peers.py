"""Times `ludologic plan` beside Fast Downward, as whole processes within 10 s and 2 GB.

    pip install up-fast-downward
    python3 benches/plan_peers.py run downward-optimal TASKS.tsv > theirs.tsv
    python3 benches/plan_peers.py run ludologic-optimal TASKS.tsv > ours.tsv
    python3 benches/plan_peers.py compare ours.tsv theirs.tsv

TASKS.tsv has the columns `domain` and `task`, with paths from its own folder, and may have `heuristic`. Without that,
Fast Downward uses LM-cut, or blind search where it refuses LM-cut.
"""

import argparse
import csv
import importlib.util
import os
import re
import resource
import signal
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

SECONDS = 10
BYTES = 2 << 30
PLANNERS = ["ludologic-optimal", "ludologic-fast", "downward-optimal", "downward-fast"]
LAZY_GREEDY = "let(h, ff(), lazy_greedy([h], preferred=[h]))"


def downward(files: list[str], search: str) -> list[str]:
    package = importlib.util.find_spec("up_fast_downward")
    assert package and package.submodule_search_locations, "pip install up-fast-downward"
    driver = Path(package.submodule_search_locations[0], "downward", "fast-downward.py")
    return [sys.executable, str(driver), *files, "--search", search]


def run(command: list[str]) -> tuple[str, float]:
    """What the command prints, which is nothing if it is too slow, and how long it takes."""
    with tempfile.TemporaryDirectory() as folder:
        started = time.perf_counter()
        process = subprocess.Popen(
            command,
            cwd=folder,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            start_new_session=True,
        )
        try:
            output, _ = process.communicate(timeout=SECONDS)
        except subprocess.TimeoutExpired:
            os.killpg(process.pid, signal.SIGKILL)
            process.wait()
            output = ""
        return output, time.perf_counter() - started


def solve(planner: str, files: list[str], heuristic: str) -> tuple[str, float]:
    """The cost of the planner's plan, or `-`, and its time."""
    if planner == "downward-optimal":
        output, seconds = run(downward(files, f"astar({heuristic}())"))
        if "does not support" in output and heuristic != "blind":
            return solve(planner, files, "blind")
    elif planner == "downward-fast":
        output, seconds = run(downward(files, LAZY_GREEDY))
    else:
        output, seconds = run(["ludologic", "plan", *files, *(["--fast"] if planner == "ludologic-fast" else [])])
        if planner == "ludologic-optimal" and "; It is optimal" not in output:
            output = ""
    cost = re.search(r"(?:Plan cost:|; cost =) (\d+)", output)
    return cost[1] if cost else "-", seconds


def rows_of(path: Path) -> list[dict[str, str]]:
    with path.open(newline="") as file:
        return list(csv.DictReader(file, delimiter="\t"))


def run_all(planner: str, tasks: Path) -> None:
    # Each planner inherits this.
    resource.setrlimit(resource.RLIMIT_AS, (BYTES, BYTES))
    print("task\tcost\tseconds")
    for row in rows_of(tasks):
        files = [str((tasks.parent / row[column]).resolve()) for column in ["domain", "task"]]
        cost, seconds = solve(planner, files, row.get("heuristic", "lmcut"))
        print(f"{row['task']}\t{cost}\t{seconds:.3f}", flush=True)


def compare(our_file: Path, their_file: Path) -> None:
    theirs = {row["task"]: row for row in rows_of(their_file)}
    pairs = [(row, theirs[row["task"]]) for row in rows_of(our_file)]
    both = [(our, their) for our, their in pairs if "-" not in (our["cost"], their["cost"])]
    solved = [sum(pair[side]["cost"] != "-" for pair in pairs) for side in range(2)]
    print(f"solved of {len(pairs)}: ours {solved[0]}, theirs {solved[1]}")
    print("only theirs:", *(our["task"] for our, their in pairs if our["cost"] == "-" != their["cost"]))
    print("other costs:", sum(our["cost"] != their["cost"] for our, their in both))
    # A task that we do not solve counts with the whole time limit.
    slow = [(our, their) for our, their in pairs if their["cost"] != "-" and float(their["seconds"]) > 1]
    ratios = [float(their["seconds"]) / float(our["seconds"]) for our, their in slow]
    if ratios:
        mean = statistics.geometric_mean(ratios)
        print(f"on the {len(ratios)} that take them over a second: {mean:.1f} times as fast, least {min(ratios):.2f}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(dest="command", required=True)
    running = commands.add_parser("run")
    running.add_argument("planner", choices=PLANNERS)
    running.add_argument("tasks", type=Path)
    comparing = commands.add_parser("compare")
    comparing.add_argument("results", type=Path, nargs=2)
    arguments = parser.parse_args()
    if arguments.command == "run":
        run_all(arguments.planner, arguments.tasks)
    else:
        compare(*arguments.results)
