//! The proof of a forced win: what the attacker plays against each defence.

use indexmap::IndexSet;
use serde::Serialize;

use crate::renju::Point;

/// One move of the attacker, and how the win goes on after each reply.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Step {
    /// The attacker's move.
    pub attack: Point,
    /// If that move is neither a four nor a three, the win by fours that it threatens, where it threatens one.
    pub threat: Vec<Point>,
    /// Each defence, the longest first, with the number of the step that answers it. Any other reply loses to
    /// the `threat`, to a five, or to a four that cannot be stopped.
    pub replies: Vec<(Point, usize)>,
    /// The moves of both sides from here against the longest defence, up to the four that cannot be stopped.
    pub plies: usize,
}

/// A win against every defence. It starts with step 0, and lines that transpose share their steps.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(transparent)]
pub struct Proof {
    /// The steps.
    pub steps: Vec<Step>,
}

impl Proof {
    /// The moves from step `number` on, against the longest defence.
    pub fn line_from(&self, number: usize) -> Vec<Point> {
        line(&self.steps, number)
    }

    /// The win against the longest defence.
    pub fn line(&self) -> Vec<Point> {
        self.line_from(0)
    }
}

fn line(steps: &[Step], first: usize) -> Vec<Point> {
    let mut step = &steps[first];
    let mut line = vec![step.attack];
    while let Some(&(reply, next)) = step.replies.first() {
        step = &steps[next];
        line.extend([reply, step.attack]);
    }
    line
}

/// A step's place in [`Steps`].
pub type StepId = usize;

/// All the steps that searches have proven, of which a proof needs only a part.
#[derive(Default)]
pub struct Steps(Vec<Step>);

impl Steps {
    pub fn plies(&self, id: StepId) -> usize {
        self.0[id].plies
    }

    pub fn attack(&self, id: StepId) -> Point {
        self.0[id].attack
    }

    pub fn add(&mut self, attack: Point, threat: Vec<Point>, mut replies: Vec<(Point, StepId)>) -> StepId {
        replies.sort_by_key(|&(_, next)| std::cmp::Reverse(self.plies(next)));
        let plies = replies.first().map_or(1, |&(_, next)| self.plies(next) + 2);
        self.0.push(Step { attack, threat, replies, plies });
        self.0.len() - 1
    }

    /// Step `id` for a line that comes to the same position by another last move.
    pub fn with_attack(&mut self, id: StepId, attack: Point) -> StepId {
        if self.attack(id) == attack {
            return id;
        }
        self.0.push(Step { attack, ..self.0[id].clone() });
        self.0.len() - 1
    }

    /// The place of the next step that is added.
    pub fn next_id(&self) -> StepId {
        self.0.len()
    }

    /// Drops the steps from `first` on.
    pub fn drop_from(&mut self, first: StepId) {
        self.0.truncate(first);
    }

    /// The moves from step `first` on, against the longest defence.
    pub fn line(&self, first: StepId) -> Vec<Point> {
        line(&self.0, first)
    }

    /// Adds a win by fours, in which each reply is the only one.
    pub fn add_fours(&mut self, line: &[Point]) -> StepId {
        let replies = match line {
            [_, block, rest @ ..] => vec![(*block, self.add_fours(rest))],
            _ => Vec::new(),
        };
        self.add(line[0], Vec::new(), replies)
    }

    /// The proof that starts with step `first`.
    pub fn proof(&self, first: StepId) -> Proof {
        // Breadth first: a step's place in the queue is its number in the proof.
        let mut queue = IndexSet::from([first]);
        let mut steps = Vec::new();
        while let Some(&id) = queue.get_index(steps.len()) {
            let mut step = self.0[id].clone();
            for (_, next) in &mut step.replies {
                *next = queue.insert_full(*next).0;
            }
            steps.push(step);
        }
        Proof { steps }
    }
}
