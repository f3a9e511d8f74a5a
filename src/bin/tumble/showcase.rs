//! `tumble` with no command: the pile, in the best way that this machine can show it.

use tumble::output::unused_path;
use tumble::render::Renderer;
use tumble::run::Film;
use tumble::{Error, Gpu};

use crate::failure::Outcome;
use crate::input::{BackendChoice, Device};
use crate::look::Look;
use crate::render::{DEFAULT_SIZE, driver_advice};
use crate::{interrupt, run, terminal};

pub fn run() -> Outcome {
    let gpu = match Gpu::new() {
        Ok(gpu) => gpu,
        Err(Error::NoAdapter(cause)) => {
            log::warn!("running on the CPU reference, since there is no GPU adapter ({cause})");
            simulate(&Device { gpu: None })?;
            return terminal::say(format!("\nPictures need a graphics driver. {}.", driver_advice()));
        }
        Err(error) => return Err(error.into()),
    };
    #[cfg(feature = "viewer")]
    match crate::window::connect() {
        Ok(display) => {
            drop(gpu);
            return crate::window::run(display, Default::default());
        }
        Err(cause) => terminal::note(&format!("There is no display ({cause}), so this runs without a window.")),
    }
    let mut simulation = simulate(&Device::given(&gpu, BackendChoice::Auto))?;
    let view = Look::default().view_of(&mut simulation, DEFAULT_SIZE)?;
    let path = unused_path("pile", "png");
    Film::new(&path, view, DEFAULT_SIZE).execute(&mut Renderer::new(&gpu), &mut simulation, |_| true)?;
    terminal::say(format!("\nThe picture is in {}", std::path::absolute(&path).unwrap_or(path).display()))?;
    interrupt::check()
}

fn simulate(device: &Device) -> Outcome<tumble::scene::Simulation> {
    let mut args = run::Args { scene: "pile".into(), ..Default::default() };
    args.run.until_settled = true;
    run::simulate(&args, device)
}
