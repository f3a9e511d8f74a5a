//! Shapes through the public API: their files, their contacts, rays against them, and how they move.

/// Makes a test on each backend of every function named, which takes the `Backend`.
macro_rules! on_both_backends {
    ($($name:ident),* $(,)?) => {$(
        mod $name {
            #[test]
            fn cpu() {
                super::$name(tumble::Backend::Cpu);
            }

            #[test]
            fn gpu() {
                super::$name(tumble::Backend::Gpu);
            }
        }
    )*};
}

mod awkward;
mod contacts;
#[cfg(feature = "mesh-files")]
mod gltf_files;
#[cfg(feature = "mesh-files")]
mod mesh_files;
mod motion;
mod on_meshes;
mod oracle;
mod rays;
mod support;
