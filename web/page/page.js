// Starts the page: sees that the browser can run it, downloads the engine, and hands that to the viewer and the benchmark.

import { offerBenchmark } from "./benchmark.js";
import { showFailure, showProgress } from "./status.js";
import { startViewer } from "./viewer.js";

/** The name of what keeps this browser from running the page, if anything does. */
async function obstacle() {
  if (!isSecureContext) return "insecure";
  if (!navigator.gpu) return "noWebGpu";
  if (!(await navigator.gpu.requestAdapter().catch(() => null))) return "noAdapter";
  return null;
}

/** Compiles from bytes, which works whatever media type the server gives the file. */
async function downloadEngine() {
  const response = await fetch(new URL("tumble_bg.wasm", import.meta.url));
  if (!response.ok) throw new Error(`${response.url}: status ${response.status}`);
  // The length of a compressed response is not that of the bytes which come out of it.
  const length = response.headers.has("Content-Encoding") ? 0 : Number(response.headers.get("Content-Length"));
  let received = 0;
  const counter = new TransformStream({
    transform(chunk, next) {
      received += chunk.length;
      showProgress(`Loading the engine: ${(received / 1e6).toFixed(1)} MB`, length ? received / length : null);
      next.enqueue(chunk);
    },
  });
  return WebAssembly.compile(await new Response(response.body.pipeThrough(counter)).arrayBuffer());
}

async function start() {
  showProgress("Loading the engine", null);
  const cause = await obstacle();
  if (cause) return showFailure(cause);
  let engine;
  try {
    engine = await downloadEngine();
  } catch (error) {
    return showFailure("download", String(error));
  }
  offerBenchmark(engine, startViewer(engine));
}

await start().catch((error) => showFailure("crash", String(error)));
