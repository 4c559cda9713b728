//! Nim, solved and explained.

use std::{io, process::ExitCode, time::Duration};

use anyhow::{Result, ensure};
use clap::{Args, Parser, Subcommand, ValueEnum};
use itertools::Itertools;
use ludologic::{
    cli,
    nim::{Convention, Method, Rules, Take},
    search::Budget,
    text::read_line,
};

const EXAMPLES: &str = "\
Examples:
  nim-solve 1 3 5 7                  who wins, by which moves, and why
  nim-solve --normal --take 1,2,3 21 a subtraction game
  nim-solve play --first machine     play against it
  nim-solve compare                  minimax, alpha-beta and the theorem side by side";

/// Says who wins a game of Nim, by which moves, and why
#[derive(Parser)]
#[command(name = "nim-solve", version, after_help = EXAMPLES, args_conflicts_with_subcommands = true)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    game: GameArgs,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

#[derive(Subcommand)]
enum Command {
    /// Play against the machine, or watch it play itself
    Play {
        #[command(flatten)]
        game: GameArgs,
        /// Who moves first
        #[arg(long, value_enum, default_value = "person")]
        first: Player,
        /// Who moves second [default: the other kind]
        #[arg(long, value_enum)]
        second: Option<Player>,
    },
    /// Count the nodes and time of minimax, alpha-beta, alpha-beta with a table, and the theorem
    Compare {
        #[command(flatten)]
        game: GameArgs,
        /// Refuse a method that takes longer than this
        #[arg(long, value_name = "SECONDS", default_value_t = 10)]
        time_limit: u16,
        /// Print JSON
        #[arg(long)]
        json: bool,
    },
    /// Print a script that makes a shell complete these commands
    Completions(ludologic::cli::CompletionArgs),
}

#[derive(Args)]
struct GameArgs {
    /// The sticks in each pile
    #[arg(value_name = "PILE", default_values_t = [1, 3, 5, 7], value_delimiter = ',', allow_negative_numbers = true)]
    piles: Vec<u64>,
    /// Whoever moves last wins, instead of losing
    #[arg(long)]
    normal: bool,
    /// Allow only these numbers to be taken
    #[arg(long, value_name = "N,N,…", value_delimiter = ',')]
    take: Option<Vec<u64>>,
}

impl GameArgs {
    fn rules(&self) -> Result<Rules> {
        let convention = if self.normal { Convention::Normal } else { Convention::Misere };
        Ok(self.take.as_ref().map_or(Ok(Rules::new(convention)), |takes| Rules::subtraction(convention, takes))?)
    }
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Player {
    Person,
    Machine,
}

pub(crate) fn main() -> ExitCode {
    cli::finish(run(cli::parse()).map(|()| 0))
}

fn run(cli: Cli) -> Result<()> {
    match cli.command {
        None => {
            let solution = cli.game.rules()?.solve(&cli.game.piles)?;
            Ok(if cli.json { cli::show_json(&solution) } else { cli::show(solution) }?)
        }
        Some(Command::Play { game, first, second }) => {
            let other = if first == Player::Person { Player::Machine } else { Player::Person };
            play(&game.rules()?, game.piles, [first, second.unwrap_or(other)])
        }
        Some(Command::Completions(args)) => Ok(args.show::<Cli>()?),
        Some(Command::Compare { game, time_limit, json }) => compare(&game.rules()?, &game.piles, time_limit, json),
    }
}

fn play(rules: &Rules, mut piles: Vec<u64>, players: [Player; 2]) -> Result<()> {
    /// Two machines might otherwise take single sticks from 64-bit piles for ever.
    const MAX_WATCHED_STICKS: u128 = 100_000;
    let sticks: u128 = piles.iter().map(|&sticks| u128::from(sticks)).sum();
    ensure!(
        players.contains(&Player::Person) || sticks <= MAX_WATCHED_STICKS,
        "two machines play with at most {MAX_WATCHED_STICKS} sticks"
    );
    rules.solve(&piles)?;
    let name = |turn: usize| match players[turn % 2] {
        _ if players[0] == players[1] => format!("Player {}", turn % 2 + 1),
        Player::Person => "The person".into(),
        Player::Machine => "The machine".into(),
    };

    cli::show(format_args!("Playing {rules}.\n"))?;
    for turn in 0.. {
        let row = |(&sticks, pile): (&u64, usize)| {
            format!("  pile {pile}: {sticks} {}\n", "|".repeat(if sticks <= 60 { sticks as usize } else { 0 }))
        };
        cli::show(format_args!("\n{}", piles.iter().zip(1..).map(row).join("")))?;
        if let Some(won) = rules.result(&piles) {
            return Ok(cli::show(format_args!("{} wins.\n", name(turn + usize::from(!won))))?);
        }
        let step =
            if players[turn % 2] == Player::Machine { rules.solve(&piles)?.best_move() } else { ask(rules, &piles)? };
        let Some(step) = step else { break };
        cli::show(format_args!("{}: {step}.\n", name(turn)))?;
        piles[step.pile - 1] -= step.take;
    }
    Ok(())
}

/// Asks until it gets a move, or `None` if the person quits or the input ends.
fn ask(rules: &Rules, piles: &[u64]) -> Result<Option<Take>> {
    loop {
        cli::show("Your move, as the pile and how many to take (q quits): ")?;
        let Some(line) = read_line(&mut io::stdin().lock())?.filter(|line| line.trim() != "q") else { return Ok(None) };
        let words = line.split([' ', '\t', ',']).filter(|word| !word.is_empty()).collect_tuple();
        let step = words.and_then(|(pile, take)| Some(Take { pile: pile.parse().ok()?, take: take.parse().ok()? }));
        match step {
            Some(step) if rules.allows(piles, step) => return Ok(Some(step)),
            Some(step) => cli::show(format_args!("You cannot {step}.\n"))?,
            None => cli::show("Type two numbers: `2 3` takes 3 sticks from pile 2.\n")?,
        }
    }
}

fn compare(rules: &Rules, piles: &[u64], time_limit: u16, json: bool) -> Result<()> {
    // The quickest goes first: where one search gives up, the slower ones are not even started.
    let mut trials = Method::ALL.map(|method| (method, None));
    for (method, trial) in trials.iter_mut().rev() {
        *trial = method.measure(rules, piles, Budget::Time(Duration::from_secs(time_limit.into())));
        if trial.is_none() && *method != Method::Theorem {
            break;
        }
    }
    if json {
        return Ok(cli::show_json(
            &trials.map(|(method, trial)| serde_json::json!({ "method": method, "result": trial })),
        )?);
    }
    let names = ["minimax", "alpha-beta", "alpha-beta with a table", "theorem"];
    let rows = trials.iter().zip(names).map(|((method, trial), name)| match trial {
        Some(trial) => {
            let result = if trial.first_player_wins { "wins" } else { "loses" };
            vec![
                name.into(),
                trial.nodes.to_string(),
                format!("{:.1?}", Duration::from_secs_f64(trial.seconds)),
                result.into(),
            ]
        }
        None if *method == Method::Theorem => {
            [name, "-", "-", "refused: none covers this game"].map(String::from).into()
        }
        None => vec![
            name.into(),
            "-".into(),
            "-".into(),
            format!("refused: it needs more than {time_limit} s, or there are over 2000 sticks"),
        ],
    });
    let table = cli::table(&["method", "nodes", "time", "the player to move"], &rows.collect_vec());
    Ok(cli::show(format_args!("Piles {}, {rules}.\n\n{table}", piles.iter().join(" ")))?)
}
