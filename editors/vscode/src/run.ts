import { randomUUID } from "node:crypto";
import * as vscode from "vscode";
import { fileName } from "./editors";
import { inDocument, type Server } from "./server/server";
import { maxSteps, writeFiles } from "./server/settings";
import { withoutLinks } from "./wording";

/** Runs one program at a time in the server's interpreter, and shows what it prints as it prints it. */
export class Runner implements vscode.Disposable {
  private readonly output = vscode.window.createOutputChannel("nyllvm Run", "plaintext");
  private readonly subscriptions: vscode.Disposable;
  private current: { stream: string; cancellation: vscode.CancellationTokenSource } | undefined;
  private isMidLine = false;

  constructor(private readonly server: Server) {
    this.subscriptions = vscode.Disposable.from(
      this.output,
      server.onOutput(({ token, text, cut }) => {
        if (token !== this.current?.stream) return;
        this.print(text);
        if (cut) this.remark("The output was cut short");
      }),
    );
  }

  /** With a `witness`, only that function runs, on the arguments that show it to be miscompiled. */
  async run(source: vscode.Uri, witness?: string): Promise<void> {
    this.current?.cancellation.cancel();
    const run = (this.current = { stream: randomUUID(), cancellation: new vscode.CancellationTokenSource() });
    const { stream, cancellation } = run;
    const remark = (text: string) => {
      if (this.current === run) this.remark(text);
    };
    const title = `Running ${witness === undefined ? fileName(source) : `the witness of ${witness}`}`;
    this.output.replace(`[${title}]\n`);
    this.isMidLine = false;
    this.output.show(true);
    try {
      const { exitCode } = await cancellable(title, (button) => {
        button.onCancellationRequested(() => cancellation.cancel());
        const params = {
          ...inDocument(source),
          maxSteps: maxSteps(),
          writeFiles: writeFiles(),
          stream,
          witness,
        };
        return this.server.request("nyllvm/run", params, cancellation.token);
      });
      if (witness === undefined)
        remark(exitCode === null ? "Ended by a signal" : `Exited with status ${exitCode}`);
    } catch (error) {
      const cancelled = cancellation.token.isCancellationRequested;
      remark(cancelled ? "Cancelled" : "Failed");
      if (!cancelled) throw error;
    }
  }

  dispose(): void {
    this.current?.cancellation.cancel();
    this.subscriptions.dispose();
  }

  private remark(text: string): void {
    this.print(`${this.isMidLine ? "\n" : ""}[${text}]\n`);
  }

  private print(text: string): void {
    this.output.append(text);
    this.isMidLine = !text.endsWith("\n");
  }
}

export async function cancellable<T>(
  title: string,
  work: (button: vscode.CancellationToken, progress: vscode.Progress<{ message?: string }>) => Promise<T>,
) {
  return vscode.window.withProgress(
    { title: withoutLinks(title), location: vscode.ProgressLocation.Notification, cancellable: true },
    (progress, button) => work(button, progress),
  );
}
