#include "store/inbox.hpp"

#include <fcntl.h>
#include <fmt/core.h>

#include <random>

#include "core/hash.hpp"
#include "store/io/tagged_fields.hpp"

namespace weft::inbox {

namespace fs = std::filesystem;

void post(const CrawlDirectory& directory, std::span<const Seed> seeds) {
  Buffer body;
  for (const Seed& seed : seeds) {
    wire::put_text(body, seed.url);
    wire::put_number(body, seed.scheme_guessed ? 1 : 0);
  }
  Buffer file(wire::bytes_of(hash64(body.view())));
  file.append(body.view());
  const auto name =
      fmt::format("{:014}-{:08x}.seeds", wall_now().time_since_epoch().count(), std::random_device()());
  make_directory(directory.inbox());
  replace_file(directory.inbox() / name, file.view());
}

std::vector<fs::path> waiting(const CrawlDirectory& directory) {
  std::vector<fs::path> files;
  std::error_code error;
  const fs::directory_iterator entries(directory.inbox(), error);
  // Some ways of copying a crawl leave out an empty directory.
  if (error && error != std::errc::no_such_file_or_directory)
    throw_file_error("read", directory.inbox(), error.value());
  for (const fs::directory_entry& entry : entries) {
    if (entry.path().extension() == ".seeds") files.push_back(entry.path());
  }
  std::sort(files.begin(), files.end());
  return files;
}

std::vector<Seed> read(const fs::path& file) {
  const std::string bytes = File(file, O_RDONLY).read_all();
  wire::Reader in(bytes);
  const uint64_t checksum = bytes.size() < sizeof(uint64_t) ? 0 : in.fixed<uint64_t>();
  if (checksum != hash64(in.rest()))
    throw_damaged(file, "it fails its checksum. Delete it, and give its seeds again with `weft add`");
  std::vector<Seed> seeds;
  while (!in.done()) {
    const std::string_view url = in.text();
    if (url.empty()) break;
    seeds.push_back({std::string(url), in.number() != 0});
  }
  wire::skip_tagged_fields(in);
  return seeds;
}

}  // namespace weft::inbox
