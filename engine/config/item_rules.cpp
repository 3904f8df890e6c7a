#include "engine/config/item_rules.hpp"

#include <fmt/format.h>

#include <map>

#include "core/ascii.hpp"
#include "core/spelling.hpp"
#include "core/text.hpp"
#include "core/utf8.hpp"
#include "engine/config/key_kinds.hpp"
#include "parser/select/selector.hpp"

namespace weft::config {
namespace {

constexpr size_t max_name_characters = 64;
constexpr size_t max_field_names = 1000;  // A table in SQLite can have 2,000 columns.

// The names of the fields of all rules so far, by their form in lower case.
using FieldNames = std::map<std::string, std::string>;

using SelectorReader = selectors::SelectorList (*)(std::string_view);

void check_selector(const Value& value, std::string_view selector, SelectorReader parse) {
  constexpr size_t longest_quote_bytes = 200;
  try {
    parse(selector);
  } catch (const selectors::SelectorError& error) {
    value.refuse(fmt::format(
        "bad selector '{}{}' at position {}: {}", printable(utf8_prefix(selector, longest_quote_bytes)),
        selector.size() > longest_quote_bytes ? "…" : "", error.position(), error.what()));
  }
}

void check_item_name(const Value& value, std::string_view name) {
  if (name.empty() || ascii::trim(name) != name || count_code_points(name) > max_name_characters ||
      name.find(',') != npos || printable(name) != name) {
    value.refuse(fmt::format("a name has 1 to {} characters, with no comma, control character or outer space",
                             max_name_characters));
  }
}

// Fields become columns, and SQLite ignores the letter case of a column's name.
void add_field_name(const Value& field, const std::string& name, FieldNames& names) {
  check_item_name(field, name);
  const std::string column = ascii::lowered(name);
  if (column == "page" || column == "item")
    field.refuse("every item already has the fields `page` and `item`; give this one another name");
  const std::string& earlier = names.try_emplace(column, name).first->second;
  if (earlier != name)
    field.refuse(fmt::format("differs from the field `{}` only in letter case; rename one of them", earlier));
  if (names.size() > max_field_names)
    field.refuse(fmt::format("the rules may have at most {} different fields", with_commas(max_field_names)));
}

// Several selectors in a list mean the same as one selector with commas.
std::string read_field_selector(const Value& field) {
  if (field.kind == Value::Kind::table || field.list().empty())
    field.refuse(R"(takes a selector, as in "h1", or a selector in a list, as in ["a.tag"])");
  std::string joined;
  for (const Value* selector : field.list()) {
    check_selector(*selector, selector->text(), selectors::parse_field_selector);
    joined += (joined.empty() ? "" : ", ") + selector->text();
  }
  check_selector(field, joined, selectors::parse_field_selector);
  return joined;
}

std::vector<ItemFieldSettings> read_fields(const Value& table, FieldNames& names) {
  if (table.kind != Value::Kind::table) table.refuse(R"(takes a table, as in { title = "h1" })");
  std::vector<ItemFieldSettings> fields;
  for (const Value& field : table.items) {
    const std::string name = field.key.substr(table.key.size() + 1);
    add_field_name(field, name, names);
    fields.push_back({name, read_field_selector(field), field.kind == Value::Kind::list});
  }
  return fields;
}

std::string read_rule_name(const Value& value, const std::vector<ItemSettings>& earlier) {
  check_item_name(value, value.text());
  for (const ItemSettings& rule : earlier) {
    if (ascii::iequals(rule.name, value.scalar))
      value.refuse(fmt::format("an earlier rule is also named '{}'", rule.name));
  }
  return value.scalar;
}

[[noreturn]] void refuse_rule_key(const Value& member, const std::string& key) {
  if (const auto nearest = nearest_word(key, {"name", "urls", "each", "fields"}))
    member.refuse(fmt::format("no such setting; did you mean items.{}?", *nearest));
  // A setting that was written below the rule has become a part of it.
  for (const std::string& name : key_names()) {
    if (name == key || name.ends_with("." + key)) refuse_unknown_key(member);
  }
  member.refuse(
      R"(no such setting; a rule has name, urls, each and fields, as in fields = { title = "h1" })");
}

ItemSettings read_rule(const Value& table, const std::vector<ItemSettings>& earlier, FieldNames& names) {
  if (table.kind != Value::Kind::table) table.refuse("is written as [[items]] tables");
  ItemSettings rule;
  for (const Value& member : table.items) {
    const std::string key = ascii::lowered(member.key.substr(table.key.size() + 1));
    if (key == "name") {
      rule.name = read_rule_name(member, earlier);
    } else if (key == "urls") {
      for (const Value* pattern : member.list()) rule.urls.push_back(read_pattern(*pattern));
    } else if (key == "each") {
      rule.each = member.text();
      check_selector(member, rule.each, selectors::parse_selector);
    } else if (key == "fields") {
      rule.fields = read_fields(member, names);
    } else {
      refuse_rule_key(member, key);
    }
  }
  if (rule.name.empty()) table.refuse(R"(needs a name, as in name = "products")");
  if (rule.fields.empty()) table.refuse(R"(needs fields, as in fields = { title = "h1" })");
  return rule;
}

std::string write_rule(const ItemSettings& rule) {
  std::vector<std::string> urls;
  std::vector<std::string> fields;
  urls.reserve(rule.urls.size());
  fields.reserve(rule.fields.size());
  for (const std::string& pattern : rule.urls) urls.push_back(to_toml(pattern));
  for (const ItemFieldSettings& field : rule.fields) {
    const std::string selector = to_toml(field.selector);
    fields.push_back(to_toml(field.name) + " = " + (field.is_list ? "[" + selector + "]" : selector));
  }
  return fmt::format("{{name = {}, urls = [{}], {}fields = {{{}}}}}", to_toml(rule.name),
                     fmt::join(urls, ", "), rule.each.empty() ? "" : "each = " + to_toml(rule.each) + ", ",
                     fmt::join(fields, ", "));
}

}  // namespace

std::string read_selector(const Value& value) {
  if (!value.text().empty()) check_selector(value, value.text(), selectors::parse_selector);
  return value.scalar;
}

Key items_key(std::vector<ItemSettings>& rules) {
  const auto read = [&rules](const Value& value) {
    FieldNames names;
    for (const Value* table : value.list()) rules.push_back(read_rule(*table, rules, names));
  };
  const auto write = [&rules] {
    std::string lines;
    for (const ItemSettings& rule : rules) lines += "  " + write_rule(rule) + ",\n";
    return rules.empty() ? "" : "[\n" + lines + "]";
  };
  return {"items", read, write};
}

}  // namespace weft::config
