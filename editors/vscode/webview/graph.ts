// The graph's page: toolbar, fault list, and messages from the extension.

import type { FromWebview, GraphAddress, ToWebview } from "../src/graph/messages";
import type { Cfg, Fault, Position, Range } from "../src/protocol";
import { counted, reason } from "../src/wording";
import "./graph.css";
import { Scene } from "./scene";

/** The layout's time grows faster than the graph, and past this it would freeze the page. */
const MAX_BLOCKS = 1500;
const MAX_FAULTS = 200;

const host = acquireVsCodeApi<GraphAddress>();
const send = (message: FromWebview) => host.postMessage(message);
const jump = (range: Range) => send({ type: "jump", range });

function byId<T extends Element>(id: string, type: new () => T): T {
  const element = document.getElementById(id);
  if (element instanceof type) return element;
  throw new Error(`the page has no #${id}`);
}

const scene = new Scene(byId("canvas", SVGElement), byId("scene", SVGElement), jump);
const dominators = byId("dominators", HTMLInputElement);
const find = byId("find", HTMLInputElement);
const faultList = byId("faults", HTMLElement);
let shown: Cfg | undefined;
/** Which fault's path is drawn. It outlasts edits that leave the fault alone. */
let tracedMessage: string | undefined;

/** `state` dims or hides a graph that is no longer the program's. */
function notify(text: string, state?: "pending" | "unavailable"): void {
  for (const name of ["pending", "unavailable"]) document.body.classList.toggle(name, name === state);
  const notice = byId("notice", HTMLElement);
  notice.textContent = text;
  notice.hidden = text === "";
}

function render(cfg: Cfg, cursor?: Position): void {
  const afresh = cfg.function !== shown?.function;
  // A comparison has just found this, and the user is waiting to see it.
  const blamed = shown?.faults.some(({ edge }) => edge) ? undefined : cfg.faults.find(({ edge }) => edge);
  const pointedAt = afresh ? cfg.faults.find(({ range }) => range.start.line === cursor?.line) : undefined;
  tracedMessage = (blamed ?? pointedAt)?.message ?? tracedMessage;
  shown = cfg;
  byId("function", HTMLElement).textContent = cfg.function;
  byId("summary", HTMLElement).textContent =
    `${counted(cfg.blocks.length, "block")}, ${counted(cfg.edges.length, "edge")}`;
  faultList.replaceChildren(...cfg.faults.slice(0, MAX_FAULTS).map(faultRow));
  try {
    if (cfg.blocks.length > MAX_BLOCKS) {
      throw new Error(
        `it has more than ${counted(MAX_BLOCKS, "block")}. Use Show Compact MIR, or nyllvm-lsp --emit dot.`,
      );
    }
    notify("");
    scene.show(cfg, dominators.checked);
  } catch (error) {
    scene.clear();
    notify(`Cannot draw this function: ${reason(error)}`);
  }
  const traced =
    (blamed ? undefined : pointedAt) ??
    cfg.faults.find(({ message }) => message === tracedMessage) ??
    cfg.faults.find(({ path }) => path.length > 0);
  trace(traced);
  const fault = traced ?? cfg.faults.find(({ severity }) => severity === "error");
  if (blamed) scene.open(undefined, blamed.block);
  else if (afresh) scene.open(cursor, fault?.block ?? cfg.entry);
}

function faultRow(fault: Fault): HTMLElement {
  const row = document.createElement("button");
  const place = document.createElement("b");
  place.textContent = fault.block === null ? fault.code : `bb${fault.block} ${fault.code}`;
  row.className = fault.severity;
  const path = document.createElement("i");
  if (fault.edge) path.textContent = " (the red edge)";
  else if (fault.path.length > 0) path.textContent = " (the red path avoids the definition)";
  row.append(place, fault.message, path);
  row.addEventListener("click", () => {
    tracedMessage = fault.message;
    trace(fault);
    if (fault.block !== null) scene.goTo(fault.block);
    jump(fault.range);
  });
  return row;
}

function trace(fault: Fault | undefined): void {
  scene.trace(fault);
  [...faultList.children].forEach((row, index) =>
    row.classList.toggle("traced", shown?.faults[index] === fault),
  );
}

function goToBlock(): void {
  const id = /^(?:bb)?(\d+)$/.exec(find.value.trim())?.[1];
  find.ariaInvalid = String(find.value !== "" && !scene.goTo(Number(id)));
}

function onClick(id: string, action: () => void): void {
  byId(id, HTMLElement).addEventListener("click", action);
}

onClick("function", () => send({ type: "pickFunction" }));
onClick("fold", () => send({ type: "toggleFold" }));
onClick("zoom-in", () => scene.viewport.scaleBy(1.5));
onClick("zoom-out", () => scene.viewport.scaleBy(1 / 1.5));
onClick("fit", () => scene.fit());
onClick("dominators", () => {
  if (shown) render(shown);
});
find.addEventListener("input", goToBlock);
find.addEventListener("keydown", ({ key }) => {
  if (key === "Enter") goToBlock();
});

window.addEventListener("message", ({ data: message }: MessageEvent<ToWebview>) => {
  switch (message.type) {
    case "graph":
      host.setState(message.address);
      byId("fold", HTMLInputElement).checked = message.address.fold ?? false;
      render(message.cfg, message.cursor);
      break;
    case "unavailable":
      notify(`The graph is not available: ${message.reason}`, "unavailable");
      break;
    case "compiling":
      notify("Compiling…", "pending");
      break;
    case "running":
      scene.markRunning(message.block);
      break;
    case "cursor":
      scene.followCursor(message.position);
      break;
  }
});
send({ type: "ready" });
