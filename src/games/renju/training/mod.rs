//! Training the network on games, and on its own.

mod game;
mod lessons;
mod self_play;
mod tuning;

use std::{
    f32::consts::PI,
    fmt,
    path::{Path, PathBuf},
};

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use self::lessons::{Lesson, Syllabus};
pub use self::{self_play::SelfPlay, tuning::Tuning};
use super::{
    Network, Point, SearchConstants, Transcript,
    network::{Gradient, Pass, Weights},
};
use crate::{
    arena::fingerprint,
    text::{self, InputError},
};

const CHECKPOINT_VERSION: u32 = 2;
const BATCH: usize = 512;
/// A batch is shared out in this many parts whatever the cores, so that the result is the same everywhere.
const PARTS: usize = 2;
/// How fast Adam forgets the slopes, and their squares.
const FORGETTING: (f32, f32) = (0.1, 0.01);
const WEIGHT_DECAY: f32 = 0.02;
/// The rate rises from zero over this many batches, and then falls as a cosine.
const WARM_UP: f32 = 50.0;

/// How to train.
#[derive(Clone, Debug)]
pub struct Training {
    /// The passes over the games.
    pub epochs: usize,
    /// The highest learning rate.
    pub rate: f32,
    /// The seed of the positions' order.
    pub seed: u64,
    /// Where to save the state after each epoch. If it holds one, training goes on from there.
    pub checkpoint: Option<PathBuf>,
}

/// How far a long job has got.
#[derive(Clone, Copy, Debug)]
pub enum Progress<'a> {
    /// So many of so many of these things are done.
    Count(usize, usize, &'static str),
    /// An epoch with this number, from 1, has ended.
    Epoch(usize, &'a Report),
    /// A round of self-play with this number has ended, with these wins, draws and losses for the new
    /// network, and whether that replaces the old.
    Round(usize, [u64; 3], bool),
    /// A shard of self-play has stopped in this round, for want of so many files of the other shards.
    Waiting(usize, usize),
}

/// How a network does on the games of the openings that were held out.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Report {
    /// The positions, not counting those with a forced move or a win by fours.
    pub positions: usize,
    /// The share in which its likeliest move was the one played.
    pub accuracy: f32,
    /// The mean cross-entropy of its policy.
    pub policy_loss: f32,
    /// The same for its value.
    pub value_loss: f32,
}

impl Report {
    fn new(network: &Network, syllabus: &Syllabus) -> Self {
        let mark = |pass: &mut Pass, lesson: &Lesson| {
            syllabus.show(lesson, network, pass);
            let target = syllabus.target(lesson);
            let [policy, value] = target.losses(pass);
            let has_policy = !target.policy.is_empty();
            [f32::from(likeliest(&pass.policy) == likeliest(target.policy)), policy, value, f32::from(has_policy)]
        };
        let marks: Vec<_> = syllabus.lessons(network, true).par_iter().map_init(Pass::new, mark).collect();
        let [hits, policy_loss, value_loss, policies] =
            std::array::from_fn(|column| marks.iter().map(|mark| f64::from(mark[column])).sum::<f64>() as f32);
        Self {
            positions: marks.len(),
            accuracy: hits / policies.max(1.0),
            policy_loss: policy_loss / policies.max(1.0),
            value_loss: value_loss / marks.len().max(1) as f32,
        }
    }
}

fn likeliest(policy: &[(Point, f32)]) -> Option<Point> {
    policy.iter().max_by(|(_, one), (_, other)| one.total_cmp(other)).map(|&(point, _)| point)
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Self { positions: 0, .. } => f.write_str("no opening was held out, so there is no accuracy to report"),
            Self { positions, accuracy, policy_loss, value_loss } => write!(
                f,
                "{:.1}% of {positions} held-out moves predicted; policy loss {policy_loss:.3}, value loss {value_loss:.3}",
                100.0 * accuracy
            ),
        }
    }
}

/// The weights, with the state of the optimiser Adam (Kingma and Ba, 2015).
#[derive(Serialize, Deserialize)]
struct Checkpoint {
    version: u32,
    /// A hash of the games, the options and the first weights.
    job: String,
    epochs_done: usize,
    steps: u32,
    parameters: Vec<f32>,
    /// For each parameter, the running means of its slope and of that squared.
    moments: Vec<[f32; 2]>,
}

impl Checkpoint {
    /// Version 1 differs only in that its network has no blocks.
    fn parse(text: &str) -> Result<Self, InputError> {
        let saved = text::parse_versions(text, "a checkpoint of training", 1..=CHECKPOINT_VERSION)?;
        Ok(Self { version: CHECKPOINT_VERSION, ..saved })
    }

