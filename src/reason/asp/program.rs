//! An encoding, parsed and checked, and with the statements that we add to it.

use std::ffi::CStr;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::{
    Diagnostic, Error, Interface, Mistake, Signature, Source,
    clingo::{self, Attribute, Control, Kind, Node, PARSED_TEXT, Report},
    diagnose, errata,
    output::Output,
    recursion,
};

/// A weak constraint, as its author wrote it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct WeakConstraint {
    /// The line that it starts on.
    pub line: usize,
    /// That line.
    pub text: String,
}

/// A term `PAID(Constraint, Weight, Level, Terms)` shows each weak constraint that is violated.
/// clingo's own costs leave out levels without saying which, and name no constraint.
pub const PAID: &CStr = c"_ludologic_paid";

/// The interface makes an error of an unknown predicate. clingo would also warn of an input that has no facts this turn.
pub const NO_UNDEFINED_ATOMS: &CStr = c"--warn=no-atom-undefined";

/// The statements that only say what to print. Ours take their place.
const DISPLAY_ONLY: [Kind; 3] = [Kind::ShowSignature, Kind::ProjectAtom, Kind::ProjectSignature];

/// What a caller needs to know of a program.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Summary {
    pub wanted: Vec<Signature>,
    pub weak_constraints: Vec<WeakConstraint>,
    pub output: Output,
    /// The paths of the files that it includes.
    pub includes: Vec<String>,
    /// The place and the text of a rule that seems to derive ever more atoms.
    pub endless_rule: Option<String>,
}

#[derive(Debug)]
pub struct Program {
    pub source: Source,
    pub summary: Summary,
    /// The statements of the part `base`, with ours about the output in place of those that only say what to print.
    pub rules: Vec<Node>,
    /// The statements that show [`PAID`].
    pub accounting: Vec<Node>,
}

// SAFETY: the nodes' counts of references are not atomic, but no node is shared with another
// program, and they are used only under `clingo::lock`.
unsafe impl Send for Program {}
unsafe impl Sync for Program {}

impl Program {
    /// Reads and checks `source`, and adds what clingo warns of to `warnings`.
    pub fn compile(source: &Source, interface: &Interface, warnings: &mut Vec<Diagnostic>) -> Result<Self, Error> {
        let _clingo = clingo::lock();
        let invalid = |report| Error::Invalid(diagnose::error(source, &report));
        let statements = read(source, warnings).map_err(invalid)?;
        let base = base_part(source, &statements, warnings);
        let output = Output::new(&interface.output, &base);
        let wanted = interface.wanted_inputs(source, &base, output.is_shown_term()).map_err(Error::Invalid)?;

        let (mut rules, mut accounting, mut weak_constraints) = (Vec::new(), Vec::new(), Vec::new());
        let lines = source.text.lines().collect_vec();
        for &statement in &base {
            if statement.is(Kind::Minimize) {
                rules.extend(errata::isolate_level(statement));
                accounting.push(show_payment(statement, weak_constraints.len()));
                let line = statement.location().line;
                weak_constraints.push(WeakConstraint { line, text: written(&lines, statement) });
            } else if statement.is(Kind::ShowTerm) {
                rules.extend(output.rule_for(statement));
            } else if !DISPLAY_ONLY.iter().any(|&kind| statement.is(kind)) {
                rules.push(statement.clone());
            }
        }

        let files = statements.iter().map(|statement| statement.location().file);
        let includes = files.filter(|file| file != PARSED_TEXT).unique().collect();
        let endless_rule = recursion::endless_rule(&base)
            .map(|rule| Diagnostic::at(source, &rule.location(), Mistake::Other, written(&lines, rule)).to_string());
        let (declarations, _) = clingo::parse(&output.statements()).map_err(invalid)?;
        rules.extend(declarations);
        let summary = Summary { wanted, weak_constraints, output, includes, endless_rule };
        Ok(Self { source: source.clone(), summary, rules, accounting })
    }
}

/// The statements of `source`, if it parses and its variables are safe.
fn read(source: &Source, warnings: &mut Vec<Diagnostic>) -> Result<Vec<Node>, Report> {
    let (mut statements, mut reports) = clingo::parse(&source.text)?;
    errata::correct(&source.text, &mut statements);
    let mut control = Control::new(&[NO_UNDEFINED_ATOMS])?;
    control.add(&statements)?;
    control.check_safety()?;
    reports.extend(control.take_warnings());
    warnings.extend(reports.iter().filter_map(|report| diagnose::warning(source, report)));
    Ok(statements)
}

/// The statements that take effect when the part `base` is grounded.
fn base_part<'a>(source: &Source, statements: &'a [Node], warnings: &mut Vec<Diagnostic>) -> Vec<&'a Node> {
    let mut base = Vec::new();
    let mut is_base = true;
    for statement in statements {
        if statement.is(Kind::Program) {
            is_base = statement.name() == "base" && statement.children(Attribute::Parameters).is_empty();
            if !is_base {
                let message = format!("the part `{}` has no effect, since only `base` is grounded", statement.name());
                warnings.push(Diagnostic::at(source, &statement.location(), Mistake::UnusedPart, message));
            }
        } else if is_base || !statement.has(Attribute::Body) {
            // Directives without a body, such as `#const`, hold whatever their part.
            base.push(statement);
        }
    }
    base
}

/// `#show PAID(number, Weight, Level, (Terms)) : body.` for a weak constraint.
fn show_payment(weak: &Node, number: usize) -> Node {
    let arguments = [
        weak.integer(number as i32),
        weak.child(Attribute::Weight),
        weak.child(Attribute::Priority),
        weak.function(c"", &weak.children(Attribute::Terms)),
    ];
    weak.showing(&weak.function(PAID, &arguments))
}

/// The line that `statement` starts on, or clingo's own text for one from an included file.
fn written(lines: &[&str], statement: &Node) -> String {
    let location = statement.location();
    let line = lines.get(location.line.wrapping_sub(1)).filter(|_| location.file == PARSED_TEXT);
    line.map_or_else(|| statement.to_string(), |line| line.trim().into())
}
