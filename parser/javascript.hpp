#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace weft {

// The files that a script names in a way that can be read without running it. None is resolved.
struct ScriptReferences {
  std::vector<std::string> imports;       // The specifiers in import "a" and from "a".
  std::vector<std::string> lazy_imports;  // Those in import("a"), which may never run.
  // The references in new URL("a", import.meta.url) and importScripts("a"), and the style sheets that a
  // bundle of Vite's loads with its lazy imports.
  std::vector<std::string> assets;
  // The whole strings that are the URL of a script or a style sheet, from "/" or from the scheme on.
  std::vector<std::string> mentions;
};

// Takes time in proportion to the script's size, whatever it holds.
ScriptReferences script_references(std::string_view script);

}  // namespace weft
