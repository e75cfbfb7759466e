// <link-editor>: a grid of links to correct by mouse or keyboard. It shows only what has been saved.

const KEYS = {
  arrowup: "up", arrowdown: "down", arrowleft: "left", arrowright: "right",
  s: "sure", p: "possible", n: "none", delete: "none", backspace: "none", " ": "cycle",
  c: "splitSrc", "shift+c": "splitTgt", j: "joinSrc", "shift+j": "joinTgt",
  z: "undo", "ctrl+z": "undo", enter: "done", "[": "previous", "]": "next",
};
const NEXT_KIND = { none: "sure", sure: "possible", possible: "none" };
const CHANGES = "hf-bilingual-corrections";

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children); // Strings become text, never markup.
  return made;
}

class LinkEditor extends HTMLElement {
  cursor = [0, 0];
  pending = Promise.resolve();

  actions = {
    up: () => this.cursor[0]--,
    down: () => this.cursor[0]++,
    left: () => this.cursor[1]--,
    right: () => this.cursor[1]++,
    sure: () => this.edit((pair) => setLink(pair, ...this.cursor, "sure")),
    possible: () => this.edit((pair) => setLink(pair, ...this.cursor, "possible")),
    none: () => this.edit((pair) => setLink(pair, ...this.cursor, "none")),
    cycle: () => this.actions[NEXT_KIND[linkKind(this.pair, ...this.cursor)]](),
    splitSrc: () => this.split("src"),
    splitTgt: () => this.split("tgt"),
    joinSrc: () => this.edit((pair) => joinWords(pair, "src", this.cursor[0])),
    joinTgt: () => this.edit((pair) => joinWords(pair, "tgt", this.cursor[1])),
    undo: () => this.save(undoEdit(this.file.id)),
    previous: () => this.goTo(this.file.position - 1),
    next: () => this.goTo(this.file.position + 1),
    reopen: () => this.markDone(false),
    done: async () => {
      await this.markDone(true);
      const { done, position } = this.file;
      await this.goTo([done.indexOf(false, position), done.indexOf(false), position].find((at) => at >= 0));
    },
    downloadDone: () => this.download("corrected", (row) => row.done),
    downloadAll: () => this.download("all", () => true),
    remove: () =>
      confirm(`Remove ${this.file.name} and your corrections to it from this browser?`) &&
      this.save(removeFile(this.file.id)),
  };

  constructor() {
    super();
    this.attachShadow({ mode: "open" }).innerHTML = EDITOR_MARKUP;
    this.shadowRoot.addEventListener("click", (event) => this.onClick(event.target));
    this.part("grid").onkeydown = (event) => this.onKey(event);
    this.part("position").onchange = ({ target: { value } }) => this.run(() => this.goTo(Math.trunc(value) - 1));
    this.part("files").onchange = ({ target: { value } }) =>
      this.run(() => this.save(updateFile(value, (file) => (file.opened = Date.now()))));
  }

  connectedCallback() {
    // A newly loaded file, or an edit in another tab of this browser.
    this.changes = new BroadcastChannel(CHANGES);
    this.changes.onmessage = () => this.run(() => this.refresh());
    this.changes.onmessage();
  }

  disconnectedCallback() {
    this.changes.close();
  }

  part(id) {
    return this.shadowRoot.getElementById(id);
  }

  /** Actions run one after another, so that fast typing never acts on a stale pair. */
  run(action) {
    this.pending = this.pending.then(async () => {
      let problem = "";
      try {
        await action();
        if (this.pair) this.drawCursor();
      } catch (error) {
        problem = `This browser could not save or read your corrections: ${error.message}`;
      }
      Object.assign(this.part("problem"), { textContent: problem, hidden: !problem });
    });
  }

  onClick(target) {
    const clicked = target.closest("[data-action], [data-i], [data-j]");
    if (!clicked) return;
    const { action, i, j } = clicked.dataset;
    this.part("grid").focus({ preventScroll: true });
    this.run(() => {
      this.cursor = [Number(i ?? this.cursor[0]), Number(j ?? this.cursor[1])];
      return action ? this.actions[action]() : this.revealCursor();
    });
  }

  onKey(event) {
    const modifiers = (event.ctrlKey || event.metaKey ? "ctrl+" : "") + (event.shiftKey ? "shift+" : "");
    const action = !event.altKey && KEYS[modifiers + event.key.toLowerCase()];
    if (!action) return;
    event.preventDefault();
    this.run(async () => {
      await this.actions[action]();
      this.revealCursor();
    });
  }

  async save(change) {
    await change;
    this.changes.postMessage("changed");
    await this.refresh();
  }

  edit(change) {
    return this.save(editPair(this.file.id, this.file.position, change));
  }

  markDone(done) {
    return this.edit((pair) => ({ ...pair, row: { ...pair.row, done } }));
  }

  goTo(position) {
    const inside = Math.min(Math.max(position, 0), this.file.done.length - 1);
    return this.save(updateFile(this.file.id, (file) => (file.position = inside)));
  }

  async split(side) {
    const index = this.cursor[AXIS[side]];
    const cuts = cutsOf(this.pair.row[side][index]);
    const halves = cuts.length > 1 ? await this.choose(cuts) : cuts[0];
    if (halves) await this.edit((pair) => splitWord(pair, side, index, halves));
  }

  choose(cuts) {
    const dialog = this.part("cutter");
    this.part("cuts").replaceChildren(...cuts.map((cut, at) => element("button", { value: at }, cut.join(" | "))));
    dialog.returnValue = "";
    dialog.showModal();
    return new Promise((resolve) => (dialog.onclose = () => resolve(cuts[dialog.returnValue])));
  }

