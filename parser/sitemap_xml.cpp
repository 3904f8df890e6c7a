#include <expat.h>
#include <fmt/format.h>

#include <array>
#include <memory>

#include "core/ascii.hpp"
#include "parser/sitemap_dates.hpp"
#include "parser/sitemap_list.hpp"

namespace weft {
namespace {

using Kind = SitemapList::Kind;

// Every seed is tried as a sitemap, and its first element nearly always shows that it is none.
constexpr size_t first_chunk_bytes = 512;
constexpr size_t chunk_bytes = 256 << 10;
// Expat scans an unfinished tag or comment again for each chunk.
constexpr size_t max_token_bytes = 1 << 20;
constexpr size_t max_depth = 100;
// Every relative URL repeats its xml:base, so the base must be short.
constexpr size_t max_base_bytes = 1024;

std::string_view local_name(std::string_view name) { return name.substr(name.find(':') + 1); }

bool is_known_root(std::string_view name) {
  return std::find(sitemap_roots.begin(), sitemap_roots.end(), local_name(name)) != sitemap_roots.end();
}

std::optional<std::string_view> attribute(const XML_Char** attributes, std::string_view name) {
  for (; *attributes != nullptr; attributes += 2) {
    if (attributes[0] == name) return attributes[1];
  }
  return std::nullopt;
}

// Cuts a document into chunks, escaping each "&" that starts no reference: the commonest fault in sitemaps.
class Chunks {
 public:
  explicit Chunks(std::string_view xml) : rest_(xml) {}

  bool done() const { return rest_.empty(); }

  std::string_view next() {
    chunk_.clear();
    const size_t most = std::exchange(next_chunk_bytes_, chunk_bytes);
    for (; !rest_.empty() && chunk_.size() < most; rest_.remove_prefix(1)) {
      const char c = rest_.front();
      chunk_ += c;
      if (c == '<' && rest_.starts_with("<![CDATA[")) in_cdata_ = true;
      if (c == ']' && rest_.starts_with("]]>")) in_cdata_ = false;
      if (c == '&' && !in_cdata_ && !at_reference()) chunk_ += "amp;";
    }
    return chunk_;
  }

 private:
  bool at_reference() const {
    static constexpr auto starts =
        std::to_array<std::string_view>({"&amp;", "&lt;", "&gt;", "&quot;", "&apos;", "&#"});
    return std::any_of(starts.begin(), starts.end(),
                       [&](std::string_view start) { return rest_.starts_with(start); });
  }

  std::string_view rest_;
  std::string chunk_;
  size_t next_chunk_bytes_ = first_chunk_bytes;
  bool in_cdata_ = false;
};

// Knows elements by their path from the root. Namespaces are too often wrong or missing to go by, so an
// extension such as image:loc is told apart by having another prefix than the root.
class XmlReader {
 public:
  explicit XmlReader(SitemapList& list) : parser_(XML_ParserCreate("UTF-8"), XML_ParserFree), list_(list) {
    if (!parser_) throw std::bad_alloc();
    XML_SetUserData(parser_.get(), this);
    XML_SetElementHandler(
        parser_.get(),
        [](void* self, const XML_Char* name, const XML_Char** attributes) {
          of(self).open(name, attributes);
        },
        [](void* self, const XML_Char*) { of(self).close(); });
    XML_SetCharacterDataHandler(
        parser_.get(), [](void* self, const XML_Char* text, int size) { of(self).text_.append(text, size); });
    XML_SetStartDoctypeDeclHandler(
        parser_.get(), [](void* self, const XML_Char* root, const XML_Char*, const XML_Char*, int subset) {
          if (subset != 0) of(self).refuse_declarations(root);
        });
  }

  bool read(std::string_view xml) {
    XML_Index fed = 0;
    XML_Index parsed = 0;
    for (Chunks chunks(xml); !chunks.done() && !list_.stopped();) {
      const std::string_view chunk = chunks.next();
      if (XML_Parse(parser_.get(), chunk.data(), static_cast<int>(chunk.size()), chunks.done()) !=
          XML_STATUS_OK) {
        // What follows the root, such as a cache's footer, does no harm.
        if (!recognised_ || !parents_.empty())
          list_.stop(fmt::format("bad XML: {}", XML_ErrorString(XML_GetErrorCode(parser_.get()))));
        break;
      }
      fed += static_cast<XML_Index>(chunk.size());
      parsed = std::max(parsed, XML_GetCurrentByteIndex(parser_.get()));
      if (static_cast<size_t>(fed - parsed) > max_token_bytes)
        list_.stop("a tag or comment is longer than 1 MiB");
    }
    return recognised_;
  }

