//! Tests that need the backend's insides.

mod shaders;
