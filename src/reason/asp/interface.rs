//! The contract between an encoding and its caller, and the check that the encoding keeps it.

use std::collections::BTreeSet;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::{
    Diagnostic, Mistake, Signature,
    clingo::Node,
    diagnose::nearest,
    source::Sources,
    syntax::{self, Role},
};

/// The contract between an encoding and its caller.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Interface {
    /// The predicates that the caller can supply as facts.
    pub inputs: Vec<Signature>,
    /// The predicate of which an answer must hold exactly one atom.
    pub output: Signature,
}

impl Interface {
    /// The inputs that the `statements` mention and do not derive themselves.
    ///
    /// Any other predicate that they neither derive nor declare is a mistake, which clingo would
    /// take to be false. So is an output that is neither derived nor shown as a term.
    pub(super) fn wanted_inputs(
        &self,
        source: &Sources,
        statements: &[Node],
        output_is_shown_term: bool,
    ) -> Result<Vec<Signature>, Vec<Diagnostic>> {
        let mentions = statements.iter().flat_map(syntax::mentions).collect_vec();
        let with_role = |role| -> BTreeSet<&Signature> {
            mentions.iter().filter(|mention| mention.role == role).map(|mention| &mention.signature).collect()
        };
        let (derived, declared, used) = (with_role(Role::Derives), with_role(Role::Declares), with_role(Role::Uses));
        let known = || self.inputs.iter().chain(derived.iter().copied()).chain(declared.iter().copied());

        let mut faults = Vec::new();
        let unknown = mentions.iter().filter(|mention| !known().contains(&mention.signature));
        for mention in unknown.unique_by(|mention| &mention.signature) {
            let advice = nearest(&mention.signature, known());
            let message = format!("nothing defines or supplies {}{advice}", mention.signature);
            faults.push(Diagnostic::at(source, &mention.location, Mistake::UnknownPredicate, message));
        }
        if !derived.contains(&self.output) && !output_is_shown_term {
            let advice = nearest(&self.output, derived.iter().copied());
            let message = format!("no rule derives {}, which is the answer{advice}", self.output);
            faults.push(Diagnostic::whole(source, Mistake::NoOutput, message));
        }
        if !faults.is_empty() {
            return Err(faults);
        }
        let is_wanted =
            |input: &&Signature| !derived.contains(input) && (used.contains(input) || declared.contains(input));
        Ok(self.inputs.iter().filter(is_wanted).cloned().collect())
    }
}
