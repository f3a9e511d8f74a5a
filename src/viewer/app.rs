//! The viewer's state, and one frame of it: step, lay out the panels, act on the input, draw.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use clap::ValueEnum;
use web_time::Instant;

use super::clock::{Clock, SPEEDS, guessed_step_cost};
use super::edit::{Edit, counterpart};
use super::keys::{self, Action};
use super::lesson::Lesson;
use super::panels::{self, FileChooser};
use super::screen::Screen;
use super::session::Session;
use super::source::Source;
use super::viewport::{Intent, Viewport};
use super::{Args, Host};
use crate::Gpu;
use crate::front_end::failure::{Failure, Outcome};
use crate::front_end::input::Device;
use crate::front_end::look::{ColourBy, Look};
use crate::front_end::text::{count, option};
use crate::gpu::IN_BROWSER;
use crate::render::{Camera, Colouring, Renderer, View};

/// In points. The keys would cover much of a narrower picture.
const NARROWEST_WITH_HELP: u32 = 500;
const NOTICE_TIME: Duration = Duration::from_secs(5);

/// A message over the picture. An error stays until it is dismissed or a scene is opened.
pub struct Notice {
    pub text: String,
    pub is_error: bool,
    since: Instant,
}

pub struct App {
    pub source: Source,
    pub session: Session,
    pub viewport: Viewport,
    pub clock: Clock,
    /// What the panels and keys have asked for in this frame.
    pub actions: Vec<Action>,
    pub edits: Vec<Edit>,
    pub notice: Option<Notice>,
    pub show_help: bool,
    /// Whether the selected body's sliders change every body.
    pub edit_all: bool,
    /// The number in the scene picker.
    pub count_wanted: Option<usize>,
    pub chooser: Option<FileChooser>,
    pub host: Box<dyn Host>,
    /// As the command line gave it.
    look: Look,
    device: Device,
    /// The world has stopped with an error, and only a reset or another scene goes on.
    failed: bool,
    /// Whether this frame changed something that the panels have yet to show.
    acted: bool,
    /// When the last frame was, and how many steps it took.
    last_frame: (Instant, u32),
}

impl App {
    pub async fn new(args: Args, gpu: &Gpu, window: [u32; 2], host: Box<dyn Host>) -> Outcome<Self> {
        let device = Device::given(gpu, args.backend);
        let source = Source::new(args.scene.unwrap_or("pile".into()), args.options).in_grid(args.grid);
        let mut session = source.start(&device, !args.look.no_lesson, &*host).await?;
        let size = panels::picture_size(window);
        let view = match &session.lesson {
            Some(lesson) => lesson.view(&args.look, size)?,
            None => {
                let camera = args.look.turn(Camera::default().upright_in(session.world().settings().gravity));
                args.look.view_through(session.framing(camera, size).await?)?
            }
        };
        Ok(Self {
            count_wanted: source.count(),
            // They would cover a lesson's ruler, or much of what a page's visitor first sees.
            show_help: size[0] >= NARROWEST_WITH_HELP && session.lesson.is_none() && !IN_BROWSER,
            source,
            session,
            viewport: Viewport::new(Renderer::new(gpu), view, &args.look, size),
            clock: Clock::new(args.paused),
            actions: Vec::new(),
            edits: Vec::new(),
            notice: None,
            edit_all: false,
            chooser: None,
            host,
            look: args.look,
            device,
            failed: false,
            acted: false,
            last_frame: (Instant::now(), 0),
        })
    }

    pub fn lay_out(&mut self, ui: &mut egui::Ui, picture: egui::TextureId) {
        if self.chooser.is_none() {
            self.actions.extend(keys::pressed(ui.ctx()));
        }
        self.notice.take_if(|notice| !notice.is_error && notice.since.elapsed() >= NOTICE_TIME);
        if let Some(notice) = self.notice.as_ref().filter(|notice| !notice.is_error) {
            ui.ctx().request_repaint_after(NOTICE_TIME.saturating_sub(notice.since.elapsed()));
        }
        panels::around_picture(ui, self);
        let room = ui.available_rect_before_wrap();
        let rect = egui::Rect::from_min_size(room.min, room.size().max(egui::Vec2::splat(1.0)));
        let painter = ui.painter_at(rect);
        painter.image(
            picture,
            rect,
            egui::Rect::from_min_size(egui::Pos2::ZERO, egui::vec2(1.0, 1.0)),
            egui::Color32::WHITE,
        );
        let taken = self.viewport.interact(ui, rect, &mut self.session);
        self.report(taken.map_err(Failure::from));
        if let Some(lesson) = &self.session.lesson {
            self.viewport.show_lesson(&painter, rect, lesson);
        }
        panels::over_picture(ui, &painter, rect, self);
        panels::choose_file(ui.ctx(), self);
    }

    /// Takes the steps that are due. It comes before the layout, so that labels are put where their bodies are drawn.
    pub async fn advance(&mut self) -> Outcome {
        let advanced = if self.failed { Ok(()) } else { self.step_and_collect().await };
        self.survive(advanced)
    }

