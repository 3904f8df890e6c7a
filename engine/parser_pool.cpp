#include "engine/parser_pool.hpp"

#include "engine/page_maker.hpp"

namespace weft {
namespace {

size_t weight_of(const Parsed& parsed) {
  size_t bytes = parsed.block.bytes.size() + parsed.look_ahead.bytes();
  for (const warc::Capture& capture : parsed.captures) bytes += capture.members.capacity();
  for (const FetchResult& result : parsed.results) {
    bytes += sizeof result + result.refetched.capacity();
    for (const LinkBatch& batch : result.links) {
      for (const Candidate& candidate : batch.candidates) bytes += sizeof candidate + candidate.url.size();
    }
  }
  return bytes;
}

}  // namespace

ParserPool::ParserPool(Pipeline& pipeline, size_t threads) : pipeline_(pipeline) {
  for (size_t i = 0; i < threads; ++i) threads_.emplace_back([this] { work(); });
}

ParserPool::~ParserPool() { stop(Instant::min()); }

void ParserPool::stop(Instant deadline) {
  deadline_ = deadline;
  pipeline_.to_parse.close();
  pipeline_.to_write.close();
  for (std::thread& thread : std::exchange(threads_, {})) thread.join();
}

void ParserPool::work() {
  name_thread("parser");
  try {
    const auto is_too_late = [this] { return Clock::now() >= deadline_.load(); };
    PageMaker maker(pipeline_, is_too_late);
    const auto send = [&] {
      Parsed parsed = maker.take();
      parsed.look_ahead = LookAhead::of(parsed.results, pipeline_.rules, pipeline_.settled);
      const size_t bytes = weight_of(parsed);
      pipeline_.to_write.post(std::move(parsed), bytes);
      pipeline_.to_write.wait_for_room();
    };
    // Records gather into a block for as long as more bodies are waiting.
    while (auto parcel = pipeline_.to_parse.take()) {
      for (; parcel; parcel = pipeline_.to_parse.try_take()) {
        for (Fetched& fetched : *parcel) {
          if (!is_too_late()) maker.add(std::move(fetched));
          if (maker.full()) send();
        }
      }
      if (!maker.empty()) send();
    }
  } catch (...) {
    pipeline_.to_write.post(std::current_exception(), 0);
  }
}

}  // namespace weft
