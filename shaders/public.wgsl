// The position is that of the shape's origin. The rotation is a unit quaternion x, y, z, w.
struct Pose { position: vec3f, flags: u32, rotation: vec4f }
const POSE_ALIVE: u32 = 1u;
const POSE_ASLEEP: u32 = 2u;

// Along and about world axes, at the centre of mass.
struct Force { linear: vec3f, torque: vec3f }
