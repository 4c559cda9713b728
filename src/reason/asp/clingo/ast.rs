//! clingo's own parser, and its syntax trees.

use std::{
    ffi::{CStr, c_int, c_void},
    fmt, ptr, slice,
};

use clingo_sys::*;

use super::{Log, NO_MESSAGE_LIMIT, Report, c_string, code, fetch, string};

/// Declares an enumeration of the constants of clingo's that we have a use for.
macro_rules! constants {
    ($(#[$meta:meta])* $name:ident { $($variant:ident = $constant:ident,)* }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[repr(i32)]
        pub enum $name { $($variant = code($constant),)* }
    };
}

constants! {
    /// What a node is.
    Kind {
        Variable = clingo_ast_type_e_clingo_ast_type_variable,
        SymbolicTerm = clingo_ast_type_e_clingo_ast_type_symbolic_term,
        UnaryOperation = clingo_ast_type_e_clingo_ast_type_unary_operation,
        BinaryOperation = clingo_ast_type_e_clingo_ast_type_binary_operation,
        Interval = clingo_ast_type_e_clingo_ast_type_interval,
        Function = clingo_ast_type_e_clingo_ast_type_function,
        Pool = clingo_ast_type_e_clingo_ast_type_pool,
        SymbolicAtom = clingo_ast_type_e_clingo_ast_type_symbolic_atom,
        Comparison = clingo_ast_type_e_clingo_ast_type_comparison,
        ConditionalLiteral = clingo_ast_type_e_clingo_ast_type_conditional_literal,
        HeadAggregateElement = clingo_ast_type_e_clingo_ast_type_head_aggregate_element,
        Literal = clingo_ast_type_e_clingo_ast_type_literal,
        Rule = clingo_ast_type_e_clingo_ast_type_rule,
        ShowSignature = clingo_ast_type_e_clingo_ast_type_show_signature,
        ShowTerm = clingo_ast_type_e_clingo_ast_type_show_term,
        Minimize = clingo_ast_type_e_clingo_ast_type_minimize,
        Program = clingo_ast_type_e_clingo_ast_type_program,
        External = clingo_ast_type_e_clingo_ast_type_external,
        ProjectAtom = clingo_ast_type_e_clingo_ast_type_project_atom,
        ProjectSignature = clingo_ast_type_e_clingo_ast_type_project_signature,
        Defined = clingo_ast_type_e_clingo_ast_type_defined,
        Definition = clingo_ast_type_e_clingo_ast_type_definition,
        Aggregate = clingo_ast_type_e_clingo_ast_type_aggregate,
        Disjunction = clingo_ast_type_e_clingo_ast_type_disjunction,
    }
}

constants! {
    /// A field of a node.
    Attribute {
        Argument = clingo_ast_attribute_e_clingo_ast_attribute_argument,
        Arguments = clingo_ast_attribute_e_clingo_ast_attribute_arguments,
        Arity = clingo_ast_attribute_e_clingo_ast_attribute_arity,
        Atom = clingo_ast_attribute_e_clingo_ast_attribute_atom,
        Body = clingo_ast_attribute_e_clingo_ast_attribute_body,
        Comparison = clingo_ast_attribute_e_clingo_ast_attribute_comparison,
        Condition = clingo_ast_attribute_e_clingo_ast_attribute_condition,
        Elements = clingo_ast_attribute_e_clingo_ast_attribute_elements,
        ExternalType = clingo_ast_attribute_e_clingo_ast_attribute_external_type,
        Function = clingo_ast_attribute_e_clingo_ast_attribute_function,
        Guards = clingo_ast_attribute_e_clingo_ast_attribute_guards,
        Head = clingo_ast_attribute_e_clingo_ast_attribute_head,
        IsDefault = clingo_ast_attribute_e_clingo_ast_attribute_is_default,
        LeftGuard = clingo_ast_attribute_e_clingo_ast_attribute_left_guard,
        Literal = clingo_ast_attribute_e_clingo_ast_attribute_literal,
        Location = clingo_ast_attribute_e_clingo_ast_attribute_location,
        Name = clingo_ast_attribute_e_clingo_ast_attribute_name,
        Parameters = clingo_ast_attribute_e_clingo_ast_attribute_parameters,
        Positive = clingo_ast_attribute_e_clingo_ast_attribute_positive,
        Priority = clingo_ast_attribute_e_clingo_ast_attribute_priority,
        RightGuard = clingo_ast_attribute_e_clingo_ast_attribute_right_guard,
        Sign = clingo_ast_attribute_e_clingo_ast_attribute_sign,
        Symbol = clingo_ast_attribute_e_clingo_ast_attribute_symbol,
        Term = clingo_ast_attribute_e_clingo_ast_attribute_term,
        Terms = clingo_ast_attribute_e_clingo_ast_attribute_terms,
        Weight = clingo_ast_attribute_e_clingo_ast_attribute_weight,
    }
}

constants! {
    /// How many times `not` stands before a literal.
    Sign {
        Positive = clingo_ast_sign_e_clingo_ast_sign_no_sign,
        Not = clingo_ast_sign_e_clingo_ast_sign_negation,
        NotNot = clingo_ast_sign_e_clingo_ast_sign_double_negation,
    }
}

constants! {
    /// The comparisons that do not order their terms.
    Relation {
        Equal = clingo_ast_comparison_operator_e_clingo_ast_comparison_operator_equal,
        NotEqual = clingo_ast_comparison_operator_e_clingo_ast_comparison_operator_not_equal,
    }
}

/// Where something starts. Lines and columns count from 1, and columns count bytes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Location {
    /// [`PARSED_TEXT`](super::PARSED_TEXT), or the path of an included file.
    pub file: String,
    pub line: usize,
    pub column: usize,
}

