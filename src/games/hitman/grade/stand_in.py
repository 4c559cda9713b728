"""A stand-in for the course's module `hitman`, which passes each call on to the grader.

Python runs this at its start, as `sitecustomize`. It takes over the grader's pipes, gives the project the teacher's
answers as its input, and has every import of the course's module find the stand-in.
"""

from __future__ import annotations

import ast
import builtins
import enum
import importlib.machinery
import importlib.util
import itertools
import json
import os
import random
import subprocess
import sys
import threading
import time
import traceback
import types
import typing
from collections.abc import Sequence
from typing import Any

# Programs that the project starts must not find these, or they would take the pipes too.
SETTINGS: dict[str, Any] = json.loads(os.environ.pop("LUDOLOGIC_GRADER", "{}"))
HISTORY = {"turn_anti_clockwise": "Turn Anti-Clockwise", "put_on_suit": "Put on Suit"}
WALKING = ["move", "turn_clockwise", "turn_anti_clockwise"]
MISSION = ["take_weapon", "take_suit", "put_on_suit", "kill_target", "neutralize_guard", "neutralize_civil"]

# The order gives the course's values, from 1 on.
HC = enum.Enum(
    "HC",
    "EMPTY WALL GUARD_N GUARD_E GUARD_S GUARD_W CIVIL_N CIVIL_E CIVIL_S CIVIL_W TARGET SUIT PIANO_WIRE N E S W",
)


class Grader:
    """The two pipes, moved aside so that `print` and `input` do not reach them."""

    replies: typing.TextIO
    requests: typing.TextIO

    @classmethod
    def connect(cls) -> None:
        cls.replies = os.fdopen(os.dup(0), encoding="utf-8")
        cls.requests = os.fdopen(os.dup(1), "w", encoding="utf-8")
        os.dup2(os.open(SETTINGS["input"], os.O_RDONLY), 0)
        os.dup2(os.open(SETTINGS["output"], os.O_WRONLY | os.O_APPEND), 1)
        # The streams remember that they were opened on pipes, and what is buffered is lost in a kill.
        sys.stdout = os.fdopen(1, "w", buffering=1, encoding="utf-8", errors="replace", closefd=False)


def cells(entries: list[Any]) -> list[tuple[tuple[int, int], HC]]:
    return [((x, y), HC[name]) for (x, y), name in entries]


class HitmanReferee:
    __numbers = itertools.count()

    def __init__(self, filename: object = "") -> None:
        self.__number = next(self.__numbers)
        self.__phase = 0
        self.__has_guessed = False
        self.__history: dict[int, list[str]] = {1: [], 2: []}

    def __call(self, call: str, **details: object) -> Any:  # noqa: ANN401
        request = json.dumps({"referee": self.__number, "call": call, **details})
        print("ludologic:" + request, file=Grader.requests, flush=True)
        reply = Grader.replies.readline()
        if not reply:
            sys.exit("The game has been marked, so the referee answers no more.")
        return json.loads(reply)

    def __status(self, call: str, **details: object) -> dict[str, Any]:
        status: dict[str, Any] = self.__call(call, phase=self.__phase, **details)
        status.pop("one_of_each", None)
        status["position"] = tuple(status["position"])
        status["orientation"] = HC[status["orientation"]]
        status["vision"] = cells(status["vision"])
        return status

    def _act(self, action: str) -> dict[str, Any]:
        if self.__phase == 0 or (self.__phase == 1 and action in MISSION):
            raise ValueError("Err: invalid phase")
        self.__history[self.__phase].append(HISTORY.get(action, action.replace("_", " ").title()))
        return self.__status("act", action=action)

    def start_phase1(self) -> dict[str, Any]:
        self.__phase = 1
        return self.__status("start")

    def start_phase2(self) -> dict[str, Any]:
        self.__phase = 2
        return self.__status("start")

    def send_content(self, map_info: dict[tuple[int, int], object]) -> bool:
        if self.__has_guessed:
            raise ValueError("Err: the content can be sent only once")
        self.__has_guessed = True
        names = {member: member.name for member in HC if len(member.name) > 1}
        entries = [[[int(x), int(y)], names.get(it) if isinstance(it, HC) else None] for (x, y), it in map_info.items()]
        return bool(self.__call("send_content", map=entries))

    def end_phase1(self) -> tuple[bool, str, list[str], dict[tuple[int, int], HC]]:
        reply = self.__call("end_phase1")
        if reply is None:
            return False, "Err: Cannot end phase1 without guessing the map", [], {}
        self.__phase = 0
        score, true_map = reply
        # The course lists the cells column by column.
        return True, f"Your score is {score}", self.__history[1], dict(sorted(cells(true_map), key=lambda it: it[0]))

    def end_phase2(self) -> tuple[bool, str, list[str]]:
        score = self.__call("end_phase2")
        if score is None:
            return False, "Err: finish the mission and go back to (0,0)", []
        self.__phase = 0
        return True, f"Your score is {score}", self.__history[2]

    def __repr__(self) -> str:
        return "HitmanReferee()"


def method_for(action: str) -> typing.Callable[[HitmanReferee], dict[str, Any]]:
    return lambda referee: referee._act(action)


