//! Words, numbers and signs, with all the spellings of each connective.

use super::{
    Fault,
    syntax::{Arithmetic, Comparison, Connective, Quantifier},
};
use crate::text::quote;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Word,
    Number,
    Truth(bool),
    Not,
    Connective(Connective),
    Quantifier(Quantifier),
    Comparison(Comparison),
    Arithmetic(Arithmetic),
    Range,
    /// A bracket, a comma or a colon.
    Mark(char),
    /// The end of the statement.
    End,
}

#[derive(Clone, Copy, Debug)]
pub struct Token<'a> {
    pub kind: Kind,
    pub text: &'a str,
}

/// Where one sign begins another, the longer is taken.
const SIGNS: [(&[&str], Kind); 24] = [
    (&["~", "!", "¬", "∼"], Kind::Not),
    (&["&", "&&", "∧", "/\\"], Kind::Connective(Connective::And)),
    (&["|", "||", "∨", "\\/"], Kind::Connective(Connective::Or)),
    (&["⊕", "⊻"], Kind::Connective(Connective::Xor)),
    (&["=>", "==>", "->", "-->", "⇒", "⟹", "→", "⟶", "⊃"], Kind::Connective(Connective::Implies)),
    (&["<==", "<-", "<--", "⇐", "⟸", "←"], Kind::Connective(Connective::ImpliedBy)),
    (&["<=>", "<==>", "<->", "<-->", "⇔", "⟺", "↔", "⟷", "≡"], Kind::Connective(Connective::Iff)),
    (&["⊤"], Kind::Truth(true)),
    (&["⊥"], Kind::Truth(false)),
    (&["∀"], Kind::Quantifier(Quantifier::Forall)),
    (&["∃"], Kind::Quantifier(Quantifier::Exists)),
    (&["=", "==", ":="], Kind::Comparison(Comparison::Equal)),
    (&["!=", "≠"], Kind::Comparison(Comparison::Unequal)),
    (&["<"], Kind::Comparison(Comparison::Less)),
    (&["<=", "≤"], Kind::Comparison(Comparison::AtMost)),
    (&[">"], Kind::Comparison(Comparison::Greater)),
    (&[">=", "≥"], Kind::Comparison(Comparison::AtLeast)),
    (&["∈"], Kind::Comparison(Comparison::In)),
    (&["+"], Kind::Arithmetic(Arithmetic::Plus)),
    (&["-", "−"], Kind::Arithmetic(Arithmetic::Minus)),
    (&["*"], Kind::Arithmetic(Arithmetic::Times)),
    (&["/", "//"], Kind::Arithmetic(Arithmetic::Divide)),
    (&["%"], Kind::Arithmetic(Arithmetic::Remainder)),
    (&[".."], Kind::Range),
];

/// Words that are operators where one is due, and names anywhere else.
const INFIX_WORDS: [(&str, Kind); 7] = [
    ("and", Kind::Connective(Connective::And)),
    ("or", Kind::Connective(Connective::Or)),
    ("v", Kind::Connective(Connective::Or)),
    ("xor", Kind::Connective(Connective::Xor)),
    ("implies", Kind::Connective(Connective::Implies)),
    ("iff", Kind::Connective(Connective::Iff)),
    ("in", Kind::Comparison(Comparison::In)),
];

const RESERVED_WORDS: [(&str, Kind); 5] = [
    ("not", Kind::Not),
    ("true", Kind::Truth(true)),
    ("false", Kind::Truth(false)),
    ("forall", Kind::Quantifier(Quantifier::Forall)),
    ("exists", Kind::Quantifier(Quantifier::Exists)),
];

impl Token<'_> {
    /// What it is where an operator is due.
    pub fn as_infix(self) -> Kind {
        look_up(&INFIX_WORDS, self.text).unwrap_or(self.kind)
    }

    pub fn is_word(self, word: &str) -> bool {
        self.text.eq_ignore_ascii_case(word)
    }
}

fn look_up(words: &[(&str, Kind)], text: &str) -> Option<Kind> {
    words.iter().find(|(word, _)| word.eq_ignore_ascii_case(text)).map(|&(_, kind)| kind)
}

pub fn is_of_word(c: char) -> bool {
    c.is_alphanumeric() || c == '_' || c == '\''
}

/// The token at the start of `text`, which is not empty and starts with no space.
pub fn first_token(text: &str) -> Result<Token<'_>, Fault<'_>> {
    let word = &text[..text.find(|c| !is_of_word(c)).unwrap_or(text.len())];
    if !word.is_empty() && !word.starts_with('\'') {
        let kind = if word.bytes().all(|byte| byte.is_ascii_digit()) { Kind::Number } else { Kind::Word };
        return Ok(Token { kind: look_up(&RESERVED_WORDS, word).unwrap_or(kind), text: word });
    }
    let first = text.chars().next().expect("the text is not empty");
    if "()[]{},:".contains(first) && !text.starts_with(":=") {
        return Ok(Token { kind: Kind::Mark(first), text: &text[..1] });
    }
    let spellings = SIGNS.iter().flat_map(|&(signs, kind)| signs.iter().map(move |&sign| (sign, kind)));
    let longest = spellings.filter(|(sign, _)| text.starts_with(sign)).max_by_key(|(sign, _)| sign.len());
    match longest {
        Some((sign, kind)) => Ok(Token { kind, text: &text[..sign.len()] }),
        None if first == '^' => {
            Err(Fault::new(text, "`^` is `and` in some books and `xor` in aima-python; write `&` or `xor`"))
        }
        None => Err(Fault::new(
            text,
            format!("{} has no meaning here; the connectives are ~ & | => <=>", quote(&first.to_string())),
        )),
    }
}
