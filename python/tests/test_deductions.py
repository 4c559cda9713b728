"""A snapshot of deductions. `pytest --snapshot-update` writes it, and any later change shows as a difference."""

from ludologic.sat import Theory, exactly, symbols
from syrupy.assertion import SnapshotAssertion


def test_the_thief_is_found_step_by_step(snapshot: SnapshotAssertion) -> None:
    ann, bob, cy, mud = symbols("ann bob cy mud")
    case = Theory()
    case.tell(exactly(1, ann, bob, cy), "one thief")
    case.tell((ann | bob) >> mud, "they came through the garden")
    case.tell(~mud, "the floor is clean")
    assert str(case.steps()) == snapshot
