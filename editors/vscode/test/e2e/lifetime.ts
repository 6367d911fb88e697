import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { serverBinary } from "../../scripts/vsix";
import { NOT_DOMINATED } from "../support/programs";
import type { Topic } from "../support/stage";
import { eventually } from "../support/workbench";

const SETTINGS = ".vscode/settings.json";

export const lifetime: Topic = {
  name: "the server",
  files: {
    "../planted": '#!/bin/sh\ntouch "$0.ran"\n',
    [SETTINGS]: JSON.stringify({ "nyllvm.server.path": "../planted" }),
  },
  scenarios(scenario) {
    scenario("starts for MIR of any name, with its own server in an untrusted folder", async (code) => {
      await code.statusBar("Restricted Mode").waitFor();
      await code.open("dump.json", NOT_DOMINATED);
      await code.squiggle("dump.json").waitFor();
      await code.statusBar(/strict \(default\): 1 error · recompiled \d in <?\d+ ms/).waitFor();
      assert.ok(!existsSync(code.folder.path("../planted.ran")));
    });

    scenario("Show Log shows the server's own log", async (code) => {
      await code.command("nyllvm: Show Log");
      await code.output(/Starting\snyllvm-lsp/).waitFor();
      await code.output(/INFO/).waitFor();
    });

    scenario("a missing or crashing server says what to do, until it has recovered", async (code) => {
      const { folder } = code;
      folder.write(SETTINGS, JSON.stringify({ "nyllvm.server.path": "./server" }));
      await code.trustFolder();
      await code.open("recover.mir.json", NOT_DOMINATED);
      await code.notification("is not an executable file").waitFor();
      await code.statusBar("nyllvm: stopped").waitFor();
      await code.command("nyllvm: Emit Object");

      folder.write("server", `#!/bin/bash\n"${serverBinary()}" "$@" <&0 & echo $! > "$0.pid"; wait\n`);
      await code.command("nyllvm: Restart Server");
      await code.notification(/not an executable file|not running/).waitFor({ state: "detached" });
      for (let crash = 0; crash < 3; crash++) {
        const pid = await eventually(() =>
          Number(/\d+\n/.exec(folder.read("server.pid"))?.[0] ?? assert.fail()),
        );
        await code.statusBar("recompiled").waitFor();
        await code.squiggle("recover.mir.json").waitFor();
        folder.remove("server.pid");
        process.kill(pid, "SIGKILL");
      }
      await code.notification("crashed 3 times").getByText("Restart Server", { exact: true }).click();
      await code.statusBar("recompiled").waitFor();
      await code.squiggle("recover.mir.json").waitFor();
      await code.page.locator('[id="status.notifications"]').click();
      await code.page.getByText("No new notifications").waitFor();
    });
  },
};
