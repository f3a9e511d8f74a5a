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

        assert_eq!(folder.text("batch.csv").lines().collect::<Vec<_>>(), for_each_world(&folder.text("alone.csv"), 3));

        let timed = folder.json(&format!("bench scene.toml --backend {backend} --steps 20 --worlds 3"));
        assert_eq!((&timed["bodies"], &timed["state_hash"]), (&batch["bodies"], &batch["state_hash"]));
    }
}

/// Every table that acts while a scene runs, and a joint that breaks.
const BUSY: &str = "[[body]]\nname = 'floor'\nkind = 'static'\nshape = { type = 'plane' }\n\
    [[body]]\nname = 'ram'\nkind = 'kinematic'\nshape = { type = 'sphere', radius = 0.4 }\n\
    keyframes = [{ time = 0, position = [-1, 0.4, 0] }, { time = 0.3, position = [0, 0.4, 0] }]\n\
    [[body]]\nname = 'lamp'\nshape = { type = 'sphere', radius = 0.4 }\nposition = [3, 1, 0]\n\
    [[joint]]\ntype = 'ball'\nb = 'lamp'\nbreak_force = 5000\n\
    [[event]]\ntime = 0.1\nbody = 'lamp'\nmass = 900\n\
    [[emitter]]\nshape = { type = 'sphere', radius = 0.2 }\nrate = 60\ncount = 14\n\
    min = [-1, 0.7, -1]\nmax = [1, 1, 1]\n\
    [[region]]\nmin = [0.3, -1, -9]\nmax = [2, 0.7, 9]\n\
    [[measure]]\nbody = 'floor'\n[[measure]]\nname = 'air'\nmin = [-2, 0.4, -2]\nmax = [2, 0.6, 2]\n";

/// The lone run's table, with each step's rows once for each world.
fn for_each_world(table: &str, worlds: usize) -> Vec<String> {
    let lines: Vec<&str> = table.lines().collect();
    let mut wanted = vec![format!("{},world", lines[0])];
    for step in lines[1..].chunk_by(|a, b| a.split(',').next() == b.split(',').next()) {
        wanted.extend((0..worlds).flat_map(|world| step.iter().map(move |line| format!("{line},{world}"))));
    }
    wanted
}

#[test]
fn a_scene_that_acts_is_run_measured_and_resumed_in_every_world() {
    let folder = Folder::with_scene(BUSY);
    for backend in ["cpu", "gpu"] {
        let run = |line: &str| folder.json(&format!("run {line} --backend {backend}"));
        let options = "scene.toml --steps 40 --every 10 --measure-every 7";
        let alone = run(&format!("{options} --out alone.csv --measure alone-rows.csv"));
        let batch = run(&format!("{options} --out batch.csv --measure batch-rows.csv --worlds 2"));
        for (alone, batch) in [("alone.csv", "batch.csv"), ("alone-rows.csv", "batch-rows.csv")] {
            assert_eq!(folder.text(batch).lines().collect::<Vec<_>>(), for_each_world(&folder.text(alone), 2));
        }
        for key in ["bodies", "awake", "emitted", "removed"] {
            assert!(alone[key] != 0 && batch[key] == 2 * alone[key].as_u64().unwrap(), "{key}");
        }
        ["measured", "static_forces", "settings"].into_iter().for_each(|key| assert_eq!(batch[key], alone[key]));
        assert_eq!((&batch["joints"], &batch["broken"][1]["world"]), (&0.into(), &1.into()));
        assert!(batch["broken"][1]["step"] == alone["broken"][0]["step"] && alone["broken"][0]["step"] == 7);

        run("scene.toml --steps 11 --worlds 2 --save two.tumble");
        assert_eq!(run("two.tumble --steps 29")["state_hash"], batch["state_hash"]);
        let chosen = run("two.tumble --steps 29 --world 1");
        ["state_hash", "measured", "emitted", "broken"].into_iter().for_each(|key| assert_eq!(chosen[key], alone[key]));
        let drawn = folder.json(&format!("render two.tumble --steps 29 --out a.gif --size 64x48 --backend {backend}"));
        assert_eq!(drawn["bodies"], batch["bodies"]);
    }
}

#[test]
fn files_that_follow_bodies_by_id_refuse_a_world_whose_reset_brings_ids_back() {
    let folder = Folder::with_scene(BUSY);
    let scene = tumble::scene::Scene::from_toml(BUSY).unwrap();
    for (name, is_refused) in [("a.csv", false), ("a.npz", true), ("a.glb", true)] {
        let mut batch = scene.batch(tumble::World::builder().backend(tumble::Backend::Cpu), 2).unwrap();
        let mut exports = tumble::export::Exports::create([folder.path(name)]).unwrap();
        batch.step().and_then(|()| exports.add_batch_frame(&mut batch)).unwrap();
        batch.reset(1).and_then(|()| batch.step()).unwrap();
        let error = exports.add_batch_frame(&mut batch).err().map(|error| error.to_string());
        assert_eq!(error.is_some_and(|text| text.contains("world 1 has been reset")), is_refused, "{name}");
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

    folder.write("late.toml", format!("{SCENE}[[event]]\ntime = 4\nbody = 1\nremove = true"));
    let [alone, batch] =
        ["", "--worlds 2"].map(|flag| folder.json(&format!("run late.toml --backend cpu --until-settled {flag}")));
    assert!(batch["steps"] == alone["steps"] && batch["bodies"] == 2 * 4);
}

#[test]
fn what_cannot_be_batched_is_refused_and_a_failure_ends_the_run() {
    let folder = Folder::with_scene(SCENE);
    let ball = "shape = { type = 'sphere', radius = 0.1 }";
    folder.write("scales.toml", format!("{SCENE}[[measure]]\nname = 'floor'\nbody = 0"));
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
        ("run scene.toml --worlds 2 --measure a.csv", 2, "measures nothing"),
        ("run scales.toml --worlds 2 --measure a.svg", 2, "can plot only one world"),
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
