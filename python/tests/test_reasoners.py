"""The three reasoners through the installed package."""

import functools
import itertools
import operator
import random
import signal
import subprocess
import sys
import threading
from collections.abc import Callable
from pathlib import Path

import ludologic
import pytest
from ludologic import asp, sat, strips

EXAMPLES = Path(__file__).parents[2] / "examples"
RIVER = (EXAMPLES / "plan/river/domain.pddl", EXAMPLES / "plan/river/problem.pddl")
World = dict[str, bool]


def random_formula(rng: random.Random, depth: int) -> tuple[sat.Formula, Callable[[World], bool]]:
    if depth == 0:
        name = rng.choice("abc")
        return sat.symbol(name), lambda world: world[name]
    (left, one), (right, other) = random_formula(rng, depth - 1), random_formula(rng, rng.randrange(depth))
    return rng.choice(
        [
            (~left, lambda world: not one(world)),
            (left & right, lambda world: one(world) and other(world)),
            (left | right, lambda world: one(world) or other(world)),
            (left ^ right, lambda world: one(world) != other(world)),
            (left >> right, lambda world: not one(world) or other(world)),
            (left.iff(right), lambda world: one(world) == other(world)),
            (sat.atmost(1, [left, right]), lambda world: not (one(world) and other(world))),
        ]
    )


def test_operators_mean_what_their_truth_tables_say() -> None:
    worlds = [dict(zip("abc", values, strict=True)) for values in itertools.product([False, True], repeat=3)]
    for seed in range(200):
        formula, holds = random_formula(random.Random(seed), 4)
        models = sat.Theory(sat.atleast(0, sat.symbols("a b c")), formula).models(9).models
        assert models is not None
        assert sorted(models, key=lambda world: [world[name] for name in "abc"]) == list(filter(holds, worlds)), formula


def test_a_long_chain_is_not_nested_and_a_formula_has_no_truth_value() -> None:
    chain = functools.reduce(operator.and_, (sat.symbol("on", number) for number in range(1000)))
    assert sat.Theory(chain).why(sat.symbol("on", 7)).follows
    with pytest.raises(TypeError):
        bool(chain)
    with pytest.raises(ValueError, match="a name starts"):
        sat.symbol("a | b")


def test_a_mistake_has_its_place_and_leaves_the_theory_as_it_was() -> None:
    theory = sat.Theory("first: rain")
    theory.tell("rain => wet", "second")
    with pytest.raises(ludologic.InputError) as raised:
        theory.tell("dry\nwet & & cold")
    assert (raised.value.line, raised.value.column) == (2, 7)
    assert theory.labels == ["first", "second"]
    assert theory.why("wet").premises == ["first", "second"]
    theory.tell("~wet", "third")
    assert theory.solve().conflict == ["first", "second", "third"]
    with pytest.raises(FileNotFoundError):
        sat.Theory.load("no such file")


def test_a_program_answers_explains_and_names_its_clash() -> None:
    program = asp.Program.load(EXAMPLES / "asp/timetable.lp")
    best = program.solve()
    assert best.optimal
    assert sum(charge.cost for charge in best.answers[0].charges) == sum(best.answers[0].costs)
    derivation = program.why(best.answers[0].atoms[0]).derivation
    assert derivation and derivation[-1].atom == best.answers[0].atoms[0]

    assert len(asp.Program("#const n=1. { p(1..n) }.", constants={"n": 3}).solve(models=0).answers) == 8
    conflict = asp.Program("{ p }.\n:- p.\n:- not p.").solve().conflict
    assert conflict and [clash.line for clash in conflict] == [2, 3]


def test_a_bad_program_raises_or_warns_and_the_next_one_works() -> None:
    with pytest.raises(ludologic.InputError) as raised:
        asp.Program("p.\nq(X) :- p.").solve()
    assert raised.value.line == 2
    with pytest.raises(ludologic.SolverError, match="ever more atoms"):
        asp.Program("n(0). n(X+1) :- n(X).", time_limit=0, memory_limit=300).solve()
    with pytest.warns(ludologic.InputWarning):
        assert asp.Program("p. q(1/0).").solve().answers[0].atoms == ["p"]


