#include "engine/config/config.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "core/ascii.hpp"
#include "core/folders.hpp"
#include "core/special_urls.hpp"
#include "engine/config/keys.hpp"

namespace weft {
namespace {

using config::Key;
using config::Value;

// The value in force for each key that was set. Only those are read, so a file's value that --set
// replaces, such as the name of a file that has since moved, does no harm.
class Assignments {
 public:
  explicit Assignments(const std::vector<Key>& keys) : keys_(keys) {}

  void assign(Value value) {
    const std::string name = ascii::lowered(value.key);
    const auto key = std::find_if(keys_.begin(), keys_.end(), [&](const Key& k) { return k.name == name; });
    if (key == keys_.end()) return assign_table(name, std::move(value));
    const Value* earlier = find(name);
    if (earlier != nullptr && value.line != 0)
      value.refuse(fmt::format("is also set on line {}", earlier->line));
    // The first `--set list=item` replaces the list, and further ones add to it. A flag such as --exclude
    // always adds, so that it never lets in what the file kept out.
    const bool is_item =
        key->is_list && value.line == 0 && value.kind == Value::Kind::scalar && !value.scalar.empty();
    if (!is_item) {
      growing_.erase(name);
      values_[name] = std::move(value);
      return;
    }
    if (growing_.insert(name).second) {
      Value list{.kind = Value::Kind::list, .key = name, .source = value.source};
      if (earlier != nullptr && !value.source->takes_any_key) {
        for (const Value* item : earlier->list()) list.items.push_back(*item);
      }
      values_[name] = std::move(list);
    }
    std::vector<Value>& items = values_[name].items;
    if (std::ranges::count(items, value.scalar, &Value::scalar) == 0) items.push_back(std::move(value));
  }

  const Value* find(const std::string& name) const {
    const auto found = values_.find(name);
    return found == values_.end() ? nullptr : &found->second;
  }

 private:
  void assign_table(const std::string& name, Value value) {
    const bool known = name.empty() || std::any_of(keys_.begin(), keys_.end(), [&](const Key& key) {
                         return key.name.starts_with(name + ".");
                       });
    if (known && value.kind != Value::Kind::table)
      value.refuse(
          fmt::format("is a table of settings: write [{0}] in a file, or --set {0}.KEY=VALUE", name));
    if (!known &&
        (value.kind != Value::Kind::table || value.items.empty() || name.find('.') != std::string::npos))
      config::refuse_unknown_key(value);
    for (Value& member : value.items) assign(std::move(member));
  }

  const std::vector<Key>& keys_;
  std::map<std::string, Value> values_;
  std::set<std::string> growing_;
};

void check_cluster(const ClusterSettings& cluster, const Assignments& given) {
  if (cluster.shard >= cluster.shards)
    given.find("cluster.shard")
        ->refuse(fmt::format("counts from 0, and must be below cluster.shards, which is {}", cluster.shards));
  if (cluster.shards > 1 && cluster.url.empty())
    given.find("cluster.shards")->refuse("needs cluster.url, the Redis server that the shards share");
}

std::string stored_form(const std::vector<Key>& keys, const Assignments& given) {
  std::string toml;
  std::string_view table;
  for (const Key& key : keys) {
    std::string text;
    if (key.storage == Key::Storage::as_read) text = key.write();
    if (const Value* typed = given.find(key.name); typed != nullptr && key.storage == Key::Storage::as_typed)
      text = to_toml(*typed);
    if (text.empty()) continue;
    std::string_view leaf = key.name;
    if (leaf.find('.') != std::string_view::npos) {
      const std::string_view own = ascii::take_field(leaf, '.');
      if (std::exchange(table, own) != own) toml += fmt::format("{}[{}]\n", toml.empty() ? "" : "\n", table);
    }
    toml += fmt::format("{} = {}\n", leaf, text);
  }
  return toml;
}

}  // namespace

Config load_config(const ConfigSources& sources, const Warn& warn) {
  config::Draft draft{.warn = warn};
  const std::vector<Key> keys = bind_keys(draft);
  Assignments given(keys);
  if (!sources.file.empty()) given.assign(config::read_toml_file(sources.file));
  for (const std::string& assignment : sources.overrides) given.assign(config::read_override(assignment));
  for (const auto& [flag, assignment] : sources.flags) given.assign(config::read_flag(flag, assignment));
  for (const std::string& assignment : sources.defaults) {
    if (Value value = config::read_override(assignment); given.find(value.key) == nullptr)
      given.assign(std::move(value));
  }
  for (const Key& key : keys) {
    if (const Value* value = given.find(key.name)) key.read(*value);
  }
  check_cluster(draft.settings.cluster, given);
  std::string stored = stored_form(keys, given);

  std::vector<std::string>& block = draft.settings.scope.block;
  block.insert(block.end(), draft.listed_domains.begin(), draft.listed_domains.end());
  std::sort(block.begin(), block.end());
  block.erase(std::unique(block.begin(), block.end()), block.end());
  draft.settings.output = std::filesystem::absolute(draft.settings.output);
  return {std::move(draft.settings), std::move(draft.seeds), std::move(stored)};
}

SeedList all_seeds(const Config& config) {
  SeedList seeds = config.seeds;
  for (const Folder& folder : name_folders(config.settings.folders)) {
    if (!index_file_in(folder.path).empty()) seeds.push_back({folder.url("/")});
    seeds.push_back({folder.url(folder_list_path)});
  }
  return seeds;
}

}  // namespace weft
