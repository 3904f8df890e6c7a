// Each report has three tables, whose row numbers are their order: its rows, its entries, and the places of
// all entries. An entry's places are next to each other.

#include "reports/audit.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/error.hpp"
#include "store/export/row_text.hpp"

namespace weft::reports {
namespace {

std::string table_of(const Section& section, std::string_view part) {
  return fmt::format("\"{} {}\"", section.report.name, part);
}

int64_t as_sql_number(uint64_t number) { return static_cast<int64_t>(std::min<uint64_t>(number, INT64_MAX)); }

// Takes findings in any order, and writes the tables of entries and places.
class Grouping {
 public:
  explicit Grouping(Sqlite& database) : database_(database), add_(make_tables(database)) {}

  void add(const Finding& finding) {
    const uint64_t key = finding.group != 0 ? finding.group : hash64(finding.target, hash64(finding.problem));
    add_.run(static_cast<int64_t>(key), finding.target, finding.problem, finding.page, finding.note,
             finding.kind);
  }

  void finish(Section& section) {
    const std::string entries = table_of(section, "entries");
    const std::string places = table_of(section, "places");
    // A page that has a finding twice is listed once. With min(), SQLite takes the other columns from that
    // row.
    database_.execute(fmt::format(R"(
      CREATE TABLE {1} AS
        SELECT key, min(rowid) AS number, page, note FROM findings GROUP BY key, page ORDER BY key, page;
      CREATE TABLE {0} AS
        SELECT target, problem, kind, pages, first_place
        FROM (SELECT min(number) AS number, sum(page != '') AS pages, max(rowid) + 1 - sum(page != '') AS first_place
              FROM {1} GROUP BY key ORDER BY 1) CROSS JOIN findings ON findings.rowid = number
        ORDER BY pages DESC, number)",
                                  entries, places));
    Statement kinds = database_.prepare(
        fmt::format("SELECT kind, count(*) FROM {} GROUP BY kind ORDER BY 2 DESC, 1", entries));
    while (kinds.next()) {
      section.entries += kinds.integer(1);
      if (!kinds.bytes(0).empty()) section.kinds.emplace_back(kinds.bytes(0), kinds.integer(1));
    }
  }

 private:
  static Statement make_tables(Sqlite& database) {
    database.execute(
        "DROP TABLE IF EXISTS findings; CREATE TABLE findings (key, target, problem, page, note, kind)");
    return database.prepare("INSERT INTO findings VALUES (?, ?, ?, ?, ?, ?)");
  }

  Sqlite& database_;
  Statement add_;
};

}  // namespace

Audit::Audit(const Source& source, std::vector<Report> reports)
    : subject_(source.survey().subject()), filter_(source.filter()) {
  for (Report& report : reports) {
    Section& section = sections_.emplace_back(Section{std::move(report)});
    try {
      fill(section, source);
    } catch (const UsageError& lack) {
      section.not_run = lack.what();
    }
  }
  // Reading needs little memory, and a server may keep many audits.
  database_.execute("DROP TABLE IF EXISTS findings; COMMIT; PRAGMA cache_size = -1024; PRAGMA shrink_memory");
}

void Audit::fill(Section& section, const Source& source) {
  const Report& report = section.report;
  Statement add_row = database_.create_table(table_of(section, "rows"), report.columns);
  Grouping grouping(database_);
  report.run(source, [&](Cells row) {
    add_row.run_with_cells(row);
    grouping.add(report.describe(row));
    ++section.rows;
  });
  grouping.finish(section);
}

const Section* Audit::section(std::string_view name) const {
  const auto found =
      std::ranges::find_if(sections_, [&](const Section& any) { return any.report.name == name; });
  return found == sections_.end() ? nullptr : &*found;
}

bool Audit::has_errors() const {
  return std::ranges::any_of(
      sections_, [](const Section& any) { return any.report.severity == Severity::error && any.rows > 0; });
}

std::vector<Entry> Audit::entries(const Section& section, Range range, uint64_t most_places) const {
  std::vector<Entry> found;
  if (range.first >= section.entries) return found;
  Statement select = database_.prepare(fmt::format(
      "SELECT target, problem, pages FROM {} WHERE rowid > ? LIMIT ?", table_of(section, "entries")));
  for (select.with(as_sql_number(range.first), as_sql_number(range.count)); select.next();) {
    found.push_back({std::string(select.bytes(0)), std::string(select.bytes(1)),
                     static_cast<uint64_t>(select.integer(2)),
                     places(section, range.first + found.size(), {0, most_places})});
  }
  return found;
}

std::vector<Entry::Place> Audit::places(const Section& section, uint64_t entry, Range range) const {
  std::vector<Entry::Place> found;
  if (entry >= section.entries || range.first >= section.rows) return found;
  Statement select = database_.prepare(fmt::format(
      R"(SELECT page, note FROM {} AS entry CROSS JOIN {} AS place
         WHERE entry.rowid = ? AND place.rowid >= first_place + ? AND place.rowid < first_place + pages LIMIT ?)",
      table_of(section, "entries"), table_of(section, "places")));
  select.with(as_sql_number(entry + 1), as_sql_number(range.first), as_sql_number(range.count));
  while (select.next()) found.push_back({std::string(select.bytes(0)), std::string(select.bytes(1))});
  return found;
}

void Audit::rows(const Section& section, Range range, const RowVisitor& visit) const {
  const std::vector<Column>& columns = section.report.columns;
  std::vector<Cell> cells;
  database_.prepare(fmt::format("SELECT * FROM {} WHERE rowid > ? LIMIT ?", table_of(section, "rows")))
      .with(as_sql_number(range.first), as_sql_number(range.count))
      .for_each_row([&](Cells row) {
        cells.assign(row.begin(), row.end());
        for (size_t i = 0; i < cells.size(); ++i) {
          if (columns[i].type == CellType::json) cells[i] = JsonText{text_of(row[i]).value_or("null")};
        }
        visit(cells);
      });
}

}  // namespace weft::reports
