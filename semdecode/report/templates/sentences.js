// The list of sentences. Only one page of them is ever in the document, and their text is never parsed as HTML.

const PAGE_SIZE = 25;
const WORD = /([\p{L}\p{M}\p{N}]+|\S)/u;

const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const numbers = [...data.references.keys()];
const outputsOf = (at) => data.outputs.map((lines) => lines[at]);
const searchable = numbers.map((at) => [data.docs[at], data.source[at], ...data.references[at], ...outputsOf(at)].join("\n"));
const ranks = {
  text: (at) => at,
  first: (at) => -data.gaps[at],
  second: (at) => data.gaps[at],
  lowest: (at) => Math.max(...data.scores[at]),
};

let pattern = null;
let chosen = numbers;
let start = 0;

function element(tag, className, ...children) {
  const node = Object.assign(document.createElement(tag), { className });
  node.append(...children);
  node.normalize();
  return node;
}

function passes(at, filter) {
  if (filter === "all") return true;
  if (filter === "differ") return new Set(outputsOf(at)).size > 1;
  const [column, value] = filter.split(":");
  return String(data[column][at]) === value;
}

// Splitting at a pattern with one group leaves the matches at the odd places.
function wrapMatches(text, matcher, wrapMatch, wrapRest = (rest) => rest) {
  return text.split(matcher).flatMap((piece, place) => (place % 2 ? wrapMatch(piece) : wrapRest(piece)));
}

function paragraph(text, isShared = () => true) {
  const underline = (part) => wrapMatches(part, WORD, (word) => (isShared(word) ? word : element("span", "differs", word)));
  const pieces = pattern ? wrapMatches(text, pattern, (hit) => element("mark", "", hit), underline) : underline(text);
  return Object.assign(element("p", "", ...pieces), { dir: "auto" });
}

function cell(className, label, text, ...figures) {
  return element("div", className, element("h4", "", element("span", "", label), ...figures), text);
}

// Systems that gave the same translation share a cell.
function translationCells(at) {
  const outputs = outputsOf(at);
  const vocabularies = outputs.map((text) => new Set(text.split(WORD)));
  const isShared = (word) => vocabularies.every((words) => words.has(word)) || vocabularies.every((words) => !words.has(word));
  const scores = data.scores[at];
  return [...new Set(outputs)].map((text) => {
    const names = data.names.filter((_, system) => outputs[system] === text);
    const score = scores[outputs.indexOf(text)];
    const leads = score === Math.max(...scores) && score > Math.min(...scores);
    return cell("output", names.join(" · "), paragraph(text, isShared), element("span", leads ? "good" : "", score.toFixed(1)));
  });
}

function card(at) {
  const genre = data.genres[at] ?? null;
  const labels = [data.docs[at], data.paths[at] && `routed to ${data.paths[at]}`, genre !== null && `genre ${genre}`];
  const given = data.references[at].map((text) => cell("reference", "Reference", paragraph(text)));
  if (data.source.length) given.unshift(cell("source", "Source", paragraph(data.source[at])));
  return element(
    "article",
    "sentence",
    element("header", "", element("b", "", at + 1), ...labels.filter(Boolean).map((label) => element("span", "", label))),
    element("div", "columns given", ...given),
    element("div", "columns", ...translationCells(at)),
  );
}

function show(from) {
  start = from;
  const page = chosen.slice(start, start + PAGE_SIZE);
  const [first, last, total] = [start + 1, start + page.length, chosen.length].map((count) => count.toLocaleString("en"));
  byId("list").replaceChildren(...page.map(card));
  byId("count").value = page.length ? `${first}–${last} of ${total}` : "No sentence matches";
  byId("previous").disabled = start === 0;
  byId("next").disabled = start + PAGE_SIZE >= chosen.length;
}

function choose() {
  const query = byId("search").value.trim().replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
  const [filter, rank] = [byId("filter").value, ranks[byId("order").value]];
  pattern = query ? new RegExp(`(${query})`, "iu") : null;
  chosen = numbers.filter((at) => passes(at, filter) && (!pattern || pattern.test(searchable[at])));
  chosen.sort((one, other) => rank(one) - rank(other));
  show(0);
}

function turn(pages) {
  show(start + pages * PAGE_SIZE);
  if (byId("sentences").getBoundingClientRect().top < 0) byId("sentences").scrollIntoView();
}

byId("controls").addEventListener("input", choose);
byId("previous").addEventListener("click", () => turn(-1));
byId("next").addEventListener("click", () => turn(1));
choose();
