// What a row opens to.

function caseFor(index, width) {
  const pair = rowOf(pairs, index);
  const [drug, disease] = [nodes.name[pair.drug], nodes.name[pair.disease]];
  const treats = wording.get(data.graph.target);
  const paths = rowsWhere(data.paths, "pair", index);
  const analogues = rowsWhere(data.analogues, "pair", index);
  const ofKind = (kind) => analogues.filter((analogue) => analogue.kind === kind);
  const unlinked = [pair.disease, pair.drug].find((node) => !data.proteins[node]);
  const evidence = html("div", {},
    html("h4", {}, "Supporting evidence from the graph, not the models' reasoning"),
    pair.little_evidence && html("p", { class: "notice" },
      "There is little beyond popularity: no shared protein, and no more similar pairs than by chance."),
    paths.length > 0 && html("div", { class: "diagram" }, diagram(pair, paths, width)),
    html("p", { class: "quiet" }, paths.length
      ? `The strongest of ${counted(pair.shared_proteins, "path")} through one protein and ` +
        `${whole(pair.two_protein_paths)} through two, with hubs discounted.`
      : unlinked === undefined
        ? "No path through one or two proteins joins the drug to the disease."
        : `The graph links ${nodes.name[unlinked]} to no protein, so there can be no path.`),
    similarList(`Similar drugs, each of which ${treats} ${disease}`, ofKind("drug"), pair.similar_drugs, "disease"),
    similarList(`Similar diseases that ${drug} ${treats}`, ofKind("disease"), pair.similar_diseases, "drug"));
  return [
    html("p", {},
      `${drug} (`, linked(pair.drug, nodes.id[pair.drug]), `) is number ${whole(pair.rank_in_disease)} for `,
      `${disease} (`, linked(pair.disease, nodes.id[pair.disease]), `), which is number ${whole(pair.rank_in_drug)} `,
      `for the drug. Models that agree: ${pair.models_agreeing} of ${data.models}. `,
      `Specificity: ${pair.specificity.toFixed(1)}. Enrichment at this depth: ${times(pair.enrichment)}.`),
    html("div", { class: "columns" }, evidence, standings(index)),
  ];
}

function similarList(title, analogues, total, partner) {
  if (!analogues.length) return [];
  const item = ({ other, similarity, proteins, partners, protein }) => {
    const example = proteins > 1 ? `${whole(proteins)} proteins, such as ` : "";
    const shared = [partners && counted(partners, partner), proteins && example + nodes.name[protein]];
    return html("li", {}, linked(other, nodes.name[other]), html("span", { class: "quiet" },
      ` shares ${shared.filter(Boolean).join(" and ")} (similarity ${similarity.toFixed(2)})`));
  };
  const more = total > analogues.length ? ` (${analogues.length} of ${total})` : "";
  return [html("h4", {}, title + more), html("ul", {}, analogues.map(item))];
}

function standings(index) {
  const largest = Math.max(...data.rankers.map(({ share }) => Math.abs(share[index])));
  const row = ({ name, rank, share: { [index]: share } }) => html("tr", {},
    html("td", {}, name),
    html("td", { class: "n" }, whole(rank[index])),
    html("td", { class: "n" }, share === null ? "–" : `${share}%`),
    html("td", { class: "meter" },
      share && html("i", { class: share < 0 ? "against" : "", style: `width:${Math.abs(100 * share / largest)}%` })));
  return html("div", {},
    html("h4", {}, `How the score of ${pairs.score[index].toFixed(3)} is made up`),
    html("table", {},
      html("tr", {}, html("th", {}, "Ranker"), html("th", { class: "n" }, "Its rank"),
        html("th", { class: "n" }, "Share"), html("th", {})),
      data.rankers.map(row)));
}

// The drug and the disease are bars at the two sides, and each path is a lane between them.
function diagram(pair, paths, width) {
  const narrow = width < 520;
  const ruler = html("canvas", {}).getContext("2d");
  const [lane, margin] = [48, 8];
  const [bar, pill] = narrow ? [18, 60] : [116, 104];
  const height = Math.max(paths.length * lane, narrow ? 120 : 0) + 2 * margin;
  const [start, end] = [margin + bar, width - margin - bar];

  const label = (text, x, y, room, most, upwards = false) => {
    // As report.css sets it: only the edges' labels, which grow upwards, are not bold.
    ruler.font = `${upwards ? 400 : 600} ${narrow ? 10 : 11.5}px ${getComputedStyle(document.body).fontFamily}`;
    const lines = wrapped(text, (line) => ruler.measureText(line).width <= room, most);
    const first = y - (upwards ? lines.length - 1 : (lines.length - 1) / 2) * 12;
    return svg("text", {}, svg("title", {}, text),
      lines.map((line, number) => svg("tspan", { x, y: first + 12 * number }, `${line} `)));
  };
  const box = (kind, node, x, y, across, down, text) => svg(nodes.link[node] ? "a" : "g",
    { class: kind, ...(nodes.link[node] ? linkOf(node) : {}) },
    svg("rect", { x: x - across / 2, y: y - down / 2, width: across, height: down, rx: 6 }), text);
  const side = (kind, x) => box(kind, pair[kind], x, height / 2, bar, height - 2 * margin, narrow
    ? svg("g", { transform: `rotate(-90 ${x} ${height / 2})` },
      label(nodes.name[pair[kind]], x, height / 2 + 3.5, height - 3 * margin, 1))
    : label(nodes.name[pair[kind]], x, height / 2 + 4, bar - 14, 3));
  const edge = (path, name, from, to, y) => {
    const [tip, back] = path[`${name}_forward`] ? [to, -7] : [from, 7];
    return [
      svg("path", { class: "edge", d: `M${from} ${y}H${to}M${tip} ${y}l${back} -3v6z` }),
      label(path[name], (from + to) / 2, y - 6, to - from - 2, 2, true),
    ];
  };
  const drawn = (path, number) => {
    const y = height / 2 + (number - (paths.length - 1) / 2) * lane + 3;
    const proteins = path.second === null ? [path.first] : [path.first, path.second];
    const edges = path.second === null ? ["into", "out_of"] : ["into", "between", "out_of"];
    const gap = (end - start - proteins.length * pill) / edges.length;
    const left = (step) => start + step * (gap + pill);
    return svg("g", { class: "lane" },
      edges.flatMap((name, step) => edge(path, name, left(step), left(step) + gap, y)),
      proteins.map((node, step) => {
        const x = left(step) + gap + pill / 2;
        return box("protein", node, x, y, pill, 32, label(nodes.name[node], x, y + 4, pill - (narrow ? 4 : 10), 2));
      }));
  };
  return svg("svg", { viewBox: `0 0 ${width} ${height}`, "aria-label": "Paths from the drug to the disease" },
    side("drug", margin + bar / 2), side("disease", end + bar / 2), paths.map(drawn));
}

function wrapped(text, fits, most) {
  const lines = [];
  for (const word of text.split(" ")) {
    const joins = lines.length === most || (lines.length && fits(`${lines.at(-1)} ${word}`));
    lines.push(joins ? `${lines.pop()} ${word}` : word);
  }
  return lines.map((line) => {
    if (fits(line)) return line;
    const letters = [...line];
    let kept = 0;
    while (kept < letters.length && fits(`${letters.slice(0, kept + 1).join("")}…`)) kept++;
    return `${letters.slice(0, kept).join("")}…`;
  });
}