/// What the parser made of a program and of the files that it includes.
pub struct Parsed {
    /// After an error, those that it could still read.
    pub statements: Vec<Node>,
    pub errors: Vec<Report>,
    pub warnings: Vec<Report>,
}

pub fn parse(program: &str) -> Result<Parsed, Report> {
    unsafe extern "C" fn collect(statement: *mut clingo_ast_t, statements: *mut c_void) -> bool {
        // SAFETY: `parse` passes its list. The statement is only lent, so it is acquired.
        unsafe {
            clingo_ast_acquire(statement);
            (*statements.cast::<Vec<Node>>()).push(Node(statement));
        }
        true
    }

    let text = c_string(program)?;
    let (mut statements, mut log) = (Vec::<Node>::new(), Log::default());
    // SAFETY: every pointer outlives the call, and the callbacks get the types that they expect.
    let parsed = unsafe {
        clingo_ast_parse_string(
            text.as_ptr(),
            Some(collect),
            ptr::from_mut(&mut statements).cast(),
            ptr::null_mut(),
            Some(Log::receive),
            ptr::from_mut(&mut log).cast(),
            NO_MESSAGE_LIMIT,
        )
    };
    let errors = if parsed { Vec::new() } else { log.errors() };
    Ok(Parsed { statements, errors, warnings: log.warnings })
}

/// A counted reference to a node of a syntax tree. Two are equal if they are the same node.
///
/// SAFETY, for all its methods: the pointer is live until it is dropped, and clingo's getters and
/// setters check the attribute, doing nothing if the node has no such thing.
#[derive(PartialEq, Eq)]
#[repr(transparent)]
pub struct Node(*mut clingo_ast_t);

impl Clone for Node {
    fn clone(&self) -> Self {
        unsafe { clingo_ast_acquire(self.0) };
        Self(self.0)
    }
}

impl Drop for Node {
    fn drop(&mut self) {
        unsafe { clingo_ast_release(self.0) }
    }
}

/// Reading.
impl Node {
    pub(super) fn raw(&self) -> *mut clingo_ast_t {
        self.0
    }

    pub fn is(&self, kind: Kind) -> bool {
        self.kind() == kind as c_int
    }

    fn kind(&self) -> c_int {
        fetch(0, |kind| unsafe { clingo_ast_get_type(self.0, kind) })
    }

