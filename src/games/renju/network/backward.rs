//! The gradient of the loss, by the chain rule from the last layer to the first.

use bytemuck::Zeroable;
use multiversion::multiversion;

use super::{
    Aligned, CHANNELS, Features, LINE_CHANNELS, Network, PATTERNS, POLICY_CHANNELS, Pass, VALUE_CHANNELS, Weights,
    digits,
    forward::{SUM_SCALE, around},
    pattern_pairs,
    vector::{add, add_pairwise, add_scaled, back_product, gate, relu},
};
use crate::renju::{Point, point::SLOTS};

/// What the network should have said of a position.
#[derive(Clone, Copy)]
pub struct Target {
    /// The move that was played, unless that teaches nothing.
    pub point: Option<Point>,
    /// The result for the side to move, from -1 to 1.
    pub value: f32,
}

impl Target {
    /// The cross-entropies of the policy and of the value.
    pub fn losses(self, pass: &Pass) -> [f32; 2] {
        let played = pass.policy.iter().find(|&&(point, _)| Some(point) == self.point);
        let chance = played.map_or(1.0, |&(_, chance)| chance);
        let soft_plus = pass.log_odds.max(0.0) + (-pass.log_odds.abs()).exp().ln_1p();
        [-chance.max(f32::MIN_POSITIVE).ln(), soft_plus - pass.log_odds * (self.value + 1.0) / 2.0]
    }
}

/// The slopes of the summed losses of some positions.
pub struct Gradient {
    weights: Box<Weights>,
    /// Those of the baked table, which are passed on to its two layers once for all the positions.
    table: Vec<[Features; 2]>,
    /// Those of layer 3's sums for one position, by slot.
    third: Box<[Aligned; SLOTS]>,
}

impl Gradient {
    pub fn new() -> Self {
        Self {
            weights: Box::new(Weights::zeroed()),
            table: vec![[[0.0; CHANNELS]; 2]; PATTERNS],
            third: Pass::new().second,
        }
    }

    /// Adds the slopes for a position that `network` has just made `pass` of.
    pub fn add(&mut self, network: &Network, pass: &Pass, target: Target) {
        backward(self, &network.weights, pass, target);
    }

    /// The sum of all that was added to `parts`, which are left empty.
    pub fn take(parts: &mut [Self], network: &Network) -> Weights {
        let mut total = Weights::zeroed();
        for part in parts.iter_mut() {
            for (sum, slope) in total.flat_mut().iter_mut().zip(part.weights.flat_mut()) {
                *sum += std::mem::take(slope);
            }
        }
        unbake(parts, &network.weights, &mut total);
        total
    }
}

#[multiversion(targets("x86_64+avx512f", "x86_64+avx2"))]
fn backward(gradient: &mut Gradient, weights: &Weights, pass: &Pass, target: Target) {
    let Gradient { weights: slopes, table, third } = gradient;
    let mut pooled = [0.0; 2 * CHANNELS];

    // The value head.
    let error = (pass.value() - target.value) / 2.0;
    let mut hidden = [0.0; VALUE_CHANNELS];
    add_scaled(&mut slopes.value_out, error, &pass.value_hidden);
    add_scaled(&mut hidden, error, &gate(weights.value_out, &pass.value_hidden));
    add(&mut slopes.value_context[pass.context], &hidden);
    back_product(&hidden, (&pass.pooled, &mut pooled), (&weights.value, &mut slopes.value));

    // The policy head.
    let mut shared = [0.0; POLICY_CHANNELS];
    let teaches_policy = pass.policy.iter().any(|&(point, _)| Some(point) == target.point);
    for (&(point, chance), (place, outputs)) in pass.policy.iter().zip(&pass.policy_hidden).filter(|_| teaches_policy) {
        let error = chance - f32::from(Some(point) == target.point);
        let mut hidden = [0.0; POLICY_CHANNELS];
        add_scaled(&mut slopes.policy_out, error, outputs);
        add_scaled(&mut hidden, error, &gate(weights.policy_out, outputs));
        add(&mut shared, &hidden);
        back_product(&hidden, (&pass.third[*place], &mut third[point.slot()].0), (&weights.policy, &mut slopes.policy));
    }
    add(&mut slopes.policy_context[pass.context], &shared);
    back_product(&shared, (&pass.pooled, &mut pooled), (&weights.policy_pooled, &mut slopes.policy_pooled));

    // The pooling, and layer 3.
    for (&(point, _), outputs) in pass.points.iter().zip(&pass.third) {
        let mut sums = third[point.slot()].0;
        for channel in 0..CHANNELS {
            // A maximum's slope goes to the first point that has it.
            let maximum = &mut pooled[CHANNELS + channel];
            let share = if outputs[channel] == pass.pooled[CHANNELS + channel] { *maximum } else { 0.0 };
            *maximum -= share;
            sums[channel] += SUM_SCALE * pooled[channel] + share;
        }
        let sums = gate(sums, outputs);
        let [sides, corners] = around(&pass.second, point);
        for (kernel, inputs) in
            slopes.spread.iter_mut().zip([&pass.second[point.slot()].0, &sides, &corners, &[1.0; CHANNELS]])
        {
            add_pairwise(kernel, &sums, inputs);
        }
        third[point.slot()].0 = sums;
    }

    // The kernel is symmetric, so going back through it is the same convolution.
    for &(point, patterns) in &pass.points {
        let [sides, corners] = around(third, point);
        let mut sums = [0.0; CHANNELS];
        for (kernel, outputs) in weights.spread.iter().zip([&third[point.slot()].0, &sides, &corners]) {
            add_pairwise(&mut sums, kernel, outputs);
        }
        let sums = gate(sums, &pass.second[point.slot()].0);
        add(&mut slopes.context[pass.context], &sums);
        for (side, patterns) in patterns.into_iter().enumerate() {
            for pattern in patterns {
                add(&mut table[usize::from(pattern)][side], &sums);
            }
        }
    }
    for (point, _) in &pass.points {
        third[point.slot()].0 = [0.0; CHANNELS];
    }
}

