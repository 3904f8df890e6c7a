// Finds near duplicates in two passes over the crawl. The first sorts the bands of all pages' sketches, to
// learn which bands are shared. The second groups the pages that have such a band, and passes over the rest.
//
// Looking each band up as it comes would take one pass. But bands are hashes, so once their table outgrew the
// cache, each would rewrite a page of it.

#include <cstring>
#include <utility>

#include "core/error.hpp"
#include "reports/external_sorter.hpp"
#include "reports/min_hash.hpp"
#include "reports/report.hpp"
#include "store/export/bulk_database.hpp"

namespace weft::reports {
namespace {

constexpr int least_percent_alike = 80;

// Pages with text are numbered in the order of the scan. A page's bands are numbered on from those of the
// page before it. A bucket is the set of bands with one key, and has the number of the first of them.
struct KeyedBand {
  int64_t key;
  uint64_t band;
  bool operator<(const KeyedBand& other) const {
    return key != other.key ? key < other.key : band < other.band;
  }
};

struct SharedBand {
  uint64_t band;
  uint64_t bucket;
  bool operator<(const SharedBand& other) const { return band < other.band; }
  uint64_t page() const { return band / MinHash::bands; }
};

ExternalSorter<KeyedBand> sketch_pages(const Source& source) {
  ExternalSorter<KeyedBand> bands;
  bool any_page = false;
  scan_indexable(source, [&](const Page& page) {
    any_page = true;
    if (page.content.text.empty()) return;
    const MinHash sketch(page.content.text);
    for (size_t band = 0; band < MinHash::bands; ++band) bands.add({sketch.band_key(band), bands.size()});
  });
  if (any_page && bands.size() == 0)
    throw UsageError("the crawl holds no text to compare; it needs store.text = true");
  return bands;
}

// Keeps the bands of the buckets that have more than one.
ExternalSorter<SharedBand> find_shared_bands(ExternalSorter<KeyedBand> bands, const Source& source) {
  ExternalSorter<SharedBand> shared;
  std::optional<KeyedBand> first;
  bool first_is_kept = false;
  for (uint64_t done = 0; const auto next = bands.next(); ++done) {
    if (done % 4096 == 0) source.show("Matching pages", done / MinHash::bands, bands.size() / MinHash::bands);
    if (!first || first->key != next->key) {
      first = next;
      first_is_kept = false;
      continue;
    }
    if (!std::exchange(first_is_kept, true)) shared.add({first->band, first->band});
    shared.add({next->band, first->band});
  }
  return shared;
}

// Each page joins the group whose first page it is most like, or starts one. A bucket belongs to the first
// group that had a band in it, so a page is compared with at most one group a band, however full the bucket.
class Groups {
 public:
  struct Member {
    int64_t group = 0;
    int percent_alike = 0;
  };

  explicit Groups(Sqlite& database)
      : find_owner_(make_tables(database)),
        find_sketch_(database.prepare("SELECT sketch FROM representatives WHERE id = ?")),
        add_group_(database.prepare("INSERT INTO representatives VALUES (?, ?)")),
        add_owner_(database.prepare("INSERT INTO buckets VALUES (?, ?)")) {}

  Member place(const MinHash& sketch, std::span<const SharedBand> bands) {
    Member best;
    std::vector<int64_t> unowned;
    std::vector<int64_t> compared;
    for (const SharedBand& band : bands) {
      const auto bucket = static_cast<int64_t>(band.bucket);
      const int64_t owner = band.band == band.bucket ? 0 : owner_of(bucket);
      if (owner == 0) unowned.push_back(bucket);
      if (owner == 0 || std::ranges::count(compared, owner) != 0) continue;
      compared.push_back(owner);
      const int percent = compare(sketch, owner);
      if (percent > best.percent_alike) best = {owner, percent};
    }
    if (best.percent_alike >= least_percent_alike) return best;
    ++count_;
    if (unowned.empty()) return {count_, 100};  // No later page can find this group.
    add_group_.run(count_, Blob{{reinterpret_cast<const char*>(&sketch), sizeof sketch}});
    for (const int64_t bucket : unowned) add_owner_.run(bucket, count_);
    return {count_, 100};
  }

