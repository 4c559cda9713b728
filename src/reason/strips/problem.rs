//! A PDDL task, and the answering of questions about it.

use std::path::Path;

use super::{
    Alternative, Answer, Check, Error, Question, Statistics, Strategy, Trace,
    explain::{ActionPattern, Blockers, find_conflict, read_plan},
    grounding::{Grounding, Stop, ground},
    pddl::{self, GroundAction, GroundLiteral, LiftedTask, Source},
    propositional::{Condition, Cost, Literal, PropositionalTask},
    search::{self, Monitor},
};
use crate::text::{self, InputError};

/// A domain and a problem in PDDL, read and checked.
#[derive(Clone, Debug)]
pub struct Problem {
    task: LiftedTask,
    warnings: Vec<InputError>,
}

impl Problem {
    /// Reads the two files, in either order.
    ///
    /// # Errors
    ///
    /// Fails at the first mistake or unsupported feature, with its file, line and column.
    pub fn load(domain: impl AsRef<Path>, problem: impl AsRef<Path>) -> Result<Self, InputError> {
        let [domain, problem] = [domain.as_ref(), problem.as_ref()];
        let load = |path| text::load(path, |text| Ok(text.to_owned()));
        Self::read(
            Source { file: Some(domain), text: &load(domain)? },
            Source { file: Some(problem), text: &load(problem)? },
        )
    }

    /// The same for texts.
    ///
    /// # Errors
    ///
    /// As [`load`](Self::load).
    pub fn parse(domain: &str, problem: &str) -> Result<Self, InputError> {
        Self::read(Source { file: None, text: domain }, Source { file: None, text: problem })
    }

    fn read(domain: Source, problem: Source) -> Result<Self, InputError> {
        pddl::read(domain, problem).map(|(task, warnings)| Self { task, warnings })
    }

    /// The problem's name.
    pub fn name(&self) -> &str {
        &self.task.name
    }

    /// What looks like a mistake, but has a meaning.
    pub fn warnings(&self) -> &[InputError] {
        &self.warnings
    }

    /// Answers `question`. Every plan in the answer has been replayed on the task as it is written.
    ///
    /// # Errors
    ///
    /// Fails if the task is too large, or if the question names what the task or the plan does not have. Having no plan
    /// is no error, and nor is reaching a limit.
    pub fn answer(&self, question: &Question) -> Result<Answer, Error> {
        self.answer_with_progress(question, |_| {})
    }

    /// The same, and tells `progress` of the work five times a second.
    ///
    /// # Errors
    ///
    /// As [`answer`](Self::answer).
    pub fn answer_with_progress(
        &self,
        question: &Question,
        mut progress: impl FnMut(&Statistics),
    ) -> Result<Answer, Error> {
        let task = &self.task;
        let given = question.check.as_ref().map(|text| read_plan(task, text)).transpose().map_err(Error::Plan)?;
        let wanted =
            question.why_not.as_ref().map(|it| ActionPattern::read(task, it)).transpose().map_err(Error::Action)?;
        let mut monitor = Monitor::new(&question.options, &mut progress);
        let grounding = match ground(task, &mut monitor) {
            Ok(grounding) => grounding,
            Err(Stop::Limit(limit)) => return Ok(Answer { limit: Some(limit), ..Answer::default() }),
            Err(Stop::Refused(fault)) => return Err(Error::Task(fault)),
        };

        let mut blockers = Blockers::new(task, &grounding);
        let answer = Answer { warnings: blockers.warnings(), ..Answer::default() };
        let strategy = question.options.strategy;
        let mut inquiry =
            Inquiry { task, grounding: &grounding, blockers, strategy, monitor, answer, plan: Vec::new() };
        match (given, wanted) {
            (Some(given), _) => inquiry.check(given)?,
            (None, Some(wanted)) => inquiry.plan_with(&wanted)?,
            (None, None) => inquiry.plan()?,
        }
        if let Some(step) = question.why {
            inquiry.explain_step(step)?;
        }
        Ok(inquiry.answer)
    }
}

/// One question being answered.
struct Inquiry<'a> {
    task: &'a LiftedTask,
    grounding: &'a Grounding,
    blockers: Blockers<'a>,
    strategy: Strategy,
    monitor: Monitor<'a>,
    answer: Answer,
    /// The plan of the answer's trace.
    plan: Vec<GroundAction>,
}

