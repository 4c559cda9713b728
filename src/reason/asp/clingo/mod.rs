//! A safe layer over clingo's C interface. All of this module's `unsafe` code is in this folder.
//!
//! It stands on `clingo-sys`, because the `clingo` crate above that cannot be given a logger
//! safely. Without one, errors say only "parsing failed" and warnings are lost.

mod ast;
mod control;
mod symbol;

use std::{
    ffi::{CStr, CString, c_char, c_int, c_uint, c_void},
    ptr,
    sync::{Mutex, MutexGuard, PoisonError},
};

use clingo_sys::*;

pub use self::{
    ast::{Attribute, Kind, Location, Node, Relation, Sign, parse},
    control::{Control, Ending, Limit, Literal, Model, Symbols},
    symbol::parse_term,
};
use super::Mistake;

/// What clingo calls a program that [`parse`] is given.
pub const PARSED_TEXT: &str = "<string>";

/// clingo has been reported to crash when several threads make symbols at once.
pub fn lock() -> MutexGuard<'static, ()> {
    static CLINGO: Mutex<()> = Mutex::new(());
    CLINGO.lock().unwrap_or_else(PoisonError::into_inner)
}

/// An error or a warning, in clingo's words. Most start with `file:line:column`.
#[derive(Clone, Debug)]
pub struct Report {
    pub kind: Mistake,
    pub text: String,
}

/// What clingo has said during some calls.
#[derive(Default)]
struct Log {
    errors: Vec<String>,
    warnings: Vec<Report>,
}

/// clingo would drop messages past a limit, so that one that repeats could hide all the others.
const NO_MESSAGE_LIMIT: c_uint = c_uint::MAX;

const MAX_ERRORS: usize = 20;

impl Log {
    /// clingo's logger callback.
    ///
    /// # Safety
    ///
    /// `log` points to a `Log` that nothing else is using, and `message` to a string.
    #[allow(non_upper_case_globals, reason = "clingo's constants")]
    unsafe extern "C" fn receive(code: clingo_warning_t, message: *const c_char, log: *mut c_void) {
        let (log, text) = unsafe { (&mut *log.cast::<Self>(), string(message)) };
        let kind = match code as clingo_warning_e {
            clingo_warning_e_clingo_warning_runtime_error => {
                if log.errors.len() < MAX_ERRORS {
                    log.errors.push(text);
                }
                return;
            }
            clingo_warning_e_clingo_warning_operation_undefined => Mistake::UndefinedOperation,
            _ => Mistake::Other,
        };
        // The first line has the place and the fault. The rest differs for each ground instance.
        if !log.warnings.iter().any(|known| known.text.lines().next() == text.lines().next()) {
            log.warnings.push(Report { kind, text });
        }
    }

    /// The errors of the call that has just failed. There is at least one.
    fn errors(&mut self) -> Vec<Report> {
        if self.errors.is_empty() {
            // SAFETY: the message is null or a string, and is copied before the next call overwrites it.
            self.errors.push(unsafe { string(clingo_error_message()) });
        }
        let report = |text: String| {
            let kind = if text.contains("unsafe variables") { Mistake::UnsafeVariable } else { Mistake::Syntax };
            Report { kind, text }
        };
        self.errors.drain(..).map(report).collect()
    }

    fn error(&mut self) -> Report {
        self.errors().remove(0)
    }
}

fn c_string(text: &str) -> Result<CString, Report> {
    CString::new(text).map_err(|_| Report {
        kind: Mistake::Syntax,
        text: "the file holds a NUL byte; save it as plain UTF-8 text".into(),
    })
}

/// # Safety
///
/// `text` is null, or points to a string that ends in NUL.
unsafe fn string(text: *const c_char) -> String {
    if text.is_null() { String::new() } else { unsafe { CStr::from_ptr(text) }.to_string_lossy().into_owned() }
}

/// The value that a getter of clingo's writes. If the getter fails, it is `default`.
fn fetch<T>(mut default: T, getter: impl FnOnce(*mut T) -> bool) -> T {
    getter(ptr::from_mut(&mut default));
    default
}

/// Enumerations are `c_int` in clingo's calls, and `c_uint` in its constants.
const fn code(constant: c_uint) -> c_int {
    constant as c_int
}
