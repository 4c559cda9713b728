//! Proofs in plain sentences.

use itertools::Itertools;

use super::{Board, trace::people_heard};
use crate::{
    grid::Cell,
    hitman::{Contents, Explanation, Observation, Premise, Proof, ProofStep, knowledge::Antecedent},
    text::counted,
};

/// One premise as a sentence.
pub fn sentence(premise: &Premise) -> String {
    match *premise {
        Premise::Observed { step, observation } => match observation {
            Observation::Started => "he started on (0,0), so it holds no wall and no guard".into(),
            Observation::Saw(cell, content) => format!("at step {step} he saw that {cell} is {content}"),
            Observation::Heard(cell, people) => format!("at step {step} he heard {} from {cell}", people_heard(people)),
            Observation::Watched(cell, 0) => {
                format!("at step {step} his penalties showed that no guard sees him on {cell}")
            }
            Observation::Watched(cell, guards) => {
                format!(
                    "at step {step} his penalties showed that {} him on {cell}",
                    counted(guards, "guard sees", "guards see")
                )
            }
        },
        Premise::Total { kind, total, seen } => {
            let held = total_of(kind, total);
            let left = total - seen;
            format!("{held} and he had seen {seen}, which leaves {left} for the cells that he had not seen")
        }
    }
}

fn total_of(kind: Contents, total: usize) -> String {
    match kind {
        Contents::GUARD => format!("the map holds {}", counted(total, "guard", "guards")),
        Contents::CIVILIAN => format!("the map holds {}", counted(total, "civilian", "civilians")),
        item => format!("the referee promises that just one cell is {item}"),
    }
}

/// One antecedent of a reason as a sentence.
pub(super) fn antecedent_sentence(antecedent: &Antecedent) -> String {
    match *antecedent {
        Antecedent::Observed { step, observation, ref left } => {
            let observed = sentence(&Premise::Observed { step, observation });
            let count = if left.min == left.max { left.min.to_string() } else { format!("{} or more", left.min) };
            match observation {
                Observation::Heard(..) => format!("{observed}, which leaves {count} for {}", left.cells().join(" ")),
                Observation::Watched(..) => {
                    let tests = |case: &[(Cell, Contents)]| {
                        case.iter().map(|(cell, contents)| format!("{cell} is {contents}")).join(" and ")
                    };
                    let cases = left.cases.iter().map(|case| tests(case)).join("; ");
                    format!("{observed}, which leaves {count} of these to be true: {cases}")
                }
                Observation::Started | Observation::Saw(..) => observed,
            }
        }
        Antecedent::Total { kind, total, found } => {
            let held = total_of(kind, total);
            let left = total.saturating_sub(found);
            format!("{held} and he had found {found}, which leaves {left} for the undetermined cells")
        }
        Antecedent::AllKnown => "he already knew what the map shows of the undetermined cells".into(),
        Antecedent::Known(Some(cell), contents) => format!("he already knew that {cell} is {contents}"),
        Antecedent::Known(None, contents) => format!("he already knew that it is {contents}"),
    }
}

fn reasons(proof: &Proof) -> String {
    proof.premises.iter().map(|premise| format!("  - {}\n", sentence(premise))).join("")
}

fn proof_step(number: usize, ProofStep { premises, facts, conclusions }: &ProofStep) -> String {
    let mut text = format!("{number:3}. {}, because\n", of_cells(conclusions));
    for premise in premises {
        text += &format!("       - {}\n", sentence(premise));
    }
    if !facts.is_empty() {
        text += &format!("       - by the steps above, {}\n", of_cells(facts));
    }
    text
}

/// Cells of which the same is said are named together.
fn of_cells(claims: &[(Cell, Contents)]) -> String {
    let clause = |said: Contents| {
        let cells = claims.iter().filter(|&&(_, contents)| contents == said).map(|(cell, _)| cell).collect_vec();
        format!("{} {} {said}", cells.iter().join(" "), if cells.len() == 1 { "is" } else { "are each" })
    };
    claims.iter().map(|&(_, contents)| contents).unique().map(clause).join("; ")
}

/// What is known of a cell and why; and if it is undetermined, its odds and two maps that both fit.
pub fn explanation(Explanation { step, proof, steps, odds, worlds }: &Explanation) -> String {
    let cell = proof.cell;
    let mut text = match proof.claim {
        Contents::ANY => format!("After step {step}, nothing is known of {cell}.\n"),
        claim => format!("After step {step}, he knows that {cell} is {claim}, because\n{}", reasons(proof)),
    };
    if proof.premises.len() > 1 {
        text += "Without any one of these, it would not follow.\n";
    }
    if !steps.is_empty() {
        text += "\nIn small steps:\n";
        text.extend((1..).zip(steps).map(|(number, step)| proof_step(number, step)));
    }
    if !odds.is_empty() {
        text += "\nIt is undetermined. The estimated odds are\n";
        text.extend(odds.iter().map(|(content, chance)| format!("  {:5.1}%  {content}\n", 100.0 * chance)));
    }
    for world in worlds {
        text += &format!(
            "\nThis map fits all that he has observed, and in it {cell} is {}:\n\n{}",
            world.grid()[cell],
            Board::new(world.grid())
        );
    }
    text
}
