#pragma once

#include "store/export/bulk_database.hpp"
#include "store/warc/cdxj.hpp"

namespace weft::wacz {

// A response or a revisit, and where it lies in the package.
struct PlacedCapture {
  warc::cdxj::Summary summary;
  std::string original_date;  // For a revisit, that of the response which it refers to.
  std::string file_name;
  uint64_t offset = 0;
  uint64_t length = 0;

  static PlacedCapture of(const warc::Member& member, std::string file_name);
};

// All the captures of a package, in a temporary database.
class CaptureTable {
 public:
  CaptureTable();

  void add(const PlacedCapture& capture);
  // Call this after the last add(), and before the rest.
  void finish();

  // `date` is in RFC 3339 form.
  bool has_response(std::string_view url, std::string_view date);
  // Visits the index lines in order, with milliseconds and with their line ends. A revisit whose original is
  // not in the package can't be replayed, and is left out.
  void for_each_line(const std::function<void(std::string_view)>& visit);

 private:
  BulkDatabase database_;
  Statement insert_;
  Statement find_;
};

}  // namespace weft::wacz
