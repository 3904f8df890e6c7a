#include "engine/wacz/wacz.hpp"

#include <fmt/core.h>

#include <set>

#include "core/version.hpp"
#include "engine/reparse/archived_response.hpp"
#include "engine/wacz/index_files.hpp"
#include "engine/wacz/page_list.hpp"
#include "engine/wacz/stand_ins.hpp"

namespace weft::wacz {
namespace {

// A shard that owned no URL has no files, which is no fault if another has some.
std::vector<warc::ArchiveFile> archives_of(Shards shards) {
  std::vector<warc::ArchiveFile> files;
  for (const CrawlReader& shard : shards)
    std::ranges::move(reparse::list_archive(shard), std::back_inserter(files));
  return files.empty() ? reparse::require_archive(shards.front()) : files;
}

// Puts one WARC file into the package as it is, and its captures into the table.
class WarcReader {
 public:
  WarcReader(std::string name, CaptureTable& captures, StandIns& stand_ins)
      : name_(std::move(name)), captures_(captures), stand_ins_(stand_ins) {}

  void read(const warc::ArchiveFile& file, Package& package) {
    warc::scan_archive(file, std::bind_front(&WarcReader::visit, this), process_damage_listener());
    add_capture_in_hand();
    if (sound_bytes_ > 0) package.add("archive/" + name_, file.warc, sound_bytes_);
  }

 private:
  void visit(const warc::Member& member) {
    sound_bytes_ = member.offset + member.length;
    if (in_hand_ && member.field("WARC-Concurrent-To") == record_id_)
      in_hand_->summary.add_request(member.block);
    if (!member.is_capture()) return;
    add_capture_in_hand();
    record_id_ = member.field("WARC-Record-ID");
    in_hand_ = stand_ins_.replace(member);
    if (!in_hand_) in_hand_ = PlacedCapture::of(member, name_);
  }

  void add_capture_in_hand() {
    if (const auto capture = std::exchange(in_hand_, std::nullopt)) captures_.add(*capture);
  }

  const std::string name_;
  CaptureTable& captures_;
  StandIns& stand_ins_;
  std::optional<PlacedCapture> in_hand_;  // It waits for its request record.
  std::string record_id_;
  uint64_t sound_bytes_ = 0;  // A running crawl's file goes on after these.
};

boost::json::object describe(const PageList& pages) {
  boost::json::object about{{"created", to_rfc3339(wall_now())},
                            {"software", fmt::format("weft/{}", version())}};
  if (pages.main_url.empty()) return about;
  about["title"] = UrlView(pages.main_url).authority();
  about["mainPageUrl"] = pages.main_url;
  about["mainPageDate"] = to_rfc3339(pages.main_date);
  return about;
}

}  // namespace

Contents write(Shards shards, const std::filesystem::path& file) {
  const std::vector<warc::ArchiveFile> archives = archives_of(shards);
  Package package(file);
  CaptureTable captures;
  StandIns stand_ins(package);
  std::set<std::string> names;
  for (const warc::ArchiveFile& archive : archives) {
    // The copies of one crawl give their files the same names.
    std::string name = archive.warc.filename();
    if (!names.insert(name).second) names.insert(name = fmt::format("{}-{}", names.size(), name));
    WarcReader(name, captures, stand_ins).read(archive, package);
  }
  stand_ins.finish();
  captures.finish();

  const uint64_t lines = write_index_files(captures, package);
  const PageList pages = write_page_list(shards, captures, package);
  package.finish(describe(pages));
  return {pages.listed, lines, pages.left_out};
}

}  // namespace weft::wacz
