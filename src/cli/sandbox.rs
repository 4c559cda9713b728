//! Where the programs run users' encodings, and how they pass on clingo's warnings.

use std::{
    io,
    sync::{Mutex, PoisonError},
};

use crate::asp::{Diagnostic, Mistake, Sandbox};

/// One encoding may run in many seats and threads, and each finds the same mistakes.
static WARNINGS: Mutex<Vec<Diagnostic>> = Mutex::new(Vec::new());

/// Copies of this program, whose warnings go to standard error once each.
pub fn sandbox() -> io::Result<Sandbox> {
    let mut arguments = super::own_command()?;
    let program = arguments.remove(0);
    Ok(Sandbox { arguments, on_warning: warn_once, ..Sandbox::new(program) })
}

/// How many different warnings there have been.
pub fn warning_count() -> usize {
    WARNINGS.lock().unwrap_or_else(PoisonError::into_inner).len()
}

/// Whether a `-c` has named a constant that nothing uses.
pub fn has_unused_constant() -> bool {
    let warnings = WARNINGS.lock().unwrap_or_else(PoisonError::into_inner);
    warnings.iter().any(|warning| warning.kind == Mistake::UnusedConstant)
}

fn warn_once(warning: &Diagnostic) {
    let mut shown = WARNINGS.lock().unwrap_or_else(PoisonError::into_inner);
    if !shown.iter().any(|known| known.is_same_mistake(warning)) {
        super::note(format_args!("warning: {warning}"));
        shown.push(warning.clone());
    }
}
