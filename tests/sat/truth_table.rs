//! Every kind of answer against truth tables, on seeded random sentences.

use fastrand::Rng;
use itertools::Itertools;
use ludologic::sat::{Answer, ExternalSolver, Question, Step, Theory, Values};

use crate::theory;

const NAMES: [&str; 6] = ["a", "b", "c", "d", "e", "f"];

/// The worlds in which something holds. Bit `w` is the world that gives name `n` the value of bit `n` of `w`.
type Worlds = u64;

fn worlds_where(holds: impl Fn(usize) -> bool) -> Worlds {
    (0..64).filter(|&world| holds(world)).map(|world| 1 << world).sum()
}

fn literal(name: &str, value: bool) -> Worlds {
    let place = NAMES.iter().position(|&other| other == name).unwrap();
    worlds_where(|world| (world >> place & 1 == 1) == value)
}

fn conjunction(values: &Values) -> Worlds {
    values.iter().fold(!0, |worlds, (name, value)| worlds & literal(name, value))
}

fn random_sentence(rng: &mut Rng, depth: usize) -> (String, Worlds) {
    if depth == 0 || rng.u8(..12) == 0 {
        let (name, value) = (NAMES[rng.usize(..6)], rng.bool());
        return match rng.u8(..40) {
            0 => (value.to_string(), if value { !0 } else { 0 }),
            _ => (format!("{}{name}", if value { "" } else { "~" }), literal(name, value)),
        };
    }
    if rng.u8(..6) == 0 {
        let parts = (0..rng.usize(1..14)).map(|_| random_sentence(rng, depth / 2)).collect_vec();
        let bound = rng.usize(..=parts.len() + 1);
        let count = |world: usize| parts.iter().filter(|(_, worlds)| worlds >> world & 1 == 1).count();
        let (name, range) =
            [("exactly", bound..=bound), ("atleast", bound..=99), ("atmost", 0..=bound)][rng.usize(..3)].clone();
        let text = format!("{name}({bound}, {})", parts.iter().map(|(text, _)| text).join(", "));
        return (text, worlds_where(|world| range.contains(&count(world))));
    }
    let ((left, one), (right, other)) = (random_sentence(rng, depth - 1), random_sentence(rng, depth - 1));
    let connectives = [
        ("&", one & other),
        ("|", one | other),
        ("|", one | other),
        ("=>", !one | other),
        ("<==", one | !other),
        ("<=>", !(one ^ other)),
        ("xor", one ^ other),
    ];
    let (sign, worlds) = connectives[rng.usize(..connectives.len())];
    if rng.u8(..6) == 0 {
        (format!("~({left} {sign} {right})"), !worlds)
    } else {
        (format!("({left} {sign} {right})"), worlds)
    }
}

/// Sentences that are labelled by their numbers.
struct Case {
    text: String,
    sentences: Vec<Worlds>,
    claim: (String, Worlds),
}

impl Case {
    fn new(seed: u64) -> Self {
        let mut rng = Rng::with_seed(seed);
        // Most cases are kept consistent, by a world that every sentence must hold in.
        let kept: Worlds = if seed.is_multiple_of(3) { !0 } else { 1 << rng.u8(..64) };
        let count = rng.usize(1..10);
        let depth = rng.usize(1..4);
        let random = std::iter::repeat_with(|| random_sentence(&mut rng, depth));
        let (texts, sentences): (Vec<_>, Vec<_>) = random.filter(|(_, worlds)| worlds & kept != 0).take(count).unzip();
        let lines = texts.iter().enumerate().map(|(number, text)| format!("{number}: {text}\n")).join("");
        let text = format!("{lines}{count}: true | a | b | c | d | e | f");
        Self { text, sentences: [sentences, vec![!0]].concat(), claim: random_sentence(&mut rng, seed as usize % 3) }
    }

    fn models(&self) -> Worlds {
        self.sentences.iter().fold(!0, |all, worlds| all & worlds)
    }

    fn labelled(&self, labels: &[String]) -> Vec<Worlds> {
        labels.iter().map(|label| self.sentences[label.parse::<usize>().unwrap()]).collect()
    }

    fn check(&self, theory: &Theory, solver: Option<ExternalSolver>) -> Answer {
        let question = Question { steps: true, models: Some(64), solver, ..Question::default() };
        let whole = theory.answer(&question).unwrap();
        assert_eq!((whole.consistent, whole.complete), (Some(self.models() != 0), true));
        if self.models() == 0 {
            assert_minimal(&self.labelled(&whole.conflict), 0);
            return whole;
        }

        let literals = NAMES.into_iter().cartesian_product([false, true]);
        let forced = literals.filter(|&(name, value)| entails(&[self.models()], literal(name, value))).collect_vec();
        assert_eq!(whole.forced.as_ref().unwrap().iter().sorted().collect_vec(), forced);
        let models = whole.models.iter().flatten().map(conjunction).collect_vec();
        assert!(models.iter().all(|world| world.count_ones() == 1) && models.iter().all_unique());
        assert_eq!((models.iter().sum::<Worlds>(), whole.all_models), (self.models(), Some(true)));
        self.check_steps(whole.steps.as_ref().unwrap(), forced);

        for steps in [false, true] {
            let why = Question { why: Some(self.claim.0.clone()), steps, models: None, ..question.clone() };
            self.check_why(&theory.answer(&why).unwrap());
        }
        whole
    }

