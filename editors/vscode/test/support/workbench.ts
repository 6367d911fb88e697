// What a user does in VS Code, and where a user looks.

import * as path from "node:path";
import { setTimeout } from "node:timers/promises";
import type { FrameLocator, Locator, Page } from "playwright-core";
import type { Folder } from "./folder";

/** Generous, for a loaded machine: a passing test never waits this long. */
export const PATIENCE = Number(process.env.NYLLVM_PATIENCE ?? 90) * 1000;

/** Repeats `attempt` until it no longer throws. */
export async function eventually<T>(attempt: () => Promise<T> | T): Promise<T> {
  const deadline = Date.now() + PATIENCE;
  for (;;) {
    try {
      return await attempt();
    } catch (error) {
      if (Date.now() > deadline) throw error;
      await setTimeout(200);
    }
  }
}

/** For a step inside `eventually`, which may have come too early and must then be done again. */
export const BRIEFLY = { timeout: 5000 };

export class Workbench {
  private isTrusted = false;

  constructor(
    readonly page: Page,
    readonly folder: Folder,
  ) {}

  async command(title: string): Promise<void> {
    // Until the list is filtered it shows recent commands, in rows that other commands are about to take.
    const matched = this.choices(title).filter({ has: this.page.locator(".highlight") });
    await this.quickOpen(`>${title}`, matched);
  }

  /** This command starts no server, and once it has run the extension is active. */
  async activateExtension(): Promise<void> {
    await this.command("nyllvm: Show Log");
    await this.page.locator(".output-view").waitFor();
  }

  /** Writes a file, which may lie outside the folder, and opens it. */
  async open(file: string, text?: string): Promise<void> {
    if (text !== undefined) this.folder.write(file, text);
    const name = path.basename(file);
    await this.quickOpen(this.folder.path(file), this.choices(name));
    await this.editor(name).locator(".view-line").first().waitFor();
  }

  async showHover(text: string | RegExp): Promise<void> {
    await eventually(async () => {
      await this.command("Show or Focus Hover");
      await this.hover.filter({ hasText: text }).waitFor(BRIEFLY);
    });
  }

  async trustFolder(): Promise<void> {
    if (this.isTrusted) return;
    this.isTrusted = true;
    await this.command("Workspaces: Manage Workspace Trust");
    await this.page
      .locator(".workspace-trust-editor .monaco-button", { hasText: /^Trust(?! Parent)/ })
      .first()
      .click();
    await this.statusBar("Restricted Mode").first().waitFor({ state: "detached" });
    await this.page.getByRole("button", { name: /^Close Modal Editor/ }).click();
  }

  /** Shows the Problems panel, with only the files of one name. */
  async showProblems(file: string): Promise<void> {
    await this.command("Problems: Focus on Problems View");
    await this.page.getByPlaceholder(/^Filter \(e\.g\. text, \*\*/).fill(`**/${file}`);
  }

  async goTo(line: number, column: number): Promise<void> {
    await this.quickOpen(`:${line}:${column}`, this.choices(`line ${line}`));
    await this.statusBar(`Ln ${line}, Col ${column}`).waitFor();
  }

  async pick(label: string): Promise<void> {
    await this.choices(label).first().click();
  }

  async reload(): Promise<void> {
    await Promise.all([this.page.waitForEvent("load"), this.command("Developer: Reload Window")]);
  }

  async reset(): Promise<void> {
    await this.page.keyboard.press("Escape");
    if (await this.page.locator(".part.panel").isVisible())
      await this.command("View: Toggle Panel Visibility");
    if ((await this.tabs.count()) > 0) await this.command("View: Close All Editor Groups");
    await this.tabs.first().waitFor({ state: "detached" });
  }

  get tabs(): Locator {
    return this.page.locator(".editor-group-container .tab");
  }

  editor(name: string): Locator {
    // The names of a source's views begin with its own.
    const match = name.endsWith(".hako") ? "$=" : "*=";
    return this.page.locator(
      `.editor-instance .monaco-editor[data-uri${match}"/${encodeURIComponent(name)}"]`,
    );
  }

  lens(title: string | RegExp): Locator {
    return this.page.locator(".codelens-decoration > *", { hasText: title }).first();
  }

  /** A file that is opened again shows its old lenses at first, as mere text. */
  async clickLens(title: string): Promise<void> {
    await this.page.locator(".codelens-decoration > a", { hasText: title }).first().click();
  }

  squiggle(editor: string, severity = "error"): Locator {
    return this.editor(editor).locator(`.squiggly-${severity}`).first();
  }

  line(editor: string, text: string | RegExp): Locator {
    return this.editor(editor).locator(".view-line", { hasText: text }).first();
  }

  /** The text of the lines in an editor that lie under a decoration in the given theme colour. */
  async linesColoured(editor: string, colour: string): Promise<string[]> {
    return this.editor(editor).evaluate((root, colour) => {
      const probe = root.appendChild(document.createElement("div"));
      probe.style.backgroundColor = `var(--vscode-${colour.replace(".", "-")})`;
      const wanted = getComputedStyle(probe).backgroundColor;
      probe.remove();
      const tops = [...root.querySelectorAll(".view-overlays .cdr")]
        .filter((overlay) => getComputedStyle(overlay).backgroundColor === wanted)
        .map((overlay) => overlay.parentElement?.style.top);
      return [...root.querySelectorAll<HTMLElement>(".view-line")]
        .filter((line) => tops.includes(line.style.top))
        .sort((a, b) => a.offsetTop - b.offsetTop)
        .map((line) => line.textContent.replace(/\s+/g, " ").trim());
    }, colour);
  }

  colourOf(editor: string, token: RegExp): Promise<string> {
    const spans = this.editor(editor).locator(".view-line span span", { hasText: token });
    return spans.first().evaluate((span) => getComputedStyle(span).color);
  }

  get webview(): FrameLocator {
    return this.page.frameLocator("iframe.webview.ready:visible").frameLocator("#active-frame");
  }

  /** The graph's edges that match a selector, each as `from-to`. */
  edges(selector: string): Promise<(string | undefined)[]> {
    return this.webview
      .locator(`.edge${selector}`)
      .evaluateAll((found) => found.map((edge) => edge.dataset.edge).sort());
  }

  get hover(): Locator {
    return this.page.locator(".monaco-hover:visible");
  }

  problem(text: string | RegExp): Locator {
    return this.page.locator(".markers-panel .monaco-list-row", { hasText: text });
  }

  output(text: string | RegExp): Locator {
    return this.page.locator(".output-view .view-line", { hasText: text }).first();
  }

  notification(text: string | RegExp): Locator {
    return this.page.locator(".notification-list-item", { hasText: text }).first();
  }

  statusBar(text: string | RegExp): Locator {
    return this.page.locator(".statusbar-item", { hasText: text });
  }

  private choices(label: string): Locator {
    return this.page.locator(".quick-input-list .monaco-list-row", { hasText: label });
  }

  /** The list does not update when a command or file appears, so this asks until it is there. */
  private async quickOpen(query: string, choices: Locator): Promise<void> {
    await eventually(async () => {
      if (await this.page.locator(".quick-input-box").isVisible()) await this.page.keyboard.press("Escape");
      await this.page.keyboard.press("F1");
      await this.page.locator(".quick-input-box input").fill(query, BRIEFLY);
      await choices.first().click(BRIEFLY);
    });
  }
}