    /// Its attributes with their types, from clingo's constant table of every kind of node.
    fn fields(&self) -> &'static [clingo_ast_argument] {
        unsafe {
            let constructor = &*g_clingo_ast_constructors.constructors.add(self.kind() as usize);
            slice::from_raw_parts(constructor.arguments, constructor.size)
        }
    }

    fn field(&self, attribute: Attribute) -> Option<&'static clingo_ast_argument> {
        self.fields().iter().find(|field| field.attribute == attribute as c_int)
    }

    pub fn has(&self, attribute: Attribute) -> bool {
        self.field(attribute).is_some()
    }

    pub fn number(&self, attribute: Attribute) -> i32 {
        fetch(0, |number| unsafe { clingo_ast_attribute_get_number(self.0, attribute as c_int, number) })
    }

    pub fn name(&self) -> String {
        let attribute = Attribute::Name as c_int;
        unsafe { string(fetch(ptr::null(), |name| clingo_ast_attribute_get_string(self.0, attribute, name))) }
    }

    pub fn location(&self) -> Location {
        let span = self.span();
        Location { file: unsafe { string(span.begin_file) }, line: span.begin_line, column: span.begin_column }
    }

    /// The place just after it.
    pub fn end(&self) -> Location {
        let span = self.span();
        Location { file: unsafe { string(span.end_file) }, line: span.end_line, column: span.end_column }
    }

    fn span(&self) -> clingo_location {
        let attribute = Attribute::Location as c_int;
        unsafe { fetch(std::mem::zeroed(), |span| clingo_ast_attribute_get_location(self.0, attribute, span)) }
    }

    /// The node in an attribute that always holds one.
    pub fn child(&self, attribute: Attribute) -> Self {
        self.children(attribute).pop().expect("this kind of node has that attribute")
    }

    /// The nodes in an attribute: none if there is no such attribute, or if it holds something else.
    pub fn children(&self, attribute: Attribute) -> Vec<Self> {
        self.field(attribute).map_or(Vec::new(), |field| self.children_in(field))
    }

    #[allow(non_upper_case_globals, reason = "clingo's constants")]
    fn children_in(&self, field: &clingo_ast_argument) -> Vec<Self> {
        let attribute = field.attribute;
        match field.type_ as clingo_ast_attribute_type_e {
            clingo_ast_attribute_type_e_clingo_ast_attribute_type_ast => {
                Vec::from_iter(Self::made(|child| unsafe { clingo_ast_attribute_get_ast(self.0, attribute, child) }))
            }
            clingo_ast_attribute_type_e_clingo_ast_attribute_type_optional_ast => {
                let getter = |child| unsafe { clingo_ast_attribute_get_optional_ast(self.0, attribute, child) };
                Vec::from_iter(Self::made(getter))
            }
            clingo_ast_attribute_type_e_clingo_ast_attribute_type_ast_array => {
                let count = fetch(0, |count| unsafe { clingo_ast_attribute_size_ast_array(self.0, attribute, count) });
                let at =
                    |i| Self::made(|child| unsafe { clingo_ast_attribute_get_ast_at(self.0, attribute, i, child) });
                (0..count).filter_map(at).collect()
            }
            _ => Vec::new(),
        }
    }

    /// The nodes of this kind in the tree, itself included.
    pub fn descendants(&self, kind: Kind) -> Vec<Self> {
        let mut found = Vec::new();
        let mut pending = vec![self.clone()];
        while let Some(node) = pending.pop() {
            pending.extend(node.fields().iter().flat_map(|field| node.children_in(field)).rev());
            if node.is(kind) {
                found.push(node);
            }
        }
        found
    }

    fn made(maker: impl FnOnce(*mut *mut clingo_ast_t) -> bool) -> Option<Self> {
        let raw = fetch(ptr::null_mut(), maker);
        (!raw.is_null()).then(|| Self(raw))
    }
}

/// Changing and building. A new node has the place of the node that it is made from.
impl Node {
    pub fn deep_copy(&self) -> Self {
        Self::built(|copy| unsafe { clingo_ast_deep_copy(self.0, copy) })
    }

    pub fn set_child(&self, attribute: Attribute, child: &Self) {
        unsafe { clingo_ast_attribute_set_ast(self.0, attribute as c_int, child.0) };
    }

    pub fn add_to_body(&self, literal: &Self) {
        let end = self.children(Attribute::Body).len();
        unsafe { clingo_ast_attribute_insert_ast_at(self.0, Attribute::Body as c_int, end, literal.0) };
    }

