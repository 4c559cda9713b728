//! The solver's answers in words.

use itertools::Itertools;

use super::draw;
use crate::{
    renju::{Board, Defences, ForcedWin, Point, Proof, Solution},
    text::counted,
};

/// The most defences that are shown with their lines.
const DEFENCES_SHOWN: usize = 10;

fn listed(points: &[Point]) -> String {
    points.iter().join(" ")
}

/// A `board` with its forbidden points, and then the `sentences` about it.
fn with_board(board: &Board, sentences: &[String]) -> String {
    let forbidden = board.clone().forbidden().iter().map(|(point, foul)| format!("{point} ({foul})")).join(", ");
    let forbidden = if forbidden.is_empty() { "nothing" } else { &forbidden };
    format!("{}\nForbidden to Black: {forbidden}\n{}\n", draw(board), sentences.join("\n"))
}

/// The forbidden points of `board`, and its forced win with the reasons.
pub fn solution(board: &Board, solution: &Solution) -> String {
    with_board(board, &solution_sentences(board, solution))
}

/// The forbidden points of `board`, and the moves that defend there.
pub fn defences(board: &Board, defences: &Defences) -> String {
    with_board(board, &defence_sentences(board, defences))
}

pub fn solution_sentences(board: &Board, solution: &Solution) -> Vec<String> {
    if let Some(ending) = board.clone().ending() {
        return vec![format!("The game is over. {ending}.")];
    }
    let (mover, line) = (board.mover(), listed(solution.win.line()));
    let mut sentences = match &solution.win {
        ForcedWin::Five { .. } => return vec![format!("{mover} makes five at {line}.")],
        ForcedWin::Vcf { fours, first_moves, .. } => vec![
            format!("{mover} wins by {} (VCF): {line}", counted(fours, "four", "fours")),
            format!("Moves that start a win by fours: {}", listed(first_moves)),
        ],
        ForcedWin::Vct { .. } => vec![format!("{mover} has no win by fours, but wins by threats (VCT): {line}")],
        ForcedWin::None => {
            vec![format!("{mover} is to move, and has no win by fours and threes. None with quiet threats was found.")]
        }
        ForcedWin::NoVcf => {
            vec![format!("{mover} is to move, and has no win by fours. None by threats was found within the limit.")]
        }
        ForcedWin::Unknown => vec![format!("{mover} is to move. No win was found or ruled out within the limit.")],
    };
    let Some(proof) = &solution.proof else { return sentences };
    if let Some(shorter) = solution.shorter_line() {
        sentences.push(format!("Threats win sooner: {}", listed(&shorter)));
    }
    let moves = |plies: usize| counted(plies.div_ceil(2), "move", "moves");
    let length = format!("{mover} needs {} up to a four that cannot be stopped", moves(proof.steps[0].plies));
    sentences.push(if solution.is_shortest() {
        format!("{length}. This is proven the shortest win.")
    } else {
        format!("{length}. This is not proven the shortest win: one of {} was not ruled out.", moves(solution.at_least))
    });
    sentences.extend(reasons(board, proof));
    sentences
}

/// Why the first move wins, unless it leaves only one reply.
fn reasons(board: &Board, proof: &Proof) -> Vec<String> {
    let first = &proof.steps[0];
    let mut sentences = Vec::new();
    if !first.threat.is_empty() {
        sentences.push(format!(
            "{} is a quiet move that threatens to win by fours: {}",
            first.attack,
            listed(&first.threat)
        ));
    }
    if first.replies.len() > 1 {
        sentences.push(format!("Each reply to {} loses:", first.attack));
        let mut after = board.clone();
        after.push(first.attack);
        let is_every_reply = after.allowed(after.mover(), after.empty()).iter().count() == first.replies.len();
        let answers = first.replies.iter().map(|&(reply, next)| (reply, proof.line_from(next)));
        sentences.extend(refutations(answers));
        if !is_every_reply || sentences.len() > DEFENCES_SHOWN {
            sentences.push("  and so does any other move, no later".into());
        }
    }
    sentences
}

/// Moves that lose to the same line share a row.
fn refutations(answers: impl Iterator<Item = (Point, Vec<Point>)>) -> Vec<String> {
    let mut rows = indexmap::IndexMap::<_, Vec<_>>::new();
    for (reply, line) in answers {
        rows.entry(line).or_default().push(reply);
    }
    let row = |(line, replies): (&Vec<Point>, &Vec<Point>)| match replies.len() {
        ..=DEFENCES_SHOWN => format!("  {} to {}", replies.iter().format(", "), listed(line)),
        count => format!("  {} and {} more to {}", replies[0], count - 1, listed(line)),
    };
    rows.iter().take(DEFENCES_SHOWN).map(row).collect()
}

pub fn defence_sentences(board: &Board, defences: &Defences) -> Vec<String> {
    let (mover, attacker) = (board.mover(), board.mover().other());
    if let Some(ending) = board.clone().ending() {
        return vec![format!("The game is over. {ending}.")];
    } else if defences.threat.is_empty() {
        return vec![format!("{mover} is to move. Even after a pass, no forced win for {attacker} was found.")];
    }
    let mut sentences =
        vec![format!("{mover} is to move, and {attacker} threatens to win: {}", listed(&defences.threat))];
    if !defences.hold.is_empty() {
        sentences.push(format!("These moves defend: {}", listed(&defences.hold)));
    }
    if !defences.open.is_empty() {
        sentences.push(format!("Against these, no win was found within the limit: {}", listed(&defences.open)));
    }
    if !defences.lose.is_empty() {
        let which = if defences.moves().next().is_some() { "Every other move loses" } else { "No move defends" };
        sentences.push(format!("{which}. These resist longest, and lose:"));
        sentences.extend(refutations(defences.lose.iter().cloned()).into_iter().take(DEFENCES_SHOWN / 2));
    }
    sentences
}
