#include "frontier/pause_file.hpp"

#include <fcntl.h>

#include <ctime>

#include "store/io/wire.hpp"

namespace weft {
namespace {

using std::chrono::milliseconds;

constexpr size_t ring_slots = 8192;  // Slot 0 is the heartbeat, and these follow it.

WallTime boot_time(WallTime now) {
  timespec up{};
  clock_gettime(CLOCK_BOOTTIME, &up);
  return now - std::chrono::seconds(up.tv_sec);
}

}  // namespace

uint64_t PauseFile::Slot::expected_checksum() const {
  return hash64(wire::bytes_of(*this).substr(0, sizeof(Slot) - sizeof checksum));
}

PauseFile::PauseFile(const std::filesystem::path& path, WallTime now) : file_(path, O_RDWR | O_CREAT) {
  const std::string bytes = file_.read_all();
  // Without a sound heartbeat, the last run may have ended just now.
  if (!bytes.empty()) quiet_since_ = now;
  wire::Reader in(bytes);
  for (size_t index = 0; in.rest().size() >= sizeof(Slot); ++index) {
    const auto slot = in.fixed<Slot>();
    if (slot.checksum != slot.expected_checksum()) continue;
    const WallTime at{milliseconds(slot.at_ms)};
    if (index == 0) {
      // After a power cut the heartbeat may be old, but the machine was quiet while it started.
      quiet_since_ = std::min(now, std::max(at, boot_time(now)));
      continue;
    }
    const WallTime from = slot.is_delay != 0 ? quiet_since_.value_or(now) : at;
    const Rest rest{from, from + milliseconds(slot.wait_ms)};
    if (rest.until > now)
      unexpired_.push_back({{slot.host, rest}, slot.is_delay != 0 ? std::optional(at) : std::nullopt});
  }
}

void PauseFile::forget_waits() const {
  if (file_.size() > sizeof(Slot)) file_.truncate(sizeof(Slot));
}

void PauseFile::write(size_t index, Slot slot) const {
  slot.checksum = slot.expected_checksum();
  file_.write_at(index * sizeof slot, wire::bytes_of(slot));
}

void PauseFile::heartbeat(WallTime now) const {
  stopped(now + std::chrono::ceil<milliseconds>(heartbeat_interval * 4));
}

void PauseFile::stopped(WallTime now) const { write(0, {.at_ms = now.time_since_epoch().count() + 1}); }

void PauseFile::note(const Notice& notice) {
  Slot slot;
  if (const auto* pause = std::get_if<notice::Pause>(&notice)) {
    slot = {.host = pause->host,
            .at_ms = pause->rest.from.time_since_epoch().count(),
            .wait_ms = (pause->rest.until - pause->rest.from).count()};
  } else if (const auto* robots = std::get_if<notice::Robots>(&notice);
             robots != nullptr && robots->crawl_delay) {
    slot = {.host = host_id(UrlView(robots->cached.origin).host()),
            .at_ms = robots->cached.fetched_at.time_since_epoch().count(),
            .wait_ms = std::chrono::ceil<milliseconds>(*robots->crawl_delay).count(),
            .is_delay = 1};
  } else {
    return;
  }
  write(1 + sequence_++ % ring_slots, slot);
}

}  // namespace weft
