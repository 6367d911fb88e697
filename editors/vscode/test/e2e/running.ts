import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { COLLATZ, ENDLESS, lineOf, NOT_DOMINATED, WRITER } from "../support/programs";
import type { Topic } from "../support/stage";
import { BRIEFLY, eventually } from "../support/workbench";

export const running: Topic = {
  name: "Run and Emit Object",
  files: {
    "lenient/nyllvm.toml": 'mode = "lenient"\n',
  },
  scenarios(scenario) {
    scenario("Run shows the output, and the graph shows the counts", async (code) => {
      await code.open("run.mir.json", COLLATZ);
      await code.goTo(3, 1);
      await code.command("nyllvm: Show Control-Flow Graph");
      await code.webview.getByText("7 blocks").waitFor();
      await code.command("nyllvm: Run");
      await code.output("111").waitFor();
      await code.output(/status\s27/).waitFor();
      await code.webview.locator('.taken[data-block="1"]', { hasText: "112×" }).waitFor();
      await code.webview.locator('.taken[data-edge="2-3"]', { hasText: "41×" }).waitFor();
    });

    scenario("an endless run shows its output at once, and keeps it when cancelled", async (code) => {
      await code.open("endless.mir.json", ENDLESS);
      await code.command("nyllvm: Run");
      await code.output(/so\sfar\sso\sgood/).waitFor();
      await code.notification("Running endless.mir.json").getByRole("button", { name: "Cancel" }).click();
      await code.output("[Cancelled]").waitFor();
      assert.ok(await code.output(/so\sfar\sso\sgood/).isVisible());
    });

    scenario("Run speaks of the editor's panel and setting, not of flags", async (code) => {
      code.folder.write(".vscode/settings.json", JSON.stringify({ "nyllvm.run.maxSteps": 5 }));
      await code.open("faulty.mir.json", NOT_DOMINATED);
      await eventually(async () => {
        await code.command("nyllvm: Run");
        await code.output("nyllvm.run.maxSteps").waitFor(BRIEFLY);
      });
      await code.output("nyllvm.run.maxSteps").click();
      await code.page.keyboard.press("Control+Home");
      await code.output(/Problems\spanel/).waitFor();
    });

    scenario("Emit Object writes an object, or leads to the error that prevents it", async (code) => {
      await code.open("refused.mir.json", NOT_DOMINATED);
      await code.command("nyllvm: Emit Object");
      await code
        .notification(/no object was written.*1 error/)
        .getByRole("button", { name: "Go to Error" })
        .click();
      await code.statusBar(`Ln ${lineOf(NOT_DOMINATED, '"rhs": 9')}, Col 69`).waitFor();
      await code.open("emit.mir.json", COLLATZ);
      await code.command("nyllvm: Emit Object");
      await code.notification(/Wrote.*emit\.o/).waitFor();
      assert.ok(code.folder.read("emit.o").includes("ny_main"));
    });

    scenario("Emit Object in lenient mode says that it made up a zero", async (code) => {
      await code.open("lenient/guessed.mir.json", NOT_DOMINATED);
      await code.command("nyllvm: Emit Object");
      await code.notification(/made up 1 zero.*guessed\.o/).waitFor();
    });

    scenario("Run writes files only if a trusted workspace's setting says so", async (code) => {
      code.folder.write(".vscode/settings.json", JSON.stringify({ "nyllvm.run.writeFiles": true }));
      await code.open("writer.mir", WRITER);
      await eventually(async () => {
        await code.command("nyllvm: Run");
        await code.output("nyllvm.run.writeFiles").waitFor(BRIEFLY);
      });
      assert.ok(!existsSync(code.folder.path("written")));
      await code.trustFolder();
      await code.open("writer.mir");
      await code.command("nyllvm: Run");
      await eventually(() => assert.equal(code.folder.read("written"), "w"));
    });
  },
};
