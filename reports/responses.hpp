#pragma once

#include <optional>
#include <string>
#include <vector>

#include "reports/links/not_found_pages.hpp"
#include "reports/source.hpp"
#include "store/export/bulk_database.hpp"

namespace weft::reports {

// Stands for a URL in a report's tables. Spellings that the crawl takes for one URL share it.
int64_t url_key(std::string_view url);

// A Bloom filter of a fixed size, which spares most links a look into the database.
class KeyFilter {
 public:
  void add(int64_t key) { bits_[low(key)] = bits_[high(key)] = true; }
  bool may_hold(int64_t key) const { return bits_[low(key)] && bits_[high(key)]; }

 private:
  static constexpr size_t size = 1 << 26;
  static size_t low(uint64_t key) { return key % size; }
  static size_t high(uint64_t key) { return (key >> 32) % size; }

  std::vector<bool> bits_ = std::vector<bool>(size);
};

// What a report can ask of a page without reading its record again.
struct PageTraits {
  PageNature nature = PageNature::ordinary;
  bool is_html = false;
  bool noindex = false;
  bool has_marks = false;  // Its ids and translations are known, so Responses can be asked for them.
  // It forwards the visitor, is cut short, or is built by scripts, so a browser may find other ids in it.
  bool may_gain_ids = false;
};

// The redirects that start at a URL, and how they end.
struct RedirectChain {
  std::vector<std::string> urls;  // The first URL, then each target. A loop ends with its first repeat.

  // The rest describe the last URL. If it has no record, both of the first two are missing.
  std::optional<Outcome> outcome;
  std::optional<SkipReason> skip_reason;
  uint16_t status = 0;
  std::string error;  // Or the detail of the skip.
  PageTraits traits;
  std::string other_canonical;  // Set if defers_to_canonical().

  bool redirects() const { return urls.size() > 1; }
  Cell outcome_cell() const { return outcome ? Cell(name(*outcome)) : Cell(); }
};

// A table of the latest response to every URL that has a record, in all shards.
class Responses {
 public:
  explicit Responses(const Source& source);

  // A quick test before follow(). If it returns false, the URL gave an ordinary page or was not fetched.
  bool may_lead_elsewhere(int64_t key) const { return not_ok_.may_hold(key); }

  RedirectChain follow(std::string_view url);

  // These two are for a URL whose traits say `has_marks`.
  bool has_id(std::string_view url, std::string_view id) { return has_mark(url, id_mark(id)); }
  bool has_translation(std::string_view url, std::string_view translation) {
    return has_mark(url, translation_mark(translation));
  }

 private:
  // A mark is a hash of something that a page has. Each page's marks are stored as one sorted array.
  using Mark = uint32_t;
  static Mark id_mark(std::string_view id) { return static_cast<Mark>(hash64(id)); }
  static Mark translation_mark(std::string_view url) { return static_cast<Mark>(url_key(url)); }
  static std::vector<Mark> marks_of(const Page& page);

  void add(const Page& page, PageNature nature, Statement& insert);
  bool has_mark(std::string_view url, Mark mark);

  BulkDatabase database_;
  Statement find_;
  Statement find_marks_;
  KeyFilter not_ok_;
  // The marks that were read last. Links to the parts of one page tend to come together.
  std::optional<int64_t> marks_key_;
  std::vector<Mark> marks_;
};

}  // namespace weft::reports
