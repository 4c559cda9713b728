"""Each program of the installed package does its main job in an empty folder."""

import json
import shutil
import subprocess
import sysconfig
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


def run(folder: Path, program: str, *arguments: str | Path) -> subprocess.CompletedProcess[str]:
    installed = shutil.which(program, path=sysconfig.get_path("scripts"))
    assert installed
    return subprocess.run([installed, *arguments], cwd=folder, capture_output=True, encoding="utf-8", check=False)


@pytest.mark.parametrize(
    ("command", "word"),
    [
        (["ludologic", "sat", "zebra"], "consistent"),
        (["ludologic", "asp", str(ROOT / "examples/asp/timetable.lp")], "optimal"),
        (["ludologic", "plan", "river"], "optimal"),
        (["hitman-solve"], "optimal"),
        (["tron-asp", "--encoding", "encodings/attack.lp"], "wins"),
        (["nim-solve"], "nim-sum"),
        (["bomberland-bot", "--nodes", "100"], "wins"),
        (["renju-play", "game", "--nodes", "100"], "after"),
    ],
)
def test_the_main_job_is_done(tmp_path: Path, command: list[str], word: str) -> None:
    done = run(tmp_path, *command)
    assert done.returncode == 0 and word in done.stdout, done


def test_the_exit_status_comes_through(tmp_path: Path) -> None:
    (tmp_path / "clash.txt").write_text("p\n~p\n")
    assert [run(tmp_path, "ludologic", "sat", name).returncode for name in ["clash.txt", "missing.txt"]] == [1, 2]


def test_a_class_is_graded(tmp_path: Path) -> None:
    calls_solver = "import subprocess; open('f.cnf', 'w').write('1 0'); subprocess.check_call(['./gophersat', 'f.cnf'])"
    (tmp_path / "ann.py").write_text(
        (ROOT / "examples/course_project.py").read_text().replace("Cell =", f"{calls_solver}\nCell =")
    )
    [row] = json.loads(run(tmp_path, "hitman-solve", "grade", "--class", ".", ROOT / "maps/6x7.txt", "--json").stdout)
    assert (row["student"], row["failure"], row["phase1_score"]) == ("ann", None, 84)