impl Inquiry<'_> {
    fn plan(&mut self) -> Result<(), Error> {
        self.answer.unreachable = self.blockers.of_goal();
        if self.answer.unreachable.is_some() {
            self.answer.solvable = Some(false);
            return Ok(());
        }
        self.search(&self.grounding.task, None)?;
        if self.answer.solvable == Some(false) {
            self.blame(self.grounding.task.clone(), self.grounding.goals.clone());
        }
        Ok(())
    }

    /// Searches `task`, which has the grounding's actions, and puts what comes of that into the answer.
    fn search(&mut self, task: &PropositionalTask, known: Option<Cost>) -> Result<(), Error> {
        self.monitor.statistics.lower_bound = 0;
        let solution = search::solve(task, self.strategy, known, &mut self.monitor);
        self.answer.statistics = self.monitor.statistics;
        self.answer.limit = solution.limit;
        self.answer.optimal = solution.is_optimal;
        let Some(origins) = solution.plan else {
            self.answer.solvable = solution.limit.is_none().then_some(false);
            return Ok(());
        };
        self.plan = origins.iter().map(|&origin| self.grounding.actions[origin].clone()).collect();
        self.answer.trace = Trace::new(self.task, &self.plan);
        self.accept_trace()
    }

    fn accept_trace(&mut self) -> Result<(), Error> {
        let Answer { trace, optimal, statistics, .. } = &mut self.answer;
        if let Some(failure) = trace.failure.take() {
            return Err(Error::Replay(failure));
        }
        if *optimal {
            statistics.lower_bound = trace.cost();
        }
        self.answer.solvable = Some(true);
        self.answer.cost = Some(self.answer.trace.cost());
        self.answer.actions = self.answer.trace.steps.iter().map(|step| step.action.clone()).collect();
        Ok(())
    }

    fn blame(&mut self, mut task: PropositionalTask, goals: Vec<(String, Condition)>) {
        let action_text = |origin: usize| self.task.action_text(&self.grounding.actions[origin]);
        let literal_text = |literal: Literal| {
            let atom = self.grounding.atoms[literal.fact()].clone();
            self.task.literal_text(&GroundLiteral { atom, is_positive: literal.is_positive() })
        };
        self.answer.conflict = Some(find_conflict(&mut task, goals, action_text, literal_text, &mut self.monitor));
    }

    fn check(&mut self, given: Vec<GroundAction>) -> Result<(), Error> {
        let trace = Trace::new(self.task, &given);
        let mut check =
            Check { valid: trace.failure.is_none(), failure: trace.failure.clone(), cost: None, excess: None };
        if check.valid {
            let cost = trace.cost();
            self.search(&self.grounding.task, cost.try_into().ok())?;
            if self.answer.cost.is_none_or(|found| found >= cost) {
                // The optimal strategy looks only for cheaper plans, so finding that there is none is a proof.
                self.answer.optimal |= self.answer.solvable == Some(false);
                self.answer.trace = trace.clone();
                self.accept_trace()?;
            }
            check.cost = Some(cost);
            check.excess = self.answer.cost.map(|best| cost - best);
        }
        self.answer.check = Some(check);
        self.answer.trace = trace;
        self.plan = given;
        Ok(())
    }

    /// Plans with one more goal, which only the `wanted` actions achieve.
    fn plan_with(&mut self, wanted: &ActionPattern) -> Result<(), Error> {
        self.plan()?;
        let Some(best_cost) = self.answer.cost else { return Ok(()) };
        let action = wanted.text(self.task);
        let best_is_optimal = self.answer.optimal;
        self.answer.why_not = Some(Alternative { action: action.clone(), best_cost, best_is_optimal });
        if self.plan.iter().any(|step| wanted.matches(step)) {
            return Ok(());
        }

        let Answer { why_not, warnings, statistics, .. } = std::mem::take(&mut self.answer);
        self.answer = Answer { why_not, warnings, statistics, ..Answer::default() };
        let is_wanted = |&number: &usize| wanted.matches(&self.grounding.actions[number]);
        let instances: Vec<usize> = self.blockers.applicable().filter(is_wanted).collect();
        if instances.is_empty() {
            self.answer.solvable = Some(false);
            self.answer.unreachable = Some(self.blockers.of_action(wanted));
            return Ok(());
        }
        let mut task = self.grounding.task.clone();
        let is_used = task.add_fact(false);
        task.goal.literals.push(is_used);
        for number in instances {
            task.actions[number].effects.push(is_used);
        }
        self.search(&task, None)?;
        if self.answer.solvable == Some(false) {
            let using = (format!("using {action}"), Condition::of([is_used]));
            self.blame(task, [&[using], &self.grounding.goals[..]].concat());
        }
        Ok(())
    }

    fn explain_step(&mut self, step: usize) -> Result<(), Error> {
        if self.answer.cost.is_none() {
            return Ok(());
        }
        if !(1..=self.plan.len()).contains(&step) {
            return Err(Error::NoSuchStep { step, length: self.plan.len() });
        }
        self.answer.why = Some(self.answer.trace.purpose(self.task, &self.plan, step - 1));
        Ok(())
    }
}
