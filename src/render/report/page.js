"use strict";

const game = JSON.parse(document.getElementById("data").textContent);
const turns = game.turns;
const NAMES = "abcdefghi";
const LETTERS = { win: "W", draw: "D", loss: "L", "at-least-draw": "D+", "at-most-draw": "D−" };
// A move of each side makes one number, as in a saved game.
const moveNumber = (index) => Math.floor(index / 2) + 1;
const MARKS = { blunder: "??", dubious: "?!", ok: "" };

// The turn on show and, inside a line that leaves the game there, its move and the steps taken.
let view = { turn: 0, choice: null, steps: 0 };

const byId = (id) => document.getElementById(id);
const isExact = (item) => ["win", "draw", "loss"].includes(item.result);
const percent = (score) => Math.min(99, Math.max(1, Math.round(100 * score)));
const scoreOfX = (turn) => (turn.side === "X" ? turn.estimate : 1 - turn.estimate);
const other = (side) => (side === "X" ? "O" : "X");
const stepsOf = (choice) => choice.line.split(" ");

function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

// Many moves are English words, so sentences set them in backquotes.
const prose = (text) => text.split("`").map((part, index) => (index % 2 ? make("code", {}, part) : part));

function badge(choice) {
  const { result, estimate } = choice;
  if (isExact(choice)) return make("b", { className: `value proved ${result}` }, LETTERS[result]);
  const isBound = result in LETTERS;
  const element = make("b", { className: isBound ? "value bound" : "value guess" }, LETTERS[result] ?? percent(estimate));
  const strength = Math.min(55, Math.abs(estimate - 0.5) * 220);
  element.style.background = `color-mix(in srgb, var(--${estimate > 0.5 ? "win" : "loss"}) ${strength}%, transparent)`;
  return element;
}

function describe(choice) {
  const expected = `estimate ${percent(choice.estimate)}%`;
  if (isExact(choice)) return `proved ${choice.result}${choice.plies ? ` in ${choice.plies}` : ""}`;
  return choice.result === "unknown" ? expected : `${choice.result.replaceAll("-", " ")}, ${expected}`;
}

function show(turn, choice = null, steps = 0) {
  view = { turn: Math.min(turns.length - 1, Math.max(0, turn)), choice: steps ? choice : null, steps };
  drawBoard();
  drawComment();
  drawLists();
  drawGraph();
  byId("first").disabled = byId("back").disabled = view.turn === 0 && !view.choice;
  byId("last").disabled = view.turn === turns.length - 1 && !view.choice;
  byId("next").disabled = view.choice ? view.steps === stepsOf(view.choice).length : byId("last").disabled;
  byId("copy").textContent = "Copy";
  // Browsers limit how often the address may change.
  try { history.replaceState(null, "", `#${game.firstPly + view.turn}`); } catch { /* The page works without it. */ }
}

function step(by) {
  if (!view.choice) return show(view.turn + by);
  show(view.turn, view.choice, Math.min(view.steps + by, stepsOf(view.choice).length));
}

function choose(choice) {
  if (choice.move === turns[view.turn].played) show(view.turn + 1);
  else show(view.turn, choice, 1);
}

function nextMistake() {
  const mistakes = [...turns.keys()].filter((index) => turns[index].verdict !== "ok");
  if (mistakes.length) show(mistakes.find((index) => index > view.turn) ?? mistakes[0]);
}

// The position on show: the turn's own, with any steps of a line marked on it.
function shownPosition() {
  const turn = turns[view.turn];
  const shown = { cells: [...turn.cells], boards: [...turn.boards], side: turn.side, last: turns[view.turn - 1]?.played };
  for (const [board, cell, owner] of view.choice ? stepsOf(view.choice).slice(0, view.steps) : []) {
    shown.cells[9 * NAMES.indexOf(board) + NAMES.indexOf(cell)] = shown.side;
    shown.boards[NAMES.indexOf(board)] = owner;
    Object.assign(shown, { side: other(shown.side), last: board + cell });
  }
  return shown;
}

