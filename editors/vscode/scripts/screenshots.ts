// Regenerates the pictures in docs/images from the packaged extension.

import * as path from "node:path";
import { setTimeout } from "node:timers/promises";
import { BADLY_WIRED, COLLATZ, LAST_ODD, lineOf, NOT_DOMINATED, USING } from "../test/support/programs";
import { Session } from "../test/support/session";
import { findTools } from "../test/support/tools";
import type { Workbench } from "../test/support/workbench";
import { REPOSITORY } from "./vsix";

const FILE = "collatz.mir.json";
const SETTINGS = {
  "breadcrumbs.enabled": false,
  "editor.fontSize": 13,
  "editor.lightbulb.enabled": "off",
  "security.workspace.trust.enabled": false,
  "workbench.activityBar.location": "hidden",
};

/** Leaves out the title bar, which names the folder. */
async function capture({ page }: Workbench, name: string): Promise<void> {
  await page.mouse.move(0, 0);
  // Hints, lenses and colours arrive one after another, and nothing signals the last.
  await setTimeout(3000);
  const top = (await page.locator(".part.editor").boundingBox())?.y ?? 0;
  const { width, height } = page.viewportSize() ?? { width: 0, height: 0 };
  const clip = { x: 0, y: top, width, height: height - top };
  await page.screenshot({ path: path.join(REPOSITORY, "docs/images", name), clip });
}

async function photograph(session: Session): Promise<void> {
  const code = await session.openFolder("project", {
    ...USING.files,
    ".vscode/settings.json": JSON.stringify({ "nyllvm.compiler.path": "tools/hakorune" }),
  });
  await code.open(FILE, NOT_DOMINATED);
  await code.command("View: Close Primary Side Bar");
  await code.goTo(lineOf(NOT_DOMINATED, '"rhs": 9'), 69);
  await code.command("nyllvm: Show LLVM IR");
  await code.line("collatz · steps-0.mir.ll", "bb5").waitFor();
  await code.command("Go to Next Problem (Error");
  await code.page.locator(".marker-widget").waitFor();
  await code.editor(FILE).hover({ position: { x: 20, y: 20 } });
  for (let turn = 0; turn < 10; turn++) await code.page.mouse.wheel(0, -500);
  await capture(code, "editor.png");

  await code.page.keyboard.press("Escape");
  await code.command("nyllvm: Show Control-Flow Graph");
  await code.webview.locator(".block.error").waitFor();
  await capture(code, "graph.png");

  code.folder.write(FILE, COLLATZ);
  await code.command("Preferences: Color Theme");
  await code.pick("Light Modern");
  await code.webview.locator(".block.error").waitFor({ state: "detached" });
  await code.command("nyllvm: Run");
  await code.webview.locator(".block.taken").first().waitFor();
  await code.command("View: Toggle Panel Visibility");
  await capture(code, "run.png");

  await code.reset();
  code.folder.write("last-odd.ast.json", LAST_ODD.tree);
  await code.open("last-odd.mir", BADLY_WIRED);
  await code.command("nyllvm: Compare with Source");
  await code.webview.locator(".block.error").waitFor();
  await capture(code, "compare.png");

  await code.reset();
  await code.open("lib.hako");
  await code.statusBar("1 miscompiled").waitFor();
  await code.goTo(lineOf(USING.lib, "i = i + 1"), 7);
  await code.command("nyllvm: Show Compact MIR");
  await code.command("nyllvm: Show LLVM IR");
  await code.line("lib.hako · Lib.last-1.mir.ll", "bb").waitFor();
  await capture(code, "source.png");

  await code.reset();
  await code.open("lib.hako");
  await code.clickLens("Debug Witness");
  await code.page.locator(".exception-widget").waitFor();
  await code.webview.locator(".block.running").waitFor();
  await capture(code, "debug.png");
}

const tools = findTools();
if (typeof tools === "string") throw new Error(`Cannot take screenshots: ${tools}`);
const session = new Session(tools, SETTINGS, { width: 1440, height: 900 });
void photograph(session).finally(() => session.stop());
