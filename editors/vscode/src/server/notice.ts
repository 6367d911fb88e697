import * as vscode from "vscode";
import { withoutLinks } from "../wording";

const REMEDIES = [
  "[Restart Server](command:nyllvm.restartServer)",
  "[Show Log](command:nyllvm.showLog)",
  "[Open Settings](command:workbench.action.openSettings?%22nyllvm.server.path%22)",
];

/** Says why the server has stopped. Of all notifications, only one of progress can be taken back. */
export class Notice implements vscode.Disposable {
  private message = "";
  private close: (() => void) | undefined;

  post(message = this.message): void {
    this.withdraw();
    this.message = message;
    const closed = new Promise<void>((resolve) => (this.close = resolve));
    const title = `${withoutLinks(message)} ${REMEDIES.join(" · ")}`;
    const options = { title, location: vscode.ProgressLocation.Notification, cancellable: true };
    void vscode.window.withProgress(options, (progress) => {
      // A full bar stands still.
      progress.report({ increment: 100 });
      return closed;
    });
  }

  withdraw(): void {
    this.close?.();
  }

  dispose(): void {
    this.withdraw();
  }
}
