//! The facts against a plain breadth-first search.

use std::collections::{HashMap, VecDeque};

use itertools::Itertools;
use ludologic::{
    asp::Signature,
    grid::Cell,
    tron::{Game, Move, Situation, VOCABULARY},
};

use crate::positions;

/// The walks from `from` over free cells, with `filled` as one more wall.
pub fn walks(game: &Game, from: Cell, filled: Cell) -> HashMap<Cell, i32> {
    let (mut steps, mut queue) = (HashMap::from([(from, 0)]), VecDeque::from([from]));
    while let Some(cell) = queue.pop_front() {
        for next in Move::ALL.map(|step| step.from(cell)) {
            if game.free().contains(next) && next != filled && !steps.contains_key(&next) {
                steps.insert(next, steps[&cell] + 1);
                queue.push_back(next);
            }
        }
    }
    steps
}

/// What the tests need to know about one cell.
pub struct Place<'a> {
    game: &'a Game,
    pub cell: Cell,
    walks: HashMap<Cell, i32>,
}

impl<'a> Place<'a> {
    pub fn new(game: &'a Game, cell: Cell) -> Self {
        Self { game, cell, walks: walks(game, cell, cell) }
    }

    pub fn within(&self, steps: i32) -> i32 {
        self.walks.values().filter(|&&walk| walk <= steps).count() as i32 - 1
    }

    pub fn room(&self) -> i32 {
        self.within(i32::MAX)
    }

    /// The walk to a head, which must go through a free cell.
    pub fn distance(&self, seat: usize) -> Option<i32> {
        let beside = Move::ALL
            .map(|step| step.from(self.game.head(seat)))
            .into_iter()
            .filter(|&cell| self.game.free().contains(cell));
        beside.filter_map(|cell| self.walks.get(&cell)).min().map(|steps| steps + 1)
    }

    pub fn edge(&self) -> i32 {
        let (Cell { x, y }, board) = (self.cell, self.game.board());
        x.min(y).min(board.width() as i32 - 1 - x).min(board.height() as i32 - 1 - y)
    }

    pub fn contested(&self) -> bool {
        self.game.living().skip(1).any(|seat| self.game.head(seat).distance(self.cell) == 1)
    }

    pub fn cuts(&self) -> bool {
        let mut exits = self.walks.iter().filter(|walk| *walk.1 == 1);
        exits.next().is_some_and(|(&exit, _)| (walks(self.game, exit, self.cell).len() as i32) < self.room())
    }
}

#[test]
fn the_facts_about_options_equal_a_breadth_first_search() {
    let names = [
        "room",
        "exits",
        "room_within",
        "edge_distance",
        "distance",
        "territory",
        "enemy_territory",
        "contested",
        "cuts",
    ];
    let wanted: Vec<Signature> = VOCABULARY
        .iter()
        .map(|predicate| predicate.signature())
        .filter(|signature| names.contains(&&*signature.name))
        .collect();
    for game in positions(40) {
        let mut expected = Vec::new();
        for step in game.safe_moves(0) {
            let place = Place::new(&game, step.from(game.head(0)));
            expected.extend(
                [("room", place.room()), ("exits", place.within(1)), ("edge_distance", place.edge())]
                    .map(|(name, n)| format!("{name}({step},{n})")),
            );
            expected.extend((1..=5).map(|k| format!("room_within({step},{k},{})", place.within(k))));
            expected.extend(
                game.living()
                    .skip(1)
                    .filter_map(|seat| Some(format!("distance({step},{},{})", seat + 1, place.distance(seat)?))),
            );
            expected.extend(
                [("contested", place.contested()), ("cuts", place.cuts())]
                    .iter()
                    .filter(|flag| flag.1)
                    .map(|flag| format!("{}({step})", flag.0)),
            );

            let heads = game.living().map(|seat| if seat == 0 { place.cell } else { game.head(seat) });
            let races = heads.map(|head| walks(&game, head, place.cell)).collect_vec();
            for (i, seat) in game.living().enumerate() {
                let first = |&(cell, &steps): &(&Cell, &i32)| {
                    steps > 0
                        && races.iter().filter(|race| race.get(cell).is_some_and(|&other| other <= steps)).count() == 1
                };
                let cells = races[i].iter().filter(first).count();
                expected.push(if seat == 0 {
                    format!("territory({step},{cells})")
                } else {
                    format!("enemy_territory({step},{},{cells})", seat + 1)
                });
            }
        }
        let facts = Situation::new(&game, 0).facts(&wanted).iter().map(ToString::to_string).sorted().collect_vec();
        assert_eq!(facts, expected.into_iter().sorted().collect_vec(), "\n{}", ludologic::tron::view::draw(&game));
    }
}

#[test]
fn the_manual_lists_the_whole_vocabulary() {
    let manual = std::fs::read_to_string("docs/tron.md").unwrap();
    for predicate in VOCABULARY {
        let row = format!("| `{}` | {} |", predicate.pattern, predicate.meaning);
        assert!(manual.contains(&row), "{row}");
    }
}
