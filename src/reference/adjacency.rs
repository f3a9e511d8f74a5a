//! Lists the manifolds to solve, and each awake body's share of them in key order.

use super::Reference;
use super::sleep::Wakefulness;

pub struct Graph {
    /// Indices of the manifolds that have an awake body and no sensor.
    pub active: Vec<usize>,
    /// Where each body's entries begin, and then where the last one's end.
    starts: Vec<usize>,
    /// Twice an index into `active`, plus the body's side.
    entries: Vec<usize>,
}

impl Graph {
    /// The body's manifolds, as indices into `active`, each with the side that the body is on.
    pub fn of(&self, body: usize) -> impl ExactSizeIterator<Item = (usize, usize)> {
        self.entries[self.starts[body]..self.starts[body + 1]].iter().map(|entry| (entry / 2, entry % 2))
    }
}

impl Reference {
    pub(super) fn connect(&self, marks: &[Wakefulness]) -> Graph {
        let bodies = |index: usize| self.manifolds[index].bodies.map(|body| body as usize);
        let solved = |&index: &usize| {
            bodies(index).iter().any(|&body| marks[body].awake) && !self.senses(&self.manifolds[index])
        };
        let active: Vec<usize> = (0..self.manifolds.len()).filter(solved).collect();
        let ends = || active.iter().flat_map(|&index| bodies(index)).enumerate().filter(|&(_, body)| marks[body].awake);

        let mut starts = vec![0; marks.len() + 1];
        ends().for_each(|(_, body)| starts[body + 1] += 1);
        (0..marks.len()).for_each(|body| starts[body + 1] += starts[body]);
        let (mut cursors, mut entries) = (starts.clone(), vec![0; starts[marks.len()]]);
        for (entry, body) in ends() {
            entries[cursors[body]] = entry;
            cursors[body] += 1;
        }
        Graph { active, starts, entries }
    }
}
