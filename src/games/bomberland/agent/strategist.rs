//! The default agent: work out each unit's options, and let an encoding assign them.

use super::{
    standoffs::Standoffs,
    vocabulary::{self, Brief, in_sending_order},
};
use crate::{
    asp::{Interface, Sandbox, Signature, Source, Term},
    bomberland::{Game, Order, Turn},
    play::{Encoding, Error, Vocabulary},
    search::{AlphaBeta, Budget},
};

/// The positions that the look-ahead may visit for each unit in each tick.
pub const DEFAULT_NODES: u64 = 5000;

/// The built-in encoding.
pub fn shipped() -> Source {
    Source::new("bomberland.lp", include_str!("../../../../encodings/bomberland.lp"))
}

/// An agent whose choices are those of an encoding.
pub type Strategist = Encoding<Options>;

/// The options that an encoding is offered for each unit, with their worth and their risks.
pub struct Options {
    searcher: AlphaBeta,
    nodes: u64,
    standoffs: Standoffs,
    /// For each unit that can act in this tick.
    briefs: Vec<Brief>,
}

impl Strategist {
    /// Checks an encoding, which must derive `does/3`. With a sandbox, it runs in its own process.
    ///
    /// # Errors
    ///
    /// Says what is wrong with it, and where.
    pub fn new(source: Source, nodes: u64, sandbox: Option<&Sandbox>) -> Result<Self, Error> {
        let searcher = AlphaBeta::new(1 << 13);
        let options = Options { searcher, nodes, standoffs: Standoffs::default(), briefs: Vec::new() };
        let mut strategist = Self::load(source, options, sandbox)?;
        strategist.chooser_mut().set_budget(Budget::Nodes(nodes));
        Ok(strategist)
    }
}

impl Vocabulary for Options {
    type Game = Game;

    const CHOOSES_EACH: bool = true;

    fn interface(&self) -> Interface {
        Interface { inputs: vocabulary::signatures(), output: Signature::new("does", 3) }
    }

    fn new_game(&mut self) {
        self.searcher.forget();
        self.standoffs = Standoffs::default();
    }

    fn facts(&mut self, turn: Turn, wanted: &[Signature]) -> Option<Vec<Term>> {
        let world = turn.game.world;
        self.standoffs.note_outcome(world);
        self.briefs.clear();
        for &unit in world.living(turn.team()).filter(|unit| unit.can_act(world.tick() + 1)) {
            let shunned = self.standoffs.given_up(unit.id);
            self.briefs.push(Brief::new(world, turn.seed, unit, &shunned, &mut self.searcher, self.nodes));
        }
        (!self.briefs.is_empty()).then(|| vocabulary::facts(world, turn.team(), &self.briefs, wanted))
    }

    fn read(&self, turn: Turn, atoms: &[Term]) -> Option<Vec<Order>> {
        let offered = |atom: &Term| {
            self.briefs.iter().find_map(|brief| {
                let proposal = brief.proposals.iter().find(|proposal| brief.option(proposal) == atom.arguments())?;
                Some((brief.unit.id, proposal.step))
            })
        };
        let actions: Option<Vec<_>> = atoms.iter().map(offered).collect();
        Some(in_sending_order(turn.game.world, actions?.into_iter()))
    }

    fn note_move(&mut self, turn: Turn, orders: &Vec<Order>) {
        if !self.briefs.is_empty() {
            self.standoffs.note_orders(turn.game.world, orders);
        }
    }
}
