import { perform } from "../support/stage";
import { comparing } from "./comparing";
import { corners } from "./corners";
import { debugging } from "./debugging";
import { diagnostics } from "./diagnostics";
import { freshness } from "./freshness";
import { graph } from "./graph";
import { lifetime } from "./lifetime";
import { mode } from "./mode";
import { running } from "./running";
import { sources } from "./sources";
import { verdicts } from "./verdicts";
import { views } from "./views";

perform([
  lifetime,
  diagnostics,
  views,
  graph,
  running,
  freshness,
  mode,
  sources,
  verdicts,
  debugging,
  comparing,
  corners,
]);
