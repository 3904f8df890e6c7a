#include "core/text.hpp"

#include <fmt/core.h>
#include <unicode/uchar.h>
#include <unicode/unistr.h>

#include "core/ascii.hpp"

namespace weft {
namespace {

icu::UnicodeString decode(std::string_view bytes) {
  return icu::UnicodeString::fromUTF8({bytes.data(), static_cast<int32_t>(bytes.size())});
}

}  // namespace

std::string to_valid_utf8(std::string_view bytes) {
  std::string result;
  return decode(bytes).toUTF8String(result);
}

std::string printable(std::string_view bytes) {
  icu::UnicodeString text = decode(bytes);
  for (int32_t i = 0; i < text.length(); ++i) {
    if (u_isISOControl(text[i]) || u_hasBinaryProperty(text[i], UCHAR_BIDI_CONTROL))
      text.setCharAt(i, 0xFFFD);
  }
  std::string result;
  return text.toUTF8String(result);
}

std::string with_commas(uint64_t number) {
  std::string digits = std::to_string(number);
  for (size_t end = digits.size(); end > 3; end -= 3) digits.insert(end - 3, 1, ',');
  return digits;
}

std::string counted(uint64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", with_commas(count), noun, count == 1 ? "" : "s");
}

std::string shell_quoted(std::string_view word) {
  const auto plain = [](char c) {
    return ascii::is_alnum(c) || std::string_view("_-./:=@%+,").find(c) != std::string_view::npos;
  };
  if (!word.empty() && std::all_of(word.begin(), word.end(), plain)) return std::string(word);
  std::string quoted = "'";
  for (const char c : word) quoted += c == '\'' ? std::string("'\\''") : std::string(1, c);
  return quoted + "'";
}

}  // namespace weft
