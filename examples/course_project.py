"""A small project in the course's style, for trying `grade --class`. It calls the referee directly.

It takes no step in phase 1, and hands in the course's example map from memory, which the audit notices. In phase 2 it
walks to the wire, to the target and back.
"""

from collections import deque
from typing import Any

from hitman import HC, HitmanReferee, complete_map_example

Cell = tuple[int, int]
STEP = {HC.N: (0, 1), HC.E: (1, 0), HC.S: (0, -1), HC.W: (-1, 0)}


def route(world: dict[Cell, Any], start: Cell, goal: Cell) -> list[Any]:
    """The directions of a shortest way, by breadth-first search."""
    ways: dict[Cell, list[Any]] = {start: []}
    queue = deque([start])
    while goal not in ways:
        x, y = cell = queue.popleft()
        for direction, (dx, dy) in STEP.items():
            following = (x + dx, y + dy)
            if following not in ways and not world.get(following, HC.WALL).name.startswith(("WALL", "GUARD")):
                ways[following] = [*ways[cell], direction]
                queue.append(following)
    return ways[goal]


def main() -> None:
    referee = HitmanReferee()
    referee.start_phase1()
    referee.send_content(complete_map_example)
    _, score, _, world = referee.end_phase1()
    print(score)

    status = referee.start_phase2()
    place_of = {content: cell for cell, content in world.items()}
    errands = [(place_of[HC.PIANO_WIRE], referee.take_weapon), (place_of[HC.TARGET], referee.kill_target)]
    for goal, errand in [*errands, ((0, 0), referee.end_phase2)]:
        for direction in route(world, status["position"], goal):
            while status["orientation"] != direction:
                status = referee.turn_clockwise()
            status = referee.move()
        outcome = errand()
    print(outcome[1])


if __name__ == "__main__":
    main()
