#include "tests/archive/wacz_file.hpp"

#include <boost/json/parse.hpp>
#include <boost/json/serialize.hpp>

#include "core/ascii.hpp"

namespace weft::test {
namespace {

std::string sha256sum(const std::string& bytes) {
  return "sha256:" + run({"sha256sum"}, {.input = bytes}).out.substr(0, 64);
}

std::string gunzipped(const std::string& bytes) {
  const Finished finished = run({"gzip", "-d"}, {.input = bytes});
  EXPECT_EQ(finished.status, 0) << finished.err;
  return finished.out;
}

std::string part_of(const std::string& bytes, const Row& place) {
  return bytes.substr(std::stoull(field(place, "offset")), std::stoull(field(place, "length")));
}

WaczFile::IndexLine take_index_line(std::string_view& lines) {
  std::string_view line = ascii::take_field(lines, '\n');
  return {std::string(ascii::take_field(line, ' ')), std::string(ascii::take_field(line, ' ')),
          boost::json::parse(line).as_object()};
}

}  // namespace

WaczFile::WaczFile(Strings directories, int exit_status) {
  directories.insert(directories.begin(), "export");
  directories.insert(directories.end(), {"--wacz", file_});
  const Finished exporting = weft(directories);
  EXPECT_EQ(exporting.status, exit_status) << exporting;
  messages_ = exporting.err;
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder_.path()), {}), 1)
      << "something was left behind";
  const Finished unpacking = run({"unzip", "-v", file_});
  for (std::string_view rest = unpacking.out; !rest.empty();) {
    const std::string_view line = ascii::take_field(rest, '\n');
    EXPECT_TRUE(!line.ends_with(".gz") || line.find("Stored") != npos) << line;
  }
  EXPECT_EQ(run({"unzip", file_, "-d", unpacked_}).status, 0);
  check_digests();
}

void WaczFile::check_digests() const {
  const Row digest = boost::json::parse(read("datapackage-digest.json")).as_object();
  EXPECT_EQ(field(digest, "hash"), sha256sum(read(field(digest, "path"))));
  const Row manifest = boost::json::parse(read("datapackage.json")).as_object();
  EXPECT_EQ(field(manifest, "wacz_version"), "1.1.1");
  EXPECT_EQ(field(manifest, "profile"), "data-package");
  const boost::json::array& resources = manifest.at("resources").as_array();
  for (const boost::json::value& resource : resources) {
    const std::string bytes = read(field(resource.as_object(), "path"));
    EXPECT_EQ(field(resource.as_object(), "hash"), sha256sum(bytes)) << resource;
    EXPECT_EQ(resource.at("bytes"), bytes.size()) << resource;
  }
  const auto is_file = [](const std::filesystem::directory_entry& entry) { return entry.is_regular_file(); };
  EXPECT_EQ(std::count_if(std::filesystem::recursive_directory_iterator(unpacked_), {}, is_file),
            resources.size() + 2);
}

Rows WaczFile::pages() const {
  Rows rows = parse_json_lines(read("pages/pages.jsonl"));
  EXPECT_EQ(field(rows.at(0), "format"), "json-pages-1.0");
  rows.erase(rows.begin());
  return rows;
}

std::vector<WaczFile::IndexLine> WaczFile::index() const {
  const std::string blocks = read("indexes/index.cdx.gz");
  const std::string list = read("indexes/index.idx");
  std::string_view starts = list;
  EXPECT_EQ(take_index_line(starts).key, "!meta");
  std::vector<IndexLine> lines;
  while (!starts.empty()) {
    const IndexLine start = take_index_line(starts);
    const std::string packed = part_of(blocks, start.fields);
    EXPECT_EQ(field(start.fields, "digest"), sha256sum(packed));
    const std::string block = gunzipped(packed);
    EXPECT_TRUE(block.starts_with(start.key + ' ' + start.time + ' '));
    for (std::string_view rest = block; !rest.empty();) lines.push_back(take_index_line(rest));
    EXPECT_NE(record_at(lines.back()).find("WARC-Target-URI: " + field(lines.back().fields, "url") + "\r\n"),
              npos);
  }
  EXPECT_TRUE(
      std::ranges::is_sorted(lines, {}, [](const IndexLine& line) { return line.key + ' ' + line.time; }));
  return lines;
}

std::string WaczFile::record_at(const IndexLine& line) const {
  return gunzipped(part_of(read("archive/" + field(line.fields, "filename")), line.fields));
}

Rows WaczFile::replay(Rows visits) const {
  const Rows listed = pages();
  std::string input;
  for (Row& visit : visits) {
    if (!visit.contains("ts")) visit["ts"] = row_for(listed, field(visit, "url")).at("ts");
    input += boost::json::serialize(visit) + '\n';
  }
  const Finished finished =
      Process({"node", source_dir() / "tests/archive/replay.js", file_}, {.input = input}).wait(3 * patience);
  EXPECT_EQ(finished.status, 0) << finished;
  return parse_json_lines(finished.out);
}

}  // namespace weft::test
