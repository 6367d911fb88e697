//! Lists keyed by a dense index, stored in two allocations however many there are.

#[derive(Debug)]
pub struct Adjacency<T> {
    starts: Vec<u32>,
    items: Vec<T>,
}

impl<T: Copy> Adjacency<T> {
    /// Groups `(key, item)` pairs by their key, which is below `keys`, and keeps their order.
    pub fn new(keys: usize, pairs: &[(u32, T)]) -> Self {
        let mut starts = vec![0u32; keys + 1];
        for &(key, _) in pairs {
            starts[key as usize] += 1;
        }
        for key in 1..=keys {
            starts[key] += starts[key - 1];
        }
        let mut items: Vec<T> = pairs.iter().map(|&(_, item)| item).collect();
        for &(key, item) in pairs.iter().rev() {
            starts[key as usize] -= 1;
            items[starts[key as usize] as usize] = item;
        }
        Self { starts, items }
    }

    pub fn get(&self, key: usize) -> &[T] {
        &self.items[self.starts[key] as usize..self.starts[key + 1] as usize]
    }
}
