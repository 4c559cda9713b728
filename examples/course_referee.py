"""Lets `hitman-solve agent` play against the course's own referee.

    python3 course_referee.py FOLDER_WITH_HITMAN_PY [AGENT COMMAND ...]
"""

import importlib
import json
import subprocess
import sys
from typing import Any


def main(folder: str, command: list[str]) -> None:
    sys.path.insert(0, folder)
    course = importlib.import_module("hitman")
    referee = course.HitmanReferee()
    status: dict[str, Any] = referee.start_phase1()
    # The course's referee does not say whether its map has one of each item, so ask its map.
    world = getattr(referee, "_HitmanReferee__world", [])
    names = [cell.name for row in world for cell in row]
    status["one_of_each"] = all(names.count(item) == 1 for item in ("TARGET", "SUIT", "PIANO_WIRE"))

    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as agent:
        assert agent.stdin and agent.stdout
        while True:
            # The course's contents and directions are enum members, sent by name.
            print(json.dumps(status, default=lambda member: member.name), file=agent.stdin, flush=True)
            reply = json.loads(agent.stdout.readline())
            if reply["action"] == "send_content":
                referee.send_content({tuple(cell): course.HC[name] for cell, name in reply["map"]})
                _, verdict, _, true_map = referee.end_phase1()
                print("Phase 1:", verdict)
                status = referee.start_phase2() | {"map": list(true_map.items())}
            elif reply["action"] == "end_phase2":
                print("Phase 2:", referee.end_phase2()[1])
                return
            else:
                status = getattr(referee, reply["action"])()


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    main(sys.argv[1], sys.argv[2:] or ["hitman-solve", "agent"])
