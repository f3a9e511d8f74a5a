"""Nexus, a wgpu rigid-body engine, behind `run SCENE --steps N --out FILE`: boxes only, last frame only."""

import json
import sys
import time
import tomllib
from pathlib import Path

import nexus3d as nx  # type: ignore[import-not-found]

COMPILING_STEPS = 3


def after(word: str) -> str:
    return sys.argv[sys.argv.index(word) + 1]


def main() -> None:
    bodies, steps = tomllib.loads(Path(after("run")).read_text())["body"], int(after("--steps"))
    device = nx.NexusViewer(64, 64, headless=True)  # owns the device; nothing is drawn
    device.init_backend()
    state, pipeline, handles = nx.NexusState(), nx.NexusPipeline(), []
    for body in bodies:
        is_static = body["kind"] == "static"
        builder = nx.RigidBodyBuilder.fixed() if is_static else nx.RigidBodyBuilder.dynamic().can_sleep(False)
        pose = nx.Pose.from_parts(nx.Vec3(*body["position"]), nx.Quat.from_xyzw(*body["rotation"]))
        half = [edge / 2 for edge in body["shape"]["size"]]
        collider = nx.ColliderBuilder.cuboid(*half).friction(body["friction"]).density(1000)
        handles.append(state.insert_rigid_body(builder.pose(pose).build(), collider.build(), nx.RbdCoupling.NONE))
    state.set_rbd_timestep(1 / 60, 4)
    state.set_rbd_steps_per_frame(1)
    state.set_rbd_collisions_capacity(max(4096, 8 * len(bodies)))
    state.finalize(device)
    state.set_rbd_gravity(device, nx.Vec3(0, -9.81, 0))

    seconds: list[float] = []
    for _ in range(steps):
        start = time.perf_counter()
        pipeline.simulate(device, state)
        positions, rotations = state.read_body_poses(device)  # waits for the device
        seconds.append(time.perf_counter() - start)
    velocities, _ = state.read_body_velocities(device)

    lines = ["px,py,pz,qx,qy,qz,qw,vx,vy,vz"]
    for handle in handles:
        row = state.body_gpu_index(0, handle)
        lines.append(",".join(map(str, [*positions[row], *rotations[row][[1, 2, 3, 0]], *velocities[row]])))
    Path(after("--out")).write_text("\n".join(lines) + "\n")
    warm = seconds[COMPILING_STEPS:]
    print(json.dumps({"adapter": "wgpu's choice", "ms_per_step": 1e3 * sum(warm) / len(warm)}))


if __name__ == "__main__":
    main()
