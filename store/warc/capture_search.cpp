#include "store/warc/capture_search.hpp"

#include <set>

#include "core/ascii.hpp"
#include "store/io/file_window.hpp"
#include "store/warc/cdxj.hpp"
#include "store/warc/surt.hpp"

namespace weft::warc {
namespace {

constexpr size_t longest_index_line = 1 << 20;

// The line that starts at `offset`, or the rest of the one that it lies in, without its end.
std::string_view index_line_at(FileWindow& index, uint64_t offset) {
  std::string_view bytes = index.from(offset, 1);
  if (bytes.find('\n') == npos) bytes = index.from(offset, longest_index_line);
  return bytes.substr(0, bytes.find('\n'));
}

// The start of a line that comes a little before any that begins with `key`.
uint64_t bisect_index(FileWindow& index, std::string_view key) {
  uint64_t low = 0;
  for (uint64_t high = index.size(); high - low > longest_index_line;) {
    const uint64_t middle = low + (high - low) / 2;
    const uint64_t start = middle + index_line_at(index, middle).size() + 1;
    if (start < high && index_line_at(index, start) < key) {
      low = start;
    } else {
      high = middle;
    }
  }
  return low;
}

void add_responses(const ArchiveFile& file, std::string_view url, const std::string& key,
                   std::vector<CapturePlace>& found) {
  const bool is_sorted = file.index.extension() == index_suffix;
  FileWindow index(file.index, file.committed ? file.committed->index_bytes : UINT64_MAX);
  for (uint64_t offset = is_sorted ? bisect_index(index, key) : 0; offset < index.size();) {
    const std::string_view line = index_line_at(index, offset);
    offset += line.size() + 1;
    if (is_sorted && line.substr(0, key.size()) > key) return;
    const auto entry = line.starts_with(key) ? cdxj::parse(line) : std::nullopt;
    if (entry && entry->url == url && entry->mime != cdxj::revisit_mime && !entry->post_query)
      found.push_back({file.warc, entry->offset});
  }
}

}  // namespace

std::vector<CapturePlace> find_responses(const std::vector<ArchiveFile>& files, std::string_view url) {
  const std::set<std::string> keys = {surt_key(url) + ' ', version_1_key(url) + ' '};
  std::vector<CapturePlace> found;
  for (const ArchiveFile& listed : files) {
    const ArchiveFile file = as_it_is_now(listed);
    if (!std::filesystem::exists(file.warc) || !std::filesystem::exists(file.index)) continue;
    for (const std::string& key : keys) add_responses(file, url, key, found);
  }
  std::ranges::sort(found, {}, [](const CapturePlace& place) { return std::tie(place.warc, place.offset); });
  return found;
}

}  // namespace weft::warc
