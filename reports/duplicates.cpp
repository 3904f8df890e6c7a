#include <cstring>

#include "core/error.hpp"
#include "reports/min_hash.hpp"
#include "reports/report.hpp"
#include "store/export/bulk_database.hpp"
#include "store/export/tables.hpp"

namespace weft::reports {
namespace {

constexpr int least_percent_alike = 80;

void find_duplicates(Shards shards, const RowVisitor& visit) {
  BulkDatabase database;
  database.execute("CREATE TABLE bodies (hash, url, canonical, title)");
  Statement add = database.prepare("INSERT INTO bodies VALUES (?, ?, ?, ?)");
  scan_documents(shards, [&](const Page& page) {
    if (!page.content_hash) return;
    add.run(text_cell(to_hex(*page.content_hash)), page.url, text_cell(page.content.canonical),
            text_cell(page.content.title));
  });
  database
      .prepare(
          R"(SELECT dense_rank() OVER (ORDER BY pages DESC, first) AS number, pages, url, canonical, title
                  FROM (SELECT *, count(*) OVER same AS pages, min(url) OVER same AS first
                        FROM bodies WINDOW same AS (PARTITION BY hash))
                  WHERE pages > 1 ORDER BY number, url)")
      .for_each_row(visit);
}

// Each page joins the group whose first page it is most like, or starts one. A band of a sketch belongs to
// the first group that had it, so a page is compared with at most one group a band, however large the crawl.
class Groups {
 public:
  struct Member {
    int64_t group = 0;
    int percent_alike = 0;
  };

  explicit Groups(Sqlite& database)
      : find_(make_tables(database)),
        add_group_(database.prepare("INSERT INTO representatives VALUES (?, ?)")),
        add_band_(database.prepare("INSERT OR IGNORE INTO bands VALUES (?, ?)")) {}

  Member place(const MinHash& sketch) {
    Member best;
    MinHash first = sketch;
    for (size_t band = 0; band < MinHash::bands; ++band) {
      find_.with(sketch.band_key(band)).for_each_row([&](Cells row) {
        std::memcpy(static_cast<void*>(&first), std::get<std::string_view>(row[1]).data(), sizeof first);
        const int percent = sketch.percent_alike(first);
        if (percent > best.percent_alike) best = {std::get<int64_t>(row[0]), percent};
      });
    }
    if (best.percent_alike >= least_percent_alike) return best;
    add_group_.run(++count_, Blob{{reinterpret_cast<const char*>(&sketch), sizeof sketch}});
    for (size_t band = 0; band < MinHash::bands; ++band) add_band_.run(sketch.band_key(band), count_);
    return {count_, 100};
  }

 private:
  static Statement make_tables(Sqlite& database) {
    database.execute("CREATE TABLE representatives (id INTEGER PRIMARY KEY, sketch)");
    database.execute("CREATE TABLE bands (key INTEGER PRIMARY KEY, id)");
    return database.prepare("SELECT id, sketch FROM bands JOIN representatives USING (id) WHERE key = ?");
  }

  Statement find_;
  Statement add_group_;
  Statement add_band_;
  int64_t count_ = 0;
};

void find_near_duplicates(Shards shards, const RowVisitor& visit) {
  BulkDatabase database;
  Groups groups(database);
  database.execute("CREATE TABLE members (id, similarity, hash, url, title)");
  Statement add = database.prepare("INSERT INTO members VALUES (?, ?, ?, ?, ?)");
  bool any_page = false;
  bool any_text = false;
  scan_documents(shards, [&](const Page& page) {
    any_page = true;
    if (page.content.text.empty()) return;
    any_text = true;
    const Groups::Member member = groups.place(MinHash(page.content.text));
    const auto hash = static_cast<int64_t>(page.content_hash.value_or(Hash128()).low);
    add.run(member.group, member.percent_alike, hash, page.url, text_cell(page.content.title));
  });
  if (any_page && !any_text)
    throw UsageError("the crawl holds no text to compare; it needs store.text = true");
  // A group of nothing but exact copies is left to the `duplicates` report.
  database
      .prepare(
          R"(SELECT dense_rank() OVER (ORDER BY pages DESC, first) AS number, pages, similarity, url, title
                  FROM members JOIN (SELECT id, count(*) AS pages, min(url) AS first FROM members
                                     GROUP BY id HAVING min(hash) != max(hash)) USING (id)
                  ORDER BY number, members.rowid)")
      .for_each_row(visit);
}

}  // namespace

Report duplicates() {
  return {"duplicates",
          {{"group", CellType::integer}, {"pages", CellType::integer}, {"url"}, {"canonical"}, {"title"}},
          find_duplicates};
}

Report near_duplicates() {
  return {"near-duplicates",
          {{"group", CellType::integer},
           {"pages", CellType::integer},
           {"similarity", CellType::integer},
           {"url"},
           {"title"}},
          find_near_duplicates};
}

}  // namespace weft::reports
