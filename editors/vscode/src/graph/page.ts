import * as vscode from "vscode";

/** The page holds nothing from the file: that arrives in messages and only ever becomes text nodes. */
export function page(webview: vscode.Webview, assets: vscode.Uri): string {
  const asset = (name: string) => webview.asWebviewUri(vscode.Uri.joinPath(assets, name)).toString();
  const policy = `default-src 'none'; style-src ${webview.cspSource}; script-src ${webview.cspSource}`;
  return `<!doctype html>
<html lang="en">
  <head>
    <meta charset="utf-8">
    <meta http-equiv="Content-Security-Policy" content="${policy}">
    <link rel="stylesheet" href="${asset("graph.css")}">
  </head>
  <body>
    <header>
      <button id="function" title="Select another function"></button>
      <span id="summary"></span>
      <input id="find" placeholder="Go to block" aria-label="Go to block" size="9">
      <label title="Leave out copies, and put constants where they are used"><input id="fold" type="checkbox">Fold</label>
      <label><input id="dominators" type="checkbox">Dominator tree</label>
      <span>
        <button id="zoom-out" aria-label="Zoom out">−</button><button id="zoom-in" aria-label="Zoom in">+</button><button id="fit">Fit</button>
      </span>
    </header>
    <p id="notice" role="status">Drawing…</p>
    <svg id="canvas" tabindex="0" aria-label="Control-flow graph"><g id="scene"></g></svg>
    <footer id="faults"></footer>
    <script src="${asset("graph.js")}"></script>
  </body>
</html>`;
}
