//! clingo's ground terms as ours, and ours as clingo's.

use std::{ptr, slice};

use clingo_sys::*;

use super::{Log, Report, c_string, fetch, string};
use crate::asp::Term;

#[allow(non_upper_case_globals, reason = "clingo's constants")]
pub fn term(symbol: clingo_symbol_t) -> Term {
    // SAFETY: clingo never frees a symbol, and each getter is the one for the symbol's type.
    unsafe {
        match clingo_symbol_type(symbol) as clingo_symbol_type_e {
            clingo_symbol_type_e_clingo_symbol_type_infimum => "#inf".into(),
            clingo_symbol_type_e_clingo_symbol_type_supremum => "#sup".into(),
            clingo_symbol_type_e_clingo_symbol_type_number => {
                Term::Number(fetch(0, |number| clingo_symbol_number(symbol, number)))
            }
            clingo_symbol_type_e_clingo_symbol_type_string => {
                Term::Text(string(fetch(ptr::null(), |text| clingo_symbol_string(symbol, text))))
            }
            _ => {
                let mut name = string(fetch(ptr::null(), |name| clingo_symbol_name(symbol, name)));
                if !fetch(true, |positive| clingo_symbol_is_positive(symbol, positive)) {
                    name.insert(0, '-');
                }
                let mut count = 0;
                let first = fetch(ptr::null(), |first| clingo_symbol_arguments(symbol, first, &mut count));
                let arguments = if count == 0 { &[] } else { slice::from_raw_parts(first, count) };
                Term::Function(name.into(), arguments.iter().copied().map(term).collect())
            }
        }
    }
}

pub fn of(term: &Term) -> Result<clingo_symbol_t, Report> {
    let mut symbol = 0;
    let mut is_made = true;
    // SAFETY: the strings and the arguments outlive each call, which copies them.
    unsafe {
        match term {
            Term::Number(number) => clingo_symbol_create_number(*number, &mut symbol),
            Term::Text(text) => is_made = clingo_symbol_create_string(c_string(text)?.as_ptr(), &mut symbol),
            Term::Function(name, _) if name == "#inf" => clingo_symbol_create_infimum(&mut symbol),
            Term::Function(name, _) if name == "#sup" => clingo_symbol_create_supremum(&mut symbol),
            Term::Function(name, arguments) => {
                let arguments: Vec<_> = arguments.iter().map(of).collect::<Result<_, _>>()?;
                let negated = name.strip_prefix('-');
                let name = c_string(negated.unwrap_or(name))?;
                let (first, count) = (arguments.as_ptr(), arguments.len());
                is_made = clingo_symbol_create_function(name.as_ptr(), first, count, negated.is_none(), &mut symbol);
            }
        }
    }
    if is_made { Ok(symbol) } else { Err(Log::default().error()) }
}

/// The ground term that `text` evaluates to, if it is one.
pub fn parse_term(text: &str) -> Option<Term> {
    let (text, mut log, mut symbol) = (c_string(text).ok()?, Log::default(), 0);
    let log = ptr::from_mut(&mut log).cast();
    // SAFETY: every pointer outlives the call.
    unsafe { clingo_parse_term(text.as_ptr(), Some(Log::receive), log, 1, &mut symbol) }.then(|| term(symbol))
}
