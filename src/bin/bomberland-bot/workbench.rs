//! Bomberland's part of the workbench.

use std::path::Path;

use anyhow::Result;
use ludologic::{
    asp::{Constant, Source},
    bomberland::{self, Conditions, Game, Strategist, view},
    cli::{
        self,
        workbench::{self, Bench, with_hint},
    },
    play::Entrant,
    text::InputError,
};

/// `check` looks for faults and not for good moves, so it searches little.
const CHECKING_NODES: u64 = 300;

pub struct Bomberland(pub Conditions);

impl Bench for Bomberland {
    type Game = Game;

    fn source(&self, path: &Path) -> Result<Source, InputError> {
        bomberland::find_encoding(path)
    }

    fn entrant(&self, source: Source) -> Entrant<Game> {
        self.0.encoding(source)
    }

    fn draw(&self, game: &Game) -> String {
        view::draw(game.world())
    }
}

pub fn check(file: &Path, constants: &[Constant]) -> Result<u8> {
    let (source, sandbox) = (bomberland::find_encoding(file)?.with_constants(constants), cli::sandbox()?);
    let load = || Strategist::new(source.clone(), CHECKING_NODES, Some(&sandbox)).map_err(with_hint);
    workbench::check(&mut load()?, load()?.chooser_mut(), bomberland::rehearsals())
}
