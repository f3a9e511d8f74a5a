//! How many boxes the page opens on. Browsers tell next to nothing of a GPU, so it is timed.

use tumble::front_end::input::Device;
use tumble::{Body, Result, Settings, Shape};
use web_time::Instant;

use crate::messages::Message;

const COUNTS: [usize; 7] = [200, 500, 1_000, 2_000, 5_000, 10_000, 20_000];
/// What a step may take, s. The rest of a sixtieth of a second is for drawing.
const STEP_BUDGET: f64 = 0.010;
/// They are in flight together, so that the browser's delay in reporting their end counts only once.
const TIMED_STEPS: u32 = 6;
const LAYERS: usize = 5;

/// The most boxes that the device steps in real time, or else the fewest.
pub async fn pile_count(device: &Device) -> Result<usize> {
    let mut fitting = COUNTS[0];
    for count in COUNTS.into_iter().skip(1) {
        if seconds_a_step(device, count).await? > STEP_BUDGET {
            break;
        }
        fitting = count;
    }
    Ok(fitting)
}

/// A pile would first have to land. So this times layers of boxes that each rest on four, which makes about as many
/// contacts from the start.
async fn seconds_a_step(device: &Device, count: usize) -> Result<f64> {
    let mut settings = Settings::default();
    settings.sleeping = false;
    let mut world = device.builder().settings(settings).build()?;
    let side = (count / LAYERS).isqrt();
    let cube = |index: usize| {
        let layer = index / (side * side);
        let [x, z] = [index % side, index / side % side].map(|place| 1.1 * (place as f64 + (layer % 2) as f64 / 2.0));
        Body::dynamic(Shape::cube(1.0)).at([x, layer as f64 + 0.5, z])
    };
    let floor = Body::fixed(Shape::cuboid([200.0, 1.0, 200.0])).at([0.0, -0.5, 0.0]);
    world.spawn_batch([floor].into_iter().chain((0..count).map(cube)))?;
    world.warm_up_async(|done, all| crate::canvas::show_progress("Compiling shaders", Some([done, all]))).await?;
    Message::Progress { task: "Timing this device", share: None }.send();

    // The first step finds every contact afresh, and sizes the buffers.
    world.step_async().await?;
    world.wait_async().await?;
    let start = Instant::now();
    for _ in 0..TIMED_STEPS {
        world.step_async().await?;
    }
    world.wait_async().await?;
    Ok(start.elapsed().as_secs_f64() / f64::from(TIMED_STEPS))
}
