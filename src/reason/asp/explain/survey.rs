//! Constraints that do nothing, and weak constraints that charge less than their author meant.

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::{
    relax::{Relaxed, Test, constrains},
    rewrite::{body, number_of, tuple, variables_of},
};
use crate::asp::{
    Error, Rule, Term,
    clingo::{Attribute, Kind},
    program::Program,
};

/// `VIOLATED(Number, (Weight, Level, Terms), Variables)` for each instance of a weak constraint.
const VIOLATED: &str = "_ludologic_violated";
const CONFLICTS: u64 = 2000;

/// What an encoding's constraints come to with one set of facts.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Survey {
    /// The constraints, hard or weak, that no answer could violate, since they have no instance.
    pub idle: Vec<Rule>,
    /// The weak constraints that one answer violates several times with the same tuple, so that it
    /// pays once. Each comes with the variables in which two such instances differ.
    pub collapsed: Vec<(Rule, Vec<String>)>,
}

impl Program {
    /// Our rules for a survey.
    pub fn weak_instances(&self) -> String {
        let mut rules = String::new();
        for (number, weak) in self.numbered(Kind::Minimize) {
            let (weight, level) = (weak.child(Attribute::Weight), weak.child(Attribute::Priority));
            let (terms, variables) = (tuple(weak.children(Attribute::Terms)), tuple(variables_of(weak)));
            rules += &format!("{VIOLATED}({number},({weight},{level},{terms}),{variables}) :- {}.\n", body(weak));
        }
        rules
    }
}

impl Relaxed<'_> {
    pub fn survey(&mut self) -> Result<Survey, Error> {
        let program = self.program;
        let mut violations = self.atoms(VIOLATED, 3)?;
        violations.retain(|(atom, _)| atom.arguments()[1].arguments()[..2].iter().all(|it| it.number().is_some()));

        let is_plain = |rule: &_| constrains(rule) && rule.child(Attribute::Head).is(Kind::Literal);
        let hard = program
            .numbered(Kind::Rule)
            .filter(|(number, rule)| is_plain(rule) && !self.constraints.contains_key(number));
        let weak = program.numbered(Kind::Minimize);
        let weak = weak.filter(|&(number, _)| violations.iter().all(|(atom, _)| number_of(atom) != number));
        let idle = hard.chain(weak).map(|(_, statement)| program.sources.rule(statement)).collect();

        let enforced = self.constraints.values().chain(self.skippable.values()).copied().collect_vec();
        let violated = self.test(&enforced, Some(CONFLICTS), |model| {
            violations.iter().filter(|&&(_, literal)| model.holds(literal)).map(|(atom, _)| atom).collect_vec()
        })?;
        let Test::Satisfiable(violated) = violated else { return Ok(Survey { idle, collapsed: Vec::new() }) };
        let mut collapsed = Vec::new();
        for (one, other) in violated.into_iter().tuple_windows() {
            let weak = &program.statements[number_of(one)];
            // Whoever gives a tuple a name, as in `[8@2, U, last]`, has thought about it.
            let is_named = weak.children(Attribute::Terms).iter().any(|term| term.is(Kind::SymbolicTerm));
            if one.arguments()[..2] == other.arguments()[..2] && !is_named {
                let values = |atom: &Term| atom.arguments()[2].arguments().to_vec();
                let pairs = variables_of(weak).into_iter().zip(values(one).into_iter().zip(values(other)));
                let differing = pairs.filter(|(_, (first, second))| first != second).map(|(variable, _)| variable);
                collapsed.push((program.sources.rule(weak), differing.collect()));
            }
        }
        Ok(Survey { idle, collapsed: collapsed.into_iter().unique().collect() })
    }
}
