const folds = () => document.querySelectorAll("details.fold");
const failures = [...document.querySelectorAll(".failed")];

function reveal() {
  const target = document.getElementById(location.hash.slice(1));
  for (let at = target; at; at = at.parentElement) {
    if (at.tagName === "DETAILS") at.open = true;
  }
  target?.scrollIntoView();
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
