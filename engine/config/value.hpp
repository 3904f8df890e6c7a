#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace weft::config {

// Where values come from.
struct Source {
  std::string name;                 // The file as the user named it, or a flag.
  std::filesystem::path directory;  // What relative paths start from.
  bool takes_any_key = false;       // True of --set. Any other flag, such as --delay, sets one fixed key.
};

// A TOML value, with the file and line or the flag that gave it. A scalar is kept as text for its key to
// read, so that a file and --set are read alike.
struct Value {
  enum class Kind : uint8_t { scalar, list, table };

  Kind kind = Kind::scalar;
  std::string key;  // In full, as in "scope.mode". A list's items have the list's key.
  std::string scalar;
  std::vector<Value> items;  // A list's or table's items, in the order written.
  std::shared_ptr<const Source> source;
  uint32_t line = 0;  // 0 outside a file.

  // Where the value was given, for a message: "site.toml:4: scope.mode".
  std::string place() const;
  // Throws UsageError. The caller decides whether the value is safe to quote in `problem`.
  [[noreturn]] void refuse(std::string_view problem) const;

  // Each of these refuses a value of another shape.
  const std::string& text() const;
  const std::string& single_line() const;
  std::filesystem::path path() const;
  // A lone value counts as a list of one.
  std::vector<const Value*> list() const;
};

// These throw UsageError, with no part of any value in the message.
Value read_toml_file(const std::filesystem::path& file);
// `assignment` is KEY=VALUE, as typed after --set.
Value read_override(std::string_view assignment);
// `assignment` is the KEY=VALUE that a flag such as --delay stands for.
Value read_flag(std::string_view flag, std::string_view assignment);

std::string to_toml(std::string_view text);
std::string to_toml(const std::vector<std::string>& texts);
std::string to_toml(const Value& value);

bool has_control_character(std::string_view text);

}  // namespace weft::config
