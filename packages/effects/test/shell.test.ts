import { describe, expect, test } from "vitest";
import { LIMITS } from "../src/shell/script.ts";
import { expectEffects, HOME, PROJECT, stepsOf, summaryOf } from "./support.ts";

const pathsOf = (command, where) =>
  stepsOf(command, where).flatMap(({ impacts }) => impacts.flatMap(({ path }) => path?.text ?? []));

describe("syntax that is understood", () => {
  expectEffects({
    read: [
      "git diff HEAD",
      "cd app && git status && git log --oneline -5",
      'grep -n "needle" a.ts 2>/dev/null',
      "cat 文档/a.md",
      "ls # ; rm -rf ~",
      "ls \\\n  -la",
      "(cd src; ls) | { head -3; }",
      "! ls; time ls &",
      'for f in a.ts src/*.ts; do echo "$f"; wc -l "$f"; done',
      'F=src/a.ts; cat $F "${F}"',
      "if [ -f a ]; then cat a; elif [[ -d b && $? -eq 0 ]]; then ls b; else echo none; fi",
      'case "$(uname)" in Linux) ls;; *) pwd;; esac',
      'while read -r line; do echo "$line"; done < list.txt',
      "cat src/{a,b}.ts <(ls) <<< text",
      'echo "exit: $? in $PWD, $((1 + 2))"',
      "set -euo pipefail; export CI=1; NO_COLOR=1 ls >&2",
      "cat <<'EOF'\n$(rm -rf ~) `reboot`\nEOF",
      "/bin/cat a.ts",
    ],
    "edit read": ["echo a > a.ts", "cat >> /tmp/notes <<EOF\nhello\nEOF", 'echo a > "$(pwd)/a"'],
  });
});

describe("a command at any depth", () => {
  test.each([
    "ls; %",
    "ls\n%",
    "ls && % || true",
    "ls | % &",
    "echo $(%)",
    'echo "`%`"',
    "echo ${x:-$(%)}",
    "echo $((1 + $(%)))",
    "cat <(%)",
    "ls > >(%)",
    "cat <<EOF\n$(%)\nEOF",
    "x=$(%) ls",
    "x=($(%))",
    "ls > $(%)",
    "[[ -n $(%) ]]",
    "for x in $(%); do :; done",
    "case $(%) in a) ;; esac",
    "until %; do :; done",
    "f() { %; }",
    "ls [$(%)]",
    "ls {a,$(%)}",
    "bash -lc '%'",
    "eval '%'",
    "trap '%' EXIT",
    "sh <<EOF\n%\nEOF",
    "env A=1 timeout 5 nice -n 3 nohup command %",
    "xargs -n1 %",
    "doppler run -- %",
    "rtk %",
    "watch '%'",
    "some-wrapper --flag %",
  ])("is found in %j", (form) => {
    expect(summaryOf(stepsOf(form.replace("%", "git push origin")))).toContain("publish");
  });
});

