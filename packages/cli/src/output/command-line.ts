/** A command of this program, quoted so that it can be pasted into a POSIX shell. */
export function commandLine(...args: string[]): string {
  return [program(), ...args.map(quote)].join(" ");
}

/** Whoever starts the program through npm may not have it on their PATH. */
function program(): string {
  const { npm_command: command, npm_package_name: from } = process.env;
  if (command === "start" && from === "replicate-agent-workspace") return "npm start --";
  return command === "exec" ? "npx replicate-agent" : "replicate-agent";
}

function quote(word: string): string {
  return /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", String.raw`'\''`)}'`;
}
