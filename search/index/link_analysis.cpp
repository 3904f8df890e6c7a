#include "search/index/link_analysis.hpp"

#include <boost/unordered/unordered_flat_map.hpp>
#include <boost/unordered/unordered_flat_set.hpp>
#include <cmath>
#include <numeric>
#include <utility>

#include "search/index/catalog.hpp"
#include "search/index/page_rank.hpp"
#include "search/text/words.hpp"

namespace weft::search {
namespace {

constexpr size_t max_anchor_texts = 64;
constexpr size_t max_listed_inlinks = 50;
constexpr size_t max_pages_per_image = 8;
constexpr size_t max_captions_per_image = 32;

// What is known of the links to one URL.
class Incoming {
 public:
  // Sources arrive in ascending order, so a repeat always follows the same source.
  void add_source(Node source) {
    if (source == last_source_) return;
    last_source_ = source;
    if (++total_ <= max_listed_inlinks) sources_ += as_blob(source).bytes;
  }

  void add_text(std::string_view text) {
    const auto hash = static_cast<uint32_t>(hash64(text));
    const auto known =
        std::find_if(anchors_.begin(), anchors_.end(), [&](Anchor a) { return a.hash == hash; });
    if (known != anchors_.end()) {
      if (known->uses < UINT16_MAX) ++known->uses;
    } else if (anchors_.size() < max_anchor_texts) {
      anchors_.push_back({hash, 1, static_cast<uint16_t>(text.size())});
      texts_ += text;
    }
  }

  // Joins the anchor texts into one field. A text appears once, twice if 8 links use it, three times if 64
  // do, and so on. So a site's menu doesn't drown the other texts, and a new link seldom changes the field. A
  // marker between two texts keeps a phrase from matching across them.
  std::string anchor_field() const {
    static const std::string gap = ' ' + marker("gap", "").substr(0, 7) + ' ';
    std::string field;
    size_t at = 0;
    for (const Anchor& anchor : anchors_) {
      for (unsigned uses = anchor.uses; uses > 0; uses /= 8)
        field.append(field.empty() ? "" : gap).append(texts_, at, anchor.size);
      at += anchor.size;
    }
    return field;
  }

  uint32_t total() const { return total_; }
  const std::string& sources() const { return sources_; }

 private:
  struct Anchor {
    uint32_t hash;
    uint16_t uses;
    uint16_t size;
  };
  std::vector<Anchor> anchors_;
  std::string texts_;
  std::string sources_;
  uint32_t total_ = 0;
  Node last_source_ = 0;
};

// An image is indexed through the first few pages that show it, and through those that give it a new caption.
// Otherwise the copies of a logo would use up a query's scan_limit.
class ImageChooser {
 public:
  std::string choose(std::string_view uses) {
    std::string places;
    while (!uses.empty()) {
      const auto use = take<ImageUse>(uses);
      uint8_t& chosen = times_chosen_[use.image];
      if (chosen == max_captions_per_image) continue;
      if (!captions_.insert(use.image ^ use.caption).second && chosen >= max_pages_per_image) continue;
      ++chosen;
      places += as_blob(static_cast<uint16_t>(use.place)).bytes;
    }
    return places;
  }

 private:
  boost::unordered_flat_map<uint64_t, uint8_t> times_chosen_;
  boost::unordered_flat_set<uint64_t> captions_;
};

class Analysis {
 public:
  Analysis(Sqlite& database, const OnProgress& on_progress)
      : database_(database), on_progress_(on_progress) {}

  std::vector<Entry> run() {
    follow_redirects(load_urls());
    load_links();
    rank_pages();
    save_inlinks();
    return std::move(entries_);
  }

 private:
  // Returns where each node redirects to.
  std::vector<uint64_t> load_urls() {
    std::vector<uint64_t> redirects(1);
    Statement url =
        database_.prepare("SELECT node, hash, shard, record, digest, redirect FROM urls ORDER BY node");
    while (url.next()) {
      if (static_cast<size_t>(url.integer(0)) != entries_.size()) throw_damaged_index("a URL is missing");
      nodes_[url.integer(1)] = entries_.size();
      entries_.push_back({record_at(url, 2), static_cast<uint64_t>(url.integer(4))});
      redirects.push_back(url.integer(5));
    }
    return redirects;
  }

