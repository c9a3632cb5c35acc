// The selected words of the transcript, kept in step with the browser's own selection.

import { clamp } from "./dom.js";

export class WordSelection {
  /** `ends` are the indices of the first word selected and of the one that moves, or undefined. */
  constructor(sentences, changed) {
    this.changed = changed;
    /** @type {number[]} */
    this.ends = undefined;
    this.all = [];
    this.byNode = new Map();
    for (const sentence of sentences) {
      const first = this.all.length;
      for (const [start, end, from, to, doubted] of sentence.words)
        this.all.push({ sentence, start, end, from, to, doubted });
      this.byNode.set(sentence.node, [first, this.all.length - 1]);
    }
  }

  get #inOrder() {
    return this.ends?.toSorted((a, b) => a - b).map((index) => this.all[index]);
  }

  get sentence() {
    return this.#inOrder[0].sentence;
  }

  /** {source, start, end}, unless nothing is selected or the words are from two films. */
  get span() {
    const [first, last] = this.#inOrder ?? [];
    if (!first || first.sentence.source !== last.sentence.source) return undefined;
    return { source: first.sentence.source, start: first.start, end: last.end };
  }

  #within({ source, start, end }) {
    const inside = (word) => {
      const middle = (word.start + word.end) / 2;
      return start <= middle && middle <= end && word.sentence.source === source;
    };
    const first = this.all.findIndex(inside);
    return first < 0 ? undefined : [first, this.all.findLastIndex(inside)];
  }

  rangesOf(excerpt) {
    const ends = this.#within(excerpt);
    return ends ? [this.range(ends)] : [];
  }

  /** The text from one word to another, by their indices. */
  range(ends) {
    const [first, last] = ends.map((index) => this.all[index]);
    return new StaticRange({
      startContainer: first.sentence.node,
      startOffset: first.from,
      endContainer: last.sentence.node,
      endOffset: last.to,
    });
  }

  clear() {
    this.ends = undefined;
    getSelection().empty();
    this.changed();
  }

  select(anchor, focus, block = "nearest") {
    if (!this.all.length) return;
    this.ends = [anchor, focus].map((index) => clamp(index, 0, this.all.length - 1));
    const [first, last] = this.#inOrder;
    getSelection().setBaseAndExtent(first.sentence.node, first.from, last.sentence.node, last.to);
    this.all[this.ends[1]].sentence.node.parentNode.scrollIntoView({ block });
    this.changed();
  }

  selectSpan(excerpt, block = "center") {
    const ends = this.#within(excerpt);
    if (ends) this.select(ends[0], ends[1], block);
  }

  selectSentenceOf(node) {
    const [first, last] = this.byNode.get(node) ?? [];
    if (node) this.select(first, last);
  }

  /** Follow a selection made with the pointer, out to whole words. */
  readSelection() {
    const selection = getSelection();
    if (selection.isCollapsed) return;
    const range = selection.getRangeAt(0);
    const first = this.#wordAt(range.startContainer, (word) => word.to <= range.startOffset);
    const after = this.#wordAt(range.endContainer, (word) => word.from < range.endOffset);
    if (first === undefined || after === undefined || after <= first) return;
    if (String(this.ends?.toSorted((a, b) => a - b)) === String([first, after - 1])) return;
    this.ends = [first, after - 1];
    this.changed();
  }

  /** The first word of a sentence that is not `before`. A triple click ends on the next row. */
  #wordAt(node, before) {
    const text = node instanceof Text ? node : node.closest(".sentences p")?.firstChild.firstChild;
    if (!this.byNode.has(text)) return undefined;
    let [index, last] = this.byNode.get(text);
    while (text === node && index <= last && before(this.all[index])) index++;
    return index;
  }

  /** Arrows move by word and by sentence, and with Shift they extend. Says if it took the key. */
  moveBy({ key, shiftKey }) {
    const way = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -1, ArrowDown: 1 }[key];
    if (!way || !this.all.length) return false;
    const [anchor, focus] = this.ends ?? [-1, -1];
    const sentenceAt = (index) =>
      this.byNode.get(this.all[clamp(index, 0, this.all.length - 1)].sentence.node);
    if (key === "ArrowLeft" || key === "ArrowRight") {
      const edge = way < 0 ? Math.min(anchor, focus) : Math.max(anchor, focus);
      const to = shiftKey || anchor === focus ? focus + way : edge;
      this.select(shiftKey ? anchor : to, to);
    } else if (shiftKey) this.select(anchor, sentenceAt(focus + way)[way < 0 ? 0 : 1]);
    else {
      const [first, last] = sentenceAt(focus < 0 ? 0 : sentenceAt(focus)[way < 0 ? 0 : 1] + way);
      this.select(first, last);
    }
    return true;
  }
}
