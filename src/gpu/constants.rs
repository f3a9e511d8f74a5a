//! The numbers that the host and the shaders agree on. The shaders get them as WGSL constants of the same names.

use crate::model::state::flag;

macro_rules! gpu_constants {
    ($($(#[$doc:meta])* $name:ident = $value:expr;)*) => {
        $($(#[$doc])* pub const $name: u32 = $value;)*

        pub fn wgsl() -> String {
            [$(format!("const {}: u32 = {}u;\n", stringify!($name), $name)),*].concat()
        }
    };
}

gpu_constants! {
    NONE = u32::MAX;
    /// Invocations in a workgroup.
    GROUP = 64;
    WIDE_GROUP = 256;
    /// Workgroups in a row of a dispatch.
    ROW = 1024;
    /// Buckets that one invocation of the scan adds up.
    RUN = 16;
    /// A body with more manifolds than this is gathered by a whole workgroup.
    CROWD_DEGREE = 48;
    /// The most manifolds that such a workgroup can sort within the loop limit of Mesa 22.
    MAX_DEGREE = 131_072;
    MAX_PAGES = 32;

    KIND_NONE = 0;
    KIND_DYNAMIC = 1;
    KIND_STATIC = 2;
    KIND_KINEMATIC = 3;

    // In order of rank.
    FORM_NONE = 0;
    FORM_PLANE = 1;
    FORM_PATCH = 2;
    FORM_BOX = 3;
    FORM_HULL = 4;
    FORM_CYLINDER = 5;
    FORM_CAPSULE = 6;
    FORM_SPHERE = 7;

    // A body's flags.
    ASLEEP = flag::ASLEEP;
    TANGLED = flag::TANGLED;
    WOKEN = flag::WOKEN;
    CHANGED = flag::CHANGED;
    REWEIGHED = flag::REWEIGHED;
    PLACED = flag::PLACED;
    ARRIVING = flag::ARRIVING;

    // What an edit changes.
    BORN = 1;
    SETS_POSE = 2;
    SETS_VELOCITY = 4;

    // A body's role in a step. It is zero for one that is static or still.
    SLEEPER = 1;
    /// Dynamic and not asleep.
    STIRRER = 2;
    /// Kinematic and moving.
    DRIVER = 3;

    // A manifold's flags.
    POINT_COUNT = 7;
    TOUCHING = 8;
    SENSING = 16;
    /// One body is not dynamic.
    ANCHORED = 32;
    /// One body is kinematic.
    DRIVEN = 64;
    SOLVED = 128;
    MOVES_A = 256;
    MOVES_B = 512;

    /// Manifolds in a block of a page.
    BLOCK = 32;
    FIELDS = 12;
    /// Body A, body B, friction, flags.
    HEAD = 0;
    /// w: overlap from birth.
    NORMAL = 1;
    /// w: the sag limiter's lift.
    ARM_A = 2;
    /// w: the first rolling impulse.
    ARM_B = 3;
    POINTS_X = 4;
    POINTS_Y = 5;
    IMPULSES = 6;
    /// Two tangents and the twist. w: the least gap.
    FRICTION = 7;
    BUILT_GAPS = 8;
    /// w: the second rolling impulse.
    BUILT_OFFSET = 9;
    BUILT_ROTATION_A = 10;
    BUILT_ROTATION_B = 11;

    // The fields of a scratch page, which lasts from the solve until the next step.
    BIAS = 0;
    CHANGE = 1;
    /// w: a copy of the least lever, which spares a sweep one read.
    FRICTION_CHANGE = 2;
    /// The rolling impulses and their change.
    ROLL = 3;
    GAPS = 4;
    APPROACH = 5;
    /// Thickness, rolling resistance times radius, restitution, and the least lever of twist friction.
    SURFACE = 6;
    EARLIER_IMPULSES = 7;
    /// z: the impulse that this substep spends on stopping a fast approach.
    EARLIER_FRICTION = 8;
    REBOUND = 9;
    STEP_IMPULSE = 10;
    /// From B's centre of mass to the centre of its collider. w: how deep that centre lies under the contact.
    PART = 11;

    // The narrowphase's kernels.
    BOXES = 0;
    SPHERES = 1;
    CONVEX = 2;
    FAMILIES = 3;

    // Bits of `Params::switches`.
    SLEEPS = 1;
    WAKES_ALL = 2;
    HAS_CROWDS = 4;

    // Where in a command the planner is called. The last two end it.
    OPENED = 0;
    BOUNDED = 1;
    SEARCHED = 2;
    COUNTED = 3;
    STEPPED = 4;
    CLOSED = 5;

    /// In vec4s: the largest alignment that a device may ask of a uniform's offset.
    LAUNCH_STRIDE = 16;
    // The dispatch sizes that the planner writes.
    ALL_BODIES = 0;
    ALL_COLLIDERS = 1;
    /// As `ALL_BODIES`, but none while the whole world sleeps. So are all that follow.
    BODIES = 2;
    GRID_COLLIDERS = 3;
    GRID_RUNS = 4;
    GRID_TOTAL = 5;
    PAIRS = 6;
    CANDIDATES = 7;
    OLD_KEYS = 8;
    WORKERS = 9;
    CROWDS = 10;
    PAGE_LAUNCHES = 11;
    // ...and for each page: this step's manifolds, the last step's, and those of the last commit.
    FRESH = 0;
    OLD = 1;
    STORED = 2;
    /// As `FRESH`, but none if nothing sleeps.
    SPREAD = 3;
    SOLVING = 4;
    /// One for each family.
    QUEUED = 5;
    LAUNCHES_PER_PAGE = QUEUED + FAMILIES;
}
