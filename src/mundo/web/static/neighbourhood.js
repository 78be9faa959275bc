// Draws the neighbourhood that the server laid out. Labels are painted on a canvas, so they stay text.
"use strict";
const container = document.getElementById("drawing");
const pointed = document.getElementById("pointed");
const { nodes, edges } = JSON.parse(container.dataset.drawing);

// A narrow screen gets a tall ring and larger type, in place of the same drawing made too small to read.
const narrow = container.clientWidth < 480;
const stretch = narrow ? { x: 0.6, y: 1.22 } : { x: 1, y: 1 };

const graph = cytoscape({
  container,
  elements: {
    nodes: nodes.map((node) => ({ data: node, position: { x: node.x * stretch.x, y: node.y * stretch.y } })),
    edges: edges.map((edge) => ({ data: edge })),
  },
  layout: { name: "preset", padding: 6 },
  maxZoom: 1.1,
  userZoomingEnabled: false,
  userPanningEnabled: false,
  boxSelectionEnabled: false,
  style: [
    {
      selector: "node",
      style: {
        width: "data(size)",
        height: "data(size)",
        label: "data(label)",
        "background-color": "data(fill)",
        "border-color": "data(colour)",
        "border-width": 2.5,
        color: "#17252a",
        "font-family": getComputedStyle(container).fontFamily,
        "font-size": narrow ? 18 : 15,
        "text-valign": "bottom",
        "text-margin-y": 4,
        "text-outline-color": "#fff",
        "text-outline-width": 2.5,
      },
    },
    { selector: "node[role = 'centre']", style: { "font-weight": "bold" } },
    { selector: "edge", style: { width: "data(width)", "line-color": "data(colour)", "z-index": "data(width)" } },
    { selector: "edge[kind = 'homology']", style: { "line-style": "dashed" } },
    { selector: ".faded", style: { opacity: 0.2 } },
  ],
});

graph.on("mouseover tap", "node", ({ target: node }) => {
  pointed.textContent = node.data("about");
  container.style.cursor = node.data("role") === "target" ? "pointer" : "";
  graph.elements().addClass("faded");
  node.closedNeighborhood().removeClass("faded");
});
graph.on("mouseout tap", ({ type, target }) => {
  if (type === "tap" && target !== graph) return;
  container.style.cursor = "";
  graph.elements().removeClass("faded");
});
graph.on("tap", "node[role = 'target']", ({ target: node }) => {
  const query = new URLSearchParams({ id: node.data("protein") });
  if (container.dataset.term) query.set("term", container.dataset.term);
  location.assign(`?${query}`);
});
graph.on("resize", () => graph.fit(6));
