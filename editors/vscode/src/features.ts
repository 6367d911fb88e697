import type { MirFiles } from "./files";
import type { Functions } from "./functions";
import type { Graphs } from "./graph/graphs";
import type { Runner } from "./run";
import type { Server } from "./server/server";
import type { Views } from "./views/views";

/** The parts of the extension that commands and the cursor act on. */
export interface Features {
  server: Server;
  files: MirFiles;
  functions: Functions;
  views: Views;
  graphs: Graphs;
  runner: Runner;
}
