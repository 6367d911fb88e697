// Finding the server binary.

import { execFile } from "node:child_process";
import { accessSync, constants, statSync } from "node:fs";
import { homedir } from "node:os";
import * as path from "node:path";
import { promisify } from "node:util";
import { reason } from "../wording";

const NAME = "nyllvm-lsp";

export interface Places {
  /** The value of `nyllvm.server.path`. */
  setting: string;
  /** What a relative setting is relative to. Absent if the workspace is not trusted. */
  trustedFolder: string | undefined;
  searchPath: string;
  bundled: string;
}

/** The server to start. One before the `oldest` version lacks requests that the extension makes. */
export async function chooseServer(
  places: Places,
  oldest: string,
): Promise<{ binary: string; version: string }> {
  const binary = findServer(places);
  const version = await versionOf(binary);
  if (version.localeCompare(`${NAME} ${oldest}`, "en", { numeric: true }) >= 0) return { binary, version };
  if (places.setting === "" && binary !== places.bundled)
    return chooseServer({ ...places, searchPath: "" }, oldest);
  throw new Error(
    `${binary} is ${version}, and this extension needs ${oldest}. Update it, or clear nyllvm.server.path to use the server that comes with the extension.`,
  );
}

/** The setting wins, then `PATH`, then the binary that came with the extension. */
export function findServer({ setting, trustedFolder, searchPath, bundled }: Places): string {
  if (setting === "") {
    const found = findOnPath(NAME, searchPath) ?? [bundled].find(isExecutable);
    if (found) return found;
    throw new Error(
      `${NAME} is neither on PATH nor in the extension. Install the .vsix for this platform, or set nyllvm.server.path.`,
    );
  }
  const found = resolveSetting(setting, trustedFolder, searchPath);
  if (found && isExecutable(found)) return found;
  throw new Error(
    `nyllvm.server.path is "${setting}", which is not an executable file. Correct it, or clear it to use the server that comes with the extension.`,
  );
}

function resolveSetting(setting: string, trustedFolder: string | undefined, searchPath: string) {
  if (path.basename(setting) === setting) return findOnPath(setting, searchPath);
  const file = expand(setting, trustedFolder);
  if (file) return file;
  throw new Error(
    `nyllvm.server.path is "${setting}", and a relative path needs a trusted workspace. Trust this one, or give an absolute path.`,
  );
}

/** A setting's path made absolute. A bare name stays as it is, and a relative path needs a folder. */
export function expand(setting: string, trustedFolder: string | undefined): string | undefined {
  if (path.isAbsolute(setting) || path.basename(setting) === setting) return setting;
  if (setting.startsWith("~/")) return path.join(homedir(), setting.slice(2));
  return trustedFolder && path.resolve(trustedFolder, setting.replace("${workspaceFolder}", "."));
}

export function findOnPath(name: string, searchPath: string): string | undefined {
  // A relative entry would let the current folder, which may be untrusted, supply the program.
  const folders = searchPath.split(path.delimiter).filter((folder) => path.isAbsolute(folder));
  return folders.map((folder) => path.join(folder, name)).find(isExecutable);
}

function isExecutable(file: string): boolean {
  try {
    accessSync(file, constants.X_OK);
    return statSync(file).isFile();
  } catch {
    return false;
  }
}

/** Asking first turns a missing library or a wrong program into a message that names it. */
export async function versionOf(binary: string): Promise<string> {
  try {
    const { stdout } = await promisify(execFile)(binary, ["--version"], { timeout: 30_000 });
    if (!stdout.startsWith(NAME)) throw new Error(`it is not ${NAME}`);
    return stdout.trim();
  } catch (cause) {
    throw new Error(
      `Cannot use ${binary} as the server (${reason(cause).trim()}). Set nyllvm.server.path to an ${NAME} built for this machine.`,
      { cause },
    );
  }
}
