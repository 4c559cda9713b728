//! Maps as people type and save them.

use ludologic::hitman::{Contents, Layout, Map, Options, Recipe};

use crate::common::{Scratch, files, mutations};

const CLEAN: &str = "W  .  GS\n#  CE T\n.  .  S\n";

const SAME_MAP: &[&str] = &[
    "w . gs\n\n# ce t\n. . s",
    "Level one map\nW . GS\n# CE T\n. . S",
    "# my first map, with guards\n\nW\t.\tGS\n#\tCE\tT\n.\t.\tS\n",
    "W;;GS\n#;CE;T\n;;S\n",
    "sep=,\nMy map,,\n\"W\",\"\",\"GS\"\n#,CE,T\n,,S\n",
    "W,.,GS,\n,,,\n#, CE, T,\n.,.,S,\n",
    "W\t\tGS\n#\tCE\tT\n\t\tS",
    "PIANO_WIRE EMPTY GUARD_S\nWALL CIVIL_E TARGET\nEMPTY EMPTY SUIT",
    "from hitman import HC\nw: List[List[HC]] = [  # it's [mine]\n [HC.PIANO_WIRE, HC.EMPTY, HC.GUARD_S],\n \
     [HC.WALL, HC.CIVIL_E, HC.TARGET],\n [HC.EMPTY, HC.EMPTY, hitman.HC.SUIT,],\n]\n# [[HC.WALL]]",
    "[['W', '.', 'GS'], ('#', 'CE', 'T'), [\".\", \".\", \"S\"]]",
    "{(0, 0): <HC.EMPTY: 1>, (1, 0): HC.EMPTY, (2, 0): HC.SUIT, (0, 1): HC.WALL, (1, 1): HC.CIVIL_E,\n \
     (2, 1): HC.TARGET, (2, 2): HC.GUARD_S, (1, 2): HC.EMPTY, (0, 2): HC.PIANO_WIRE}",
];

#[test]
fn every_notation_reads_as_the_same_map() {
    for text in SAME_MAP {
        assert_eq!(text.parse::<Map>().map(|map| map.to_string()), Ok(CLEAN.into()), "{text}");
    }
}

#[test]
fn byte_order_marks_and_line_ends_make_no_difference() {
    let scratch = Scratch::new();
    let windows = format!("\u{feff}{}", CLEAN.replace('\n', "\r\n"));
    let utf16: Vec<u8> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [windows.into_bytes(), utf16, CLEAN.replace('\n', "\r").into_bytes()] {
        assert_eq!(Map::load(scratch.file("map", bytes)).unwrap().to_string(), CLEAN);
    }
}

#[test]
fn a_row_of_blank_fields_is_a_row_of_empty_cells() {
    assert_eq!("T;W\n;\n;S\n".parse::<Map>().unwrap().to_string(), "T  W\n.  .\n.  S\n");
}

#[test]
fn faults_are_named_and_placed() {
    let too_wide = ". ".repeat(251);
    let faults = [
        "",
        "\n \n",
        "just a title",
        ". X T\n. . W",
        "X Y\n. W",
        "GUARD T\n. W",
        "EMPTI WAL .\n. W T",
        "XX YY ZZ\n. W T",
        ". . T\n. W\n. . .",
        ". . T\n. W . .\n. . .",
        ". T\n# W",
        ". T\nGN W",
        ".,,T,.\n.,W,,.",
        "T;W;\n;S;",
        "T;W\n;S\n;",
        "My map;;\n;;\nT;W;\n;;",
        "[[HC.EMPTY, HC.GARD_N]]",
        "[[HC.EMPTY, HC.WALL],\n [HC.EMPTY]",
        "play([[HC.EMPTY]] * 3)",
        "a = [[HC.EMPTY]]\nb = [[HC.SUIT]]",
        "{(0, 0): HC.EMPTY, (1, 1): HC.WALL}",
        "{(0, 0): HC.EMPTY, (0, 0): HC.WALL}",
        "{(0, 0): HC.EMPTY, (0, 9999999999): HC.WALL}",
        &too_wide,
    ];
    let told = faults.map(|text| format!("{:.48}\n    {}\n", format!("{text:?}"), text.parse::<Map>().unwrap_err()));
    insta::assert_snapshot!(told.concat());
}

#[test]
fn what_is_past_a_limit_is_refused() {
    let cases = [
        (".\n".repeat(100_000), "line 2001, column 1: the map has over 2000 lines"),
        (". ".repeat(100_000), "a row of over 1000 cells"),
        (format!("[{}]", "[HC.EMPTY],".repeat(100_000)), "at most 250 cells"),
        (format!("[[{}]]", "HC.EMPTY,".repeat(251)), "a row of 251 cells"),
        (format!("world_example = {}", "[".repeat(100_000)), "nested"),
        (format!("world_example = a{}", "[0]".repeat(100_000)), "nested"),
    ];
    for (text, cause) in cases {
        let message = text.parse::<Map>().unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
    let huge = Map::load(Scratch::new().file("huge.txt", ".\n".repeat(5 << 20)));
    assert!(huge.unwrap_err().message.contains("8 MiB"));
}

#[test]
fn damaged_texts_never_panic_and_what_is_read_can_be_written() {
    for text in SAME_MAP.iter().flat_map(|text| mutations(text, 1500)) {
        if let Ok(map) = text.parse::<Map>() {
            assert_eq!(map.to_string().parse(), Ok(map));
        }
    }
}

#[test]
fn the_shipped_maps_have_the_size_in_their_names() {
    for path in files("maps", "txt") {
        let map = Map::load(&path).unwrap();
        let size = format!("{}x{}", map.grid().height(), map.grid().width());
        assert!(path.file_name().unwrap().to_str().unwrap().starts_with(&size), "{path:?}");
    }
}

#[test]
fn generated_maps_keep_the_course_promises() {
    for (seed, layout) in itertools::iproduct!(0..20, [Layout::Scattered, Layout::Rooms]) {
        let recipe = Recipe { rows: 5, columns: 8, walls: 0.25, guards: 0.1, civilians: 0.05, layout, fair: true };
        let map = recipe.generate(seed).unwrap();
        assert_eq!([Contents::OBSTACLE, Contents::GUARD, Contents::CIVILIAN].map(|kind| map.count(kind)), [14, 4, 2]);
        assert_eq!(ludologic::hitman::explore(&map, Options::default()).unwrap().guesses, []);
        assert!(ludologic::hitman::plan_mission(&map, 100_000).is_ok());
        assert_eq!(recipe.generate(seed).unwrap(), map);
    }
    assert!(Recipe { walls: 0.9, guards: 0.2, ..Recipe::default() }.generate(0).is_err());
    assert!(Recipe { walls: f64::NAN, ..Recipe::default() }.generate(0).is_err());
}
