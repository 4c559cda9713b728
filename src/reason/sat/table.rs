//! Families of names with two or three indices, laid out as tables.

use indexmap::IndexMap;
use itertools::Itertools;
use serde::Serialize;

use super::Theory;

/// The most rows, columns, and propositions in one cell.
const MAX_SIDE: usize = 64;
const MIN_CELLS: usize = 3;

/// The propositions of one name, with the first index as the row and the second as the column.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Table<'a> {
    /// The name without its indices.
    pub name: &'a str,
    /// The values of the first index.
    pub rows: Vec<&'a str>,
    /// The values of the second.
    pub columns: Vec<&'a str>,
    /// The values of the third, or only `""` if there is none.
    pub layers: Vec<&'a str>,
    /// The whole name at each row, column and layer, if there is such a proposition.
    pub cells: Vec<Vec<Vec<Option<&'a str>>>>,
}

struct Member<'a> {
    whole: &'a str,
    indices: Vec<&'a str>,
}

impl Theory {
    /// The families of propositions that fit in tables. Indices may be written `P(1,2)`, `P[1,2]`, `P_1_2` or `P12`.
    pub fn tables(&self) -> Vec<Table<'_>> {
        let mut families = IndexMap::<&str, Vec<Member>>::new();
        for whole in self.propositions() {
            let (name, indices) = split(whole);
            if !name.is_empty() && !indices.is_empty() {
                families.entry(name).or_default().push(Member { whole, indices });
            }
        }
        families.into_iter().filter_map(|(name, members)| Table::of(name, &members)).collect()
    }
}

fn split(whole: &str) -> (&str, Vec<&str>) {
    if let Some((name, indices)) = whole.strip_suffix([')', ']']).and_then(|rest| rest.split_once(['(', '['])) {
        return (name, indices.split(',').collect());
    }
    let name = whole.trim_end_matches(|c: char| c.is_ascii_digit() || c == '_');
    let digits = whole[name.len()..].trim_start_matches('_');
    (name, if digits.contains('_') { digits.split('_').collect() } else { digits.split_inclusive(|_| true).collect() })
}

impl<'a> Table<'a> {
    fn of(name: &'a str, members: &[Member<'a>]) -> Option<Self> {
        // Names such as x1 to x20 have indices of unequal number, and are no table.
        let (2 | 3) = members.iter().map(|member| member.indices.len()).all_equal_value().ok()? else { return None };
        let index = |member: &Member<'a>, axis: usize| member.indices.get(axis).copied().unwrap_or_default();
        let axes = [0, 1, 2].map(|axis| {
            let mut values = members.iter().map(|member| index(member, axis)).unique().collect_vec();
            values.sort_by_key(|value| value.parse::<i64>().ok());
            values
        });
        let fits = axes.iter().all(|values| values.len() <= MAX_SIDE);
        if !fits || axes[0].len() * axes[1].len() < MIN_CELLS {
            return None;
        }

        let mut cells = vec![vec![vec![None; axes[2].len()]; axes[1].len()]; axes[0].len()];
        for member in members {
            let place = |axis: usize| axes[axis].iter().position(|&value| value == index(member, axis));
            // `P12` and `P(1,2)` are two propositions, and cannot share a place.
            if cells[place(0)?][place(1)?][place(2)?].replace(member.whole).is_some() {
                return None;
            }
        }
        let [rows, columns, layers] = axes;
        Some(Self { name, rows, columns, layers, cells })
    }

    /// The names of its propositions.
    pub fn members(&self) -> impl Iterator<Item = &'a str> {
        self.cells.iter().flatten().flatten().flatten().copied()
    }
}