function drawBoard() {
  const turn = turns[view.turn];
  const shown = shownPosition();
  const choices = view.choice ? [] : turn.moves;
  const coming = view.choice ? stepsOf(view.choice)[view.steps]?.slice(0, 2) : turn.played;
  const drawCell = (name, mark) => {
    const choice = choices.find((choice) => choice.move === name);
    const isMark = "XO".includes(mark);
    const cell = make("button", { className: "cell", disabled: !choice && name !== coming, tabIndex: -1 });
    cell.dataset.move = name;
    cell.title = cell.ariaLabel = `${name}: ${choice ? describe(choice) : isMark ? mark : "empty"}`;
    cell.onclick = () => (choice ? choose(choice) : step(1));
    cell.append(choice ? badge(choice) : isMark ? mark : "");
    if (isMark) cell.classList.add("marked", mark);
    cell.classList.toggle("last", name === shown.last);
    cell.classList.toggle("played", name === coming);
    return cell;
  };
  byId("board").replaceChildren(...[...NAMES].map((name, board) => {
    const small = make("div", { className: "small" }, ...[...NAMES].map((cell, index) => drawCell(name + cell, shown.cells[9 * board + index])));
    small.dataset.name = name;
    if (shown.boards[board] !== ".") small.dataset.owner = shown.boards[board].replace("#", "=");
    small.classList.toggle("open", choices.some((choice) => choice.move[0] === name));
    return small;
  }));
  byId("state").textContent = view.choice ? `In a line from move ${moveNumber(view.turn)} for ${turn.side}` : `Move ${moveNumber(view.turn)}. ${turn.state}`;
  const moves = view.choice ? stepsOf(view.choice).slice(0, view.steps).map((step) => step.slice(0, 2)) : [];
  byId("position").value = moves.length ? `"${turn.position}" --moves "${moves.join(" ")}"` : turn.position;
}

function drawComment() {
  const turn = turns[view.turn];
  const paragraph = (...parts) => make("p", {}, ...parts);
  const button = (text, onclick, className = "") => make("button", { onclick, className }, text);
  const parts = [];
  if (view.choice) {
    const kind = isExact(view.choice) ? "Every move of this line keeps that result." : "This line is only a guess.";
    parts.push(paragraph(make("b", {}, `If ${turn.side} plays ${view.choice.move}: ${describe(view.choice)}. `), kind));
    parts.push(paragraph(...stepsOf(view.choice).map((step, index) =>
      button(step.slice(0, 2), () => show(view.turn, view.choice, index + 1), index + 1 === view.steps ? "current" : ""))));
    parts.push(button("Back to the game", () => show(view.turn)));
  } else {
    const expected = `X is expected to score ${percent(scoreOfX(turn))}%.`;
    const heading = turn.result === "unknown" ? "Not proved." : `Proved: ${turn.words}.`;
    parts.push(paragraph(make("b", {}, heading), isExact(turn) ? "" : ` ${expected}`));
    const played = turn.moves.find((choice) => choice.move === turn.played);
    if (turn.criticism) {
      parts.push(paragraph(...prose(`${turn.criticism[0]} ${turn.criticism[1]}`)));
      parts.push(button("Show how it is punished", () => show(view.turn, played, 1)));
      parts.push(button(`Show ${turn.moves[0].move}`, () => show(view.turn, turn.moves[0], 1)));
    } else if (played) {
      parts.push(paragraph(`${turn.side} played `, make("code", {}, played.move), `: ${describe(played)}.`));
    }
  }
  byId("comment").dataset.verdict = view.choice ? "ok" : turn.verdict;
  byId("comment").replaceChildren(...parts);
}

function drawLists() {
  const list = byId("game");
  [...list.children].forEach((entry, index) => entry.classList.toggle("current", index === view.turn));
  const current = list.children[Math.min(view.turn, list.children.length - 1)];
  list.scrollTop = current.offsetTop - list.clientHeight / 2;
  const turn = turns[view.turn];
  byId("choices").replaceChildren(...turn.moves.map((choice) => make(
    "button",
    { onclick: () => show(view.turn, choice, 1), className: choice === view.choice ? "current" : "" },
    badge(choice), make("b", {}, choice.move), make("small", {}, describe(choice) + (choice.move === turn.played ? ", played" : "")),
  )));
}

const GRAPH = { left: 46, right: 8, top: 8, bottom: 20 };
const plotWidth = () => byId("graph").clientWidth - GRAPH.left - GRAPH.right;

