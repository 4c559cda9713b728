//! The convolutional policy and value network.
//!
//! | Layer | On each empty point near the stones |
//! |---|---|
//! | 1 | a 1x9 convolution to 64 channels, along each line both ways, for each colour |
//! | 2 | a 1x1 convolution of those to 32 channels, summed |
//! | 3 | a 3x3 convolution within each channel |
//! | policy | two 1x1 convolutions, which also see the whole board's sum and maximum |
//! | value | two dense layers on that sum and maximum |
//!
//! A line has only 3^8 patterns, so layers 1 and 2 are baked into a table, and the board keeps each
//! line's index up to date. The idea is from Rapfi (Jin, Duan and Hang, 2025). Every kernel is
//! symmetric, so one position teaches all eight of its mirror images.

mod backward;
mod forward;
mod vector;

use std::{
    io::{self, Write},
    path::Path,
    sync::{Arc, LazyLock},
};

use bytemuck::{Pod, Zeroable};
use serde::{Deserialize, Serialize};

use self::vector::{add, add_product, relu};
pub(super) use self::{
    backward::{Gradient, Target},
    forward::Pass,
};
use crate::play::Fingerprint;
use crate::text::{self, InputError};

/// The version of the JSON that weights are written as.
pub const WEIGHTS_VERSION: u32 = 1;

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

/// All the parameters. A matrix has a row for each input.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Weights {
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

impl Weights {
    pub fn flat(&self) -> &[f32] {
        bytemuck::cast_slice(std::slice::from_ref(self))
    }

    pub fn flat_mut(&mut self) -> &mut [f32] {
        bytemuck::cast_slice_mut(std::slice::from_mut(self))
    }

    pub fn from_flat(parameters: &[f32]) -> Option<Self> {
        let is_sane = parameters.iter().all(|weight| weight.abs() < 1e3);
        bytemuck::try_pod_read_unaligned(bytemuck::cast_slice(parameters)).ok().filter(|_| is_sane)
    }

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

#[derive(Clone, Copy)]
#[repr(align(64))]
struct Aligned(Features);

/// Weights, ready to use.
#[derive(Clone)]
pub struct Network {
    weights: Box<Weights>,
    /// What each pattern adds to layer 2, as the mover's line and as the opponent's.
    table: Vec<[Aligned; 2]>,
}

#[derive(Serialize, Deserialize)]
struct File {
    version: u32,
    parameters: Vec<f32>,
}

#[multiversion::multiversion(targets("x86_64+avx512f", "x86_64+avx2"))]
fn bake(weights: &Weights) -> Vec<[Aligned; 2]> {
    let mut table = vec![[Aligned([0.0; CHANNELS]); 2]; PATTERNS];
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
    pub(super) fn new(weights: Weights) -> Self {
        Self { table: bake(&weights), weights: Box::new(weights) }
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
        Self::new(Weights::zeroed())
    }

    /// An untrained network, to start training from.
    pub fn random(seed: u64) -> Self {
        let (mut weights, mut rng) = (Weights::zeroed(), fastrand::Rng::with_seed(seed));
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
        Self::new(weights)
    }

    /// Reads weights that [`write`](Self::write) wrote.
    ///
    /// # Errors
    ///
    /// Fails if the file is damaged, or of another version.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, InputError> {
        text::load(path.as_ref(), Self::parse)
    }

    fn parse(text: &str) -> Result<Self, InputError> {
        let file: File = text::parse_versioned(text, "a file of Renju weights", WEIGHTS_VERSION)?;
        let count = size_of::<Weights>() / size_of::<f32>();
        let damaged =
            || InputError::new(format!("the weights are damaged; expected {count} parameters, each under 1000"));
        Weights::from_flat(&file.parameters).map(Self::new).ok_or_else(damaged)
    }

    /// Writes the weights as JSON.
    ///
    /// # Errors
    ///
    /// Fails if `out` does.
    pub fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        serde_json::to_writer(&mut *out, &File { version: WEIGHTS_VERSION, parameters: self.weights.flat().to_vec() })?;
        writeln!(out)
    }

    /// A hash of the weights.
    pub fn fingerprint(&self) -> String {
        let mut fingerprint = Fingerprint::default();
        self.identify(&mut fingerprint);
        fingerprint.to_string()
    }

    pub(super) fn identify(&self, fingerprint: &mut Fingerprint) {
        fingerprint.add(format!("{:?}", self.weights.flat()));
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
