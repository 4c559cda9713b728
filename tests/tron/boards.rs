//! Map files.

use ludologic::tron::{Board, Rules};

use crate::common::{files, mutations};

const CLEAN: &str = "5 4\n#####\n#1   \n     \n# 2 #\n";

#[test]
fn maps_as_editors_leave_them_read_the_same() {
    for text in [
        "5 4\n#####\n#1\n\n# 2 #",
        "My map\n\n 5x4 \n#####\n#1...\n.....\n#.2.#  \n\n\n",
        "5\t4\n\n#####\n\n#1   \n\n     \n\n# 2 #\n",
    ] {
        assert_eq!(text.parse::<Board>().map(|board| board.to_string()), Ok(CLEAN.into()));
    }
}

#[test]
fn faults_are_named_and_placed() {
    let faults = [
        "",
        "###\n1 2",
        "3 2\n1 2",
        "3 1\n1 2\n###",
        "3 1\n1 2#",
        "3 1\n1x2",
        "3 1\n1 1",
        "3 1\n1 3",
        "3 1\n   ",
        "65 1\n12",
        "0 0",
    ];
    insta::assert_snapshot!(
        faults.map(|text| format!("{text:?}\n    {}\n", text.parse::<Board>().unwrap_err())).concat()
    );
}

#[test]
fn damaged_maps_never_panic_and_what_is_read_can_be_written() {
    for board in mutations(CLEAN, 5000).filter_map(|text| text.parse::<Board>().ok()) {
        assert_eq!(board.to_string().parse(), Ok(board));
    }
}

#[test]
fn made_up_contest_maps_exist_at_every_size() {
    for (seed, size, players) in itertools::iproduct!(0..20, [(5, 5), (5, 64), (21, 21)], 2..=4) {
        assert_eq!(Board::standard(Rules::Google, players, Some(size), seed).unwrap().starts().len(), players);
    }
    files("maps/tron", "txt").into_iter().for_each(|path| drop(Board::load(path).unwrap()));
}
