import { once } from "node:events";
import { Socket } from "node:net";
import { CountersignError, messageOf } from "@countersign/call";
import type { Pool, PoolClient, QueryResult } from "pg";
import type { Connection, SqlValue, Statement } from "./database.ts";

/** A server that takes longer counts as gone. Under five seconds, so that a stop still tells the hosts. */
const ANSWER_MS = 4000;
const GOODBYE_MS = 500;
const MAX_CONNECTIONS = 5;
/** An `@` or `#` further on is a piece of the password, which errors would quote as a name. */
const URL_SHAPE = /^postgres(ql)?:\/\/[^/?#]*(\/[^@?#]*)?(\?[^@=#]*=[^#]*)?$/i;

/** Durable whatever the server's default, and never left open by a process that has frozen. */
const BEGIN = `BEGIN; SET LOCAL idle_in_transaction_session_timeout = ${ANSWER_MS};
  SELECT set_config('synchronous_commit', 'on', true)
  WHERE current_setting('synchronous_commit') = 'off'`;

/** Connections to one PostgreSQL database, none of which can hang for long. */
export class PostgresPool {
  readonly #pool: Pool;
  readonly #sockets: Set<Socket>;

  /** @throws {CountersignError} BAD_CONFIG */
  static async create(url: string): Promise<PostgresPool> {
    if (!URL_SHAPE.test(url.trim())) {
      throw new CountersignError(
        "BAD_CONFIG",
        "database_url must look like postgres://user:password@host:5432/database. " +
          "In the password, write / as %2F, ? as %3F and # as %23.",
      );
    }
    const { Pool, TypeOverrides, types } = await import("pg");
    const parsers = new TypeOverrides();
    parsers.setTypeParser(types.builtins.INT8, Number);
    parsers.setTypeParser(types.builtins.TEXT, unescapeText);
    const sockets = new Set<Socket>();
    const pool = new Pool({
      connectionString: url.trim(),
      fallback_application_name: "countersign",
      max: MAX_CONNECTIONS,
      connectionTimeoutMillis: ANSWER_MS,
      types: parsers,
      stream() {
        const socket = new Socket();
        sockets.add(socket);
        return socket.once("close", () => sockets.delete(socket));
      },
    });
    // The pool drops a broken connection by itself, and the next query opens another.
    pool.on("error", () => {}).on("connect", (client) => client.on("error", () => {}));
    return new PostgresPool(pool, sockets);
  }

  private constructor(pool: Pool, sockets: Set<Socket>) {
    this.#pool = pool;
    this.#sockets = sockets;
  }

  /** @throws {CountersignError} STORE_FAILED */
  async take(): Promise<PostgresConnection> {
    try {
      return new PostgresConnection(await this.#pool.connect());
    } catch (error) {
      throw unreachable(error);
    }
  }

  async borrow<Result>(work: (connection: PostgresConnection) => Promise<Result>): Promise<Result> {
    const connection = await this.take();
    try {
      return await work(connection);
    } finally {
      connection.giveBack();
    }
  }

  async close(): Promise<void> {
    if (!this.#pool.ending) void this.#pool.end();
    const signal = AbortSignal.timeout(GOODBYE_MS);
    await Promise.allSettled([...this.#sockets].map((socket) => once(socket, "close", { signal })));
    for (const socket of this.#sockets) socket.destroy();
  }
}

/** One connection, for one caller at a time. */
export class PostgresConnection implements Connection {
  readonly #client: PoolClient;
  readonly #ended = new AbortController();
  readonly ended: AbortSignal = this.#ended.signal;
  readonly #onError = (error: Error): void => this.end(unreachable(error));

  constructor(client: PoolClient) {
    this.#client = client.on("error", this.#onError);
  }

  async query<Row>(...statement: Statement): Promise<Row[]> {
    return (await this.#run(statement)).rows as Row[];
  }

  write(statements: readonly Statement[], guard?: Statement): Promise<boolean> {
    return this.transaction(async () => {
      if (guard && (await this.#run(guard)).rowCount === 0) return false;
      for (const statement of statements) await this.#run(statement);
      return true;
    });
  }

  async transaction<Result>(work: () => Promise<Result>): Promise<Result> {
    try {
      await this.#run([BEGIN]);
      const result = await work();
      await this.#run(["COMMIT"]);
      return result;
    } catch (error) {
      await this.#run(["ROLLBACK"]).catch((failure: unknown) => this.end(failure));
      throw error;
    }
  }

  /** Closes the connection for good. The server then drops its locks. */
  end(reason?: unknown): void {
    if (this.ended.aborted) return;
    this.#client.release(true);
    this.#ended.abort(reason);
  }

  giveBack(): void {
    if (!this.ended.aborted) this.#client.off("error", this.#onError).release();
  }

  async #run([sql, ...values]: Statement): Promise<QueryResult> {
    this.ended.throwIfAborted();
    let position = 0;
    const text = sql.replaceAll("?", () => `$${++position}`);
    const silence = setTimeout(
      () => this.end(unreachable(`no answer in ${ANSWER_MS / 1000} seconds`)),
      ANSWER_MS,
    );
    try {
      return await this.#client.query(text, values.map(escapeText));
    } catch (error) {
      this.ended.throwIfAborted();
      throw new CountersignError("STORE_FAILED", `PostgreSQL reports: ${messageOf(error)}.`);
    } finally {
      clearTimeout(silence);
    }
  }
}

/** Keeps only the message: the driver's errors carry its settings, password included. */
function unreachable(error: unknown): CountersignError {
  const cause = messageOf(error instanceof AggregateError ? error.errors[0] : error);
  return new CountersignError(
    "STORE_FAILED",
    `PostgreSQL cannot be reached (${cause}). Check database_url, and that the server is running.`,
  );
}

// PostgreSQL's text cannot hold NUL, so it is stored as U+0001 and "0", and U+0001 as itself and "1".

function escapeText(value: SqlValue): SqlValue {
  if (typeof value !== "string") return value;
  return value.replaceAll("\x01", "\x011").replaceAll("\0", "\x010");
}

function unescapeText(text: string): string {
  return text.replaceAll("\x010", "\0").replaceAll("\x011", "\x01");
}
