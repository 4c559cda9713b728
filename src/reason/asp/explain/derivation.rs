//! How an answer derives an atom: from the facts up, one rule at a time.
//!
//! With the answer's atoms as facts, the grounder alone finds the instances of rules whose bodies hold.
//! Forward chaining over those then puts the atoms in an order in which each rests on earlier ones.

use std::collections::VecDeque;

use indexmap::IndexMap;
use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use super::rewrite::{conjunction, instantiate, number_of, term, tuple, variables_of};
use crate::asp::{
    Error, Rule, Signature, Term,
    clingo::{Attribute, Control, Kind, Node, Sign},
    program::{NO_UNDEFINED_ATOMS, Program},
    syntax::{Head, heads, is_simple, negated_atom, positive_atom, variables},
};

/// `HOLDS(Atom)` for each atom of the answer.
const HOLDS: &str = "_ludologic_holds";
/// `BODY(Number, Variables, Positive atoms, Negated atoms)` for each instance whose body holds.
const BODY: &str = "_ludologic_body";
/// `HEAD(Number, Variables, Atom, Atoms of its condition)` for each atom of its head that holds.
const HEAD: &str = "_ludologic_head";
/// `COUNTED(Number, Variables, Atom)` for each atom that counts in one of its aggregates.
const COUNTED: &str = "_ludologic_counted";

/// One atom of a derivation, with the rule that gives it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Inference {
    /// The atom.
    pub atom: String,
    /// The rule.
    #[serde(flatten)]
    pub rule: Rule,
    /// How the rule gives it.
    pub kind: InferenceKind,
    /// The rule with values for its variables.
    pub instance: String,
    /// The atoms that it rests on. Each has an earlier inference.
    pub from: Vec<String>,
    /// The atoms under `not` in its body, which the answer lacks.
    pub absent: Vec<String>,
}

/// The ways in which a statement gives an atom.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum InferenceKind {
    /// It is a fact, or an `#external` that is true.
    Fact,
    /// It must hold where the body does.
    Rule,
    /// A choice rule allows it, and the answer chose it.
    Choice,
    /// It is the part of a disjunction that the answer holds.
    Disjunction,
}

/// A statement's number and the values of its variables.
type Instance = (usize, Term);

/// An instance whose body holds, as a reason for one atom of its head.
#[derive(Clone)]
struct Support {
    atom: Term,
    instance: Instance,
    positive: Vec<Term>,
    counted: Vec<Term>,
    absent: Vec<Term>,
    /// Whether it is a disjunction of which the answer holds several parts.
    is_shared: bool,
}

impl Program {
    /// The inferences that `goal` rests on in the answer with these `atoms`, its own last.
    pub fn derive(&self, atoms: &[Term], goal: &Term) -> Result<Vec<Inference>, Error> {
        let rules = self.parse_ours(&self.statements.iter().enumerate().map(support_rules).join(""))?;
        let supports = self.supports(&mut self.evaluate(&rules, atoms)?)?;
        let mut derived = IndexMap::new();
        loop {
            chain_forward(&supports, &mut derived);
            if derived.contains_key(goal) {
                break;
            }
            // An aggregate on a loop may hold before all its atoms are derived, so the bodies are evaluated
            // over those that are. Failing that, a disjunction is on a loop, and gives its parts together.
            let mut so_far = self.evaluate(&rules, &derived.keys().cloned().collect_vec())?;
            let holding: FxHashSet<Instance> = self.ours(&mut so_far, BODY, 4)?.iter().map(instance).collect();
            let is_ready = |support: &&Support| {
                !derived.contains_key(&support.atom) && support.positive.iter().all(|atom| derived.contains_key(atom))
            };
            let rank = |support: &&Support| (!holding.contains(&support.instance), support.is_shared);
            let Some(mut next) = supports.iter().filter(is_ready).min_by_key(rank).cloned() else { break };
            next.counted.retain(|atom| derived.contains_key(atom));
            derived.insert(next.atom.clone(), next);
        }

        let mut needed = FxHashSet::from_iter([goal]);
        let mut inferences = Vec::new();
        for support in derived.values().rev() {
            if needed.contains(&support.atom) {
                needed.extend(support.positive.iter().chain(&support.counted));
                inferences.push(self.inference(support));
            }
        }
        inferences.reverse();
        Ok(inferences)
    }

