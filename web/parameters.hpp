#pragma once

#include <string>
#include <vector>

namespace weft::web {

// A stretch of a list.
struct Window {
  size_t offset = 0;
  size_t limit = 0;
  bool holds(size_t index) const { return index >= offset && index - offset < limit; }
};

// The parameters in the query of a request. Values are valid UTF-8, and an empty one counts as missing.
class Parameters {
 public:
  explicit Parameters(std::string_view query);

  std::vector<std::string> all(std::string_view name) const;
  // The first value, or empty text.
  std::string text(std::string_view name) const;
  // Throws UsageError unless the value is a whole number, and no greater than `most`.
  size_t number(std::string_view name, size_t otherwise, size_t most = SIZE_MAX) const;
  Window window() const { return {number("offset", 0), number("limit", 50, 1000)}; }

 private:
  std::vector<std::pair<std::string, std::string>> pairs_;
};

}  // namespace weft::web
