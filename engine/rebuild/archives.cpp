// Copies the sound members of the inputs' WARC files, byte for byte, to the shards that own their URLs.

#include <fcntl.h>

#include <charconv>

#include "core/route.hpp"
#include "engine/rebuild/job.hpp"
#include "store/warc/archive_scan.hpp"
#include "store/warc/cdxj.hpp"

namespace weft::rebuild {
namespace {

// A capture is dated by its request, so it can be this much older than the file that holds it.
constexpr auto longest_fetch = std::chrono::hours(1);

WallTime parse_warc_date(std::string_view text) {
  const auto number = [&](size_t at, size_t digits) {
    int value = 0;
    if (at + digits <= text.size()) std::from_chars(text.data() + at, text.data() + at + digits, value);
    return value;
  };
  using namespace std::chrono;
  return sys_days(year(number(0, 4)) / number(5, 2) / number(8, 2)) + hours(number(11, 2)) +
         minutes(number(14, 2)) + seconds(number(17, 2)) + milliseconds(number(20, 3));
}

std::string capture_name(std::string_view url, WallTime at) {
  return wire::key(static_cast<uint64_t>(at.time_since_epoch().count())).append(url);
}

CaptureState find_payload(Job& job, std::string_view url, WallTime at) {
  if (job.scratch.get(Fact::capture, capture_name(url, at)) != 0) return CaptureState::kept;
  const bool is_lost = job.scratch.get(Fact::capture_lost, url) != 0 ||
                       (job.unindexed_loss_from && at >= *job.unindexed_loss_from);
  return is_lost ? CaptureState::lost : CaptureState::moved_away;
}

// Copies one file. A capture is a response and the request that follows it, and is kept only if both are
// sound.
class ArchiveCopier {
 public:
  ArchiveCopier(Job& job, const warc::ArchiveFile& file) : job_(job), file_(file) {}

  void run() {
    warc::scan_archive(file_, std::bind_front(&ArchiveCopier::visit, this),
                       std::bind_front(&ArchiveCopier::note, this));
    drop();
    if (!file_.may_be_torn && !(warc_is_damaged_ && index_is_damaged_)) return;
    const WallTime from = started_ ? *started_ - longest_fetch : WallTime();
    job_.unindexed_loss_from = std::min(from, job_.unindexed_loss_from.value_or(from));
  }

 private:
  void note(const Damage& damage) {
    job_.lose(damage);
    (damage.file == file_.warc ? warc_is_damaged_ : index_is_damaged_) = true;
    if (damage.file != file_.warc) return;
    for (const std::string& url : damage.urls) job_.scratch.put(Fact::capture_lost, url, 1);
  }

  void visit(const warc::Member& member) {
    const WallTime date = parse_warc_date(member.field("WARC-Date"));
    if (member.offset == 0) started_ = date;
    if (target_ != nullptr && member.field("WARC-Concurrent-To") == record_id_) return keep(member);
    if (target_ != nullptr && member.field("WARC-Refers-To") == record_id_) return read_bytes(member);
    drop();
    if (!member.is_capture()) return;
    const auto url = Url::parse(member.url());
    if (!url) return;
    const bool is_revisit = member.type() == "revisit";
    const WallTime original = is_revisit ? parse_warc_date(member.field("WARC-Refers-To-Date")) : date;
    if (is_revisit && find_payload(job_, member.url(), original) == CaptureState::lost) return;
    date_ = date;
    target_ = &job_.targets.owner(url->view());
    record_id_ = member.field("WARC-Record-ID");
    capture_ = {.response_bytes = member.length, .revisit = is_revisit};
    summary_ = warc::cdxj::Summary::of(member);
    read_bytes(member);
  }

  void read_bytes(const warc::Member& member) {
    if (!bytes_) bytes_.emplace(file_.warc, O_RDONLY);
    Buffer& out = capture_.members;
    if (bytes_->read_at(member.offset, out.prepare(member.length), member.length) != member.length)
      throw Error(file_.warc.string() + " changed while it was being read");
    out.commit(member.length);
  }

  void drop() {
    if (std::exchange(target_, nullptr) != nullptr) job_.scratch.put(Fact::capture_lost, summary_.url, 1);
  }

  void keep(const warc::Member& request) {
    read_bytes(request);
    summary_.add_request(request.block);
    capture_.index_entry = warc::cdxj::begin_line(summary_);
    if (!capture_.revisit) job_.scratch.put(Fact::capture, capture_name(summary_.url, date_), 1);
    std::exchange(target_, nullptr)->archive.append(capture_);
    job_.progress("Copying archives", ++job_.summary.captures_kept, 0);
    job_.targets.settle();
  }

  Job& job_;
  const warc::ArchiveFile& file_;
  std::optional<File> bytes_;
  std::optional<WallTime> started_;
  bool warc_is_damaged_ = false;
  bool index_is_damaged_ = false;

  // The capture in hand, which waits for its request. There is none while `target_` is null.
  Target* target_ = nullptr;
  warc::Capture capture_;
  std::string record_id_;
  warc::cdxj::Summary summary_;
  WallTime date_;
};

}  // namespace

CaptureState find_capture(Job& job, const Page& page) {
  return find_payload(job, without_route(page.url), page.archived_at);
}

void copy_archives(Job& job) {
  for (const Source& source : job.sources) {
    std::optional<warc::ArchiveState> state;
    if (const auto& checkpoint = source.state().checkpoint())
      state = {checkpoint->crawl_id, warc::Progress::decode(source.state().meta(meta_key::archive))};
    for (const warc::ArchiveFile& file : warc::list_archives(source.directory().warc(), state))
      ArchiveCopier(job, file).run();
  }
  for (Target& target : job.targets) target.archive.close_file();
}

}  // namespace weft::rebuild
