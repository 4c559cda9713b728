//! Any program: its optimal answers, and the reasons that a query asks for.

use std::{cmp::Reverse, ops::ControlFlow, time::Instant};

use itertools::Itertools;

use super::{
    Answer, Charge, Diagnostic, Error, Listing, Query, Sandbox, Signature, Solution, Source, Stage, Term,
    clingo::{self, Attribute, Control, Ending, Kind, Limit, Literal, Node, Symbols},
    costs::{payments, show_payment},
    errata,
    incremental::{self, QUERY_DECLARATION, Repeated},
    program::{NO_UNDEFINED_ATOMS, Program},
    recursion::may_be_disjunctive,
    worker::{Request, Worker},
};
use crate::text::quote;

/// Unless a number is asked for, answers after the first are listed within these limits.
const USUAL_ANSWERS: usize = 100;
const USUAL_CONFLICTS: u64 = 2000;
const USUAL_SHOWN: usize = 5000;
const USUAL_ATOMS: usize = 20_000;
/// The most terms in all the answers of one list. More would not fit in a sandbox's reply.
const MAX_SHOWN: usize = 300_000;

/// Answers a `query` about the program that `sources` make together.
///
/// With a `sandbox`, no program can do harm by hanging, crashing or filling memory. The query's time
/// limit is then added to the sandbox's own.
///
/// # Errors
///
/// Fails if the program or the query's atom has a mistake, or if clingo fails. Having no answer set is no error.
pub fn solve(sources: &[Source], query: &Query, sandbox: Option<&Sandbox>) -> Result<Solution, Error> {
    Solver::default().solve(sources, query, sandbox)
}

/// Answers many queries, and keeps a sandbox's process from one to the next. That ends with the thread that started it.
#[derive(Debug, Default)]
pub struct Solver {
    worker: Option<Worker>,
    queries: usize,
}

impl Solver {
    /// As [`solve`].
    ///
    /// # Errors
    ///
    /// As that.
    pub fn solve(&mut self, sources: &[Source], query: &Query, sandbox: Option<&Sandbox>) -> Result<Solution, Error> {
        let mut warnings = Vec::new();
        let solution = match sandbox {
            Some(sandbox) => self.ask_worker(sources, query, sandbox, &mut warnings),
            None => {
                let program = {
                    let _clingo = clingo::lock();
                    Program::read(sources, &mut warnings, |_| Ok(()))
                };
                program.and_then(|(program, ())| program.solve(query, &mut warnings, || {}))
            }
        };
        let mut distinct: Vec<Diagnostic> = Vec::new();
        for warning in warnings {
            if !distinct.iter().any(|known| known.is_same_mistake(&warning)) {
                sandbox.inspect(|sandbox| (sandbox.on_warning)(&warning));
                distinct.push(warning);
            }
        }
        Ok(Solution { listing: query.listing, warnings: distinct, ..solution? })
    }

    fn ask_worker(
        &mut self,
        sources: &[Source],
        query: &Query,
        sandbox: &Sandbox,
        warnings: &mut Vec<Diagnostic>,
    ) -> Result<Solution, Error> {
        // clingo never frees a symbol, so a process is not kept for ever.
        const QUERIES_A_PROCESS: usize = 500;
        self.queries += 1;
        self.worker.take_if(|_| self.queries.is_multiple_of(QUERIES_A_PROCESS));
        let worker = match &mut self.worker {
            Some(worker) => worker.read(sandbox, sources, warnings).map(|()| worker)?,
            none => none.insert(Worker::start(sandbox, sources, None, warnings)?.0),
        };
        worker.ask(&Request::Solve(query.clone()), warnings)
    }
}

