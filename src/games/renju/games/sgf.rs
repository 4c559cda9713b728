//! Smart Game Format. Only each game's main line is read, which ends at its first closing bracket.

use std::cmp::Ordering;

use itertools::Itertools;

use super::{Diagram, Found, MAX_MOVES, Overrides, Transcript, square_size, too_many_moves, unknown_rule};
use crate::{
    renju::{Colour, DEFAULT_SIZE, Ply, Point, Rule, protocol::numbered_rule},
    text::{InputError, quote},
};

/// The properties that are read, besides the stones.
const SETTINGS: [&str; 6] = ["GM", "SZ", "RU", "RE", "KM", "HA"];
/// Those that add black stones, add white ones, and empty points.
const SET_UP: [&str; 3] = ["AB", "AW", "AE"];
/// Words of `RU` that name Renju, or one of its opening procedures.
const RENJU_WORDS: [&str; 7] = ["renju", "rif", "sakata", "soosyrv", "taraguchi", "tarannikov", "yamaguchi"];
/// Words of `RU` that name a rule of Go.
const GO_WORDS: [&str; 10] = ["japanese", "chinese", "korean", "aga", "goe", "ing", "nz", "zealand", "tromp", "jp"];

struct Property<'a> {
    name: &'a str,
    value: &'a str,
}

/// What is read of a game. It stays small however long the game's text is.
#[derive(Default)]
struct MainLine<'a> {
    /// The first value of each of [`SETTINGS`].
    settings: Vec<Property<'a>>,
    /// Those of [`SET_UP`].
    set_up: Vec<Property<'a>>,
    /// Whether one of those comes after a move.
    sets_up_late: bool,
    /// `PL`, if it comes before the moves.
    first: Option<Colour>,
    moves: Vec<Property<'a>>,
    /// Whether some text may have swallowed the bracket that ends it.
    is_garbled: bool,
}

impl<'a> MainLine<'a> {
    /// Takes one bracketed game off the front of `rest`.
    fn take(rest: &mut &'a str) -> Result<Self, InputError> {
        let (mut line, mut name, mut depth, mut is_main) = (Self::default(), "", 0_usize, true);
        let cut_short = || InputError::new("the file is cut short: a game ends in the middle; expected `]` or `)`");
        loop {
            let text = std::mem::take(rest);
            let mark = text.find(['(', ')', '[']).ok_or_else(cut_short)?;
            let (before, after) = (text[..mark].trim_end(), &text[mark + 1..]);
            *rest = after;
            match text.as_bytes()[mark] {
                b'(' => depth += 1,
                b')' if depth == 1 => return Ok(line),
                b')' => (depth, is_main) = (depth - 1, false),
                _ => {
                    let mut is_escaped = false;
                    let ends = |c: char| {
                        let is_plain = !is_escaped;
                        is_escaped = is_plain && c == '\\';
                        is_plain && c == ']'
                    };
                    let (value, next) = std::mem::take(rest).split_once(ends).ok_or_else(cut_short)?;
                    if !before.is_empty() {
                        name = &before[before.trim_end_matches(|c: char| c.is_ascii_alphabetic()).len()..];
                    }
                    if is_main {
                        line.add(Property { name, value: value.trim() });
                    }
                    *rest = next;
                }
            }
        }
    }

    fn add(&mut self, property: Property<'a>) {
        // In Shift_JIS, GBK and Big5, the second byte of a character may be that of a backslash.
        self.is_garbled |= !property.value.is_ascii() && property.value.contains("\u{fffd}\\]");
        let is = |name: &&str| property.name.eq_ignore_ascii_case(name);
        if ["B", "W"].iter().any(is) && self.moves.len() <= MAX_MOVES {
            self.moves.push(property);
        } else if SET_UP.iter().any(is) && self.set_up.len() <= MAX_MOVES {
            self.sets_up_late |= !self.moves.is_empty();
            self.set_up.push(property);
        } else if is(&"PL") && self.moves.is_empty() {
            self.first = colour(property.value);
        } else if SETTINGS.iter().any(is) && self.value_of(property.name).is_none() {
            self.settings.push(property);
        }
    }

