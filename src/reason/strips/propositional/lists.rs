//! Many short lists in one block of memory, as the rows of a sparse matrix are kept.

use std::ops::Index;

#[derive(Clone, Debug)]
pub struct Lists<T> {
    /// Where each list starts, and where the last one ends.
    bounds: Vec<u32>,
    items: Vec<T>,
}

impl<T> Default for Lists<T> {
    fn default() -> Self {
        Self { bounds: vec![0], items: Vec::new() }
    }
}

impl<T: Copy + Default> Lists<T> {
    /// `count` lists, in which each item of `pairs` goes to the list that it comes with.
    pub fn grouped(count: usize, pairs: impl Iterator<Item = (usize, T)> + Clone) -> Self {
        let mut bounds = vec![0; count + 1];
        for (list, _) in pairs.clone() {
            bounds[list + 1] += 1;
        }
        for list in 0..count {
            bounds[list + 1] += bounds[list];
        }
        let mut items = vec![T::default(); bounds[count] as usize];
        let mut free = bounds.clone();
        for (list, item) in pairs {
            items[free[list] as usize] = item;
            free[list] += 1;
        }
        Self { bounds, items }
    }

    pub fn push(&mut self, list: impl IntoIterator<Item = T>) {
        self.items.extend(list);
        self.bounds.push(self.items.len() as u32);
    }

    pub fn len(&self) -> usize {
        self.bounds.len() - 1
    }

    /// The number of items in all the lists.
    pub fn size(&self) -> usize {
        self.items.len()
    }

    /// Each item, with the number of its list.
    pub fn pairs(&self) -> impl Iterator<Item = (usize, T)> + Clone {
        (0..self.len()).flat_map(move |list| self[list].iter().map(move |&item| (list, item)))
    }
}

impl Lists<u32> {
    /// For each number below `count`, the lists that hold it.
    pub fn inverted(&self, count: usize) -> Self {
        Self::grouped(count, self.pairs().map(|(list, item)| (item as usize, list as u32)))
    }
}

impl<T> Index<usize> for Lists<T> {
    type Output = [T];

    #[inline]
    fn index(&self, list: usize) -> &[T] {
        &self.items[self.bounds[list] as usize..self.bounds[list + 1] as usize]
    }
}
