#include "web/pages/api.hpp"

#include <boost/json/parse.hpp>

#include "store/export/row_text.hpp"
#include "web/responses.hpp"

namespace weft::web {
namespace {

namespace json = boost::json;
using namespace std::chrono_literals;

constexpr auto page_columns = std::to_array<Column>({{"url"},
                                                     {"outcome"},
                                                     {"status", CellType::integer},
                                                     {"reason"},
                                                     {"detail"},
                                                     {"title"},
                                                     {"content_type"},
                                                     {"bytes", CellType::integer},
                                                     {"redirect_to"},
                                                     {"depth", CellType::integer},
                                                     {"parent"},
                                                     {"fetched_at"}});

void visit_row_of(const Record& record, const RowVisitor& visit) {
  using Row = std::array<Cell, page_columns.size()>;
  if (record.kind == RecordKind::skipped) {
    const Skipped& url = record.skipped;
    return visit(Row{url.url, Null(), Null(), name(url.reason), text_cell(url.detail), Null(), Null(), Null(),
                     Null(), int64_t{url.depth}, text_cell(url.parent), Null()});
  }
  const Page& page = record.page;
  const std::string fetched_at = to_rfc3339(page.fetched_at);
  visit(Row{page.url, name(page.outcome), status_cell(page.status), Null(), text_cell(page.latest_error()),
            text_cell(page.content.title), text_cell(page.content_type),
            page.bytes ? Cell(static_cast<int64_t>(*page.bytes)) : Cell(), text_cell(page.redirect_to),
            int64_t{page.depth}, text_cell(page.parent), std::string_view(fetched_at)});
}

// How many rows each choice of the view's menus would give.
class Choices {
 public:
  void count(Fate fate, const PageFilter& filter) {
    ++(fate.skipped ? reasons_ : outcomes_)[fate.code];
    if (filter.takes_fate_but_for_status(fate)) ++statuses_[fate.status];
  }

  void add_to(json::object& answer) const {
    answer["outcomes"] = by_name(outcomes_, outcome_names);
    answer["reasons"] = by_name(reasons_, skip_reason_names);
    json::object& statuses = answer["statuses"].emplace_object();
    for (size_t status = 1; status < status_count; ++status) {
      if (statuses_[status] != 0) statuses[std::to_string(status)] = statuses_[status];
    }
  }

 private:
  using Counts = std::array<uint64_t, 256>;

  static json::object by_name(const Counts& counts, std::span<const std::string_view> names) {
    json::object object;
    for (size_t code = 0; code < names.size(); ++code) {
      if (counts[code] != 0) object[names[code]] = counts[code];
    }
    return object;
  }

  Counts outcomes_{};
  Counts reasons_{};
  std::array<uint64_t, status_count> statuses_{};
};

}  // namespace

HttpResponse pages_json(PageList& list, const Parameters& parameters) {
  const PageFilter filter(parameters);
  const Window window = parameters.window();
  const PageList::Snapshot snapshot = list.snapshot(parameters.number("as_of", SIZE_MAX), 250ms);

  uint64_t total = 0;
  Choices choices;
  std::vector<PageList::Place> places;
  list.for_each_url(filter, snapshot.version, [&](PageList::Place place, Fate fate) {
    choices.count(fate, filter);
    if (filter.takes_fate(fate) && window.holds(total++)) places.push_back(place);
  });

  json::array rows;
  list.read(places, [&](const Record& record) {
    visit_row_of(record, [&](Cells cells) {
      std::string object;
      append_json_object(page_columns, cells, object);
      rows.push_back(json::parse(object));
    });
  });
  json::object answer{{"total", total},
                      {"as_of", snapshot.version},
                      {"pending_records", snapshot.pending_records},
                      {"rows", std::move(rows)}};
  choices.add_to(answer);
  return json_response(answer);
}

HttpResponse pages_csv(PageList& list, const Parameters& parameters) {
  constexpr size_t rows_per_part = 500;
  struct Download {
    PageFilter filter;
    std::optional<PageList::Matches> matches;
  };
  const auto download = std::make_shared<Download>(Download{PageFilter(parameters)});
  const size_t as_of = parameters.number("as_of", SIZE_MAX);
  const auto more_rows = [&list, download, as_of](const RowVisitor& visit) {
    if (!download->matches) {
      const PageList::Snapshot snapshot = list.snapshot(as_of, 100ms);
      if (snapshot.pending_records != 0) return true;
      download->matches.emplace(list, download->filter, snapshot.version);
    }
    return download->matches->visit_next(rows_per_part,
                                         [&](const Record& record) { visit_row_of(record, visit); });
  };
  return csv_download("pages", {page_columns.begin(), page_columns.end()}, more_rows);
}

}  // namespace weft::web
