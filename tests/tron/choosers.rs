//! Each shipped chooser against a lexicographic minimum over measures taken afresh.

use itertools::Itertools;
use ludologic::{
    asp::{Chooser, Detail, Interface, Signature},
    grid::Cell,
    tron::{Game, MOVE, Module, Move, Situation, VOCABULARY, shipped},
};

use crate::{positions, vocabulary::Place};

/// Checks that the optimal answers are the `candidates` with the least keys.
fn agrees(name: &str, output: Signature, candidates: impl Fn(&Game) -> Vec<(String, Vec<i32>)>) {
    let interface = Interface { inputs: VOCABULARY.iter().map(|predicate| predicate.signature()).collect(), output };
    let mut chooser = Chooser::new(shipped(name).unwrap(), &interface).unwrap();
    let mut real_choices = 0;
    for game in positions(45) {
        let candidates = candidates(&game);
        if !candidates.is_empty() {
            let facts = Situation::new(&game, 0).facts(chooser.wanted());
            let ties = chooser.choose(&facts, 0, Detail::Choice).unwrap().ties;
            let best = candidates.iter().min_set_by_key(|candidate| &candidate.1);
            real_choices += usize::from(best.len() < candidates.len());
            assert_eq!(
                ties.iter().map(ToString::to_string).sorted().collect_vec(),
                best.iter().map(|best| best.0.clone()).sorted().collect_vec()
            );
        }
    }
    assert!(real_choices > 15, "{real_choices}");
}

fn options(game: &Game, key: impl Fn(&Place) -> Vec<i32>) -> Vec<(String, Vec<i32>)> {
    game.safe_moves(0).map(|step| (format!("move({step})"), key(&Place::new(game, step.from(game.head(0)))))).collect()
}

fn reachable(game: &Game) -> Vec<(i32, usize)> {
    let head = Place::new(game, game.head(0));
    let adjacent = |seat| game.head(seat).distance(head.cell) == 1;
    game.living()
        .skip(1)
        .filter_map(|seat| head.distance(seat).map(|steps| (if adjacent(seat) { 1 } else { steps }, seat)))
        .collect()
}

fn to_target(game: &Game, place: &Place) -> i32 {
    reachable(game).iter().min().and_then(|target| place.distance(target.1)).unwrap_or(i32::MAX)
}

#[test]
fn starter() {
    agrees("starter", MOVE, |game| options(game, |place| vec![-place.room()]));
}

#[test]
fn survive() {
    let key = |p: &Place| vec![-p.room(), p.contested().into(), p.cuts().into(), p.within(1), p.within(2), p.edge()];
    agrees("survive", MOVE, |game| options(game, key));
}

#[test]
fn attack() {
    agrees("attack", MOVE, |game| {
        options(game, |p| vec![-p.room(), p.contested().into(), to_target(game, p), -p.within(2)])
    });
}

#[test]
fn approach() {
    agrees("approach", Module::Approach.output(), |game| {
        let head = game.head(0);
        let in_line = |cell: &Cell| (cell.x == head.x || cell.y == head.y) && (1..=5).contains(&cell.distance(head));
        let spots =
            crate::vocabulary::walks(game, head, head).into_keys().filter(in_line).map(|cell| Place::new(game, cell));
        spots
            .map(|p| {
                (
                    format!("waypoint({},{})", p.cell.x - head.x, p.cell.y - head.y),
                    vec![-p.room(), to_target(game, &p), -p.within(5)],
                )
            })
            .collect()
    });
}

#[test]
fn target() {
    agrees("target", Module::Target.output(), |game| {
        let enemies = reachable(game);
        let key = |&(distance, seat): &(i32, usize)| {
            let place = Place::new(game, game.head(seat));
            let walk = |other| {
                if Move::between(place.cell, game.head(other)).is_some() { Some(1) } else { place.distance(other) }
            };
            let isolation: i32 = enemies.iter().filter(|other| other.1 != seat).filter_map(|other| walk(other.1)).sum();
            (format!("hunt({})", seat + 1), vec![-isolation, distance, place.within(5), place.edge()])
        };
        enemies.iter().map(key).collect()
    });
}
