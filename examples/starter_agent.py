"""A small Hitman agent to build on. It looks at every cell, deduces nothing, and ignores the guards' gaze.

    hitman-solve grade --agent 'python3 examples/starter_agent.py' maps/6x7.txt

Standard output belongs to the protocol: print your own notes with file=sys.stderr.
"""

import json
from collections import deque
from collections.abc import Callable
from typing import Any

Cell = tuple[int, int]
Pose = tuple[int, int, str]

STEP = {"N": (0, 1), "E": (1, 0), "S": (0, -1), "W": (-1, 0)}
RIGHT = dict(zip("NESW", "ESWN", strict=True))
LEFT = dict(zip("ESWN", "NESW", strict=True))


class Agent:
    def __init__(self) -> None:
        self.known: dict[Cell, str] = {}
        self.listen()

    def listen(self) -> None:
        self.status: dict[str, Any] = json.loads(input())
        for (x, y), content in self.status["vision"] + self.status.get("map", []):
            self.known[x, y] = content

    def do(self, action: str, **details: object) -> None:
        print(json.dumps({"action": action, **details}), flush=True)
        if action != "end_phase2":
            self.listen()

    def walk(self, arrived: Callable[[Pose], bool]) -> bool:
        """Goes to the nearest pose that is wanted, by breadth-first search. False if there is none."""
        start: Pose = (self.status["position"][0], self.status["position"][1], self.status["orientation"])
        ways: dict[Pose, list[str]] = {start: []}
        queue = deque([start])
        while queue:
            x, y, facing = pose = queue.popleft()
            if arrived(pose):
                for action in ways[pose]:
                    self.do(action)
                return True
            options = {"turn_clockwise": (x, y, RIGHT[facing]), "turn_anti_clockwise": (x, y, LEFT[facing])}
            if not self.known.get(ahead(pose), "WALL").startswith(("WALL", "GUARD")):
                options["move"] = (*ahead(pose), facing)
            for action, following in options.items():
                if following not in ways:
                    ways[following] = ways[pose] + [action]
                    queue.append(following)
        return False

    def faces_unknown(self, pose: Pose) -> bool:
        x, y = ahead(pose)
        return 0 <= x < self.status["n"] and 0 <= y < self.status["m"] and (x, y) not in self.known

    def play(self) -> None:
        while self.walk(self.faces_unknown):
            pass
        self.do("send_content", map=list(self.known.items()))

        if self.walk(lambda pose: self.known[pose[:2]] == "PIANO_WIRE"):
            self.do("take_weapon")
        if self.walk(lambda pose: self.known[pose[:2]] == "TARGET"):
            self.do("kill_target")
        self.walk(lambda pose: pose[:2] == (0, 0))
        self.do("end_phase2")


def ahead(pose: Pose) -> Cell:
    x, y, facing = pose
    return x + STEP[facing][0], y + STEP[facing][1]


if __name__ == "__main__":
    Agent().play()
