import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import type { ToolFunction } from "@replicate-agent/core";
import { DefinitionError, defineTool, isPlainObject, type ToolMetadata } from "@replicate-agent/core";
import { hashOf } from "../values/hash.js";
import { pinSource } from "../values/pinned-sources.js";
import { readText } from "../values/read-text.js";

/** A folder in the Agent Skills format. */
export interface Skill {
  readonly name: string;
  readonly description: string;
  /** `SKILL.md` after its front matter. */
  readonly text: string;
  readonly dir: string;
}

const NAME = /^[a-z0-9]+(-[a-z0-9]+)*$/;
const FRONT_MATTER = /^(---[ \t]*\n[\s\S]*?\n)---[ \t]*(?:\n|$)/;

/** @param where The location that declares the skill, for error messages. */
export async function readSkill(name: string, dirs: readonly string[], where: string): Promise<Skill> {
  const refuse = (message: string): DefinitionError => new DefinitionError(message, { code: "bad_skill" });
  if (!NAME.test(name) || name.length > 64) {
    throw refuse(
      `${where}: "${name}" is not a skill's name, which has lowercase letters, digits and single hyphens.`,
    );
  }

  const paths = [...new Set(dirs.map((dir) => resolve(dir, name, "SKILL.md")))];
  const path = paths.find(existsSync);
  if (!path) throw refuse(`${where}: there is no skill "${name}". It would be at ${paths.join(" or ")}.`);

  const [content, { SourceFile }] = await Promise.all([
    readText(path),
    import("../workflow/yaml/document.js"),
  ]);
  const [whole, front] = FRONT_MATTER.exec(content) ?? [];
  if (!whole || !front)
    throw refuse(`${path}:1: it must start with a name and a description between two lines of ---.`);

  const source = new SourceFile(path, front);
  const { name: written, description } = isPlainObject(source.data)
    ? source.data
    : ({} as Record<string, unknown>);
  if (written !== name)
    throw source.error(["name"], `"name" must be that of its folder, "${name}".`, "bad_skill");
  if (typeof description !== "string" || description.trim() === "") {
    throw source.error(["description"], '"description" must say what the skill is for.', "bad_skill");
  }

  return {
    name,
    description: description.trim(),
    text: content.slice(whole.length).trim(),
    dir: join(path, ".."),
  };
}

/** The tool by which a model sees the skills' descriptions, and reads a skill or a file in its folder. */
export function skillLoader(skills: readonly Skill[]): ToolMetadata {
  const listed = skills.map(({ name, description }) => `- ${name}: ${description}`);
  const properties = {
    name: { type: "string", enum: skills.map(({ name }) => name) },
    file: { type: "string", description: "A file that the instructions mention, relative to the skill." },
  };
  return defineTool(
    {
      name: "load-skill",
      description: `Gives a skill's instructions. Load one before a task that it fits.\n${listed.join("\n")}`,
      // `$comment` changes with the skills' texts, which makes recorded answers stale.
      inputSchema: {
        type: "object",
        properties,
        required: ["name"],
        $comment: hashOf(skills.map(({ text }) => text)),
      },
      access: { read: skills.map(({ dir }) => dir) },
    },
    pinSource<ToolFunction>("skillLoader", ({ name, file }, context) => {
      const { text, dir } = skills.find((skill) => skill.name === name) as Skill;
      return file ? context.readFile(resolve(dir, file)) : text;
    }),
  );
}
