#include "engine/net/folder/folder_server.hpp"

#include <fmt/core.h>
#include <sys/stat.h>

#include <fstream>

#include "core/error.hpp"
#include "core/failure_words.hpp"
#include "core/percent.hpp"
#include "core/special_urls.hpp"
#include "core/text.hpp"
#include "engine/net/folder/file_list.hpp"
#include "engine/net/http/response_reader.hpp"

namespace weft::net {
namespace {

std::string_view content_type_of(const std::filesystem::path& file) {
  static constexpr auto types = std::to_array<std::pair<std::string_view, std::string_view>>(
      {{".html", "text/html"},        {".htm", "text/html"},       {".xhtml", "application/xhtml+xml"},
       {".css", "text/css"},          {".js", "text/javascript"},  {".mjs", "text/javascript"},
       {".json", "application/json"}, {".xml", "application/xml"}, {".txt", "text/plain"},
       {".md", "text/markdown"},      {".pdf", "application/pdf"}, {".svg", "image/svg+xml"},
       {".png", "image/png"},         {".jpg", "image/jpeg"},      {".jpeg", "image/jpeg"},
       {".gif", "image/gif"},         {".webp", "image/webp"},     {".avif", "image/avif"},
       {".ico", "image/x-icon"},      {".woff2", "font/woff2"},    {".mp4", "video/mp4"},
       {".webm", "video/webm"},       {".mp3", "audio/mpeg"},      {".wasm", "application/wasm"}});
  const std::string extension = ascii::lowered(file.extension().native());
  for (const auto& [ending, type] : types) {
    if (ending == extension) return type;
  }
  return "application/octet-stream";
}

// Writes an answer in HTTP and reads it back, so that limits, declined bodies and the archive work as they do
// for a server's.
class FolderAnswer {
 public:
  FolderAnswer(const Request& request, Response& response)
      : request_(request), url_(request.url), response_(response), reader_(request, response) {}

  void give(const Folder& folder) {
    if (url_.path() == folder_list_path) {
      const std::string sitemap = folder_sitemap(folder, url_.query());
      send_head("200 OK", "Content-Type: application/xml\r\n", sitemap.size());
      return reader_.feed(sitemap);
    }
    const std::string path = percent_decoded(url_.path());
    // An escaped slash is part of a name, and no file has such a name.
    if (path.find('\0') != npos || std::ranges::count(path, '/') != std::ranges::count(url_.path(), '/'))
      return send_not_found();
    std::filesystem::path file = folder.path.native() + path;
    std::error_code missing;
    if (is_directory(file, missing) && !resolve_within(folder.path, file).empty()) {
      if (!path.ends_with('/')) return send_redirect(std::string(url_.path()) + '/');
      const std::string_view index = index_file_in(file);
      if (index.empty()) return send_not_found("the folder has no index.html");
      file /= index;
    } else if (file.has_filename() && file.filename() == index_file_in(file.parent_path()) &&
               !resolve_within(folder.path, file).empty()) {
      return send_redirect(url_.path().substr(0, url_.path().rfind('/') + 1));
    }
    const std::filesystem::path real = resolve_within(folder.path, file);
    if (real.empty()) return send_not_found(exists(file, missing) ? failure_words::outside_folder : "");
    if (!is_regular_file(real, missing)) return send_not_found();
    send_file(real, content_type_of(file));
  }

 private:
  void send_head(std::string_view status, std::string_view fields, uint64_t body_bytes = 0) {
    reader_.feed(fmt::format("HTTP/1.1 {}\r\n{}Content-Length: {}\r\n\r\n", status, fields, body_bytes));
  }

  void send_not_found(std::string_view why = {}) {
    send_head("404 Not Found", "");
    response_.error = why;
  }

  void send_redirect(std::string_view path) {
    send_head("301 Moved Permanently", fmt::format("Location: {}{}{}\r\n", url_.origin(), path,
                                                   url_.target().substr(url_.path().size())));
  }

  void send_file(const std::filesystem::path& file, std::string_view content_type) {
    std::ifstream in(file, std::ios::binary);
    struct stat status {};
    if (!in || stat(file.c_str(), &status) != 0) {
      response_.error = "can't read the file: " + std::generic_category().message(errno);
      return send_head("403 Forbidden", "");
    }
    // A build may set a file's time of modification, but it can't set the time of its last change.
    const std::string etag =
        fmt::format("\"{:x}.{:x}-{:x}\"", status.st_ctim.tv_sec, status.st_ctim.tv_nsec, status.st_size);
    if (etag == request_.if_none_match) return send_head("304 Not Modified", "");
    send_head("200 OK", fmt::format("Content-Type: {}\r\nETag: {}\r\n", content_type, etag), status.st_size);
    std::array<char, 64 << 10> piece;
    while (!reader_.done() && in.read(piece.data(), piece.size()).gcount() > 0)
      reader_.feed({piece.data(), static_cast<size_t>(in.gcount())});
    reader_.finish(true);
  }

  const Request& request_;
  UrlView url_;
  Response& response_;
  ResponseReader reader_;
};

}  // namespace

FolderServer::FolderServer(const std::vector<std::string>& paths) : folders_(name_folders(paths)) {
  for (Folder& folder : folders_) {
    const std::string shown = printable(folder.path.native());
    std::error_code error;
    folder.path = canonical(folder.path, error);
    if (error) throw UsageError(fmt::format("can't read the folder {}: {}", shown, error.message()));
    if (index_file_in(folder.path).empty() && list_html_files(folder.path).empty())
      throw UsageError(fmt::format("the folder {} holds no HTML file that can be read", shown));
  }
}

Response FolderServer::answer(const Request& request) const {
  const Instant started = Clock::now();
  Response response{.started_at = wall_now()};
  const UrlView url(request.url);
  const auto folder = std::ranges::find(folders_, url.authority(), &Folder::host);
  if (folder == folders_.end()) {
    response.failure = Failure::no_such_host;
    response.error = fmt::format("{} is none of the crawl's folders", url.authority());
    return response;
  }
  if (request.keep_wire)
    response.wire_request = fmt::format("GET {} HTTP/1.1\r\nHost: {}\r\n\r\n", url.target(), url.authority());
  FolderAnswer(request, response).give(*folder);
  response.elapsed = Clock::now() - started;
  return response;
}

}  // namespace weft::net
