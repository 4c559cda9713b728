//! The default agent: work out each unit's options, and let an encoding assign them.

use itertools::Itertools;

use super::{
    Agent, Decision, Turn,
    standoffs::Standoffs,
    vocabulary::{self, Brief, in_sending_order},
};
use crate::{
    asp::{Choice, Chooser, Detail, Interface, Sandbox, Signature, Source, Term},
    bomberland::{Error, Team, World},
    search::AlphaBeta,
};

/// The positions that the look-ahead may visit for each unit in each tick.
pub const DEFAULT_NODES: u64 = 5000;

/// The built-in encoding.
pub fn shipped() -> Source {
    Source::new("bomberland.lp", include_str!("../../../../encodings/bomberland.lp"))
}

/// An agent whose choices are those of an encoding.
pub struct Strategist {
    chooser: Chooser,
    searcher: AlphaBeta,
    nodes: u64,
    standoffs: Standoffs,
}

impl Strategist {
    /// Checks an encoding, which must derive `does/3`. With a sandbox, it runs in its own process.
    ///
    /// # Errors
    ///
    /// Says what is wrong with it, and where.
    pub fn new(source: Source, nodes: u64, sandbox: Option<&Sandbox>) -> Result<Self, Error> {
        let interface = Interface { inputs: vocabulary::signatures(), output: Signature::new("does", 3) };
        Ok(Self {
            chooser: Chooser::within(sandbox, source, &interface)?,
            searcher: AlphaBeta::new(1 << 13),
            nodes,
            standoffs: Standoffs::default(),
        })
    }

    fn briefs(&mut self, turn: Turn) -> Vec<Brief> {
        self.standoffs.note_outcome(turn.world);
        let units = turn.world.living(turn.team).filter(|unit| unit.can_act(turn.world.tick() + 1));
        units
            .map(|&unit| {
                Brief::new(
                    turn.world,
                    turn.seed,
                    unit,
                    &self.standoffs.given_up(unit.id),
                    &mut self.searcher,
                    self.nodes,
                )
            })
            .collect()
    }
}

impl Agent for Strategist {
    fn start(&mut self, _: &World, _: Team) -> Result<(), Error> {
        self.searcher.forget();
        self.standoffs = Standoffs::default();
        Ok(())
    }

    fn decide(&mut self, turn: Turn) -> Result<Decision, Error> {
        let briefs = self.briefs(turn);
        if briefs.is_empty() {
            return Ok(Decision::default());
        }
        let facts = vocabulary::facts(turn.world, turn.team, &briefs, self.chooser.wanted());
        let failed = |fault: String| Error::Turn { fault, tick: turn.world.tick() + 1, facts: Term::listed(&facts) };
        let detail = if turn.explain { Detail::Options } else { Detail::Choice };
        let choices = self.chooser.choose_each(&facts, turn.seed, detail).map_err(|error| failed(error.to_string()))?;

        let step = |atom: &Term| {
            let mut options =
                briefs.iter().flat_map(|brief| brief.proposals.iter().map(move |proposal| (brief, proposal)));
            let (brief, proposal) = options
                .find(|(brief, proposal)| brief.option(proposal) == atom.arguments())
                .ok_or_else(|| failed(format!("{}: {atom} is not among the options", self.chooser.source().name)))?;
            Ok::<_, Error>((brief.unit.id, proposal.step))
        };
        // An illegal tie counts too, or the seed would decide whether the mistake shows.
        choices.iter().flat_map(|choice| &choice.ties).try_for_each(|atom| step(atom).map(drop))?;
        let unit_moves: Vec<_> = choices.iter().map(|choice| step(&choice.chosen)).try_collect()?;
        let reason = |choice: Choice| self.chooser.consultation(choice, facts.clone());
        let reasons = choices.into_iter().filter(|_| turn.explain).map(reason).collect();
        let orders = in_sending_order(turn.world, unit_moves.into_iter());
        self.standoffs.note_orders(turn.world, &orders);
        Ok(Decision { orders, reasons })
    }
}