    fn check_why(&self, answer: &Answer) {
        let (text, claim) = (&self.claim.0, self.claim.1);
        assert_eq!(answer.follows, Some(entails(&[self.models()], claim)));
        if let Some(world) = &answer.counterexample {
            assert!(world.len() == NAMES.len() && entails(&[conjunction(world)], self.models() & !claim));
            assert_eq!(answer.opposite_follows, Some(entails(&[self.models()], !claim)));
            return;
        }
        assert_minimal(&self.labelled(answer.premises.as_ref().unwrap()), claim);

        let Some(steps) = &answer.steps else { return };
        let meaning = |(name, value): (&str, bool)| if NAMES.contains(&name) { literal(name, value) } else { claim };
        let mut known = !0;
        for step in steps {
            let facts = step.facts.iter().map(meaning).collect_vec();
            assert!(facts.iter().all(|&fact| entails(&[known], fact)), "{text}");
            for conclusion in step.conclusions.iter().map(meaning) {
                assert!(entails(&[self.labelled(&step.premises), facts.clone()].concat(), conclusion), "{text}");
                known &= conclusion;
            }
        }
        assert!(entails(&[known], claim), "{text}");
    }

    fn check_steps(&self, steps: &[Step], mut open: Vec<(&str, bool)>) {
        let mut known = Vec::new();
        for step in steps {
            let facts = step.facts.iter().map(|(name, value)| literal(name, value)).collect_vec();
            assert!(facts.iter().all(|fact| known.contains(fact)));
            assert_minimal(&[self.labelled(&step.premises), facts].concat(), conjunction(&step.conclusions));
            assert_eq!((step.premises.len(), step.facts.len()), self.easiest(&known, &open), "{step:?}");
            for (name, value) in step.conclusions.iter() {
                open.remove(open.iter().position(|&other| other == (name, value)).expect("forced, and new"));
                known.push(literal(name, value));
            }
        }
        assert_eq!(open, []);
    }

    /// The fewest sentences, and then facts, from which one of the `open` literals follows.
    fn easiest(&self, known: &[Worlds], open: &[(&str, bool)]) -> (usize, usize) {
        let open = open.iter().map(|&(name, value)| literal(name, value)).collect_vec();
        let gives_news = |sentences: &[Worlds], facts: &[Worlds]| {
            open.iter().any(|&claim| entails(&[sentences, facts].concat(), claim))
        };
        let useful = self.sentences.iter().copied().powerset().filter(|sentences| gives_news(sentences, known));
        let size = |sentences: Vec<Worlds>| {
            let facts = known.iter().copied().powerset().find(|facts| gives_news(&sentences, facts)).unwrap();
            (sentences.len(), facts.len())
        };
        useful.map(size).min().unwrap()
    }
}

fn entails(premises: &[Worlds], claim: Worlds) -> bool {
    premises.iter().fold(!claim, |counterexamples, worlds| counterexamples & worlds) == 0
}

#[track_caller]
fn assert_minimal(premises: &[Worlds], claim: Worlds) {
    assert!(entails(premises, claim));
    for left_out in 0..premises.len() {
        assert!(!entails(&[&premises[..left_out], &premises[left_out + 1..]].concat(), claim));
    }
}

#[test]
fn forced_literals_proofs_conflicts_models_and_steps_agree_with_truth_tables() {
    let (mut largest_conflict, mut largest_step) = (0, 0);
    for seed in 0..std::env::var("SAT_CASES").map_or(1500, |count| count.parse().unwrap()) {
        let case = Case::new(seed);
        let checked = std::panic::catch_unwind(|| case.check(&theory(&case.text), None));
        let answer = checked.unwrap_or_else(|_| panic!("seed {seed}, with the claim {}:\n{}", case.claim.0, case.text));
        largest_conflict = largest_conflict.max(answer.conflict.len());
        largest_step = answer.steps.iter().flatten().map(|step| step.premises.len()).fold(largest_step, usize::max);
    }
    assert!(largest_conflict >= 5 && largest_step >= 4, "{largest_conflict} {largest_step}");
}

#[test]
fn an_export_reads_back_as_the_same_theory() {
    for seed in 2000..2200 {
        let case = Case::new(seed);
        let mut exported = Vec::new();
        theory(&case.text).write_dimacs(&mut exported).unwrap();
        case.check(&theory(&String::from_utf8(exported).unwrap()), None);
    }
}

#[test]
#[ignore = "needs cadical, minisat and z3"]
fn other_solvers_agree_too() {
    for (program, arguments) in [("cadical", &["-q"][..]), ("minisat", &[]), ("z3", &["-dimacs"])] {
        let arguments = arguments.iter().map(ToString::to_string).collect();
        let solver = ExternalSolver { arguments, ..ExternalSolver::new(program) };
        for case in (0..12).map(Case::new) {
            case.check(&theory(&case.text), Some(solver.clone()));
        }
    }
}
