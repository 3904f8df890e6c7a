#include "engine/workers.hpp"

#include "core/domain.hpp"

namespace weft {
namespace {

constexpr size_t least_connections_per_loop = 100;
constexpr Duration parsing_grace = std::chrono::milliseconds(300);

}  // namespace

Workers::Workers(Pipeline& pipeline, NetContext& net)
    : connections_(fit_connections(pipeline.settings.fetch.connections)),
      parsers_(pipeline, threads_for(pipeline.settings.parser.threads)) {
  const size_t loops = std::clamp<size_t>(connections_ / least_connections_per_loop, 1,
                                          threads_for(pipeline.settings.fetch.threads));
  for (size_t i = 0; i < loops; ++i)
    loops_.push_back(std::make_unique<FetchLoop>(pipeline, net, (connections_ + i) / loops));
}

void Workers::deliver(std::vector<Delivery> deliveries) {
  if (deliveries.empty()) return;
  std::vector<std::vector<Delivery>> parcels(loops_.size());
  for (Delivery& delivery : deliveries) {
    // The high bits choose the loop, since the low ones have chosen the shard.
    const size_t loop = (host_id(registrable_domain(delivery.host)) >> 32) % loops_.size();
    parcels[loop].push_back(std::move(delivery));
  }
  for (size_t i = 0; i < loops_.size(); ++i) {
    if (!parcels[i].empty()) loops_[i]->deliver(std::move(parcels[i]));
  }
}

void Workers::budget_grew() {
  for (const auto& loop : loops_) loop->budget_grew();
}

LoopReport Workers::report() const {
  LoopReport sum;
  for (const auto& loop : loops_) {
    const LoopReport report = loop->report();
    sum.survey.merge(report.survey);
    sum.in_flight += report.in_flight;
    sum.peak_in_flight += report.peak_in_flight;
    sum.saturated |= report.saturated;
    sum.held_back |= report.held_back;
  }
  return sum;
}

void Workers::stop() {
  for (const auto& loop : loops_) loop->stop();
  parsers_.stop(Clock::now() + parsing_grace);
}

void Workers::add_latencies(Latencies& sum) const {
  for (const auto& loop : loops_) sum.merge(loop->latencies());
}

}  // namespace weft
