//! Tron's part of the workbench.

use std::path::Path;

use anyhow::Result;
use ludologic::{
    asp::{Constant, Source},
    cli::workbench::{self, Bench, with_hint},
    play::Entrant,
    search::Budget,
    text::{self, InputError},
    tron::{self, Board, Conditions, Encoding, Game, MOVE, Module, Record, Rules, Setup, view},
};

use super::args::sandboxed;

/// `check` looks for faults and not for good moves, so it searches little.
const CHECKING_BUDGET: Budget = Budget::Nodes(1000);

pub struct Tron(pub Conditions);

impl Bench for Tron {
    type Game = Game;

    fn source(&self, path: &Path) -> Result<Source, InputError> {
        tron::find_encoding(path)
    }

    fn entrant(&self, source: Source) -> Entrant<Game> {
        self.0.encoding(source)
    }

    /// A map is a game under the contest's rules that has not begun.
    fn record(&self, path: &Path) -> Result<Record, InputError> {
        if text::load(path, |text| Ok(text.trim_start().starts_with('{')))? {
            return Record::load(path);
        }
        let board = Board::load(path)?;
        let players = vec![String::new(); board.starts().len()];
        Ok(Record {
            setup: Setup { rules: Rules::Google, board },
            seed: 0,
            players,
            ranks: Vec::new(),
            moves: Vec::new(),
        })
    }

    fn draw(&self, game: &Game) -> String {
        view::draw(game)
    }
}

pub fn check(file: &Path, module: Option<Module>, constants: &[Constant]) -> Result<u8> {
    let source = tron::find_encoding(file)?.with_constants(constants);
    let conditions = Conditions { budget: CHECKING_BUDGET, ..sandboxed()? };
    let output = module.map_or(MOVE, Module::output);
    let mut encoding = Encoding::new(source.clone(), output, conditions.sandbox.as_ref()).map_err(with_hint)?;
    let entrant = match module {
        Some(module) => conditions.palkia(vec![(module, source)]),
        None => conditions.encoding(source),
    };
    workbench::check(entrant.player()?.as_mut(), encoding.chooser_mut(), tron::rehearsals())
}
