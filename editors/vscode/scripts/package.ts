import * as path from "node:path";
import { version } from "../package.json";
import { reason } from "../src/wording";
import { buildVsix, EXTENSION, TARGET } from "./vsix";

const output = process.env.NYLLVM_VSIX ?? path.join(EXTENSION, `nyllvm-${version}-${TARGET}.vsix`);

buildVsix(path.resolve(output)).catch((error: unknown) => {
  console.error(reason(error));
  process.exitCode = 1;
});