    pub async fn act_and_draw(&mut self, screen: &mut Screen) -> Outcome {
        self.acted = !self.edits.is_empty() || !self.actions.is_empty() || self.viewport.is_busy();
        for edit in std::mem::take(&mut self.edits) {
            let applied = self.edit(&edit).await;
            self.report(applied);
        }
        for action in std::mem::take(&mut self.actions) {
            let done = self.act(action).await;
            self.report(done);
        }
        let drawn = screen
            .draw_picture(self.viewport.size, |encoder, target| self.viewport.draw(&mut self.session, encoder, target));
        self.survive(drawn)
    }

    /// Whatever a reset or another scene can mend is shown in the window. Only a lost device is an error.
    fn survive(&mut self, outcome: crate::Result<()>) -> Outcome {
        match outcome {
            Err(error @ crate::Error::Device(_)) => return Err(error.into()),
            Err(error) if !self.failed => {
                (self.failed, self.acted) = (!error.is_bad_input(), true);
                self.report(Err(error.into()));
            }
            _ => {}
        }
        Ok(())
    }

    /// A textbook's value holds for a whole run, so a lesson starts again.
    async fn edit(&mut self, edit: &Edit) -> Outcome {
        self.session.edit(edit)?;
        if self.session.lesson.is_some() && edit.outlasts_reset() { self.reset().await } else { Ok(()) }
    }

    async fn step_and_collect(&mut self) -> crate::Result<()> {
        self.session.collect()?;
        if self.session.batch.is_some() && std::mem::take(&mut self.viewport.show_contacts) {
            self.tell_of_lone_world();
        }
        self.viewport.update(&mut self.session, self.clock.paused)?;
        let (then, last_steps) = self.last_frame;
        let elapsed = then.elapsed().as_secs_f64();
        let cost = self.session.step_cost().unwrap_or(guessed_step_cost(elapsed, last_steps));
        let steps = self.clock.steps_due(elapsed, self.session.world().settings().dt, cost);
        self.last_frame = (Instant::now(), steps);
        for _ in 0..steps {
            self.session.step().await?;
        }
        // The ghosts are known only once a frame, so nothing beside them may be blended.
        self.viewport.view.blend = if self.session.is_comparing() { 1.0 } else { self.clock.blend() };
        let world = self.session.simulation.world_mut();
        if let Some(lesson) = &mut self.session.lesson {
            lesson.show_at((world.time() - (1.0 - self.viewport.view.blend) * world.settings().dt).max(0.0));
        }
        world.flush()?;
        self.session.collect()
    }

    async fn act(&mut self, action: Action) -> Outcome {
        let view = &mut self.viewport.view;
        match action {
            _ if self.session.batch.is_some() && action.needs_a_lone_world() => self.tell_of_lone_world(),
            Action::Pause => (self.clock.paused, self.last_frame) = (!self.clock.paused, (Instant::now(), 0)),
            Action::Step => {
                self.clock.paused = true;
                self.session.step().await?;
            }
            Action::Slower => self.clock.speed = (self.clock.speed / 2.0).max(*SPEEDS.start()),
            Action::Faster => self.clock.speed = (self.clock.speed * 2.0).min(*SPEEDS.end()),
            Action::Reset => self.reset().await?,
            Action::Frame => self.frame().await?,
            Action::Throw => self.viewport.aim(&mut self.session, Intent::Throw)?,
            Action::Drop => self.viewport.aim(&mut self.session, Intent::Drop)?,
            Action::Deselect => (view.selected, self.notice) = (None, None),
            Action::NextColouring => (view.colouring, view.ramp_top) = (next_colouring(view.colouring), None),
            Action::Contacts => self.viewport.show_contacts ^= true,
            Action::Compare if self.session.world().gpu().is_none() => {
                self.tell(format!(
                    "This world runs on the CPU, so there is no GPU to compare. Start with {}.",
                    option("backend", "gpu")
                ));
            }
            Action::Compare => self.session.compare(!self.session.is_comparing()).await?,
            Action::Help => self.show_help ^= true,
            Action::Open(source) => {
                self.open(source).await?;
                self.frame().await?;
            }
            Action::Choose(_) if IN_BROWSER => self.host.pick_files(),
            Action::Choose(folder) => {
                self.chooser = Some(FileChooser::new(folder.as_deref().unwrap_or(self.source.folder())));
            }
            Action::Vary(value) => {
                if let Some((lesson, scene)) = self.session.lesson.as_ref().zip(self.session.start.scene_mut()) {
                    lesson.topic.vary(scene, value);
                    self.viewport.follows_lesson = true;
                    self.reset().await?;
                }
            }
            Action::Save(what) => {
                let (suffix, extension, contents) = what.make(&mut self.session, &mut self.viewport).await?;
                self.tell(self.host.save(&(self.source.name() + suffix), extension, &contents)?);
            }
        }
        Ok(())
    }

    /// The selection stays if its body is there from the start.
    async fn reset(&mut self) -> Outcome {
        self.session.reset(&self.device).await?;
        let selected = &mut self.viewport.view.selected;
        *selected = selected.and_then(|body| counterpart(self.session.world(), body));
        self.begin_run();
        Ok(())
    }

