#pragma once

#include <map>
#include <mutex>
#include <unordered_set>

#include "core/lru_cache.hpp"
#include "core/records.hpp"
#include "core/settings.hpp"
#include "parser/script_signs.hpp"

namespace weft::render {

// What a page holds before it is rendered, kept for a comparison with what it holds after.
class Baseline {
 public:
  explicit Baseline(const Content& content);
  // A hash of the words, links and items that are new in `rendered`. It is 0 if they are too few to be worth
  // a browser.
  uint64_t gain_in(const Content& rendered) const;

 private:
  std::unordered_set<uint64_t> parts_;  // The hashes of its words, links and items' values.
  size_t least_new_bytes_;
};

// Decides which pages the mode `auto` renders. A page's markup says whether rendering is worth a trial. Each
// host then teaches, for each kind of sign and set of scripts, whether it adds anything. Any thread may use
// it.
class Policy {
 public:
  enum class Choice : uint8_t {
    skip,
    trial,  // It need not be rendered after all, if other trials fail while it waits.
    render,
  };

  // Whether a page that was chosen for a trial still gets it.
  struct Trial {
    // It is set if it does, and must be kept until the result has been learned.
    std::shared_ptr<const void> token;
    bool is_undecided = false;  // That depends on trials whose results are yet to be learned.
  };

  explicit Policy(const RenderSettings& settings)
      : tries_any_script_(settings.scroll > 0 || !settings.wait_for.empty()) {}

  // Whether to read a page's signs. The long pages of a host that never shows any are spared the time.
  bool wants_signs(std::string_view host, size_t text_bytes);
  Choice choose(std::string_view host, const ScriptSigns& signs);
  Trial begin_trial(std::string_view host, const ScriptSigns& signs);
  // `gain` is from Baseline. A shell that `lacked_data` and gained nothing is weak evidence about the others.
  void learn(std::string_view host, const ScriptSigns& signs, uint64_t gain, bool lacked_data = false);

 private:
  struct Tally {
    bool has_added = false;
    uint32_t barren = 0;  // How many of the latest renderings in a row added nothing.
    uint64_t last_gain = 0;
    uint32_t skipped = 0;  // How many pages were skipped because of that.
  };

  struct Host {
    uint32_t pages_without_sign = 0;  // In a row.
    uint32_t pages_without_data = 0;
    std::weak_ptr<const void> open_trials;
    Tally all;
    std::map<std::pair<ScriptSigns::Kind, uint64_t>, Tally> by_signs;
  };

  // The tally that says to stop rendering such pages, if one does.
  static Tally* objection(Host& host, const ScriptSigns& signs);

  const bool tries_any_script_;
  std::mutex mutex_;
  LruCache<Host> hosts_{100'000};
};

}  // namespace weft::render
