// Runs one benchmark. The page ends this worker afterwards, which frees its device and memory.

import init, { benchmark } from "./tumble.js";

onmessageerror = () => postMessage({ kind: "crash", text: "The browser could not pass the engine to its worker." });

onmessage = async ({ data: { engine, steps, mostBodies } }) => {
  try {
    await init({ module_or_path: engine });
    await benchmark(steps, mostBodies);
    postMessage({ kind: "done" });
  } catch (error) {
    postMessage({ kind: typeof error === "string" ? "failure" : "crash", text: String(error) });
  }
};
