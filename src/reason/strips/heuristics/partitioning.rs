//! Saturated cost partitioning over projections (Seipp, Keller and Helmert, 2020).
//!
//! The projections take turns. Each uses only as much of the actions' costs as its distances need, and leaves the rest
//! to the next, so the sum of their distances is admissible. The best order depends on the state, so several are kept,
//! and the estimate is the highest. Projections and orders are added while the search runs, for states that it meets.

use fixedbitset::FixedBitSet;
use itertools::Itertools;

use super::{
    patterns::Patterns,
    projection::{Position, Projection},
    variables::{Value, Variables},
};
use crate::strips::{
    Limit,
    propositional::{ActionId, Cost, MAX_COST, Mutexes, PropositionalTask, Word},
    search::Monitor,
};

/// The most words in all projections together.
const MAX_SIZE: usize = 20_000_000;
const MAX_ORDERS: usize = 40;
/// The work of the first look for projections. Each later one gets half of all that went before.
const FIRST_SELECTION_WORK: u64 = 3_000_000;
/// What even the smallest projection takes.
const WORK_PER_PATTERN: u64 = 2000;

pub struct Partitionings<'a> {
    mutexes: &'a Mutexes,
    variables: Variables,
    initial: Vec<Value>,
    costs: Vec<Cost>,
    patterns: Patterns,
    /// The patterns that were chosen, or are too large.
    settled: FixedBitSet,
    abstractions: Vec<Abstraction>,
    /// For each action, the sum of what the abstractions would take if each came first.
    demands: Vec<i64>,
    orders: Vec<Order>,
    /// The abstractions that some order has a table for.
    used: Vec<usize>,
    /// Of the state that is being evaluated.
    values: Vec<Value>,
    positions: Vec<Position>,
    selection_work: u64,
    ordering_work: u64,
    /// The steps of all estimates.
    pub lookup_work: u64,
}

struct Abstraction {
    projection: Projection,
    /// Its distances and its saturated costs, if it comes first.
    distances: Vec<Cost>,
    demands: Vec<(ActionId, i32)>,
}

/// The distances of the abstractions in one order, but for those that are all zero.
struct Order {
    tables: Vec<(usize, Vec<Cost>)>,
    /// How often it was the best lately.
    wins: u64,
}

impl<'a> Partitionings<'a> {
    pub fn new(task: &PropositionalTask, mutexes: &'a Mutexes) -> Self {
        let variables = Variables::new(task, mutexes);
        let mut initial = Vec::new();
        variables.read(&task.initial, &mut initial);
        Self {
            mutexes,
            initial,
            costs: task.actions.iter().map(|action| action.cost).collect(),
            patterns: Patterns::new(task, &variables),
            variables,
            settled: FixedBitSet::new(),
            abstractions: Vec::new(),
            demands: vec![0; task.actions.len()],
            orders: Vec::new(),
            used: Vec::new(),
            values: Vec::new(),
            positions: Vec::new(),
            selection_work: 0,
            ordering_work: 0,
            lookup_work: 0,
        }
    }

    /// The steps spent on improving it.
    pub fn work(&self) -> u64 {
        self.selection_work + self.ordering_work
    }

    fn size(&self) -> usize {
        self.abstractions.iter().map(|it| it.projection.size() + 2 * it.demands.len()).sum()
    }

    pub fn bytes(&self) -> usize {
        let tables = self.orders.iter().flat_map(|order| &order.tables);
        4 * (self.size() + tables.map(|(_, table)| table.len()).sum::<usize>())
    }

    pub fn estimate(&mut self, state: &[Word]) -> Option<Cost> {
        self.variables.read(state, &mut self.values);
        self.lookup_work += self.values.len() as u64 + 3 * self.used.len() as u64;
        for &number in &self.used {
            self.positions[number] = match self.abstractions[number].projection.position(&self.values) {
                Position::DEAD_END => return None,
                Position::UNREACHED => return Some(0),
                position => position,
            };
        }
        let (mut best, mut winner) = (0, None);
        for order in &mut self.orders {
            self.lookup_work += order.tables.len() as u64;
            let sum = order.sum(&self.positions);
            if sum > best {
                (best, winner) = (sum, Some(order));
            }
        }
        if let Some(order) = winner {
            order.wins += 1;
        }
        Some(best)
    }

    /// Adds projections if that is due, and an order for `state` if that raises its estimate.
    pub fn improve(&mut self, state: &[Word], monitor: &mut Monitor) -> Result<(), Limit> {
        if self.selection_work <= self.ordering_work && self.size() < MAX_SIZE {
            self.select_projections(FIRST_SELECTION_WORK.max(self.selection_work / 2), monitor)?;
        }
        self.add_order(state);
        Ok(())
    }

