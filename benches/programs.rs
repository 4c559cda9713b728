//! Every program through its command line and its protocols, on a usual input and on one about ten times as large.

use std::{
    env,
    path::Path,
    process::{Command, Stdio},
    time::{Duration, Instant},
};

/// Made once, in a scratch folder. Nothing was tuned on these seeds.
const INPUTS: &str = "
    for n in 2000 20000; do printf 'p(0)\\nforall i in 1..%s: p(i - 1) => p(i)' $n > chain-$n.txt; done
    for n in 16 36; do
        echo N = 1..$n > queens-$n.txt
        echo 'forall r in N: exactly(1, q(r,c) for c in N) & exactly(1, q(c,r) for c in N)' >> queens-$n.txt
        echo 'forall r, s, c in N, d in {c + s - r, c - s + r} where r < s and d in N: ~q(r,c) | ~q(s,d)' >> queens-$n.txt
    done
    hitman-solve generate --size 10 --seed 9001 > small.map
    hitman-solve generate --size 32 --seed 9001 > large.map
    for map in small large; do hitman-solve $map.map --strategy nearest --json > hitman-$map.json; done
    tron-asp --size 20x13 --players 4 --explain --json > tron-small.json
    tron-asp --players 4 --explain --json > tron-large.json
    bomberland-bot --strategy classic --seed 9001 --json > bomberland-small.json
    bomberland-bot --strategy classic --seed 9001 --set MAP_WIDTH=47 --set MAP_HEIGHT=47 --json > bomberland-large.json
    renju-play selfplay run --games 1000 --nodes 1 --epochs 0 --match-games 2
    cp run/games-1-0001.txt games-small.txt
    cat run/games-*.txt > games-large.txt
";

/// What is timed, and a command in which `@` stands for the first or the second of two values.
const CASES: [(&str, &str, [&str; 2]); 32] = [
    ("sat: one solution", "ludologic sat queens-@.txt --models 1", ["16", "36"]),
    ("sat: forced literals", "ludologic sat chain-@.txt", CHAINS),
    ("sat: steps", "ludologic sat chain-@.txt --steps --json", CHAINS),
    ("sat: a proof", "ludologic sat chain-@.txt --why 'p(@)'", CHAINS),
    ("sat: page", "ludologic sat chain-@.txt --html page --force", CHAINS),
    ("Hitman: load and deduce", "hitman-solve @.map --phase 1 --strategy nearest", SIZES),
    ("Hitman: explore", "hitman-solve @.map --phase 1", SIZES),
    ("Hitman: plan the mission", "hitman-solve @.map --phase 2", SIZES),
    ("Hitman: a proof", "hitman-solve explain @.map 5,5 --strategy nearest", SIZES),
    ("Hitman: export CNF", "hitman-solve export @.map --cnf --strategy nearest", SIZES),
    ("Hitman: export PDDL", "hitman-solve export @.map --pddl task --force", SIZES),
    (
        "Hitman: on CaDiCaL",
        "hitman-solve generate --size @ > m && hitman-solve m --strategy nearest --solver cadical",
        ["4", "13"],
    ),
    ("Hitman: agent and grader", "hitman-solve grade @.map --agent 'hitman-solve agent'", SIZES),
    ("Hitman: page", "hitman-solve replay hitman-@.json --html page --force", SIZES),
    ("Tron: starter.lp", "tron-asp --encoding starter --opponent starter --size @", BOARDS),
    ("Tron: survive.lp", "tron-asp --encoding survive --opponent survive --size @", BOARDS),
    ("Tron: attack.lp", "tron-asp --encoding attack --opponent attack --size @", BOARDS),
    ("Tron: champion.lp", "tron-asp --encoding champion --size @", BOARDS),
    ("Tron: Palkia", "tron-asp --size @", BOARDS),
    ("Tron: Palkia over a protocol", "tron-asp --size @ --opponent 'tron-asp bot --protocol google'", BOARDS),
    ("Tron: page", "tron-asp replay tron-@.json --html page --force", SIZES),
    (
        "Arena: random games, logged",
        "rm -f log; tron-asp arena random random --jobs 1 --results log --games @",
        ["1000", "10000"],
    ),
    ("Nim: the theorem", "nim-solve $(seq @)", ["100", "1000"]),
    ("Nim: misère by search", "nim-solve --take 1,2,3 @ 9", ["50", "500"]),
    ("Bomberland: simulate", "bomberland-bot simulate bomberland-@.json", SIZES),
    ("Bomberland: page", "bomberland-bot replay bomberland-@.json --html page --force", SIZES),
    (
        "Bomberland: classic agents",
        "bomberland-bot --strategy classic --set MAP_WIDTH=@ --set MAP_HEIGHT=@",
        ["15", "47"],
    ),
    (
        "Bomberland: over WebSocket",
        "bomberland-bot --strategy classic --quick --opponent 'bomberland-bot bot --strategy classic' --set MAP_WIDTH=@ --set MAP_HEIGHT=@",
        ["15", "47"],
    ),
    ("Renju: solve", "renju-play solve h8 i9 j6 g9 j9 j8 h10 h7 g10 i10 --nodes @", ["10000", "100000"]),
    (
        "Renju: a move by protocol",
        "printf 'START 15\\nINFO max_node @\\nTURN 7,7\\n' | renju-play bot",
        ["10000", "100000"],
    ),
    ("Renju: a game and its page", "renju-play game --nodes @ --html page --force", ["100", "1000"]),
    ("Renju: an epoch of training", "renju-play train games-@.txt --epochs 1 --force", SIZES),
];
const SIZES: [&str; 2] = ["small", "large"];
const CHAINS: [&str; 2] = ["2000", "20000"];
const BOARDS: [&str; 2] = ["20x13", "64x40"];

fn main() {
    let folder = tempfile::tempdir().unwrap();
    let programs = Path::new(env!("CARGO_BIN_EXE_hitman-solve")).parent().unwrap();
    let path = format!("{}:{}", programs.display(), env::var("PATH").unwrap_or_default());
    let time = |script: &str| {
        let (mut shell, started) = (Command::new("sh"), Instant::now());
        shell.args(["-ec", script]).env("PATH", &path).current_dir(&folder).stdout(Stdio::null()).stderr(Stdio::null());
        shell.status().unwrap().success().then(|| started.elapsed())
    };
    time(INPUTS).expect("the inputs can be made");

    println!("| What | Inputs | Usual | Ten times as large |\n|---|---|---|---|");
    let wanted = env::args().nth(1).filter(|word| word != "--bench").unwrap_or_default();
    for (name, command, values) in CASES.into_iter().filter(|case| case.0.contains(&wanted)) {
        let [usual, large] = values.map(|value| {
            let (command, started) = (command.replace('@', value), Instant::now());
            let runs = (0..9).take_while(|&run| run == 0 || started.elapsed() < Duration::from_millis(500));
            let mut times: Vec<_> = runs.map(|_| time(&command)).collect();
            times.sort();
            times[times.len() / 2].map_or("failed".into(), |median| format!("{:.0} ms", 1000.0 * median.as_secs_f64()))
        });
        println!("| {name} | {} | {usual} | {large} |", values.join(", "));
    }
}
