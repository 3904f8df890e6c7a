#pragma once

#include <functional>

#include "core/seed_list.hpp"
#include "core/settings.hpp"

namespace weft {

struct ConfigSources {
  std::filesystem::path file;          // Empty for none.
  std::vector<std::string> overrides;  // KEY=VALUE, applied in order over the file.
  // Flags such as --delay, each with the KEY=VALUE that it stands for.
  std::vector<std::pair<std::string, std::string>> flags;
  std::vector<std::string> defaults;  // KEY=VALUE, for the keys that none of the above sets.
};

struct Config {
  Settings settings;
  SeedList seeds;  // From `seeds` and `seeds_file`.
  // TOML that loads to the same settings from any directory: what `resume` reads. It leaves out the seeds
  // and `output`, and a secret that came from the environment stays a reference to it. A secret that the user
  // typed in full appears in full, so only the crawl's owner may read this text.
  std::string stored;
};

// Receives a warning about input that is ignored, such as a bad line in a seed list.
using Warn = std::function<void(const std::string&)>;

// Throws UsageError, naming the file, line and key.
Config load_config(const ConfigSources& sources, const Warn& warn);

// The config's seeds, followed by those of its folders: each one's home page, and the list of its files.
SeedList all_seeds(const Config& config);

// Reads a seed as a user types it: a URL or a bare domain.
std::optional<Seed> parse_seed(std::string_view text);

// Like parse_seed(), but throws UsageError for a bad seed, and warns if it drops a user name or password.
Seed require_seed(std::string_view text, const Warn& warn);

// Adds a list of seeds, or standard input for "-", to `seeds`. Throws UsageError if it can't be read.
void load_seeds(const std::filesystem::path& file, const Warn& warn, SeedList& seeds);

// "250ms", "1.5s", "2h", "7d"; a bare number is seconds.
std::optional<Duration> parse_duration(std::string_view text);

}  // namespace weft
