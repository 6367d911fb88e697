// One VS Code serves all the end-to-end tests, since starting it takes longer than any of them.
// Each topic gets a window on a folder of its own.

import assert from "node:assert/strict";
import * as path from "node:path";
import { after, describe, it } from "node:test";
import { EXTENSION } from "../../scripts/vsix";
import { Session } from "./session";
import { findTools } from "./tools";
import type { Workbench } from "./workbench";

export type Scenario = (name: string, steps: (code: Workbench) => Promise<void>) => void;

export interface Topic {
  name: string;
  /** What the folder holds before its window opens. */
  files?: Record<string, string>;
  scenarios: (scenario: Scenario) => void;
}

export function perform(topics: Topic[]): void {
  const tools = findTools();
  if (typeof tools === "string") {
    const skip = process.env.CI !== "true" && `SKIPPED because ${tools}`;
    it("the extension in VS Code", { skip }, () => assert.fail(`cannot skip in CI: ${tools}`));
    return;
  }
  const session = new Session(tools, { "nyllvm.run.maxSteps": Number.MAX_SAFE_INTEGER });
  after(() => session.stop());
  for (const topic of topics) describe(topic.name, () => topic.scenarios(scenarioIn(session, topic)));
}

/** A scenario starts with no editor open, and leaves a picture of the window after a failure. */
function scenarioIn(session: Session, { name: folder, files }: Topic): Scenario {
  let window: Promise<Workbench> | undefined;
  return (name, steps) => {
    it(name, async () => {
      const code = await (window ??= session.openFolder(folder, files));
      try {
        await code.reset();
        await steps(code);
      } catch (error) {
        await code.page.screenshot({
          path: path.join(EXTENSION, "test-results", `${name.replace(/\W+/g, "-")}.png`),
        });
        throw error;
      }
    });
  };
}
