//! The real window, under Xvfb, worked with the mouse and keyboard through xdotool.

use std::io::{BufRead, BufReader};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use tumble::scene::Scene;
use tumble::{Backend, World};

const MISSING: &str = "the window tests need Xvfb and xdotool. On Debian: \
    apt install xvfb xdotool libxkbcommon-x11-0 libxcursor1 libxi6 libx11-xcb1";
const PATIENCE: Duration = Duration::from_secs(120);

/// Places in a window of 900 × 500, where the picture lies between two panels of equal width.
const PICTURE_CENTRE: [u32; 2] = [450, 250];
const RESTITUTION_FIELD: [u32; 2] = [752, 115];
/// In the table of the lesson `bounce`.
const LAST_BALLS_ROW: [u32; 2] = [60, 337];

/// A ball whose underside is 1 m above the ground.
const BALL: &str = r#"
[[body]]
kind = "static"
shape = { type = "plane" }

[[body]]
name = "ball"
shape = { type = "sphere", radius = 0.5 }
position = [0, 1.5, 0]
"#;

/// Ends a process when the test does.
struct Process(Child);

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

struct Viewer {
    viewer: Process,
    _server: Process,
    folder: tempfile::TempDir,
    display: String,
    window: String,
}

impl Viewer {
    /// Opens `BALL`, paused, with the ball in the middle of the picture.
    fn open(scale: &str) -> Self {
        let options = "--backend gpu --size 900x500 --target 0,1.5,0 --distance 9 --yaw 0 --pitch 0";
        Self::start(&format!("drop.toml {options}"), "1400x800", scale)
    }

    /// Opens a scene, paused, in a folder that has `BALL` as `drop.toml`.
    fn start(arguments: &str, screen: &str, scale: &str) -> Self {
        let mut server = Command::new("Xvfb");
        server.args(["-displayfd", "1", "-screen", "0", &format!("{screen}x24"), "-nolisten", "tcp", "-noreset"]);
        let mut server = Process(server.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().expect(MISSING));
        let number = BufReader::new(server.0.stdout.take().unwrap()).lines().next().expect("Xvfb did not start");
        let display = format!(":{}", number.unwrap());

        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("drop.toml"), BALL).unwrap();
        let mut viewer = Command::new(env!("CARGO_BIN_EXE_tumble"));
        viewer.args(["view", "--paused"]).args(arguments.split(' '));
        viewer
            .current_dir(&folder)
            .env("DISPLAY", &display)
            .env_remove("WAYLAND_DISPLAY")
            .env("WINIT_X11_SCALE_FACTOR", scale);
        let mut opened =
            Self { viewer: Process(viewer.spawn().unwrap()), _server: server, folder, display, window: String::new() };
        opened.window = opened.until("the window opens", |opened| {
            opened.xdotool("search --name paused.*Tumble").lines().next().map(str::to_owned)
        });
        opened.xdotool(&format!("windowfocus {}", opened.window));
        opened
    }

    fn xdotool(&self, arguments: &str) -> String {
        let output = Command::new("xdotool").args(arguments.split(' ')).env("DISPLAY", &self.display).output();
        String::from_utf8_lossy(&output.expect(MISSING).stdout).into_owned()
    }

    fn point_at(&self, [x, y]: [u32; 2]) {
        self.xdotool(&format!("mousemove --window {} {x} {y}", self.window));
    }

    fn click(&self, place: [u32; 2]) {
        self.point_at(place);
        self.xdotool("click 1");
    }

    fn until<T>(&mut self, what: &str, mut found: impl FnMut(&mut Self) -> Option<T>) -> T {
        let start = Instant::now();
        loop {
            assert_eq!(
                self.viewer.0.try_wait().unwrap(),
                None,
                "the viewer ended before {what}. If it found no display: {MISSING}"
            );
            if let Some(value) = found(self) {
                return value;
            }
            assert!(start.elapsed() < PATIENCE, "gave up waiting until {what}");
            std::thread::sleep(Duration::from_millis(50));
        }
    }

    fn until_title(&mut self, expected: &str) {
        self.until(&format!("the title is {expected:?}"), |this| {
            (this.xdotool(&format!("getwindowname {}", this.window)).trim() == expected).then_some(())
        });
    }

    /// Presses a key that saves a file, and takes the file's contents.
    fn save(&mut self, key: &str, name: &str) -> Vec<u8> {
        let path: PathBuf = self.folder.path().join(name);
        self.xdotool(&format!("key {key}"));
        let contents = self.until(&format!("{name} is saved"), |_| std::fs::read(&path).ok());
        std::fs::remove_file(path).unwrap();
        contents
    }

    /// The (time, value) points of a plot's line, once it has reached this time.
    fn plot_until(&mut self, line: &str, time: f64) -> Vec<(f64, f64)> {
        self.until(&format!("{line:?} is plotted up to {time} s"), |this| {
            let table = this.save("l", "drop-plots-1.csv");
            let rows = csv::Reader::from_reader(&table[..]).into_records().map(Result::unwrap);
            let points: Vec<(f64, f64)> = rows
                .filter(|row| row[1] == *line)
                .map(|row| (row[2].parse().unwrap(), row[3].parse().unwrap()))
                .collect();
            (points.last()?.0 >= time).then_some(points)
        })
    }

    /// Lets the selected ball fall, and gives the height of its first bounce. It lands after 0.45 s.
    fn rebound(&mut self) -> f64 {
        self.xdotool("key space");
        let heights = self.plot_until("height, m", 1.0);
        self.xdotool("key space");
        heights.into_iter().filter(|(time, _)| *time > 0.5).map(|(_, height)| height - 0.5).fold(f64::MIN, f64::max)
    }

    fn select_ball(&mut self) {
        self.click(PICTURE_CENTRE);
        self.until_title("drop: ball (paused) - Tumble");
    }

    fn screenshot_size(&mut self) -> [u32; 2] {
        self.screenshot_size_of("drop")
    }

    fn screenshot_size_of(&mut self, scene: &str) -> [u32; 2] {
        let picture = self.save("p", &format!("{scene}-1.png"));
        [16, 20].map(|at| u32::from_be_bytes(picture[at..at + 4].try_into().unwrap()))
    }

    /// Returns once the input so far has been through a frame.
    fn catch_up(&mut self) {
        self.save("l", "drop-plots-1.csv");
    }
}