  Node node_of(uint64_t hash) const {
    const auto found = nodes_.find(hash);
    return found == nodes_.end() ? 0 : found->second;
  }

  void follow_redirects(const std::vector<uint64_t>& redirects) {
    destinations_.resize(entries_.size());
    std::iota(destinations_.begin(), destinations_.end(), 0);
    for (Node& node : destinations_) {
      for (int hops = 0; redirects[node] != 0; ++hops)
        node = hops < max_redirects ? node_of(redirects[node]) : 0;
    }
  }

  void load_links() {
    incoming_.resize(entries_.size());
    last_source_.resize(entries_.size());
    graph_.first_link.push_back(0);
    ImageChooser images;
    Statement row = database_.prepare("SELECT images, links FROM outlinks ORDER BY node");
    for (Node source = 1; source < entries_.size(); ++source) {
      if (!row.next()) throw_damaged_index("a page's links are missing");
      on_progress_({"Following links", source, entries_.size()});
      entries_[source].images = images.choose(row.bytes(0));
      for (std::string_view links = row.bytes(1); !links.empty();)
        add_link(source, Outlink::take_from(links));
      graph_.first_link.push_back(graph_.targets.size());
    }
  }

  void add_link(Node source, const Outlink& link) {
    const Node named = node_of(link.target);
    if (named == 0 || named == source) return;
    incoming_[named].add_source(source);
    const Node target = destinations_[named];
    if (target == 0 || target == source) return;
    incoming_[target].add_source(source);
    if (!link.endorsed) return;
    if (!link.text.empty() && entries_[target].digest != 0) incoming_[target].add_text(link.text);
    if (std::exchange(last_source_[target], source) != source) graph_.targets.push_back(target);
  }

  void rank_pages() {
    std::vector<bool> pages;
    pages.reserve(entries_.size());
    for (const Entry& entry : entries_) pages.push_back(entry.digest != 0);
    const std::vector<float> ranks = page_rank(graph_, pages, [&](int round) {
      on_progress_({"Ranking pages", static_cast<uint64_t>(round), max_rank_rounds});
    });
    graph_ = {};
    for (Node node = 1; node < entries_.size(); ++node) {
      if (!pages[node]) continue;
      Entry& entry = entries_[node];
      entry.rank = static_cast<Rank>(std::lround(std::log2(ranks[node]) * rank_steps));
      entry.band = Key::band_of(entry.rank);
      entry.anchors = incoming_[node].anchor_field();
    }
  }

  void save_inlinks() {
    SqliteTransaction transaction(database_);
    Statement put = database_.prepare(R"(
      INSERT INTO inlinks VALUES (?1, ?2, ?3)
      ON CONFLICT DO UPDATE SET total = ?2, sources = ?3 WHERE total != ?2 OR sources != ?3)");
    for (Node node = 1; node < incoming_.size(); ++node) {
      on_progress_({"Saving links", node, incoming_.size()});
      put.run(node, incoming_[node].total(), Blob{incoming_[node].sources()});
    }
    transaction.commit();
  }

  Sqlite& database_;
  const OnProgress& on_progress_;
  boost::unordered_flat_map<uint64_t, Node> nodes_;
  // These are indexed by node. Node 0 stands for every URL without a record.
  std::vector<Entry> entries_{1};
  std::vector<Node> destinations_;  // The node at which each node's redirects end.
  std::vector<Incoming> incoming_;
  std::vector<Node> last_source_;  // Several links from one page to another count as one for PageRank.
  LinkGraph graph_;
};

}  // namespace

std::vector<Entry> analyse_links(Sqlite& database, const OnProgress& on_progress) {
  return Analysis(database, on_progress).run();
}

}  // namespace weft::search
