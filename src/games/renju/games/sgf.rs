//! Smart Game Format. Only each game's main line is read, which ends at its first closing bracket.

use std::cmp::Ordering;

use itertools::Itertools;

use super::{MAX_MOVES, Overrides, Transcript, square_size, unknown_rule};
use crate::{
    renju::{DEFAULT_SIZE, Point, Rule, protocol::numbered_rule},
    text::{InputError, quote},
};

/// The properties that are read, besides the moves.
const SETTINGS: [&str; 8] = ["GM", "SZ", "RU", "RE", "KM", "HA", "AB", "AW"];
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

    fn transcript(&self, mut game: Transcript, overrides: Overrides) -> Result<Transcript, InputError> {
        if self.is_garbled {
            return Err(InputError::new("a game's text is in another character set; name it, as in CA[GBK]"));
        }
        game.size = self.value_of("SZ").map_or(Ok(game.size), square_size)?;
        self.check_game(game.size)?;
        if let Some(name) = self.value_of("RU").filter(|name| !name.is_empty()) {
            game.rule = overrides.rule.or(rule(name)).ok_or_else(|| unknown_rule(&format!("RU[{name}]")))?;
        }
        game.result = self.value_of("RE").and_then(result);
        if self.value_of("AB").or(self.value_of("AW")).is_some() {
            return Err(InputError::new("a game sets up stones with AB or AW; expected only moves"));
        }
        for (ply, Property { name, value }) in self.moves.iter().enumerate() {
            let place = |letter: u8| letter.to_ascii_lowercase().checked_sub(b'a').map(usize::from);
            let point = <[u8; 2]>::try_from(value.as_bytes())
                .ok()
                .and_then(|[x, y]| Point::from_top(place(x)?, place(y)?, game.size));
            let colour = ["B", "W"][ply % 2];
            game.add_move(point.filter(|_| name.eq_ignore_ascii_case(colour)).ok_or_else(|| {
                let found = quote(&format!("{name}[{value}]"));
                InputError::new(format!(
                    "move {} of a game is {found}; expected {colour} on a point of the board",
                    ply + 1
                ))
            })?)?;
        }
        Ok(game)
    }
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
) -> impl Iterator<Item = Result<Transcript, InputError>> {
    std::iter::from_fn(move || {
        rest = &rest[rest.find('(')?..];
        Some(MainLine::take(&mut rest).and_then(|line| line.transcript(blank.clone(), overrides)))
    })
}
