//! An answer set program as a player.

use std::{path::Path, slice};

use itertools::Itertools;

use super::{Decision, Error, Fingerprint, Game, Player, Turn};
use crate::{
    asp::{Chooser, Consultation, Detail, Interface, Sandbox, Signature, Source, Term},
    text::InputError,
};

/// How a game and an encoding talk: positions as facts, and atoms as moves. Each player has its own.
pub trait Vocabulary {
    /// The game.
    type Game: Game;

    /// Whether an answer holds one output atom for each first argument, such as an order for each
    /// unit, and not one in all.
    const CHOOSES_EACH: bool = false;

    /// The predicates that can be supplied, and the one that must be derived.
    fn interface(&self) -> Interface;

    /// Forgets the last game.
    fn new_game(&mut self) {}

    /// The facts of the `wanted` predicates, or `None` if there is nothing to choose.
    fn facts(&mut self, turn: Turn<Self::Game>, wanted: &[Signature]) -> Option<Vec<Term>>;

    /// Facts that say what is legal. They go with the report of a failure, even if they were not wanted.
    fn options(&self, _turn: Turn<Self::Game>) -> Vec<Term> {
        Vec::new()
    }

    /// The move that some output atoms stand for, or `None` if one of them is illegal.
    fn read(&self, turn: Turn<Self::Game>, atoms: &[Term]) -> Option<<Self::Game as Game>::Move>;

    /// Learns which move was chosen.
    fn note_move(&mut self, _turn: Turn<Self::Game>, _step: &<Self::Game as Game>::Move) {}
}

/// An encoding over a game's vocabulary.
#[derive(Debug)]
pub struct Encoding<V> {
    chooser: Chooser,
    /// What it is told, and how its answers are read.
    pub vocabulary: V,
}

impl<V: Vocabulary> Encoding<V> {
    /// Checks an encoding against `vocabulary`. With a sandbox, it runs in its own process.
    ///
    /// # Errors
    ///
    /// Says what is wrong with it, and where.
    pub fn load(source: Source, vocabulary: V, sandbox: Option<&Sandbox>) -> Result<Self, Error> {
        Ok(Self { chooser: Chooser::within(sandbox, source, &vocabulary.interface())?, vocabulary })
    }

    /// The chooser behind it.
    pub fn chooser(&self) -> &Chooser {
        &self.chooser
    }

    /// The same, to set its budget or to survey it.
    pub fn chooser_mut(&mut self) -> &mut Chooser {
        &mut self.chooser
    }

    /// Has the encoding choose with these `facts`, and turns its atoms into a value by `read`. If
    /// the turn wants reasons, they are added to `reasons`.
    ///
    /// This is for a strategy that asks an encoding something other than its move.
    ///
    /// # Errors
    ///
    /// Fails if the encoding gives no choice, or an optimal one that `read` refuses.
    pub fn consult<T>(
        &mut self,
        turn: Turn<V::Game>,
        facts: Vec<Term>,
        read: impl Fn(&V, &[Term]) -> Option<T>,
        reasons: &mut Vec<Consultation>,
    ) -> Result<T, Error> {
        let failed = |cause: Error| {
            let Turn { round, seat, .. } = turn;
            let facts = self.vocabulary.options(turn).into_iter().chain(facts.iter().cloned()).unique().collect();
            Error::Turn { cause: cause.into(), round, seat, turn: V::Game::name_turn(round, seat), facts }
        };
        let detail = if turn.explain { Detail::Options } else { Detail::Choice };
        let choices = if V::CHOOSES_EACH {
            self.chooser.choose_each(&facts, turn.seed, detail)
        } else {
            self.chooser.choose(&facts, turn.seed, detail).map(|choice| vec![choice])
        };
        let choices = choices.map_err(|error| failed(error.into()))?;

        let illegal = |atom: &Term| {
            let file = &self.chooser.source().name;
            failed(Error::Illegal(format!("{file}: {atom} is illegal here, since it is not among the options")))
        };
        // An illegal tie counts too, or the seed would decide whether the mistake shows.
        for atom in choices.iter().flat_map(|choice| &choice.ties) {
            read(&self.vocabulary, slice::from_ref(atom)).ok_or_else(|| illegal(atom))?;
        }
        let chosen: Vec<Term> = choices.iter().map(|choice| choice.chosen.clone()).collect();
        let value = read(&self.vocabulary, &chosen).ok_or_else(|| illegal(&Term::atom("", chosen.clone())))?;
        if turn.explain {
            reasons.extend(choices.into_iter().map(|choice| self.chooser.consultation(choice, facts.clone())));
        }
        Ok(value)
    }
}

impl<G: Game, V: Vocabulary<Game = G>> Player<G> for Encoding<V>
where
    G::Reason: From<Vec<Consultation>>,
{
    fn start(&mut self, _: G::View<'_>, _: usize) -> Result<(), Error> {
        self.vocabulary.new_game();
        Ok(())
    }

    fn decide(&mut self, turn: Turn<G>) -> Result<Decision<G>, Error> {
        let mut reasons = Vec::new();
        let step = match self.vocabulary.facts(turn, self.chooser.wanted()) {
            Some(facts) => self.consult(turn, facts, |vocabulary, atoms| vocabulary.read(turn, atoms), &mut reasons)?,
            None => self.vocabulary.read(turn, &[]).ok_or_else(|| Error::Illegal("there is no move".into()))?,
        };
        self.vocabulary.note_move(turn, &step);
        Ok(Decision { step, reason: (!reasons.is_empty()).then(|| reasons.into()) })
    }

    fn identify(&self, fingerprint: &mut Fingerprint) -> Result<(), InputError> {
        fingerprint.add(&self.chooser.source().text);
        self.chooser.includes().iter().try_for_each(|file| fingerprint.add_file(Path::new(file)))
    }
}
