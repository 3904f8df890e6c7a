#include "engine/config/value.hpp"

#include <fmt/format.h>

#include "core/error.hpp"
#include "core/text.hpp"
#include "engine/config/text_file.hpp"

namespace weft::config {
namespace {

bool is_control(char c) { return static_cast<unsigned char>(c) < 0x20 || c == 0x7F; }

}  // namespace

std::string Value::place() const {
  if (line != 0) return fmt::format("{}:{}: {}", source->name, line, key);
  return source->takes_any_key ? fmt::format("{} {}", source->name, key) : source->name;
}

void Value::refuse(std::string_view problem) const {
  throw UsageError(fmt::format("{}: {}", place(), problem));
}

const std::string& Value::text() const {
  if (kind != Kind::scalar)
    refuse(kind == Kind::list ? "takes one value, not a list" : "takes a value, not a table");
  if (is_garbled(line == 0 ? to_valid_utf8(scalar) : scalar)) refuse("holds bytes that are not UTF-8");
  return scalar;
}

const std::string& Value::single_line() const {
  if (has_control_character(text()))
    refuse("holds a line break or control character (in double quotes, a backslash starts an escape)");
  return scalar;
}

std::filesystem::path Value::path() const {
  if (single_line().empty()) return {};
  const char* home = std::getenv("HOME");
  if (scalar.starts_with("~/") && home != nullptr) return source->directory / home / scalar.substr(2);
  return source->directory / scalar;
}

std::vector<const Value*> Value::list() const {
  if (kind == Kind::scalar && scalar.empty()) return {};
  if (kind != Kind::list) return {this};
  std::vector<const Value*> all;
  all.reserve(items.size());
  for (const Value& item : items) all.push_back(&item);
  return all;
}

std::string to_toml(std::string_view text) {
  std::string quoted = "\"";
  for (const char c : text) {
    if (c == '"' || c == '\\') quoted += '\\';
    if (is_control(c)) {
      quoted += fmt::format("\\u{:04X}", int{c});
    } else {
      quoted += c;
    }
  }
  return quoted + '"';
}

std::string to_toml(const std::vector<std::string>& texts) {
  std::string lines;
  for (const std::string& text : texts) lines += "  " + to_toml(text) + ",\n";
  return texts.empty() ? "[]" : "[\n" + lines + "]";
}

std::string to_toml(const Value& value) {
  if (value.kind == Value::Kind::scalar) return to_toml(value.scalar);
  const bool table = value.kind == Value::Kind::table;
  std::vector<std::string> parts;
  parts.reserve(value.items.size());
  for (const Value& item : value.items)
    parts.push_back((table ? to_toml(item.key.substr(value.key.size() + 1)) + " = " : "") + to_toml(item));
  return fmt::format("{}{}{}", table ? '{' : '[', fmt::join(parts, ", "), table ? '}' : ']');
}

bool has_control_character(std::string_view text) {
  return std::any_of(text.begin(), text.end(), is_control);
}

}  // namespace weft::config
