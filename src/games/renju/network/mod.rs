//! The convolutional policy and value network.
//!
//! | Layer | On each empty point near the stones |
//! |---|---|
//! | 1 | a 1x9 convolution to 64 channels, along each line both ways, for each colour |
//! | 2 | a 1x1 convolution of those to 32 channels, summed |
//! | blocks | each passes messages between points that could be in one five, and mixes them in |
//! | 3 | a 3x3 convolution within each channel |
//! | policy | two 1x1 convolutions, which also see the whole board's sum and maximum |
//! | value | two dense layers on that sum and maximum |
//!
//! A line has only 3^8 patterns, so layers 1 and 2 are baked into a table, and the board keeps each
//! line's index up to date. The idea is from Rapfi (Jin, Duan and Hang, 2025). Every kernel is
//! symmetric, so one position teaches all eight of its mirror images.

mod backward;
mod block;
mod file;
mod forward;
mod links;
mod places;
mod vector;

use std::sync::{Arc, LazyLock};

use bytemuck::{Pod, Zeroable};

pub use self::file::WEIGHTS_VERSION;
pub(super) use self::{
    backward::{Gradient, Target},
    forward::Pass,
};
use self::{
    block::Block,
    vector::{add, add_product, relu},
};
use super::{SearchConstants, board::Reach};
use crate::play::Fingerprint;

/// The most blocks that a network may have.
pub const MAX_BLOCKS: usize = 16;

/// The neighbours on a line that the first layer sees.
const TAPS: usize = 8;
const PATTERNS: usize = 3_usize.pow(TAPS as u32);
const LINE_CHANNELS: usize = 64;
const CHANNELS: usize = 32;
const POLICY_CHANNELS: usize = 16;
const VALUE_CHANNELS: usize = 32;
/// Black under Renju, White under Renju, and either under gomoku.
const CONTEXTS: usize = 3;

type Features = [f32; CHANNELS];

/// The parameters of all layers but the blocks. A matrix has a row for each input.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
struct Trunk {
    /// For each neighbour and what it holds.
    line: [[[f32; LINE_CHANNELS]; 3]; TAPS],
    /// For the mover's lines, and for the opponent's.
    mix: [[Features; LINE_CHANNELS]; 2],
    context: [Features; CONTEXTS],
    /// For the point itself, its sides, its corners, and the bias.
    spread: [Features; 4],
    policy: [[f32; POLICY_CHANNELS]; CHANNELS],
    policy_pooled: [[f32; POLICY_CHANNELS]; 2 * CHANNELS],
    policy_context: [[f32; POLICY_CHANNELS]; CONTEXTS],
    policy_out: [f32; POLICY_CHANNELS],
    value: [[f32; VALUE_CHANNELS]; 2 * CHANNELS],
    value_context: [[f32; VALUE_CHANNELS]; CONTEXTS],
    value_out: [f32; VALUE_CHANNELS],
}

/// All the parameters, or a slope for each.
#[derive(Clone)]
pub(super) struct Weights {
    trunk: Box<Trunk>,
    blocks: Vec<Block>,
}

impl Weights {
    const TRUNK_PARAMETERS: usize = size_of::<Trunk>() / size_of::<f32>();
    const BLOCK_PARAMETERS: usize = size_of::<Block>() / size_of::<f32>();

    fn zeroed(blocks: usize) -> Self {
        Self { trunk: Box::new(Trunk::zeroed()), blocks: vec![Block::zeroed(); blocks] }
    }

    pub fn flat(&self) -> Vec<f32> {
        [bytemuck::cast_slice(std::slice::from_ref(&*self.trunk)), bytemuck::cast_slice(&self.blocks)].concat()
    }

    /// Their number tells how many blocks there are.
    pub fn from_flat(parameters: &[f32]) -> Option<Self> {
        let (trunk, blocks) = parameters.split_at_checked(Self::TRUNK_PARAMETERS)?;
        let blocks = blocks.chunks(Self::BLOCK_PARAMETERS);
        if blocks.len() > MAX_BLOCKS || !parameters.iter().all(|weight| weight.abs() < 1e3) {
            return None;
        }
        Some(Self { trunk: Box::new(read(trunk)?), blocks: blocks.map(read).collect::<Option<_>>()? })
    }
}

fn read<T: Pod>(parameters: &[f32]) -> Option<T> {
    bytemuck::try_pod_read_unaligned(bytemuck::cast_slice(parameters)).ok()
}

impl Trunk {
    /// The first layer's sums for one pattern, before their rectifier.
    #[inline(always)]
    fn convolve(&self, pattern: usize) -> [f32; LINE_CHANNELS] {
        let mut sums = [0.0; LINE_CHANNELS];
        for (tap, digit) in self.line.iter().zip(digits(pattern)) {
            add(&mut sums, &tap[digit]);
        }
        sums
    }
}

#[inline(always)]
fn digits(pattern: usize) -> [usize; TAPS] {
    std::array::from_fn(|tap| pattern / 3_usize.pow(tap as u32) % 3)
}

