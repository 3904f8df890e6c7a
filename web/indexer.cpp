#include "web/indexer.hpp"

namespace weft::web {

Indexer::Indexer(const std::vector<std::filesystem::path>& directories)
    : index_(directories), thread_([this](const std::stop_token& stop) { run(stop); }) {}

Indexer::Report Indexer::report() const {
  const std::lock_guard lock(mutex_);
  return report_;
}

void Indexer::ask_for_rebuild() {
  const std::lock_guard lock(mutex_);
  damaged_ = true;
  wake_.notify_one();
}

void Indexer::run(const std::stop_token& stop) {
  constexpr int idle_per_work = 4;
  for (bool rebuild = false; !stop.stop_requested();) {
    const Instant started = Clock::now();
    update(stop, rebuild);
    std::unique_lock lock(mutex_);
    if (rebuild) damaged_ = false;  // Damage that was reported during the rebuild was in the old index.
    const Duration rest = std::chrono::seconds(1) + idle_per_work * (Clock::now() - started);
    rebuild = wake_.wait_for(lock, stop, std::min<Duration>(rest, std::chrono::minutes(10)),
                             [&] { return damaged_; });
  }
}

void Indexer::update(const std::stop_token& stop, bool rebuild) {
  const search::OnProgress on_progress = [&](const search::Progress& progress) {
    if (stop.stop_requested()) throw Error("the server is stopping");
    const std::lock_guard lock(mutex_);
    report_.progress = progress;
  };
  Report outcome;
  try {
    rebuild ? index_.rebuild(on_progress) : index_.update(on_progress);
  } catch (const std::exception& error) {
    outcome.error = error.what();
  }
  const std::lock_guard lock(mutex_);
  report_ = std::move(outcome);
}

}  // namespace weft::web
