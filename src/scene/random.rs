//! The seeded generator behind every layout. A seed must give the same scene in every release, so the algorithm
//! (SplitMix64, by Steele, Lea and Flood) is fixed here and not left to a dependency.

use glam::{DQuat, DVec3, DVec4};

pub struct Random(u64);

impl Random {
    pub fn new(seed: u64) -> Self {
        Self(seed)
    }

    /// An independent generator for each `key`, so that one item's draws never shift another's.
    pub fn keyed(seed: u64, key: u64) -> Self {
        Self(Self(Self(seed).next() ^ key).next())
    }

    pub fn next(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9E37_79B9_7F4A_7C15);
        let mixed = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
        mixed ^ (mixed >> 31)
    }

    /// From 0 up to, but not including, 1.
    pub fn unit(&mut self) -> f64 {
        (self.next() >> 11) as f64 / (1_u64 << 53) as f64
    }

    pub fn between(&mut self, low: f64, high: f64) -> f64 {
        low + (high - low) * self.unit()
    }

    pub fn index(&mut self, length: usize) -> usize {
        (self.unit() * length as f64) as usize
    }

    pub fn in_box(&mut self, min: DVec3, max: DVec3) -> DVec3 {
        min + (max - min) * DVec3::new(self.unit(), self.unit(), self.unit())
    }

    pub fn direction(&mut self) -> DVec3 {
        loop {
            let point = self.in_box(DVec3::NEG_ONE, DVec3::ONE);
            if (1e-3..1.0).contains(&point.length_squared()) {
                return point.normalize();
            }
        }
    }

    /// Uniform over all orientations. It uses no trigonometry, whose last bit differs between platforms.
    pub fn rotation(&mut self) -> DQuat {
        loop {
            let point = DVec4::from_array(std::array::from_fn(|_| self.between(-1.0, 1.0)));
            if (1e-3..1.0).contains(&point.length_squared()) {
                return DQuat::from_vec4(point.normalize());
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn is_splitmix64() {
        let mut random = Random::new(0);
        assert_eq!([random.next(), random.next()], [0xE220_A839_7B1D_CDAF, 0x6E78_9E6A_A1B9_65F4]);
    }

    #[test]
    fn rotations_favour_no_direction() {
        let mut random = Random::new(1);
        let ups: Vec<DVec3> = (0..20_000).map(|_| random.rotation() * DVec3::Y).collect();
        let mean = |of: fn(&DVec3) -> DVec3| ups.iter().map(of).sum::<DVec3>() / 20_000.0;
        assert!(mean(|up| *up).length() < 0.02);
        assert!(mean(|up| up * up).abs_diff_eq(DVec3::splat(1.0 / 3.0), 0.01));
    }
}