impl Program {
    /// `grounded` is called before the search.
    pub(super) fn solve(
        &self,
        query: &Query,
        warnings: &mut Vec<Diagnostic>,
        grounded: impl FnOnce(),
    ) -> Result<Solution, Error> {
        let _clingo = clingo::lock();
        let deadline = query.time_limit.and_then(|limit| Instant::now().checked_add(limit));
        let atom = query.atom.as_deref().map(parse_atom).transpose()?;
        let mut control = self.ground_whole()?;
        warnings.extend(self.warnings_of(&mut control));
        if self.repeated.is_some() {
            // Step 0 alone would be warned of every atom that later steps derive.
            warnings.extend(self.warnings_of(&mut self.unrolled(1)?.ground_whole()?));
        }
        grounded();

        let solution = Solution { complete: true, atom: atom.as_ref().map(Term::to_string), ..Solution::default() };
        let mut search = Search { program: self, control, deadline, solution };
        let mut best = search.best(&[], false)?;
        let unrolled;
        if self.repeated.is_some() {
            let last = search.take_steps(&mut best)?;
            warnings.extend(self.warnings_of(&mut search.control));
            unrolled = self.unrolled(last)?;
            search.program = &unrolled;
        }
        search.run(query, atom, best)?;
        Ok(search.solution)
    }

    /// The ways round clingo's faults slow some searches, so they are taken only where the faults can show.
    fn ground_whole(&self) -> Result<Control, Error> {
        let repeated = self.repeated.as_deref().unwrap_or_default();
        let written = self.statements.iter().chain(repeated.iter().map(|it| &it.statement)).cloned().collect_vec();
        let mut options = vec![c"--models=0", errata::NO_GAMMA_RULES];
        if may_be_disjunctive(&written) {
            options.push(errata::NO_EQUIVALENCES);
        }
        let isolates_levels = errata::may_have_three_levels(&written);
        let mut statements = Vec::new();
        for (number, statement) in written.iter().enumerate() {
            if let Some(Repeated { part, .. }) = number.checked_sub(self.statements.len()).map(|at| &repeated[at]) {
                statements.push(part.clone());
            }
            if statement.is(Kind::Minimize) && isolates_levels {
                statements.extend(errata::isolate_level(statement));
            } else {
                statements.push(statement.clone());
            }
            if statement.is(Kind::Minimize) {
                statements.extend([show_payment(statement, number), note_level(statement)]);
            }
        }
        if self.repeated.is_none() {
            return self.ground(&options, &[], &statements);
        }
        options.push(NO_UNDEFINED_ATOMS);
        statements.extend(self.parse_ours(QUERY_DECLARATION)?);
        self.ground_by(&options, &[], &statements, |control| incremental::ground_step(control, 0))
    }
}

const LEVELS: Signature = Signature::new("_ludologic_has_level", 1);

/// `#external LEVELS(Level) : body.`, by which the grounder tells of the levels that have an instance.
fn note_level(weak: &Node) -> Node {
    let level = weak.function(c"_ludologic_has_level", &[weak.child(Attribute::Priority)]);
    weak.true_external(&level, &weak.children(Attribute::Body))
}

/// Reads an atom without variables, such as `at(logic,1)`.
impl std::str::FromStr for Term {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let _clingo = clingo::lock();
        parse_atom(text)
    }
}

fn parse_atom(text: &str) -> Result<Term, Error> {
    let atom = clingo::parse_term(text.trim().trim_end_matches('.')).filter(|atom| atom.check_fact().is_ok());
    atom.ok_or_else(|| Error::BadTerm {
        term: quote(text),
        fault: "expected an atom without variables, such as `at(logic,1)`".into(),
    })
}

/// An answer set as the solver gave it.
struct Found {
    costs: Vec<i64>,
    shown: Symbols,
    /// All its atoms, if a derivation is wanted.
    atoms: Option<Symbols>,
}

/// One query being answered.
struct Search<'a> {
    program: &'a Program,
    control: Control,
    deadline: Option<Instant>,
    solution: Solution,
}

