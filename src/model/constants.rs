//! The numbers that both backends share. The shaders get them as WGSL constants of the same names.

macro_rules! shared_constants {
    ($($(#[$doc:meta])* $name:ident: $type:ident = $value:expr;)*) => {
        $($(#[$doc])* pub const $name: $type = $value;)*

        pub fn wgsl() -> String {
            [$(format!("const {}: {} = {:?};\n", stringify!($name), stringify!($type).replace("f64", "f32"), $name)),*].concat()
        }
    };
}

shared_constants! {
    /// Bounds grow by this, and contacts are kept to twice this, m. It covers a step's gain of speed by gravity.
    SKIN: f64 = 0.01;
    /// The gap of a manifold's unused points, m.
    FAR: f64 = 1e6;
    /// A manifold is recycled while its bodies have moved less than this share of the smaller radius.
    RECYCLE_SHIFT: f64 = 0.02;
    /// ...and turned less than this, rad. At 0.005, tall columns fall.
    RECYCLE_ANGLE: f64 = 0.02;
    /// Sweeps in a substep. `RELAXATION` and `STIFFNESS` hold for this count only.
    SWEEPS: u32 = 8;
    /// sin²(7π/17), a root of the 8-sweep polynomial: a lone inelastic impact leaves no rebound.
    RELAXATION: f64 = 0.9251;
    /// (hω)² of a soft contact: as stiff as 8 sweeps carry without jitter.
    STIFFNESS: f64 = 33.2;
    /// The rate at which overlap is undone, 1/s.
    RECOVERY: f64 = 5.0;
    /// The fastest that overlap is undone, m/s.
    MAX_RECOVERY_SPEED: f64 = 3.0;
    /// An impulse that stops an approach faster than this is not warm-started, m/s.
    SHOCK_SPEED: f64 = 0.5;
    /// The weight of an unloaded manifold in the split of a body's mass.
    IDLE_WEIGHT: f64 = 0.1;
    /// The most that load adds to that weight. Uncapped, a nudged tower sways ever more.
    MAX_LOAD_WEIGHT: f64 = 2.0;
    /// However many lighter bodies a body touches, together they weigh as this many in the split of its mass.
    CROWD_WEIGHT: f64 = 8.0;
    /// The least lever of twist friction on a box or hull, over its radius. Without it, a cube that is pinned between two
    /// opposite corners spins for ever.
    BLUNTNESS: f64 = 0.02;
    /// Sweeps that add the bounce.
    BOUNCE_SWEEPS: u32 = 2;
    /// Passes over the normals in each of those.
    BOUNCE_PASSES: u32 = 6;
    /// The speed at which bodies born overlapping are moved apart, m/s.
    PUSH_SPEED: f64 = 1.0;
    /// The rate at which such overlap is handed to the solver, m/s.
    OVERLAP_LEAK: f64 = 0.25;
    /// A body is tangled if it has this many birth overlaps deeper than a tenth of the thickness.
    TANGLE: u32 = 3;
    /// The rate at which a tangle's deep overlaps are undone, 1/s. At one speed for all, only its rim would move.
    TANGLE_RATE: f64 = 8.0;
    /// The most that the sag limiter lifts a contact, m.
    MAX_SAG_LIFT: f64 = 0.0025;
    /// A body is calm below this speed, in its radii per second.
    CALM_SPEED: f64 = 0.02;
    /// How long a body is calm before it sleeps, s.
    CALM_TIME: f64 = 0.5;
    /// A neighbour wakes a sleeper at this multiple of the calm speed.
    WAKE_RATIO: f64 = 3.0;
    /// A sleeper wakes when its load differs by this share from what it fell asleep with.
    LOAD_TOLERANCE: f64 = 0.01;
    /// Loads are summed as integers, in parts of this many to that load.
    LOAD_PARTS: f64 = 65536.0;
    /// How many contacts deep the hardest hit wakes bodies within its own step.
    MAX_ALARM: u32 = 6;
    /// For how many contacts bodies stay awake around a moving kinematic body, and below a stirring one.
    CARRY_REACH: u32 = 64;
    /// An unloaded contact ends once it is this wide, m.
    PARTING_GAP: f64 = 0.005;
    /// Most vertices of a face that take part in clipping.
    FEATURE_CORNERS: u32 = 12;
    /// Most runs of GJK for one pair.
    SEARCH_ROUNDS: u32 = 10;
    /// Most iterations in one run.
    GJK_ITERATIONS: u32 = 16;
    /// Most pairs that one collider may find among those no smaller than itself.
    MAX_OWNED_PAIRS: u32 = 1024;
    /// Farther from the origin than this, a body has left the world, m.
    WORLD_RADIUS: f64 = 1e9;
    /// The `triangle` of a key whose first collider is no mesh.
    NO_TRIANGLE: u32 = u32::MAX;
}
