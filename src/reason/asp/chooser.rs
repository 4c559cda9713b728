//! An encoding that is ready to choose.

use super::{
    Choice, Consultation, Detail, Diagnostic, Error, Interface, Sandbox, Signature, Source, Survey, Term, Verdict,
    WeakConstraint,
    choose::{Question, Shape},
    prepared::{Prepared, Summary},
    worker::{Request, Worker},
};
use crate::search::Budget;

/// Picks one atom of its output predicate, by an encoding's weak constraints, for any facts.
#[derive(Debug)]
pub struct Chooser {
    source: Source,
    summary: Summary,
    engine: Engine,
    warnings: Vec<Diagnostic>,
    budget: Budget,
}

#[derive(Debug)]
enum Engine {
    Here(Box<Prepared>),
    Sandboxed(Box<Worker>),
}

impl Chooser {
    /// Checks `source` and runs it in this process. Use it for encodings that you trust: a bad one
    /// can hang or crash the process. Choosers made this way take turns, whatever their threads.
    ///
    /// # Errors
    ///
    /// Fails on a syntax error, an unsafe variable, a predicate that nothing defines or supplies,
    /// or an output that no rule derives.
    pub fn new(source: Source, interface: &Interface) -> Result<Self, Error> {
        Self::within(None, source, interface)
    }

    /// Checks `source` and runs it in a process of its own, where no encoding can do harm by
    /// hanging, crashing or filling memory. The process ends with the thread that started it.
    ///
    /// # Errors
    ///
    /// As [`new`](Self::new), and if clingo crashes or passes a limit.
    pub fn sandboxed(source: Source, interface: &Interface, sandbox: &Sandbox) -> Result<Self, Error> {
        Self::within(Some(sandbox), source, interface)
    }

    /// [`sandboxed`](Self::sandboxed) if there is a sandbox, and otherwise [`new`](Self::new).
    ///
    /// # Errors
    ///
    /// As those.
    pub fn within(sandbox: Option<&Sandbox>, source: Source, interface: &Interface) -> Result<Self, Error> {
        let mut warnings = Vec::new();
        let (summary, engine) = match sandbox {
            Some(sandbox) => {
                let (worker, summary) =
                    Worker::start(sandbox, std::slice::from_ref(&source), Some(interface), &mut warnings)?;
                let summary = summary.expect("there is an interface");
                (summary, Engine::Sandboxed(Box::new(worker)))
            }
            None => {
                let program = Prepared::new(&source, interface, &mut warnings)?;
                (program.summary.clone(), Engine::Here(Box::new(program)))
            }
        };
        let mut chooser = Self { source, summary, engine, warnings: Vec::new(), budget: Budget::UNLIMITED };
        chooser.note(warnings);
        Ok(chooser)
    }

    /// Limits the search for each choice, which then gives the best answer so far. A node is one of the
    /// solver's conflicts, and a time includes grounding. Any search may have 300 conflicts, and goes on
    /// until it has some answer.
    pub fn set_budget(&mut self, budget: Budget) {
        self.budget = budget;
    }

    /// The encoding.
    pub fn source(&self) -> &Source {
        &self.source
    }

    /// The inputs that the encoding mentions and does not define itself. No others need computing.
    pub fn wanted(&self) -> &[Signature] {
        &self.summary.wanted
    }

    /// The encoding's weak constraints, in order.
    pub fn weak_constraints(&self) -> &[WeakConstraint] {
        &self.summary.weak_constraints
    }

    /// The paths of the files that the encoding includes.
    pub fn includes(&self) -> &[String] {
        &self.summary.includes
    }

    /// What clingo has warned of so far, once for each place and kind. Some mistakes show only with facts.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }

    /// Finds the optimal answers for `facts`, and lets `seed` pick among them.
    ///
    /// clingo keeps every symbol for the life of its process, so keep counters that grow without
    /// bound, such as a game's number, out of the facts.
    ///
    /// # Errors
    ///
    /// Fails if a fact has a bad name, if there is no answer, if an optimal answer does not hold exactly
    /// one output atom, or if clingo fails. A sandbox that has failed is started afresh for the next choice.
    pub fn choose(&mut self, facts: &[Term], seed: u64, detail: Detail) -> Result<Choice, Error> {
        Ok(self.solve(facts, seed, detail, Shape::One)?.remove(0))
    }

    /// Like [`choose`](Self::choose), for an answer that makes several choices at once, such as a
    /// task for each worker. The output's first argument says whom each is for. An option's costs
    /// are those of the best whole answer that holds it.
    ///
    /// # Errors
    ///
    /// As [`choose`](Self::choose), but an optimal answer is at fault if it chooses twice for someone.
    pub fn choose_each(&mut self, facts: &[Term], seed: u64, detail: Detail) -> Result<Vec<Choice>, Error> {
        self.solve(facts, seed, detail, Shape::OneEach)
    }

    /// Finds the constraints that have no instance with these `facts`, and the weak ones whose tuples collapse.
    ///
    /// # Errors
    ///
    /// Fails if a fact has a bad name, or if clingo fails.
    pub fn survey(&mut self, facts: &[Term]) -> Result<Survey, Error> {
        facts.iter().try_for_each(Term::check_fact)?;
        match &mut self.engine {
            Engine::Here(prepared) => prepared.survey(facts),
            Engine::Sandboxed(worker) => worker.ask(&Request::Survey(facts.into()), &mut Vec::new()),
        }
    }

    /// Joins a choice made with [`Detail::Options`] to its `facts` and to the rules that decided it.
    pub fn consultation(&self, choice: Choice, facts: Vec<Term>) -> Consultation {
        let deciding = choice.deciding_constraints().into_iter().map(|rule| self.weak_constraints()[rule].clone());
        let lowest_level = choice.levels().into_iter().min().unwrap_or(0).min(0);
        let tie_break = (choice.verdict() == Verdict::Tie)
            .then(|| self.summary.output.preference(&choice.chosen, lowest_level.saturating_sub(1)));
        Consultation { encoding: self.source.name.clone(), deciding: deciding.collect(), choice, facts, tie_break }
    }

    fn solve(&mut self, facts: &[Term], seed: u64, detail: Detail, shape: Shape) -> Result<Vec<Choice>, Error> {
        facts.iter().try_for_each(Term::check_fact)?;
        let question = Question { facts: facts.into(), seed, detail, shape, budget: self.budget };
        let mut warnings = Vec::new();
        let choices = match &mut self.engine {
            Engine::Here(program) => program.choose(&question, &mut warnings, || {}),
            Engine::Sandboxed(worker) => worker.ask(&Request::Choose(question), &mut warnings),
        };
        self.note(warnings);
        choices
    }

    fn note(&mut self, warnings: Vec<Diagnostic>) {
        for warning in warnings {
            if !self.warnings.iter().any(|known| known.is_same_mistake(&warning)) {
                if let Engine::Sandboxed(worker) = &self.engine {
                    (worker.sandbox().on_warning)(&warning);
                }
                self.warnings.push(warning);
            }
        }
    }
}
