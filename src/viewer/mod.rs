//! The interactive viewer: panels around the renderer's picture, which edit the running world. It knows of no window. The
//! `tumble` program and the web page each give it their input and a texture to paint into.
//!
//! It is public only so that they can reach it. It is no part of the library's API, and may change in any release.

mod agreement;
mod app;
mod chart;
mod clock;
mod edit;
mod files;
mod hand;
mod keys;
pub mod legend;
pub mod lesson;
mod models;
mod panels;
mod probes;
mod screen;
mod session;
mod source;
mod spread;
mod stamp;
mod toys;
mod units;
mod viewport;

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use crate::Gpu;
use crate::front_end::failure::Outcome;
use crate::front_end::input::{BackendChoice, GridOptions, SCENE_HELP, SceneOptions};
use crate::front_end::look::{Look, parse_size};
use app::App;
use screen::{Panels, Screen};

/// The arguments of `tumble view`, which are also the keys of the page's address.
#[derive(Clone, Default, clap::Args)]
pub struct Args {
    #[arg(help = format!("{SCENE_HELP}; or a model, which is dropped on a floor [default: pile]"))]
    pub scene: Option<PathBuf>,
    /// Wait at the first step
    #[arg(long)]
    pub paused: bool,
    /// The window's size, before the display's scale factor [default: 1440x860, or what fits the screen]
    #[arg(long, value_name = "WxH", value_parser = parse_size)]
    pub size: Option<[u32; 2]>,
    /// Where to simulate; drawing always needs an adapter
    #[arg(long, value_enum, default_value_t)]
    pub backend: BackendChoice,
    #[command(flatten)]
    pub grid: GridOptions,
    #[command(flatten)]
    pub options: SceneOptions,
    #[command(flatten)]
    pub look: Look,
}

/// What the viewer needs of the program or page around it.
pub trait Host {
    /// Stores a file under a name that begins with `stem`, and returns what the user should be told of where it is.
    fn save(&self, stem: &str, extension: &str, contents: &[u8]) -> Outcome<String>;

    /// Says what the frame that is under way is held up by, and how many of its parts are done, if that is known.
    fn show_progress(&self, _task: &str, _done_of_all: Option<[usize; 2]>) {}

    /// Shows the browser's own dialogue, whose files are then given to [`Viewer::open_files`].
    fn pick_files(&self) {}

    /// Whether the screen is worked with fingers, and has no keys as a rule.
    fn is_touched(&self) -> bool {
        false
    }
}

pub struct Viewer {
    app: App,
    context: egui::Context,
    screen: Screen,
}

/// What [`Viewer::update`] leaves to be shown.
pub struct Frame {
    pub output: egui::PlatformOutput,
    /// Until the next frame, if no input comes before.
    pub pause: Duration,
    pub panels: Panels,
}

impl Viewer {
    /// For a window of `size` points, whose textures have this format. egui blends sRGB values as they are, so it should be
    /// one that does not convert them.
    pub async fn open(
        args: Args,
        gpu: &Gpu,
        format: wgpu::TextureFormat,
        size: [u32; 2],
        host: Box<dyn Host>,
    ) -> Outcome<Self> {
        let context = egui::Context::default();
        context.set_theme(egui::Theme::Dark);
        // Otherwise a finger that rests before it drags would ask for a context menu, and lose its grip.
        context.options_mut(|options| options.input_options.max_click_duration = f64::INFINITY);
        context.global_style_mut(|style| panels::style(style, host.is_touched()));
        Ok(Self { app: App::new(args, gpu, size, host).await?, context, screen: Screen::new(gpu, format) })
    }

    pub fn context(&self) -> &egui::Context {
        &self.context
    }

    /// Steps, lays out the panels, acts on the input, and draws the scene. Only a lost device is an error.
    pub async fn update(&mut self, input: egui::RawInput) -> Outcome<Frame> {
        let Self { app, context, screen } = self;
        app.advance().await?;
        let mut output = context.run_ui(input, |ui| app.lay_out(ui, screen.picture_id));
        let panels = screen.take_panels(context, &mut output);
        app.act_and_draw(screen).await?;
        let root = output.viewport_output.get(&egui::ViewportId::ROOT);
        let pause = if app.is_busy() { Duration::ZERO } else { root.map_or(Duration::MAX, |root| root.repaint_delay) };
        Ok(Frame { output: std::mem::take(&mut output.platform_output), pause, panels })
    }

    /// Submits the painting of the whole window.
    pub fn paint(&mut self, panels: Panels, target: &wgpu::Texture) {
        self.screen.paint(panels, target);
    }

    /// Opens the scene or model among these files in the next frame. The others are those that it names.
    pub fn open_files(&mut self, files: Vec<(PathBuf, Arc<[u8]>)>) {
        self.app.open_files(files);
    }

    /// Returns whether there is anything new to show. The camera stays where it is.
    pub async fn reload_if_changed(&mut self) -> bool {
        self.app.reload_if_changed().await
    }

    pub fn title(&self) -> String {
        self.app.title(self.is_typing())
    }

    /// Whether the keys go to a field.
    pub fn is_typing(&self) -> bool {
        self.context.egui_wants_keyboard_input()
    }

    /// The state of the world in a sentence, for those who cannot see the picture.
    pub fn description(&self) -> String {
        self.app.description()
    }

    /// The message that lies over the picture.
    pub fn notice(&self) -> Option<&str> {
        self.app.notice.as_ref().map(|notice| notice.text.as_str())
    }

    /// The name of the open scene, if it is a built-in one.
    pub fn built_in(&self) -> Option<&'static str> {
        self.app.source.built_in().map(|scene| scene.name)
    }
}