    fn value_of(&self, name: &str) -> Option<&'a str> {
        self.settings.iter().find(|setting| setting.name.eq_ignore_ascii_case(name)).map(|setting| setting.value)
    }

    /// Fails if this is a record of another game. Five in a row is `GM[4]`, but editors also write 1, which is Go, and 5.
    fn check_game(&self, size: usize) -> Result<(), InputError> {
        match self.value_of("GM") {
            Some("4") => return Ok(()),
            None | Some("" | "1" | "5") => {}
            Some(other) => {
                let found = quote(&format!("GM[{other}]"));
                return Err(InputError::new(format!("{found} is another game; expected GM[4] for five in a row")));
            }
        }
        let number = |text: &str| text.replace(',', ".").parse::<f32>().unwrap_or(0.0);
        // A Go editor may write its own rule and komi into any record, but Go is not played on 15x15.
        let is_of_go = |Property { name, value }: &&Property| match name.to_ascii_uppercase().as_str() {
            // c-gomoku-cli writes every win as one by 1.
            "RE" => value.split_once('+').is_some_and(|(_, score)| ![0.0, 1.0].contains(&number(score))),
            "RU" => size != DEFAULT_SIZE && has_word(value, &GO_WORDS),
            "KM" | "HA" => size != DEFAULT_SIZE && number(value) != 0.0,
            _ => false,
        };
        let mut signs = self.settings.iter().filter(is_of_go).peekable();
        if signs.peek().is_none() {
            return Ok(());
        }
        let signs = signs.map(|Property { name, value }| quote(&format!("{name}[{value}]"))).join(" and ");
        Err(InputError::new(format!("this is a game of Go, going by {signs}; five in a row has GM[4]")))
    }

    fn read(&self, mut game: Transcript, overrides: Overrides) -> Result<Found, InputError> {
        if self.is_garbled {
            return Err(InputError::new("a game's text is in another character set; name it, as in CA[GBK]"));
        }
        game.size = self.value_of("SZ").map_or(Ok(game.size), square_size)?;
        self.check_game(game.size)?;
        if let Some(name) = self.value_of("RU").filter(|name| !name.is_empty()) {
            game.rule = overrides.rule.or(rule(name)).ok_or_else(|| unknown_rule(&format!("RU[{name}]")))?;
        }
        game.result = self.value_of("RE").and_then(result);
        if self.moves.len().max(self.set_up.len()) > MAX_MOVES {
            return Err(too_many_moves());
        }
        let mut diagram = self.stones(Diagram::from(&game))?;
        let fault = self.read_moves(&mut diagram).err();
        match (diagram.transcript().map(|played| Transcript { moves: played.moves, ..game }), fault) {
            (Some(game), None) => Ok(Found::Game(game)),
            (Some(game), Some(fault)) => Ok(Found::Broken(game, fault)),
            (None, fault) => fault.map_or(Ok(Found::Diagram(diagram)), Err),
        }
    }

    /// Sets up the stones on an `empty` diagram.
    fn stones(&self, mut empty: Diagram) -> Result<Diagram, InputError> {
        if self.sets_up_late {
            return Err(InputError::new(
                "a game sets up stones after its first move; expected AB and AW only before it",
            ));
        }
        for Property { name, value } in self.set_up.iter().filter(|property| !property.value.is_empty()) {
            let points = rectangle(value, empty.size).ok_or_else(|| {
                InputError::new(format!("{} is no point of the board", quote(&format!("{name}[{value}]"))))
            })?;
            // A later property replaces an earlier one.
            for stones in [&mut empty.black, &mut empty.white] {
                stones.retain(|stone| !points.contains(stone));
            }
            match colour(&name[1..]) {
                Some(Colour::Black) => empty.black.extend(points),
                Some(Colour::White) => empty.white.extend(points),
                None => {}
            }
        }
        let first_mover = self.moves.first().and_then(|first| colour(first.name));
        let has_stones = !empty.black.is_empty() || !empty.white.is_empty();
        Ok(Diagram { first: first_mover.filter(|_| has_stones || self.first.is_some()).or(self.first), ..empty })
    }

    /// Adds the moves up to the first bad one.
    fn read_moves(&self, diagram: &mut Diagram) -> Result<(), InputError> {
        let first = diagram.first.unwrap_or(Colour::Black);
        for (number, Property { name, value }) in self.moves.iter().enumerate() {
            let mover = if number % 2 == 0 { first } else { first.other() };
            // Older files pass by a point that only the largest board has.
            let is_pass = value.is_empty() || (value.eq_ignore_ascii_case("tt") && diagram.size < 20);
            let ply = if is_pass { Some(Ply::Pass) } else { point(value, diagram.size).map(Ply::Stone) };
            diagram.moves.push(ply.filter(|_| colour(name) == Some(mover)).ok_or_else(|| {
                let (found, expected) = (quote(&format!("{name}[{value}]")), ["B", "W"][mover as usize]);
                let number = number + 1;
                InputError::new(format!(
                    "move {number} of a game is {found}; expected {expected} on a point of the board"
                ))
            })?);
        }
        Ok(())
    }
}

