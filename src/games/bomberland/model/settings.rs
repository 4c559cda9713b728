//! The numbers in the rules, under the names of the official engine's environment variables.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::text::{InputError, quote};

macro_rules! settings {
    ($($(#[$doc:meta])* $field:ident: $kind:ty = $default:literal in $range:expr,)*) => {
        /// The numbers in the rules. As JSON it is an object of those that differ from the defaults.
        #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
        #[serde(try_from = "BTreeMap<String, Value>", into = "BTreeMap<String, Value>")]
        #[non_exhaustive]
        pub struct Settings {
            $($(#[$doc])* pub $field: $kind,)*
        }

        impl Default for Settings {
            fn default() -> Self {
                Self { $($field: $default,)* }
            }
        }

        impl Settings {
            /// Every setting's name in capitals, with its value.
            pub fn list(&self) -> Vec<(String, Value)> {
                vec![$((stringify!($field).to_uppercase(), self.$field.into()),)*]
            }

            /// Changes the setting called `name`, in either case.
            ///
            /// # Errors
            ///
            /// Fails if there is no such setting, or if the value is not in its range.
            pub fn set(&mut self, name: &str, value: &str) -> Result<(), InputError> {
                let wrong = |expected| InputError::new(format!("{name} is {}; expected {expected}", quote(value)));
                match name.to_lowercase().as_str() {
                    $(stringify!($field) => {
                        let number = value.trim().parse().ok().filter(|number| $range.contains(number));
                        self.$field = number.ok_or_else(|| wrong(format!("{} to {}", $range.start(), $range.end())))?;
                    })*
                    "total_agents" if value != "2" => return Err(wrong("2, the only one that is modelled".into())),
                    "symmetrical_map_enabled" if value != "1" => return Err(wrong("1, the only one that is modelled".into())),
                    other if IGNORED.contains(&other) => {}
                    _ => return Err(InputError::new(format!("{} is no setting; `bomberland-bot settings` lists them", quote(name)))),
                }
                Ok(())
            }
        }
    };
}

/// The engine's variables that are accepted, and change nothing in the rules.
const IGNORED: [&str; 3] = ["total_agents", "symmetrical_map_enabled", "freeze_powerup_duration_ticks"];

settings! {
    /// The board's columns.
    map_width: u8 = 15 in 2..=64,
    /// The board's rows.
    map_height: u8 = 15 in 2..=64,
    /// The units of each team.
    units_per_agent: u8 = 3 in 1..=8,
    /// Ticks a second, on the clock.
    tick_rate_hz: u32 = 10 in 1..=1000,
    /// The tick in which the first cell catches fire.
    game_duration_ticks: u32 = 200 in 1..=100_000,
    /// The ticks from one burning cell to the next.
    fire_spawn_interval_ticks: u32 = 2 in 1..=100,
    /// The hits that kill a unit.
    initial_hp: i16 = 3 in 1..=1000,
    /// The bombs that each unit carries.
    initial_ammunition: u32 = 9999 in 0..=1_000_000_000,
    /// A blast reaches half of one less than this each way.
    initial_blast_diameter: u16 = 3 in 1..=999,
    /// The bombs that a team may have on the board.
    maximum_concurrent_bombs: u32 = 3 in 0..=1_000_000_000,
    /// A bomb's fuse.
    bomb_duration_ticks: u32 = 30 in 1..=10_000,
    /// A bomb must be older than this to be set off by its owner.
    bomb_armed_ticks: u32 = 5 in 0..=10_000,
    /// A blast's life.
    blast_duration_ticks: u32 = 5 in 1..=10_000,
    /// How long a hit protects from the next.
    invulnerability_ticks: u32 = 5 in 0..=100,
    /// How long a freeze lasts.
    freeze_debuff_duration_ticks: u32 = 15 in 0..=10_000,
    /// The life of both power-ups.
    blast_powerup_duration_ticks: u32 = 40 in 1..=10_000,
    /// The life of ammunition on the board.
    ammo_duration_ticks: u32 = 40 in 1..=10_000,
    /// The chance that a destroyed block leaves a pickup.
    object_destruction_item_drop_probability: f64 = 0.5 in 0.0..=1.0,
    /// The chance in each tick of a pickup on a free cell.
    entity_spawn_probability_per_tick: f64 = 0.0 in 0.0..=1.0,
    /// The share of pickups that are ammunition.
    ammo_spawn_weighting: f64 = 0.0 in 0.0..=1.0,
    /// The share that widen blasts.
    blast_powerup_spawn_weighting: f64 = 0.5 in 0.0..=1.0,
    /// The share that freeze.
    freeze_powerup_spawn_weighting: f64 = 0.5 in 0.0..=1.0,
    /// The share of cells that are metal.
    steel_block_frequency: f64 = 0.1222222222222222 in 0.0..=1.0,
    /// The share that are wood.
    wood_block_frequency: f64 = 0.1969135802469136 in 0.0..=1.0,
    /// The share that are ore.
    ore_block_frequency: f64 = 0.3617283950617284 in 0.0..=1.0,
}

impl Settings {
    /// The defaults, changed by those environment variables that are set.
    ///
    /// # Errors
    ///
    /// Fails if one is out of its range.
    pub fn from_environment() -> Result<Self, InputError> {
        let mut settings = Self::default();
        for name in settings.list().into_iter().map(|setting| setting.0).chain(IGNORED.map(str::to_uppercase)) {
            std::env::var(&name).iter().try_for_each(|value| settings.set(&name, value))?;
        }
        Ok(settings)
    }

    /// Fails if a field was put out of its range, or if the shares of pickups do not add up.
    pub(super) fn check(&self) -> Result<(), InputError> {
        self.list().into_iter().try_for_each(|(name, value)| Self::default().set(&name, &value.to_string()))?;
        let shares =
            self.ammo_spawn_weighting + self.blast_powerup_spawn_weighting + self.freeze_powerup_spawn_weighting;
        match (shares - 1.0).abs() < 1e-9 {
            true => Ok(()),
            false => Err(InputError::new(format!("the three SPAWN_WEIGHTING settings add up to {shares}; expected 1"))),
        }
    }
}

impl TryFrom<BTreeMap<String, Value>> for Settings {
    type Error = InputError;

    fn try_from(changes: BTreeMap<String, Value>) -> Result<Self, InputError> {
        let mut settings = Self::default();
        for (name, value) in changes {
            settings.set(&name, &value.as_str().map_or_else(|| value.to_string(), String::from))?;
        }
        Ok(settings)
    }
}

impl From<Settings> for BTreeMap<String, Value> {
    fn from(settings: Settings) -> Self {
        let defaults = Settings::default().list();
        settings.list().into_iter().filter(|setting| !defaults.contains(setting)).collect()
    }
}