def test_a_chooser_costs_its_options() -> None:
    rules = "{ eat(D) : dish(D,_) } = 1.\n:- eat(cake).\n:~ eat(D), dish(D,P). [P@1]"
    chooser = asp.Chooser(rules, inputs=["dish/2"], output="eat/1")
    choice = chooser.choose(["dish(soup,4)", ("dish", "Big Steak", 19), ("dish", "cake", 1)])
    assert choice.chosen == "eat(soup)"
    assert [(option.atom, option.costs) for option in choice.options] == [
        ("eat(soup)", [4]),
        ('eat("Big Steak")', [19]),
        ("eat(cake)", None),
    ]
    with pytest.raises(ludologic.NoAnswerError) as raised:
        chooser.choose([("dish", "cake", 1)])
    assert raised.value.lines == [1, 2]


def test_a_plan_comes_from_paths_or_texts() -> None:
    answer = ludologic.plan(*RIVER)
    assert (answer.cost, answer.optimal) == (7, True)
    problem = strips.Problem(RIVER[0].read_text(), RIVER[1].read_text())
    check, purpose = problem.check(answer.actions[1:]).check, problem.why(1).why
    assert check and (check.valid, check.step) == (False, 1)
    assert purpose and purpose.needed_by[0].step == 2
    with pytest.raises(ludologic.InputError) as raised:
        strips.Problem(RIVER[0].read_text(), RIVER[1].read_text().replace("(eats wolf", "(eat wolf"))
    assert (raised.value.line, raised.value.column) == (5, 11)


# No state has an odd number of lamps lit, and only a search through them all could tell.
LAMPS = """(define (domain lamps) (:predicates (lit ?x) (next ?x ?y))
  (:action flip :parameters (?x ?y) :precondition (next ?x ?y)
    :effect (forall (?z) (when (or (= ?z ?x) (= ?z ?y))
      (and (when (lit ?z) (not (lit ?z))) (when (not (lit ?z)) (lit ?z)))))))"""
ODD = "(define (problem odd) (:objects {}) (:init {}) (:goal (forall (?x) (lit ?x))))".format(
    " ".join(f"l{number}" for number in range(41)), " ".join(f"(next l{number} l{number + 1})" for number in range(40))
)
PIGEONS = """forall p in 0..14: exists h in 1..14: sits(p,h)
    forall h in 1..14: atmost(1, sits(p,h) for p in 0..14)"""


@pytest.mark.parametrize(
    "endless",
    [
        lambda: sat.Theory(PIGEONS).solve(),
        lambda: sat.Theory(PIGEONS).solve(time_limit=30),
        lambda: asp.Program("1 { in(P,1..14) } 1 :- P=0..14. :- in(P,H), in(Q,H), P<Q.", time_limit=30).solve(),
        lambda: ludologic.plan(LAMPS, ODD, time_limit=30),
    ],
    ids=["sat", "sat with a limit", "asp", "strips"],
)
def test_ctrl_c_is_seen_by_the_reasoner(endless: Callable[[], object]) -> None:
    # Python would raise after the time limit anyway, so the interrupt must come before that.
    too_late = threading.Timer(20, lambda: None)
    too_late.start()
    threading.Timer(0.3, signal.raise_signal, [signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        endless()
    assert too_late.is_alive()
    too_late.cancel()


@pytest.mark.parametrize("example", sorted((EXAMPLES / "python").glob("*.py")), ids=lambda path: path.stem)
def test_an_example_prints_its_snapshot(example: Path, snapshot: object) -> None:
    printed = subprocess.check_output([sys.executable, example], text=True)
    assert [line for line in printed.splitlines() if "The search expanded" not in line] == snapshot
