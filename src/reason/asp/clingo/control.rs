//! One run of clingo: add rules, ground them, and solve.

use std::{
    ffi::{CStr, c_char},
    ops::ControlFlow,
    ptr, slice,
    time::Instant,
};

use clingo_sys::*;

use super::{Log, NO_MESSAGE_LIMIT, Node, Report, ast::integer, c_string, code, fetch, symbol};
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
    /// The limit on conflicts that the solver is set to.
    conflicts: Option<u64>,
}

/// When a search must stop. A limit on conflicts is the same on every machine.
#[derive(Clone, Copy, Debug, Default)]
pub struct Limit {
    pub conflicts: Option<u64>,
    pub deadline: Option<Instant>,
}

/// How a search ended.
#[derive(Debug, PartialEq, Eq)]
pub enum Ending {
    /// It has shown all that there is. If that was nothing, these assumptions are to blame.
    Exhausted(Vec<Literal>),
    /// The visitor broke off.
    Stopped,
    /// It reached its limit.
    Cut,
}

/// Some of a model's terms, which are converted only if they are looked at.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Symbols(Vec<clingo_symbol_t>);

impl Symbols {
    pub fn count(&self) -> usize {
        self.0.len()
    }

    pub fn terms(&self) -> Vec<Term> {
        self.0.iter().copied().map(symbol::term).collect()
    }
}

/// An answer set, while the solver rests on it.
pub struct Model(*const clingo_model_t);

