//! The files that the viewer saves.

use super::legend;
use super::lesson::Slide;
use super::session::Session;
use super::viewport::Viewport;
use crate::front_end::failure::Outcome;
use crate::picture::encode_png;
use crate::render::Subject;
use crate::run::Overlay;

#[derive(Clone, Copy)]
pub enum Saved {
    Screenshot,
    Plots,
    /// The scene's start, with the edits. A snapshot has none, and is saved as it is now.
    EditedScene,
    SceneNow,
    Snapshot,
}

impl Saved {
    /// What follows the scene's name in the file's, its extension, and its contents.
    pub async fn make(
        self,
        session: &mut Session,
        viewport: &mut Viewport,
    ) -> Outcome<(&'static str, &'static str, Vec<u8>)> {
        Ok(match (self, session.scene()) {
            (Self::Screenshot, _) => ("", "png", screenshot(viewport, session).await?),
            (Self::Plots, _) => ("-plots", "csv", plots(session)),
            (Self::EditedScene, Some(scene)) => ("-edited", "toml", scene.to_toml().into()),
            (Self::EditedScene | Self::SceneNow, _) => {
                ("-now", "toml", session.simulation.scene_now_async().await?.to_toml().into())
            }
            (Self::Snapshot, _) => ("", "tumble", session.simulation.snapshot_async().await?.to_bytes()),
        })
    }
}

/// A row for each point of each line.
fn plots(session: &Session) -> Vec<u8> {
    let probes = &session.probes;
    let others =
        session.lesson.iter().map(|lesson| &lesson.chart).chain([&probes.divergence, &probes.energy, &probes.stages]);
    let charts = others.map(|chart| (format!("{}, {}", chart.quantity, chart.unit), chart));
    let charts = charts.chain([&probes.height, &probes.speed].map(|chart| ("Selected body".into(), chart)));
    let write = || {
        let mut table = csv::Writer::from_writer(Vec::new());
        table.write_record(["plot", "line", "time", "value"])?;
        for (title, chart) in charts {
            for line in &chart.lines {
                for [time, value] in &line.points {
                    table.write_record([&title, &line.latest.name, &time.to_string(), &value.to_string()])?;
                }
            }
        }
        table.into_inner().map_err(|failure| failure.into_error())
    };
    write().expect("writing to memory does not fail")
}

/// The picture with its legend, and a lesson's marks and table, without the panels.
async fn screenshot(viewport: &mut Viewport, session: &mut Session) -> Outcome<Vec<u8>> {
    let (size, mut view) = (viewport.size, viewport.view.clone());
    let mut subject = match &mut session.batch {
        Some((batch, grid)) => Subject::Grid(batch, grid),
        None => Subject::World(session.simulation.world_mut()),
    };
    let (follows, with_table, renderer) = ([viewport.follows_lesson; 2], viewport.show_legend, &mut viewport.renderer);
    let mut slide = session.lesson.as_mut().map(|lesson| Slide { lesson, follows, with_table });
    let overlay: &mut dyn Overlay = if let Some(slide) = &mut slide { slide } else { &mut () };
    overlay.prepare(renderer, &mut view, size);
    let mut pixels = overlay.paint(renderer.picture_of(&mut subject, &view, size).await?, &view, size);
    if viewport.show_legend {
        pixels = legend::stamp(pixels, size, &session.legend(renderer, &view));
    }
    Ok(encode_png(size, &pixels)?)
}
