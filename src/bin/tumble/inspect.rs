//! `tumble inspect`.

use std::path::PathBuf;

use serde_json::json;
use tumble::glam::DVec3;
use tumble::{MeshFile, MeshSummary};

use crate::failure::Outcome;
use crate::terminal::{count, figure, say, table};

#[derive(clap::Args)]
pub struct Args {
    /// An .obj, .stl, .gltf or .glb file
    mesh: PathBuf,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> Outcome {
    let summary = MeshFile::read(&args.mesh)?.summary()?;
    if !args.json {
        return say(describe(&summary));
    }
    say(json!({
        "triangles": summary.triangles,
        "dropped_triangles": summary.dropped_triangles,
        "vertices": summary.vertices,
        "area": summary.area,
        "min": summary.min.to_array(),
        "max": summary.max.to_array(),
        "closed": summary.volume.is_some(),
        "volume": summary.volume,
        "hull_volume": summary.hull_volume,
    }))
}

fn describe(summary: &MeshSummary) -> String {
    let join = |vector: DVec3, between: &str| vector.to_array().map(figure).join(between);
    let dropped = match summary.dropped_triangles {
        0 => String::new(),
        dropped => format!(" ({} repeated or without area)", count(dropped)),
    };
    let rows = [
        ("Triangles", count(summary.triangles) + &dropped),
        ("Vertices", count(summary.vertices)),
        ("Size", join(summary.max - summary.min, " × ") + " in the file's units"),
        ("Bounds", format!("({}) to ({})", join(summary.min, ", "), join(summary.max, ", "))),
        ("Area", figure(summary.area)),
        ("Closed", if summary.volume.is_some() { "yes" } else { "no: as a mesh it cannot be dynamic" }.into()),
        ("Volume", summary.volume.map_or("none".into(), figure)),
        ("Hull's volume", summary.hull_volume.map_or("none: it is flat".into(), figure)),
    ];
    table(rows.map(|(name, value)| [name.into(), value]))
}
