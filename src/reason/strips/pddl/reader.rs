//! The sections of a domain and of a problem, and the order in which they are read.

use std::path::Path;

use super::{Expression, LiftedTask, Variable, expressions, nearest};
use crate::text::{InputError, quote};

const DOMAIN_SECTIONS: [&str; 6] = [":requirements", ":types", ":constants", ":predicates", ":functions", ":action"];
const PROBLEM_SECTIONS: [&str; 7] = [":domain", ":requirements", ":objects", ":init", ":goal", ":metric", ":length"];

/// The text of a domain or of a problem.
#[derive(Clone, Copy)]
pub struct Source<'a> {
    pub file: Option<&'a Path>,
    pub text: &'a str,
}

/// `(define (KIND NAME) SECTION...)`
struct Definition<'a> {
    source: Source<'a>,
    whole: Expression<'a>,
}

/// A task as far as it has been read.
pub(super) struct Reader<'a> {
    /// The file that faults are laid to.
    pub source: Source<'a>,
    pub task: LiftedTask,
    pub warnings: Vec<InputError>,
    /// The variables in scope, in the order of a binding.
    pub scope: Vec<Variable>,
    /// How many of them are an action's parameters.
    pub parameter_count: usize,
}

/// Reads a domain and a problem, given in either order, and returns any warnings too.
pub fn read(one: Source, other: Source) -> Result<(LiftedTask, Vec<InputError>), InputError> {
    let mut files = [Definition::read(one)?, Definition::read(other)?];
    if files[0].kind() == files[1].kind() {
        let message = format!("both files define a {}; give one domain and one problem", files[1].kind());
        return Err(other.fault(files[1].title(), message));
    }
    files.sort_by_key(|definition| definition.kind() == "problem");
    let [domain, problem] = &files;
    domain.check_sections(&DOMAIN_SECTIONS)?;
    problem.check_sections(&PROBLEM_SECTIONS)?;

    let task = LiftedTask {
        name: problem.name(),
        domain_file: domain.source.file.map(Into::into),
        domain_text: domain.source.text.into(),
        ..LiftedTask::default()
    };
    let mut reader = Reader { source: one, task, warnings: Vec::new(), scope: Vec::new(), parameter_count: 0 };
    reader.declare_type("object");
    reader.each(domain, ":requirements", Reader::requirements)?;
    reader.each(domain, ":types", Reader::types)?;
    reader.each(domain, ":predicates", Reader::predicates)?;
    reader.each(domain, ":functions", Reader::functions)?;
    // Some textbook domains name objects that only their problems declare, so all objects come before the actions.
    reader.each(domain, ":constants", Reader::objects)?;
    reader.each(problem, ":objects", Reader::objects)?;
    reader.each(domain, ":action", Reader::action)?;
    reader.each(problem, ":init", Reader::initial_state)?;
    reader.each(problem, ":metric", Reader::metric)?;
    reader.goal(problem)?;
    reader.compare(domain, problem);
    Ok((reader.task, reader.warnings))
}

impl Source<'_> {
    pub fn fault(&self, at: &Expression, message: impl std::fmt::Display) -> InputError {
        self.own(InputError::at(self.text, at.text, message))
    }

    fn own(&self, fault: InputError) -> InputError {
        InputError { file: self.file.map(Into::into), ..fault }
    }
}

impl<'a> Definition<'a> {
    fn read(source: Source<'a>) -> Result<Self, InputError> {
        const EXPECTED: &str = "expected `(define (domain NAME) ...)` or `(define (problem NAME) ...)`";
        let all = expressions(source.text, source.text).map_err(|fault| source.own(fault))?;
        // The first competitions' files were Lisp programs.
        let mut all = all.into_iter().filter(|expression| expression.head() != "in-package");
        let whole = all.next().ok_or_else(|| source.own(InputError::new(format!("the file is empty; {EXPECTED}"))))?;
        if whole.items.is_none() {
            return Err(source.fault(&whole, format!("{EXPECTED}; a comment or a title must start with `;`")));
        }
        let is_titled = |title: &Expression| {
            ["domain", "problem"].contains(&title.head().as_str())
                && matches!(title.rest(), [name] if name.items.is_none())
        };
        if whole.head() != "define" || !whole.rest().first().is_some_and(is_titled) {
            return Err(source.fault(&whole, EXPECTED));
        }
        match all.next() {
            Some(more) => {
                Err(source.fault(&more, "this stands after the end of `(define`; is a `)` in the wrong place?"))
            }
            None => Ok(Self { source, whole }),
        }
    }

