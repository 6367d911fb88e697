// The debug adapter, driven by Microsoft's test client, on files in a folder of its own.

import assert from "node:assert/strict";
import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import * as path from "node:path";
import type { TestContext } from "node:test";
import { DebugClient } from "@vscode/debugadapter-testsupport";
import type { DebugProtocol } from "@vscode/debugprotocol";
import { serverBinary } from "../../scripts/vsix";
import { Folder } from "./folder";
import { USING } from "./programs";

const PATIENCE = 120_000;

export class Adapter extends DebugClient {
  readonly printed = { stdout: "", stderr: "", console: "" };
  exitCode: number | undefined;

  private constructor(readonly folder: Folder) {
    const env = { ...process.env, NYLLVM_SERVER: serverBinary() };
    const script = '#!/bin/sh\nexec "$NYLLVM_SERVER" --dap --compiler tools/hakorune\n';
    super("sh", folder.write("tools/adapter", script), "nyllvm", { cwd: folder.root, env });
    this.defaultTimeout = PATIENCE;
    this.on("output", ({ body }: DebugProtocol.OutputEvent) => {
      this.printed[body.category as keyof typeof this.printed] += body.output;
    });
    this.on("exited", ({ body }: DebugProtocol.ExitedEvent) => (this.exitCode = body.exitCode));
  }

  /** The folder also holds the program of two files, and its compiler. */
  static async open(test: TestContext, files: Record<string, string> = {}): Promise<Adapter> {
    const folder = new Folder(realpathSync(mkdtempSync(path.join(tmpdir(), "nyllvm-dap-"))));
    for (const [name, text] of Object.entries({ ...USING.files, ...files })) folder.write(name, text);
    const adapter = new Adapter(folder);
    test.after(async () => {
      await adapter.stop();
      rmSync(folder.root, { recursive: true, force: true });
    });
    await adapter.start();
    await adapter.initializeRequest();
    return adapter;
  }

  /** The program starts with `go("configurationDone")`. */
  async load(launch: object): Promise<void> {
    await Promise.all([this.waitForEvent("initialized"), this.launchRequest(launch)]);
  }

  async breakAt(file: string, ...breakpoints: DebugProtocol.SourceBreakpoint[]) {
    const source = { path: this.folder.path(file) };
    return (await this.setBreakpointsRequest({ source, breakpoints })).body.breakpoints;
  }

  /** Gives the reason for the next stop and its place, as in `step at lib.hako:3`, or `end`. */
  async go(command: string, extra: object = {}): Promise<string> {
    const next = new Promise<DebugProtocol.Event>((resolve) => {
      const hear = (event: DebugProtocol.Event) => {
        this.off("stopped", hear).off("terminated", hear);
        resolve(event);
      };
      this.on("stopped", hear).on("terminated", hear);
    });
    await this.send(command, { threadId: 1, ...extra });
    const event = await next;
    if (event.event === "terminated") return "end";
    const { source, line } = await this.frame();
    return `${(event as DebugProtocol.StoppedEvent).body.reason} at ${source?.name ?? ""}:${line}`;
  }

  async frame(startFrame = 0): Promise<DebugProtocol.StackFrame> {
    const [frame] = (await this.stackTraceRequest({ threadId: 1, startFrame, levels: 1 })).body.stackFrames;
    assert.ok(frame);
    return frame;
  }

  async scope(name: string, frame = 0): Promise<Record<string, string>> {
    const { scopes } = (await this.scopesRequest({ frameId: (await this.frame(frame)).id })).body;
    const variablesReference = scopes.find((scope) => scope.name === name)?.variablesReference;
    return variablesReference ? this.members({ variablesReference }) : {};
  }

  async members(page: DebugProtocol.VariablesArguments): Promise<Record<string, string>> {
    const { variables } = (await this.variablesRequest(page)).body;
    return Object.fromEntries(variables.map(({ name, value }) => [name, value]));
  }

  async evaluate(expression: string, extra: object = {}) {
    return (await this.evaluateRequest({ expression, frameId: (await this.frame()).id, ...extra })).body;
  }
}
