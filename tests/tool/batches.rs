//! Batches of worlds, on the command line.

use crate::support::*;

const SCENE: &str = "[[body]]\nkind = 'static'\nshape = { type = 'plane' }\n\
    [[lattice]]\nshape = { type = 'sphere', radius = 0.4 }\ncounts = [2, 2, 1]\n";

#[test]
fn every_world_of_a_run_is_the_lone_one() {
    let folder = Folder::with_scene(SCENE);
    for backend in ["cpu", "gpu"] {
        let run = format!("run scene.toml --backend {backend} --steps 20 --every 10");
        let alone = folder.json(&format!("{run} --out alone.csv"));
        let batch = folder.json(&format!("{run} --out batch.csv --worlds 3"));
        assert_eq!((&batch["bodies"], &batch["worlds"]), (&15.into(), &3.into()));
        assert!(alone.get("worlds").is_none() && batch["overlap"]["max"] == alone["overlap"]["max"]);

        let text = folder.text("alone.csv");
        let lines: Vec<&str> = text.lines().collect();
        let mut wanted = vec![format!("{},world", lines[0])];
        for frame in lines[1..].chunks(5) {
            wanted.extend((0..3).flat_map(|world| frame.iter().map(move |line| format!("{line},{world}"))));
        }
        assert_eq!(folder.text("batch.csv").lines().collect::<Vec<_>>(), wanted);

        let timed = folder.json(&format!("bench scene.toml --backend {backend} --steps 20 --worlds 3"));
        assert_eq!((&timed["bodies"], &timed["state_hash"]), (&batch["bodies"], &batch["state_hash"]));
    }
}

#[test]
fn the_joints_table_and_the_gltf_file_have_every_world() {
    let folder = Folder::with_scene(&format!("{SCENE}[[joint]]\ntype = 'rod'\nb = 1\nanchor_a = [0, 5, 0]"));
    let run = "run scene.toml --backend cpu --steps 20 --every 10";
    folder.stdout(&format!("{run} --out alone.joints.csv --out alone.glb"));
    folder.stdout(&format!("{run} --out batch.joints.csv --out batch.glb --worlds 3"));
    let text = folder.text("alone.joints.csv");
    let (header, rows) = text.split_once('\n').unwrap();
    let rows = rows.lines().flat_map(|row| (0..3).map(move |world| format!("{row},{world}\n")));
    assert_eq!(folder.text("batch.joints.csv"), format!("{header},world\n{}", rows.collect::<String>()));

    let [alone, batch] = ["alone.glb", "batch.glb"].map(|name| gltf::Gltf::open(folder.path(name)).unwrap());
    let gist = |node: gltf::Node| node.transform().decomposed();
    let own: Vec<_> = alone.nodes().map(gist).collect();
    let worlds: Vec<_> = batch.default_scene().unwrap().nodes().collect();
    // Only the first has the plane.
    let children: Vec<Vec<_>> = worlds.iter().map(|world| world.children().map(gist).collect()).collect();
    assert_eq!(children, [&own[..], &own[1..], &own[1..]]);
    let places: Vec<_> = worlds.into_iter().map(|world| gist(world).0).collect();
    let spacing = places[1][0];
    assert!(spacing > 1.6 && places == [[0.0; 3], [spacing, 0.0, 0.0], [0.0, 0.0, spacing]], "{places:?}");
    let channels = |file: &gltf::Gltf| file.animations().next().unwrap().channels().count();
    assert_eq!(channels(&batch), 3 * channels(&alone));
}

#[test]
fn a_saved_batch_is_resumed_and_drawn_whole_or_by_one_world() {
    let folder = Folder::with_scene(SCENE);
    let hash = |line: &str| folder.json(&format!("run {line} --backend cpu"))["state_hash"].clone();
    hash("scene.toml --worlds 4 --steps 20 --save four.tumble --checkpoint-every 7");
    assert_eq!(hash("four.tumble --steps 10"), hash("scene.toml --worlds 4 --steps 30"));
    assert_eq!(hash("four.tumble --steps 10 --world 3"), hash("scene.toml --steps 30"));
    for (flag, bodies) in [("", 4 * 5), ("--world 3", 5)] {
        let drawn = folder.json(&format!("render four.tumble --steps 2 --out a.png --size 64x48 --backend cpu {flag}"));
        assert_eq!((&drawn["bodies"], &drawn["steps"]), (&bodies.into(), &22.into()));
    }
}

