//! Values against simulated time, kept from the start of a run however long it goes on.

/// A line that grows to this many points is thinned to about half.
const MOST_POINTS: usize = 3600;
/// A chart is at rest while no line moves by more than this share of its largest value.
const LEAST_CHANGE: f64 = 0.002;
/// This much of a rest is shown, s. The remainder would only squeeze what came before it into a corner.
const REST_SHOWN: f64 = 2.0;

/// One line's value at one time.
pub struct Sample {
    pub name: String,
    pub value: f64,
    /// sRGB. `None` takes the chart's next colour.
    pub colour: Option<[u8; 3]>,
    /// In points. Lines that coincide can be told apart if each is thinner than the last.
    pub width: f32,
}

impl Sample {
    pub fn new(name: impl Into<String>, value: f64) -> Self {
        Self { name: name.into(), value, colour: None, width: 1.5 }
    }

    pub fn coloured(self, colour: [u8; 3]) -> Self {
        Self { colour: Some(colour), ..self }
    }
}

pub struct Series {
    pub latest: Sample,
    /// Time and value.
    pub points: Vec<[f64; 2]>,
    /// Its value when the chart last changed.
    settled_at: f64,
}

pub struct Chart {
    pub quantity: &'static str,
    pub unit: &'static str,
    pub lines: Vec<Series>,
    /// The size of the largest value so far.
    pub largest: f64,
    last_change: f64,
}

impl Chart {
    pub fn new(quantity: &'static str, unit: &'static str) -> Self {
        Self { quantity, unit, lines: Vec::new(), largest: 0.0, last_change: 0.0 }
    }

    pub fn clear(&mut self) {
        *self = Self::new(self.quantity, self.unit);
    }

    /// A second sample at one time replaces the first.
    pub fn push(&mut self, time: f64, samples: impl IntoIterator<Item = Sample>) {
        let resting_from = self.last_change + REST_SHOWN;
        let mut changed = false;
        for sample in samples {
            let known = self.lines.iter().position(|line| line.latest.name == sample.name);
            let value = sample.value;
            self.largest = self.largest.max(value.abs());
            let Some(line) = known.map(|index| &mut self.lines[index]) else {
                self.lines.push(Series { latest: sample, points: vec![[time, value]], settled_at: value });
                changed = true;
                continue;
            };
            let moved = (value - line.settled_at).abs() > LEAST_CHANGE * self.largest;
            // However long a rest is, its first and last points are all that it needs.
            let rests = !moved && line.points.iter().nth_back(1).is_some_and(|[before, _]| *before > resting_from);
            line.points.pop_if(|[last, _]| rests || *last >= time);
            if line.points.len() >= MOST_POINTS {
                line.points = thinned(&line.points, MOST_POINTS / 4);
            }
            line.points.push([time, value]);
            (line.latest, changed) = (sample, changed || moved);
        }
        if changed {
            self.last_change = time;
            self.lines.iter_mut().for_each(|line| line.settled_at = line.latest.value);
        }
    }

    /// The times to show: from the first sample to the latest, or to a little after everything came to rest.
    pub fn period(&self) -> [f64; 2] {
        let ends = || self.lines.iter().flat_map(|line| [line.points.first(), line.points.last()]).flatten();
        let [first, last] = [f64::min, f64::max].map(|pick| ends().map(|[time, _]| *time).reduce(pick).unwrap_or(0.0));
        [first, last.min(self.last_change + REST_SHOWN)]
    }
}

/// The two ends, and the lowest and highest point in each of so many equal spans of time, so that no peak is lost.
pub fn thinned(points: &[[f64; 2]], spans: usize) -> Vec<[f64; 2]> {
    let [first, between @ .., last] = points else { return points.to_vec() };
    let span_of = |point: &[f64; 2]| ((point[0] - first[0]) / (last[0] - first[0]) * spans as f64) as usize;
    let mut kept = vec![*first];
    for span in between.chunk_by(|a, b| span_of(a) == span_of(b)) {
        let by_value = |a: &&[f64; 2], b: &&[f64; 2]| a[1].total_cmp(&b[1]);
        let extremes = [span.iter().min_by(by_value), span.iter().max_by(by_value)];
        kept.extend(span.iter().filter(|point| extremes.contains(&Some(*point))));
    }
    kept.push(*last);
    kept
}

#[cfg(test)]
mod tests {
    use super::*;

    fn chart_of(seconds: u32, value: impl Fn(f64) -> f64) -> Chart {
        let mut chart = Chart::new("Height", "m");
        for time in (0..=60 * seconds).map(|step| f64::from(step) / 60.0) {
            chart.push(time, [Sample::new("ball", value(time))]);
        }
        chart
    }

    #[test]
    fn a_long_run_keeps_its_start_and_its_peaks_in_bounded_memory() {
        let chart = chart_of(600, |time| if time == 1.0 { 7.0 } else { time.sin() });
        let points = &chart.lines[0].points;
        assert!(points.len() <= MOST_POINTS && points.contains(&[1.0, 7.0]) && points.is_sorted_by_key(|at| at[0]));
        assert_eq!(chart.period(), [0.0, 600.0]);
    }

    #[test]
    fn a_long_rest_is_left_off_until_something_happens_again() {
        let fall = |time: f64| if time < 590.0 { (3.0 - time).max(0.0) } else { 1.0 };
        let [rested, woken] = [580, 591].map(|seconds| chart_of(seconds, fall));
        assert_eq!([rested.period(), woken.period()], [[0.0, 3.0 + REST_SHOWN], [0.0, 591.0]]);
        assert_eq!(rested.lines[0].points.last(), Some(&[580.0, 0.0]));
        assert!(woken.lines[0].points.iter().any(|[time, value]| *time > 589.9 && *value == 0.0), "the rest slopes");
    }
}
