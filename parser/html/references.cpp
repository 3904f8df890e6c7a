#include "parser/html/references.hpp"

#include <unicode/utf8.h>

#include <charconv>
#include <unordered_map>

#include "core/ascii.hpp"

namespace weft::html {
namespace {

constexpr char named_references[] =
#include "parser/html/named_references.inc"
    ;

constexpr size_t longest_name = 31;
constexpr size_t longest_name_without_semicolon = 6;

struct NamedReference {
  uint32_t first = 0;
  uint32_t second = 0;  // Zero if the reference stands for one code point.
  bool needs_semicolon = true;
};

std::unordered_map<std::string_view, NamedReference> index_names() {
  std::unordered_map<std::string_view, NamedReference> index;
  for (std::string_view rest(named_references, sizeof named_references - 1); !rest.empty();) {
    const std::string_view entry = ascii::take_field(rest, ' ');
    const size_t name_end = entry.find_first_of(";?");
    NamedReference& reference = index[entry.substr(0, name_end)];
    reference.needs_semicolon = entry[name_end] == ';';
    const char* const end = entry.data() + entry.size();
    const char* const comma = std::from_chars(&entry[name_end + 1], end, reference.first, 16).ptr;
    if (comma != end) std::from_chars(comma + 1, end, reference.second, 16);
  }
  return index;
}

const NamedReference* find_name(std::string_view name) {
  static const auto index = index_names();
  const auto found = index.find(name);
  return found == index.end() ? nullptr : &found->second;
}

void append_code_point(uint32_t code_point, Buffer& out) {
  char* const bytes = out.prepare(U8_MAX_LENGTH);
  size_t size = 0;
  U8_APPEND_UNSAFE(bytes, size, code_point);
  out.commit(size);
}

// Corrects a reference's number as the HTML Standard's "numeric character reference end state" does. For
// example, C1 controls are read as windows-1252.
uint32_t corrected(uint32_t number) {
  constexpr std::u16string_view c1 = u"€\x81‚ƒ„…†‡ˆ‰Š‹Œ\x8DŽ\x8F\x90‘’“”•–—˜™š›œ\x9DžŸ";
  if (number == 0 || number > 0x10FFFF || U_IS_SURROGATE(number)) return 0xFFFD;
  return number >= 0x80 && number < 0xA0 ? c1[number - 0x80] : number;
}

// These two return 0 if `text` starts no reference.
size_t append_numeric(std::string_view text, Buffer& out) {
  const bool hex = text.size() > 2 && ascii::to_lower(text[2]) == 'x';
  const int base = hex ? 16 : 10;
  const size_t digits_at = hex ? 3 : 2;
  uint32_t number = 0;
  size_t at = digits_at;
  for (; at < text.size(); ++at) {
    const int digit = ascii::hex_value(text[at]);
    if (digit < 0 || digit >= base) break;
    number = std::min<uint32_t>(number * base + digit, 0x110000);
  }
  if (at == digits_at) return 0;
  append_code_point(corrected(number), out);
  return text.substr(at).starts_with(';') ? at + 1 : at;
}

size_t append_named(std::string_view text, bool in_attribute, Buffer& out) {
  size_t size = 0;
  while (size < longest_name && size + 1 < text.size() && ascii::is_alnum(text[size + 1])) ++size;
  const char after = size + 1 < text.size() ? text[size + 1] : ' ';
  if (const NamedReference* reference = after == ';' ? find_name(text.substr(1, size)) : nullptr) {
    append_code_point(reference->first, out);
    if (reference->second != 0) append_code_point(reference->second, out);
    return size + 2;
  }
  // In an attribute, "&copy=1" and "&copyright" are parts of a query.
  if (in_attribute && after == '=') return 0;
  const size_t shortest = in_attribute ? std::max<size_t>(size, 2) : 2;
  for (size = std::min(size, longest_name_without_semicolon); size >= shortest; --size) {
    const NamedReference* reference = find_name(text.substr(1, size));
    if (reference == nullptr || reference->needs_semicolon) continue;
    append_code_point(reference->first, out);
    return size + 1;
  }
  return 0;
}

// A fast path for the few references that make up nearly all of those in real pages.
size_t append_common(std::string_view text, Buffer& out) {
  const auto as = [&](std::string_view reference, char character) {
    out.push_back(character);
    return reference.size();
  };
  if (text.starts_with("&lt;")) return as("&lt;", '<');
  if (text.starts_with("&gt;")) return as("&gt;", '>');
  if (text.starts_with("&amp;")) return as("&amp;", '&');
  if (text.starts_with("&quot;")) return as("&quot;", '"');
  return 0;
}

}  // namespace

size_t append_reference(std::string_view text, bool in_attribute, Buffer& out) {
  size_t size = append_common(text, out);
  if (size == 0)
    size = text.starts_with("&#") ? append_numeric(text, out) : append_named(text, in_attribute, out);
  if (size != 0) return size;
  out.push_back('&');
  return 1;
}

}  // namespace weft::html
