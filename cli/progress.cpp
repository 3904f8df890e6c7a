#include "cli/progress.hpp"

#include <fmt/core.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "core/text.hpp"

namespace weft::cli {
namespace {

constexpr uint64_t seconds_between_lines = 5;
constexpr const char* erase_line = "\r\x1b[K";

size_t terminal_width() {
  winsize size{};
  return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

}  // namespace

Progress::Progress() : on_terminal_(isatty(STDERR_FILENO) == 1) {}

Progress::~Progress() {
  if (on_terminal_ && shown_ > 0) std::fputs(erase_line, stderr);
}

void Progress::show(const CrawlStatus& status) {
  const Totals& totals = status.totals;
  const Activity& activity = status.activity;
  const uint64_t errors = totals.pages - totals.outcomes[static_cast<size_t>(Outcome::ok)] -
                          totals.outcomes[static_cast<size_t>(Outcome::redirect)];
  // A wait for the cluster or for failing hosts is explained in full, since the user may have to act on it.
  const bool explains = activity.limited_by == "cluster" || activity.limited_by == "failures";
  const std::string limit = printable(explains ? activity.explanation : activity.limited_by);
  const std::string line =
      fmt::format("{} pages  {:.1f} pages/s  {:.1f} MB/s  {} queued  {} hosts  {} errors  [{}]",
                  with_commas(totals.pages), activity.pages_per_second, activity.bytes_per_second / 1e6,
                  with_commas(totals.queued), with_commas(totals.hosts), with_commas(errors), limit);
  // A failed write is ignored, so that the crawl goes on when the reader of its log has gone.
  if (on_terminal_) {
    std::fputs((erase_line + line.substr(0, terminal_width() - 1)).c_str(), stderr);
  } else if (shown_ % seconds_between_lines == 0) {
    std::fputs((line + "\n").c_str(), stderr);
  }
  ++shown_;
}

}  // namespace weft::cli
