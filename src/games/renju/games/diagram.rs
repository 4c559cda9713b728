//! A position as a book prints it: any stones of each colour, and then perhaps some moves and passes.

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::{MAX_MOVES, Transcript};
use crate::{
    renju::{Board, Colour, Ply, Point, Rule},
    text::InputError,
};

/// Stones that were set up, and the moves that followed. A whole game is one with no stones set up.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Diagram {
    /// The rule.
    pub rule: Rule,
    /// The columns and rows.
    pub size: usize,
    /// Black's stones, in any order.
    #[serde(default)]
    pub black: Vec<Point>,
    /// White's.
    #[serde(default)]
    pub white: Vec<Point>,
    /// Whose turn it is among those stones. If that is not said, it is told from their numbers.
    pub first: Option<Colour>,
    /// The turns from there on.
    #[serde(default)]
    pub moves: Vec<Ply>,
}

impl Diagram {
    /// An empty board.
    pub fn new(rule: Rule, size: usize) -> Self {
        Self { rule, size, black: Vec::new(), white: Vec::new(), first: None, moves: Vec::new() }
    }

    /// The position of the stones that were set up.
    ///
    /// # Errors
    ///
    /// Fails if a stone is off the board or on another, or if it cannot be told whose turn it is.
    pub fn start(&self) -> Result<Board, InputError> {
        let (black, white) = (self.black.len(), self.white.len());
        let by_numbers = black.checked_sub(white).and_then(|lead| Colour::BOTH.get(lead).copied());
        let first = self.first.or(by_numbers).ok_or_else(|| {
            InputError::new(format!(
                "the stones, {black} black and {white} white, do not tell whose turn it is; say that with --to-move"
            ))
        })?;
        let stones = [(&self.black, Colour::Black), (&self.white, Colour::White)];
        let stones = stones.into_iter().flat_map(|(points, colour)| points.iter().map(move |&point| (point, colour)));
        Board::set_up(self.rule, self.size, stones, first)
    }

    /// The position at the start, and after each turn.
    ///
    /// # Errors
    ///
    /// As [`start`](Self::start), and if a move is illegal.
    pub fn boards(&self) -> Result<Vec<Board>, InputError> {
        if self.moves.len() > MAX_MOVES {
            return Err(super::too_many_moves());
        }
        let mut boards = vec![self.start()?];
        for (number, &ply) in self.moves.iter().enumerate() {
            let mut board = boards[number].clone();
            board.take_turn(ply, number + 1)?;
            boards.push(board);
        }
        Ok(boards)
    }

    /// The position at the end.
    ///
    /// # Errors
    ///
    /// As [`boards`](Self::boards).
    pub fn board(&self) -> Result<Board, InputError> {
        Ok(self.boards()?.pop().expect("there is a start"))
    }

    /// Drops the first illegal move and all after it, and returns what was wrong with it.
    pub(in crate::games::renju) fn keep_legal_moves(&mut self) -> Option<InputError> {
        let mut board = self.start().ok()?;
        let mut turns = self.moves.iter().enumerate();
        let (legal, fault) = turns.find_map(|(legal, &ply)| Some((legal, board.take_turn(ply, legal + 1).err()?)))?;
        self.moves.truncate(legal);
        Some(fault)
    }

    /// The same as a game, if it starts from the empty board with Black, and has no pass.
    pub fn transcript(&self) -> Option<Transcript> {
        let is_from_the_start = self.black.is_empty() && self.white.is_empty() && self.first != Some(Colour::White);
        let moves = self.moves.iter().map(|ply| ply.point()).collect::<Option<_>>().filter(|_| is_from_the_start)?;
        Some(Transcript { moves, ..Transcript::new(self.rule, self.size) })
    }

    /// It in the Smart Game Format.
    ///
    /// # Errors
    ///
    /// As [`boards`](Self::boards).
    pub fn sgf(&self) -> Result<String, InputError> {
        let boards = self.boards()?;
        let letter = |place: usize| char::from(b'a' + place as u8);
        let value = |point: Point| format!("[{}{}]", letter(point.column()), letter(self.size - 1 - point.row()));
        let name = |board: &Board| ["B", "W"][board.mover() as usize];
        let mut text = format!("(;GM[4]FF[4]SZ[{}]RU[{}]", self.size, self.rule);
        for (property, points) in [("AB", &self.black), ("AW", &self.white)] {
            if !points.is_empty() {
                text += &format!("{property}{}", points.iter().map(|&point| value(point)).format(""));
            }
        }
        text += &format!("PL[{}]", name(&boards[0]));
        for (ply, board) in self.moves.iter().zip(&boards) {
            text += &format!(";{}{}", name(board), ply.point().map_or("[]".into(), value));
        }
        Ok(text + ")\n")
    }
}

impl From<&Transcript> for Diagram {
    fn from(game: &Transcript) -> Self {
        Self { moves: game.moves.iter().copied().map(Ply::Stone).collect(), ..Self::new(game.rule, game.size) }
    }
}
