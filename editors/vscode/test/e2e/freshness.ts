import assert from "node:assert/strict";
import { setTimeout } from "node:timers/promises";
import { COLLATZ, edited, FROM_SEVEN, NOT_DOMINATED } from "../support/programs";
import type { Topic } from "../support/stage";
import { BRIEFLY, eventually } from "../support/workbench";

export const freshness: Topic = {
  name: "files that VS Code does not watch",
  files: {
    ".vscode/settings.json": JSON.stringify({ "files.watcherExclude": { "**/out/**": true } }),
    "out/build.log": "",
  },
  scenarios(scenario) {
    // The exclusion stands in for the first moments of a window, when VS Code watches nothing yet.
    scenario("MIR that appears unannounced in a new window starts the server", async (code) => {
      await code.activateExtension();
      await code.showProblems("early.json");
      // Nothing tells when the first search has ended. Were it to find the file, this would prove nothing.
      await setTimeout(3000);
      assert.equal(await code.statusBar("nyllvm").count(), 0);
      code.folder.write("out/early.json", NOT_DOMINATED);
      await code.problem("not-dominated").waitFor();
    });

    scenario("a view, Run and Emit Object follow a file outside the workspace", async (code) => {
      const [file, view] = ["../elsewhere/far.mir.json", "far.mir.txt"];
      await code.open(file, COLLATZ);
      await code.command("nyllvm: Show Compact MIR");
      await code.line(view, /v0\s=\s.*27/).waitFor();

      await code.open("cover.txt", "This hides the other tab.");
      code.folder.write(file, FROM_SEVEN);
      await code.line(view, /v0\s=\s\D*7/).click();
      await code.command("nyllvm: Run");
      await code.output(/^16$/).waitFor();

      await code.tabs.filter({ hasText: "far.mir.json" }).click({ button: "middle" });
      code.folder.write(file, edited(COLLATZ, '"steps"', '"the newest"'));
      await code.line(view, /v0\s=\s.*27/).click();
      await code.command("nyllvm: Emit Object");
      await code.notification("Wrote").waitFor();
      assert.ok(code.folder.read("../elsewhere/far.o").includes("the newest"));

      code.folder.remove(file);
      await code.line(view, /is\snot\savailable/).waitFor();
    });

    scenario("an open file under files.watcherExclude is reloaded", async (code) => {
      await code.open("out/excluded.mir.json", NOT_DOMINATED);
      await code.squiggle("excluded.mir.json").waitFor();
      // Nothing tells when the watch has begun.
      await eventually(async () => {
        code.folder.write("out/excluded.mir.json", FROM_SEVEN);
        await code.line("excluded.mir.json", /"value":\s7\}/).waitFor(BRIEFLY);
      });
      await code.squiggle("excluded.mir.json").waitFor({ state: "detached" });
    });
  },
};
