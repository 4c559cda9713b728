//! The official map generator, draw for draw.

use itertools::Itertools;
use rand_mt::Mt;

use super::{Entity, Kind, Settings, Unit, UnitId, World};
use crate::{
    grid::{Cell, Direction, Grid},
    text::InputError,
};

/// The engine's way to get a number from 0 up to 1.
pub fn draw(generator: &mut Mt) -> f64 {
    f64::from(generator.next_u32()) / 2_f64.powi(32)
}

/// The engine's shuffled list of free cells. A cell can be in it twice.
#[derive(Clone, Debug)]
pub struct FreeCells {
    generator: Mt,
    /// Each cell as its two bytes, so that a search of the list runs on vector registers.
    list: Vec<u16>,
    taken: Grid<bool>,
}

fn pack(cell: Cell) -> u16 {
    u16::from_le_bytes([cell.x as u8, cell.y as u8])
}

fn unpack(packed: u16) -> Cell {
    let [x, y] = packed.to_le_bytes();
    Cell::new(x.into(), y.into())
}

impl FreeCells {
    /// The cells in the list, in order.
    pub fn iter(&self) -> impl Iterator<Item = Cell> {
        self.list.iter().copied().map(unpack)
    }

    pub fn take(&mut self, cell: Cell) {
        const CHUNK: usize = 32;
        let packed = pack(cell);
        let skipped = CHUNK * self.list.chunks_exact(CHUNK).take_while(|chunk| !chunk.contains(&packed)).count();
        if let Some(position) = self.list[skipped..].iter().position(|&free| free == packed) {
            self.list.remove(skipped + position);
            self.taken[cell] = true;
        }
    }

    pub fn release(&mut self, cell: Cell) {
        let position = draw(&mut self.generator) * self.list.len() as f64;
        self.list.insert(position as usize, pack(cell));
        self.taken[cell] = false;
    }

    fn shuffled<T>(&mut self, mut items: Vec<T>) -> Vec<T> {
        for count in (1..=items.len()).rev() {
            items.swap(count - 1, (draw(&mut self.generator) * count as f64) as usize);
        }
        items
    }

    fn mirror(&self, cell: Cell) -> Cell {
        Cell::new(self.taken.width() as i32 - 1 - cell.x, cell.y)
    }

    fn take_next(&mut self) -> Option<Cell> {
        let cell = match self.taken.width() % 2 {
            0 => self.list.last().copied().map(unpack),
            _ => self.iter().find(|&cell| self.mirror(cell) != cell),
        }?;
        self.take(cell);
        Some(cell)
    }

    /// A unit's start and two more cells that stay free, so that it can shelter from its first bomb.
    fn take_start(&mut self) -> Option<[Cell; 3]> {
        let start = self.take_next()?;
        let neighbours = |cell: Cell| {
            let sides = [Direction::West, Direction::East, Direction::South, Direction::North];
            sides.map(|side| cell.towards(side, 1)).into_iter().filter(|&next| self.taken.get(next) == Some(&false))
        };
        let paths = neighbours(start).flat_map(|next| neighbours(next).map(move |last| [start, next, last]));
        let paths = paths.collect_vec();
        let path = self.shuffled(paths).pop()?;
        for &cell in &path[1..] {
            self.take(cell);
        }
        if path.iter().any(|&cell| self.taken[self.mirror(cell)]) {
            self.release_start(path);
            return None;
        }
        for cell in path {
            self.take(self.mirror(cell));
        }
        Some(path)
    }

    fn release_start(&mut self, [start, next, last]: [Cell; 3]) {
        // The engine releases the start twice.
        for cell in [start, start, next, last] {
            self.release(cell);
        }
    }

    fn attempt(&mut self, settings: &Settings) -> Option<(Vec<Unit>, Vec<Entity>)> {
        self.taken = self.taken.map(|_| false);
        self.list = self.shuffled(self.taken.cells().map(pack).collect());
        let mut paths = Vec::new();
        for _ in 0..settings.units_per_agent {
            let path = self.take_start()?;
            paths.extend([path, path.map(|cell| self.mirror(cell))]);
        }

        let mut blocks = Vec::new();
        let shares = [settings.steel_block_frequency, settings.wood_block_frequency, settings.ore_block_frequency];
        for (kind, share) in [Kind::Metal, Kind::Wood, Kind::Ore].into_iter().zip(shares) {
            for _ in 0..((self.taken.area() as f64 * share).round() as usize).div_ceil(2) {
                let Some(cell) = self.take_next() else { break };
                self.take(self.mirror(cell));
                blocks.extend([cell, self.mirror(cell)].map(|cell| Entity::new(kind, cell, 0)));
            }
        }

        for &path in &paths {
            self.release_start(path);
        }
        let unit = |(path, number): (&[Cell; 3], u8)| Unit {
            id: UnitId(number),
            cell: path[0],
            hp: settings.initial_hp,
            bombs: settings.initial_ammunition,
            blast_diameter: settings.initial_blast_diameter,
            invulnerable: 0,
            stunned: 0,
        };
        Some((paths.iter().zip(0..).map(unit).collect(), blocks))
    }
}

/// The map of `seed`, and the cells that it leaves free.
pub fn generate(settings: &Settings, seed: u32) -> Result<(World, FreeCells), InputError> {
    const ATTEMPTS: usize = 3;
    settings.check()?;
    let taken = Grid::filled(settings.map_width.into(), settings.map_height.into(), false);
    let mut free = FreeCells { generator: Mt::new(seed), list: Vec::new(), taken };
    let (units, blocks) = (0..ATTEMPTS).find_map(|_| free.attempt(settings)).ok_or_else(|| {
        InputError::new(format!("world seed {seed} makes no map; try another, or fewer blocks or units"))
    })?;
    Ok((World::new(settings.clone(), 0, units, &blocks)?, free))
}