    /// Puts `term` in the place of every term below this node that `is_replaced`. A term is never optional.
    pub fn replace(&self, is_replaced: &impl Fn(&Self) -> bool, term: &Self) {
        for field in self.fields() {
            let is_list = field.type_ == code(clingo_ast_attribute_type_e_clingo_ast_attribute_type_ast_array);
            for (place, child) in self.children_in(field).iter().enumerate() {
                if !is_replaced(child) {
                    child.replace(is_replaced, term);
                } else if is_list {
                    unsafe { clingo_ast_attribute_set_ast_at(self.0, field.attribute, place, term.0) };
                } else {
                    unsafe { clingo_ast_attribute_set_ast(self.0, field.attribute, term.0) };
                }
            }
        }
    }

    pub fn set_name(&self, name: &str) {
        let name = c_string(name).expect("our own names have no NUL");
        unsafe { clingo_ast_attribute_set_string(self.0, Attribute::Name as c_int, name.as_ptr()) };
    }

    pub fn set_sign(&self, sign: Sign) {
        unsafe { clingo_ast_attribute_set_number(self.0, Attribute::Sign as c_int, sign as c_int) };
    }

    /// Makes this symbolic term stand for `number`.
    pub fn set_integer(&self, number: i32) {
        unsafe { clingo_ast_attribute_set_symbol(self.0, Attribute::Symbol as c_int, integer(number)) };
    }

    /// The term `number`.
    pub fn integer(&self, number: i32) -> Self {
        let kind = Kind::SymbolicTerm as c_int;
        Self::built(|term| unsafe { clingo_ast_build(kind, term, &self.span(), integer(number)) })
    }

    /// The term `name(arguments)`, which is a tuple if the name is empty.
    pub fn function(&self, name: &CStr, arguments: &[Self]) -> Self {
        let (kind, is_external): (c_int, c_int) = (Kind::Function as c_int, 0);
        Self::built(|term| unsafe {
            clingo_ast_build(kind, term, &self.span(), name.as_ptr(), arguments.as_ptr(), arguments.len(), is_external)
        })
    }

    /// `#show term : body.`, with this statement's body.
    pub fn showing(&self, term: &Self) -> Self {
        self.with_head(Kind::ShowTerm, term)
    }

    /// `atom :- body.`, with this statement's body.
    pub fn deriving(&self, atom: &Self) -> Self {
        self.with_head(Kind::Rule, &atom.as_literal())
    }

    /// This statement with `atom` added to its body.
    pub fn requiring(&self, atom: &Self) -> Self {
        let copy = self.deep_copy();
        copy.add_to_body(&atom.as_literal());
        copy
    }

    /// `#external atom : condition. [true]`
    pub fn true_external(&self, atom: &Self, condition: &[Self]) -> Self {
        let (kind, atom, value) = (Kind::External as c_int, atom.as_atom(), self.function(c"true", &[]));
        Self::built(|made| unsafe {
            clingo_ast_build(kind, made, &self.span(), atom.0, condition.as_ptr(), condition.len(), value.0)
        })
    }

    fn as_atom(&self) -> Self {
        Self::built(|made| unsafe { clingo_ast_build(Kind::SymbolicAtom as c_int, made, self.0) })
    }

    fn as_literal(&self) -> Self {
        let (kind, sign) = (Kind::Literal as c_int, Sign::Positive as c_int);
        Self::built(|made| unsafe { clingo_ast_build(kind, made, &self.span(), sign, self.as_atom().0) })
    }

    fn with_head(&self, kind: Kind, head: &Self) -> Self {
        let body = self.children(Attribute::Body);
        Self::built(|made| unsafe {
            clingo_ast_build(kind as c_int, made, &self.span(), head.0, body.as_ptr(), body.len())
        })
    }

    fn built(builder: impl FnOnce(*mut *mut clingo_ast_t) -> bool) -> Self {
        Self::made(builder).expect("memory for a node")
    }
}

pub(super) fn integer(number: i32) -> clingo_symbol_t {
    let mut symbol = 0;
    // SAFETY: the pointer is to a live value.
    unsafe { clingo_symbol_create_number(number, &mut symbol) };
    symbol
}

/// clingo's syntax.
impl fmt::Display for Node {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let size = fetch(0, |size| unsafe { clingo_ast_to_string_size(self.0, size) });
        let mut buffer = vec![0; size + 1];
        unsafe {
            clingo_ast_to_string(self.0, buffer.as_mut_ptr(), size);
            f.write_str(&string(buffer.as_ptr()))
        }
    }
}

impl fmt::Debug for Node {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
