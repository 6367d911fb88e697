// Views are read-only files, because VS Code restores those after a reload and forgets other documents.

import * as vscode from "vscode";

export interface Readable {
  content: { text: string };
  /** When `content` last changed its text, or 0 before it has any. */
  loadedAt: number;
  refresh(): Promise<void>;
}

/** It makes the text UTF-8, whatever `files.encoding` says. */
const BOM = "\ufeff";

function refuse(uri: vscode.Uri): never {
  throw vscode.FileSystemError.NoPermissions(uri);
}

export class ViewFileSystem implements vscode.FileSystemProvider {
  private readonly changeEmitter = new vscode.EventEmitter<vscode.FileChangeEvent[]>();
  readonly onDidChangeFile = this.changeEmitter.event;

  constructor(private readonly viewAt: (uri: vscode.Uri) => Readable | undefined) {}

  changed(uri: vscode.Uri): void {
    this.changeEmitter.fire([{ type: vscode.FileChangeType.Changed, uri }]);
  }

  stat(uri: vscode.Uri): vscode.FileStat {
    const { loadedAt, content } = this.find(uri);
    return { type: vscode.FileType.File, ctime: 0, mtime: loadedAt, size: content.text.length };
  }

  async readFile(uri: vscode.Uri): Promise<Uint8Array> {
    const view = this.find(uri);
    if (view.loadedAt === 0) await view.refresh();
    return Buffer.from(BOM + view.content.text);
  }

  readonly watch = () => vscode.Disposable.from();
  readonly readDirectory = () => [];
  readonly createDirectory = refuse;
  readonly writeFile = refuse;
  readonly delete = refuse;
  readonly rename = refuse;

  private find(uri: vscode.Uri): Readable {
    const view = this.viewAt(uri);
    if (view) return view;
    throw vscode.FileSystemError.FileNotFound(uri);
  }
}
