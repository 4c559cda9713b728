//! A program that is checked against an interface, with the statements that choosing adds to it.

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::{
    Diagnostic, Error, Interface, Mistake, Signature, Source,
    clingo::{self, Kind, Node, PARSED_TEXT},
    costs::show_payment,
    errata,
    output::Output,
    program::Program,
};

/// A weak constraint, as its author wrote it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct WeakConstraint {
    /// The line that it starts on.
    pub line: usize,
    /// That line.
    pub text: String,
}

/// What a caller needs to know of an encoding.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Summary {
    pub wanted: Vec<Signature>,
    pub weak_constraints: Vec<WeakConstraint>,
    pub output: Output,
    /// The paths of the files that it includes.
    pub includes: Vec<String>,
}

#[derive(Debug)]
pub struct Prepared {
    pub program: Program,
    pub summary: Summary,
    /// The statements that decide, less those that only say what to print.
    pub rules: Vec<Node>,
    /// Ours that derive the output's carrier, show it, and tell answers apart by it.
    pub carrying: Vec<Node>,
    /// Those that only an explanation needs: the payments, and what else the encoding shows.
    pub explaining: Vec<Node>,
}

// SAFETY: as for `Program`.
unsafe impl Send for Prepared {}
unsafe impl Sync for Prepared {}

impl Prepared {
    /// Reads and checks `source`, and adds what clingo warns of to `warnings`.
    pub fn new(source: &Source, interface: &Interface, warnings: &mut Vec<Diagnostic>) -> Result<Self, Error> {
        let _clingo = clingo::lock();
        let (program, (output, wanted)) = Program::read(std::slice::from_ref(source), warnings, |program| {
            let output = Output::new(&interface.output, &program.statements);
            let wanted = interface.wanted_inputs(&program.sources, &program.statements, output.is_shown_term())?;
            Ok((output, wanted))
        })?;

        if program.repeated.is_some() {
            let message = "`<incmode>` has no effect here, since only `base` is grounded for a choice";
            warnings.push(Diagnostic::whole(&program.sources, Mistake::UnusedPart, message.into()));
        }

        let (mut rules, mut explaining, mut weak_constraints) = (Vec::new(), Vec::new(), Vec::new());
        let mut carrying = program.parse_ours(&output.statements())?;
        let lines = source.text.lines().collect_vec();
        for statement in &program.statements {
            if statement.is(Kind::Minimize) {
                rules.extend(errata::isolate_level(statement));
                explaining.push(show_payment(statement, weak_constraints.len()));
                let line = statement.location().line;
                weak_constraints.push(WeakConstraint { line, text: written(&lines, statement) });
            } else if statement.is(Kind::ShowTerm) {
                carrying.extend(output.rule_for(statement));
                explaining.push(statement.clone());
            } else if statement.is(Kind::ShowSignature) {
                explaining.push(statement.clone());
            } else if !statement.is(Kind::ProjectAtom) && !statement.is(Kind::ProjectSignature) {
                rules.push(statement.clone());
            }
        }
        let summary = Summary { wanted, weak_constraints, output, includes: program.includes.clone() };
        Ok(Self { program, summary, rules, carrying, explaining })
    }
}

/// The line that `statement` starts on, or clingo's own text for one from an included file.
fn written(lines: &[&str], statement: &Node) -> String {
    let location = statement.location();
    let line = lines.get(location.line.wrapping_sub(1)).filter(|_| location.file == PARSED_TEXT);
    line.map_or_else(|| statement.to_string(), |line| line.trim().into())
}
