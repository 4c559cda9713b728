//! A program, parsed and checked. Every question grounds it afresh, with some statements of ours.

use std::ffi::CStr;

use itertools::Itertools;

use super::{
    Diagnostic, Error, Failure, Mistake, Source, Stage, Term,
    clingo::{self, Attribute, Control, Kind, Node, PARSED_TEXT, Report},
    diagnose, errata,
    incremental::{self, Repeated, STOPPING_CONSTANTS},
    recursion,
    source::Sources,
    syntax,
};

/// clingo would warn of an input that has no facts this turn, and of our own predicates.
pub const NO_UNDEFINED_ATOMS: &CStr = c"--warn=no-atom-undefined";

#[derive(Debug)]
pub struct Program {
    pub sources: Sources,
    /// The statements of the part `base`. Elsewhere a statement's *number* is its place here.
    pub statements: Vec<Node>,
    /// The statements that are grounded for each step, if it includes `<incmode>`.
    pub repeated: Option<Vec<Repeated>>,
    /// The paths of the files that it includes.
    pub includes: Vec<String>,
    /// The place and the text of a rule that seems to derive ever more atoms.
    pub endless_rule: Option<String>,
}

// SAFETY: the nodes' counts of references are not atomic, but no node is shared with another
// program, and they are used only under `clingo::lock`.
unsafe impl Send for Program {}
unsafe impl Sync for Program {}

impl Program {
    /// Reads `sources`, and adds what clingo warns of to `warnings`. `check` may find more faults in a
    /// program without syntax errors. The error names them all.
    pub fn read<T>(
        sources: &[Source],
        warnings: &mut Vec<Diagnostic>,
        check: impl FnOnce(&Self) -> Result<T, Vec<Diagnostic>>,
    ) -> Result<(Self, T), Error> {
        let sources = Sources::join(sources);
        let invalid = |report: Report| Error::Invalid(diagnose::error(&sources, &report));
        let mut parsed = clingo::parse(&sources.text).map_err(invalid)?;
        errata::correct(&sources.text, &mut parsed.statements);

        let is_whole = parsed.errors.is_empty();
        let mut control = Control::new(&[NO_UNDEFINED_ATOMS]).map_err(invalid)?;
        let rules = parsed.statements.iter().filter(|statement| !syntax::is_plain_fact(statement));
        let checked = control.add(rules).map_err(|error| vec![error]).and_then(|()| control.check_safety());
        parsed.errors.extend(checked.err().into_iter().flatten());
        parsed.warnings.extend(control.take_warnings());
        warnings.extend(parsed.warnings.iter().filter_map(|report| diagnose::warning(&sources, report)));
        // Further syntax errors on one line are echoes of the first.
        let faults = parsed.errors.iter().map(|report| diagnose::error(&sources, report));
        let mut faults = faults.unique_by(|fault| (fault.file.clone(), fault.place.map(|it| it.line))).collect_vec();

        let files = parsed.statements.iter().map(|statement| statement.location().file);
        let includes = files.filter(|file| file != PARSED_TEXT).unique().collect();
        warnings.extend(unused_constants(&sources, &parsed.statements));
        let (statements, repeated) = split_parts(&sources, parsed.statements, warnings);
        let endless_rule = recursion::endless_rule(&statements).map(|rule| {
            Diagnostic::at(&sources, &rule.location(), Mistake::Other, sources.rule(rule).text).to_string()
        });
        let program = Self { sources, statements, repeated, includes, endless_rule };

        match is_whole.then(|| check(&program)) {
            Some(Ok(found)) if faults.is_empty() => return Ok((program, found)),
            Some(Err(more)) => faults.extend(more),
            _ => {}
        }
        let others = faults.split_off(1);
        Err(Error::Invalid(Diagnostic { others, ..faults.remove(0) }))
    }

    /// The statements of one kind, with their numbers.
    pub fn numbered(&self, kind: Kind) -> impl Iterator<Item = (usize, &Node)> + Clone {
        self.statements.iter().enumerate().filter(move |(_, statement)| statement.is(kind))
    }

