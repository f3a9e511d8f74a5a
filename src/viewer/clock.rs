//! Turns wall time into whole steps.

/// Simulated time that a slow device cannot keep up with is dropped, so the world slows down and the frame rate holds.
pub struct Clock {
    pub paused: bool,
    /// Simulated seconds per second.
    pub speed: f64,
    /// Steps that are due, less those taken.
    owed: f64,
    /// What `speed` comes to on this device, smoothed.
    achieved: f64,
}

pub const SPEEDS: std::ops::RangeInclusive<f64> = 0.01..=4.0;
/// Stepping may always take this long in a frame, s.
const STEP_BUDGET: f64 = 0.025;
const MOST_STEPS_A_FRAME: f64 = 256.0;
/// Longer than this is no frame but a gap: the window was hidden, or a scene was loading. In seconds.
const LONGEST_FRAME: f64 = 0.25;

/// A frame that is shorter than this has probably spent its time waiting for the display, s.
const QUICK_FRAME: f64 = 0.04;

/// What to take a step to cost, s, if the device cannot time it. After a quick frame that affords one step more than the
/// frame took. A slow frame is put down to its steps alone, which cuts their number.
pub fn guessed_step_cost(elapsed: f64, steps: u32) -> f64 {
    if elapsed < QUICK_FRAME { STEP_BUDGET / (f64::from(steps) + 1.5) } else { elapsed / f64::from(steps.max(1)) }
}

impl Clock {
    pub fn new(paused: bool) -> Self {
        Self { paused, speed: 1.0, owed: 0.0, achieved: 1.0 }
    }

    /// How many steps of `dt` to take after a frame of `elapsed` seconds, if each costs `step_cost` seconds.
    pub fn steps_due(&mut self, elapsed: f64, dt: f64, step_cost: f64) -> u32 {
        if self.paused || dt == 0.0 {
            return 0;
        }
        let frame = elapsed.min(LONGEST_FRAME);
        self.owed += frame * self.speed / dt;
        // With at most half of the last frame spent on steps, a frame cannot grow past twice its drawing: no spiral.
        let affordable = (STEP_BUDGET.max(frame / 2.0) / step_cost.max(1e-6)).clamp(1.0, MOST_STEPS_A_FRAME);
        let steps = self.owed.min(affordable).floor();
        // When it falls behind there is nothing to blend towards, so the newest step is drawn.
        self.owed = (self.owed - steps).min(1.0);
        self.achieved += (steps * dt / elapsed.max(1e-6) - self.achieved) * elapsed.min(1.0);
        steps as u32
    }

    /// Where the picture lies between the last step and this one.
    pub fn blend(&self) -> f64 {
        if self.paused { 1.0 } else { self.owed }
    }

    /// Simulated seconds per second, of late.
    pub fn achieved(&self) -> f64 {
        self.achieved
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const DT: f64 = 1.0 / 60.0;

    #[test]
    fn a_fast_device_keeps_real_time_at_any_frame_rate_and_speed() {
        for (rate, speed) in [(30, 1.0), (144, 1.0), (60, 0.1)] {
            let mut clock = Clock { speed, ..Clock::new(false) };
            let steps: u32 = (0..10 * rate).map(|_| clock.steps_due(1.0 / f64::from(rate), DT, 1e-3)).sum();
            assert!((f64::from(steps) - 600.0 * speed).abs() <= 1.0, "{steps} steps at {rate} Hz");
        }
    }

    #[test]
    fn without_timings_a_fast_device_still_keeps_up_and_a_slow_one_keeps_its_frames() {
        let run = |rate: f64, speed: f64, step_cost: f64| {
            let (mut clock, mut steps, mut longest) = (Clock { speed, ..Clock::new(false) }, 0, 0.0_f64);
            for _ in 0..600 {
                let frame = (step_cost * f64::from(steps)).max(rate.recip());
                (steps, longest) = (clock.steps_due(frame, DT, guessed_step_cost(frame, steps)), longest.max(frame));
            }
            (clock.achieved(), longest)
        };
        for (rate, speed) in [(30.0, 1.0), (60.0, 4.0)] {
            assert!((run(rate, speed, 1e-3).0 / speed - 1.0).abs() < 0.02, "at {rate} Hz and {speed} times");
        }
        assert!(run(60.0, 4.0, 0.015).1 < 0.06);
    }

    #[test]
    fn a_slow_device_slows_the_world_and_not_the_frames() {
        let (drawing, step_cost) = (0.05, 0.02);
        let mut clock = Clock::new(false);
        let mut frame = drawing;
        for _ in 0..200 {
            frame = drawing + step_cost * f64::from(clock.steps_due(frame, DT, step_cost));
            assert!(frame <= 2.0 * drawing, "a frame took {frame} s");
        }
        assert!((0.1..0.5).contains(&clock.achieved()), "{}", clock.achieved());
    }
}
