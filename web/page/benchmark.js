// The benchmark's dialogue: starts and stops it, and shows its results as they come.

import { FAILURES, element, setBar } from "./status.js";

/** `holdViewer(true)` keeps the viewer from sharing the GPU with it. */
export function offerBenchmark(engine, holdViewer) {
  const dialog = element("benchmark");
  let stop = () => {};
  element("show-benchmark").disabled = false;
  element("show-benchmark").onclick = () => {
    holdViewer(true);
    dialog.showModal();
    if (element("results").hidden) element("benchmark-form").requestSubmit();
  };
  element("benchmark-form").onsubmit = (event) => {
    event.preventDefault();
    stop();
    stop = start(engine);
  };
  element("stop-benchmark").onclick = () => stop();
  element("close-benchmark").onclick = () => dialog.close();
  dialog.onclose = () => {
    stop();
    holdViewer(false);
    element("canvas").focus();
  };
  element("copy-report").onclick = copyReport;
}

/** Returns a function that stops it. */
function start(engine) {
  const worker = new Worker(new URL("benchmark-worker.js", import.meta.url), { type: "module" });
  const parts = {
    browser: `Browser: ${navigator.userAgent}`,
    check: "",
    suite: "",
    warnings: "",
    ending: "Not finished yet.",
  };
  const addToReport = (news) => {
    element("report").value = Object.values(Object.assign(parts, news)).filter(Boolean).join("\n\n") + "\n";
  };
  let isRunning = true;
  const end = (status, ending = status) => {
    if (!isRunning) return;
    isRunning = false;
    worker.terminate();
    showRunning(false);
    element("benchmark-status").textContent = status;
    addToReport({ ending });
  };
  const fail = (name, text) => end(`${FAILURES[name][0]} (${text}). Start again with fewer bodies.`);
  const handlers = {
    progress({ task, share }) {
      element("benchmark-status").textContent = task;
      setBar(element("benchmark-bar"), share);
    },
    checked({ passed, conclusion, report }) {
      const advice =
        " Nothing is timed. Update the browser and the graphics driver, and if that does not help send in this report.";
      element("verdict").textContent = passed ? conclusion : conclusion + advice;
      element("verdict").classList.toggle("failed", !passed);
      element("results").hidden = false;
      addToReport({ check: "```\n" + report + "\n```" });
    },
    timed(results) {
      showTimings(results);
      addToReport({ suite: results.report.trimEnd() });
    },
    warning: ({ text }) => addToReport({ warnings: `${parts.warnings}\nWarning: ${text}`.trimStart() }),
    done: () => end("Finished.", ""),
    failure: ({ text }) => fail("device", text),
    crash: ({ text }) => fail("crash", text),
  };
  worker.onmessage = ({ data }) => isRunning && handlers[data.kind](data);
  worker.onerror = (error) => fail("crash", error.message ?? "its script did not load");

  element("results").hidden = element("plot").hidden = true;
  [element("timings"), element("omissions")].forEach((part) => part.replaceChildren());
  showRunning(true);
  handlers.progress({ task: "Opening the device", share: null });
  worker.postMessage({
    engine,
    steps: element("steps").valueAsNumber,
    mostBodies: element("most-bodies").valueAsNumber,
  });
  return () => end("Stopped before the end.");
}

function showRunning(isRunning) {
  element("start-benchmark").hidden = element("steps").disabled = element("most-bodies").disabled = isRunning;
  element("stop-benchmark").hidden = element("benchmark-bar").hidden = !isRunning;
}

function showTimings({ headings, rows, omissions, plot }) {
  const row = (tag, texts) => {
    const cells = texts.map((textContent) => Object.assign(document.createElement(tag), { textContent }));
    const line = document.createElement("tr");
    line.append(...cells);
    return line;
  };
  element("timings").replaceChildren(row("th", headings), ...rows.map((cells) => row("td", cells)));
  element("omissions").textContent = omissions;
  // As an image, it can run no script.
  URL.revokeObjectURL(element("plot").src);
  element("plot").src = URL.createObjectURL(new Blob([plot], { type: "image/svg+xml" }));
  element("plot").hidden = false;
}

async function copyReport() {
  const say = (text) => (element("benchmark-status").textContent = text);
  element("report").select();
  await navigator.clipboard.writeText(element("report").value).then(
    () => say("The report has been copied."),
    () => say("The browser did not allow copying. The report is selected, so copy it from there."),
  );
}
