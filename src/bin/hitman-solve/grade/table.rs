//! The marks as a table, with what its columns mean and each failure in full.

use itertools::Itertools;
use ludologic::{
    cli,
    text::{counted, plain},
};

use super::row::Row;

pub struct Column {
    pub heading: &'static str,
    pub meaning: &'static str,
    /// The phase that an agent must have finished on a map, for that map to count in the total.
    phase: u8,
    pub value: fn(&Row) -> Option<i64>,
}

const fn column(heading: &'static str, phase: u8, meaning: &'static str, value: fn(&Row) -> Option<i64>) -> Column {
    Column { heading, meaning, phase, value }
}

pub const COLUMNS: [Column; 11] = [
    column("cells", 1, "the cells of the map", |row| Some(row.cells as i64)),
    column("right", 1, "the cells that the agent named rightly", |row| row.right.map(|it| it as i64)),
    column("false", 1, "the cells that it handed in as known, and got wrong", |row| {
        row.false_certainties.map(|it| it as i64)
    }),
    column(
        "unfounded",
        1,
        "the cells that it handed in as known, though they do not follow from what it was told",
        |row| row.unfounded.map(|it| it as i64),
    ),
    column("phase 1", 1, "its penalties in phase 1", |row| row.phase1_penalties.map(i64::from)),
    column("ours", 1, "our penalties for finding out the whole map", |row| Some(row.our_phase1_penalties.into())),
    column("score", 1, "the course's score: 2 for each right cell, less the penalties", |row| row.phase1_score),
    column("exploring", 1, "our score when we find out the whole map", |row| Some(row.our_phase1_score)),
    column("guessing", 1, "our score when we stop early and guess, which the course's scoring rewards", |row| {
        Some(row.our_guessing_score)
    }),
    column("phase 2", 2, "its penalties in phase 2, if it did the mission", |row| row.phase2_penalties.map(i64::from)),
    column("optimum", 2, "the least penalties that the mission allows", |row| row.phase2_optimum.map(i64::from)),
];

impl Row {
    fn has_finished(&self, phase: u8) -> bool {
        if phase == 1 { self.phase1_score.is_some() } else { self.phase2_penalties.is_some() }
    }

    pub fn note(&self) -> String {
        match (&self.failure, self.phase2_optimum) {
            (Some(failure), _) => format!("failed: {}", plain(failure)),
            (None, None) => "the mission is impossible".into(),
            _ if !self.optimum_proven => "the optimum is unproven".into(),
            _ => String::new(),
        }
    }
}

/// One agent's total in each column, and a note on the maps that count.
pub fn totals(rows: &[Row]) -> (Vec<Option<i64>>, String) {
    let finished = |phase: u8| rows.iter().filter(move |row| row.has_finished(phase));
    let sums = COLUMNS.iter().map(|column| finished(column.phase).map(column.value).sum1().flatten()).collect();
    let [explored, accomplished] = [1, 2].map(|phase| counted(finished(phase).count(), "map", "maps"));
    (sums, format!("phase 1 over {explored}, phase 2 over {accomplished}"))
}

pub fn report(rows: &[Row]) -> String {
    let mut lines = Vec::new();
    for own in rows.chunk_by(|one, other| one.student == other.student) {
        let mut add = |map: &str, values: Vec<Option<i64>>, note: String| {
            let values = values.into_iter().map(|value| value.map_or("-".into(), |value| value.to_string()));
            let names = own[0].student.as_deref().into_iter().chain([map]).map(plain);
            lines.push(names.chain(values).chain([note]).collect_vec());
        };
        for row in own {
            add(&row.map, COLUMNS.iter().map(|column| (column.value)(row)).collect(), row.note());
        }
        let (sums, note) = totals(own);
        add("total", sums, note);
    }
    let student = rows.first().and_then(|row| row.student.as_ref()).map(|_| "student");
    let headings =
        student.into_iter().chain(["map"]).chain(COLUMNS.map(|column| column.heading)).chain([""]).collect_vec();
    let key = COLUMNS.iter().skip(1).map(|column| format!("{:>10}  {}\n", column.heading, column.meaning)).join("");
    format!("{}\n{key}{}", cli::table(&headings, &lines), rows.iter().filter_map(failure).join(""))
}

fn failure(row: &Row) -> Option<String> {
    let (agent, circumstances) = (row.student.as_deref().unwrap_or("The agent"), row.circumstances.as_ref()?);
    let traceback =
        row.traceback.iter().flat_map(|text| text.lines()).map(|line| format!("    {}\n", plain(line))).join("");
    Some(format!("\n{} failed on {} {circumstances}.\n{traceback}", plain(agent), plain(&row.map)))
}