    /// Grounds `statements` over `facts`, under these options of clingo's.
    pub fn ground<'a>(
        &self,
        options: &[&CStr],
        facts: &[Term],
        statements: impl IntoIterator<Item = &'a Node>,
    ) -> Result<Control, Error> {
        self.ground_by(options, facts, statements, Control::ground)
    }

    /// The same for other parts than `base`.
    pub fn ground_by<'a>(
        &self,
        options: &[&CStr],
        facts: &[Term],
        statements: impl IntoIterator<Item = &'a Node>,
        ground_parts: impl FnOnce(&mut Control) -> Result<(), Report>,
    ) -> Result<Control, Error> {
        let ground = || {
            let mut control = Control::new(options)?;
            if !facts.is_empty() {
                control.add_facts(facts)?;
            }
            control.add(statements)?;
            ground_parts(&mut control)?;
            Ok(control)
        };
        ground().map_err(|report| self.failure(&report, Stage::Grounding))
    }

    /// Parses statements that we have written.
    pub fn parse_ours(&self, text: &str) -> Result<Vec<Node>, Error> {
        let failed = |report: &Report| Error::Failed {
            file: self.sources.name.clone(),
            kind: Failure::Other,
            fault: format!("one of its statements cannot be analysed: {}", report.text.trim()),
        };
        let mut parsed = clingo::parse(text).map_err(|report| failed(&report))?;
        errata::correct(text, &mut parsed.statements);
        parsed.errors.first().map_or(Ok(parsed.statements), |report| Err(failed(report)))
    }

    pub fn warnings_of(&self, control: &mut Control) -> Vec<Diagnostic> {
        control.take_warnings().iter().filter_map(|report| diagnose::warning(&self.sources, report)).collect()
    }

    /// Turns what the solver reports into an error.
    pub fn solver_failure(&self) -> impl Fn(Report) -> Error + Copy {
        |report| self.failure(&report, Stage::Solving)
    }

    pub(super) fn failure(&self, report: &Report, stage: Stage) -> Error {
        let says = |words: &str| report.text.to_lowercase().contains(words);
        let (kind, fault) = if says("bad_alloc") {
            (Failure::OutOfMemory(stage), "clingo ran out of memory".into())
        } else if says("too large") || says("overflow") || says("out of range") {
            let limit = i32::MAX;
            let fault = format!("the weights of a level or of a #sum add up to more than {limit}; make them smaller");
            (Failure::Overflow, fault)
        } else {
            (Failure::Other, format!("clingo failed: {}", diagnose::error(&self.sources, report).message))
        };
        Error::Failed { file: self.sources.name.clone(), kind, fault }
    }
}

/// The statements of the part `base`, and those that an incremental program repeats.
fn split_parts(
    sources: &Sources,
    statements: Vec<Node>,
    warnings: &mut Vec<Diagnostic>,
) -> (Vec<Node>, Option<Vec<Repeated>>) {
    let is_incremental = incremental::is_incremental(&sources.text);
    let is_base = |part: &Node| part.name() == "base" && part.children(Attribute::Parameters).is_empty();
    let is_repeated = |part: &Node| is_incremental && incremental::is_repeated(part);
    let (mut base, mut repeated) = (Vec::new(), Vec::new());
    let mut other_part = None;
    for statement in statements {
        if statement.is(Kind::Program) {
            if !is_base(&statement) && !is_repeated(&statement) {
                let grounded = if is_incremental { "`base`, `step(t)` and `check(t)` are" } else { "`base` is" };
                let message = format!("the part `{}` has no effect, since only {grounded} grounded", statement.name());
                warnings.push(Diagnostic::at(sources, &statement.location(), Mistake::UnusedPart, message));
            }
            other_part = Some(statement).filter(|part| !is_base(part));
        } else if other_part.is_none() || !statement.has(Attribute::Body) {
            // Directives without a body, such as `#const`, hold whatever their part.
            base.push(statement);
        } else if let Some(part) = other_part.clone().filter(is_repeated) {
            repeated.push(Repeated { part, statement });
        }
    }
    (base, is_incremental.then_some(repeated))
}

/// A warning if `-c` has set names that no term has, since a misspelt one would change nothing.
fn unused_constants(sources: &Sources, statements: &[Node]) -> Option<Diagnostic> {
    let is_set = |statement: &&Node| statement.is(Kind::Definition) && statement.number(Attribute::IsDefault) == 0;
    let mut unused = statements.iter().filter(is_set).map(Node::name).collect_vec();
    unused.retain(|name| !STOPPING_CONSTANTS.contains(&name.as_str()));
    for statement in statements {
        if unused.is_empty() {
            return None;
        }
        for term in statement.descendants(Kind::SymbolicTerm) {
            unused.retain(|name| *name != term.to_string());
        }
    }
    let message = format!("the constant {} is set, but nothing uses it", unused.first()?);
    Some(Diagnostic::whole(sources, Mistake::UnusedConstant, message))
}
