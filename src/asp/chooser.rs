//! An encoding that is ready to choose.

use std::fmt::Write;

use super::{
    Choice, Consultation, Detail, Error, Interface, Sandbox, Signature, Source, Term, WeakConstraint,
    program::{Program, Summary},
    solve::{Shape, lock_clingo},
    worker::{Request, Worker},
};

/// Picks one atom of its output predicate, by an encoding's weak constraints, for any facts.
#[derive(Debug)]
pub struct Chooser {
    source: Source,
    interface: Interface,
    summary: Summary,
    engine: Engine,
}

#[derive(Debug)]
enum Engine {
    Here(Program),
    Sandboxed(Sandbox, Worker),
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
        let _clingo = lock_clingo();
        let program = Program::compile(&source, interface)?;
        Ok(Self {
            source,
            interface: interface.clone(),
            summary: program.summary.clone(),
            engine: Engine::Here(program),
        })
    }

    /// Checks `source` and runs it in a process of its own, where no encoding can do harm by
    /// hanging, crashing or filling memory. The process ends with the thread that started it.
    ///
    /// # Errors
    ///
    /// As [`new`](Self::new), and if clingo crashes or passes a limit.
    pub fn sandboxed(source: Source, interface: &Interface, sandbox: &Sandbox) -> Result<Self, Error> {
        let mut worker = Worker::spawn(sandbox, &source)?;
        let summary = worker.ask(&Request::Compile(source.clone(), interface.clone()))?;
        Ok(Self { source, interface: interface.clone(), summary, engine: Engine::Sandboxed(sandbox.clone(), worker) })
    }

    /// [`sandboxed`](Self::sandboxed) if there is a sandbox, and otherwise [`new`](Self::new).
    ///
    /// # Errors
    ///
    /// As those.
    pub fn within(sandbox: Option<&Sandbox>, source: Source, interface: &Interface) -> Result<Self, Error> {
        match sandbox {
            Some(sandbox) => Self::sandboxed(source, interface, sandbox),
            None => Self::new(source, interface),
        }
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

    /// Finds the optimal answers for `facts`, and lets `seed` pick among them.
    ///
    /// clingo keeps every symbol for the life of its process, so keep counters that grow without
    /// bound, such as a game's number, out of the facts.
    ///
    /// # Errors
    ///
    /// Fails if there is no answer, if no optimal answer holds exactly one output atom, or if
    /// clingo fails. A sandbox that has failed is started afresh for the next choice.
    pub fn choose(&mut self, facts: &[Term], seed: u64, detail: Detail) -> Result<Choice, Error> {
        Ok(self.solve(facts, seed, detail, Shape::One)?.remove(0))
    }

    /// Like [`choose`](Self::choose), for an answer that makes several choices at once, such as a
    /// task for each worker. The output's first argument says whom each is for. An option's costs
    /// are those of the best whole answer that holds it.
    ///
    /// # Errors
    ///
    /// Fails if there is no answer, if the optimal ones choose twice for someone, or if clingo fails.
    pub fn choose_each(&mut self, facts: &[Term], seed: u64, detail: Detail) -> Result<Vec<Choice>, Error> {
        self.solve(facts, seed, detail, Shape::OneEach)
    }

    /// Joins a choice made with [`Detail::Options`] to its `facts` and to the rules that decided it.
    pub fn consultation(&self, choice: Choice, facts: Vec<Term>) -> Consultation {
        let deciding = choice.deciding_constraints().into_iter().map(|rule| self.weak_constraints()[rule].clone());
        Consultation { encoding: self.source.name.clone(), deciding: deciding.collect(), choice, facts }
    }

    fn solve(&mut self, facts: &[Term], seed: u64, detail: Detail, shape: Shape) -> Result<Vec<Choice>, Error> {
        if let Engine::Sandboxed(sandbox, worker) = &self.engine
            && !worker.is_alive()
        {
            *self = Self::sandboxed(self.source.clone(), &self.interface, sandbox)?;
        }
        let facts = facts.iter().fold(String::new(), |mut text, fact| {
            writeln!(text, "{fact}.").expect("strings take any text");
            text
        });
        match &mut self.engine {
            Engine::Here(program) => program.choose(&facts, seed, detail, shape),
            Engine::Sandboxed(_, worker) => worker.ask(&Request::Choose { facts, seed, detail, shape }),
        }
    }
}
