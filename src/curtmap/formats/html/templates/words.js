const MARKS = "[\\u0300-\\u036f\\u05b0-\\u05c7\\u064b-\\u065f]";
const STROKES = { ø: "o", ł: "l", đ: "d", ħ: "h", ı: "i", ŧ: "t", ς: "σ", ß: "ss", æ: "ae", œ: "oe", "’": "'" };

const marks = new RegExp(MARKS, "g");
const folded = (text) =>
  text.normalize("NFKD").toLowerCase().replace(marks, "").normalize("NFC").replace(/./g, (c) => STROKES[c] ?? c);

// Folding all the text would be slow, so a pattern lists the spellings of each letter instead.
const spellings = new Map();
for (const [first, last] of [[0x41, 0x700], [0x1e00, 0x2027], [0xfb00, 0xfb07], [0xff01, 0xff5f]]) {
  for (let code = first; code < last; code++) {
    const letter = String.fromCharCode(code);
    spellings.set(folded(letter), (spellings.get(folded(letter)) ?? "") + letter);
  }
}
const anyOf = (letters) => `[${letters.replace(/[\\\]^-]/g, "\\$&")}]`;
const exactly = (text) => [...text].map(anyOf).join("");

function spelled(letter) {
  const pattern = `${anyOf(letter + (spellings.get(letter) ?? ""))}${MARKS}*`;
  const parts = letter.normalize("NFD");
  return parts === letter ? pattern : `(?:${pattern}|${exactly(parts)})`;
}

// One character can stand for several, as a ligature or a sharp s does.
const lettersOf = (word) =>
  word.replace(/ff[il]|f[fil]|ss|[ao]e|\.\.\.|./gu, (group) => {
    const [first, ...rest] = group;
    if (!rest.length) return spelled(first);
    const ways = [spelled(first) + lettersOf(rest.join("")), anyOf(spellings.get(group))];
    if (rest[1]) ways.push(lettersOf(first + rest[0]) + spelled(rest[1]));
    return `(?:${ways.join("|")})`;
  });

// Only the common spellings are listed, so a rare one must still find itself.
const sourceOf = (word) => `(?:${lettersOf(folded(word))}|${exactly(word)})`;

// One pattern for each word or quoted phrase. `gap` is what stands between the words of a phrase.
const patternsOf = (query, gap, flags) =>
  [...query.matchAll(/["“„]([^"“”]*)["“”]?|\S+/g)]
    .map(([word, phrase]) => (phrase ?? word).split(/\s+/).filter(folded))
    .filter((words) => words.length)
    .map((words) => new RegExp(words.map(sourceOf).join(gap), flags));
