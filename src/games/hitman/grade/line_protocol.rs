//! The referee's side of the line protocol.

use super::{
    Grade,
    game::{Game, most_actions},
    session::Session,
};
use crate::{
    hitman::{
        Map,
        protocol::{Message, Reply, entries},
    },
    text::quote,
};

pub fn referee(mut session: Session, map: &Map) -> Grade {
    let mut game = Game::new(map);
    let failure = play(&mut session, &mut game).err();
    let errors = session.finish(failure.is_none());
    Grade::new(&game, &game, failure, errors)
}

fn play(session: &mut Session, game: &mut Game) -> Result<(), String> {
    let mut message = Message { status: game.exploration.referee.status(), map: None };
    for _ in 0..most_actions(game.map) {
        session.send(&message);
        let line = session.receive()?;
        message = match (serde_json::from_str(&line), message.status.phase) {
            (Ok(Reply::Act { action }), phase) => {
                let play = if phase == 1 { &mut game.exploration } else { &mut game.mission };
                Message { status: play.act(action).map_err(|error| error.to_string())?, map: None }
            }
            (Ok(Reply::SendContent { map, guessed }), 1) => {
                game.hand_in(map.into_iter().map(|(cell, content)| (cell, Some(content))), guessed);
                game.has_started_mission = true;
                Message { status: game.mission.referee.status(), map: Some(entries(game.map.grid())) }
            }
            (Ok(Reply::EndPhase2), 2) => return game.conclude(),
            (Ok(_), phase) => return Err(format!("sent {} in phase {phase}", quote(&line))),
            (Err(_), _) => return Err(format!("sent {}, which is no reply of the protocol", quote(&line))),
        };
    }
    Err(format!("was still going after {} actions, so it seems to loop", most_actions(game.map)))
}
