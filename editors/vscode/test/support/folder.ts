import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import * as path from "node:path";

/** A folder as programs other than the editor see it. A file that starts with `#!` can be run. */
export class Folder {
  constructor(readonly root: string) {
    mkdirSync(root, { recursive: true });
  }

  path(name: string): string {
    return path.resolve(this.root, name);
  }

  write(name: string, text: string): string {
    const file = this.path(name);
    mkdirSync(path.dirname(file), { recursive: true });
    writeFileSync(file, text, { mode: text.startsWith("#!") ? 0o755 : 0o644 });
    return file;
  }

  read(name: string): string {
    return readFileSync(this.path(name), "utf8");
  }

  remove(name: string): void {
    rmSync(this.path(name));
  }
}
