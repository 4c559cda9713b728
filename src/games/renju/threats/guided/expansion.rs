//! The moves that each side tries, and how promising each is.

use super::{Child, Guided, Node, NodeId, Numbers, Status, walk::Walk};
use crate::renju::{
    Board, Ply,
    board::Makes,
    point::Points,
    threats::{Demand, demand, hopeless_replies, vcf::short_win, zone},
};

/// A position that the network looks at is charged as so many.
const NETWORK_COST: u64 = 20;
/// A new attack's proof number is e to this power times how far the position's value is below a win.
const DOUBT: f32 = 1.5;
/// That is multiplied by its reluctance: the square root of how much likelier the likeliest move is. Once the
/// attack is tried, its numbers go on being weighted by the reluctance to this power.
const LASTING_RELUCTANCE: f32 = 0.7;
/// Puzzles turn on moves that nobody expects, so no prior counts as less than this.
const LEAST_PRIOR: f32 = 1e-5;
/// A calm move is followed up only if it has this prior.
const CALM_PRIOR: f32 = 0.05;
/// The proof number of a reply to a calm move that is in the way of no three or four.
const IDLE_REPLY: f32 = 0.25;

impl Guided<'_> {
    /// Settles a position in which the attacker is to move, or gives it its first moves.
    pub(super) fn expand_attack(&mut self, node: &mut Node, walk: &mut Walk) {
        let trusted = |point| Child { may_be_calm: true, ..Child::new(Ply::Stone(point), Numbers::ONE) };
        let moves = match demand(walk.board) {
            Demand::Win(point) => return node.status = Status::Won(self.steps.add_fours(&[point])),
            Demand::Lose(_) => return node.status = Status::Escaped,
            Demand::Block(point) => return node.children.push(trusted(point)),
            Demand::Defend(moves) => moves,
            Demand::Nothing => walk.board.empty(),
        };
        if let Some(line) = short_win(walk.board, node.plies, walk.meter) {
            node.status = Status::Won(self.steps.add_fours(&line));
        } else if node.plies < 3 {
            node.status = Status::Escaped;
        } else {
            let killers: Points = walk.killer_keys().filter_map(|key| self.killers.get(&key).copied()).collect();
            node.children.extend(walk.board.allowed(walk.board.mover(), moves & killers).iter().map(trusted));
            node.is_partial = true;
        }
    }

    /// Adds the attacks besides the killers, as the network likes them.
    pub(super) fn complete_attack(&mut self, id: NodeId, walk: &mut Walk) -> Option<()> {
        walk.meter.count_many(NETWORK_COST)?;
        let board = &mut *walk.board;
        let us = board.mover();
        let building = board.threats(us) | board.closed_threes(us);
        let moves = match demand(board) {
            Demand::Defend(moves) => moves,
            _ => board.allowed(us, board.arena(self.network.reach()) | building),
        };
        // A threat to win by fours needs a four to come. If there is none yet, the move itself must prepare one.
        let may_threaten = if board.points_that(us, Makes::Four).is_empty() { building } else { moves };
        self.pass.run(self.network, board, moves);
        let likeliest = self.pass.policy.iter().map(|&(_, prior)| prior).fold(0.0, f32::max);
        let doubt = (DOUBT * (1.0 - self.pass.value())).exp();

        let node = &mut self.nodes[id];
        let killers = node.children.len();
        for &(point, prior) in &self.pass.policy {
            let ply = Ply::Stone(point);
            let may_be_calm = prior >= CALM_PRIOR;
            let reluctance = (likeliest / prior.max(LEAST_PRIOR)).sqrt();
            let weight = reluctance.powf(LASTING_RELUCTANCE);
            if let Some(killer) = node.children[..killers].iter_mut().find(|killer| killer.ply == ply) {
                killer.weight = weight;
            } else if may_be_calm || may_threaten.contains(point) {
                let guess = Numbers::ONE.weighted(doubt * reluctance);
                node.children.push(Child { weight, may_be_calm, ..Child::new(ply, guess) });
            }
        }
        node.is_partial = false;
        Some(())
    }

    /// Settles a position in which the defender is to move, or gives it the moves that could stop the threat.
    pub(super) fn expand_defence(&mut self, node: &mut Node, walk: &mut Walk, may_be_calm: bool) {
        let moves = match demand(walk.board) {
            Demand::Lose(_) => {
                let replies = hopeless_replies(walk.board, &mut self.steps);
                let step = self.steps.add(walk.last_attack(), Vec::new(), replies);
                node.status = if self.steps.plies(step) <= node.plies { Status::Won(step) } else { Status::Escaped };
                return;
            }
            Demand::Win(_) => Points::default(),
            _ if node.plies < 3 => Points::default(),
            Demand::Block(point) => Points::from_iter([point]),
            Demand::Defend(moves) => moves,
            Demand::Nothing => {
                walk.board.pass();
                node.threat = short_win(walk.board, node.plies - 2, walk.meter).unwrap_or_default();
                walk.board.pass();
                if !node.threat.is_empty() {
                    zone::defences(walk.board, &node.threat)
                } else if may_be_calm && self.tries_calm_moves && node.plies >= 5 && !walk.has_pass() {
                    node.is_partial = true;
                    return node.children.push(Child::new(Ply::Pass, Numbers::ONE));
                } else {
                    Points::default()
                }
            }
        };
        node.children = replies(walk.board, moves, 1.0);
        if moves.is_empty() {
            node.status = Status::Escaped;
        }
    }

    /// A pass has lost, so the calm move was a threat after all. Nothing tells which replies matter, so all are tried.
    pub(super) fn complete_defence(&mut self, id: NodeId, walk: &mut Walk) {
        let us = walk.board.mover();
        let legal = walk.board.allowed(us, walk.board.empty());
        let in_the_way = legal & walk.board.threats(us.other());
        let node = &mut self.nodes[id];
        node.children = replies(walk.board, in_the_way, 1.0);
        node.children.extend(replies(walk.board, legal - in_the_way, IDLE_REPLY));
        node.is_partial = false;
    }
}

/// A four mostly only puts the loss off, and is then answered as the others were. So the fours come last.
fn replies(board: &Board, moves: Points, to_win: f32) -> Vec<Child> {
    let fours = board.points_that(board.mover(), Makes::Four);
    let ordered = (moves - fours).iter().chain((moves & fours).iter());
    ordered.map(|point| Child::new(Ply::Stone(point), Numbers { to_win, ..Numbers::ONE })).collect()
}