 private:
  // Both tables are filled in nearly the order of their keys.
  static Statement make_tables(Sqlite& database) {
    database.execute("CREATE TABLE representatives (id INTEGER PRIMARY KEY, sketch)");
    database.execute("CREATE TABLE buckets (bucket INTEGER PRIMARY KEY, owner)");
    return database.prepare("SELECT owner FROM buckets WHERE bucket = ?");
  }

  // Returns 0 if the bucket has no owner yet.
  int64_t owner_of(int64_t bucket) {
    const int64_t owner = find_owner_.with(bucket).next() ? find_owner_.integer(0) : 0;
    find_owner_.reset();
    return owner;
  }

  int compare(const MinHash& sketch, int64_t group) {
    MinHash first = sketch;
    find_sketch_.with(group).next();
    std::memcpy(static_cast<void*>(&first), find_sketch_.bytes(0).data(), sizeof first);
    find_sketch_.reset();
    return sketch.percent_alike(first);
  }

  Statement find_owner_;
  Statement find_sketch_;
  Statement add_group_;
  Statement add_owner_;
  int64_t count_ = 0;
};

void group_pages(const Source& source, ExternalSorter<SharedBand> shared, Sqlite& database) {
  database.execute("CREATE TABLE members (id, similarity, hash, url, title)");
  std::optional<SharedBand> next = shared.next();
  if (!next) return;
  Statement add = database.prepare("INSERT INTO members VALUES (?, ?, ?, ?, ?)");
  Groups groups(database);
  std::vector<SharedBand> bands;
  uint64_t number = 0;
  const auto place = [&](const Page& page) {
    if (page.content.text.empty()) return;
    for (bands.clear(); next && next->page() == number; next = shared.next()) bands.push_back(*next);
    ++number;
    if (bands.empty()) return;
    const Groups::Member member = groups.place(MinHash(page.content.text), bands);
    const auto hash = static_cast<int64_t>(page.content_hash.value_or(Hash128()).low);
    add.run(member.group, member.percent_alike, hash, page.url, text_cell(page.content.title));
  };
  scan_indexable(source, place, "Grouping pages");
}

void find_near_duplicates(const Source& source, const RowVisitor& visit) {
  BulkDatabase database;
  ExternalSorter<SharedBand> shared = find_shared_bands(sketch_pages(source), source);
  group_pages(source, std::move(shared), database);
  // A group of nothing but exact copies is left to the `duplicates` report. The groups are numbered first, so
  // that only the number is sorted along with each page.
  database.execute(R"(
    CREATE TABLE found (id INTEGER PRIMARY KEY, number, pages);
    INSERT INTO found
      SELECT id, dense_rank() OVER (ORDER BY pages DESC, first), pages
      FROM (SELECT id, count(*) AS pages, min(url) AS first FROM members GROUP BY id HAVING min(hash) != max(hash))
      ORDER BY id)");
  database
      .prepare(R"(SELECT number, pages, similarity, url, title FROM members CROSS JOIN found USING (id)
                      ORDER BY number, members.rowid)")
      .for_each_row(visit);
}

Finding describe_near_duplicate(Cells row) {
  return {.target = cell_text(row[4]),
          .problem = "(nearly the same text)",
          .page = cell_text(row[3]),
          .group = std::get<int64_t>(row[0])};
}

}  // namespace

Report near_duplicates() {
  return {.name = "near-duplicates",
          .title = "Nearly duplicate pages",
          .explanation = "These pages share at least four fifths of their text, menus included.",
          .columns = {{"group", CellType::integer},
                      {"pages", CellType::integer},
                      {"similarity", CellType::integer},
                      {"url"},
                      {"title"}},
          .find = find_near_duplicates,
          .describe = describe_near_duplicate};
}

}  // namespace weft::reports
