import * as vscode from "vscode";
import { fileName } from "./editors";
import type { RunResult } from "./protocol";
import type { Server } from "./server/server";
import { withoutLinks } from "./wording";

/** Runs one program at a time in the server's interpreter, and shows what it printed. */
export class Runner implements vscode.Disposable {
  private readonly output = vscode.window.createOutputChannel("nyllvm Run", "plaintext");
  private current: vscode.CancellationTokenSource | undefined;

  constructor(private readonly server: Server) {}

  async run(source: vscode.Uri): Promise<void> {
    this.current?.cancel();
    const cancellation = (this.current = new vscode.CancellationTokenSource());
    const textDocument = await this.server.identify(source);
    const maxSteps =
      vscode.workspace.getConfiguration("nyllvm").get<number | null>("run.maxSteps") ?? undefined;
    const title = `Running ${fileName(source)}`;
    this.output.replace(`[${title}]\n`);
    this.output.show(true);
    try {
      const result = await vscode.window.withProgress(
        { title: withoutLinks(title), location: vscode.ProgressLocation.Notification, cancellable: true },
        (_, button) => {
          button.onCancellationRequested(() => cancellation.cancel());
          return this.server.request("nyllvm/run", { textDocument, maxSteps }, cancellation.token);
        },
      );
      if (this.current === cancellation) this.output.append(transcript(result));
    } catch (error) {
      const cancelled = cancellation.token.isCancellationRequested;
      if (this.current === cancellation) this.output.appendLine(cancelled ? "[Cancelled]" : "[Failed]");
      if (!cancelled) throw error;
    }
  }

  dispose(): void {
    this.current?.cancel();
    this.output.dispose();
  }
}

function transcript({ stdout, stderr, exitCode, truncated }: RunResult): string {
  const ending = `[Exited with status ${exitCode}]`;
  return [stdout, stderr, truncated ? "[The output was cut short]" : "", ending]
    .filter((part) => part !== "")
    .map((part) => (part.endsWith("\n") ? part : `${part}\n`))
    .join("");
}