    fn evaluate(&self, rules: &[Node], atoms: &[Term]) -> Result<Control, Error> {
        let facts = atoms.iter().flat_map(|atom| [atom.clone(), Term::atom(HOLDS, [atom.clone()])]).collect_vec();
        let constants = self.numbered(Kind::Definition).map(|(_, constant)| constant);
        self.ground(&[NO_UNDEFINED_ATOMS], &facts, constants.chain(rules))
    }

    fn ours(&self, control: &mut Control, name: &'static str, arity: usize) -> Result<Vec<Term>, Error> {
        let atoms = control.atoms(&Signature::new(name, arity)).map_err(self.solver_failure())?;
        Ok(atoms.into_iter().map(|(atom, _)| atom).sorted().collect())
    }

    fn supports(&self, control: &mut Control) -> Result<Vec<Support>, Error> {
        let mut by_instance =
            |name, arity| Ok(self.ours(control, name, arity)?.into_iter().into_group_map_by(instance));
        let (bodies, counted, heads) = (by_instance(BODY, 4)?, by_instance(COUNTED, 3)?, by_instance(HEAD, 4)?);
        let mut supports = Vec::new();
        for (instance, heads) in heads.iter().sorted() {
            let is_shared = heads.len() > 1 && kind(&self.statements[instance.0]) == InferenceKind::Disjunction;
            let counted = counted.get(instance).into_iter().flatten().map(|it| it.arguments()[2].clone()).collect_vec();
            for (head, body) in heads.iter().cartesian_product(&bodies[instance]) {
                let ([_, _, atom, condition], [_, _, positive, absent]) = (head.arguments(), body.arguments()) else {
                    continue;
                };
                supports.push(Support {
                    atom: atom.clone(),
                    instance: instance.clone(),
                    positive: [positive.arguments(), condition.arguments()].concat(),
                    counted: counted.clone(),
                    absent: absent.arguments().to_vec(),
                    is_shared,
                });
            }
        }
        Ok(supports)
    }

    fn inference(&self, support: &Support) -> Inference {
        let (number, values) = &support.instance;
        let statement = &self.statements[*number];
        let rule = self.sources.rule(statement);
        Inference {
            atom: support.atom.to_string(),
            instance: instantiate(&rule.text, &variables_of(statement), values.arguments()),
            rule,
            kind: kind(statement),
            from: support.positive.iter().chain(&support.counted).unique().map(Term::to_string).collect(),
            absent: support.absent.iter().map(Term::to_string).collect(),
        }
    }
}

fn instance(atom: &Term) -> Instance {
    (number_of(atom), atom.arguments()[1].clone())
}

fn kind(statement: &Node) -> InferenceKind {
    match statement.children(Attribute::Head).pop() {
        Some(head) if head.is(Kind::Disjunction) => InferenceKind::Disjunction,
        Some(head) if !head.is(Kind::Literal) => InferenceKind::Choice,
        Some(_) if !statement.children(Attribute::Body).is_empty() => InferenceKind::Rule,
        _ => InferenceKind::Fact,
    }
}

