// VS Code warns about whatever breaks a schema, and the server already reports those faults, better.
// So the extension carries a form of the schema that describes and suggests, but accepts anything.

export type Schema = boolean | Record<string, unknown>;

const DESCRIPTIVE = ["$schema", "$ref", "title", "description", "markdownDescription", "default", "examples"];
/** A condition only selects a branch, so it keeps its constraints. */
const CONDITION = "if";
const ONE = ["items", "additionalProperties", "then", "else"];
const LIST = ["allOf", "anyOf"];
const MAP = ["properties", "patternProperties", "definitions"];

export function withoutConstraints(schema: Schema): Schema {
  if (typeof schema === "boolean") return true;
  const relaxed: Record<string, unknown> = {};
  for (const [keyword, value] of Object.entries(schema)) {
    if (DESCRIPTIVE.includes(keyword) || keyword === CONDITION) {
      relaxed[keyword] = value;
    } else if (ONE.includes(keyword) || LIST.includes(keyword)) {
      relaxed[keyword] = Array.isArray(value)
        ? (value as Schema[]).map(withoutConstraints)
        : withoutConstraints(value as Schema);
    } else if (MAP.includes(keyword)) {
      const members = Object.entries(value as Record<string, Schema>);
      relaxed[keyword] = Object.fromEntries(
        members.map(([name, member]) => [name, withoutConstraints(member)]),
      );
    } else if (keyword === "enum") {
      // An open choice still completes and explains each listed value.
      relaxed.anyOf = [{ enum: value, enumDescriptions: schema.enumDescriptions }, {}];
    }
  }
  return relaxed;
}
