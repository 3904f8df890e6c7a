#include "parser/import_map.hpp"

#include <boost/json/parse.hpp>

#include "core/ascii.hpp"

namespace weft {
namespace {

constexpr size_t most_encoded_map_bytes = 16 << 10;
// Short addresses under a long base could otherwise fill memory.
constexpr size_t most_map_bytes = 4 << 20;
// These two bound the work for one specifier.
constexpr size_t most_scopes = 32;
constexpr size_t longest_folder_bytes = 256;

// The standard's "resolve a URL-like module specifier". Unlike a link, "menu.js" is not one.
std::optional<Url> resolve_url_like(std::string_view specifier, const Url& base) {
  const bool is_relative =
      specifier.starts_with('/') || specifier.starts_with("./") || specifier.starts_with("../");
  return is_relative ? base.resolve(specifier) : Url::parse(specifier);
}

const boost::json::object& members_of(const boost::json::value* value) {
  static const boost::json::object none;
  return value != nullptr && value->is_object() ? value->get_object() : none;
}

}  // namespace

ImportMap::ImportMap(std::string_view encoded) {
  while (!encoded.empty()) {
    std::string_view line = ascii::take_field(encoded, '\n');
    const std::string scope(ascii::take_field(line, ' '));
    const std::string_view address = ascii::take_field(line, ' ');
    scopes_[scope].emplace(line, address);
  }
}

void ImportMap::add(std::string_view json, const Url& base) {
  boost::json::error_code error;
  const boost::json::value map = boost::json::parse(json, error);
  const auto add_entries = [&](const std::string& scope, const boost::json::value* entries) {
    for (const auto& entry : members_of(entries)) {
      if (entry.value().is_string()) add_entry(scope, entry.key(), entry.value().get_string(), base);
    }
  };
  add_entries("", members_of(&map).if_contains("imports"));
  for (const auto& scope : members_of(members_of(&map).if_contains("scopes"))) {
    if (scopes_.size() > most_scopes) break;
    if (const auto prefix = base.resolve(scope.key())) add_entries(prefix->str(), &scope.value());
  }
}

void ImportMap::add_entry(const std::string& scope, std::string_view specifier, std::string_view address,
                          const Url& base) {
  bytes_ += specifier.size() + address.size() + 2 * base.str().size();
  if (bytes_ > most_map_bytes || specifier.empty() || specifier.find('\n') != npos) return;
  const auto target = resolve_url_like(address, base);
  const bool is_folder = specifier.ends_with('/');
  if (!target || (is_folder && !target->str().ends_with('/'))) return;
  const auto as_url = resolve_url_like(specifier, base);
  scopes_[scope].emplace(as_url ? as_url->str() : specifier, target->str());
  if (!is_folder) modules_.push_back(target->str());
}

std::optional<Url> ImportMap::resolve(std::string_view specifier, const Url& base) const {
  auto as_url = resolve_url_like(specifier, base);
  const std::string_view name = as_url ? as_url->str() : specifier;
  // A longer scope sorts after the shorter ones that it lies in, and goes before them.
  for (auto scope = scopes_.rbegin(); scope != scopes_.rend(); ++scope) {
    const auto& [prefix, entries] = *scope;
    if (base.str() != prefix &&
        !((prefix.empty() || prefix.ends_with('/')) && base.str().starts_with(prefix)))
      continue;
    if (const auto exact = entries.find(name); exact != entries.end()) return Url::parse(exact->second);
    // The longest folder that the name lies in decides.
    for (size_t slash = name.rfind('/', longest_folder_bytes); slash != npos && slash > 0;
         slash = name.rfind('/', slash - 1)) {
      if (const auto folder = entries.find(name.substr(0, slash + 1)); folder != entries.end())
        return Url::parse(folder->second + std::string(name.substr(slash + 1)));
    }
  }
  return as_url;
}

std::string ImportMap::encode() const {
  std::string lines;
  for (const bool folders : {true, false}) {
    for (const auto& [scope, entries] : scopes_) {
      for (const auto& [specifier, address] : entries) {
        if (specifier.ends_with('/') == folders &&
            lines.size() + scope.size() + address.size() + specifier.size() < most_encoded_map_bytes)
          lines.append(scope).append(" ").append(address).append(" ").append(specifier).append("\n");
      }
    }
  }
  return lines;
}

}  // namespace weft