function drawGraph() {
  const graph = byId("graph");
  const height = graph.clientHeight - GRAPH.top - GRAPH.bottom;
  const x = (index) => GRAPH.left + (plotWidth() * index) / (turns.length - 1);
  const y = (score) => GRAPH.top + height * (1 - score);
  graph.replaceChildren();
  const add = (tag, attributes, text = "") => {
    const shape = document.createElementNS(graph.namespaceURI, tag);
    for (const [name, value] of Object.entries(attributes)) shape.setAttribute(name, value);
    shape.textContent = text;
    graph.append(shape);
  };
  const [end, foot] = [x(turns.length - 1), graph.clientHeight - 4];
  const band = (index) => `M${x(Math.max(0, index - 0.5))} 0H${Math.min(end, x(index + 0.5))}v${y(0) + 4}H${x(Math.max(0, index - 0.5))}z`;
  add("path", { class: "shade", d: turns.map((turn, index) => (isExact(turn) ? band(index) : "")).join("") });
  if (game.firstProved < turns.length) {
    add("text", { x: end, y: foot, "text-anchor": "end" }, `proved from move ${moveNumber(game.firstProved)}`);
  }
  if (game.firstProved > 0) add("text", { x: x(0), y: foot }, "unshaded: estimated");
  for (const [score, name] of [[1, "X wins"], [0.5, "draw"], [0, "O wins"]]) {
    add("line", { class: "axis", x1: x(0), x2: end, y1: y(score), y2: y(score) });
    add("text", { x: 0, y: y(score) + 4 }, name);
  }
  add("line", { class: "now", x1: x(view.turn), x2: x(view.turn), y1: 0, y2: y(0) + 4 });
  turns.slice(0, -1).forEach((turn, index) => {
    const [y1, y2] = [turn, turns[index + 1]].map((end) => y(scoreOfX(end)));
    const kind = isExact(turn) && isExact(turns[index + 1]) ? "score" : "score unproved";
    add("line", { class: kind, x1: x(index), x2: x(index + 1), y1, y2 });
  });
  turns.forEach((turn, index) => {
    if (turn.verdict !== "ok") add("circle", { class: turn.verdict, cx: x(index), cy: y(scoreOfX(turn)), r: 4.5 });
  });
}

function pointAtGraph(event) {
  const across = (event.clientX - byId("graph").getBoundingClientRect().left - GRAPH.left) / plotWidth();
  if (event.buttons === 1) show(Math.round(across * (turns.length - 1)));
}

async function copy() {
  const field = byId("position");
  try {
    await navigator.clipboard.writeText(field.value);
    byId("copy").textContent = "Copied";
  } catch {
    // Some browsers keep the clipboard from pages that are opened as files.
    field.select();
    byId("copy").textContent = document.execCommand("copy") ? "Copied" : "Selected";
  }
}

const actions = {
  first: () => show(0),
  back: () => step(-1),
  next: () => step(1),
  last: () => show(turns.length - 1),
  mistake: nextMistake,
  copy,
};
const keys = {
  arrowleft: actions.back, arrowright: actions.next, home: actions.first, end: actions.last,
  m: nextMistake, c: copy, escape: () => show(view.turn), v: () => document.body.classList.toggle("plain"),
};
for (const [id, action] of Object.entries(actions)) byId(id).onclick = action;
addEventListener("keydown", (event) => {
  const action = keys[event.key.toLowerCase()];
  if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  action();
});
const followAddress = () => show((parseInt(location.hash.slice(1), 10) || 0) - game.firstPly);
addEventListener("hashchange", followAddress);
addEventListener("resize", drawGraph);
byId("graph").onpointerdown = byId("graph").onpointermove = pointAtGraph;
byId("position").onfocus = () => byId("position").select();
byId("mistake").disabled = turns.every((turn) => turn.verdict === "ok");
byId("summary").append(...prose(game.summary.join(" ")));
byId("game").append(...turns.slice(0, -1).map((turn, index) => make(
  "button",
  { onclick: () => show(index), title: turn.verdict },
  make("small", {}, `${moveNumber(index)}.`), make("b", { className: turn.side }, turn.side),
  make("span", { className: turn.verdict }, turn.played + MARKS[turn.verdict]),
)));
followAddress();
