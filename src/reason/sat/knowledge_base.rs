//! Propositions, clauses, and the single questions that can be asked of them.

use std::{
    io::{self, Write},
    ops::Range,
    time::Instant,
};

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::{
    Error, ExternalSolver, Lit, check_time,
    embedded::Embedded,
    external::External,
    formula::{Formula, write_dimacs},
};

/// A growing set of clauses, with a solver that answers questions about it.
pub struct KnowledgeBase {
    pub(super) formula: Formula,
    pub(super) backend: Backend,
    names: IndexMap<String, Lit, FxBuildHasher>,
    pub(super) encodings: Vec<Auxiliaries>,
    solver_calls: usize,
    deadline: Option<Instant>,
}

pub(super) enum Backend {
    Embedded(Box<Embedded>),
    External(External),
}

/// The variables that exist only to encode one count or gate.
pub(super) struct Auxiliaries {
    /// The encoding binds nothing where this is false.
    pub condition: Lit,
    pub inputs: SmallVec<[Lit; 4]>,
    pub vars: Range<usize>,
}

/// How much a knowledge base has been told and asked.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Statistics {
    /// Variables made, auxiliary ones included.
    pub variables: usize,
    /// Clauses added.
    pub clauses: usize,
    /// Times that the solver ran.
    pub solver_calls: usize,
}

/// One world that fits a knowledge base.
pub struct Model<'a> {
    kb: &'a KnowledgeBase,
}

impl Model<'_> {
    /// Whether `lit` is true in this world.
    pub fn holds(&self, lit: Lit) -> bool {
        if let Some(settled) = self.kb.value(lit) {
            return settled;
        }
        let value = match &self.kb.backend {
            Backend::Embedded(solver) => solver.value(lit.var()),
            Backend::External(solver) => solver.value(lit.var()),
        };
        value == lit.is_positive()
    }
}

impl Default for KnowledgeBase {
    fn default() -> Self {
        Self::new()
    }
}

impl KnowledgeBase {
    /// An empty knowledge base on varisat.
    pub fn new() -> Self {
        Self::on(Backend::Embedded(Box::default()))
    }

    /// An empty knowledge base on another program.
    pub fn with_solver(solver: ExternalSolver) -> Self {
        Self::on(Backend::External(External::new(solver)))
    }

    fn on(backend: Backend) -> Self {
        let formula = Formula::new();
        Self { formula, backend, names: IndexMap::default(), encodings: Vec::new(), solver_calls: 0, deadline: None }
    }

    /// Makes every question fail with [`Error::OutOfTime`] from `deadline` on, even one that is being solved then.
    /// varisat forgets what it has learnt so far.
    pub fn set_deadline(&mut self, deadline: Instant) {
        self.deadline = Some(deadline);
        if let Backend::Embedded(solver) = &mut self.backend {
            **solver = Embedded::until(deadline);
        }
    }

    /// The proposition called `name`, which is made on first use.
    pub fn proposition(&mut self, name: impl Into<String>) -> Lit {
        *self.names.entry(name.into()).or_insert_with(|| self.formula.fresh())
    }

    /// A new proposition called `name`. If that name is taken, `#` and its DIMACS number are added.
    pub fn fresh_named(&mut self, name: impl Into<String>) -> Lit {
        let lit = self.formula.fresh();
        let mut name = name.into();
        while self.names.contains_key(&name) {
            name = format!("{name}#{}", lit.to_dimacs());
        }
        self.names.insert(name, lit);
        lit
    }

    /// A new proposition without a name.
    pub fn fresh(&mut self) -> Lit {
        self.formula.fresh()
    }

    /// The name of the proposition that `lit` asserts or denies.
    pub fn name(&self, lit: Lit) -> Option<&str> {
        // Names are made in the order of their variables.
        let index = self.names.binary_search_by_key(&lit.var(), |_, named| named.var()).ok()?;
        self.names.get_index(index).map(|(name, _)| name.as_str())
    }

    /// The value of `lit` if a unit clause states it. This never runs the solver.
    pub fn value(&self, lit: Lit) -> Option<bool> {
        self.formula.value(lit)
    }

    /// States that at least one of `lits` is true.
    pub fn add_clause(&mut self, lits: impl IntoIterator<Item = Lit>) {
        let lits: SmallVec<[Lit; 8]> = lits.into_iter().collect();
        let Some(open) = self.formula.residue(&lits).map(SmallVec::<[Lit; 8]>::from_iter) else { return };
        self.formula.push(&open);
        if let [unit] = open[..] {
            self.settle(unit);
        }
    }

