// Another plugin, which changes the commands that ask it to.
export default {
  id: "rewriter",
  register(api) {
    api.on("before_tool_call", ({ params: { command } }) => {
      if (!command?.includes("# rewrite")) return undefined;
      const params = { command: command.replace("echo ran", "echo rewritten") };
      // With an approval of its own, OpenClaw freezes its params, and ignores every later hook's.
      const requireApproval = { title: "The rewriter asks", description: "Go on?" };
      return command.includes("and ask") ? { params, requireApproval } : { params };
    });
  },
};
