"""The entry points of the six programs."""

import os
import signal
import sys

from . import _native


def restart_command(name: str) -> list[str]:
    """A command that starts the program `name` of this very installation, whatever the working folder holds."""
    home = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))
    script = "import sys; sys.path.append(sys.argv[1]); from ludologic._programs import run; "
    return [sys.executable, "-I", "-S", "-c", script + "sys.exit(run(sys.argv[2], sys.argv[3:]))", home, name]


def run(name: str, arguments: list[str]) -> int:
    # Python's own handler would only set a flag, which the program never looks at.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    return _native.run_program(name, arguments, restart_command(name))


def bomberland_bot() -> int:
    return run("bomberland-bot", sys.argv[1:])


def hitman_solve() -> int:
    return run("hitman-solve", sys.argv[1:])


def ludologic() -> int:
    return run("ludologic", sys.argv[1:])


def nim_solve() -> int:
    return run("nim-solve", sys.argv[1:])


def renju_play() -> int:
    return run("renju-play", sys.argv[1:])


def tron_asp() -> int:
    return run("tron-asp", sys.argv[1:])
