import { expect, test } from "vitest";
import { patchInside } from "../src/patch.ts";

const patch = "*** Begin Patch\n*** Add File: a\n+hi $HOME\n*** End Patch";

test.for([
  [`apply_patch <<'EOF'\n${patch}\nEOF\n`, "/work"],
  [`applypatch << "X"\n\n${patch}\n\nX`, "/work"],
  [`cd sub && apply_patch <<EOF\n${patch}\nEOF`, "/work/sub"],
  [`cd '/my files' && apply_patch <<'EOF'\n${patch}\nEOF`, "/my files"],
] as const)("the patch and its folder are found in %j", ([command, cwd]) => {
  expect(patchInside({ tool: "Bash", args: { command, cwd: "/work" } })).toEqual({
    tool: "apply_patch",
    args: { command: patch, cwd },
  });
});

test.for([
  `echo <<'EOF'\n${patch}\nEOF`,
  `true; apply_patch <<'EOF'\n${patch}\nEOF`,
  `apply_patch <<'EOF'\n${patch}\nEOF\ntrue\nEOF`,
  `cd "$HOME" && apply_patch <<'EOF'\n${patch}\nEOF`,
  `apply_patch <<'EOF'\n${patch}`,
  "apply_patch <<EOF",
])("a command that is more, or less, than a patch vouches for none: %j", (command) => {
  expect(patchInside({ tool: "Bash", args: { command, cwd: "/work" } })).toBeUndefined();
});
