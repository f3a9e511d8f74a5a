// Runs one benchmark. The page ends this worker afterwards, which frees its device and memory.

import init, { benchmark } from "./tumble.js";

onmessage = async ({ data: { engine, steps, mostBodies } }) => {
  try {
    await init({ module_or_path: engine });
    await benchmark(steps, mostBodies);
    postMessage({ kind: "done" });
  } catch (error) {
    postMessage({ kind: typeof error === "string" ? "failure" : "crash", text: String(error) });
  }
};
