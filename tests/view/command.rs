//! `tumble render`, and what the commands that draw do without a display or a driver.

use std::fs::File;
use std::io::BufReader;
use std::path::Path;
use std::process::{Command, Output};

use serde_json::Value;

fn tumble(folder: &Path, arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_tumble"));
    command.args(arguments.split(' ')).current_dir(folder).env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY");
    command
}

fn report(folder: &Path, arguments: &str) -> Value {
    let output = tumble(folder, arguments).arg("--json").output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    serde_json::from_slice(&output.stdout).unwrap()
}

fn assert_refused(output: Output, status: i32, words: &str) {
    let said = String::from_utf8_lossy(&output.stderr);
    assert!(
        output.status.code() == Some(status) && said.contains(words),
        "{}, without {words:?}: {said}",
        output.status
    );
}

/// The size and the RGB pixels.
fn read_png(path: &Path) -> ([u32; 2], Vec<[u8; 3]>) {
    let mut reader = png::Decoder::new(BufReader::new(File::open(path).unwrap())).read_info().unwrap();
    let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
    let frame = reader.next_frame(&mut bytes).unwrap();
    ([frame.width, frame.height], bytes.as_chunks().0.to_vec())
}

fn is_teal([red, green, blue]: [u8; 3]) -> bool {
    green.min(blue) > red.saturating_add(40) && green.abs_diff(blue) < 20
}

#[test]
fn a_sequence_follows_the_simulation_through_the_camera_asked_for() {
    let folder = tempfile::tempdir().unwrap();
    let camera = "--target 0,4.4,0 --distance 4 --yaw 0 --pitch 0 --fov 30";
    let report = report(
        folder.path(),
        &format!("render bounce --backend gpu --steps 50 --every 40 --size 61x41 --out f.png --no-lesson {camera}"),
    );
    assert_eq!(report["files"], serde_json::json!(["f-0000.png", "f-0001.png", "f-0002.png"]));
    let [(size, first), (_, last)] = ["f-0000.png", "f-0002.png"].map(|name| read_png(&folder.path().join(name)));
    assert_eq!(size, [61, 41]);
    // The middle ball is yellow, and falls out of the picture.
    let is_yellow = |[red, _, blue]: [u8; 3]| red > blue.saturating_add(60);
    assert!(is_yellow(first[20 * 61 + 30]) && !last.into_iter().any(is_yellow));
}

#[test]
fn a_film_of_a_batch_shows_each_world_moving() {
    let folder = tempfile::tempdir().unwrap();
    let scene = "[[body]]\nkind = 'static'\nshape = { type = 'plane' }\n\
                 [[body]]\nshape = { type = 'box', size = [1, 1, 1] }\nposition = [0, 0.5, 0]\nvelocity = [4, 0, 0]";
    std::fs::write(folder.path().join("slide.toml"), scene).unwrap();
    for backend in ["cpu", "gpu"] {
        let line = "render slide.toml --worlds 2 --steps 50 --every 50 --size 120x60 --yaw 0 --out f.png --ids ids.png";
        let report = report(folder.path(), &format!("{line} --backend {backend}"));
        // The cube slides 4²/(2 × 0.5 × 9.81) = 1.63 m, and the cells have room for that.
        assert!(report["worlds"] == 2 && (report["spacing"].as_f64().unwrap() - 1.3 * 2.63).abs() < 0.1, "{report}");
        let [first, last] = ["ids-0000.png", "ids-0001.png"].map(|name| {
            let ids = read_png(&folder.path().join(name)).1;
            let has_cube = |x: usize| ids.iter().skip(x).step_by(120).any(|id| *id == [0, 0, 2]);
            (0..120).filter(|&x| has_cube(x) && (x == 0 || !has_cube(x - 1))).collect::<Vec<_>>()
        });
        assert!(
            first.len() == 2 && last.len() == 2 && (0..2).all(|cube| last[cube] > first[cube] + 15),
            "{first:?} {last:?}"
        );
    }
}

#[test]
fn a_gif_of_the_cpu_backend_plays_in_real_time() {
    let folder = tempfile::tempdir().unwrap();
    report(folder.path(), "render bounce --backend cpu --steps 58 --size 96x64 --out film.gif --no-lesson");
    let mut options = gif::DecodeOptions::new();
    options.set_color_output(gif::ColorOutput::RGBA);
    let decoder = options.read_info(File::open(folder.path().join("film.gif")).unwrap()).unwrap();
    let frames: Vec<_> = decoder.into_iter().map(Result::unwrap).collect();
    assert_eq!((frames.len(), frames.iter().map(|frame| frame.delay).sum::<u16>()), (30, 100));
    let top_row = |frame: &gif::Frame| {
        frame.buffer.chunks(4).position(|pixel| is_teal([pixel[0], pixel[1], pixel[2]])).unwrap() / 96
    };
    assert!(top_row(&frames[29]) > top_row(&frames[0]) + 20, "the teal ball did not fall");
}