#[test]
fn a_restitution_typed_into_the_panel_changes_the_bounce() {
    let mut viewer = Viewer::open("1");
    viewer.select_ball();
    let dead = viewer.rebound();
    assert!(dead.abs() < 0.02, "with no restitution it rebounded {dead} m");

    viewer.xdotool("key r");
    viewer.catch_up();
    viewer.click(RESTITUTION_FIELD);
    // Keys go to the field now, so nothing can be saved to show that it is ready.
    viewer.until_title("drop: ball (paused, typing) - Tumble");
    viewer.xdotool("key ctrl+a 0 period 8 Return");
    viewer.until_title("drop: ball (paused) - Tumble");
    let lively = viewer.rebound();
    assert!((lively - 0.64).abs() < 0.03, "with a restitution of 0.8 it rebounded {lively} m");

    let saved = String::from_utf8(viewer.save("s", "drop-edited-1.toml")).unwrap();
    assert!(saved.contains("restitution = 0.8"), "{saved}");
}

#[test]
fn a_dragged_body_follows_the_pointer_and_its_cpu_twin_does_too() {
    let mut viewer = Viewer::open("1");
    viewer.xdotool("key g");
    viewer.point_at(PICTURE_CENTRE);
    viewer.xdotool("mousedown 1");
    viewer.catch_up();
    viewer.point_at([450, 100]);
    viewer.until_title("drop: ball (paused) - Tumble");
    viewer.xdotool("key space");
    // The picture is 5.4 m high at the ball's near side, so 150 of its 500 pixels are 1.6 m.
    let (_, height) = *viewer.plot_until("height, m", 1.5).last().unwrap();
    assert!((height - 3.1).abs() < 0.05, "the ball hangs at {height} m");
    let apart = viewer.plot_until("largest", 1.5).into_iter().map(|(_, distance)| distance).fold(0.0, f64::max);
    assert!(apart < 1e-3, "the twins are {apart} m apart");

    viewer.xdotool("mouseup 1 key t d");
    viewer.until("a ball and 27 boxes have joined the 2 bodies", |viewer| {
        let scene = String::from_utf8(viewer.save("shift+s", "drop-now-1.toml")).unwrap();
        (scene.matches("[[body]]").count() == 30).then_some(())
    });
}

