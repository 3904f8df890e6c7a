#include "web/parameters.hpp"

#include <fmt/core.h>

#include <charconv>

#include "core/error.hpp"
#include "search/text/escapes.hpp"

namespace weft::web {

Parameters::Parameters(std::string_view query) {
  while (!query.empty()) {
    std::string_view pair = ascii::take_field(query, '&');
    const std::string_view name = ascii::take_field(pair, '=');
    std::string value(pair);
    std::replace(value.begin(), value.end(), '+', ' ');
    if (!value.empty()) pairs_.emplace_back(name, search::unescaped(value));
  }
}

std::vector<std::string> Parameters::all(std::string_view name) const {
  std::vector<std::string> values;
  for (const auto& [key, value] : pairs_) {
    if (key == name) values.push_back(value);
  }
  return values;
}

std::string Parameters::text(std::string_view name) const {
  const std::vector<std::string> values = all(name);
  return values.empty() ? "" : values.front();
}

size_t Parameters::number(std::string_view name, size_t otherwise, size_t most) const {
  const std::string digits = text(name);
  if (digits.empty()) return otherwise;
  size_t value = 0;
  const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), value);
  if (error != std::errc() || end != digits.data() + digits.size())
    throw UsageError(fmt::format("{} must be a whole number", name));
  if (value > most) throw UsageError(fmt::format("{} is at most {}", name, most));
  return value;
}

}  // namespace weft::web
