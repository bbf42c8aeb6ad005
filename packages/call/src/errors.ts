/** Every `code` of a `CountersignError`, by the part that raises it. */
export type ErrorCode =
  // Reading JSON and asks
  | "BAD_ASK"
  | "INVALID_JSON"
  | "NOT_EXACT_JSON"
  | "TOO_DEEP"
  | "TOO_LARGE"
  // The gate and its store
  | "BAD_RULE"
  | "GATE_CLOSED"
  | "GATE_REPLACED"
  | "GATE_RUNNING"
  | "LEDGER_LOST"
  | "STANDBY"
  | "STORE_FAILED"
  | "STORE_TOO_NEW"
  | "STORE_UNAVAILABLE"
  | "TARGET_NOT_EMPTY"
  // Config and start-up
  | "BAD_CONFIG"
  | "BAD_PROXY"
  | "CANNOT_LISTEN"
  | "NO_CONFIG"
  | "SECRET_MISSING"
  | "SECRET_UNREADABLE"
  | "UNKNOWN_APPROVER"
  | "UNSAFE_PERMISSIONS"
  // HTTP routes
  | "BAD_MESSAGE"
  | "BAD_REQUEST"
  | "CHALLENGE_GONE"
  | "FORBIDDEN"
  | "GATE_BUSY"
  | "GATE_FAILED"
  | "NO_CARD"
  | "NOT_A_PRACTICE_LINK"
  | "NOT_FOUND"
  | "NOT_READY"
  | "NOT_STORED"
  | "PUSH_HOST_UNLISTED"
  | "PUSH_LIMIT"
  | "UNAUTHORIZED"
  | "WRONG_ORIGIN"
  // Clients
  | "BAD_ANSWER"
  | "BAD_PATH"
  | "BLOCKED"
  | "GATE_LOST"
  | "GATE_UNREACHABLE"
  | "INVALID_CONNECTION"
  | "INVALID_URL"
  | "NO_TOKEN"
  | "PLAIN_HTTP"
  | "PRACTICE_VERDICT"
  // Channels
  | "CHANNEL_FAILED"
  | "CHANNEL_TOO_SMALL"
  | "DUPLICATE_CHANNEL"
  | "ID_IN_USE"
  | "INVALID_PAYLOAD"
  | "MATRIX_CHECK_FAILED"
  | "MATRIX_OPTIONS_INVALID"
  | "RELAY_STOPPED"
  | "TELEGRAM_CHAT_MALFORMED"
  | "TELEGRAM_TOKEN_MALFORMED"
  // Hosts
  | "GATE_ELSEWHERE"
  | "INVALID_FLAGS"
  | "INVALID_HOOK_INPUT"
  | "INVALID_SETTINGS"
  | "SERVER_NOT_STARTED"
  | "SETTINGS_NOT_WRITTEN"
  | "UNKNOWN_HOST"
  // Commands
  | "BAD_FLAGS"
  | "BAD_ID"
  | "BAD_NAME"
  | "BAD_TOKEN"
  | "CANCELLED"
  | "CANNOT_WRITE"
  | "CONFIG_EXISTS"
  | "INVALID_OPTION"
  | "NO_ANSWER"
  | "NO_CODE"
  | "NO_INPUT"
  | "NO_LEDGER"
  | "NO_POSIX_SHELL"
  | "NO_SUCH_TOKEN"
  | "NOT_A_TERMINAL"
  | "NOT_DENIED"
  | "NOT_PAUSED"
  | "NOT_RESUMED"
  | "NOT_REVOKED"
  | "REFUSED"
  // World ID. The phone and the portal also name failures of their own.
  | `PHONE_${string}`
  | `PORTAL_${string}`
  | "ALREADY_ENROLLED"
  | "BRIDGE_LOST"
  | "BRIDGE_UNREACHABLE"
  | "ENROLMENT_CHANGED"
  | "ENROLMENT_DAMAGED"
  | "ENROLMENT_OTHER_APP"
  | "NO_APPROVER"
  | "NOT_ENROLLED"
  | "PASSKEY_REFUSED"
  | "PROOF_LEGACY"
  | "PROOF_MALFORMED"
  | "PROOF_WRONG_CREDENTIAL"
  | "PROOF_WRONG_KIND"
  | "PROOF_WRONG_PERSON"
  | "SIGNING_KEY_INVALID"
  | "STOPPED"
  | "UNSAFE_URL"
  // The audit log
  | "AUDIT_FAILED"
  | "BAD_KEY"
  // The signing broker
  | "BROKER_CLOCK"
  | "BROKER_FAILED"
  | "BROKER_NO_SESSIONS"
  | "BROKER_NONSENSE"
  | "BROKER_RATE_LIMITED"
  | "BROKER_STALE"
  | "BROKER_TOKEN_REJECTED"
  | "BROKER_UNREACHABLE"
  | "BROKER_WRONG_APP"
  | "BROKER_WRONG_ENVIRONMENT"
  // Delegation
  | "AGENTBOOK_OUTAGE"
  | "AGENTBOOK_UNKNOWN"
  | "CHALLENGE_FOR_ANOTHER"
  | "INVALID_HEADER"
  | "INVALID_MESSAGE"
  | "INVALID_SIGNATURE"
  | "NO_CHALLENGE"
  | "NO_COMMON_CHAIN"
  | "NO_SUCH_APPROVAL"
  | "NO_SUCH_DELEGATION"
  | "NOT_A_DELEGATION"
  | "NOT_A_VERIFIER_SERVER"
  | "NOT_ALLOWED"
  | "NOT_HUMAN_BACKED"
  | "REGISTRAR_MISSING"
  | "RESOURCE_NOT_LOOPBACK"
  | "RESOURCE_UNREACHABLE"
  | "WALLET_NOT_LISTED"
  | "WRONG_HUMAN";

/**
 * A failure that someone can act on. Programs match `code`; people read `message`, which names the
 * cause and the fix and never holds a secret.
 */
export class CountersignError extends Error {
  override readonly name: string = "CountersignError";
  readonly code: ErrorCode;

  constructor(code: ErrorCode, message: string, options?: ErrorOptions) {
    super(message, options);
    this.code = code;
  }
}

/** The message alone: whole error objects from SDKs can carry credentials. */
export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
