//! The corners of the course's rules.

use ludologic::hitman::{
    Action::{self, *},
    Phase, Referee,
};

fn play(map: &str, actions: &[Action]) -> (Vec<u32>, Referee) {
    let mut referee = Referee::new(&map.parse().unwrap(), Phase::Mission);
    (actions.iter().map(|&action| referee.act(action).unwrap()).collect(), referee)
}

#[test]
fn a_guard_sees_two_cells_unless_something_is_between() {
    assert_eq!(play(". . GW", &[TurnClockwise]).0, [6]);
    assert_eq!(play(". . . GW", &[TurnClockwise]).0, [1]);
    assert_eq!(play(". S GW", &[TurnClockwise, Move, TakeSuit]).0, [1, 6, 6]);
}

#[test]
fn a_civilian_hides_him_from_guards_but_is_a_witness() {
    let (costs, referee) = play("S CN GW", &[TakeSuit, TurnClockwise, Move, PutOnSuit]);
    assert_eq!(costs, [1, 1, 1, 101]);
    assert!(referee.status().mission.unwrap().is_in_civil_range);
}

#[test]
fn neutralising_opens_the_view_of_the_guard_behind() {
    assert_eq!(play(". GN GW", &[TurnClockwise, NeutralizeGuard]).0, [1, 121]);
}

#[test]
fn failed_actions_are_paid_for() {
    let (costs, referee) = play(". GW", &[Move, NeutralizeGuard, TurnClockwise, NeutralizeGuard, KillTarget]);
    assert_eq!(costs, [6; 5]);
    assert_eq!((referee.status().status.as_str(), referee.status().guard_count), ("Err: invalid move", 1));
}

#[test]
fn the_suit_excuses_walking_and_leaves_the_watched_flag_stale() {
    let (costs, referee) = play("S . W GW", &[TakeSuit, PutOnSuit, TurnClockwise, Move, Move]);
    assert_eq!((costs, referee.status().is_in_guard_range), (vec![1; 5], false));
    assert_eq!(referee.clone().act(TakeWeapon).unwrap(), 6);
}

#[test]
fn hearing_stops_at_five_and_ignores_the_target() {
    assert_eq!(play("CN CN CN\nGN GN GN\n. T .", &[]).1.status().hear, 5);
    assert_eq!(play(". T CN GN", &[]).1.status().hear, 1);
}

#[test]
fn phase_one_allows_only_walking() {
    assert!(Referee::new(&"W T".parse().unwrap(), Phase::Exploration).act(TakeWeapon).is_err());
}