    fn resume(self, path: &Path) -> Result<Self, InputError> {
        text::load(path, |text| {
            let saved: Self = Self::parse(text)?;
            if saved.job != self.job {
                return Err(InputError::new("this checkpoint is of other games or options; remove it to start afresh"));
            }
            let is_whole = saved.moments.len() == self.moments.len()
                && saved.parameters.len() == self.parameters.len()
                && Weights::from_flat(&saved.parameters).is_some();
            is_whole
                .then_some(saved)
                .ok_or_else(|| InputError::new("this checkpoint is damaged; remove it to start afresh"))
        })
    }

    fn network(&self, search: SearchConstants) -> Result<Network, InputError> {
        Weights::from_flat(&self.parameters)
            .map(|weights| Network::new(weights, search))
            .ok_or_else(|| InputError::new("training diverged; lower the rate"))
    }

    fn step(&mut self, slopes: &[f32], rate: f32) {
        self.steps = self.steps.saturating_add(1);
        let rate = rate * (self.steps as f32 / WARM_UP).min(1.0);
        let [first, second] = [FORGETTING.0, FORGETTING.1].map(|share| 1.0 - (1.0 - share).powf(self.steps as f32));
        for (weight, [mean, square], slope) in itertools::izip!(&mut self.parameters, &mut self.moments, slopes) {
            *mean += FORGETTING.0 * (slope - *mean);
            *square += FORGETTING.1 * (slope * slope + 1e-12 - *square);
            *weight -= rate * (*mean / first / ((*square / second).sqrt() + 1e-6) + WEIGHT_DECAY * *weight);
        }
    }
}

impl Training {
    /// The blocks of the network in its checkpoint, if there is one that can be read.
    pub fn blocks_in_checkpoint(&self) -> Option<usize> {
        let saved = text::load(self.checkpoint.as_ref()?, Checkpoint::parse).ok()?;
        Some(saved.network(SearchConstants::default()).ok()?.blocks())
    }

    /// Trains `start` on `games`, but for about one opening in eight.
    ///
    /// # Errors
    ///
    /// Fails if the games have no position to learn from, or if the checkpoint cannot be used or written.
    pub fn run(
        &self,
        start: &Network,
        games: &[Transcript],
        mut tell: impl FnMut(Progress),
    ) -> Result<(Network, Report), InputError> {
        let (syllabus, parameters) = (Syllabus::new(games)?, start.weights().flat());
        let described: String = games.par_iter().map(|game| fingerprint(&game.to_string())).collect();
        let job =
            fingerprint(&format!("{described} {} {} {} {}", start.fingerprint(), self.epochs, self.rate, self.seed));
        let moments = vec![[0.0; 2]; parameters.len()];
        let mut state = Checkpoint { version: CHECKPOINT_VERSION, job, epochs_done: 0, steps: 0, parameters, moments };
        if let Some(path) = self.checkpoint.as_ref().filter(|path| path.exists()) {
            state = state.resume(path)?;
        }

        let (mut network, mut report) = (state.network(*start.search())?, None);
        let mut gradients: Vec<_> = (0..PARTS).map(|_| Gradient::new(start)).collect();
        let mut passes = vec![Pass::new(); PARTS];
        for epoch in state.epochs_done..self.epochs {
            let mut lessons = syllabus.lessons(&network, false);
            if lessons.is_empty() {
                return Err(InputError::new("the games hold no position to learn from"));
            }
            fastrand::Rng::with_seed(crate::search::mix(self.seed) ^ epoch as u64).shuffle(&mut lessons);
            for (number, batch) in lessons.chunks(BATCH).enumerate() {
                (batch.par_chunks(BATCH / PARTS), &mut gradients, &mut passes).into_par_iter().for_each(
                    |(part, gradient, pass)| {
                        for lesson in part {
                            syllabus.show(lesson, &network, pass);
                            gradient.add(&network, pass, syllabus.target(lesson));
                        }
                    },
                );
                let done = (epoch as f32 + (number * BATCH) as f32 / lessons.len() as f32) / self.epochs as f32;
                state.step(&Gradient::take(&mut gradients, &network), self.rate * (1.0 + (PI * done).cos()) / 2.0);
                network = state.network(*start.search())?;
                tell(Progress::Count(epoch * lessons.len() + number * BATCH, self.epochs * lessons.len(), "positions"));
            }
            state.epochs_done = epoch + 1;
            if let Some(path) = &self.checkpoint {
                text::save(path, true, |out| Ok(serde_json::to_writer(out, &state)?))
                    .map_err(|error| InputError::new(error).in_file(path))?;
            }
            tell(Progress::Epoch(epoch + 1, report.insert(Report::new(&network, &syllabus))));
        }
        let report = report.unwrap_or_else(|| Report::new(&network, &syllabus));
        Ok((network, report))
    }
}
