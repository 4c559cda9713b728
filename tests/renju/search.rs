//! The network and the engine.

use std::{num::NonZeroUsize, sync::Arc, time::Duration};

use fastrand::Rng;
use itertools::Itertools;
use ludologic::{
    play::{Error, Match, Player, Seat},
    renju::{
        Board, Colour, Conditions, Decision, Ending, Engine, ForcedWin, Game, Network, Novice, Point, Rule, Turn,
        random_opening,
    },
    search::Budget,
};

use crate::{
    RULES, board,
    naive::{Naive, cell},
    play, point, points,
};

const PLENTY: Budget = Budget::Nodes(200_000);

fn engine(simulations: u64) -> Engine {
    Engine::new(Network::shipped(), Budget::Nodes(simulations))
}

#[test]
fn white_wins_by_a_four_that_black_may_not_block_and_black_still_answers() {
    let mut position = board(Rule::Renju, "h8 g6 f6 g5 f7 g4 h7 a1 g2");
    assert!(
        matches!(ForcedWin::find(&position, PLENTY), ForcedWin::Vcf { first_moves, .. } if first_moves.contains(&point("g3")))
    );
    position.play(point("g3")).unwrap();
    let thought = engine(100).think(&position).unwrap();
    position.play(thought.line[0]).unwrap();
    assert_eq!((thought.proven, thought.chance, position.ending()), (true, 0.0, None));
}

#[test]
fn the_network_sees_all_eight_mirror_images_alike() {
    let original = board(Rule::Renju, "h8 i9 j6 g9 j9 j8 b3");
    let policy = engine(0).policy(&original);
    assert!(
        (policy.iter().map(|entry| entry.1).sum::<f32>() - 1.0).abs() < 1e-4
            && policy.iter().any(|entry| entry.1 > 0.1)
    );
    for symmetry in 1..8 {
        let moves = original.moves().iter().map(|point| point.mirrored(symmetry, 15)).collect_vec();
        let mirrored = engine(0).policy(&Board::after(Rule::Renju, 15, &moves).unwrap());
        for &(point, chance) in &policy {
            assert!(
                mirrored.iter().any(|entry| entry.0 == point.mirrored(symmetry, 15) && (entry.1 - chance).abs() < 1e-4)
            );
        }
    }
}

#[test]
fn the_tree_is_kept_between_moves_and_shared_between_threads() {
    let (mut position, mut engine) = (board(Rule::Renju, "h8 i9 h6 j9 k9"), engine(2000));
    engine.threads = NonZeroUsize::new(3).unwrap();
    let first = engine.think(&position).unwrap();
    assert!((1900..=2020).contains(&first.simulations), "{first:?}");
    first.line[..2].iter().for_each(|&point| position.play(point).unwrap());
    engine.budget = Budget::Nodes(10);
    assert!(engine.think(&position).unwrap().candidates[0].1 > 15);
}

#[test]
fn a_claimed_win_is_won_and_no_game_has_a_foul() {
    for seed in 0..18 {
        let (rule, size) = (RULES[seed as usize % 3], [5, 6, 9, 15, 20, 15][seed as usize / 3]);
        let names = [["default", "alpha-beta"], ["blank", "default"]][seed as usize % 2];
        let conditions = Conditions { budget: Budget::Nodes(100), grace: Duration::ZERO };
        let mut players = names.map(|name| conditions.entrant(name).unwrap().player().unwrap());
        let start = random_opening(&Board::new(rule, size).unwrap(), &Network::shipped(), seed);
        let record = play(&start, players.each_mut().map(|player| player.as_mut() as _));
        assert!(
            record.first_forfeit().is_none()
                && !matches!(record.transcript().board().unwrap().ending(), None | Some(Ending::Foul(_)))
        );
        for (ply, thought) in record.plies().enumerate().filter_map(|(ply, (_, thought))| Some((ply, thought?))) {
            let claims_a_win = thought.proven && thought.chance == 1.0 && thought.simulations == 0;
            assert!(
                !claims_a_win || record.winning_colour() == Some(Colour::BOTH[ply % 2]),
                "seed {seed}, move {}",
                ply + 1
            );
        }
    }
}

/// The moves, chances and visits are those that the release of these weights gave.
#[test]
fn weights_of_version_1_play_as_they_did() {
    let network = Arc::new(Network::load("tests/stored/renju-weights-1.json").unwrap());
    let mut engines = [(); 2].map(|()| Engine::new(network.clone(), Budget::Nodes(5000)));
    let mut position = board(Rule::Renju, "h8 i9 j6");
    let expected = [("i7", 0.471, 4556), ("i8", 0.531, 4474), ("j8", 0.466, 8538), ("k7", 0.545, 7609)];
    for (ply, (name, chance, visits)) in expected.into_iter().enumerate() {
        let thought = engines[ply % 2].think(&position).unwrap();
        assert_eq!(thought.line[0], point(name));
        // The platforms' exponentials differ in their last bits.
        assert!(
            (thought.chance - chance).abs() < 0.005 && thought.candidates[0].1.abs_diff(visits) < 50,
            "{thought:?}"
        );
        position.play(point(name)).unwrap();
    }
}

/// Extends its longest row, or cuts the opponent's if that is longer.
fn count_lines(board: &Board, rng: &mut Rng) -> Point {
    let (mut naive, us) = (Naive::new(board), board.mover());
    let legal = points(board.size())
        .filter(|&point| naive.is_empty(cell(point)) && naive.may_play(cell(point), us))
        .collect_vec();
    let worth = |point, colour| {
        naive.runs(cell(point), colour).map(|run| 10_usize.pow(run.min(5) as u32)).iter().sum::<usize>()
    };
    let scored = legal.into_iter().map(|point| (2 * worth(point, us) + worth(point, us.other()), rng.u32(..), point));
    scored.max().unwrap().2
}

struct LineCounter(Rng);

impl Player<Game> for LineCounter {
    fn decide(&mut self, turn: Turn) -> Result<Decision, Error> {
        Ok(Decision::unexplained(count_lines(turn.game, &mut self.0)))
    }
}

#[test]
fn the_beginner_varies_and_a_line_counter_wins_some_games_against_it() {
    let game = |seed: u64| {
        let (mut novice, mut counter) =
            (Novice::new(Network::shipped(), Novice::BEGINNER), LineCounter(Rng::with_seed(0)));
        let mut players: [&mut dyn Player<Game>; 2] = [&mut counter, &mut novice];
        players.rotate_left(seed as usize % 2);
        let seats = players.map(|player| Seat { name: String::new(), player, explain: false });
        let record = Match::start((&board(Rule::Renju, "h8")).into(), seats.into(), seed).unwrap().finish();
        (record.winner() == Some(seed as usize % 2), record.points())
    };
    let games = (0..100).map(game).collect_vec();
    let won = games.iter().filter(|(has_won, _)| *has_won).count();
    assert!((25..=75).contains(&won) && games.iter().map(|(_, moves)| moves).all_unique(), "{won}");
}