/// Each pattern that is no greater than its reverse, with that reverse.
fn pattern_pairs() -> impl Iterator<Item = [usize; 2]> {
    let reverse = |pattern| digits(pattern).iter().fold(0, |reversed, digit| 3 * reversed + digit);
    (0..PATTERNS).map(move |pattern| [pattern, reverse(pattern)]).filter(|[pattern, reverse]| pattern <= reverse)
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
struct Aligned(Features);

impl Aligned {
    const ZERO: Self = Self([0.0; CHANNELS]);
}

/// Weights, ready to use.
#[derive(Clone)]
pub struct Network {
    weights: Weights,
    /// What each pattern adds to layer 2, as the mover's line and as the opponent's.
    table: Vec<[Aligned; 2]>,
    search: SearchConstants,
}

#[multiversion::multiversion(targets("x86_64+avx512f", "x86_64+avx2"))]
fn bake(weights: &Trunk) -> Vec<[Aligned; 2]> {
    let mut table = vec![[Aligned::ZERO; 2]; PATTERNS];
    for [pattern, reverse] in pattern_pairs() {
        let mut hidden = relu(weights.convolve(pattern));
        add(&mut hidden, &relu(weights.convolve(reverse)));
        for (features, mix) in table[pattern].iter_mut().zip(&weights.mix) {
            add_product(&mut features.0, &hidden, mix);
        }
        table[reverse] = table[pattern];
    }
    table
}

impl Network {
    pub(super) fn new(weights: Weights, search: SearchConstants) -> Self {
        Self { table: bake(&weights.trunk), weights, search }
    }

    /// The trained network that is built in.
    pub fn shipped() -> Arc<Self> {
        static SHIPPED: LazyLock<Arc<Network>> = LazyLock::new(|| {
            Arc::new(
                Network::parse(include_str!("../../../../weights/renju.json")).expect("the shipped weights are whole"),
            )
        });
        SHIPPED.clone()
    }

    /// A network that knows nothing: all moves are equally likely, and all positions even.
    pub fn blank() -> Self {
        Self::new(Weights::zeroed(0), SearchConstants::default())
    }

    /// An untrained network without blocks, to start training from.
    pub fn random(seed: u64) -> Self {
        let mut weights = Box::new(Trunk::zeroed());
        let mut rng = fastrand::Rng::with_seed(seed);
        let mut fill = |layer: &mut [f32], scale: f32| {
            layer.iter_mut().for_each(|weight| *weight = scale * (2.0 * rng.f32() - 1.0))
        };
        fill(weights.line.as_flattened_mut().as_flattened_mut(), 0.4);
        fill(weights.mix.as_flattened_mut().as_flattened_mut(), 0.03);
        fill(weights.spread[1..3].as_flattened_mut(), 0.1);
        fill(weights.policy.as_flattened_mut(), 0.3);
        fill(weights.policy_pooled.as_flattened_mut(), 0.02);
        fill(&mut weights.policy_out, 0.4);
        fill(weights.value.as_flattened_mut(), 0.1);
        fill(&mut weights.value_out, 0.2);
        (weights.spread[0], weights.context) = ([1.0; CHANNELS], [[0.3; CHANNELS]; CONTEXTS]);
        Self::new(Weights { trunk: weights, blocks: Vec::new() }, SearchConstants::default())
    }

    /// How many blocks it has. More make it stronger for the same simulations, and slower.
    pub fn blocks(&self) -> usize {
        self.weights.blocks.len()
    }

    /// The same network with at least so many `blocks`, up to [`MAX_BLOCKS`]. The new ones pass their inputs on until
    /// they are trained.
    #[must_use]
    pub fn grown(&self, blocks: usize, seed: u64) -> Self {
        let mut rng = fastrand::Rng::with_seed(seed);
        let mut grown = self.clone();
        grown.weights.blocks.resize_with(blocks.clamp(self.blocks(), MAX_BLOCKS), || Block::idle(&mut rng));
        grown
    }

    /// How far from the stones it looks. Blocks are slow, so they are spent on the points that matter.
    pub(super) fn reach(&self) -> Reach {
        if self.blocks() == 0 { Reach::Wide } else { Reach::Close }
    }

    /// The constants that the engine searches with.
    pub fn search(&self) -> &SearchConstants {
        &self.search
    }

    /// The same network with other constants for the search.
    ///
    /// # Errors
    ///
    /// Fails if one is out of its range.
    pub fn searching_with(&self, search: SearchConstants) -> Result<Self, crate::text::InputError> {
        search.check()?;
        Ok(Self { search, ..self.clone() })
    }

    /// A hash of the weights.
    pub fn fingerprint(&self) -> String {
        let mut fingerprint = Fingerprint::default();
        self.identify(&mut fingerprint);
        fingerprint.to_string()
    }

    pub(super) fn identify(&self, fingerprint: &mut Fingerprint) {
        fingerprint.add(format!("{:?}", self.weights.flat()));
        // Stored results and checkpoints name a network of version 1 by its weights alone.
        if self.search != SearchConstants::default() {
            fingerprint.add(format!("{:?}", self.search));
        }
    }

    pub(super) fn weights(&self) -> &Weights {
        &self.weights
    }
}

impl std::fmt::Debug for Network {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "Network({})", self.fingerprint())
    }
}
