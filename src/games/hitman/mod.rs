//! Hitman, the game of the IA02 course at the Université de technologie de Compiègne.
//!
//! In phase 1 he finds out a map by sight, hearing and deduction. In phase 2 he kills the target
//! at the least penalty.
//!
//! ```
//! use ludologic::hitman::{self, DEFAULT_MAX_STATES, Map, Options};
//!
//! let map: Map = "W . GS\n. . .\n. S T".parse()?;
//! let exploration = hitman::explore(&map, Options::default())?;
//! assert_eq!(exploration.right, 9);
//!
//! let plan = hitman::plan_mission(&map, DEFAULT_MAX_STATES)?;
//! assert!(plan.optimal);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod content;
mod error;
mod exam;
mod explanation;
mod explore;
mod generate;
mod grade;
mod knowledge;
mod map;
mod mission;
mod protocol;
mod record;
mod referee;
mod rules;
pub mod view;

pub use content::{Content, Contents};
pub use error::{Error, Violation};
pub use exam::Demand;
pub use explanation::Explanation;
pub use explore::{Answer, Evidence, Explorer, Goal, Options, Step, Strategy, known_map_tour};
pub use generate::{Layout, Recipe};
pub use grade::{Conditions, Crash, Grade, Submission, grade, grade_project, read_class};
pub use knowledge::{Chances, Deduction, Knowledge, Observation, Odds, Premise, Proof, ProofStep, Totals};
pub use map::{MAX_SIDE, Map, Origin};
pub use mission::{DEFAULT_MAX_STATES, Impossible, MissionPlan, MissionTask, PlanStep, advise, plan_mission};
pub use protocol::run_agent;
pub use record::{Exploration, Mission, RECORD_VERSION, Recollection, Record, Source, explore, walk};
pub use referee::{MissionStatus, Phase, Referee, Status};
pub use rules::Action;
