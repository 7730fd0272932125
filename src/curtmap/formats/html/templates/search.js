const AROUND = 60;
const MOST_SNIPPETS = 200;

const box = document.getElementById("filter");
const list = document.getElementById("conversations");
const order = document.getElementById("sort");
const facets = [...document.querySelectorAll("select.facet")];
const controls = [box, ...facets, order];
const rows = [...list.children].map((item, index) => {
  const link = item.querySelector("a");
  const heading = `${link.textContent} ${item.querySelector(".about").textContent}`;
  return { item, index, link, page: link.getAttribute("href"), heading, data: item.dataset };
});
let texts; // Parsed at the first search, so that the list shows sooner.

const most = (name) => (a, b) => b.data[name] - a.data[name];
const ORDERS = {
  "": (a, b) => a.index - b.index,
  oldest: (a, b) => b.index - a.index,
  title: (a, b) => a.link.textContent.localeCompare(b.link.textContent),
  messages: most("messages"),
  tokens: most("tokens"),
};
const state = () => new URLSearchParams(controls.filter((each) => each.value).map((each) => [each.name, each.value]));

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
  const patterns = patternsOf(box.value, " ", "iu");
  if (patterns.length) texts ??= JSON.parse(document.getElementById("texts").textContent);
  const query = `${state()}`.replace(/^./, "?$&");
  const sorted = [...rows].sort(ORDERS[order.value]);
  if (sorted.some((row, at) => row.item !== list.children[at])) sorted.forEach((row) => list.append(row.item));
  let shown = 0;
  for (const { item, index, link, page, heading, data } of sorted) {
    const places = [];
    const isFound = (pattern) => {
      const section = texts[index].find(([, text]) => pattern.test(text));
      if (section) places.push([section, pattern]);
      return section || pattern.test(heading);
    };
    item.hidden = facets.some(({ name, value }) => value && data[name] !== value) || !patterns.every(isFound);
    item.querySelector(".snippet")?.remove();
    if (item.hidden) continue;
    const withAll = patterns.length > 1 && texts[index].find(([, text]) => patterns.every((each) => each.test(text)));
    const [section, pattern] = withAll ? [withAll, patterns[0]] : (places[0] ?? []);
    link.setAttribute("href", page + query + (section ? `#${section[0]}` : ""));
    if (++shown <= MOST_SNIPPETS && section) item.append(snippet(section[1], pattern));
  }
  document.getElementById("shown").textContent = shown;
}

// The address keeps the choices, so that Back and a reload show the same rows.
addEventListener("input", () => {
  search();
  history.replaceState(null, "", `#${state()}`);
});
function restore() {
  const given = new URLSearchParams(location.hash.slice(1));
  for (const control of controls) {
    control.value = given.get(control.name) ?? "";
    if (control.selectedIndex < 0) control.value = "";
  }
  search();
}
addEventListener("pageshow", restore);
addEventListener("hashchange", restore);
list.addEventListener("click", (event) => {
  event.target.closest(".snippet")?.parentElement.querySelector("a").click();
});
