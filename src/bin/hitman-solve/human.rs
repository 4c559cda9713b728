//! A person plays both phases, with the deductions shown and a hint on request.

use anyhow::Result;
use crossterm::event::KeyCode;
use ludologic::{
    cli::{self, Key, Screen},
    hitman::{
        self, Action, Contents, DEFAULT_MAX_STATES, Exploration, Explorer, Map, Options, Phase, Recollection, Referee,
        view::{self, Board},
    },
};

const WALKING_KEYS: &str = "↑ move   ← → turn   h hint   q quit";

fn walking(key: KeyCode) -> Option<Action> {
    match key {
        KeyCode::Up => Some(Action::Move),
        KeyCode::Right => Some(Action::TurnClockwise),
        KeyCode::Left => Some(Action::TurnAntiClockwise),
        _ => None,
    }
}

pub fn play(map: &Map, options: Options) -> Result<()> {
    let screen = Screen::open()?;
    let ours = hitman::explore(map, options.clone())?;
    let Some(theirs) = explore(&screen, map, options)? else { return Ok(()) };
    let mut results = format!(
        "Phase 1: score {} ({} cells right, {} penalties). The built-in explorer scores {}.\n",
        theirs.score, theirs.right, theirs.penalties, ours.score
    );
    match hitman::plan_mission(map, DEFAULT_MAX_STATES) {
        Err(why) => results += &format!("Phase 2 is impossible: {why}.\n"),
        Ok(plan) => {
            if let Some(penalties) = mission(&screen, map, &results)? {
                results += &format!("Phase 2: score -{penalties}. The planner scores -{}.\n", plan.penalties);
            }
        }
    }
    drop(screen);
    Ok(cli::show(results)?)
}

/// Phase 1, or `None` if the player quits.
fn explore(screen: &Screen, map: &Map, options: Options) -> Result<Option<Exploration>> {
    let mut referee = Referee::new(map, Phase::Exploration);
    let mut explorer = Explorer::new(&referee.status(), options)?;
    let mut known = Recollection::new(map.grid().width(), map.grid().height());
    let mut hint = String::new();
    loop {
        let steps = explorer.steps();
        let last = explorer.steps().len() - 1;
        known.add(&steps[last]);
        cli::redraw(&format!(
            "Phase 1: {} penalties, {} cells undetermined. The map holds {} guards and {} civilians.\n\
             {WALKING_KEYS}   Enter hand in the map   {hint}\n\
             ░░░ unknown   ░-░ nobody   *p someone   *g a guard   *c a civilian   * deduced\n\n{}\n{}",
            referee.penalties(),
            explorer.knowledge().undetermined(),
            map.count(Contents::GUARD),
            map.count(Contents::CIVILIAN),
            Board::known(&known).with_hitman(referee.pose()),
            view::tell(steps, last),
        ))?;
        let Some(Key::Pressed(key)) = screen.key(None)? else { return Ok(None) };
        hint.clear();
        match (key, walking(key)) {
            (_, Some(action)) => {
                referee.act(action)?;
                explorer.observe(action, &referee.status())?;
            }
            (KeyCode::Char('h'), _) => {
                hint = explorer.next_action()?.map_or("Hint: hand it in".into(), |action| format!("Hint: {action}"))
            }
            (KeyCode::Enter, _) => return Ok(Some(Exploration::conclude(map, &mut explorer)?)),
            _ => {}
        }
    }
}

/// The penalties of phase 2, or `None` if the player quits.
fn mission(screen: &Screen, map: &Map, so_far: &str) -> Result<Option<u32>> {
    let mut referee = Referee::new(map, Phase::Mission);
    let mut news = String::new();
    while !referee.mission_accomplished() {
        cli::redraw(&format!(
            "{so_far}Phase 2: {} penalties. Take the wire, kill the target, and come back to (0,0).\n\
             {WALKING_KEYS}   t take   s put on the suit   k kill   n neutralise\n\n{}\n{news}",
            referee.penalties(),
            Board::new(referee.world()).with_hitman(referee.pose()),
        ))?;
        let Some(Key::Pressed(key)) = screen.key(None)? else { return Ok(None) };
        let holds = |cell, contents| referee.world().get(cell).is_some_and(|content| content.is(contents));
        let action = match key {
            KeyCode::Char('t') if holds(referee.pose().cell, hitman::Content::Suit.alone()) => Action::TakeSuit,
            KeyCode::Char('t') => Action::TakeWeapon,
            KeyCode::Char('s') => Action::PutOnSuit,
            KeyCode::Char('k') => Action::KillTarget,
            KeyCode::Char('n') if holds(referee.pose().ahead(1), Contents::CIVILIAN) => Action::NeutralizeCivil,
            KeyCode::Char('n') => Action::NeutralizeGuard,
            KeyCode::Char('h') => {
                news = hitman::advise(map, &referee).map_or(String::new(), |action| format!("Hint: {action}"));
                continue;
            }
            _ if let Some(action) = walking(key) => action,
            _ => continue,
        };
        let cost = referee.act(action)?;
        news = format!("{action} cost {cost}: {}", referee.status().status);
    }
    Ok(Some(referee.penalties()))
}
