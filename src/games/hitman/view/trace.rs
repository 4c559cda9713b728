//! Phase 1 told step by step: each observation, then what newly follows.

use itertools::Itertools;

use crate::{
    hitman::{Deduction, Step, rules::HEARING_CAP},
    text::counted,
};

/// So many cells are named in one line; the rest are counted.
const NAMED_CELLS: usize = 12;

/// Tells the story of `steps`.
pub fn trace(steps: &[Step]) -> String {
    (0..steps.len()).map(|number| tell(steps, number)).join("")
}

/// Tells step `number` of `steps`. Hearing and watchers are left out where a turn only repeats them.
pub fn tell(steps: &[Step], number: usize) -> String {
    let step = &steps[number];
    let action = step.action.map_or("start".into(), |action| action.to_string());
    let mut lines = vec![format!("step {number}: {action}, at {} facing {}", step.pose.cell, step.pose.facing)];
    if !step.saw.is_empty() {
        lines.push(format!(
            "  sees   {}",
            step.saw.iter().map(|(cell, content)| format!("{cell} {content}")).join(", ")
        ));
    }
    let same_place = steps[..number].last().filter(|last| last.pose.cell == step.pose.cell);
    if same_place.is_none() {
        lines.push(format!("  hears  {}", people_heard(step.heard)));
    }
    if let Some(guards) = step.watchers.filter(|_| same_place.is_none_or(|last| last.watchers.is_none())) {
        lines.push(format!(
            "  pays   for {}",
            if guards == 0 { "no watching guard".into() } else { counted(guards, "watching guard", "watching guards") }
        ));
    }
    let groups = step.deduced.iter().into_group_map_by(|deduction| conclusion(deduction));
    for (conclusion, cells) in groups.into_iter().sorted_by_key(|(_, cells)| cells[0].cell) {
        let mut named = cells.iter().take(NAMED_CELLS).map(|deduction| deduction.cell).join(" ");
        if cells.len() > NAMED_CELLS {
            named += &format!(" and {} more", cells.len() - NAMED_CELLS);
        }
        lines.push(format!("  so     {named}: {conclusion}"));
    }
    lines.join("\n") + "\n"
}

pub fn people_heard(count: usize) -> String {
    match count {
        0 => "nobody".into(),
        HEARING_CAP => format!("{HEARING_CAP} people or more"),
        _ => counted(count, "person", "people"),
    }
}

/// The shorter of all that is now known of the cell, and just what is new.
fn conclusion(deduction: &Deduction) -> String {
    let all = deduction.after.to_string();
    let new = (deduction.after | !deduction.before).to_string();
    if deduction.after.single().is_some() || all.len() <= new.len() { all } else { new }
}
