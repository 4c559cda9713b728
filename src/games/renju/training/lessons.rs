//! From games to positions to learn from.
//!
//! Only positions in which the search would ask the network are used. A value's target is not just
//! the game's result, which one late blunder can turn. It is a blend of the values that follow,
//! with the nearest counting most (Sutton's λ-return), and a proven result ends the blend.

use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::{
    renju::{
        Board, Network, Point, Transcript,
        network::{Pass, Target},
        position::{Tactics, tactics},
    },
    search::mix,
    text::InputError,
};

/// What is carried on from later in the game, past the network's own value.
const LAMBDA_UNSEARCHED: f32 = 0.9;
/// The same past a search's value, which deserves more trust.
const LAMBDA_SEARCHED: f32 = 0.8;
/// Games that share so many first moves, up to symmetry, are held out together. Those moves teach nothing.
const OPENING: usize = 3;
/// One opening in this many is held out.
const HELD_OUT: u64 = 8;
/// The same for games with a search's policies. Self-play makes many, so a smaller share measures as well.
const HELD_OUT_SEARCHED: u64 = 32;
/// A position with the same move is learnt at most this often in an epoch, since openings repeat.
const MAX_REPEATS: u8 = 2;

#[derive(Clone, Copy)]
pub struct Lesson {
    game: u32,
    ply: u16,
    value: f32,
    /// The move that was played, as the policy of a game that has none.
    played: Option<[(Point, f32); 1]>,
}

pub struct Syllabus<'a> {
    games: &'a [Transcript],
    /// The empty board of each game, by its rule and size.
    boards: FxHashMap<(usize, usize), Board>,
}

pub fn is_held_out(game: &Transcript) -> bool {
    let hash = |symmetry| {
        game.moves
            .iter()
            .take(OPENING)
            .fold(0, |hash, point| mix(hash ^ point.mirrored(symmetry, game.size).slot() as u64))
    };
    mix((0..8).map(hash).min().unwrap_or(0)).is_multiple_of(if has_policies(game) {
        HELD_OUT_SEARCHED
    } else {
        HELD_OUT
    })
}

fn has_policies(game: &Transcript) -> bool {
    game.policies.iter().any(|policy| !policy.is_empty())
}

impl<'a> Syllabus<'a> {
    pub fn new(games: &'a [Transcript]) -> Result<Self, InputError> {
        games.par_iter().try_for_each(|game| game.board().map(drop))?;
        let kinds = games.iter().unique_by(|game| (game.rule, game.size));
        let boards = kinds
            .map(|game| Ok::<_, InputError>(((game.rule as usize, game.size), Board::new(game.rule, game.size)?)))
            .try_collect()?;
        Ok(Self { games, boards })
    }

    fn board(&self, game: &Transcript, ply: usize) -> Board {
        let mut board = self.boards[&(game.rule as usize, game.size)].clone();
        game.moves[..ply].iter().for_each(|&point| board.push(point));
        board
    }

    /// Runs `network` on a lesson's position.
    pub fn show(&self, lesson: &Lesson, network: &Network, pass: &mut Pass) {
        let mut board = self.board(&self.games[lesson.game as usize], lesson.ply.into());
        let Tactics::Open(moves) = tactics(&mut board, network) else { unreachable!("a lesson's position is open") };
        pass.run(network, &board, moves);
    }

    pub fn target<'b>(&'b self, lesson: &'b Lesson) -> Target<'b> {
        let searched = self.games[lesson.game as usize].policies.get(usize::from(lesson.ply));
        let policy = lesson.played.as_ref().map(|played| &played[..]).or(searched.map(Vec::as_slice));
        Target { policy: policy.unwrap_or_default(), value: lesson.value }
    }

    /// The lessons of the games that are held out, or of the others, with targets by `network`.
    pub fn lessons(&self, network: &Network, held_out: bool) -> Vec<Lesson> {
        let games = self.games.par_iter().enumerate().filter(|(_, game)| is_held_out(game) == held_out);
        let lessons: Vec<_> =
            games.map_init(Pass::new, |pass, (number, _)| self.lessons_of(number, network, pass)).collect();
        let mut repeats = FxHashMap::<u64, u8>::default();
        let is_fresh = |(key, _): &(u64, Lesson)| {
            *repeats.entry(*key).and_modify(|count| *count = count.saturating_add(1)).or_insert(1) <= MAX_REPEATS
        };
        lessons.into_iter().flatten().filter(is_fresh).map(|(_, lesson)| lesson).collect()
    }

    /// Each with a hash of its position and move.
    fn lessons_of(&self, number: usize, network: &Network, pass: &mut Pass) -> Vec<(u64, Lesson)> {
        let game = &self.games[number];
        let (mut board, mut lessons) = (self.board(game, game.moves.len()), Vec::new());
        // The value for whoever is to move.
        let mut later = game
            .result
            .map(|result| f32::from(result as i8) * if game.moves.len().is_multiple_of(2) { 1.0 } else { -1.0 });
        let has_chances = game.chances.iter().any(Option::is_some);
        let has_policies = has_policies(game);
        for ply in (OPENING..game.moves.len()).rev() {
            let key = board.key();
            board.undo();
            later = later.map(|value| -value);
            match tactics(&mut board, network) {
                Tactics::Proven(result, _) => later = Some(f32::from(result as i8)),
                Tactics::Forced(_) => {}
                Tactics::Open(_) => {
                    let searched = game.chances.get(ply).copied().flatten().map(|chance| 2.0 * chance - 1.0);
                    let own = searched.unwrap_or_else(|| {
                        pass.run(network, &board, Default::default());
                        pass.value()
                    });
                    let lambda = match searched {
                        None => LAMBDA_UNSEARCHED,
                        Some(-1.0 | 1.0) => 0.0,
                        Some(_) => LAMBDA_SEARCHED,
                    };
                    let blend = own + lambda * (later.unwrap_or(own) - own);
                    // In a game that has a search's chances, a move without one was played at random,
                    // and what followed says little of the position before it.
                    let is_random = has_chances && searched.is_none();
                    if !is_random {
                        let value = later.filter(|_| searched.is_none()).unwrap_or(blend);
                        let played = (!has_policies).then_some([(game.moves[ply], 1.0)]);
                        lessons.push((key, Lesson { game: number as u32, ply: ply as u16, value, played }));
                    }
                    later = Some(blend);
                }
            }
        }
        lessons
    }
}
