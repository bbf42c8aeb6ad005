/**
 * The first lines of the command, so that an old Node gets a sentence in place of a stack trace.
 * It exits with 2, the one failure on which Codex and Claude Code block a hooked call.
 * @param range `engines.node`, in the form `>=MAJOR.MINOR`
 */
export function nodeCheck(range: string): string {
  const oldest = range.replace(">=", "");
  const [major, minor] = oldest.split(".");
  return `{
  const [major, minor] = process.versions.node.split(".").map(Number);
  if (major < ${major} || (major === ${major} && minor < ${minor})) {
    console.error(\`countersign: needs Node ${oldest} or later, and this is \${process.versions.node}. Get a newer one from https://nodejs.org.\`);
    process.exit(2);
  }
}`;
}
