// One VS Code serves all of these tests, since starting it takes longer than any of them.

import assert from "node:assert/strict";
import { existsSync, readFileSync, rmSync } from "node:fs";
import * as path from "node:path";
import { after, before, describe, it } from "node:test";
import { EXTENSION, serverBinary } from "../../scripts/vsix";
import { COLLATZ, edited, ENDLESS, ladder, lineOf, NOT_DOMINATED, STALE_PHI } from "../support/programs";
import { Session } from "../support/session";
import { findTools } from "../support/tools";
import { BRIEFLY, eventually, type Workbench } from "../support/workbench";

const LINKED = "nyllvm.linkedBackground";
const tools = findTools();

if (typeof tools === "string")
  it("the extension in VS Code", { skip: `SKIPPED because ${tools}` }, () => undefined);
else describe("the extension in VS Code", () => suite(new Session(tools)));

function suite(session: Session): void {
  let code: Workbench;

  /** Starts from an empty window, and leaves a picture of it after a failure. */
  const scenario = (name: string, steps: () => Promise<void>) => {
    it(name, async () => {
      try {
        await code.reset();
        await steps();
      } catch (error) {
        await code.page.screenshot({
          path: path.join(EXTENSION, "test-results", `${name.replace(/\W+/g, "-")}.png`),
        });
        throw error;
      }
    });
  };

  /** Each scenario has a file of its own, so that none sees another's edits. */
  const open = async (name: string, text: string) => {
    session.write(name, text);
    await code.open(name);
  };

  const showHover = (text: string | RegExp) =>
    eventually(async () => {
      await code.command("Show or Focus Hover");
      await code.hover.filter({ hasText: text }).waitFor(BRIEFLY);
    });

  before(async () => {
    session.write("planted", '#!/bin/sh\ntouch "$0.ran"\n', 0o755);
    const settings = { "nyllvm.server.path": path.join(session.folder, "planted") };
    session.write(".vscode/settings.json", JSON.stringify(settings));
    code = await session.start({ "nyllvm.run.maxSteps": Number.MAX_SAFE_INTEGER });
  });
  after(() => session.stop());

  scenario("starts for MIR of any name, with its own server in an untrusted folder", async () => {
    await code.statusBar("Restricted Mode").waitFor();
    await open("dump.json", NOT_DOMINATED);
    await code.editor("dump.json").locator(".squiggly-error").waitFor();
    await code.statusBar(/strict: \d of 2 functions, <?\d+ ms/).waitFor();
    assert.ok(!existsSync(path.join(session.folder, "planted.ran")));
    session.write(".vscode/settings.json", "{}");
  });

  scenario("a diagnostic shows its evidence and links to its explanation", async () => {
    await open("evidence.mir.json", NOT_DOMINATED);
    await code.goTo(lineOf(NOT_DOMINATED, '"rhs": 9'), 69);
    await showHover(`evidence.mir.json(${lineOf(NOT_DOMINATED, '"dst": 9')},`);
    await eventually(async () => {
      await showHover("STRICT:");
      await code.hover.locator("a", { hasText: "not-dominated" }).click(BRIEFLY);
    });
    await code.webview.locator("h1", { hasText: "not-dominated" }).waitFor();
  });

  scenario("the schema describes keys, and leaves faults to the server", async () => {
    const text = edited(COLLATZ, '"op": "ret"', '"op": "rett"');
    await open("schema.mir.json", text);
    await code.goTo(2, 40);
    await showHover("The blocks, as an array");
    await code.editor("schema.mir.json").locator(".squiggly-error").waitFor();
    assert.equal(await code.editor("schema.mir.json").locator(".squiggly-warning").count(), 0);
  });

  scenario("hovering a block shows its IR", async () => {
    await open("hover.mir.json", COLLATZ);
    await code.goTo(lineOf(COLLATZ, '"id": 5'), 8);
    await showHover(/%v12\s=\sphi/);
  });

  scenario("the cursor on either side highlights the other", async () => {
    const [json, ir] = ["linked.mir.json", "steps-0.mir.ll"];
    await open(json, COLLATZ);
    await code.goTo(lineOf(COLLATZ, '"dst": 5'), 1);
    await code.command("nyllvm: Show LLVM IR");
    await eventually(async () =>
      assert.match((await code.linesColoured(ir, LINKED))[0] ?? "", /^%v5\S* = phi/),
    );
    await eventually(async () => {
      assert.match((await code.linesColoured(json, "nyllvm.block2"))[0] ?? "", /"id": 1\b/);
      assert.match((await code.linesColoured(ir, "nyllvm.block2"))[0] ?? "", /^bb1:/);
    });

    await code.line(ir, /br\slabel\s%bb1/).click();
    await eventually(async () =>
      assert.deepEqual(await code.linesColoured(json, LINKED), ['{"op": "jump", "target": 1}']),
    );
  });

  scenario("a view switches kind and follows a rewrite on disk", async () => {
    await open("views.mir.json", COLLATZ);
    await code
      .editor("views.mir.json")
      .locator(".codelens-decoration a", { hasText: /^IR$/ })
      .first()
      .click();
    await code.line("steps-0.mir.ll", "define").click();
    await code.command("nyllvm: Show Optimized LLVM IR");
    await code.line("steps-0.mir.opt.ll", "define").waitFor();
    await code.command("nyllvm: Show Assembly");
    await code.line("steps-0.mir.s", "steps/0").waitFor();
    await code.command("nyllvm: Switch View");
    await code.pick("Compact MIR");
    await code.line("steps-0.mir.txt", /v13\s=\sv5\s\+\sv2/).waitFor();

    session.write("views.mir.json", NOT_DOMINATED);
    await code.line("steps-0.mir.txt", /v13\s=\sv5\s\+\sv9/).waitFor();
    await code.editor("steps-0.mir.txt").locator(".squiggly-error").waitFor();
  });

  scenario("the graph marks a fault and its path, and a click jumps", async () => {
    await open("graph.mir.json", edited(NOT_DOMINATED, '"steps"', '"<img src=x> & done"'));
    await code.goTo(3, 1);
    await code.command("nyllvm: Show Control-Flow Graph");
    const graph = code.webview;
    const edges = (selector: string) =>
      graph.locator(selector).evaluateAll((found) => found.map((edge) => edge.dataset.edge).sort());
    await graph.locator('.block.error[data-block="5"]').waitFor();
    assert.equal(await graph.locator(".block").count(), 7);
    assert.deepEqual(await edges(".edge.on-path"), ["0-1", "1-2", "2-4", "4-5"]);
    assert.deepEqual(await edges(".edge.back"), ["5-1"]);
    await graph.locator('[data-edge="3-5"]', { hasText: "v12 ← v10" }).waitFor();

    await graph.locator('[data-block="4"] .name').click();
    await code.statusBar(`Ln ${lineOf(COLLATZ, '"id": 4')},`).waitFor();
    await graph.getByLabel("Dominator tree").check();
    assert.deepEqual(await edges(".edge"), ["0-1", "1-2", "1-6", "2-3", "2-4", "2-5"]);

    await graph.getByLabel("Dominator tree").uncheck();
    await graph.locator("#function").click();
    await code.pick("main");
    await graph.locator(".line", { hasText: '"<img src=x> & done"' }).waitFor();
    assert.equal(await graph.locator("img").count(), 0);
  });

  scenario("the graph of a large one-line function can be searched", async () => {
    await open("ladder.mir.json", ladder(320));
    await code.command("nyllvm: Show Control-Flow Graph");
    await code.webview.getByText("320 blocks").waitFor();
    await code.webview.getByLabel("Go to block").fill("bb300");
    await code.webview.locator('.current[data-block="300"] .name').click();
    await code.statusBar(`Col ${ladder(320).indexOf('{"id":300') + 1}`).waitFor();
  });

  scenario("Run shows the output, and the graph shows the counts", async () => {
    await open("run.mir.json", COLLATZ);
    await code.goTo(3, 1);
    await code.command("nyllvm: Show Control-Flow Graph");
    await code.webview.getByText("7 blocks").waitFor();
    await code.command("nyllvm: Run");
    await code.output("111").waitFor();
    await code.output(/status\s27/).waitFor();
    await code.webview.locator('.taken[data-block="1"]', { hasText: "112×" }).waitFor();
    await code.webview.locator('.taken[data-edge="2-3"]', { hasText: "41×" }).waitFor();
  });

  scenario("an endless run can be cancelled", async () => {
    await open("endless.mir.json", ENDLESS);
    await code.command("nyllvm: Run");
    await code.notification("Running endless.mir.json").getByRole("button", { name: "Cancel" }).click();
    await code.output("[Cancelled]").waitFor();
    await code.command("View: Toggle Panel Visibility");
  });

  scenario("a quick fix clears its error", async () => {
    await open("fix.mir.json", STALE_PHI);
    const squiggle = code.editor("fix.mir.json").locator(".squiggly-error");
    await squiggle.waitFor();
    await code.goTo(lineOf(STALE_PHI, "[4, 2]"), 58);
    await eventually(async () => {
      await code.command("Quick Fix");
      await code.page.locator(".action-widget .monaco-list-row.focused", { hasText: "bb4" }).waitFor(BRIEFLY);
    });
    await code.page.keyboard.press("Enter");
    await squiggle.waitFor({ state: "detached" });
    await code.command("File: Save");
    await eventually(() =>
      assert.match(readFileSync(path.join(session.folder, "fix.mir.json"), "utf8"), /\[4, 4\]/),
    );
  });

  scenario("Emit Object writes an object, or says why not", async () => {
    await open("refused.mir.json", NOT_DOMINATED);
    await code.command("nyllvm: Emit Object");
    await code.notification(/no object was written.*1 error/).waitFor();
    await open("emit.mir.json", COLLATZ);
    await code.command("nyllvm: Emit Object");
    const written = /Wrote (\S+\.o) /.exec(await code.notification("Wrote").innerText())?.[1] ?? "";
    assert.ok(readFileSync(path.resolve(session.folder, written)).includes("ny_main"));
  });

  scenario("Toggle Strict turns an error into a warning, and back", async () => {
    await open("toggle.mir.json", NOT_DOMINATED);
    await code.editor("toggle.mir.json").locator(".squiggly-error").waitFor();
    await code.command("nyllvm: Toggle Strict");
    await code.editor("toggle.mir.json").locator(".squiggly-warning").waitFor();
    await code.statusBar("lenient").click();
    await code.editor("toggle.mir.json").locator(".squiggly-error").waitFor();
  });

  scenario("an outside rewrite of an unopened file updates the Problems panel", async () => {
    await code.command("Problems: Focus on Problems View");
    await code.page.getByPlaceholder(/^Filter \(e\.g\. text, \*\*/).fill("**/outside.json");
    session.write("tmp/outside.json", STALE_PHI);
    await code.problem("phi-not-predecessor").waitFor();
    session.write("tmp/outside.json", COLLATZ);
    await code.problem("outside.json").first().waitFor({ state: "detached" });
    await code.command("View: Toggle Panel Visibility");
  });

  scenario("a missing or crashing server says what to do, and recovers", async () => {
    const wrapper = path.join(session.folder, "server");
    session.write(".vscode/settings.json", JSON.stringify({ "nyllvm.server.path": "./server" }));
    await code.command("Workspaces: Manage Workspace Trust");
    await code.page
      .locator(".workspace-trust-editor .monaco-button", { hasText: /^Trust(?! Parent)/ })
      .first()
      .click();
    await code.page.keyboard.press("Escape");
    await code.notification("is not an executable file").waitFor();
    await code.statusBar("nyllvm: stopped").waitFor();
    await open("recover.mir.json", NOT_DOMINATED);

    const script = `"${serverBinary()}" "$@" <&0 & echo $! > "$0.pid"; wait`;
    session.write(wrapper, `#!/bin/bash\n${script}\n`, 0o755);
    await code.command("nyllvm: Restart Server");
    const squiggle = code.editor("recover.mir.json").locator(".squiggly-error");
    for (let crash = 0; crash < 3; crash++) {
      await eventually(() => assert.ok(existsSync(`${wrapper}.pid`)));
      await code.statusBar("functions").waitFor();
      await squiggle.waitFor();
      const pid = Number(readFileSync(`${wrapper}.pid`, "utf8"));
      rmSync(`${wrapper}.pid`);
      process.kill(pid, "SIGKILL");
    }
    await code.notification("crashed 3 times").getByRole("button", { name: "Restart Server" }).click();
    await code.statusBar("functions").waitFor();
    await squiggle.waitFor();
  });
}
