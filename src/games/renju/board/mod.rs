//! A position, with what each colour would make on each point kept up to date move by move.

mod forbidden;

use itertools::Itertools;

use super::{
    Colour, Ending, Point, Rule,
    point::{MAX_SIZE, Points, SLOTS},
    shape::{self, BLOCKED, Line, NEIGHBOURS, OWN, Shape, Shapes, Table},
};
use crate::{search::mix, text::InputError};

/// The usual number of columns and rows.
pub const DEFAULT_SIZE: usize = 15;
const MIN_SIZE: usize = 5;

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

/// One slot as each colour sees it. The point's own stone plays no part.
#[derive(Clone, Copy, Default)]
struct Slot {
    lines: [[Line; 4]; 2],
    shapes: [Shapes; 2],
}

/// The stones, in the order in which they were played.
#[derive(Clone)]
pub struct Board {
    rule: Rule,
    size: usize,
    moves: Vec<Point>,
    /// Whose turn it is after an even number of them. That is Black's unless the board was set up.
    first: Colour,
    key: u64,
    empty: Points,
    stones: [Points; 2],
    slots: Box<[Slot; SLOTS]>,
    makes: [[Points; 5]; 2],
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
        let mut slots = Box::new([Slot::default(); SLOTS]);
        for point in empty.iter() {
            let edge = |line| {
                NEIGHBOURS
                    .iter()
                    .filter(|near| !empty.contains(point.along(line, near.0)))
                    .map(|near| BLOCKED * near.1)
                    .sum()
            };
            slots[point.slot()].lines = [std::array::from_fn(edge); 2];
        }
        let (key, tables) = (
            mix((size << 2 | rule as usize) as u64),
            Colour::BOTH.map(|colour| shape::table(rule.needs_exactly_five(colour))),
        );
        Ok(Self {
            rule,
            size,
            moves: Vec::new(),
            first: Colour::Black,
            key,
            empty,
            stones: Default::default(),
            slots,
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

    /// Any stones, on different points of the board. They cannot be taken back.
    pub(super) fn set_up(
        rule: Rule,
        size: usize,
        stones: impl Iterator<Item = (Point, Colour)>,
        mover: Colour,
    ) -> Result<Self, InputError> {
        let mut board = Self::new(rule, size)?;
        for (point, colour) in stones {
            board.toggle::<true>(point, colour);
            board.moves.push(point);
        }
        if board.mover() != mover {
            (board.first, board.key) = (Colour::White, !board.key);
        }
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

    /// The moves so far.
    pub fn moves(&self) -> &[Point] {
        &self.moves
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
        if let Some(ending) = self.ending() {
            return Err(self.illegal(point, format!("comes after the end: {ending}")));
        }
        self.check_free(point)?;
        self.push(point);
        Ok(())
    }

    /// Checks that `point` is on the board, and empty.
    pub(super) fn check_free(&self, point: Point) -> Result<(), InputError> {
        match self.stone(point) {
            Some(_) => Err(self.illegal(point, "is taken".into())),
            None if self.empty.contains(point) => Ok(()),
            None => Err(self.illegal(point, format!("is off the {0}x{0} board", self.size))),
        }
    }

    fn illegal(&self, point: Point, fault: String) -> InputError {
        InputError::new(format!("move {}, {point}, {fault}", self.moves.len() + 1))
    }

    /// Plays on a point that must be empty.
    #[inline]
    pub(super) fn push(&mut self, point: Point) {
        self.toggle::<true>(point, self.mover());
        self.moves.push(point);
    }

    /// Takes back the last move, and returns it.
    #[inline]
    pub fn undo(&mut self) -> Option<Point> {
        let point = self.moves.pop()?;
        self.toggle::<false>(point, self.mover());
        Some(point)
    }

    /// How the last move ended the game, if it did.
    pub fn ending(&mut self) -> Option<Ending> {
        let last = *self.moves.last()?;
        let colour = self.stone(last)?;
        let five = (self.shapes(colour, last).count(Shape::Five) > 0).then_some(Ending::Five(colour));
        five.or_else(|| self.foul(colour, last).map(Ending::Foul)).or(self.empty.is_empty().then_some(Ending::Full))
    }

    pub(super) fn empty(&self) -> Points {
        self.empty
    }

    /// The empty points that are near enough to a stone to matter; at the start, the centre.
    pub(super) fn arena(&self) -> Points {
        let near = (self.stones[0] | self.stones[1]).surroundings() & self.empty;
        if self.moves.is_empty() { Point::new(self.size / 2, self.size / 2).into_iter().collect() } else { near }
    }

    #[inline(always)]
    pub(super) fn points_that(&self, colour: Colour, makes: Makes) -> Points {
        self.makes[colour as usize][makes as usize] & self.empty
    }

    #[inline(always)]
    pub(super) fn lines(&self, colour: Colour, point: Point) -> [Line; 4] {
        self.slots[point.slot()].lines[colour as usize]
    }

    #[inline(always)]
    pub(super) fn shapes(&self, colour: Colour, point: Point) -> Shapes {
        self.slots[point.slot()].shapes[colour as usize]
    }

    pub(super) fn shape(&self, colour: Colour, point: Point, line: usize) -> Shape {
        self.shape_of(colour, self.lines(colour, point)[line])
    }

    #[inline(always)]
    pub(super) fn shape_of(&self, colour: Colour, line: Line) -> Shape {
        self.tables[colour as usize][usize::from(line)]
    }

    /// A hash of the stones, the rule and the size.
    pub(super) fn key(&self) -> u64 {
        self.key
    }

    /// The hash after `colour` plays on `point`.
    pub(super) fn key_after(&self, colour: Colour, point: Point) -> u64 {
        self.key ^ mix((point.slot() << 9 | (colour as usize) << 8) as u64)
    }

    /// Adds or removes a stone.
    fn toggle<const ADDS: bool>(&mut self, point: Point, colour: Colour) {
        self.key = self.key_after(colour, point);
        self.empty.set(point, !ADDS);
        self.stones[colour as usize].set(point, ADDS);
        for seer in Colour::BOTH {
            let (digit, table) = (if seer == colour { OWN } else { BLOCKED }, self.tables[seer as usize]);
            for line in 0..4 {
                for (distance, place) in NEIGHBOURS {
                    let near = point.along(line, -distance);
                    let code = &mut self.slots[near.slot()].lines[seer as usize][line];
                    let before = table[usize::from(*code)];
                    *code = if ADDS { *code + digit * place } else { *code - digit * place };
                    let after = table[usize::from(*code)];
                    if before != after {
                        self.reshape(seer, near, before, after);
                    }
                }
            }
        }
    }

    #[inline]
    fn reshape(&mut self, colour: Colour, point: Point, before: Shape, after: Shape) {
        let shapes = &mut self.slots[point.slot()].shapes[colour as usize];
        *shapes = shapes.changed(before, after);
        if before.max(after) > Shape::ClosedThree {
            let (fours, threes) = (shapes.fours(), shapes.count(Shape::Three));
            let is_suspect = fours > 1 || threes > 1 || shapes.count(Shape::Overline) > 0;
            let kinds = [shapes.count(Shape::Five) > 0, shapes.is_unstoppable(), fours > 0, threes > 0, is_suspect];
            self.makes[colour as usize].iter_mut().zip(kinds).for_each(|(set, is_in)| set.set(point, is_in));
        }
    }
}

impl std::fmt::Debug for Board {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "{} {1}x{1}: {2}", self.rule, self.size, self.moves.iter().format(" "))
    }
}
