#include "engine/render/browser_process.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <linux/audit.h>
#include <linux/seccomp.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "core/ascii.hpp"
#include "core/error.hpp"
#include "core/text.hpp"

namespace weft::render {
namespace {

// For each of the browser's processes. A page that needs more crashes, and takes nothing else with it.
constexpr rlim_t most_data_bytes = rlim_t{2} << 30;

#if defined(__x86_64__)
constexpr uint32_t native_architecture = AUDIT_ARCH_X86_64;
#elif defined(__aarch64__)
constexpr uint32_t native_architecture = AUDIT_ARCH_AARCH64;
#endif
constexpr uint32_t first_x32_call = 0x40000000;

// A seccomp program that allows only local sockets. It also refuses the other ways of making a socket:
// io_uring, and the system calls of another ABI.
constexpr auto no_network = std::to_array<sock_filter>({
    BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, arch)),
    BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, native_architecture, 0, 7),
    BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, nr)),
    BPF_JUMP(BPF_JMP | BPF_JGE | BPF_K, first_x32_call, 5, 0),
    BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_io_uring_setup, 4, 0),
    BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_socket, 0, 4),
    BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, args)),
    BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, AF_UNIX, 2, 0),
    BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, AF_NETLINK, 1, 0),
    BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EAFNOSUPPORT),
    BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
});

std::vector<std::string> browser_command(const std::string& program, const std::string& user_agent,
                                         const std::filesystem::path& home) {
  std::vector<std::string> command = {
      program, "--headless", "--remote-debugging-pipe", "--user-data-dir=" + home.string(),
      "--user-agent=" + user_agent, "--window-size=1280,800", "--no-first-run", "--no-startup-window",
      "--mute-audio", "--disable-dev-shm-usage", "--disable-crash-reporter",
      "--js-flags=--max-old-space-size=768",
      // A name could otherwise be looked up through a local service, which needs no Internet socket.
      "--host-resolver-rules=MAP * ~NOTFOUND", "--no-proxy-server", "--disable-background-networking",
      "--disable-component-update",
      // The requests of other windows, processes and shared workers would not be seen, and would just fail.
      "--block-new-web-contents", "--disable-site-isolation-trials", "--disable-shared-workers",
      // Nobody looks at the pixels.
      "--disable-gpu", "--disable-software-rasterizer", "--enable-features=NetworkServiceInProcess2",
      // Without the first three, a tab keeps its process and its compiled scripts from page to page.
      ("--disable-features=RenderDocument,BackForwardCache,ProactivelySwapBrowsingInstance,"
       "IsolateSandboxedIframes,HttpsUpgrades,PaintHolding")};
  if (geteuid() == 0) command.emplace_back("--no-sandbox");  // Chromium refuses to run as root with it.
  return command;
}

// The browser gets none of the user's secrets, and no way to a desktop.
std::vector<std::string> browser_environment(const std::filesystem::path& home) {
  std::vector<std::string> environment = {"HOME=" + home.string(), "TMPDIR=" + home.string()};
  for (const char* name : {"PATH", "LD_LIBRARY_PATH", "FONTCONFIG_PATH", "TZ"}) {
    if (const char* value = std::getenv(name)) environment.push_back(fmt::format("{}={}", name, value));
  }
  return environment;
}

}  // namespace

std::string find_browser(const RenderSettings& settings) {
  constexpr std::string_view advice = "On Debian: sudo apt install chromium-headless-shell";
  if (!settings.browser.empty()) {
    if (auto program = find_on_path(settings.browser)) return *program;
    throw UsageError(
        fmt::format("render.browser is {}, and there is no such program. {}", settings.browser, advice));
  }
  for (const char* name : {"chromium-headless-shell", "chromium", "google-chrome"}) {
    if (auto program = find_on_path(name)) return *program;
  }
  throw UsageError(fmt::format(
      "rendering needs Chromium, and none is on PATH. Install it, or name it in render.browser. {}", advice));
}

BrowserProcess::BrowserProcess(const std::string& program, const std::string& user_agent) {
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) throw_start_error(program, errno);
  OwnedDescriptor their_socket;
  OwnedDescriptor their_errors;
  OwnedDescriptor nothing;
  socket_.number = ends[0];
  their_socket.number = ends[1];
  nothing.number = open("/dev/null", O_RDWR | O_CLOEXEC);
  std::string home = (std::filesystem::temp_directory_path() / "weft-browser-XXXXXX").string();
  // Its errors are only read if it fails to start, so it must not block once the pipe is full.
  if (nothing.number < 0 || fcntl(socket_.number, F_SETFL, O_NONBLOCK) != 0 ||
      !open_pipe(errors_, their_errors, O_NONBLOCK) || mkdtemp(home.data()) == nullptr)
    throw_start_error(program, errno);
  home_ = std::filesystem::absolute(home);
  try {
    browser_.emplace(ProcessSetup{.command = browser_command(program, user_agent, home_),
                                  .environment = browser_environment(home_),
                                  .descriptors = {nothing.number, nothing.number, their_errors.number,
                                                  their_socket.number, their_socket.number},
                                  .limits = {{RLIMIT_DATA, most_data_bytes}},
                                  .system_call_filter = no_network});
    start_janitor();
  } catch (const Error&) {
    std::error_code ignored;
    std::filesystem::remove_all(home_, ignored);
    throw;
  }
}

// The kernel kills only Weft's own child with it, and that is often a shell script. So a janitor waits for
// the end of a pipe that only Weft holds, and then clears away the whole process group and its files.
void BrowserProcess::start_janitor() {
  OwnedDescriptor their_end;
  if (!open_pipe(their_end, lifeline_)) throw_start_error("/bin/sh", errno);
  janitor_.emplace(ProcessSetup{
      .command =
          {"/bin/sh", "-c",
           R"(exec 2>/dev/null; read -r _; kill -s KILL -- "-$1"; rm -rf "$2" || { sleep 1; rm -rf "$2"; })",
           "weft-janitor", std::to_string(browser_->pid()), home_.string()},
      .environment = browser_environment(home_),
      .descriptors = {their_end.number},
      .outlives_parent = true});
}

BrowserProcess::~BrowserProcess() {
  janitor_.reset();
  browser_.reset();
  std::error_code ignored;
  std::filesystem::remove_all(home_, ignored);
}

std::string BrowserProcess::last_words() const {
  std::array<char, 16 << 10> bytes{};
  const ssize_t count = read(errors_.number, bytes.data(), bytes.size());
  std::string_view text(bytes.data(), std::max<ssize_t>(count, 0));
  // A stack trace follows a fatal error.
  if (const size_t fatal = text.find("FATAL"); fatal != npos)
    text = text.substr(fatal, text.find('\n', fatal) - fatal);
  text = ascii::trim(text);
  return printable(text.substr(text.rfind('\n') + 1));
}

}  // namespace weft::render
