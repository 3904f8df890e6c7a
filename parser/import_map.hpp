#pragma once

#include <map>
#include <string>
#include <vector>

#include "core/url.hpp"

namespace weft {

// What a page's <script type=importmap> elements make of the names that its modules import (HTML Standard
// 8.1.5).
class ImportMap {
 public:
  ImportMap() = default;
  explicit ImportMap(std::string_view encoded);

  // Takes in the text of one element, in which earlier entries win. Text that is no import map adds nothing.
  void add(std::string_view json, const Url& base);

  // The module that a specifier in the script at `base` names. A bare name that the map lacks gives nothing.
  std::optional<Url> resolve(std::string_view specifier, const Url& base) const;

  // Each module that the map has named, in any scope.
  const std::vector<std::string>& modules() const { return modules_; }

  // It travels with each script's URL, so only 16 KiB of it are kept. The entries for folders go first, since
  // modules() has what the others lead to.
  std::string encode() const;

 private:
  using Entries = std::map<std::string, std::string, std::less<>>;

  void add_entry(const std::string& scope, std::string_view specifier, std::string_view address,
                 const Url& base);

  std::map<std::string, Entries> scopes_;  // The entries that hold everywhere have the empty scope.
  std::vector<std::string> modules_;
  size_t bytes_ = 0;
};

}  // namespace weft
