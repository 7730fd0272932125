const folds = () => document.querySelectorAll("details.fold");
const failures = [...document.querySelectorAll(".failed")];

function unfold(target) {
  for (let at = target; at; at = at.parentElement) {
    if (at.tagName === "DETAILS") at.open = true;
  }
}

function reveal() {
  const target = document.getElementById(location.hash.slice(1));
  unfold(target);
  target?.scrollIntoView();
}

function highlightMarkers(button) {
  const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  const texts = [];
  while (walker.nextNode()) texts.push(walker.currentNode);
  for (const text of texts) {
    const parts = text.data.split(/(\[REDACTED:[a-z-]+(?::\d+)?\])/);
    // A gist repeats its call's arguments.
    if (parts.length === 1 || text.parentElement.closest("script, .gist, .family")) continue;
    const marked = document.createDocumentFragment();
    parts.forEach((part, at) => {
      marked.append(at % 2 ? Object.assign(document.createElement("mark"), { className: "marker", textContent: part }) : part);
    });
    text.replaceWith(marked);
  }
  const markers = document.querySelectorAll(".marker");
  let current = -1;
  button.hidden = !markers.length;
  button.textContent = `${markers.length} redacted ↓`;
  button.addEventListener("click", () => {
    markers[current]?.classList.remove("current");
    current = (current + 1) % markers.length;
    markers[current].classList.add("current");
    unfold(markers[current]);
    markers[current].scrollIntoView({ block: "center" });
    button.textContent = `${current + 1} of ${markers.length} redacted ↓`;
  });
}

async function copy(button) {
  const code = button.closest(".code").querySelector("pre");
  try {
    await navigator.clipboard.writeText(code.textContent);
  } catch {
    // Some browsers give a file no clipboard, but let it copy a selection.
    getSelection().selectAllChildren(code);
    document.execCommand("copy");
  }
  button.textContent = "Copied";
  setTimeout(() => (button.textContent = "Copy"), 1500);
}

for (const label of document.querySelectorAll(".code > .label")) {
  label.append(Object.assign(document.createElement("button"), { className: "copy", textContent: "Copy" }));
}
for (const button of document.querySelectorAll("nav button")) button.hidden = false;
document.querySelectorAll("#next-marker").forEach(highlightMarkers);

document.addEventListener("click", (event) => {
  const { id, className } = event.target;
  if (className === "copy") copy(event.target);
  if (id === "expand" || id === "collapse") folds().forEach((fold) => (fold.open = id === "expand"));
  if (id === "next-failure") {
    event.preventDefault();
    const current = failures.findIndex((call) => `#${call.id}` === location.hash);
    location.replace(`#${failures[(current + 1) % failures.length].id}`);
    reveal();
  }
});
addEventListener("hashchange", reveal);
reveal();
