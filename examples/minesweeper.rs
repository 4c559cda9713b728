//! Minesweeper on `sat`: which covered cells are certain, and which numbers prove it.

use ludologic::{
    grid::Grid,
    sat::{Error, KnowledgeBase},
};

/// A digit counts the mines around it, and `?` is covered.
const FIELD: [&str; 3] = ["?????", "11211", "00000"];

fn deductions(field: &[&str]) -> Result<String, Error> {
    let field = Grid::from_fn(field[0].len(), field.len(), |cell| field[cell.y as usize].as_bytes()[cell.x as usize]);
    let mut kb = KnowledgeBase::new();
    let mine = Grid::from_fn(field.width(), field.height(), |cell| {
        (field[cell] == b'?').then(|| kb.proposition(format!("mine at {cell}")))
    });

    // Each number holds only under a proposition of its own, so that a proof can name it.
    let mut clues = Vec::new();
    for (cell, digit) in field.iter().filter(|(_, symbol)| symbol.is_ascii_digit()) {
        let (count, clue) = (usize::from(digit - b'0'), kb.proposition(format!("the {} at {cell}", *digit as char)));
        kb.count_if(clue, count..=count, cell.square(1).filter_map(|near| *mine.get(near)?));
        clues.push(clue);
    }

    let mut report = String::new();
    for (cell, mine) in mine.iter().filter_map(|(cell, &mine)| Some((cell, mine?))) {
        for (claim, verdict) in [(mine, "a mine"), (!mine, "safe")] {
            if let Some(proof) = kb.explain(&clues, claim)? {
                let names: Vec<_> = proof.into_iter().filter_map(|clue| kb.name(clue)).collect();
                report += &format!("{cell} is {verdict}, by {}\n", names.join(" and "));
            }
        }
    }
    Ok(report)
}

fn main() -> Result<(), Error> {
    print!("{}\n\n{}", FIELD.join("\n"), deductions(&FIELD)?);
    Ok(())
}

/// A snapshot shows at once when a change to the rules changes what follows from them.
#[test]
fn the_deductions_stay_the_same() {
    insta::assert_snapshot!(deductions(&FIELD).unwrap(), @r"
    (0,0) is safe, by the 1 at (1,1) and the 2 at (2,1)
    (1,0) is a mine, by the 2 at (2,1) and the 1 at (3,1)
    (2,0) is safe, by the 1 at (3,1) and the 1 at (4,1)
    (3,0) is a mine, by the 2 at (2,1) and the 1 at (3,1) and the 1 at (4,1)
    (4,0) is safe, by the 2 at (2,1) and the 1 at (3,1)
    ");
}
