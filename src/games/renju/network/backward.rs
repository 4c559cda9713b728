//! The gradient of the loss, by the chain rule from the last layer to the first.

use multiversion::multiversion;

use super::{
    Aligned, CHANNELS, Features, LINE_CHANNELS, Network, PATTERNS, POLICY_CHANNELS, Pass, Trunk, VALUE_CHANNELS,
    Weights,
    block::{self, Flow, Seen},
    digits,
    forward::SUM_SCALE,
    pattern_pairs,
    vector::{add, add_outer_product, add_pairwise, add_product, add_scaled, gate, relu, transposed},
};
use crate::renju::Point;

/// What the network should have said of a position.
#[derive(Clone, Copy)]
pub struct Target<'a> {
    /// The chances of the moves. Those that are left out have none. If all are, the policy learns nothing.
    pub policy: &'a [(Point, f32)],
    /// The result for the side to move, from -1 to 1.
    pub value: f32,
}

impl Target<'_> {
    #[inline(always)]
    fn chance(self, point: Point) -> f32 {
        self.policy.iter().find(|&&(other, _)| other == point).map_or(0.0, |&(_, chance)| chance)
    }

    /// The cross-entropies of the policy and of the value.
    pub fn losses(self, pass: &Pass) -> [f32; 2] {
        let surprise = |&(point, chance): &(Point, f32)| -self.chance(point) * chance.max(f32::MIN_POSITIVE).ln();
        let soft_plus = pass.log_odds.max(0.0) + (-pass.log_odds.abs()).exp().ln_1p();
        [pass.policy.iter().map(surprise).sum(), soft_plus - pass.log_odds * (self.value + 1.0) / 2.0]
    }
}

/// A network's matrices with a row for each output, for the way back.
struct Transposed {
    policy: [Features; POLICY_CHANNELS],
    policy_pooled: [[f32; 2 * CHANNELS]; POLICY_CHANNELS],
    value: [[f32; 2 * CHANNELS]; VALUE_CHANNELS],
    blocks: Vec<block::Transposed>,
}

impl Transposed {
    fn new(Weights { trunk, blocks }: &Weights) -> Self {
        Self {
            policy: transposed(&trunk.policy),
            policy_pooled: transposed(&trunk.policy_pooled),
            value: transposed(&trunk.value),
            blocks: blocks.iter().map(block::Block::transposed).collect(),
        }
    }
}

/// The slopes of the summed losses of some positions.
pub struct Gradient {
    weights: Weights,
    /// Those of the baked table, which are passed on to its two layers once for all the positions.
    table: Vec<[Aligned; 2]>,
    /// Those of layer 3's sums for one position, point by point.
    third: Vec<Aligned>,
    flow: Flow,
    /// Made for the first position, and kept until the sum is taken.
    transposed: Option<Transposed>,
}

impl Gradient {
    pub fn new(network: &Network) -> Self {
        Self {
            weights: Weights::zeroed(network.blocks()),
            table: vec![[Aligned::ZERO; 2]; PATTERNS],
            third: Vec::new(),
            flow: Flow::default(),
            transposed: None,
        }
    }

    /// Adds the slopes for a position that `network` has just made `pass` of.
    pub fn add(&mut self, network: &Network, pass: &Pass, target: Target) {
        backward(self, &network.weights, pass, target);
    }

    /// The sum of all that was added to `parts`, which are left empty.
    pub fn take(parts: &mut [Self], network: &Network) -> Vec<f32> {
        let mut unbaked = Weights::zeroed(network.blocks());
        unbake(parts, &network.weights.trunk, &mut unbaked.trunk);
        let mut total = unbaked.flat();
        for part in parts {
            for (sum, slope) in total.iter_mut().zip(part.weights.flat()) {
                *sum += slope;
            }
            part.weights = Weights::zeroed(network.blocks());
            part.transposed = None;
        }
        total
    }
}

#[multiversion(targets("x86_64+avx512f", "x86_64+avx2"))]
fn backward(gradient: &mut Gradient, weights: &Weights, pass: &Pass, target: Target) {
    let Gradient { weights: Weights { trunk: slopes, blocks: block_slopes }, table, third, flow, transposed } =
        gradient;
    let transposed = transposed.get_or_insert_with(|| Transposed::new(weights));
    let mut pooled = [0.0; 2 * CHANNELS];
    let head = Head { weights: &weights.trunk, transposed, pass, target };
    third.clear();
    third.resize(pass.points.len(), Aligned::ZERO);
    head.value(slopes, &mut pooled);
    head.policy(slopes, &mut pooled, third);
    convolve_and_pool(&weights.trunk, slopes, pass, pooled, third, &mut flow.slopes);
    for (number, block) in weights.blocks.iter().enumerate().rev() {
        let inputs = pass.before_block(number);
        let seen = Seen { inputs, made: &pass.blocks[number], links: &pass.links, context: pass.context };
        block.backward(&transposed.blocks[number], &mut block_slopes[number], flow, seen);
    }
    embed_lines(slopes, table, pass, &flow.slopes);
}

