#include "engine/cluster/shared_settings.hpp"

#include <fmt/format.h>

#include <map>

#include "core/ascii.hpp"
#include "core/domain.hpp"
#include "core/hash.hpp"
#include "engine/config/keys.hpp"
#include "frontier/rules/extraction_rules.hpp"

namespace weft::cluster {
namespace {

constexpr int protocol_version = 1;
constexpr size_t longest_value = 200;

// The shared settings are those that decide which pages the crawl has, what is kept of them, or how it treats
// a host.
bool is_shared(std::string_view key) {
  if (key == "scope.max_time" || key == "politeness.contact") return false;
  return key.starts_with("scope.") || key.starts_with("politeness.") ||
         ascii::has_token("fetch.max_body store.text cluster.shards cluster.lease", key);
}

std::string line_of(std::string_view name, std::string value) {
  std::erase(value, '\n');
  if (value.size() > longest_value) value = fmt::format("a long list (digest {:016x})", hash64(value));
  return value.empty() ? "" : fmt::format("{}={}\n", name, value);
}

}  // namespace

uint64_t digest_of(std::span<const Seed> seeds) {
  uint64_t sum = 0;
  for (const Seed& seed : seeds) sum += hash64(seed.url);
  return sum | 1;
}

std::string shared_settings_of(const Settings& settings, uint64_t seeds_digest) {
  std::string shared_settings =
      line_of("the protocol version", std::to_string(protocol_version)) +
      line_of("the version of libpsl's Public Suffix List", std::string(suffix_list_version())) +
      line_of("the digest of the seeds", fmt::format("{:016x}", seeds_digest));
  config::Draft draft{settings};
  const auto keys = config::bind_keys(draft);
  for (const config::Key& key : keys) {
    if (is_shared(key.name)) shared_settings += line_of(key.name, key.write());
  }
  // These have no line unless they are set, as in a cluster that began before they existed.
  for (const config::Key& key : keys) {
    if (settings.render.is_on() && ascii::has_token("render.mode render.scroll render.wait_for", key.name))
      shared_settings += line_of(key.name, key.write());
  }
  if (settings.parser.pdf) shared_settings += line_of("parser.pdf", "true");
  if (const uint32_t digest = digest_of_item_rules(settings.items); digest != 0)
    shared_settings += line_of("the digest of the [[items]] rules", fmt::format("{:08x}", digest));
  return shared_settings;
}

std::string describe_differences(std::string_view ours, std::string_view clusters) {
  std::map<std::string_view, std::array<std::string_view, 2>> values;
  const auto read = [&](std::string_view shared_settings, size_t side) {
    while (!shared_settings.empty()) {
      std::string_view line = ascii::take_field(shared_settings, '\n');
      const std::string_view name = ascii::take_field(line, '=');
      values.try_emplace(name, std::array<std::string_view, 2>{"unset", "unset"}).first->second[side] = line;
    }
  };
  read(ours, 0);
  read(clusters, 1);
  std::vector<std::string> differences;
  for (const auto& [name, sides] : values) {
    if (sides[0] != sides[1])
      differences.push_back(fmt::format("{} is {} here and {} in the cluster", name, sides[0], sides[1]));
  }
  return fmt::format("{}", fmt::join(differences, "; "));
}

}  // namespace weft::cluster
