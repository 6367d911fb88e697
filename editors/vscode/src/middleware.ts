// What the extension changes in the server's answers to standard requests.

import type { Middleware } from "vscode-languageclient";
import type { Features } from "./features";
import { onWholeLines } from "./long-lines";
import { linkToManual } from "./manual";
import { sourceBehind } from "./views/address";

export const adjustments = (features: () => Features): Middleware => ({
  handleDiagnostics(uri, diagnostics, next) {
    // The faults of a source's MIR have been counted on the source.
    if (sourceBehind(uri)) features().views.markOnly(uri, linkToManual(diagnostics));
    else next(uri, linkToManual(diagnostics));
  },

  async provideInlayHints(document, range, token, next) {
    return onWholeLines(document, (await next(document, range, token)) ?? []);
  },

  async provideCompletionItem(document, position, context, token, next) {
    const found = await next(document, position, context, token);
    // The JSON service adds whatever the file has under the same key, and cannot be turned off. Its items
    // are sorted by their labels, and a space comes before all of those.
    for (const item of (Array.isArray(found) ? found : found?.items) ?? []) {
      item.sortText = ` ${item.sortText ?? ""}`;
    }
    return found;
  },
});
