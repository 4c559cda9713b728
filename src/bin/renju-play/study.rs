//! `solve` and `analyse`.

use anyhow::{Result, ensure};
use itertools::Itertools;
use ludologic::{
    cli,
    renju::{
        Board, Defences, Diagram, Opened, Ply, REVIEW_BUDGET, Review, SOLVE_EFFORT, Solution, parse_moves, parse_plies,
        view,
    },
    text::counted,
};
use serde_json::{Value, json};

use super::args::{AnalyseArgs, SolveArgs};

fn diagram(args: &SolveArgs) -> Result<Diagram> {
    if let Some(file) = &args.file {
        let opened = Opened::load(file, args.game, args.board.overrides())?;
        let is_before_fault = args.after.is_some_and(|moves| moves <= opened.diagram.moves.len());
        return opened.fault.filter(|_| !is_before_fault).map_or(Ok(opened.diagram), |fault| Err(fault.into()));
    }
    let empty = args.board.board()?;
    Ok(Diagram {
        black: parse_moves(&args.black.join(" "))?,
        white: parse_moves(&args.white.join(" "))?,
        moves: parse_plies(&args.moves.join(" "))?,
        ..Diagram::new(empty.rule(), empty.size())
    })
}

/// The position to solve.
fn position(args: &SolveArgs) -> Result<Board> {
    let mut diagram = diagram(args)?;
    if let Some(moves) = args.after {
        let all = counted(diagram.moves.len(), "move", "moves");
        ensure!(moves <= diagram.moves.len(), "--after {moves} is past the end, which comes after {all}");
        diagram.moves.truncate(moves);
    }
    let Some(mover) = args.to_move else { return Ok(diagram.board()?) };
    // Among set-up stones, it tells who starts. After a game's moves, the other side may have to pass.
    let has_stones = !diagram.black.is_empty() || !diagram.white.is_empty();
    if has_stones && (diagram.first.is_none() || diagram.moves.is_empty()) {
        diagram.first = Some(mover);
    } else if diagram.board()?.mover() != mover {
        diagram.moves.push(Ply::Pass);
    }
    Ok(diagram.board()?)
}

pub fn solve(args: &SolveArgs) -> Result<()> {
    let mut board = position(args)?;
    let effort = args.budget.given().map_or(SOLVE_EFFORT, Into::into);
    let forbidden = board.forbidden().iter().map(|(point, kind)| json!({"point": point, "kind": kind})).collect_vec();
    let mut answer = json!({"rule": board.rule(), "to_move": board.mover(), "forbidden": forbidden});
    let text = if args.defend {
        let defences = Defences::find(&board, effort.finding);
        answer["defences"] = json!(defences);
        view::defences(&board, &defences)
    } else {
        let solution = Solution::find(&board, effort);
        answer["win"] = win(&solution);
        if args.proof {
            answer["proof"] = json!(solution.proof);
        }
        view::solution(&board, &solution)
    };
    Ok(if args.json { cli::show_json(&answer) } else { cli::show(text) }?)
}

fn win(solution: &Solution) -> Value {
    let mut win = json!(solution.win);
    if solution.proof.is_some() {
        let shorter = solution.shorter_line();
        win["shortest"] = json!(solution.is_shortest() && shorter.is_none());
        win["at_least"] = json!(solution.at_least);
        if let Some(line) = shorter {
            win["shorter"] = json!(line);
        }
    }
    win
}

pub fn analyse(args: &AnalyseArgs) -> Result<()> {
    args.page.check()?;
    let mut engine = args.engine.engine(args.budget.or(REVIEW_BUDGET))?;
    let Opened { diagram, fault, .. } = Opened::load(&args.file, args.game, args.board.overrides())?;
    if let Some(fault) = fault {
        cli::warn(&[format!("{fault}; the review ends before that move")]);
    }
    let bar = cli::progress(diagram.moves.len() + 1, "positions");
    let review = Review::new(&diagram, &mut engine, |done| bar.set_position(done as u64))
        .map_err(|fault| fault.in_file(&args.file))?;
    drop(bar);
    args.page.write(|| Ok(view::review_page(&review)))?;
    Ok(if args.json { cli::show_json(&review) } else { cli::show(view::review_report(&review)) }?)
}