for action in WALKING + MISSION:
    setattr(HitmanReferee, action, method_for(action))


def fill(module: types.ModuleType) -> None:
    """Gives `module` the names of the course's, with those that `import *` brings from its own imports."""
    example = dict(cells(SETTINGS["example"]))
    width, height = (1 + max(cell[axis] for cell in example) for axis in range(2))
    vars(module).update(
        HC=HC,
        HitmanReferee=HitmanReferee,
        complete_map_example=example,
        world_example=[[example[x, y] for x in range(width)] for y in reversed(range(height))],
        ASCII_ART="",
        Enum=enum.Enum,
        product=itertools.product,
        sys=sys,
        **{name: getattr(typing, name) for name in ["List", "Tuple", "Dict"]},
    )


class OwnCopies:
    """An import hook that finds the project's own copies of the course's module, and loads the stand-in instead."""

    def find_spec(self, name: str, path: Sequence[str] | None, _: object = None) -> object:
        spec = importlib.machinery.PathFinder.find_spec(name, path)
        if not (spec and spec.origin and spec.origin.endswith(".py")):
            return None
        if not os.path.realpath(spec.origin).startswith(os.path.realpath(SETTINGS["folder"])):
            return None
        with open(spec.origin, "rb") as file:
            source = file.read()
        if b"class HitmanReferee" not in source:
            return None
        try:
            statements = ast.parse(source).body
            if not any(isinstance(it, ast.ClassDef) and it.name == "HitmanReferee" for it in statements):
                return None
        except SyntaxError:
            pass
        spec.loader = self  # type: ignore[assignment]
        return spec

    def create_module(self, _: object) -> None:
        return None

    def exec_module(self, module: types.ModuleType) -> None:
        fill(module)


def supply(name: str) -> None:
    """Makes the stand-in the module `name`, and makes up the packages above it that are missing."""
    parent = None
    words = name.split(".")
    for length, word in enumerate(words, 1):
        prefix = ".".join(words[:length])
        module = sys.modules.setdefault(prefix, types.ModuleType(prefix))
        vars(module).setdefault("__path__", [])
        if word == "hitman" and not hasattr(module, "HitmanReferee"):
            fill(module)
        if parent:
            setattr(parent, word, module)
        parent = module


def hook_imports() -> None:
    sys.meta_path.insert(0, OwnCopies())  # type: ignore[arg-type]
    usual = builtins.__import__

    # A project may lack its copy, since Git leaves a submodule out of an archive.
    def or_stand_in(name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0) -> Any:  # noqa: ANN401
        try:
            return usual(name, globals, locals, fromlist, level)
        except ImportError as error:
            whole = importlib.util.resolve_name("." * level + name, (globals or {}).get("__package__"))
            whole += ".hitman" if "hitman" in (fromlist or ()) else ""
            is_missing = error.name and f"{whole}.".startswith(f"{error.name}.")
            if not (whole.rpartition(".")[2] == "hitman" and is_missing):
                raise
        supply(whole)
        return usual(name, globals, locals, fromlist, level)

    builtins.__import__ = or_stand_in


def hook_solver() -> None:
    """A `gophersat` that is missing, or is for another system, is replaced by the grader's solver."""
    usual: Any = subprocess.Popen.__init__

    def or_solver(process: object, args: Any, *rest: object, **options: object) -> None:  # noqa: ANN401
        try:
            usual(process, args, *rest, **options)
        except OSError:
            if isinstance(args, str) or "gophersat" not in os.path.basename(args[0]).lower() or not SETTINGS["solver"]:
                raise
            usual(process, [*SETTINGS["solver"], *args[1:]], *rest, **options)

    subprocess.Popen.__init__ = or_solver  # type: ignore[assignment, method-assign]


def show_error(kind: type[BaseException], error: BaseException, _: object) -> None:
    """Prints a traceback without the frames of this file."""
    report = traceback.TracebackException.from_exception(error)
    report.stack[:] = [frame for frame in report.stack if frame.filename != __file__]
    sys.stderr.write("".join(report.format()))


def keep_time_limit(sleep: typing.Callable[[float], None]) -> None:
    """Counts the CPU time of the project and of the programs that it has run, and says where it was when that ran out."""
    while sum(os.times()[:4]) < SETTINGS["seconds"]:
        sleep(0.05)
    frame = sys._current_frames().get(threading.main_thread().ident or 0)
    stack = "".join(traceback.format_list([it for it in traceback.extract_stack(frame) if it.filename != __file__]))
    verdict = f"TimeoutError: did not finish within {SETTINGS['seconds']:g} s of CPU time"
    os.write(2, f"Traceback (most recent call last):\n{stack}{verdict}\n".encode(errors="replace"))
    os._exit(1)


def prepare() -> None:
    sleep = time.sleep
    threading.Thread(target=keep_time_limit, args=[sleep], daemon=True).start()
    time.sleep = lambda seconds: sleep(min(float(seconds), 0.001))
    random.seed(0)
    sys.excepthook = show_error
    hook_solver()
    if SETTINGS["calls_referee"]:
        Grader.connect()
        hook_imports()


if SETTINGS:
    prepare()
