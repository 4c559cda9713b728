//! A position, with what each colour would make on each point kept up to date move by move.

mod forbidden;
mod lines;

use itertools::Itertools;

use self::lines::Lines;
use super::{
    Colour, Ending, Ply, Point, Rule,
    point::{MAX_SIZE, Points},
    shape::{self, Line, NEIGHBOURS, Shape, Shapes, Table},
};
use crate::{search::mix, text::InputError};

/// The usual number of columns and rows.
pub const DEFAULT_SIZE: usize = 15;
const MIN_SIZE: usize = 5;
/// With fewer stones than this, a move far from them is still common.
const FEW_STONES: usize = 8;

/// The kinds of point that are kept as sets, by what a stone there would make.
#[derive(Clone, Copy)]
pub(super) enum Makes {
    Five,
    /// A straight four, or two fours.
    Unstoppable,
    Four,
    Three,
    /// Shapes that may be forbidden.
    Suspect,
}

/// How far from the stones a move is worth a thought.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Reach {
    /// Two steps any way, or three along a line.
    Wide,
    /// One step less, once there are more than a few stones. Tournament games have 997 moves in 1,000 there.
    Close,
}

/// For each colour, the points of each kind of [`Makes`].
type Sets = [[Points; 5]; 2];

/// The stones, in the order in which they were played.
#[derive(Clone)]
pub struct Board {
    rule: Rule,
    size: usize,
    moves: Vec<Point>,
    /// Whose turn it is after an even number of them. That is Black's unless the board was set up.
    first: Colour,
    /// So many of the stones were set up or played before a pass, and cannot be taken back.
    fixed: usize,
    /// How the game stands among those alone.
    fixed_ending: Option<Ending>,
    key: u64,
    empty: Points,
    stones: [Points; 2],
    lines: Lines,
    /// They are right for the empty points, and for the last stone.
    makes: Sets,
    /// What they were before each stone. To copy them back is quicker than to work them out.
    earlier_makes: Vec<Sets>,
    tables: [&'static Table; 2],
}

impl Board {
    /// An empty board with `size` columns and rows.
    ///
    /// # Errors
    ///
    /// Fails unless the size is from 5 to 20.
    pub fn new(rule: Rule, size: usize) -> Result<Self, InputError> {
        Self::check_size(size)?;
        let empty: Points =
            (0..size).cartesian_product(0..size).filter_map(|(column, row)| Point::new(column, row)).collect();
        let (key, tables) = (
            mix((size << 2 | rule as usize) as u64),
            Colour::BOTH.map(|colour| shape::table(rule.needs_exactly_five(colour))),
        );
        Ok(Self {
            rule,
            size,
            moves: Vec::new(),
            first: Colour::Black,
            fixed: 0,
            fixed_ending: None,
            key,
            empty,
            stones: Default::default(),
            lines: Lines::new(empty),
            earlier_makes: Vec::new(),
            makes: Default::default(),
            tables,
        })
    }

    /// The board after `moves`. Only the last may end the game.
    ///
    /// # Errors
    ///
    /// As [`new`](Self::new) and [`play`](Self::play).
    pub fn after(rule: Rule, size: usize, moves: &[Point]) -> Result<Self, InputError> {
        let mut board = Self::new(rule, size)?;
        moves.iter().try_for_each(|&point| board.play(point))?;
        Ok(board)
    }

    pub(super) fn check_size(size: usize) -> Result<(), InputError> {
        let fault =
            || InputError::new(format!("a board of size {size} is not supported; expected {MIN_SIZE} to {MAX_SIZE}"));
        (MIN_SIZE..=MAX_SIZE).contains(&size).then_some(()).ok_or_else(fault)
    }

    /// Any stones, which cannot be taken back. None of them counts as a forbidden move.
    pub(super) fn set_up(
        rule: Rule,
        size: usize,
        stones: impl Iterator<Item = (Point, Colour)>,
        mover: Colour,
    ) -> Result<Self, InputError> {
        let mut board = Self::new(rule, size)?;
        for (point, colour) in stones {
            if let Some(fault) = board.why_not_free(point) {
                return Err(InputError::new(format!("{colour}'s stone cannot be set up, since {point} {fault}")));
            }
            board.put(point, colour);
            board.moves.push(point);
        }
        if board.mover() != mover {
            board.pass();
        }
        let five = board.five().first().and_then(|&point| board.stone(point)).map(Ending::Five);
        board.fixed = board.moves.len();
        board.fixed_ending = five.or(board.empty.is_empty().then_some(Ending::Full));
        Ok(board)
    }

