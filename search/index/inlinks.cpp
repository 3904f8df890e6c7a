#include "search/index/inlinks.hpp"

#include <boost/unordered/unordered_flat_map.hpp>
#include <boost/unordered/unordered_flat_set.hpp>

#include "search/index/catalog.hpp"
#include "search/index/link_analysis.hpp"

namespace weft::search {
namespace {

// The URLs that a link may name in order to reach `target`: itself, and those whose redirects end there.
boost::unordered_flat_set<uint64_t> aliases_of(Sqlite& database, uint64_t target) {
  boost::unordered_flat_map<uint64_t, uint64_t> redirects;
  for (Statement row = database.prepare("SELECT hash, redirect FROM urls WHERE redirect != 0"); row.next();)
    redirects.emplace(row.integer(0), row.integer(1));
  boost::unordered_flat_set<uint64_t> aliases{target};
  if (redirects.contains(target)) return aliases;
  for (const auto& redirect : redirects) {
    uint64_t end = redirect.second;
    for (int hops = 1; hops < max_redirects && redirects.contains(end); ++hops) end = redirects.at(end);
    if (end == target) aliases.insert(redirect.first);
  }
  return aliases;
}

// The first `most` pages other than `self` that link to `target`.
std::vector<Node> scan_for_sources(Sqlite& database, uint64_t target, Node self, uint64_t most) {
  const auto aliases = aliases_of(database, target);
  std::vector<Node> sources;
  Statement row = database.prepare("SELECT node, links FROM outlinks WHERE node != ? ORDER BY node");
  for (row.with(self); sources.size() < most && row.next();) {
    bool found = false;
    for (std::string_view links = row.bytes(1); !found && !links.empty();)
      found = aliases.contains(Outlink::take_from(links).target);
    if (found) sources.push_back(row.integer(0));
  }
  return sources;
}

// The text of the first link in `links` that leads to `target`.
std::string link_text(Statement& find_redirect, std::string_view links, uint64_t target) {
  for (const int hops : {0, max_redirects}) {
    for (std::string_view rest = links; !rest.empty();) {
      const Outlink link = Outlink::take_from(rest);
      uint64_t url = link.target;
      for (int hop = 0; hop < hops && url != target && find_redirect.with(url).next(); ++hop)
        url = find_redirect.integer(0);
      if (url == target && !link.text.empty()) return std::string(link.text);
    }
  }
  return "";
}

}  // namespace

Inlinks find_inlinks(Sqlite& database, const Crawls& crawls, std::string_view url, size_t offset,
                     size_t limit) {
  const uint64_t hash = url_hash(url);
  Statement target = database.prepare(
      "SELECT node, total IS NOT NULL, total, sources FROM urls LEFT JOIN inlinks USING (node) WHERE hash = "
      "?");
  const bool has_record = target.with(hash).next();
  if (has_record && target.integer(1) == 0) return {};

  std::vector<Node> sources;
  if (has_record) {
    for (std::string_view listed = target.bytes(3); !listed.empty();) sources.push_back(take<Node>(listed));
  } else {
    sources = scan_for_sources(database, hash, 0, UINT64_MAX);
  }
  const uint64_t total = has_record ? target.integer(2) : sources.size();
  const uint64_t end = offset < total ? offset + std::min(limit, total - offset) : 0;
  if (end > sources.size()) sources = scan_for_sources(database, hash, target.integer(0), end);

  Statement source =
      database.prepare("SELECT shard, record, links FROM urls JOIN outlinks USING (node) WHERE node = ?");
  Statement find_redirect = database.prepare("SELECT redirect FROM urls WHERE hash = ? AND redirect != 0");
  Inlinks inlinks{total};
  for (size_t i = offset; i < std::min(end, sources.size()); ++i) {
    if (!source.with(sources[i]).next()) throw_damaged_index("a link has no page");
    read_record(crawls, record_at(source, 0), [&](const Record& record) {
      inlinks.first.push_back({std::string(record.url()), link_text(find_redirect, source.bytes(2), hash)});
    });
  }
  return inlinks;
}

}  // namespace weft::search
