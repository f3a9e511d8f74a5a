// Sizes every dispatch from the counters, in one invocation. Once a buffer has overflowed, all sizes are zero.
//
// A command runs only if it holds the next ticket, and passes the ticket on only if it ran to its end. So the
// commands queued behind a failed step do nothing, and the host can record them all again.

var<uniform> params: Params;
var<uniform> lap: Lap;
var<storage, read_write> control: Control;
var<storage, read_write> launches: array<vec4u>;

fn size(slot: u32, items: u32, per_group: u32, first: u32) {
    let count = select(0u, items, control.running != 0u);
    let groups = (count + per_group - 1u) / per_group;
    launches[slot * LAUNCH_STRIDE] = vec4u(min(groups, ROW), (groups + ROW - 1u) / ROW, 1u, count);
    launches[slot * LAUNCH_STRIDE + 1u] = vec4u(first, 0u, 0u, 0u);
}

fn open() {
    control.running = u32(control.ticket == params.ticket);
    if control.running == 0u {
        return;
    }
    control.stirring = 0u;
    control.sleepers = 0u;
    control.candidates = 0u;
    control.manifolds = 0u;
    control.workers = 0u;
    control.crowds = 0u;
    control.entries = 0u;
    control.events = 0u;
    control.awake = 0u;
    control.empty = 0u;
    for (var index = 0u; index < params.pages; index++) {
        control.solving[index] = 0u;
        for (var family = 0u; family < FAMILIES; family++) {
            control.queued[index * FAMILIES + family] = 0u;
        }
    }
}

fn is_sound() -> bool {
    return control.candidates <= params.candidate_capacity
        && control.manifolds <= params.manifold_capacity
        && control.events <= params.event_capacity
        && (control.crowds == 0u || (params.switches & HAS_CROWDS) != 0u)
        && control.non_finite == NONE
        && control.crowded == NONE;
}

// After two steps in which nothing stirred, both sets of manifolds are alike, and further ones can be skipped.
fn is_dormant() -> bool {
    return control.stirring == 0u && control.quiet_steps >= 2u;
}

fn advance(phase: u32) {
    if phase == BOUNDED && control.stale_pairs != 0u && !is_dormant() {
        control.pairs = 0u;
        control.levels = 0u;
        for (var level = 0u; level < 32u; level++) {
            control.widest[level] = 0u;
        }
    }
    if phase == SEARCHED && !is_dormant() {
        control.running = u32(control.pairs <= params.pair_capacity);
        control.stale_pairs = 1u - control.running;
    }
    control.running &= u32(is_sound());
    if control.running == 0u || phase < STEPPED {
        return;
    }
    if phase == STEPPED && !is_dormant() {
        control.stored[params.parity] = control.manifolds;
        control.contacts = control.manifolds - control.empty;
        control.quiet_steps = select(control.quiet_steps + 1u, 0u, control.stirring != 0u);
    }
    control.ticket += 1u;
}

@compute @workgroup_size(1)
fn main() {
    if lap.number == OPENED {
        open();
    } else if control.running != 0u {
        advance(lap.number);
    }
    size(ALL_BODIES, params.bodies, GROUP, 0u);
    size(ALL_COLLIDERS, params.colliders, GROUP, 0u);

    let live = u32(!is_dormant());
    let rebuild = live * control.stale_pairs;
    let old_count = live * control.stored[1u - params.parity];
    size(BODIES, live * params.bodies, GROUP, 0u);
    size(GRID_COLLIDERS, rebuild * params.colliders, GROUP, 0u);
    size(GRID_RUNS, rebuild * params.buckets / RUN, GROUP, 0u);
    size(GRID_TOTAL, rebuild, 1u, 0u);
    size(PAIRS, live * control.pairs, GROUP, 0u);
    size(CANDIDATES, control.candidates, GROUP, 0u);
    size(OLD_KEYS, old_count, GROUP, 0u);
    size(WORKERS, control.workers, GROUP, 0u);
    size(CROWDS, control.crowds, 1u, 0u);

    for (var index = 0u; index < params.pages; index++) {
        let first = index * params.page_size;
        let slot = PAGE_LAUNCHES + index * LAUNCHES_PER_PAGE;
        let totals = vec3u(control.manifolds, old_count, control.stored[params.parity]);
        let here = min(max(totals, vec3u(first)) - first, vec3u(params.page_size));
        size(slot + FRESH, here.x, GROUP, first);
        size(slot + OLD, here.y, GROUP, first);
        size(slot + STORED, here.z, GROUP, first);
        size(slot + SPREAD, select(0u, here.x, control.sleepers > 0u), GROUP, first);
        size(slot + SOLVING, control.solving[index], GROUP, first);
        for (var family = 0u; family < FAMILIES; family++) {
            size(slot + QUEUED + family, control.queued[index * FAMILIES + family], GROUP, first);
        }
    }
}
