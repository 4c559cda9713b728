//! A cell that is off a grid is never taken for another.

use std::panic::catch_unwind;

use ludologic::grid::{Bitboard, Cell, Grid};

#[test]
fn indexing_off_a_grid_panics() {
    let grid = Grid::from_fn(3, 3, |cell| cell);
    for cell in Cell::new(1, 1).square(4) {
        assert_eq!(catch_unwind(|| grid[cell]).ok(), grid.contains(cell).then_some(cell));
        assert_eq!(catch_unwind(|| grid.clone()[cell] = cell).is_ok(), grid.contains(cell));
    }
    assert!(catch_unwind(|| grid.cell_at(9)).is_err());
}

#[test]
fn a_bitboard_does_not_wrap() {
    let full = Bitboard::rectangle(64, 64);
    for cell in [[64, 0], [0, 64], [-1, 0], [0, -1]].map(Cell::from) {
        let mut board = full;
        board.remove(cell);
        assert!(board == full && !board.contains(cell) && catch_unwind(|| Bitboard::from(cell)).is_err());
    }
    assert!(Bitboard::rectangle(0, 5).is_empty());
    assert!(catch_unwind(|| Bitboard::rectangle(3, 65)).is_err() && catch_unwind(|| full.row(64)).is_err());
}
