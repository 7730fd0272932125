const rows = [...document.querySelectorAll("#conversations li")];
document.getElementById("filter").addEventListener("input", (event) => {
  const words = event.target.value.toLowerCase().split(/\s+/);
  for (const row of rows) {
    const text = row.textContent.toLowerCase();
    row.hidden = !words.every((word) => text.includes(word));
  }
  document.getElementById("shown").textContent = rows.filter((row) => !row.hidden).length;
});
