//! Checks on the data in `../shared/tron`.

use ludologic::tron::Board;

use crate::common::{files, shared};

#[test]
#[ignore = "needs ../shared"]
fn the_contest_maps_read_back_as_they_are() {
    for path in files(shared("tron/maps"), "txt") {
        let text = std::fs::read_to_string(&path).unwrap();
        let written = Board::load(&path).unwrap().to_string();
        assert!(written.lines().map(str::trim_end).eq(text.trim_end().lines().map(str::trim_end)), "{path:?}");
    }
}
