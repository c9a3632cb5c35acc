// Words that the transcriber was unsure of, and which of them reach the teaser.

import { isHeardIn, wordsIn } from "./predictions.js";
import { bare } from "./search.js";
import { state } from "./store.js";

/** The doubted words of the transcript that a beat shows or speaks, each as it is `shown` there. */
export function doubtsIn(/** @type {import("./documents").Beat} */ beat) {
  const { sound, evidence, words, omit, text } = beat;
  const written = bare(text);
  const own = new Set(text.split(" ").map(bare));
  const doubts = (sound && words.length ? [sound] : evidence)
    .flatMap((excerpt) => wordsIn(state.transcript, excerpt))
    .filter((word) => word.doubted && !omit.some((part) => isHeardIn(part)(word)))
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
