//! Which kernels a world of a batch needs beyond those of its scene.

use super::Material;
use super::command::Uses;

/// What the materials that were written to one world of a batch have added to the scene's [`Uses`]. A lone world would
/// switch to other contact kernels for those, which may round differently. So such a world is stepped by those kernels too,
/// in a [cohort](crate::step::worlds) of its like, and the other worlds keep theirs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Variant(u8);

/// A set of those. A lone world has none, which counts as the plain one alone.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Variants(u8);

impl Variant {
    const BOUNCE: u8 = 1;
    const ROLLING: u8 = 2;
    const SURFACES: u8 = 4;
    const COUNT: u8 = 8;

    /// What a body with this material adds to `uses`.
    pub fn needed_by(material: &Material, has_surface: bool, uses: Uses) -> Self {
        let bit = |is_needed: bool, bit: u8| if is_needed { bit } else { 0 };
        Self(
            bit(material.restitution > 0.0 && !uses.bounce, Self::BOUNCE)
                | bit(material.rolling_resistance > 0.0 && !uses.rolling, Self::ROLLING)
                | bit(has_surface && !uses.surfaces, Self::SURFACES),
        )
    }

    /// As shaders and snapshots have it.
    pub fn bits(self) -> u8 {
        self.0
    }

    pub fn from_bits(bits: u8) -> Option<Self> {
        (bits < Self::COUNT).then_some(Self(bits))
    }

    pub fn union(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub fn added_to(self, uses: Uses) -> Uses {
        Uses {
            bounce: uses.bounce || self.0 & Self::BOUNCE != 0,
            rolling: uses.rolling || self.0 & Self::ROLLING != 0,
            surfaces: uses.surfaces || self.0 & Self::SURFACES != 0,
            ..uses
        }
    }
}

impl Variants {
    pub fn of(variants: &[Variant]) -> Self {
        Self(variants.iter().fold(0, |set, variant| set | 1 << variant.0))
    }

    /// In order.
    pub fn iter(self) -> impl Iterator<Item = Variant> {
        (0..Variant::COUNT).filter(move |bits| self.0.max(1) & 1 << bits != 0).map(Variant)
    }
}