#[cfg(feature = "viewer")]
#[test]
fn a_picture_carries_its_legend() {
    let folder = tempfile::tempdir().unwrap();
    let report = report(folder.path(), "render ice --backend cpu --colour sleep --size 300x200 --out ice.png");
    let asleep: [u8; 3] = serde_json::from_value(report["legend"]["entries"][1][0].clone()).unwrap();
    let swatch = read_png(&folder.path().join("ice.png")).1.into_iter().filter(|pixel| *pixel == asleep).count();
    assert!((100..=196).contains(&swatch), "{swatch} pixels have the colour of sleep, and its swatch is 14 square");
    self::report(folder.path(), "render ice --backend cpu --colour sleep --size 300x200 --out ice.png --no-legend");
    assert!(!read_png(&folder.path().join("ice.png")).1.contains(&asleep));
}

/// A metre cube that is thrown along x, on a plane at z = 0.
const THROW: &str = "[world]\ngravity = [0, 0, -9.81]\n\
    [[body]]\nkind = 'static'\nshape = { type = 'plane' }\nrotation = [0.70710678, 0, 0, 0.70710678]\n\
    [[body]]\nshape = { type = 'box', size = [1, 1, 1] }\nposition = [0, 0, 0.5]\nvelocity = [20, 0, 10]\n";

/// The values of a `.npy` file, whose header is 128 bytes long.
fn read_npy<const BYTES: usize>(path: &Path) -> Vec<[u8; BYTES]> {
    std::fs::read(path).unwrap()[128..].as_chunks().0.to_vec()
}

#[test]
fn depth_and_id_images_give_the_body_and_its_distance_at_each_pixel() {
    let folder = tempfile::tempdir().unwrap();
    let file = |name: &str| folder.path().join(name);
    std::fs::write(file("throw.toml"), THROW).unwrap();
    let render =
        "render throw.toml --backend cpu --size 61x41 --out f.png --target 0,0,1 --distance 4 --yaw 0 --pitch 0";
    let report = report(folder.path(), &format!("{render} --depth d.npy --ids i.png"));
    assert_eq!(report["camera"]["up"], serde_json::json!([0.0, 0.0, 1.0]));
    let depths: Vec<_> = read_npy(&file("d.npy")).into_iter().map(f32::from_le_bytes).collect();
    let ids = read_png(&file("i.png")).1;
    // The sky; the cube's face, off the camera's axis; and the plane, 1 m below the eye and 20 pixels below the axis.
    let to_plane = report["camera"]["focal_length"].as_f64().unwrap() as f32 / 20.0;
    assert_eq!((ids[0], depths[0]), ([0, 0, 0], f32::INFINITY));
    for (pixel, id, depth) in [(32 * 61 + 36, 2, 3.5), (40 * 61, 1, to_plane)] {
        assert!(ids[pixel] == [0, 0, id] && (depths[pixel] - depth).abs() < 2e-3, "{:?}", (ids[pixel], depths[pixel]));
    }

    self::report(folder.path(), &format!("{render} --depth d.pfm --ids i.npy"));
    assert!(read_npy(&file("i.npy")).into_iter().map(u64::from_le_bytes).eq(ids.iter().map(|id| u64::from(id[2]))));
    let upside_down = depths.chunks(61).rev().flatten().flat_map(|depth| depth.to_le_bytes());
    assert!(
        std::fs::read(file("d.pfm")).unwrap().into_iter().eq(b"Pf\n61 41\n-1.0\n".iter().copied().chain(upside_down))
    );
}

#[test]
fn the_camera_shows_the_step_of_a_still_and_every_step_of_a_film() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("throw.toml"), THROW).unwrap();
    let render = "render throw.toml --backend cpu --size 160x90 --steps 100 --out f.png --ids i.png";
    report(folder.path(), render);
    report(folder.path(), &format!("{render} --every 50"));
    let cube_pixels = |name| read_png(&folder.path().join(name)).1.into_iter().filter(|id| id[2] == 2).count();
    let seen = ["i.png", "i-0000.png", "i-0001.png", "i-0002.png"].map(cube_pixels);
    assert!(seen.iter().all(|pixels| *pixels >= 6) && seen[0] > seen[3], "the cube covers {seen:?} pixels");
}

