#include "parser/documents/child_process.hpp"

#include <poll.h>
#include <sys/mman.h>
#include <unistd.h>

#include <array>

#include "core/process.hpp"

namespace weft::documents {
namespace {

constexpr size_t kept_error_bytes = 1024;
constexpr int poll_interval_ms = 50;

// The input is a file in memory, so that nothing has to feed the child while it runs.
bool open_input(OwnedDescriptor& file, std::string_view bytes) {
  file.number = memfd_create("input", MFD_CLOEXEC);
  for (size_t at = 0; file.number >= 0 && at < bytes.size();) {
    const ssize_t written = pwrite(file.number, bytes.data() + at, bytes.size() - at, static_cast<off_t>(at));
    if (written < 0) return false;
    at += written;
  }
  return file.number >= 0;
}

void read_ready(const pollfd& polled, OwnedDescriptor& pipe, std::string& bytes) {
  if (polled.revents == 0) return;
  std::array<char, 64 << 10> part;
  const ssize_t count = read(pipe.number, part.data(), part.size());
  if (count > 0) bytes.append(part.data(), count);
  if (count == 0) pipe.close();
}

ChildResult collect(ChildProcess& child, OwnedDescriptor& output, OwnedDescriptor& errors,
                    const ChildLimits& limits, const std::function<bool()>& is_cancelled) {
  ChildResult result;
  const auto end_as = [&](ChildResult::End end) {
    result.end = end;
    result.output.resize(std::min(result.output.size(), limits.output_bytes));
    return std::move(result);
  };
  for (const Instant deadline = Clock::now() + limits.time;;) {
    const bool is_drained = output.number < 0 && errors.number < 0;
    if (const auto end = is_drained ? child.end() : std::nullopt) {
      result.code = end->code;
      return end_as(end->was_signalled ? ChildResult::End::signalled : ChildResult::End::exited);
    }
    if (is_cancelled && is_cancelled()) return end_as(ChildResult::End::cancelled);
    if (Clock::now() > deadline) return end_as(ChildResult::End::out_of_time);
    std::array<pollfd, 2> pipes{{{output.number, POLLIN, 0}, {errors.number, POLLIN, 0}}};
    if (poll(pipes.data(), pipes.size(), is_drained ? 1 : poll_interval_ms) <= 0) continue;
    read_ready(pipes[0], output, result.output);
    read_ready(pipes[1], errors, result.errors);
    if (result.errors.size() > kept_error_bytes)
      result.errors.erase(0, result.errors.size() - kept_error_bytes);
    if (result.output.size() > limits.output_bytes) return end_as(ChildResult::End::too_much_output);
  }
}

}  // namespace

ChildResult run_child(const std::vector<std::string>& command, std::string_view input,
                      const ChildLimits& limits, const std::function<bool()>& is_cancelled) {
  std::array<OwnedDescriptor, 3> streams;
  OwnedDescriptor output;
  OwnedDescriptor errors;
  if (!open_input(streams[0], input) || !open_pipe(output, streams[1]) || !open_pipe(errors, streams[2]))
    throw_start_error(command[0], errno);
  ChildProcess child({.command = command,
                      .descriptors = {streams[0].number, streams[1].number, streams[2].number},
                      .limits = {{RLIMIT_FSIZE, 0}, {RLIMIT_AS, limits.memory_bytes}}});
  for (OwnedDescriptor& stream : streams) stream.close();
  return collect(child, output, errors, limits, is_cancelled);
}

}  // namespace weft::documents