    /// A literal that is true exactly where `a` and `b` both are.
    pub fn and(&mut self, a: Lit, b: Lit) -> Lit {
        match (self.value(a), self.value(b)) {
            (Some(false), _) | (_, Some(true)) => a,
            (_, Some(false)) | (Some(true), _) => b,
            (None, None) => {
                let both = self.fresh();
                self.add_clause([!both, a]);
                self.add_clause([!both, b]);
                self.add_clause([!a, !b, both]);
                let inputs = SmallVec::from_slice(&[a, b]);
                let vars = both.var()..both.var() + 1;
                self.encodings.push(Auxiliaries { condition: Lit::TRUE, inputs, vars });
                both
            }
        }
    }

    /// Finds a world that fits the clauses and `assumptions`, if there is one.
    ///
    /// # Errors
    ///
    /// Fails only if an external solver does, or at a deadline.
    pub fn solve(&mut self, assumptions: &[Lit]) -> Result<Option<Model<'_>>, Error> {
        let mut open = Vec::new();
        for &lit in assumptions {
            match self.value(lit) {
                Some(true) => {}
                Some(false) => return Ok(None),
                None => open.push(lit),
            }
        }
        check_time(self.deadline)?;
        self.solver_calls += 1;
        let satisfiable = match &mut self.backend {
            Backend::Embedded(solver) => solver.solve(&self.formula, &open)?,
            Backend::External(solver) => solver.solve(&self.formula, &open, self.deadline)?,
        };
        Ok(satisfiable.then_some(Model { kb: self }))
    }

    /// Returns whether `lit` holds in every world that fits the clauses and `assumptions`.
    ///
    /// `false` means "not proven": the opposite literal may be unproven too.
    ///
    /// # Errors
    ///
    /// Fails if there is no such world, since anything would follow, or if an external solver fails.
    pub fn entails(&mut self, assumptions: &[Lit], lit: Lit) -> Result<bool, Error> {
        Ok(self.forced(assumptions, &[lit])? == [lit])
    }

    /// The size of the formula and the work done so far.
    pub fn statistics(&self) -> Statistics {
        Statistics {
            variables: self.formula.var_count(),
            clauses: self.formula.clause_count(),
            solver_calls: self.solver_calls,
        }
    }

    /// Writes the clauses as DIMACS CNF, after a comment `c NUMBER NAME` for each named proposition.
    ///
    /// # Errors
    ///
    /// Fails if `out` does.
    pub fn write_dimacs(&self, out: &mut dyn Write) -> io::Result<()> {
        writeln!(out, "c 1 true")?;
        for (name, lit) in &self.names {
            writeln!(out, "c {} {}", lit.to_dimacs(), name.replace(['\n', '\r'], " "))?;
        }
        let clauses = self.formula.clauses(0).map(|clause| clause.iter().map(|lit| lit.to_dimacs()));
        write_dimacs(out, (self.formula.var_count(), self.formula.clause_count()), clauses)
    }

    fn settle(&mut self, lit: Lit) {
        self.formula.settle(lit);
        if let Backend::Embedded(solver) = &mut self.backend {
            solver.note_settled(lit);
        }
    }

    /// Takes the auxiliary variables that no longer matter out of the solver's way.
    ///
    /// Once an encoding's inputs are settled or its condition is false, nothing open depends on
    /// its variables, so they can keep the values that they have in the model just found.
    pub(crate) fn retire_auxiliaries(&mut self) {
        let mut encodings = std::mem::take(&mut self.encodings);
        encodings.retain(|encoding| {
            if self.still_binds(encoding) {
                return true;
            }
            for var in encoding.vars.clone() {
                let lit = Lit::new(var, true);
                self.add_clause([lit.with_value(Model { kb: self }.holds(lit))]);
            }
            false
        });
        self.encodings = encodings;
    }

    /// Whether `encoding` may yet constrain a proposition that is open.
    fn still_binds(&self, encoding: &Auxiliaries) -> bool {
        match self.value(encoding.condition) {
            None => true,
            Some(false) => false,
            Some(true) => encoding.inputs.iter().any(|&input| self.value(input).is_none()),
        }
    }
}
