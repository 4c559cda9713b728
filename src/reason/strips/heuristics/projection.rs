//! A task seen through a few of its variables, the *pattern*. Every plan is a path here too, so distances here are
//! admissible.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::{
    relaxation::Queue,
    variables::{Value, Variable, Variables},
};
use crate::strips::propositional::{ActionId, Cost, Lists, MAX_COST, Mutexes};

/// The most abstract states of one projection, and the most transitions between them.
const MAX_STATES: usize = 50_000;
const MAX_TRANSITIONS: usize = 400_000;

/// Where a state lies in a projection.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Position(u32);

impl Position {
    /// No plan goes through it.
    pub const DEAD_END: Self = Self(u32::MAX);
    /// The initial state does not lead there, though a mirror image of that may.
    pub const UNREACHED: Self = Self(u32::MAX - 1);

    /// Its place in a table of distances.
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Clone, Copy, Default)]
struct Transition {
    source: u32,
    /// Actions that do the same to the pattern share a label.
    label: u32,
}

pub struct Projection {
    /// Each variable with its weight in the *rank* of an abstract state.
    digits: Vec<(usize, u32)>,
    /// By rank.
    positions: Vec<Position>,
    /// By position.
    incoming: Lists<Transition>,
    goals: Vec<u32>,
    /// The actions of each label. All others leave the pattern alone.
    labels: Lists<ActionId>,
}

impl Projection {
    /// `None` if it would be too large. The steps taken are added to `work`.
    pub fn new(
        pattern: &[usize],
        variables: &Variables,
        initial: &[Value],
        mutexes: &Mutexes,
        work: &mut u64,
    ) -> Option<Self> {
        let parts = pattern.iter().map(|&variable| &variables.all[variable]).collect_vec();
        let mut digits = Vec::new();
        let mut rank_count: usize = 1;
        for (&variable, part) in pattern.iter().zip(&parts) {
            digits.push((variable, rank_count as u32));
            rank_count = Some(rank_count * part.values().len()).filter(|&count| count <= MAX_STATES)?;
        }
        *work += 20 * rank_count as u64 + 20 * parts.iter().map(|part| part.uses.len() as u64).sum::<u64>();
        let (kinds, labels) = label_actions(&parts);
        let moves = |kind: &[usize]| parts.iter().zip(kind).map(|(part, &place)| &part.moves[place]).collect_vec();
        let count = |label| moves(&kinds[label]).iter().map(|moves| moves.len()).product::<usize>();
        *work += 10 * Some((0..kinds.len()).map(count).sum::<usize>()).filter(|&sum| sum <= MAX_TRANSITIONS)? as u64;

        let Ranks { is_possible, is_goal } = classify_ranks(&parts, mutexes);
        let mut transitions = Vec::new();
        for label in 0..kinds.len() {
            visit_product(&moves(&kinds[label]), &digits, (0, 0), &mut |source, target| {
                if is_possible[source as usize] && is_possible[target as usize] {
                    transitions.push((target as usize, Transition { source, label: label as u32 }));
                }
            });
        }

        let mut projection =
            Self { digits, positions: Vec::new(), incoming: Lists::default(), goals: Vec::new(), labels };
        let forwards = transitions.iter().map(|&(target, it)| (it.source as usize, target));
        let is_reached = flood(rank_count, [projection.rank(initial)], forwards.clone());
        transitions.retain(|(_, it)| is_reached[it.source as usize]);
        let goals =
            (0..rank_count).filter(|&rank| is_goal[rank] && is_possible[rank] && is_reached[rank]).collect_vec();
        let is_alive = flood(
            rank_count,
            goals.iter().copied(),
            transitions.iter().map(|&(target, it)| (target, it.source as usize)),
        );

        let mut alive_count = 0;
        for rank in 0..rank_count {
            projection.positions.push(match (is_alive[rank], is_possible[rank] && !is_reached[rank]) {
                (true, _) => Position(alive_count),
                (false, true) => Position::UNREACHED,
                (false, false) => Position::DEAD_END,
            });
            alive_count += u32::from(is_alive[rank]);
        }
        let position = |rank: usize| projection.positions[rank];
        let kept = transitions.iter().filter(|&&(target, _)| is_alive[target]);
        let renumbered = kept.map(|&(target, it)| {
            (position(target).index(), Transition { source: position(it.source as usize).0, ..it })
        });
        projection.incoming = Lists::grouped(alive_count as usize, renumbered);
        projection.goals = goals.iter().map(|&rank| position(rank).0).collect();
        Some(projection)
    }

    #[inline]
    fn rank(&self, values: &[Value]) -> usize {
        self.digits.iter().map(|&(variable, weight)| values[variable] * weight).sum::<u32>() as usize
    }

    #[inline]
    pub fn position(&self, values: &[Value]) -> Position {
        self.positions[self.rank(values)]
    }

    /// About the words of memory that it takes, and the work of finding its distances.
    pub fn size(&self) -> usize {
        self.positions.len() + 2 * self.incoming.size() + 8 * self.incoming.len() + self.labels.size() + 50
    }

