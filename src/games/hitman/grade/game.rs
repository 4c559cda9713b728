//! Both phases of one game, as a grader keeps them.

use indexmap::IndexMap;
use rustc_hash::FxHashSet;

use crate::{
    grid::Cell,
    hitman::{Action, Content, Error, Map, Phase, Referee, Status, mission::is_possible, record::mark},
};

/// An agent is taken to be looping after this many actions for each cell, and a thousand more.
pub fn most_actions(map: &Map) -> usize {
    200 * map.grid().area() + 1000
}

pub struct Game<'a> {
    pub map: &'a Map,
    pub exploration: Play,
    pub mission: Play,
    answer: Option<Answer>,
    pub has_started_mission: bool,
    /// Whether it ended phase 2 with the mission done.
    pub is_accomplished: bool,
}

/// One phase so far.
pub struct Play {
    pub referee: Referee,
    pub actions: Vec<Action>,
}

struct Answer {
    /// `None` stands for a value that is no content.
    cells: IndexMap<Cell, Option<Content>>,
    guessed: FxHashSet<Cell>,
}

pub struct Marks {
    pub right: usize,
    pub false_certainties: usize,
    pub score: i64,
    pub claims: Vec<(Cell, Content)>,
}

impl Play {
    pub fn act(&mut self, action: Action) -> Result<Status, Error> {
        self.referee.act(action)?;
        self.actions.push(action);
        Ok(self.referee.status())
    }
}

impl<'a> Game<'a> {
    pub fn new(map: &'a Map) -> Self {
        let [exploration, mission] = [Phase::Exploration, Phase::Mission]
            .map(|phase| Play { referee: Referee::new(map, phase), actions: Vec::new() });
        Self { map, exploration, mission, answer: None, has_started_mission: false, is_accomplished: false }
    }

    /// As in a dictionary, the last entry for a cell is the one that counts.
    pub fn hand_in(&mut self, cells: impl IntoIterator<Item = (Cell, Option<Content>)>, guessed: Vec<Cell>) {
        self.answer = Some(Answer { cells: cells.into_iter().collect(), guessed: guessed.into_iter().collect() });
    }

    pub fn end_mission(&mut self) -> bool {
        self.is_accomplished = self.mission.referee.mission_accomplished();
        self.is_accomplished
    }

    /// Ends the game. Giving up is a failure, unless the mission is impossible.
    pub fn conclude(&mut self) -> Result<(), String> {
        let gave_up = !self.end_mission() && is_possible(self.map);
        if gave_up { Err("ended phase 2 with the mission not done".into()) } else { Ok(()) }
    }

    /// The marks of phase 1, once a map is handed in.
    pub fn marks(&self) -> Option<Marks> {
        let Answer { cells, guessed } = self.answer.as_ref()?;
        let grid = self.map.grid();
        let named = cells.iter().filter_map(|(&cell, &content)| Some((cell, content?)));
        let (right, score) = mark(self.map, named.clone(), self.exploration.referee.penalties());
        let is_wrong =
            |cell: &Cell, content: &Option<Content>| content.is_none() || grid.get(*cell) != content.as_ref();
        Some(Marks {
            right,
            false_certainties: cells.iter().filter(|(cell, it)| !guessed.contains(cell) && is_wrong(cell, it)).count(),
            score,
            claims: named.filter(|(cell, _)| !guessed.contains(cell) && grid.contains(*cell)).collect(),
        })
    }
}
