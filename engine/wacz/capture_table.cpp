#include "engine/wacz/capture_table.hpp"

#include "core/hash.hpp"

namespace weft::wacz {
namespace {

// A response has its own `response` number. A revisit has 0 there, and its original's in `original`.
constexpr auto capture_columns = std::to_array<Column>({{.name = "line"},
                                                        {.name = "response", .type = CellType::integer},
                                                        {.name = "original", .type = CellType::integer}});

int64_t response_number(std::string_view url, std::string_view date) {
  return static_cast<int64_t>(hash64(url, hash64(date)) | 1);
}

}  // namespace

PlacedCapture PlacedCapture::of(const warc::Member& member, std::string file_name) {
  return {warc::cdxj::Summary::of(member), std::string(member.field("WARC-Refers-To-Date")),
          std::move(file_name), member.offset, member.length};
}

CaptureTable::CaptureTable()
    : insert_(database_.create_table("captures", capture_columns)),
      find_(database_.prepare("SELECT 1 FROM captures WHERE response = ?")) {}

void CaptureTable::add(const PlacedCapture& capture) {
  using namespace warc::cdxj;
  const Summary& summary = capture.summary;
  const bool is_revisit = summary.mime == revisit_mime;
  const int64_t number = response_number(summary.url, is_revisit ? capture.original_date : summary.date);
  insert_.run(begin_line(summary, Precision::milliseconds) +
                  end_line(capture.offset, capture.length, capture.file_name),
              is_revisit ? 0 : number, is_revisit ? number : 0);
}

void CaptureTable::finish() { database_.execute("CREATE INDEX responses ON captures (response)"); }

bool CaptureTable::has_response(std::string_view url, std::string_view date) {
  return find_.with(response_number(url, date)).next();
}

void CaptureTable::for_each_line(const std::function<void(std::string_view)>& visit) {
  Statement lines = database_.prepare(
      "SELECT line FROM captures AS this WHERE original = 0 OR "
      "EXISTS (SELECT 1 FROM captures WHERE response = this.original) ORDER BY line");
  while (lines.next()) visit(lines.bytes(0));
}

}  // namespace weft::wacz
