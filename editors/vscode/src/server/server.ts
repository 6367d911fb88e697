// The server's life: start, restart, crash, and typed requests.

import * as vscode from "vscode";
import {
  CloseAction,
  ErrorAction,
  LanguageClient,
  LSPErrorCodes,
  type Middleware,
  ResponseError,
  RevealOutputChannelOn,
  State,
} from "vscode-languageclient/node";
import type { EmitResult, Notifications, Output, Requests as Extensions, Status } from "../protocol";
import { Refresher } from "../refresher";
import { DUMP_LANGUAGE, JSON_LANGUAGES } from "../sniff";
import { COMPILED_SCHEME } from "../views/address";
import { reason } from "../wording";
import { chooseServer, type Places } from "./binary";
import { Notice } from "./notice";
import { serverSettings, trustedFolder } from "./settings";

interface Requests extends Extensions {
  "workspace/executeCommand": [{ command: "nyllvm.emitObject"; arguments: string[] }, EmitResult];
}

interface Outgoing extends Pick<Notifications, "nyllvm/follow"> {
  "workspace/didChangeConfiguration": { settings: object };
}

export type Health = "idle" | "starting" | "running" | "failed";

const DOCUMENTS = [
  ...[...JSON_LANGUAGES, DUMP_LANGUAGE].flatMap((language) => [
    { language, scheme: "file" },
    { language, scheme: "untitled" },
  ]),
  // Another extension may give a source another language.
  { pattern: "**/*.[hH][aA][kK][oO]", scheme: "file" },
  { scheme: COMPILED_SCHEME },
];
const CRASH_LIMIT = 3;
const CRASH_WINDOW_MILLIS = 3 * 60_000;

/** The server's own notice tells the user of this, so it needs no other message. */
export class ServerStopped extends Error {
  constructor() {
    super('the server is not running. Use "nyllvm: Restart Server".');
  }
}

/** Only logs its errors. The library would show some in notifications that nothing can take back. */
class QuietClient extends LanguageClient {
  override error(message: string, data?: unknown): void {
    super.error(message, data, false);
  }
}

export class Server {
  readonly log = vscode.window.createOutputChannel("nyllvm");
  private readonly statusEmitter = new vscode.EventEmitter<Status>();
  readonly onStatus = this.statusEmitter.event;
  private readonly outputEmitter = new vscode.EventEmitter<Output>();
  readonly onOutput = this.outputEmitter.event;
  private readonly healthEmitter = new vscode.EventEmitter<Health>();
  readonly onHealth = this.healthEmitter.event;

  health: Health = "idle";
  readonly notice = new Notice();
  private client: LanguageClient | undefined;
  private crashTimes: number[] = [];
  private readonly launcher = new Refresher(() => this.launch());
  private launched: Promise<void> | undefined;

  constructor(
    private readonly context: vscode.ExtensionContext,
    private readonly middleware: Middleware,
  ) {
    context.subscriptions.push(
      this.log,
      this.notice,
      vscode.workspace.onDidGrantWorkspaceTrust(() => this.sendSettings()),
      vscode.workspace.onDidChangeConfiguration((change) => {
        if (this.health === "idle") return;
        if (change.affectsConfiguration("nyllvm.server")) void this.restart();
        else if (change.affectsConfiguration("nyllvm")) this.sendSettings();
      }),
    );
  }

  /** Starts the server unless that has been tried already. */
  start(): Promise<void> {
    return this.launched ?? this.restart();
  }

  restart(): Promise<void> {
    this.crashTimes = [];
    return (this.launched = this.launcher.request());
  }

  async stop(): Promise<void> {
    const client = this.client;
    this.client = undefined;
    if (!client?.needsStop()) return;
    try {
      // A client that is starting cannot be stopped until it is up.
      await client.start();
      await client.dispose();
    } catch (error) {
      // The client kills a server that does not answer in time.
      this.log.appendLine(reason(error));
    }
  }

  async request<Method extends keyof Requests>(
    method: Method,
    params: Requests[Method][0],
    token?: vscode.CancellationToken,
  ): Promise<Requests[Method][1]> {
    const client = await this.running();
    return token ? client.sendRequest(method, params, token) : client.sendRequest(method, params);
  }