fn colour(text: &str) -> Option<Colour> {
    match text {
        "B" | "b" | "1" => Some(Colour::Black),
        "W" | "w" | "2" => Some(Colour::White),
        _ => None,
    }
}

fn point(text: &str, size: usize) -> Option<Point> {
    let place = |letter: u8| letter.to_ascii_lowercase().checked_sub(b'a').map(usize::from);
    let [x, y] = text.as_bytes().try_into().ok()?;
    Point::from_top(place(x)?, place(y)?, size)
}

/// One point, or all from one corner to another as in `aa:cb`.
fn rectangle(text: &str, size: usize) -> Option<Vec<Point>> {
    let (one, other) = text.split_once(':').unwrap_or((text, text));
    let (one, other) = (point(one, size)?, point(other, size)?);
    let between = |one: usize, other: usize| one.min(other)..=one.max(other);
    let places = between(one.column(), other.column()).cartesian_product(between(one.row(), other.row()));
    places.map(|(column, row)| Point::new(column, row)).collect()
}

fn has_word(text: &str, words: &[&str]) -> bool {
    text.split(|c: char| !c.is_alphabetic()).any(|word| words.iter().any(|known| word.eq_ignore_ascii_case(known)))
}

/// `RU` is a name, or a number of the Gomocup protocol.
fn rule(name: &str) -> Option<Rule> {
    match name.parse() {
        Ok(number) => numbered_rule(number),
        _ if has_word(name, &["caro"]) => None,
        _ if has_word(name, &RENJU_WORDS) => Some(Rule::Renju),
        _ if has_word(name, &["freestyle", "free"]) => Some(Rule::Freestyle),
        _ => has_word(name, &["standard", "gomoku"]).then_some(Rule::Standard),
    }
}

/// Black's result by `RE`.
fn result(text: &str) -> Option<Ordering> {
    match text.to_lowercase().as_str() {
        "0" | "d" | "draw" | "jigo" | "1/2-1/2" => Some(Ordering::Equal),
        "1-0" => Some(Ordering::Greater),
        "0-1" => Some(Ordering::Less),
        text if text.starts_with('b') => Some(Ordering::Greater),
        text if text.starts_with('w') => Some(Ordering::Less),
        _ => None,
    }
}

pub fn games(
    mut rest: &str,
    blank: Transcript,
    overrides: Overrides,
) -> impl Iterator<Item = Result<Found, InputError>> {
    std::iter::from_fn(move || {
        rest = &rest[rest.find('(')?..];
        Some(MainLine::take(&mut rest).and_then(|line| line.read(blank.clone(), overrides)))
    })
}
