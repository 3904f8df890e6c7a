#pragma once

#include <linux/filter.h>
#include <sys/resource.h>
#include <sys/types.h>

#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

// Starts the programs that read bytes from the web for Weft.
namespace weft {

// A descriptor that is closed with this object.
struct OwnedDescriptor {
  OwnedDescriptor() = default;
  OwnedDescriptor(const OwnedDescriptor&) = delete;
  ~OwnedDescriptor() { close(); }
  void close();

  int number = -1;
};

// `flags` are those of pipe2(). Returns false, with errno set, if it fails.
bool open_pipe(OwnedDescriptor& read_end, OwnedDescriptor& write_end, int flags = 0);

// The absolute name of a program on PATH. A `name` that is absolute already is only checked.
std::optional<std::string> find_on_path(std::string_view name);

[[noreturn]] void throw_start_error(std::string_view program, int error);

struct ProcessSetup {
  std::vector<std::string> command;  // It starts with an absolute name.
  std::vector<std::string> environment;
  std::vector<int> descriptors;                // They become 0, 1, 2 and so on. It gets no other.
  std::vector<std::pair<int, rlim_t>> limits;  // For setrlimit(). One that is already lower stays as it is.
  std::span<const sock_filter> system_call_filter;
  bool outlives_parent = false;  // Otherwise it is killed when the thread that started it ends.
};

// A child in a session of its own, so that it does not get the terminal's Ctrl-C. This object owns the
// child's process group, and leaves nothing of it behind.
class ChildProcess {
 public:
  struct End {
    bool was_signalled = false;
    int code = 0;  // The exit status, or the signal.
  };

  // Throws Error if the program can't be started.
  explicit ChildProcess(ProcessSetup setup);
  ChildProcess(const ChildProcess&) = delete;
  ~ChildProcess();

  pid_t pid() const { return pid_; }
  // How the child has ended, if it has. It is not reaped yet, so that its number can't be reused.
  std::optional<End> end();

 private:
  pid_t pid_ = 0;
};

}  // namespace weft