/// Passes the table's slopes on to the two layers that it was baked from.
#[multiversion(targets("x86_64+avx512f", "x86_64+avx2"))]
fn unbake(parts: &mut [Gradient], weights: &Weights, slopes: &mut Weights) {
    for pair in pattern_pairs() {
        let mut sides = [[0.0; CHANNELS]; 2];
        for part in parts.iter_mut() {
            for pattern in pair {
                let [ours, theirs] = std::mem::replace(&mut part.table[pattern], [[0.0; CHANNELS]; 2]);
                add(&mut sides[0], &ours);
                add(&mut sides[1], &theirs);
            }
        }
        let outputs = [relu(weights.convolve(pair[0])), relu(weights.convolve(pair[1]))];
        let mut hidden = [0.0; LINE_CHANNELS];
        let mut both = outputs[0];
        add(&mut both, &outputs[1]);
        for (side, table_slopes) in sides.iter().enumerate() {
            back_product(table_slopes, (&both, &mut hidden), (&weights.mix[side], &mut slopes.mix[side]));
        }
        for (pattern, outputs) in pair.into_iter().zip(&outputs) {
            for (tap, digit) in slopes.line.iter_mut().zip(digits(pattern)) {
                add(&mut tap[digit], &gate(hidden, outputs));
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::renju::{Board, Rule, parse_moves};

    /// Each layer is moved along its own gradient and against it, and the loss must change as that says.
    #[test]
    fn the_gradient_agrees_with_finite_differences() {
        let moves = parse_moves("h8 i9 j6 g9 j9 j8 h10 h7 g10 i10 a2").unwrap();
        let (board, network) = (Board::after(Rule::Renju, 15, &moves).unwrap(), Network::random(1));
        let (target, mut pass) = (Target { point: "i8".parse().ok(), value: 0.6 }, Pass::new());
        let mut gradient = Gradient::new();
        pass.run(&network, &board, board.arena());
        gradient.add(&network, &pass, target);
        let slopes = Gradient::take(&mut [gradient], &network);

        macro_rules! starts {
            ($($layer:ident),*) => { [$(std::mem::offset_of!(Weights, $layer) / 4,)* slopes.flat().len()] };
        }
        let starts = starts!(
            line,
            mix,
            context,
            spread,
            policy,
            policy_pooled,
            policy_context,
            policy_out,
            value,
            value_context,
            value_out
        );
        for &[start, end] in starts.array_windows() {
            // Longer steps cross the kinks of the rectifiers, and shorter ones drown in rounding.
            const STEP: f32 = 2e-4;
            let length = slopes.flat()[start..end].iter().map(|slope| slope * slope).sum::<f32>().sqrt();
            let [lower, higher] = [-STEP, STEP].map(|step| {
                let mut weights = *network.weights;
                (start..end).for_each(|i| weights.flat_mut()[i] += step * slopes.flat()[i] / length);
                pass.run(&Network::new(weights), &board, board.arena());
                target.losses(&pass).iter().sum::<f32>()
            });
            let measured = (higher - lower) / (2.0 * STEP);
            assert!(
                length > 0.01 && (measured / length - 1.0).abs() < 0.03,
                "from {start}: {measured} against {length}"
            );
        }
    }
}
