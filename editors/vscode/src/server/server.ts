// The server's life: start, restart, crash, and typed requests.

import * as vscode from "vscode";
import {
  CloseAction,
  type CloseHandlerResult,
  DidChangeConfigurationNotification,
  ErrorAction,
  LanguageClient,
  LSPErrorCodes,
  type Middleware,
  ResponseError,
  RevealOutputChannelOn,
  State,
} from "vscode-languageclient/node";
import type { Requests, Status } from "../protocol";
import { Refresher } from "../refresher";
import { reason, withoutLinks } from "../wording";
import { findServer, versionOf } from "./binary";
import { serverSettings } from "./settings";

export type Health = "idle" | "starting" | "running" | "failed";

export const JSON_LANGUAGES = ["json", "jsonc"];
const CRASH_LIMIT = 3;
const CRASH_WINDOW_MILLIS = 3 * 60_000;

export class Server {
  readonly log = vscode.window.createOutputChannel("nyllvm");
  private readonly statusEmitter = new vscode.EventEmitter<Status>();
  readonly onStatus = this.statusEmitter.event;
  private readonly healthEmitter = new vscode.EventEmitter<Health>();
  readonly onHealth = this.healthEmitter.event;

  health: Health = "idle";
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
      // A client that is restarting after a crash cannot be stopped until it is up.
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

  /** Names a file in a request. The server answers only for open documents, so this opens it. */
  async identify(uri: vscode.Uri): Promise<{ uri: string }> {
    const client = await this.running();
    const document = await vscode.workspace.openTextDocument(uri);
    return client.code2ProtocolConverter.asTextDocumentIdentifier(document);
  }

  async running(): Promise<LanguageClient> {
    await this.start();
    if (this.client && this.health !== "failed") return this.client;
    throw new Error('the server is not running. Use "nyllvm: Restart Server".');
  }

  private async launch(): Promise<void> {
    this.setHealth("starting");
    await this.stop();
    try {
      const binary = this.findBinary();
      this.log.appendLine(`Starting ${await versionOf(binary)} from ${binary}`);
      this.client = this.createClient(binary);
      await this.client.start();
    } catch (error) {
      this.fail(reason(error));
    }
  }

  private findBinary(): string {
    // In an untrusted workspace VS Code withholds the workspace's value: see `restrictedConfigurations`.
    const setting = vscode.workspace.getConfiguration("nyllvm").get<string | null>("server.path");
    return findServer({
      setting: setting ?? "",
      trustedFolder: vscode.workspace.isTrusted
        ? vscode.workspace.workspaceFolders?.[0]?.uri.fsPath
        : undefined,
      searchPath: process.env.PATH ?? "",
      bundled: this.context.asAbsolutePath("dist/nyllvm-lsp"),
    });
  }

  private createClient(command: string): LanguageClient {
    const client = new LanguageClient(
      "nyllvm",
      "nyllvm",
      { command, args: ["--stdio"] },
      {
        documentSelector: JSON_LANGUAGES.flatMap((language) => [
          { language, scheme: "file" },
          { language, scheme: "untitled" },
        ]),
        // The server falls back on these, so a mode given here could never return to "project".
        initializationOptions: () => ({ ...serverSettings(), mode: undefined }),
        outputChannel: this.log,
        revealOutputChannelOn: RevealOutputChannelOn.Never,
        errorHandler: {
          error: () => ({ action: ErrorAction.Continue, handled: true }),
          closed: () => this.crashed(),
        },
        middleware: {
          ...this.middleware,
          workspace: { configuration: ({ items }) => items.map(serverSettings) },
        },
      },
    );
    client.onNotification("nyllvm/status", (status: Status) => this.statusEmitter.fire(status));
    client.onDidChangeState(({ newState }) => {
      if (newState === State.Running) this.setHealth("running");
    });
    return client;
  }

  private sendSettings(): void {
    if (!this.client?.isRunning()) return;
    void this.client.sendNotification(DidChangeConfigurationNotification.type, {
      settings: { nyllvm: serverSettings() },
    });
  }

  private crashed(): CloseHandlerResult {
    const now = Date.now();
    this.crashTimes = [...this.crashTimes.filter((time) => now - time < CRASH_WINDOW_MILLIS), now];
    if (this.crashTimes.length < CRASH_LIMIT) {
      this.setHealth("starting");
      return { action: CloseAction.Restart, handled: true };
    }
    this.fail(
      `The nyllvm server crashed ${CRASH_LIMIT} times and has been left stopped. See the log for the cause, close the file that provokes it, and restart the server.`,
    );
    return { action: CloseAction.DoNotRestart, handled: true };
  }

  private fail(message: string): void {
    this.log.appendLine(message);
    this.setHealth("failed");
    const remedies = [
      { title: "Restart Server", run: () => this.restart() },
      { title: "Show Log", run: () => this.log.show() },
      {
        title: "Open Settings",
        run: () => vscode.commands.executeCommand("workbench.action.openSettings", "nyllvm.server.path"),
      },
    ];
    void vscode.window.showErrorMessage(withoutLinks(message), ...remedies).then((remedy) => remedy?.run());
  }

  private setHealth(health: Health): void {
    this.health = health;
    this.healthEmitter.fire(health);
  }
}

/** Whether a request failed only because the text changed, in which case a new status follows. */
export function isSuperseded(error: unknown): boolean {
  return error instanceof ResponseError && error.code === LSPErrorCodes.ContentModified;
}
