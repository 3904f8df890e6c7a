#pragma once

#include <boost/json/value.hpp>

#include "store/export/row.hpp"
#include "web/http_server.hpp"

namespace weft::web {

HttpResponse json_response(const boost::json::value& body, unsigned status = 200);
// For a body that is already serialised.
HttpResponse json_text_response(std::string body, unsigned status = 200);
HttpResponse failure(unsigned status, std::string_view message);

// Visits the next rows of a download, which may be none just now. Returns false after the last.
using MoreRows = std::function<bool(const RowVisitor&)>;

// A download called NAME.csv, in the form that `weft export` writes. It is made while it is sent.
HttpResponse csv_download(std::string_view name, std::vector<Column> columns, MoreRows more_rows);

}  // namespace weft::web
