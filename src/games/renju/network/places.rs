//! Where each point of the board is in the list of those that the network looks at.

use super::{Aligned, CHANNELS, Features, vector::add};
use crate::renju::{Point, point::SLOTS};

/// A point that is not in the list has a place past its end.
#[derive(Clone)]
pub struct Places(Box<[u16; SLOTS]>);

impl Places {
    pub fn new() -> Self {
        Self(Box::new([u16::MAX; SLOTS]))
    }

    #[inline(always)]
    pub fn clear(&mut self) {
        self.0.fill(u16::MAX);
    }

    #[inline(always)]
    pub fn set(&mut self, point: Point, place: usize) {
        self.0[point.slot()] = place as u16;
    }

    #[inline(always)]
    pub fn of_slot(&self, slot: usize) -> usize {
        self.0[slot % SLOTS].into()
    }

    /// The sums of `layer` over a point's four sides, and over its four corners.
    #[inline(always)]
    pub fn around(&self, layer: &[Aligned], point: Point) -> [Features; 2] {
        let mut sums = [[0.0; CHANNELS]; 2];
        for line in 0..4 {
            for way in [-1, 1] {
                let near = layer.get(self.of_slot(point.along(line, way).slot()));
                add(&mut sums[line / 2], &near.unwrap_or(&Aligned::ZERO).0);
            }
        }
        sums
    }
}
