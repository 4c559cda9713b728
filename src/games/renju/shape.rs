//! What a stone would make on one line, from a table of all that can lie within five points of it.

use std::sync::LazyLock;

use itertools::Itertools;

/// The ten neighbours on a line, as digits in base 3: empty, one's own stone, or anything else.
pub type Line = u16;

/// Each digit's distance along the line, and its place value.
pub const NEIGHBOURS: [(i32, Line); 10] =
    [(-5, 1), (-4, 3), (-3, 9), (-2, 27), (-1, 81), (1, 243), (2, 729), (3, 2187), (4, 6561), (5, 19683)];
pub const OWN: Line = 1;
pub const BLOCKED: Line = 2;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Shape {
    Nothing,
    /// One more stone would make a four.
    ClosedThree,
    /// One more stone would make a straight four. Renju's rules ask more of a three than that.
    Three,
    /// One more stone would make a five.
    Four,
    /// Two fours on this one line.
    DoubleFour,
    /// A run of four that can become a five at either end.
    StraightFour,
    Five,
    /// A run of six or more, where that is no five.
    Overline,
}

/// What is known of every [`Line`].
pub struct Table {
    shapes: Box<[Shape; 1 << 16]>,
    /// For the other colour's stone, and for one's own.
    affected: Box<[[u16; 2]; 1 << 16]>,
}

impl Table {
    #[inline(always)]
    pub fn shape(&self, line: Line) -> Shape {
        self.shapes[usize::from(line)]
    }

    /// The empty [`NEIGHBOURS`], as bits, on which a stone in the middle may make or break a three or more.
    #[inline(always)]
    pub fn affected(&self, line: Line, is_own: bool) -> u16 {
        self.affected[usize::from(line)][usize::from(is_own)]
    }
}

/// The table for a colour that needs exactly five, or for one that may have more.
pub fn table(exactly_five: bool) -> &'static Table {
    fn build(exactly_five: bool) -> Table {
        Table { shapes: shapes(exactly_five), affected: affected(exactly_five) }
    }
    static TABLES: [LazyLock<Table>; 2] = [LazyLock::new(|| build(false)), LazyLock::new(|| build(true))];
    &TABLES[usize::from(exactly_five)]
}

/// A three or more needs five points in a row with two stones and no obstacle. A new stone matters
/// to those that it lies in, and to those that it touches if an overline is no five.
fn affected(exactly_five: bool) -> Box<[[u16; 2]; 1 << 16]> {
    let mut table = vec![[0; 2]; 1 << 16];
    // The bits of the own stones and of the obstacles, for each line so far.
    let mut stones = vec![(0_u16, 0_u16)];
    for line in 1..3_usize.pow(10) {
        let (own, blocked) = stones[line / 3];
        let digit = (line % 3) as Line;
        let (own, blocked) = (own << 1 | u16::from(digit == OWN), blocked << 1 | u16::from(digit == BLOCKED));
        stones.push((own, blocked));
        let empty_if = |five: u16, least: u32| {
            if five & blocked == 0 && (five & own).count_ones() >= least { five & !own } else { 0 }
        };
        let [by_other, by_own] = &mut table[line];
        for start in 1..=5 {
            *by_other |= empty_if(0b1111 << start, 2);
            *by_own |= empty_if(0b1111 << start, 1);
        }
        if exactly_five {
            *by_own |= empty_if(0b11111, 2) | empty_if(0b11111 << 5, 2);
        }
    }
    table.try_into().expect("a vector of that length")
}

/// One more stone makes a line's number larger, so the table is filled from the end.
fn shapes(exactly_five: bool) -> Box<[Shape; 1 << 16]> {
    let mut table = Box::new([Shape::Nothing; 1 << 16]);
    for line in (0..3_u16.pow(10)).rev() {
        let is_own = |neighbour: &&(i32, Line)| line / neighbour.1 % 3 == OWN;
        let run = 1
            + NEIGHBOURS[..5].iter().rev().take_while(is_own).count()
            + NEIGHBOURS[5..].iter().take_while(is_own).count();
        let empty = NEIGHBOURS.iter().filter(|neighbour| line / neighbour.1 % 3 == 0);
        let next = empty.map(|&(distance, place)| (distance, table[usize::from(line + OWN * place)]));
        let fives = next.clone().filter(|next| next.1 == Shape::Five).map(|next| next.0).minmax().into_option();
        let leads_to = |shape| next.clone().any(|next| next.1 == shape);
        table[usize::from(line)] = match fives {
            _ if run > 5 && exactly_five => Shape::Overline,
            _ if run >= 5 => Shape::Five,
            Some((first, last)) if first == last => Shape::Four,
            Some((first, last)) if last - first == 5 => Shape::StraightFour,
            Some(_) => Shape::DoubleFour,
            None if leads_to(Shape::StraightFour) => Shape::Three,
            None if leads_to(Shape::Four) || leads_to(Shape::DoubleFour) => Shape::ClosedThree,
            None => Shape::Nothing,
        };
    }
    table
}

/// How many of a point's four lines have each shape, in four bits each.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Shapes(u32);

impl Shapes {
    #[inline(always)]
    pub fn of(lines: [Shape; 4]) -> Self {
        Self(lines.into_iter().map(Self::one).sum())
    }

    /// The same after one line has changed its shape.
    #[inline(always)]
    pub fn changed(self, from: Shape, to: Shape) -> Self {
        Self(self.0 - Self::one(from) + Self::one(to))
    }

    #[inline(always)]
    fn one(shape: Shape) -> u32 {
        1 << (4 * shape as u32)
    }

    #[inline(always)]
    pub fn count(self, shape: Shape) -> u32 {
        self.0 >> (4 * shape as u32) & 0xf
    }

    #[inline(always)]
    pub fn fours(self) -> u32 {
        self.count(Shape::Four) + self.count(Shape::StraightFour) + 2 * self.count(Shape::DoubleFour)
    }

    /// Whether the stone would threaten a five on two points.
    #[inline(always)]
    pub fn is_unstoppable(self) -> bool {
        self.fours() + self.count(Shape::StraightFour) > 1
    }

    /// The lines on which one more stone would then make a four.
    #[inline(always)]
    pub fn threes(self) -> u32 {
        self.count(Shape::Three) + self.count(Shape::ClosedThree)
    }
}
