#include "parser/javascript.hpp"

#include <gtest/gtest.h>

#include <random>

#include "parser/import_map.hpp"

namespace weft {
namespace {

using Texts = std::vector<std::string>;

TEST(JavaScript, FindsImportsAndNothingElse) {
  const std::vector<std::pair<std::string, Texts>> cases = {
      {R"js(import"a";import b,{c as d}from'b';export*from/**/"c";import e from "d" with{type:"css"})js",
       {"a", "b", "c", "d"}},
      {R"js(import("a");import(`b`,{});[...import("c")];import("no"+x);import(`no${x}`);x.import("no"))js",
       {"a", "b", "c"}},
      {"// import 'no'\n/* import 'no' */ x = \"import 'no'\"; Array.from('no'); from`no`; import 'a'",
       {"a"}},
      {R"js(x=`import "no" ${ {a:import("a")}.a + `${1}"` } import "no"`;import "b")js", {"a", "b"}},
      {R"js(x=/["/]import "no"/g;y=a/2;import"a";z=b++/2;import"b";return/'/.test(c);import"c";f(1)/2;import"d")js",
       {"a", "b", "c", "d"}},
      {"x = 'not closed\nimport '.\\/a'; import '\\u0041'", {"./a"}},
  };
  for (const auto& [script, imports] : cases) {
    ScriptReferences found = script_references(script);
    found.imports.insert(found.imports.begin(), found.lazy_imports.begin(), found.lazy_imports.end());
    EXPECT_EQ(found.imports, imports) << script;
  }
}

TEST(JavaScript, FindsTheFilesBesideAModule) {
  EXPECT_EQ(script_references(R"js(new Worker(new URL("w.js", import.meta.url)); new URL("no", base);
      new URL(".", import.meta.url); new URL("../", import.meta.url))js")
                .assets,
            Texts{"w.js"});
  EXPECT_EQ(script_references("self.importScripts('a.js', 'b.js', at + 'no'); f('no')").assets,
            (Texts{"a.js", "b.js"}));
  const std::string list = R"js(m.f = ["assets/a.js", "assets/a.css", "../b.css"]; x.endsWith(".css"))js";
  EXPECT_EQ(script_references("const __vite__mapDeps = " + list).assets, (Texts{"a.css", "../b.css"}));
  EXPECT_EQ(script_references(list).assets, Texts());
}

TEST(JavaScript, AnyStatementsMayStandBetweenImports) {
  const Texts statements = {"a=b/c/d;",  "s='\\'`';", "t=`\\`${`}`}\"`;", "r=/[/'\"]\\//;",
                            "// it's\n", "/* ` */",   "if(a){b}",         "o={from:'x'};"};
  std::mt19937 random(17);
  for (int round = 0; round < 300; ++round) {
    std::string script;
    Texts imports;
    for (int n = 0; n < 30; ++n) {
      script += random() % 4 == 0 ? "import'" + imports.emplace_back(std::to_string(n)) + "';"
                                  : statements[random() % statements.size()];
    }
    ASSERT_EQ(script_references(script).imports, imports) << script;
    const Texts cut = script_references(script.substr(0, random() % script.size())).imports;
    ASSERT_TRUE(std::equal(cut.begin(), cut.end(), imports.begin())) << script;
  }
}

TEST(ImportMap, ResolvesAsABrowserDoesAlsoAfterItHasTravelled) {
  const Url page = Url::parse("http://a.test/app/").value();
  const Url module = Url::parse("http://a.test/js/main.js").value();
  ImportMap map;
  for (const char* junk : {"", "[1]", R"({"imports": 1, "scopes": {"/": null}})"}) map.add(junk, page);
  map.add(
      R"({"imports": {"a b": "./a.js", "lib/": "https://b.test/v1/", "lib/x/": "/x/", "/js/old.js": "/new.js",
                          "bad/": "/file", "bare": "bare.js"}, "scopes": {"/js/": {"lib/s/": "/s/"}, "/other/": {"a b": "/scoped.js"}}})",
      page);
  EXPECT_EQ(map.modules(),
            (Texts{"http://a.test/app/a.js", "http://a.test/new.js", "http://a.test/scoped.js"}));
  const std::vector<std::pair<std::string, std::string>> cases = {{"a b", "http://a.test/app/a.js"},
                                                                  {"lib/m/n.js", "https://b.test/v1/m/n.js"},
                                                                  {"lib/x/n.js", "http://a.test/x/n.js"},
                                                                  {"./old.js", "http://a.test/new.js"},
                                                                  {"../up.js", "http://a.test/up.js"},
                                                                  {"lib/s/n.js", "http://a.test/s/n.js"},
                                                                  {"menu.js", ""},
                                                                  {"bad/x", ""},
                                                                  {"bare", ""},
                                                                  {"node:fs", ""}};
  for (const ImportMap& used : {map, ImportMap(map.encode())}) {
    for (const auto& [specifier, url] : cases) {
      const auto resolved = used.resolve(specifier, module);
      EXPECT_EQ(resolved ? resolved->str() : "", url) << specifier;
    }
  }
}

}  // namespace
}  // namespace weft
