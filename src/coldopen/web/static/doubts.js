// Words that the transcriber was unsure of, and which of them reach the teaser.

import { isHeardIn, wordsIn } from "./predictions.js";
import { bare } from "./search.js";
import { state } from "./store.js";

const FAMILIAR = 5; // times that a word is heard without doubt
const familiars = new WeakMap();

/** The words that the film is sure to hold. */
function familiar(transcript) {
  if (!transcript) return new Set();
  if (!familiars.has(transcript)) {
    const counts = new Map();
    for (const { text, words } of transcript.sentences)
      for (const [, , from, to, doubted] of words) {
        const word = bare(text.slice(from, to));
        if (!doubted) counts.set(word, (counts.get(word) ?? 0) + 1);
      }
    familiars.set(transcript, new Set([...counts.keys()].filter((w) => counts.get(w) >= FAMILIAR)));
  }
  return familiars.get(transcript);
}

/** The doubted words of the transcript that a beat shows or speaks, each as it is `shown` there. */
export function doubtsIn(/** @type {import("./documents").Beat} */ beat) {
  const { sound, evidence, words, omit, text } = beat;
  const written = bare(text);
  const own = new Set(text.split(" ").map(bare));
  const isQuoted = sound && words.length > 0;
  const doubts = (isQuoted ? [sound] : evidence)
    .flatMap((excerpt) => wordsIn(state.transcript, excerpt))
    .filter((word) => word.doubted && !omit.some((part) => isHeardIn(part)(word)))
    // A written line has its own "and" or "the", whatever was heard in its evidence.
    .filter((word) => isQuoted || !familiar(state.transcript).has(bare(word.text)))
    .map((word) => {
      // A quote was heard again, perhaps as another word, and that is the one on the screen.
      const again = words.filter(isHeardIn(word));
      const same = again.find((each) => bare(each.text) === bare(word.text));
      const shown = (same ? [same] : again.length ? again : [word])
        .map((each) => each.text)
        .join("")
        .trim()
        .replace(/^\p{P}+|\p{P}+$/gu, "");
      return { ...word, shown };
    });
  const holds = (word) => own.has(word) || (own.size === 1 && written.includes(word));
  return doubts.filter(({ shown }) => shown.split(" ").map(bare).every(holds));
}
