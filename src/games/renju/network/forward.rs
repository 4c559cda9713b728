//! From a board to the chances of its moves and of winning.

use multiversion::multiversion;

use super::{
    Aligned, CHANNELS, Features, Network, PATTERNS, POLICY_CHANNELS, Trunk, VALUE_CHANNELS,
    block::{Activations, Block},
    links::Links,
    places::Places,
    vector::{add, add_pairwise, add_product, dot, relu},
};
use crate::renju::{Board, Point, Rule, point::Points};

/// The sum over the board is scaled by this, to be of about the size of the maximum.
pub const SUM_SCALE: f32 = 1.0 / 32.0;

/// What each layer made of one position. It is kept to be used again.
#[derive(Clone)]
pub struct Pass {
    pub(super) context: usize,
    /// The points that were looked at, each with the patterns of the mover's lines and the opponent's.
    pub(super) points: Vec<(Point, [[u16; 4]; 2])>,
    /// Layer 2, in the order of `points`.
    pub(super) embedded: Vec<Aligned>,
    pub(super) places: Places,
    /// For the mover, and for the opponent.
    pub(super) links: Box<[Links; 2]>,
    /// What each block made of the one before.
    pub(super) blocks: Vec<Activations>,
    /// Layer 3, in the order of `points`.
    pub(super) third: Vec<Features>,
    /// Its scaled sums, then its maxima.
    pub(super) pooled: [f32; 2 * CHANNELS],
    /// For each move, its place in `points` and the policy's hidden layer.
    pub(super) policy_hidden: Vec<(usize, [f32; POLICY_CHANNELS])>,
    pub(super) value_hidden: [f32; VALUE_CHANNELS],
    /// The policy's logits are divided by this.
    pub temperature: f32,
    /// Each move with its chance of being the best.
    pub policy: Vec<(Point, f32)>,
    /// The log-odds that the side to move wins.
    pub log_odds: f32,
}

impl Pass {
    pub fn new() -> Self {
        Self {
            context: 0,
            points: Vec::new(),
            embedded: Vec::new(),
            places: Places::new(),
            links: Box::new([Links::new(), Links::new()]),
            blocks: Vec::new(),
            third: Vec::new(),
            pooled: [0.0; 2 * CHANNELS],
            policy_hidden: Vec::new(),
            value_hidden: [0.0; VALUE_CHANNELS],
            temperature: 1.0,
            policy: Vec::new(),
            log_odds: 0.0,
        }
    }

    /// Judges `board`, and shares out the policy among `moves`.
    pub fn run(&mut self, network: &Network, board: &Board, moves: Points) {
        forward(self, network, board, &moves);
    }

    /// The input of the block with this number, or of layer 3 after the last.
    pub(super) fn before_block(&self, number: usize) -> &[Aligned] {
        number.checked_sub(1).map_or(&self.embedded, |before| &self.blocks[before].outputs)
    }

    /// The expected result for the side to move, from -1 to 1.
    pub fn value(&self) -> f32 {
        (self.log_odds / 2.0).tanh()
    }
}

#[multiversion(targets("x86_64+avx512f+avx512bw+avx512vl+bmi1", "x86_64+avx2+bmi1"))]
fn forward(pass: &mut Pass, network: &Network, board: &Board, moves: &Points) {
    embed_lines(pass, network, board, moves);
    run_blocks(pass, &network.weights.blocks);
    convolve_and_pool(pass, &network.weights.trunk);
    value_head(pass, &network.weights.trunk);
    policy_head(pass, &network.weights.trunk, moves);
}

// The layers are inlined into `forward`, so that they are compiled for the same processors.

