const AROUND = 60;
const MOST_SNIPPETS = 200;
const MARKS = "[\\u0300-\\u036f\\u05b0-\\u05c7\\u064b-\\u065f]";
const STROKES = { ø: "o", ł: "l", đ: "d", ħ: "h", ı: "i", ŧ: "t", ς: "σ", ß: "ss", æ: "ae", œ: "oe", "’": "'" };

const box = document.getElementById("filter");
const texts = JSON.parse(document.getElementById("texts").textContent);
const rows = [...document.querySelectorAll("#conversations li")].map((item, index) => {
  const link = item.querySelector("a");
  // Every row has these words, so they must not make it a hit.
  const facts = item.lastElementChild.textContent.replace(/[\d,]+ (messages?|tokens)|cost \S+/g, "");
  const heading = `${link.textContent} ${facts}`;
  return { item, link, page: link.getAttribute("href"), heading, sections: texts[index] };
});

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
const patternOf = (word) => new RegExp(`${lettersOf(folded(word))}|${exactly(word)}`, "iu");

function snippet(text, pattern) {
  const { index, 0: hit } = pattern.exec(text);
  const end = index + hit.length;
  const line = Object.assign(document.createElement("span"), { className: "snippet", dir: "auto" });
  const mark = Object.assign(document.createElement("mark"), { textContent: hit });
  const before = text.slice(Math.max(index - AROUND, 0), index);
  const after = text.slice(end, end + AROUND);
  line.append(index > AROUND ? `…${before}` : before, mark, end + AROUND < text.length ? `${after}…` : after);
  return line;
}

function search() {
  const patterns = box.value.split(/\s+/).filter(folded).map(patternOf);
  let shown = 0;
  for (const { item, link, page, heading, sections } of rows) {
    const places = [];
    item.hidden = !patterns.every((pattern) => {
      const section = sections.find(([, text]) => pattern.test(text));
      if (section) places.push([section, pattern]);
      return section || pattern.test(heading);
    });
    item.querySelector(".snippet")?.remove();
    if (item.hidden) continue;
    const withAll = patterns.length > 1 && sections.find(([, text]) => patterns.every((each) => each.test(text)));
    const [section, pattern] = withAll ? [withAll, patterns[0]] : (places[0] ?? []);
    link.setAttribute("href", section ? `${page}#${section[0]}` : page);
    if (++shown <= MOST_SNIPPETS && section) item.append(snippet(section[1], pattern));
  }
  document.getElementById("shown").textContent = shown;
}

// The address keeps the words, so that Back and a reload show the same rows.
box.addEventListener("input", () => {
  search();
  history.replaceState(null, "", `#${new URLSearchParams({ q: box.value })}`);
});
addEventListener("pageshow", () => {
  box.value = new URLSearchParams(location.hash.slice(1)).get("q") ?? box.value;
  search();
});
document.getElementById("conversations").addEventListener("click", (event) => {
  event.target.closest(".snippet")?.parentElement.querySelector("a").click();
});
