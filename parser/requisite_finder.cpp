#include "parser/requisite_finder.hpp"

#include <boost/json/parse.hpp>

#include "parser/css.hpp"
#include "parser/import_map.hpp"
#include "parser/javascript.hpp"
#include "parser/media_type.hpp"

namespace weft {

bool RequisiteFinder::read(std::string_view body, const Url& url, Page& page) {
  found_ = &page.content.requisites;
  urls_.clear();
  url_bytes_ = 0;
  const Embedding embedding = Embedding::decode(page.embedding);
  if (media_kind(page.content_type) == MediaKind::css) {
    for (const CssReference& reference : css_references(body)) {
      if (!is_full()) add(url.resolve(reference.text), reference.destination);
    }
  } else if (reads_scripts_ && embedding.destination == Destination::manifest) {
    read_manifest(body, url);
  } else if (reads_scripts_ && is_javascript(page.content_type)) {
    read_script(body, url, embedding.import_map);
  }
  return !is_full();
}

void RequisiteFinder::read_script(std::string_view body, const Url& url, std::string_view import_map) {
  const ImportMap map(import_map);
  const ScriptReferences references = script_references(body);
  for (const std::string& specifier : references.imports) {
    if (!is_full()) add(map.resolve(specifier, url), Destination::script);
  }
  for (const std::string& specifier : references.lazy_imports) {
    if (!is_full()) add(map.resolve(specifier, url), Destination::script, true);
  }
  for (const std::string& reference : references.assets) {
    if (!is_full()) add(url.resolve(reference), Destination::other, true);
  }
}

void RequisiteFinder::read_manifest(std::string_view body, const Url& url) {
  boost::json::error_code error;
  const boost::json::value manifest = boost::json::parse(body, error);
  const boost::json::value* icons = manifest.find_pointer("/icons", error);
  if (icons == nullptr || !icons->is_array()) return;
  for (const boost::json::value& icon : icons->get_array()) {
    const boost::json::value* source = icon.find_pointer("/src", error);
    if (source != nullptr && source->is_string() && !is_full())
      add(url.resolve(source->get_string()), Destination::image);
  }
}

void RequisiteFinder::add(const std::optional<Url>& url, Destination destination, bool is_guess) {
  if (!url) return;
  url_bytes_ += url->str().size();
  if (!is_full()) found_->push_back({urls_.emplace_back(url->str()), destination, is_guess});
}

// Short references to a long URL could otherwise fill memory.
bool RequisiteFinder::is_full() const {
  constexpr size_t most_url_bytes = 16 << 20;
  return url_bytes_ > most_url_bytes;
}

}  // namespace weft
