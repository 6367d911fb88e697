// The editor and the browser that the end-to-end tests need.

import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { homedir } from "node:os";
import * as path from "node:path";
import { findOnPath } from "../../src/server/binary";

const CODE_SERVER = "code-server=4.114";

export interface Tools {
  codeServer: string;
  chromium: string;
}

/** Gives the tools, or the reason why the tests must be skipped. */
export function findTools(): Tools | string {
  const onPath = (name: string) => findOnPath(name, process.env.PATH ?? "");
  const chromium = ["chromium", "chromium-browser", "google-chrome"].map(onPath).find(Boolean);
  if (!chromium) return "there is no chromium on PATH";

  const cache = process.env.XDG_CACHE_HOME ?? path.join(homedir(), ".cache");
  const prefix = path.join(cache, "nyllvm-lsp/tools/code-server");
  const codeServer = path.join(prefix, "bin/code-server");
  if (existsSync(codeServer)) return { codeServer, chromium };

  const micromamba = onPath("micromamba");
  if (!micromamba) return `there is no code-server in ${prefix}, and no micromamba on PATH to fetch it`;
  console.log(`Fetching ${CODE_SERVER} from conda-forge into ${prefix}`);
  const args = ["create", "--yes", "--quiet", "--prefix", prefix, "--channel", "conda-forge", CODE_SERVER];
  const { status, stderr } = spawnSync(micromamba, args, { encoding: "utf8" });
  return status === 0
    ? { codeServer, chromium }
    : `micromamba could not fetch ${CODE_SERVER}: ${stderr.trim()}`;
}
