#pragma once

#include <boost/json/value.hpp>
#include <optional>
#include <string_view>

namespace weft {

// Records use empty text for a missing value, which is null in JSON.
inline boost::json::value text_or_null(std::string_view text) {
  return text.empty() ? boost::json::value() : boost::json::value(text);
}

template <typename Number>
boost::json::value number_or_null(const std::optional<Number>& number) {
  return number ? boost::json::value(*number) : boost::json::value();
}

}  // namespace weft