#[test]
fn the_window_survives_resizing_rescaling_hiding_and_a_broken_scene_file() {
    let mut viewer = Viewer::open("1.5");
    assert_eq!(viewer.screenshot_size(), [480, 750]);
    let window = viewer.window.clone();
    for change in
        ["windowsize WINDOW 1 1", "windowunmap WINDOW", "windowmap --sync WINDOW", "windowsize WINDOW 1070 300"]
    {
        viewer.xdotool(&change.replace("WINDOW", &window));
        std::thread::sleep(Duration::from_millis(300));
    }
    viewer.xdotool(&format!("windowfocus {window}"));
    // That is too narrow for two panels, so there is one.
    viewer.until("the picture has its new size", |viewer| (viewer.screenshot_size() == [635, 300]).then_some(()));
    // A change of scale: the panel shrinks to 0.9 of its 435 pixels.
    viewer.xdotool("key ctrl+minus");
    viewer.until("the panel has shrunk", |viewer| (viewer.screenshot_size()[0].abs_diff(678) <= 1).then_some(()));

    let file = viewer.folder.path().join("drop.toml");
    std::fs::write(&file, BALL.replace("radius", "radios")).unwrap();
    viewer.until_title("drop (paused, error) - Tumble");
    viewer.click([730, 150]);
    viewer.until_title("drop: ball (paused, error) - Tumble");
    std::fs::write(&file, BALL.replace("\"ball\"", "\"orb\"")).unwrap();
    viewer.until_title("drop (paused) - Tumble");
    viewer.click([730, 150]);
    viewer.until_title("drop: orb (paused) - Tumble");
}

#[test]
fn a_lesson_fits_a_small_screen_and_gives_way_to_a_file() {
    let mut viewer = Viewer::start("bounce --backend cpu", "1366x768", "1");
    assert_eq!(viewer.screenshot_size_of("bounce"), [1340 - 2 * 290, 680]);
    viewer.click(LAST_BALLS_ROW);
    viewer.until_title("bounce: E: e = 0.9 (paused) - Tumble");
    viewer.xdotool("key period period");
    viewer.click([RESTITUTION_FIELD[0] + 1340 - 900, RESTITUTION_FIELD[1]]);
    viewer.until_title("bounce: E: e = 0.9 (paused, typing) - Tumble");
    viewer.xdotool("key ctrl+a 0 period 2 Return");
    viewer.until_title("bounce: E: e = 0.2 (paused) - Tumble");
    let plots = String::from_utf8(viewer.save("l", "bounce-plots-1.csv")).unwrap();
    assert_eq!(plots.matches(",E,").count(), 1, "the edit did not start the lesson again: {plots}");

    viewer.xdotool("key o");
    viewer.until_title("bounce: E: e = 0.2 (paused, typing) - Tumble");
    viewer.xdotool("type drop.toml");
    viewer.xdotool("key Return");
    viewer.until_title("drop (paused) - Tumble");
}

#[test]
fn a_saved_batch_goes_on_in_the_window() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("three.tumble");
    let mut batch = Scene::from_toml(BALL).unwrap().batch(World::builder().backend(Backend::Cpu), 3).unwrap();
    batch.snapshot().unwrap().save(&path).unwrap();

    let mut viewer = Viewer::start(&format!("{} --backend cpu --size 900x500", path.display()), "1400x800", "1");
    let first = viewer.save("p", "three-1.png");
    viewer.xdotool(&format!("key{}", " period".repeat(12)));
    assert!(viewer.save("p", "three-1.png") != first);
}

#[test]
fn a_grid_of_worlds_moves_and_is_reset() {
    let mut viewer = Viewer::start("drop.toml --worlds 4 --backend gpu --size 900x500", "1400x800", "1");
    let first = viewer.save("p", "drop-1.png");
    // None of these is for a batch, and none may harm it.
    viewer.click(PICTURE_CENTRE);
    viewer.xdotool("key t d n g s");
    assert!(viewer.save("p", "drop-1.png") == first && !viewer.folder.path().join("drop-edited-1.toml").exists());
    viewer.xdotool(&format!("key{}", " period".repeat(12)));
    assert!(viewer.save("p", "drop-1.png") != first);
    viewer.xdotool("key r");
    assert!(viewer.save("p", "drop-1.png") == first);
    viewer.until_title("drop (paused) - Tumble");
}