impl Control {
    /// `options` are those of clingo's command line.
    pub fn new(options: &[&CStr]) -> Result<Self, Report> {
        let options: Vec<*const c_char> = options.iter().map(|option| option.as_ptr()).collect();
        let mut control = Self { raw: ptr::null_mut(), log: Box::into_raw(Box::default()), conflicts: None };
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
    pub fn check_safety(&mut self) -> Result<(), Vec<Report>> {
        let is_safe = unsafe { clingo_control_ground(self.raw, ptr::null(), 0, None, ptr::null_mut()) };
        if is_safe { Ok(()) } else { Err(unsafe { &mut *self.log }.errors()) }
    }

    /// Sets an option such as `solve.opt_mode` for the searches that follow.
    pub fn configure(&mut self, option: &CStr, value: &str) -> Result<(), Report> {
        let value = c_string(value)?;
        let (mut configuration, mut key) = (ptr::null_mut(), 0);
        self.check(unsafe {
            clingo_control_configuration(self.raw, &mut configuration)
                && clingo_configuration_root(configuration, &mut key)
                && clingo_configuration_map_at(configuration, key, option.as_ptr(), &mut key)
                && clingo_configuration_value_set(configuration, key, value.as_ptr())
        })
    }

    /// Grounds the part `base`.
    pub fn ground(&mut self) -> Result<(), Report> {
        self.ground_parts(&[(c"base", None)])
    }

    /// Grounds parts together, each given by its name and its parameter, if it has one.
    pub fn ground_parts(&mut self, parts: &[(&CStr, Option<i32>)]) -> Result<(), Report> {
        let values: Vec<_> = parts.iter().map(|(_, parameter)| parameter.map(integer)).collect();
        let mut raw = Vec::new();
        for ((name, _), value) in parts.iter().zip(&values) {
            let parameters = value.as_slice();
            raw.push(clingo_part { name: name.as_ptr(), params: parameters.as_ptr(), size: parameters.len() });
        }
        self.check(unsafe { clingo_control_ground(self.raw, raw.as_ptr(), raw.len(), None, ptr::null_mut()) })
    }

    pub fn make_external_true(&mut self, atom: Literal) -> Result<(), Report> {
        let value = code(clingo_truth_value_e_clingo_truth_value_true);
        self.check(unsafe { clingo_control_assign_external(self.raw, atom, value) })
    }

    /// Makes an external atom false for good.
    pub fn release_external(&mut self, atom: Literal) -> Result<(), Report> {
        self.check(unsafe { clingo_control_release_external(self.raw, atom) })
    }

    /// The value of a `#const`.
    pub fn constant(&self, name: &str) -> Option<Term> {
        let name = c_string(name).ok()?;
        let exists = fetch(false, |exists| unsafe { clingo_control_has_const(self.raw, name.as_ptr(), exists) });
        let value = || fetch(0, |value| unsafe { clingo_control_get_const(self.raw, name.as_ptr(), value) });
        exists.then(|| symbol::term(value()))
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

    /// The number of ground atoms, facts included.
    pub fn atom_count(&self) -> usize {
        let atoms = fetch(ptr::null(), |atoms| unsafe { clingo_control_symbolic_atoms(self.raw, atoms) });
        fetch(0, |count| unsafe { clingo_symbolic_atoms_size(atoms, count) })
    }

    /// The literal of a ground atom, if some answer set might hold that.
    pub fn literal(&mut self, atom: &Term) -> Result<Option<Literal>, Report> {
        let Term::Function(name, arguments) = atom else { return Ok(None) };
        let atoms = self.atoms(&Signature { name: name.clone(), arity: arguments.len() })?;
        Ok(atoms.into_iter().find(|(other, _)| other == atom).map(|(_, literal)| literal))
    }

    /// Shows `visit` each answer set that holds the `assumptions`, until it breaks off.
    pub fn solve(
        &mut self,
        assumptions: &[Literal],
        limit: Limit,
        visit: impl FnMut(&Model) -> ControlFlow<()>,
    ) -> Result<Ending, Report> {
        if limit.conflicts != self.conflicts {
            let most = limit.conflicts.filter(|&most| most < u32::MAX.into());
            self.configure(c"solve.solve_limit", &most.map_or("umax".into(), |most| most.to_string()))?;
            self.conflicts = limit.conflicts;
        }
        // Only a search on a thread of its own can be waited for until a deadline.
        let threaded = if limit.deadline.is_some() { clingo_solve_mode_e_clingo_solve_mode_async } else { 0 };
        let mode = clingo_solve_mode_e_clingo_solve_mode_yield | threaded;
        let (first, count) = (assumptions.as_ptr(), assumptions.len());
        let mut handle = ptr::null_mut();
        unsafe {
            self.check(clingo_control_solve(self.raw, mode, first, count, None, ptr::null_mut(), &mut handle))?;
            let ending = self.follow(handle, limit.deadline, visit);
            self.check(clingo_solve_handle_close(handle)).and(ending)
        }
    }

    /// # Safety
    ///
    /// `handle` is of a search of this control that is still open.
    unsafe fn follow(
        &self,
        handle: *mut clingo_solve_handle_t,
        deadline: Option<Instant>,
        mut visit: impl FnMut(&Model) -> ControlFlow<()>,
    ) -> Result<Ending, Report> {
        unsafe {
            loop {
                if let Some(deadline) = deadline {
                    let Some(left) = deadline.checked_duration_since(Instant::now()) else { return Ok(Ending::Cut) };
                    let mut is_ready = false;
                    clingo_solve_handle_wait(handle, left.as_secs_f64(), &mut is_ready);
                    if !is_ready {
                        return Ok(Ending::Cut);
                    }
                }
                let mut model = ptr::null();
                self.check(clingo_solve_handle_model(handle, &mut model))?;
                if model.is_null() {
                    break;
                }
                if visit(&Model(model)).is_break() {
                    return Ok(Ending::Stopped);
                }
                self.check(clingo_solve_handle_resume(handle))?;
            }
            let result = fetch(0, |result| clingo_solve_handle_get(handle, result));
            if result & clingo_solve_result_e_clingo_solve_result_exhausted == 0 {
                return Ok(Ending::Cut);
            }
            let mut count = 0;
            let core = fetch(ptr::null(), |core| clingo_solve_handle_core(handle, core, &mut count));
            Ok(Ending::Exhausted(if count == 0 { Vec::new() } else { slice::from_raw_parts(core, count).into() }))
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

    /// The sum of the weights at each level that has any, from the highest down.
    pub fn costs(&self) -> Vec<i64> {
        let mut costs = vec![0; fetch(0, |levels| unsafe { clingo_model_cost_size(self.0, levels) })];
        unsafe { clingo_model_cost(self.0, costs.as_mut_ptr(), costs.len()) };
        costs
    }

    pub fn holds(&self, literal: Literal) -> bool {
        fetch(false, |holds| unsafe { clingo_model_is_true(self.0, literal, holds) })
    }

    /// The atoms and terms that `#show` selects.
    pub fn shown(&self) -> Symbols {
        self.symbols(clingo_show_type_e_clingo_show_type_shown)
    }

    /// All its atoms, shown or not.
    pub fn atoms(&self) -> Symbols {
        self.symbols(clingo_show_type_e_clingo_show_type_atoms)
    }

    fn symbols(&self, which: clingo_show_type_bitset_t) -> Symbols {
        let mut symbols = vec![0; fetch(0, |count| unsafe { clingo_model_symbols_size(self.0, which, count) })];
        if !unsafe { clingo_model_symbols(self.0, which, symbols.as_mut_ptr(), symbols.len()) } {
            symbols.clear();
        }
        Symbols(symbols)
    }
}
