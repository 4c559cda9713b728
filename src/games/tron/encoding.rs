//! An encoding as a player, or as one of Palkia's modules.

use std::time::Duration;

use itertools::Itertools;

use super::{
    DEFAULT_BUDGET, Decision, Error, Lookahead, Move, Player, Reason, Situation, Turn, VOCABULARY, vocabulary::SEARCHED,
};
use crate::{
    asp::{Chooser, Detail, Interface, Sandbox, Signature, Source, Term},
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
#[derive(Debug)]
pub struct Encoding {
    chooser: Chooser,
    /// Only for an encoding that asks what search says.
    lookahead: Option<Lookahead>,
}

impl Encoding {
    /// Checks an encoding that must derive `output`. With a sandbox, it runs in its own process.
    ///
    /// # Errors
    ///
    /// Says what is wrong with it, and where.
    pub fn new(source: Source, output: Signature, sandbox: Option<&Sandbox>) -> Result<Self, Error> {
        let interface =
            Interface { inputs: VOCABULARY.iter().map(|predicate| predicate.signature()).collect(), output };
        let chooser = Chooser::within(sandbox, source, &interface)?;
        let searches = chooser.wanted().iter().any(|wanted| SEARCHED.contains(&&*wanted.name));
        Ok(Self { chooser, lookahead: searches.then(|| Lookahead::new(DEFAULT_BUDGET)) })
    }

    /// Sets how much it may search for a move. A time includes what clingo needs afterwards.
    pub fn set_budget(&mut self, budget: Budget) {
        const CHOOSING_TIME: Duration = Duration::from_micros(600);
        if let Some(lookahead) = &mut self.lookahead {
            lookahead.budget =
                if let Budget::Time(time) = budget { Budget::Time(time.saturating_sub(CHOOSING_TIME)) } else { budget };
        }
    }

    /// The chooser behind it.
    pub fn chooser(&self) -> &Chooser {
        &self.chooser
    }

    /// Has the encoding choose, and turns its atom into a value by `legal`.
    pub(super) fn consult<T>(
        &mut self,
        situation: &Situation,
        turn: Turn,
        reason: &mut Reason,
        legal: impl Fn(&[Term]) -> Option<T>,
    ) -> Result<T, Error> {
        if let Some(lookahead) = &mut self.lookahead {
            situation.prospects.get_or_init(|| lookahead.prospects(situation));
        }
        let facts = situation.facts(self.chooser.wanted());
        let failed = |fault: String| {
            let options = situation.facts(&[Signature::new("option", 1)]);
            let facts = Term::listed(&options.iter().chain(&facts).unique().cloned().collect_vec());
            Error::Turn { fault, round: turn.game.round(), seat: turn.seat, facts }
        };
        let detail = if turn.explain { Detail::Options } else { Detail::Choice };
        let choice = self.chooser.choose(&facts, turn.seed, detail).map_err(|error| failed(error.to_string()))?;
        let name = &self.chooser.source().name;
        // An illegal tie counts too, or the seed would decide whether the mistake shows.
        let illegal =
            |atom: &Term| failed(format!("{name}: {atom} is illegal here, since it is not among the options"));
        choice.ties.iter().try_for_each(|atom| legal(atom.arguments()).map(drop).ok_or_else(|| illegal(atom)))?;
        let value = legal(choice.chosen.arguments()).ok_or_else(|| illegal(&choice.chosen))?;
        reason.consultations.extend(turn.explain.then(|| self.chooser.consultation(choice, facts)));
        Ok(value)
    }

    pub(super) fn choose_move(
        &mut self,
        situation: &Situation,
        turn: Turn,
        reason: &mut Reason,
    ) -> Result<Move, Error> {
        self.consult(situation, turn, reason, |arguments| {
            turn.game.safe_moves(turn.seat).find(|&step| arguments == [step.into()])
        })
    }
}

impl Player for Encoding {
    fn new_game(&mut self) {
        self.lookahead.iter_mut().for_each(Lookahead::new_game);
    }

    fn decide(&mut self, turn: Turn) -> Result<Decision, Error> {
        let mut reason = Reason::default();
        let step = self.choose_move(&Situation::new(turn.game, turn.seat), turn, &mut reason)?;
        Ok(Decision { step, reason: turn.explain.then_some(reason) })
    }
}