impl Search<'_> {
    /// Adds steps to an incremental program until it says to stop, and gives the last. `best` is kept up to date.
    fn take_steps(&mut self, best: &mut Option<Found>) -> Result<i32, Error> {
        let mut step = 0;
        while self.solution.complete && incremental::goes_on(&self.control, step, best.is_some()) {
            step += 1;
            incremental::ground_step(&mut self.control, step)
                .map_err(|report| self.program.failure(&report, Stage::Grounding))?;
            *best = self.best(&[], false)?;
        }
        self.solution.last_step = Some(step);
        Ok(step)
    }

    /// Answers `query`, given the `best` answer that there is.
    fn run(&mut self, query: &Query, atom: Option<Term>, best: Option<Found>) -> Result<(), Error> {
        let levels = self.control.atoms(&LEVELS).map_err(self.program.solver_failure())?;
        let levels = levels.iter().filter_map(|(level, _)| level.arguments()[0].number());
        self.solution.levels = levels.sorted().rev().collect();

        let is_settled = self.solution.complete;
        self.solution.satisfiable = (best.is_some() || is_settled).then_some(best.is_some());
        let Some(best) = best else {
            if is_settled {
                self.solution.all_listed = true;
                let conflict = self.program.relax(&[], &[], self.deadline)?.conflict_with_instances(None)?;
                self.solution.complete = conflict.minimal;
                self.solution.conflict = Some(conflict);
            }
            return Ok(());
        };
        self.solution.optimal = is_settled;
        self.solution.answers = vec![self.answer(&best.shown)];
        match atom {
            _ if !is_settled => Ok(()),
            Some(atom) => self.explain(&atom, query.derivation),
            None => self.list(query, &best),
        }
    }

    /// The best answer that holds `assumptions`, by branch and bound.
    fn best(&mut self, assumptions: &[Literal], with_atoms: bool) -> Result<Option<Found>, Error> {
        let mut best = None;
        let ending = self.control.solve(assumptions, self.limit(None), |model| {
            let found = Found { costs: model.costs(), shown: model.shown(), atoms: with_atoms.then(|| model.atoms()) };
            if best.insert(found).costs.is_empty() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        self.solution.complete &= ending.map_err(self.program.solver_failure())? != Ending::Cut;
        Ok(best)
    }

    /// Lists the answers that `query` asks for, of which `best` is one.
    fn list(&mut self, query: &Query, best: &Found) -> Result<(), Error> {
        let failed = self.program.solver_failure();
        let bound = best.costs.iter().filter(|_| query.listing != Listing::All).map(|cost| format!(",{cost}")).join("");
        let mode = if bound.is_empty() { "ignore".into() } else { format!("enum{bound}") };
        self.control.configure(c"solve.opt_mode", &mode).map_err(failed)?;

        let (most, most_shown, conflicts) = match (query.models, query.listing) {
            (Some(0), _) | (None, Listing::All) => (usize::MAX, MAX_SHOWN, None),
            (Some(most), _) => (most, MAX_SHOWN, None),
            (None, _) if self.control.atom_count() > USUAL_ATOMS => (1, USUAL_SHOWN, None),
            (None, _) => (USUAL_ANSWERS, USUAL_SHOWN, Some(USUAL_CONFLICTS)),
        };
        let mut listed = Vec::new();
        let mut shown = 0;
        let mut ending = Ending::Stopped;
        if most > 1 && best.shown.count() < most_shown {
            // One more is looked for, to know whether there are more.
            let visit = |model: &clingo::Model| {
                if listed.len() == most || shown > most_shown {
                    return ControlFlow::Break(());
                }
                listed.push(model.shown());
                shown += 1 + listed[listed.len() - 1].count();
                ControlFlow::Continue(())
            };
            ending = self.control.solve(&[], self.limit(conflicts), visit).map_err(failed)?;
        }
        self.solution.all_listed = matches!(ending, Ending::Exhausted(_));
        self.solution.complete &= ending != Ending::Cut || conflicts.is_some();

        let mut answers = listed.iter().map(|shown| self.answer(shown)).collect_vec();
        if !answers.contains(&self.solution.answers[0]) {
            answers.truncate(most - 1);
            answers.append(&mut self.solution.answers);
        }
        answers.sort_by(|one, other| (&one.costs, &one.atoms).cmp(&(&other.costs, &other.atoms)));
        self.solution.answers = answers;
        match query.listing {
            Listing::Cautious => self.consequences("cautious"),
            Listing::Brave => self.consequences("brave"),
            Listing::Optimal | Listing::All => Ok(()),
        }
    }

    /// Each model is then a better estimate of the consequences, and the last is exact.
    fn consequences(&mut self, mode: &str) -> Result<(), Error> {
        let failed = self.program.solver_failure();
        self.control.configure(c"solve.enum_mode", mode).map_err(failed)?;
        let mut last = None;
        let ending = self.control.solve(&[], self.limit(None), |model| {
            last = Some(model.shown());
            ControlFlow::Continue(())
        });
        let is_exact = ending.map_err(failed)? != Ending::Cut;
        self.solution.complete &= is_exact;
        self.solution.consequences = last.filter(|_| is_exact).map(|shown| self.answer(&shown).atoms);
        Ok(())
    }

    fn explain(&mut self, atom: &Term, derives: bool) -> Result<(), Error> {
        let literal = self.control.literal(atom).map_err(self.program.solver_failure())?;
        let best = literal.map(|literal| self.best(&[literal], derives)).transpose()?.flatten();
        let Some(Found { shown, atoms, .. }) = best else {
            return if self.solution.complete { self.forbid(atom) } else { Ok(()) };
        };
        let answer = self.answer(&shown);
        self.solution.difference = Some(difference(&answer, &self.solution.answers[0]));
        self.solution.answer = Some(answer);
        if let Some(atoms) = atoms {
            let atoms = atoms.terms().into_iter().filter(|atom| !atom.is_ours()).collect_vec();
            self.solution.derivation = Some(self.program.derive(&atoms, atom)?);
        }
        Ok(())
    }

    /// Finds out why no answer holds `atom`.
    fn forbid(&mut self, atom: &Term) -> Result<(), Error> {
        let (attempts, rules) = self.program.attempts(atom)?;
        let mut relaxed = self.program.relax(&[], &rules, self.deadline)?;
        let literal = relaxed.control.literal(atom).map_err(self.program.solver_failure())?;
        let conflict = literal.map(|_| relaxed.conflict_with_instances(Some(atom))).transpose()?;
        match conflict.filter(|conflict| !conflict.clashes.is_empty()) {
            Some(conflict) => {
                self.solution.complete = conflict.minimal;
                self.solution.conflict = Some(conflict);
            }
            None => self.solution.missing = Some(relaxed.missing(&attempts)?),
        }
        Ok(())
    }

    fn limit(&self, conflicts: Option<u64>) -> Limit {
        Limit { conflicts, deadline: self.deadline }
    }

    fn answer(&self, shown: &Symbols) -> Answer {
        let terms = shown.terms().into_iter().sorted().dedup().collect_vec();
        let mut payments = payments(&terms);
        payments.retain(|payment| payment.cost != 0);
        payments.sort_by_key(|payment| Reverse(payment.level));
        let cost_at = |&level: &i32| payments.iter().filter(|it| it.level == level).map(|it| it.cost).sum();
        let rule = |number: usize| self.program.sources.rule(&self.program.statements[number]);
        Answer {
            atoms: terms.iter().filter(|term| !term.is_ours()).map(Term::to_string).collect(),
            costs: self.solution.levels.iter().map(cost_at).collect(),
            charges: payments
                .iter()
                .map(|it| Charge { rule: rule(it.constraint), level: it.level, cost: it.cost })
                .collect(),
        }
    }
}

/// What each weak constraint charges `answer` more than `best`.
fn difference(answer: &Answer, best: &Answer) -> Vec<Charge> {
    let mut charges = answer.charges.clone();
    for refund in &best.charges {
        match charges.iter_mut().find(|charge| (&charge.rule, charge.level) == (&refund.rule, refund.level)) {
            Some(charge) => charge.cost -= refund.cost,
            None => charges.push(Charge { cost: -refund.cost, ..refund.clone() }),
        }
    }
    charges.retain(|charge| charge.cost != 0);
    charges.sort_by_key(|charge| (Reverse(charge.level), charge.rule.line));
    charges
}
