// A real VS Code on loopback, with the packaged extension installed.

import { type ChildProcess, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import * as path from "node:path";
import { type Browser, chromium, type Page } from "playwright-core";
import { buildVsix, serverBinary } from "../../scripts/vsix";
import { findOnPath } from "../../src/server/binary";
import { Folder } from "./folder";
import type { Tools } from "./tools";
import { PATIENCE, Workbench } from "./workbench";

/** Nothing that goes on line, pops up or moves by itself. */
const QUIET = {
  "chat.disableAIFeatures": true,
  "editor.cursorBlinking": "solid",
  "editor.minimap.enabled": false,
  "editor.stickyScroll.enabled": false,
  "extensions.autoCheckUpdates": false,
  "extensions.ignoreRecommendations": true,
  "files.autoSave": "off",
  "files.hotExit": "off",
  "git.enabled": false,
  "json.schemaDownload.enable": false,
  "security.workspace.trust.startupPrompt": "never",
  "telemetry.telemetryLevel": "off",
  "workbench.colorTheme": "Dark Modern",
  "workbench.enableExperiments": false,
  "workbench.reduceMotion": "on",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "workbench.startupEditor": "none",
  "workbench.tips.enabled": false,
};

const BROWSER_FLAGS = [
  "--disable-background-networking",
  "--disable-gpu",
  "--disable-lcd-text",
  "--disable-quic",
  // No name resolves, which also shows that the extension works offline.
  "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
];

export class Session {
  private readonly home = realpathSync(mkdtempSync(path.join(tmpdir(), "nyllvm-e2e-")));
  private editor: ChildProcess | undefined;
  private browser: Browser | undefined;
  private started: Promise<{ url: string; page: Page }> | undefined;

  constructor(
    private readonly tools: Tools,
    private readonly settings: object,
    private readonly viewport = { width: 1500, height: 950 },
  ) {}

  /** Turns the window to a new folder. That starts untrusted, as a fresh clone does. */
  async openFolder(name: string, files: Record<string, string> = {}): Promise<Workbench> {
    const { url, page } = await (this.started ??= this.start());
    const folder = new Folder(path.join(this.home, name.replaceAll(" ", "-")));
    for (const [file, text] of Object.entries(files)) folder.write(file, text);
    await page.goto(`${url}?folder=${encodeURIComponent(folder.root)}`);
    await page.locator(".explorer-folders-view").waitFor();
    return new Workbench(page, folder);
  }

  async stop(): Promise<void> {
    const { editor } = this;
    if (editor?.pid !== undefined && editor.exitCode === null && editor.signalCode === null) {
      // Its process group also holds the extension host and the language server.
      process.kill(-editor.pid, "SIGKILL");
      await once(editor, "exit");
    }
    await this.browser?.close();
    rmSync(this.home, { recursive: true, force: true, maxRetries: 5 });
  }

  private async start(): Promise<{ url: string; page: Page }> {
    new Folder(this.home).write("data/User/settings.json", JSON.stringify({ ...QUIET, ...this.settings }));
    const vsix = path.join(this.home, "nyllvm.vsix");
    await buildVsix(vsix);
    const url = await this.serve(vsix);
    this.browser = await chromium.launch({ executablePath: this.tools.chromium, args: BROWSER_FLAGS });
    const page = await this.browser.newPage({ viewport: this.viewport });
    page.setDefaultTimeout(PATIENCE);
    page.on("dialog", (leaving) => void leaving.accept());
    return { url, page };
  }

  private async serve(vsix: string): Promise<string> {
    const { codeServer } = this.tools;
    // With no server on PATH, the tests see the one in the package.
    const folders = (process.env.PATH ?? "")
      .split(path.delimiter)
      .filter((folder) => !findOnPath("nyllvm-lsp", folder));
    const PATH = [path.dirname(codeServer), ...folders].join(path.delimiter);
    const forCompiler = { NYLLVM_SERVER: serverBinary(), HAKORUNE_BIN: process.env.HAKORUNE_BIN };
    const env = { PATH, HOME: this.home, SHELL: "/bin/sh", EXTENSIONS_GALLERY: "{}", ...forCompiler };
    const data = ["--user-data-dir", path.join(this.home, "data")];
    execFileSync(codeServer, [...data, "--install-extension", vsix], { env, timeout: 3 * PATIENCE });

    const flags = [
      "--auth=none",
      "--bind-addr=127.0.0.1:0",
      "--disable-telemetry",
      "--disable-update-check",
      "--disable-proxy",
    ];
    const editor = (this.editor = spawn(codeServer, [...data, ...flags], { env, detached: true }));
    // A group of its own does not get the terminal's Ctrl+C.
    for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) {
      process.once(signal, () => void this.stop().finally(() => process.exit(1)));
    }
    return new Promise((resolve, reject) => {
      let log = "";
      const read = (chunk: Buffer) => {
        log += chunk.toString();
        const url = /listening on (http:\/\/127\.0\.0\.1:\d+\/)/.exec(log)?.[1];
        if (url) resolve(url);
      };
      editor.stdout.on("data", read);
      editor.stderr.on("data", read);
      editor.on("exit", () => reject(new Error(`code-server ended:\n${log}`)));
    });
  }
}
