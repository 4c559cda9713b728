//! What lies on the four lines through each point, as each colour sees it.

use crate::renju::{
    Colour, Point,
    point::{Points, SLOTS, STEPS},
    shape::{BLOCKED, Line, NEIGHBOURS, OWN},
};

/// No neighbour's slot is further than this from its point's.
const FURTHEST: usize = 5 * STEPS[2] as usize;

/// For each slot and line, Black's [`Line`] in the low half of a word and White's in the high half,
/// so that one addition updates both. The point's own stone plays no part.
#[derive(Clone)]
pub struct Lines(Box<[[u32; 4]; SLOTS]>);

fn pair(black: Line, white: Line) -> u32 {
    u32::from(black) | u32::from(white) << Line::BITS
}

impl Lines {
    /// Those of an empty board with these points.
    pub fn new(board: Points) -> Self {
        let mut lines = Box::new([[0; 4]; SLOTS]);
        for point in board.iter() {
            for (line, codes) in lines[point.slot()].iter_mut().enumerate() {
                for (distance, place) in NEIGHBOURS {
                    if !board.contains(point.along(line, distance)) {
                        *codes += pair(BLOCKED, BLOCKED) * u32::from(place);
                    }
                }
            }
        }
        Self(lines)
    }

    #[inline(always)]
    pub fn through(&self, point: Point, colour: Colour) -> [Line; 4] {
        self.0[point.slot()].map(|codes| (codes >> (Line::BITS * colour as u32)) as Line)
    }

    /// Adds or removes a stone.
    #[inline(always)]
    pub fn toggle<const ADDS: bool>(&mut self, point: Point, colour: Colour) {
        let digits = if colour == Colour::Black { pair(OWN, BLOCKED) } else { pair(BLOCKED, OWN) };
        // Within this slice each neighbour has a constant place, and needs no range check.
        let around = &mut self.0[point.slot() - FURTHEST..][..=2 * FURTHEST];
        for (distance, place) in NEIGHBOURS {
            let change = digits * u32::from(place);
            for (line, step) in STEPS.into_iter().enumerate() {
                let codes = &mut around[(FURTHEST as i32 - distance * step) as usize][line];
                *codes = if ADDS { *codes + change } else { *codes - change };
            }
        }
    }
}
