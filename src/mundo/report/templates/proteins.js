// The report's searchable table. Names reach the page only as text nodes.
"use strict";
const { proteins, order, rows, terms, aspects, evidence } = JSON.parse(document.getElementById("table").textContent);
const [query, onlyNew, listing, count, more] = ["query", "only-new", "listing", "count", "more"].map((id) =>
  document.getElementById(id),
);
const PAGE = 10;
const KNOWN = ["new", "electronic", "known"];

const rowsOf = proteins.protein.map(() => []);
rows.protein.forEach((protein, row) => rowsOf[protein].push(row));
const proteinTexts = proteins.protein.map((id, at) => `${id} ${proteins.symbol[at]} ${proteins.description[at]}`.toLowerCase());
const termTexts = terms.id.map((id, at) => `${id} ${terms.name[at]}`.toLowerCase());
let matches = [];

function element(tag, className, ...children) {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...children);
  return made;
}

function termLine(row) {
  const term = rows.term[row];
  const known = KNOWN[rows.known[row]];
  return element(
    "div",
    "term",
    element("span", rows.confident[row] ? "score" : "score weak", (rows.score[row] / 1000).toFixed(2)),
    element("span", "name", terms.name[term], " ", element("small", "", aspects.length > 1 ? `${aspects[terms.aspect[term]]} ${terms.id[term]}` : "")),
    element("span", `tag ${known}`, known),
    element("small", "evidence", evidence[rows.evidence[row]]),
  );
}

function entry([at, shown]) {
  const [id, symbol, reason] = [proteins.protein[at], proteins.symbol[at], proteins.reason[at]];
  const name = element("div", "", element("b", "", symbol || id), " ", element("small", "", symbol && symbol !== id ? id : ""));
  const lines = shown.length ? shown.map(termLine) : [element("span", "aside", `No prediction: ${reason}`)];
  const about = element("div", "name", name, element("small", "", proteins.description[at]));
  return element("div", "protein", about, element("div", "", ...lines));
}

function showMore() {
  const shown = listing.childElementCount;
  listing.append(...matches.slice(shown, shown ? shown + 5 * PAGE : PAGE).map(entry));
  count.textContent = matches.length
    ? `${listing.childElementCount.toLocaleString("en")} of ${matches.length.toLocaleString("en")} proteins`
    : "No protein matches.";
  more.hidden = listing.childElementCount === matches.length;
}

function search() {
  const typed = query.value.trim().toLowerCase();
  const words = typed.split(/\s+/);
  const holdsAll = (text) => words.every((word) => text.includes(word));
  const termFits = termTexts.map(holdsAll);
  const [exact, others] = [[], []];
  for (const at of order) {
    const named = holdsAll(proteinTexts[at]);
    const shown = rowsOf[at].filter(
      (row) => (named || termFits[rows.term[row]]) && (!onlyNew.checked || (rows.confident[row] && !rows.known[row])),
    );
    const itself = typed && [proteins.protein[at], proteins.symbol[at]].some((name) => name.toLowerCase() === typed);
    if (shown.length || (named && !onlyNew.checked)) (itself ? exact : others).push([at, shown]);
  }
  matches = exact.concat(others);
  listing.replaceChildren();
  showMore();
}

query.addEventListener("input", search);
onlyNew.addEventListener("change", search);
more.addEventListener("click", showMore);
search();
