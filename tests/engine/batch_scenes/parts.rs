//! Parts of scene files, which the tests join.

/// Body 1 is a fast bullet between two walls, and body 2 is light enough to be blown up.
pub const RANGE: &str = "
[[body]]
name = 'floor'
kind = 'static'
shape = { type = 'plane' }
[[body]]
shape = { type = 'sphere', radius = 0.15 }
position = [0, 0.15, -4]
[[body]]
shape = { type = 'sphere', radius = 0.3 }
position = [0, 0.3, 7]
mass = 1e-6
[[body]]
kind = 'static'
shape = { type = 'box', size = [0.2, 3, 3] }
position = [-2.5, 1.5, -4]
[[body]]
kind = 'static'
shape = { type = 'box', size = [0.2, 3, 3] }
position = [2.5, 1.5, -4]
";

/// Bodies 5 and 6, and then two cubes on the tray.
pub const MACHINE: &str = "
[[body]]
name = 'tray'
kind = 'kinematic'
shape = { type = 'box', size = [3, 0.2, 2] }
position = [0, 0.6, 0]
shake = { amplitude = [0, 0.02, 0], frequency = 6, start = 0.05, stop = 0.55 }
[[body]]
name = 'paddle'
kind = 'kinematic'
shape = { type = 'box', size = [0.2, 0.4, 2] }
position = [-1.2, 1, 0]
keyframes = [{ time = 0.1 }, { time = 0.6, position = [0, 1, 0], rotation = { degrees = [0, 30, 0] } }]
[[lattice]]
name = 'load'
shape = { type = 'box', size = [0.5, 0.5, 0.5] }
counts = [2, 1, 1]
position = [0, 0.96, 0]
";

/// These change which kernels a step has, its base steps, and the bodies' colliders.
pub const EVENTS: &str = "
[[event]]
time = 0.1
body = 'load'
restitution = 0.5
velocity = [0, 2, 0]
[[event]]
time = 0.2
body = 7
shape = { type = 'compound', parts = [
    { shape = { type = 'sphere', radius = 0.25 }, position = [0, 0, -0.3] },
    { shape = { type = 'box', size = [0.4, 0.4, 0.4] }, position = [0, 0.1, 0.3] },
] }
[[event]]
time = 0.2
body = 'paddle'
keyframes = [{ time = 0.25 }, { time = 0.5, position = [-1, 2, 0] }]
[[event]]
time = 0.2
body = 8
rotation = { degrees = [0, 20, 0] }
[[event]]
time = 0.3
body = 'tray'
shake = { amplitude = [0.005, 0, 0], frequency = 14, start = 0.3, stop = 0.6 }
[[event]]
time = 0.45
body = 'paddle'
remove = true
";

/// A weight that hangs by a weak joint from a driven link, and a glued wall.
pub const FRAIL: &str = "
[[body]]
name = 'link'
shape = { type = 'box', size = [0.3, 0.8, 0.3] }
position = [4, 3, 0]
[[body]]
name = 'weight'
shape = { type = 'box', size = [0.5, 0.5, 0.5] }
position = [4, 2.3, 0]
mass = 50
[[lattice]]
name = 'wall'
shape = { type = 'box', size = [0.5, 0.5, 0.5] }
counts = [2, 3, 1]
spacing = [0.5, 0.5, 0.5]
position = [-4, 0.25, 2]
glue = { break_force = 9000 }
[[joint]]
type = 'hinge'
b = 'link'
anchor = [4, 3.4, 0]
axis = [0, 0, 1]
[[joint]]
type = 'ball'
a = 'link'
b = 'weight'
anchor = [4, 2.6, 0]
break_force = 1500
";

/// Bodies of one, two and three colliders fall on to whatever is there, and those that stray are removed.
pub const SPOUT: &str = "
[[emitter]]
name = 'grit'
shape = [{ type = 'sphere', radius = 0.2 }, { type = 'box', size = [0.3, 0.3, 0.3] }, { type = 'compound', parts = [
    { shape = { type = 'sphere', radius = 0.14 }, position = [-0.1, 0, 0] },
    { shape = { type = 'sphere', radius = 0.14 }, position = [0.1, 0, 0] },
] }]
rate = 45
min = [-0.6, 1.5, -0.6]
max = [0.6, 1.7, 0.6]
velocity = [0, -2, 3]
[[region]]
min = [-inf, -inf, 1.2]
max = [inf, inf, 5]
";

pub const MEASURES: &str = "
[[measure]]
body = 'floor'
[[measure]]
body = 'paddle'
[[measure]]
body = 'load'
[[measure]]
name = 'window'
min = [-2, 0.9, -5]
max = [2, 1.4, 2]
";
