const some = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? "" : "s"}`;

/** Its shape is the one that every other language must have. */
export const notices = {
  says: {
    "not-approver": "You are not an approver, so nothing changed.",
    "not-permitted": "The rule for this call does not let you allow it. You can still deny it.",
    "which-approval": "Which one? Add its ID to the command.",
    "unknown-id": "No approval has this ID, so nothing changed.",
    "unknown-grant": "No trust has this ID, so nothing changed.",
    elsewhere: "This chat is not set up for approvals. Ask me in a private chat.",
    "done-elsewhere": "Done. This chat is not set up for approvals, so it gets no details.",
    "not-stored": "The gate could not store that. Please repeat it.",
    "not-stored-yet":
      "That is in force, but not stored yet: the gate's store is slow or failing. If the gate restarts first, repeat it.",
    edited: "Editing a message changes nothing. Send the command as a new message.",
    anonymous:
      "Nothing changed: you are posting anonymously, so I cannot tell who you are. Tap a button on the card, or send the command in a private chat.",
    resumed: "Resumed. Tell the agent to carry on.",
    "resumed-in-part": "That pause has ended, but a wider one still blocks the agent.",
    "resumed-since":
      "Nothing changed: that pause arrived late, and you have resumed since. To pause, send it again.",
    "which-pause": "Nothing changed: I cannot tell which pause you mean. Add its ID, or all.",
    "not-paused": "No such pause is in force, so nothing changed.",
    "resume-refused": "Still paused. Type the command on a verified device, or use the web chat.",
    starting: "Starting verification. Its link follows.",
    "under-way": "Verification is already under way.",
    "still-starting": "Verification is still being set up. The link will appear in the web chat.",
    "sent-privately": "I sent you the link in a private chat.",
    "open-private-chat":
      "Your link is for you alone, and I cannot write to you first. Send me any private message and I will reply with it.",
    "challenge-closed": "This verification has ended. Its QR code and link no longer work.",
    "challenge-refused": "This chat refused the QR code and the link. Verify in the web chat.",
    "card-refused":
      "An approval is waiting, but this chat refused its card. Read it in the web chat.",
    scanned: "Scan simulated.",
    "nothing-to-scan": "You have no such code waiting for a scan. Start with Verify.",
    "scan-failed": "The simulated scan failed. Verify again to retry.",
    "not-practice": "Scans can be simulated only in practice mode.",
  },
  why: {
    "already-confirmed": "Your yes is counted already. The call waits for another approver's.",
    "not-enrolled": "Not allowed yet: you have not enrolled a proof that counts for this call.",
    "takes-no-proof": "This call takes no proof from you.",
    "decision-not-offered": "That choice is not on offer for this call.",
    "too-many-attempts":
      "You have used up your attempts at this approval (limits.attempts). Deny it, and let the agent ask again.",
    "too-long": "This call is too long to read whole here. To allow it, use the web chat.",
    "not-arrived":
      "Not allowed yet: the whole call has not arrived here. Read its card when it comes and answer again, or use the web chat.",
    "not-our-card":
      "Not allowed yet: I cannot tell that this message is my card. Read the call on my latest card for it, and answer there.",
    "card-rewritten":
      "Not allowed yet: I could not tell that this message was my card, so I am rewriting it with the true call. Read it again, then tap again.",
    forgeable:
      "Not allowed yet. A reaction or an unverified device cannot allow here. Type the command on a verified device.",
    "no-input-id":
      "That arrived without an ID of its own, so it can only deny. Send it again with one.",
  },
  malformed: {
    "unknown-command": "Nothing changed: I do not know that command.",
    "missing-decision": "Nothing changed: add a decision, such as deny or allow-once.",
    "unknown-decision": "Nothing changed: I did not understand the decision.",
    "missing-id": "Nothing changed: add an ID, or all.",
    "too-long": "Nothing changed: that command is too long.",
  },
  late: {
    "deny-all": "This arrived late, so newer calls still wait. To deny them too, send it again.",
    "revoke-all": "This arrived late, so newer yeses still hold. To end them too, send it again.",
    pause: "This arrived late. If you no longer want the pause, resume.",
    resume:
      "Still paused: this arrived late, and a pause may have begun since you sent it. To resume, send it again.",
  },
  counted: {
    pending: (count: number): string =>
      count === 0 ? "No approvals are pending." : `${some(count, "approval")} pending`,
    "still-blocking": (count: number): string =>
      `This session is still waiting for ${some(count, "approval")}`,
    reminder: (count: number): string => `Reminder: ${some(count, "approval")} still waiting`,
    history: (count: number): string => (count === 0 ? "The history is empty." : "Newest first"),
    grants: (count: number): string =>
      count === 0 ? "Nothing is trusted." : `${some(count, "grant")} of trust`,
    backlog: (count: number): string =>
      `${some(count, "card")} waiting. They follow as fast as this chat allows.`,
    "denied-all": (count: number): string =>
      count === 0 ? "No approvals were pending." : `Denied ${some(count, "approval")}.`,
    revoked: (count: number): string =>
      count === 0 ? "Nothing was trusted." : `Ended ${some(count, "grant")} of trust.`,
    "taken-back": (count: number): string =>
      `Took back the yes to ${some(count, "call")} that had yet to run.`,
  },
  paused: {
    heading: "Paused",
    all: "all",
    allAgents: "All agents",
    by: "Paused by",
    everyCall: "Every call is blocked",
    afterDenials: (count: number): string =>
      `No new cards, after ${some(count, "denial")} in a row`,
  },
  outcomes: {
    pending: "Waiting",
    skipped: "Passed unasked",
    granted: "Trusted",
    "allow-once": "Allowed",
    "allow-always": "Allowed and trusted",
    denied: "Denied",
    expired: "Expired",
    cancelled: "Cancelled",
    refused: "Refused",
  },
  ago: (duration: string): string => `${duration} ago`,
  alreadyEnded: "Already ended: ",
  alreadyAnswered: "Already answered: ",
  left: (duration: string): string => `${duration} left`,
  more: (count: number): string => `… and ${count} more`,
  allCommands: "All commands",
  yourIdIs: "To see your ID",
  listThem: "List them",
  denyAll: "Deny all",
  revokeAll: "Revoke all",
  whoami: {
    sender: "Your ID",
    chat: "This chat's ID",
    approver: "You are the approver",
    anonymous: "You are posting anonymously, so I cannot see your ID. Ask me in a private chat.",
    stranger: "You are not an approver. To become one, have your ID added to the gate's approvers.",
  },
  status: { running: "Countersign is running.", up: "connected", down: "not connected" },
  help: {
    heading: "Countersign commands",
    verifyOnce: "verify, and allow one call",
    verifyAndTrust: "verify, and trust what the card lists for the session",
    verifyForProject: "the same, for the project",
    allow: "allow a call that takes no proof",
    trust: "allow it, and trust what the card lists for the session",
    trustForProject: "the same, for the project",
    reason: "[reason]",
    deny: "deny; the agent is told the reason",
    denyAll: "deny everything pending",
    pause: "block every call of that card's session (with no ID: of all agents)",
    resume: "end every pause (or add an ID)",
    history: "list the latest calls",
    approvals: "list what is pending",
    grants: "list the trust that has been given",
    revoke: "end one trust (or: revoke all)",
    status: "show the gate and its channels",
    whoami: "show your ID and this chat's",
    noIdInReply: "A reply to a card needs no ID.",
  },
};