// The steps are inlined into `backward`, so that they are compiled for the same processors. Each
// undoes the one of its name in the forward pass.

/// What the two heads need, to add to the slopes of their weights and of their inputs.
struct Head<'a> {
    weights: &'a Trunk,
    transposed: &'a Transposed,
    pass: &'a Pass,
    target: Target<'a>,
}

impl Head<'_> {
    #[inline(always)]
    fn value(&self, slopes: &mut Trunk, pooled: &mut [f32; 2 * CHANNELS]) {
        let Self { weights, transposed, pass, target } = *self;
        let error = (pass.value() - target.value) / 2.0;
        let mut hidden = [0.0; VALUE_CHANNELS];
        add_scaled(&mut slopes.value_out, error, &pass.value_hidden);
        add_scaled(&mut hidden, error, &gate(weights.value_out, &pass.value_hidden));
        add(&mut slopes.value_context[pass.context], &hidden);
        add_outer_product(&mut slopes.value, &pass.pooled, &hidden);
        add_product(pooled, &hidden, &transposed.value);
    }

    #[inline(always)]
    fn policy(&self, slopes: &mut Trunk, pooled: &mut [f32; 2 * CHANNELS], third: &mut [Aligned]) {
        let Self { weights, transposed, pass, target } = *self;
        // A recorded move may be one that the search would not consider.
        let taught: f32 = pass.policy.iter().map(|&(point, _)| target.chance(point)).sum();
        if taught == 0.0 {
            return;
        }
        let mut shared = [0.0; POLICY_CHANNELS];
        for (&(point, chance), (place, outputs)) in pass.policy.iter().zip(&pass.policy_hidden) {
            let error = chance - target.chance(point) / taught;
            let mut hidden = [0.0; POLICY_CHANNELS];
            add_scaled(&mut slopes.policy_out, error, outputs);
            add_scaled(&mut hidden, error, &gate(weights.policy_out, outputs));
            add(&mut shared, &hidden);
            add_outer_product(&mut slopes.policy, &pass.third[*place], &hidden);
            add_product(&mut third[*place].0, &hidden, &transposed.policy);
        }
        add(&mut slopes.policy_context[pass.context], &shared);
        add_outer_product(&mut slopes.policy_pooled, &pass.pooled, &shared);
        add_product(pooled, &shared, &transposed.policy_pooled);
    }
}

/// From the slopes of the `pooled` features and of layer 3 to those of its `inputs`.
#[inline(always)]
fn convolve_and_pool(
    weights: &Trunk,
    slopes: &mut Trunk,
    pass: &Pass,
    mut pooled: [f32; 2 * CHANNELS],
    third: &mut [Aligned],
    inputs: &mut Vec<Aligned>,
) {
    let seen = pass.before_block(pass.blocks.len());
    for (place, (&(point, _), outputs)) in pass.points.iter().zip(&pass.third).enumerate() {
        let mut sums = third[place].0;
        for channel in 0..CHANNELS {
            // A maximum's slope goes to the first point that has it.
            let maximum = &mut pooled[CHANNELS + channel];
            let share = if outputs[channel] == pass.pooled[CHANNELS + channel] { *maximum } else { 0.0 };
            *maximum -= share;
            sums[channel] += SUM_SCALE * pooled[channel] + share;
        }
        let sums = gate(sums, outputs);
        let [sides, corners] = pass.places.around(seen, point);
        for (kernel, inputs) in slopes.spread.iter_mut().zip([&seen[place].0, &sides, &corners, &[1.0; CHANNELS]]) {
            add_pairwise(kernel, &sums, inputs);
        }
        third[place].0 = sums;
    }

    // The kernel is symmetric, so going back through it is the same convolution.
    inputs.clear();
    for (&(point, _), own) in pass.points.iter().zip(&*third) {
        let [sides, corners] = pass.places.around(third, point);
        let mut sums = [0.0; CHANNELS];
        for (kernel, outputs) in weights.spread.iter().zip([&own.0, &sides, &corners]) {
            add_pairwise(&mut sums, kernel, outputs);
        }
        inputs.push(Aligned(sums));
    }
}

