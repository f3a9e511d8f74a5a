//! Steps the worlds of a batch by the same dispatches, so that each gives the bits that it would give alone.
//!
//! The worlds' slots [follow one another](crate::model::batch::Copies). The broadphase hashes the world into its grid and
//! pairs nothing across worlds, and each world has a tree of its own for rays. Whatever a step finds over all bodies and
//! lets bear on a result is found for each world: the reach, the widest AABBs, the level of refinement and any fault.
//!
//! Worlds may need different [levels](super::pacing). A base step is therefore taken in *rounds*: one internal step at
//! level 0, then two at level 1, four at level 2, and so on up to the highest level in use. A world is *due* in a round
//! that has its level and begins where it has got to, and *sits out* the others. A round thus has one length for all that
//! take part, and the kernels compute just what they do for a lone world. They are the same compiled kernels too, since a
//! compiler may round differently in another variant.
//!
//! A world that finds a round too long drops out of it before anything of its own has changed. Levels only rise within a
//! base step, so a later round picks it up. The host is needed only when a world asks for a level above all the others'.
//! A world that has failed is never due.
//!
//! Worlds that differ in their tuning, or in their [variant](crate::model::variant::Variant) of the kernels, cannot share a
//! round. Those with the same plan then form a *cohort*, and each cohort takes the whole step in turn while the others sit out.
//!
//! There is no twin. The CPU backend gives each world a state of its own, and steps it as a lone one.

pub mod gpu;

use super::Declarations;

pub static DECLARATIONS: Declarations = &[gpu::CONSTANTS, gpu::DECLARATIONS];
