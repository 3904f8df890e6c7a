// A React site whose server gives one shell for every path. /articles/N shows /api/N.json, and / shows /api/0.json.

/* global React, ReactDOM */

/** @typedef {{title: string, paragraphs: string[], related: number[]}} Article */

const h = React.createElement;

/** @param {{number: string}} properties */
function Page({ number }) {
  const [article, setArticle] = React.useState(/** @type {?Article} */ (null));
  React.useEffect(() => {
    fetch(`/api/${number}.json`).then((response) => response.json()).then(setArticle);
  }, [number]);
  React.useEffect(() => {
    if (article) document.title = article.title;
  }, [article]);
  if (!article) return h("p", null, "Loading…");
  const links = article.related.map((n) => h("li", { key: n }, h("a", { href: `/articles/${n}` }, `Note ${n}`)));
  return [
    h("nav", { key: "nav" }, h("a", { href: "/" }, "Home"), h("ul", null, links)),
    h(
      "main",
      { key: "main" },
      h("h1", null, article.title),
      article.paragraphs.map((text, index) => h("p", { key: index }, text)),
    ),
  ];
}

const number = location.pathname.split("/")[2] ?? "0";
ReactDOM.createRoot(document.getElementById("root")).render(h(Page, { number }));
