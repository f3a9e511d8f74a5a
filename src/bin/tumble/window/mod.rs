//! The event loop: opens the window, and runs a frame whenever one is due.

mod surface;

use std::sync::Arc;
use std::time::{Duration, Instant};

use tumble::front_end::block_on;
use tumble::output;
use tumble::viewer::{Args, Host, Viewer};
use winit::application::ApplicationHandler;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop};
use winit::window::{Window, WindowId};

use crate::failure::{Failure, Outcome};
use crate::interrupt;
use surface::Surface;

const DEFAULT_SIZE: [u32; 2] = [1440, 860];
/// What is left of the screen for the window's frame, its title bar and a task bar, in points.
const SCREEN_MARGIN: [u32; 2] = [26, 88];
/// How often an idle window looks at its scene file and for a request to stop.
const IDLE_CHECK: Duration = Duration::from_millis(200);
/// The wait after a frame that could not be shown.
const RETRY: Duration = Duration::from_millis(50);

/// Connects to the display, or says why there is none.
pub fn connect() -> Result<EventLoop<()>, String> {
    EventLoop::new().map_err(|error| {
        // winit's own errors begin with a place in its source.
        let text = error.to_string();
        text.strip_prefix("os error at ")
            .and_then(|rest| rest.split_once(": "))
            .map_or(&*text, |(_, cause)| cause)
            .into()
    })
}

/// Returns when the window is closed.
pub fn run(display: EventLoop<()>, args: Args) -> Outcome {
    interrupt::catch();
    let mut shell = Shell { args: Some(args), open: None, outcome: Ok(()) };
    let ended = display.run_app(&mut shell);
    shell.outcome?;
    ended.map_err(|error| Failure::Failed(format!("the display was lost ({error}): start the viewer again")))
}

/// As large as fits the screen, up to [`DEFAULT_SIZE`]. Wayland names no screen as the primary one.
fn default_size(events: &ActiveEventLoop) -> [u32; 2] {
    let Some(monitor) = events.primary_monitor().or(events.available_monitors().next()) else { return DEFAULT_SIZE };
    let screen: [u32; 2] = monitor.size().to_logical::<u32>(monitor.scale_factor()).into();
    [0, 1]
        .map(|axis| screen[axis].saturating_sub(SCREEN_MARGIN[axis]).clamp(DEFAULT_SIZE[axis] / 2, DEFAULT_SIZE[axis]))
}

struct Desktop;

impl Host for Desktop {
    /// Into the current folder, under the next free number.
    fn save(&self, stem: &str, extension: &str, contents: &[u8]) -> Outcome<String> {
        let path = output::unused_path(stem, extension);
        output::write(&path, contents)?;
        Ok(format!("Saved {}", std::path::absolute(&path).unwrap_or(path).display()))
    }
}

struct Shell {
    args: Option<Args>,
    open: Option<OpenWindow>,
    outcome: Outcome,
}

struct OpenWindow {
    viewer: Viewer,
    input: egui_winit::State,
    surface: Surface,
    hidden: bool,
    /// `None` while nothing is changing.
    next_frame: Option<Instant>,
    title: String,
}

impl OpenWindow {
    fn new(events: &ActiveEventLoop, args: Args) -> Outcome<Self> {
        let [width, height] = args.size.unwrap_or_else(|| default_size(events));
        let wanted = Window::default_attributes()
            .with_title("Tumble")
            .with_inner_size(winit::dpi::LogicalSize::new(width, height));
        let window = events.create_window(wanted).map(Arc::new).map_err(|error| {
            Failure::Failed(format!("the window did not open ({error}): `tumble render` draws without one"))
        })?;
        let surface = Surface::new(window.clone(), events.owned_display_handle())?;
        let viewer = block_on(Viewer::open(args, &surface.gpu, surface.format(), [width, height], Box::new(Desktop)))?;
        let most = surface.gpu.device().limits().max_texture_dimension_2d as usize;
        let (context, scale) = (viewer.context().clone(), window.scale_factor() as f32);
        let input = egui_winit::State::new(context, egui::ViewportId::ROOT, &window, Some(scale), None, Some(most));
        Ok(Self { viewer, input, surface, hidden: false, next_frame: Some(Instant::now()), title: String::new() })
    }

    fn frame(&mut self) -> Outcome {
        let Self { viewer, input, surface, .. } = self;
        let Some(image) = surface.acquire()? else {
            self.next_frame = Some(Instant::now() + RETRY);
            return Ok(());
        };
        let frame = block_on(viewer.update(input.take_egui_input(&surface.window)))?;
        input.handle_platform_output(&surface.window, frame.output);
        viewer.paint(frame.panels, &image.texture);
        surface.present(image);

        self.next_frame = Instant::now().checked_add(frame.pause);
        let title = viewer.title();
        if title != self.title {
            surface.window.set_title(&title);
            self.title = title;
        }
        Ok(())
    }
}

impl Shell {
    fn end_if_failed(&mut self, events: &ActiveEventLoop, outcome: Outcome) {
        if outcome.is_err() && self.outcome.is_ok() {
            self.outcome = outcome;
            events.exit();
        }
    }
}

impl ApplicationHandler for Shell {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        if let Some(args) = self.args.take() {
            let opened = OpenWindow::new(events, args).map(|open| self.open = Some(open));
            self.end_if_failed(events, opened);
        }
    }

    fn suspended(&mut self, _: &ActiveEventLoop) {
        if let Some(open) = &mut self.open {
            open.surface.lose_surface();
        }
    }

    fn window_event(&mut self, events: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some(open) = self.open.as_mut().filter(|_| !events.exiting()) else { return };
        match event {
            WindowEvent::CloseRequested | WindowEvent::Destroyed => events.exit(),
            WindowEvent::RedrawRequested => {
                let shown = open.frame();
                self.end_if_failed(events, shown);
            }
            event => {
                if let WindowEvent::Occluded(hidden) = event {
                    open.hidden = hidden;
                }
                if open.input.on_window_event(&open.surface.window, &event).repaint {
                    open.next_frame = Some(Instant::now());
                }
            }
        }
    }

    fn about_to_wait(&mut self, events: &ActiveEventLoop) {
        self.end_if_failed(events, interrupt::check());
        let Some(open) = &mut self.open else { return };
        let now = Instant::now();
        if !open.hidden && (block_on(open.viewer.reload_if_changed()) || open.next_frame.is_some_and(|due| due <= now))
        {
            open.next_frame = None;
            open.surface.window.request_redraw();
        }
        let next_check = now + IDLE_CHECK;
        let next_frame = open.next_frame.filter(|_| !open.hidden);
        events.set_control_flow(ControlFlow::WaitUntil(next_frame.map_or(next_check, |due| due.min(next_check))));
    }

    /// The surface must go while the display is still connected.
    fn exiting(&mut self, _: &ActiveEventLoop) {
        self.open = None;
    }
}