    fn title(&self) -> &Expression<'a> {
        &self.whole.rest()[0]
    }

    fn kind(&self) -> String {
        self.title().head()
    }

    fn name(&self) -> String {
        self.title().rest()[0].text.to_lowercase()
    }

    fn sections(&self, keyword: &'static str) -> impl Iterator<Item = &Expression<'a>> {
        self.whole.rest()[1..].iter().filter(move |section| section.head() == keyword)
    }

    fn check_sections(&self, known: &[&str]) -> Result<(), InputError> {
        for section in &self.whole.rest()[1..] {
            let head = section.head();
            if known.contains(&head.as_str()) {
                continue;
            }
            let message = unsupported(&head).unwrap_or_else(|| match section.items {
                Some(_) => format!("{} is no section of a {}{}", quote(&head), self.kind(), nearest(&head, known)),
                None => format!("{} stands outside every section; is a `)` in the wrong place?", quote(section.text)),
            });
            return Err(self.source.fault(section, message));
        }
        Ok(())
    }
}

/// If `word` belongs to a part of PDDL that is beyond classical planning, a message that names the part.
pub(super) fn unsupported(word: &str) -> Option<String> {
    let feature = match word {
        ":durative-action" => "durative actions (temporal planning)",
        ":process" | ":event" => "processes and events (temporal planning)",
        ":derived" | ":axiom" => "derived predicates (axioms)",
        ":constraints" | "preference" => "constraints and preferences",
        ":task" | ":method" | ":htn" => "hierarchical tasks",
        "oneof" | "probabilistic" | "unknown" => "uncertain states and effects",
        "<" | ">" | "<=" | ">=" | "+" | "-" | "*" | "/" => "numeric fluents",
        "increase" | "decrease" | "assign" | "scale-up" | "scale-down" => "numeric fluents",
        _ => return None,
    };
    Some(format!("{feature} are not supported, and {} needs them", quote(word)))
}

impl<'a> Reader<'a> {
    pub fn fault(&self, at: &Expression, message: impl std::fmt::Display) -> InputError {
        self.source.fault(at, message)
    }

    pub fn warn(&mut self, at: &Expression, message: impl std::fmt::Display) {
        const MAX_WARNINGS: usize = 20;
        if self.warnings.len() < MAX_WARNINGS {
            self.warnings.push(self.fault(at, message));
        }
    }

    fn each(
        &mut self,
        definition: &Definition<'a>,
        keyword: &'static str,
        read: fn(&mut Self, &Expression) -> Result<(), InputError>,
    ) -> Result<(), InputError> {
        self.source = definition.source;
        definition.sections(keyword).try_for_each(|section| read(self, section))
    }

    fn goal(&mut self, problem: &Definition) -> Result<(), InputError> {
        let mut sections = problem.sections(":goal");
        let section = sections.next().ok_or_else(|| self.fault(&problem.whole, "the problem has no `(:goal ...)`"))?;
        if let Some(second) = sections.next().or(section.rest().get(1)) {
            return Err(self.fault(second, "a problem has one goal; join its parts as `(:goal (and ...))`"));
        }
        let [goal] = self.operands(section)?;
        self.task.goal = self.formula(goal, true)?;
        Ok(())
    }

    fn metric(&mut self, section: &Expression) -> Result<(), InputError> {
        let [direction, measure] = self.operands(section)?;
        let name = measure.word().unwrap_or(measure.head());
        if direction.word().as_deref() != Some("minimize") || name != "total-cost" {
            let feature = if name == "total-time" { "temporal" } else { "numeric" };
            let message = format!("{feature} metrics are not supported; expected `(:metric minimize (total-cost))`");
            return Err(self.fault(section, message));
        }
        self.task.has_metric = true;
        Ok(())
    }

    /// Warns where the two files do not fit together.
    fn compare(&mut self, domain: &Definition, problem: &Definition) {
        let name = domain.name();
        for meant in problem.sections(":domain").flat_map(Expression::rest) {
            if meant.word().as_ref() != Some(&name) {
                self.warn(meant, format!("the domain that was given is called {}", quote(&name)));
            }
        }
        let has_costs = self.task.schemas.values().any(|schema| !schema.amounts.is_empty());
        if has_costs && !self.task.has_metric {
            self.warn(problem.title(), "every action costs 1, since there is no `(:metric minimize (total-cost))`");
        } else if !has_costs && self.task.has_metric {
            self.warn(problem.title(), "every plan costs 0, since no action has `(increase (total-cost) ...)`");
        }
    }

    /// The items of a list after its first word, if there are `N` of them.
    pub fn operands<'e, const N: usize>(&self, list: &'e Expression) -> Result<&'e [Expression<'e>; N], InputError> {
        list.rest().try_into().map_err(|_| {
            let parts = crate::text::counted(N, "part", "parts");
            let hint = if list.rest().len() > N { "; join several with `(and ...)`" } else { "" };
            self.fault(list, format!("{} takes {parts}, and has {}{hint}", quote(&list.head()), list.rest().len()))
        })
    }
}
