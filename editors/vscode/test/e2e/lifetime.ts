import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { serverBinary } from "../../scripts/vsix";
import { NOT_DOMINATED } from "../support/programs";
import type { Topic } from "../support/stage";
import { BRIEFLY, eventually, type Workbench } from "../support/workbench";

const SETTINGS = ".vscode/settings.json";
/** The real server, unless `server.broken` exists: then it answers the first request with that file, and dies. */
const wrapper = () => `#!/bin/bash
if [[ $1 == --stdio ]]; then
  [[ -e $0.broken ]] && read && cat "$0.broken" && sleep 0.05 && exit 1
  echo $$ > "$0.pid"
fi
exec "${serverBinary()}" "$@"
`;

const REFUSAL = JSON.stringify({ jsonrpc: "2.0", id: 0, error: { code: -32603, message: "no" } });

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

      folder.write("server", wrapper());
      await code.command("nyllvm: Restart Server");
      await code.notification(/not an executable file|not running/).waitFor({ state: "detached" });
      for (let crash = 0; crash < 3; crash++) {
        await serverAnswers(code, `crash-${crash}.mir.json`);
        process.kill(Number(folder.read("server.pid")), "SIGKILL");
      }
      await code.notification("crashed 3 times").waitFor();
      await code.command("nyllvm: Restart Server");
      await serverAnswers(code, "recovered.mir.json");
      await noNotificationIsLeft(code);
    });

    scenario("a server that dies as it starts leaves no message once it has recovered", async (code) => {
      const { folder } = code;
      folder.write("server", wrapper());
      folder.write(SETTINGS, JSON.stringify({ "nyllvm.server.path": "./server" }));
      await code.trustFolder();
      // With an answer, the start fails before the connection closes. Without one, either may be first.
      for (const lastWords of ["", `Content-Length: ${REFUSAL.length}\r\n\r\n${REFUSAL}`]) {
        folder.write("server.broken", lastWords);
        await code.command("nyllvm: Restart Server");
        const restart = code.notification("crashed 3 times").getByText("Restart Server", { exact: true });
        await restart.waitFor();
        folder.remove("server.broken");
        await restart.click();
        await serverAnswers(code, `mended-${lastWords.length}.mir.json`);
        await noNotificationIsLeft(code);
      }
    });
  },
};

/** The marks in a file that is already open may be a dead server's, so this opens a new one. */
async function serverAnswers(code: Workbench, newFile: string): Promise<void> {
  await code.open(newFile, NOT_DOMINATED);
  await code.squiggle(newFile).waitFor();
}

/** A withdrawn notice lingers for a moment, and the list closes itself when its last one goes. */
async function noNotificationIsLeft(code: Workbench): Promise<void> {
  await eventually(async () => {
    await code.command("Notifications: Show Notifications");
    await code.page.getByText("No new notifications").waitFor(BRIEFLY);
  });
}
