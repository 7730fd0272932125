// The index passes its words and choices in the address. They go on to related pages, and back.
const choices = location.search.slice(1);
for (const link of choices ? document.querySelectorAll('a[href^="./"]') : []) {
  const isIndex = link.textContent === "← All conversations";
  link.setAttribute("href", link.getAttribute("href") + (isIndex ? "#" : "?") + choices);
}

// Highlighting and emphasis split a word over several nodes, so their joined text is searched.
function highlight(place, pattern) {
  const walker = document.createTreeWalker(place, NodeFilter.SHOW_TEXT);
  const nodes = [];
  let text = "";
  while (walker.nextNode()) {
    const node = walker.currentNode;
    if (node.parentElement.closest(".fields, .gist, .label, time, button")) continue;
    nodes.push([node, text.length]);
    text += node.data;
  }
  // From the end, so that splitting a node moves no hit that is still to come.
  for (const { index, 0: hit } of [...text.matchAll(pattern)].slice(0, 200).reverse()) {
    for (const [node, start] of nodes) {
      const [from, to] = [Math.max(index - start, 0), Math.min(index + hit.length - start, node.length)];
      if (from >= to) continue;
      const range = new Range();
      range.setStart(node, from);
      range.setEnd(node, to);
      range.surroundContents(Object.assign(document.createElement("mark"), { className: "hit" }));
    }
  }
}

const place = document.getElementById(location.hash.slice(1));
const patterns = place ? patternsOf(new URLSearchParams(choices).get("q") ?? "", "\\s*", "giu") : [];
let first;
for (const pattern of patterns) {
  highlight(place, pattern);
  first ??= place.querySelector("mark.hit");
}
for (let at = first; at; at = at.parentElement) {
  if (at.tagName === "DETAILS") at.open = true;
}
// The browser scrolls to the anchor as late as when the page has loaded.
addEventListener("load", () => setTimeout(() => first?.scrollIntoView({ block: "center", inline: "nearest" })));