#[cfg(feature = "viewer")]
#[test]
fn a_lesson_is_drawn_with_its_marks_and_table_unless_they_are_left_out() {
    let folder = tempfile::tempdir().unwrap();
    let draw = |options: &str| {
        let report = report(folder.path(), &format!("render stack --steps 300 --size 640x360 --out f.png {options}"));
        let pixels = read_png(&folder.path().join("f.png")).1;
        // The textbook's red, and the ground of the table.
        let shown = [([196, 16, 52], 50), ([30, 33, 39], 5000)];
        (report, shown.map(|(colour, least)| pixels.iter().filter(|pixel| **pixel == colour).count() > least))
    };
    let (report, shown) = draw("--backend gpu");
    let bottom = &report["lesson"]["rows"][2];
    assert_eq!((shown, &bottom["letter"]), ([true, true], &Value::from("C")));
    assert!((bottom["measured"].as_f64().unwrap() - 98_100.0).abs() < 50.0, "{bottom}");
    assert_eq!(draw("--backend cpu --no-legend").1, [true, false]);
    let (report, shown) = draw("--backend cpu --no-lesson");
    assert_eq!((shown, report.get("lesson")), ([false, false], None));
}

#[test]
fn the_grid_can_be_left_out() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("throw.toml"), THROW).unwrap();
    let contrast = |option: &str| {
        let camera = "--target 50,50,0 --distance 10 --pitch 90";
        report(folder.path(), &format!("render throw.toml --backend cpu --size 99x99 --out f.png {camera}{option}"));
        let greens = read_png(&folder.path().join("f.png")).1.into_iter().map(|pixel| pixel[1]);
        greens.clone().max().unwrap() - greens.min().unwrap()
    };
    assert!(contrast("") > 8 && contrast(" --no-grid") <= 2);
}

#[test]
fn bad_arguments_are_refused_and_leave_an_existing_picture_alone() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("old.png"), "old").unwrap();
    let cases = [
        ("--out old.png --size 0x10", "from 1 to"),
        ("--out old.png --size 60000x60000", "at most"),
        ("--out old.png --size big", "1280x720"),
        ("--out old.png --target 1,2", "three numbers"),
        ("--out old.png --target 1,2,nan", "target"),
        ("--out old.png --distance -1", "distance"),
        ("--out old.png --fov 180", "degrees"),
        ("--out old.png --depth depth.png", ".npy or .pfm"),
        ("--out old.png --ids ids.gif", ".png or .npy"),
        ("--out old.png --ids ./old.png", "two images"),
        ("--out old.png --ids missing/ids.png --steps 100000000", "cannot be written"),
        ("--out old.jpg", ".png or .gif"),
        ("--out missing/old.png --steps 100000000", "cannot be written"),
    ];
    for (arguments, words) in cases {
        assert_refused(
            tumble(folder.path(), &format!("render bounce --backend cpu {arguments}")).output().unwrap(),
            2,
            words,
        );
    }
    assert_eq!(std::fs::read(folder.path().join("old.png")).unwrap(), b"old");
    assert_eq!(folder.path().read_dir().unwrap().count(), 1);
}

#[test]
fn bench_times_drawing_as_a_stage() {
    let report = report(Path::new("."), "bench bounce --backend gpu --steps 2 --render --size 64x64");
    let drawing = report["stages_ms"]["draw"].as_f64().unwrap();
    assert!(drawing > 0.0 && drawing < report["ms_per_step"].as_f64().unwrap(), "{report}");
}

#[cfg(target_os = "linux")]
#[test]
fn without_a_driver_render_says_how_to_get_one() {
    let folder = tempfile::tempdir().unwrap();
    let mut command = tumble(folder.path(), "render bounce --out f.png");
    let nowhere = folder.path().join("none.json");
    command.env("VK_DRIVER_FILES", &nowhere).env("VK_ICD_FILENAMES", &nowhere);
    for advice in ["mesa-vulkan-drivers", "NVIDIA_DRIVER_CAPABILITIES"] {
        assert_refused(command.output().unwrap(), 1, advice);
    }
}

#[cfg(all(feature = "viewer", target_os = "linux"))]
#[test]
fn without_a_display_view_points_to_render() {
    assert_refused(tumble(Path::new("."), "view bounce").output().unwrap(), 1, "tumble render");
}
