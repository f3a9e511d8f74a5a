//! Joins WGSL files into whole shaders.
//!
//! A line `//#use a/b c/d` brings in other files, each once. A line that declares a uniform or storage variable gets
//! the next binding number, and the host binds the buffer of that name.

use super::{PoseBuffers, constants, records};

macro_rules! files {
    ($($name:literal),* $(,)?) => {
        pub const FILES: &[(&str, &str)] = &[$(($name, include_str!(concat!("../../shaders/", $name, ".wgsl")))),*];
    };
}

files![
    "adjacency/allot",
    "adjacency/enlist",
    "adjacency/key",
    "adjacency/order",
    "adjacency/order_crowd",
    "adjacency/select",
    "bounds/place",
    "broadphase/count",
    "broadphase/grid",
    "broadphase/scan_runs",
    "broadphase/scatter",
    "broadphase/search",
    "broadphase/spread_runs",
    "broadphase/sum_runs",
    "common/anchor",
    "common/body",
    "common/launch",
    "common/marks",
    "common/math",
    "common/page",
    "common/touch",
    "control/items",
    "control/plan",
    "edits/bodies",
    "edits/colliders",
    "edits/forces",
    "events/changed",
    "events/ended",
    "events/report",
    "integrate/commit",
    "integrate/publish",
    "narrowphase/admit",
    "narrowphase/admit_pairs",
    "narrowphase/admit_triangles",
    "narrowphase/axes",
    "narrowphase/boxes",
    "narrowphase/build",
    "narrowphase/carry",
    "narrowphase/chain",
    "narrowphase/clip",
    "narrowphase/convex",
    "narrowphase/face",
    "narrowphase/features",
    "narrowphase/geometry",
    "narrowphase/gjk",
    "narrowphase/index_old",
    "narrowphase/listed",
    "narrowphase/movement",
    "narrowphase/pair",
    "narrowphase/reach",
    "narrowphase/spheres",
    "narrowphase/triangles",
    "queries/contacts",
    "queries/impulses",
    "queries/rays",
    "queries/spans",
    "sleep/awake",
    "sleep/disturb",
    "sleep/doze",
    "sleep/spread",
    "sleep/stir",
    "solve/accelerate",
    "solve/aim_bounce",
    "solve/bodies",
    "solve/bounce",
    "solve/copies",
    "solve/gather",
    "solve/gather_crowd",
    "solve/gathered",
    "solve/guard",
    "solve/inertia",
    "solve/offsets",
    "solve/output",
    "solve/receive_first",
    "solve/receive_last",
    "solve/receive_settle",
    "solve/receive_sweep",
    "solve/row",
    "solve/settle",
    "solve/sweep",
    "solve/warm_start",
];

/// Constants that compile a part of a kernel in or out, as bits of `KernelId::options`.
pub mod option {
    pub const MESHES: u32 = 1;
    pub const ROLLING: u32 = 2;
    pub const BOUNCE: u32 = 4;
    pub const GROUPS: u32 = 8;
    pub const SHUFFLE: u32 = 16;
    pub const NAMES: [&str; 5] = ["MESHES", "ROLLING", "BOUNCE", "GROUPS", "SHUFFLE"];
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Access {
    Uniform,
    Read,
    ReadWrite,
}

pub struct Shader {
    pub source: String,
    /// In order of binding number.
    pub bindings: Vec<(&'static str, Access)>,
}

/// `roots` are file names, separated by spaces.
pub fn compose(roots: &str, options: u32) -> Shader {
    let mut source =
        [PoseBuffers::WGSL, &crate::model::constants::wgsl(), &constants::wgsl(), &records::wgsl()].concat();
    for (bit, name) in option::NAMES.iter().enumerate() {
        source += &format!("const {name}: bool = {};\n", options >> bit & 1 == 1);
    }
    let mut shader = Shader { source, bindings: Vec::new() };
    shader.include(roots, &mut Vec::new());
    shader
}

impl Shader {
    fn include(&mut self, names: &str, seen: &mut Vec<&'static str>) {
        for name in names.split_whitespace() {
            let &(name, text) = FILES.iter().find(|(file, _)| *file == name).expect("the tests compose every shader");
            if seen.contains(&name) {
                continue;
            }
            seen.push(name);
            for line in text.lines() {
                if let Some(used) = line.strip_prefix("//#use ") {
                    self.include(used, seen);
                    continue;
                }
                if let Some(binding) = declared(line) {
                    self.source += &format!("@group(0) @binding({}) ", self.bindings.len());
                    self.bindings.push(binding);
                }
                self.source.extend([line, "\n"]);
            }
        }
    }
}

fn declared(line: &'static str) -> Option<(&'static str, Access)> {
    let (space, rest) = line.strip_prefix("var<")?.split_once("> ")?;
    let access = match space {
        "uniform" => Access::Uniform,
        "storage, read" => Access::Read,
        "storage, read_write" => Access::ReadWrite,
        _ => return None,
    };
    Some((rest.split_once(':')?.0, access))
}
