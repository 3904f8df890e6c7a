#include "store/warc/archive_scan.hpp"

#include <fmt/core.h>

#include <map>
#include <set>

#include "core/ascii.hpp"
#include "core/text.hpp"
#include "store/warc/cdxj.hpp"
#include "store/warc/member_reader.hpp"

namespace weft::warc {
namespace {

namespace fs = std::filesystem;

std::optional<std::string> read_index(const ArchiveFile& file) {
  try {
    FileWindow window(file.index, file.committed ? file.committed->index_bytes : UINT64_MAX);
    return std::string(window.from(0, window.size()));
  } catch (const Error&) {
    if (fs::exists(file.index)) throw;
    return std::nullopt;
  }
}

class ArchiveScan {
 public:
  ArchiveScan(const ArchiveFile& file, const DamageListener& on_damage)
      : file_(file), on_damage_(on_damage), index_text_(read_index(file)) {
    if (!index_text_) index_text_ = read_index(file_ = as_it_is_now(file));
    if (index_text_) parse_index(*index_text_);
  }

  void run(const MemberVisitor& visit) {
    if (fs::exists(file_.warc)) {
      read_members(visit);
    } else if (file_.committed) {
      report_range(0, UINT64_MAX, "it is missing");
    } else {
      report_range(0, UINT64_MAX,
                   "it is missing, though its index is here (a file is moved away with its index)");
    }
    report_index();
  }

 private:
  void parse_index(std::string_view text) {
    const bool is_sorted = file_.index.extension() == index_suffix;
    if (file_.may_be_torn) text = text.substr(0, text.rfind('\n') + 1);
    if (!text.empty() && !text.ends_with('\n')) ++wrong_lines_;
    for (std::string_view previous; !text.empty();) {
      const std::string_view line = ascii::take_field(text, '\n');
      const auto entry = cdxj::parse(line);
      const bool in_order = !is_sorted || std::exchange(previous, line) <= line;
      if (!entry || !entries_.emplace(entry->offset, *entry).second || !in_order) ++wrong_lines_;
    }
  }

  void read_members(const MemberVisitor& visit) {
    MemberReader reader(file_.warc, file_.committed ? file_.committed->warc_bytes : UINT64_MAX);
    bool wants_more = true;  // A file ends with the request of its last capture.
    for (uint64_t offset = 0; offset < reader.size();) {
      if (const auto member = reader.read(offset)) {
        if (member->is_capture()) check_entry(*member);
        wants_more = member->type() != "request";
        offset += member->length;
        visit(*member);
        continue;
      }
      const bool ran_out = reader.ran_out();
      const uint64_t next = find_member_after(reader, offset);
      if (next == reader.size() && ran_out) return report_cut(offset);
      report_range(
          offset, next,
          fmt::format("bytes {} to {} fail their checksum", with_commas(offset), with_commas(next - 1)));
      wants_more = false;
      offset = next;
    }
    const bool is_short =
        file_.committed ? reader.size() < file_.committed->warc_bytes : entries_.contains(reader.size());
    if (wants_more || is_short) report_cut(reader.size());
  }

  // A body can itself be a WARC file, whose members must not be taken for ours. So a member that lies inside
  // an indexed capture counts only if the index lists it too.
  uint64_t find_member_after(MemberReader& reader, uint64_t offset) const {
    for (offset = reader.find(offset + 1); offset < reader.size(); offset = reader.find(offset + 1)) {
      const auto next = entries_.lower_bound(offset);
      if (next == entries_.begin() || (next != entries_.end() && next->first == offset)) break;
      const cdxj::Entry& before = std::prev(next)->second;
      if (offset >= before.offset + before.length) break;
    }
    return offset;
  }

  void check_entry(const Member& member) {
    const auto found = entries_.find(member.offset);
    if (found != entries_.end()) {
      if (!cdxj::describes(found->second, member, file_.warc.filename().string()))
        misindexed_.emplace_back(member.url());
      entries_.erase(found);
    } else if (index_text_ && !file_.may_be_torn) {
      misindexed_.emplace_back(member.url());
    }
  }

  void report_cut(uint64_t offset) {
    if (file_.may_be_torn) return;
    report_range(offset, UINT64_MAX,
                 fmt::format("it is cut short, so the bytes from {} on can't be read", with_commas(offset)));
  }

  void report_range(uint64_t from, uint64_t to, const std::string& how) {
    Damage damage{file_.warc, how};
    for (auto entry = entries_.lower_bound(from); entry != entries_.end() && entry->first < to;) {
      damage.urls.push_back(entry->second.url);
      entry = entries_.erase(entry);
    }
    if (index_text_)
      damage.what += fmt::format(". The index lists {} there", counted(damage.urls.size(), "response"));
    on_damage_(damage);
  }

  void report_index() {
    if (!index_text_) return on_damage_({file_.index, "it is missing"});
    const uint64_t wrong = wrong_lines_ + (file_.may_be_torn ? 0 : entries_.size());
    if (wrong == 0 && misindexed_.empty()) return;
    on_damage_({.file = file_.index,
                .what = fmt::format("it lacks the right line for {}, and has {} that can't be used",
                                    counted(misindexed_.size(), "response"), counted(wrong, "line")),
                .urls = misindexed_});
  }

  ArchiveFile file_;
  const DamageListener& on_damage_;
  std::optional<std::string> index_text_;    // A file is closed once its index reaches 32 MiB.
  std::map<uint64_t, cdxj::Entry> entries_;  // By offset, those that the scan has yet to meet.
  uint64_t wrong_lines_ = 0;
  std::vector<std::string> misindexed_;
};

std::set<std::string> stems_in(const fs::path& folder) {
  std::set<std::string> stems;
  std::error_code missing;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, missing)) {
    const std::string name = entry.path().filename().string();
    for (const std::string_view suffix : {warc_suffix, index_suffix, unsorted_suffix}) {
      if (name.starts_with("weft-") && name.ends_with(suffix))
        stems.insert(name.substr(0, name.size() - suffix.size()));
    }
  }
  return stems;
}

}  // namespace

std::vector<ArchiveFile> list_archives(const fs::path& folder, const std::optional<ArchiveState>& state) {
  std::set<std::string> stems = stems_in(folder);
  const std::string open = state ? file_stem(state->crawl_id, state->progress.file) : "";
  const bool has_open = state && state->progress.warc_bytes != 0;
  if (has_open) stems.insert(open);

  std::vector<ArchiveFile> files;
  for (const std::string& stem : stems) {
    const auto path = [&](std::string_view suffix) { return folder / (stem + std::string(suffix)); };
    const bool is_ours = state && stem.starts_with(open.substr(0, open.rfind('-')));
    if (has_open && stem == open) {
      files.push_back({path(warc_suffix), path(unsorted_suffix), state->progress});
    } else if (!is_ours || std::pair(stem.size(), stem) < std::pair(open.size(), open)) {
      const bool unsorted = fs::exists(path(unsorted_suffix)) && !fs::exists(path(index_suffix));
      files.push_back({.warc = path(warc_suffix),
                       .index = path(unsorted ? unsorted_suffix : index_suffix),
                       .may_be_torn = unsorted && !is_ours});
    }
  }
  return files;
}

ArchiveFile as_it_is_now(const ArchiveFile& file) {
  const fs::path sorted = fs::path(file.index).replace_extension(index_suffix);
  return fs::exists(sorted) ? ArchiveFile{file.warc, sorted} : file;
}

void scan_archive(const ArchiveFile& file, const MemberVisitor& visit, const DamageListener& on_damage) {
  ArchiveScan(file, on_damage).run(visit);
}

}  // namespace weft::warc
