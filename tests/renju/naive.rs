//! The rules written straight from their definitions, with no tables, to check the real ones against.

use ludologic::renju::{Board, Colour, Foul, Point, Rule};

pub type Cell = (i32, i32);
const LINES: [Cell; 4] = [(1, 0), (0, 1), (1, 1), (1, -1)];

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Naive {
    rule: Rule,
    size: i32,
    /// Row by row.
    stones: Vec<Option<Colour>>,
}

pub fn cell(point: Point) -> Cell {
    (point.column() as i32, point.row() as i32)
}

fn along((x, y): Cell, (dx, dy): Cell, steps: i32) -> Cell {
    (x + dx * steps, y + dy * steps)
}

impl Naive {
    pub fn new(board: &Board) -> Self {
        let stones = crate::points(board.size()).map(|point| board.stone(point)).collect();
        Self { rule: board.rule(), size: board.size() as i32, stones }
    }

    fn place(&self, (x, y): Cell) -> Option<usize> {
        ((0..self.size).contains(&x) && (0..self.size).contains(&y)).then_some((y * self.size + x) as usize)
    }

    pub fn is_empty(&self, cell: Cell) -> bool {
        self.place(cell).is_some_and(|place| self.stones[place].is_none())
    }

    pub fn empties(&self) -> Vec<Cell> {
        (0..self.size * self.size)
            .map(|place| (place % self.size, place / self.size))
            .filter(|&cell| self.is_empty(cell))
            .collect()
    }

    pub fn with<T>(&mut self, cell: Cell, colour: Colour, look: impl FnOnce(&mut Self) -> T) -> T {
        let place = self.place(cell).unwrap();
        self.stones[place] = Some(colour);
        let seen = look(self);
        self.stones[place] = None;
        seen
    }

    fn run(&self, cell: Cell, line: Cell, colour: Colour) -> usize {
        let is_own = |cell| self.place(cell).is_some_and(|place| self.stones[place] == Some(colour));
        let way = |sign: i32| (1..).take_while(|steps| is_own(along(cell, line, sign * steps))).count();
        1 + way(1) + way(-1)
    }

    /// The longest run that a stone on `cell` would be in, on each line.
    pub fn runs(&self, cell: Cell, colour: Colour) -> [usize; 4] {
        LINES.map(|line| self.run(cell, line, colour))
    }

    fn is_five(&self, run: usize, colour: Colour) -> bool {
        run == 5 || (run > 5 && (self.rule == Rule::Freestyle || (self.rule == Rule::Renju && colour == Colour::White)))
    }

    pub fn makes_five(&self, cell: Cell, colour: Colour) -> bool {
        LINES.iter().any(|&line| self.is_five(self.run(cell, line, colour), colour))
    }

    /// Where on `line` one more black stone would put the one on `cell` in a five.
    fn completions(&mut self, cell: Cell, line: Cell) -> Vec<i32> {
        let completes = |&steps: &i32| {
            let other = along(cell, line, steps);
            self.is_empty(other) && self.with(other, Colour::Black, |board| board.run(cell, line, Colour::Black) == 5)
        };
        (-4..=4).filter(completes).collect()
    }

    fn is_straight_four(&mut self, cell: Cell, line: Cell) -> bool {
        self.run(cell, line, Colour::Black) == 4 && self.completions(cell, line).len() == 2
    }

    pub fn foul(&mut self, cell: Cell) -> Option<Foul> {
        if self.rule != Rule::Renju || self.makes_five(cell, Colour::Black) {
            return None;
        } else if LINES.iter().any(|&line| self.run(cell, line, Colour::Black) > 5) {
            return Some(Foul::Overline);
        }
        self.with(cell, Colour::Black, |board| {
            let fours = LINES
                .map(|line| if board.is_straight_four(cell, line) { 1 } else { board.completions(cell, line).len() });
            let is_three = |&line: &Cell| {
                (-3..=3).map(|steps| along(cell, line, steps)).any(|next| {
                    board.is_empty(next)
                        && board.run(cell, line, Colour::Black) < 4
                        && board.with(next, Colour::Black, |board| board.is_straight_four(cell, line))
                        && !board.makes_five(next, Colour::Black)
                        && board.foul(next).is_none()
                })
            };
            match fours.iter().sum::<usize>() {
                2.. => Some(Foul::DoubleFour),
                _ => (LINES.into_iter().filter(is_three).count() > 1).then_some(Foul::DoubleThree),
            }
        })
    }

    /// The points in line with `cell` that would make a five.
    pub fn fives_near(&self, cell: Cell, colour: Colour) -> Vec<Cell> {
        let near = LINES.into_iter().flat_map(|line| (-4..=4).map(move |steps| along(cell, line, steps)));
        near.filter(|&near| self.is_empty(near) && self.makes_five(near, colour)).collect()
    }

    pub fn fives(&self, colour: Colour) -> Vec<Cell> {
        self.empties().into_iter().filter(|&cell| self.makes_five(cell, colour)).collect()
    }

    pub fn may_play(&mut self, cell: Cell, colour: Colour) -> bool {
        colour == Colour::White || self.foul(cell).is_none()
    }

    /// Plain minimax: whether `colour` makes a four that cannot be stopped within so many of its `moves`.
    pub fn wins_within(&mut self, colour: Colour, moves: usize) -> bool {
        if !self.fives(colour).is_empty() || self.wins_by_fours(colour, 1) {
            return true;
        }
        let holds = |board: &mut Self, reply: Cell| {
            board.may_play(reply, colour.other())
                && !board.with(reply, colour.other(), |board| board.wins_within(colour, moves - 1))
        };
        let wins_after = |board: &mut Self| {
            board.fives(colour.other()).is_empty()
                && board.wins_within(colour, moves - 1)
                && !board.empties().into_iter().any(|reply| holds(board, reply))
        };
        moves > 1
            && self.empties().into_iter().any(|cell| self.may_play(cell, colour) && self.with(cell, colour, wins_after))
    }

    /// Whether `colour`, which has no five, wins by at most so many fours.
    pub fn wins_by_fours(&mut self, colour: Colour, fours: usize) -> bool {
        let wins_after = |board: &mut Self| match board.fives(colour)[..] {
            [] => false,
            _ if !board.fives(colour.other()).is_empty() => false,
            [block] if board.may_play(block, colour.other()) => {
                board.with(block, colour.other(), |board| board.wins_by_fours(colour, fours - 1))
            }
            _ => true,
        };
        fours > 0
            && self.empties().into_iter().any(|cell| self.with(cell, colour, wins_after) && self.may_play(cell, colour))
    }
}
