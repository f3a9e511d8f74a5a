//! Every composed shader, checked without a device.

use std::collections::{BTreeMap, BTreeSet};

use naga::valid::{Capabilities, ModuleInfo, ValidationFlags, Validator};

use crate::gpu::shaders::{Access, FILES, compose, option};
use crate::gpu::stages::Step;
use crate::gpu::{constants, records};
use crate::model::command::{StepParams, Uses};

/// Every kernel with no options, and with all that it is ever given.
fn kernels() -> BTreeSet<(&'static str, u32)> {
    let uses =
        Uses { boxes: true, spheres: true, convex: true, meshes: true, bounce: true, rolling: true, events: true };
    let params = StepParams {
        gravity: glam::DVec3::ZERO,
        dt: 0.01,
        substeps: 1,
        bounce_threshold: 0.0,
        impulse_scale: 1.0,
        sleeping: true,
        wake_all: false,
        event_threshold: None,
        uses,
    };
    let stages = Step { params: &params, pages: 1, crowds: true, groups: true }.stages();
    let in_steps = stages.iter().flat_map(|stage| &stage.dispatches).map(|dispatch| (dispatch.files, dispatch.options));
    let others =
        FILES.iter().map(|file| file.0).filter(|name| name.starts_with("edits/") || name.starts_with("queries/"));
    let all = in_steps.chain(others.filter(|&name| name != "queries/spans").map(|name| (name, 0)));
    all.flat_map(|(files, options)| [(files, 0), (files, options), ("sleep/stir", option::SHUFFLE)]).collect()
}

/// By name, the renderer's included.
pub fn sources() -> BTreeMap<String, String> {
    let kernels =
        kernels().into_iter().map(|(files, options)| (format!("{files} {options}"), compose(files, options).source));
    kernels.chain(crate::render::composed_shaders()).collect()
}

fn validate(name: &str, source: &str) -> Result<(naga::Module, ModuleInfo), String> {
    let module =
        naga::front::wgsl::parse_str(source).map_err(|error| format!("{name}: {}", error.emit_to_string(source)))?;
    let info = Validator::new(ValidationFlags::all(), Capabilities::default()).validate(&module);
    Ok((module, info.map_err(|error| format!("{name}: {}", error.emit_to_string(source)))?))
}

#[test]
fn every_shader_is_valid_and_translates_to_msl_and_hlsl() {
    let translate = |name: &str, source: &str| {
        let (module, info) = validate(name, source)?;
        let options = naga::back::msl::Options { lang_version: (2, 1), ..Default::default() };
        let (_, outcome) = naga::back::msl::write_string(&module, &info, &options, &Default::default())
            .map_err(|e| format!("{name}: {e}"))?;
        assert!(outcome.entry_point_names.iter().all(Result::is_ok), "{name}");
        let (options, pipeline) = (naga::back::hlsl::Options::default(), Default::default());
        let mut hlsl = String::new();
        naga::back::hlsl::Writer::new(&mut hlsl, &options, &pipeline)
            .write(&module, &info, None)
            .map_err(|e| format!("{name}: {e}"))?;
        Ok::<_, String>(())
    };
    let failures: Vec<String> = sources().iter().filter_map(|(name, source)| translate(name, source).err()).collect();
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn every_file_is_part_of_a_kernel() {
    let all: String = sources().into_values().collect();
    for (name, text) in FILES {
        assert!(all.contains(text.lines().next().unwrap()), "{name} is unused");
    }
}

#[test]
fn no_kernel_binds_more_than_the_default_limit() {
    for (files, options) in kernels() {
        let storage = compose(files, options).bindings.iter().filter(|binding| binding.1 != Access::Uniform).count();
        assert!(storage <= 8, "{files} binds {storage} storage buffers");
    }
    const { assert!(constants::WIDE_GROUP <= 256) };
}

#[test]
fn every_record_has_the_same_layout_in_wgsl() {
    let (module, _) = validate("records", &compose("", 0).source).unwrap();
    for layout in records::layouts() {
        let (_, found) = module.types.iter().find(|(_, ty)| ty.name.as_deref() == Some(layout.name)).unwrap();
        let naga::TypeInner::Struct { members, span } = &found.inner else { panic!("{} is no struct", layout.name) };
        assert_eq!(*span as usize, layout.size, "{}", layout.name);
        for member in members {
            let field = layout.fields.iter().find(|field| Some(field.0) == member.name.as_deref()).unwrap();
            assert_eq!(member.offset as usize, field.2, "{}.{}", layout.name, field.0);
        }
    }
}
