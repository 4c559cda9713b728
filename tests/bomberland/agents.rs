//! What the default agent does, checked by playing on the model.

use fastrand::Rng;
use ludologic::{
    asp::Source,
    bomberland::{Action, Classic, Game, Order, Seeds, Settings, Setup, Strategist, Team, Turn, World, shipped},
    grid::{Cell, Direction},
    play::{Game as _, Match, Player, Seat},
};

use crate::{id, send_random_orders, world};

fn strategist() -> Strategist {
    Strategist::new(shipped(), 1000, None).unwrap()
}

fn turn(game: &Game, team: Team, seed: u64) -> Turn<'_> {
    Turn { game: game.view(), seat: team as usize, round: game.round(), seed, explain: false }
}

/// Lets `agent` play team a for so many ticks, against a team that sends what `reply` gives.
fn duel(agent: &mut dyn Player<Game>, world: World, ticks: u64, reply: impl Fn(&World) -> Option<Order>) -> World {
    let mut game = Game::resume(world, 0);
    for seed in 0..ticks {
        let orders = reply(game.world()).into_iter().chain(agent.decide(turn(&game, Team::A, seed)).unwrap().step);
        orders.for_each(|order| game.send(order.unit.team(), order));
        game.tick();
    }
    game.world().clone()
}

fn hit_points(world: &World) -> Vec<i16> {
    world.units().iter().map(|unit| unit.hp).collect()
}

#[test]
fn it_bombs_a_frozen_enemy_and_is_not_hurt() {
    let start = world(".......|c.....d|.......", |unit| unit.stunned = if unit.id == id('d') { 65 } else { 0 });
    let end = duel(&mut strategist(), start, 17, |_| None);
    assert!(matches!(hit_points(&end)[..], [3, 1 | 2]), "{:?}", hit_points(&end));
}

#[test]
fn it_shuts_an_enemy_into_a_dead_end() {
    let end = duel(&mut strategist(), world("...####|..c..d#|...####", |unit| unit.blast_diameter = 7), 31, |_| None);
    assert_eq!(hit_points(&end), [3, 2]);
}

#[test]
fn it_stays_out_of_an_armed_bombs_zone_even_for_a_pickup() {
    let detonate = |world: &World| {
        let order = Order { unit: id('d'), action: Action::Detonate(Cell::new(2, 1)) };
        (world.unit(id('c')).cell.distance(Cell::new(2, 1)) == 1).then_some(order)
    };
    let end = duel(&mut strategist(), world("c...F#d|##*####|#######", |_| {}), 30, detonate);
    assert_eq!(hit_points(&end), [3, 3]);
    assert!(end.unit(id('d')).stunned > 70, "it collects the freeze once the bomb has gone");
}

#[test]
fn it_digs_its_way_to_the_last_cell_to_burn() {
    let end =
        duel(&mut strategist(), world("c.www#d|.wwww##|wwwwwww|wwwwwww|wwwwwww", |unit| unit.hp = 30), 149, |_| None);
    assert_eq!((end.unit(id('c')).hp, Some(&end.unit(id('c')).cell)), (30, end.fire_order().last()));
}

#[test]
fn it_goes_round_a_cell_that_an_enemy_keeps_contesting() {
    let contest = |world: &World| {
        (world.unit(id('d')).cell == Cell::new(1, 3))
            .then_some(Order { unit: id('d'), action: Action::Move(Direction::South) })
    };
    let end = duel(&mut strategist(), world(".....|.d...|c..F.|.....|.....", |_| {}), 18, contest);
    assert!(end.unit(id('d')).stunned > 0);
}

#[test]
fn the_encoding_decides() {
    let rightwards = "{ does(U,G,A) : option(U,G,A) } = 1 :- unit(U).  :~ does(U,_,right). [-1@1,U]";
    let mut agent = Strategist::new(Source::new("right.lp", rightwards), 100, None).unwrap();
    let end = duel(&mut agent, world("c.....|F####d", |_| {}), 5, |_| None);
    assert_eq!(end.unit(id('c')).cell, Cell::new(0, 1).towards(Direction::East, 5));
}

#[test]
fn it_beats_the_classic_agent_from_both_sides() {
    for team in Team::BOTH {
        let (mut ours, mut theirs, settings) = (strategist(), Classic, Settings::default());
        let mut seats = [&mut ours as &mut dyn Player<Game>, &mut theirs].map(|player| Seat {
            name: String::new(),
            player,
            explain: false,
        });
        seats.rotate_left(team as usize);
        let record = Match::start(Setup::new(settings, 7), seats.into(), 7).unwrap().finish();
        assert_eq!((record.winner(), record.first_forfeit().is_none()), (Some(team as usize), true));
    }
}

#[test]
fn both_agents_cope_with_any_settings_and_explaining_changes_nothing() {
    let mut agent = Strategist::new(shipped(), 100, None).unwrap();
    for seed in 0..12 {
        let (mut rng, mut settings) = (Rng::with_seed(seed), Settings::default());
        (settings.map_width, settings.map_height, settings.units_per_agent) =
            (rng.u8(8..40), rng.u8(8..40), rng.u8(1..5));
        (settings.game_duration_ticks, settings.initial_blast_diameter) = (rng.u32(1..60), rng.u16(1..40));
        (settings.initial_hp, settings.initial_ammunition, settings.maximum_concurrent_bombs) =
            (9, rng.u32(..9), rng.u32(..9));
        let mut game = Game::new(&settings, Seeds::playable(seed, &settings)).unwrap();
        while game.tick().tick < 90 {
            if game.world().tick().is_multiple_of(15) {
                let turn = turn(&game, Team::B, seed);
                let orders = agent.decide(turn).unwrap().step;
                agent.start(turn.game, turn.seat).unwrap();
                assert_eq!(agent.decide(Turn { explain: true, ..turn }).unwrap().step, orders);
                assert!(
                    orders.iter().chain(&Classic.decide(turn).unwrap().step).all(|order| order.unit.team() == Team::B)
                );
            }
            send_random_orders(&mut game, &mut rng);
        }
    }
}
