// Builds the .vsix for this platform.

import { createVSIX } from "@vscode/vsce";
import { build, type Metafile } from "esbuild";
import {
  chmodSync,
  copyFileSync,
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import * as path from "node:path";
import { type Schema, withoutConstraints } from "./schema";

export const EXTENSION = path.resolve(__dirname, "..");
export const REPOSITORY = path.resolve(EXTENSION, "../..");
export const TARGET = `${process.platform}-${process.arch}`;

export function serverBinary(): string {
  const binary = path.resolve(
    process.env.NYLLVM_SERVER ?? path.join(REPOSITORY, "target/release/nyllvm-lsp"),
  );
  if (existsSync(binary)) return binary;
  throw new Error(`There is no server at ${binary}. Run "cargo build --release", or set NYLLVM_SERVER.`);
}

export async function buildVsix(packagePath: string): Promise<void> {
  const server = serverBinary();
  const stage = mkdtempSync(path.join(tmpdir(), "nyllvm-vsix-"));
  const staged = (name: string) => path.join(stage, name);
  try {
    const bundles = await bundle(staged("dist"));
    for (const name of ["package.json", "README.md", ".vscodeignore", "syntaxes"]) {
      cpSync(path.join(EXTENSION, name), staged(name), { recursive: true });
    }
    copyFileSync(path.join(REPOSITORY, "LICENSE"), staged("LICENSE"));
    copyFileSync(server, staged("dist/nyllvm-lsp"));
    chmodSync(staged("dist/nyllvm-lsp"), 0o755);
    const schema = JSON.parse(
      readFileSync(path.join(REPOSITORY, "schema/mir.schema.json"), "utf8"),
    ) as Schema;
    writeFileSync(staged("dist/mir.schema.json"), JSON.stringify(withoutConstraints(schema)));
    writeFileSync(staged("dist/third-party-licenses.txt"), licences(bundles));
    mkdirSync(path.dirname(packagePath), { recursive: true });
    await createVSIX({
      cwd: stage,
      packagePath,
      target: TARGET,
      dependencies: false,
      allowMissingRepository: true,
    });
  } finally {
    rmSync(stage, { recursive: true });
  }
}

async function bundle(dist: string): Promise<Metafile[]> {
  const common = {
    absWorkingDir: EXTENSION,
    bundle: true,
    minify: true,
    target: "es2022",
    metafile: true,
  } as const;
  const results = await Promise.all([
    build({
      ...common,
      entryPoints: ["src/extension.ts"],
      outdir: dist,
      platform: "node",
      external: ["vscode"],
    }),
    build({ ...common, entryPoints: ["webview/graph.ts"], outdir: path.join(dist, "webview") }),
  ]);
  return results.map(({ metafile }) => metafile);
}

/** The licence of each package that went into the bundles. */
function licences(bundles: Metafile[]): string {
  const inputs = bundles.flatMap(({ inputs }) => Object.keys(inputs));
  const packages = new Set(
    inputs.flatMap((input) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(input) ?? []),
  );
  const texts = [...packages].sort().flatMap((folder) =>
    readdirSync(path.join(EXTENSION, folder))
      .filter((name) => /^licen[cs]e/i.test(name))
      .map(
        (name) =>
          `== ${folder.replace(/.*node_modules\//, "")}\n\n${readFileSync(path.join(EXTENSION, folder, name), "utf8")}`,
      ),
  );
  return texts.join("\n\n");
}
