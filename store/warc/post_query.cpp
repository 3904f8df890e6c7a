#include "store/warc/post_query.hpp"

#include <fmt/core.h>

#include <boost/json/parse.hpp>
#include <boost/json/serialize.hpp>
#include <map>

#include "core/base64.hpp"
#include "core/percent.hpp"
#include "core/text.hpp"

namespace weft::warc {
namespace {

constexpr size_t longest_post_query_bytes = 4096;

// Builds a query as a browser encodes a form.
class FormQuery {
 public:
  // The second "a" is named "a.2_", and so on.
  void add(std::string_view name, std::string_view value) {
    if (text_.size() > longest_post_query_bytes) return;
    const int times = ++times_[std::string(name)];
    if (!text_.empty()) text_ += '&';
    append(times == 1 ? std::string(name) : fmt::format("{}.{}_", name, times));
    text_ += '=';
    append(value);
  }

  // Each plain value goes under the name of the nearest member that holds it.
  void add_json(std::string_view name, const boost::json::value& value) {
    if (const auto* object = value.if_object()) {
      for (const auto& member : *object) add_json(member.key(), member.value());
    } else if (const auto* array = value.if_array()) {
      for (const auto& item : *array) add_json(name, item);
    } else if (const auto* text = value.if_string()) {
      if (!text->empty()) add(name, *text);
    } else {
      add(name, value.is_double() ? fmt::format("{}", value.get_double()) : boost::json::serialize(value));
    }
  }

  void add_multipart(std::string_view body, std::string_view boundary) {
    for (size_t at = body.find(boundary); at != npos; at = body.find(boundary)) {
      const HttpMessage part(body.substr(0, at));
      constexpr std::string_view marker = " name=\"";
      std::string_view disposition = part.field("content-disposition");
      if (const size_t name = disposition.find(marker); name != npos) {
        disposition.remove_prefix(name + marker.size());
        add(ascii::take_field(disposition, '"'), part.body.substr(0, part.body.rfind("\r\n--")));
      }
      body.remove_prefix(std::min(body.size(), at + boundary.size() + 2));
    }
  }

  std::string take() { return std::move(text_); }

 private:
  void append(std::string_view bytes) {
    for (const char c : bytes) {
      if (ascii::is_alnum(c) || c == '*' || c == '-' || c == '.' || c == '_' || c == ' ') {
        text_ += c == ' ' ? '+' : c;
      } else {
        text_.append(percent_escape(c).data(), 3);
      }
    }
  }

  std::string text_;
  std::map<std::string, int> times_;
};

std::string whole_post_query(const HttpMessage& request) {
  std::string_view parameters = request.field("content-type");
  const std::string_view type = ascii::take_field(parameters, ';');
  if (type == "application/x-www-form-urlencoded") return std::string(request.body);
  FormQuery query;
  if (type == "multipart/form-data") {
    ascii::take_field(parameters, '=');
    if (!parameters.empty()) query.add_multipart(request.body, parameters);
    return query.take();
  }
  if (type == "application/json" || type == "text/plain") {
    boost::json::error_code error;
    const boost::json::value json = boost::json::parse(request.body, error);
    if (!error) query.add_json("", json);
    if (!error || type == "application/json") return query.take();
  }
  return "__wb_post_data=" + to_base64(request.body);
}

}  // namespace

std::string post_query(const HttpMessage& request) {
  return to_valid_utf8(whole_post_query(request).substr(0, longest_post_query_bytes));
}

}  // namespace weft::warc
