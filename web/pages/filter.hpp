#pragma once

#include <bitset>

#include "store/export/selection.hpp"
#include "web/parameters.hpp"

namespace weft::web {

// What became of a URL: it was fetched, with an outcome, or skipped, for a reason.
struct Fate {
  static Fate of(const Record& record);

  bool skipped = false;
  uint8_t code = 0;     // The Outcome or the SkipReason.
  uint16_t status = 0;  // 0 if no response came.
};

constexpr size_t status_count = 1000;

// The form of a URL in which a typed text is looked for. It has neither case nor percent escapes, and an
// international host is there both in Punycode and in its own letters.
std::string searchable_text(std::string_view url);

// Which URLs the Pages view lists: see docs/web.md. Several values of one parameter mean any of them.
class PageFilter {
 public:
  // Throws UsageError, which names the parameter and what it takes.
  explicit PageFilter(const Parameters& parameters);
  // Takes a canonical host, with and without "www.".
  static PageFilter of_site(const std::string& host);

  // `origin` is a canonical URL with the path "/".
  bool takes_origin(size_t shard, std::string_view origin) const;
  // What searchable_text() must contain.
  const std::string& text() const { return text_; }

  bool takes_fate_but_for_status(Fate fate) const {
    return fate.skipped ? reasons_[fate.code] : outcomes_[fate.code];
  }
  bool takes_fate(Fate fate) const { return takes_fate_but_for_status(fate) && statuses_[fate.status]; }

 private:
  void read_fates(const Parameters& parameters);

  std::optional<size_t> shard_;
  Selection selection_;
  std::string site_;
  std::vector<std::string> domains_;
  std::string text_;
  std::bitset<256> outcomes_;
  std::bitset<256> reasons_;
  std::bitset<status_count> statuses_;
};

}  // namespace weft::web
