//! Another program as a player.

use std::{path::Path, process::Command};

use super::{Decision, Error, Fingerprint, Game, Player, Turn, Violation};
use crate::{process::Child, text::InputError};

/// A referee's side of the way in which programs play `G`. Each player has its own.
pub trait Protocol<G: Game> {
    /// Checks that the protocol can express a game that starts so.
    ///
    /// # Errors
    ///
    /// Says what it cannot express.
    fn accept(&self, _game: G::View<'_>) -> Result<(), InputError> {
        Ok(())
    }

    /// Starts the program for one game, and tells it whatever comes before its first turn.
    ///
    /// # Errors
    ///
    /// Fails if the program does not start, or does not answer as it must.
    fn start(&mut self, command: &mut Command, _game: G::View<'_>, _seat: usize) -> Result<Child, Violation> {
        Child::spawn(command).map_err(Violation::not_started)
    }

    /// Asks the program for a move.
    ///
    /// # Errors
    ///
    /// Fails if the program gives none.
    fn ask(&mut self, program: &mut Child, turn: Turn<G>) -> Result<G::Move, Violation>;

    /// Tells the program that the game is over. It is stopped afterwards.
    fn finish(&mut self, _program: &mut Child, _game: G::View<'_>, _ranks: &[usize]) {}
}

/// A program that is started afresh for each game. It is stopped, with all that it has started,
/// when the game ends or it breaks its protocol.
#[derive(Debug)]
pub struct External<P> {
    /// The program, then its arguments.
    words: Vec<String>,
    protocol: P,
    running: Option<Child>,
}

impl<P> External<P> {
    /// `words` are the program, then its arguments.
    pub fn new(words: Vec<String>, protocol: P) -> Self {
        Self { words, protocol, running: None }
    }

    fn blame(&self, violation: Violation) -> Error {
        Error::Program { command: self.words.join(" "), violation }
    }
}

impl<G: Game, P: Protocol<G>> Player<G> for External<P> {
    fn accept(&self, game: G::View<'_>) -> Result<(), InputError> {
        self.protocol.accept(game)
    }

    fn start(&mut self, game: G::View<'_>, seat: usize) -> Result<(), Error> {
        self.running = None;
        let started = match self.words.split_first() {
            Some((program, arguments)) => self.protocol.start(Command::new(program).args(arguments), game, seat),
            None => Err(Violation::not_started("there is no command")),
        };
        self.running = Some(started.map_err(|violation| self.blame(violation))?);
        Ok(())
    }

    fn decide(&mut self, turn: Turn<G>) -> Result<Decision<G>, Error> {
        let not_running = Violation::not_started("no game has begun");
        let mut program = self.running.take().ok_or_else(|| self.blame(not_running))?;
        let step = self.protocol.ask(&mut program, turn).map_err(|violation| self.blame(violation))?;
        self.running = Some(program);
        Ok(Decision::unexplained(step))
    }

    fn finish(&mut self, game: G::View<'_>, ranks: &[usize]) {
        if let Some(mut program) = self.running.take() {
            self.protocol.finish(&mut program, game, ranks);
        }
    }

    /// The executable, and every file that an argument names: alone, after `=`, or as a word of a script.
    fn identify(&self, fingerprint: &mut Fingerprint) -> Result<(), InputError> {
        let Some((program, arguments)) = self.words.split_first() else { return Ok(()) };
        if let Ok(executable) = which::which(program) {
            fingerprint.add_file(&executable)?;
        }
        for argument in arguments {
            let parts = argument.split(['=', ' ']).filter(|part| part != argument);
            for path in [argument.as_str()].into_iter().chain(parts).map(Path::new) {
                if path.is_file() {
                    fingerprint.add_file(path)?;
                }
            }
        }
        Ok(())
    }
}
