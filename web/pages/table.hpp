#pragma once

#include <boost/unordered/unordered_flat_map.hpp>
#include <deque>

#include "store/io/file.hpp"
#include "web/pages/filter.hpp"

namespace weft::web {

// What the Pages view filters by, with a row for each record of a page or a skipped URL. A row takes 24 bytes
// of memory, and its URL lies in a temporary file.
//
// Rows are only ever added at the end, and one that is superseded notes how many rows there were then. So the
// number of rows names a version of the list, which can be read again however the crawl goes on.
class PageTable {
 public:
  using Version = uint32_t;

  struct NewRow {
    NewRow(size_t shard_index, const Record& source);

    size_t shard;
    RecordId record;
    Fate fate;
    std::string origin;
    std::string text;
  };

  struct Row {
    RecordId record = 0;
    Fate fate;
    uint32_t origin = 0;
    uint32_t text_bytes = 0;
    Version superseded_in = UINT32_MAX;
  };

  // Goes through the rows of one version whose URLs a filter takes. The table may grow between its steps.
  class Cursor {
   public:
    // Borrows the table and the filter. `version` is at most the size of the table.
    Cursor(const PageTable& table, const PageFilter& filter, Version version)
        : table_(table), filter_(filter), version_(version) {}

    // Null at the end.
    const Row* next();

   private:
    bool takes_origin(uint32_t origin);
    bool has_text(uint64_t offset, size_t bytes);

    const PageTable& table_;
    const PageFilter& filter_;
    Version version_;
    size_t position_ = 0;
    uint64_t text_offset_ = 0;
    std::vector<std::optional<bool>> taken_origins_;
    std::string window_;  // A stretch of the file of texts.
    uint64_t window_offset_ = 0;
  };

  // Throws Error if the temporary file can't be written, and then adds nothing.
  void append(const std::vector<NewRow>& rows);
  void supersede(size_t position) { rows_[position].superseded_in = size(); }

  Version size() const { return static_cast<Version>(rows_.size()); }
  const Row& operator[](size_t position) const { return rows_[position]; }
  size_t shard_of(const Row& row) const { return origins_[row.origin].first; }

 private:
  uint32_t number_of(size_t shard, const std::string& origin);

  std::deque<Row> rows_;
  std::deque<std::pair<size_t, std::string>> origins_;  // Each with the shard that has its records.
  boost::unordered_flat_map<std::pair<size_t, std::string_view>, uint32_t> origin_numbers_;
  std::optional<File> texts_;  // Each row's searchable_text(), one after the other.
  uint64_t texts_bytes_ = 0;
};

}  // namespace weft::web
