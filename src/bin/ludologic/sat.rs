//! `ludologic sat`.

use std::{
    path::{Path, PathBuf},
    time::Duration,
};

use anyhow::{Context, Result, bail, ensure};
use ludologic::{
    cli::{self, NO_SOLUTION, PageArgs},
    sat::{Error, ExternalSolver, Question, Theory},
    text::file_name,
    viewer,
};

pub const EXAMPLES: &str = "\
A file has one sentence a line, each with an optional label:
  R1: ~P11
  R2: B11 <=> (P12 | P21)
  one thief: exactly(1, ann, bob, cy)
  row {r}: forall r in 1..8: exactly(1, queen(r,c) for c in 1..8)

Examples:
  ludologic sat wumpus                        all that the sentences force
  ludologic sat wumpus --why '~P22'           a minimal proof, or a world in which it fails
  ludologic sat zebra --steps                 the solution as a person would find it
  ludologic sat zebra --html steps.html       the same as a page
  ludologic sat knights --models 5            some worlds
  ludologic sat hard.cnf --time-limit 10 --solver 'cadical -q'";

/// The examples that are built in, by the names of their files in `examples/sat/`.
const SHIPPED: [(&str, &str); 5] = [
    ("wumpus", include_str!("../../../examples/sat/wumpus.txt")),
    ("knights", include_str!("../../../examples/sat/knights.txt")),
    ("zebra", include_str!("../../../examples/sat/zebra.txt")),
    ("sudoku-easy", include_str!("../../../examples/sat/sudoku-easy.txt")),
    ("sudoku-hard", include_str!("../../../examples/sat/sudoku-hard.txt")),
];

/// `--time-limit` is the only limit on an external solver.
const NO_LIMIT: Duration = Duration::from_secs(1 << 30);

#[derive(clap::Args)]
pub struct SatArgs {
    /// Sentences, DIMACS CNF or group CNF; or an example: wumpus, knights, zebra, sudoku-easy or sudoku-hard
    #[arg(required_unless_present = "dimacs")]
    file: Option<PathBuf>,
    /// Prove this from a minimal set of sentences, or show a world in which it fails
    #[arg(long, value_name = "FORMULA", allow_hyphen_values = true)]
    why: Option<String>,
    /// Explain in steps, the easiest first; with --why, only those that lead to it
    #[arg(long)]
    steps: bool,
    /// List up to so many worlds
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    models: Option<u32>,
    /// Ask nothing, and print the CNF or write it to a new file, with the names and labels as comments
    #[arg(long, value_name = "FILE", conflicts_with_all = ["why", "steps", "models", "json", "html"])]
    dimacs: Option<Option<PathBuf>>,
    /// Stop after this long, and answer with what is known
    #[arg(long, value_name = "SECONDS", value_parser = cli::seconds)]
    time_limit: Option<Duration>,
    /// A command to use in place of varisat, such as cadical, minisat or z3
    #[arg(long, value_name = "COMMAND", value_parser = cli::solver)]
    solver: Option<ExternalSolver>,
    /// Print the answer as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    page: PageArgs,
}

impl SatArgs {
    pub fn run(&self) -> Result<u8> {
        self.page.check()?;
        let (file, output) = match (&self.file, &self.dimacs) {
            (Some(file), dimacs) => (file, dimacs.as_ref().and_then(Option::as_deref)),
            // In `sat --dimacs FILE`, the one file is the input.
            (None, Some(Some(file))) => (file, None),
            (None, _) => bail!("name a file of sentences"),
        };
        let theory = load(file)?;
        cli::warn(theory.warnings());
        if self.dimacs.is_some() {
            return export(&theory, output).map(|()| 0);
        }

        let question = Question {
            why: self.why.clone(),
            steps: self.steps || self.page.html.is_some(),
            models: self.models.map(|most| most as usize),
            time_limit: self.time_limit,
            solver: self.solver.clone().map(|solver| ExternalSolver { time_limit: NO_LIMIT, ..solver }),
        };
        let waiting =
            cli::spinner(if self.time_limit.is_some() { "" } else { "--time-limit gives what is known by then" });
        let mut answer = theory.answer(&question).map_err(|error| match error {
            Error::Input(mistake) if mistake.place.is_some() => mistake.in_file(Path::new("--why")).into(),
            other => other,
        })?;
        drop(waiting);
        cli::warn(&answer.warnings);

        self.page.write(|| Ok(viewer::answer_page(&file_name(file), &theory, &answer)))?;
        answer.steps.take_if(|_| !self.steps);
        if self.json { cli::show_json(&answer) } else { cli::show(answer.report(&theory)) }?;
        Ok(if answer.consistent == Some(false) { NO_SOLUTION } else { 0 })
    }
}

fn export(theory: &Theory, output: Option<&Path>) -> Result<()> {
    if let Some(path) = output {
        ensure!(!path.exists(), "{} exists; name a new file", file_name(path));
        return cli::save(path, false, |out| theory.write_dimacs(out));
    }
    let mut text = Vec::new();
    theory.write_dimacs(&mut text)?;
    Ok(cli::show(String::from_utf8(text)?)?)
}

/// What `ludologic` does with no arguments.
pub fn demonstrate() -> Result<u8> {
    let (_, text) = SHIPPED[0];
    let theory: Theory = text.parse()?;
    let report = theory.answer(&Question::steps())?.report(&theory);
    cli::show(format_args!(
        "{text}\n{report}\nThat was `ludologic sat wumpus --steps`. Give it a file of your own.\n"
    ))?;
    Ok(0)
}

/// The file at `path`, or else the example that it names, as `zebra` or `examples/sat/zebra.txt` does.
fn load(path: &Path) -> Result<Theory> {
    let names = |name: &str| path == Path::new(name) || path == Path::new("examples/sat").join(format!("{name}.txt"));
    match SHIPPED.iter().find(|(name, _)| names(name) && !path.exists()) {
        Some((name, text)) => text.parse().context(*name),
        None => Ok(Theory::load(path)?),
    }
}
