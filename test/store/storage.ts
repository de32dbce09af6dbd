/** The simulator's SQLite as an object's storage, with its meter of written rows running. */
export function storageOn(sqlite) {
  sqlite.onRowsWritten(() => {});
  function exec(query, ...values) {
    if (/^create /i.test(query)) return sqlite.changeSchema(query);
    const rows = sqlite.rows(query, values);
    return { raw: () => rows };
  }
  return { sql: { exec }, transactionSync: (work) => sqlite.transaction(work) };
}
