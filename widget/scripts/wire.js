// Writes src/core/wire.ts from the server's models. With --check, fails if that would change it.
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

const root = join(import.meta.dirname, "..", "..");
const target = join(root, "widget/src/core/wire.ts");
const python =
  process.env.PYTHON ?? join(root, process.platform === "win32" ? ".venv/Scripts/python" : ".venv/bin/python");

const capital = (word) => word[0].toUpperCase() + word.slice(1);
// Two models of one name come as `bot__wire__chat__Page`, which becomes `ChatPage`.
const nameOf = (key) => key.split("/").at(-1).split("__").slice(-2).map(capital).join("").replace(/\W/g, "");
const nullable = (schema) => schema.anyOf?.some((one) => one.type === "null");
const union = (types) => [...new Set(types)].join(" | ");
const comment = (text) => (text ? `/** ${text.replace(/\s+/g, " ").replaceAll("*/", "*\\/")} */\n` : "");

function typeOf(schema) {
  if (schema.$ref) return nameOf(schema.$ref);
  if ("const" in schema) return JSON.stringify(schema.const);
  if (schema.enum) return union(schema.enum.map((value) => JSON.stringify(value)));
  const options = schema.anyOf ?? schema.oneOf;
  if (options) return union(options.map(typeOf));
  if (schema.prefixItems) return `[${schema.prefixItems.map(typeOf).join(", ")}]`;
  if (schema.type === "array") {
    const item = typeOf(schema.items ?? {});
    return item.includes("|") ? `(${item})[]` : `${item}[]`;
  }
  if (schema.type === "object") {
    const value = typeOf(Object.values(schema.patternProperties ?? {})[0] ?? Object(schema.additionalProperties));
    const keys = schema.propertyNames;
    return keys?.enum || keys?.$ref ? `Partial<Record<${typeOf(keys)}, ${value}>>` : `{ [key: string]: ${value} }`;
  }
  return schema.type === "integer" ? "number" : (schema.type ?? "unknown");
}

function declare([key, schema]) {
  const head = `${comment(schema.description)}export `;
  if (!schema.properties) return `${head}type ${nameOf(key)} = ${typeOf(schema)};`;
  const fields = Object.entries(schema.properties).map(([name, field]) => {
    const optional = nullable(field) || !schema.required?.includes(name);
    const present = nullable(field) ? { anyOf: field.anyOf.filter((one) => one.type !== "null") } : field;
    return `  ${/^\w+$/.test(name) ? name : JSON.stringify(name)}${optional ? "?" : ""}: ${typeOf(present)};\n`;
  });
  if (!fields.length) return `${head}type ${nameOf(key)} = Record<never, never>;`;
  return `${head}interface ${nameOf(key)} {\n${fields.join("")}}`;
}

function declareNamespace([name, { events, calls }]) {
  const lines = (table, show) =>
    Object.entries(table)
      .map(([event, value]) => `  ${event}: ${show(value)};\n`)
      .join("");
  return [
    `export interface ${capital(name)}Events {\n${lines(events, typeOf)}}`,
    `export interface ${capital(name)}Calls {\n${lines(calls, (pair) => `[${pair.map(typeOf).join(", ")}]`)}}`,
  ];
}

const schema = JSON.parse(execFileSync(python, [join(import.meta.dirname, "wire_schema.py")], { cwd: root }));
const source = `${[
  "// Generated from bot/wire by `npm run wire`. Do not edit.",
  ...Object.entries(schema.$defs).map(declare),
  ...Object.entries(schema.namespaces).flatMap(declareNamespace),
].join("\n\n")}\n`;

if (!process.argv.includes("--check")) {
  writeFileSync(target, source);
} else if (readFileSync(target, "utf8") !== source) {
  console.error("src/core/wire.ts is stale: run `npm run wire`.");
  process.exitCode = 1;
}
