//! One run of clingo: add rules, ground them, and solve.

use std::{
    ffi::{CStr, c_char},
    ops::ControlFlow,
    ptr,
};

use clingo_sys::*;

use super::{Log, NO_MESSAGE_LIMIT, Node, Report, c_string, fetch, symbol};
use crate::asp::{Signature, Term};

/// A ground atom by its number in the solver, or the negation of one by the negative number.
pub type Literal = clingo_literal_t;

/// A grounder and a solver.
///
/// SAFETY, for all its methods: both pointers are live until it is dropped, and clingo uses the log
/// only during a call.
pub struct Control {
    raw: *mut clingo_control_t,
    log: *mut Log,
}

/// An answer set, while the solver rests on it.
pub struct Model(*const clingo_model_t);

impl Control {
    /// `options` are those of clingo's command line.
    pub fn new(options: &[&CStr]) -> Result<Self, Report> {
        let options: Vec<*const c_char> = options.iter().map(|option| option.as_ptr()).collect();
        let mut control = Self { raw: ptr::null_mut(), log: Box::into_raw(Box::default()) };
        let (log, raw) = (control.log.cast(), &mut control.raw);
        let made = unsafe {
            clingo_control_new(options.as_ptr(), options.len(), Some(Log::receive), log, NO_MESSAGE_LIMIT, raw)
        };
        control.check(made).map(|()| control)
    }

    /// Adds parsed statements, whose places then show in clingo's messages.
    pub fn add<'a>(&mut self, statements: impl IntoIterator<Item = &'a Node>) -> Result<(), Report> {
        let mut builder = ptr::null_mut();
        let added = unsafe {
            clingo_program_builder_init(self.raw, &mut builder)
                && clingo_program_builder_begin(builder)
                && statements.into_iter().all(|statement| clingo_program_builder_add(builder, statement.raw()))
                && clingo_program_builder_end(builder)
        };
        self.check(added)
    }

    /// Adds facts, which must come before any statement. They go in as symbols, since parsing them would take a sixth
    /// of a small decision's time.
    pub fn add_facts(&mut self, facts: &[Term]) -> Result<(), Report> {
        let symbols: Vec<_> = facts.iter().map(symbol::of).collect::<Result<_, _>>()?;
        let mut backend = ptr::null_mut();
        let added = unsafe {
            clingo_control_backend(self.raw, &mut backend)
                && clingo_backend_begin(backend)
                && symbols.into_iter().all(|mut symbol| {
                    let mut atom = 0;
                    clingo_backend_add_atom(backend, &mut symbol, &mut atom)
                        && clingo_backend_rule(backend, false, &atom, 1, ptr::null(), 0)
                })
                && clingo_backend_end(backend)
        };
        self.check(added)
    }

    /// Checks that every variable is safe. This grounds nothing, so no rule can make it endless.
    pub fn check_safety(&mut self) -> Result<(), Report> {
        self.check(unsafe { clingo_control_ground(self.raw, ptr::null(), 0, None, ptr::null_mut()) })
    }

    /// Grounds the part `base`.
    pub fn ground(&mut self) -> Result<(), Report> {
        let base = clingo_part { name: c"base".as_ptr(), params: ptr::null(), size: 0 };
        self.check(unsafe { clingo_control_ground(self.raw, &base, 1, None, ptr::null_mut()) })
    }

    /// The ground atoms of a predicate that some answer set might hold.
    pub fn atoms(&mut self, predicate: &Signature) -> Result<Vec<(Term, Literal)>, Report> {
        let positive_name = predicate.name.strip_prefix('-');
        let name = c_string(positive_name.unwrap_or(&predicate.name))?;
        let (mut signature, mut atoms, mut cursor) = (0, ptr::null(), 0);
        let mut found = Vec::new();
        unsafe {
            self.check(
                clingo_signature_create(name.as_ptr(), predicate.arity as u32, positive_name.is_none(), &mut signature)
                    && clingo_control_symbolic_atoms(self.raw, &mut atoms)
                    && clingo_symbolic_atoms_begin(atoms, &signature, &mut cursor),
            )?;
            while fetch(false, |valid| clingo_symbolic_atoms_is_valid(atoms, cursor, valid)) {
                let (mut atom, mut literal) = (0, 0);
                self.check(
                    clingo_symbolic_atoms_symbol(atoms, cursor, &mut atom)
                        && clingo_symbolic_atoms_literal(atoms, cursor, &mut literal)
                        && clingo_symbolic_atoms_next(atoms, cursor, &mut cursor),
                )?;
                // An atom that a rule mentions and none derives has no number.
                if literal != 0 {
                    found.push((symbol::term(atom), literal));
                }
            }
        }
        Ok(found)
    }

    /// Shows `visit` each answer set that holds the `assumptions`, until it breaks off.
    pub fn solve(
        &mut self,
        assumptions: &[Literal],
        mut visit: impl FnMut(&Model) -> ControlFlow<()>,
    ) -> Result<(), Report> {
        let mode = clingo_solve_mode_e_clingo_solve_mode_yield;
        let (first, count) = (assumptions.as_ptr(), assumptions.len());
        let mut handle = ptr::null_mut();
        unsafe {
            self.check(clingo_control_solve(self.raw, mode, first, count, None, ptr::null_mut(), &mut handle))?;
            let searched = loop {
                let mut model = ptr::null();
                let found = clingo_solve_handle_resume(handle) && clingo_solve_handle_model(handle, &mut model);
                if !found || model.is_null() || visit(&Model(model)).is_break() {
                    break self.check(found);
                }
            };
            searched.and(self.check(clingo_solve_handle_close(handle)))
        }
    }

    /// The warnings since the last time, one for each place and fault.
    pub fn take_warnings(&mut self) -> Vec<Report> {
        std::mem::take(unsafe { &mut (*self.log).warnings })
    }

    fn check(&self, succeeded: bool) -> Result<(), Report> {
        if succeeded { Ok(()) } else { Err(unsafe { &mut *self.log }.error()) }
    }
}

impl Drop for Control {
    fn drop(&mut self) {
        unsafe {
            clingo_control_free(self.raw);
            drop(Box::from_raw(self.log));
        }
    }
}

/// SAFETY, for all its methods: it is only lent while the solver rests, and the buffer has the size
/// that clingo asked for.
impl Model {
    /// Whether no answer set is better. Without a ground weak constraint that holds of them all,
    /// though clingo then calls none proven.
    pub fn is_optimal(&self) -> bool {
        unsafe {
            fetch(false, |proven| clingo_model_optimality_proven(self.0, proven))
                || fetch(0, |levels| clingo_model_cost_size(self.0, levels)) == 0
        }
    }

    /// The atoms and terms that `#show` selects.
    pub fn shown(&self) -> Vec<Term> {
        let shown = clingo_show_type_e_clingo_show_type_shown;
        let mut symbols = vec![0; fetch(0, |count| unsafe { clingo_model_symbols_size(self.0, shown, count) })];
        if !unsafe { clingo_model_symbols(self.0, shown, symbols.as_mut_ptr(), symbols.len()) } {
            return Vec::new();
        }
        symbols.into_iter().map(symbol::term).collect()
    }
}