    /// The rule in force.
    pub fn rule(&self) -> Rule {
        self.rule
    }

    /// The number of columns, and of rows.
    pub fn size(&self) -> usize {
        self.size
    }

    /// The stones so far, those that were set up first.
    pub fn moves(&self) -> &[Point] {
        &self.moves
    }

    /// The move that was just played, unless that was a pass or the stones were set up.
    pub fn last_move(&self) -> Option<Point> {
        self.moves[self.fixed..].last().copied()
    }

    /// Whose turn it is.
    pub fn mover(&self) -> Colour {
        Colour::BOTH[(self.moves.len() + self.first as usize) % 2]
    }

    /// The stone on `point`.
    pub fn stone(&self, point: Point) -> Option<Colour> {
        Colour::BOTH.into_iter().find(|&colour| self.stones[colour as usize].contains(point))
    }

    /// Plays a move. A forbidden one is played, and loses.
    ///
    /// # Errors
    ///
    /// Fails if the game is over, or if the point is taken or off the board.
    pub fn play(&mut self, point: Point) -> Result<(), InputError> {
        self.take_turn(Ply::Stone(point), self.moves.len() + 1)
    }

    /// Plays or passes. A fault calls this the move with that `number`.
    pub(super) fn take_turn(&mut self, ply: Ply, number: usize) -> Result<(), InputError> {
        let too_late = self.ending().map(|ending| format!("comes after the end: {ending}"));
        if let Some(fault) = too_late.or_else(|| self.why_not_free(ply.point()?)) {
            return Err(illegal(number, ply, &fault));
        }
        match ply {
            Ply::Stone(point) => self.push(point),
            Ply::Pass => {
                self.pass();
                self.fixed = self.moves.len();
            }
        }
        Ok(())
    }

    /// Checks that `point` is on the board, and empty.
    pub(super) fn check_free(&self, point: Point) -> Result<(), InputError> {
        self.why_not_free(point).map_or(Ok(()), |fault| Err(illegal(self.moves.len() + 1, Ply::Stone(point), &fault)))
    }

    fn why_not_free(&self, point: Point) -> Option<String> {
        match self.stone(point) {
            Some(_) => Some("is taken".into()),
            None if self.empty.contains(point) => None,
            None => Some(format!("is off the {0}x{0} board", self.size)),
        }
    }

    /// Gives the turn to the other side. A search must pass again before it takes back an earlier move.
    pub(super) fn pass(&mut self) {
        self.first = self.first.other();
        self.key = !self.key;
    }

    /// Plays on a point that must be empty.
    #[inline]
    pub(super) fn push(&mut self, point: Point) {
        self.put(point, self.mover());
        self.moves.push(point);
    }

    /// Takes back the last move, and returns it.
    #[inline]
    pub fn undo(&mut self) -> Option<Point> {
        let point = self.last_move()?;
        self.moves.pop();
        self.lift(point, self.mover());
        Some(point)
    }

    /// How the last move ended the game, if it did.
    pub fn ending(&mut self) -> Option<Ending> {
        let Some(last) = self.last_move() else { return self.fixed_ending };
        let colour = self.stone(last)?;
        let five = (self.shapes(colour, last).count(Shape::Five) > 0).then_some(Ending::Five(colour));
        five.or_else(|| self.foul(colour, last).map(Ending::Foul)).or(self.empty.is_empty().then_some(Ending::Full))
    }

    /// The stones of a winning row from end to end, or none.
    pub fn five(&self) -> Vec<Point> {
        let starts = self.moves.iter().cartesian_product(0..4);
        let row = |(&start, line): (&Point, usize)| {
            let colour = self.stone(start)?;
            let is_own = |point: &Point| self.stone(*point) == Some(colour);
            let is_first = !is_own(&start.along(line, -1));
            let onward = std::iter::successors(Some(start), move |point| Some(point.along(line, 1)));
            (is_first && self.shape(colour, start, line) == Shape::Five)
                .then(|| onward.take_while(is_own).collect_vec())
        };
        starts.filter_map(row).next().unwrap_or_default()
    }

    pub(super) fn empty(&self) -> Points {
        self.empty
    }

