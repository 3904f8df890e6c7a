#pragma once

#include <functional>
#include <string>
#include <vector>

#include "core/time.hpp"

// Runs another program on bytes from the web, which may make it hang, crash or eat memory.
namespace weft::documents {

struct ChildLimits {
  Duration time{};
  size_t memory_bytes = 0;  // Of address space.
  size_t output_bytes = 0;
};

struct ChildResult {
  enum class End : uint8_t { exited, signalled, out_of_time, too_much_output, cancelled };

  End end = End::exited;
  int code = 0;        // The exit status, or the signal.
  std::string output;  // Its standard output, up to the limit.
  std::string errors;  // The last part of its standard error.
};

// Runs `command`, which starts with an absolute name, with `input` as its standard input, and waits for it.
// The child gets no environment and no other descriptor, can't write to files, and dies with this process.
// `is_cancelled` is asked several times a second. Throws Error if the program can't be started.
ChildResult run_child(const std::vector<std::string>& command, std::string_view input,
                      const ChildLimits& limits, const std::function<bool()>& is_cancelled);

}  // namespace weft::documents
