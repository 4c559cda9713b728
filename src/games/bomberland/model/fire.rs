//! The order in which the closing fire takes the cells.

use crate::grid::{Cell, Direction, Grid, Pose};

/// Two walkers spiral inwards from opposite corners, taking turns.
pub fn spiral(width: usize, height: usize) -> Vec<Cell> {
    let mut walkers = [
        Pose { cell: Cell::new(0, height as i32 - 1), facing: Direction::East },
        Pose { cell: Cell::new(width as i32 - 1, 0), facing: Direction::West },
    ];
    let mut unlit = Grid::filled(width, height, true);
    let mut order = Vec::with_capacity(unlit.area());
    for turn in 0..unlit.area() {
        let walker = &mut walkers[turn % 2];
        if turn >= 2 {
            if unlit.get(walker.ahead(1)) != Some(&true) {
                walker.facing = walker.facing.clockwise();
            }
            *walker = walker.advanced();
        }
        unlit[walker.cell] = false;
        order.push(walker.cell);
    }
    order
}
