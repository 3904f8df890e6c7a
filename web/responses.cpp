#include "web/responses.hpp"

#include <fmt/core.h>

#include <boost/json/serialize.hpp>

#include "core/text.hpp"
#include "store/export/row_text.hpp"

namespace weft::web {

HttpResponse json_response(const boost::json::value& body, unsigned status) {
  return json_text_response(boost::json::serialize(body), status);
}

HttpResponse json_text_response(std::string body, unsigned status) {
  return {status, "application/json", std::move(body) + "\n"};
}

HttpResponse failure(unsigned status, std::string_view message) {
  return json_response(boost::json::object{{"error", to_valid_utf8(message)}}, status);
}

HttpResponse csv_download(std::string_view name, std::vector<Column> columns, MoreRows more_rows) {
  HttpResponse response{.content_type = "text/csv; charset=utf-8"};
  response.headers.emplace_back("Content-Disposition", fmt::format("attachment; filename=\"{}.csv\"", name));
  std::vector<Cell> names;
  names.reserve(columns.size());
  for (const Column& column : columns) names.emplace_back(column.name);
  append_csv_row(columns, names, response.body);
  response.body += '\n';
  response.more_body = [columns = std::move(columns), more_rows = std::move(more_rows)](std::string& part) {
    return more_rows([&](Cells cells) {
      append_csv_row(columns, cells, part);
      part += '\n';
    });
  };
  return response;
}

}  // namespace weft::web
