const form = document.getElementById("filters");
const chosen = (id) => document.getElementById(id)?.value ?? "";

// An element that lacks a facet is not filtered by it.
function fits({ name, verdict, toolchain, problem }) {
  return (
    name.toLowerCase().includes(chosen("name").trim().toLowerCase()) &&
    (!verdict || ["", verdict].includes(chosen("verdict"))) &&
    (!toolchain || ["", toolchain].includes(chosen("toolchain"))) &&
    (problem !== "0" || !document.getElementById("problems").checked)
  );
}

function filter() {
  for (const element of document.querySelectorAll("[data-name]")) {
    element.toggleAttribute("hidden", !fits(element.dataset));
  }
  const rows = [...document.querySelectorAll("[data-group]")];
  for (const row of rows) row.hidden = !row.querySelector("[data-name]:not([hidden])");
  for (const note of document.querySelectorAll(".empty")) note.hidden = rows.some((row) => !row.hidden);
}

form.addEventListener("input", filter);
form.addEventListener("submit", (event) => event.preventDefault());
filter();
