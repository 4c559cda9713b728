//! An encoding as a player, or as one of Palkia's modules.

use std::time::Duration;

use super::{DEFAULT_BUDGET, Game, Lookahead, Move, Situation, Turn, VOCABULARY, vocabulary::SEARCHED};
use crate::{
    asp::{Interface, Sandbox, Signature, Source, Term},
    play::{self, Error, Vocabulary},
    search::Budget,
};

/// The encodings that are built into the programs, by file name.
pub const SHIPPED: [(&str, &str); 6] = [
    ("approach.lp", include_str!("../../../encodings/approach.lp")),
    ("attack.lp", include_str!("../../../encodings/attack.lp")),
    ("champion.lp", include_str!("../../../encodings/champion.lp")),
    ("starter.lp", include_str!("../../../encodings/starter.lp")),
    ("survive.lp", include_str!("../../../encodings/survive.lp")),
    ("target.lp", include_str!("../../../encodings/target.lp")),
];

/// The built-in encoding called `name`, with or without its `.lp`.
pub fn shipped(name: &str) -> Option<Source> {
    let (name, text) = SHIPPED.into_iter().find(|(file, _)| *file == name || file.strip_suffix(".lp") == Some(name))?;
    Some(Source::new(name, text))
}

/// What an encoding that plays by itself must derive.
pub const MOVE: Signature = Signature::new("move", 1);

/// An encoding over the Tron vocabulary.
pub type Encoding = play::Encoding<Facts>;

/// What one encoding is told of a game.
#[derive(Debug)]
pub struct Facts {
    output: Signature,
    /// Only for an encoding that asks what search says.
    lookahead: Option<Lookahead>,
}

impl Facts {
    /// The facts of the `wanted` predicates.
    pub(super) fn of(&mut self, situation: &Situation, wanted: &[Signature]) -> Vec<Term> {
        if let Some(lookahead) = &mut self.lookahead {
            situation.prospects.get_or_init(|| lookahead.prospects(situation));
        }
        situation.facts(wanted)
    }
}

impl Vocabulary for Facts {
    type Game = Game;

    fn interface(&self) -> Interface {
        let inputs = VOCABULARY.iter().map(|predicate| predicate.signature()).collect();
        Interface { inputs, output: self.output.clone() }
    }

    fn new_game(&mut self) {
        if let Some(lookahead) = &mut self.lookahead {
            lookahead.new_game();
        }
    }

    fn facts(&mut self, turn: Turn, wanted: &[Signature]) -> Option<Vec<Term>> {
        Some(self.of(&Situation::new(turn.game, turn.seat), wanted))
    }

    fn options(&self, turn: Turn) -> Vec<Term> {
        Situation::new(turn.game, turn.seat).facts(&[Signature::new("option", 1)])
    }

    fn read(&self, turn: Turn, atoms: &[Term]) -> Option<Move> {
        let arguments = atoms.first()?.arguments();
        turn.game.safe_moves(turn.seat).find(|&step| arguments == [step.into()])
    }
}

impl Encoding {
    /// Checks an encoding that must derive `output`. With a sandbox, it runs in its own process.
    ///
    /// # Errors
    ///
    /// Says what is wrong with it, and where.
    pub fn new(source: Source, output: Signature, sandbox: Option<&Sandbox>) -> Result<Self, Error> {
        let mut encoding = Self::load(source, Facts { output, lookahead: None }, sandbox)?;
        if encoding.chooser().wanted().iter().any(|wanted| SEARCHED.contains(&&*wanted.name)) {
            encoding.vocabulary.lookahead = Some(Lookahead::new(DEFAULT_BUDGET));
        }
        Ok(encoding)
    }

    /// Sets how much it may search for a move. The look-ahead and clingo share a time, and each get the nodes.
    pub fn set_budget(&mut self, budget: Budget) {
        const CHOOSING_TIME: Duration = Duration::from_micros(600);
        let mut for_clingo = budget;
        if let Some(lookahead) = &mut self.vocabulary.lookahead {
            lookahead.budget = budget;
            if let Budget::Time(time) = budget {
                lookahead.budget = Budget::Time(time.saturating_sub(CHOOSING_TIME));
                for_clingo = Budget::Time(CHOOSING_TIME);
            }
        }
        self.chooser_mut().set_budget(for_clingo);
    }
}
