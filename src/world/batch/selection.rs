//! The one way of choosing worlds, bodies and joints.

use std::collections::BTreeSet;
use std::ops::{Range, RangeFull};

use crate::model::{Error, Result};

/// Some of a [`Batch`](crate::Batch)'s worlds, or of each world's bodies or joints, by index and in order. It is made from
/// `..` for all, an index, a range, or an array, slice or vector of indices.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Selection {
    kind: Kind,
    pinned: BTreeSet<usize>,
}

/// A checked selection of bodies.
pub(super) struct Slots {
    pub indices: Vec<u32>,
    /// See [`Selection::pinning`].
    pub pinned: BTreeSet<usize>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
enum Kind {
    All,
    Range(Range<usize>),
    Listed(Vec<usize>),
}

impl Selection {
    /// Makes these slots stand for the bodies that they began with. In a world where an emitter's body has since taken
    /// one, reads and writes treat it as having no body. Otherwise they reach whatever is in the slot.
    #[must_use]
    pub fn pinning(mut self, slots: impl IntoIterator<Item = usize>) -> Self {
        self.pinned.extend(slots);
        self
    }

    fn of(kind: Kind) -> Self {
        Self { kind, pinned: BTreeSet::new() }
    }

    /// As [`among`](Self::among), for bodies.
    pub(super) fn slots_among(self, count: u32) -> Result<Slots> {
        Ok(Slots { indices: Self::of(self.kind).among("bodies", count)?, pinned: self.pinned })
    }

    /// Its indices, of which none may be `count` or more.
    pub(super) fn among(self, field: &'static str, count: u32) -> Result<Vec<u32>> {
        let checked = |index: usize| {
            let problem = || format!("include {index}, and there are {count}: count them from 0");
            u32::try_from(index).ok().filter(|&index| index < count).ok_or_else(|| Error::invalid(field, problem()))
        };
        match self.kind {
            Kind::All => Ok((0..count).collect()),
            Kind::Range(range) => range.map(checked).collect(),
            Kind::Listed(indices) => indices.into_iter().map(checked).collect(),
        }
    }
}

impl From<RangeFull> for Selection {
    fn from(_: RangeFull) -> Self {
        Self::of(Kind::All)
    }
}

impl From<Range<usize>> for Selection {
    fn from(range: Range<usize>) -> Self {
        Self::of(Kind::Range(range))
    }
}

impl From<usize> for Selection {
    fn from(index: usize) -> Self {
        vec![index].into()
    }
}

impl From<Vec<usize>> for Selection {
    fn from(indices: Vec<usize>) -> Self {
        Self::of(Kind::Listed(indices))
    }
}

impl From<&[usize]> for Selection {
    fn from(indices: &[usize]) -> Self {
        indices.to_vec().into()
    }
}

impl<const N: usize> From<[usize; N]> for Selection {
    fn from(indices: [usize; N]) -> Self {
        indices.to_vec().into()
    }
}
