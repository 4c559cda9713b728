//! What the page may ask about a game, and the answers.

use std::sync::{Mutex, MutexGuard, PoisonError};

use itertools::Itertools;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::{
    renju::{
        Board, Colour, Defences, Diagram, Engine, Novice, Opened, Ply, REVIEW_BUDGET, Review, Rule, SOLVE_EFFORT,
        Solution, Thought, Transcript,
        view::{self, Marks},
    },
    search::Budget,
    text::InputError,
};

#[derive(Clone, Copy)]
enum Strength {
    /// No search, with this temperature.
    Novice(f32),
    Simulations(u64),
}

/// From the weakest, which is number 1.
const STRENGTHS: [Strength; 5] = [
    Strength::Novice(Novice::BEGINNER),
    Strength::Novice(0.7),
    Strength::Simulations(200),
    Strength::Simulations(HINT_SIMULATIONS),
    Strength::Simulations(60_000),
];
const HINT_SIMULATIONS: u64 = 8000;

#[derive(Deserialize)]
pub struct Question {
    #[serde(flatten)]
    game: Diagram,
    /// For each move, its player's chance, if that is known.
    #[serde(default)]
    chances: Vec<Option<f32>>,
    /// For the engine's move.
    strength: Option<usize>,
}

/// A search that has panicked leaves nothing that the next one relies on.
fn lock(engine: &Mutex<Engine>) -> MutexGuard<'_, Engine> {
    engine.lock().unwrap_or_else(PoisonError::into_inner)
}

fn think(engine: &Mutex<Engine>, board: &Board, strength: Strength) -> Option<Thought> {
    let mut engine = lock(engine);
    match strength {
        _ if board.clone().ending().is_some() => None,
        Strength::Novice(temperature) => Novice::new(engine.network().clone(), temperature).think(board),
        Strength::Simulations(simulations) => {
            // What a hint has found must not make a weak opponent strong.
            if simulations < HINT_SIMULATIONS {
                engine.new_game();
            }
            engine.budget = Budget::Nodes(simulations);
            engine.think(board)
        }
    }
}

impl Question {
    /// The moves, after the engine's if a strength is given, and what to mark on each position.
    pub fn play(mut self, engine: &Mutex<Engine>) -> Result<Value, InputError> {
        let board = self.game.board()?;
        let strength = self.strength.map(|number| STRENGTHS[number.clamp(1, STRENGTHS.len()) - 1]);
        let thought = strength.and_then(|strength| think(engine, &board, strength));
        self.game.moves.extend(thought.iter().map(|thought| Ply::Stone(thought.line[0])));
        let positions = self.game.boards()?.into_iter().map(Marks::new).collect_vec();
        Ok(json!({"moves": self.game.moves, "positions": positions, "thought": thought}))
    }

    pub fn hint(self, engine: &Mutex<Engine>) -> Result<Value, InputError> {
        Ok(json!({"thought": think(engine, &self.game.board()?, Strength::Simulations(HINT_SIMULATIONS))}))
    }

    pub fn solve(self) -> Result<Value, InputError> {
        let board = self.game.board()?;
        let solution = Solution::find(&board, SOLVE_EFFORT);
        let line = solution.proof.as_ref().map(|proof| proof.line()).unwrap_or_default();
        Ok(json!({"sentences": view::solution_sentences(&board, &solution), "line": line}))
    }

    pub fn defend(self) -> Result<Value, InputError> {
        let board = self.game.board()?;
        let defences = Defences::find(&board, SOLVE_EFFORT.finding);
        Ok(json!({"sentences": view::defence_sentences(&board, &defences), "marked": defences.moves().collect_vec()}))
    }

    pub fn review(self, engine: &Mutex<Engine>) -> Result<Value, InputError> {
        // An engine of its own lets the game go on meanwhile.
        let network = lock(engine).network().clone();
        let review = Review::new(&self.game, &mut Engine::new(network, REVIEW_BUDGET), |_| ())?;
        Ok(json!({"summary": view::summary(&review), "review": review}))
    }

    /// A file's name and text. Only SGF can hold stones that were set up, and only a move list the chances.
    pub fn save(self) -> Result<Value, InputError> {
        let result = self.game.board()?.ending().map(|ending| ending.result_for(Colour::Black));
        Ok(match self.game.transcript() {
            Some(game) => {
                json!({"name": "game.txt", "text": Transcript { chances: self.chances, result, ..game }.to_string()})
            }
            None => json!({"name": "position.sgf", "text": self.game.sgf()?}),
        })
    }
}

/// A game from the `bytes` of a file. The `query` has its `name`, the number of the `game`, and the `rule` to assume.
pub fn load(bytes: &[u8], query: &str) -> Result<Value, InputError> {
    let value =
        |wanted: &str| form_urlencoded::parse(query.as_bytes()).find(|(key, _)| key == wanted).unwrap_or_default().1;
    let rule = Rule::named(&value("rule")).unwrap_or_default();
    let mut opened = Opened::sent(bytes, &value("name"), rule, value("game").parse().unwrap_or(1))?;
    // The page can change whose turn it is, so a file need not tell.
    opened.diagram.first = Some(opened.diagram.start().map_or(Colour::Black, |board| board.mover()));
    Ok(json!({"fault": opened.fault.as_ref().map(ToString::to_string), "opened": opened}))
}
