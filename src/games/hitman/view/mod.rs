//! Views of a record as text. They hold ANSI colours, for `anstream` to keep or strip.

mod attempt;
mod board;
mod page;
mod proof;
mod trace;

use anstyle::Style;
use itertools::Itertools;

pub use self::{
    attempt::attempt_page,
    board::Board,
    page::page,
    proof::{explanation, sentence},
    trace::{tell, trace},
};
use super::{
    Action, Contents, Exploration, Map, Mission, Phase, PlanStep, Recollection, Record, Referee, Source, rules::START,
};
use crate::text::{counted, plain};

const HEADING: Style = Style::new().bold();

/// Both phases of a game: the maps with their routes, the scores and the plan.
pub fn report(record: &Record) -> String {
    let grid = record.map.grid();
    let mut text = format!(
        "{HEADING}{}{HEADING:#}: {} of {}, {}, {}\n",
        plain(&record.name),
        counted(grid.height(), "row", "rows"),
        counted(grid.width(), "cell", "cells"),
        counted(record.map.count(Contents::GUARD), "guard", "guards"),
        counted(record.map.count(Contents::CIVILIAN), "civilian", "civilians"),
    );
    text.extend(record.phase1.iter().map(|phase| exploration(&record.map, phase)));
    text.extend(record.phase2.iter().map(|phase| mission(&record.map, phase)));
    text
}

fn exploration(map: &Map, phase: &Exploration) -> String {
    let mut known = Recollection::new(map.grid().width(), map.grid().height());
    for step in &phase.steps {
        known.add(step);
    }
    let board = Board::known(&known)
        .with_guesses(&phase.guesses, &phase.presumed)
        .with_route(phase.steps.iter().map(|step| step.pose));
    let presumed = phase.presumed.len();
    let by = |source| known.sources.values().iter().filter(|&&known| known == Some(source)).count();
    let deduced_about = |contents: Contents| {
        let news = phase.steps.iter().flat_map(|step| &step.deduced);
        news.filter(|deduction| deduction.after.implies(contents) && !deduction.before.implies(contents)).count()
    };
    format!(
        "\n{HEADING}Phase 1: score {}{HEADING:#} ({} of {} cells right, {} penalties in {})\n\n{board}\n{}\n\
         Cells: {} seen, {} deduced, {}{} guessed.\n\
         Before any look he had located {} and ruled people out of {}.\n\
         SAT: {} variables, {} clauses, {}.\n",
        phase.score,
        phase.right,
        map.grid().area(),
        phase.penalties,
        counted(phase.actions.len(), "action", "actions"),
        board::legend(presumed > 0),
        by(Source::Seen),
        by(Source::Deduced),
        if presumed > 0 { format!("{presumed} presumed, ") } else { String::new() },
        phase.guesses.len() - presumed,
        counted(deduced_about(Contents::PERSON), "person", "people"),
        counted(deduced_about(!Contents::PERSON), "cell", "cells"),
        phase.sat.variables,
        phase.sat.clauses,
        counted(phase.sat.solver_calls, "solver call", "solver calls"),
    )
}

fn mission(map: &Map, phase: &Mission) -> String {
    if let Some(why) = phase.impossible {
        return format!("\n{HEADING}Phase 2: impossible{HEADING:#}, since {why}.\n");
    }
    let board = Board::new(map.grid()).with_route([START].into_iter().chain(phase.steps.iter().map(|step| step.pose)));
    let proof =
        if phase.optimal { "optimal" } else { "unproven: the search reached its limit, so a cheaper plan may exist" };
    let penalties = phase.penalties.unwrap_or(0);
    let mut text = format!(
        "\n{HEADING}Phase 2: score -{penalties}{HEADING:#} ({penalties} penalties, {proof})\n\n{board}\n cost  plan\n"
    );
    for leg in phase.steps.chunk_by(|a, b| Action::WALKING.contains(&a.action) && Action::WALKING.contains(&b.action)) {
        text += &format!("{:>5}  {}\n", leg.iter().map(|step| step.cost).sum::<u32>(), describe(leg));
    }
    text
}

/// One walk, or one other action.
fn describe(leg: &[PlanStep]) -> String {
    let last = leg[leg.len() - 1];
    match last.action {
        Action::NeutralizeGuard | Action::NeutralizeCivil => format!("{} at {}", last.action, last.pose.ahead(1)),
        action if !Action::WALKING.contains(&action) => format!("{action} at {}", last.pose.cell),
        action => {
            let moves = leg.iter().filter(|step| step.action == Action::Move).map(|step| step.pose.facing);
            let stretches = moves.dedup_with_count().map(|(cells, facing)| format!("{cells} {facing}"));
            let turn = (action != Action::Move).then(|| format!("face {}", last.pose.facing));
            format!("go to {}: {}", last.pose.cell, stretches.chain(turn).join(", "))
        }
    }
}

/// One picture for each step of the game, to be shown one after another.
pub fn frames(record: &Record) -> impl Iterator<Item = String> {
    let steps = record.phase1.as_ref().map_or(&[][..], |phase| &phase.steps);
    let mut known = Recollection::new(record.map.grid().width(), record.map.grid().height());
    let exploration = steps.iter().enumerate().map(move |(number, step)| {
        known.add(step);
        let board =
            Board::known(&known).with_route(steps[..=number].iter().map(|step| step.pose)).with_hitman(step.pose);
        format!("{HEADING}Phase 1{HEADING:#}, {} penalties\n\n{board}\n{}", step.penalties, tell(steps, number))
    });

    let plan = record.phase2.as_ref().map_or(&[][..], |phase| &phase.steps);
    let mut referee = Referee::new(&record.map, Phase::Mission);
    let mission = plan.iter().enumerate().map_while(move |(number, step)| {
        let cost = referee.act(step.action).ok()?;
        let route = [START].into_iter().chain(plan[..=number].iter().map(|step| step.pose));
        let board = Board::new(referee.world()).with_route(route).with_hitman(referee.pose());
        Some(format!(
            "{HEADING}Phase 2{HEADING:#}, {} penalties\n\n{board}\n{} costs {cost}\n",
            referee.penalties(),
            step.action
        ))
    });
    exploration.chain(mission)
}
