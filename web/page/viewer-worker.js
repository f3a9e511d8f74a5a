// Runs the viewer's frames. Input is kept until the next begins, since a frame may wait for the device.

import init, { Canvas } from "./tumble.js";

/** How often an idle viewer looks whether its device is still there, ms. */
const IDLE_CHECK = 1000;

const state = { size: null, scale: null, events: [], files: null, isHeld: false, isDue: true };
let wake = () => {};

const handlers = {
  start(message) {
    handlers.resize(message);
    // The engine throws text when the device fails. Anything else is a fault in the program.
    run(message).catch((error) =>
      postMessage({ kind: typeof error === "string" ? "failure" : "crash", text: String(error) }),
    );
  },
  resize: ({ size, scale }) => Object.assign(state, { size, scale }),
  input: ({ events }) => state.events.push(...events),
  files: (files) => (state.files = files),
  hold: ({ isHeld }) => (state.isHeld = isHeld),
};

onmessageerror = () => postMessage({ kind: "crash", text: "The browser could not pass the engine to its worker." });

onmessage = ({ data }) => {
  handlers[data.kind](data);
  state.isDue = true;
  wake();
};

/** Ends after this many milliseconds, or at the next message. */
function rest(time) {
  let timer;
  return new Promise((resolve) => {
    wake = resolve;
    timer = setTimeout(resolve, time);
  }).finally(() => clearTimeout(timer));
}

/** Up to the next press or release. A slider would miss a tap that began and ended within one frame. */
function takeEvents() {
  const button = state.events.findIndex((event) => event.type === "button");
  return state.events.splice(0, button < 0 ? Infinity : button + 1);
}

async function run({ engine, canvas, keys, size, isTouched }) {
  await init({ module_or_path: engine });
  const viewer = await Canvas.open(canvas, JSON.stringify({ keys, size, isTouched }));
  let lastFrame = null;
  for (;;) {
    await new Promise((resolve) => requestAnimationFrame(resolve));
    const { size, scale, files } = state;
    const events = takeEvents();
    Object.assign(state, { files: null, isDue: state.events.length > 0 });
    if (files)
      viewer.openFiles(
        files.names,
        files.contents.map((buffer) => new Uint8Array(buffer)),
      );
    const status = await viewer.frame(JSON.stringify({ size, scale, events, time: performance.now() / 1e3 }));
    postMessage({ kind: "status", ...status });

    // A slow device would otherwise be sent frames faster than it draws them. Two may be under way.
    const frameBefore = lastFrame;
    lastFrame = viewer.finished();
    // Its failure is thrown when it is awaited.
    lastFrame.catch(() => {});
    await frameBefore;

    const due = performance.now() + status.pause;
    while (state.isHeld || (!state.isDue && performance.now() < due)) {
      await viewer.finished();
      if (state.isHeld || !state.isDue)
        await rest(state.isHeld ? IDLE_CHECK : Math.min(IDLE_CHECK, due - performance.now()));
    }
  }
}
