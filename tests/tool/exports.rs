//! Each format is read back and held against the CSV of the same run, in which bodies come and go.

use std::io::Read;

use gltf::animation::util::ReadOutputs;

use crate::support::{Folder, Row, STREAM, stderr};

const RUN: &str = "run scene.toml --steps 95 --every 10 --backend cpu";

fn exported(name: &str) -> (Folder, Vec<Row>) {
    let folder = Folder::with_scene(STREAM);
    let summary = folder.json(&format!("{RUN} --out out.csv --out {name}"));
    assert!(summary["removed"].as_u64() > Some(10) && summary["bodies"].as_u64() > Some(10));
    let rows = folder.rows("out.csv");
    (folder, rows)
}

fn frames(rows: &[Row]) -> impl Iterator<Item = &[Row]> {
    rows.chunk_by(|a, b| a.step == b.step)
}

fn columns(rows: &[Row], range: std::ops::Range<usize>) -> Vec<f64> {
    rows.iter().flat_map(|row| row.numbers[range.clone()].to_vec()).collect()
}

#[test]
fn ids_rise_within_a_frame_and_are_never_reused() {
    let (_, rows) = exported("other.csv");
    assert!(rows.is_sorted_by(|a, b| (a.step, a.id) < (b.step, b.id)));
    for id in 1..=40 {
        let life: Vec<&Row> = rows.iter().filter(|row| row.id == id).collect();
        assert!(
            !life.is_empty() && life.is_sorted_by(|a, b| b.step - a.step <= 10 && b.numbers[1] < a.numbers[1]),
            "{id}"
        );
    }
}

#[test]
fn npz_holds_the_same_numbers() {
    let (folder, rows) = exported("out.NPZ");
    let mut archive = zip::ZipArchive::new(std::fs::File::open(folder.path("out.NPZ")).unwrap()).unwrap();
    let mut array = |name: &str, shape: String| {
        let mut bytes = Vec::new();
        archive.by_name(&format!("{name}.npy")).unwrap().read_to_end(&mut bytes).unwrap();
        let (header, data) = bytes.split_at(10 + usize::from(u16::from_le_bytes([bytes[8], bytes[9]])));
        assert!(String::from_utf8_lossy(header).contains(&format!("'shape': {shape}")), "{name}");
        data.to_vec()
    };
    for (name, range) in [("position", 0..3), ("rotation", 3..7), ("velocity", 7..10), ("angular_velocity", 10..13)] {
        let data = array(name, format!("({}, {})", rows.len(), range.len()));
        assert_eq!(data, bytemuck::cast_slice::<f64, u8>(&columns(&rows, range)));
    }
    let ids: Vec<u64> = rows.iter().map(|row| row.id).collect();
    assert_eq!(array("id", format!("({},)", rows.len())), bytemuck::cast_slice::<u64, u8>(&ids));
    let starts = frames(&rows).map(|frame| rows.partition_point(|row| row.step < frame[0].step));
    let offsets: Vec<u64> = starts.chain([rows.len()]).map(|offset| offset as u64).collect();
    assert_eq!(array("offset", "(12,)".into()), bytemuck::cast_slice::<u64, u8>(&offsets));
    let names: Vec<u32> =
        format!("block\0\0\0\0\0{}", rows[rows.len() - 1].name.repeat(40)).chars().map(u32::from).collect();
    assert_eq!(array("body_name", "(41,)".into()), bytemuck::cast_slice::<u32, u8>(&names));
}

#[test]
fn glb_plays_each_bodys_life() {
    let (folder, rows) = exported("out.glb");
    let file = gltf::Gltf::open(folder.path("out.glb")).unwrap();
    assert_eq!((file.nodes().count(), file.meshes().count()), (41, 3));
    let mut moved = 0;
    for channel in file.animations().next().unwrap().channels() {
        let life: Vec<&Row> = rows.iter().filter(|row| row.id == channel.target().node().index() as u64).collect();
        let reader = channel.reader(|_| file.blob.as_deref());
        let times: Vec<f32> = reader.read_inputs().unwrap().collect();
        match reader.read_outputs().unwrap() {
            ReadOutputs::Translations(keys) => {
                assert!(keys.eq(life.iter().map(|row| [0, 1, 2].map(|axis| row.numbers[axis] as f32))));
                assert!(times.into_iter().eq(life.iter().map(|row| row.time as f32)));
                moved += 1;
            }
            ReadOutputs::Rotations(keys) => keys.into_f32().zip(&life).for_each(|(key, row)| {
                let alignment: f64 = key.iter().zip(&row.numbers[3..7]).map(|(&a, b)| f64::from(a) * b).sum();
                assert!(alignment.abs() > 1.0 - 1e-6);
            }),
            ReadOutputs::Scales(keys) => {
                let shown: Vec<bool> = keys.map(|scale| scale[0] > 0.0).collect();
                let removed = life[life.len() - 1].step < 95;
                assert_eq!(
                    (&shown[..], times[1]),
                    (&[false, true, false][..2 + usize::from(removed)], life[0].time as f32)
                );
            }
            ReadOutputs::MorphTargetWeights(_) => panic!("nothing morphs"),
        }
    }
    assert_eq!(moved, 40);
}

#[test]
fn a_single_frame_and_an_empty_world_are_valid_glb() {
    for (scene, nodes) in [(STREAM, 1), ("[world]", 0)] {
        let folder = Folder::with_scene(scene);
        folder.json("run scene.toml --steps 0 --backend cpu --out out.glb");
        let file = gltf::Gltf::open(folder.path("out.glb")).unwrap();
        assert_eq!((file.nodes().count(), file.animations().count()), (nodes, 0));
    }
}

#[test]
fn the_vtk_series_lists_every_frame() {
    let (folder, rows) = exported("a&b.pvd");
    let index = folder.text("a&b.pvd");
    assert_eq!((index.matches("<DataSet").count(), folder.names_in("a&b_frames").len()), (22, 22));
    for frame in frames(&rows) {
        let name = format!("bodies_{:08}.vtu", frame[0].step);
        assert!(
            index.contains(&format!(
                r#"timestep="{}" part="0" name="bodies" file="a&#38;b_frames/{name}""#,
                frame[0].time
            ))
        );
        let bytes = std::fs::read(folder.path("a&b_frames").join(name)).unwrap();
        let points =
            [b"\n_", &(24 * frame.len() as u64).to_le_bytes()[..], bytemuck::cast_slice(&columns(frame, 0..3))]
                .concat();
        assert!(bytes.windows(points.len()).any(|window| window == points));
    }
}

#[test]
fn a_series_replaces_an_earlier_one_but_never_other_files() {
    let (folder, _) = exported("out.pvd");
    folder.json("run scene.toml --steps 3 --backend cpu --out out.pvd");
    assert_eq!(folder.names_in("out_frames"), ["bodies_00000003.vtu", "surfaces_00000003.vtu"]);

    folder.write("out_frames/notes.txt", "mine");
    let output = folder.run(&format!("{RUN} --out out.pvd"));
    assert!(output.status.code() == Some(2) && stderr(&output).contains("out_frames"));
    assert_eq!(folder.names_in("out_frames").len(), 3);
    assert_eq!(folder.names_in(""), ["out.csv", "out.pvd", "out_frames", "scene.toml"]);
}
