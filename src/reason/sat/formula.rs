//! The clauses stated so far, and the variables whose values are settled.

use std::io::{self, Write};

use super::Lit;

#[derive(Clone, Debug)]
pub(super) struct Formula {
    lits: Vec<Lit>,
    /// Clause `i` is `lits[starts[i]..starts[i + 1]]`.
    starts: Vec<usize>,
    values: Vec<Option<bool>>,
}

impl Formula {
    pub fn new() -> Self {
        Self { lits: vec![Lit::TRUE], starts: vec![0, 1], values: vec![Some(true)] }
    }

    pub fn var_count(&self) -> usize {
        self.values.len()
    }

    pub fn clause_count(&self) -> usize {
        self.starts.len() - 1
    }

    pub fn lit_count(&self) -> usize {
        self.lits.len()
    }

    pub fn fresh(&mut self) -> Lit {
        self.values.push(None);
        Lit::new(self.values.len() - 1, true)
    }

    pub fn value(&self, lit: Lit) -> Option<bool> {
        self.values[lit.var()].map(|value| value == lit.is_positive())
    }

    pub fn settle(&mut self, lit: Lit) {
        self.values[lit.var()] = Some(lit.is_positive());
    }

    pub fn push(&mut self, clause: &[Lit]) {
        self.lits.extend(clause);
        self.starts.push(self.lits.len());
    }

    pub fn clause(&self, number: usize) -> &[Lit] {
        &self.lits[self.starts[number]..self.starts[number + 1]]
    }

    /// The clauses from number `first` on.
    pub fn clauses(&self, first: usize) -> impl Iterator<Item = &[Lit]> {
        self.starts[first..].windows(2).map(|span| &self.lits[span[0]..span[1]])
    }

    /// The open literals of `clause`, or `None` if a settled literal satisfies it.
    pub fn residue<'a>(&'a self, clause: &'a [Lit]) -> Option<impl Iterator<Item = Lit> + 'a> {
        let open = clause.iter().copied().filter(|&lit| self.value(lit).is_none());
        clause.iter().all(|&lit| self.value(lit) != Some(true)).then_some(open)
    }
}

/// Writes the problem line and the clauses of a DIMACS CNF file.
pub(super) fn write_dimacs<C: IntoIterator<Item = i64>>(
    out: &mut dyn Write,
    (var_count, clause_count): (usize, usize),
    clauses: impl Iterator<Item = C>,
) -> io::Result<()> {
    writeln!(out, "p cnf {var_count} {clause_count}")?;
    for clause in clauses {
        write_clause(out, clause)?;
    }
    Ok(())
}

pub(super) fn write_clause(out: &mut dyn Write, clause: impl IntoIterator<Item = i64>) -> io::Result<()> {
    for lit in clause {
        write!(out, "{lit} ")?;
    }
    writeln!(out, "0")
}
