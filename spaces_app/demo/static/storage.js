// Corrections live in the visitor's own browser (IndexedDB): no other visitor can see them, and no restart of the
// server can lose them. A file is {id, name, done, position, history, opened}; its pairs are stored one by one.

const STORAGE_VERSION = 1;
const UNDO_STEPS = 500;
let database;

function settled(request) {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

/** Runs `work(files, pairs)` as one transaction, and returns its result once that is saved. */
async function transaction(work) {
  if (!database) {
    const opening = indexedDB.open("hf-bilingual-corrections", STORAGE_VERSION);
    opening.onupgradeneeded = () => {
      opening.result.createObjectStore("files", { keyPath: "id" });
      opening.result.createObjectStore("pairs");
    };
    database = settled(opening);
  }
  const current = (await database).transaction(["files", "pairs"], "readwrite");
  const saved = new Promise((resolve, reject) => {
    current.oncomplete = resolve;
    current.onabort = () => reject(current.error);
  });
  const [result] = await Promise.all([work(current.objectStore("files"), current.objectStore("pairs")), saved]);
  return result;
}

function pairsOf(id) {
  return IDBKeyRange.bound([id, 0], [id, Infinity]);
}

/** The id comes from the content, so loading the same file again resumes the work on it. */
function addFile({ id, name, pairs: loaded }) {
  return transaction(async (files, pairs) => {
    let file = await settled(files.get(id));
    if (!file) {
      const done = loaded.map((pair) => pair.row.done);
      file = { id, name, done, position: Math.max(done.indexOf(false), 0), history: [] };
      loaded.forEach((pair, position) => pairs.put(pair, [id, position]));
    }
    files.put({ ...file, opened: Date.now() });
  });
}

function removeFile(id) {
  return transaction((files, pairs) => {
    files.delete(id);
    pairs.delete(pairsOf(id));
  });
}

/** Every file, the last opened first, and the pair at which that one stands. */
function readCurrent() {
  return transaction(async (files, pairs) => {
    const all = (await settled(files.getAll())).sort((a, b) => b.opened - a.opened);
    return { files: all, pair: all.length ? await settled(pairs.get([all[0].id, all[0].position])) : undefined };
  });
}

/** The rows in the order of the file that they came from. */
async function readRows(id) {
  const all = await transaction((files, pairs) => settled(pairs.getAll(pairsOf(id))));
  return all.sort((a, b) => a.order - b.order).map((pair) => pair.row);
}

function updateFile(id, change) {
  return transaction(async (files, pairs) => {
    const file = await settled(files.get(id));
    await change(file, pairs);
    files.put(file);
  });
}

function editPair(id, position, edit) {
  return updateFile(id, async (file, pairs) => {
    const before = await settled(pairs.get([id, position]));
    const after = edit(before);
    if (JSON.stringify(after) === JSON.stringify(before)) return;
    file.history = [...file.history, { position, before }].slice(-UNDO_STEPS);
    placePair(file, pairs, position, after);
  });
}

function undoEdit(id) {
  return updateFile(id, (file, pairs) => {
    const step = file.history.pop();
    if (step) placePair(file, pairs, step.position, step.before);
  });
}

function placePair(file, pairs, position, pair) {
  pairs.put(pair, [file.id, position]);
  file.position = position;
  file.done[position] = pair.row.done;
}
