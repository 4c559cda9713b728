//! clingo's own parser and safety check, through its C interface.
//!
//! The `clingo` crate cannot be given a logger safely, and without one its errors say only
//! "parsing failed". Nor can it walk a syntax tree generically. This file goes round both faults,
//! and copies what it finds into plain Rust values at once.

use std::{
    ffi::{CStr, CString, c_char, c_int, c_uint, c_void},
    ptr,
};

use clingo_sys::*;

use super::Signature;

/// Where something starts, as clingo counts.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Location {
    /// [`MAIN_FILE`], or the path of an included file.
    pub file: String,
    pub line: usize,
    pub column: usize,
}

/// What clingo calls a program that it is given as text.
pub const MAIN_FILE: &str = "<string>";

/// One mention of a predicate.
#[derive(Debug)]
pub struct Mention {
    pub signature: Signature,
    pub location: Location,
    /// Whether it is derived here, rather than tested.
    pub defines: bool,
}

#[derive(Debug)]
pub enum Kind {
    /// `:~ body. [weight@level, terms]`, which `#minimize` is read as too.
    Weak {
        weight: String,
        level: String,
        terms: Vec<String>,
        body: String,
    },
    /// `#show term : body.`, with the term's signature if it looks like an atom.
    ShowTerm {
        term: String,
        signature: Option<Signature>,
        body: String,
    },
    /// `#show p/1.` and `#project`, which only say what to print.
    Display,
    Other,
}

#[derive(Debug)]
pub struct Statement {
    pub kind: Kind,
    pub text: String,
    pub location: Location,
    pub mentions: Vec<Mention>,
}

/// Parses `program`, and checks that it can be grounded without facts. An error is clingo's report.
pub fn check(program: &str) -> Result<Vec<Statement>, String> {
    let program = CString::new(program).map_err(|_| "the file holds a NUL byte; save it as plain UTF-8 text")?;
    let (mut statements, mut log) = (Vec::new(), String::new());
    let (sink, logged) = (ptr::from_mut(&mut statements).cast(), ptr::from_mut(&mut log).cast());
    let mut control = ptr::null_mut();
    // SAFETY: every pointer outlives the calls, and the callbacks get the types that they expect.
    unsafe {
        let part = clingo_part { name: c"base".as_ptr(), params: ptr::null(), size: 0 };
        let succeeded =
            clingo_ast_parse_string(program.as_ptr(), Some(collect), sink, ptr::null_mut(), Some(note), logged, 20)
                && clingo_control_new([c"--warn=none".as_ptr()].as_ptr(), 1, Some(note), logged, 20, &mut control)
                && clingo_control_add(control, part.name, ptr::null(), 0, program.as_ptr())
                && clingo_control_ground(control, &part, 1, None, ptr::null_mut());
        // The next call may overwrite this message.
        let summary = string(clingo_error_message());
        if !control.is_null() {
            clingo_control_free(control);
        }
        if succeeded {
            Ok(statements)
        } else {
            Err(if log.is_empty() { summary } else { log }.replace("<block>", MAIN_FILE))
        }
    }
}

unsafe extern "C" fn note(_: clingo_warning_t, message: *const c_char, log: *mut c_void) {
    // SAFETY: `check` passes its log, and clingo a string.
    unsafe {
        let log = &mut *log.cast::<String>();
        // Later errors are mostly echoes of the first.
        if log.is_empty() && string(message).contains("error") {
            *log = string(message);
        }
    }
}

unsafe extern "C" fn collect(statement: *mut clingo_ast_t, statements: *mut c_void) -> bool {
    // SAFETY: `check` passes its list. The statement is only lent, so it is acquired for `Node` to release.
    unsafe {
        clingo_ast_acquire(statement);
        (*statements.cast::<Vec<Statement>>()).push(Node(statement).statement());
    }
    true
}

unsafe fn string(text: *const c_char) -> String {
    // SAFETY: the caller passes null or a string of clingo's.
    if text.is_null() { String::new() } else { unsafe { CStr::from_ptr(text) }.to_string_lossy().into_owned() }
}

const ARGUMENTS: c_uint = clingo_ast_attribute_e_clingo_ast_attribute_arguments;
const ARITY: c_uint = clingo_ast_attribute_e_clingo_ast_attribute_arity;
const ATOM: c_uint = clingo_ast_attribute_e_clingo_ast_attribute_atom;
const BODY: c_uint = clingo_ast_attribute_e_clingo_ast_attribute_body;
const CONDITION: c_uint = clingo_ast_attribute_e_clingo_ast_attribute_condition;
const HEAD: c_uint = clingo_ast_attribute_e_clingo_ast_attribute_head;
const LOCATION: c_uint = clingo_ast_attribute_e_clingo_ast_attribute_location;
const NAME: c_uint = clingo_ast_attribute_e_clingo_ast_attribute_name;
const POSITIVE: c_uint = clingo_ast_attribute_e_clingo_ast_attribute_positive;
const PRIORITY: c_uint = clingo_ast_attribute_e_clingo_ast_attribute_priority;
const TERM: c_uint = clingo_ast_attribute_e_clingo_ast_attribute_term;
const TERMS: c_uint = clingo_ast_attribute_e_clingo_ast_attribute_terms;
/// The last attribute.
const WEIGHT: c_uint = clingo_ast_attribute_e_clingo_ast_attribute_weight;

/// A counted reference to a node of clingo's syntax tree.
///
/// SAFETY, for all its methods: the pointer is live until it is dropped, and clingo's getters
/// check the attribute, leaving their result untouched if the node has no such thing.
struct Node(*mut clingo_ast_t);

impl Drop for Node {
    fn drop(&mut self) {
        unsafe { clingo_ast_release(self.0) }
    }
}

