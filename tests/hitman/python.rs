//! Whole Python files as maps.

use ludologic::hitman::Map;

use crate::{
    common::{Scratch, mutations},
    solve,
};

const PRELUDE: &str = r#"from enum import Enum
import copy
ART = '''it's ( [ "art" \\'''
class HC(Enum):
    EMPTY = 1
easy = [[HC.EMPTY, HC.TARGET]]
hard = [
    [HC.WALL, HC.SUIT],  # ] a comment
    [HC.EMPTY, HC.GUARD_N],
]
"#;
const EASY: &str = ". T";
const HARD: &str = "# S\n. GN";

/// Each follows the prelude, with the map that Python ends up with.
const KNOWN: &[(&str, &str)] = &[
    ("world_example = easy\nworld_example = hard", HARD),
    ("world_example = easy\n# world_example = hard\n'''\nworld_example = hard\n'''", EASY),
    ("world_example: list[list[HC]] = easy\nworld_example: list", EASY),
    ("other = world_example = \\\n  hard; hard = easy", HARD),
    ("world_example, other = easy, hard", EASY),
    ("world_example = easy\neasy[0][-1] = HC.SUIT", ". S"),
    ("world_example = copy.deepcopy(easy)\neasy[0][1] = HC.SUIT", EASY),
    ("world_example = easy[:]\neasy[0][1] = HC.SUIT", ". S"),
    ("world_example = easy\ndef f():\n    world_example = hard\n    return 1\nf()", EASY),
    ("world_example = easy\ndef f():\n    global world_example\n    world_example = hard", EASY),
    ("world_example = easy\nclass Referee:\n    world_example = hard\nr = Referee()", EASY),
    ("world_example = easy\nif __name__ == '__main__':\n    world_example = hard", EASY),
    (
        "level = 2\nif level == 1: world_example = easy\nelif level == 2:\n  world_example = hard\nelse:\n  world_example = 3",
        HARD,
    ),
    ("maps = {'a': easy, 'b': hard}\nworld_example = maps['b']", HARD),
    ("maps = []\nmaps.append(hard)\nmaps += [easy]\nworld_example = maps[1] if True else maps[0]", EASY),
    ("E, W = HC.EMPTY, HC.WALL\nworld_example = [[E, W]]", ". #"),
    ("world_example = [[HC.EMPTY] * 2] * 2\nworld_example[0][1] = HC.SUIT", ". S\n. S"),
    ("world_example = [[HC.EMPTY] * 2 for _ in range(2)]\nworld_example[0][1] = HC.SUIT", ". S\n. ."),
    (
        "world_example = easy + hard\nfor y in range(1, len(world_example)):\n\tworld_example[y][1] = HC.WALL",
        ". T\n# #\n. #",
    ),
    ("world_example = hard\nprint(f'{len(hard)} rows', hard, sep='')\nprint(hard)", HARD),
    (
        "def cells(w):\n    d = {}\n    for y, row in enumerate(w):\n        d[y] = row[0]\n    return d\nworld_example = hard\nx = cells(hard)",
        HARD,
    ),
];

/// Each follows the prelude, with a part of the message.
const UNKNOWN: &[(&str, &str)] = &[
    ("", "the maps are `easy`, `hard`"),
    ("from maps import world_example", "imported"),
    ("world_example = make(5)", "`make`"),
    ("world_example = medium", "`medium` has no value"),
    ("world_example = easy\nif input():\n    world_example = hard", "`if`"),
    ("world_example = easy\nwhile ask():\n    easy[0][0] = HC.SUIT", "`while`"),
    ("world_example = hard\nrandom.shuffle(hard[0])", "`random.shuffle`"),
    ("world_example = hard\nhard[0].pop()", "`.pop`"),
    ("world_example = hard\nhard[pick()][0] = HC.SUIT", "`pick`"),
    ("world_example = easy\ndef f():\n    global world_example\n    world_example = hard\ndef g(): f()\ng()", "`g`"),
    ("world_example = easy\ndef f(w):\n    for row in w:\n        row[0] = HC.SUIT\nf(easy)", "`f`"),
    ("world_example = easy\ndel world_example", "without a value"),
    ("world_example = [[HC.EMPTY, HC.W]]", "`HC.W` is not a cell"),
    ("world_example = [[HC.EMPTY] * 10**9]", "`**`"),
    ("world_example = [[HC.EMPTY] * 999999999]", "at most 250"),
    ("for a in range(9999):\n for b in range(9999): c = 1", "steps"),
];

#[test]
fn the_map_is_the_one_that_python_ends_up_with() {
    for (code, map) in KNOWN {
        assert_eq!(format!("{PRELUDE}{code}").parse::<Map>(), map.parse(), "{code}");
    }
}

#[test]
#[ignore = "needs python3"]
fn python_agrees() {
    let contents = "import enum; HC = enum.Enum('HC', 'EMPTY WALL TARGET SUIT GUARD_N')\n";
    let prelude = PRELUDE.replace("class HC(Enum):\n    EMPTY = 1\n", contents);
    for (code, map) in KNOWN {
        let show = "for row in world_example: print(*(cell.name for cell in row), file=__import__('sys').stderr)";
        let run = crate::common::run("python3", &["-"], &format!("__name__ = 'hitman'\n{prelude}{code}\n{show}"));
        assert_eq!(run.stderr.parse::<Map>(), map.parse(), "{code}");
    }
}

#[test]
fn what_cannot_be_known_is_refused_with_the_cause() {
    for (code, cause) in UNKNOWN {
        let message = format!("{PRELUDE}{code}").parse::<Map>().expect_err(code).to_string();
        assert!(message.contains(cause), "{code}: {message}");
    }
}

#[test]
fn the_variable_is_named_and_can_be_chosen() {
    let scratch = Scratch::new();
    let file = scratch.file("hitman.py", format!("{PRELUDE}world_example = easy\nboth = [easy, hard]"));
    let run = solve(&[&file, "--phase", "1", "--json"]);
    assert!(
        run.stderr.contains("hitman.py:11: took the map in `world_example`") && run.stderr.contains("hard"),
        "{run:?}"
    );
    assert_eq!(run.json()["map"], serde_json::json!([".  T"]));
    for variable in ["hard", "both[1]"] {
        let record = solve(&[&file, "--phase", "1", "--json", "--variable", variable]).json();
        assert_eq!(record["map"], serde_json::json!(["#  S", ".  GN"]));
    }
    solve(&["explain", &file, "0,0", "--variable", "medium"]).refuses(&["`medium`", "`easy`, `hard`"]);
}

#[test]
fn the_same_map_twice_is_one_map() {
    assert_eq!(Map::load("tests/hitman/cases/two-maps.py").unwrap(), ". T\n. W".parse().unwrap());
}

#[test]
fn damaged_files_never_panic() {
    let mut read = 0;
    for (code, _) in KNOWN.iter().chain(&UNKNOWN[..UNKNOWN.len() - 1]) {
        read += mutations(code, 300).filter(|code| format!("{PRELUDE}{code}").parse::<Map>().is_ok()).count();
    }
    assert!(read > 300, "{read}");
}
