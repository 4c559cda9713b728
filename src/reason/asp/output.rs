//! Which atoms of an answer set are its output.
//!
//! They are the atoms of the output predicate. But an encoding may say `#show move(D) : best(D).`,
//! and then the output is whatever the stock clingo would print with that name and arity.

use std::ffi::CStr;

use itertools::Itertools;

use super::{
    Signature, Term,
    clingo::{Attribute, Kind, Node},
    syntax::{named_signature, signatures},
};

/// `SHOWN(T)` holds where the encoding shows the term `T`. Only atoms can be assumed and projected on.
const SHOWN: &CStr = c"_ludologic_shown";
/// This has the arguments of each output that is shown.
const SHOWN_OUTPUT: &str = "_ludologic_output";

/// How an encoding gives its output.
#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
pub struct Output {
    pub predicate: Signature,
    /// The `#show` statements that may give it as a term. Without any, the atoms are the output.
    terms: Vec<ShownTerm>,
    /// Whether the predicate's atoms count.
    has_atoms: bool,
}

/// `#show term : body.`
#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
struct ShownTerm {
    term: String,
    body: Vec<String>,
}

impl Output {
    pub fn new(predicate: &Signature, statements: &[Node]) -> Self {
        let of_kind = |kind| statements.iter().filter(move |statement| statement.is(kind));
        let names_it = |show: &&Node| signatures(&show.child(Attribute::Term)).contains(predicate);
        let is_variable = |show: &&Node| show.child(Attribute::Term).is(Kind::Variable);
        let terms = of_kind(Kind::ShowTerm).filter(|show| names_it(show) || is_variable(show)).map(|show| ShownTerm {
            term: show.child(Attribute::Term).to_string(),
            body: show.children(Attribute::Body).iter().map(Node::to_string).collect(),
        });

        // Any `#show p/1.` or `#show.` hides the atoms that none names. An encoding that hides its
        // output and shows no term in its place has only forgotten to show it.
        let listed = of_kind(Kind::ShowSignature).map(named_signature).collect_vec();
        let is_hidden = !listed.is_empty() && !listed.iter().flatten().contains(predicate);
        let is_replaced = of_kind(Kind::ShowTerm).any(|show| names_it(&show));
        Self { predicate: predicate.clone(), terms: terms.collect(), has_atoms: !(is_hidden && is_replaced) }
    }

    /// Whether the output may come from `#show` with a term.
    pub fn is_shown_term(&self) -> bool {
        !self.terms.is_empty()
    }

    /// The rule that stands in for a `#show` with a term, if one is needed.
    pub fn rule_for(&self, show: &Node) -> Option<Node> {
        self.is_shown_term().then(|| show.deriving(&show.function(SHOWN, &[show.child(Attribute::Term)])))
    }

    /// The predicate that holds the output in the solver.
    pub fn carrier(&self) -> Signature {
        if self.is_shown_term() { Signature::new(SHOWN_OUTPUT, self.predicate.arity) } else { self.predicate.clone() }
    }

    /// Whether `term` is an atom of the [`carrier`](Self::carrier).
    pub fn carries(&self, term: &Term) -> bool {
        term.is_of(&self.carrier())
    }

    /// The output that an atom of the [`carrier`](Self::carrier) stands for.
    pub fn atom(&self, carried: Term) -> Term {
        match carried {
            Term::Function(_, arguments) => Term::Function(self.predicate.name.clone(), arguments),
            other => other,
        }
    }

    /// The statements that derive the carrier, show it, and tell answers apart by it alone.
    pub fn statements(&self) -> String {
        let carrier = self.carrier();
        let mut text = format!("#show {carrier}. #project {carrier}.\n");
        if self.is_shown_term() {
            let arguments = (0..carrier.arity).map(|number| format!("X{number}")).join(",");
            let (head, output) =
                (format!("{SHOWN_OUTPUT}({arguments})"), format!("{}({arguments})", self.predicate.name));
            text += &format!("{head} :- {}({output}).\n", SHOWN.to_string_lossy());
            if self.has_atoms {
                text += &format!("{head} :- {output}.\n");
            }
        }
        text
    }

    /// Statements for the stock clingo that charge 1 at `level` unless the output holds `atom`.
    pub fn preference(&self, atom: &Term, level: i32) -> String {
        if !self.is_shown_term() {
            return format!(":~ not {atom}. [1@{level}, {atom}]\n");
        }
        let shown = self.terms.iter().map(|ShownTerm { term, body }| {
            format!("_chosen({atom}) :- {}.\n", [format!("{term} = {atom}")].iter().chain(body).join("; "))
        });
        let derived = self.has_atoms.then(|| format!("#defined {}.\n_chosen({atom}) :- {atom}.\n", self.predicate));
        shown.chain(derived).join("") + &format!(":~ not _chosen({atom}). [1@{level}, {atom}]\n")
    }
}