 private:
  static XmlReader& of(void* self) { return *static_cast<XmlReader*>(self); }

  const Url& base() const { return bases_.empty() ? list_.base() : bases_.back().second; }

  void stop(std::string problem) {
    list_.stop(std::move(problem));
    XML_StopParser(parser_.get(), XML_FALSE);
  }

  // Refusing a DOCTYPE's declarations prevents entity expansion attacks.
  void refuse_declarations(std::string_view root) {
    recognised_ = is_known_root(root);
    stop("its DOCTYPE has declarations, which are not read");
  }

  void open(std::string_view name, const XML_Char** attributes) {
    if (parents_.empty()) {
      recognised_ = is_known_root(name);
      if (!recognised_) return stop("not a sitemap");
      prefix_ = name.substr(0, name.size() - local_name(name).size());
    }
    if (parents_.size() == max_depth) return stop("elements are nested too deeply");
    parents_.push_back(path_.size());
    path_.append("/").append(name.substr(name.starts_with(prefix_) ? prefix_.size() : 0));
    text_.clear();
    if (const auto written = attribute(attributes, "xml:base")) {
      if (auto url = base().resolve(*written); url && url->str().size() <= max_base_bytes)
        bases_.emplace_back(parents_.size(), std::move(*url));
    }

    if (path_ == "/feed/entry/link" && attribute(attributes, "rel").value_or("alternate") == "alternate")
      add(Kind::page, attribute(attributes, "href").value_or(""));
    if (path_ == "/rss/channel/item/guid") guid_is_link_ = attribute(attributes, "isPermaLink") != "false";
  }

  void close() {
    if (list_.stopped()) return;
    if (path_ == "/urlset/url/loc" || path_ == "/RDF/item/link") {
      add(Kind::page, text_);
    } else if (path_ == "/urlset/url/lastmod") {
      lastmod_ = parse_lastmod(text_);
    } else if (path_ == "/urlset/url") {
      // The date can come before the location or after it.
      list_.date_pages(std::exchange(first_undated_, list_.pages()), std::exchange(lastmod_, {}));
    } else if (path_ == "/sitemapindex/sitemap/loc" || path_ == "/urlset/sitemap/loc" ||
               (path_ == "/sitemapindex/sitemap" && Url::parse(text_))) {
      add(Kind::sitemap, text_);
    } else if (path_.starts_with("/rss/channel/item")) {
      close_in_rss_item();
    }
    text_.clear();
    if (!bases_.empty() && bases_.back().first == parents_.size()) bases_.pop_back();
    path_.resize(parents_.back());
    parents_.pop_back();
  }

  // An item without a link is known by its guid, if that is a permalink.
  void close_in_rss_item() {
    if (path_ == "/rss/channel/item/link" && !ascii::trim(text_).empty()) item_link_ = text_;
    if (path_ == "/rss/channel/item/guid" && guid_is_link_ && item_link_.empty() && Url::parse(text_))
      item_link_ = text_;
    if (path_ == "/rss/channel/item") add(Kind::page, std::exchange(item_link_, {}));
  }

  // U+FFFD stands for bytes that could not be decoded, so the URL would be wrong.
  void add(Kind kind, std::string_view location) {
    if (location.find("\uFFFD") == std::string_view::npos) list_.add(kind, location, base());
  }

  std::unique_ptr<XML_ParserStruct, decltype(&XML_ParserFree)> parser_;
  SitemapList& list_;
  bool recognised_ = false;
  std::string prefix_;
  std::string path_;
  std::vector<size_t> parents_;                // The length of path_ outside each open element.
  std::vector<std::pair<size_t, Url>> bases_;  // The depth and URL of each xml:base in force.
  std::string text_;
  std::string item_link_;
  bool guid_is_link_ = false;
  WallTime lastmod_;
  size_t first_undated_ = 0;
};

}  // namespace

bool read_sitemap_xml(std::string_view xml, SitemapList& list) { return XmlReader(list).read(xml); }

}  // namespace weft
