import assert from "node:assert/strict";
import { NOT_DOMINATED } from "../support/programs";
import type { Topic } from "../support/stage";
import { eventually } from "../support/workbench";

export const mode: Topic = {
  name: "the mode",
  files: { "nyllvm.toml": 'mode = "lenient"\n', "doomed.mir.json": NOT_DOMINATED },
  scenarios(scenario) {
    scenario("stays as nyllvm.toml says when a closed file is deleted", async (code) => {
      await code.showProblems("doomed.mir.json");
      await code.problem("not-dominated").waitFor();
      code.folder.remove("doomed.mir.json");
      await code.problem("not-dominated").waitFor({ state: "detached" });
      await code.statusBar("lenient (nyllvm.toml)").click();
      await eventually(() => assert.match(code.folder.read(".vscode/settings.json"), /"strict"/));
      await code.statusBar("strict (setting)").click();
      await code.statusBar("lenient (nyllvm.toml)").waitFor();
    });

    scenario("is toggled, and a second toggle hands it back to nyllvm.toml", async (code) => {
      await code.open("toggle.mir.json", NOT_DOMINATED);
      await code.squiggle("toggle.mir.json", "warning").waitFor();
      await code.command("nyllvm: Toggle Strict");
      await code.squiggle("toggle.mir.json").waitFor();
      await code.statusBar("strict (setting): 1 error").click();
      await code.statusBar("lenient (nyllvm.toml): 1 warning").waitFor();
      assert.doesNotMatch(code.folder.read(".vscode/settings.json"), /nyllvm/);
    });
  },
};
