import { randomUUID } from "node:crypto";
import { deserialize, serialize } from "node:v8";
import { gunzipSync, gzipSync } from "node:zlib";

// The crypto library stores only in IndexedDB. A host that has one already keeps its own.
if (!("indexedDB" in globalThis)) {
  // @ts-expect-error This entry has no types. It only sets globals.
  await import("fake-indexeddb/auto");
}

interface IdbRequest<T> {
  readonly result: T;
  readonly error: Error;
  addEventListener(event: "success" | "error" | "upgradeneeded", listener: () => void): void;
}

interface Index {
  readonly keyPath: string | string[];
  readonly unique: boolean;
  readonly multiEntry: boolean;
}

interface Table {
  readonly keyPath: string | string[] | null;
  readonly autoIncrement: boolean;
  readonly indexNames: Iterable<string>;
  index(name: string): Index;
  createIndex(name: string, keyPath: Index["keyPath"], options: Index): void;
  getAllKeys(): IdbRequest<unknown[]>;
  getAll(): IdbRequest<unknown[]>;
  put(value: unknown, key: unknown): void;
}

interface Database {
  readonly version: number;
  readonly objectStoreNames: Iterable<string>;
  readonly _rawDatabase?: { transactions: { _state: string }[] };
  createObjectStore(name: string, options: TableDump): Table;
  transaction(name: string): { objectStore(name: string): Table };
  close(): void;
}

declare const indexedDB: {
  databases(): Promise<{ name: string }[]>;
  open(name: string, version?: number): IdbRequest<Database>;
  deleteDatabase(name: string): IdbRequest<undefined>;
};

interface TableDump extends Pick<Table, "keyPath" | "autoIncrement"> {
  readonly name: string;
  readonly indexes: readonly (Index & { readonly name: string })[];
  readonly keys: readonly unknown[];
  readonly values: readonly unknown[];
}

interface DatabaseDump {
  readonly suffix: string;
  readonly version: number;
  readonly tables: readonly TableDump[];
}

/** The crypto library's databases, in memory, which can be written to a string and read back. */
export class KeyStore {
  /** The library starts the name of each of its databases with this. */
  readonly name = `countersign-${randomUUID()}`;

  async restore(snapshot: string): Promise<void> {
    const dumps = deserialize(gunzipSync(Buffer.from(snapshot, "base64"))) as DatabaseDump[];
    for (const { suffix, version, tables } of dumps) {
      const opening = indexedDB.open(this.name + suffix, version);
      opening.addEventListener("upgradeneeded", () => {
        for (const table of tables)
          fill(opening.result.createObjectStore(table.name, table), table);
      });
      (await settled(opening)).close();
    }
  }

  /** Consistent only while the library is idle. */
  async snapshot(): Promise<string> {
    const dumps: DatabaseDump[] = [];
    for (const name of await this.#databases()) {
      const database = await settled(indexedDB.open(name));
      const tables = await Promise.all(
        [...database.objectStoreNames].map((table) => dump(database, table)),
      );
      dumps.push({ suffix: name.slice(this.name.length), version: database.version, tables });
      forgetFinishedTransactions(database);
      database.close();
    }
    return gzipSync(serialize(dumps)).toString("base64");
  }

  async discard(): Promise<void> {
    for (const name of await this.#databases()) indexedDB.deleteDatabase(name);
  }

  async #databases(): Promise<string[]> {
    const all = await indexedDB.databases();
    return all.map(({ name }) => name).filter((name) => name.startsWith(this.name));
  }
}

async function dump(database: Database, name: string): Promise<TableDump> {
  const table = database.transaction(name).objectStore(name);
  const indexes = [...table.indexNames].map((index) => {
    const { keyPath, unique, multiEntry } = table.index(index);
    return { name: index, keyPath, unique, multiEntry };
  });
  const [keys, values] = await Promise.all([settled(table.getAllKeys()), settled(table.getAll())]);
  return {
    name,
    keyPath: table.keyPath,
    autoIncrement: table.autoIncrement,
    indexes,
    keys,
    values,
  };
}

function fill(table: Table, { indexes, keys, values, keyPath }: TableDump): void {
  for (const index of indexes) table.createIndex(index.name, index.keyPath, index);
  values.forEach((value, row) => table.put(value, keyPath === null ? keys[row] : undefined));
}

/** fake-indexeddb keeps every transaction for ever, and scans them all to start the next. */
function forgetFinishedTransactions({ _rawDatabase: raw }: Database): void {
  if (raw) raw.transactions = raw.transactions.filter(({ _state }) => _state !== "finished");
}

function settled<T>(request: IdbRequest<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    request.addEventListener("success", () => resolve(request.result));
    request.addEventListener("error", () => reject(request.error));
  });
}
