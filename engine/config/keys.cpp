#include "engine/config/keys.hpp"

#include <re2/re2.h>

#include "core/address.hpp"
#include "core/ascii.hpp"
#include "engine/config/block_file.hpp"
#include "engine/config/item_rules.hpp"
#include "engine/config/key_kinds.hpp"
#include "engine/config/secrets.hpp"
#include "engine/config/seed_text.hpp"
#include "engine/config/text_file.hpp"

namespace weft::config {
namespace {

using namespace std::chrono_literals;

std::string read_header_text(const Value& value) { return std::string(ascii::trim(value.single_line())); }

std::string read_agent(const Value& value) {
  std::string agent = read_header_text(value);
  if (agent.empty() || !ascii::is_alpha(agent[0]))
    value.refuse("takes a name that begins with a letter, such as mybot");
  return agent;
}

std::string read_dns_server(const Value& value) {
  const std::string_view text = ascii::trim(value.text());
  if (const auto address = Address::parse(text)) return address->str();
  const auto server = parse_host_and_port(text);
  if (!server || !Address::parse(server->host))
    value.refuse(excerpt(text) + " is not an address such as 192.0.2.1, 127.0.0.1:5353 or [::1]:5353");
  return server->host + ":" + std::to_string(server->port != 0 ? server->port : 53);
}

std::string read_range(const Value& value) {
  const std::string_view text = ascii::trim(value.text());
  if (!AddressRange::parse(text))
    value.refuse(excerpt(text) + " is not an address or a range such as 10.0.0.0/8");
  return std::string(text);
}

std::string read_cluster_name(const Value& value) {
  if (!RE2::FullMatch(value.text(), "[A-Za-z0-9_.-]{1,64}"))
    value.refuse("takes up to 64 letters, digits and _ . -");
  return value.scalar;
}

// Whether the folder exists is only asked when a crawl runs, since its records can be read without it.
std::string read_folder(const Value& value) {
  if (value.text().empty()) value.refuse("takes the name of a folder");
  std::error_code unreadable;
  const std::filesystem::path path = weakly_canonical(absolute(value.path()), unreadable);
  if (unreadable) value.refuse(excerpt(value.scalar) + " can't be read: " + unreadable.message());
  return path.has_filename() ? path : path.parent_path();
}

// A name without a slash is looked for on PATH when the crawl starts.
std::string read_program(const Value& value) {
  return value.text().find('/') == npos ? read_header_text(value) : value.path().string();
}

void read_seeds(const Value& value, Draft& draft) {
  for (const Value* item : value.list()) {
    const SeedReading reading = read_seed(item->text());
    if (std::error_code missing;
        !reading.seed && !item->scalar.empty() && is_directory(item->path(), missing)) {
      draft.settings.folders.push_back(read_folder(*item));
      continue;
    }
    if (!reading.seed) item->refuse(excerpt(item->scalar) + " " + std::string(reading.problem));
    if (reading.had_credentials) draft.warn(item->place() + ": " + reading.remark());
    draft.seeds.push_back(*reading.seed);
  }
}

void read_seeds_file(const Value& value, Draft& draft) {
  if (value.text().empty()) return;
  load_seeds(value.scalar == "-" ? "-" : read_file_name(value), draft.warn, draft.seeds);
}

void read_output(const Value& value, Draft& draft) {
  if (value.text().empty()) value.refuse("takes the name of a directory");
  draft.settings.output = value.path();
}

Key unstored_key(std::string name, Draft& draft, void (*read)(const Value&, Draft&)) {
  const bool is_list = name == "seeds";
  return {std::move(name),
          [read, &draft](const Value& value) { read(value, draft); },
          {},
          Key::Storage::none,
          is_list};
}

template <class Field, class Result>
Key secret_key(std::string name, Field& field, Result (*read)(const Value&)) {
  return {std::move(name),
          [read, &field](const Value& value) { field = read(value); },
          {},
          Key::Storage::as_typed};
}

}  // namespace

std::vector<Key> bind_keys(Draft& draft) {
  ScopeSettings& scope = draft.settings.scope;
  PolitenessSettings& politeness = draft.settings.politeness;
  FetchSettings& fetch = draft.settings.fetch;
  ParserSettings& parser = draft.settings.parser;
  RenderSettings& render = draft.settings.render;
  StoreSettings& store = draft.settings.store;
  ClusterSettings& cluster = draft.settings.cluster;
  return {
      unstored_key("seeds", draft, read_seeds),
      unstored_key("seeds_file", draft, read_seeds_file),
      unstored_key("output", draft, read_output),
      list_key("folders", draft.settings.folders, read_folder),
      secret_key("access", draft.settings.access, read_access),
      items_key(draft.settings.items),

      choice_key("scope.mode", scope.mode, {"prefix", "host", "site", "any", "walk"}),
      list_key("scope.include", scope.include, read_pattern),
      list_key("scope.exclude", scope.exclude, read_pattern),
      list_key("scope.exclude_outside", scope.exclude_outside, read_pattern),
      list_key("scope.block", scope.block, read_blocked_domain),
      block_file_key(draft),
      flag_key("scope.sitemaps", scope.sitemaps),
      flag_key("scope.cut_traps", scope.cut_traps),
      flag_key("scope.skip_actions", scope.skip_actions),
      flag_key("scope.requisites", scope.requisites),
      flag_key("scope.check_links", scope.check_links),
      choice_key("scope.walk_group", scope.walk_group, {"host", "site"}),
      limit_key("scope.max_depth", scope.max_depth, 0, 60'000),
      limit_key("scope.max_pages", scope.max_pages, 1, unlimited),
      limit_key("scope.max_time", scope.max_time),
      limit_key("scope.max_pages_per_host", scope.max_pages_per_host),
      limit_key("scope.max_pages_per_domain", scope.max_pages_per_domain),
      limit_key("scope.max_hosts_per_domain", scope.max_hosts_per_domain),

      text_key("politeness.agent", politeness.agent, read_agent),
      text_key("politeness.contact", politeness.contact, read_header_text),
      duration_key("politeness.delay", politeness.delay, 0s, 24h),
      duration_key("politeness.ip_delay", politeness.ip_delay, 0s, 24h),
      count_key("politeness.connections_per_host", politeness.connections_per_host, 1, 10'000),
      flag_key("politeness.robots", politeness.robots),

      count_key("fetch.connections", fetch.connections, 1, 1'000'000),
      duration_key("fetch.timeout", fetch.timeout, 1ms, 24h),
      size_key("fetch.max_body", fetch.max_body_bytes, 1 << 30),
      count_key("fetch.retries", fetch.retries, 0, 20),
      duration_key("fetch.retry_delay", fetch.retry_delay, 0s, 1h),
      duration_key("fetch.max_outage", fetch.max_outage, 0s, 365 * 24h),
      file_key("fetch.ca_file", fetch.ca_file),
      list_key("fetch.dns_servers", fetch.dns_servers, read_dns_server),
      list_key("fetch.allow_addresses", fetch.allow_addresses, read_range),
      flag_key("fetch.http2", fetch.http2),
      secret_key("fetch.proxy", fetch.proxy, read_proxy),
      flag_key("fetch.proxy_resolves", fetch.proxy_resolves),
      file_key("fetch.cookie_file", fetch.cookie_file),
      count_key("fetch.threads", fetch.threads, 0, 256),

      choice_key("parser.engine", parser.engine, {"fast", "gumbo"}),
      flag_key("parser.pdf", parser.pdf),
      count_key("parser.threads", parser.threads, 0, 256),

      choice_key("render.mode", render.mode, {"never", "auto", "always"}),
      text_key("render.browser", render.browser, read_program),
      duration_key("render.timeout", render.timeout, 100ms, 1h),
      count_key("render.scroll", render.scroll, 0, 1000),
      text_key("render.wait_for", render.wait_for, read_selector),
      count_key("render.tabs", render.tabs, 0, 256),

      flag_key("store.text", store.text),
      flag_key("store.warc", store.warc),
      size_key("store.warc_size", store.warc_size_bytes, 1ULL << 40),

      secret_key("cluster.url", cluster.url, read_cluster_url),
      text_key("cluster.name", cluster.name, read_cluster_name),
      count_key("cluster.shards", cluster.shards, 1, 1024),
      count_key("cluster.shard", cluster.shard, 0, 1023),
      duration_key("cluster.lease", cluster.lease, 1s, 24h),
  };
}

}  // namespace weft::config
