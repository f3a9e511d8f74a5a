//! Each lesson against its textbook, as it is and after the edits that a class would try.

use egui::{Pos2, Rect, vec2};
use glam::DVec3;

use super::super::edit::Edit;
use super::*;
use crate::front_end::input::Device;
use crate::{Backend, Mass};

/// The lesson and its scene, if these overrides leave it one.
fn open(name: &str, overrides: &[&str]) -> Option<(&'static dyn Topic, Scene)> {
    let options = SceneOptions { set: overrides.iter().map(|text| text.to_string()).collect(), ..Default::default() };
    let mut source = options.open(Path::new(name), &Device { gpu: None }).ok().unwrap();
    Some((topic_of(Path::new(name), &options, &mut source)?, source.scene()?.clone()))
}

fn run((topic, mut scene): (&'static dyn Topic, Scene), steps: u32, mut after_step: impl FnMut(&Lesson)) -> Lesson {
    let mut lesson = Lesson::new(topic, &mut scene);
    let mut simulation = Source::from(scene).start(World::builder().backend(Backend::Cpu)).unwrap();
    for _ in 0..=steps {
        let mut slide = Slide { lesson: &mut lesson, follows: [true; 2], with_table: false };
        crate::run::Overlay::observe(&mut slide, simulation.world_mut()).unwrap();
        after_step(&lesson);
        simulation.step().unwrap();
    }
    lesson
}

/// Returns how many of the textbook's values there were to check.
fn assert_textbook_is_met(sheet: &Sheet, tolerance: f64, context: &str) -> usize {
    let predicted = sheet.rows.iter().filter_map(|row| Some((row, row.textbook?)));
    let check = |(row, textbook): &(&sheet::Row, f64)| {
        let is_close = |measured: f64| (measured - textbook).abs() <= tolerance * textbook.max(1.0);
        assert!(row.is_final && row.measured.is_some_and(is_close), "{context}: {row:?}");
    };
    predicted.inspect(check).count()
}

#[test]
fn every_lesson_measures_what_its_textbook_says_at_any_setting_of_its_control() {
    let cases = [
        ("bounce", 240, 0.005, [0.5, 4.0, 20.0]),
        ("stack", 600, 0.001, [1.0, 2.0, 10.0]),
        ("plough", 150, 0.001, [1.0, 100.0, 10_000.0]),
        ("ice", 660, 0.005, [0.05, 0.1, 0.8]),
    ];
    for (name, steps, tolerance, values) in cases {
        for value in values {
            let (topic, mut scene) = open(name, &[]).unwrap();
            topic.vary(&mut scene, value);
            assert!(topic.control(&scene).values.iter().all(|shown| (shown - value).abs() < 1e-9), "{name}");
            let sheet = run((topic, scene), steps, |_| {}).sheet();
            assert!(assert_textbook_is_met(&sheet, tolerance, &format!("{name} at {value}")) >= 2);
            assert_eq!(sheet.caveats, [""; 0]);
        }
    }
}

#[test]
fn the_stack_reads_its_true_weight() {
    let sheet = run(open("stack", &[]).unwrap(), 300, |_| {}).sheet();
    assert_eq!(sheet.rows[2].cells(), ["98.10 kN", "98.10 kN"]);
    let asleep = run(open("stack", &["sleeping=true"]).unwrap(), 300, |_| {}).sheet();
    assert!(asleep.caveats.concat().contains("Sleep has frozen"), "the override was ignored");
}

#[test]
fn after_an_edit_the_textbook_is_either_met_or_left_out_with_a_reason() {
    // Each with the number of textbook values that still hold, and a word of the caveat.
    let cases = [
        ("bounce", "world.gravity=[0, -3.7, 0]", 5, ""),
        ("bounce", "body.ground.restitution=0.6", 5, "larger"),
        ("bounce", "body.2.linear_damping=1", 4, "damping"),
        ("bounce", "world.gravity=[0, 0, 0]", 0, "never bounce"),
        ("stack", "body.10.mass=3000", 4, ""),
        ("stack", "world.gravity=[0, 1, 0]", 0, "upwards"),
        ("plough", "body.ground.friction=0.18", 0, "μ = 0.3,"),
        ("plough", "body.plough.linear_damping=0.1", 0, "Damping"),
        ("ice", "body.ground.friction=0.4", 4, ""),
        ("ice", "body.1.friction=0", 3, "never stops"),
        ("ice", "body.1.friction=20", 3, "tips"),
        ("ice", "body.ground.rolling_resistance=0.05", 3, "Rolling"),
        ("ice", "body.*.angular_damping=1", 3, "damping"),
    ];
    for (name, edit, holding, word) in cases {
        let sheet = run(open(name, &[edit]).unwrap(), if name == "plough" { 1 } else { 600 }, |_| {}).sheet();
        assert_eq!(assert_textbook_is_met(&sheet, 0.005, edit), holding, "{edit}");
        assert!(
            sheet.caveats.len() == usize::from(!word.is_empty()) && sheet.caveats.concat().contains(word),
            "{edit}"
        );
    }
}

#[test]
fn friction_for_all_bodies_leaves_the_ground_frictionless() {
    let (topic, mut scene) = open("plough", &[]).unwrap();
    Edit::Property(None, Property::Friction, 1.0).keep_in(&mut scene);
    assert_eq!([0, 1].map(|id| scene.bodies[id].material.friction), [0.0, 1.0]);
    assert_eq!(assert_textbook_is_met(&run((topic, scene), 120, |_| {}).sheet(), 0.001, "plough"), 2);
}

#[test]
fn names_and_controls_follow_edits_and_a_control_keeps_them() {
    let (topic, mut scene) = open("ice", &["body.1.mass=7", "body.1.friction=0.9", "world.gravity=[0,-2,0]"]).unwrap();
    assert_eq!(Lesson::new(topic, &mut scene).sheet().name_of(1).unwrap(), "A: 7 kg, μ 0.3");
    assert_eq!(super::super::units::span(topic.control(&scene).values), "0.1 to 0.3");
    topic.vary(&mut scene, 0.2);
    let cube = &scene.bodies[1];
    assert_eq!((&*cube.name, cube.mass, scene.settings.gravity.y), ("7 kg", Mass::Total(7.0), -2.0));
}

#[test]
fn interference_or_an_override_that_no_formula_covers_ends_the_textbook() {
    for edit in ["body.1.velocity=[0, 3, 0]", "world.gravity=[1, -9.81, 0]", "body.2.kind='static'"] {
        assert!(open("bounce", &[edit]).is_none(), "{edit}");
    }
    let mut lesson = run(open("bounce", &[]).unwrap(), 0, |_| {});
    lesson.disturb();
    assert!(lesson.sheet().rows.iter().all(|row| row.textbook.is_none()) && lesson.sheet().caveats.len() == 1);
    let drawing = lesson.drawing(&lesson.camera(), 680.0);
    assert!(drawing.lines.iter().all(|line| line.colour != drawing::TEXTBOOK));
}

#[test]
fn every_row_has_its_letter_in_view_throughout() {
    let picture = Rect::from_min_size(Pos2::ZERO, vec2(740.0, 680.0));
    for (topic, steps) in TOPICS.into_iter().zip([300, 60, 420, 300]) {
        run(open(topic.name(), &[]).unwrap(), steps, |lesson| {
            let camera = lesson.stage().framed_by(lesson.camera(), picture, picture.size());
            let in_view = |point: DVec3| {
                camera.pixel_of(point, [740, 680]).is_some_and(|[x, y]| picture.contains(Pos2::new(x as f32, y as f32)))
            };
            let labels = lesson.drawing(&camera, picture.height()).labels;
            for row in lesson.sheet().rows {
                let mut own = labels.iter().filter(|label| label.lettering == drawing::Lettering::Tagged(row.tag));
                assert!(own.clone().count() > 0 && own.all(|label| in_view(label.at)), "{row:?}");
            }
        });
    }
}