    /// The empty points that are near enough to a stone to matter; at the start, the centre.
    pub(super) fn arena(&self, reach: Reach) -> Points {
        let stones = self.stones[0] | self.stones[1];
        let is_wide = reach == Reach::Wide || self.moves.len() < FEW_STONES;
        let near = (if is_wide { stones.surroundings::<2>() } else { stones.surroundings::<1>() }) & self.empty;
        if self.moves.is_empty() { Point::new(self.size / 2, self.size / 2).into_iter().collect() } else { near }
    }

    #[inline(always)]
    pub(super) fn points_that(&self, colour: Colour, makes: Makes) -> Points {
        self.makes[colour as usize][makes as usize] & self.empty
    }

    /// The points on which `colour` would make a four or a three.
    pub(super) fn threats(&self, colour: Colour) -> Points {
        self.points_that(colour, Makes::Four) | self.points_that(colour, Makes::Three)
    }

    /// The points on which `colour` would prepare a four, though no straight one.
    pub(super) fn closed_threes(&self, colour: Colour) -> Points {
        let near = self.stones[colour as usize].surroundings::<2>() & self.empty;
        near.iter().filter(|&point| self.shapes(colour, point).count(Shape::ClosedThree) > 0).collect()
    }

    #[inline(always)]
    pub(super) fn lines(&self, colour: Colour, point: Point) -> [Line; 4] {
        self.lines.through(point, colour)
    }

    #[inline(always)]
    pub(super) fn shapes(&self, colour: Colour, point: Point) -> Shapes {
        Shapes::of(self.lines(colour, point).map(|line| self.shape_of(colour, line)))
    }

    pub(super) fn shape(&self, colour: Colour, point: Point, line: usize) -> Shape {
        self.shape_of(colour, self.lines(colour, point)[line])
    }

    #[inline(always)]
    pub(super) fn shape_of(&self, colour: Colour, line: Line) -> Shape {
        self.tables[colour as usize].shape(line)
    }

    /// A hash of the stones, the rule and the size.
    pub(super) fn key(&self) -> u64 {
        self.key
    }

    /// The hash after `colour` plays on `point`.
    pub(super) fn key_after(&self, colour: Colour, point: Point) -> u64 {
        self.key ^ mix((point.slot() << 9 | (colour as usize) << 8) as u64)
    }

    /// Puts a stone down.
    fn put(&mut self, point: Point, colour: Colour) {
        self.earlier_makes.push(self.makes);
        self.key = self.key_after(colour, point);
        self.empty.set(point, false);
        self.stones[colour as usize].set(point, true);
        self.lines.toggle::<true>(point, colour);
        for seer in Colour::BOTH {
            // A bit for each neighbour on each line, all in one word, so that one loop goes through them.
            let mut affected = 0_u64;
            for (line, code) in self.lines(seer, point).into_iter().enumerate() {
                affected |= u64::from(self.tables[seer as usize].affected(code, seer == colour)) << (16 * line);
            }
            while affected != 0 {
                let bit = affected.trailing_zeros() as usize;
                affected &= affected - 1;
                let (distance, _) = NEIGHBOURS[bit % 16];
                self.sort_into_sets(seer, point.along(bit / 16, distance));
            }
        }
    }

    /// Takes up the stone that was put down last.
    fn lift(&mut self, point: Point, colour: Colour) {
        self.makes = self.earlier_makes.pop().expect("a stone was put down");
        self.key = self.key_after(colour, point);
        self.empty.set(point, true);
        self.stones[colour as usize].set(point, false);
        self.lines.toggle::<false>(point, colour);
    }

    #[inline(always)]
    fn sort_into_sets(&mut self, colour: Colour, point: Point) {
        let shapes = self.shapes(colour, point);
        let (fours, threes) = (shapes.fours(), shapes.count(Shape::Three));
        let is_suspect = (fours > 1) | (threes > 1) | (shapes.count(Shape::Overline) > 0);
        let kinds = [shapes.count(Shape::Five) > 0, shapes.is_unstoppable(), fours > 0, threes > 0, is_suspect];
        for (set, is_in) in self.makes[colour as usize].iter_mut().zip(kinds) {
            set.set(point, is_in);
        }
    }
}

fn illegal(number: usize, ply: Ply, fault: &str) -> InputError {
    InputError::new(format!("move {number}, {ply}, {fault}"))
}

impl std::fmt::Debug for Board {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "{} {1}x{1}: {2}", self.rule, self.size, self.moves.iter().format(" "))
    }
}