/// Derives all that follows from `derived`, breadth first, so that each atom gets a derivation of least depth.
fn chain_forward(supports: &[Support], derived: &mut IndexMap<Term, Support>) {
    let mut waiting = FxHashMap::<&Term, Vec<usize>>::default();
    let mut lacking = vec![0; supports.len()];
    let mut ready = VecDeque::new();
    for (place, support) in supports.iter().enumerate().filter(|(_, support)| !support.is_shared) {
        for atom in support.positive.iter().chain(&support.counted).filter(|&atom| !derived.contains_key(atom)) {
            waiting.entry(atom).or_default().push(place);
            lacking[place] += 1;
        }
        if lacking[place] == 0 {
            ready.push_back(support);
        }
    }
    while let Some(support) = ready.pop_front() {
        derived.entry(support.atom.clone()).or_insert_with(|| support.clone());
        for place in waiting.remove(&support.atom).into_iter().flatten() {
            lacking[place] -= 1;
            if lacking[place] == 0 {
                ready.push_back(&supports[place]);
            }
        }
    }
}

/// Our rules about one statement.
fn support_rules((number, statement): (usize, &Node)) -> String {
    let globals = tuple(variables_of(statement));
    let statement = statement.deep_copy();
    let is_true_external =
        statement.is(Kind::External) && statement.child(Attribute::ExternalType).to_string() != "false";
    let heads = match is_true_external {
        true => vec![Head { atom: statement.child(Attribute::Atom), condition: Vec::new() }],
        false => heads(&statement),
    };
    if heads.is_empty() {
        return String::new();
    }

    let body = statement.children(Attribute::Body);
    let mut namer = Namer::default();
    let (positive, naming) = namer.name_atoms(&body);
    let has_one_value = |atom: &Node| {
        !variables(atom).contains("_") && [Kind::Pool, Kind::Interval].iter().all(|&it| atom.descendants(it).is_empty())
    };
    let absent = tuple(body.iter().filter_map(negated_atom).filter(has_one_value).map(|atom| term(&atom)));
    let mut rules = format!("{BODY}({number},{globals},{},{absent}) :- {naming}.\n", tuple(positive));

    let holds = format!("{BODY}({number},{globals},_,_)");
    for Head { atom, condition } in heads {
        let (used, naming) = namer.name_atoms(&condition);
        let (atom, used) = (term(&atom), tuple(used));
        rules += &format!("{HEAD}({number},{globals},_H,{used}) :- {holds}; {naming}; _H = {atom}; {HOLDS}(_H).\n");
    }
    for element in body.iter().flat_map(elements) {
        let (counted, naming) = namer.name_atoms(&element);
        for atom in counted {
            rules += &format!("{COUNTED}({number},{globals},{atom}) :- {holds}; {naming}.\n");
        }
    }
    rules
}

/// For each element of an aggregate that is not negated, or for a conditional literal, its literals.
fn elements(literal: &Node) -> Vec<Vec<Node>> {
    let literals =
        |element: &Node| [element.children(Attribute::Literal), element.children(Attribute::Condition)].concat();
    match literal {
        _ if literal.is(Kind::ConditionalLiteral) => vec![literals(literal)],
        _ if is_simple(literal) || literal.number(Attribute::Sign) != Sign::Positive as i32 => Vec::new(),
        _ => literal.child(Attribute::Atom).children(Attribute::Elements).iter().map(literals).collect(),
    }
}

/// Makes variables that no program is likely to have.
#[derive(Default)]
struct Namer(usize);

impl Namer {
    fn fresh(&mut self) -> String {
        self.0 += 1;
        format!("_Ludologic{}", self.0)
    }

    /// A variable for each positive atom among `literals`, and those literals with more that bind the variables.
    fn name_atoms(&mut self, literals: &[Node]) -> (Vec<String>, String) {
        let mut names = Vec::new();
        let mut binding = Vec::new();
        for atom in literals.iter().filter_map(positive_atom) {
            for anonymous in atom.descendants(Kind::Variable).iter().filter(|variable| variable.name() == "_") {
                anonymous.set_name(&self.fresh());
            }
            // An atom with an interval or a pool stands for several, of which only some may hold.
            let name = self.fresh();
            binding.push(format!("{name} = {}; {HOLDS}({name})", term(&atom)));
            names.push(name);
        }
        (names, conjunction(literals.iter().map(Node::to_string).chain(binding)))
    }
}
