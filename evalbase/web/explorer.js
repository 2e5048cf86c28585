"use strict";
// A searchable list that builds only the rows in view, and a row's body only when it is opened.
// Text enters the page as text nodes alone; the page's policy refuses every other way.

const DATA = JSON.parse(document.getElementById("data").textContent);
const PAGE_SIZE = 25;

const byId = (id) => document.getElementById(id);
const say = (english, chinese) => (document.documentElement.lang === "en" ? english : chinese);

// `shape` is a tag and its classes, as in "span.badge.good". Children that are empty or false are left out.
function element(shape, ...children) {
  const [tag, ...classes] = shape.split(".");
  const node = document.createElement(tag);
  node.classList.add(...classes);
  for (const child of children.flat(Infinity)) if (child) node.append(child);
  return node;
}

// Pairs of a name and a value; those without a value are left out.
function facts(pairs) {
  const given = pairs.filter(([, value]) => value);
  return element("dl", given.map(([name, value]) => [element("dt", name), element("dd", value)]));
}

function folded(title, ...content) {
  return element("details.fold", element("summary", title), content);
}

// Full-width letters and digits, as Chinese input methods type them, match the usual ones.
const searchable = (text) => text.normalize("NFKC").toLowerCase();

// A facet has a `name`, a `label`, `of(item)` for the item's values, and perhaps `word(value)`.
function facetMenu(facet, items) {
  const counts = new Map();
  for (const item of items) {
    for (const value of facet.of(item)) counts.set(value, (counts.get(value) ?? 0) + 1);
  }
  const values = [...counts.keys()].sort(new Intl.Collator("en", { numeric: true }).compare);
  const word = facet.word ?? String;
  const menu = element("select", new Option(say("All", "全部"), ""));
  for (const value of values) menu.append(new Option(`${word(value)} (${counts.get(value)})`, value));
  menu.name = facet.name;
  const label = element("label", element("span", facet.label), menu);
  label.hidden = values.every((value) => counts.get(value) === items.length);
  byId("filters").append(label);
  return { facet, menu, values };
}

// `view` gives an item's `name`, its `texts` for search, its `summary` line and its `body`.
function explore(items, facets, view) {
  const menus = facets.map((facet) => facetMenu(facet, items));
  const [search, list] = [byId("search"), byId("items")];
  const haystacks = new Map();
  let matches = [];

  function haystack(item) {
    if (!haystacks.has(item)) haystacks.set(item, searchable(view.texts(item).join("\n")));
    return haystacks.get(item);
  }

  function row(item) {
    const node = element("details.item", element("summary", view.summary(item)));
    node.addEventListener("toggle", () => node.append(element("div.body", view.body(item))), { once: true });
    return node;
  }

  function showMore() {
    const rows = matches.slice(list.childElementCount, list.childElementCount + PAGE_SIZE).map(row);
    list.append(...rows);
    byId("more").hidden = list.childElementCount >= matches.length;
    return rows[0];
  }

  function refresh() {
    const query = searchable(search.value).trim();
    const words = query.split(/\s+/).filter(Boolean);
    const chosen = menus.filter(({ menu }) => menu.selectedIndex > 0);
    matches = items.filter(
      (item) =>
        chosen.every(({ facet, menu, values }) => facet.of(item).includes(values[menu.selectedIndex - 1])) &&
        words.every((word) => haystack(item).includes(word)),
    );
    // A search for "c1" finds "c10" too, but after it.
    const isNamed = (item) => searchable(view.name(item)) === query;
    if (query) matches = [...matches.filter(isNamed), ...matches.filter((item) => !isNamed(item))];
    const [found, total] = [matches, items].map(({ length }) => length.toLocaleString("en"));
    byId("count").textContent = say(`${found} of ${total}`, `共 ${total} 条，符合条件 ${found} 条`);
    byId("clear").hidden = !query && !chosen.length;
    list.replaceChildren();
    showMore();
  }

  function narrowTo(wanted) {
    search.value = wanted.search ?? "";
    for (const { facet, menu, values } of menus) menu.selectedIndex = values.indexOf(wanted[facet.name]) + 1;
    refresh();
  }

  byId("filters").addEventListener("input", refresh);
  byId("more").addEventListener("click", () => showMore().firstChild.focus());
  byId("clear").addEventListener("click", () => {
    narrowTo({});
    search.focus();
  });
  document.addEventListener("click", (event) => {
    const link = event.target.closest("[data-show]");
    if (!link) return;
    narrowTo(JSON.parse(link.dataset.show));
    const first = list.firstChild;
    if (!first) return;
    first.open = true;
    // Following the link moves the focus, so this waits for that.
    setTimeout(() => first.firstChild.focus({ preventScroll: true }));
  });
  document.addEventListener("keydown", (event) => {
    if (event.key !== "/" || event.target.matches("input, select")) return;
    event.preventDefault();
    search.focus();
  });
  refresh();
}