    /// After an error, the old scene goes on.
    async fn open(&mut self, source: Source) -> Outcome {
        let mut session = source.start(&self.device, !self.look.no_lesson, &*self.host).await?;
        session.compare(self.session.is_comparing()).await?;
        let View { camera, grid, shadows, .. } = &mut self.viewport.view;
        *shadows = session.lesson.as_ref().is_none_or(Lesson::has_shadows);
        if session.lesson.is_some() || self.session.lesson.is_some() {
            (*camera, *grid) = (Camera::default(), session.lesson.is_none() && !self.look.no_grid);
            self.show_help &= session.lesson.is_none();
        }
        camera.up = self.look.up().unwrap_or(session.up);
        (self.count_wanted, self.source, self.session) = (source.count(), source, session);
        self.viewport.view.selected = None;
        self.begin_run();
        Ok(())
    }

    fn begin_run(&mut self) {
        self.viewport.forget_world();
        (self.failed, self.notice, self.last_frame) = (false, None, (Instant::now(), 0));
    }

    /// A lesson from its own camera. Otherwise the selected body if there is one, or else the scene.
    async fn frame(&mut self) -> Outcome {
        let camera = &mut self.viewport.view.camera;
        if let Some(lesson) = &self.session.lesson {
            (*camera, self.viewport.follows_lesson) = (lesson.framed(lesson.camera(), self.viewport.size), true);
            return Ok(());
        }
        match self.session.probes.followed_state {
            Some((state, _)) => camera.target = state.position,
            None => *camera = self.session.framing(*camera, self.viewport.size).await?,
        }
        Ok(())
    }

    pub fn open_files(&mut self, files: Vec<(PathBuf, Arc<[u8]>)>) {
        let action = Source::among(files).map(|source| self.actions.push(Action::Open(source)));
        self.report(action);
    }

    pub async fn reload_if_changed(&mut self) -> bool {
        let changed = self.source.has_changed();
        if changed {
            let reloaded = self.open(self.source.clone()).await;
            self.report(reloaded);
        }
        changed
    }

    fn tell_of_lone_world(&mut self) {
        let (worlds, world) = (option("worlds", "N"), option("world", "K"));
        self.tell(format!("That needs a lone world. Start without {worlds}, or for a saved batch with {world}."));
    }

    fn tell(&mut self, text: String) {
        self.notice = Some(Notice { text, is_error: false, since: Instant::now() });
    }

    fn report(&mut self, outcome: Outcome) {
        if let Err(Failure::Failed(text) | Failure::BadInput(text)) = outcome {
            let way_out = match (self.failed, self.host.is_touched()) {
                (true, true) => "Reset starts again.",
                (true, false) => "Press R to start again.",
                (false, true) => "Tap here to close this.",
                (false, false) => "Esc closes this.",
            };
            self.notice = Some(Notice { text: format!("{text}\n{way_out}"), is_error: true, since: Instant::now() });
        }
    }

    fn is_waiting(&self) -> bool {
        !self.failed && (self.viewport.is_busy() || self.session.is_waiting())
    }

    /// Whether the next frame will differ even with no input.
    pub fn is_busy(&self) -> bool {
        self.acted || self.is_waiting() || !(self.clock.paused || self.failed)
    }

    pub fn selected_name(&self) -> Option<String> {
        let handle = self.viewport.view.selected?;
        let in_table = self.session.lesson.as_ref().and_then(|lesson| lesson.sheet().name_of(handle.id() as usize));
        let name = in_table.as_ref().unwrap_or(&self.session.world().body(handle).ok()?.name);
        Some(if name.is_empty() { format!("Body {}", handle.id()) } else { name.replace(char::is_control, " ") })
    }

    pub fn description(&self) -> String {
        let world = self.session.world();
        let (bodies, awake, step) = (self.session.size(), count(world.stats().awake), count(world.stats().step));
        let verdict = self.session.is_comparing().then(|| format!(" {}", self.session.probes.agreement.in_words()));
        format!("{} at step {step}: {bodies}, {awake} awake.{}", self.source.name(), verdict.unwrap_or_default())
    }

    /// It says why the keys might seem dead: the world is paused, or they are going to a field.
    pub fn title(&self, typing: bool) -> String {
        let has_error = self.notice.as_ref().is_some_and(|notice| notice.is_error);
        let states = [(self.clock.paused, "paused"), (typing, "typing"), (has_error, "error")];
        let states: Vec<_> = states.into_iter().filter_map(|(holds, word)| holds.then_some(word)).collect();
        let states = if states.is_empty() { String::new() } else { format!(" ({})", states.join(", ")) };
        let selected = self.selected_name().map(|name| format!(": {name}")).unwrap_or_default();
        format!("{}{selected}{states} - Tumble", self.source.name())
    }
}

fn next_colouring(now: Colouring) -> Colouring {
    let all = ColourBy::value_variants().iter().map(|choice| Colouring::from(*choice));
    all.skip_while(|colouring| *colouring != now).nth(1).unwrap_or_default()
}