    /// The cheapest way to a goal from each position, if actions have these `costs`.
    pub fn distances(&self, costs: &[Cost]) -> Vec<Cost> {
        let cheapest = |label: usize| self.labels[label].iter().map(|&action| costs[action as usize]).min();
        let label_costs = (0..self.labels.len()).filter_map(cheapest).collect_vec();
        let mut distances = vec![MAX_COST; self.incoming.len()];
        let mut queue = Queue::default();
        for &goal in &self.goals {
            distances[goal as usize] = 0;
            queue.push(0, goal);
        }
        while let Some((distance, target)) = queue.pop() {
            if distances[target as usize] < distance {
                continue;
            }
            for &Transition { source, label } in &self.incoming[target as usize] {
                let through = distance + label_costs[label as usize];
                if through < distances[source as usize] {
                    distances[source as usize] = through;
                    queue.push(through, source);
                }
            }
        }
        distances
    }

    /// The least that each action could cost with no change to the `distances`. That is negative for one that only
    /// ever leads away from the goal. An action that is not listed needs 0.
    pub fn saturated_costs(&self, distances: &[Cost]) -> impl Iterator<Item = (ActionId, i32)> {
        let mut needed = vec![-(MAX_COST as i32); self.labels.len()];
        for (target, &after) in distances.iter().enumerate() {
            for &Transition { source, label } in &self.incoming[target] {
                needed[label as usize] = needed[label as usize].max(distances[source as usize] as i32 - after as i32);
            }
        }
        let nonzero = needed.into_iter().enumerate().filter(|&(_, cost)| cost != 0);
        nonzero.flat_map(|(label, cost)| self.labels[label].iter().map(move |&action| (action, cost)))
    }
}

/// Groups the actions that change some of `parts`. Gives each label's place among the moves of each part, and its actions.
fn label_actions(parts: &[&Variable]) -> (Lists<usize>, Lists<ActionId>) {
    let uses =
        parts.iter().enumerate().map(|(part, it)| it.uses.iter().map(move |&(action, moves)| (action, part, moves)));
    let mut labels: FxHashMap<Vec<usize>, Option<usize>> = FxHashMap::default();
    let mut kinds = Lists::default();
    let mut members = Vec::new();
    let mut kind = vec![0; parts.len()];
    for (action, own) in &uses.kmerge().chunk_by(|&(action, ..)| action) {
        kind.fill(0);
        for (_, part, moves) in own {
            kind[part] = moves;
        }
        if !labels.contains_key(&kind) {
            let changes =
                parts.iter().zip(&kind).any(|(part, &moves)| part.moves[moves].iter().any(|(from, to)| from != to));
            labels.insert(kind.clone(), changes.then_some(kinds.len()));
            if changes {
                kinds.push(kind.iter().copied());
            }
        }
        members.extend(labels[&kind].map(|label| (label, action)));
    }
    let labels = Lists::grouped(kinds.len(), members.iter().copied());
    (kinds, labels)
}

/// Shows `visit` the ranks before and after each combination of one move for each variable.
fn visit_product(
    moves: &[&Vec<(Value, Value)>],
    digits: &[(usize, u32)],
    (source, target): (u32, u32),
    visit: &mut impl FnMut(u32, u32),
) {
    let Some((first, rest)) = moves.split_first() else { return visit(source, target) };
    let (_, weight) = digits[0];
    for &(before, after) in *first {
        visit_product(rest, &digits[1..], (source + before * weight, target + after * weight), visit);
    }
}

struct Ranks {
    /// Whether no two of its values exclude each other.
    is_possible: Vec<bool>,
    is_goal: Vec<bool>,
}

fn classify_ranks(parts: &[&Variable], mutexes: &Mutexes) -> Ranks {
    let mut ranks = Ranks { is_possible: vec![true], is_goal: vec![true] };
    for (place, part) in parts.iter().enumerate() {
        let lower = std::mem::replace(&mut ranks, Ranks { is_possible: Vec::new(), is_goal: Vec::new() });
        for value in part.values() {
            let literals = part.literals(value).collect_vec();
            let fitting = |other: &&Variable| other.values().map(|it| other.fits(it, &literals, mutexes)).collect_vec();
            let fits = parts[..place].iter().map(fitting).collect_vec();
            for rank in 0..lower.is_goal.len() {
                let mut rest = rank;
                let is_compatible = fits.iter().all(|fits| {
                    let digit = rest % fits.len();
                    rest /= fits.len();
                    fits[digit]
                });
                ranks.is_possible.push(lower.is_possible[rank] && is_compatible);
                ranks.is_goal.push(lower.is_goal[rank] && part.is_goal[value as usize]);
            }
        }
    }
    ranks
}

/// For each of `count` nodes, whether `edges` lead to it from one of the `starts`.
fn flood(
    count: usize,
    starts: impl IntoIterator<Item = usize>,
    edges: impl Iterator<Item = (usize, usize)> + Clone,
) -> Vec<bool> {
    let successors = Lists::grouped(count, edges);
    let mut is_reached = vec![false; count];
    let mut pending = starts.into_iter().collect_vec();
    while let Some(node) = pending.pop() {
        if !std::mem::replace(&mut is_reached[node], true) {
            pending.extend(successors[node].iter().filter(|&&next| !is_reached[next]));
        }
    }
    is_reached
}
