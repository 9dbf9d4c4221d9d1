// The table of predictions, and the search over it.

const PAGE = 20;
const MOST_MATCHES = 12;
const [search, supported, specific, more, status, matches, listed] =
  ["search", "supported", "specific", "more", "status", "matches", "listed"].map((id) => document.getElementById(id));
const body = document.querySelector("#ranking tbody");
const spellings = nodes.id.slice(0, data.graph.drugs + data.graph.diseases)
  .map((id, node) => [id.toLowerCase(), nodes.name[node].toLowerCase()]);
const kindOf = (node) => (node < data.graph.drugs ? "drug" : "disease");
let found = [];

function tableRow(index) {
  const pair = rowOf(pairs, index);
  const figure = (text) => html("td", { class: "n wide" }, text);
  const tags = [
    [pair.shared_proteins, "protein", "Proteins linked to both"],
    [pair.similar_drugs, "drug", `Similar drugs known for the disease, ${pair.same_target_drugs} of them by their targets`],
    [pair.similar_diseases, "disease", "Similar diseases that the drug is known for"],
  ].map(([count, kind, title]) => count && html("span", { class: `tag ${kind}`, title }, counted(count, kind)));
  const button = html("button", { type: "button", "aria-expanded": false }, whole(pair.rank));
  const row = html("tr", { class: "pair" },
    html("td", { class: "n" }, button),
    html("td", {}, nodes.name[pair.drug]),
    html("td", {}, nodes.name[pair.disease]),
    figure(whole(pair.rank_in_disease)),
    figure(whole(pair.rank_in_drug)),
    figure(`${pair.models_agreeing}/${data.models}`),
    figure(times(pair.enrichment)),
    figure(pair.specificity.toFixed(1)),
    html("td", {}, pair.little_evidence ? html("span", { class: "tag" }, "little beyond popularity") : tags));
  row.addEventListener("click", () => {
    const open = row.classList.toggle("open");
    button.setAttribute("aria-expanded", open);
    if (!open) return row.nextSibling.remove();
    const columns = [...row.cells].filter((cell) => cell.offsetWidth).length;
    const width = row.offsetWidth * (columns === row.cells.length ? 0.63 : 0.96);
    row.after(html("tr", { class: "case" }, html("td", { colspan: columns }, caseFor(index, Math.round(width)))));
  });
  return row;
}

function showMore() {
  const shown = body.querySelectorAll(".pair").length;
  body.append(...found.slice(shown, shown ? 3 * shown : PAGE).map(tableRow));
  more.hidden = body.querySelectorAll(".pair").length === found.length;
}

// The report holds the head of each list and stray pairs further down. Only the head is shown as the list.
const headOf = (indices, ranks) => indices.filter((index, place) => ranks[index] === place + 1);

function alreadyListed(node) {
  const [own, other] = kindOf(node) === "drug" ? ["drug", "disease"] : ["disease", "drug"];
  const rows = rowsWhere(data.listed, own, node);
  return [...wording].flatMap(([relation, words]) => {
    const names = rows.filter((row) => row.relation === relation).map((row) => nodes.name[row[other]]);
    const subject = own === "drug" ? `${nodes.name[node]} ${words} …` : `… ${words} ${nodes.name[node]}`;
    if (!names.length) return [];
    return html("details", relation === data.graph.target ? {} : { open: "" },
      html("summary", {}, `Already in the source, so not ranked: ${subject} (${whole(names.length)})`),
      html("p", { class: "quiet" }, names.sort((a, b) => a.localeCompare(b)).join("; ")));
  });
}

function matchButton(node) {
  const button = html("button", { type: "button", class: `tag ${kindOf(node)}`, title: nodes.id[node] }, nodes.name[node]);
  button.addEventListener("click", () => {
    const isUnique = spellings.filter((own) => own.includes(spellings[node][1])).length === 1;
    search.value = isUnique ? nodes.name[node] : nodes.id[node];
    update();
  });
  return button;
}

function update() {
  const query = search.value.trim().toLowerCase();
  const words = query.split(/\s+/);
  const has = (node, word) => spellings[node].some((spelling) => spelling.includes(word));
  const everyPair = [...pairs.rank.keys()];
  const near = query ? [...spellings.keys()].filter((node) => words.every((word) => has(node, word))) : [];
  const exact = near.filter((node) => spellings[node].includes(query));
  const [focus] = [exact, near].find((some) => some.length === 1) ?? [];

  if (focus !== undefined) {
    const kind = kindOf(focus);
    found = headOf(indicesOf(pairs[kind], focus), pairs[`rank_in_${kind}`]);
    status.textContent = `The best ${counted(found.length, "new pair")} for ${nodes.name[focus]}. ` +
      `The command kg-assets predict --${kind} gives the rest.`;
  } else if (query) {
    found = everyPair.filter((index) =>
      words.every((word) => has(pairs.drug[index], word) || has(pairs.disease[index], word)));
    status.textContent = found.length
      ? `Found ${counted(found.length, "pair")} among the best of each disease and drug.`
      : "Nothing matches among the best pairs of each disease and drug.";
  } else {
    found = headOf(everyPair, pairs.rank);
    status.textContent = `The best ${whole(found.length)} of ${whole(data.count)} new pairs. Open a row for its evidence.`;
  }
  if (supported.checked || specific.checked) {
    found = found.filter((index) =>
      !(supported.checked && pairs.little_evidence[index]) && !(specific.checked && pairs.specificity[index] < 0.5));
    status.append(` The filter leaves ${whole(found.length)}.`);
  }
  const others = near.filter((node) => node !== focus).sort((a, b) => nodes.name[a].length - nodes.name[b].length);
  matches.replaceChildren(...others.slice(0, MOST_MATCHES).map(matchButton));
  listed.replaceChildren(...(focus === undefined ? [] : alreadyListed(focus)));
  body.replaceChildren();
  showMore();
}

for (const control of [search, supported, specific]) control.addEventListener("input", update);
more.addEventListener("click", showMore);
document.getElementById("browser").hidden = false;
update();
