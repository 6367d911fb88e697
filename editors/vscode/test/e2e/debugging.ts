// The debugger, and the reduction of a finding. Where HAKORUNE_BIN is set, the real compiler is debugged.

import assert from "node:assert/strict";
import { COLLATZ, edited, lineOf, MULTIPLYING_WRONGLY, USING } from "../support/programs";
import type { Topic } from "../support/stage";
import { eventually, type Workbench } from "../support/workbench";

const SEVEN = "static box Lib {\n  work(n) {\n    print(n)\n    return n * 7\n  }\n}\n";

function variable(code: Workbench, text: RegExp) {
  return code.page.locator(".debug-variables .monaco-list-row", { hasText: text }).first();
}

async function stop(code: Workbench): Promise<void> {
  await code.command("Debug: Stop");
  await code.page.locator(".debug-toolbar").waitFor({ state: "hidden" });
}

export const debugging: Topic = {
  name: "debugging",
  files: {
    ...USING.files,
    ".vscode/settings.json": JSON.stringify({ "nyllvm.compiler.path": "tools/hakorune" }),
  },
  scenarios(scenario) {
    scenario("F5 debugs a source with no launch.json, both ways, and the graph follows", async (code) => {
      await code.trustFolder();
      await code.open("lib.hako");
      await code.goTo(lineOf(USING.lib, "i = i + 1"), 7);
      await code.page.keyboard.press("F9");
      await code.open("app.hako");
      await code.goTo(4, 5);
      await code.command("nyllvm: Show Control-Flow Graph");
      await code.webview.locator("#function", { hasText: "main" }).waitFor();
      await code.line("app.hako", "return").click();
      await code.page.keyboard.press("F5");
      await variable(code, /^i =\s*0/).waitFor();
      await code.webview.locator("#function", { hasText: "Lib.last/1" }).waitFor();
      await code.webview.locator(".block.running").waitFor();
      await code.command("Debug: Continue");
      await variable(code, /^i =\s*1/).waitFor();
      await code.page.locator(".repl .value", { hasText: /^1\s*$/ }).waitFor();
      await code.page.getByRole("button", { name: "Reverse" }).click();
      await variable(code, /^i =\s*0/).waitFor();
      await code.command("Open Disassembly View");
      await code.page
        .locator(".disassembly-view .monaco-list-row", { hasText: /v\d+ \+ v\d+/ })
        .first()
        .waitFor();
      await stop(code);
      await code.command("Remove All Breakpoints");
    });

    scenario("F5 debugs JSON, and stops at a fault", async (code) => {
      await code.trustFolder();
      await code.open("a.mir.json", edited(COLLATZ, '"lhs": 5, "rhs": 2', '"lhs": 5, "rhs": 77'));
      await code.squiggle("a.mir.json").waitFor();
      await code.page.keyboard.press("F5");
      await code.page.locator(".exception-widget", { hasText: "v77" }).waitFor();
      await variable(code, /←\s*v\d+ on bb/).waitFor();
      await stop(code);
    });

    scenario("Debug Witness starts where the MIR parts from its source", async (code) => {
      await code.trustFolder();
      await code.open("lib.hako");
      await code.clickLens("Debug Witness");
      await code.page.locator(".exception-widget", { hasText: "should be 7" }).waitFor();
      await variable(code, /^last =\s*0 \(but source: 7\)/).waitFor();
      await code.webview.locator(".block.running").waitFor();
      await stop(code);
    });

    scenario("Reduce shows its progress, can be cancelled, and opens its result", async (code) => {
      await code.trustFolder();
      code.folder.write("tools/hakorune", MULTIPLYING_WRONGLY);
      await code.open("seven.hako", SEVEN);
      await code.statusBar("1 miscompiled").waitFor();
      code.folder.write("tools/slow", "");
      await code.clickLens("Reduce");
      await code
        .notification(/Reducing.*tried/)
        .getByRole("button", { name: "Cancel" })
        .click();
      await code.notification("Reducing").waitFor({ state: "detached" });
      code.folder.remove("tools/slow");

      await code.goTo(lineOf(SEVEN, "n * 7"), 14);
      await code.command("Quick Fix");
      await code.page.locator(".action-widget .monaco-list-row", { hasText: "Debug Witness" }).waitFor();
      await eventually(async () => {
        await code.page.keyboard.press("ArrowDown");
        assert.match(
          await code.page.locator(".action-widget .monaco-list-row.focused").innerText(),
          /Reduce/,
        );
      });
      await code.page.keyboard.press("Enter");
      await code.page.locator(".view-line", { hasText: /Expected:\s`main`\sprints/ }).waitFor();
      await code.command("View: Revert and Close Editor");
    });
  },
};
