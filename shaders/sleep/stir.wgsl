// Clears each body's marks, and notes whether anything in the world is stirring.
//#use common/launch common/body

var<storage, read> states: array<State>;
var<storage, read> props: array<Props>;
var<storage, read> forces: array<Force>;
var<storage, read_write> marks: array<Marks>;
var<storage, read_write> control: AtomicControl;

@compute @workgroup_size(GROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let body = item(id);
    if body == NONE {
        return;
    }
    let kind = props[body].kind;
    let flags = states[body].flags;
    let forced = any(forces[body].linear != vec3f(0.0)) || any(forces[body].torque != vec3f(0.0));
    let woken = forced || (flags & WOKEN) != 0u || (params.switches & WAKES_ALL) != 0u;
    var own = Marks();
    own.alarm = select(0u, MAX_ALARM, woken && kind != KIND_NONE);
    if kind == KIND_DYNAMIC {
        own.role = select(STIRRER, SLEEPER, (flags & ASLEEP) != 0u);
    } else if kind == KIND_KINEMATIC && is_moving(states[body]) {
        own.role = DRIVER;
    }
    marks[body] = own;

    // Reading first spares most invocations a contended write.
    if (own.alarm > 0u || own.role >= STIRRER) && atomicLoad(&control.stirring) == 0u {
        atomicStore(&control.stirring, 1u);
    }
    if own.role == SLEEPER && atomicLoad(&control.sleepers) == 0u {
        atomicStore(&control.sleepers, 1u);
    }
}