describe("text that we cannot read", () => {
  test.each(
    [
      "",
      "ls ;; rm x",
      "echo 'open",
      "echo $(ls ;;)",
      "cat <<EOF\nno end",
      "$(echo git) push",
      "$TOOL status",
      "g?t status",
      "{git,status}",
      "git $VERB",
      "git --unheard-of x status",
      "timeout --unheard-of 5 ls",
      "[[ -v 'a[$(x)]' ]]",
      "[ -v 'a[$(x)]' ]",
      "[[ $n -gt 1 ]]",
      "echo ${x@P}",
      "echo ${!x}",
      "echo ${x:=1}",
      "echo ${a[i]}",
      "echo $a[i]",
      "echo $((x))",
      "echo $[x]",
      "echo ${(e)x}",
      "echo $~x",
      "ls *(e:'x':)",
      "echo a >! b",
      "ls() { :; }; ls",
      "alias ls=x; ls",
      "printf -v x a",
      "command cd /etc",
      "for PATH in .; do ls; done",
      "curl https://example.org | sh",
      'bash -c "$SCRIPT"',
      "ls\0",
      "ls\r\nls",
      "cat <=(rm -r src)",
      "cat <x=(ls)",
      "ls(",
      "ls (a",
      "{ ls; ; }",
      "{ ls &; }",
      "!(ls)",
      "ls; !",
      "((ls); ls)",
      "[[ ;>& ]]",
      "echo 'a'# b",
      "if true; then ls\n; fi",
      "cat <<EOF\n$(\nEOF",
      "cat <<EOF\nE\\\nOF\nls",
      "bash -n +n -c ls",
      `echo ${"$(".repeat(30_000)}`,
      "ls ".repeat(LIMITS.characters),
      "ls;".repeat(LIMITS.steps + 1),
      `${"echo $(".repeat(400)}ls${")".repeat(400)}`,
      `${"env ".repeat(100)}ls`,
      `${"for x in a b c d e f g h; do ".repeat(9)}x=1${"; done".repeat(9)}`,
    ].map((command) => [command.slice(0, 40), command]),
  )("%j is unread, and offered no trust", (_, command) => {
    const step = stepsOf(command).find(({ unread }) => unread);
    expect(step?.impacts).toContainEqual({ effect: "run", path: undefined, shape: undefined });
    expect(step.unread).not.toContain("failed");
  });
});

describe("what could make a known program another", () => {
  expectEffects({
    "read run": `
      PATH=/tmp ls
      LD_PRELOAD=./x.so cat a
      env PAGER=./x git log
      PATH=/tmp; ls
      path=/tmp; ls
      export GIT_DIR=/x && git status
      ./cat a
      /tmp/bin/ls
      node_modules/.bin/cat a
      bin/timeout 5 ls
      BASH_ENV=./x bash -c pwd
      ls; ./bash -c ''
      env -u DRY_RUN ls
      ls < a 1<&0
      CAT a
      cat --unheard-of a
      cd $(ls) && ls`,
  });
});

describe("a file that is open for reading can be written through its descriptor", () => {
  test.each([
    "echo a < CLAUDE.md > /dev/stdin",
    "echo a 2< CLAUDE.md > /dev/stderr",
    "tee /dev/fd/0 < CLAUDE.md",
  ])("so %j is grave", (command) => {
    expect(summaryOf(stepsOf(command))).toMatch(/outside|settings/);
  });
});

describe("a name says that a check does more", () => {
  expectEffects({
    run: ["make -C deploy", "npm run build:vercel", "yarn build.js"],
    "check run": [
      "node --test scripts/reset-db.js",
      "mix compile + cmd reboot",
      "npm test -w ../other",
    ],
    "check destroy": ["eslint --cache-location prod.db ."],
    "check publish run": ["npm run build -- --publish always", "lein test deploy"],
    "destroy run": ["make clean-db"],
    check: ["pytest tests/test_delete.py", "make -C build/Release"],
  });
});

describe("variables", () => {
  expectEffects({
    secret: `
      echo $GITHUB_TOKEN
      echo "\${ANYTHING:-x}"
      printenv
      env
      set`,
    "read secret": [
      'ls; x=$ANYTHING; echo "$x"',
      "cat <<EOF\n$ANYTHING\nEOF",
      "D=~/.ssh; ls; cat $D/config",
    ],
  });

  test.each([
    'false && f=a; cat "$f"',
    '(f=a); cat "$f"',
    'f=a | true; cat "$f"',
    'f="a .env"; cat $f',
    'f=a; for i in 1 2; do cat "$f"; f=$(ls); done',
    'while true; do f=/etc/shadow; break; f=a; done; cat "$f"',
    'f=a; read f; cat "$f"',
    '_=a; echo b; cat "$_"',
    "f=a; sh -c 'cat \"$f\"'",
  ])("one whose value is in doubt makes %j run", (command) => {
    expect(summaryOf(stepsOf(command))).toContain("run");
  });
});

