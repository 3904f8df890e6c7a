#pragma once

#include "engine/fetch_loop.hpp"
#include "engine/parser_pool.hpp"
#include "engine/render/renderer.hpp"

namespace weft {

// All of a run's threads but the writer's: as many event loops, parsers and tabs as the settings and the
// cores call for.
class Workers {
 public:
  Workers(Pipeline& pipeline, NetContext& net);

  size_t connections() const { return connections_; }

  // Each goes to the loop of its host's registrable domain, which also keeps that domain's cookies.
  void deliver(std::vector<Delivery> deliveries);
  void budget_grew();
  LoopReport report() const;

  // Stops fetching at once, and parsing soon after. What they had finished is in the writer's mailbox.
  void stop();
  void add_latencies(Latencies& sum) const;

 private:
  size_t connections_;
  std::unique_ptr<render::Renderer> renderer_;
  ParserPool parsers_;
  std::vector<std::unique_ptr<FetchLoop>> loops_;
};

}  // namespace weft