#[inline(always)]
fn embed_lines(slopes: &mut Trunk, table: &mut [[Aligned; 2]], pass: &Pass, output_slopes: &[Aligned]) {
    for (&(_, patterns), outputs, output_slopes) in itertools::izip!(&pass.points, &pass.embedded, output_slopes) {
        let sums = gate(output_slopes.0, &outputs.0);
        add(&mut slopes.context[pass.context], &sums);
        for (side, patterns) in patterns.into_iter().enumerate() {
            for pattern in patterns {
                add(&mut table[usize::from(pattern)][side].0, &sums);
            }
        }
    }
}

/// Passes the table's slopes on to the two layers that it was baked from.
#[multiversion(targets("x86_64+avx512f", "x86_64+avx2"))]
fn unbake(parts: &mut [Gradient], weights: &Trunk, slopes: &mut Trunk) {
    let mix = weights.mix.each_ref().map(transposed);
    for pair in pattern_pairs() {
        let mut sides = [[0.0; CHANNELS]; 2];
        for part in parts.iter_mut() {
            for pattern in pair {
                let [ours, theirs] = std::mem::replace(&mut part.table[pattern], [Aligned::ZERO; 2]);
                add(&mut sides[0], &ours.0);
                add(&mut sides[1], &theirs.0);
            }
        }
        if sides == [[0.0; CHANNELS]; 2] {
            continue;
        }
        let outputs = [relu(weights.convolve(pair[0])), relu(weights.convolve(pair[1]))];
        let mut hidden = [0.0; LINE_CHANNELS];
        let mut both = outputs[0];
        add(&mut both, &outputs[1]);
        for (side, table_slopes) in sides.iter().enumerate() {
            add_outer_product(&mut slopes.mix[side], &both, table_slopes);
            add_product(&mut hidden, table_slopes, &mix[side]);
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
    use super::{block::Block, *};
    use crate::renju::{Board, Rule, parse_moves};

    /// Where each layer starts among the parameters of a network with so many blocks, and where the last ends.
    fn layer_starts(blocks: usize) -> Vec<usize> {
        macro_rules! starts {
            ($part:ty: $($layer:ident),*) => { [$(std::mem::offset_of!($part, $layer) / size_of::<f32>()),*] };
        }
        let mut starts = starts!(Trunk: line, mix, context, spread).to_vec();
        starts.extend(starts!(Trunk: policy, policy_pooled, policy_context, policy_out));
        starts.extend(starts!(Trunk: value, value_context, value_out));
        let block_start = |block: usize| Weights::TRUNK_PARAMETERS + block * Weights::BLOCK_PARAMETERS;
        for block in 0..blocks {
            starts.extend(starts!(Block: carry, own, received, context).map(|start| block_start(block) + start));
        }
        starts.push(block_start(blocks));
        starts
    }

    /// Each layer is moved along its own gradient and against it, and the loss must change as that says.
    #[test]
    fn the_gradient_agrees_with_finite_differences() {
        let moves = parse_moves("h8 i9 j6 g9 j9 j8 h10 h7 g10 i10 a2").unwrap();
        let board = Board::after(Rule::Renju, 15, &moves).unwrap();
        let with = |parameters: &[f32]| Network::new(Weights::from_flat(parameters).unwrap(), Default::default());
        // New blocks are idle, and some of their slopes would be zero.
        let mut parameters = Network::random(1).grown(2, 1).weights.flat();
        let mut rng = fastrand::Rng::with_seed(1);
        for weight in &mut parameters[Weights::TRUNK_PARAMETERS..] {
            *weight += 0.2 * (rng.f32() - 0.5);
        }
        let network = with(&parameters);
        let policy = [("i8".parse().unwrap(), 0.7), ("f9".parse().unwrap(), 0.3)];
        let target = Target { policy: &policy, value: 0.6 };
        let mut pass = Pass::new();
        let mut gradient = Gradient::new(&network);
        pass.run(&network, &board, board.arena(network.reach()));
        gradient.add(&network, &pass, target);
        let slopes = Gradient::take(&mut [gradient], &network);

        for &[start, end] in layer_starts(2).array_windows() {
            // Longer steps cross the kinks of the rectifiers, and shorter ones drown in rounding.
            const STEP: f32 = 2e-4;
            let length = slopes[start..end].iter().map(|slope| slope * slope).sum::<f32>().sqrt();
            let [lower, higher] = [-STEP, STEP].map(|step| {
                let mut moved = parameters.clone();
                for place in start..end {
                    moved[place] += step * slopes[place] / length;
                }
                pass.run(&with(&moved), &board, board.arena(network.reach()));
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
