//! `ludologic plan`.

use std::{
    path::{Path, PathBuf},
    time::Duration,
};

use anyhow::{Result, bail, ensure};
use clap::ValueEnum;
use indicatif::HumanCount;
use ludologic::{
    cli::{self, NO_SOLUTION, PageArgs},
    strips::{Error, Heuristic, Options, Problem, Question, Search, Statistics, Strategy},
    text::{self, file_name},
    viewer,
};

pub const EXAMPLES: &str = "\
Examples:
  ludologic plan domain.pddl problem.pddl            an optimal plan, or why there is none
  ludologic plan domain.pddl problem.pddl --fast     any plan, for larger tasks
  ludologic plan river --why 3                       what needs the third step
  ludologic plan parcels --why-not 'fly'             the best plan that uses an action
  ludologic plan vault --check mine.plan             where your plan fails, or how far it is from the optimum
  ludologic plan river --html plan.html              the plan as a page
  ludologic plan vault --search astar --heuristic hmax    a textbook search, with the states expanded

With no plan, or if the checked plan fails, it exits with 1.";

macro_rules! example {
    ($name:literal) => {
        [
            $name,
            include_str!(concat!("../../../examples/plan/", $name, "/domain.pddl")),
            include_str!(concat!("../../../examples/plan/", $name, "/problem.pddl")),
        ]
    };
}

/// The name, the domain and the problem of each example that is built in.
const SHIPPED: [[&str; 3]; 3] = [example!("parcels"), example!("river"), example!("vault")];

#[derive(clap::Args)]
pub struct PlanArgs {
    /// The domain, in PDDL; or an example: parcels, river or vault
    domain: PathBuf,
    /// The problem, in PDDL
    problem: Option<PathBuf>,
    /// Find any plan, by greedy search with the FF heuristic and preferred operators
    #[arg(long, conflicts_with_all = ["search", "heuristic"])]
    fast: bool,
    /// Use this search alone [default with --heuristic: astar]
    #[arg(long, ignore_case = true)]
    search: Option<SearchName>,
    /// Use this heuristic alone [default: lmcut for astar, ff for the greedy and weighted searches]
    #[arg(long, ignore_case = true)]
    heuristic: Option<HeuristicName>,
    /// The weight of the heuristic in wastar [default: 3]
    #[arg(long, requires = "search")]
    weight: Option<u32>,
    /// Name the first step of this plan that fails, or else say how far its cost is from the optimum
    #[arg(long, value_name = "PLAN")]
    check: Option<PathBuf>,
    /// Show which later steps and goals need this step, counted from 1
    #[arg(long, value_name = "N")]
    why: Option<usize>,
    /// Find the best plan that uses this action, such as '(stack a b)', or any action of this name
    #[arg(long, value_name = "ACTION", conflicts_with = "check")]
    why_not: Option<String>,
    /// Stop after this long, and answer with the best plan so far
    #[arg(long, value_name = "SECONDS", default_value = "60", value_parser = cli::seconds)]
    time_limit: Duration,
    /// The same for the memory of the search
    #[arg(long, value_name = "MIB", default_value_t = 2048, value_parser = clap::value_parser!(u32).range(1..))]
    memory_limit: u32,
    /// Print the answer as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    page: PageArgs,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum SearchName {
    /// Breadth first
    Bfs,
    /// Depth first
    Dfs,
    /// Uniform cost
    #[value(alias = "dijkstra")]
    Ucs,
    /// A*
    Astar,
    /// Weighted A*
    Wastar,
    /// Greedy best first
    #[value(aliases = ["gbf", "gbfs"])]
    Greedy,
    /// Greedy, with deferred evaluation and FF's preferred operators
    Lazy,
}

#[derive(Clone, Copy, ValueEnum)]
enum HeuristicName {
    /// Always 0; admissible
    Blind,
    /// The number of open goals
    #[value(alias = "goal-count")]
    Goalcount,
    /// The dearest goal if nothing is deleted; admissible
    #[value(alias = "max")]
    Hmax,
    /// The sum of the goals if nothing is deleted
    #[value(alias = "add")]
    Hadd,
    /// A plan in which nothing is deleted
    #[value(alias = "hff")]
    Ff,
    /// Landmarks; admissible
    #[value(alias = "lm-cut")]
    Lmcut,
}

