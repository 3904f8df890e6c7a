#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "core/time.hpp"

// A crawl's settings once checked, with secrets filled in and paths made absolute. Each member is the key
// of the same name in docs/configuration.md; its initial value is the default.
namespace weft {

struct BlockList;

enum class ScopeMode : uint8_t { prefix, host, site, any, walk };
enum class WalkGroup : uint8_t { host, site };
enum class ParserEngine : uint8_t { fast, gumbo };

enum class RenderMode : uint8_t { never, automatic, always };

struct ScopeSettings {
  ScopeMode mode = ScopeMode::site;
  std::vector<std::string> include;
  std::vector<std::string> exclude;
  std::vector<std::string> exclude_outside;
  std::vector<std::string> block;               // Canonical domains, from `block` and a short `block_file`.
  std::shared_ptr<const BlockList> block_list;  // A long `block_file`, or null.
  bool sitemaps = true;
  bool cut_traps = true;
  bool skip_actions = true;
  bool requisites = false;
  bool check_links = false;
  WalkGroup walk_group = WalkGroup::host;
  std::optional<uint16_t> max_depth;
  std::optional<uint64_t> max_pages;
  std::optional<Duration> max_time;  // For one run of `crawl`, `resume` or `recrawl`.
  uint64_t max_pages_per_host = 100'000;
  uint64_t max_pages_per_domain = 1'000'000;
  uint64_t max_hosts_per_domain = 1'000;
};

struct PolitenessSettings {
  std::string agent = "weft";
  std::string contact;
  Duration delay = std::chrono::seconds(1);
  Duration ip_delay = std::chrono::milliseconds(100);
  uint32_t connections_per_host = 1;
  bool robots = true;
};

struct FetchSettings {
  uint32_t connections = 2000;
  Duration timeout = std::chrono::seconds(30);
  uint64_t max_body_bytes = 10 << 20;
  uint32_t retries = 3;
  Duration retry_delay = std::chrono::seconds(5);
  Duration max_outage = std::chrono::minutes(30);
  std::filesystem::path ca_file;
  std::vector<std::string> dns_servers;
  std::vector<std::string> allow_addresses;
  bool http2 = true;
  std::optional<std::string> proxy;  // Unset: the environment's. Empty: none.
  bool proxy_resolves = false;
  std::filesystem::path cookie_file;
  uint32_t threads = 0;  // Event loops; 0 takes the number from the cores available.
};

// One [[access]] table: what to send to the hosts that it names, and to no others.
struct AccessSettings {
  std::vector<std::string> hosts;  // "a.test", "*.a.test" or "a.test:8443", canonical.
  std::vector<std::pair<std::string, std::string>> headers;
  std::string user;
  std::string password;
  std::string bearer;
};

// One entry in the `fields` of an [[items]] table.
struct ItemFieldSettings {
  std::string name;
  std::string selector;  // With any ending such as "::attr(href)".
  bool is_list = false;
};

// One [[items]] table: what to take from the pages that it names.
struct ItemSettings {
  std::string name;
  std::vector<std::string> urls;  // RE2 patterns. If there are none, every page matches.
  std::string each;               // If it is empty, a page gives one item.
  std::vector<ItemFieldSettings> fields;
};

struct ParserSettings {
  ParserEngine engine = ParserEngine::fast;
  bool pdf = false;
  uint32_t threads = 0;  // 0 takes the number from the cores available.
};

struct RenderSettings {
  RenderMode mode = RenderMode::never;
  std::string browser;  // A file, or a name on PATH. If it is empty, the usual names are tried.
  Duration timeout = std::chrono::seconds(30);
  uint32_t scroll = 0;
  std::string wait_for;
  uint32_t tabs = 0;  // 0 takes the number from the cores available.

  bool is_on() const { return mode != RenderMode::never; }
};

struct StoreSettings {
  bool text = true;
  bool warc = false;
  uint64_t warc_size_bytes = 1 << 30;
};

struct ClusterSettings {
  std::string url;  // Empty on a single machine.
  std::string name = "weft";
  uint32_t shards = 1;
  uint32_t shard = 0;
  Duration lease = std::chrono::seconds(30);
};

struct Settings {
  std::filesystem::path output = "crawl";
  std::vector<std::string> folders;
  ScopeSettings scope;
  PolitenessSettings politeness;
  FetchSettings fetch;
  std::vector<AccessSettings> access;
  ParserSettings parser;
  std::vector<ItemSettings> items;
  RenderSettings render;
  StoreSettings store;
  ClusterSettings cluster;

  // This is no key. It holds the hosts that get a secret from `access` or the cookie file, each as "a.test"
  // or
  // "*.a.test", and is filled in when a crawl is opened. See has_login_at().
  std::set<std::string, std::less<>> login_hosts;

  // Whether requisites include what scripts import and other sites' frames. A crawl that only checks links
  // stops short of them: a script may name files that it never loads, and a frame's faults are not the
  // site's.
  bool wants_whole_pages() const { return scope.requisites && (store.warc || !scope.check_links); }
};

}  // namespace weft
