//! `tumble check` and then `tumble bench --suite`, on a device of their own.

use tumble::front_end::input::Device;
use tumble::front_end::suite::{HEADINGS, Suite};
use tumble::front_end::text::count;
use tumble::run::{Benchmark, plot_svg};
use tumble::scene::Loader;
use tumble::{Gpu, Result};
use wasm_bindgen::prelude::{JsValue, wasm_bindgen};
use web_time::Instant;

use crate::messages::{Message, thrown};

/// Results go to the page as they come, which stops this by ending the worker. A time counts only if the physics is right,
/// so nothing is timed after a failed check.
#[wasm_bindgen]
pub async fn benchmark(steps: u32, most_bodies: usize) -> Result<(), JsValue> {
    let gpu = Gpu::new_async().await.map_err(thrown)?;
    let report = tumble::check::run_async(&gpu, |done, all, name| {
        Message::Progress { task: &format!("Checking: {name}"), share: Some(done as f64 / all as f64) }.send();
        true
    })
    .await;
    Message::Checked { passed: report.passed(), conclusion: &report.conclusion(), report: &report.to_string() }.send();
    if report.passed() {
        time_suite(&Device { gpu: Some(gpu) }, steps.into(), most_bodies).await.map_err(thrown)?;
    }
    Ok(())
}

async fn time_suite(device: &Device, steps: u64, most_bodies: usize) -> Result<()> {
    let mut suite = Suite::new(Some(most_bodies), device.max_bodies());
    while let Some((scene, size)) = suite.next_case() {
        let (began, task) = (Instant::now(), format!("Timing: {scene} at {}", count(size)));
        let mut shown = None;
        // A message for every step would show in the times.
        let mut show = |done: u64| {
            let percent = 100 * done / steps;
            if shown.replace(percent) != Some(percent) {
                Message::Progress { task: &task, share: Some(percent as f64 / 100.0) }.send();
            }
            true
        };
        show(0);
        let source = Loader::new().open(scene, Some(size), None)?;
        let benchmark = Benchmark::new(scene).steps(steps).time_spent(began.elapsed());
        suite.timings.push(benchmark.execute_async(source, device.builder(), show).await?);
        send_results(&suite);
    }
    // Cases may have been left out since the last.
    send_results(&suite);
    Ok(())
}

fn send_results(suite: &Suite) {
    let rows = suite.rows();
    Message::Timed {
        headings: &HEADINGS,
        rows: rows.iter().map(|row| &row[..]).collect(),
        omissions: suite.omissions(),
        plot: plot_svg(&suite.timings),
        report: suite.markdown(),
    }
    .send();
}