impl PlanArgs {
    pub fn run(&self) -> Result<u8> {
        self.page.check()?;
        let memory_limit = (self.memory_limit as usize).saturating_mul(1 << 20);
        let question = Question {
            options: Options { strategy: self.strategy()?, time_limit: Some(self.time_limit), memory_limit },
            check: self.check.as_ref().map(|path| text::load(path, |text| Ok(text.into()))).transpose()?,
            why: self.why,
            why_not: self.why_not.clone(),
        };
        let problem = self.load()?;
        cli::warn(problem.warnings());

        let waiting = cli::spinner("grounding");
        let answer = problem.answer_with_progress(&question, |statistics| waiting.set_message(progress(statistics)));
        drop(waiting);
        let answer = answer.map_err(|error| match (error, &self.check) {
            (Error::Plan(mistake), Some(path)) => Error::Plan(mistake.in_file(path)),
            (Error::Action(mistake), _) => Error::Action(mistake.in_file(Path::new("--why-not"))),
            (other, _) => other,
        })?;
        cli::warn(&answer.warnings);

        if self.json { cli::show_json(&answer) } else { cli::show(&answer) }?;
        self.page.write(|| Ok(viewer::plan_page(problem.name(), &answer)))?;
        Ok(if answer.is_negative() { NO_SOLUTION } else { 0 })
    }

    fn load(&self) -> Result<Problem> {
        if let Some(problem) = &self.problem {
            return Ok(Problem::load(&self.domain, problem)?);
        }
        match SHIPPED.iter().find(|[name, ..]| self.domain == Path::new(name)) {
            Some([_, domain, problem]) => Ok(Problem::parse(domain, problem)?),
            None => bail!(
                "name a problem after {}, or one of the examples: parcels, river or vault",
                file_name(&self.domain)
            ),
        }
    }

    fn strategy(&self) -> Result<Strategy> {
        ensure!(self.weight.is_none() || self.search == Some(SearchName::Wastar), "--weight is for --search wastar");
        if self.search.is_none() && self.heuristic.is_none() {
            return Ok(if self.fast { Strategy::Fast } else { Strategy::Optimal });
        }
        let (search, usual) = match self.search.unwrap_or(SearchName::Astar) {
            SearchName::Bfs => (Search::BreadthFirst, Heuristic::Blind),
            SearchName::Dfs => (Search::DepthFirst, Heuristic::Blind),
            SearchName::Ucs => (Search::UniformCost, Heuristic::Blind),
            SearchName::Astar => (Search::AStar, Heuristic::LmCut),
            SearchName::Wastar => (Search::WeightedAStar(self.weight.unwrap_or(3)), Heuristic::Ff),
            SearchName::Greedy => (Search::Greedy, Heuristic::Ff),
            SearchName::Lazy => (Search::LazyGreedy, Heuristic::Ff),
        };
        let heuristic = self.heuristic.map_or(usual, |name| match name {
            HeuristicName::Blind => Heuristic::Blind,
            HeuristicName::Goalcount => Heuristic::GoalCount,
            HeuristicName::Hmax => Heuristic::Max,
            HeuristicName::Hadd => Heuristic::Add,
            HeuristicName::Ff => Heuristic::Ff,
            HeuristicName::Lmcut => Heuristic::LmCut,
        });
        ensure!(
            usual != Heuristic::Blind || heuristic == usual,
            "bfs, dfs and ucs use no heuristic; try --search astar"
        );
        Ok(Strategy::Textbook { search, heuristic })
    }
}

fn progress(statistics: &Statistics) -> String {
    match (statistics.expanded, statistics.lower_bound) {
        (0, _) => "grounding".into(),
        (expanded, 0) => format!("{} states expanded", HumanCount(expanded)),
        (expanded, bound) => format!("{} states expanded; no plan costs less than {bound}", HumanCount(expanded)),
    }
}
