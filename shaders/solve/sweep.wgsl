// Sweep `lap`, from 1, of block Jacobi with the momentum of Chebyshev's iteration of the fourth kind.
// docs/solver.md has the formulas.
//#use solve/copies

var<uniform> lap: Lap;
var<storage, read_write> page: array<vec4f>;
var<storage, read_write> scratch: array<vec4f>;

@compute @workgroup_size(GROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let place = item(id);
    if place == NONE {
        return;
    }
    let row = load_row(place);
    let index = row.index;
    let velocity_a = velocities[row.bodies.x];
    let velocity_b = velocities[row.bodies.y];
    copy_a = twist_of(velocity_a);
    copy_b = twist_of(velocity_b);
    let bias = scratch[at(index, BIAS)];
    let old_normal = page[at(index, IMPULSES)];
    let old_friction = page[at(index, FRICTION)];
    let change = scratch[at(index, CHANGE)];
    let packed = scratch[at(index, FRICTION_CHANGE)];
    let friction_change = packed.xyz;
    let blunt = packed.w;
    var roll = vec4f(0.0);
    if ROLLING {
        roll = scratch[at(index, ROLL)];
    }
    // An idle manifold's output is already zero.
    let idle = all(old_normal + abs(change) + abs(roll) + vec4f(abs(old_friction.xyz) + abs(friction_change), 0.0) == vec4f(0.0));
    if idle && min4(opening(row, copy_a, copy_b) + bias) >= 0.0 {
        return;
    }

    let k = f32(lap.number);
    let relaxation = RELAXATION * (8.0 * k - 4.0) / (2.0 * k + 1.0);
    let momentum = max((2.0 * k - 3.0) / (2.0 * k + 1.0), 0.0);
    let a = inertia_of(row.bodies.x);
    let b = inertia_of(row.bodies.y);
    let response = split(row, a, b, vec2f(velocity_a.linear.w, velocity_b.linear.w), weights_for(old_normal, a, b), relaxation);
    let compliance = response.normal * (relaxation * min(RECOVERY * params.h, 1.0) / STIFFNESS);
    let softness = select(compliance, vec4f(0.0), bias > vec4f(0.0));

    var normal = press(row, old_normal + momentum * change, bias, response.normal, softness);

    // Friction, and then twist and rolling: together they would let a tower creep.
    let guess = old_friction.xyz + momentum * friction_change;
    let slip = relative(row, copy_a, copy_b).linear * row.across;
    let sliding = clamp_length(guess.xy - slip / response.tangent, row.friction * sum4(normal));
    apply(row, Twist(row.across * (sliding - guess.xy), vec3f(0.0)));
    let spin = copy_b.angular - copy_a.angular;
    var resistance = 0.0;
    if ROLLING {
        resistance = scratch[at(index, SURFACE)].y * sum4(normal);
    }
    let grip = row.friction * dot(normal, max(sqrt(row.x * row.x + row.y * row.y), vec4f(blunt))) + resistance;
    let friction = vec3f(sliding, clamp(guess.z - dot(spin, row.normal) / response.twist, -grip, grip));
    var torque = row.normal * (friction.z - guess.z);
    if ROLLING {
        let rolling_guess = roll.xy + momentum * roll.zw;
        let rolling = clamp_length(rolling_guess - spin * row.across / response.rolling, resistance);
        torque += row.across * (rolling - rolling_guess);
        roll = vec4f(rolling, rolling - roll.xy);
        scratch[at(index, ROLL)] = roll;
    }
    apply(row, Twist(vec3f(0.0), torque));

    normal = press(row, normal, bias, response.normal, softness);
    page[at(index, IMPULSES)] = normal;
    page[at(index, FRICTION)] = vec4f(friction, old_friction.w);
    scratch[at(index, CHANGE)] = normal - old_normal;
    scratch[at(index, FRICTION_CHANGE)] = vec4f(friction - old_friction.xyz, blunt);
    output(row, resultant(row, normal - old_normal, friction - old_friction.xyz, roll.zw), weights_for(normal, a, b));
}