  /** A server that is not running gets nothing, and is told again when it starts. */
  notify<Method extends keyof Outgoing>(method: Method, params: Outgoing[Method]): void {
    if (this.client?.isRunning()) void this.client.sendNotification(method, params);
  }

  async running(): Promise<LanguageClient> {
    await this.start();
    if (this.client && this.health !== "failed") return this.client;
    throw new ServerStopped();
  }

  /** The binary that serves, and debugs. */
  choose(): Promise<{ binary: string; version: string }> {
    const { version: oldest } = this.context.extension.packageJSON as { version: string };
    return chooseServer(this.places(), oldest);
  }

  private async launch(): Promise<void> {
    this.setHealth("starting");
    await this.stop();
    try {
      const { binary, version } = await this.choose();
      this.log.appendLine(`Starting ${version} from ${binary}`);
      const client = (this.client = this.createClient(binary));
      // A notice for each failed start would hide the last: VS Code shows only three in a burst.
      await client.start().catch(() => this.crashed(client));
    } catch (error) {
      this.fail(reason(error));
    }
  }

  private places(): Places {
    // In an untrusted workspace VS Code withholds the workspace's value: see `restrictedConfigurations`.
    const setting = vscode.workspace.getConfiguration("nyllvm").get<string | null>("server.path");
    return {
      setting: setting ?? "",
      trustedFolder: trustedFolder(),
      searchPath: process.env.PATH ?? "",
      bundled: this.context.asAbsolutePath("dist/nyllvm-lsp"),
    };
  }

  private createClient(command: string): LanguageClient {
    const client: LanguageClient = new QuietClient(
      "nyllvm",
      "nyllvm",
      { command, args: ["--stdio"] },
      {
        documentSelector: DOCUMENTS,
        // The server falls back on these, so a mode given here could never return to "project".
        initializationOptions: () => ({ ...serverSettings(), mode: undefined }),
        outputChannel: this.log,
        revealOutputChannelOn: RevealOutputChannelOn.Never,
        initializationFailedHandler: () => false,
        errorHandler: {
          error: () => ({ action: ErrorAction.Continue, handled: true }),
          closed: () => {
            this.crashed(client);
            // The library's own restart races with a start that is still failing.
            return { action: CloseAction.DoNotRestart, handled: true };
          },
        },
        middleware: {
          ...this.middleware,
          workspace: { configuration: ({ items }) => items.map(serverSettings) },
        },
      },
    );
    client.onNotification("nyllvm/status", (status: Status) => this.statusEmitter.fire(status));
    client.onNotification("nyllvm/output", (output: Output) => this.outputEmitter.fire(output));
    client.onDidChangeState(({ newState }) => {
      if (newState === State.Running) this.setHealth("running");
    });
    return client;
  }

  private sendSettings(): void {
    this.notify("workspace/didChangeConfiguration", { settings: { nyllvm: serverSettings() } });
  }

  /** A failed start and the closed connection tell of one crash, in either order. */
  private crashed(client: LanguageClient): void {
    if (this.client !== client) return;
    this.client = undefined;
    const now = Date.now();
    this.crashTimes = [...this.crashTimes.filter((time) => now - time < CRASH_WINDOW_MILLIS), now];
    if (this.crashTimes.length < CRASH_LIMIT) {
      this.launched = this.launcher.request();
      return;
    }
    this.fail(
      `The nyllvm server crashed ${CRASH_LIMIT} times and has been left stopped. See the log for the cause, close the file that provokes it, and restart the server.`,
    );
  }

  private fail(message: string): void {
    this.log.appendLine(message);
    this.setHealth("failed");
    this.notice.post(message);
  }

  private setHealth(health: Health): void {
    this.health = health;
    if (health !== "failed") this.notice.withdraw();
    this.healthEmitter.fire(health);
  }
}

/** Names a file in a request. The server reads one that is not open from the disk. */
export function inDocument(uri: vscode.Uri): { textDocument: { uri: string } } {
  return { textDocument: { uri: uri.toString() } };
}

/** Whether a request failed only because the text changed, in which case a new status follows. */
export function isSuperseded(error: unknown): boolean {
  return error instanceof ResponseError && error.code === LSPErrorCodes.ContentModified;
}