#[test]
fn a_saved_world_is_copied_with_its_overrides() {
    let spout = "[[emitter]]\nshape = { type = 'sphere', radius = 0.1 }\nrate = 600\ncount = 3\n\
                 min = [3, 0.2, 0]\nmax = [5, 0.2, 2]";
    let folder = Folder::with_scene(&format!("{SCENE}{spout}"));
    folder.stdout("run scene.toml --backend cpu --steps 20 --save one.tumble");
    for overrides in ["", "--set world.substeps=5 --set body.2.mass=9"] {
        let run = format!("run one.tumble --backend cpu --steps 10 {overrides}");
        let alone = folder.json(&run);
        assert_eq!(folder.json(&format!("{run} --worlds 3 --save three.tumble"))["bodies"], 3 * 8);
        let last = folder.json("run three.tumble --backend cpu --steps 0 --world 2");
        assert_eq!((&last["state_hash"], &last["steps"]), (&alone["state_hash"], &alone["steps"]));
    }
}

#[test]
fn a_batch_settles_when_a_lone_world_does() {
    let folder = Folder::with_scene(SCENE);
    let [alone, batch] = ["", "--worlds 2"]
        .map(|flag| folder.json(&format!("run stack --count 3 --backend cpu --until-settled {flag}")));
    assert_eq!((&batch["settled"], &batch["steps"]), (&true.into(), &alone["steps"]));
    assert_eq!(batch["static_forces"], alone["static_forces"]);
}

#[test]
fn what_cannot_be_batched_is_refused_and_a_failure_ends_the_run() {
    let folder = Folder::with_scene(SCENE);
    let ball = "shape = { type = 'sphere', radius = 0.1 }";
    folder.write("spout.toml", format!("[[emitter]]\n{ball}\nrate = 9\nmin = [0, 0, 0]\nmax = [1, 1, 1]"));
    folder.write("rocket.toml", format!("[[body]]\n{ball}\nmass = 1e-6\nforce = [1e15, 0, 0]"));
    folder.stdout("run scene.toml --backend cpu --steps 1 --save one.tumble");
    folder.stdout("run scene.toml --backend cpu --steps 1 --worlds 2 --save two.tumble");
    let cases = [
        ("run scene.toml --worlds 0", 2, "worlds is 0"),
        ("run two.tumble --worlds 3", 2, "is a batch of 2 worlds"),
        ("run two.tumble --set world.substeps=9", 2, "takes no overrides"),
        ("run two.tumble --world 2", 2, "the batch has 2"),
        ("run one.tumble --world 0", 2, "no batch"),
        ("run scene.toml --world 0", 2, "for the snapshot of a batch"),
        ("render one.tumble --out a.gif --spacing 3", 2, "--worlds N"),
        ("render two.tumble --out a.gif --spacing -3", 2, "spacing is -3"),
        ("run spout.toml --worlds 2", 2, "[[emitter]]"),
        ("run one.tumble --worlds 0", 2, "worlds is 0"),
        ("run rocket.toml --worlds 2 --steps 2 --out a.csv", 1, "body 0 of world 0 is no longer finite"),
        ("bench rocket.toml --worlds 2 --steps 2", 1, "body 0 of world 0 is no longer finite"),
    ];
    let before = folder.contents();
    for (line, code, words) in cases {
        let output = folder.run(&format!("{line} --backend cpu"));
        assert!(output.status.code() == Some(code) && stderr(&output).contains(words), "{line}: {}", stderr(&output));
    }
    assert_eq!(folder.contents(), before);
}
