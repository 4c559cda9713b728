//! The rules.

use fastrand::Rng;
use itertools::Itertools;
use ludologic::{
    bomberland::{Action, Game, Order, Seeds, Settings, State, Team, Tick, World},
    grid::{Cell, Direction::*},
};

use crate::{id, send_random_orders, world};

/// Plays one tick for each list of orders.
fn after(world: World, ticks: &[&[(char, Action)]]) -> World {
    let mut game = Game::resume(world, 0);
    for orders in ticks {
        orders.iter().for_each(|&(unit, action)| game.send(id(unit).team(), Order { unit: id(unit), action }));
        game.tick();
    }
    game.world().clone()
}

fn columns(world: &World) -> Vec<i32> {
    world.units().iter().map(|unit| unit.cell.x).collect()
}

#[test]
fn moves_into_one_cell_cancel_and_a_follower_must_arrive_second() {
    let [east, west] = [East, West].map(Action::Move);
    assert_eq!(columns(&after(world("c.d|...", |_| {}), &[&[('c', east), ('d', west)]])), [0, 2]);
    assert_eq!(columns(&after(world("cd.|...", |_| {}), &[&[('c', east), ('d', east)]])), [0, 2]);
    assert_eq!(columns(&after(world("cd.|...", |_| {}), &[&[('d', east), ('c', east)]])), [1, 2]);
}

#[test]
fn an_explosion_comes_before_a_dodge_and_hurts_once() {
    let detonate = ('d', Action::Detonate(Cell::new(1, 1)));
    let end = after(
        world("c*w.d|.....", |_| {}),
        &[&[('c', Action::Move(South)), detonate], &[('c', Action::Move(North))], &[], &[]],
    );
    assert_eq!((end.unit(id('c')).hp, end.entity(Cell::new(2, 1))), (2, None));
}

#[test]
fn a_bomb_is_armed_after_six_ticks_and_only_for_its_owner() {
    let (bomb, detonate) = ([('c', Action::Bomb)], Action::Detonate(Cell::new(0, 1)));
    let bombs_left = |wait: usize, unit| {
        let last = [(unit, detonate)];
        let ticks = [&[&bomb[..]][..], &vec![&[][..]; wait], &[&last[..]]].concat();
        after(world("c..e|d..f", |_| {}), &ticks).bombs().count()
    };
    assert_eq!([bombs_left(4, 'c'), bombs_left(5, 'c'), bombs_left(5, 'e')], [1, 0, 1]);
}

#[test]
fn a_freeze_costs_sixteen_ticks() {
    let step = [('d', Action::Move(West))];
    let moved = |ticks| {
        let ticks = [&[&[('c', Action::Move(East))][..], &[]][..], &vec![&step[..]; ticks]].concat();
        columns(&after(world("cF..d|.....", |_| {}), &ticks))[1] < 4
    };
    assert_eq!([moved(16), moved(17)], [false, true]);
}

#[test]
fn the_fire_takes_every_cell_of_any_board_once() {
    for (width, height) in (2..20).cartesian_product(2..20) {
        let rows =
            [format!("c{}d", ".".repeat(width - 2))].into_iter().chain(vec![".".repeat(width); height - 1]).join("|");
        assert_eq!(world(&rows, |_| {}).fire_order().iter().unique().count(), width * height);
    }
}

#[test]
fn a_client_that_applies_the_events_as_json_has_the_referees_world() {
    for seed in 0..30 {
        let (mut rng, mut settings) = (Rng::with_seed(seed), Settings::default());
        (settings.map_width, settings.map_height, settings.initial_hp) = (rng.u8(8..20), rng.u8(8..20), 20);
        (settings.game_duration_ticks, settings.ore_block_frequency) = (rng.u32(1..100), 0.1);
        settings.entity_spawn_probability_per_tick = f64::from(rng.u8(..2)) / 5.0;
        let mut game = Game::new(&settings, Seeds::playable(seed, &settings)).unwrap();
        let state: State =
            serde_json::from_str(&serde_json::to_string(&State::new(game.world(), "")).unwrap()).unwrap();
        let mut copy = state.world(&settings).unwrap();
        while !game.world().is_over() {
            send_random_orders(&mut game, &mut rng);
            let tick: Tick = serde_json::from_str(&serde_json::to_string(game.tick()).unwrap()).unwrap();
            copy.apply(&tick).unwrap();
            assert_eq!(State::new(&copy, ""), State::new(game.world(), ""), "seed {seed}");
            assert!(copy.units().iter().map(|unit| unit.cell).all_unique());
            assert!(
                Team::BOTH
                    .iter()
                    .all(|&team| copy.bombs().filter(|bomb| bomb.owner.unwrap().team() == team).count() <= 3)
            );
        }
    }
}

#[test]
fn the_seeds_that_fail_on_the_official_engine_fail_here() {
    let fails = |&seed: &u64| Game::new(&Settings::default(), Seeds { world_seed: seed, prng_seed: 0 }).is_err();
    let failing = (0..2000).filter(fails).collect_vec();
    assert_eq!((failing.len(), &failing[..3]), (19, &[14, 79, 157][..]));
    assert!(!fails(&Seeds::playable(14, &Settings::default()).world_seed));
}