/// Layers 1 and 2: looks up the features of the four lines through each point, for both sides.
#[inline(always)]
fn embed_lines(pass: &mut Pass, network: &Network, board: &Board, moves: &Points) {
    let weights = &*network.weights.trunk;
    let us = board.mover();
    pass.points.clear();
    pass.places.clear();
    pass.embedded.clear();
    pass.context = if board.rule() == Rule::Renju { us as usize } else { 2 };
    for point in (board.arena(network.reach()) | *moves).iter() {
        let mut patterns = [board.lines(us, point), board.lines(us.other(), point)];
        let mut sums = weights.context[pass.context];
        for (side, patterns) in patterns.iter_mut().enumerate() {
            for pattern in patterns {
                // The outermost neighbour at each end is dropped.
                *pattern = *pattern / 3 % PATTERNS as u16;
                add(&mut sums, &network.table[usize::from(*pattern)][side].0);
            }
        }
        pass.embedded.push(Aligned(relu(sums)));
        pass.places.set(point, pass.points.len());
        pass.points.push((point, patterns));
    }
}

#[inline(always)]
fn run_blocks(pass: &mut Pass, blocks: &[Block]) {
    if !blocks.is_empty() {
        for (side, links) in pass.links.iter_mut().enumerate() {
            links.find(&pass.points, &pass.places, side);
        }
    }
    pass.blocks.resize_with(blocks.len(), Activations::default);
    let mut features = &pass.embedded;
    for (block, made) in blocks.iter().zip(&mut pass.blocks) {
        block.forward(made, features, &pass.links, pass.context);
        features = &made.outputs;
    }
}

/// Layer 3: mixes each point with its neighbours, and then sums up the whole board.
#[inline(always)]
fn convolve_and_pool(pass: &mut Pass, weights: &Trunk) {
    pass.third.clear();
    let mut total = [0.0; CHANNELS];
    let mut most = [0.0; CHANNELS];
    let inputs = pass.blocks.last().map_or(&pass.embedded, |last| &last.outputs);
    for (&(point, _), own) in pass.points.iter().zip(inputs) {
        let [sides, corners] = pass.places.around(inputs, point);
        let mut sums = weights.spread[3];
        add_pairwise(&mut sums, &weights.spread[0], &own.0);
        add_pairwise(&mut sums, &weights.spread[1], &sides);
        add_pairwise(&mut sums, &weights.spread[2], &corners);
        let features = relu(sums);
        for channel in 0..CHANNELS {
            total[channel] += SUM_SCALE * features[channel];
            most[channel] = if features[channel] > most[channel] { features[channel] } else { most[channel] };
        }
        pass.third.push(features);
    }
    pass.pooled.copy_from_slice([total, most].as_flattened());
}

#[inline(always)]
fn value_head(pass: &mut Pass, weights: &Trunk) {
    let mut sums = weights.value_context[pass.context];
    add_product(&mut sums, &pass.pooled, &weights.value);
    pass.value_hidden = relu(sums);
    pass.log_odds = dot(&pass.value_hidden, &weights.value_out);
}

#[inline(always)]
fn policy_head(pass: &mut Pass, weights: &Trunk, moves: &Points) {
    let mut highest = f32::NEG_INFINITY;
    let mut shared = weights.policy_context[pass.context];
    add_product(&mut shared, &pass.pooled, &weights.policy_pooled);
    pass.policy_hidden.clear();
    pass.policy.clear();
    for (place, &(point, _)) in pass.points.iter().enumerate() {
        if moves.contains(point) {
            let mut sums = shared;
            add_product(&mut sums, &pass.third[place], &weights.policy);
            let hidden = relu(sums);
            let logit = dot(&hidden, &weights.policy_out) / pass.temperature;
            highest = highest.max(logit);
            pass.policy_hidden.push((place, hidden));
            pass.policy.push((point, logit));
        }
    }
    softmax(&mut pass.policy, highest);
}

/// Turns logits into chances. The `highest` is taken off first, so that no power overflows.
#[inline(always)]
fn softmax(policy: &mut [(Point, f32)], highest: f32) {
    for (_, logit) in policy.iter_mut() {
        *logit = (*logit - highest).exp();
    }
    let scale = policy.iter().map(|&(_, chance)| chance).sum::<f32>().recip();
    for (_, chance) in policy {
        *chance *= scale;
    }
}
