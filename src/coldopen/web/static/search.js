// Finding words in the transcript, whatever their capitals, accents, punctuation or sentence.

const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]/u;

/** The letters and digits of a text. */
export const bare = (text) =>
  text
    .toLowerCase()
    .normalize("NFD")
    .replace(/[\u0300-\u036f]|[^\p{L}\p{M}\p{N}]/gu, "");

/** Gives a function that finds a text among the words, as pairs of first and last index. */
export function searching(words) {
  const texts = words.map(({ sentence, from, to }) => bare(sentence.text.slice(from, to)));
  const letters = texts.join("");
  const owners = new Uint32Array(letters.length);
  let filled = 0;
  texts.forEach((text, index) => {
    owners.fill(index, filled, filled + text.length);
    filled += text.length;
  });
  return (text) => {
    const [wanted, found] = [bare(text), []];
    const anywhere = UNSPACED.test(text) || /\S\s+\S/.test(text);
    for (
      let at = wanted ? letters.indexOf(wanted) : -1;
      at >= 0;
      at = letters.indexOf(wanted, at + 1)
    ) {
      const [first, last] = [owners[at], owners[at + wanted.length - 1]];
      // "heat" is in "wheat", but not in "the attic".
      const whole = anywhere || first === last || owners[at - 1] !== first;
      if (whole && found.at(-1)?.[0] !== first) found.push([first, last]);
    }
    return found;
  };
}
