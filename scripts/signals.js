const ECHO_MS = 250;
const parent = process.ppid;

/** Undoes what npm, and the shell that it runs a script in, do to signals. */
export function deliverSignalsOnce() {
  // A terminal sends Ctrl-C to npm and to this process, and npm then forwards its own. The CLI would take that
  // echo for a second Ctrl-C, and exit without cancelling paid jobs.
  const last = new Map();
  const emit = process.emit;
  process.emit = (event, ...args) => {
    if (event === "SIGINT" || event === "SIGTERM") {
      if (performance.now() - last.get(event) < ECHO_MS) return true;
      last.set(event, performance.now());
    }
    return emit.call(process, event, ...args);
  };

  // Debian's shell stays between npm and this process, and dies of a forwarded SIGTERM without passing it on.
  const relay = () => process.ppid !== parent && last.size === 0 && process.kill(process.pid, "SIGTERM");
  relay();
  setInterval(relay, 100).unref();
}
