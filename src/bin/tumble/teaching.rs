//! The lesson in the pictures of `tumble render`. Its lettering comes with the viewer, so a build without that has none.

use std::path::Path;

use tumble::render::View;
use tumble::run::Overlay;
use tumble::scene::Source;
#[cfg(feature = "viewer")]
use tumble::viewer::lesson::{Lesson, Slide, topic_of};

use crate::failure::Outcome;
use crate::input::SceneOptions;
use crate::look::Look;

#[cfg(feature = "viewer")]
pub struct Teaching {
    lesson: Option<Lesson>,
    look: Look,
}

#[cfg(feature = "viewer")]
impl Teaching {
    /// Prepares the scene for its lesson, if it has one.
    pub fn of(name: &Path, options: &SceneOptions, look: &Look, source: &mut Source) -> Self {
        let topic = if look.no_lesson { None } else { topic_of(name, options, source) };
        Self {
            lesson: topic.zip(source.scene_mut()).map(|(topic, scene)| Lesson::new(topic, scene)),
            look: look.clone(),
        }
    }

    pub fn view(&self, size: [u32; 2]) -> Option<Outcome<View>> {
        Some(self.lesson.as_ref()?.view(&self.look, size))
    }

    pub fn overlay(&mut self) -> Box<dyn Overlay + '_> {
        match &mut self.lesson {
            Some(lesson) => {
                Box::new(Slide { lesson, follows: self.look.leaves_open(), with_table: !self.look.no_legend })
            }
            None => Box::new(()),
        }
    }

    pub fn report(&self) -> Option<serde_json::Value> {
        Some(serde_json::json!(self.lesson.as_ref()?.sheet()))
    }
}

#[cfg(not(feature = "viewer"))]
pub struct Teaching;

#[cfg(not(feature = "viewer"))]
impl Teaching {
    pub fn of(_: &Path, _: &SceneOptions, _: &Look, _: &mut Source) -> Self {
        Self
    }

    pub fn view(&self, _: [u32; 2]) -> Option<Outcome<View>> {
        None
    }

    pub fn overlay(&mut self) -> Box<dyn Overlay> {
        Box::new(())
    }

    pub fn report(&self) -> Option<serde_json::Value> {
        None
    }
}