  async download(label, wanted) {
    const lines = (await readRows(this.file.id)).filter(wanted).map((row) => `${JSON.stringify(row)}\n`);
    saveFile(`${this.file.name.split(".")[0]}-${label}.jsonl`, lines.join(""));
  }

  async refresh() {
    const { files, pair } = await readCurrent();
    const [file] = files;
    const moved = file?.id !== this.file?.id || file?.position !== this.file?.position;
    const wordsOf = (shown) => JSON.stringify([shown?.row.src, shown?.row.tgt]);
    const recut = wordsOf(pair) !== wordsOf(this.pair);
    Object.assign(this, { file, pair });
    this.part("empty").hidden = Boolean(file);
    this.part("work").hidden = !file;
    if (!file) return;
    if (moved || recut) this.drawWords();
    if (moved) {
      this.cursor = [0, 0];
      this.part("scroller").scrollTo(0, 0);
      this.part("grid").focus({ preventScroll: true });
    }
    this.drawProgress(files);
    this.drawLinks();
  }

  drawProgress(files) {
    const { done, position, history } = this.file;
    const finished = done.filter(Boolean).length;
    this.part("files").replaceChildren(...files.map(({ id, name }) => new Option(name, id)));
    Object.assign(this.part("progress"), { max: done.length, value: finished });
    this.part("count").textContent = `${finished} of ${done.length} done`;
    Object.assign(this.part("position"), { max: done.length, value: position + 1 });
    this.part("total").textContent = `of ${done.length}`;
    const state = done[position] ? { className: "done", textContent: "✓ Done" } : { className: "", textContent: "" };
    Object.assign(this.part("state"), state);
    this.enable({ previous: position > 0, next: position + 1 < done.length, undo: history.length });
    this.enable({ reopen: done[position], downloadDone: finished });
  }

  drawWords() {
    const { row } = this.pair;
    const at = (made, data) => (Object.assign(made.dataset, data), made);
    const words = (side, make) =>
      row[side].map((word, index) => {
        const label = element("span", { lang: row[`${side}_lang`] ?? "", title: word }, word);
        return at(make(label), { ["ij"[AXIS[side]]]: index });
      });
    const cell = (i, j) => at(element("td", { id: `cell-${i}-${j}` }), { i, j, action: "cycle" });
    const columns = words("tgt", (label) => element("th", { scope: "col" }, label));
    const rows = words("src", (label) => element("th", { scope: "row" }, label));
    this.part("grid").replaceChildren(
      element("thead", {}, element("tr", {}, element("th", {}), ...columns)),
      element("tbody", {}, ...rows.map((head, i) => element("tr", {}, head, ...row.tgt.map((_, j) => cell(i, j))))),
    );
    for (const side in AXIS) this.part(`${side}-sentence`).replaceChildren(...words(side, (label) => label));
  }

  drawLinks() {
    const { row, hints } = this.pair;
    const cell = ([i, j]) => this.part(`cell-${i}-${j}`);
    for (const hint of hints) cell(hint).style.setProperty("--hint", hint[2]);
    for (const kind of ["sure", "possible"]) this.markOnly(kind, row[kind].map(cell));
    const links = [...row.sure, ...row.possible];
    const unlinked = ({ dataset }) => !links.some(([i, j]) => `${i}` === dataset.i || `${j}` === dataset.j);
    this.markOnly("unlinked", this.all("th[scope]").filter(unlinked));
  }

  /** Returns the cell under the cursor. */
  drawCursor() {
    const { src, tgt } = this.pair.row;
    const [i, j] = [src, tgt].map((words, axis) => Math.min(Math.max(this.cursor[axis], 0), words.length - 1));
    this.cursor = [i, j];
    const cell = this.part(`cell-${i}-${j}`);
    const inLine = `:is([data-i="${i}"], [data-j="${j}"])`;
    this.markOnly("in-line", this.all(`td${inLine}`));
    this.markOnly("current", [cell, ...this.all(`:not(td)${inLine}`)]);
    this.part("grid").setAttribute("aria-activedescendant", cell.id);
    const hint = this.pair.hints.find(([a, b]) => a === i && b === j);
    const model = hint ? ` (model: ${hint[2].toFixed(2)})` : "";
    this.part("status").textContent = `${src[i]} — ${tgt[j]}: ${linkKind(this.pair, i, j)}${model}`;
    this.enable({ splitSrc: cutsOf(src[i]).length, splitTgt: cutsOf(tgt[j]).length });
    this.enable({ joinSrc: i + 1 < src.length, joinTgt: j + 1 < tgt.length });
    return cell;
  }

  revealCursor() {
    this.drawCursor().scrollIntoView({ block: "nearest", inline: "nearest" });
  }

  all(selector) {
    return [...this.shadowRoot.querySelectorAll(selector)];
  }

  markOnly(name, elements) {
    for (const marked of this.all(`.${name}`)) marked.classList.remove(name);
    for (const wanted of elements) wanted.classList.add(name);
  }

  enable(actions) {
    for (const [action, enabled] of Object.entries(actions)) {
      this.shadowRoot.querySelector(`button[data-action="${action}"]`).disabled = !enabled;
    }
  }
}

function saveFile(name, text) {
  const link = element("a", { download: name, href: URL.createObjectURL(new Blob([text])) });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

async function openForCorrection(json) {
  try {
    await addFile(JSON.parse(json));
  } catch (error) {
    return alert(`This browser could not save the pairs: ${error.message}`);
  }
  new BroadcastChannel(CHANGES).postMessage("loaded");
  navigator.storage?.persist(); // Ask the browser not to clear the work when its disk fills up.
}

if (!customElements.get("link-editor")) customElements.define("link-editor", LinkEditor);
window.bilingual = { saveFile, openForCorrection };