#[allow(non_upper_case_globals, reason = "clingo's constants")]
impl Node {
    fn kind(&self) -> c_uint {
        let mut kind = 0;
        unsafe { clingo_ast_get_type(self.0, &mut kind) };
        kind as c_uint
    }

    fn number(&self, attribute: c_uint) -> c_int {
        let mut number = 0;
        unsafe { clingo_ast_attribute_get_number(self.0, attribute as c_int, &mut number) };
        number
    }

    fn name(&self) -> String {
        let mut name = ptr::null();
        unsafe {
            clingo_ast_attribute_get_string(self.0, NAME as c_int, &mut name);
            string(name)
        }
    }

    fn location(&self) -> Location {
        unsafe {
            let mut place: clingo_location = std::mem::zeroed();
            clingo_ast_attribute_get_location(self.0, LOCATION as c_int, &mut place);
            Location { file: string(place.begin_file), line: place.begin_line, column: place.begin_column }
        }
    }

    fn text(&self) -> String {
        let mut size = 0;
        unsafe {
            clingo_ast_to_string_size(self.0, &mut size);
            let mut buffer = vec![0; size + 1];
            clingo_ast_to_string(self.0, buffer.as_mut_ptr(), size);
            string(buffer.as_ptr())
        }
    }

    fn children(&self, attribute: c_uint) -> Vec<Self> {
        let (attribute, mut present, mut kind, mut size) = (attribute as c_int, false, 0, 0);
        let get = |fetch: &dyn Fn(*mut *mut clingo_ast_t) -> bool| {
            let mut child = ptr::null_mut();
            (fetch(&mut child) && !child.is_null()).then(|| Self(child))
        };
        unsafe {
            clingo_ast_has_attribute(self.0, attribute, &mut present);
            if !(present && clingo_ast_attribute_type(self.0, attribute, &mut kind)) {
                return Vec::new();
            }
            match kind as c_uint {
                clingo_ast_attribute_type_e_clingo_ast_attribute_type_ast => {
                    Vec::from_iter(get(&|child| clingo_ast_attribute_get_ast(self.0, attribute, child)))
                }
                clingo_ast_attribute_type_e_clingo_ast_attribute_type_ast_array => {
                    clingo_ast_attribute_size_ast_array(self.0, attribute, &mut size);
                    (0..size)
                        .filter_map(|i| get(&|child| clingo_ast_attribute_get_ast_at(self.0, attribute, i, child)))
                        .collect()
                }
                // Optional children are the bounds of aggregates, which hold no atoms.
                _ => Vec::new(),
            }
        }
    }

    fn statement(&self) -> Statement {
        let texts = |attribute| self.children(attribute).iter().map(Self::text).collect::<Vec<_>>();
        let body = || texts(BODY).join("; ");
        let mut mentions = Vec::new();
        self.mentions(false, &mut mentions);
        let mut declare = |defines| {
            let name = format!("{}{}", if self.number(POSITIVE) == 0 { "-" } else { "" }, self.name());
            let signature = Signature { name: name.into(), arity: self.number(ARITY) as usize };
            mentions.extend((!self.name().is_empty()).then(|| Mention {
                signature,
                location: self.location(),
                defines,
            }));
        };
        let kind = match self.kind() {
            clingo_ast_type_e_clingo_ast_type_minimize => Kind::Weak {
                weight: texts(WEIGHT).concat(),
                level: texts(PRIORITY).concat(),
                terms: texts(TERMS),
                body: body(),
            },
            clingo_ast_type_e_clingo_ast_type_show_term => {
                let signature = self.children(TERM).iter().flat_map(Self::signatures).next();
                Kind::ShowTerm { term: texts(TERM).concat(), signature, body: body() }
            }
            clingo_ast_type_e_clingo_ast_type_show_signature => {
                declare(false);
                Kind::Display
            }
            clingo_ast_type_e_clingo_ast_type_project_atom | clingo_ast_type_e_clingo_ast_type_project_signature => {
                Kind::Display
            }
            _ => Kind::Other,
        };
        Statement { kind, text: self.text(), location: self.location(), mentions }
    }

    fn mentions(&self, defines: bool, found: &mut Vec<Mention>) {
        for attribute in 0..=WEIGHT {
            let defines = match attribute {
                HEAD => true,
                ATOM if self.kind() == clingo_ast_type_e_clingo_ast_type_external => true,
                BODY | CONDITION => false,
                _ => defines,
            };
            for child in self.children(attribute) {
                if self.kind() == clingo_ast_type_e_clingo_ast_type_symbolic_atom {
                    let mention = |signature| Mention { signature, location: child.location(), defines };
                    found.extend(child.signatures().into_iter().map(mention));
                } else {
                    child.mentions(defines, found);
                }
            }
        }
    }

    /// The predicates that this term stands for as an atom. A pool stands for several.
    fn signatures(&self) -> Vec<Signature> {
        let inner =
            || (0..=ARGUMENTS).flat_map(|attribute| self.children(attribute)).flat_map(|child| child.signatures());
        match self.kind() {
            clingo_ast_type_e_clingo_ast_type_function => {
                vec![Signature { name: self.name().into(), arity: self.children(ARGUMENTS).len() }]
            }
            clingo_ast_type_e_clingo_ast_type_symbolic_term => vec![Signature { name: self.text().into(), arity: 0 }],
            clingo_ast_type_e_clingo_ast_type_pool => inner().collect(),
            clingo_ast_type_e_clingo_ast_type_unary_operation => {
                inner().map(|positive| Signature { name: format!("-{}", positive.name).into(), ..positive }).collect()
            }
            _ => Vec::new(),
        }
    }
}