    fn add_order(&mut self, state: &[Word]) {
        self.ordering_work += 4 * self.size() as u64 + self.costs.len() as u64 + WORK_PER_PATTERN;
        let Some(before) = self.estimate(state) else { return };
        self.positions = self.abstractions.iter().map(|it| it.projection.position(&self.values)).collect();
        if self.positions.contains(&Position::UNREACHED) {
            return;
        }
        if let Some(refuting) = self.positions.iter().position(|&position| position == Position::DEAD_END) {
            return self.used.push(refuting);
        }
        let mut order = self.saturate(&self.greedy_order());
        if order.sum(&self.positions) > before {
            order.wins = self.orders.iter().map(|order| order.wins).sum::<u64>() / MAX_ORDERS as u64;
            self.keep(order);
        }
    }

    fn keep(&mut self, order: Order) {
        if self.orders.len() == MAX_ORDERS {
            self.orders.sort_by_key(|order| std::cmp::Reverse(order.wins));
            self.orders.pop();
            for order in &mut self.orders {
                order.wins -= order.wins / 8;
            }
        }
        self.orders.push(order);
        let tables = self.orders.iter().flat_map(|order| &order.tables);
        self.used = tables.map(|&(number, _)| number).sorted().dedup().collect();
    }

    /// Goes through the patterns, and chooses those that make something of the costs that the ones before them have
    /// left (Seipp, 2019). Each call starts from the full costs, and passes over the patterns already chosen.
    fn select_projections(&mut self, work: u64, monitor: &mut Monitor) -> Result<(), Limit> {
        let end = self.selection_work + work;
        let mut remaining = self.costs.clone();
        let mut size = self.size();
        for number in 0.. {
            if self.settled.contains(number) {
                continue;
            }
            let Some(pattern) = self.patterns.get(number).filter(|_| self.selection_work < end && size < MAX_SIZE)
            else {
                break;
            };
            monitor.check(4 * size)?;
            self.selection_work += WORK_PER_PATTERN;
            let Some(projection) =
                Projection::new(pattern, &self.variables, &self.initial, self.mutexes, &mut self.selection_work)
            else {
                self.settled.grow_and_insert(number);
                continue;
            };
            let distances = projection.distances(&remaining);
            if distances.iter().any(|&distance| distance > 0)
                || projection.position(&self.initial) == Position::DEAD_END
            {
                subtract(&mut remaining, projection.saturated_costs(&distances));
                size += projection.size();
                self.settled.grow_and_insert(number);
                self.add(projection);
            }
        }
        self.selection_work = self.selection_work.max(end);
        Ok(())
    }

    fn add(&mut self, projection: Projection) {
        let distances = projection.distances(&self.costs);
        let demands = projection.saturated_costs(&distances).filter(|&(_, cost)| cost > 0).collect_vec();
        for &(action, cost) in &demands {
            self.demands[action as usize] += i64::from(cost);
        }
        self.abstractions.push(Abstraction { projection, distances, demands });
        self.positions.push(Position::DEAD_END);
    }

    /// The abstractions by how much they give for this state, against how much they take that others want.
    fn greedy_order(&self) -> Vec<usize> {
        let score = |(abstraction, position): (&Abstraction, &Position)| {
            let contested = abstraction.demands.iter().map(|&(action, cost)| {
                let excess = self.demands[action as usize] - i64::from(self.costs[action as usize]);
                excess.clamp(0, cost.into())
            });
            f64::from(abstraction.distances[position.index()]) / contested.sum::<i64>().max(1) as f64
        };
        let scores = self.abstractions.iter().zip(&self.positions).map(score).collect_vec();
        (0..scores.len()).sorted_by(|&one, &other| scores[other].total_cmp(&scores[one])).collect()
    }

    /// In a first pass each abstraction takes only what it needs for distances up to this state's. A second pass
    /// shares out the rest, for the sake of other states (Seipp and Helmert, 2019).
    fn saturate(&self, order: &[usize]) -> Order {
        let mut remaining = self.costs.clone();
        let mut tables: Vec<Vec<Cost>> = vec![Vec::new(); order.len()];
        for is_first_pass in [true, false] {
            for &number in order {
                let projection = &self.abstractions[number].projection;
                let mut distances = projection.distances(&remaining);
                let most = if is_first_pass { distances[self.positions[number].index()] } else { MAX_COST };
                for distance in &mut distances {
                    *distance = most.min(*distance);
                }
                if distances.iter().any(|&distance| distance > 0) {
                    subtract(&mut remaining, projection.saturated_costs(&distances));
                    for (distance, earlier) in distances.iter_mut().zip(&tables[number]) {
                        *distance = MAX_COST.min(*distance + earlier);
                    }
                    tables[number] = distances;
                }
            }
        }
        Order { tables: tables.into_iter().enumerate().filter(|(_, table)| !table.is_empty()).collect(), wins: 0 }
    }
}

impl Order {
    #[inline]
    fn sum(&self, positions: &[Position]) -> Cost {
        let distances = self.tables.iter().map(|(number, table)| u64::from(table[positions[*number].index()]));
        distances.sum::<u64>().min(MAX_COST.into()) as Cost
    }
}

fn subtract(remaining: &mut [Cost], taken: impl Iterator<Item = (ActionId, i32)>) {
    for (action, cost) in taken {
        let left = &mut remaining[action as usize];
        *left = left.saturating_add_signed(-cost).min(MAX_COST);
    }
}
