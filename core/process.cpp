#include "core/process.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <linux/seccomp.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstring>
#include <filesystem>

#include "core/ascii.hpp"
#include "core/error.hpp"

namespace weft {
namespace {

// All that the child needs, made beforehand, since it may not allocate.
struct Launch {
  ProcessSetup& setup;
  std::vector<char*> arguments;
  std::vector<char*> environment;
  pid_t parent = getpid();
  volatile int error = 0;  // The child sets this if it can't become the program.
};

std::vector<char*> null_terminated(std::vector<std::string>& words) {
  std::vector<char*> pointers(words.size() + 1);
  std::ranges::transform(words, pointers.begin(), [](std::string& word) { return word.data(); });
  return pointers;
}

bool lower_limit(const std::pair<int, rlim_t>& wanted) {
  rlimit limit{};
  if (getrlimit(wanted.first, &limit) != 0) return false;
  limit.rlim_cur = limit.rlim_max = std::min(limit.rlim_cur, wanted.second);
  return setrlimit(wanted.first, &limit) == 0;
}

bool take_descriptors(std::vector<int>& descriptors) {
  const int count = static_cast<int>(descriptors.size());
  // One may have the number that another is about to take.
  for (int& descriptor : descriptors)
    descriptor = descriptor < count ? fcntl(descriptor, F_DUPFD, count) : descriptor;
  for (int number = 0; number < count; ++number) {
    if (dup2(descriptors[number], number) < 0) return false;
  }
  closefrom(count);
  return true;
}

void reset_signals() {
  for (int signal = 1; signal < NSIG; ++signal) {
    // Ignoring a signal discards one that was sent to the parent's process group a moment ago.
    std::signal(signal, SIG_IGN);
    std::signal(signal, SIG_DFL);
  }
  sigset_t none;
  sigemptyset(&none);
  sigprocmask(SIG_SETMASK, &none, nullptr);
}

bool filter_system_calls(std::span<const sock_filter> filter) {
  const sock_fprog program{static_cast<uint16_t>(filter.size()), const_cast<sock_filter*>(filter.data())};
  return filter.empty() || prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program) == 0;
}

// This runs in the child, which still shares the parent's memory. So it makes only system calls.
[[noreturn]] void become_program(Launch& launch) {
  ProcessSetup& setup = launch.setup;
  const bool is_ready =
      setsid() >= 0 &&
      (setup.outlives_parent || (prctl(PR_SET_PDEATHSIG, SIGKILL) == 0 && getppid() == launch.parent)) &&
      prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 && chdir("/") == 0 && take_descriptors(setup.descriptors) &&
      lower_limit({RLIMIT_CORE, 0}) && std::ranges::all_of(setup.limits, lower_limit) &&
      filter_system_calls(setup.system_call_filter);
  if (is_ready) {
    reset_signals();
    execve(launch.arguments[0], launch.arguments.data(), launch.environment.data());
  }
  launch.error = errno;
  _exit(127);
}

// fork() would copy the page tables of a large crawl for each child, and posix_spawn() can set no limits.
[[gnu::noinline]] pid_t spawn(Launch& launch) {
  sigset_t all;
  sigset_t earlier;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &earlier);
  const pid_t child = vfork();
  if (child == 0) become_program(launch);
  if (child < 0) launch.error = errno;
  pthread_sigmask(SIG_SETMASK, &earlier, nullptr);
  return child;
}

void kill_and_reap(pid_t child) {
  if (child <= 0) return;
  kill(-child, SIGKILL);
  while (waitpid(child, nullptr, 0) < 0 && errno == EINTR) continue;
}

}  // namespace

void OwnedDescriptor::close() {
  if (number >= 0) ::close(std::exchange(number, -1));
}

bool open_pipe(OwnedDescriptor& read_end, OwnedDescriptor& write_end, int flags) {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC | flags) != 0) return false;
  read_end.number = ends[0];
  write_end.number = ends[1];
  return true;
}

std::optional<std::string> find_on_path(std::string_view name) {
  const char* const variable = std::getenv("PATH");
  for (std::string_view folders = variable != nullptr ? variable : "/usr/bin:/bin"; !folders.empty();) {
    const std::filesystem::path file = std::filesystem::path(ascii::take_field(folders, ':')) / name;
    std::error_code unreadable;
    if (std::filesystem::is_regular_file(file, unreadable) && access(file.c_str(), X_OK) == 0)
      return std::filesystem::absolute(file).string();
  }
  return std::nullopt;
}

void throw_start_error(std::string_view program, int error) {
  throw Error(fmt::format("can't start {}: {}", program, std::strerror(error)));
}

ChildProcess::ChildProcess(ProcessSetup setup) {
  Launch launch{setup, null_terminated(setup.command), null_terminated(setup.environment)};
  pid_ = spawn(launch);
  if (launch.error == 0) return;
  kill_and_reap(pid_);
  throw_start_error(setup.command[0], launch.error);
}

ChildProcess::~ChildProcess() { kill_and_reap(pid_); }

std::optional<ChildProcess::End> ChildProcess::end() {
  siginfo_t info{};
  if (pid_ == 0 || waitid(P_PID, pid_, &info, WEXITED | WNOHANG | WNOWAIT) != 0) {
    pid_ = 0;  // This process ignores SIGCHLD, so the system has reaped the child.
    return End();
  }
  return info.si_pid == 0 ? std::nullopt : std::optional(End{info.si_code != CLD_EXITED, info.si_status});
}

}  // namespace weft
