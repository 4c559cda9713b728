//! The textbook encoding, with 13 propositions for every cell, to check the lazy one against.

use ludologic::{
    grid::{Cell, Direction, Grid},
    hitman::{Content, Contents, Observation},
    sat::{KnowledgeBase, Lit},
};

pub struct Eager {
    pub kb: KnowledgeBase,
    pub vars: Grid<[Lit; Content::COUNT]>,
}

impl Eager {
    pub fn new(width: usize, height: usize) -> Self {
        let mut kb = KnowledgeBase::new();
        let vars = Grid::from_fn(width, height, |_| [(); Content::COUNT].map(|()| kb.fresh()));
        vars.values().iter().for_each(|&cell| kb.exactly(1, cell));
        Self { kb, vars }
    }

    fn any(&self, set: Contents, cells: impl IntoIterator<Item = Cell>) -> Vec<Lit> {
        cells
            .into_iter()
            .filter_map(|cell| self.vars.get(cell))
            .flat_map(|cell| set.iter().map(|content| cell[content.index()]))
            .collect()
    }

    pub fn count(&mut self, count: usize, set: Contents, cells: impl IntoIterator<Item = Cell>) {
        self.kb.exactly(count, self.any(set, cells));
    }

    pub fn observe(&mut self, observation: Observation) {
        match observation {
            Observation::Started => self.count(0, Contents::OBSTACLE, [Cell::new(0, 0)]),
            Observation::Saw(cell, content) => self.count(1, content.alone(), [cell]),
            Observation::Heard(cell, 5) => self.kb.at_least(5, self.any(Contents::PERSON, cell.square(2))),
            Observation::Heard(cell, people) => self.count(people, Contents::PERSON, cell.square(2)),
            Observation::Watched(cell, watchers) => {
                let mut ways = Vec::new();
                for direction in Direction::ALL {
                    let (near, far) = ([cell.towards(direction, 1)], [cell.towards(direction, 2)]);
                    let guard = Content::Guard(direction.opposite()).alone();
                    ways.extend(self.any(guard, near));
                    ways.extend(
                        self.any(Contents::EMPTY, near)
                            .into_iter()
                            .zip(self.any(guard, far))
                            .map(|(a, b)| self.kb.and(a, b)),
                    );
                }
                for exposed in self.any(!Contents::CIVILIAN, [cell]) {
                    self.kb.count_if(exposed, watchers..=watchers, ways.clone());
                }
                self.kb.at_most(usize::from(watchers == 0), self.any(Contents::CIVILIAN, [cell]));
            }
        }
    }
}