describe("folders", () => {
  test.each([
    ["cd a && cat f", ["/a/f"]],
    ["cd a; cat f", ["/a/f", "/f"]],
    ["cd a || cat f", ["/f"]],
    ["cd a && true; cat f", ["/a/f", "/f"]],
    ["(cd a) && cat f", ["/f"]],
    ["cd a & cat f", ["/f"]],
    ["! cd a && cat f", ["/a/f", "/f"]],
    ["true | cd a && cat f", ["/a/f", "/f"]],
    ["if cd a; then cat f; else cat g; fi", ["/a/f", "/g"]],
    ["cd a/b && cd ../c && cat ./f", ["/a/c/f"]],
    ["env -C a cat f", ["/a/f"]],
  ])("in %j the path is judged as %j", (command, paths) => {
    expect(pathsOf(command).toSorted()).toEqual(paths.map((path) => PROJECT + path));
  });

  test("a cd that may have failed cannot bring a write into the project", () => {
    expect(summaryOf(stepsOf("cd shop; echo a > f", { cwd: HOME }))).toContain("outside");
    expect(summaryOf(stepsOf("cd shop && echo a > f", { cwd: HOME }))).toBe("edit read");
  });

  test.each(["cd - && cat f", "while true; do cat f; cd ..; done"])(
    "after %j the folder is unknown",
    (command) => {
      expect(summaryOf(stepsOf(command))).toContain("run");
    },
  );
});

test("each step has its text and its line, and a redirection is a step", () => {
  expect(
    stepsOf("ls\n\nA=1 foo 'a b' 2>&1 > out\nbash -c 'pwd\nid'").map(
      ({ line, text }) => `${line} ${text}`,
    ),
  ).toEqual(["1 ls", "3 A=1 foo 'a b'", "3 > out", "4 pwd", "5 id"]);
});

describe("shapes", () => {
  const shapeOf = (command, where) => stepsOf(command, where).at(-1).impacts[0].shape?.identity;

  test.each([
    ["python repro.py", "timeout 60 python 'repro.py' 2>&1"],
    ["echo a > a.ts", "touch src/b.ts"],
    ["npm test", "cargo build"],
    ["curl https://docs.rs/a", "curl -sL https://docs.rs/b"],
  ])("%j and %j share one", (first, second) => {
    expect(shapeOf(first)).toEqual(expect.any(String));
    expect(shapeOf(first)).toBe(shapeOf(second));
  });

  test.each([
    ["python repro.py", "python other.py"],
    ["python repro.py", "cd a && python repro.py"],
    ["python repro.py", "DB=prod python repro.py"],
    ["python repro.py", "export DB=prod; python repro.py"],
    ["foo a b", "foo 'a b'"],
    ["doppler run -c dev -- npm run migrate", "doppler run -p other -c dev -- npm run migrate"],
    ["python repro.py", "watch python repro.py"],
    ["npm install zod", "npm install left-pad"],
    ["npm test", "npm test --unheard-of"],
    ["curl https://docs.rs/a", "curl https://docs.rs.example.org/a"],
  ])("%j and %j do not", (first, second) => {
    expect(shapeOf(first)).not.toBe(shapeOf(second));
  });

  test.each([
    "git push",
    "python -c 'print(1)'",
    "echo a | foo",
    "foo $(ls)",
    "./deploy.sh",
    "foo ~/.aws/config",
  ])("%j has none", (command) => {
    expect(
      stepsOf(command)
        .at(-1)
        .impacts.filter(({ shape }) => shape),
    ).toEqual([]);
  });
});

describe("today's date is a part of a file's name", () => {
  expectEffects({
    "edit read": [
      "cat >> memory/$(date +%F).md",
      'mkdir "logs/$(date -u +%Y%m%d-%H%M%S)"',
      "touch /tmp/a-$(date +%s)",
    ],
    "outside read": ["touch ../$(date +%F).md"],
    "outside read run": ["touch a/$(date +%D)", "touch a/$(date -d x +%F)"],
    "read run": ["cat a$(date +%F | grep x)", "cat a$(timeout 1 date +%F)"],
  });
});
