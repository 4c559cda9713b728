//! Random maps.

use fastrand::Rng;
use itertools::Itertools;

use super::{Content, Contents, Map, map::check_size, rules::START};
use crate::{
    grid::{Cell, Direction, Grid},
    text::InputError,
};

/// How walls are placed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum Layout {
    /// One by one, anywhere
    #[default]
    Scattered,
    /// In straight lines with doors, which divide the map into rooms
    Rooms,
}

/// What kind of map to make. Densities are shares of all cells.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Recipe {
    /// The number of rows.
    pub rows: usize,
    /// The number of columns.
    pub columns: usize,
    /// The density of walls.
    pub walls: f64,
    /// The density of guards.
    pub guards: f64,
    /// The density of civilians.
    pub civilians: f64,
    /// How walls are placed.
    pub layout: Layout,
    /// Whether every cell must be visible in phase 1, and the mission possible without force.
    pub fair: bool,
}

impl Default for Recipe {
    /// The size and the densities of the course's map.
    fn default() -> Self {
        Self { rows: 6, columns: 7, walls: 0.18, guards: 0.05, civilians: 0.07, layout: Layout::Scattered, fair: true }
    }
}

/// A dense map may fail to be fair by chance, so it is tried for until this many cells were drawn.
const MAX_CELLS_DRAWN: usize = 500_000;

impl Recipe {
    /// Makes the map that `seed` stands for. It has one target, one suit and one wire.
    ///
    /// # Errors
    ///
    /// Fails if the size is out of range, or if the map has no room for all that it should hold.
    pub fn generate(&self, seed: u64) -> Result<Map, InputError> {
        check_size(self.columns, self.rows)?;
        let area = self.rows * self.columns;
        let densities = [self.walls, self.guards, self.civilians];
        if !densities.iter().all(|density| (0.0..=1.0).contains(density)) {
            return Err(InputError::new("a density must be from 0 to 1"));
        }
        let counts = densities.map(|density| (density * area as f64).round() as usize);
        if counts.iter().sum::<usize>() + Content::ITEMS.len() >= area {
            return Err(InputError::new("there is no room for the start, the three items and those densities"));
        }
        let mut rng = Rng::with_seed(seed);
        let grid = (0..MAX_CELLS_DRAWN / area).find_map(|_| self.attempt(&mut rng, counts));
        Map::new(grid.ok_or_else(|| InputError::new("found no map this dense in which every cell can be seen"))?)
    }

    fn attempt(&self, rng: &mut Rng, [walls, guards, civilians]: [usize; 3]) -> Option<Grid<Content>> {
        let mut map = Grid::filled(self.columns, self.rows, Content::Empty);
        let mut spots = map.cells().filter(|&cell| cell != START.cell).collect_vec();
        rng.shuffle(&mut spots);
        let wall_spots = if self.layout == Layout::Rooms { partitions(&map, rng, walls) } else { Vec::new() };

        // Whatever blocks the way comes first, since only that is ever refused a spot.
        let facing = |rng: &mut Rng| Direction::ALL[rng.usize(..4)];
        let mut things = vec![Content::Wall; walls];
        things.extend((0..guards).map(|_| Content::Guard(facing(rng))));
        things.extend((0..civilians).map(|_| Content::Civilian(facing(rng))).chain(Content::ITEMS));
        let mut wall_spots = wall_spots.into_iter().filter(|&cell| cell != START.cell);
        let mut refused = Vec::new();
        for thing in things {
            if !thing.is(Contents::OBSTACLE) && !refused.is_empty() {
                spots.append(&mut refused);
                rng.shuffle(&mut spots);
            }
            loop {
                let spot = wall_spots.next().filter(|_| thing == Content::Wall).or_else(|| spots.pop())?;
                if map[spot] == Content::Empty {
                    map[spot] = thing;
                    if !self.fair || !thing.is(Contents::OBSTACLE) || stays_open(&map, spot) {
                        break;
                    }
                    map[spot] = Content::Empty;
                    refused.push(spot);
                }
            }
        }
        Some(map)
    }
}

/// Whether, with the new obstacle on `spot`, the floor is still connected and touches every obstacle.
fn stays_open(map: &Grid<Content>, spot: Cell) -> bool {
    let floor = |cell: Cell| map.get(cell).is_some_and(|content| !content.is(Contents::OBSTACLE));
    let around = |cell: Cell| Direction::ALL.into_iter().map(move |direction| cell.towards(direction, 1));
    if !around(spot).chain([spot]).filter(|&cell| map.contains(cell)).all(|cell| around(cell).any(floor)) {
        return false;
    }
    // A way round that is longer than this counts as none, which keeps large maps quick to make.
    const SEARCHED_CELLS: usize = 400;
    let mut reached: indexmap::IndexSet<Cell, rustc_hash::FxBuildHasher> =
        around(spot).filter(|&cell| floor(cell)).take(1).collect();
    for done in 0..SEARCHED_CELLS {
        if around(spot).all(|cell| !floor(cell) || reached.contains(&cell)) {
            return true;
        }
        let Some(&cell) = reached.get_index(done) else { break };
        reached.extend(around(cell).filter(|&cell| floor(cell)));
    }
    false
}

/// A rectangle of cells. The greatest is the largest. Each array has `x` and then `y`.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Room {
    area: i32,
    corner: [i32; 2],
    size: [i32; 2],
}

impl Room {
    fn new(corner: [i32; 2], size: [i32; 2]) -> Self {
        Self { area: size[0] * size[1], corner, size }
    }

    /// The part that is `length` long on `axis`, from `start` on.
    fn part(mut self, axis: usize, start: i32, length: i32) -> Self {
        self.corner[axis] += start;
        self.size[axis] = length;
        Self::new(self.corner, self.size)
    }
}

/// Recursive division: up to about `count` cells of walls that split the largest room in two, again and again.
fn partitions(map: &Grid<Content>, rng: &mut Rng, count: usize) -> Vec<Cell> {
    const NARROWEST: i32 = 2;
    let mut rooms = std::collections::BinaryHeap::from([Room::new([0, 0], [map.width() as i32, map.height() as i32])]);
    let mut walls = Vec::new();
    while let Some(room) = rooms.pop().filter(|_| walls.len() < count) {
        let Room { corner, size, .. } = room;
        let (across, along) = if size[0] >= size[1] { (0, 1) } else { (1, 0) };
        if size[across] <= 2 * NARROWEST {
            continue;
        }
        let cut = rng.i32(NARROWEST..size[across] - NARROWEST);
        let doors = (0..=size[along] / 8).map(|_| rng.i32(0..size[along])).collect_vec();
        for offset in (0..size[along]).filter(|offset| !doors.contains(offset)) {
            let mut cell = corner;
            cell[across] += cut;
            cell[along] += offset;
            walls.push(cell.into());
        }
        rooms.push(room.part(across, 0, cut));
        rooms.push(room.part(across, cut + 1, size[across] - cut - 1));
    }
    walls
}
